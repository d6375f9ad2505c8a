//! Reads the shapes that make up a zone.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use godot::classes::{
    BoxShape3D, CapsuleShape2D, CapsuleShape3D, CircleShape2D, CollisionPolygon2D, CollisionPolygon3D,
    CollisionShape2D, CollisionShape3D, ConcavePolygonShape3D, ConvexPolygonShape2D, ConvexPolygonShape3D,
    CylinderShape3D, RectangleShape2D, Shape2D, Shape3D, SphereShape3D,
};
use godot::prelude::*;
use wary_core::perception::{RoundedBox, ZoneShape};

use super::{Dimension, Spatial, vec3};
use crate::support::report;

/// The sides of the polygon that stands for a cylinder.
const CYLINDER_SIDES: u8 = 32;

fn is_area(node: &Gd<Node>) -> bool {
    node.is_class("Area3D") || node.is_class("Area2D")
}

/// The collision shapes and polygons that give a zone its form: its children and its child areas', or else its parent area's.
pub fn zone_shape_nodes(zone: &Gd<Node>) -> Vec<Gd<Node>> {
    let shapes_of = |node: &Gd<Node>| {
        let classes = ["CollisionShape3D", "CollisionShape2D", "CollisionPolygon3D", "CollisionPolygon2D"];
        Vec::from_iter(node.get_children().iter_shared().filter(|child| classes.iter().any(|&it| child.is_class(it))))
    };
    let areas = Vec::from_iter(zone.get_children().iter_shared().filter(is_area));
    let own = Vec::from_iter(areas.iter().chain([zone]).flat_map(shapes_of));
    match zone.get_parent().filter(is_area) {
        Some(area) if own.is_empty() => shapes_of(&area),
        _ => own,
    }
}

/// A box of this full size about a node's origin.
pub fn box_around(node: &Spatial, size: Vec3) -> Option<ZoneShape> {
    rounded(node, size / 2.0, 0.0).filter(ZoneShape::is_valid)
}

/// None if it is disabled or empty. A shape with no inside is reported against the zone.
pub fn zone_shape(node: &Gd<Node>, zone: InstanceId) -> Option<ZoneShape> {
    let spatial = Spatial::new(node.clone()).filter(|it| it.is_in_tree() && !node.get("disabled").booleanize())?;
    let shape = if let Ok(polygon) = node.clone().try_cast::<CollisionPolygon3D>() {
        // Its polygon is in local (x, y), and its depth along z.
        let to_world = spatial.converter(false);
        let origin = to_world(Vec3::ZERO);
        let [x, y, z] =
            [Vec3::X, Vec3::Z * polygon.get_depth() / 2.0, Vec3::Y].map(|it| (to_world(it) - origin).into());
        let outline = polygon.get_polygon().as_slice().iter().map(|it| Vec2::new(it.x, it.y)).collect();
        Some(ZoneShape::Prism { to_local: Affine3A::from_cols(x, y, z, origin.into()).inverse(), outline })
    } else if let Ok(polygon) = node.clone().try_cast::<CollisionPolygon2D>() {
        Some(flat_polygon(&spatial, &polygon.get_polygon()))
    } else if let Ok(holder) = node.clone().try_cast::<CollisionShape3D>() {
        read_3d(&spatial, holder.get_shape()?)
    } else {
        read_2d(&spatial, node.clone().try_cast::<CollisionShape2D>().ok()?.get_shape()?)
    };
    if shape.is_none() {
        let problem = format!(
            "the shape of \"{}\" has no inside, and is ignored. Use a box, a round shape or a closed polygon.",
            node.get_name()
        );
        report::warning(zone, &problem);
    }
    shape.filter(ZoneShape::is_valid)
}

/// None if a side that should have a length has none.
fn rounded(node: &Spatial, half: Vec3, roundness: f32) -> Option<ZoneShape> {
    let to_world = node.converter(false);
    let center = to_world(Vec3::ZERO);
    let axes = Vec3::AXES.map(|axis| to_world(axis * half) - center);
    let sides = if node.dimension() == Dimension::Two { 2 } else { 3 };
    let is_whole = axes.iter().filter(|axis| axis.length() > 0.0).count() == sides;
    is_whole.then_some(ZoneShape::Rounded(RoundedBox { center, axes, roundness }))
}

fn flat_polygon(node: &Spatial, points: &PackedVector2Array) -> ZoneShape {
    let to_world = node.converter(false);
    let outline = points.as_slice().iter().map(|&point| to_world(vec3(point)).xz()).collect();
    ZoneShape::Prism { to_local: Affine3A::IDENTITY, outline }
}

fn read_3d(node: &Spatial, shape: Gd<Shape3D>) -> Option<ZoneShape> {
    let in_world = |points: PackedVector3Array| {
        Vec::from_iter(points.as_slice().iter().map(|&point| vec3(point)).map(node.converter(false)))
    };
    match_class! { shape,
        shape @ BoxShape3D => rounded(node, vec3(shape.get_size()) / 2.0, 0.0),
        shape @ SphereShape3D => rounded(node, Vec3::splat(shape.get_radius()), 1.0),
        shape @ CapsuleShape3D => rounded(node, Vec3::splat(shape.get_radius()).with_y(shape.get_height() / 2.0), 1.0),
        shape @ CylinderShape3D => {
            let placement = node.placement(Vec3::splat(shape.get_radius()).with_y(shape.get_height() / 2.0));
            let corners = (0..CYLINDER_SIDES).map(|side| Vec2::from_angle(TAU * f32::from(side) / f32::from(CYLINDER_SIDES)));
            Some(ZoneShape::Prism { to_local: placement.inverse(), outline: corners.collect() })
        },
        shape @ ConcavePolygonShape3D => Some(ZoneShape::Mesh(in_world(shape.get_faces()).as_chunks().0.to_vec())),
        shape @ ConvexPolygonShape3D => Some(ZoneShape::around(&in_world(shape.get_points()))),
        _ => None,
    }
}

fn read_2d(node: &Spatial, shape: Gd<Shape2D>) -> Option<ZoneShape> {
    let half = vec3(shape.get_rect().size) / 2.0;
    match_class! { shape,
        _ @ RectangleShape2D => rounded(node, half, 0.0),
        _ @ CircleShape2D => rounded(node, half, 1.0),
        _ @ CapsuleShape2D => rounded(node, half, 1.0),
        shape @ ConvexPolygonShape2D => Some(flat_polygon(node, &shape.get_points())),
        _ => None,
    }
}
