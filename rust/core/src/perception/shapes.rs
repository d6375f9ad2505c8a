//! A target's real shapes: the points on them that sight tests, and how far they reach toward an observer.

use std::f32::consts::TAU;

use glam::{Mat3, Vec3};

use crate::base::BodyShape;

/// Where the head, the chest and the feet are, from -1 to 1 along the body.
const LANDMARKS: [f32; 3] = [0.8, 0.2, -0.7];
/// How high those are on a body that lies down, as shares of half its thickness.
const LYING_HEIGHTS: [f32; 3] = [0.6, 0.2, -0.2];
/// A body counts as upright while its height is at least this share of its length.
const UPRIGHT: f32 = 0.75;

/// One collision shape, as a box with rounded edges. That is exact for boxes, capsules and spheres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoundedBox {
    /// Its centre.
    pub center: Vec3,
    /// From the centre to three of its faces.
    pub axes: [Vec3; 3],
    /// The radius of its edges, as a share of its shortest axis that has any length.
    pub roundness: f32,
}

impl RoundedBox {
    /// The same shape, turned and scaled, and then moved.
    #[must_use]
    pub fn placed(&self, basis: Mat3, offset: Vec3) -> Self {
        Self { center: basis * self.center + offset, axes: self.axes.map(|axis| basis * axis), ..*self }
    }

    fn lengths(&self) -> impl Iterator<Item = f32> + use<> {
        self.axes.map(Vec3::length).into_iter().filter(|&length| length > 0.0)
    }

    fn rounding(&self) -> f32 {
        self.roundness * self.lengths().reduce(f32::min).unwrap_or(0.0)
    }

    /// The directions and half lengths of the box that is left without the rounding.
    fn core(&self) -> [(Vec3, f32); 3] {
        let rounding = self.rounding();
        self.axes.map(Vec3::normalize_and_length).map(|(way, length)| (way, (length - rounding).max(0.0)))
    }

    fn nearest_in_core(&self, point: Vec3) -> Vec3 {
        let along = |(way, length): (Vec3, f32)| way * (point - self.center).dot(way).max(-length).min(length);
        self.center + self.core().map(along).into_iter().sum::<Vec3>()
    }

    pub(super) fn contains(&self, point: Vec3) -> bool {
        self.nearest_in_core(point).distance(point) <= self.rounding() + 1e-3
    }

    /// A flat shape counts as 2 m high.
    pub(super) fn volume(&self) -> f32 {
        // The share of its box that a ball or a disc fills.
        let round = if self.lengths().count() == 3 { TAU / 12.0 } else { TAU / 8.0 };
        8.0 * self.lengths().product::<f32>() * (1.0 - self.roundness * (1.0 - round))
    }

    /// Its lowest and highest coordinates along a direction.
    fn span(&self, direction: Vec3) -> [f32; 2] {
        let reach =
            self.rounding() + self.core().map(|(way, length)| way.dot(direction).abs() * length).iter().sum::<f32>();
        [-reach, reach].map(|reach| self.center.dot(direction) + reach)
    }

    /// The axis that a body's length lies along, pointing up rather than down.
    fn spine(&self, up: Vec3) -> Vec3 {
        let weight = |axis: &Vec3| axis.length() + axis.dot(up).abs() * (1.0 / UPRIGHT - 1.0);
        let spine = self.axes.into_iter().max_by(|a, b| weight(a).total_cmp(&weight(b))).unwrap_or_default();
        if spine.dot(up) < 0.0 { -spine } else { spine }
    }

    /// Half its thickness, upward.
    fn back(&self, up: Vec3) -> Vec3 {
        let spine = self.spine(up).normalize_or_zero();
        let [low, high] = self.span(up);
        up * if spine.dot(up) < 0.1 { (high - low) / 2.0 } else { 0.0 }
    }
}

