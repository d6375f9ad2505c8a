//! Measures bodies.

use glam::Vec3;
use godot::classes::{
    BoxShape3D, CapsuleShape3D, CollisionObject3D, ConvexPolygonShape3D, CylinderShape3D, SeparationRayShape3D,
    Shape3D, SphereShape3D,
};
use godot::prelude::*;
use wary_core::body::Figure;
use wary_core::perception::Target;

use super::{direct, vec3};
use crate::check;

/// The figure of a body's own enabled collision shapes, if it has any.
pub(super) fn measure(node: &Gd<Node3D>) -> Option<Figure> {
    let body = node.clone().try_cast::<CollisionObject3D>().ok()?;
    let mut bounds: Option<Aabb> = None;
    for owner in body.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
        if body.is_shape_owner_disabled(owner) {
            continue;
        }
        for index in 0..body.shape_owner_get_shape_count(owner) {
            if let Some(local) = body.shape_owner_get_shape(owner, index).and_then(bounds_of) {
                let placed = body.shape_owner_get_transform(owner) * local;
                bounds = Some(bounds.map_or(placed, |all| all.merge(placed)));
            }
        }
    }
    let scale = node.get_scale().abs();
    let (bounds, size) = (bounds?, bounds?.size * scale);
    let figure = Figure { sole: bounds.position.y * scale.y, height: size.y, radius: size.x.min(size.z) / 2.0 };
    check::is_usable(Vec3::new(figure.sole, figure.height, figure.radius)).then_some(figure)
}

fn bounds_of(shape: Gd<Shape3D>) -> Option<Aabb> {
    let centred = |size: Vector3| Some(Aabb::new(size / -2.0, size));
    let upright = |radius: f32, height: f32| centred(Vector3::new(2.0 * radius, height, 2.0 * radius));
    match_class! { shape,
        capsule @ CapsuleShape3D => upright(capsule.get_radius(), capsule.get_height()),
        cylinder @ CylinderShape3D => upright(cylinder.get_radius(), cylinder.get_height()),
        sphere @ SphereShape3D => upright(sphere.get_radius(), 2.0 * sphere.get_radius()),
        cuboid @ BoxShape3D => centred(cuboid.get_size()),
        ray @ SeparationRayShape3D => Some(Aabb::new(Vector3::ZERO, Vector3::BACK * ray.get_length())),
        hull @ ConvexPolygonShape3D => {
            let points = hull.get_points();
            points.as_slice().iter().map(|&point| Aabb::new(point, Vector3::ZERO)).reduce(Aabb::merge)
        },
        _ => None,
    }
}

/// The body of a target, and the markers that sight tests on it.
pub struct Subject {
    body: Gd<Node3D>,
    markers: Vec<Gd<Node3D>>,
}

impl Subject {
    /// None if the body has no place in space.
    pub fn new(body: Gd<Node>) -> Option<Self> {
        Some(Self { body: body.try_cast().ok()?, markers: Vec::new() })
    }

    /// Returns false if the node cannot be a marker.
    pub fn add_marker(&mut self, node: Gd<Node>) -> bool {
        node.try_cast().map(|marker| self.markers.push(marker)).is_ok()
    }

    pub fn position(&self) -> Option<Vec3> {
        let position = direct::global_transform(&self.body).map(|transform| vec3(transform.origin));
        position.filter(|&position| check::is_usable(position))
    }

    /// Updates a target's points, and if asked its figure too, which costs more.
    pub fn describe(&self, target: &mut Target, position: Vec3, with_figure: bool) {
        if with_figure {
            target.figure = measure(&self.body).unwrap_or_default();
        } else if self.markers.is_empty() {
            return;
        }
        let markers = self.markers.iter().filter(|marker| marker.is_instance_valid() && marker.is_inside_tree());
        target.points.clear();
        target.points.extend(
            markers
                .map(|marker| vec3(marker.get_global_position()) - position)
                .filter(|&offset| check::is_usable(offset)),
        );
        if target.points.is_empty() {
            target.points.extend(target.figure.sample_points());
        }
    }
}
