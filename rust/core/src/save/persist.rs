//! Maps the simulation's types to the schema's, and back.

use std::collections::{BinaryHeap, HashMap, VecDeque};
use std::sync::Arc;

use glam::Vec3;

use super::schema::{AgentId, Brain, Object, RandomStream, Vector};
use crate::base::{AgentKey, Foreign, Name, ObjectId, Pose, Random};

/// Numbers the objects and engine values in a save, which mean nothing in another process.
#[derive(Debug, Default)]
pub struct Writer {
    /// Each object that has been numbered, once.
    pub objects: Vec<ObjectId>,
    /// Each value that only the engine understands, once.
    pub values: Vec<Foreign>,
    object_numbers: HashMap<ObjectId, usize>,
    /// By address, so that keys that share an array still do after a load.
    value_numbers: HashMap<usize, usize>,
}

/// What the numbers in a save stand for in this process.
#[derive(Debug, Default)]
pub struct Reader {
    objects: Vec<ObjectId>,
    values: Vec<Foreign>,
    pub(crate) agents: HashMap<AgentId, AgentKey>,
    /// How far the world's clock is ahead of the save's.
    pub(crate) time_offset: f64,
    /// Keeps the numbers of loaded searches apart from those that are under way.
    pub(crate) search_offset: u32,
}

impl Reader {
    /// Takes the objects and engine values in the order in which a [`Writer`] numbered them.
    pub fn new(objects: Vec<ObjectId>, values: Vec<Foreign>) -> Self {
        Self { objects, values, ..Self::default() }
    }
}

/// A simulated type that has a form in the schema.
pub(crate) trait Persist: Sized {
    type Saved;

    fn save(&self, writer: &mut Writer) -> Self::Saved;

    /// None if the data is not what `save` could have made.
    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self>;
}

/// Maps structs to the records that have their fields' names. Every field must be listed, so none is forgotten.
///
/// `world_times` are moved to the clock of the world that loads them, and `unsaved` fields load as their defaults.
macro_rules! persist {
    ($(
        $name:ident as $saved:ident { $($field:ident),* $(,)? }
        $(+ world_times { $($time:ident),+ })?
        $(- unsaved { $($unsaved:ident $(= $value:expr)?),+ })?
    )+) => {$(
        impl $crate::save::Persist for $name {
            type Saved = $crate::save::schema::$saved;

            fn save(&self, writer: &mut $crate::save::Writer) -> Self::Saved {
                $crate::save::schema::$saved {
                    $($field: $crate::save::Persist::save(&self.$field, writer),)*
                    $($($time: $crate::save::Persist::save(&self.$time, writer),)+)?
                }
            }

            fn load(saved: &Self::Saved, reader: &$crate::save::Reader) -> Option<Self> {
                Some(Self {
                    $($field: $crate::save::Persist::load(&saved.$field, reader)?,)*
                    $($($time: $crate::save::WorldTime::load_shifted(&saved.$time, reader)?,)+)?
                    $($($unsaved: $crate::save::or_default!($($value)?),)+)?
                })
            }
        }
    )+};
}
pub(crate) use persist;

/// A component whose fields are saved in different places of an agent's record.
pub(crate) trait PersistInBrain: Sized {
    fn save_into(&self, brain: &mut Brain, writer: &mut Writer);

    /// None if the data is not what `save_into` could have made.
    fn load_from(brain: &Brain, reader: &Reader) -> Option<Self>;
}

/// Implements [`PersistInBrain`]: each field is followed by its place in the record. Every field must be listed.
///
/// `parts` are components themselves, and `unsaved` fields load as their defaults.
macro_rules! persist_in_brain {
    ($(
        $name:ident { $($field:ident => $($place:ident).+),* $(,)? }
        $(+ parts { $($part:ident),+ })?
        $(- unsaved { $($unsaved:ident $(= $value:expr)?),+ })?
    )+) => {$(
        impl $crate::save::PersistInBrain for $name {
            fn save_into(&self, brain: &mut $crate::save::schema::Brain, writer: &mut $crate::save::Writer) {
                $(brain.$($place).+ = $crate::save::Persist::save(&self.$field, writer);)*
                $($($crate::save::PersistInBrain::save_into(&self.$part, brain, writer);)+)?
            }

            fn load_from(brain: &$crate::save::schema::Brain, reader: &$crate::save::Reader) -> Option<Self> {
                Some(Self {
                    $($field: $crate::save::Persist::load(&brain.$($place).+, reader)?,)*
                    $($($part: $crate::save::PersistInBrain::load_from(brain, reader)?,)+)?
                    $($($unsaved: $crate::save::or_default!($($value)?),)+)?
                })
            }
        }
    )+};
}
pub(crate) use persist_in_brain;

