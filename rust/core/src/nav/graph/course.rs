//! Learns the course of one moving platform by watching it, since only the game knows what moves it.

use glam::Vec3;

use super::platforms::PlatformMotion;

/// A waypoint that has been carried less than this has not moved.
const STILL: f32 = 0.02;
/// A platform that goes faster than this has been put somewhere else, and one that goes slower than this is at rest.
const MAX_SPEED: f32 = 30.0;
const REST_SPEED: f32 = 0.02;
/// Velocity is averaged over about this many seconds, since a tween does not move its node in every tick.
const SMOOTHING_TIME: f32 = 0.05;
/// The cosine of the least change of direction that is a turn.
const TURN: f32 = 0.7;
/// Places this near to each other are one, and this many are remembered.
const SPACING: f32 = 0.5;
const MAX_PLACES: usize = 1024;
/// The longest pause that is expected before any has been seen, and the longest lap that is waited for, in seconds.
const PAUSE: f32 = 6.0;
const MAX_LAP: f32 = 120.0;

/// What has been seen of a platform.
#[derive(Debug, Default)]
pub(super) struct Course {
    pub motion: PlatformMotion,
    pub has_moved: bool,
    /// Whether it got to where it is by moving there, and whether it turned there.
    pub is_steady: bool,
    pub has_turned: bool,
    has_been_seen: bool,
    direction: Vec3,
    /// Each with the time at which it was last there.
    places: Vec<(Vec3, f64)>,
    /// Seconds spent in getting to new places, and since the last.
    exploring_time: f32,
    quiet_time: f32,
    /// The longest that it has taken to come back to a place.
    lap: f32,
}

impl Course {
    /// Notes how far the platform is from its baked place.
    pub fn observe(&mut self, offset: Vec3, now: f64, delta: f32) {
        let velocity = (offset - std::mem::replace(&mut self.motion.offset, offset)) / delta;
        self.has_moved |= offset.length() > STILL;
        self.is_steady = std::mem::replace(&mut self.has_been_seen, true) && velocity.length() < MAX_SPEED;
        self.has_turned = false;
        self.quiet_time += delta;
        if !self.is_steady {
            return;
        }
        self.motion.velocity = self.motion.velocity.lerp(velocity, (delta / SMOOTHING_TIME).min(1.0));
        if velocity.length() > REST_SPEED {
            self.has_turned = std::mem::replace(&mut self.direction, velocity.normalize()).dot(self.direction) < TURN;
        }
        let mut is_new = true;
        for (_, seen_at) in self.places.iter_mut().filter(|(place, _)| place.distance(offset) < SPACING) {
            self.lap = self.lap.max((now - std::mem::replace(seen_at, now)) as f32).min(MAX_LAP);
            is_new = false;
        }
        if is_new && self.places.len() < MAX_PLACES {
            self.places.push((offset, now));
            self.exploring_time += std::mem::take(&mut self.quiet_time).min(PAUSE);
            self.motion.extent = self.places.iter().map(|it| it.0.distance(offset)).fold(self.motion.extent, f32::max);
        }
    }

    /// The offsets at which it has been seen, oldest first.
    pub fn places(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.places.iter().map(|&(place, _)| place)
    }

    pub fn is_at_rest(&self) -> bool {
        self.motion.velocity.length() < REST_SPEED
    }

    /// Whether it may have more to show. It could go all the way back before it does.
    pub fn is_unfinished(&self) -> bool {
        self.quiet_time < PAUSE + self.exploring_time && self.exploring_time < MAX_LAP
    }

    /// How many seconds it may stay away from a place before it is taken to go there no more.
    pub fn patience(&self) -> f32 {
        (2.0 * PAUSE + 2.0 * self.exploring_time.min(MAX_LAP)).max(1.5 * self.lap)
    }
}
