//! Axis-aligned boxes.

use glam::{Affine3A, Vec3, Vec3A};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub(crate) min: Vec3A,
    pub(crate) max: Vec3A,
}

impl Bounds {
    /// Holds nothing.
    pub const EMPTY: Self = Self { min: Vec3A::MAX, max: Vec3A::MIN };
    /// Holds any point of a level.
    pub const EVERYTHING: Self = Self { min: Vec3A::splat(-1e16), max: Vec3A::splat(1e16) };

    /// The box that holds `points` with `margin` to spare.
    pub fn around(points: &[Vec3], margin: f32) -> Self {
        points.iter().fold(Self::EMPTY, |bounds, &point| {
            let point = Vec3A::from(point);
            bounds.union(Self { min: point - margin, max: point + margin })
        })
    }

    /// The box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Larger by this much on each side.
    #[must_use]
    pub fn grown(self, margin: Vec3) -> Self {
        Self { min: self.min - Vec3A::from(margin), max: self.max + Vec3A::from(margin) }
    }

    /// The box that holds this one after a transform.
    #[must_use]
    pub fn transformed(self, transform: &Affine3A) -> Self {
        if self.is_empty() {
            return self;
        }
        let centre = transform.transform_point3a(self.min.midpoint(self.max));
        let half = transform.matrix3.abs() * (self.max - self.min) / 2.0;
        Self { min: centre - half, max: centre + half }
    }

    /// Its lowest and highest corners.
    pub fn corners(&self) -> [Vec3; 2] {
        [self.min.into(), self.max.into()]
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// Whether they have a point in common.
    pub fn touches(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    pub(crate) fn contains(&self, point: Vec3) -> bool {
        self.touches(&Self { min: point.into(), max: point.into() })
    }

    pub(crate) fn distance_squared(&self, point: Vec3A) -> f32 {
        (point.max(self.min).min(self.max) - point).length_squared()
    }

    /// Whether a segment passes through it.
    pub(crate) fn meets(&self, [from, to]: [Vec3; 2]) -> bool {
        let (from, span) = (Vec3A::from(from), Vec3A::from(to - from));
        let span = Vec3A::select(span.cmpeq(Vec3A::ZERO), Vec3A::splat(1e-12), span);
        let [a, b] = [self.min, self.max].map(|corner| (corner - from) / span);
        !self.is_empty() && a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
    }
}
