//! Saves an actor, and takes a saved one up under what the game has set up now.

use std::sync::Arc;

use glam::Vec3;

use super::{Actor, Lane, Seeking, Setup};
use crate::blackboard::{Key, Value};
use crate::body::Pose;
use crate::event::Event;
use crate::fingerprint::fingerprint;
use crate::movement::MoveResult;
use crate::patrol::Progress;
use crate::query::Stage;
use crate::save::{Persist, Reader, Writer, schema};
use crate::state::Fact;

/// A saved actor that has been read, and has no set-up yet.
pub(crate) struct LoadedActor<'a> {
    actor: Box<Actor>,
    built_in_keys: Vec<(usize, Value)>,
    record: &'a schema::Agent,
}

impl<'a> LoadedActor<'a> {
    pub fn new(record: &'a schema::Agent, reader: &Reader) -> Option<Self> {
        let actor = Persist::load(&record.brain, reader)?;
        Some(Self { actor, built_in_keys: Persist::load(&record.built_in_keys, reader)?, record })
    }
}

/// What has changed since a save, so that an actor could not carry on exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadMismatch {
    /// A tree that it was running, or its chart.
    Tree,
    /// Its patrol route.
    Route,
}

impl Actor {
    fn route_fingerprint(&self) -> u32 {
        self.setup.route.as_ref().map_or(0, |route| fingerprint(&(route.mode, &route.stops)))
    }

    /// The actor's own part of its record.
    pub(crate) fn to_record(&self, writer: &mut Writer) -> schema::Agent {
        let mut copy = self.clone();
        // Whoever waits for the game's own queries is not saved.
        copy.inquiries.retain(|inquiry| inquiry.is_for_task);
        let waypoints = copy.mover.errand_waypoints();
        let bends = self.setup.route.as_ref().and_then(|route| route.find_bends(waypoints));
        waypoints.truncate(waypoints.len() - bends.as_ref().map_or(0, |bends| bends.count as usize));
        let brain = copy.save(writer);

        copy.blackboard = Default::default();
        copy.publish();
        let underived = Key::built_in().filter(|&key| self.blackboard.get(key) != copy.blackboard.get(key));
        schema::Agent {
            built_in_keys: underived.map(|key| (key.slot() as u32, self.blackboard.get(key).save(writer))).collect(),
            brain,
            state_name: self.state_name().to_string(),
            route: self.route_fingerprint(),
            bends,
            has_own_stance: self.stance != self.setup.manner.stance,
            ..schema::Agent::default()
        }
    }

    /// Becomes the saved actor. It keeps its set-up, home, squad and switches, which the game's nodes give.
    pub(crate) fn restore(
        &mut self,
        LoadedActor { actor, built_in_keys, record }: LoadedActor,
    ) -> Option<LoadMismatch> {
        let old = std::mem::replace(self, *actor);
        let (old_state, old_name, had_order) = (old.state(), old.state_name(), old.mover.orders.is_pending());
        self.setup = old.setup;
        self.journal = old.journal;
        self.home.chosen = old.home.chosen;
        self.perception.switches = old.perception.switches;
        if !record.has_own_stance {
            self.stance = self.setup.manner.stance;
        }
        let found = self.setup.chart.0.state_names().position(|name| *name == *record.state_name);
        self.machine.index = found.unwrap_or(self.state() as usize);
        self.machine.state = self.setup.chart.0.states[self.machine.index].top;

        let saved_keys = std::mem::take(&mut self.blackboard);
        self.publish();
        self.blackboard.restore(saved_keys, built_in_keys, old.blackboard);
        self.events = old.events.into_iter().filter(|event| !event.announcers().is_empty()).collect();

        let is_same_tree = self.reattach_trees() && found.is_some();
        let is_same_route = self.reattach_route(record);

        // The game has heard nothing of how it got here, and its displays must catch up.
        let changes = [
            (had_order && !self.mover.orders.is_pending()).then_some(Event::MoveFinished(MoveResult::Cancelled)),
            (old_state != self.state()).then_some(Event::StateChanged(old_state, self.state())),
            (old_name != self.state_name()).then(|| Event::StateEntered(self.state_name())),
            (old.stage != self.stage).then_some(Event::StageChanged(old.stage, self.stage)),
        ];
        changes.into_iter().flatten().for_each(|event| self.emit(event));
        (!is_same_tree).then_some(LoadMismatch::Tree).or((!is_same_route).then_some(LoadMismatch::Route))
    }

    /// Returns false if the route has changed, and then starts it again.
    fn reattach_route(&mut self, record: &schema::Agent) -> bool {
        let stops = self.setup.route.as_ref().map_or(1, |route| route.stops.len());
        let furthest = self.progress.next.max(self.progress.last.unwrap_or(0));
        if record.route == self.route_fingerprint() && furthest < stops {
            if let Some((route, bends)) = self.setup.route.as_ref().zip(record.bends.as_ref()) {
                self.mover.errand_waypoints().extend(route.bends(bends));
            }
            return true;
        }
        self.progress = Progress::default();
        self.news.set(Fact::RouteChanged, true);
        if self.state().is_calm() {
            self.restart_behaviour();
        }
        false
    }

    /// Where the body stood at its first tick.
    pub fn spawn_pose(&self) -> Option<Pose> {
        self.home.spawn
    }

    /// Sends a loaded actor to the post that its scene now gives it.
    pub fn move_post(&mut self, spawn: Pose) {
        self.home.spawn = Some(spawn);
        if self.state().is_calm() {
            self.restart_behaviour();
        }
        self.publish();
    }

    /// Takes note that the body has been put this far from where it was saved.
    pub fn displace(&mut self, offset: Vec3) {
        self.pose.position += offset;
        self.perception.eye.position += offset;
        self.mover.drop_paths();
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

    /// Has the queries start again whose work was not saved.
    pub(crate) fn restart_inquiries(&mut self, is_kept: impl Fn(u32) -> bool) {
        let lost = self.inquiries.iter_mut().filter(|it| !matches!(it.stage, Stage::Done(_)) && !is_kept(it.number));
        lost.for_each(|inquiry| inquiry.stage = Stage::New);
    }
}
