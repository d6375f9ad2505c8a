//! Simulates a straight walk: rays follow the ground, and then the body is swept along over it.

use glam::Vec3;

use super::caster::GroundPoint;
use super::{BodySize, ShapeCaster};

/// The distance between ground samples.
const STRIDE: f32 = 0.2;
/// Lets a step or a slope be exactly at its limit.
const TOLERANCE: f32 = 0.02;
/// How far a swept segment may deviate from the ground that it approximates.
const SMOOTHING: f32 = 0.1;

/// Why a ground trace ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TraceEnd {
    /// It has reached a point directly above or below its goal.
    Complete,
    /// The ground falls away.
    Edge,
    /// Something too high or too steep is in the way.
    Wall,
}

/// The ground along a straight line, for as far as it can be walked.
pub(super) struct GroundTrace {
    /// Its horizontal unit direction.
    pub way: Vec3,
    /// The ground samples, each with its horizontal distance from the first.
    floors: Vec<(f32, GroundPoint)>,
    pub end: TraceEnd,
}

impl GroundTrace {
    /// Its horizontal length.
    pub fn length(&self) -> f32 {
        self.floors[self.floors.len() - 1].0
    }

    /// The ground this far along.
    pub fn at(&self, distance: f32) -> GroundPoint {
        let (passed, floor) = self.floors[self.floors.partition_point(|&(own, _)| own <= distance).max(1) - 1];
        GroundPoint { point: floor.point + self.way * (distance.clamp(0.0, self.length()) - passed), ..floor }
    }

    pub fn last(&self) -> Vec3 {
        self.floors[self.floors.len() - 1].1.point
    }

    /// Each stride, with the horizontal distance at which it starts.
    pub fn strides(&self) -> impl Iterator<Item = (f32, [Vec3; 2])> {
        self.floors.windows(2).map(|pair| (pair[0].0, [pair[0].1.point, pair[1].1.point]))
    }

    /// Its length over the ground.
    pub fn ground_length(&self) -> f32 {
        self.floors.windows(2).map(|pair| pair[0].1.point.distance(pair[1].1.point)).sum()
    }
}

impl ShapeCaster<'_> {
    fn steepest(&self) -> f32 {
        self.limits.max_slope.min(80.0).to_radians().tan() + TOLERANCE
    }

    /// Follows the ground from a point of it toward another point.
    pub(super) fn trace_ground(&mut self, from: Vec3, toward: Vec3) -> GroundTrace {
        let (way, length) = self.limits.level(toward - from).normalize_and_length();
        let (step, steepest, up) = (self.limits.step_height + TOLERANCE, self.steepest(), self.up);
        let knee = step.max(STRIDE * steepest + TOLERANCE);
        // On flat ground, this one ray replaces the forward ray of every stride.
        let hit = self.ray(from + up * knee, from + up * knee + way * length);
        let open_run = hit.map_or(f32::MAX, |hit| (hit.point - from).dot(way));

        let mut trace =
            GroundTrace { way, floors: vec![(0.0, GroundPoint { point: from, slope: 0.0 })], end: TraceEnd::Complete };
        let strides = (length / STRIDE).ceil();
        for stride in 1..=strides as u32 {
            let (passed, last) = trace.floors[trace.floors.len() - 1];
            let distance = length * stride as f32 / strides;
            let next = last.point + way * (distance - passed);
            let is_known_open = distance < open_run && (last.point - from).dot(up).abs() < 0.01;
            if !is_known_open && !self.is_open(last.point + up * knee, next + up * knee) {
                trace.end = TraceEnd::Wall;
                break;
            }
            // A ray may slip through a seam between two floors.
            let Some(floor) = self.floor(next, knee, knee).or_else(|| self.floor(next - way * 0.01, knee, knee)) else {
                trace.end = TraceEnd::Edge;
                trace.floors.extend(self.edge_point(passed, last, way));
                break;
            };
            // A steep face that is no higher than a step, such as a bevel, is stepped over.
            if floor.slope > steepest && stride < strides as u32 {
                continue;
            }
            let (rise, slope) = ((floor.point - last.point).dot(up), floor.slope.min(steepest));
            if rise.abs() > step + STRIDE * slope.max(last.slope) {
                trace.end = if rise > 0.0 { TraceEnd::Wall } else { TraceEnd::Edge };
                break;
            }
            trace.floors.push((distance, GroundPoint { slope, ..floor }));
        }
        trace.floors[0].1.slope = trace.floors.get(1).map_or(0.0, |(_, floor)| floor.slope);
        trace
    }

    /// The last ground before an edge that is within a stride.
    fn edge_point(&mut self, passed: f32, last: GroundPoint, way: Vec3) -> Option<(f32, GroundPoint)> {
        [0.75, 0.5, 0.25].into_iter().find_map(|share| {
            let found = self.floor(last.point + way * STRIDE * share, STRIDE, STRIDE)?;
            (found.slope <= self.steepest()).then_some((passed + STRIDE * share, found))
        })
    }

    /// How far along a trace, up to `limit`, a body of this size has room to walk.
    pub(super) fn clear_distance(&mut self, trace: &GroundTrace, limit: f32, size: BodySize) -> f32 {
        let (origin, up, radius) = (trace.floors[0].1.point, self.up, size.width / 2.0);
        let limit = limit.min(trace.length());
        // The body stands on the highest ground under it, and what is below a step does not stop it.
        let (hull, lift) = self.hull_above_step(size);
        let height_at = |distance: f32| {
            let first = trace.floors.partition_point(|&(own, _)| own < distance - radius);
            let under = trace.floors[first..].iter().take_while(|&&(own, _)| own <= distance + radius);
            let own = trace.at(distance);
            let on_slope = (own.point - origin).dot(up) + radius * own.slope;
            lift + under.map(|(_, floor)| (floor.point - origin).dot(up)).fold(on_slope, f32::max)
        };
        let distances = trace.floors.iter().map(|&(own, _)| own).take_while(|&own| own < limit).chain([limit]);
        let bends = simplify(distances.map(|distance| (distance, height_at(distance))));
        let centre = |(distance, height): (f32, f32)| origin + trace.way * distance + up * height;
        for pair in bends.windows(2) {
            let share = self.sweep(hull, false, centre(pair[0]), centre(pair[1]));
            if share < 1.0 {
                return pair[0].0 + (pair[1].0 - pair[0].0) * share;
            }
        }
        limit
    }

    /// The part of a body that is above a step, and the height of its centre over the feet.
    pub(super) fn hull_above_step(&self, size: BodySize) -> (BodySize, f32) {
        let legs = (self.limits.step_height + TOLERANCE).min(size.height / 2.0);
        (BodySize { height: size.height - legs, ..size }, (size.height + legs) / 2.0)
    }
}

/// Simplifies a polyline of distances and heights, within `SMOOTHING`.
fn simplify(points: impl Iterator<Item = (f32, f32)>) -> Vec<(f32, f32)> {
    let (mut bends, mut slopes) = (Vec::new(), f32::MIN..=f32::MAX);
    for point in points {
        let slope_from = |(distance, height): (f32, f32), shift: f32| (point.1 + shift - height) / (point.0 - distance);
        if bends.len() >= 2 && slopes.contains(&slope_from(bends[bends.len() - 2], 0.0)) {
            bends.pop();
        } else {
            slopes = f32::MIN..=f32::MAX;
        }
        if let Some(&start) = bends.last() {
            slopes = slopes.start().max(slope_from(start, -SMOOTHING))..=slopes.end().min(slope_from(start, SMOOTHING));
        }
        bends.push(point);
    }
    bends
}
