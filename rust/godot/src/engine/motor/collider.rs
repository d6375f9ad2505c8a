//! Asks the physics engine where a body's own shapes can go.

use glam::Vec3;
use godot::classes::{
    PhysicsServer2D, PhysicsServer3D, PhysicsTestMotionParameters2D, PhysicsTestMotionParameters3D,
    PhysicsTestMotionResult2D, PhysicsTestMotionResult3D,
};
use godot::prelude::*;

use super::stairs::SKIN;
use crate::engine::dimension::{either, in_dimension};
use crate::engine::{ByDimension, Dimension, EngineTransform, EngineVector, vec3, vector};

/// Enough for a floor and the walls of a corner.
const MAX_CONTACTS: i32 = 4;
/// A body that is pushed no further than this only touches.
const TOUCH: f32 = 0.005;
const MAX_RECOVERIES: u32 = 4;
/// How far a scaled-down body is swept at a time, and how many times at most.
const SEGMENT_LENGTH: f32 = 0.04;
const MAX_SEGMENTS: u32 = 128;

type MotionTest<Server, Parameters, Result> = (Gd<Server>, Gd<Parameters>, Gd<Result>);

/// One query, reused for every body of a world.
pub struct MotionTester(
    ByDimension<
        MotionTest<PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D>,
        MotionTest<PhysicsServer2D, PhysicsTestMotionParameters2D, PhysicsTestMotionResult2D>,
    >,
);

/// Where a moving body touches something.
#[derive(Clone, Copy)]
pub(super) struct SweepHit {
    pub point: Vec3,
    pub normal: Vec3,
    pub depth: f32,
    pub collider: Option<InstanceId>,
}

/// A body's shapes, turned as they are in this tick.
#[derive(Clone, Copy)]
pub(super) struct Collider {
    pub body: Rid,
    pub basis: Basis,
}

impl MotionTester {
    pub fn new(dimension: Dimension) -> Self {
        let mut query = in_dimension!(
            dimension,
            ThisDimension((PhysicsServer::singleton(), MotionQuery::new_gd(), MotionResult::new_gd()))
        );
        either!(&mut query, (_, parameters, _) => {
            parameters.set_recovery_as_collision_enabled(true);
            parameters.set_collide_separation_ray_enabled(true);
            parameters.set_margin(SKIN / 2.0 * Vector::units());
        });
        if let ByDimension::Three((_, parameters, _)) = &mut query {
            parameters.set_max_collisions(MAX_CONTACTS);
        }
        Self(query)
    }

    /// How far a body gets from `origin`, with any way that it is pushed out of what it overlaps, and whether it touches anything.
    pub(super) fn travel(&mut self, collider: Collider, origin: Vec3, motion: Vec3) -> (Vec3, bool) {
        let scale = if matches!(self.0, ByDimension::Three(_)) { collider.basis.col_b().length() } else { 1.0 };
        if scale > 0.999 || motion == Vec3::ZERO {
            return self.test(collider, origin, motion);
        }
        // For a scaled-down body, Jolt scales the bounds of its motion too, and so sees a hit late or not at all. The
        // motion is tested in short segments, and only the scaled fraction of each result is trusted.
        let way = motion.normalize_or_zero();
        let length = motion.length();
        let mut done = Vec3::ZERO;
        for _ in 0..MAX_SEGMENTS {
            let left = length - done.dot(way);
            let (travel, touches) = self.test(collider, origin + done, way * left.clamp(0.0, SEGMENT_LENGTH));
            if travel.dot(way) * (1.0 - scale) < SKIN / 2.0 && (touches || left < SEGMENT_LENGTH) {
                return (done + travel, touches);
            }
            done += travel * scale;
        }
        (done, false)
    }

    fn test(&mut self, collider: Collider, origin: Vec3, motion: Vec3) -> (Vec3, bool) {
        either!(&mut self.0, (server, parameters, result) => {
            parameters.set_from(EngineTransform::from_core(Transform3D::new(collider.basis, vector(origin))));
            parameters.set_motion(vector(motion));
            let touches = server.body_test_motion_ex(collider.body, &*parameters).result(&*result).done();
            (vec3(result.get_travel()), touches)
        })
    }

    /// Like [`Self::travel`], with the contact that most opposes the motion.
    pub(super) fn sweep(&mut self, collider: Collider, origin: Vec3, motion: Vec3) -> (Vec3, Option<SweepHit>) {
        let (travel, touches) = self.travel(collider, origin, motion);
        let id = |number: u64| InstanceId::try_from_i64(number as i64);
        let hit = match &self.0 {
            _ if !touches => None,
            ByDimension::Three((_, _, result)) => {
                let normal = |index| result.get_collision_normal_ex().collision_index(index).done().to_axes();
                let opposition = |&index: &i32| normal(index).dot(motion);
                let best = (0..result.get_collision_count()).min_by(|a, b| opposition(a).total_cmp(&opposition(b)));
                best.map(|index| SweepHit {
                    point: vec3(result.get_collision_point_ex().collision_index(index).done()),
                    normal: normal(index),
                    depth: result.get_collision_depth_ex().collision_index(index).done(),
                    collider: id(result.get_collider_id_ex().collision_index(index).done()),
                })
            }
            ByDimension::Two((_, _, result)) => Some(SweepHit {
                point: vec3(result.get_collision_point()),
                normal: result.get_collision_normal().to_axes(),
                depth: result.get_collision_depth() / Vector2::units(),
                collider: id(result.get_collider_id()),
            }),
        };
        (travel, hit)
    }

    /// The move that takes a body out of what it overlaps, and how deep it still is after that.
    pub(super) fn recover(&mut self, collider: Collider, origin: Vec3) -> (Vec3, f32) {
        let mut push = Vec3::ZERO;
        let mut depth = 0.0;
        for _ in 0..MAX_RECOVERIES {
            let (travel, hit) = self.sweep(collider, origin + push, Vec3::ZERO);
            push += travel;
            depth = hit.map_or(0.0, |hit| hit.depth);
            if travel.length() < TOUCH {
                break;
            }
        }
        (if push.length() < TOUCH { Vec3::ZERO } else { push }, depth)
    }
}
