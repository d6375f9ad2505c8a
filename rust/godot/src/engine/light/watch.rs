//! Detects lamps, and things that cast shadows, when they are added, removed or moved.

use godot::classes::node::InternalMode;
use godot::classes::{
    CanvasModulate, CollisionShape3D, CsgShape3D, GridMap, Light2D, Light3D, LightOccluder2D, TileMapLayer,
};
use godot::prelude::*;
use wary_twin::twin;

use crate::engine::{Dimension, Notification2D, Notification3D, find, is_editor};
use crate::support::Guarded;

static CHANGES: Guarded<Vec<(Change, InstanceId)>> = Guarded::new(Vec::new());

/// What kind of node has changed.
#[derive(Clone, Copy)]
pub(super) enum Change {
    Lamp,
    Tint,
    /// A `LightOccluder2D` or a `TileMapLayer`.
    Occluder,
    /// The polygon or the tile set of one of those has been edited.
    OccluderShape,
    /// A node that may give a 3D body a trimesh.
    Collider,
}

#[twin]
/// A hidden child of a lamp or an occluder. Only a child is told when its parent moves.
#[derive(GodotClass)]
#[class(init, internal, base = Node3D)]
struct WaryLampWatcher3D {
    base: Base<Node3D>,
    watched: Option<(Change, InstanceId)>,
}

#[twin]
#[godot_api]
impl INode3D for WaryLampWatcher3D {
    fn on_notification(&mut self, what: Notification3D) {
        let Some((change, id)) = self.watched else { return };
        let has_moved = what == Notification3D::TRANSFORM_CHANGED;
        if has_moved && self.base().is_inside_tree() {
            // The engine sends no further notification until the transform has been read.
            self.base().get_global_transform();
        }
        if has_moved || what == Notification3D::EXIT_TREE {
            mark(change, id);
        }
    }
}

pub(super) fn mark(change: Change, id: InstanceId) {
    CHANGES.with(|changes| changes.push((change, id)));
}

pub(super) fn take_changes() -> Vec<(Change, InstanceId)> {
    CHANGES.with(std::mem::take)
}

fn mark_added(node: Gd<Node>) {
    let id = node.instance_id();
    match_class! { node,
        _ @ Light3D => mark(Change::Lamp, id),
        _ @ Light2D => mark(Change::Lamp, id),
        _ @ CanvasModulate => mark(Change::Tint, id),
        _ @ LightOccluder2D => mark(Change::Occluder, id),
        _ @ TileMapLayer => mark(Change::Occluder, id),
        _ @ CollisionShape3D => mark(Change::Collider, id),
        _ @ CsgShape3D => mark(Change::Collider, id),
        _ @ GridMap => mark(Change::Collider, id),
        _ => {}
    }
}

/// Marks the nodes under `root`, in tree order.
pub(super) fn mark_all(root: &Gd<Node>) {
    for node in root.find_children_ex("*").owned(false).done().iter_shared() {
        mark_added(node);
    }
}

/// Marks the nodes that are in the tree, and from now on those that enter it.
pub(super) fn watch_all(root: &Gd<Node>) {
    mark_all(root);
    let added = |arguments: &[&Variant]| {
        if let Some(Ok(node)) = arguments.first().map(|node| node.try_to()) {
            mark_added(node);
        }
    };
    root.get_tree().connect("node_added", &Callable::from_sync_fn("wary_node_added", added));
}

/// Gives a node a watcher, and returns that. It may run the game's code. A scene that is being edited is left as it is.
pub(super) fn watch(node: &Gd<Node>, change: Change) -> Option<InstanceId> {
    if is_editor() {
        return None;
    }
    let watched = Some((change, node.instance_id()));
    let mut watcher: Gd<Node> = match Dimension::of(node) {
        Some(Dimension::Two) => Gd::from_init_fn(|base| WaryLampWatcher2D { base, watched }).upcast(),
        _ => Gd::from_init_fn(|base| WaryLampWatcher3D { base, watched }).upcast(),
    };
    let id = watcher.instance_id();
    watcher.call("set_notify_transform", &[true.to_variant()]);
    node.clone().add_child_ex(&watcher).internal(InternalMode::BACK).done();
    Some(id)
}

/// Marks a node as changed when some objects emit `changed`. Its connections end with the node's watcher.
pub(super) struct Listener(Option<Callable>);

impl Listener {
    pub fn new(watcher: Option<InstanceId>, change: Change, id: InstanceId) -> Self {
        let link = |watcher| Callable::from_linked_fn("wary_changed", &watcher, move |_| mark(change, id));
        Self(watcher.and_then(find::<Node>).map(link))
    }

    pub fn listen_to(&self, mut object: Gd<Object>) {
        if let Some(handler) = self.0.as_ref().filter(|it| it.is_valid() && !object.is_connected("changed", it)) {
            object.connect("changed", handler);
        }
    }
}
