//! A convex outline on the ground, with the range of heights that it applies to.

use std::f32::consts::{FRAC_PI_4, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::base::{Bounds, Shift};
use crate::save::{Persist, Reader, Writer, schema};

/// The points `p` for which `normal.dot(p) <= offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HalfPlane {
    pub normal: Vec2,
    pub offset: f32,
    /// Whether it only rounds a corner.
    pub is_bevel: bool,
}

impl HalfPlane {
    /// Negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point.xz()) - self.offset
    }
}

/// All that is within a radius of a point, a segment or a convex polygon in XZ, between two heights.
#[derive(Clone, Debug, PartialEq)]
pub struct Prism {
    points: Vec<Vec2>,
    radius: f32,
    heights: [f32; 2],
    /// In counter-clockwise order.
    planes: Vec<HalfPlane>,
}

impl Prism {
    /// `points` must not be empty, and may wind either way.
    pub fn new(points: Vec<Vec2>, radius: f32, heights: [f32; 2]) -> Self {
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        let turn = edges.clone().map(|(&a, &b)| (a - points[0]).perp_dot(b - points[0])).sum::<f32>().signum();
        let normals = edges.filter_map(|(&a, &b)| ((a - b).perp() * turn).try_normalize());
        let mut angles: Vec<f32> = normals.map(Vec2::to_angle).collect();
        if angles.is_empty() {
            angles.extend([-2.0, -1.0, 0.0, 1.0].map(|quarter| quarter * TAU / 4.0));
        }
        angles.sort_by(f32::total_cmp);
        let mut planes = Vec::new();
        for (index, &angle) in angles.iter().enumerate() {
            let span = angles.get(index + 1).copied().unwrap_or(angles[0] + TAU) - angle;
            let count = (span / FRAC_PI_4 - 0.1).ceil();
            planes.extend((0..count as u32).map(|step| {
                let normal = Vec2::from_angle(angle + span * step as f32 / count);
                let offset = radius + points.iter().map(|point| normal.dot(*point)).fold(f32::MIN, f32::max);
                HalfPlane { normal, offset, is_bevel: step > 0 }
            }));
        }
        Self { points, radius, heights, planes }
    }

    /// A rectangle, given the vectors from its centre to the middles of two sides.
    pub fn rectangle(centre: Vec2, [along, across]: [Vec2; 2], heights: [f32; 2]) -> Self {
        let corners = [along + across, across - along, -along - across, along - across];
        Self::new(corners.map(|corner| centre + corner).into(), 0.0, heights)
    }

    /// The mean of its points, half way up.
    pub fn centre(&self) -> Vec3 {
        let middle = self.points.iter().sum::<Vec2>() / self.points.len() as f32;
        Vec3::new(middle.x, self.heights[0].midpoint(self.heights[1]), middle.y)
    }

    /// The corners of its outline with a margin added, half way up.
    pub fn outline(&self, margin: f32) -> impl Iterator<Item = Vec3> {
        let height = self.heights[0].midpoint(self.heights[1]);
        self.planes.iter().zip(self.planes.iter().cycle().skip(1)).map(move |(a, b)| {
            // Both lines touch the same point, which keeps the sums small far from the origin.
            let way = a.normal + b.normal;
            let vertex = self.points.iter().copied().max_by(|p, q| way.dot(*p).total_cmp(&way.dot(*q)));
            let corner = vertex.unwrap_or_default() + way * (self.radius + margin) / (1.0 + a.normal.dot(b.normal));
            Vec3::new(corner.x, height, corner.y)
        })
    }

    /// The box round it, with a margin added to its outline.
    pub(crate) fn bounds(&self, margin: f32) -> Bounds {
        let reach = Vec2::splat(1.1 * (self.radius + margin));
        let (low, high) =
            self.points.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        let [low, high] = [low - reach, high + reach];
        Bounds::around(&[Vec3::new(low.x, self.heights[0], low.y), Vec3::new(high.x, self.heights[1], high.y)], 0.0)
    }

    pub(crate) fn planes(&self, margin: f32) -> impl Iterator<Item = HalfPlane> + Clone {
        self.planes.iter().map(move |plane| HalfPlane { offset: plane.offset + margin, ..*plane })
    }

    pub(crate) fn spans(&self, height: f32) -> bool {
        (self.heights[0]..=self.heights[1]).contains(&height)
    }

    pub(crate) fn contains(&self, point: Vec3, margin: f32) -> bool {
        self.spans(point.y) && self.planes(margin).all(|plane| plane.distance(point) < 0.0)
    }

    /// Whether a segment passes through it.
    pub(crate) fn meets(&self, [from, to]: [Vec3; 2], margin: f32) -> bool {
        let sides = self.planes(margin).map(|plane| [plane.distance(from), plane.distance(to)]);
        let caps = [[from.y, to.y].map(|y| self.heights[0] - y), [from.y, to.y].map(|y| y - self.heights[1])];
        let (mut enters, mut leaves) = (0.0f32, 1.0f32);
        caps.into_iter().chain(sides).all(|[start, end]| {
            match (start > 0.0, end > 0.0) {
                (true, true) => return false,
                (true, false) => enters = enters.max(start / (start - end)),
                (false, true) => leaves = leaves.min(start / (start - end)),
                (false, false) => {}
            }
            enters < leaves
        })
    }

    /// How far the furthest of its points is from the same point of another. Infinite if their shapes differ.
    pub(crate) fn distance_moved(&self, other: &Self) -> f32 {
        if self.points.len() != other.points.len() {
            return f32::INFINITY;
        }
        let moves = self.points.iter().zip(&other.points).map(|(a, b)| a.distance(*b));
        let heights = [0, 1].map(|end| (self.heights[end] - other.heights[end]).abs());
        moves.chain(heights).fold(0.0, f32::max) + (self.radius - other.radius).abs()
    }

    pub(crate) fn shift(&mut self, shift: &Shift) {
        let centre = self.centre();
        if let Some(transform) = shift.at(centre) {
            let moved = |point: &Vec2| transform.transform_point3(Vec3::new(point.x, centre.y, point.y)).xz();
            let rise = transform.transform_point3(centre).y - centre.y;
            *self = Self::new(self.points.iter().map(moved).collect(), self.radius, self.heights.map(|y| y + rise));
        }
    }
}

impl Persist for Prism {
    type Saved = schema::Prism;

    fn save(&self, _: &mut Writer) -> Self::Saved {
        schema::Prism {
            points: self.points.iter().map(Vec2::to_array).collect(),
            radius: self.radius,
            heights: self.heights,
        }
    }

    fn load(saved: &Self::Saved, _: &Reader) -> Option<Self> {
        let numbers = saved.points.iter().flatten().chain(&saved.heights).chain([&saved.radius]);
        let is_valid = (1..=8).contains(&saved.points.len()) && numbers.into_iter().all(|number| number.abs() < 1e8);
        is_valid.then(|| Self::new(saved.points.iter().copied().map(Vec2::from).collect(), saved.radius, saved.heights))
    }
}
