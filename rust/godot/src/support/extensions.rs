//! A type map, which lets a module attach its own private state to an object that a lower module defines.

use std::any::Any;
use std::sync::OnceLock;

/// At most one value of each type. Values are never removed, so reading needs no lock.
#[derive(Default)]
pub struct Extensions(OnceLock<Box<ExtensionEntry>>);

struct ExtensionEntry {
    value: Box<dyn Any + Send + Sync>,
    rest: Extensions,
}

impl Extensions {
    /// The value of this type, if one has been created.
    pub fn get<T: Any>(&self) -> Option<&T> {
        let entry = self.0.get()?;
        entry.value.downcast_ref().or_else(|| entry.rest.get())
    }

    /// The value of this type, created on first use.
    pub fn get_or_default<T: Any + Default + Send + Sync>(&self) -> &T {
        let entry =
            self.0.get_or_init(|| Box::new(ExtensionEntry { value: Box::new(T::default()), rest: Self::default() }));
        entry.value.downcast_ref().unwrap_or_else(|| entry.rest.get_or_default())
    }
}
