//! Turns an actor's events into signals, with no lock or binding held.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use wary_core::ObjectId;
use wary_core::actor::Actor;
use wary_core::event::{Event, Part};
use wary_core::movement::{Destination, MoveResult, Receipt};
use wary_core::query::MOST_SAMPLES;
use wary_core::replication::Cue;

use super::Seat;
use super::network::{self, Standing};
use crate::engine::Dimension;
use crate::nodes::{self, WaryHealth};
use crate::report;
use crate::singleton::Wary;
use crate::{engine, resources};

/// Handlers that keep causing events get this many at a time, and the rest in later ticks.
const MOST_AT_ONCE: usize = 256;
/// Of the ends of orders, this many are emitted inside a handler.
const MOST_ENDS: usize = 4;

/// The method with which a goal says that it has been reached.
pub const REACHED_BY: &str = "_reached_by";

impl Seat {
    /// Emits the waiting signals in order. What a handler causes follows once it has returned.
    pub(super) fn announce(self: &Arc<Self>) {
        if self.is_announcing.swap(true, Ordering::Acquire) {
            return;
        }
        for event in std::iter::from_fn(|| self.next_event()).take(MOST_AT_ONCE) {
            if self.roster(|roster| roster.standing) == Standing::Source {
                network::note_cue(self, &event);
            }
            match event {
                Event::Behave { lane, ticks } => self.behave(lane, ticks),
                Event::QueryAdvanced(number) => self.advance_query(number),
                Event::TooManySamples => self.report_large_query(),
                Event::EvidenceFound(id, _) => self.tell_evidence(id),
                Event::Adrift => self.report_adrift(),
                Event::Explained(ref change) => super::probe::note_change(self, change),
                Event::Nearing(goal) => self.ask_goal(goal),
                _ => {}
            }
            self.publish(&event);
        }
        self.is_announcing.store(false, Ordering::Release);
    }

    /// Orders a move. Earlier orders end before it returns even in a handler, or an `await move_finished` that follows
    /// would take their result. That goes one level deep, since a handler may answer each end with a new order.
    pub fn move_to(self: &Arc<Self>, destination: Destination) {
        if let Receipt::Ended(result) = self.command(|actor| actor.move_to(destination)) {
            self.note_unanswered(result);
        }
        let is_in_handler = self.is_announcing.load(Ordering::Relaxed) && !self.is_behaving.load(Ordering::Relaxed);
        if is_in_handler && !self.is_interjecting.swap(true, Ordering::Acquire) {
            std::iter::from_fn(|| self.edit(Actor::take_move_end)).take(MOST_ENDS).for_each(|end| self.publish(&end));
            self.is_interjecting.store(false, Ordering::Release);
        }
    }

    /// For an order that will have no end of its own. A script that awaits it gets `result` in the next tick.
    pub fn note_unanswered(self: &Arc<Self>, result: MoveResult) {
        super::note(|notes| notes.unanswered.push((self.clone(), result)));
    }

    pub(super) fn answer_await(&self, result: MoveResult) {
        let Some(agent) = self.roster(|roster| roster.node(Part::Agent)).and_then(engine::find::<Node>) else { return };
        // An await is a connection for one emission.
        let is_await = |connection: VarDictionary| {
            let flags = connection.get("flags").and_then(|flags| flags.try_to::<u32>().ok());
            flags.is_some_and(|flags| u64::from(flags) & ConnectFlags::ONE_SHOT.ord() != 0)
        };
        if !self.read(Actor::has_order) && agent.get_signal_connection_list("move_finished").iter_shared().any(is_await)
        {
            self.publish(&Event::MoveFinished(result));
        }
    }

    fn publish(&self, event: &Event) {
        for &part in event.announcers() {
            if let Some(node) = self.roster(|roster| roster.node(part)).and_then(engine::find) {
                self.emit(node, event);
            }
        }
    }

