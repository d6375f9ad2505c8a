//! What an authority sends its peers about a smart object, a hiding place or an alarm, and how they show it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{PassageUpdate, ZoneUpdate, codes};
use crate::agent::smart_object::{AlarmPhase, AlarmState, MAX_CAPACITY, ObjectState};
use crate::base::{Name, ObjectId};

/// The state of one of a level's objects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ObjectUpdate {
    /// A door's, a ladder's or a lift's.
    Passage(PassageUpdate),
    /// A smart object's, a hiding place's or an alarm's.
    SmartObject(SmartObjectUpdate),
    /// A zone's.
    Zone(ZoneUpdate),
}

impl ObjectUpdate {
    pub(super) fn is_valid(&self) -> bool {
        match self {
            Self::Passage(update) => update.is_valid(),
            Self::SmartObject(update) => update.is_valid(),
            Self::Zone(update) => update.is_valid(),
        }
    }
}

/// Bodies are given by their paths, and only those that the peer may know of. Where an intruder was is never sent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is the field of `ObjectState` or `AlarmState` with that name")]
pub struct SmartObjectUpdate {
    pub is_enabled: bool,
    pub users: Vec<Name>,
    pub completed: Vec<Name>,
    pub occupants: Vec<Name>,
    pub found: Vec<Name>,
    #[serde(with = "codes")]
    pub phase: AlarmPhase,
    pub time_left: f32,
    pub raised_by: Option<Name>,
}

impl SmartObjectUpdate {
    /// `path_of` gives an object's path, if the peer may know of that object.
    pub fn of(state: &ObjectState, is_enabled: bool, path_of: impl Fn(ObjectId) -> Option<Name>) -> Self {
        let paths = |bodies: &[ObjectId]| bodies.iter().copied().filter_map(&path_of).take(MAX_CAPACITY).collect();
        Self {
            is_enabled,
            users: paths(&state.users),
            completed: paths(&state.completed),
            occupants: paths(&state.occupants),
            found: paths(&state.found),
            phase: state.alarm.phase,
            time_left: state.alarm.time_left,
            raised_by: state.alarm.raised_by.and_then(&path_of),
        }
    }

    /// Whether a peer that has been sent `sent` could not work this out for itself. It counts the time down.
    pub fn is_news_after(&self, sent: &Self) -> bool {
        self.time_left > sent.time_left || *sent != Self { time_left: sent.time_left, ..self.clone() }
    }

    /// A proxy's state. Its own guards take the trouble to be at `position`, which is the object's.
    pub fn to_state(&self, position: Vec3, object_at: impl Fn(&str) -> Option<ObjectId>) -> ObjectState {
        let bodies = |paths: &[Name]| paths.iter().filter_map(|path| object_at(path)).collect();
        let raised_by = self.raised_by.as_deref().and_then(&object_at);
        ObjectState {
            users: bodies(&self.users),
            completed: bodies(&self.completed),
            occupants: bodies(&self.occupants),
            found: bodies(&self.found),
            alarm: AlarmState {
                phase: self.phase,
                time_left: self.time_left,
                location: position,
                intruder: None,
                raised_by,
            },
        }
    }

    fn is_valid(&self) -> bool {
        [&self.users, &self.completed, &self.occupants, &self.found].iter().all(|list| list.len() <= MAX_CAPACITY)
            && (0.0..=f32::MAX).contains(&self.time_left)
    }
}
