//! How an agent's shots fly, and what stops them.

use glam::Vec3;

/// An arc is tested as this many straight lines.
const ARC_SEGMENTS: u32 = 6;
/// A target is led by at most this many seconds, since one that outruns the projectile would be led for ever.
const MAX_LEAD_TIME: f32 = 3.0;

/// The flight of a projectile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ballistics {
    /// Its speed as it is fired, above 0.
    pub speed: f32,
    /// Its acceleration.
    pub gravity: Vec3,
    /// The share of a target's motion that the aim allows for.
    pub lead: f32,
}

/// Of the two arcs that reach a point, the one to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Trajectory {
    #[default]
    Low,
    High,
}

impl Ballistics {
    /// The seconds that it takes to cover an offset. None if that is out of its range.
    fn flight_time(&self, offset: Vec3, trajectory: Trajectory) -> Option<f32> {
        let (half_sum, gravity) = (self.speed.powi(2) + self.gravity.dot(offset), self.gravity.length_squared());
        let root = half_sum + (half_sum.powi(2) - gravity * offset.length_squared()).sqrt();
        let squared = match trajectory {
            Trajectory::Low => 2.0 * offset.length_squared() / root,
            Trajectory::High => 2.0 * root / gravity,
        };
        Some(squared.sqrt()).filter(|time| time.is_normal())
    }

    fn velocity(&self, offset: Vec3, time: f32) -> Vec3 {
        offset / time - self.gravity * time / 2.0
    }
}

/// What an agent attacks with.
#[derive(Clone, Copy, Debug)]
pub struct Weapon {
    /// The physics layers that stop its attacks.
    pub mask: u32,
    /// None for a ray or a blow.
    pub projectile: Option<Ballistics>,
}

impl Weapon {
    /// Whether its attacks go in a straight line.
    pub(crate) fn is_straight(&self) -> bool {
        self.projectile.is_none_or(|projectile| projectile.gravity == Vec3::ZERO)
    }

    /// The first trajectory between two points on which no line `is_stopped`.
    pub(crate) fn find_trajectory(
        &self,
        [from, to]: [Vec3; 2],
        mut is_stopped: impl FnMut(Vec3, Vec3, u32) -> bool,
    ) -> Option<Trajectory> {
        let Some(projectile) = self.projectile.filter(|_| !self.is_straight()) else {
            return (!is_stopped(from, to, self.mask)).then_some(Trajectory::Low);
        };
        [Trajectory::Low, Trajectory::High].into_iter().find(|&trajectory| {
            let Some(time) = projectile.flight_time(to - from, trajectory) else { return false };
            let velocity = projectile.velocity(to - from, time);
            let point = |step: u32| {
                let time = time * step as f32 / ARC_SEGMENTS as f32;
                from + (velocity + projectile.gravity * time / 2.0) * time
            };
            (0..ARC_SEGMENTS).all(|step| !is_stopped(point(step), point(step + 1), self.mask))
        })
    }

    /// Which way to fire at something that is `offset` away and has a velocity. It need not be a unit vector.
    pub(crate) fn aim(&self, offset: Vec3, velocity: Vec3, trajectory: Trajectory) -> Vec3 {
        let Some(projectile) = self.projectile else { return offset };
        let Some(mut time) = projectile.flight_time(offset, trajectory) else {
            // Halfway between the target and straight up is the throw that comes nearest.
            return offset.normalize_or_zero() - projectile.gravity.normalize_or_zero();
        };
        let mut led = offset;
        for _ in 0..4 {
            let next = offset + velocity * projectile.lead * time.min(MAX_LEAD_TIME);
            let Some(next_time) = projectile.flight_time(next, trajectory) else { break };
            (led, time) = (next, next_time);
        }
        projectile.velocity(led, time)
    }
}

crate::save::persist_enum!(Trajectory { 0 Low, 1 High });
