//! Drives a rigid body by impulses, so that the physics engine can still throw it about.

use glam::Vec3;
use godot::prelude::*;
use wary_core::locomotion::Gait;

use super::collider::{Collider, SweepHit};
use super::floor::{FloorContact, rise_along};
use super::stairs::StairStepper;
use super::{Momentum, MotorConfig, MotorContext, MoveInput};
use crate::engine::{
    Rigid, Spatial, vec3, vector, {self},
};

/// A floor this near under the body gives it a grip.
const GRIP_DISTANCE: f32 = 0.08;
/// The cosine of the steepest floor.
const FLOOR_COSINE: f32 = 0.7;
/// A change of velocity that is this much larger than gravity makes in one tick is a push, and not friction.
const PUSH: f32 = 1.0;
/// How many ticks a sleeping body goes between looks for its floor.
const REST_TICKS: u8 = 30;
/// How many seconds a tilted body takes to right itself.
const RIGHTING_TIME: f32 = 0.1;

pub(super) struct RigidMotor {
    body: Rigid,
    /// What was added to the wanted velocity in the last tick, to make up for friction.
    boost: Vec3,
    /// The floor under the sleeping body, and the ticks until that is checked again.
    floor: Option<FloorContact>,
    rest_ticks: u8,
    /// Whether it is being placed, with its collisions off. A one-way platform would push it back up.
    is_placed: bool,
}

impl Drop for RigidMotor {
    fn drop(&mut self) {
        if self.is_placed {
            self.body.set_colliding(true);
        }
    }
}

impl RigidMotor {
    pub fn new(body: Rigid) -> Self {
        Self { body, boost: Vec3::ZERO, floor: None, rest_ticks: 0, is_placed: false }
    }

    /// Returns false while the body is frozen, and so must glide.
    pub fn drive(
        &mut self,
        node: &Spatial,
        input: MoveInput,
        config: &MotorConfig,
        momentum: &mut Momentum,
        context: &mut MotorContext,
    ) -> bool {
        let Some(mut transform) = node.transform_in_tree() else { return true };
        let is_placed = input.gait == Gait::Place && config.is_on_graph;
        if std::mem::replace(&mut self.is_placed, is_placed) != is_placed {
            self.body.set_colliding(!is_placed);
        }
        if self.body.is_frozen() {
            return false;
        }
        let start = transform;
        let delta = context.delta;
        let up = config.shape.up();
        let wanted = input.offset / delta;
        let velocity = self.body.velocity();
        let is_idle = config.is_down || (input.offset == Vec3::ZERO && input.basis.is_none());
        if is_idle && self.body.is_sleeping() && self.may_sleep(transform, config, context) {
            *momentum = Momentum::default();
            return true;
        }
        let missing = self.missing_gravity(node, config, velocity - momentum.velocity, delta);
        if config.is_down {
            *momentum = Momentum::steady(velocity + missing);
            if missing != Vec3::ZERO {
                self.body.add_velocity(missing);
            }
            return true;
        }
        transform = config.pivot.turn(transform, input.basis);
        let expected = momentum.velocity;
        // A collision with a wall only removes speed, so that is not a push.
        let is_blocked = velocity.length() <= expected.length() && velocity.dot(expected) >= 0.0;
        let weight = if self.body.has_weight() { self.body.gravity() * delta } else { Vec3::ZERO };
        if velocity.distance(expected) > PUSH + weight.length() && !is_blocked {
            momentum.throw(velocity, config);
        }
        momentum.velocity = velocity;
        let target = match input.gait {
            Gait::Walk if config.has_weight => {
                momentum.leave_link(up);
                let collider = Collider { body: self.body.rid(), basis: transform.basis };
                let stepper =
                    StairStepper { collider, origin: vec3(transform.origin), up, floor_cosine: FLOOR_COSINE, config };
                let (lift, target) = self.walk(&stepper, wanted, expected, momentum, context);
                transform.origin += vector::<Vector3>(up * lift);
                momentum.velocity += missing;
                target + missing
            }
            Gait::Place => {
                transform.origin += vector::<Vector3>(input.offset);
                momentum.carry(Vec3::ZERO);
                -weight
            }
            _ if config.has_weight => {
                momentum.carry(wanted);
                wanted - weight
            }
            _ => {
                momentum.fly(wanted, delta);
                momentum.velocity - weight
            }
        };
        if target.distance(velocity) > 0.01 {
            self.body.add_velocity(target - velocity);
        }
        self.body.spin_upright(config.shape.is_side_on, RIGHTING_TIME);
        if transform != start {
            node.set_transform(transform);
        }
        true
    }

