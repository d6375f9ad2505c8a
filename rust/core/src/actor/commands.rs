//! What a game can tell an actor. Each takes effect before it returns.

use std::sync::Arc;

use glam::Vec3;

use super::{Actor, Call, Home, Lane, Setup, SharedChart};
use crate::avoidance::Avoider;
use crate::event::{Event, Part, Parts};
use crate::movement::{Destination, MoveResult, Movement, Receipt};
use crate::patrol::Progress;
use crate::profile::Profile;
use crate::random::Random;
use crate::state::{Fact, State};
use crate::{Name, ObjectId};

impl Actor {
    /// Applies what the game has set up.
    pub fn configure(&mut self, setup: Setup) {
        let had_route = self.route().is_some();
        let old = std::mem::replace(&mut self.setup, setup);
        if !Arc::ptr_eq(&old.chart.0, &self.setup.chart.0) {
            let name = &*old.chart.0.states[self.machine.index].name;
            self.machine.index =
                self.setup.chart.0.state_names().position(|known| known == name).unwrap_or(self.state() as usize);
            (self.machine.state, self.machine.verdicts) = (self.setup.chart.0.states[self.machine.index].top, 0);
            self.restart(Lane::Watch);
            self.restart_behaviour();
            self.setup.chart.0.clone().states.iter().for_each(|state| self.declare(state.tree.plan()));
        }
        if old.tree.as_ref().map(Arc::as_ptr) != self.setup.tree.as_ref().map(Arc::as_ptr) {
            self.restart(Lane::Runner);
            self.setup.tree.clone().iter().for_each(|tree| self.declare(tree.plan()));
        }
        if old.is_puppet != self.setup.is_puppet {
            self.told = None;
            Lane::ALL.into_iter().for_each(|lane| self.restart(lane));
            self.end_order(MoveResult::Cancelled);
            self.mover.drop_paths();
        }
        // A tree in a key may have been edited.
        self.wake_trees();
        if old.manner.stance != self.setup.manner.stance {
            self.stance = self.setup.manner.stance;
        }
        if old.body != self.setup.body {
            self.home.spawn = None;
            self.mover.drop_paths();
        }
        if old.network.is_some() != self.setup.network.is_some() {
            self.mover.drop_paths();
        }
        if old.route != self.setup.route || had_route != self.route().is_some() {
            let shape = |setup: &Setup| setup.route.as_ref().map(|r| (r.id, r.mode, r.stops.len()));
            let is_another = shape(&old) != shape(&self.setup) || had_route != self.route().is_some();
            if is_another {
                self.progress = Progress::default();
                self.news.set(Fact::RouteChanged, true);
            }
            // A route that only moves must not cut short the wait at a stop.
            if self.state() == State::Patrol && (is_another || self.mover.is_on_errand()) {
                self.restart_behaviour();
            }
        }
        if self.movement() == Movement::None {
            self.mover.cancel_errand();
        }
        self.decide();
    }

    /// Says which parts have nodes, ahead of the next full [`Self::configure`].
    pub fn set_parts(&mut self, parts: Parts) {
        // Filled in first, so that a new node does not announce what the keys have held all along.
        self.publish();
        self.setup.parts = parts;
        self.publish();
    }

    /// Applies a profile and its chart, ahead of the next full [`Self::configure`].
    pub fn set_profile(&mut self, profile: Arc<Profile>, chart: SharedChart) {
        self.setup.profile = profile;
        if !Arc::ptr_eq(&chart.0, &self.setup.chart.0) {
            self.configure(Setup { chart, ..self.setup.clone() });
        }
    }

    /// Takes over what another actor's part has gathered, when a lone node joins a body.
    pub fn adopt(&mut self, part: Part, other: &Self) {
        match part {
            Part::Perception => self.perception.switches = other.perception.switches,
            Part::Health => self.vitals.health = other.vitals.health,
            Part::Blackboard | Part::TreeRunner => {
                for entry in &other.blackboard.added {
                    *self.blackboard.entry_mut(entry.declared.key) = entry.clone();
                }
                self.blackboard.set_squad(other.blackboard.squad.clone().or(self.blackboard.squad.clone()));
            }
            _ => {}
        }
    }

