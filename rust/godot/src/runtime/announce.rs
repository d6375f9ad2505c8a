//! Turns an actor's events into signals, with no lock or binding held.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use glam::Vec3;
use godot::prelude::*;
use wary_core::ObjectId;
use wary_core::event::{Event, Part};
use wary_core::query::MOST_SAMPLES;

use super::Seat;
use crate::engine::{self, point_to_variant};
use crate::nodes::{self, WaryHealth};
use crate::report;
use crate::resources::{WaryAttack3D, WaryStimulus3D};
use crate::singleton::Wary;

/// Handlers that keep causing events get this many at a time, and the rest in later ticks.
const MOST_AT_ONCE: usize = 256;

impl Seat {
    /// Emits the waiting signals in order. What a handler causes follows once it has returned.
    pub(super) fn announce(self: &Arc<Self>) {
        if self.is_announcing.swap(true, Ordering::Acquire) {
            return;
        }
        for event in std::iter::from_fn(|| self.next_event()).take(MOST_AT_ONCE) {
            match event {
                Event::Behave { lane, ticks } => self.behave(lane, ticks),
                Event::QueryAdvanced(number) => self.advance_query(number),
                Event::TooManySamples => self.report_large_query(),
                Event::EvidenceFound(id, _) => self.tell_evidence(id),
                _ => {}
            }
            for &part in event.announcers() {
                if let Some(node) = self.roster(|roster| roster.node(part)).and_then(engine::find) {
                    self.emit(node, &event);
                }
            }
        }
        self.is_announcing.store(false, Ordering::Release);
    }

    fn emit(&self, mut node: Gd<Object>, event: &Event) {
        let object = |id| engine::object::<Node>(id).to_variant();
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
            Event::Perceived(ref stimulus) => ("perceived", vec![WaryStimulus3D::from_core(stimulus).to_variant()]),
            Event::SightLost(target) => ("sight_lost", vec![object(target)]),
            Event::ReinforcementRequested(place) => ("reinforcement_requested", vec![point_to_variant(place)]),
            Event::MoveFinished(result) => ("move_finished", vec![(result as i64).to_variant()]),
            Event::StopReached(index) => ("patrol_stop_reached", vec![(index as i64).to_variant()]),
            // An earlier handler may have freed the target in this same tick.
            Event::AttackRequested { target, .. }
                if !node.has_connections("attack_requested") || object(target).is_nil() =>
            {
                return;
            }
            Event::AttackRequested { target, origin, aim, direction, damage, is_melee } => {
                let [origin, aim_point, direction] = [origin, aim, direction].map(engine::vector3);
                let attack = Gd::from_object(WaryAttack3D { origin, direction, aim_point, damage, is_melee });
                ("attack_requested", vec![object(target), attack.to_variant()])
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
            Event::LinkReached { link, start, end } => {
                ("link_reached", vec![object(ObjectId(link as i64)), point_to_variant(start), point_to_variant(end)])
            }
            Event::ValueChanged(key) => ("value_changed", vec![StringName::from(&*key.name()).to_variant()]),
            Event::StateEntered(ref name) => ("state_entered", vec![StringName::from(&**name).to_variant()]),
            Event::TreeFinished(outcome) => ("finished", vec![Wary::status(outcome).to_variant()]),
            Event::Behave { .. } | Event::QueryAdvanced(_) | Event::TooManySamples => return,
            Event::StopUnreachable(index) => {
                return self.report_stop(index, "cannot be reached", "Move it onto the navigation mesh.");
            }
            Event::StopBlocked(index, Vec3 { x, y, z }) => {
                let mend = format!(
                    "It got stuck at ({x:.1}, {y:.1}, {z:.1}): wall off any step there, or bake with a lower agent_max_climb or a wider agent_radius."
                );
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
