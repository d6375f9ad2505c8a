//! Segments and convex polygons.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// A polygon narrower than this in XZ has no area, and a concavity shallower than this is ignored.
const MIN_WIDTH: f32 = 1e-4;
/// How far a vertex may lie above or below the plane of its polygon.
const FLATNESS: f32 = 5e-3;
/// Far beyond any level, yet small enough for products of coordinates to stay finite.
const WORLD_LIMIT: f32 = 1e8;

/// False for NaN, infinite and absurdly distant points.
pub fn in_world(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(WORLD_LIMIT)).all()
}

/// Positive if `point` is left of the line from `origin` through `toward`, in XZ.
pub fn side(origin: Vec3, toward: Vec3, point: Vec3) -> f32 {
    (toward - origin).xz().perp_dot((point - origin).xz())
}

/// `numerator / denominator` limited to `0..=1`, and 0 in place of NaN.
pub fn fraction(numerator: f32, denominator: f32) -> f32 {
    let ratio = numerator / denominator;
    if ratio > 0.0 { ratio.min(1.0) } else { 0.0 }
}

/// The point of a segment nearest to `point`.
pub fn nearest_on_segment(a: Vec3, b: Vec3, point: Vec3) -> Vec3 {
    let edge = b - a;
    a + edge * fraction(edge.dot(point - a), edge.length_squared())
}

/// The point of a segment nearest to `point` when heights are ignored.
pub fn nearest_on_segment_xz(a: Vec3, b: Vec3, point: Vec2) -> Vec3 {
    let edge = (b - a).xz();
    a + (b - a) * fraction(edge.dot(point - a.xz()), edge.length_squared())
}

/// The edges of a closed outline, starting with the one that ends at the first point.
pub fn edges(points: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    let last = points.last().copied().unwrap_or_default();
    points.iter().scan(last, |from, &to| Some((std::mem::replace(from, to), to)))
}

/// The normal of an outline, twice as long as its area. Points down if it is counter-clockwise.
pub fn area_normal(points: &[Vec3]) -> Vec3 {
    edges(points).map(|(a, b)| (a - points[0]).cross(b - points[0])).sum()
}

/// The plane of a polygon, as a height over XZ.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    slope: Vec2,
    /// Heights are kept within the vertices', since the slope of a sliver is mostly rounding.
    lowest: f32,
    highest: f32,
    /// False if the polygon is a line or a point in XZ.
    pub has_area: bool,
}

/// A counter-clockwise outline and its plane.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub points: &'a [Vec3],
    pub surface: Surface,
}

impl<'a> Shape<'a> {
    /// Fits a plane to at least one point.
    pub fn new(points: &'a [Vec3]) -> Self {
        let normal = area_normal(points);
        let (min, max) = points.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &p| (min.min(p), max.max(p)));
        let has_area = -normal.y > MIN_WIDTH * (max - min).xz().length();
        let surface = Surface {
            slope: if has_area { normal.xz() / -normal.y } else { Vec2::ZERO },
            lowest: min.y,
            highest: max.y,
            has_area,
        };
        Self { points, surface }
    }

    /// Whether the outline can serve as one polygon.
    pub fn is_flat_and_convex(&self) -> bool {
        self.surface.has_area
            && self.points.iter().all(|&point| {
                (self.plane_height(point.xz()) - point.y).abs() <= FLATNESS && self.within(point.xz(), MIN_WIDTH)
            })
    }

    fn plane_height(&self, point: Vec2) -> f32 {
        self.points[0].y + self.surface.slope.dot(point - self.points[0].xz())
    }

    /// The point of the plane over or under `point`.
    pub fn lift(&self, point: Vec2) -> Vec3 {
        let height = self.plane_height(point);
        let height = height.max(self.surface.lowest).min(self.surface.highest);
        Vec3::new(point.x, height, point.y)
    }

    /// Whether `point` is inside the outline with about `inset` to spare. False for NaN.
    pub fn contains(&self, point: Vec2, inset: f32) -> bool {
        self.surface.has_area
            && edges(self.points).all(|(a, b)| {
                let edge = (b - a).xz();
                edge.perp_dot(point - a.xz()) >= inset * edge.abs().element_sum()
            })
    }

    /// Whether `point` is at most `margin` outside the line of every edge.
    fn within(&self, point: Vec2, margin: f32) -> bool {
        edges(self.points).all(|(a, b)| {
            let edge = (b - a).xz();
            let inside = edge.perp_dot(point - a.xz());
            inside >= 0.0 || inside * inside <= margin * margin * edge.length_squared()
        })
    }

    /// The point of the polygon at `point`, if there is one within `margin` in XZ.
    pub fn point_at(&self, point: Vec2, margin: f32) -> Option<Vec3> {
        self.within(point, margin)
            .then(|| self.nearest_xz(point))
            .filter(|nearest| nearest.xz().distance_squared(point) <= margin * margin)
    }

    /// The point of the polygon nearest to `point` when heights are ignored.
    pub fn nearest_xz(&self, point: Vec2) -> Vec3 {
        if self.contains(point, 0.0) {
            return self.lift(point);
        }
        self.best_on_outline(|a, b| {
            let nearest = nearest_on_segment_xz(a, b, point);
            (nearest.xz().distance_squared(point), nearest)
        })
    }

    /// The point of the polygon nearest to `point`.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let slope = self.surface.slope;
        let above = point.y - self.plane_height(point.xz());
        let foot = point.xz() + slope * (above / (1.0 + slope.length_squared()));
        if self.contains(foot, 0.0) {
            return self.lift(foot);
        }
        self.best_on_outline(|a, b| {
            let nearest = nearest_on_segment(a, b, point);
            (nearest.distance_squared(point), nearest)
        })
    }

    fn best_on_outline(&self, candidate: impl Fn(Vec3, Vec3) -> (f32, Vec3)) -> Vec3 {
        let mut best = (f32::INFINITY, self.points[0]);
        for (a, b) in edges(self.points) {
            let next = candidate(a, b);
            if next.0 < best.0 {
                best = next;
            }
        }
        best.1
    }
}
