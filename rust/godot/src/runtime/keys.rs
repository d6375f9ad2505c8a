//! An actor's keys, for the engine's side.

use godot::prelude::*;
use wary_core::blackboard::{Key, Value, ValueType};

use super::Seat;
use crate::{engine, values};

impl Seat {
    /// The key that a name stands for in the subtree whose script is running, if it is one of that subtree's own.
    pub fn scoped_key(&self, name: &str) -> Option<Key> {
        self.scope.with(|scope| Some(scope.as_ref()?.renames.iter().find(|(own, _)| **own == *name)?.1))
    }

    pub fn value(&self, key: Key) -> Value {
        self.read(|actor| actor.blackboard.get(key).clone())
    }

    /// Writes a key, or says what to do instead. Its signal goes out later.
    pub fn set_value(&self, key: Key, variant: &Variant) -> Result<(), String> {
        let value = values::to_core(variant);
        let place = if let Value::Object(id) = value { InstanceId::try_from_i64(id.0) } else { None };
        let place = place.and_then(engine::locate);
        let written = self.edit(|actor| {
            let written = actor.set_value(key, value).map(|()| actor.blackboard.set_place(key, place));
            written.map_err(|_| actor.blackboard.value_type(key))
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
}
