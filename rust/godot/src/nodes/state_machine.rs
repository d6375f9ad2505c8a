use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::agent::{Agent, Component};

use super::{commands, config_warnings, lifecycle, link_of};
use crate::assets::WaryProfile;
use crate::bridge::ComponentLink;
use crate::engine::OptionalValue;

/// Decides which of the `Wary.STATE_` constants a guard is in.
///
/// With no agent it still follows the same rules, from the other components on its body, but moves nothing.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct WaryStateMachine {
    /// The tuning to use when the body has no agent with a profile. With none, the defaults.
    #[export]
    #[var(set)]
    profile: Option<Gd<WaryProfile>>,
    #[init(val = ComponentLink::new(Component::StateMachine, base.to_init_gd().instance_id()))]
    link: ComponentLink,
    base: Base<Node>,
}
super::impl_linked!(WaryStateMachine: ComponentNode);

#[godot_api]
impl INode for WaryStateMachine {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        config_warnings::of(self)
    }

    fn on_notification(&mut self, what: NodeNotification) {
        lifecycle::notify_linked(self, what);
    }
}

#[godot_api]
impl WaryStateMachine {
    /// The state has changed. Both are `Wary.STATE_` constants.
    #[signal]
    fn state_changed(old_state: i64, new_state: i64);

    /// A state has been entered: one of the eight, such as `&"combat"`, or one that a `WaryStateChart` nests under them.
    #[signal]
    fn state_entered(state_name: StringName);

    /// The current `Wary.STATE_` constant.
    #[func]
    fn get_state(&self) -> i64 {
        self.link.read(Agent::state) as i64
    }

    /// Changes to a `Wary.STATE_` constant now. The usual rules then go on from there.
    #[func(gd_self)]
    fn set_state(this: Gd<Self>, state: i64) {
        commands::set_state(&link_of(&this), state);
    }

    /// The name of the current state, which may be one that a `WaryStateChart` nests under the eight.
    #[func]
    fn get_state_name(&self) -> StringName {
        StringName::from(&*self.link.read(Agent::state_name))
    }

    /// Changes to the state with this name now, whatever the chart's transitions say.
    #[func(gd_self)]
    fn enter_state(this: Gd<Self>, state_name: StringName) {
        commands::enter_state(&link_of(&this), &state_name.to_string());
    }

    /// Takes the first of the chart's transitions that waits for this event and applies now. With none, it is dropped.
    /// `data` goes to the key that the transition names in its `data_key`.
    #[func(gd_self)]
    fn send_event(this: Gd<Self>, event: StringName, #[opt(default = OptionalValue::default())] data: OptionalValue) {
        commands::send_event(&link_of(&this), &event, &data.0);
    }

    /// The seconds of game time since the state last changed.
    #[func]
    fn get_time_in_state(&self) -> f64 {
        self.link.read(Agent::time_in_state)
    }

    #[func]
    fn set_profile(&mut self, profile: Option<Gd<WaryProfile>>) {
        self.link.set_profile(&mut self.profile, profile);
    }
}
