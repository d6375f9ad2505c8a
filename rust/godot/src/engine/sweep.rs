//! Sweeps a hull through a world as the engine would a real body, so that one-way platforms count rightly.

use glam::Vec3;
use godot::classes::{
    PhysicsServer2D, PhysicsServer3D, PhysicsTestMotionParameters2D, PhysicsTestMotionParameters3D,
    PhysicsTestMotionResult2D, PhysicsTestMotionResult3D,
};
use godot::prelude::*;
use wary_core::waypoints::{Hull, Size};

use super::dimension::{either, in_dimension};
use super::{Dimension, Point, Twin, WorldRef, vec3, vector};

/// A sweep gives up after meeting this many colliders that it may ignore.
const MOST_IGNORED: usize = 32;
/// A hull that the engine pushes further than this did not fit. A one-way platform may lift it a little more.
const PUSH: f32 = 0.004;
const ONE_WAY_PUSH: f32 = 1.5;

type Motion<Query, Result> = (Gd<Query>, Gd<Result>);

/// A body on no layer, which nothing else can meet.
pub(super) struct Sweeper {
    dimension: Dimension,
    motion: Twin<
        Motion<PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D>,
        Motion<PhysicsTestMotionParameters2D, PhysicsTestMotionResult2D>,
    >,
    body: Rid,
    /// With the hull that it has been made into.
    shape: Option<(Rid, Hull)>,
    mask: u32,
    ignored: Array<Rid>,
}

impl Sweeper {
    pub fn new(world: &WorldRef) -> Self {
        let (body, motion) = either!(&world.0, world => {
            let (mut server, mut query) = (PhysicsServer::singleton(), MotionQuery::new_gd());
            let body = server.body_create();
            server.body_set_mode(body, BodyMode::STATIC);
            server.body_set_collision_layer(body, 0);
            server.body_set_collision_mask(body, 0);
            server.body_set_space(body, world.get_space());
            query.set_margin(0.001 * Vector::units());
            query.set_recovery_as_collision_enabled(true);
            (body, Own((query, MotionResult::new_gd())))
        });
        Self { dimension: world.dimension(), motion, body, shape: None, mask: 0, ignored: Array::new() }
    }

    pub fn forget_colliders(&mut self) {
        self.ignored.clear();
        either!(&mut self.motion, (query, _) => query.set_exclude_bodies(&self.ignored));
    }

    /// The share of the way that a hull can go, through whatever `ignores` says yes to.
    pub fn sweep(
        &mut self,
        hull: Hull,
        [from, to]: [Vec3; 2],
        mask: u32,
        mut ignores: impl FnMut(InstanceId) -> bool,
    ) -> f32 {
        self.take_shape(hull);
        if std::mem::replace(&mut self.mask, mask) != mask {
            in_dimension!(self.dimension, PhysicsServer::singleton().body_set_collision_mask(self.body, mask));
        }
        match &mut self.motion {
            Twin::Three((query, _)) => query.set_from(Transform3D::IDENTITY.translated(vector(from))),
            Twin::Two((query, _)) => query.set_from(Transform2D::IDENTITY.translated(vector(from))),
        }
        either!(&mut self.motion, (query, result) => {
            query.set_motion(vector(to - from));
            for _ in 0..MOST_IGNORED {
                if !PhysicsServer::singleton().body_test_motion_ex(self.body, &*query).result(&*result).done() {
                    return 1.0;
                }
                if InstanceId::try_from_i64(result.get_collider_id() as i64).is_some_and(&mut ignores) {
                    self.ignored.push(result.get_collider_rid());
                    query.set_exclude_bodies(&self.ignored);
                    continue;
                }
                let share = result.get_collision_safe_fraction();
                let push = vec3(result.get_travel()) - (to - from) * share;
                let is_lifted = self.dimension == Dimension::Two
                    && push.x.abs() < 1e-4
                    && (1e-4..ONE_WAY_PUSH / Vector::units()).contains(&-push.z);
                // With all the way free, it was only met at the start, where pushes from two sides may cancel.
                return if is_lifted || (share < 1.0 && push.length() < PUSH) { share } else { 0.0 };
            }
            0.0
        })
    }

    fn take_shape(&mut self, hull: Hull) {
        if self.shape.is_some_and(|(_, old)| old == hull) {
            return;
        }
        let (Size { width, height }, scale) = (hull.size, self.dimension.pixels_per_meter());
        let kept = self.shape.take_if(|(_, old)| old.is_disc == hull.is_disc).map(|(shape, _)| shape);
        let (shape, data) = match scale {
            None => (
                kept.unwrap_or_else(|| PhysicsServer3D::singleton().cylinder_shape_create()),
                vdict! { "radius" => width / 2.0, "height" => height }.to_variant(),
            ),
            Some(scale) if hull.is_disc => (
                kept.unwrap_or_else(|| PhysicsServer2D::singleton().circle_shape_create()),
                (width * scale / 2.0).to_variant(),
            ),
            Some(scale) => (
                kept.unwrap_or_else(|| PhysicsServer2D::singleton().rectangle_shape_create()),
                (Vector2::new(width, height) * scale / 2.0).to_variant(),
            ),
        };
        in_dimension!(self.dimension, {
            let mut server = PhysicsServer::singleton();
            server.shape_set_data(shape, &data);
            if kept.is_none() {
                server.body_clear_shapes(self.body);
                server.body_add_shape(self.body, shape);
            }
            self.shape.replace((shape, hull)).into_iter().for_each(|(old, _)| server.free_rid(old));
        });
    }
}

impl Drop for Sweeper {
    fn drop(&mut self) {
        for rid in [self.body].into_iter().chain(self.shape.map(|(shape, _)| shape)) {
            in_dimension!(self.dimension, PhysicsServer::singleton().free_rid(rid));
        }
    }
}
