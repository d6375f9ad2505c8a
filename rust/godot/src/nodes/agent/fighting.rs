//! The agent node's methods for attacks, cover and knock-outs.

use godot::prelude::*;
use wary_core::agent::Agent;
use wary_twin::twin;

#[twin]
use super::WaryAgent3D;
use crate::nodes::{injuries, link_of};
use crate::signals;

#[twin]
#[godot_api(secondary)]
impl WaryAgent3D {
    /// Whether an attack is under way, from `attack_started` to `attack_finished`.
    #[func]
    fn is_attacking(&self) -> bool {
        self.link.read(Agent::activity).is_attacking
    }

    /// Whether a `WaryHeal` task is running.
    #[func]
    fn is_healing(&self) -> bool {
        self.link.read(Agent::activity).is_healing
    }

    /// Cuts short the attack that is under way, as for a parry or a stagger. If its blow has not fallen, it never does.
    #[func(gd_self)]
    fn cancel_attack(this: Gd<Self>) {
        signals::command(&link_of(&this), |agent| agent.combat_mut().cancel_attack());
    }

    /// Whether the agent is crouching behind cover. Its collision shapes are lowered to the profile's `crouch_height` meanwhile.
    #[func]
    fn is_crouching(&self) -> bool {
        self.link.read(Agent::activity).is_crouching
    }

    /// Whether a `WaryReload` task is reloading.
    #[func]
    fn is_reloading(&self) -> bool {
        self.link.read(Agent::activity).is_reloading
    }

    /// Leaves the agent unconscious for `seconds`, which may be `INF`, or until a friend finds it. It then searches where it lies.
    ///
    /// Its body is evidence meanwhile, and may be carried as the child of another character. It does not wake until it is put down.
    #[func(gd_self)]
    fn knock_out(this: Gd<Self>, seconds: f32) {
        injuries::knock_out(&link_of(&this), seconds);
    }

    /// Ends a `knock_out()` now, or as soon as the agent is neither carried nor inactive.
    #[func(gd_self)]
    fn wake_up(this: Gd<Self>) {
        signals::command(&link_of(&this), Agent::wake_up);
    }

    /// Whether the agent has been knocked out, and has yet to wake.
    #[func]
    fn is_unconscious(&self) -> bool {
        self.link.read(Agent::is_unconscious)
    }
}
