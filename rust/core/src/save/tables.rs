//! Objects and foreign values mean nothing in another process, so a save has their numbers in a table.

use std::cell::RefCell;
use std::collections::HashMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::ObjectId;
use crate::blackboard::Foreign;

/// What the engine must save, and find again, on the core's behalf.
#[derive(Debug, Default)]
pub struct Tables {
    /// Each object that is named, once.
    pub objects: Vec<ObjectId>,
    /// Each value that only the engine understands.
    pub foreign: Vec<Foreign>,
    numbers: HashMap<ObjectId, usize>,
}

thread_local! {
    /// Serde has no way to hand a context down.
    static LENT: RefCell<Option<Tables>> = const { RefCell::new(None) };
}

impl Tables {
    /// Tables to read with.
    pub fn new(objects: Vec<ObjectId>, foreign: Vec<Foreign>) -> Self {
        Self { objects, foreign, ..Self::default() }
    }

    pub(super) fn lend<R>(&mut self, work: impl FnOnce() -> R) -> R {
        LENT.set(Some(std::mem::take(self)));
        let result = work();
        *self = LENT.take().unwrap_or_default();
        result
    }
}

/// Outside a save, it is its own number.
impl Serialize for ObjectId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number = LENT.with_borrow_mut(|tables| {
            let Tables { objects, numbers, .. } = tables.as_mut()?;
            Some(*numbers.entry(*self).or_insert_with(|| {
                objects.push(*self);
                objects.len() - 1
            }))
        });
        number.map_or(self.0, |number| number as i64).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ObjectId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = i64::deserialize(deserializer)?;
        let found = LENT.with_borrow(|tables| {
            tables.as_ref().map_or(Some(Self(number)), |it| it.objects.get(number as usize).copied())
        });
        found.ok_or_else(|| D::Error::custom("no such object"))
    }
}

impl Serialize for Foreign {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number = LENT.with_borrow_mut(|tables| {
            let foreign = &mut tables.as_mut()?.foreign;
            foreign.push(self.clone());
            Some(foreign.len() - 1)
        });
        number.ok_or_else(|| serde::ser::Error::custom("outside a save"))?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Foreign {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = usize::deserialize(deserializer)?;
        LENT.with_borrow(|tables| tables.as_ref()?.foreign.get(number).cloned())
            .ok_or_else(|| D::Error::custom("no such value"))
    }
}

/// For an object that the navigation mesh knows only as a number.
pub(crate) mod object_number {
    use super::{Deserialize, Deserializer, ObjectId, Serialize, Serializer};

    pub fn serialize<S: Serializer>(number: &Option<u64>, serializer: S) -> Result<S::Ok, S::Error> {
        number.map(|number| ObjectId(number as i64)).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
        Ok(Option::<ObjectId>::deserialize(deserializer)?.map(|object| object.0 as u64))
    }
}
