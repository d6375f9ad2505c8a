//! Shows the changes in a smart object's state: its signals, its users' animations, and what it does to other nodes.

use godot::prelude::*;
use wary_core::agent::smart_object::{AlarmState, ObjectState};
use wary_core::base::ObjectId;

use super::animation;
use crate::bridge::{ObjectChange, PhaseEffects, RestorableNode, owners};
use crate::engine::{Dimension, WorldRef};
use crate::{bridge, engine};

fn body(id: ObjectId) -> Variant {
    engine::object::<Node>(id).to_variant()
}

fn only_in<'a>(list: &'a [ObjectId], other: &'a [ObjectId]) -> impl Iterator<Item = ObjectId> {
    list.iter().copied().filter(|id| !other.contains(id))
}

/// Brings an object up to its state. It runs the game's code, and no node may be borrowed.
pub fn show_object(node: InstanceId) {
    let Some(mut object) = bridge::smart_object_node(node) else { return };
    let Some(ObjectChange { old, new, is_first_hand }) = object.dyn_bind_mut().record_mut().show() else { return };
    let name = object.dyn_bind().animation().to_string();
    let handle_of = |user: ObjectId| owners::handle_of(InstanceId::try_from_i64(user.0)?).filter(|_| !name.is_empty());
    for user in only_in(&old.users, &new.users) {
        if let Some(handle) = handle_of(user) {
            animation::end_animation_named(&handle, &name);
        }
        let is_completed = new.completed.contains(&user);
        if is_completed {
            show_completion(node, user, [&old, &new], is_first_hand);
        }
        engine::emit_signal(node, "use_finished", &[body(user), is_completed.to_variant()]);
    }
    for occupant in only_in(&old.occupants, &new.occupants) {
        engine::emit_signal(node, "left", &[body(occupant)]);
    }
    for occupant in only_in(&new.occupants, &old.occupants) {
        engine::emit_signal(node, "entered", &[body(occupant)]);
    }
    if old.alarm.phase != new.alarm.phase {
        show_phase(node, [old.alarm, new.alarm], is_first_hand);
    }
    for user in only_in(&new.users, &old.users) {
        // A handler may have taken the object out of the tree, which has ended this use already.
        if bridge::smart_object_node(node)
            .is_none_or(|mut it| !it.dyn_bind_mut().record_mut().state().users.contains(&user))
        {
            continue;
        }
        if let Some(handle) = handle_of(user) {
            animation::start_use_animation(&handle, node, &name);
        }
        engine::emit_signal(node, "use_started", &[body(user)]);
    }
}

fn show_completion(node: InstanceId, user: ObjectId, [old, new]: [&ObjectState; 2], is_first_hand: bool) {
    let Some(own) = engine::find::<Node>(node) else { return };
    if own.has_signal("searched") {
        engine::emit_signal(node, "searched", &[body(user)]);
        for occupant in only_in(&old.occupants, &new.occupants).filter(|it| new.found.contains(it)) {
            engine::emit_signal(node, "found", &[body(occupant), body(user)]);
        }
    } else if let Some(mut evidence) = own.get_parent().as_ref().and_then(bridge::with_trait::<dyn RestorableNode>) {
        let signal = evidence.dyn_bind_mut().restore(InstanceId::try_from_i64(user.0), is_first_hand);
        if let Some(signal) = signal {
            engine::emit_signal(evidence.instance_id(), signal, &[body(user)]);
        }
    }
}

fn show_phase(node: InstanceId, [old, new]: [AlarmState; 2], is_first_hand: bool) {
    let Some(alarm) = bridge::smart_object_node(node) else { return };
    let PhaseEffects { doors, reinforcements } = alarm.dyn_bind().phase_effects(new.phase);
    let dimension = Dimension::of(&alarm).unwrap_or_default();
    if is_first_hand {
        hold_doors(node, doors);
    }
    engine::emit_signal(node, "phase_changed", &[(old.phase as i64).to_variant(), (new.phase as i64).to_variant()]);
    if new.phase.is_pursuit() && !old.phase.is_pursuit() {
        engine::emit_signal(node, "raised", &[new.raised_by.map(body).unwrap_or_default()]);
    }
    if is_first_hand && reinforcements > 0 {
        engine::emit_signal(
            node,
            "reinforcements_requested",
            &[reinforcements.to_variant(), dimension.variant(new.location)],
        );
    }
}

/// Has an alarm close and lock the `wanted` doors, and unlock any others that it has locked.
///
/// A door that several alarms hold stays locked until the last lets go, and one that the game has locked is left to the game.
pub fn hold_doors(node: InstanceId, mut wanted: Vec<InstanceId>) {
    let Some(mut alarm) = bridge::smart_object_node(node) else { return };
    let held = std::mem::take(&mut alarm.dyn_bind_mut().record_mut().locked_doors);
    let Some(first) = held.iter().chain(&wanted).find_map(|&door| engine::find::<Node>(door)) else { return };
    let shared = doors_held_near(&first);
    let released = held.iter().filter(|door| !wanted.contains(door) && !shared.contains(door));
    for mut door in released.filter_map(|&door| bridge::passage_node(door)) {
        door.dyn_bind_mut().set_barred(false);
    }
    wanted.retain(|&id| {
        let Some(mut door) = bridge::passage_node(id) else { return false };
        let is_own = !door.dyn_bind().is_barred() || held.contains(&id) || shared.contains(&id);
        door.dyn_bind_mut().set_barred(true);
        if let Some(mut door) = bridge::with_trait::<dyn RestorableNode>(&door).filter(|_| !held.contains(&id)) {
            door.dyn_bind_mut().restore(None, true);
        }
        is_own
    });
    alarm.dyn_bind_mut().record_mut().locked_doors = wanted;
}

/// The doors that the alarms in a door's world have locked.
fn doors_held_near(door: &Gd<Node>) -> Vec<InstanceId> {
    let Some((simulation, _)) = WorldRef::around(door).and_then(|world| bridge::simulation_of(world.id())) else {
        return Vec::new();
    };
    let alarms: Vec<_> =
        simulation.with(|it| it.objects().filter(|it| it.0.alarm().is_some()).map(|it| it.0.id).collect());
    let nodes = alarms.into_iter().filter_map(|id| bridge::smart_object_node(InstanceId::try_from_i64(id.0)?));
    nodes.flat_map(|mut alarm| alarm.dyn_bind_mut().record_mut().locked_doors.clone()).collect()
}
