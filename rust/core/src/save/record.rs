//! Records: structs that are stored as maps from field numbers to values.

use std::cell::Cell;

/// Real saves take about ten times their length in memory.
const MEMORY_PER_BYTE: usize = 64;
const MAX_MEMORY: usize = 1 << 30;

thread_local! {
    /// An empty record is one byte in a save and may be thousands in memory, so a forged save could ask for
    /// gigabytes. Serde has no way to hand this count down.
    static MEMORY_LEFT: Cell<usize> = const { Cell::new(0) };
}

/// Limits the records that are read next to what a real save of this length could hold.
pub(super) fn allow_memory_for(length: usize) {
    MEMORY_LEFT.set(((length + 256) * MEMORY_PER_BYTE).min(MAX_MEMORY));
}

pub(super) fn claim_memory<E: serde::de::Error>(bytes: usize) -> Result<(), E> {
    let left = MEMORY_LEFT.get().checked_sub(bytes).ok_or_else(|| E::custom("too many records"))?;
    MEMORY_LEFT.set(left);
    Ok(())
}

/// The expression, or the type's default if there is none.
macro_rules! or_default {
    () => {
        Default::default()
    };
    ($value:expr) => {
        $value
    };
}
pub(crate) use or_default;

/// Declares records. Each field has a number, and may have a default after `=`.
///
/// A field at its default is not written, a missing one takes its default, and an unknown one is skipped. So a field
/// may be added or dropped with no new version. Never reuse a number, or change a released field's type or default.
macro_rules! records {
    ($(
        $(#[$doc:meta])*
        $name:ident { $($(#[$field_doc:meta])* $number:literal $field:ident: $type:ty $(= $default:expr)?,)+ }
    )+) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::save::or_default!($($default)?),)+ }
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeMap;
                let default = Self::default();
                $(let $field = self.$field != default.$field;)+
                let mut map = serializer.serialize_map(Some(0 $(+ usize::from($field))+))?;
                $(if $field {
                    map.serialize_entry::<u8, _>(&$number, &self.$field)?;
                })+
                map.end()
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Fields;

                impl<'de> serde::de::Visitor<'de> for Fields {
                    type Value = $name;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                        formatter.write_str("a record")
                    }

                    #[deny(unreachable_patterns, reason = "two fields have one number")]
                    fn visit_map<A: serde::de::MapAccess<'de>>(self, mut map: A) -> Result<$name, A::Error> {
                        $crate::save::record::claim_memory(size_of::<$name>())?;
                        let mut record = $name::default();
                        while let Some(number) = map.next_key::<u32>()? {
                            match number {
                                $($number => record.$field = map.next_value()?,)+
                                _ => drop(map.next_value::<serde::de::IgnoredAny>()?),
                            }
                        }
                        Ok(record)
                    }
                }

                deserializer.deserialize_map(Fields)
            }
        }
    )+};
}
pub(super) use records;
