//! Describes smart objects, and what an agent has to do with them, as plain data for the debugger and the overlay.

use godot::prelude::*;
use wary_core::agent::smart_object::{ObjectKind, ObjectState, SmartObject};
use wary_core::agent::{Agent, Purpose, UseStage};
use wary_core::base::ObjectId;

use crate::engine;
use crate::engine::Dimension;

fn nodes(ids: &[ObjectId]) -> Array<Gd<Node>> {
    ids.iter().filter_map(|&id| engine::object(id)).collect()
}

pub(super) fn describe_object(
    object: &SmartObject,
    state: &ObjectState,
    holders: usize,
    dimension: Dimension,
) -> VarDictionary {
    let kind = match object.kind {
        ObjectKind::Activity if object.is_conversation() => "conversation",
        ObjectKind::Activity => "activity",
        ObjectKind::Restorer(_) => "restorer",
        ObjectKind::HidingPlace(_) => "hiding_place",
        ObjectKind::Alarm(_) => "alarm",
    };
    vdict! {
        "node" => &engine::object::<Node>(object.id).to_variant(),
        "kind" => kind,
        "position" => &dimension.variant(object.origin.position),
        "tags" => &object.tags.iter().map(|tag| GString::from(&**tag)).collect::<PackedStringArray>(),
        "is_enabled" => object.is_enabled,
        "capacity" => object.limit() as i64,
        "holders" => holders.max(state.users.len()) as i64,
        "users" => &nodes(&state.users),
        "occupants" => &nodes(&state.occupants),
        "phase" => state.alarm.phase as i64,
        "time_left" => state.alarm.time_left,
        "radius" => object.alarm().map_or(0.0, |alarm| alarm.radius),
    }
}

/// Adds an agent's use of an object, its routine and its alarm to its inspection.
pub(super) fn describe_duties(agent: &Agent, found: &mut VarDictionary, dimension: Dimension) {
    let interaction = agent.interaction();
    let purpose = match interaction.purpose() {
        Purpose::Task => "task",
        Purpose::PatrolStop => "patrol_stop",
        Purpose::Search => "search",
        Purpose::Activity => "activity",
        Purpose::Restore => "restore",
        Purpose::Uncover => "saw_hiding",
        Purpose::Alarm => "alarm",
    };
    let stage = match interaction.stage() {
        UseStage::Claimed => "claimed",
        UseStage::Going | UseStage::Turning => "going",
        UseStage::Waiting => "waiting",
        _ => "using",
    };
    let usage = interaction.claim().map(|claim| {
        vdict! {
            "node" => &engine::object::<Node>(claim.object.id).to_variant(),
            "place" => &dimension.variant(claim.place),
            "purpose" => purpose,
            "stage" => stage,
        }
    });
    let (entry, is_waiting_for_relief, phase) = agent.duty_summary();
    found.set("object", &usage.unwrap_or_default());
    found.set("routine_entry", entry.map_or(-1, |index| index as i64));
    found.set("is_waiting_for_relief", is_waiting_for_relief);
    found.set("is_asleep", agent.activity().is_asleep);
    found.set("alarm_phase", phase as i64);
}
