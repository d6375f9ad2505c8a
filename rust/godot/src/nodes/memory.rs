use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::ObjectId;
use wary_core::event::Part;
use wary_core::memory::Trace;

use super::member;
use crate::engine;
use crate::resources::WaryProfile;
use crate::runtime::Member;
use crate::{check, report};

/// What a guard believes: where targets were, who hurt it, and which places it has yet to check.
///
/// Each fades over a time set in the profile. Behaviour reads this, and never where a hidden target really is.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct WaryMemory {
    /// The tuning to use when the body has no agent with a profile. With none, the defaults.
    #[export]
    #[var(set)]
    profile: Option<Gd<WaryProfile>>,
    #[init(val = Member::new(Part::Memory, base.to_init_gd().instance_id()))]
    member: Member,
    base: Base<Node>,
}
super::seated!(WaryMemory);

#[godot_api]
impl INode for WaryMemory {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::warnings::of(self)
    }

    fn on_notification(&mut self, what: NodeNotification) {
        super::notify(self, what);
    }
}

#[godot_api]
impl WaryMemory {
    /// The bodies whose location is remembered.
    #[func]
    fn get_known_targets(&self) -> Array<Gd<Node>> {
        let traces = self.member.read(|actor| actor.memory.traces().to_vec());
        traces.iter().filter_map(|trace| engine::object(trace.target)).collect()
    }

    /// The global position where a target was last known to be, or null.
    #[func]
    fn get_last_known_location(&self, target: Option<Gd<Node>>) -> Variant {
        self.trace(target).map(|trace| self.variant(trace.position)).unwrap_or_default()
    }

    /// The velocity that a target had then, or null.
    #[func]
    fn get_last_known_velocity(&self, target: Option<Gd<Node>>) -> Variant {
        self.trace(target).map(|trace| self.variant(trace.velocity)).unwrap_or_default()
    }

    /// How fresh a target's location is: 1 when just noted, falling to 0 over `target_memory_time`.
    #[func]
    fn get_confidence(&self, target: Option<Gd<Node>>) -> f32 {
        let Some(target) = self.who(target) else { return 0.0 };
        self.member.read(|actor| actor.memory.confidence(target, &actor.setup().profile, actor.now()))
    }

    /// The damage that a target has dealt, fading to 0 over `threat_memory_time`.
    #[func]
    fn get_threat(&self, target: Option<Gd<Node>>) -> f32 {
        let Some(target) = self.who(target) else { return 0.0 };
        self.member.read(|actor| actor.memory.threat(target, &actor.setup().profile, actor.now()))
    }

    /// The global positions still to check, newest first. A search visits those within its radius.
    #[func]
    fn get_investigation_points(&self) -> VarArray {
        let points: Vec<_> = self.member.read(|actor| actor.memory.points().collect());
        points.into_iter().map(|point| self.variant(point)).collect()
    }

    /// Notes that a target is at a global position. It raises no alert.
    #[func(gd_self)]
    fn remember(this: Gd<Self>, target: Option<Gd<Node>>, location: Variant) {
        let target = this.bind().required("remember()", target);
        if let (Some(target), Some(at)) = (
            target,
            check::any_point(this.instance_id(), member(&this).seat().dimension(), "remember()'s location", &location),
        ) {
            member(&this).command(|actor| actor.memory.note(target, at, glam::Vec3::ZERO, actor.now()));
        }
    }

    /// Holds damage against a target, so that the agent looks for it and prefers it to others. It raises no alert.
    #[func(gd_self)]
    fn add_threat(this: Gd<Self>, target: Option<Gd<Node>>, amount: f32) {
        let target = this.bind().required("add_threat()", target);
        if let (Some(target), Some(amount)) =
            (target, check::amount(this.instance_id(), "add_threat()'s amount", amount))
        {
            member(&this).command(|actor| {
                let (profile, now) = (actor.setup().profile.clone(), actor.now());
                actor.memory.add_threat(target, amount, &profile, now);
            });
        }
    }

    /// Notes a global position to check. It starts no search.
    #[func(gd_self)]
    fn add_investigation_point(this: Gd<Self>, location: Variant) {
        if let Some(at) = check::any_point(
            this.instance_id(),
            member(&this).seat().dimension(),
            "add_investigation_point()'s location",
            &location,
        ) {
            member(&this).command(|actor| actor.memory.add_point(at, actor.now()));
        }
    }

    /// Drops all that is known of a target, its meter included.
    #[func(gd_self)]
    fn forget(this: Gd<Self>, target: Option<Gd<Node>>) {
        let target = this.bind().required("forget()", target);
        if let Some(target) = target {
            member(&this).command(|actor| actor.forget(target));
        }
    }

    /// Forgets every target and every point.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        member(&this).command(wary_core::actor::Actor::forget_everything);
    }

    fn variant(&self, point: glam::Vec3) -> Variant {
        self.member.seat().dimension().variant(point)
    }

    fn who(&self, target: Option<Gd<Node>>) -> Option<ObjectId> {
        self.member.identify(target).map(engine::object_id)
    }

    fn required(&self, method: &str, target: Option<Gd<Node>>) -> Option<ObjectId> {
        let found = self.who(target);
        if found.is_none() {
            report::error(
                self.member.id(),
                &format!("{method}'s target is null or freed, and is ignored. Give a node."),
            );
        }
        found
    }

    fn trace(&self, target: Option<Gd<Node>>) -> Option<Trace> {
        let target = self.who(target)?;
        self.member.read(|actor| actor.memory.trace(target).copied())
    }

    #[func]
    fn set_profile(&mut self, profile: Option<Gd<WaryProfile>>) {
        self.member.set_profile(&mut self.profile, profile);
    }
}
