//! The one kind of lock in the extension.

use std::cell::{Cell, RefCell};

use parking_lot::{Mutex, ReentrantMutex};

thread_local! {
    /// How many locks this thread holds, and whether anything waits for it to hold none.
    static HELD: Cell<(u32, bool)> = const { Cell::new((0, false)) };
}
static UNDROPPED: Mutex<Vec<Box<dyn Send>>> = Mutex::new(Vec::new());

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
        let _hold = Hold::new();
        let lock = self.0.lock();
        use_it(&mut lock.borrow_mut())
    }
}

/// Drops something once this thread holds no lock, since freeing an object can run its script.
pub fn drop_unlocked(thing: impl Send + 'static) {
    if let (locks @ 1.., _) = HELD.get() {
        UNDROPPED.lock().push(Box::new(thing));
        HELD.set((locks, true));
    }
}

struct Hold;

impl Hold {
    fn new() -> Self {
        HELD.with(|held| held.update(|(locks, is_awaited)| (locks + 1, is_awaited)));
        Self
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let before = HELD.with(|held| held.replace((held.get().0 - 1, held.get().1 && held.get().0 > 1)));
        if before == (1, true) {
            let things = std::mem::take(&mut *UNDROPPED.lock());
            drop(things);
        }
    }
}