    /// Takes the spawn point, and staggers the looks so that a crowd's cost is even.
    pub(crate) fn arrive(&mut self, seed: u64) {
        self.home.spawn = Some(self.pose);
        self.random = Random::new(seed);
        self.mover.avoider = Avoider::new(seed as u16);
        let phase = self.random.share() * self.setup.profile.look_interval;
        self.perception.looked_at = self.now;
        self.perception.next_look = self.now + f64::from(phase);
        self.perception.looked_from = self.perception.eye.position;
        self.publish();
    }

    /// Whether the spawn point has yet to be taken.
    pub fn is_new(&self) -> bool {
        self.home.spawn.is_none()
    }

    /// Forgets everything, as if just spawned. The game's own keys go back to their first values.
    pub fn reset(&mut self, enabled: bool) {
        self.progress = Progress::default();
        if enabled {
            self.calm_down();
        }
        self.restart_behaviour();
        [Lane::Watch, Lane::Runner].into_iter().for_each(|lane| self.restart(lane));
        for index in 0..self.blackboard.added.len() {
            let declared = self.blackboard.added[index].declared.clone();
            if !declared.is_shared {
                self.write(declared.key, declared.value.fresh_copy());
            }
        }
        let old = std::mem::take(self);
        *self = Self {
            stance: old.setup.manner.stance,
            inquiries: old.inquiries,
            last_inquiry: old.last_inquiry,
            fighting: old.fighting,
            setup: old.setup,
            now: old.now,
            pose: old.pose,
            blackboard: old.blackboard,
            machine: old.machine,
            lanes: old.lanes,
            events: old.events,
            journal: old.journal,
            home: Home { spawn: None, ..old.home },
            ..Self::default()
        };
        self.perception.switches = old.perception.switches;
        self.stage = old.stage;
        self.settle();
    }

    /// Changes state, whatever the chart says.
    pub fn set_state(&mut self, state: State) {
        self.enter_state(state as usize);
    }

    /// Changes to the state with this index in the chart, whatever its transitions say.
    pub fn enter_state(&mut self, index: usize) {
        if index != self.machine.index && index < self.setup.chart.0.states.len() {
            self.note_change(index, |_| ("the game set it".into(), None));
            self.enter(index);
            self.settle();
        }
    }

    /// Offers an event to the chart's transitions.
    pub fn send_event(&mut self, event: Name) {
        self.sent.push(event);
        self.decide();
    }

    /// Empties the meter, and goes back to the route or post.
    pub fn calm_down(&mut self) {
        self.alert.empty();
        self.end_order(MoveResult::Cancelled);
        let rest = if self.has_route_to_walk() { State::Patrol } else { State::Idle };
        if rest as usize == self.machine.index {
            self.restart_behaviour();
        } else {
            self.note_change(rest as usize, |_| ("the game calmed it".into(), None));
            self.enter(rest as usize);
        }
        self.settle();
    }

    /// Moves the post.
    pub fn set_home(&mut self, home: Option<Vec3>) {
        if std::mem::replace(&mut self.home.chosen, home) != home {
            self.settle();
        }
    }

    /// Makes the actor sure of a target at a place.
    pub fn set_target(&mut self, target: ObjectId, position: Vec3) {
        if self.state() == State::Disabled {
            return;
        }
        self.concern.leashed_until = 0.0;
        self.memory.note(target, position, Vec3::ZERO, self.now);
        self.alert.raise(Some(target), 1.0, [0.0, 1.0], self.now);
        self.take_target(target);
        self.news.set(Fact::Called, true);
        self.decide();
    }

    /// Drops all that is known of someone, who may be gone from the world.
    pub fn forget(&mut self, someone: ObjectId) {
        if self.perception.sees(someone) {
            self.emit(Event::SightLost(someone));
        }
        self.perception.sightings.retain(|(id, _)| *id != someone);
        self.perception.inbox.retain(|(_, stimulus)| stimulus.source != Some(someone));
        self.memory.forget(someone);
        self.alert.forget(someone);
        if self.target() == Some(someone) {
            self.drop_target();
            self.news.set(Fact::TargetGone, true);
        }
        self.decide();
    }

    /// Empties the memory.
    pub fn forget_everything(&mut self) {
        let memory = std::mem::take(&mut self.memory);
        for someone in memory.traces().iter().map(|trace| trace.target).chain(self.target()) {
            self.forget(someone);
        }
    }

