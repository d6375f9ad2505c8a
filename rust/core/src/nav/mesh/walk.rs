//! Moving over the surface: along a straight line, or sliding on its boundary.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::geometry::{in_world, nearest_on_segment_xz};
use super::{Location, NavMesh, Polygon, Portal, STOREY_SLACK};

/// The most polygons that a slide examines, and how many a raycast remembers having visited.
const QUEUE_SIZE: usize = 64;

/// A fixed-size breadth-first queue, which rejects recently queued polygons.
struct PolygonQueue {
    polygons: [u32; QUEUE_SIZE],
    pushed: usize,
    taken: usize,
}

impl PolygonQueue {
    fn new(first: u32) -> Self {
        Self { polygons: [first; QUEUE_SIZE], pushed: 1, taken: 0 }
    }

    /// Returns the slot that the polygon got, if it is new and there is room.
    fn push(&mut self, polygon: u32) -> Option<usize> {
        if self.pushed - self.taken == QUEUE_SIZE || self.polygons[..self.pushed.min(QUEUE_SIZE)].contains(&polygon) {
            return None;
        }
        let slot = self.pushed % QUEUE_SIZE;
        self.polygons[slot] = polygon;
        self.pushed += 1;
        Some(slot)
    }

    /// The next polygon and its slot, unless `limit` have been taken.
    fn pop(&mut self, limit: usize) -> Option<(u32, usize)> {
        let slot = self.taken % QUEUE_SIZE;
        (self.taken < self.pushed.min(limit)).then(|| {
            self.taken += 1;
            (self.polygons[slot], slot)
        })
    }
}

impl NavMesh {
    /// Whether a straight walk from `from` stays on the surface and ends on the storey of `to`.
    /// Links are not taken.
    pub fn walkable_line(&self, from: Location, to: Vec3, layers: u32) -> bool {
        let Some(from) = self.valid_start(from, layers).filter(|_| in_world(to)) else {
            return false;
        };
        let on_its_storey = |end: Location| {
            let excess = (end.point.y - to.y).abs() - STOREY_SLACK;
            excess <= 0.0 || self.locate(to, layers).is_some_and(|n| excess <= n.point.distance(to))
        };
        self.raycast(from, to.xz(), |next| next.layers & layers != 0, on_its_storey).is_some()
    }

    /// Moves over the surface toward a nearby point, sliding along the boundary where that is in
    /// the way. An obstacle smaller than the step may be stepped round. Stays at `from` if `to` is
    /// not finite.
    ///
    /// The height of `to` only chooses between surfaces that both hold it, as on the line between
    /// two flights of stairs. When following a path, give it the height of the next corner.
    #[inline]
    pub fn slide(&self, from: Location, to: Vec3, layers: u32) -> Location {
        if let Some(polygon) = self.polygons.get(from.polygon as usize) {
            let shape = self.shape(polygon);
            if shape.contains(to.xz(), self.tolerance) {
                return Location { polygon: from.polygon, point: shape.lift(to.xz()) };
            }
        }
        match self.valid_start(from, layers) {
            Some(from) if in_world(to) => self.slide_out(from, to, layers),
            _ => from,
        }
    }

    /// A [`slide`](Self::slide) along a path. Where regions overlap, the path may be on a different region from the
    /// body, so a slide that is blocked switches to the other region.
    #[inline]
    pub fn follow(&self, from: Location, to: Vec3, layers: u32) -> Location {
        let slid = self.slide(from, to, layers);
        let miss = (slid.point - to).xz().length() - 0.05 * self.tolerance;
        if miss <= 0.0 {
            return slid;
        }
        self.surface_near(to.with_y(slid.point.y), miss.min(4.0 * self.tolerance), layers).unwrap_or(slid)
    }

