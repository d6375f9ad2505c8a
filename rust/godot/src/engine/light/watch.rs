//! Detects lamps, and things that cast shadows, when they are added, removed or moved.

use godot::classes::node::InternalMode;
use godot::classes::{
    CanvasModulate, CollisionShape3D, CsgShape3D, GridMap, Light2D, Light3D, LightOccluder2D, TileMapLayer,
};
use godot::prelude::*;
use wary_twin::twin;

use crate::engine::{Dimension, Notification2D, Notification3D, find};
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

#[godot_api]
impl WaryLampWatcher2D {
    /// Receives the `changed` signal of the watched occluder's shape.
    #[func]
    fn _on_shape_changed(&self) {
        if let Some((_, id)) = self.watched {
            mark(Change::OccluderShape, id);
        }
    }

    /// Receives the `changed` signal of the watched layer.
    #[func]
    fn _on_settings_changed(&self) {
        if let Some((change, id)) = self.watched {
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

/// Marks the nodes that are in the tree, in tree order, and from now on those that enter it.
pub(super) fn watch_all(root: &Gd<Node>) {
    for node in root.find_children_ex("*").owned(false).done().iter_shared() {
        mark_added(node);
    }
    let added = |arguments: &[&Variant]| {
        if let Some(Ok(node)) = arguments.first().map(|node| node.try_to()) {
            mark_added(node);
        }
    };
    root.get_tree().connect("node_added", &Callable::from_sync_fn("wary_node_added", added));
}

/// Gives a node a watcher, and returns that. It may run the game's code.
pub(super) fn watch(node: &Gd<Node>, change: Change) -> InstanceId {
    let watched = Some((change, node.instance_id()));
    let mut watcher: Gd<Node> = match Dimension::of(node) {
        Some(Dimension::Two) => Gd::from_init_fn(|base| WaryLampWatcher2D { base, watched }).upcast(),
        _ => Gd::from_init_fn(|base| WaryLampWatcher3D { base, watched }).upcast(),
    };
    let id = watcher.instance_id();
    watcher.call("set_notify_transform", &[true.to_variant()]);
    node.clone().add_child_ex(&watcher).internal(InternalMode::BACK).done();
    id
}

/// Has an occluder's watcher report edits to a polygon or a tile set.
pub(super) fn watch_shape(watcher: InstanceId, shape: Gd<Object>) {
    connect_changed(shape, watcher, "_on_shape_changed");
}

/// Has a tile map layer's watcher report changes to its properties.
pub(super) fn watch_settings(watcher: InstanceId, layer: Gd<Object>) {
    connect_changed(layer, watcher, "_on_settings_changed");
}

/// The connection ends with the watcher.
fn connect_changed(mut object: Gd<Object>, watcher: InstanceId, method: &str) {
    let Some(watcher) = find::<Node>(watcher) else { return };
    let handler = watcher.callable(method);
    if !object.is_connected("changed", &handler) {
        object.connect("changed", &handler);
    }
}
