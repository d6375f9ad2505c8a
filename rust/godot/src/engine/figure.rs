//! Measures bodies.

use glam::Vec3;
use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConvexPolygonShape3D, CylinderShape3D, SeparationRayShape3D, Shape2D, Shape3D,
    SphereShape3D,
};
use godot::prelude::*;
use wary_core::body::Figure;
use wary_core::perception::Target;

use super::dimension::either;
use super::{Character, Dimension, Point, Spatial, Twin, vec3};
use crate::check;

/// The figure of a body that has no collision shape.
pub(super) fn usual(dimension: Dimension, is_side_on: bool) -> Figure {
    let person = Figure { is_side_on, ..Figure::default() };
    if dimension == Dimension::Two && !is_side_on { Figure::disc(person.radius) } else { person }
}

/// The figure of a body's own enabled collision shapes, if it has any.
pub(super) fn measure(node: &Spatial, is_side_on: bool) -> Option<Figure> {
    let [low, high] = either!(&node.0, node => {
        let body = node.clone().try_cast::<CollisionObject>().ok()?;
        let owners = body.get_shape_owners();
        let owners = owners.as_slice().iter().map(|&owner| owner as u32).filter(|&owner| !body.is_shape_owner_disabled(owner));
        let shapes = owners.flat_map(|owner| (0..body.shape_owner_get_shape_count(owner)).map(move |index| (owner, index)));
        let placed = shapes.filter_map(|(owner, index)| {
            Some(body.shape_owner_get_transform(owner) * body.shape_owner_get_shape(owner, index)?.bounds()?)
        });
        let bounds = placed.reduce(|all, one| all.merge(one))?;
        [bounds.position, bounds.end()].map(|corner| vec3(corner) * node.get_scale().abs().to_axes())
    });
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

trait Bounded {
    type Bounds;
    fn bounds(self) -> Option<Self::Bounds>;
}

impl Bounded for Gd<Shape2D> {
    type Bounds = Rect2;

    fn bounds(self) -> Option<Rect2> {
        Some(self.get_rect())
    }
}

impl Bounded for Gd<Shape3D> {
    type Bounds = Aabb;

    fn bounds(self) -> Option<Aabb> {
        bounds_of(self)
    }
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
