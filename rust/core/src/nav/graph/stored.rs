//! A bake as it is saved with a scene: a version byte, and then [`Stored`] in the postcard format.
//!
//! Its points are in the graph's own space, so that a level can be placed anywhere.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Baked, Kind, Limits};

const VERSION: u8 = 1;
/// A waypoint that has moved less than this has not moved.
const STILL: f32 = 0.01;

/// A bake, and what it was made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    /// The mask and the kinds, and then the range, the step and the slope.
    limits: ([u32; 2], [f32; 3]),
    waypoints: Vec<Vec3>,
    baked: Baked,
}

fn essence(limits: &Limits) -> ([u32; 2], [f32; 3]) {
    ([limits.mask, limits.kinds], [limits.range, limits.step_height, limits.max_slope])
}

impl Baked {
    fn points_mut(&mut self) -> impl Iterator<Item = &mut Vec3> {
        let places = self.places.iter_mut().flat_map(|place| place.ground.iter_mut().chain([&mut place.air]));
        places.chain(
            self.links.iter_mut().flat_map(|link| &mut link.leap).flat_map(|leap| [&mut leap.start, &mut leap.end]),
        )
    }
}

impl Stored {
    /// Keeps a bake of these waypoints, which are in the world.
    pub fn new(mut baked: Baked, limits: &Limits, waypoints: &[Vec3], to_local: &dyn Fn(Vec3) -> Vec3) -> Self {
        baked.points_mut().for_each(|point| *point = to_local(*point));
        baked.links.sort_by_key(|link| (link.ends, link.kind as u32));
        Self { limits: essence(limits), waypoints: waypoints.iter().copied().map(to_local).collect(), baked }
    }

    /// The bake in the world, unless the waypoints or the limits are no longer those that it was made from.
    pub fn placed(&self, limits: &Limits, waypoints: &[Vec3], to_world: &dyn Fn(Vec3) -> Vec3) -> Option<Baked> {
        let is_current = self.limits == essence(limits)
            && self.waypoints.len() == waypoints.len()
            && self.waypoints.iter().zip(waypoints).all(|(&old, &new)| to_world(old).distance(new) < STILL);
        let mut baked = is_current.then(|| self.baked.clone())?;
        baked.points_mut().for_each(|point| *point = to_world(*point));
        Some(baked)
    }

    /// As it is saved.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, vec![VERSION]).unwrap_or_default()
    }

    /// Reads what was saved, or says what it is instead.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, &'static str> {
        match bytes.split_first() {
            Some((&VERSION, rest)) => postcard::from_bytes(rest).ok().and_then(Self::if_sound).ok_or("damaged"),
            Some((version, _)) if *version > VERSION => Err("from a newer version of Wary"),
            _ => Err("damaged"),
        }
    }

    fn if_sound(mut self) -> Option<Self> {
        let (count, is_length) = (self.waypoints.len(), |length: f32| (0.0..1e6).contains(&length));
        let has_sound_links = self.baked.links.iter().all(|link| {
            link.ends.iter().all(|&end| (end as usize) < count)
                && [link.cost, link.size.width, link.size.height].into_iter().all(is_length)
                && link.leap.is_some() == matches!(link.kind, Kind::Jump | Kind::Drop)
                && link.leap.is_none_or(|leap| [leap.apex, leap.rise, leap.gap].into_iter().all(is_length))
        });
        let has_sound_points = self.baked.points_mut().all(|point| point.length() < 1e7);
        (has_sound_links && has_sound_points && self.baked.places.len() == count).then_some(self)
    }
}
