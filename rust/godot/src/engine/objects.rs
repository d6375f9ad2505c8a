//! Looks up engine objects by id, and answers simple questions about nodes.

use glam::Vec3;
use godot::classes::{AnimationPlayer, Engine};
use godot::prelude::*;
use wary_core::base::ObjectId;

use super::{Character, Rigid, Spatial, in_dimension};
use crate::support::seed_from_path;

/// Whether this process is the editor, rather than a running game.
pub fn is_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

/// The core's id for an engine object.
pub fn object_id(id: InstanceId) -> ObjectId {
    ObjectId(id.to_i64())
}

/// The instance id of an argument, unless it is null or freed.
pub fn id_of<T: GodotClass>(object: Option<Gd<T>>) -> Option<InstanceId> {
    object.filter(Gd::is_instance_valid).map(|object| object.instance_id())
}

/// The object, unless it has been freed or is of another class.
pub fn find<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}

/// Like [`find`], for an id from the core.
pub fn object<T: GodotClass>(id: ObjectId) -> Option<Gd<T>> {
    find(InstanceId::try_from_i64(id.0)?)
}

/// A node's global position. None if it is freed, outside the tree, or neither 2D nor 3D.
pub fn locate(node: InstanceId) -> Option<Vec3> {
    Spatial::find(node)?.position()
}

/// Emits a signal, unless an earlier handler has freed the node.
pub fn emit_signal(node: InstanceId, signal: &str, arguments: &[Variant]) {
    if let Some(mut node) = find::<Node>(node) {
        node.emit_signal(signal, arguments);
    }
}

/// Whether a node is a `PhysicsBody3D` or a `PhysicsBody2D`.
pub fn is_physics_body(node: &Gd<Node>) -> bool {
    in_dimension!(Dimension::of(node).unwrap_or_default(), node.clone().try_cast::<PhysicsBody>().is_ok())
}

/// The character body that a node, such as a mesh or a head, belongs to. None if the node is a body itself.
pub fn character_above(node: &Gd<Node>) -> Option<Gd<Node>> {
    ancestry(node.clone()).find(is_physics_body).filter(|body| body != node && Character::new(body.clone()).is_some())
}

/// Whether a 2D body's settings suggest a side view.
pub fn may_be_side_on(node: &Gd<Node>) -> bool {
    Character::new(node.clone()).is_some_and(|body| body.may_be_side_on())
        || Rigid::new(node.clone()).is_some_and(|body| body.may_be_side_on())
}

/// A node and its ancestors, nearest first.
pub fn ancestry(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node), |node| node.get_parent())
}

/// A node's descendants of one class.
pub fn find_descendants<T: Inherits<Node>>(node: &Gd<Node>) -> Vec<Gd<T>> {
    let found = node.find_children_ex("*").type_(&T::class_id().to_gstring()).owned(false).done();
    found.iter_shared().filter_map(|node| node.try_cast().ok()).collect()
}

/// The first `AnimationPlayer` under a body that has this animation.
pub fn animation_player_with(body: &Gd<Node>, animation: &str) -> Option<Gd<AnimationPlayer>> {
    find_descendants::<AnimationPlayer>(body).into_iter().find(|player| player.has_animation(animation))
}

/// A random seed from a node's path, so that a level plays out the same in every run.
pub fn seed_of(node: &Gd<Node>) -> u64 {
    // `get_path()` would cache the path in the node, at half a kibibyte each.
    let path = ancestry(node.clone()).fold(String::new(), |below, node| format!("/{}{below}", node.get_name()));
    seed_from_path(&path)
}

/// Whether an object has a statically typed property of this name.
pub fn is_typed(object: &Object, name: &str) -> bool {
    object.get_property_list().iter_shared().any(|property| {
        property.get("name").is_some_and(|own| own.to_string() == name)
            && property.get("type").is_some_and(|number| number.booleanize())
    })
}
