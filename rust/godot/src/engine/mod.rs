//! Every call to the engine's transforms, physics and navigation.
//!
//! The rest of the extension sees only plain nodes and the core's own types, so this is the one
//! place that knows how many dimensions a world has.

mod body;
mod character;
mod curve;
mod dimension;
mod direct;
mod figure;
mod light;
mod motor;
mod navigation;
mod posture;
mod rigid;
mod space;
mod spatial;
mod sweep;
mod world;

pub use body::{Body, BodyKind, eye_transform};
pub use character::{Character, default_collider};
pub use curve::{stops_of_curve, world_direction};
pub use dimension::{Dimension, Frame, Point, direction, vec3, vector};
use dimension::{Twin, in_dimension};
pub use direct::{CallFailure, call_script, converts};
pub use figure::Subject;
use glam::Vec3;
pub use godot::classes::notify::{CanvasItemNotification as Notification2D, Node3DNotification as Notification3D};
use godot::prelude::*;
pub use light::Lights;
pub use motor::{FloorCache, Momentum, MotionTester, MotorContext};
pub use navigation::{MapWatcher, ServerPaths};
pub use posture::Posture;
pub use rigid::Rigid;
pub use space::{Scenery, Space, shot_hits};
pub use spatial::Spatial;
use wary_core::ObjectId;
use world::gravity_on;
pub use world::{WorldRef, usual_limits};

pub fn is_editor() -> bool {
    godot::classes::Engine::singleton().is_editor_hint()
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
    Spatial::find(node)?.position()
}

pub fn is_physics_body(node: &Gd<Node>) -> bool {
    in_dimension!(Dimension::of(node).unwrap_or_default(), node.clone().try_cast::<PhysicsBody>().is_ok())
}

/// The character that a node is a part of, such as its mesh or its head, if it is no body itself.
pub fn character_above(node: &Gd<Node>) -> Option<Gd<Node>> {
    lineage(node.clone()).find(is_physics_body).filter(|body| body != node && Character::new(body.clone()).is_some())
}

/// Whether a 2D body's settings say that it is seen from the side.
pub fn may_be_side_on(node: &Gd<Node>) -> bool {
    Character::new(node.clone()).is_some_and(|body| body.may_be_side_on())
        || Rigid::new(node.clone()).is_some_and(|body| body.may_be_side_on())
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
