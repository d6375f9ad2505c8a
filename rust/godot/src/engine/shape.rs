//! Measures a body's size from its collision shapes.

use glam::{Mat3, Vec3};
use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D, SeparationRayShape3D,
    Shape2D, Shape3D, SphereShape3D,
};
use godot::prelude::*;
use wary_core::base::BodyShape;

use super::dimension::either;
use super::pivot::Pivot;
use super::{ByDimension, Dimension, EngineTransform, Spatial, vec3};
use crate::support::check;

/// The size of a body that has no collision shape.
pub(super) fn default_shape(dimension: Dimension, is_side_on: bool) -> BodyShape {
    let person = BodyShape { is_side_on, ..BodyShape::default() };
    if dimension == Dimension::Two && !is_side_on { BodyShape::disc(person.radius) } else { person }
}

/// The bounds of a body's enabled collision shapes under each of these transforms. None if it has no shapes.
fn bounds<const N: usize>(node: &Spatial, frames: [Mat3; N]) -> [Option<[Vec3; 2]>; N] {
    let mut totals: [Option<[Vec3; 2]>; N] = [None; N];
    either!(&node.0, node => {
        let Ok(body) = node.clone().try_cast::<CollisionObject>() else { return totals };
        let owners = body.get_shape_owners();
        for owner in owners.as_slice().iter().map(|&owner| owner as u32).filter(|&owner| !body.is_shape_owner_disabled(owner)) {
            let placement = body.shape_owner_get_transform(owner);
            for shape in (0..body.shape_owner_get_shape_count(owner)).filter_map(|index| body.shape_owner_get_shape(owner, index)) {
                for (total, frame) in totals.iter_mut().zip(frames) {
                    if let Some([low, high]) = shape.clone().bounds(placement, frame) {
                        *total = Some(total.map_or([low, high], |[min, max]| [min.min(low), max.max(high)]));
                    }
                }
            }
        }
    });
    totals
}

/// The lowest and highest corners of each of a body's collision shapes, in its own space. Disabled ones count, since
/// a game may switch off the shape of an open door.
pub(super) fn local_boxes(node: &Spatial) -> Vec<[Vec3; 2]> {
    either!(&node.0, node => {
        let Ok(body) = node.clone().try_cast::<CollisionObject>() else { return Vec::new() };
        let owners = body.get_shape_owners();
        let shapes = owners.as_slice().iter().flat_map(|&owner| (0..body.shape_owner_get_shape_count(owner as u32)).map(move |index| (owner as u32, index)));
        shapes.filter_map(|(owner, index)| body.shape_owner_get_shape(owner, index)?.bounds(body.shape_owner_get_transform(owner), Mat3::IDENTITY)).collect()
    })
}

pub(super) fn basis_of(node: &Spatial) -> Basis {
    node.transform_in_tree().unwrap_or_else(|| node.local_transform()).basis
}

/// The size of a body's enabled collision shapes, if it has any.
pub(super) fn measure(node: &Spatial, is_side_on: bool) -> Option<BodyShape> {
    let [bounds] = bounds(node, [without_heading(basis_of(node))]);
    from_bounds(node, bounds?, is_side_on)
}

/// A body's size, its pivot, and whether that size was measured rather than the default.
pub(super) fn measure_with_pivot(node: &Spatial, is_side_on: bool) -> (BodyShape, Pivot, bool) {
    let [scaled, local] = bounds(node, [without_heading(basis_of(node)), Mat3::IDENTITY]);
    let measured = scaled.and_then(|bounds| from_bounds(node, bounds, is_side_on));
    let shape = measured.unwrap_or_else(|| default_shape(node.dimension(), is_side_on));
    let center = local.map_or(Vec3::ZERO, |[low, high]| low.midpoint(high));
    (shape, Pivot::new(node, center, &shape), measured.is_some())
}

fn from_bounds(node: &Spatial, [low, high]: [Vec3; 2], is_side_on: bool) -> Option<BodyShape> {
    // A scale comes from the basis, and would otherwise differ in its last bits with the way that the body faces.
    let [low, high] = [low, high].map(|corner| (corner * 1e4).round() / 1e4);
    let size = high - low;
    let shape = match node.0 {
        ByDimension::Three(_) => {
            let (radius, overhang) = (size.x.min(size.z) / 2.0, (size.x - size.z).abs() / 2.0);
            BodyShape { sole: low.y, height: size.y, radius, overhang, is_side_on: false }
        }
        ByDimension::Two(_) if is_side_on => {
            BodyShape { sole: -high.z, height: size.z, radius: size.x / 2.0, overhang: 0.0, is_side_on }
        }
        ByDimension::Two(_) => BodyShape::disc(size.max_element() / 2.0),
    };
    check::is_usable(Vec3::new(shape.sole, shape.height, shape.radius + shape.overhang)).then_some(shape)
}

