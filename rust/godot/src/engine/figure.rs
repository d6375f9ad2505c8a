//! Measures bodies.

use glam::{Mat3, Vec3};
use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConvexPolygonShape3D, CylinderShape3D, SeparationRayShape3D, Shape2D, Shape3D,
    SphereShape3D,
};
use godot::prelude::*;
use wary_core::body::Figure;
use wary_core::perception::Target;

use super::dimension::either;
use super::{Character, Dimension, Frame, Spatial, Twin, vec3, vector};
use crate::check;

/// The figure of a body that has no collision shape.
pub(super) fn usual(dimension: Dimension, is_side_on: bool) -> Figure {
    let person = Figure { is_side_on, ..Figure::default() };
    if dimension == Dimension::Two && !is_side_on { Figure::disc(person.radius) } else { person }
}

/// The corners of the bounds of a body's own enabled collision shapes, if it has any, after `frame`.
fn bounds(node: &Spatial, frame: Mat3) -> Option<[Vec3; 2]> {
    either!(&node.0, node => {
        let body = node.clone().try_cast::<CollisionObject>().ok()?;
        let owners = body.get_shape_owners();
        let owners = owners.as_slice().iter().map(|&owner| owner as u32).filter(|&owner| !body.is_shape_owner_disabled(owner));
        let shapes = owners.flat_map(|owner| (0..body.shape_owner_get_shape_count(owner)).map(move |index| (owner, index)));
        let placed = shapes.filter_map(|(owner, index)| {
            body.shape_owner_get_shape(owner, index)?.bounds(body.shape_owner_get_transform(owner), frame)
        });
        placed.reduce(|[low, high], [other_low, other_high]| [low.min(other_low), high.max(other_high)])
    })
}

fn basis_of(node: &Spatial) -> Basis {
    node.transform_in_tree().unwrap_or_else(|| node.local_transform()).basis
}

/// The figure of a body's own enabled collision shapes, if it has any.
pub(super) fn measure(node: &Spatial, is_side_on: bool) -> Option<Figure> {
    let [low, high] = bounds(node, without_heading(basis_of(node)))?;
    // A scale comes from the basis, and would otherwise differ in its last bits with the way that the body faces.
    let [low, high] = [low, high].map(|corner| (corner * 1e4).round() / 1e4);
    let size = high - low;
    let figure = match node.0 {
        Twin::Three(_) => Figure { sole: low.y, height: size.y, radius: size.x.min(size.z) / 2.0, is_side_on: false },
        Twin::Two(_) if is_side_on => Figure { sole: -high.z, height: size.z, radius: size.x / 2.0, is_side_on },
        Twin::Two(_) => Figure::disc(size.max_element() / 2.0),
    };
    check::is_usable(Vec3::new(figure.sole, figure.height, figure.radius)).then_some(figure)
}

/// The middle of a body's shapes, where that is well to one side of its origin, as with a 2D collider at a sprite's feet.
///
/// It is this that follows a path, and that the body turns about.
#[derive(Clone, Copy, Default)]
pub(super) struct Pivot {
    /// In the body's own space.
    local: Vec3,
    is_side_on: bool,
}

impl Pivot {
    pub fn measure(node: &Spatial, figure: &Figure) -> Self {
        let middle = bounds(node, Mat3::IDENTITY).map_or(Vec3::ZERO, |[low, high]| low.midpoint(high));
        // A 2D node's own X is the core's -Z, and its Y the core's X.
        let local = if node.dimension() == Dimension::Two { Vec3::new(middle.z, 0.0, -middle.x) } else { middle };
        let pivot = Self { local, is_side_on: figure.is_side_on };
        // A shield or a snout should not make a body wobble as it turns.
        if pivot.offset(basis_of(node)).length() > 0.5 * figure.radius { pivot } else { Self::default() }
    }

    /// Where a body with this transform is, at the height of its origin.
    pub fn position(&self, transform: &Transform3D) -> Vec3 {
        vec3(transform.origin) + self.offset(transform.basis)
    }

