//! What fighters need from the rest of the world: a turn to attack, and someone to hunt.

use super::{ActorKey, Simulation};
use crate::perception::{DEFAULT_FACTION, Presence};
use crate::rules::Rules;

impl Simulation {
    /// Answers an actor that wants an attack token. One is free again as soon as its holder stops holding it.
    pub(super) fn offer_token(&mut self, key: ActorKey) {
        let Some(target) = self.actors[key].wanted_token() else { return };
        let limit = self.target(target).map_or(Presence::ATTACK_TOKENS, |target| target.presence.attack_tokens);
        let holds = |holder: &ActorKey, target| self.actors.get(*holder).is_some_and(|actor| actor.holds_token(target));
        if self.tokens.len() == self.tokens.capacity() {
            self.tokens.retain(|&target, holders| holders.iter().any(|holder| holds(holder, target)));
        }
        let holders = self.tokens.entry(target).or_default();
        holders.retain(|holder| holds(holder, target));
        let is_granted = limit == 0 || holders.len() < limit as usize;
        holders.extend(is_granted.then_some(key));
        self.actors[key].answer_token(is_granted);
    }

    /// Sends a hunter that has no target after the first player.
    pub(super) fn hunt(&mut self, key: ActorKey, rules: &Rules) {
        let actor = &mut self.actors[key];
        if actor.wants_quarry()
            && let Some(quarry) =
                self.targets.values().find(|it| &*it.faction == DEFAULT_FACTION && actor.looks_for(it, rules))
            && !actor.is_beyond_leash(quarry.position)
        {
            actor.set_target(quarry.id, quarry.position);
        }
    }
}
