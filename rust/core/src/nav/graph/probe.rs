//! Questions to the level's colliders.

use glam::Vec3;

use super::{Limits, Size};

/// A body is tried this much smaller than it is, so that one which touches a wall still fits.
const SKIN: f32 = 0.01;

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// On the surface.
    pub point: Vec3,
    /// The unit vector out of it.
    pub normal: Vec3,
}

/// An upright cylinder, or in a flat world a rectangle or a disc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull {
    /// All of it.
    pub size: Size,
    /// Whether it is the disc.
    pub is_disc: bool,
}

/// The fixed colliders of a world, on some layers. By default there are none.
pub trait Solids {
    /// What a ray first meets.
    fn ray(&mut self, _ends: [Vec3; 2], _mask: u32) -> Option<Contact> {
        None
    }

    /// The share of the way that a hull's centre can go. It is 0 if the hull does not fit at the start.
    fn sweep(&mut self, _hull: Hull, _ends: [Vec3; 2], _mask: u32) -> f32 {
        1.0
    }
}

/// A point of the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Floor {
    pub point: Vec3,
    /// Its rise for each metre.
    pub slope: f32,
}

/// Colliders under a graph's limits, and a count of what has been asked of them.
pub(crate) struct Probe<'a> {
    solids: &'a mut dyn Solids,
    pub limits: Limits,
    pub up: Vec3,
    /// In rays.
    pub cost: u32,
}

impl<'a> Probe<'a> {
    pub fn new(solids: &'a mut dyn Solids, limits: Limits) -> Self {
        Self { solids, limits, up: limits.up(), cost: 0 }
    }

    pub(super) fn ray(&mut self, from: Vec3, to: Vec3) -> Option<Contact> {
        self.cost += 1;
        self.solids.ray([from, to], self.limits.mask)
    }

    /// The first ground on the way down from `above` a point to `below` it.
    pub fn floor(&mut self, near: Vec3, above: f32, below: f32) -> Option<Floor> {
        let Contact { point, normal } = self.ray(near + self.up * above, near - self.up * below)?;
        Some(Floor { point, slope: self.limits.level(normal).length() / normal.dot(self.up).max(1e-3) })
    }

    /// Whether nothing stands between two points.
    pub(super) fn is_open(&mut self, from: Vec3, to: Vec3) -> bool {
        // A ray stops at the side of a one-way platform, and a body does not.
        let speck = Size { width: 0.03, height: 0.03 };
        self.ray(from, to).is_none() || (self.limits.is_flat && self.sweep(speck, true, from, to) == 1.0)
    }

    /// The share of the way that the centre of a body can go.
    pub(super) fn sweep(&mut self, size: Size, flies: bool, from: Vec3, to: Vec3) -> f32 {
        self.cost += 6;
        let [width, height] = [size.width, size.height].map(|length| (length - SKIN).max(SKIN));
        let hull = Hull { size: Size { width, height }, is_disc: flies && self.limits.is_flat };
        self.solids.sweep(hull, [from, to], self.limits.mask)
    }

    /// Whether there is room for a body with its centre here.
    pub(super) fn fits(&mut self, size: Size, flies: bool, centre: Vec3) -> bool {
        self.sweep(size, flies, centre, centre + self.up * 0.002) > 0.0
    }
}
