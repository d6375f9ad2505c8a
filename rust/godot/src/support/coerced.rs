//! Container properties that take typed and untyped containers alike, as the engine's own do.

use godot::meta::conv::ByValue;
use godot::meta::error::ConvertError;
use godot::meta::shape::GodotShape;
use godot::meta::{Element, GodotConvert};
use godot::prelude::*;
use godot::register::property::SimpleVar;

/// A container of another type is copied into one of this type.
///
/// An array of one type needs a setter of its own: the generated one panics at an item that does not fit.
#[derive(Clone, Debug, Default)]
pub struct Coerced<T>(pub T);

impl<T: Element> GodotConvert for Coerced<Array<T>> {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Array::<T>::godot_shape()
    }
}

impl<T: Element> ToGodot for Coerced<Array<T>> {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyArray {
        self.0.clone().upcast_any_array()
    }
}

impl<T: Element> FromGodot for Coerced<Array<T>> {
    fn try_from_godot(given: AnyArray) -> Result<Self, ConvertError> {
        let copy = |given: AnyArray| given.iter_shared().map(|item| item.try_to_relaxed::<T>()).collect();
        given.try_cast_array().or_else(copy).map(Self)
    }
}

impl<T: Element> SimpleVar for Coerced<Array<T>> where Self: Clone {}
impl<T: Element> Export for Coerced<Array<T>> where Self: Clone {}

impl GodotConvert for Coerced<VarDictionary> {
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        VarDictionary::godot_shape()
    }
}

impl ToGodot for Coerced<VarDictionary> {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyDictionary {
        self.0.clone().upcast_any_dictionary()
    }
}

impl FromGodot for Coerced<VarDictionary> {
    fn try_from_godot(given: AnyDictionary) -> Result<Self, ConvertError> {
        Ok(Self(given.try_cast_var_dictionary().unwrap_or_else(|given| given.iter_shared().collect())))
    }
}

impl SimpleVar for Coerced<VarDictionary> {}
impl Export for Coerced<VarDictionary> {}
