use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::agent::Component;

use super::{injuries, lifecycle, link_of};
use crate::bridge::{ComponentLink, HealthNode};
use crate::support::report;
use crate::{engine, signals};

/// Hit points, for a guard or for the player. A game that has its own needs none.
///
/// On an agent's body it keeps `health_ratio` up to date, reports damage, and takes what the agent heals. At 0 the
/// agent is disabled, and nobody fights the body any more.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct WaryHealth {
    /// The most that `health` can be. Changing it keeps the share of it that is left.
    #[export(range = (1.0, 1000.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 100.0)]
    max_health: f64,
    /// What is left. It starts full. Setting it to 0 kills the body, with `died` at the end of the frame, and above 0 brings it back.
    #[var(set)]
    #[init(val = 100.0)]
    health: f64,
    #[init(val = ComponentLink::new(Component::Health, base.to_init_gd().instance_id()))]
    link: ComponentLink,
    base: Base<Node>,
}
super::impl_linked!(WaryHealth: ComponentNode);

#[godot_api]
impl INode for WaryHealth {
    fn on_notification(&mut self, what: NodeNotification) {
        lifecycle::notify_linked(self, what);
    }
}

#[godot_api]
impl WaryHealth {
    /// The body has been hurt, by `amount` as it was given. `instigator` may be null.
    #[signal]
    fn damaged(amount: f64, instigator: Option<Gd<Node>>);

    /// The body has regained `amount`.
    #[signal]
    fn healed(amount: f64);

    /// `health` has come to 0. It follows the `damaged` of the last blow.
    #[signal]
    fn died();

    /// Hurts the body, unless it is dead. An agent that lives on fights `instigator`, or with null searches.
    #[func(gd_self)]
    pub(super) fn apply_damage(mut this: Gd<Self>, amount: f64, instigator: Option<Gd<Node>>) {
        if !is_amount(this.instance_id(), "apply_damage()'s amount", amount) || !this.bind().is_changeable() {
            return;
        }
        let link = link_of(&this);
        let instigator = engine::id_of(instigator);
        let left = this.bind().health - amount;
        let has_died = this.bind_mut().store(left);
        if has_died {
            injuries::show_injury(&link, 1.0);
            injuries::report_assault(&link, instigator.and_then(engine::find));
            signals::command(&link, |_| ());
        } else {
            injuries::report_damage(&link, amount.min(1e30) as f32, instigator.and_then(engine::find));
        }
        engine::emit_signal(
            link.id(),
            "damaged",
            &[amount.to_variant(), instigator.and_then(engine::find::<Node>).to_variant()],
        );
        if has_died {
            engine::emit_signal(link.id(), "died", &[]);
        }
    }

    /// Gives health back, up to `max_health`, unless the body is dead.
    #[func(gd_self)]
    fn heal(mut this: Gd<Self>, amount: f64) {
        if !is_amount(this.instance_id(), "heal()'s amount", amount) {
            return;
        }
        let gained = this.bind_mut().add_health(amount);
        if gained > 0.0 {
            engine::emit_signal(this.instance_id(), "healed", &[gained.to_variant()]);
        }
    }

    /// Whether `health` is 0.
    #[func]
    pub(super) fn is_dead(&self) -> bool {
        self.health <= 0.0
    }

    #[func]
    pub(super) fn set_max_health(&mut self, value: f64) {
        if value.is_finite() && value > 0.0 {
            let share = self.health / std::mem::replace(&mut self.max_health, value);
            self.store(share * value);
        } else {
            report::error(
                self.link.id(),
                &format!("max_health is {value}, and is ignored. Give a finite number above 0."),
            );
        }
    }

    #[func]
    fn set_health(&mut self, value: f64) {
        if value.is_nan() {
            report::error(self.link.id(), "health is NaN, and is ignored. Give a number.");
        } else if !self.link.handle().is_proxy() && self.store(value) {
            injuries::show_injury(&self.link, 1.0);
            // The signal is deferred, because a setter borrows its node and a handler may free that.
            let id = self.link.id();
            let tell = move |_: &[&Variant]| {
                if engine::find::<Self>(id).is_some_and(|this| this.bind().is_dead()) {
                    engine::emit_signal(id, "died", &[]);
                }
            };
            Callable::from_sync_fn("wary_died", tell).call_deferred(&[]);
        }
    }

    /// Returns the amount gained.
    fn add_health(&mut self, amount: f64) -> f64 {
        let before = self.health;
        if self.is_changeable() {
            self.store(before + amount);
        }
        self.health - before
    }

    fn is_changeable(&self) -> bool {
        !self.is_dead() && !self.link.handle().is_proxy()
    }

    pub(super) fn restore(&mut self) {
        self.store(self.max_health);
    }

    /// Returns whether that killed the body.
    fn store(&mut self, value: f64) -> bool {
        let was_dead = self.is_dead();
        self.health = value.clamp(0.0, self.max_health);
        let ratio = (self.health / self.max_health) as f32;
        let is_dead = self.is_dead();
        self.link.handle().edit(|agent| agent.vitals_mut().health = ratio);
        if is_dead != was_dead {
            self.link.update_info(|info| info.is_dead = is_dead);
            self.link.handle().edit_properties(|_| ());
        }
        is_dead && !was_dead
    }
}

#[godot_dyn]
impl HealthNode for WaryHealth {
    fn amounts(&self) -> [f64; 2] {
        [self.health, self.max_health]
    }

    fn set_amounts(&mut self, amounts: [f64; 2]) -> bool {
        let [health, max_health] = amounts;
        self.max_health = max_health;
        self.store(health)
    }

    fn heal_fraction(&mut self, fraction: f32) -> f64 {
        let amount = f64::from(fraction) * self.max_health;
        if is_amount(self.link.id(), "heal()'s amount", amount) { self.add_health(amount) } else { 0.0 }
    }
}

fn is_amount(health: InstanceId, what: &str, amount: f64) -> bool {
    let is_valid = amount >= 0.0;
    if !is_valid {
        report::error(health, &format!("{what} is {amount}, and is ignored. Give a number, 0 or more."));
    }
    is_valid
}
