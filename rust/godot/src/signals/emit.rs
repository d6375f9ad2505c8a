//! Maps each of the core's signals to a Godot signal on the nodes that declare it.

use godot::prelude::*;
use wary_core::agent::AgentSignal;
use wary_core::base::ObjectId;
use wary_core::net::ReplicatedEvent;

use super::animation;
use crate::bridge::{AgentHandle, component_state};
use crate::scripting::status;
use crate::{assets, bridge, engine};

/// Emits a signal from each of the agent's nodes that has it.
pub(super) fn emit_signal(handle: &AgentHandle, signal: &AgentSignal) {
    for &component in signal.components() {
        if let Some(node) = handle.node(component).and_then(engine::find) {
            emit_from(handle, node, signal);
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

fn emit_from(handle: &AgentHandle, mut node: Gd<Node>, signal: &AgentSignal) {
    let object = |id| engine::object::<Node>(id).to_variant();
    let point = |point| handle.dimension().variant(point);
    let (name, arguments) = match *signal {
        AgentSignal::StateChanged(old, new) => {
            ("state_changed", vec![(old as i64).to_variant(), (new as i64).to_variant()])
        }
        AgentSignal::StageChanged(old, new) => {
            ("stage_changed", vec![(old as i64).to_variant(), (new as i64).to_variant()])
        }
        AgentSignal::AlertRaised(level) => ("alert_raised", vec![level.to_variant()]),
        AgentSignal::TargetAcquired(target) => ("target_acquired", vec![object(target)]),
        AgentSignal::Barked(bark) => ("barked", vec![StringName::from(bark.name()).to_variant()]),
        AgentSignal::Said(ref bark) => ("barked", vec![StringName::from(&**bark).to_variant()]),
        AgentSignal::EvidenceFound(id, kind) => ("evidence_found", vec![object(id), (kind as i64).to_variant()]),
        AgentSignal::CrimeLearned { culprit, ref kind, informant } => {
            let [culprit, informant] = [culprit, informant].map(|id| id.map(object).unwrap_or_default());
            ("crime_learned", vec![culprit, StringName::from(&**kind).to_variant(), informant])
        }
        AgentSignal::Reloaded => ("reloaded", vec![]),
        AgentSignal::KnockedOut => ("knocked_out", vec![]),
        AgentSignal::WokeUp => ("woke_up", vec![]),
        AgentSignal::TargetLost => ("target_lost", vec![]),
        AgentSignal::Perceived(_) if !node.has_connections("perceived") => return,
        AgentSignal::Perceived(ref stimulus) => ("perceived", vec![assets::new_stimulus(handle.dimension(), stimulus)]),
        AgentSignal::SightLost(target) => ("sight_lost", vec![object(target)]),
        AgentSignal::ReinforcementRequested(position) => ("reinforcement_requested", vec![point(position)]),
        AgentSignal::MoveFinished(result) => ("move_finished", vec![(result as i64).to_variant()]),
        AgentSignal::StopReached(index) => ("patrol_stop_reached", vec![(index as i64).to_variant()]),
        // An earlier handler may have freed the target in this same tick.
        AgentSignal::AttackRequested { target, .. }
            if !node.has_connections("attack_requested")
                || (target != ReplicatedEvent::NOBODY && object(target).is_nil()) =>
        {
            return;
        }
        AgentSignal::AttackRequested { target, origin, aim, direction, damage, is_melee } => {
            let attack = assets::new_attack(handle.dimension(), [origin, aim, direction], damage, is_melee);
            ("attack_requested", vec![object(target), attack])
        }
        AgentSignal::AttackStarted { target, ref animation } => {
            animation::start_attack(handle, node.instance_id(), animation.as_deref());
            ("attack_started", vec![object(target)])
        }
        AgentSignal::AttackFinished(is_complete) => {
            animation::end_animation(handle);
            ("attack_finished", vec![is_complete.to_variant()])
        }
        AgentSignal::HealRequested(fraction) => {
            if component_state::heal(&node, fraction) {
                return;
            }
            ("heal_requested", vec![fraction.to_variant()])
        }
        AgentSignal::LinkReached { link, start, end } => ("link_reached", vec![object(link), point(start), point(end)]),
        AgentSignal::ValueChanged(key) => ("value_changed", vec![StringName::from(&*key.name()).to_variant()]),
        AgentSignal::StateEntered(ref name) => ("state_entered", vec![StringName::from(&**name).to_variant()]),
        AgentSignal::TreeFinished(outcome) => ("finished", vec![status::from_outcome(outcome).to_variant()]),
    };
    // Starting or ending an animation runs the game's code, which may have freed the node.
    if node.is_instance_valid() {
        node.emit_signal(name, &arguments);
    }
}
