//! Queries that the game runs, and the script tests of any query.

use std::sync::Arc;

use godot::prelude::*;
use wary_core::query::{Found, Stage};

use super::Seat;
use crate::documents::library;
use crate::engine::{self, Dimension};
use crate::values::Carried;

/// A query that is being answered, as `run_query()` gives it.
///
/// `var locations: Array = await agent.run_query(query).finished`
#[derive(GodotClass)]
#[class(no_init)]
pub struct WaryQueryResult {
    found: Option<Vec<Found>>,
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

    fn finish(mut this: Gd<Self>, found: Vec<Found>) {
        this.bind_mut().found = Some(found);
        let locations = this.bind().get_locations();
        this.emit_signal("finished", &[locations.to_variant()]);
    }

    /// With no places, once whoever asked has had time to await it.
    fn fail(this: Gd<Self>) {
        Callable::from_fn("wary_query_failed", move |_| Self::finish(this.clone(), Vec::new())).call_deferred(&[]);
    }
}

impl Seat {
    /// A query that is missing or bad has been reported, and finds nothing.
    pub fn run_query(&self, query: Option<InstanceId>) -> Gd<WaryQueryResult> {
        let result = Gd::from_init_fn(|base| WaryQueryResult { found: None, dimension: self.dimension(), base });
        match query.filter(|_| !self.is_puppet()).and_then(library::query) {
            Some(query) => {
                let waiting = (self.edit(|actor| actor.run_query(query)), Carried(result.clone()));
                self.results.with(|results| results.push(waiting));
            }
            None => WaryQueryResult::fail(result.clone()),
        }
        result
    }

    pub(super) fn advance_query(self: &Arc<Self>, number: u32) {
        match self.edit(|actor| actor.query_stage(number)) {
            Some(Stage::Scripting(script, places)) => {
                let values = self.run_test(&script, &places);
                self.edit(|actor| actor.advance_inquiry(number, Stage::Scripted(values)));
            }
            Some(Stage::Done(found)) => {
                let waiting = self.results.with(|results| results.extract_if(.., |(own, _)| *own == number).next());
                waiting.into_iter().for_each(|(_, result)| WaryQueryResult::finish(result.0, found.clone()));
            }
            _ => {}
        }
    }

    /// Ends the game's queries, so that nothing awaits them for ever.
    pub(super) fn abandon_queries(&self) {
        self.results.with(std::mem::take).into_iter().for_each(|(_, result)| WaryQueryResult::fail(result.0));
    }
}
