//! Keeps the keys that a squad shares the same on all its blackboards.

use super::{ActorKey, Simulation};

impl Simulation {
    /// Passes on what an actor has written to shared keys, and gives it the values of those that it has joined.
    pub(super) fn share_keys(&mut self, from: ActorKey) {
        while let Some((key, is_written)) = self.actors[from].blackboard.outgoing.pop() {
            let blackboard = &self.actors[from].blackboard;
            let (squad, own) = (blackboard.squad.clone(), blackboard.get(key).clone());
            let was_written = is_written || blackboard.outgoing.contains(&(key, true));
            let shared = self.squads.entry((squad.clone(), key)).or_insert_with(|| own.clone());
            if !was_written {
                self.actors[from].write(key, shared.clone());
                continue;
            }
            shared.clone_from(&own);
            for (member, actor) in &mut self.actors {
                let shares = actor.blackboard.squad == squad
                    && actor.blackboard.entry(key).is_some_and(|entry| entry.declared.is_shared);
                if shares && actor.write(key, own.clone()) {
                    self.schedules[member].stir(actor, self.now);
                }
            }
        }
    }
}
