//! Saves a blackboard, and loads it under the plans that its owner has now.

use super::value::ValueType;
use super::{Blackboard, Declaration, Entry, Key, Value};
use crate::save::{Persist, Reader, Writer, schema};

impl Blackboard {
    /// Loads the `saved` keys into a blackboard that holds only the built-in values that its agent has derived. `old`
    /// is the agent's blackboard from before the load, and supplies the squad and the declarations.
    pub(crate) fn restore(&mut self, saved: Self, underived: Vec<(usize, Value)>, old: Self) {
        *self = Self { built_in: std::mem::take(&mut self.built_in), squad: old.squad, ..saved };
        for (slot, value) in underived {
            if let Some(own) = self.built_in.get_mut(slot) {
                *own = value;
            }
        }
        for planned in old.added.into_iter().filter(|entry| entry.is_planned) {
            self.redeclare(planned.declared);
        }
    }

    /// Applies a plan's declaration. The key takes the plan's value unless play has changed it to one of the right
    /// type.
    fn redeclare(&mut self, declared: Declaration) {
        let entry = self.entry_mut(declared.key);
        let is_changed = entry.value != entry.declared.value;
        let own = declared.value_type.coerce(entry.value.clone()).filter(|_| is_changed);
        let (key, value) = (declared.key, own.unwrap_or_else(|| declared.value.fresh_copy()));
        entry.declared = declared;
        entry.is_planned = true;
        self.set(key, value);
    }
}

impl Persist for Blackboard {
    type Saved = schema::Blackboard;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        schema::Blackboard {
            clock: self.clock,
            stamps: self.stamps.to_vec(),
            keys: self.added.save(writer),
            // The agent fills it in from its outbox.
            outgoing: Vec::new(),
        }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        Some(Self {
            clock: saved.clock,
            stamps: std::array::from_fn(|slot| saved.stamps.get(slot).copied().unwrap_or(0)),
            added: Persist::load(&saved.keys, reader)?,
            ..Self::default()
        })
    }
}

impl Persist for Entry {
    type Saved = schema::Key;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        let declaration = self.is_planned.then(|| schema::KeyDeclaration {
            value_type: self.declared.value_type.save(writer),
            value: self.declared.value.save(writer),
            is_shared: self.declared.is_shared,
        });
        schema::Key {
            name: self.declared.key.save(writer),
            value: self.value.save(writer),
            stamp: self.stamp,
            place: self.place.save(writer),
            declaration,
        }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        let declaration = saved.declaration.clone().unwrap_or_default();
        Some(Self {
            declared: Declaration {
                key: Key::load(&saved.name, reader)?,
                value_type: ValueType::load(&declaration.value_type, reader)?,
                value: Value::load(&declaration.value, reader)?,
                is_shared: declaration.is_shared,
            },
            is_planned: saved.declaration.is_some(),
            value: Value::load(&saved.value, reader)?,
            place: Persist::load(&saved.place, reader)?,
            stamp: saved.stamp,
        })
    }
}
