//! What fighters need from the rest of the world: a turn to attack, and someone to hunt.

use super::{ActorKey, Simulation};
use crate::perception::{DEFAULT_FACTION, Presence};
use crate::rules::Rules;

/// A token is kept this long for the next in line, from when it last asked.
const KEPT_FOR: f64 = 0.25;

/// Who has one target's attack tokens, and whose turn is next.
#[derive(Clone, Debug, Default)]
pub(super) struct Turns {
    /// Those who have been given one, and may still hold it.
    holders: Vec<ActorKey>,
    /// Of those who have been refused, the one who has gone longest without.
    next: Option<Waiter>,
}

#[derive(Clone, Copy, Debug)]
struct Waiter {
    key: ActorKey,
    waiting_for: f64,
    asked_at: f64,
}

impl Turns {
    /// Forgets every actor but these.
    pub fn retain(&mut self, is_kept: impl Fn(ActorKey) -> bool) {
        self.holders.retain(|&key| is_kept(key));
        self.next = self.next.filter(|next| is_kept(next.key));
    }
}

impl Simulation {
    /// Answers an actor that wants an attack token. One is free again as soon as its holder stops holding it.
    pub(super) fn offer_token(&mut self, key: ActorKey) {
        let Some(target) = self.actors[key].token_target() else { return };
        let limit = self.target(target).map_or(Presence::ATTACK_TOKENS, |target| target.presence.attack_tokens);
        let holds = |holder: &ActorKey, target| self.actors.get(*holder).is_some_and(|actor| actor.holds_token(target));
        let is_holder = holds(&key, target);
        // One that was paused or out of the scene has lost its token meanwhile, and asks again.
        if is_holder && (limit == 0 || self.tokens.get(&target).is_some_and(|turns| turns.holders.contains(&key))) {
            return;
        }
        if limit == 0 {
            return self.actors[key].answer_token(true);
        }
        if self.tokens.len() == self.tokens.capacity() {
            self.tokens.retain(|&target, turns| turns.holders.iter().any(|holder| holds(holder, target)));
        }
        let turns = self.tokens.entry(target).or_default();
        turns.holders.retain(|holder| holds(holder, target));
        let asker = Waiter { key, waiting_for: self.actors[key].time_since_token(), asked_at: self.now };
        let next = turns.next.filter(|next| next.key != key && self.now - next.asked_at < KEPT_FOR);
        let ahead = next.filter(|next| next.waiting_for + self.now - next.asked_at >= asker.waiting_for);
        let is_granted = turns.holders.len() + usize::from(ahead.is_some()) < limit as usize;
        turns.holders.extend(is_granted.then_some(key));
        turns.next = if is_granted { next } else { ahead.or(Some(asker)) };
        self.actors[key].answer_token(is_granted);
        self.actors[key].resume_behaviour();
    }

    /// Sends a hunter that has no target after the first player.
    pub(super) fn hunt(&mut self, key: ActorKey, rules: &Rules) {
        let actor = &mut self.actors[key];
        if actor.wants_quarry()
            && let Some(quarry) =
                self.targets.values().find(|it| &*it.faction == DEFAULT_FACTION && actor.looks_for(it, rules))
            && !actor.is_beyond_leash(quarry.stride.position)
        {
            actor.set_target(quarry.id, quarry.stride.position);
        }
    }
}

crate::save::persist! {
    Turns as AttackTokens { holders, next }
    Waiter as TokenWaiter { key, waiting_for }
        + world_times { asked_at }
}
