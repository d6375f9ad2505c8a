use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::agent::{Component, TreeSlot, UpdateMode};

use super::blackboard::WaryBlackboard;
use super::{commands, config_warnings, lifecycle, link_of};
use crate::assets::WaryTree;
use crate::bridge::{ComponentLink, TreeRunnerNode, bound_keys, owners};
use crate::support::{check, report};
use crate::{bridge, engine, scripting, signals, tick};

/// Runs a behaviour tree on any node: in the physics tick, in each frame, or when a script says.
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
    /// When the tree is ticked: a `Wary.UPDATE_` constant. Changing it starts the tree afresh.
    #[export(enum = (Physics, Idle, Manual))]
    #[var(get, set)]
    update_mode: PhantomVar<i64>,
    mode: UpdateMode,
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
        match what {
            NodeNotification::ENTER_TREE => owners::list_runner(self.link.id(), true),
            NodeNotification::EXIT_TREE => owners::list_runner(self.link.id(), false),
            NodeNotification::INTERNAL_PROCESS => {
                let (link, delta) = (self.link.clone(), self.base().get_process_delta_time());
                let _reentrant = self.base_mut();
                update(&link, delta);
            }
            _ => {}
        }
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

    /// Ticks the tree now, if `update_mode` is `Wary.UPDATE_MANUAL`. Its waits, cooldowns, time limits and services
    /// count the seconds that are given as `delta`.
    #[func(gd_self)]
    fn update(this: Gd<Self>, delta: f64) {
        let link = link_of(&this);
        let mode = this.bind().mode;
        if mode != UpdateMode::Manual {
            report::error(link.id(), "update() does nothing in this update_mode. Set that to Wary.UPDATE_MANUAL.");
        } else if !this.is_inside_tree() {
            report::error(link.id(), "update() does nothing outside the scene tree. Add the runner to it first.");
        } else if scripting::is_running_tree(&link.handle()) {
            report::error(link.id(), "update() was called by a script in its own tree. Call it from outside.");
        } else if check::amount(link.id(), "update()'s delta", delta as f32).is_some() {
            update(&link, delta);
        }
    }

    #[func]
    fn get_update_mode(&self) -> i64 {
        self.mode as i64
    }

    #[func]
    fn set_update_mode(&mut self, mode: i64) {
        let Some(mode) = check::constant(self.link.id(), "update_mode", "UPDATE", mode) else { return };
        if std::mem::replace(&mut self.mode, mode) != mode {
            self.link.handle().edit(|agent| agent.restart(TreeSlot::Runner));
        }
        self.base_mut().set_process_internal(mode == UpdateMode::Idle && !engine::is_editor());
        self.update_link();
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
        let (repeats, has_own_clock) = (self.repeat, self.mode != UpdateMode::Physics);
        self.link.update_info(|info| {
            info.document = tree;
            info.repeats = repeats;
            info.has_own_clock = has_own_clock;
        });
    }
}

fn update(link: &ComponentLink, delta: f64) {
    // A runner that has just been made or changed would otherwise wait for a physics tick.
    if link.handle().is_dirty() {
        tick::catch_up();
    }
    let sync_keys = || {
        let blackboard = link.handle().node(Component::Blackboard).and_then(engine::find);
        if let Some(blackboard) = blackboard.as_ref().and_then(bridge::any_link) {
            bound_keys::sync(&blackboard);
        }
    };
    sync_keys();
    signals::command(link, |agent| agent.update_runner(delta));
    sync_keys();
}
