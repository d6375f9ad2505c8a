//! The places that a query starts from.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{ContextPoint, MAX_SAMPLES, Pattern, QueryEnvironment, QueryResult};
use crate::base::Random;
use crate::base::geometry::{bearing, turned};

/// The share of the spacing by which each row is shifted. The golden section spreads any number of rows evenly.
const ROW_STAGGER: f32 = 0.382;

impl Pattern {
    /// About how many places it makes.
    pub fn count(&self, radius: f32) -> f32 {
        match *self {
            Self::Grid { spacing } => (2.0 * (radius / spacing).floor() + 1.0).powi(2),
            Self::Rings { rings, count, .. } => rings as f32 * count as f32,
            Self::Random { count } => count as f32,
            Self::Group(_) => 0.0,
        }
    }

    /// Whether its places must be projected onto the ground.
    pub(super) fn needs_projection(&self) -> bool {
        matches!(self, Self::Grid { .. } | Self::Rings { .. })
    }

    /// Generates the places. None if there would be more than [`MAX_SAMPLES`].
    pub(super) fn places(
        &self,
        [centre, toward]: [ContextPoint; 2],
        radius: f32,
        environment: &mut QueryEnvironment,
        random: &mut Random,
    ) -> Option<Vec<QueryResult>> {
        if self.count(radius) > MAX_SAMPLES as f32 {
            return None;
        }
        let mut places = Vec::with_capacity(self.count(radius) as usize);
        let mut add = |position, object| places.push(QueryResult { position, score: 0.0, object });
        match *self {
            Self::Grid { spacing } => {
                let half = (radius / spacing) as i32;
                // Seen from the side, several rows fall to each floor, and would all give the same places.
                let stagger = if environment.shape.is_side_on { ROW_STAGGER } else { 0.0 };
                for (x, z) in (-half..=half).flat_map(|x| (-half..=half).map(move |z| (x, z))) {
                    let along = z as f32 * stagger;
                    add(centre.ground + Vec3::new(x as f32 + along - along.round(), 0.0, z as f32) * spacing, None);
                }
            }
            Self::Rings { inner, rings, count, angle, .. } => {
                let ahead = bearing(centre.ground, toward.ground).unwrap_or(environment.heading);
                for (ring, step) in (0..rings).flat_map(|ring| (0..count).map(move |step| (ring, step))) {
                    let inward = if rings > 1 { ring as f32 / (rings - 1) as f32 } else { 0.0 };
                    // Whole circles are staggered, to cover more ground.
                    let phase = if angle < TAU || ring % 2 == 1 { 0.5 } else { 0.0 };
                    let way = turned(ahead, angle * ((step as f32 + phase) / count as f32 - 0.5));
                    add(centre.ground + way * (radius - (radius - inner.min(radius)) * inward), None);
                }
            }
            Self::Random { count } => {
                environment.random_places(centre.ground, radius, count, random, |position| add(position, None));
            }
            Self::Group(ref group) => environment.world.group_members(group, &mut |object, position| {
                if position.distance(centre.ground) <= radius && Some(object) != environment.own.body {
                    add(position, Some(object));
                }
            }),
        }
        (places.len() <= MAX_SAMPLES).then_some(places)
    }
}