/// Three points inside some shapes: the head, chest and feet, or seen from above, points round the middle.
pub fn sample_points(shapes: &[RoundedBox], bounds: &BodyShape) -> [Vec3; 3] {
    let size = |shape: &&RoundedBox| shape.lengths().product::<f32>();
    let Some(main) = shapes.iter().max_by(|a, b| size(a).total_cmp(&size(b))) else { return bounds.sample_points() };
    if bounds.height == 0.0 {
        return [0, 1, 2].map(|index| ring_point(&shapes[index * shapes.len() / 3], index));
    }

    let (up, spine) = (bounds.up(), main.spine(bounds.up()));
    let is_upright = shapes.len() > 1 && bounds.height >= 2.0 * UPRIGHT * spine.length();
    let along = if is_upright { up } else { spine.normalize_or(up) };
    let spans = shapes.iter().map(|shape| shape.span(along));
    let [low, high] = spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
    [0, 1, 2].map(|index| {
        let wanted = low.midpoint(high) + LANDMARKS[index] * (high - low) / 2.0;
        let on_spine = |shape: &RoundedBox| {
            let spine = shape.spine(up);
            let share = (wanted - shape.center.dot(along)) / spine.dot(along);
            let share = if spine.dot(along).abs() > 1e-3 { share.clamp(-LANDMARKS[0], LANDMARKS[0]) } else { 0.0 };
            shape.center + spine * share + shape.back(up) * LYING_HEIGHTS[index]
        };
        let error = |point: &Vec3| (point.dot(along) - wanted).abs();
        // The main shape comes first, and so wins a tie.
        let points = [main].into_iter().chain(shapes).map(on_spine);
        points.reduce(|best, point| if error(&point) < error(&best) - 1e-3 { point } else { best }).unwrap_or_default()
    })
}

/// One of three points round the middle of a flat shape.
fn ring_point(shape: &RoundedBox, index: usize) -> Vec3 {
    let [side, _, ahead] = shape.axes;
    // A circle's points do not turn with it.
    let is_circle = shape.roundness == 1.0 && (side.length() - ahead.length()).abs() < 1e-3;
    let [side, ahead] = if is_circle { [Vec3::X, Vec3::Z].map(|way| way * side.length()) } else { [side, ahead] };
    let (sin, cos) = (index as f32 * TAU / 3.0).sin_cos();
    shape.center - 0.6 * (ahead * cos + side * sin)
}

/// How far a target's surface is from its position, on the side that faces an observer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    /// Toward the observer, on the level.
    radius: f32,
    /// Its lowest and highest points there.
    heights: [f32; 2],
}

impl Extent {
    /// Of a body whose shapes are not known.
    pub fn of_bounds(bounds: &BodyShape, observer: &BodyShape) -> Self {
        let heights = match bounds.up() == observer.up() {
            true => [bounds.sole, bounds.sole + bounds.height],
            false => [-bounds.radius, bounds.radius],
        };
        Self { radius: bounds.radius, heights }
    }

    /// Of the nearest of some shapes, for an observer whose origin is `offset` from the target's position.
    pub fn toward(shapes: &[RoundedBox], observer: &BodyShape, offset: Vec3) -> Option<Self> {
        let (up, feet) = (observer.up(), observer.feet(offset));
        let on_axis = |point: Vec3| feet + up * (point - feet).dot(up).min(observer.height).max(0.0);
        let extents = shapes.iter().map(|shape| {
            let nearest = shape.nearest_in_core(on_axis(shape.nearest_in_core(on_axis(shape.center))));
            let gap = (nearest - offset).reject_from_normalized(up).length() - shape.rounding();
            Self { radius: offset.reject_from_normalized(up).length() - gap, heights: shape.span(up) }
        });
        extents.min_by(|a, b| a.gap(observer, offset).total_cmp(&b.gap(observer, offset)))
    }

    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// How far above the target's position a share of its height is.
    pub fn height_at(&self, share: f32) -> f32 {
        self.heights[0] + share * (self.heights[1] - self.heights[0])
    }

    /// The distance between the target's surface and that of an observer whose origin is `offset` from it.
    pub fn gap(&self, observer: &BodyShape, offset: Vec3) -> f32 {
        let level = offset.reject_from_normalized(observer.up()).length() - observer.radius - self.radius;
        level.max(0.0).hypot(self.height_gap(observer, offset))
    }

    /// How far the target is above the observer's head, or below its feet.
    pub fn height_gap(&self, observer: &BodyShape, offset: Vec3) -> f32 {
        let feet = observer.feet(offset).dot(observer.up());
        (self.heights[0] - feet - observer.height).max(feet - self.heights[1]).max(0.0)
    }
}

crate::save::persist! {
    Extent as Extent { radius, heights }
}
