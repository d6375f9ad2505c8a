//! Reads and writes an agent's blackboard keys.

use glam::Vec3;
use godot::prelude::*;
use wary_core::blackboard::{Key, Value, ValueType};

use super::agent_handle::AgentHandle;
use crate::engine;
use crate::engine::values;

/// A key's value.
pub fn get(handle: &AgentHandle, key: Key) -> Value {
    handle.read(|agent| agent.blackboard().get(key).clone())
}

/// A value for a key, with its position if it is a node that has one.
pub fn located(variant: &Variant) -> (Value, Option<Vec3>) {
    let value = values::to_core(variant);
    let node = if let Value::Object(id) = value { InstanceId::try_from_i64(id.0) } else { None };
    (value, node.and_then(engine::locate))
}

/// Writes a key, or returns advice on what to write instead. `value_changed` is emitted later.
pub fn set(handle: &AgentHandle, key: Key, variant: &Variant) -> Result<(), String> {
    let (value, position) = located(variant);
    let written = handle.edit(|agent| {
        let written = agent.set_value_at(key, value, position);
        written.map_err(|_| agent.blackboard().value_type(key))
    });
    written.map_err(|value_type| match (key, value_type) {
        (Key::COMBAT_STANCE, _) => "Give a Wary.STANCE_… constant".into(),
        (Key::TARGET_ACTOR, _) => "Give a node or null".into(),
        (Key::AI_STATE, _) => "Give a Wary.STATE_… constant".into(),
        _ if key.is_read_only() => "The agent keeps that key itself; use a key of your own".into(),
        (_, ValueType::Position) => "Give a finite position".into(),
        _ => format!("Give a value of its declared type, {value_type:?}"),
    })
}
