//! What a key holds.

use std::cmp::Ordering;

use glam::{Vec2, Vec3};

use crate::base::{Foreign, Name, ObjectId};
use crate::save::{Persist, Reader, Writer, numbered, schema};

numbered! {
    /// What a key is declared to hold, besides null.
    ValueType {
        /// Anything.
        Any,
        /// True or false.
        Bool,
        /// A whole number.
        Int,
        /// A number.
        Float,
        /// A string.
        String,
        /// A place.
        Position,
        /// An object.
        Object,
    }
}

impl ValueType {
    /// Converts a value to this type, if a key of this type can hold it.
    pub fn coerce(self, value: Value) -> Option<Value> {
        match (self, &value) {
            (Self::Float, &Value::Int(number)) => Some(Value::Float(number as f64)),
            _ => (self == Self::Any || value.value_type().is_none_or(|own| own == self)).then_some(value),
        }
    }

    /// Whether a key of this type can serve where one of type `wanted` is read.
    pub fn serves_as(self, wanted: Self) -> bool {
        self == wanted
            || [self, wanted].contains(&Self::Any)
            || matches!((self, wanted), (Self::Int, Self::Float) | (Self::Object, Self::Position))
    }
}

/// What a key holds.
#[derive(Clone, Debug, Default, PartialEq)]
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
    /// A string.
    Text(Name),
    /// A place.
    Point(Vec3),
    /// A place in a flat world, in its own units, so that a game reads back what it wrote.
    Pixel(Vec2),
    /// An object, which may be gone.
    Object(ObjectId),
    /// Anything else.
    Foreign(Foreign),
}

impl Value {
    /// The number, if this is one.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// The string, if this is one.
    pub fn into_text(self) -> Option<Name> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// False for null, false, 0 and an empty string.
    pub fn is_true(&self) -> bool {
        match self {
            Self::Null | Self::Bool(false) => false,
            Self::Text(text) => !text.is_empty(),
            _ => self.number() != Some(0.0),
        }
    }

    /// Numbers and strings have an order. Anything else is only equal or not.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other, self.number().zip(other.number())) {
            (.., Some((a, b))) => a.partial_cmp(&b),
            (Self::Text(a), Self::Text(b), _) => Some(a.cmp(b)),
            _ => (self == other).then_some(Ordering::Equal),
        }
    }

    /// A deep copy, which shares no array with this value.
    #[must_use]
    pub fn fresh_copy(&self) -> Self {
        if let Self::Foreign(foreign) = self { Self::Foreign(foreign.0.fresh_copy()) } else { self.clone() }
    }

    /// None for null.
    pub fn value_type(&self) -> Option<ValueType> {
        Some(match self {
            Self::Null => return None,
            Self::Bool(_) => ValueType::Bool,
            Self::Int(_) => ValueType::Int,
            Self::Float(_) => ValueType::Float,
            Self::Text(_) => ValueType::String,
            Self::Point(_) | Self::Pixel(_) => ValueType::Position,
            Self::Foreign(foreign) if !foreign.0.is_object() => ValueType::Any,
            Self::Object(_) | Self::Foreign(_) => ValueType::Object,
        })
    }
}

macro_rules! values_from {
    ($($type:ty: $given:pat => $value:expr,)+) => {$(
        impl From<$type> for Value {
            fn from($given: $type) -> Self {
                $value
            }
        }
    )+};
}
values_from! {
    (): () => Self::Null,
    bool: value => Self::Bool(value),
    i32: value => Self::Int(value.into()),
    i64: value => Self::Int(value),
    u32: value => Self::Int(value.into()),
    f32: value => Self::Float(value.into()),
    f64: value => Self::Float(value),
    &str: value => Self::Text(value.into()),
    Name: value => Self::Text(value),
}

impl Persist for Value {
    type Saved = schema::Value;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        match self {
            Self::Null => schema::Value::Null,
            Self::Bool(value) => schema::Value::Bool(value.save(writer)),
            Self::Text(text) => schema::Value::Text(text.save(writer)),
            Self::Point(place) => schema::Value::Point(place.save(writer)),
            Self::Object(object) => schema::Value::Object(object.save(writer)),
            Self::Foreign(value) => schema::Value::Engine(value.save(writer)),
            Self::Int(number) => schema::Value::Int(*number),
            Self::Float(number) => schema::Value::Float(number.to_bits()),
            Self::Pixel(place) => schema::Value::Pixel(place.to_array()),
        }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        Some(match saved {
            schema::Value::Null => Self::Null,
            schema::Value::Bool(value) => Self::Bool(Persist::load(value, reader)?),
            schema::Value::Text(text) => Self::Text(Persist::load(text, reader)?),
            schema::Value::Point(place) => Self::Point(Persist::load(place, reader)?),
            schema::Value::Object(object) => Self::Object(Persist::load(object, reader)?),
            schema::Value::Engine(value) => Self::Foreign(Persist::load(value, reader)?),
            schema::Value::Int(number) => Self::Int(*number),
            schema::Value::Float(bits) => Self::Float(f64::from_bits(*bits)),
            schema::Value::Pixel(place) => Self::Pixel(Vec2::from_array(*place)),
        })
    }
}
