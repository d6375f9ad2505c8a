//! Arguments that a script may leave out, of types for which godot-rust allows no default.

use godot::meta::conv::ByValue;
use godot::meta::error::ConvertError;
use godot::meta::shape::GodotShape;
use godot::meta::{GodotConvert, GodotImmutable};
use godot::prelude::*;

/// None if the argument is missing, null or freed.
#[derive(Clone, Copy, Debug)]
pub struct OptionalNode(pub Option<InstanceId>);

impl GodotConvert for OptionalNode {
    type Via = Option<Gd<Node>>;

    fn godot_shape() -> GodotShape {
        Self::Via::godot_shape()
    }
}

impl ToGodot for OptionalNode {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        self.0.and_then(super::find)
    }
}

impl FromGodot for OptionalNode {
    fn try_from_godot(node: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self(super::id_of(node)))
    }
}

// SAFETY: the only default is null, through which nothing can be changed.
unsafe impl GodotImmutable for OptionalNode {}

/// Any value, which is null if the argument is missing.
#[derive(Clone, Debug, Default)]
pub struct OptionalValue(pub Variant);

impl GodotConvert for OptionalValue {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for OptionalValue {
    type Pass = ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

impl FromGodot for OptionalValue {
    fn try_from_godot(value: Variant) -> Result<Self, ConvertError> {
        Ok(Self(value))
    }
}

// SAFETY: the only default is null, through which nothing can be changed.
unsafe impl GodotImmutable for OptionalValue {}
