//! Limits how fast a body gains and loses speed. On a path only the speed is limited, so that no corner is cut.

use glam::Vec3;

use super::{Mobile, Mover};

/// A body brakes before it turns back, which is a turn whose cosine is less than this.
const REVERSAL: f32 = -0.5;
/// A body that has braked for its goal covers the last of the way at this speed.
const CREEP: f32 = 0.05;

impl Mobile<'_> {
    /// The most that the velocity may change in this tick, if there is a limit.
    fn speed_change(&self) -> Option<f32> {
        (self.profile.acceleration > 0.0).then_some(self.profile.acceleration * self.delta)
    }

    /// The highest speed from which the body can stop within a distance.
    pub(super) fn braking_speed(&self, distance: f32) -> f32 {
        // Slowing in whole ticks covers half a tick's travel more than slowing smoothly would.
        self.speed_change().map_or(f32::INFINITY, |change| {
            (0.25 * change * change + 2.0 * self.profile.acceleration * distance.max(0.0)).sqrt() - 0.5 * change
        })
    }

    /// How far the body goes in stopping from its full speed.
    pub(super) fn braking_distance(&self) -> f32 {
        self.speed_change().map_or(0.0, |_| self.speed * self.speed / (2.0 * self.profile.acceleration))
    }
}

impl Mover {
    /// This tick's speed along the path, for a body that would like to go at `share` of its cruising speed.
    pub(super) fn path_speed(&mut self, body: &Mobile, share: f32) -> f32 {
        let mut wanted = self.cruising_speed(body) * share;
        let Some(change) = body.speed_change() else { return wanted };
        if !self.is_chasing(body)
            && let Some(journey) = self.journey(body.now)
        {
            wanted = wanted.min(body.braking_speed(journey.distance_to_stop(body)).max(CREEP));
        }
        let flies = body.network.is_some() && body.profile.can_fly;
        let speed = if flies { self.desired_velocity } else { body.level(self.desired_velocity) }.length();
        wanted.clamp(speed - change, speed + change)
    }

    /// This tick's level velocity, for a body that would like to go at `wanted` and has no path to keep to.
    pub(super) fn accelerate(&self, body: &Mobile, wanted: Vec3) -> Vec3 {
        let change = body.speed_change().filter(|_| body.can_walk());
        change.map_or(wanted, |change| body.level(self.desired_velocity).move_towards(wanted, change))
    }

    /// Whether the body has to brake before it can set out along its path.
    pub(super) fn is_going_the_wrong_way(&mut self, body: &Mobile) -> bool {
        let Some(change) = body.speed_change() else { return false };
        let (way, speed) = body.level(self.desired_velocity).normalize_and_length();
        let course = self.journey(body.now).and_then(|journey| journey.course(body));
        speed > change && course.is_some_and(|course| course.direction.dot(way) < REVERSAL)
    }
}
