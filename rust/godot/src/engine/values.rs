//! Converts between `Variant`s and the core's blackboard values.

use std::any::Any;
use std::sync::Arc;

use godot::prelude::*;
use wary_core::base::{Foreign, ForeignValue};
use wary_core::blackboard::Value;

use super::Sendable;
use crate::engine;
use crate::engine::{Dimension, EngineVector};
use crate::support::{check, drop_unlocked};

/// A `Variant` that the core stores without reading. That includes `RefCounted` objects, which a key keeps alive.
#[derive(Debug)]
struct ForeignVariant(Sendable<Variant>);

impl ForeignValue for ForeignVariant {
    fn fresh_copy(&self) -> Foreign {
        to_foreign(fresh_copy(&self.0.0))
    }

    fn is_object(&self) -> bool {
        self.0.0.get_type() == VariantType::OBJECT
    }

    fn is_same(&self, other: &dyn ForeignValue) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|other| is_same(&self.0.0, &other.0.0))
    }
}

impl Drop for ForeignVariant {
    fn drop(&mut self) {
        drop_unlocked(std::mem::take(&mut self.0));
    }
}

/// Wraps a value that the core stores without reading.
pub fn to_foreign(variant: Variant) -> Foreign {
    Foreign(Arc::new(ForeignVariant(Sendable(variant))))
}

/// Whether it is a dictionary or any kind of array.
pub fn is_container(variant: &Variant) -> bool {
    variant.get_type().ord() >= VariantType::DICTIONARY.ord()
}

/// A container may have been changed in place, so none counts as the same.
pub fn is_same(a: &Variant, b: &Variant) -> bool {
    a.get_type() == b.get_type() && !is_container(a) && a == b
}

/// A copy that shares no container with the original. Objects stay shared.
pub fn fresh_copy(variant: &Variant) -> Variant {
    match variant.get_type() {
        VariantType::ARRAY | VariantType::DICTIONARY => variant.call("duplicate", &[true.to_variant()]),
        _ if is_container(variant) => variant.call("duplicate", &[]),
        _ => variant.clone(),
    }
}

/// A `Variant` as a blackboard value.
pub fn to_core(variant: &Variant) -> Value {
    let native = match variant.get_type() {
        VariantType::NIL => Some(Value::Null),
        VariantType::BOOL => variant.try_to().ok().map(Value::Bool),
        VariantType::INT => variant.try_to().ok().map(Value::Int),
        VariantType::FLOAT => variant.try_to().ok().map(Value::Float),
        VariantType::STRING | VariantType::STRING_NAME => Some(Value::Text(variant.to_string().into())),
        VariantType::OBJECT => match variant.try_to::<Gd<Object>>() {
            Ok(object) => (!object.is_ref_counted()).then(|| Value::Object(engine::object_id(object.instance_id()))),
            Err(_) => Some(Value::Null),
        },
        VariantType::VECTOR2 => {
            let pixel = variant.try_to::<Vector2>().ok().filter(|pixel| check::is_usable(pixel.to_axes()));
            pixel.map(|pixel| Value::Pixel(pixel.to_array().into()))
        }
        _ => Dimension::Three.point(variant).filter(|&point| check::is_usable(point)).map(Value::Point),
    };
    native.unwrap_or_else(|| Value::Foreign(to_foreign(variant.clone())))
}

/// A blackboard value as a `Variant`.
pub fn to_variant(value: &Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(value) => value.to_variant(),
        Value::Int(value) => value.to_variant(),
        Value::Float(value) => value.to_variant(),
        Value::Text(text) => GString::from(&**text).to_variant(),
        Value::Point(point) => Dimension::Three.variant(*point),
        Value::Pixel(pixel) => Vector2::new(pixel.x, pixel.y).to_variant(),
        Value::Object(id) => engine::object::<Object>(*id).to_variant(),
        Value::Foreign(foreign) => {
            (&*foreign.0 as &dyn Any).downcast_ref::<ForeignVariant>().map(|held| held.0.0.clone()).unwrap_or_default()
        }
    }
}
