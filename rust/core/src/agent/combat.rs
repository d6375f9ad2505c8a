//! An agent's health, stance, attack, reload, stun and healing.

use crate::base::{Changed, ObjectId, is_due};
use crate::blackboard::Stance;

/// How the game says that a body is doing, each from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Vitals {
    /// Its health.
    pub health: f32,
    /// Its ammunition.
    pub ammo: f32,
}

impl Default for Vitals {
    fn default() -> Self {
        Self { health: 1.0, ammo: 1.0 }
    }
}

/// An attack that is under way.
#[derive(Clone, Copy, Debug)]
pub(super) struct ActiveAttack {
    pub target: ObjectId,
    began_at: f64,
    windup: f32,
    length: f32,
    /// Once the moment of the blow has passed, whether it was dealt.
    pub has_hit: Option<bool>,
    is_cancelled: bool,
}

impl ActiveAttack {
    pub fn strikes_at(&self) -> f64 {
        self.began_at + f64::from(self.windup.min(self.length))
    }

    pub fn ends_at(&self) -> f64 {
        self.began_at + f64::from(self.length)
    }
}

/// What an agent is doing in a fight.
#[derive(Clone, Debug, Default)]
pub struct Combat {
    stance: Stance,
    attack: Option<ActiveAttack>,
    /// How many tasks are healing the body.
    healers: u16,
    stunned_until: Option<f64>,
    /// Whether the engine has an animation for attacks that name none.
    is_animated: bool,
    /// Since it last reloaded.
    shots_fired: u32,
    is_reloading: bool,
    changed: Changed,
    stance_changed: Changed,
}

impl Combat {
    /// Whether an attack is under way.
    pub fn is_attacking(&self) -> bool {
        self.attack().is_some()
    }

    /// Whether a task is healing the body.
    pub fn is_healing(&self) -> bool {
        self.healers > 0
    }

    /// The seconds that are left of its stun, by the agent's clock.
    pub fn stun_left(&self, now: f64) -> f64 {
        self.stunned_until.filter(|&end| !is_due(end, now)).map_or(0.0, |end| end - now)
    }

    /// Cuts an attack short. Its task fails.
    pub fn cancel_attack(&mut self) {
        if let Some(attack) = &mut self.attack {
            attack.is_cancelled = true;
            self.changed.mark();
        }
    }

    /// Gives the attack under way the length of its animation, and perhaps the moment of its blow.
    pub fn time_attack(&mut self, length: f32, windup: Option<f32>) {
        if let Some(attack) = &mut self.attack {
            attack.length = length;
            attack.windup = windup.unwrap_or(attack.windup);
            self.changed.mark();
        }
    }

    /// Whether [`Self::time_attack`] is expected for attacks that name no animation.
    pub fn is_animated(&self) -> bool {
        self.is_animated
    }

    /// Sets [`Self::is_animated`].
    pub fn set_animated(&mut self, is_animated: bool) {
        self.is_animated = is_animated;
    }

    pub(super) fn stance(&self) -> Stance {
        self.stance
    }

    pub(super) fn set_stance(&mut self, stance: Stance) {
        self.stance = stance;
        self.stance_changed.mark();
    }

    pub(super) fn stun(&mut self, seconds: f32, now: f64) {
        self.stunned_until = Some(now + self.stun_left(now).max(seconds.into()));
        self.cancel_attack();
        self.changed.mark();
    }

    pub(super) fn end_stun(&mut self) {
        self.stunned_until = None;
    }

    /// The attack under way, unless it has been cancelled.
    pub(super) fn attack(&self) -> Option<ActiveAttack> {
        self.attack.filter(|attack| !attack.is_cancelled)
    }

    /// Returns whether it began. A body makes one attack at a time, and none while it is stunned.
    pub(super) fn begin_attack(&mut self, target: ObjectId, windup: f32, length: f32, now: f64) -> bool {
        let is_free = self.attack.is_none() && self.stun_left(now) == 0.0;
        if is_free {
            let length = length.max(windup);
            self.attack =
                Some(ActiveAttack { target, began_at: now, windup, length, has_hit: None, is_cancelled: false });
        }
        is_free
    }

    pub(super) fn note_strike(&mut self, has_hit: bool, is_shot: bool) {
        self.shots_fired = self.shots_fired.saturating_add(u32::from(has_hit && is_shot));
        if let Some(attack) = &mut self.attack {
            attack.has_hit = Some(has_hit);
        }
    }

    /// Ends the attack, if there is one, and returns whether it ran its whole length.
    pub(super) fn end_attack(&mut self, now: f64) -> Option<bool> {
        self.attack.take().map(|attack| !attack.is_cancelled && is_due(attack.ends_at(), now))
    }

    pub(super) fn shots_fired(&self) -> u32 {
        self.shots_fired
    }

    pub(super) fn is_reloading(&self) -> bool {
        self.is_reloading
    }

    pub(super) fn begin_reload(&mut self) {
        self.is_reloading = true;
    }

    pub(super) fn fill_magazine(&mut self) {
        self.shots_fired = 0;
    }

    /// Ends any reload, and returns whether the magazine has been filled.
    pub(super) fn end_reload(&mut self, is_complete: bool) -> bool {
        let is_filled = std::mem::take(&mut self.is_reloading) && is_complete;
        if is_filled {
            self.fill_magazine();
        }
        is_filled
    }

    pub(super) fn begin_healing(&mut self) {
        self.healers = self.healers.saturating_add(1);
    }

    pub(super) fn end_healing(&mut self) {
        self.healers = self.healers.saturating_sub(1);
    }

    /// For tasks that can have no exit.
    pub(super) fn abandon_tasks(&mut self) {
        self.attack = None;
        self.healers = 0;
        self.is_reloading = false;
    }

    /// Whether the attack or the stun has been changed from outside since the last call.
    pub(super) fn take_changed(&mut self) -> bool {
        self.changed.take()
    }

    pub(super) fn take_stance_changed(&mut self) -> bool {
        self.stance_changed.take()
    }
}

crate::save::persist! {
    Vitals as Vitals { health, ammo }
    ActiveAttack as Attack { target, began_at, windup, length, has_hit, is_cancelled }
}

crate::save::persist_in_brain! {
    Combat { stance => stance, attack => combat.attack, healers => combat.healers, stunned_until => stunned_until,
        shots_fired => combat.shots_fired, is_reloading => combat.is_reloading }
    - unsaved { is_animated, changed, stance_changed }
}