/// Maps an enum's values to the numbers that a save has for them. Never change a released number.
macro_rules! persist_enum {
    ($name:ident { $($number:literal $value:ident),+ $(,)? }) => {
        impl $crate::save::Persist for $name {
            type Saved = u8;

            fn save(&self, _: &mut $crate::save::Writer) -> u8 {
                match self {
                    $(Self::$value => $number,)+
                }
            }

            fn load(saved: &u8, _: &$crate::save::Reader) -> Option<Self> {
                match saved {
                    $($number => Some(Self::$value),)+
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use persist_enum;

/// A value that holds a time on the world's clock.
pub(crate) trait WorldTime: Persist {
    fn load_shifted(saved: &Self::Saved, reader: &Reader) -> Option<Self>;
}

impl WorldTime for f64 {
    fn load_shifted(saved: &Self, reader: &Reader) -> Option<Self> {
        Some(saved + reader.time_offset)
    }
}

impl WorldTime for Option<(f64, Vec3)> {
    fn load_shifted(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        Some(Self::load(saved, reader)?.map(|(time, place)| (time + reader.time_offset, place)))
    }
}

/// For types that need no tables: how each is saved, and how it is loaded.
macro_rules! persist_values {
    ($($type:ty as $saved:ty: $save:expr, $load:expr;)+) => {$(
        impl Persist for $type {
            type Saved = $saved;

            fn save(&self, _: &mut Writer) -> $saved {
                let save: fn(&Self) -> $saved = $save;
                save(self)
            }

            fn load(saved: &$saved, _: &Reader) -> Option<Self> {
                let load: fn(&$saved) -> Self = $load;
                Some(load(saved))
            }
        }
    )+};
    ($($type:ty),+) => {
        persist_values! { $($type as $type: Clone::clone, Clone::clone;)+ }
    };
}
persist_values!(bool, u8, u16, u32, u64, i32, f32, f64);
persist_values! {
    usize as u32: |index| *index as u32, |index| *index as usize;
    Vec3 as Vector: |vector| Vector(vector.to_array()), |vector| vector.0.into();
    Name as String: ToString::to_string, |text| text.as_str().into();
}

persist! {
    Pose as Pose { position, heading, settled }
}

impl Persist for Random {
    type Saved = RandomStream;

    fn save(&self, _: &mut Writer) -> RandomStream {
        self.to_numbers()
    }

    fn load(saved: &RandomStream, _: &Reader) -> Option<Self> {
        Self::from_numbers(*saved)
    }
}

impl Persist for ObjectId {
    type Saved = Object;

    fn save(&self, Writer { objects, object_numbers, .. }: &mut Writer) -> Object {
        let number = object_numbers.entry(*self).or_insert_with(|| {
            objects.push(*self);
            objects.len() - 1
        });
        *number as Object
    }

    fn load(saved: &Object, reader: &Reader) -> Option<Self> {
        reader.objects.get(*saved as usize).copied()
    }
}

impl Persist for Foreign {
    type Saved = u32;

    fn save(&self, Writer { values, value_numbers, .. }: &mut Writer) -> u32 {
        let number = value_numbers.entry(Arc::as_ptr(&self.0).addr()).or_insert_with(|| {
            values.push(self.clone());
            values.len() - 1
        });
        *number as u32
    }

    fn load(saved: &u32, reader: &Reader) -> Option<Self> {
        reader.values.get(*saved as usize).cloned()
    }
}

/// An agent that is not being loaded gets the null key.
impl Persist for AgentKey {
    type Saved = AgentId;

    fn save(&self, _: &mut Writer) -> AgentId {
        self.number().into()
    }

    fn load(saved: &AgentId, reader: &Reader) -> Option<Self> {
        Some(reader.agents.get(saved).copied().unwrap_or_default())
    }
}

impl<T: Persist> Persist for Option<T> {
    type Saved = Option<T::Saved>;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        self.as_ref().map(|value| value.save(writer))
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        saved.as_ref().map_or(Some(None), |saved| T::load(saved, reader).map(Some))
    }
}

impl<T: Persist> Persist for Box<T> {
    type Saved = T::Saved;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        T::save(self, writer)
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        T::load(saved, reader).map(Self::new)
    }
}

impl<T: Persist, const N: usize> Persist for [T; N] {
    type Saved = [T::Saved; N];

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        self.each_ref().map(|item| item.save(writer))
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        saved.iter().map(|item| T::load(item, reader)).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

macro_rules! persist_lists {
    ($($list:ident $(where $bound:ident)?),+) => {$(
        impl<T: Persist $(+ $bound)?> Persist for $list<T> {
            type Saved = Vec<T::Saved>;

            fn save(&self, writer: &mut Writer) -> Self::Saved {
                self.iter().map(|item| item.save(writer)).collect()
            }

            fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
                saved.iter().map(|item| T::load(item, reader)).collect()
            }
        }
    )+};
}
persist_lists!(Vec, VecDeque, BinaryHeap where Ord);

macro_rules! persist_tuples {
    ($(($($index:tt $type:ident),+))+) => {$(
        impl<$($type: Persist),+> Persist for ($($type),+) {
            type Saved = ($($type::Saved),+);

            fn save(&self, writer: &mut Writer) -> Self::Saved {
                ($(self.$index.save(writer)),+)
            }

            fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
                Some(($($type::load(&saved.$index, reader)?),+))
            }
        }
    )+};
}
persist_tuples!((0 A, 1 B) (0 A, 1 B, 2 C, 3 D));
