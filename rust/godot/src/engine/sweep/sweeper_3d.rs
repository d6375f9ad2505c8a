//! Sweeps in 3D. A body's motion test would miss what it only grazes, so the shape itself is cast.

use glam::Vec3;
use godot::classes::{CylinderShape3D, PhysicsDirectSpaceState3D, PhysicsServer3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;
use wary_core::nav::graph::Hull;

use super::collider_of;
use crate::engine::vector;

/// How far past where it stopped a hull is put, to find out what stopped it.
const PRESS: f32 = 0.02;

pub(super) struct Sweeper3D {
    state: Option<Gd<PhysicsDirectSpaceState3D>>,
    query: Gd<PhysicsShapeQueryParameters3D>,
    shape: Gd<CylinderShape3D>,
    hull: Option<Hull>,
}

impl Sweeper3D {
    pub fn new(state: Option<Gd<PhysicsDirectSpaceState3D>>) -> Self {
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        let mut shape = CylinderShape3D::new_gd();
        // Jolt rounds a shape's edges by this.
        shape.set_margin(0.001);
        query.set_shape(&shape);
        Self { state, query, shape, hull: None }
    }

    pub fn ignore(&mut self, collider: Option<Rid>) {
        let ignored = super::with_exclusion(self.query.get_exclude(), collider);
        self.query.set_exclude(&ignored);
    }

    pub fn prepare(&mut self, hull: Hull, mask: u32) {
        self.query.set_collision_mask(mask);
        if self.hull.replace(hull) != Some(hull) {
            self.shape.set_radius(hull.size.width / 2.0);
            self.shape.set_height(hull.size.height);
            // Any getter waits for threaded physics to apply the changes above.
            PhysicsServer3D::singleton().shape_get_type(self.shape.get_rid());
        }
    }

    /// The fraction of the motion that is free, and the collider that ends it.
    pub fn sweep(&mut self, [from, to]: [Vec3; 2]) -> (f32, Option<(InstanceId, Rid)>) {
        let Some(state) = &mut self.state else { return (0.0, None) };
        self.query.set_transform(Transform3D::IDENTITY.translated(vector(from)));
        self.query.set_motion(Vector3::ZERO);
        if let Some(hit) = state.intersect_shape_ex(&self.query).max_results(1).done().get(0) {
            return (0.0, collider_of(hit));
        }
        self.query.set_motion(vector(to - from));
        match *state.cast_motion(&self.query).as_slice() {
            [free, touching] if free < 1.0 => {
                let pressed = from.lerp(to, touching) + (to - from).normalize_or_zero() * PRESS;
                self.query.set_transform(Transform3D::IDENTITY.translated(vector(pressed)));
                self.query.set_motion(Vector3::ZERO);
                (free, state.intersect_shape_ex(&self.query).max_results(1).done().get(0).and_then(collider_of))
            }
            _ => (1.0, None),
        }
    }
}
