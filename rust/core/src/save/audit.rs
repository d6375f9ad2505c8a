//! Validates MessagePack before it is deserialized.

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::LoadError;

/// Deeper than any save, and shallow enough for any thread's stack.
const MAX_DEPTH: usize = 128;

/// Checks that the data is complete, not too deep, and holds no NaN. No list can then claim more items than it has.
pub(super) fn check(bytes: &[u8]) -> Result<(), LoadError> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(MAX_DEPTH);
    PlainData::deserialize(&mut reader).map(drop).map_err(|_| LoadError::Damaged)
}

struct PlainData;

impl<'de> Deserialize<'de> for PlainData {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($method:ident($($type:ty)?))+) => {$(
        fn $method<E: Error>(self $(, _: $type)?) -> Result<Self, E> {
            Ok(self)
        }
    )+};
}

impl<'de> Visitor<'de> for PlainData {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("plain data")
    }

    accept!(visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_str(&str) visit_bytes(&[u8]) visit_unit() visit_none());

    fn visit_f64<E: Error>(self, number: f64) -> Result<Self, E> {
        if number.is_nan() { Err(E::custom("NaN")) } else { Ok(self) }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        while entries.next_entry::<Self, Self>()?.is_some() {}
        Ok(self)
    }
}
