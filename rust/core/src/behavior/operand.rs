//! The parameters of nodes.

use super::Owner;
use crate::blackboard::{Key, Value};
use crate::config::profile::Setting;

/// A parameter.
#[derive(Clone, Debug)]
pub enum Operand {
    /// The same for every owner.
    Constant(Value),
    /// The value of a key.
    Key(Key),
    /// A setting of the owner's profile.
    Setting(&'static Setting),
}

impl Operand {
    pub(crate) fn constant(value: impl Into<Value>) -> Self {
        Self::Constant(value.into())
    }

    pub(crate) fn value(&self, owner: &impl Owner) -> Value {
        match self {
            Self::Constant(value) => value.clone(),
            Self::Key(key) => owner.blackboard().get(*key).clone(),
            Self::Setting(setting) => setting.value(owner.profile()),
        }
    }

    /// As a length, a time or a count. Anything but a positive number gives 0.
    pub(crate) fn number(&self, owner: &impl Owner) -> f32 {
        self.signed_number(owner).max(0.0)
    }

    pub(crate) fn signed_number(&self, owner: &impl Owner) -> f32 {
        let number = self.value(owner).number().filter(|number| !number.is_nan());
        number.map_or(0.0, |number| number.clamp(-1e9, 1e9) as f32)
    }
}
