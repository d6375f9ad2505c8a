//! Takes up a saved actor's life, under what the game has set up now.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Actor, Lane, Seeking, Setup};
use crate::Name;
use crate::event::Event;
use crate::fingerprint::fingerprint;
use crate::movement::MoveResult;
use crate::patrol::Progress;
use crate::query::Stage;
use crate::state::Fact;

/// An actor as it is saved, with what its indices were into.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Life {
    actor: Box<Actor>,
    state_name: Name,
    route: u32,
}

/// What has changed since a save, so that an actor could not carry on exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    /// A tree that it was running, or its chart.
    Tree,
    /// Its patrol route.
    Route,
    /// The navigation mesh, or its waypoint graph.
    Level,
}

impl Life {
    pub fn actor(&self) -> &Actor {
        &self.actor
    }
}

impl Actor {
    fn route_fingerprint(&self) -> u32 {
        self.setup.route.as_ref().map_or(0, |route| fingerprint(&(route.mode, &route.stops)))
    }

    pub(crate) fn life(&self) -> Life {
        let mut actor = Box::new(self.clone());
        // Whoever waits for the game's own queries is not saved.
        actor.inquiries.retain(|inquiry| inquiry.is_for_task);
        Life { actor, state_name: self.state_name(), route: self.route_fingerprint() }
    }

    pub(crate) fn restore(&mut self, Life { actor, state_name, route }: Life) -> Option<Misfit> {
        let old = std::mem::replace(self, *actor);
        let (old_state, old_name, had_order) = (old.state(), old.state_name(), old.mover.orders.is_pending());
        (self.setup, self.journal) = (old.setup, old.journal);
        self.events = old.events.into_iter().filter(|event| !event.announcers().is_empty()).collect();
        let found = self.setup.chart.0.state_names().position(|name| *name == *state_name);
        self.machine.index = found.unwrap_or(self.state() as usize);
        self.machine.state = self.setup.chart.0.states[self.machine.index].top;
        for entry in old.blackboard.added.into_iter().filter(|entry| entry.is_planned) {
            self.declare(&[entry.declared]);
        }

        let mut misfit = (!self.reattach_trees() || found.is_none()).then_some(Misfit::Tree);
        let stops = self.setup.route.as_ref().map_or(1, |route| route.stops.len());
        if route != self.route_fingerprint() || self.progress.next.max(self.progress.last.unwrap_or(0)) >= stops {
            self.progress = Progress::default();
            self.news.set(Fact::RouteChanged, true);
            if self.state().is_calm() {
                self.restart_behaviour();
            }
            misfit = misfit.or(Some(Misfit::Route));
        }

        // The game has heard nothing of how it got here, and its displays must catch up.
        let changes = [
            (had_order && !self.mover.orders.is_pending()).then_some(Event::MoveFinished(MoveResult::Cancelled)),
            (old_state != self.state()).then_some(Event::StateChanged(old_state, self.state())),
            (old_name != self.state_name()).then(|| Event::StateEntered(self.state_name())),
            (old.stage != self.stage).then_some(Event::StageChanged(old.stage, self.stage)),
        ];
        changes.into_iter().flatten().for_each(|event| self.emit(event));
        misfit
    }

    /// Gives each lane and each query its definition. Returns false if a tree that was running has changed.
    fn reattach_trees(&mut self) -> bool {
        let kept = Lane::ALL.map(|lane| self.reattach(lane));
        for index in (0..self.inquiries.len()).rev() {
            match self.awaited_query(self.inquiries[index].number) {
                Some(query) => self.inquiries[index].query = Some(query),
                None => drop(self.inquiries.remove(index)),
            }
        }
        if kept.contains(&false) {
            // Its tasks cannot have their exits, and these are what they would have given up.
            (self.fighting, self.seeking) = (Default::default(), Seeking::No);
            self.mover.drop_errand();
            self.progress.on_route = false;
            self.wake_trees();
        }
        !kept.contains(&false)
    }

    fn awaited_query(&self, number: u32) -> Option<Arc<crate::query::Query>> {
        self.lanes.iter().find_map(|lane| lane.runner().awaited_query(number))
    }

    /// Takes a set-up that leaves its behaviour as it is, and gives any other back.
    pub(crate) fn swap_setup(&mut self, setup: Setup) -> Option<Setup> {
        let essence = |setup: &Setup| {
            let definitions =
                (Arc::as_ptr(&setup.profile), Arc::as_ptr(&setup.chart.0), setup.tree.as_ref().map(Arc::as_ptr));
            (
                definitions,
                setup.route.clone(),
                setup.body,
                setup.parts,
                setup.movement,
                setup.manner,
                setup.is_dead,
                setup.is_puppet,
            )
        };
        if self.is_new() || essence(&self.setup) != essence(&setup) {
            return Some(setup);
        }
        self.setup = setup;
        None
    }

    /// Starts again whatever it was doing on ground that is no longer as it was.
    pub(crate) fn find_level_changed(&mut self) {
        self.mover.drop_paths();
        self.restart_behaviour();
    }

    /// Has the queries start again whose work was not saved.
    pub(crate) fn restart_inquiries(&mut self, is_kept: impl Fn(u32) -> bool) {
        let lost = self.inquiries.iter_mut().filter(|it| !matches!(it.stage, Stage::Done(_)) && !is_kept(it.number));
        lost.for_each(|inquiry| inquiry.stage = Stage::New);
    }
}