    /// The transform after turning on the spot to `basis`, if one is given.
    pub fn turn(&self, transform: Transform3D, basis: Option<Basis>) -> Transform3D {
        let Some(basis) = basis else { return transform };
        let shift = self.offset(transform.basis) - self.offset(basis);
        Transform3D::new(basis, transform.origin + vector::<Vector3>(shift))
    }

    fn offset(&self, basis: Basis) -> Vec3 {
        if self.local == Vec3::ZERO {
            return Vec3::ZERO;
        }
        let offset = vec3(basis * vector::<Vector3>(self.local)).with_y(0.0);
        if self.is_side_on { offset.with_z(0.0) } else { offset }
    }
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

/// A body's scale and tilt. Its heading is left out, so that its size does not change as it turns.
fn without_heading(basis: Basis) -> Mat3 {
    let basis = Mat3::from_cols(vec3(basis.col_a()), vec3(basis.col_b()), vec3(basis.col_c()));
    let back =
        basis.z_axis.with_y(0.0).try_normalize().or(basis.x_axis.cross(Vec3::Y).try_normalize()).unwrap_or(Vec3::Z);
    Mat3::from_cols(Vec3::Y.cross(back), Vec3::Y, back).transpose() * basis
}

trait Bounded {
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
        let own = frame * Mat3::from_cols(vec3(basis.col_a()), vec3(basis.col_b()), vec3(basis.col_c()));
        let (origin, rows) = (frame * vec3(origin), [0, 1, 2].map(|axis| own.row(axis)));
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
                let (radius, height) = (capsule.get_radius(), capsule.get_height());
                centred(&|way| radius * way.length() + (height / 2.0 - radius) * way.y.abs())
            },
            cylinder @ CylinderShape3D => {
                centred(&|way| cylinder.get_radius() * way.with_y(0.0).length() + cylinder.get_height() / 2.0 * way.y.abs())
            },
            sphere @ SphereShape3D => centred(&|way| sphere.get_radius() * way.length()),
            cuboid @ BoxShape3D => centred(&|way| vec3(cuboid.get_size()).dot(way.abs()) / 2.0),
            ray @ SeparationRayShape3D => around(&[Vector3::ZERO, Vector3::BACK * ray.get_length()]),
            hull @ ConvexPolygonShape3D => around(hull.get_points().as_slice()),
            _ => None,
        }
    }
}

/// The body of a target, and the markers that sight tests on it.
pub struct Subject {
    body: Spatial,
    markers: Vec<Spatial>,
}

impl Subject {
    /// None if the body has no place in this dimension.
    pub fn new(body: Gd<Node>, dimension: Dimension) -> Option<Self> {
        Some(Self { body: Spatial::new(body).filter(|body| body.dimension() == dimension)?, markers: Vec::new() })
    }

    /// Returns false if the node cannot be a marker.
    pub fn add_marker(&mut self, node: Gd<Node>) -> bool {
        let marker = Spatial::new(node).filter(|marker| marker.dimension() == self.body.dimension());
        marker.map(|marker| self.markers.push(marker)).is_some()
    }

    pub fn position(&self) -> Option<Vec3> {
        self.body.position()
    }

    /// Updates a target's points, and if asked its figure too, which costs more.
    pub fn describe(&self, target: &mut Target, position: Vec3, with_figure: bool) {
        if with_figure {
            let is_side_on = Character::new(self.body.node()).is_some_and(|body| body.may_be_side_on());
            target.figure = measure(&self.body, is_side_on).unwrap_or_else(|| usual(self.body.dimension(), is_side_on));
        } else if self.markers.is_empty() {
            return;
        }
        let markers = self.markers.iter().filter(|marker| marker.is_in_tree()).filter_map(Spatial::position);
        target.points.clear();
        target.points.extend(markers.map(|marker| marker - position));
        if target.points.is_empty() {
            target.points.extend(target.figure.sample_points());
        }
    }
}
