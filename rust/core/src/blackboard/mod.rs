//! Named values that trees and scripts read and watch.

mod key;
mod saving;
mod value;

use glam::Vec3;
pub use key::Key;
pub use value::{Value, ValueType};

use crate::base::{Name, ObjectId};
use crate::save::numbered;

numbered! {
    /// The value of `combat_stance`.
    Stance {
        /// Closes to combat range.
        Aggressive,
        /// Keeps its ground for as long as it sees the target.
        Defensive,
        /// Runs to the target's side now and then.
        Flanking,
    }
}

/// A key as a plan declares it.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// The key.
    pub key: Key,
    /// What it may hold.
    pub value_type: ValueType,
    /// What it starts with.
    pub value: Value,
    /// Whether a squad shares it.
    pub is_shared: bool,
}

/// A key that a game has added, with its value now.
#[derive(Clone, Debug)]
struct Entry {
    declared: Declaration,
    /// Whether a plan has declared it.
    is_planned: bool,
    value: Value,
    /// Where the object in it was when last asked.
    place: Option<Vec3>,
    stamp: u32,
}

/// The error for a key that an earlier plan has declared. That declaration is kept.
pub(crate) struct AlreadyDeclared;

/// The built-in keys, and those that a game has added.
#[derive(Clone, Debug, Default)]
pub struct Blackboard {
    built_in: [Value; key::BUILT_IN.len()],
    stamps: [u32; key::BUILT_IN.len()],
    added: Vec<Entry>,
    /// Counts changes. Each key is stamped with the count at its last change.
    clock: u32,
    /// The squad with which shared keys are shared.
    squad: Option<Name>,
}

impl Blackboard {
    fn entry(&self, key: Key) -> Option<&Entry> {
        self.added.iter().find(|entry| entry.declared.key == key)
    }

    /// The entry of a key that is not built in, made if it is new.
    fn entry_mut(&mut self, key: Key) -> &mut Entry {
        let index = self.added.iter().position(|entry| entry.declared.key == key).unwrap_or_else(|| {
            let declared = Declaration { key, value_type: ValueType::Any, value: Value::Null, is_shared: false };
            self.added.push(Entry { declared, is_planned: false, value: Value::Null, place: None, stamp: 0 });
            self.added.len() - 1
        });
        &mut self.added[index]
    }

    /// A key's value, or null.
    #[inline]
    pub fn get(&self, key: Key) -> &Value {
        self.built_in.get(key.slot()).or_else(|| self.entry(key).map(|entry| &entry.value)).unwrap_or(&Value::Null)
    }

    /// What a key may hold.
    pub fn value_type(&self, key: Key) -> ValueType {
        key.built_in_type().or_else(|| self.entry(key).map(|entry| entry.declared.value_type)).unwrap_or_default()
    }

    /// The squad's name, if it has one.
    pub fn squad(&self) -> Option<&Name> {
        self.squad.as_ref()
    }

    /// Whether it is in this squad, and shares this key with it.
    pub(crate) fn shares(&self, squad: &Option<Name>, key: Key) -> bool {
        self.squad == *squad && self.is_shared(key)
    }

    pub(crate) fn set_squad(&mut self, squad: Option<Name>) {
        self.squad = squad;
    }

    /// Counts changes to any key.
    pub(crate) fn clock(&self) -> u32 {
        self.clock
    }

    /// The declarations of the keys that the game has added.
    pub(crate) fn added_keys(&self) -> impl Iterator<Item = &Declaration> {
        self.added.iter().map(|entry| &entry.declared)
    }

    pub(crate) fn is_shared(&self, key: Key) -> bool {
        self.entry(key).is_some_and(|entry| entry.declared.is_shared)
    }

    /// The keys that the game has added which hold an object, with that object.
    pub(crate) fn objects(&self) -> impl Iterator<Item = (Key, ObjectId)> {
        self.added.iter().filter_map(|entry| match entry.value {
            Value::Object(object) => Some((entry.declared.key, object)),
            _ => None,
        })
    }

    /// Where the object in a key was when it was last located.
    pub(crate) fn place(&self, key: Key) -> Option<Vec3> {
        self.entry(key)?.place
    }

    /// Gives a key its type, unless a plan already has. Returns its value, if that is of this type and not null.
    pub(crate) fn declare(&mut self, declared: &Declaration) -> Result<Option<Value>, AlreadyDeclared> {
        let entry = self.entry_mut(declared.key);
        if std::mem::replace(&mut entry.is_planned, true) {
            return Err(AlreadyDeclared);
        }
        entry.declared = declared.clone();
        Ok(declared.value_type.coerce(entry.value.clone()).filter(|value| *value != Value::Null))
    }

    /// Takes the added keys of another blackboard, and its squad if it has one.
    pub(crate) fn adopt(&mut self, other: &Self) {
        for entry in &other.added {
            *self.entry_mut(entry.declared.key) = entry.clone();
        }
        self.squad = other.squad.clone().or(self.squad.take());
    }

    /// Records the position of the object in a key, until the agent next locates it.
    pub fn set_place(&mut self, key: Key, place: Option<Vec3>) {
        if key.built_in_type().is_none() {
            self.entry_mut(key).place = place;
        }
    }

    /// The clock at a key's last change.
    pub(crate) fn stamp(&self, key: Key) -> u32 {
        self.stamps.get(key.slot()).or_else(|| self.entry(key).map(|entry| &entry.stamp)).copied().unwrap_or(0)
    }

    /// Returns whether the value differs from the old one.
    #[inline(always)]
    pub(crate) fn set(&mut self, key: Key, value: Value) -> bool {
        let differs = *self.get(key) != value;
        if differs {
            self.replace(key, value);
        }
        differs
    }

    /// Like [`Self::set`], but the key's observers take it for the same value.
    pub(crate) fn set_unobserved(&mut self, key: Key, value: Value) -> bool {
        let slot =
            if key.built_in_type().is_some() { &mut self.built_in[key.slot()] } else { &mut self.entry_mut(key).value };
        let differs = *slot != value;
        *slot = value;
        differs
    }

    fn replace(&mut self, key: Key, value: Value) {
        self.clock = self.clock.wrapping_add(1);
        let clock = self.clock;
        if key.built_in_type().is_some() {
            (self.built_in[key.slot()], self.stamps[key.slot()]) = (value, clock);
        } else {
            let entry = self.entry_mut(key);
            (entry.value, entry.stamp, entry.place) = (value, clock, None);
        }
    }
}
