//! The queries that an actor has asked. Its simulation answers them.

use std::sync::Arc;

use super::Actor;
use crate::blackboard::{Key, Value};
use crate::event::Event;
use crate::query::{Found, Inquiry, Query, Stage};
use crate::tree::{Outcome, Status};

impl Actor {
    /// Asks a query for the game, and returns its number. [`Event::QueryAdvanced`] tells how it goes.
    pub fn run_query(&mut self, query: Arc<Query>) -> u32 {
        self.inquire(query, false)
    }

    pub(super) fn inquire(&mut self, query: Arc<Query>, is_for_task: bool) -> u32 {
        self.last_inquiry = self.last_inquiry.wrapping_add(1);
        self.inquiries.push(Inquiry { number: self.last_inquiry, query: Some(query), is_for_task, stage: Stage::New });
        self.last_inquiry
    }

    pub(crate) fn inquiry(&mut self, number: u32) -> Option<&mut Inquiry> {
        self.inquiries.iter_mut().find(|inquiry| inquiry.number == number)
    }

    /// Where a query stands. One of the game's that is done is forgotten once this has told of it.
    pub fn query_stage(&mut self, number: u32) -> Option<Stage> {
        let inquiry = self.inquiry(number)?;
        let stage = inquiry.stage.clone();
        if matches!(stage, Stage::Done(_)) && !inquiry.is_for_task {
            self.drop_inquiry(number);
        }
        Some(stage)
    }

    /// Moves a query on, and tells whoever waits for that.
    pub fn advance_inquiry(&mut self, number: u32, stage: Stage) {
        let Some(inquiry) = self.inquiry(number) else { return };
        // A script that moves its agent to another world has made the query start again.
        if matches!((&inquiry.stage, &stage), (Stage::New, Stage::Scripted(_))) {
            return;
        }
        inquiry.stage = stage;
        match inquiry.stage {
            Stage::Done(_) if inquiry.is_for_task => self.wake_trees(),
            Stage::Done(_) | Stage::Scripting(..) => self.emit(Event::QueryAdvanced(number)),
            _ => {}
        }
    }

    pub(super) fn drop_inquiry(&mut self, number: u32) {
        self.inquiries.retain(|inquiry| inquiry.number != number);
    }

    /// A tick of the task that waits for a query.
    pub(super) fn await_inquiry(&mut self, number: u32, place_key: Key, object_key: Option<Key>) -> Status {
        let best = match self.inquiry(number).map(|inquiry| &inquiry.stage) {
            Some(Stage::Done(found)) => found.first().copied(),
            Some(_) => return Status::ASLEEP,
            None => None,
        };
        let Some(Found { position, object, .. }) = best else { return Status::FAILURE };
        let is_stored = self.set_value(place_key, super::keys::value_at(position, self.setup.pixels_per_meter)).is_ok()
            && object_key.is_none_or(|key| {
                let written = self.set_value(key, object.map_or(Value::Null, Value::Object));
                written.map(|()| self.blackboard.set_place(key, object.map(|_| position))).is_ok()
            });
        Status::Done(Outcome::of(is_stored))
    }
}
