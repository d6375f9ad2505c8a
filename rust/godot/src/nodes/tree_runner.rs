use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::agent::{Component, TreeSlot};

use super::blackboard::WaryBlackboard;
use super::{commands, config_warnings, lifecycle, link_of};
use crate::assets::WaryTree;
use crate::bridge::{ComponentLink, TreeRunnerNode};
use crate::{engine, signals};

/// Runs a behaviour tree on any node, in the physics tick.
///
/// On a body that has an agent, it shares the agent's keys and runs beside its states. Tasks that move need an agent.
/// Only a body's first runner does so: each further one has keys of its own, and no agent.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct WaryTreeRunner {
    /// The tree. Setting another aborts the old one, once any tick that is under way has ended.
    #[export]
    #[var(get = get_behavior_tree, set = set_behavior_tree)]
    tree: Option<Gd<WaryTree>>,
    /// Turning this off aborts the tree, and turning it on starts the tree afresh.
    #[export]
    #[var(set)]
    #[init(val = true)]
    active: bool,
    /// Whether the tree starts again in the tick after it ends.
    #[export]
    #[var(set)]
    #[init(val = true)]
    repeat: bool,
    #[init(val = ComponentLink::new(Component::TreeRunner, base.to_init_gd().instance_id()))]
    link: ComponentLink,
    base: Base<Node>,
}
super::impl_linked!(WaryTreeRunner: ComponentNode);

#[godot_dyn]
impl TreeRunnerNode for WaryTreeRunner {}

#[godot_api]
impl INode for WaryTreeRunner {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        config_warnings::of(self)
    }

    fn on_notification(&mut self, what: NodeNotification) {
        lifecycle::notify_linked(self, what);
    }
}

#[godot_api]
impl WaryTreeRunner {
    /// The tree has ended, with `Wary.SUCCESS` or `Wary.FAILURE`.
    #[signal]
    fn finished(status: i64);

    /// The tree's keys: the `WaryBlackboard` on the same body, or else one that is supplied.
    #[func(gd_self)]
    fn get_blackboard(this: Gd<Self>) -> Gd<WaryBlackboard> {
        commands::component(&link_of(&this), Component::Blackboard)
    }

    /// Whether the tree has started and not ended.
    #[func]
    fn is_running(&self) -> bool {
        self.link.read(|agent| agent.is_running(TreeSlot::Runner))
    }

    /// Aborts the tree, which starts afresh in the next physics tick. Cooldowns and run limits are forgotten.
    #[func(gd_self)]
    fn restart(this: Gd<Self>) {
        signals::command(&link_of(&this), |agent| agent.restart(TreeSlot::Runner));
    }

    // `tree` cannot have the usual getter, which would hide `Node.get_tree()`.
    #[func]
    fn get_behavior_tree(&self) -> Option<Gd<WaryTree>> {
        self.tree.clone()
    }

    #[func]
    fn set_behavior_tree(&mut self, tree: Option<Gd<WaryTree>>) {
        self.tree = tree;
        self.update_link();
    }

    #[func]
    fn set_active(&mut self, active: bool) {
        if std::mem::replace(&mut self.active, active) != active {
            self.link.handle().edit(|agent| agent.restart(TreeSlot::Runner));
        }
        self.update_link();
    }

    #[func]
    fn set_repeat(&mut self, repeat: bool) {
        self.repeat = repeat;
        self.update_link();
    }

    fn update_link(&self) {
        let tree = engine::id_of(self.tree.clone()).filter(|_| self.active);
        let repeats = self.repeat;
        self.link.update_info(|info| {
            info.document = tree;
            info.repeats = repeats;
        });
    }
}
