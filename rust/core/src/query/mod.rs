//! Environment queries: make places, test them, and pick the best.
//!
//! Tests run cheapest first, and always on the place that could still score highest. So a query for
//! the best place casts rays and finds paths for few of its samples.

mod curve;
mod definition;
mod generate;
mod job;
mod measure;

use crate::save::{Persist, Reader, Writer, schema};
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
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Found {
    /// On the floor, or for a node where that is.
    pub position: Vec3,
    /// The sum of its tests' scores.
    pub score: f32,
    /// The node that it came from, if any.
    pub object: Option<ObjectId>,
}

/// Where a query that an actor has asked stands.
#[derive(Clone, Debug)]
pub enum Stage {
    /// No simulation has taken it up.
    New,
    /// It is being worked on.
    Running,
    /// Best first.
    Done(Vec<Found>),
    /// The engine must run this script test at these places.
    Scripting(Arc<External>, Vec<Vec3>),
    /// The script has given these values. NaN rules a place out.
    Scripted(Vec<f32>),
}

/// A query that an actor has asked.
#[derive(Clone, Debug)]
pub(crate) struct Inquiry {
    pub number: u32,
    /// None only while it is being loaded.
    pub query: Option<Arc<Query>>,
    /// Whether a task waits for it, rather than the game.
    pub is_for_task: bool,
    pub stage: Stage,
}

impl Inquiry {
    pub fn is_being_answered(&self) -> bool {
        matches!(self.stage, Stage::Running)
    }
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

crate::save::persist! {
    Inquiry as QueryRequest { number, is_for_task, stage }
        - unsaved { query }
    Found as QueryResult { position, score, object }
}

impl Persist for Stage {
    type Saved = schema::QueryStage;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        match self {
            Self::New => schema::QueryStage::New,
            Self::Running => schema::QueryStage::Running,
            Self::Done(results) => schema::QueryStage::Done(results.save(writer)),
            // One that is with a script starts again.
            Self::Scripting(..) | Self::Scripted(_) => schema::QueryStage::New,
        }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        Some(match saved {
            schema::QueryStage::New => Self::New,
            schema::QueryStage::Running => Self::Running,
            schema::QueryStage::Done(results) => Self::Done(Persist::load(results, reader)?),
        })
    }
}
