//! The built-in keys, which mirror the rest of the actor.

use super::Actor;
use crate::Numbered;
use crate::blackboard::{Key, Stance, Value};
use crate::event::{Event, Part};
use crate::state::State;

/// A write that was refused, because the actor keeps that key itself or needs another type in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owned;

impl Actor {
    /// Writes a key for the game.
    pub fn set_value(&mut self, key: Key, value: Value) -> Result<(), Owned> {
        match (key, value) {
            (Key::COMBAT_STANCE, Value::Int(number)) => self.stance = Stance::from_number(number).ok_or(Owned)?,
            (Key::HOME_LOCATION, Value::Point(home)) => self.set_home(Some(home)),
            (Key::COMBAT_STANCE | Key::HOME_LOCATION | Key::SELF_ACTOR, _) => return Err(Owned),
            _ if key.is_built_in() && self.setup.parts.runs(Part::StateMachine) => return Err(Owned),
            _ => self.write(key, value),
        }
        self.publish();
        Ok(())
    }

    pub(super) fn write(&mut self, key: Key, value: Value) {
        if self.blackboard.set(key, value) {
            self.emit(Event::ValueChanged(key));
        }
    }

    pub(super) fn publish(&mut self) {
        let object = |id: Option<_>| id.map_or(Value::Null, Value::Object);
        let point = |place: Option<_>| place.map_or(Value::Null, Value::Point);
        self.write(Key::SELF_ACTOR, object(self.setup.body));
        self.write(Key::HOME_LOCATION, point(self.home()));
        self.write(Key::COMBAT_STANCE, Value::Int(self.stance as i64));
        if !self.setup.parts.runs(Part::StateMachine) {
            return;
        }
        let (state, concern) = (self.state(), self.concern);
        self.write(Key::TARGET_ACTOR, object(concern.target));
        self.write(Key::TARGET_LOCATION, point(concern.target.and(concern.last_known)));
        self.write(Key::LAST_KNOWN_LOCATION, point(concern.last_known));
        self.write(Key::STIMULUS_LOCATION, point(concern.place));
        self.write(Key::AI_STATE, Value::Int(state as i64));
        self.write(Key::ALERT_LEVEL, Value::Float(self.alert.level().into()));
        self.write(Key::HAS_LOS, Value::Bool(self.sees_target()));
        self.write(Key::IS_INVESTIGATING, Value::Bool(matches!(state, State::Suspicious | State::Searching)));
        self.write(Key::PATROL_INDEX, Value::Int(self.progress.next as i64));
        self.write(Key::PATROL_PATH, object(self.setup.route.as_ref().map(|route| route.id)));
    }
}
