//! Reads a body's collision shapes as rounded boxes.

use glam::{Mat3, Vec3};
use godot::classes::{Shape2D, Shape3D};
use godot::prelude::*;
use wary_core::perception::RoundedBox;

use super::dimension::either;
use super::shape::{Bounded, columns};
use super::{EngineVector, Spatial, vec3};

/// The enabled shapes that a ray can hit, in the body's own space.
pub(super) fn read(node: &Spatial, found: &mut Vec<RoundedBox>) {
    found.clear();
    either!(&node.0, node => {
        let Ok(body) = node.clone().try_cast::<CollisionObject>() else { return };
        let owners = body.get_shape_owners();
        for owner in owners.as_slice().iter().map(|&owner| owner as u32).filter(|&owner| !body.is_shape_owner_disabled(owner)) {
            let placement = body.shape_owner_get_transform(owner);
            for shape in (0..body.shape_owner_get_shape_count(owner)).filter_map(|index| body.shape_owner_get_shape(owner, index)) {
                let class = shape.get_class().to_string();
                let is_round = ["Capsule", "Sphere", "Circle", "Cylinder"].iter().any(|kind| class.starts_with(kind));
                if !class.starts_with("SeparationRay") {
                    found.extend(shape.rounded_box(placement, f32::from(is_round)));
                }
            }
        }
    });
    found.retain(|shape| shape.center.is_finite() && shape.axes.iter().all(|axis| axis.is_finite()));
}

trait Boxed: Bounded {
    fn rounded_box(self, placement: Self::Transform, roundness: f32) -> Option<RoundedBox>;
}

impl Boxed for Gd<Shape3D> {
    fn rounded_box(self, placement: Transform3D, roundness: f32) -> Option<RoundedBox> {
        let [low, high] = self.bounds(Transform3D::IDENTITY, Mat3::IDENTITY)?;
        let own = RoundedBox {
            center: low.midpoint(high),
            axes: Vec3::AXES.map(|axis| axis * (high - low) / 2.0),
            roundness,
        };
        Some(own.placed(columns(placement.basis), vec3(placement.origin)))
    }
}

impl Boxed for Gd<Shape2D> {
    fn rounded_box(self, placement: Transform2D, roundness: f32) -> Option<RoundedBox> {
        // A 2D node's own X is the core's -Z, and its Y the core's X.
        let local = |vector: Vector2| Vec3::new(vector.y, 0.0, -vector.x) / Vector2::units();
        let (rect, half) = (self.get_rect(), self.get_rect().size / 2.0);
        let axes = [local(placement.b * half.y), Vec3::ZERO, local(placement.a * half.x)];
        Some(RoundedBox { center: local(placement * rect.center()), axes, roundness })
    }
}
