//! The one kind of lock in the extension.

use std::cell::{Cell, RefCell};

use parking_lot::{Mutex, ReentrantMutex};

thread_local! {
    /// How many locks this thread holds, and whether a drop is deferred until it holds none.
    static HELD: Cell<(u32, bool)> = const { Cell::new((0, false)) };
}
static DEFERRED_DROPS: Mutex<Vec<Box<dyn Send>>> = Mutex::new(Vec::new());

/// Data that any thread may use, one at a time.
///
/// The game's code must never run while it is held, since a script may call any Wary method. [`Self::with`] enforces
/// that: engine objects are not `Send`, so its closure cannot capture one. A thread that does re-enter gets a panic,
/// which godot-rust reports, rather than a deadlock.
#[derive(Debug, Default)]
pub struct Guarded<T>(ReentrantMutex<RefCell<T>>);

impl<T> Guarded<T> {
    pub const fn new(value: T) -> Self {
        Self(ReentrantMutex::new(RefCell::new(value)))
    }

    /// Locks the data for the length of a closure.
    pub fn with<R>(&self, use_it: impl FnOnce(&mut T) -> R + Send) -> R {
        self.with_engine(use_it)
    }

    /// Like [`Self::with`], for a closure that calls the engine. Those calls must run no scripts.
    pub fn with_engine<R>(&self, use_it: impl FnOnce(&mut T) -> R) -> R {
        let _count = LockCount::new();
        let lock = self.0.lock();
        use_it(&mut lock.borrow_mut())
    }
}

/// Drops something once this thread holds no lock, since freeing an object can run its script.
pub fn drop_unlocked(thing: impl Send + 'static) {
    if let (locks @ 1.., _) = HELD.get() {
        DEFERRED_DROPS.lock().push(Box::new(thing));
        HELD.set((locks, true));
    }
}

struct LockCount;

impl LockCount {
    fn new() -> Self {
        HELD.with(|held| held.update(|(locks, is_awaited)| (locks + 1, is_awaited)));
        Self
    }
}

impl Drop for LockCount {
    fn drop(&mut self) {
        let before = HELD.with(|held| held.replace((held.get().0 - 1, held.get().1 && held.get().0 > 1)));
        if before == (1, true) {
            let things = std::mem::take(&mut *DEFERRED_DROPS.lock());
            drop(things);
        }
    }
}
