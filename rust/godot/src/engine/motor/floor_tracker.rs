//! Tracks whether a character is still on the flat, static floor that its last slide found.

use glam::Vec3;

use super::floor::{FloorContact, rise_along};
use super::stairs::SKIN;
use super::{MotorConfig, MotorContext};
use crate::engine::Character;

/// How far ahead one ray checks the floor, and for how many ticks at most that result is used.
const LOOK_AHEAD: f32 = 0.5;
const MAX_TICKS: f32 = 15.0;
/// A floor is even while it is this near to the plane that the body stands on.
const EVEN: f32 = 0.01;
/// The cosine of the angle within which two normals are those of one plane.
const SAME_PLANE: f32 = 0.9995;

pub(super) struct FloorTracker {
    up: Vec3,
    normal: Vec3,
    gravity: Vec3,
    floor: Option<FloorContact>,
    /// How far the feet are above the floor's plane, if the body stands on that and not on an edge.
    gap: Option<f32>,
    /// Until the next ray.
    ticks_left: u8,
}

impl FloorTracker {
    /// After a slide that has left a body on a floor. What the last ray found still holds on the same plane.
    pub fn new(up: Vec3, normal: Vec3, gravity: Vec3, old: Option<Self>) -> Self {
        match old {
            Some(old) if old.normal.dot(normal) > SAME_PLANE => Self { gravity, ..old },
            old => Self { up, normal, gravity, floor: old.and_then(|old| old.floor), gap: None, ticks_left: 0 },
        }
    }

    /// How far the floor rises over a level step.
    pub fn rise(&self, step: Vec3) -> f32 {
        rise_along(self.normal, step, self.up)
    }

    /// None unless the floor is still, and goes on evenly under a level `step`. Otherwise how far to lift the body.
    pub fn check(
        &mut self,
        body: &Character,
        feet: Vec3,
        step: Vec3,
        config: &MotorConfig,
        context: &mut MotorContext,
    ) -> Option<f32> {
        if self.floor.as_mut().is_some_and(|floor| floor.has_changed(&mut context.floors)) {
            self.ticks_left = 0;
            self.gap = None;
            return None;
        }
        let is_resting = step == Vec3::ZERO;
        if self.ticks_left > 0 && (is_resting || self.gap.is_some()) {
            self.ticks_left -= 1;
            return Some(0.0);
        }
        let up = self.up;
        let radius = config.shape.radius;
        let ticks = (LOOK_AHEAD / step.length()).clamp(1.0, MAX_TICKS).floor();
        let ahead = feet + (step + up * self.rise(step)) * ticks;
        let ends = [ahead + up * 0.1, ahead - up * (config.step_height.max(0.1) + radius)];
        self.floor = FloorContact::find(ends, body.mask(), self.floor.take(), context);
        let floor = self.floor.as_ref()?;

        // On a slope, the middle of a body is above the floor by up to what the slope rises across its widest corner.
        let slope = self.normal.reject_from_normalized(up).length() / self.normal.dot(up).max(0.1);
        let gap = floor.height_of(feet, up);
        let margin = body.safe_margin();
        let is_flush = match self.gap {
            Some(old) => (gap - old).abs() < EVEN,
            None => (-EVEN..EVEN + margin + 1.5 * slope * radius).contains(&gap),
        };
        let is_even = is_flush && floor.contact.normal.dot(self.normal) > SAME_PLANE;
        self.gap = is_even.then(|| self.gap.unwrap_or(gap));
        // A body that rests on an edge still slides now and then, since the ray does not test that edge.
        self.ticks_left = if is_even || is_resting { ticks as u8 - 1 } else { 0 };
        if !is_even || body.gravity() != self.gravity {
            return None;
        }
        // A contact's normal is less exact.
        self.normal = floor.contact.normal;
        // A slide from just outside the body's safe margin costs less than half as much as one from inside it.
        let is_in_margin = slope < 1e-3 && margin <= SKIN && (-0.5 * margin..1.1 * margin).contains(&gap);
        Some(if is_in_margin && !is_resting { 1.5 * margin - gap } else { 0.0 })
    }
}
