//! The velocity that a body keeps from tick to tick, and how steering gets it back after a push.

use glam::Vec3;
use godot::prelude::*;
use wary_core::save::schema::{
    Vector, {self},
};

use super::MotorConfig;
use crate::support::{check, report};

/// How fast a pushed body that has a grip gets back to the velocity that it wants, in m/s².
const RECOVERY_ACCELERATION: f32 = 12.0;
/// A smaller change of velocity is only rounding.
const ROUNDING: f32 = 1e-3;
/// The fastest that a body goes on down after a link.
const LANDING_SPEED: f32 = 10.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Momentum {
    /// The value at the end of the motor's last tick.
    pub velocity: Vec3,
    /// Whether a push has taken it out of its agent's control.
    pub(super) is_thrown: bool,
    pub(super) is_falling: bool,
    /// Whether a navigation link set the velocity, which must not continue as a jump after the link.
    pub(super) is_carried: bool,
}

impl Momentum {
    /// For a body that is under its agent's control.
    pub fn steady(velocity: Vec3) -> Self {
        Self { velocity, ..Self::default() }
    }

    pub fn to_saved(self) -> schema::Momentum {
        let Self { velocity, is_thrown, is_falling, is_carried } = self;
        schema::Momentum { velocity: Vector(velocity.into()), is_thrown, is_falling, is_carried }
    }

    pub fn from_saved(&schema::Momentum { velocity, is_thrown, is_falling, is_carried }: &schema::Momentum) -> Self {
        Self { velocity: velocity.0.into(), is_thrown, is_falling, is_carried }
    }

    pub fn is_settled(&self) -> bool {
        !self.is_thrown && !self.is_falling
    }

    /// Treats a `velocity` that the game has set since the last tick as a push.
    pub(super) fn detect_push(&mut self, velocity: Vec3, config: &MotorConfig, body: InstanceId) {
        if velocity.abs_diff_eq(self.velocity, ROUNDING) {
            return;
        }
        if check::is_usable(velocity) {
            self.throw(velocity, config);
        } else {
            report::error(body, "its velocity is not finite, and is ignored. Give it a finite velocity.");
        }
    }

    pub(super) fn throw(&mut self, velocity: Vec3, config: &MotorConfig) {
        let up = if config.has_weight { config.shape.up() } else { Vec3::ZERO };
        let change = velocity - self.velocity;
        // A jump straight up leaves the steering alone.
        self.is_thrown |= (change - up * change.dot(up)).length() > ROUNDING;
        self.is_falling |= velocity.dot(up) > ROUNDING && change.dot(up) > ROUNDING;
        self.is_carried = false;
        self.velocity = velocity;
    }

    /// Sets the velocity of a body that has no gravity.
    pub(super) fn fly(&mut self, wanted: Vec3, delta: f32) {
        self.velocity = self.recover_control(self.velocity, wanted, delta);
        self.is_falling = false;
    }

    /// Sets the velocity of a body on a link, which no push disturbs.
    pub(super) fn carry(&mut self, velocity: Vec3) {
        *self = Self { velocity, is_carried: true, ..Self::default() };
    }

    /// Sets the level velocity of a body on a floor.
    pub(super) fn walk(&mut self, wanted: Vec3, up: Vec3, delta: f32) {
        let [level, wanted] = [self.velocity, wanted].map(|velocity| velocity.reject_from_normalized(up));
        self.velocity = self.recover_control(level, wanted, delta);
    }

    /// Sets the velocity of a body in the air. It steers there only if it has not been thrown.
    pub(super) fn fall(&mut self, wanted: Vec3, up: Vec3, gravity: Vec3, delta: f32) {
        self.is_thrown |= gravity.reject_from_normalized(up).length() > 0.01;
        if !self.is_thrown {
            self.velocity = wanted.reject_from_normalized(up) + self.velocity.project_onto_normalized(up);
        } else if gravity == Vec3::ZERO {
            // With nothing to land on, it would otherwise drift for ever.
            self.velocity = self.recover_control(self.velocity, wanted, delta);
        }
        self.velocity += gravity * delta;
    }

    /// Ends a link. Returns whether the body was on one.
    pub(super) fn leave_link(&mut self, up: Vec3) -> bool {
        if self.is_carried {
            let rise = self.velocity.dot(up);
            self.velocity += up * (rise.clamp(-LANDING_SPEED, 0.0) - rise);
        }
        std::mem::take(&mut self.is_carried)
    }

    fn recover_control(&mut self, velocity: Vec3, wanted: Vec3, delta: f32) -> Vec3 {
        self.is_thrown &= velocity.distance(wanted) > RECOVERY_ACCELERATION * delta;
        if self.is_thrown { velocity.move_towards(wanted, RECOVERY_ACCELERATION * delta) } else { wanted }
    }
}
