//! Keeps the keys that a squad shares the same on all its blackboards.

use super::{ActorKey, Simulation};
use crate::blackboard::Value;

#[derive(Clone, Debug)]
pub(super) struct SharedValue {
    pub value: Value,
    /// How often it has been written, by which a load tells the later of two values.
    pub writes: u64,
}

impl Simulation {
    /// Passes on what an actor has written to shared keys, and gives it the values of those that it has joined.
    pub(super) fn share_keys(&mut self, from: ActorKey) {
        while let Some((key, is_written)) = self.actors[from].blackboard.outgoing.pop() {
            let blackboard = &self.actors[from].blackboard;
            let (squad, own) = (blackboard.squad.clone(), blackboard.get(key).clone());
            let was_written = is_written || blackboard.outgoing.contains(&(key, true));
            let shared = self
                .squads
                .entry((squad.clone(), key))
                .or_insert_with(|| SharedValue { value: own.clone(), writes: 0 });
            if !was_written {
                self.actors[from].write(key, shared.value.clone());
                continue;
            }
            *shared = SharedValue { value: own.clone(), writes: shared.writes.saturating_add(1) };
            for (member, actor) in &mut self.actors {
                let shares = actor.blackboard.shares(&squad, key);
                if shares && actor.write(key, own.clone()) {
                    self.schedules[member].stir(actor, self.now);
                }
            }
        }
    }
}
