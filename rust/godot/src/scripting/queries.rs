//! Queries that the game runs, and the script tests of any query.

use std::sync::Arc;

use godot::prelude::*;
use wary_core::query::{QueryResult, QueryStage};

use super::state;
use crate::assets::compile_cache;
use crate::bridge::AgentHandle;
use crate::engine;
use crate::engine::{Dimension, Sendable};
use crate::support::Guarded;

/// The unfinished `WaryQueryResult`s of one agent, by query number. It is attached to the handle on first use.
type PendingQueries = Guarded<Vec<(u32, Sendable<Gd<RefCounted>>)>>;

/// A query that is being answered, as `run_query()` gives it.
///
/// `var locations: Array = await agent.run_query(query).finished`
#[derive(GodotClass)]
#[class(no_init)]
pub struct WaryQueryResult {
    found: Option<Vec<QueryResult>>,
    dimension: Dimension,
    base: Base<RefCounted>,
}

#[godot_api]
impl WaryQueryResult {
    /// The answer is in: global positions, best first. It is empty if no place passed, or the agent was freed.
    #[signal]
    fn finished(locations: VarArray);

    /// Whether the answer is in. A script task, which cannot await, asks this in each tick.
    #[func]
    fn is_finished(&self) -> bool {
        self.found.is_some()
    }

    /// The global positions that were found, best first.
    #[func]
    fn get_locations(&self) -> VarArray {
        self.found.iter().flatten().map(|found| self.dimension.variant(found.position)).collect()
    }

    /// The score of each location.
    #[func]
    fn get_scores(&self) -> PackedFloat32Array {
        self.found.iter().flatten().map(|found| found.score).collect()
    }

    /// The node of each location if they are those of a group, and null otherwise.
    #[func]
    fn get_nodes(&self) -> VarArray {
        self.found.iter().flatten().map(|found| found.object.and_then(engine::object::<Node>).to_variant()).collect()
    }

    fn finish(mut this: Gd<Self>, found: Vec<QueryResult>) {
        this.bind_mut().found = Some(found);
        let locations = this.bind().get_locations();
        this.emit_signal("finished", &[locations.to_variant()]);
    }

    /// Finishes with no results. That is deferred, so that the caller can await it first.
    fn fail(this: Gd<Self>) {
        Callable::from_fn("wary_query_failed", move |_| Self::finish(this.clone(), Vec::new())).call_deferred(&[]);
    }
}

/// Starts a query. A missing or invalid one has already been reported, and finds nothing.
pub fn run_query(handle: &AgentHandle, query: Option<InstanceId>) -> Gd<WaryQueryResult> {
    let result = Gd::from_init_fn(|base| WaryQueryResult { found: None, dimension: handle.dimension(), base });
    match query.filter(|_| !handle.is_proxy()).and_then(compile_cache::query) {
        Some(query) => {
            let waiting = (handle.edit(|agent| agent.run_query(query)), Sendable(result.clone().upcast()));
            handle.extensions().get_or_default::<PendingQueries>().with(|results| results.push(waiting));
        }
        None => WaryQueryResult::fail(result.clone()),
    }
    result
}

/// Runs a query's script test, or delivers its result.
pub fn advance_query(handle: &Arc<AgentHandle>, number: u32) {
    match handle.edit(|agent| agent.query_stage(number)) {
        Some(QueryStage::Scripting(script, places)) => {
            let values = state::run_query_test(handle, &script, &places);
            handle.edit(|agent| agent.advance_query(number, QueryStage::Scripted(values)));
        }
        Some(QueryStage::Done(found)) => {
            let waiting = handle
                .extensions()
                .get::<PendingQueries>()
                .and_then(|pending| pending.with(|results| results.extract_if(.., |(own, _)| *own == number).next()));
            if let Some((_, result)) = waiting {
                WaryQueryResult::finish(result.0.cast(), found);
            }
        }
        _ => {}
    }
}

/// Ends the game's queries, so that nothing awaits them for ever.
pub fn cancel_queries(handle: &AgentHandle) {
    let Some(pending) = handle.extensions().get::<PendingQueries>() else { return };
    for (_, result) in pending.with(std::mem::take) {
        WaryQueryResult::fail(result.0.cast());
    }
}
