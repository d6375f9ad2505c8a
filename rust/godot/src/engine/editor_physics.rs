//! Physics in the editor, which answers queries but never takes a step.

use glam::Affine3A;
use godot::prelude::*;

use super::dimension::{either, in_dimension};
use super::{ByDimension, Dimension, EngineTransform};

/// Lets queries meet the shapes that were added to a body after it was placed, as a tile map's are.
pub(super) fn flush_shapes(dimension: Dimension) {
    in_dimension!(dimension, {
        // Godot's own physics files them in its next step, or before any body's velocity is set this way.
        let mut server = PhysicsServer::singleton();
        let body = server.body_create();
        server.body_set_axis_velocity(body, Vector::ZERO);
        server.free_rid(body);
    });
}

/// Brings each kinematic body under `root` to its node. It would get there only in the next step.
pub fn sync_kinematic_bodies(root: &Gd<Node>, dimension: Dimension) {
    for kind in ["AnimatableBody", "CharacterBody", "RigidBody"] {
        let found = root.find_children_ex("*").type_(&format!("{kind}{}", dimension.suffix())).owned(false).done();
        in_dimension!(dimension, {
            for body in found.iter_shared().filter_map(|body| body.try_cast::<PhysicsBody>().ok()) {
                teleport(dimension, body.get_rid(), &body.get_global_transform().to_variant());
            }
        });
    }
}

fn teleport(dimension: Dimension, body: Rid, transform: &Variant) {
    in_dimension!(dimension, {
        let mut server = PhysicsServer::singleton();
        if server.body_get_state(body, BodyState::TRANSFORM) != *transform {
            let mode = server.body_get_mode(body);
            server.body_set_mode(body, BodyMode::STATIC);
            server.body_set_state(body, BodyState::TRANSFORM, transform);
            server.body_set_mode(body, mode);
        }
    });
}

/// The colliders of a node and of those under it, which can be moved with no change to any node. They go back when
/// this is dropped.
pub struct PosedColliders {
    dimension: Dimension,
    /// Each with its transform at rest and its layers.
    bodies: Vec<(Rid, ByDimension<Transform3D, Transform2D>, u32)>,
}

impl PosedColliders {
    pub fn of(node: &Gd<Node>, dimension: Dimension) -> Self {
        let parts = node.find_children_ex("*").owned(false).done();
        let read = |part: Gd<Node>| {
            in_dimension!(dimension, {
                let mut part = part.try_cast::<SpatialNode>().ok()?;
                let rid = match part.clone().try_cast::<PhysicsBody>() {
                    Ok(body) => body.get_rid(),
                    Err(_) if part.is_class("CSGShape3D") => {
                        part.try_call("_get_root_collision_instance", &[]).ok()?.try_to().ok()?
                    }
                    Err(_) => return None,
                };
                let layers = rid.is_valid().then(|| PhysicsServer::singleton().body_get_collision_layer(rid))?;
                Some((rid, ThisDimension(part.get_global_transform()), layers))
            })
        };
        Self { dimension, bodies: parts.iter_shared().chain([node.clone()]).filter_map(read).collect() }
    }

    /// Puts them at a displacement from rest, or with none takes them out of every query's way.
    pub fn displace(&self, displacement: Option<Affine3A>) {
        for (body, rest, layers) in &self.bodies {
            either!(rest, rest => {
                let moved = Transform::from_affine(displacement.unwrap_or_default()) * *rest;
                teleport(self.dimension, *body, &moved.to_variant());
                PhysicsServer::singleton().body_set_collision_layer(*body, displacement.map_or(0, |_| *layers));
            });
        }
    }
}

impl Drop for PosedColliders {
    fn drop(&mut self) {
        self.displace(Some(Affine3A::IDENTITY));
    }
}
