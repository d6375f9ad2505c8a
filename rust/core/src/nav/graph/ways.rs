//! Where one body can go in a straight line.

use glam::Vec3;

use super::bake::HOVER;
use super::track::End;
use super::{Kind, Probe, Size, Solids, Traveller, WaypointGraph};
use crate::nav::mesh::nearest_on_segment;

/// A goal is on a floor if it is no further above it than this, or sunk no deeper into it.
const HEAD_HEIGHT: f32 = 2.0;
const SUNKEN: f32 = 0.5;
/// How far below something in the air its ground is looked for.
const DEEP: f32 = 30.0;
/// The longest walk that is simulated.
const FURTHEST: f32 = 100.0;
/// A point this near to a link is on it.
const ON_LINK: f32 = 0.15;
/// An anchor is one of this many nearest waypoints, within this many times the graph's range.
pub(super) const MAX_TRIED: usize = 16;
const ANCHOR_RANGE: f32 = 4.0;

/// A network, as one body can travel it now.
pub struct Ways<'a> {
    pub(super) network: &'a WaypointGraph,
    pub(super) who: Traveller,
    pub(super) probe: Probe<'a>,
}

impl<'a> Ways<'a> {
    /// The ways of a network through these colliders.
    pub fn new(network: &'a WaypointGraph, who: Traveller, solids: &'a mut dyn Solids) -> Self {
        Self { network, who, probe: Probe::new(solids, network.limits) }
    }

    /// What has been spent, in rays.
    pub fn cost(&self) -> u32 {
        self.probe.cost
    }

    /// Whether the body, with its feet here, can get to a goal by going straight.
    pub fn is_directly_reachable(&mut self, feet: Vec3, goal: Vec3) -> bool {
        self.straight_to(feet, goal).is_some()
    }

    /// Where the body, with its feet here, stops if it can go straight to a goal.
    pub(crate) fn straight_to(&mut self, feet: Vec3, goal: Vec3) -> Option<Vec3> {
        let from = self.footing(feet)?;
        if self.is_along_a_link([from, goal]) {
            return Some(goal);
        }
        let (to, _) = self.spot(goal).filter(|&(_, is_at)| is_at)?;
        self.reach(from, to)
    }

    /// Whether the body, with its feet here, can go straight to a point of its path.
    pub(crate) fn leads_to(&mut self, feet: Vec3, point: Vec3) -> bool {
        self.footing(feet).and_then(|from| self.reach(from, point)).is_some_and(|end| end.distance(point) < 0.1)
    }

    /// Whether the body, with its feet here, can make a level step and be clear of any edge.
    pub(crate) fn has_room(&mut self, feet: Vec3, step: Vec3) -> bool {
        let (way, length) = step.normalize_and_length();
        let beyond = way * (length + self.who.size.width / 2.0);
        self.footing(feet).is_some_and(|from| (self.approach(from, from + beyond) - from).dot(way) >= length - 1e-3)
    }

    /// The nearest waypoint that the body, with its feet here, can go straight to.
    pub fn anchor(&mut self, feet: Vec3) -> Option<u32> {
        self.footing(feet).and_then(|from| self.anchor_from(from))
    }

    /// Where a path starts for a body with its feet here: for a walker, on the ground that it stands on or falls to.
    pub(super) fn footing(&mut self, feet: Vec3) -> Option<Vec3> {
        if self.who.flies {
            return Some(feet + self.who.middle);
        }
        // A body may stand on a ledge by its rim alone.
        let rim = 0.45 * self.who.size.width;
        let sides = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
        let sides = &sides[..if self.probe.limits.is_flat { 3 } else { 5 }];
        let near = sides.iter().find_map(|&side| self.probe.floor(feet + side * rim, 0.3, 0.3 + rim));
        near.or_else(|| self.probe.floor(feet, 0.0, DEEP)).map(|floor| floor.point)
    }

    /// Where the body would go for a goal, and whether that counts as being at it.
    pub(crate) fn spot(&mut self, goal: Vec3) -> Option<(Vec3, bool)> {
        let up = self.probe.up;
        if self.who.flies {
            let clearance = self.who.size.height / 2.0 + 0.1;
            let hover = if self.probe.limits.is_flat { clearance } else { clearance.max(HOVER) };
            return Some((self.probe.floor(goal, 0.1, clearance).map_or(goal, |floor| floor.point + up * hover), true));
        }
        let floor = self.probe.floor(goal, SUNKEN, DEEP)?.point;
        Some((floor, (goal - floor).dot(up) <= HEAD_HEIGHT))
    }

