//! A bake as it is saved with a scene: a version byte, and then [`StoredBake`] in the postcard format.
//!
//! Its points are in the graph's own space, so that a level can be placed anywhere.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{BakedGraph, GraphLimits, LinkKind};

const VERSION: u8 = 1;
/// A waypoint that has moved less than this has not moved.
const MOVE_TOLERANCE: f32 = 0.01;

/// A bake, and what it was made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredBake {
    /// The mask and the kinds, and then the range, the step and the slope.
    limits: ([u32; 2], [f32; 3]),
    waypoints: Vec<Vec3>,
    baked: BakedGraph,
}

fn baked_limits(limits: &GraphLimits) -> ([u32; 2], [f32; 3]) {
    ([limits.mask, limits.kinds], [limits.range, limits.step_height, limits.max_slope])
}

impl BakedGraph {
    fn points_mut(&mut self) -> impl Iterator<Item = &mut Vec3> {
        let places = self.places.iter_mut().flat_map(|place| place.ground.iter_mut().chain([&mut place.air]));
        places.chain(
            self.links.iter_mut().flat_map(|link| &mut link.leap).flat_map(|leap| [&mut leap.start, &mut leap.end]),
        )
    }
}

impl StoredBake {
    /// Stores a bake of these waypoints, which are in world space.
    pub fn new(
        mut baked: BakedGraph,
        limits: &GraphLimits,
        waypoints: &[Vec3],
        to_local: &dyn Fn(Vec3) -> Vec3,
    ) -> Self {
        baked.points_mut().for_each(|point| *point = to_local(*point));
        baked.links.sort_by_key(|link| (link.ends, link.kind as u32));
        Self { limits: baked_limits(limits), waypoints: waypoints.iter().copied().map(to_local).collect(), baked }
    }

    /// The bake in world space. None if the waypoints or the limits have changed since it was made.
    pub fn to_world(
        &self,
        limits: &GraphLimits,
        waypoints: &[Vec3],
        to_world: &dyn Fn(Vec3) -> Vec3,
    ) -> Option<BakedGraph> {
        let is_current = self.limits == baked_limits(limits)
            && self.waypoints.len() == waypoints.len()
            && self.waypoints.iter().zip(waypoints).all(|(&old, &new)| to_world(old).distance(new) < MOVE_TOLERANCE);
        let mut baked = is_current.then(|| self.baked.clone())?;
        baked.points_mut().for_each(|point| *point = to_world(*point));
        Some(baked)
    }

    /// The saved form.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, vec![VERSION]).unwrap_or_default()
    }

    /// Reads the saved form. An error completes the sentence "the saved bake is ...".
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, &'static str> {
        match bytes.split_first() {
            Some((&VERSION, rest)) => postcard::from_bytes(rest).ok().and_then(Self::validated).ok_or("damaged"),
            Some((version, _)) if *version > VERSION => Err("from a newer version of Wary"),
            _ => Err("damaged"),
        }
    }

    fn validated(mut self) -> Option<Self> {
        let (count, is_length) = (self.waypoints.len(), |length: f32| (0.0..1e6).contains(&length));
        let has_valid_links = self.baked.links.iter().all(|link| {
            link.ends.iter().all(|&end| (end as usize) < count)
                && [link.cost, link.size.width, link.size.height].into_iter().all(is_length)
                && link.leap.is_some() == matches!(link.kind, LinkKind::Jump | LinkKind::Drop)
                && link.leap.is_none_or(|leap| [leap.apex, leap.rise, leap.gap].into_iter().all(is_length))
        });
        let has_valid_points = self.baked.points_mut().all(|point| point.length() < 1e7);
        (has_valid_links && has_valid_points && self.baked.places.len() == count).then_some(self)
    }
}
