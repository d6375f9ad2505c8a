//! A body that the game moves by hand, and that carries what stands on it.

use std::collections::HashSet;

use glam::Vec3;
use godot::classes::{AnimatableBody2D, AnimatableBody3D};
use godot::prelude::*;

use super::dimension::either;
use super::{ByDimension, EngineTransform, Space, StaticGeometry, find, vec3, vector};

/// A point that is fixed to an `AnimatableBody3D` or an `AnimatableBody2D`.
#[derive(Clone, Copy)]
pub struct PlatformPoint {
    pub body: InstanceId,
    local: Vector3,
}

impl PlatformPoint {
    /// What a ray hits first: None for nothing, and otherwise the point, if it is on such a body.
    pub fn on_ray(space: &mut Space, ends: [Vec3; 2], mask: u32) -> Option<Option<Self>> {
        let (hit, collider) = StaticGeometry(space, &HashSet::new()).raycast(ends, mask)?;
        Some(collider.and_then(|body| {
            let transform = transform_of(body).filter(|it| it.basis.determinant() != 0.0)?;
            Some(Self { body, local: transform.affine_inverse() * vector::<Vector3>(hit.point) })
        }))
    }

    /// None if the body has left the tree.
    pub fn position(&self) -> Option<Vec3> {
        transform_of(self.body).map(|transform| vec3(transform * self.local)).filter(|point| point.is_finite())
    }
}

/// Whether a node is such a body.
pub fn is_platform(node: &Gd<Node>) -> bool {
    as_platform(node.clone()).is_some()
}

fn as_platform(node: Gd<Node>) -> Option<ByDimension<Gd<AnimatableBody3D>, Gd<AnimatableBody2D>>> {
    node.try_cast().map(ByDimension::Three).or_else(|node| node.try_cast().map(ByDimension::Two)).ok()
}

/// The physics server's transform, which is the one that rays see. The node's may be a step ahead.
fn transform_of(body: InstanceId) -> Option<Transform3D> {
    either!(as_platform(find::<Node>(body).filter(|node| node.is_inside_tree())?)?, body => {
        let transform = PhysicsServer::singleton().body_get_state(body.get_rid(), BodyState::TRANSFORM);
        transform.try_to::<Transform>().ok().map(EngineTransform::to_core)
    })
}

/// Whether a body is a platform that has moved in the last physics step.
pub(super) fn is_in_motion(body: InstanceId) -> bool {
    find::<Node>(body).and_then(as_platform).is_some_and(|body| {
        either!(body, body => {
            let velocity = PhysicsServer::singleton().body_get_state(body.get_rid(), BodyState::LINEAR_VELOCITY);
            velocity.try_to::<Vector>().is_ok_and(|velocity| vec3(velocity).length() > 0.01)
        })
    })
}
