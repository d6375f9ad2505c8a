//! Reacts to nodes entering, leaving and being freed. Notifications arrive even when a script overrides `_ready()`.

use std::sync::Arc;

use godot::classes::notify::NodeNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;
use wary_core::agent::{Component, TreeSlot};
use wary_twin::twin;

use crate::bridge::{ComponentLink, Linked, TargetHandle};
#[twin]
use crate::engine::Notification3D;
use crate::{bridge, engine, scripting, tick};

/// Handles a notification for an agent node or a component node. Scripts may run meanwhile, and call the node.
pub(super) fn notify_linked<T: Linked + WithBaseField>(node: &mut T, what: impl Into<i32>) {
    use NodeNotification as N;
    let react: fn(&ComponentLink) = match N::from(what.into()) {
        N::PARENTED => ComponentLink::on_parented,
        N::ENTER_TREE => on_enter_tree,
        N::EXIT_TREE | N::PAUSED | N::UNPAUSED | N::DISABLED | N::ENABLED => |link| link.handle().mark_dirty(),
        N::PREDELETE => on_predelete,
        _ => return,
    };
    let link = node.link().clone();
    let _reentrant = node.base_mut();
    react(&link);
}

fn on_enter_tree(link: &ComponentLink) {
    if let Some(node) = engine::find(link.id()) {
        tick::start(&node);
        link.attach();
        link.handle().mark_dirty();
    }
}

fn on_predelete(link: &ComponentLink) {
    let slots: &[TreeSlot] = match link.component() {
        Component::Agent | Component::Blackboard => &TreeSlot::ALL,
        Component::StateMachine => &[TreeSlot::Services, TreeSlot::State],
        Component::TreeRunner => &[TreeSlot::Runner],
        _ => &[],
    };
    scripting::abort_trees(&link.handle(), slots);
    if link.component() == Component::Agent {
        scripting::cancel_queries(&link.handle());
    }
    link.detach();
}

/// Handles a notification for a target node.
pub(super) fn notify_target(handle: &Arc<TargetHandle>, what: impl Into<i32>) {
    match NodeNotification::from(what.into()) {
        NodeNotification::ENTER_TREE => {
            start_ticking(handle.node());
            handle.mark_dirty();
        }
        NodeNotification::EXIT_TREE => handle.mark_dirty(),
        _ => {}
    }
}

#[twin]
/// Handles a notification for a world-object node. Returns whether the node has entered the tree.
pub(super) fn notify_world_object_3d(node: InstanceId, what: Notification3D) -> bool {
    use Notification3D as N;
    if what == N::ENTER_TREE {
        start_ticking(node);
    }
    if matches!(what, N::ENTER_TREE | N::EXIT_TREE | N::TRANSFORM_CHANGED | N::VISIBILITY_CHANGED | N::PATH_RENAMED) {
        bridge::mark_world_object_dirty(node);
    }
    if what == N::TRANSFORM_CHANGED {
        // A 2D node is told of its next move only if its global transform has been read since the last.
        engine::locate(node);
    }
    what == N::ENTER_TREE
}

fn start_ticking(node: InstanceId) {
    if let Some(node) = engine::find(node) {
        tick::start(&node);
    }
}