    /// Whether a sleeping body's floor is still there and not moving. If not, it wakes the body, which the engine may
    /// fail to do.
    fn may_sleep(&mut self, transform: Transform3D, config: &MotorConfig, context: &mut MotorContext) -> bool {
        if !config.has_weight {
            return true;
        }
        if self.floor.as_mut().is_none_or(|floor| floor.has_changed(&mut context.floors)) {
            self.rest_ticks = 0;
        }
        if self.rest_ticks > 0 {
            self.rest_ticks -= 1;
            return true;
        }
        let collider = Collider { body: self.body.rid(), basis: transform.basis };
        let origin = vec3(transform.origin);
        let up = config.shape.up();
        let hit = context.tester.sweep(collider, origin, -up * GRIP_DISTANCE).1;
        let is_still =
            |hit: &SweepHit| hit.collider.is_none_or(|floor| self.body.velocity_of_floor(floor) == Vec3::ZERO);
        let Some(hit) = hit.filter(is_still) else {
            self.body.wake();
            return false;
        };
        let ends = [hit.point + up * GRIP_DISTANCE, hit.point - up * GRIP_DISTANCE];
        self.floor = FloorContact::find(ends, config.solid_mask, None, context);
        self.rest_ticks = REST_TICKS;
        true
    }

    /// One tick's gravity for a walker that has none in the engine, unless the game's script has just applied some.
    fn missing_gravity(&self, node: &Spatial, config: &MotorConfig, change: Vec3, delta: f32) -> Vec3 {
        if !config.has_weight || self.body.has_weight() {
            return Vec3::ZERO;
        }
        let weight = engine::gravity_on(node) * delta;
        if change.dot(weight) < 0.5 * weight.length_squared() { weight } else { Vec3::ZERO }
    }

    /// Returns how far to lift the body onto a step, and the velocity to give it.
    fn walk(
        &mut self,
        stepper: &StairStepper,
        wanted: Vec3,
        expected: Vec3,
        momentum: &mut Momentum,
        context: &mut MotorContext,
    ) -> (f32, Vec3) {
        let up = stepper.up;
        let delta = context.delta;
        let velocity = momentum.velocity;
        let floor = context.tester.sweep(stepper.collider, stepper.origin, -up * GRIP_DISTANCE).1;
        let floor_velocity =
            floor.and_then(|hit| hit.collider).map_or(Vec3::ZERO, |floor| self.body.velocity_of_floor(floor));
        let relative = velocity - floor_velocity;
        let is_leaving = |normal: Vec3| momentum.is_falling && relative.dot(normal) > 0.5;
        let Some(floor) = floor.filter(|hit| hit.normal.dot(up) > 0.02 && !is_leaving(hit.normal)) else {
            // A short drop, as from a stair, leaves it under control.
            momentum.is_falling = momentum.is_falling || stepper.descend(context).is_none();
            self.boost = Vec3::ZERO;
            if !momentum.is_thrown {
                momentum.velocity = wanted.reject_from_normalized(up) + momentum.velocity.project_onto_normalized(up);
            }
            return (0.0, momentum.velocity);
        };
        momentum.is_falling = false;
        momentum.is_thrown &= relative.reject_from_normalized(up).length() > 0.1;
        momentum.velocity = relative;
        momentum.walk(wanted, up, delta);
        let level = momentum.velocity;
        let lift = if momentum.is_thrown { None } else { stepper.climb(level * delta, false, context) };
        let is_walking = !momentum.is_thrown && level != Vec3::ZERO;
        let lost = (expected + self.boost - velocity).reject_from_normalized(up).clamp_length_max(PUSH);
        self.boost = if is_walking { lost.project_onto(level) } else { Vec3::ZERO };
        let rise = if lift.is_some() {
            0.0
        } else {
            rise_along(floor.normal, level, up).min(0.0) + relative.dot(up).min(0.0) * f32::from(!is_walking)
        };
        momentum.velocity = floor_velocity + level + up * rise;
        (lift.unwrap_or(0.0), momentum.velocity + self.boost)
    }
}
