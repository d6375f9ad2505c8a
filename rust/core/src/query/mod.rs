//! Environment queries: make places, test them, and pick the best.
//!
//! Tests run cheapest first, and always on the place that could still score highest. So a query for
//! the best place casts rays and finds paths for few of its samples.

mod compile;
mod definition;
mod generate;
mod job;
mod measure;
mod sight;

use std::sync::Arc;

pub(crate) use compile::compile_query;
pub use definition::{Context, MAX_SAMPLES, Mode, Query, TestPurpose};
pub(crate) use definition::{Measure, Pattern};
use glam::Vec3;
pub(crate) use job::{JobProgress, QueryJob};
pub(crate) use measure::{ContextPoint, QueryEnvironment};

use crate::base::ObjectId;
use crate::behavior::tree::ScriptNode;
use crate::save::{Persist, Reader, Writer, schema};

/// A place that has passed a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QueryResult {
    /// On the floor, or the position of the node that it came from.
    pub position: Vec3,
    /// The sum of its tests' scores.
    pub score: f32,
    /// The node that it came from, if any.
    pub object: Option<ObjectId>,
}

/// The status of a query that an agent has requested.
#[derive(Clone, Debug)]
pub enum QueryStage {
    /// No simulation has queued it yet.
    New,
    /// It is being worked on.
    Running,
    /// The results, best first.
    Done(Vec<QueryResult>),
    /// The engine must run this script test at these places.
    Scripting(Arc<ScriptNode>, Vec<Vec3>),
    /// The script has given these values. NaN rules a place out.
    Scripted(Vec<f32>),
}

/// What happened to each of a query's places, for the debugger.
#[derive(Clone, Debug, Default)]
pub struct QueryDebugInfo {
    /// The places that passed, with their scores. The chosen one comes first.
    pub passed: Vec<(Vec3, f32)>,
    /// Ruled out by a test.
    pub failed: Vec<Vec3>,
    /// Left untested, because they could not have won.
    pub skipped: Vec<Vec3>,
}

crate::save::persist! {
    QueryResult as QueryResult { position, score, object }
}

impl Persist for QueryStage {
    type Saved = schema::QueryStage;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        match self {
            Self::New => schema::QueryStage::New,
            Self::Running => schema::QueryStage::Running,
            Self::Done(results) => schema::QueryStage::Done(results.save(writer)),
            // A query that is waiting for a script restarts after a load.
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
