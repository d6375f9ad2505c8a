//! Keeps the keys that a squad shares the same on all its blackboards.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::UNIX_EPOCH;

use super::{ActorKey, Simulation};
use crate::blackboard::Value;

#[derive(Clone, Debug)]
pub(super) struct SharedValue {
    pub value: Value,
    /// When it was last written, or 0. Only a load reads this, to tell the later of two values.
    pub written_at: u64,
}

/// Microseconds of real time, which unlike a world's clock orders the writes of different worlds and runs.
fn timestamp() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_max(UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64, Ordering::Relaxed);
    LAST.fetch_add(1, Ordering::Relaxed)
}

impl Simulation {
    /// A level that is restarted may replace the old one within a tick, and must not inherit its keys.
    pub(super) fn forget_keys_if_empty(&mut self) {
        if self.is_empty() {
            self.squads.clear();
        }
    }

    /// Passes on what an actor has written to shared keys, and gives it the values of those that it has joined.
    pub(super) fn share_keys(&mut self, from: ActorKey) {
        while let Some((key, is_written)) = self.actors[from].blackboard.outgoing.pop() {
            let blackboard = &self.actors[from].blackboard;
            let (squad, own) = (blackboard.squad.clone(), blackboard.get(key).clone());
            let was_written = is_written || blackboard.outgoing.contains(&(key, true));
            let shared = self
                .squads
                .entry((squad.clone(), key))
                .or_insert_with(|| SharedValue { value: own.clone(), written_at: 0 });
            if !was_written {
                self.actors[from].write(key, shared.value.clone());
                continue;
            }
            *shared = SharedValue { value: own.clone(), written_at: timestamp() };
            for (member, actor) in &mut self.actors {
                let shares = actor.blackboard.shares(&squad, key);
                if shares && actor.write(key, own.clone()) {
                    self.schedules[member].stir(actor, self.now);
                }
            }
        }
    }
}
