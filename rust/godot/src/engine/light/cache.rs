//! Two ways to follow what the engine changes with no notification: polling in turns, and answers that expire.

use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;

use godot::prelude::*;

/// How many nodes of one kind are polled in a tick.
const POLLED_PER_TICK: usize = 8;
/// An answer lasts this many ticks, and one more for each `NODES_PER_TICK` that were read to find it.
const MIN_LIFETIME: u64 = 6;
const NODES_PER_TICK: usize = 8;
/// How many ticks pass between sweeps for expired answers.
const SWEEP_EVERY: u64 = 64;

/// Visits the keys of a map a few at a time.
#[derive(Default)]
pub(super) struct Turns {
    last: Option<InstanceId>,
}

impl Turns {
    /// The keys whose turn it is in this tick.
    pub fn next<T>(&mut self, map: &BTreeMap<InstanceId, T>) -> Vec<InstanceId> {
        let after = map.range((self.last.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded));
        let keys: Vec<_> = after.chain(map).map(|(&id, _)| id).take(POLLED_PER_TICK.min(map.len())).collect();
        self.last = keys.last().copied();
        keys
    }
}

/// What was read from each node and those under it, and the tick in which that expires.
pub(super) struct Expiring<T> {
    tick: u64,
    answers: HashMap<InstanceId, (u64, T)>,
}

impl<T> Default for Expiring<T> {
    fn default() -> Self {
        Self { tick: 0, answers: HashMap::new() }
    }
}

impl<T> Expiring<T> {
    pub fn begin_tick(&mut self) {
        self.tick += 1;
        if self.tick.is_multiple_of(SWEEP_EVERY) {
            self.answers.retain(|_, (expires, _)| *expires > self.tick);
        }
    }

    /// `read` gives a new answer, and how many nodes it read.
    pub fn get(&mut self, id: InstanceId, read: impl FnOnce() -> (T, usize)) -> &T {
        if self.answers.get(&id).is_none_or(|(expires, _)| *expires <= self.tick) {
            let (answer, nodes) = read();
            self.answers.insert(id, (self.tick + MIN_LIFETIME + (nodes / NODES_PER_TICK) as u64, answer));
        }
        &self.answers[&id].1
    }
}