    /// Whether [`Self::forget`] would have anything to drop.
    pub(crate) fn knows_of(&self, someone: ObjectId) -> bool {
        self.target() == Some(someone)
            || self.memory.trace(someone).is_some()
            || self.perception.sighting(someone).is_some()
            || self.perception.inbox.iter().any(|(_, stimulus)| stimulus.source == Some(someone))
    }

    /// Ends a sighting of the target, until the next one.
    pub fn lose_sight_of_target(&mut self) {
        if let Some(target) = self.target() {
            self.memory.set_in_sight_until(target, f64::MIN);
            self.decide();
        }
    }

    /// Adds to the meter, with no place or culprit given.
    pub fn raise_alert(&mut self, amount: f32) {
        if self.state() == State::Disabled {
            return;
        }
        self.alert.raise(self.target(), amount, [0.0, 1.0], self.now);
        let (level, profile) = (self.alert.level(), &self.setup.profile);
        self.news.set(Fact::Disturbed, level >= profile.suspicious_threshold);
        self.news.set(Fact::Told, level >= profile.alerted_threshold);
        self.decide();
    }

    /// Sends the actor to check a place, unless it has something more urgent to do.
    pub fn investigate(&mut self, place: Vec3) {
        if self.state() == State::Disabled {
            return;
        }
        self.concern.leashed_until = 0.0;
        self.set_lured(false);
        self.memory.add_point(place, self.now);
        self.alert.raise(None, 0.0, [self.setup.profile.suspicious_threshold, 1.0], self.now);
        if self.target().is_none() {
            self.attend_to(place);
        }
        self.news.set(Fact::Disturbed, true);
        self.decide();
    }

    /// Calls nearby allies to the trouble, or to this actor if it knows of none.
    pub fn request_reinforcements(&mut self) {
        if self.state() == State::Disabled {
            return;
        }
        let known = self.target().and(self.concern.last_known);
        let position = known.or(self.concern.place).unwrap_or(self.pose.position);
        self.calls.push(Call {
            urgent: true,
            is_search: false,
            target: self.target(),
            position,
            velocity: self.concern.drift,
        });
        self.emit(Event::ReinforcementRequested(position));
    }

    /// Orders a move, which overrides the behaviour's own until it ends.
    pub fn move_to(&mut self, destination: Destination) -> Receipt {
        self.wake_trees();
        let receipt = self.mover.orders.give(destination, self.arms_length(), self.now);
        if receipt == Receipt::Replaced {
            self.emit(Event::MoveFinished(MoveResult::Cancelled));
        }
        receipt
    }

    /// Whether an order has yet to end.
    pub fn has_order(&self) -> bool {
        self.mover.orders.is_pending()
    }

    /// Takes the first end of an order out of the waiting events.
    pub fn take_move_end(&mut self) -> Option<Event> {
        let index = self.events.iter().position(|event| matches!(event, Event::MoveFinished(_)))?;
        self.events.remove(index)
    }

    /// Takes a goal's answer to [`Event::Nearing`]. With none, it is asked no more, and distance decides.
    pub fn take_verdict(&mut self, goal: ObjectId, is_reached: Option<bool>) {
        match is_reached {
            _ if self.mover.orders.judge() != Some(goal) => {}
            Some(true) => {
                self.mover.orders.finish(MoveResult::Arrived);
                self.emit(Event::MoveFinished(MoveResult::Arrived));
            }
            Some(false) => {}
            None => self.mover.orders.dismiss_judge(self.arms_length()),
        }
    }

    /// Cancels the game's move, or else the behaviour's.
    pub fn stop(&mut self) {
        if !self.end_order(MoveResult::Cancelled) {
            self.mover.cancel_errand();
            self.wake_trees();
        }
    }

    /// Returns whether there was an order to end.
    pub(crate) fn end_order(&mut self, result: MoveResult) -> bool {
        let ended = self.mover.cancel_order();
        if ended {
            self.emit(Event::MoveFinished(result));
        }
        ended
    }

    /// How near this body can get to another of about its size.
    pub(super) fn arms_length(&self) -> f32 {
        self.setup.figure.radius + self.setup.figure.radius.max(0.5) + 0.2
    }
}
