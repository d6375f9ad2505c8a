//! Raycasts and shape casts against the level's colliders.

use glam::Vec3;

use super::{BodySize, GraphLimits};
use crate::base::ObjectId;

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

    /// The first hit of a ray that passes through some bodies, and the body that it hits.
    fn ray_past(&mut self, ends: [Vec3; 2], mask: u32, _bodies: &[ObjectId]) -> Option<(SurfaceHit, Option<ObjectId>)> {
        self.ray(ends, mask).map(|hit| (hit, None))
    }

    /// A sweep that passes through some bodies.
    fn sweep_past(&mut self, hull: Hull, ends: [Vec3; 2], mask: u32, _bodies: &[ObjectId]) -> f32 {
        self.sweep(hull, ends, mask)
    }

    /// Whether a body is a platform that has been seen to move.
    fn is_moving_platform(&mut self, _body: ObjectId) -> bool {
        false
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
    /// The moving platforms, and those of them that it passes through, since they will soon be somewhere else.
    platforms: &'a [ObjectId],
    ignored: Vec<ObjectId>,
    /// The platform that is the only ground, if any.
    footing: Option<ObjectId>,
    /// Whether a moving platform is no ground, even though no graph knows of it.
    avoids_platforms: bool,
}

impl<'a> ShapeCaster<'a> {
    pub fn new(colliders: &'a mut dyn StaticColliders, limits: GraphLimits) -> Self {
        Self {
            colliders,
            limits,
            up: limits.up(),
            cost: 0,
            platforms: &[],
            ignored: Vec::new(),
            footing: None,
            avoids_platforms: false,
        }
    }

    /// The same caster, in a level where these bodies move.
    pub fn among(self, platforms: &'a [ObjectId]) -> Self {
        Self { platforms, ignored: platforms.to_vec(), ..self }
    }

    /// Makes these platforms solid, and no others.
    pub(super) fn meet(&mut self, solid: &[ObjectId]) {
        self.ignored.clear();
        self.ignored.extend(self.platforms.iter().filter(|body| !solid.contains(body)));
        self.footing = None;
    }

    /// Makes one platform the only ground, or with none, the fixed level.
    pub(super) fn stand_on(&mut self, platform: Option<ObjectId>) {
        self.meet(platform.as_slice());
        self.footing = platform;
    }

    /// Keeps a body off moving platforms, unless its feet are on one. One that is level now may be gone when it gets there.
    pub(super) fn avoid_platforms(&mut self, feet: Vec3) {
        let under = self.ray_and_body(feet + self.up * 0.3, feet - self.up * 0.5).and_then(|(_, body)| body);
        self.avoids_platforms = under.is_some_and(|body| !self.colliders.is_moving_platform(body));
    }

    /// The first ground from `above` a point to `below` it, if that is a moving platform, and which.
    pub(super) fn platform_at(&mut self, near: Vec3, above: f32, below: f32) -> Option<(ObjectId, Vec3)> {
        if self.platforms.is_empty() {
            return None;
        }
        self.cost += 1;
        let (hit, body) =
            self.colliders.ray_past([near + self.up * above, near - self.up * below], self.limits.mask, &[])?;
        Some((body.filter(|body| self.platforms.contains(body))?, hit.point))
    }

    pub(super) fn ray(&mut self, from: Vec3, to: Vec3) -> Option<SurfaceHit> {
        self.ray_and_body(from, to).map(|(hit, _)| hit)
    }

    fn ray_and_body(&mut self, from: Vec3, to: Vec3) -> Option<(SurfaceHit, Option<ObjectId>)> {
        self.cost += 1;
        self.colliders.ray_past([from, to], self.limits.mask, &self.ignored)
    }

    /// The first ground on the way down from `above` a point to `below` it.
    pub fn floor(&mut self, near: Vec3, above: f32, below: f32) -> Option<GroundPoint> {
        let hit = self.ray_and_body(near + self.up * above, near - self.up * below).filter(|&(_, body)| {
            !(self.avoids_platforms && body.is_some_and(|body| self.colliders.is_moving_platform(body)))
        });
        let (SurfaceHit { point, normal }, _) =
            hit.filter(|&(_, body)| self.footing.is_none() || body == self.footing)?;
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
        self.colliders.sweep_past(hull, [from, to], self.limits.mask, &self.ignored)
    }

    /// Whether there is room for a body with its centre here.
    pub(super) fn fits(&mut self, size: BodySize, flies: bool, centre: Vec3) -> bool {
        self.sweep(size, flies, centre, centre + self.up * 0.002) > 0.0
    }
}
