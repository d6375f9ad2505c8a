//! The one kind of lock in the extension.

use std::cell::RefCell;

use parking_lot::ReentrantMutex;

/// Data that any thread may use, one at a time.
///
/// The game's code must never run while it is held, since a script may call any of our methods.
/// [`Self::with`] sees to that: engine objects are not `Send`, so its closure cannot capture one.
/// If a thread does come back in, it gets an error that the binding reports, and never a hang.
#[derive(Debug, Default)]
pub struct Guarded<T>(ReentrantMutex<RefCell<T>>);

impl<T> Guarded<T> {
    pub const fn new(value: T) -> Self {
        Self(ReentrantMutex::new(RefCell::new(value)))
    }

    pub fn with<R>(&self, use_it: impl FnOnce(&mut T) -> R + Send) -> R {
        self.with_engine(use_it)
    }

    /// For the simulation's step alone, whose engine queries run no scripts.
    pub fn with_engine<R>(&self, use_it: impl FnOnce(&mut T) -> R) -> R {
        use_it(&mut self.0.lock().borrow_mut())
    }
}
