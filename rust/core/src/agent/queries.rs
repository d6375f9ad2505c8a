//! The environment queries that an agent has asked. Its simulation answers them.

use std::sync::Arc;

use super::outbox::{Outbox, Request};
use crate::base::Changed;
use crate::query::{Query, QueryStage};

#[derive(Clone, Debug)]
struct QueryRequest {
    number: u32,
    /// None only while it is being loaded.
    query: Option<Arc<Query>>,
    /// Whether a task waits for it, and not the game.
    is_for_task: bool,
    stage: QueryStage,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct QueryRequests {
    requests: Vec<QueryRequest>,
    last_number: u32,
    changed: Changed,
}

impl QueryRequests {
    /// The query with this number, and how far it has got.
    pub fn get(&self, number: u32) -> Option<(&Arc<Query>, &QueryStage)> {
        let request = self.requests.iter().find(|request| request.number == number)?;
        Some((request.query.as_ref()?, &request.stage))
    }

    /// Asks a query, and returns its number.
    pub(super) fn add(&mut self, query: Arc<Query>, is_for_task: bool, outbox: &mut Outbox) -> u32 {
        let number = self.last_number.wrapping_add(1);
        self.last_number = number;
        self.requests.push(QueryRequest { number, query: Some(query), is_for_task, stage: QueryStage::New });
        outbox.request(Request::Query(number));
        number
    }

    pub(super) fn remove(&mut self, number: u32) {
        self.requests.retain(|request| request.number != number);
    }

    /// One of the game's that is done is removed.
    pub(super) fn read_stage(&mut self, number: u32) -> Option<QueryStage> {
        let request = self.requests.iter().find(|request| request.number == number)?;
        let stage = request.stage.clone();
        if matches!(stage, QueryStage::Done(_)) && !request.is_for_task {
            self.remove(number);
        }
        Some(stage)
    }

    /// Moves a query on. Returns whether the game must be told.
    pub(super) fn advance(&mut self, number: u32, stage: QueryStage) -> bool {
        let Some(request) = self.requests.iter_mut().find(|request| request.number == number) else { return false };
        // A script that moves its agent to another world has made the query start again.
        if matches!((&request.stage, &stage), (QueryStage::New, QueryStage::Scripted(_))) {
            return false;
        }
        request.stage = stage;
        match request.stage {
            QueryStage::Done(_) if request.is_for_task => {
                self.changed.mark();
                false
            }
            QueryStage::Done(_) | QueryStage::Scripting(..) => true,
            _ => false,
        }
    }

    /// Asks every unfinished query again, unless the simulation `has_job` for it.
    pub(super) fn restart(&mut self, has_job: impl Fn(u32) -> bool, outbox: &mut Outbox) {
        outbox.cancel(|request| matches!(request, Request::Query(_)));
        for request in &mut self.requests {
            if !matches!(request.stage, QueryStage::Done(_)) && !has_job(request.number) {
                request.stage = QueryStage::New;
                outbox.request(Request::Query(request.number));
            }
        }
    }

    /// Whoever waits for the game's own queries is not saved.
    pub(super) fn keep_only_tasks(&mut self) {
        self.requests.retain(|request| request.is_for_task);
    }

    /// Gives each loaded request its query, and drops those for which there is none.
    pub(super) fn reattach(&mut self, find: impl Fn(u32) -> Option<Arc<Query>>) {
        self.requests.retain_mut(|request| {
            request.query = find(request.number);
            request.query.is_some()
        });
    }

    /// Whether a task's query has ended since the last call.
    pub(super) fn take_changed(&mut self) -> bool {
        self.changed.take()
    }
}

crate::save::persist! {
    QueryRequest as QueryRequest { number, is_for_task, stage } - unsaved { query }
}

crate::save::persist_in_brain! {
    QueryRequests { requests => queries, last_number => last_query } - unsaved { changed }
}
