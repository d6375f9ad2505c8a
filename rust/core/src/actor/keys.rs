//! Writing an actor's keys. The built-in ones mirror the rest of the actor.

use glam::{Vec3, Vec3Swizzles};

use super::Actor;
use crate::blackboard::{Declaration, Key, Stance, Value};
use crate::event::{Event, Part};
use crate::state::State;
use crate::{Numbered, ObjectId};

/// The longest between looks at the objects in keys.
const OBJECT_INTERVAL: f64 = 0.1;

/// A write that was refused, because the actor keeps that key itself or needs another type in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refused;

/// A place as a key holds it.
pub(super) fn value_at(place: Vec3, pixels_per_meter: Option<f32>) -> Value {
    pixels_per_meter.map_or(Value::Point(place), |scale| Value::Pixel(place.xz() * scale))
}

impl Actor {
    /// Writes a key for the game or for a tree.
    pub fn set_value(&mut self, key: Key, value: Value) -> Result<(), Refused> {
        match (key, self.blackboard.value_type(key).admit(value).ok_or(Refused)?) {
            (Key::COMBAT_STANCE, Value::Int(number)) => {
                self.stance = Stance::from_number(number).ok_or(Refused)?;
                self.publish();
            }
            (Key::HOME_LOCATION, home) if self.point_in(&home).is_some() => self.set_home(self.point_in(&home)),
            (Key::COMBAT_STANCE | Key::HOME_LOCATION | Key::SELF_ACTOR, _) => return Err(Refused),
            _ if key.is_read_only() && self.setup.parts.runs(Part::StateMachine) => return Err(Refused),
            (_, value) => {
                if self.write(key, value) && self.blackboard.entry(key).is_some_and(|entry| entry.declared.is_shared) {
                    self.blackboard.outgoing.push((key, true));
                }
            }
        }
        Ok(())
    }

    /// Says whether the actor is in a flat world, ahead of the next full [`Self::configure`].
    pub fn set_scale(&mut self, pixels_per_meter: Option<f32>) {
        if std::mem::replace(&mut self.setup.pixels_per_meter, pixels_per_meter) != pixels_per_meter {
            self.publish();
        }
    }

    /// The place that a value is, if it is one in the actor's kind of world.
    pub(super) fn point_in(&self, value: &Value) -> Option<Vec3> {
        match (value, self.setup.pixels_per_meter) {
            (&Value::Point(point), None) => Some(point),
            (&Value::Pixel(pixel), Some(scale)) => Some(Vec3::new(pixel.x, 0.0, pixel.y) / scale),
            _ => None,
        }
    }

    /// Gives keys their types, and their first values unless they have some. The first plan to
    /// declare a key stands.
    pub fn declare(&mut self, plan: &[Declaration]) {
        for declared in plan {
            let entry = self.blackboard.entry_mut(declared.key);
            if std::mem::replace(&mut entry.is_planned, true) {
                continue;
            }
            entry.declared = declared.clone();
            let own = declared.value_type.admit(entry.value.clone()).filter(|value| *value != Value::Null);
            self.blackboard.outgoing.extend(declared.is_shared.then_some((declared.key, own.is_some())));
            self.write(declared.key, own.unwrap_or_else(|| declared.value.fresh_copy()));
        }
    }

    /// Nothing says when an object has moved or gone, so an actor that holds one cannot doze.
    pub(super) fn next_object_check(&self) -> f64 {
        let holds_any = self.blackboard.added.iter().any(|entry| matches!(entry.value, Value::Object(_)));
        if holds_any { self.now + OBJECT_INTERVAL } else { f64::MAX }
    }

    /// Keeps up with the objects in the game's keys: where they are, and whether they are gone.
    pub(crate) fn follow_objects(&mut self, mut find: impl FnMut(ObjectId) -> Option<Option<Vec3>>) {
        for index in 0..self.blackboard.added.len() {
            let entry = &mut self.blackboard.added[index];
            let (&Value::Object(object), key) = (&entry.value, entry.declared.key) else { continue };
            match find(object) {
                Some(place) => entry.place = place,
                None => drop(self.write(key, Value::Null)),
            }
        }
    }

    /// Returns whether the value differs from the old one.
    #[inline(always)]
    pub(crate) fn write(&mut self, key: Key, value: Value) -> bool {
        let differs = self.blackboard.set(key, value);
        if differs {
            self.emit(Event::ValueChanged(key));
        }
        differs
    }

    pub(super) fn publish(&mut self) {
        let object = |id: Option<_>| id.map_or(Value::Null, Value::Object);
        let scale = self.setup.pixels_per_meter;
        let point = |place: Option<_>| place.map_or(Value::Null, |place| value_at(place, scale));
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
        self.write(Key::LOOK_LOCATION, point(concern.place.map(|place| concern.opening.unwrap_or(place))));
        self.write(Key::AI_STATE, Value::Int(state as i64));
        self.write(Key::ALERT_LEVEL, Value::Float(self.alert.level().into()));
        self.write(Key::HAS_LOS, Value::Bool(self.told.map_or_else(|| self.sees_target(), |told| told.sees_target)));
        self.write(Key::IS_INVESTIGATING, Value::Bool(matches!(state, State::Suspicious | State::Searching)));
        self.write(Key::PATROL_INDEX, Value::Int(self.progress.next as i64));
        self.write(Key::PATROL_PATH, object(self.setup.route.as_ref().map(|route| route.id)));
    }
}
