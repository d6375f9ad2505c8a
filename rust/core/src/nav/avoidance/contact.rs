//! Keeps one tick's step out of other bodies, whatever velocity was planned.

use glam::{Vec3, Vec3Swizzles};

use super::solver::{HalfPlane, solve};
use super::{MAX_NEIGHBOURS, Neighbour, horizontal};
use crate::base::geometry::flat;

/// The gap that a step leaves, so that colliders do not touch.
const SKIN: f32 = 0.02;

/// The horizontal step nearest to `step` that takes a body no further into any neighbour, by sliding round them.
pub(crate) fn slide_past(feet: Vec3, radius: f32, step: Vec3, neighbours: &[Neighbour]) -> Vec3 {
    let mut limits = [HalfPlane::default(); MAX_NEIGHBOURS];
    let mut count = 0;
    for (slot, limit) in limits.iter_mut().zip(limits_on(feet, radius, neighbours)) {
        *slot = limit;
        count += 1;
    }
    horizontal(solve(&limits[..count], step.xz(), flat(step).length()))
}

/// The fraction of a straight step that a body can take before it touches a neighbour.
pub(crate) fn free_share(feet: Vec3, radius: f32, step: Vec3, neighbours: &[Neighbour]) -> f32 {
    const ROUNDING: f32 = 1e-5;
    let share = |limit: HalfPlane| {
        let along = step.xz().dot(limit.normal);
        if along < limit.min_dot - ROUNDING { limit.min_dot / along } else { 1.0 }
    };
    limits_on(feet, radius, neighbours).map(share).fold(1.0, f32::min)
}

fn limits_on(feet: Vec3, radius: f32, neighbours: &[Neighbour]) -> impl Iterator<Item = HalfPlane> {
    neighbours.iter().filter_map(move |other| {
        let toward = (other.position - feet).xz().try_normalize()?;
        Some(HalfPlane { normal: -toward, min_dot: -(other.gap(feet, radius) - SKIN).max(0.0), is_hard: true })
    })
}
