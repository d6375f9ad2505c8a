//! Simulates a straight walk: rays follow the ground, and then the body is swept along over it.

use glam::Vec3;

use super::probe::Floor;
use super::{Probe, Size};

/// How often the ground is felt.
const STRIDE: f32 = 0.2;
/// Lets a step or a slope be exactly at its limit.
const LEEWAY: f32 = 0.02;
/// How far a swept straight may be from the ground that it stands for.
const SMOOTHING: f32 = 0.1;

/// Why a track goes no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    /// It is under or over its goal.
    Whole,
    /// The ground falls away.
    Edge,
    /// Something too high or too steep is in the way.
    Wall,
}

/// The ground along a straight line, for as far as it can be walked.
pub(super) struct Track {
    /// The level unit vector that it goes along.
    pub way: Vec3,
    /// Each with its level distance from the first.
    floors: Vec<(f32, Floor)>,
    pub end: End,
}

impl Track {
    /// Its level length.
    pub fn length(&self) -> f32 {
        self.floors[self.floors.len() - 1].0
    }

    /// The ground this far along.
    pub fn at(&self, distance: f32) -> Floor {
        let (passed, floor) = self.floors[self.floors.partition_point(|&(own, _)| own <= distance).max(1) - 1];
        Floor { point: floor.point + self.way * (distance.clamp(0.0, self.length()) - passed), ..floor }
    }

    pub fn last(&self) -> Vec3 {
        self.floors[self.floors.len() - 1].1.point
    }

    /// Its length over the ground.
    pub fn walk(&self) -> f32 {
        self.floors.windows(2).map(|pair| pair[0].1.point.distance(pair[1].1.point)).sum()
    }
}

impl Probe<'_> {
    fn steepest(&self) -> f32 {
        self.limits.max_slope.min(80.0).to_radians().tan() + LEEWAY
    }

    /// Follows the ground from a point of it toward another point.
    pub(super) fn trace(&mut self, from: Vec3, toward: Vec3) -> Track {
        let (way, length) = self.limits.level(toward - from).normalize_and_length();
        let (step, steepest, up) = (self.limits.step_height + LEEWAY, self.steepest(), self.up);
        let knee = step.max(STRIDE * steepest + LEEWAY);
        // On level ground, this one ray stands for that of each stride.
        let hit = self.ray(from + up * knee, from + up * knee + way * length);
        let open_run = hit.map_or(f32::MAX, |hit| (hit.point - from).dot(way));

        let mut track = Track { way, floors: vec![(0.0, Floor { point: from, slope: 0.0 })], end: End::Whole };
        let strides = (length / STRIDE).ceil();
        for stride in 1..=strides as u32 {
            let (passed, last) = track.floors[track.floors.len() - 1];
            let distance = length * stride as f32 / strides;
            let next = last.point + way * (distance - passed);
            let is_known_open = distance < open_run && (last.point - from).dot(up).abs() < 0.01;
            if !is_known_open && !self.is_open(last.point + up * knee, next + up * knee) {
                track.end = End::Wall;
                break;
            }
            // A ray may slip through a seam between two floors.
            let Some(floor) = self.floor(next, knee, knee).or_else(|| self.floor(next - way * 0.01, knee, knee)) else {
                track.end = End::Edge;
                track.floors.extend(self.brink(passed, last, way));
                break;
            };
            // A steep face that is no higher than a step, such as a bevel, is stepped over.
            if floor.slope > steepest && stride < strides as u32 {
                continue;
            }
            let (rise, slope) = ((floor.point - last.point).dot(up), floor.slope.min(steepest));
            if rise.abs() > step + STRIDE * slope.max(last.slope) {
                track.end = if rise > 0.0 { End::Wall } else { End::Edge };
                break;
            }
            track.floors.push((distance, Floor { slope, ..floor }));
        }
        track.floors[0].1.slope = track.floors.get(1).map_or(0.0, |(_, floor)| floor.slope);
        track
    }

    /// The last ground before an edge that is within a stride.
    fn brink(&mut self, passed: f32, last: Floor, way: Vec3) -> Option<(f32, Floor)> {
        [0.75, 0.5, 0.25].into_iter().find_map(|share| {
            let found = self.floor(last.point + way * STRIDE * share, STRIDE, STRIDE)?;
            (found.slope <= self.steepest()).then_some((passed + STRIDE * share, found))
        })
    }

    /// How far along a track, up to `most`, a body of this size has room to walk.
    pub(super) fn run(&mut self, track: &Track, most: f32, size: Size) -> f32 {
        let (origin, up, radius) = (track.floors[0].1.point, self.up, size.width / 2.0);
        let most = most.min(track.length());
        // The body stands on the highest ground under it, and what is below a step does not stop it.
        let (hull, lift) = self.legless(size);
        let height_at = |distance: f32| {
            let first = track.floors.partition_point(|&(own, _)| own < distance - radius);
            let under = track.floors[first..].iter().take_while(|&&(own, _)| own <= distance + radius);
            let own = track.at(distance);
            let on_slope = (own.point - origin).dot(up) + radius * own.slope;
            lift + under.map(|(_, floor)| (floor.point - origin).dot(up)).fold(on_slope, f32::max)
        };
        let distances = track.floors.iter().map(|&(own, _)| own).take_while(|&own| own < most).chain([most]);
        let bends = straighten(distances.map(|distance| (distance, height_at(distance))));
        let centre = |(distance, height): (f32, f32)| origin + track.way * distance + up * height;
        for pair in bends.windows(2) {
            let share = self.sweep(hull, false, centre(pair[0]), centre(pair[1]));
            if share < 1.0 {
                return pair[0].0 + (pair[1].0 - pair[0].0) * share;
            }
        }
        most
    }

    /// The part of a body that is above a step, and the height of its centre over the feet.
    pub(super) fn legless(&self, size: Size) -> (Size, f32) {
        let legs = (self.limits.step_height + LEEWAY).min(size.height / 2.0);
        (Size { height: size.height - legs, ..size }, (size.height + legs) / 2.0)
    }
}

/// The few of these distances and heights between which the rest lie nearly straight.
fn straighten(points: impl Iterator<Item = (f32, f32)>) -> Vec<(f32, f32)> {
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
