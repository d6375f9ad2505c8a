//! Finding the point of the mesh nearest to another.

use glam::{Vec3, Vec3Swizzles};

use super::bvh::Bounds;
use super::geometry::in_world;
use super::{Location, NavMesh, STOREY_SLACK};

impl NavMesh {
    /// The nearest point of the regions on `layers`, at any distance.
    ///
    /// `None` if there is no such region, or `point` is not finite.
    pub fn locate(&self, point: Vec3, layers: u32) -> Option<Location> {
        self.nearest_among(point, |polygon| self.polygon(polygon).layers & layers != 0)
    }

    pub(super) fn nearest_among(&self, point: Vec3, allowed: impl Fn(u32) -> bool) -> Option<Location> {
        if !in_world(point) {
            return None;
        }
        let mut best = None;
        let mut least = f32::INFINITY;
        self.index.nearest(point, |polygon| {
            if allowed(polygon) {
                let nearest = self.shape(self.polygon(polygon)).nearest(point);
                let distance = nearest.distance_squared(point);
                if distance < least {
                    least = distance;
                    best = Some(Location { polygon, point: nearest });
                }
            }
            least
        });
        best
    }

    /// The point of the mesh nearest in plan to `point`, if one on its storey is within `miss`.
    pub(super) fn surface_near(&self, point: Vec3, mut miss: f32, layers: u32) -> Option<Location> {
        let mut found = None;
        self.index.touching(&Bounds::around(&[point], STOREY_SLACK), &mut |index| {
            let polygon = self.polygon(index);
            let nearest = self.shape(polygon).nearest_in_plan(point.xz());
            let distance = (nearest - point).xz().length();
            if distance < miss && polygon.layers & layers != 0 && (nearest.y - point.y).abs() <= STOREY_SLACK {
                miss = distance;
                found = Some(Location { polygon: index, point: nearest });
            }
        });
        found
    }

    /// `from` itself if a query on `layers` can start there, or else the nearest place it can.
    pub(super) fn usable(&self, from: Location, layers: u32) -> Option<Location> {
        match self.polygons.get(from.polygon as usize) {
            Some(polygon) if polygon.layers & layers != 0 && in_world(from.point) => Some(from),
            _ => self.locate(from.point, layers),
        }
    }
}
