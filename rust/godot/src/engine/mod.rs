//! Every call to the engine's transforms, physics and navigation.
//!
//! The rest of the extension sees only plain nodes and the core's own types, so this is the one
//! place that knows how many dimensions a world has.

mod body;
mod curve;
mod direct;
mod figure;
mod light;
mod navigation;
mod space;

pub use body::{Body, BodyKind};
pub use curve::{stops_of_curve, world_direction};
pub use direct::{CallFailure, call_script, converts};
pub use figure::Subject;
use glam::Vec3;
use godot::classes::{CharacterBody3D, PhysicsBody3D};
use godot::prelude::*;
pub use light::Lights;
pub use navigation::{MapWatcher, ServerPaths};
pub use space::{Space, WorldRef, members, shot_hits};
use wary_core::ObjectId;

use crate::check;

pub fn vec3(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn vector3(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub fn point_from_variant(value: &Variant) -> Option<Vec3> {
    value.try_to().ok().map(vec3)
}

pub fn point_to_variant(point: Vec3) -> Variant {
    vector3(point).to_variant()
}

pub fn object_id(id: InstanceId) -> ObjectId {
    ObjectId(id.to_i64())
}

/// The identity of an argument, unless it is null or freed.
pub fn id_of<T: GodotClass>(object: Option<Gd<T>>) -> Option<InstanceId> {
    object.filter(Gd::is_instance_valid).map(|object| object.instance_id())
}

/// The object, unless it has been freed or is of another class.
pub fn find<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}

/// As [`find`], for an object that the core names.
pub fn object<T: GodotClass>(id: ObjectId) -> Option<Gd<T>> {
    find(InstanceId::try_from_i64(id.0)?)
}

/// Where a node is, if it is anywhere.
pub fn locate(node: InstanceId) -> Option<Vec3> {
    let node = find::<Node3D>(node).filter(|node| node.is_inside_tree())?;
    Some(vec3(node.get_global_position())).filter(|&position| check::is_usable(position))
}

/// Whether a node stays where it is when its parent moves.
pub fn is_top_level(node: InstanceId) -> bool {
    find::<Node3D>(node).is_some_and(|node| node.is_set_as_top_level())
}

pub fn is_physics_body(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<PhysicsBody3D>().is_ok()
}

/// The character that a node is a part of, such as its mesh or its head, if it is no body itself.
pub fn character_above(node: &Gd<Node>) -> Option<Gd<Node>> {
    let body = lineage(node.clone()).find(is_physics_body).filter(|body| body != node)?;
    body.try_cast::<CharacterBody3D>().ok().map(Gd::upcast)
}

/// A node and its ancestors, nearest first.
pub fn lineage(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node), |node| node.get_parent())
}

/// Whether an object has a property of this name that takes one type only.
pub fn is_typed(object: &Object, name: &str) -> bool {
    object.get_property_list().iter_shared().any(|property| {
        property.get("name").is_some_and(|own| own.to_string() == name)
            && property.get("type").is_some_and(|number| number.booleanize())
    })
}