    /// Takes the point nearest to `to` among the connected polygons within the circle that has the step as its
    /// diameter. Unlike a raycast, this cannot catch on a vertex through rounding.
    fn slide_out(&self, from: Location, to: Vec3, layers: u32) -> Location {
        let allowed = |next: &Polygon| next.layers & layers != 0;
        let centre = from.point.xz().midpoint(to.xz());
        let half_step = centre.distance(to.xz());
        let radius = half_step + 4.0 * self.tolerance;
        // A miss this small counts as none. It shrinks with the step, or tiny steps would stall.
        let hit = self.tolerance.min(half_step / 2.0).powi(2);
        let mut overlap = 0.0_f32;
        let mut best = ([f32::INFINITY; 3], from);
        let mut queue = PolygonQueue::new(from.polygon);
        while let Some((index, _)) = queue.pop(QUEUE_SIZE) {
            let polygon = self.polygon(index);
            let point = self.shape(polygon).nearest_xz(to.xz());
            let miss = (point - to).xz().length_squared();
            let score = [miss.max(hit), (point.y - to.y).abs(), miss];
            if score < best.0 {
                best = (score, Location { polygon: index, point });
            }
            for portal in self.edge_portals(polygon) {
                let widened = overlap.max(portal.overlap);
                let nearest = nearest_on_segment_xz(portal.left, portal.right, centre).xz();
                if nearest.distance_squared(centre) <= (radius + widened).powi(2) && allowed(self.polygon(portal.to)) {
                    overlap = widened;
                    queue.push(portal.to);
                }
            }
        }
        if queue.pushed > QUEUE_SIZE {
            return self.raycast(from, to.xz(), allowed, |_| true).unwrap_or(best.1);
        }
        best.1
    }

    /// Follows a straight line through `allowed` polygons, to an end for which `accept` is true.
    pub(super) fn raycast(
        &self,
        from: Location,
        to: Vec2,
        allowed: impl Fn(&Polygon) -> bool,
        accept: impl Fn(Location) -> bool,
    ) -> Option<Location> {
        let origin = from.point.xz();
        let (direction, length) = (to - origin).normalize_and_length();
        let line = Line { origin, direction, length, tolerance: self.tolerance };
        let mut slack = 4.0 * self.tolerance;
        // Where the line meets a vertex or runs along an edge, any polygon there may be the one
        // that goes on.
        let mut queue = PolygonQueue::new(from.polygon);
        let mut entered_at = [0.0; QUEUE_SIZE];
        while let Some((index, slot)) = queue.pop(2 * self.polygons.len()) {
            let entered = entered_at[slot];
            let polygon = self.polygon(index);
            if let Some(point) = self.shape(polygon).point_at(to, self.tolerance) {
                let end = Location { polygon: index, point };
                if accept(end) {
                    return Some(end);
                }
            }
            for portal in self.edge_portals(polygon) {
                if let Some([first, last]) = line.touch(portal)
                    && last >= entered - slack.max(portal.overlap)
                    && allowed(self.polygon(portal.to))
                    && let Some(slot) = queue.push(portal.to)
                {
                    slack = slack.max(portal.overlap);
                    entered_at[slot] = first.max(entered);
                }
            }
        }
        None
    }
}

struct Line {
    origin: Vec2,
    direction: Vec2,
    length: f32,
    tolerance: f32,
}

impl Line {
    /// How far along the line it first and last touches a portal; negative behind its origin.
    fn touch(&self, portal: &Portal) -> Option<[f32; 2]> {
        let ends = [portal.left, portal.right].map(|end| end.xz() - self.origin);
        let [a, b] = ends.map(|end| self.direction.perp_dot(end));
        if a.min(b) > self.tolerance || a.max(b) < -self.tolerance {
            return None;
        }
        // The stretch of the portal that is within the tolerance of the line.
        let [start, end] = ends.map(|end| self.direction.dot(end));
        let [one, other] = [(a, start), (b, end)].map(|(offset, along)| {
            let excess = offset - offset.clamp(-self.tolerance, self.tolerance);
            if excess == 0.0 { along } else { along + (end - start) * excess / (a - b) }
        });
        let stretch = [one.min(other), one.max(other)];
        (stretch[0] <= self.length + self.tolerance + portal.overlap).then_some(stretch)
    }
}
