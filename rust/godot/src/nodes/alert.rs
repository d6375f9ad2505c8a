use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::agent::{Agent, Component};

use super::{config_warnings, lifecycle, link_of};
use crate::assets::WaryProfile;
use crate::bridge::ComponentLink;
use crate::support::check;
use crate::{engine, signals};

/// The detection meter: how sure a guard is that something is wrong.
///
/// It rises with what the body's `WaryPerception3D` or agent notices, holds, and then decays. On its own it is a meter
/// that a script raises.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct WaryAlert {
    /// The tuning to use when the body has no agent with a profile. With none, the defaults.
    #[export]
    #[var(set)]
    profile: Option<Gd<WaryProfile>>,
    #[init(val = ComponentLink::new(Component::Alert, base.to_init_gd().instance_id()))]
    link: ComponentLink,
    base: Base<Node>,
}
super::impl_linked!(WaryAlert: ComponentNode);

#[godot_api]
impl INode for WaryAlert {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        config_warnings::of(self)
    }

    fn on_notification(&mut self, what: NodeNotification) {
        lifecycle::notify_linked(self, what);
    }
}

#[godot_api]
impl WaryAlert {
    /// The stage has changed. Both are `Wary.STAGE_` constants.
    #[signal]
    fn stage_changed(old_stage: i64, new_stage: i64);

    /// The meter, from 0 to 1: the highest awareness of anyone, or the unease from noises if that is higher.
    #[func]
    fn get_level(&self) -> f32 {
        self.link.read(|agent| agent.awareness().level())
    }

    /// The meter for one target's body, from 0 to 1.
    #[func]
    fn get_awareness_of(&self, target: Option<Gd<Node>>) -> f32 {
        let target = self.link.resolve_body(target).map(engine::object_id);
        self.link.read(|agent| target.map_or(0.0, |target| agent.awareness().awareness_of(target)))
    }

    /// Adds to the meter. A calm agent that this takes past a threshold looks round where it stands.
    #[func(gd_self)]
    fn raise_alert(this: Gd<Self>, amount: f32) {
        if let Some(amount) = check::amount(this.instance_id(), "raise_alert()'s amount", amount) {
            signals::command(&link_of(&this), |agent| agent.raise_alert(amount));
        }
    }

    /// The `Wary.STAGE_` constant for the highest threshold reached, or for the state if that is higher.
    ///
    /// A stage lasts until the meter has fallen a fifth below its threshold.
    #[func]
    fn get_stage(&self) -> i64 {
        self.link.read(Agent::stage) as i64
    }

    #[func]
    fn set_profile(&mut self, profile: Option<Gd<WaryProfile>>) {
        self.link.set_profile(&mut self.profile, profile);
    }
}