    fn emit(&self, mut node: Gd<Object>, event: &Event) {
        let object = |id| engine::object::<Node>(id).to_variant();
        let point = |point| self.dimension().variant(point);
        let (signal, arguments) = match *event {
            Event::StateChanged(old, new) => {
                ("state_changed", vec![(old as i64).to_variant(), (new as i64).to_variant()])
            }
            Event::StageChanged(old, new) => {
                ("stage_changed", vec![(old as i64).to_variant(), (new as i64).to_variant()])
            }
            Event::AlertRaised(level) => ("alert_raised", vec![level.to_variant()]),
            Event::TargetAcquired(target) => ("target_acquired", vec![object(target)]),
            Event::Barked(bark) => ("barked", vec![StringName::from(bark.name()).to_variant()]),
            Event::EvidenceFound(id, kind) => ("evidence_found", vec![object(id), (kind as i64).to_variant()]),
            Event::TargetLost => ("target_lost", vec![]),
            Event::Perceived(_) if !node.has_connections("perceived") => return,
            Event::Perceived(ref stimulus) => ("perceived", vec![resources::stimulus(self.dimension(), stimulus)]),
            Event::SightLost(target) => ("sight_lost", vec![object(target)]),
            Event::ReinforcementRequested(place) => ("reinforcement_requested", vec![point(place)]),
            Event::MoveFinished(result) => ("move_finished", vec![(result as i64).to_variant()]),
            Event::StopReached(index) => ("patrol_stop_reached", vec![(index as i64).to_variant()]),
            // An earlier handler may have freed the target in this same tick.
            Event::AttackRequested { target, .. }
                if !node.has_connections("attack_requested") || (target != Cue::NOBODY && object(target).is_nil()) =>
            {
                return;
            }
            Event::AttackRequested { target, origin, aim, direction, damage, is_melee } => {
                let attack = resources::attack(self.dimension(), [origin, aim, direction], damage, is_melee);
                ("attack_requested", vec![object(target), attack])
            }
            Event::AttackStarted { target, ref animation } => {
                if let Some(animation) = animation {
                    self.animate_attack(node.instance_id(), animation);
                }
                ("attack_started", vec![object(target)])
            }
            Event::AttackFinished(is_complete) => {
                self.end_animation();
                ("attack_finished", vec![is_complete.to_variant()])
            }
            Event::HealRequested(share) => match node.clone().try_cast() {
                Ok(health) => return WaryHealth::heal_share(health, share),
                Err(_) => ("heal_requested", vec![share.to_variant()]),
            },
            Event::LinkReached { link, start, end } => ("link_reached", vec![object(link), point(start), point(end)]),
            Event::ValueChanged(key) => ("value_changed", vec![StringName::from(&*key.name()).to_variant()]),
            Event::StateEntered(ref name) => ("state_entered", vec![StringName::from(&**name).to_variant()]),
            Event::TreeFinished(outcome) => ("finished", vec![Wary::status(outcome).to_variant()]),
            Event::Behave { .. }
            | Event::QueryAdvanced(_)
            | Event::TooManySamples
            | Event::Explained(_)
            | Event::Adrift
            | Event::Nearing(_) => return,
            Event::StopUnreachable(index) => {
                let mend = match self.read(|actor| actor.setup().network.as_ref().map(|network| network.id.is_some())) {
                    Some(true) => {
                        "Move it to where the body can go straight from a waypoint, or add waypoints on the way."
                    }
                    Some(false) => "The agent has no waypoint_graph, and so can only go straight. Give it one.",
                    None => "Move it onto the navigation mesh.",
                };
                return self.report_stop(index, "cannot be reached", mend);
            }
            Event::StopBlocked(index, place) => {
                let mend = match self.dimension() {
                    Dimension::Three => {
                        "clear what is in its way there, raise its profile's step_height, or bake with a wider agent_radius"
                    }
                    Dimension::Two => {
                        "bake with the walls under the region, make the body smaller or round, or raise the region's agent_radius or wary/2d/tile_margin"
                    }
                };
                let mend = format!("It got stuck at {}: {mend}.", point((place * 10.0).round() / 10.0));
                return self.report_stop(index, "was not reached", &mend);
            }
            Event::Animate(Some(ref animation)) => {
                return drop(self.start_animation(node.instance_id(), animation, "a patrol stop"));
            }
            Event::Animate(None) => return self.end_animation(),
        };
        // Starting or ending an animation runs the game's code.
        if node.is_instance_valid() {
            node.emit_signal(signal, &arguments);
        }
    }

    fn tell_evidence(&self, id: ObjectId) {
        let observer = self.read(|actor| actor.setup().body).and_then(engine::object::<Node>);
        if let Some(mut evidence) = engine::object::<Node>(id).filter(nodes::is_evidence) {
            evidence.emit_signal("noticed", &[observer.to_variant()]);
        }
    }

    fn ask_goal(&self, id: ObjectId) {
        let (Some(mut goal), Some(body)) = (engine::object::<Node>(id), self.body().and_then(engine::find::<Node>))
        else {
            return;
        };
        let subject = goal.instance_id();
        let (answer, has_erred) = super::externals::watch(|| goal.try_call(REACHED_BY, &[body.to_variant()]));
        let verdict = answer.ok().filter(|_| !has_erred).and_then(|answer| answer.try_to().ok());
        if verdict.is_none() {
            report::error(
                subject,
                "its _reached_by() gave no answer, so distance decides. Have it take the body, and return true or false.",
            );
        }
        self.edit(|actor| actor.take_verdict(id, verdict));
    }

    pub fn report_adrift(&self) {
        if let Some(agent) = self.roster(|roster| roster.node(Part::Agent)) {
            let floats = self.dimension() == Dimension::Two
                && self.read(|actor| !actor.setup().figure.is_side_on && !actor.setup().profile.can_fly);
            let hint = if floats {
                " To walk and jump, its body must be a CharacterBody2D whose motion_mode is Grounded."
            } else {
                ""
            };
            let problem = format!(
                "it can go straight to no waypoint of its waypoint_graph, so it cannot use that. Add a waypoint on its ground and in its sight, check the graph's collision_mask, and bake.{hint}"
            );
            report::warning(agent, &problem);
        }
    }

    fn report_large_query(&self) {
        if let Some(lead) = self.roster(|roster| roster.occupants.first().map(|lead| lead.node)) {
            let problem = format!(
                "a query of its would make over {MOST_SAMPLES} samples, so it finds nothing. Lower the generator's radius, or widen its spacing."
            );
            report::error(lead, &problem);
        }
    }

    fn report_stop(&self, index: usize, what: &str, mend: &str) {
        if let (Some(route), Some(agent)) = self.roster(|roster| (roster.wishes.route, roster.node(Part::Agent))) {
            let problem = format!("point {index} {what} by {}, so it is skipped. {mend}", report::describe(agent));
            report::warning(route, &problem);
        }
    }
}
