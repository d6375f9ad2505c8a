//! Per-query arrays that are cleared in constant time, by a generation stamp.

/// An optional value for each index below a limit.
#[derive(Debug, Default)]
pub struct Marks<T> {
    slots: Vec<(u32, T)>,
    round: u32,
}

impl<T: Copy + Default> Marks<T> {
    /// Clears every value, and makes room for the indices below `limit`.
    pub fn reset(&mut self, limit: usize) {
        if self.round == u32::MAX {
            self.slots.clear();
            self.round = 0;
        }
        self.round += 1;
        if self.slots.len() < limit {
            self.slots.resize(limit, Default::default());
        }
    }

    pub fn get(&self, index: u32) -> Option<T> {
        let (round, value) = self.slots[index as usize];
        (round == self.round).then_some(value)
    }

    pub fn set(&mut self, index: u32, value: T) {
        self.slots[index as usize] = (self.round, value);
    }
}

/// A breadth-first queue that accepts each index once.
#[derive(Debug, Default)]
pub struct FloodFill {
    seen: Marks<()>,
    queue: Vec<u32>,
    taken: usize,
}

impl FloodFill {
    pub fn start(&mut self, first: u32, limit: usize) {
        self.seen.reset(limit);
        self.queue.clear();
        self.taken = 0;
        self.push(first);
    }

    pub fn has_seen(&self, index: u32) -> bool {
        self.seen.get(index).is_some()
    }

    pub fn push(&mut self, index: u32) {
        if !self.has_seen(index) {
            self.seen.set(index, ());
            self.queue.push(index);
        }
    }

    pub fn pop(&mut self) -> Option<u32> {
        let next = *self.queue.get(self.taken)?;
        self.taken += 1;
        Some(next)
    }
}
