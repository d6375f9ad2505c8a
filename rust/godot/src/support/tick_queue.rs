//! Queues of work for the next physics tick.

use std::sync::atomic::{AtomicBool, Ordering};

use super::guarded::Guarded;

static IS_TICKING: AtomicBool = AtomicBool::new(false);

/// Records whether a scene tree is driving ticks. None does in the editor, or before the first Wary node is added.
pub fn set_ticking(is_ticking: bool) {
    IS_TICKING.store(is_ticking, Ordering::Relaxed);
}

/// A queue that any thread may add to, and that the tick empties.
pub struct TickQueue<T>(Guarded<Vec<T>>);

impl<T: Send> TickQueue<T> {
    pub const fn new() -> Self {
        Self(Guarded::new(Vec::new()))
    }

    /// Adds an item, unless no tick would ever read it. Returns whether it was added.
    pub fn push(&self, item: T) -> bool {
        let is_ticking = IS_TICKING.load(Ordering::Relaxed);
        if is_ticking {
            self.0.with(|items| items.push(item));
        }
        is_ticking
    }

    /// Removes and returns all items, oldest first.
    pub fn take(&self) -> Vec<T> {
        self.0.with(std::mem::take)
    }
}