    /// A place near a point where there is room for the body, if there is one.
    pub(crate) fn room_near(&mut self, point: Vec3, depth: f32) -> Option<Vec3> {
        let spot = match self.who.flies {
            true => self.spot(point)?.0,
            false => self.probe.floor(point, 2.0 * SUNKEN, depth)?.point,
        };
        self.fits(spot).then_some(spot)
    }

    fn fits(&mut self, spot: Vec3) -> bool {
        let (hull, lift) = if self.who.flies { (self.who.size, 0.0) } else { self.probe.legless(self.who.size) };
        self.probe.fits(hull, self.who.flies, spot + self.probe.up * lift)
    }

    fn is_along_a_link(&self, ends: [Vec3; 2]) -> bool {
        let Self { network, who, .. } = *self;
        let starts = network.near(ends[0], network.limits.range + HOVER, who.flies);
        starts.into_iter().flat_map(|start| network.ways_out(start, who)).any(|link| {
            let [a, b] = link.ends.map(|end| network.point(end, who.flies));
            let slack = ON_LINK.min((link.size.width - who.size.width) / 2.0);
            matches!(link.kind, Kind::Walk | Kind::Fly)
                && (b - a).dot(ends[1] - ends[0]) >= 0.0
                && ends.iter().all(|&end| nearest_on_segment(a, b, end).distance(end) <= slack)
        })
    }

    /// Where the body stops if it can go straight from one spot to another. A wall may keep it a little short.
    pub(crate) fn reach(&mut self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let Traveller { size, flies, .. } = self.who;
        let head = if flies { Vec3::ZERO } else { self.probe.up * size.height * 0.9 };
        if self.is_along_a_link([from, to]) {
            return Some(to);
        }
        let is_hopeless = from.distance(to) > FURTHEST || self.network.is_barred([from, to], flies);
        if is_hopeless || !self.probe.is_open(from + head, to + head) {
            return None;
        }
        let slack = size.width.max(if flies { size.height } else { 0.0 }) / 2.0 + 0.05;
        if flies {
            let stop = from.lerp(to, self.probe.sweep(size, true, from, to));
            // A body that meets a wall at a slant stops well short, and then slides along it.
            let slim = Size { width: size.width / 4.0, height: size.height / 4.0 };
            let gap = stop.distance(to);
            let is_near =
                gap <= slack || (gap <= 3.0 * slack && !self.fits(to) && self.probe.sweep(slim, true, stop, to) > 0.5);
            return is_near.then_some(stop);
        }
        let track = self.probe.trace(from, to);
        if track.end != End::Whole || (track.last() - to).dot(self.probe.up).abs() > 0.2 {
            return None;
        }
        let run = self.probe.run(&track, f32::MAX, size);
        (run >= track.length() - slack).then(|| track.at(run).point)
    }

    /// How far the body gets if it goes straight toward a point, keeping back from any edge.
    pub(super) fn approach(&mut self, from: Vec3, toward: Vec3) -> Vec3 {
        let (Traveller { size, flies, .. }, toward) = (self.who, from.move_towards(toward, FURTHEST));
        let end = if flies {
            from.lerp(toward, self.probe.sweep(size, true, from, toward)).move_towards(from, 0.05)
        } else {
            let track = self.probe.trace(from, toward);
            let most = track.length() - if track.end == End::Whole { 0.0 } else { size.width / 2.0 };
            track.at(self.probe.run(&track, most.max(0.0), size)).point
        };
        if self.network.is_barred([from, end], flies) { from } else { end }
    }

    /// The waypoints that are worth trying from or to a spot, nearest first.
    pub(super) fn candidates(&self, spot: Vec3) -> Vec<u32> {
        self.network.near(spot, ANCHOR_RANGE * self.network.limits.range, self.who.flies)
    }

    pub(super) fn anchor_from(&mut self, from: Vec3) -> Option<u32> {
        let (network, who) = (self.network, self.who);
        let mut candidates = self.candidates(from);
        candidates.truncate(4 * MAX_TRIED);
        // One that it could not leave again comes last.
        let (open, dead_ends): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|&waypoint| network.ways_out(waypoint, who).next().is_some());
        if !self.fits(from) {
            // It is a little way into a wall, and must be let out.
            self.who.size.width /= 4.0;
        }
        let mut tried = open.into_iter().take(MAX_TRIED).chain(dead_ends.into_iter().take(MAX_TRIED));
        let anchor = tried.find(|&waypoint| self.reach(from, network.point(waypoint, who.flies)).is_some());
        self.who = who;
        anchor
    }
}
