//! Values of the engine, which the core holds without looking into them.

use std::any::Any;
use std::sync::Arc;

/// A value that only the engine understands.
pub trait ForeignValue: Any + Send + Sync + std::fmt::Debug {
    /// A copy that shares nothing that can be changed in place. It must run none of the game's code.
    fn fresh_copy(&self) -> Foreign;
    /// Whether it is an object.
    fn is_object(&self) -> bool;
    /// Whether writing one over the other would change nothing. It must run none of the game's code.
    fn is_same(&self, _other: &dyn ForeignValue) -> bool {
        false
    }
}

/// A shared [`ForeignValue`].
#[derive(Clone, Debug)]
pub struct Foreign(pub Arc<dyn ForeignValue>);

impl PartialEq for Foreign {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.is_same(&*other.0)
    }
}
