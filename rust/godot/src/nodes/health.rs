use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::event::Part;

use super::member;
use crate::runtime::Member;
use crate::{engine, report};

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
    #[init(val = Member::new(Part::Health, base.to_init_gd().instance_id()))]
    member: Member,
    base: Base<Node>,
}
super::seated!(WaryHealth);

#[godot_api]
impl INode for WaryHealth {
    fn on_notification(&mut self, what: NodeNotification) {
        super::notify(self, what);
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
        if !is_amount(&this, "apply_damage()'s amount", amount) || !this.bind().is_changeable() {
            return;
        }
        let (member, instigator) = (member(&this), engine::id_of(instigator));
        let left = this.bind().health - amount;
        let has_died = this.bind_mut().store(left);
        if has_died {
            member.command(|_| ());
        } else {
            member.report_damage(amount.min(1e30) as f32, instigator.and_then(engine::find));
        }
        emit(member.id(), "damaged", &[amount.to_variant(), instigator.and_then(engine::find::<Node>).to_variant()]);
        if has_died {
            emit(member.id(), "died", &[]);
        }
    }

    /// Gives health back, up to `max_health`, unless the body is dead.
    #[func(gd_self)]
    fn heal(mut this: Gd<Self>, amount: f64) {
        if is_amount(&this, "heal()'s amount", amount) && this.bind().is_changeable() {
            let before = this.bind().health;
            this.bind_mut().store(before + amount);
            let gained = this.bind().health - before;
            if gained > 0.0 {
                emit(this.instance_id(), "healed", &[gained.to_variant()]);
            }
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
                self.member.id(),
                &format!("max_health is {value}, and is ignored. Give a finite number above 0."),
            );
        }
    }

    #[func]
    fn set_health(&mut self, value: f64) {
        if value.is_nan() {
            report::error(self.member.id(), "health is NaN, and is ignored. Give a number.");
        } else if !self.member.seat().is_puppet() && self.store(value) {
            // A setter keeps its node bound, and a handler may free that.
            let id = self.member.id();
            let tell = move |_: &[&Variant]| {
                if engine::find::<Self>(id).is_some_and(|this| this.bind().is_dead()) {
                    emit(id, "died", &[]);
                }
            };
            Callable::from_sync_fn("wary_died", tell).call_deferred(&[]);
        }
    }

    /// Heals by a share of `max_health`.
    pub fn heal_share(this: Gd<Self>, share: f32) {
        let amount = f64::from(share) * this.bind().max_health;
        Self::heal(this, amount);
    }

    fn is_changeable(&self) -> bool {
        !self.is_dead() && !self.member.seat().is_puppet()
    }

    pub(super) fn amounts(&self) -> [f64; 2] {
        [self.health, self.max_health]
    }

    /// Takes the amounts that a save or an authority gives.
    pub(super) fn assume(mut this: Gd<Self>, amounts: [f64; 2], quiet: bool) {
        let [health, most] = amounts;
        let (id, [old, old_most]) = (this.instance_id(), this.bind().amounts());
        this.bind_mut().max_health = most;
        let has_died = this.bind_mut().store(health);
        match health - old {
            _ if quiet || (most - old_most).abs() > 1e-4 * most => {}
            gain if gain > 0.0 => emit(id, "healed", &[gain.to_variant()]),
            gain if gain < 0.0 => emit(id, "damaged", &[(-gain).to_variant(), Variant::nil()]),
            _ => {}
        }
        // A peer that catches up must still show the death.
        if has_died && (!quiet || engine::find::<Self>(id).is_some_and(|this| member(&this).seat().is_puppet())) {
            emit(id, "died", &[]);
        }
    }

    pub(super) fn restore(&mut self) {
        self.store(self.max_health);
    }

    /// Returns whether that killed the body.
    fn store(&mut self, value: f64) -> bool {
        let was_dead = self.is_dead();
        self.health = value.clamp(0.0, self.max_health);
        let (ratio, is_dead) = ((self.health / self.max_health) as f32, self.is_dead());
        self.member.seat().edit(|actor| actor.vitals.health = ratio);
        if is_dead != was_dead {
            self.member.amend(|occupant| occupant.is_dead = is_dead);
            self.member.seat().wish(|_| ());
        }
        is_dead && !was_dead
    }
}

fn is_amount(health: &Gd<WaryHealth>, what: &str, amount: f64) -> bool {
    let is_valid = amount >= 0.0;
    if !is_valid {
        report::error(health.instance_id(), &format!("{what} is {amount}, and is ignored. Give a number, 0 or more."));
    }
    is_valid
}

/// An earlier handler may have freed the node.
fn emit(node: InstanceId, signal: &str, arguments: &[Variant]) {
    if let Some(mut node) = engine::find::<Node>(node) {
        node.emit_signal(signal, arguments);
    }
}
