//! Detects lamps that are added, removed or moved.

use godot::classes::node::InternalMode;
use godot::classes::{CanvasModulate, Light2D, Light3D};
use godot::prelude::*;
use wary_twin::twin;

use crate::engine::{Dimension, Notification2D, Notification3D};
use crate::support::Guarded;

static CHANGED: Guarded<Vec<InstanceId>> = Guarded::new(Vec::new());

#[twin]
/// A hidden child of a lamp. Only a child is told when its parent moves.
#[derive(GodotClass)]
#[class(init, internal, base = Node3D)]
struct WaryLampWatcher3D {
    lamp: Option<InstanceId>,
}

#[twin]
#[godot_api]
impl INode3D for WaryLampWatcher3D {
    fn on_notification(&mut self, what: Notification3D) {
        if let (Notification3D::TRANSFORM_CHANGED | Notification3D::EXIT_TREE, Some(lamp)) = (what, self.lamp) {
            mark_changed(lamp);
        }
    }
}

fn mark_changed(lamp: InstanceId) {
    CHANGED.with(|changed| changed.push(lamp));
}

pub(super) fn take_changed() -> Vec<InstanceId> {
    CHANGED.with(std::mem::take)
}

pub(super) fn watch_all(root: &Gd<Node>) {
    for class in ["Light3D", "Light2D", "CanvasModulate"] {
        let lamps = root.find_children_ex("*").type_(class).owned(false).done();
        for lamp in lamps.iter_shared() {
            mark_changed(lamp.instance_id());
        }
    }
    let added = |arguments: &[&Variant]| {
        if let Some(Ok(node)) = arguments.first().map(|node| node.try_to::<Gd<Node>>()) {
            let id = node.instance_id();
            match_class! { node,
                _ @ Light3D => mark_changed(id),
                _ @ Light2D => mark_changed(id),
                _ @ CanvasModulate => mark_changed(id),
                _ => {}
            }
        }
    };
    root.get_tree().connect("node_added", &Callable::from_sync_fn("wary_node_added", added));
}

pub(super) fn watch(node: &Gd<Node>) {
    let lamp = Some(node.instance_id());
    let mut watcher: Gd<Node> = match Dimension::of(node) {
        Some(Dimension::Two) => Gd::from_object(WaryLampWatcher2D { lamp }).upcast(),
        _ => Gd::from_object(WaryLampWatcher3D { lamp }).upcast(),
    };
    watcher.call("set_notify_transform", &[true.to_variant()]);
    node.clone().add_child_ex(&watcher).internal(InternalMode::BACK).done();
}
