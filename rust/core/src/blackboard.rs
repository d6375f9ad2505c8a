//! Named values that trees and scripts read and watch.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::numbered::numbered;
use crate::{Name, ObjectId};

numbered! {
    /// The value of `combat_stance`.
    Stance {
        /// Closes to combat range.
        Aggressive,
        /// Keeps its ground for as long as it sees the target.
        Defensive,
    }
}

/// What a key holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// Nothing.
    #[default]
    Null,
    /// A switch.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A number.
    Float(f64),
    /// A place.
    Point(Vec3),
    /// An object, which may be gone.
    Object(ObjectId),
    /// A value that only the engine can hold, under a number that changes when it does.
    Foreign(u64),
}

impl Value {
    /// The place, if this is one.
    pub fn point(self) -> Option<Vec3> {
        if let Self::Point(point) = self { Some(point) } else { None }
    }
}

/// A slot in a blackboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key(u32);

macro_rules! built_in_keys {
    ($($slot:literal $key:ident $name:literal,)+) => {
        impl Key {
            $(#[doc = concat!("`", $name, "`.")] pub const $key: Self = Self($slot);)+
        }
        const BUILT_IN: &[&str] = &[$($name),+];
    };
}
built_in_keys! {
    0 SELF_ACTOR "self_actor",
    1 TARGET_ACTOR "target_actor",
    2 TARGET_LOCATION "target_location",
    3 LAST_KNOWN_LOCATION "last_known_location",
    4 HOME_LOCATION "home_location",
    5 AI_STATE "ai_state",
    6 ALERT_LEVEL "alert_level",
    7 HAS_LOS "has_los",
    8 IS_INVESTIGATING "is_investigating",
    9 PATROL_INDEX "patrol_index",
    10 PATROL_PATH "patrol_path",
    11 COMBAT_STANCE "combat_stance",
    12 STIMULUS_LOCATION "stimulus_location",
}

impl Key {
    /// Whether every blackboard has this key.
    pub fn is_built_in(self) -> bool {
        (self.0 as usize) < BUILT_IN.len()
    }
}

/// A set of keys. All slots from 63 on share one bit, which at worst wakes a tree for nothing.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct KeySet(u64);

impl KeySet {
    /// This set and one more key.
    #[must_use]
    pub fn with(self, key: Key) -> Self {
        Self(self.0 | 1 << key.0.min(63))
    }

    /// Whether there is no key in the set.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the key is in the set.
    pub fn contains(self, key: Key) -> bool {
        self.overlaps(Self::default().with(key))
    }

    /// Whether the sets share a key.
    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// The built-in keys, and those that a game has added.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Blackboard {
    built_in: [Value; BUILT_IN.len()],
    added: Vec<(Name, Value)>,
    /// What has changed since the tree last ran.
    pub(crate) changed: KeySet,
}

impl Blackboard {
    /// The key with this name.
    pub fn key(&self, name: &str) -> Option<Key> {
        let mut names = BUILT_IN.iter().copied().chain(self.added.iter().map(|(name, _)| &**name));
        names.position(|known| known == name).map(|slot| Key(slot as u32))
    }

    /// The key with this name, added if it is new.
    pub fn declare(&mut self, name: &str) -> Key {
        self.key(name).unwrap_or_else(|| {
            self.added.push((name.into(), Value::Null));
            Key((BUILT_IN.len() + self.added.len() - 1) as u32)
        })
    }

    /// A key's name.
    pub fn name(&self, key: Key) -> &str {
        let slot = key.0 as usize;
        BUILT_IN.get(slot).copied().unwrap_or_else(|| &self.added[slot - BUILT_IN.len()].0)
    }

    /// The keys that the game has added, and their values.
    pub fn added(&self) -> &[(Name, Value)] {
        &self.added
    }

    /// A key's value.
    pub fn get(&self, key: Key) -> Value {
        let slot = key.0 as usize;
        *self.built_in.get(slot).unwrap_or_else(|| &self.added[slot - BUILT_IN.len()].1)
    }

    /// Returns whether the value differs from the old one.
    pub(crate) fn set(&mut self, key: Key, value: Value) -> bool {
        let slot = key.0 as usize;
        let place = self.built_in.get_mut(slot).unwrap_or_else(|| &mut self.added[slot - BUILT_IN.len()].1);
        let differs = std::mem::replace(place, value) != value;
        if differs {
            self.changed = self.changed.with(key);
        }
        differs
    }
}
