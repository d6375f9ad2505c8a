//! The point that a body turns about.

use glam::Vec3;
use godot::prelude::*;
use wary_core::base::BodyShape;

use super::shape::basis_of;
use super::{Dimension, Spatial, vec3, vector};

/// The centre of a body's collision shapes, if that is well to one side of its origin, as with a 2D collider at a
/// sprite's feet. This point follows the path, and the body turns about it.
#[derive(Clone, Copy, Default)]
pub(super) struct Pivot {
    /// In the body's local space.
    local: Vec3,
    is_side_on: bool,
}

impl Pivot {
    /// `center` is the centre of the body's collision shapes, before its scale and rotation.
    pub fn new(node: &Spatial, center: Vec3, shape: &BodyShape) -> Self {
        // A 2D node's local X is the core's -Z, and its Y the core's X.
        let local = if node.dimension() == Dimension::Two { Vec3::new(center.z, 0.0, -center.x) } else { center };
        let pivot = Self { local, is_side_on: shape.is_side_on };
        // A small offset, as from a shield or a snout, is ignored, or the body would wobble as it turns.
        if pivot.offset(basis_of(node)).length() > 0.5 * shape.radius { pivot } else { Self::default() }
    }

    /// The pivot's global position for a body with this transform, at the height of the body's origin.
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
