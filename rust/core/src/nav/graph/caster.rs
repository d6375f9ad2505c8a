//! Raycasts and shape casts against the level's colliders.

use glam::Vec3;

use super::{BodySize, GraphLimits};

/// A body is tried this much smaller than it is, so that one which touches a wall still fits.
const SKIN: f32 = 0.01;

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug)]
pub struct SurfaceHit {
    /// On the surface.
    pub point: Vec3,
    /// The unit vector out of it.
    pub normal: Vec3,
}

/// An upright cylinder, or in a flat world a rectangle or a disc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull {
    /// Its full size.
    pub size: BodySize,
    /// Whether it is the disc.
    pub is_disc: bool,
}

/// The fixed colliders of a world, on some layers. By default there are none.
pub trait StaticColliders {
    /// The first hit of a ray.
    fn ray(&mut self, _ends: [Vec3; 2], _mask: u32) -> Option<SurfaceHit> {
        None
    }

    /// The fraction of the way that a hull's centre can move. It is 0 if the hull does not fit at the start.
    fn sweep(&mut self, _hull: Hull, _ends: [Vec3; 2], _mask: u32) -> f32 {
        1.0
    }
}

/// A point of the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GroundPoint {
    pub point: Vec3,
    /// Its rise for each metre.
    pub slope: f32,
}

/// Casts rays and shapes with a graph's settings, and counts the work.
pub(crate) struct ShapeCaster<'a> {
    colliders: &'a mut dyn StaticColliders,
    pub limits: GraphLimits,
    pub up: Vec3,
    /// The work done so far, in rays.
    pub cost: u32,
}

impl<'a> ShapeCaster<'a> {
    pub fn new(colliders: &'a mut dyn StaticColliders, limits: GraphLimits) -> Self {
        Self { colliders, limits, up: limits.up(), cost: 0 }
    }

    pub(super) fn ray(&mut self, from: Vec3, to: Vec3) -> Option<SurfaceHit> {
        self.cost += 1;
        self.colliders.ray([from, to], self.limits.mask)
    }

    /// The first ground on the way down from `above` a point to `below` it.
    pub fn floor(&mut self, near: Vec3, above: f32, below: f32) -> Option<GroundPoint> {
        let SurfaceHit { point, normal } = self.ray(near + self.up * above, near - self.up * below)?;
        Some(GroundPoint { point, slope: self.limits.level(normal).length() / normal.dot(self.up).max(1e-3) })
    }

    /// Whether nothing stands between two points.
    pub(super) fn is_open(&mut self, from: Vec3, to: Vec3) -> bool {
        // A ray stops at the side of a one-way platform, and a body does not.
        let tiny = BodySize { width: 0.03, height: 0.03 };
        self.ray(from, to).is_none() || (self.limits.is_flat && self.sweep(tiny, true, from, to) == 1.0)
    }

    /// The fraction of the way that the centre of a body can move.
    pub(super) fn sweep(&mut self, size: BodySize, flies: bool, from: Vec3, to: Vec3) -> f32 {
        self.cost += 6;
        let [width, height] = [size.width, size.height].map(|length| (length - SKIN).max(SKIN));
        let hull = Hull { size: BodySize { width, height }, is_disc: flies && self.limits.is_flat };
        self.colliders.sweep(hull, [from, to], self.limits.mask)
    }

    /// Whether there is room for a body with its centre here.
    pub(super) fn fits(&mut self, size: BodySize, flies: bool, centre: Vec3) -> bool {
        self.sweep(size, flies, centre, centre + self.up * 0.002) > 0.0
    }
}