/// Whether a body has one shape, which is round about the axis that the body turns on.
pub(super) fn is_round(node: &Spatial) -> bool {
    either!(&node.0, node => node.clone().try_cast::<CollisionObject>().is_ok_and(|body| {
        let &[owner] = body.get_shape_owners().as_slice() else { return false };
        let owner = owner as u32;
        let Transform3D { basis, origin } = body.shape_owner_get_transform(owner).to_core();
        let is_upright = vec3(basis.col_b()).with_y(0.0).length() + vec3(origin).with_y(0.0).length() < 1e-3;
        let is_round = |class: GString| ["CapsuleShape3D", "CylinderShape3D", "SphereShape3D", "CircleShape2D"].iter().any(|&it| class == it);
        is_upright
            && body.shape_owner_get_shape_count(owner) == 1
            && body.shape_owner_get_shape(owner, 0).is_some_and(|shape| is_round(shape.get_class()))
    }))
}

/// A basis, for the core.
pub(super) fn columns(basis: Basis) -> Mat3 {
    Mat3::from_cols(vec3(basis.col_a()), vec3(basis.col_b()), vec3(basis.col_c()))
}

/// A body's scale and tilt. Its heading is left out, so that its size does not change as it turns.
fn without_heading(basis: Basis) -> Mat3 {
    let basis = columns(basis);
    let back =
        basis.z_axis.with_y(0.0).try_normalize().or(basis.x_axis.cross(Vec3::Y).try_normalize()).unwrap_or(Vec3::Z);
    Mat3::from_cols(Vec3::Y.cross(back), Vec3::Y, back).transpose() * basis
}

pub(super) trait Bounded {
    type Transform;

    /// The corners of its bounds from the body's origin, given its place in the body and the body's scale and tilt.
    fn bounds(self, placement: Self::Transform, frame: Mat3) -> Option<[Vec3; 2]>;
}

impl Bounded for Gd<Shape2D> {
    type Transform = Transform2D;

    fn bounds(self, placement: Transform2D, frame: Mat3) -> Option<[Vec3; 2]> {
        // The core's Z is a 2D node's own X.
        let scale = Vector2::new(frame.z_axis.length(), frame.x_axis.length());
        let bounds = placement.scaled(scale) * self.get_rect();
        Some([bounds.position, bounds.end()].map(vec3))
    }
}

impl Bounded for Gd<Shape3D> {
    type Transform = Transform3D;

    fn bounds(self, Transform3D { basis, origin }: Transform3D, frame: Mat3) -> Option<[Vec3; 2]> {
        let own = frame * columns(basis);
        let origin = frame * vec3(origin);
        let rows = [0, 1, 2].map(|axis| own.row(axis));
        // `reach` is how far the shape goes along a direction of its own space.
        let centred = |reach: &dyn Fn(Vec3) -> f32| {
            let extent = Vec3::from(rows.map(reach));
            Some([origin - extent, origin + extent])
        };
        let around = |points: &[Vector3]| {
            let points = points.iter().map(|&point| origin + own * vec3(point));
            points.map(|point| [point; 2]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
        };
        match_class! { self,
            capsule @ CapsuleShape3D => {
                let radius = capsule.get_radius();
                let height = capsule.get_height();
                centred(&|way| radius * way.length() + (height / 2.0 - radius) * way.y.abs())
            },
            cylinder @ CylinderShape3D => {
                centred(&|way| cylinder.get_radius() * way.with_y(0.0).length() + cylinder.get_height() / 2.0 * way.y.abs())
            },
            sphere @ SphereShape3D => centred(&|way| sphere.get_radius() * way.length()),
            cuboid @ BoxShape3D => centred(&|way| vec3(cuboid.get_size()).dot(way.abs()) / 2.0),
            ray @ SeparationRayShape3D => around(&[Vector3::ZERO, Vector3::BACK * ray.get_length()]),
            hull @ ConvexPolygonShape3D => around(hull.get_points().as_slice()),
            mesh @ ConcavePolygonShape3D => around(mesh.get_faces().as_slice()),
            _ => None,
        }
    }
}
