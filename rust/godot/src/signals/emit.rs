//! Maps each of the core's events to a signal on the nodes that declare it.

use godot::prelude::*;
use wary_core::ObjectId;
use wary_core::event::Event;
use wary_core::replication::Cue;

use super::{animation, diagnostics};
use crate::bridge::{AgentHandle, component_state};
use crate::scripting::status;
use crate::{assets, bridge, engine};

/// Emits an event's signal from each of the agent's nodes that has it.
pub(super) fn emit_event(handle: &AgentHandle, event: &Event) {
    for &part in event.announcers() {
        if let Some(node) = handle.node(part).and_then(engine::find) {
            emit_from(handle, node, event);
        }
    }
}

/// Emits `noticed` from an evidence node that the agent has found.
pub(super) fn emit_noticed(handle: &AgentHandle, evidence: ObjectId) {
    let observer = handle.configured_body();
    if let Some(mut evidence) = engine::object::<Node>(evidence).filter(bridge::is_evidence) {
        evidence.emit_signal("noticed", &[observer.to_variant()]);
    }
}

fn emit_from(handle: &AgentHandle, mut node: Gd<Node>, event: &Event) {
    let object = |id| engine::object::<Node>(id).to_variant();
    let point = |point| handle.dimension().variant(point);
    let (signal, arguments) = match *event {
        Event::StateChanged(old, new) => ("state_changed", vec![(old as i64).to_variant(), (new as i64).to_variant()]),
        Event::StageChanged(old, new) => ("stage_changed", vec![(old as i64).to_variant(), (new as i64).to_variant()]),
        Event::AlertRaised(level) => ("alert_raised", vec![level.to_variant()]),
        Event::TargetAcquired(target) => ("target_acquired", vec![object(target)]),
        Event::Barked(bark) => ("barked", vec![StringName::from(bark.name()).to_variant()]),
        Event::EvidenceFound(id, kind) => ("evidence_found", vec![object(id), (kind as i64).to_variant()]),
        Event::TargetLost => ("target_lost", vec![]),
        Event::Perceived(_) if !node.has_connections("perceived") => return,
        Event::Perceived(ref stimulus) => ("perceived", vec![assets::new_stimulus(handle.dimension(), stimulus)]),
        Event::SightLost(target) => ("sight_lost", vec![object(target)]),
        Event::ReinforcementRequested(position) => ("reinforcement_requested", vec![point(position)]),
        Event::MoveFinished(result) => ("move_finished", vec![(result as i64).to_variant()]),
        Event::StopReached(index) => ("patrol_stop_reached", vec![(index as i64).to_variant()]),
        // An earlier handler may have freed the target in this same tick.
        Event::AttackRequested { target, .. }
            if !node.has_connections("attack_requested") || (target != Cue::NOBODY && object(target).is_nil()) =>
        {
            return;
        }
        Event::AttackRequested { target, origin, aim, direction, damage, is_melee } => {
            let attack = assets::new_attack(handle.dimension(), [origin, aim, direction], damage, is_melee);
            ("attack_requested", vec![object(target), attack])
        }
        Event::AttackStarted { target, ref animation } => {
            if let Some(name) = animation {
                animation::start_attack_animation(handle, node.instance_id(), name);
            }
            ("attack_started", vec![object(target)])
        }
        Event::AttackFinished(is_complete) => {
            animation::end_animation(handle);
            ("attack_finished", vec![is_complete.to_variant()])
        }
        Event::HealRequested(fraction) => {
            if component_state::heal(&node, fraction) {
                return;
            }
            ("heal_requested", vec![fraction.to_variant()])
        }
        Event::LinkReached { link, start, end } => ("link_reached", vec![object(link), point(start), point(end)]),
        Event::ValueChanged(key) => ("value_changed", vec![StringName::from(&*key.name()).to_variant()]),
        Event::StateEntered(ref name) => ("state_entered", vec![StringName::from(&**name).to_variant()]),
        Event::TreeFinished(outcome) => ("finished", vec![status::from_outcome(outcome).to_variant()]),
        Event::StopUnreachable(index) => return diagnostics::warn_stop_unreachable(handle, index),
        Event::StopBlocked(index, position) => return diagnostics::warn_stop_blocked(handle, index, position),
        Event::Animate(Some(ref name)) => {
            animation::start_animation(handle, node.instance_id(), name, "a patrol stop");
            return;
        }
        Event::Animate(None) => return animation::end_animation(handle),
        Event::Behave { .. }
        | Event::QueryAdvanced(_)
        | Event::TooManySamples
        | Event::Explained(_)
        | Event::Adrift
        | Event::Nearing(_) => return,
    };
    // Starting or ending an animation runs the game's code, which may have freed the node.
    if node.is_instance_valid() {
        node.emit_signal(signal, &arguments);
    }
}
