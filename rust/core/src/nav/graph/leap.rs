//! Jumps and drops: where they leave the ground, and the curve that they follow.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::ground_trace::{GroundTrace, TraceEnd};
use super::{BodySize, GraphLimits, ShapeCaster};

/// How far inside an edge a leap starts, and how far inside one it ends.
const TAKEOFF_MARGIN: f32 = 0.15;
const LANDING_MARGIN: f32 = 0.3;
/// How far from the foot of a wall a leap starts or ends, so that a body clears its top.
const RUN_UP: f32 = 1.2;
/// The widest gap that is crossed by stepping off.
const MAX_DROP_GAP: f32 = 0.5;
const MAX_OBSTACLE_HEIGHT: f32 = 3.0;
/// A long jump is slowed to this speed.
const MAX_SPEED: f32 = 8.0;
/// How many segments approximate the curve when it is swept.
const CHORDS: u32 = 10;

/// The part of a link that is in the air.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leap {
    /// Where the feet leave the ground.
    pub start: Vec3,
    /// Where they land.
    pub end: Vec3,
    /// How far above the start it peaks. 0 for a drop.
    pub apex: f32,
    /// The height that it has to clear.
    pub rise: f32,
    /// The horizontal distance that has no ground.
    pub gap: f32,
}

impl Leap {
    /// The horizontal distance that a body moves before all of it is past the edge that it drops from.
    pub(crate) fn lip(&self, radius: f32, limits: &GraphLimits) -> f32 {
        if self.apex > 0.0 {
            0.0
        } else {
            (TAKEOFF_MARGIN + 0.08 + radius).min(limits.level(self.end - self.start).length())
        }
    }

    /// Where the feet are: from -1 to 0 along the lip, and from 0 to 1 in the air.
    pub(crate) fn point(&self, progress: f32, radius: f32, limits: &GraphLimits) -> Vec3 {
        let (way, run) = limits.level(self.end - self.start).normalize_and_length();
        let (lip, share) = (self.lip(radius, limits), progress.max(0.0));
        let (rising, falling) = self.roots(limits);
        let height = self.apex - (share * (rising + falling) - rising).powi(2);
        self.start + way * (lip * (1.0 + progress.min(0.0)) + (run - lip) * share) + limits.up() * height
    }

    /// How long it is in the air.
    pub(crate) fn duration(&self, limits: &GraphLimits) -> f32 {
        let (rising, falling) = self.roots(limits);
        let run = limits.level(self.end - self.start).length();
        ((rising + falling) * (2.0 / limits.gravity).sqrt()).max(run / MAX_SPEED).max(0.05)
    }

    /// The square roots of the climb to the apex and of the fall from it, which are proportional to their durations.
    fn roots(&self, limits: &GraphLimits) -> (f32, f32) {
        (self.apex.sqrt(), (self.apex - (self.end - self.start).dot(limits.up())).max(0.0).sqrt())
    }
}

/// A leap that might join two ground traces, and how far along each trace its end is.
pub(super) struct LeapCandidate {
    pub leap: Leap,
    pub walks: [f32; 2],
}

/// The leaps from the first trace to the second, easiest first. The traces run toward each other.
pub(super) fn leap_candidates(caster: &mut ShapeCaster, [near, far]: [&GroundTrace; 2]) -> Vec<LeapCandidate> {
    let (up, length) = (caster.up, caster.limits.level(far.at(0.0).point - near.at(0.0).point).length());
    // Distances from the first waypoint: where its ground ends, and where the other's begins.
    let (near_edge, far_edge) = (near.length(), length - far.length());
    let (gap, climb) = ((far_edge - near_edge).max(0.0), (far.last() - near.last()).dot(up));
    let margin = |trace: &GroundTrace, at_edge: f32| if trace.end == TraceEnd::Wall { RUN_UP } else { at_edge };
    let (mut takeoff, mut landing) = (near_edge - margin(near, TAKEOFF_MARGIN), far_edge + margin(far, LANDING_MARGIN));
    if climb > caster.limits.step_height {
        takeoff = takeoff.min(far_edge - RUN_UP);
    } else if climb < -caster.limits.step_height {
        landing = landing.max(near_edge + RUN_UP);
    }
    let walks = [takeoff.max(0.0), (length - landing).max(0.0)];
    let (start, end) = (near.at(walks[0]).point, far.at(walks[1]).point);
    let (climb, run) = ((end - start).dot(up), length - walks[0] - walks[1]);
    let hurdle = if gap > 0.0 && [near.end, far.end].contains(&TraceEnd::Wall) {
        obstacle_top(caster, near.last(), far.last()).map(|top| (top - start).dot(up))
    } else {
        Some(0.0)
    };
    let Some(rise) = hurdle.map(|top| top.max(climb).max(0.0)).filter(|_| run > -0.01) else { return Vec::new() };

    let may_drop = near.end == TraceEnd::Edge && climb < 0.0 && gap <= MAX_DROP_GAP;
    let jumps = [(run / 4.0).clamp(0.5, 1.0), 0.25, 1.3].map(|arch| rise + arch);
    let apexes = may_drop.then_some(0.0).into_iter().chain(jumps);
    apexes.map(|apex| LeapCandidate { leap: Leap { start, end, apex, rise, gap }, walks }).collect()
}

/// A point just above the obstacle between two ground points, unless the obstacle is too high.
fn obstacle_top(caster: &mut ShapeCaster, near: Vec3, far: Vec3) -> Option<Vec3> {
    let (up, across) = (caster.up, caster.limits.level(far - near));
    let over = |height: f32| near + up * ((far - near).dot(up).max(0.0) + height);
    let mut is_open = |height| caster.is_open(over(height), over(height) + across);
    if is_open(0.05) {
        return Some(over(0.0));
    }
    let rough = (1..=6).map(|step| MAX_OBSTACLE_HEIGHT * step as f32 / 6.0).find(|&height| is_open(height + 0.005))?;
    let fine = (1..10).map(|step| rough - 0.5 + 0.05 * step as f32).find(|&height| is_open(height + 0.005));
    Some(over(fine.unwrap_or(rough)))
}

/// Whether a body has room for the whole leap, including the walks from and to the waypoints.
pub(super) fn has_clearance(
    caster: &mut ShapeCaster,
    LeapCandidate { leap, walks }: &LeapCandidate,
    traces: [&GroundTrace; 2],
    size: BodySize,
) -> bool {
    let (radius, limits) = (size.width / 2.0, caster.limits);
    // On a slope, a body stands clear of the point under its middle.
    let legs = 0.03 + radius * traces[0].at(walks[0]).slope.max(traces[1].at(walks[1]).slope);
    let centre = |progress| leap.point(progress, radius, &limits) + limits.up() * (legs + size.height / 2.0);
    let mut last = centre(-1.0);
    let is_clear_in_air = (0..=CHORDS).map(|chord| centre(chord as f32 / CHORDS as f32)).all(|point| {
        let from = std::mem::replace(&mut last, point);
        from == point || caster.sweep(size, false, from, point) == 1.0
    });
    is_clear_in_air
        && traces
            .into_iter()
            .zip(walks)
            .all(|(trace, &walk)| caster.clear_distance(trace, walk, size) >= walk.min(trace.length()))
}

crate::save::persist! {
    Leap as Leap { start, end, apex, rise, gap }
}
