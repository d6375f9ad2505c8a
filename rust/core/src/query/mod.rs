//! Environment queries: make places, test them, and pick the best.
//!
//! Tests run cheapest first, and always on the place that could still score highest. So a query for
//! the best place casts rays and finds paths for few of its samples.

mod curve;
mod definition;
mod generate;
mod job;
mod measure;

use std::sync::Arc;

pub use curve::Curve;
pub use definition::{Context, MOST_SAMPLES, Mode, Purpose, Query};
pub(crate) use definition::{Generator, Measure, Pattern, Test};
use glam::Vec3;
pub(crate) use job::{Job, Progress};
pub(crate) use measure::{Spot, Survey};

use crate::ObjectId;
use crate::tree::External;

/// A place that has passed a query.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Found {
    /// On the floor, or for a node where that is.
    pub position: Vec3,
    /// The sum of its tests' scores.
    pub score: f32,
    /// The node that it came from, if any.
    pub object: Option<ObjectId>,
}

/// Where a query that an actor has asked stands.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Stage {
    /// No simulation has taken it up.
    New,
    /// It is being worked on.
    Running,
    /// Best first.
    Done(Vec<Found>),
    /// The engine must run this script test at these places.
    #[serde(skip)]
    Scripting(Arc<External>, Vec<Vec3>),
    /// The script has given these values. NaN rules a place out.
    #[serde(skip)]
    Scripted(Vec<f32>),
}

/// A query that an actor has asked.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Inquiry {
    pub number: u32,
    /// None only while it is being loaded.
    #[serde(skip)]
    pub query: Option<Arc<Query>>,
    /// Whether a task waits for it, rather than the game.
    pub is_for_task: bool,
    #[serde(serialize_with = "save_stage")]
    pub stage: Stage,
}

impl Inquiry {
    pub fn is_being_answered(&self) -> bool {
        matches!(self.stage, Stage::Running)
    }
}

/// One that is with a script starts again.
fn save_stage<S: serde::Serializer>(stage: &Stage, serializer: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(
        if matches!(stage, Stage::Scripting(..) | Stage::Scripted(_)) { &Stage::New } else { stage },
        serializer,
    )
}

/// How a query's places fared.
#[derive(Clone, Debug, Default)]
pub struct Ballot {
    /// With their scores. The one that was chosen comes first.
    pub passed: Vec<(Vec3, f32)>,
    /// Ruled out by a test.
    pub failed: Vec<Vec3>,
    /// Left untested, because they could not have won.
    pub skipped: Vec<Vec3>,
}
