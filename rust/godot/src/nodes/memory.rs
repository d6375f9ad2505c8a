use glam::Vec3;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::agent::{Agent, Component};
use wary_core::base::ObjectId;
use wary_core::knowledge::LastKnown;

use super::{config_warnings, lifecycle, link_of};
use crate::assets::WaryProfile;
use crate::bridge::ComponentLink;
use crate::engine::Dimension;
use crate::support::{check, report};
use crate::{engine, signals};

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
    #[init(val = ComponentLink::new(Component::Memory, base.to_init_gd().instance_id()))]
    link: ComponentLink,
    base: Base<Node>,
}
super::impl_linked!(WaryMemory: ComponentNode);

#[godot_api]
impl INode for WaryMemory {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        config_warnings::of(self)
    }

    fn on_notification(&mut self, what: NodeNotification) {
        lifecycle::notify_linked(self, what);
    }
}

#[godot_api]
impl WaryMemory {
    /// The bodies whose location is remembered.
    #[func]
    fn get_known_targets(&self) -> Array<Gd<Node>> {
        let known_targets = self.link.read(|agent| agent.memory().targets().to_vec());
        known_targets.iter().filter_map(|known| engine::object(known.target)).collect()
    }

    /// The global position where a target was last known to be, or null.
    #[func]
    fn get_last_known_location(&self, target: Option<Gd<Node>>) -> Variant {
        self.last_known(target).map(|known| self.variant(known.position)).unwrap_or_default()
    }

    /// The velocity that a target had then, or null.
    #[func]
    fn get_last_known_velocity(&self, target: Option<Gd<Node>>) -> Variant {
        self.last_known(target).map(|known| self.variant(known.velocity)).unwrap_or_default()
    }

    /// How fresh a target's location is: 1 when just noted, falling to 0 over `target_memory_time`.
    #[func]
    fn get_confidence(&self, target: Option<Gd<Node>>) -> f32 {
        let Some(target) = self.target_id(target) else { return 0.0 };
        self.link.read(|agent| agent.memory().confidence(target, &agent.config().profile, agent.now()))
    }

    /// The damage that a target has dealt, fading to 0 over `threat_memory_time`.
    #[func]
    fn get_threat(&self, target: Option<Gd<Node>>) -> f32 {
        let Some(target) = self.target_id(target) else { return 0.0 };
        self.link.read(|agent| agent.memory().threat(target, &agent.config().profile, agent.now()))
    }

    /// The global positions still to check, newest first. A search visits those within its radius.
    #[func]
    fn get_investigation_points(&self) -> VarArray {
        let points: Vec<_> = self.link.read(|agent| agent.memory().points().collect());
        points.into_iter().map(|point| self.variant(point)).collect()
    }

    /// Notes that a target is at a global position. It raises no alert.
    #[func(gd_self)]
    fn remember(this: Gd<Self>, target: Option<Gd<Node>>, location: Variant) {
        let target = this.bind().required("remember()", target);
        if let (Some(target), Some(at)) = (
            target,
            check_point(this.instance_id(), link_of(&this).handle().dimension(), "remember()'s location", &location),
        ) {
            signals::command(&link_of(&this), |agent| {
                let now = agent.now();
                agent.memory_mut().note(target, at, glam::Vec3::ZERO, now);
            });
        }
    }

    /// Holds damage against a target, so that the agent looks for it and prefers it to others. It raises no alert.
    #[func(gd_self)]
    fn add_threat(this: Gd<Self>, target: Option<Gd<Node>>, amount: f32) {
        let target = this.bind().required("add_threat()", target);
        if let (Some(target), Some(amount)) =
            (target, check::amount(this.instance_id(), "add_threat()'s amount", amount))
        {
            signals::command(&link_of(&this), |agent| {
                let profile = agent.config().profile.clone();
                let now = agent.now();
                agent.memory_mut().add_threat(target, amount, &profile, now);
            });
        }
    }

    /// Notes a global position to check. It starts no search.
    #[func(gd_self)]
    fn add_investigation_point(this: Gd<Self>, location: Variant) {
        if let Some(at) = check_point(
            this.instance_id(),
            link_of(&this).handle().dimension(),
            "add_investigation_point()'s location",
            &location,
        ) {
            signals::command(&link_of(&this), |agent| {
                let now = agent.now();
                agent.memory_mut().add_point(at, now);
            });
        }
    }

    /// Drops all that is known of a target, its meter included.
    #[func(gd_self)]
    fn forget(this: Gd<Self>, target: Option<Gd<Node>>) {
        let target = this.bind().required("forget()", target);
        if let Some(target) = target {
            signals::command(&link_of(&this), |agent| agent.forget(target));
        }
    }

    /// Forgets every target and every point.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        signals::command(&link_of(&this), Agent::forget_everything);
    }

    fn variant(&self, point: glam::Vec3) -> Variant {
        self.link.handle().dimension().variant(point)
    }

    fn target_id(&self, target: Option<Gd<Node>>) -> Option<ObjectId> {
        self.link.resolve_body(target).map(engine::object_id)
    }

    fn required(&self, method: &str, target: Option<Gd<Node>>) -> Option<ObjectId> {
        let found = self.target_id(target);
        if found.is_none() {
            report::error(self.link.id(), &format!("{method}'s target is null or freed, and is ignored. Give a node."));
        }
        found
    }

    fn last_known(&self, target: Option<Gd<Node>>) -> Option<LastKnown> {
        let target = self.target_id(target)?;
        self.link.read(|agent| agent.memory().last_known(target).copied())
    }

    #[func]
    fn set_profile(&mut self, profile: Option<Gd<WaryProfile>>) {
        self.link.set_profile(&mut self.profile, profile);
    }
}

/// Checks a position passed as a `Variant` to a class that serves both 2D and 3D.
fn check_point(subject: InstanceId, dimension: Dimension, what: &str, value: &Variant) -> Option<Vec3> {
    let found = dimension.point(value);
    if found.is_none() {
        report::error(
            subject,
            &format!("{what} is {value}, and is ignored. Give a Vector{}.", &dimension.suffix()[..1]),
        );
    }
    check::point(subject, what, found?)
}
