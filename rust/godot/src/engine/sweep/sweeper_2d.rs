//! Sweeps in 2D, with a body on no layer, which nothing else can meet.

use glam::Vec3;
use godot::classes::physics_server_2d::BodyMode;
use godot::classes::{
    PhysicsServer2D, PhysicsShapeQueryParameters2D, PhysicsTestMotionParameters2D, PhysicsTestMotionResult2D, World2D,
};
use godot::prelude::*;
use wary_core::nav::graph::Hull;

use super::collider_of;
use crate::engine::{EngineVector, vec3, vector};

/// A hull that the engine pushes further than this did not fit, in metres.
const PUSH: f32 = 0.004;
/// How many pixels a one-way platform may lift a hull that passes through it.
const ONE_WAY_PUSH: f32 = 1.5;

pub(super) struct Sweeper2D {
    query: Gd<PhysicsTestMotionParameters2D>,
    result: Gd<PhysicsTestMotionResult2D>,
    /// For what the hull overlaps at its start.
    overlap: Gd<PhysicsShapeQueryParameters2D>,
    space: Rid,
    body: Rid,
    /// The rectangle and the disc.
    shapes: [Rid; 2],
    /// The hull and the mask that the body has been given.
    form: Option<(Hull, u32)>,
}

impl Sweeper2D {
    pub fn new(world: &Gd<World2D>) -> Self {
        let mut server = PhysicsServer2D::singleton();
        let mut query = PhysicsTestMotionParameters2D::new_gd();
        let body = server.body_create();
        let shapes = [server.rectangle_shape_create(), server.circle_shape_create()];
        server.body_set_mode(body, BodyMode::STATIC);
        server.body_set_collision_layer(body, 0);
        server.body_set_space(body, world.get_space());
        query.set_margin(0.001 * Vector2::units());
        query.set_recovery_as_collision_enabled(true);
        let (result, mut overlap) = (PhysicsTestMotionResult2D::new_gd(), PhysicsShapeQueryParameters2D::new_gd());
        overlap.set_margin(query.get_margin());
        Self { query, result, overlap, space: world.get_space(), body, shapes, form: None }
    }

    pub fn ignore(&mut self, collider: Option<Rid>) {
        let ignored = super::with_exclusion(self.query.get_exclude_bodies(), collider);
        self.query.set_exclude_bodies(&ignored);
        self.overlap.set_exclude(&ignored);
    }

    pub fn prepare(&mut self, hull: Hull, mask: u32) {
        let old = self.form.replace((hull, mask));
        if old == self.form {
            return;
        }
        let mut server = PhysicsServer2D::singleton();
        let shape = self.shapes[usize::from(hull.is_disc)];
        let half = Vector2::new(hull.size.width, hull.size.height) * Vector2::units() / 2.0;
        server.shape_set_data(shape, &if hull.is_disc { half.x.to_variant() } else { half.to_variant() });
        if old.is_none_or(|(old, _)| old.is_disc != hull.is_disc) {
            server.body_clear_shapes(self.body);
            server.body_add_shape(self.body, shape);
        }
        server.body_set_collision_mask(self.body, mask);
        self.overlap.set_shape_rid(shape);
        self.overlap.set_collision_mask(mask);
        // Any getter waits for threaded physics to apply the changes above.
        server.body_get_shape_count(self.body);
    }

    /// The fraction of the motion that is free, and the colliders that have a part in ending it.
    pub fn sweep(&mut self, [from, to]: [Vec3; 2]) -> (f32, Vec<(InstanceId, Rid)>) {
        let Self { query, result, overlap, .. } = self;
        let start = Transform2D::IDENTITY.translated(vector(from));
        query.set_from(start);
        query.set_motion(vector(to - from));
        if !PhysicsServer2D::singleton().body_test_motion_ex(self.body, &*query).result(&*result).done() {
            return (1.0, Vec::new());
        }
        let share = result.get_collision_safe_fraction();
        let push = vec3(result.get_travel()) - (to - from) * share;
        let is_lifted = push.x.abs() < 1e-4 && (1e-4..ONE_WAY_PUSH / Vector2::units()).contains(&-push.z);
        // With all the way free, it was only met at the start, where pushes from two sides may cancel.
        let share = if is_lifted || (share < 1.0 && push.length() < PUSH) { share } else { 0.0 };
        let deepest = InstanceId::try_from_i64(result.get_collider_id() as i64).zip(Some(result.get_collider_rid()));
        let mut colliders = Vec::from_iter(deepest);
        // The engine first pushes the hull out of what it starts in, and may name the collider that it was pushed into.
        if share == 0.0
            && let Some(mut state) = PhysicsServer2D::singleton().space_get_direct_state(self.space)
        {
            overlap.set_transform(start);
            colliders.extend(state.intersect_shape(&*overlap).iter_shared().filter_map(collider_of));
        }
        (share, colliders)
    }
}

impl Drop for Sweeper2D {
    fn drop(&mut self) {
        for rid in [self.body].into_iter().chain(self.shapes) {
            PhysicsServer2D::singleton().free_rid(rid);
        }
    }
}
