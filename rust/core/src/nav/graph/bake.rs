//! Finds the links between waypoints, and measures them.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::crossing::{Crossing, Span};
use super::ground_trace::TraceEnd;
use super::{BodySize, GraphLimits, Leap, LinkKind, ShapeCaster, StaticColliders, WaypointLink};
use crate::base::Grid;

/// The smallest and largest bodies that are tried, and a human, whose proportions are tried first.
const MIN_SIZE: BodySize = BodySize { width: 0.12, height: 0.2 };
const HUMAN_SIZE: BodySize = BodySize { width: 0.8, height: 1.8 };
pub(super) const MAX_SIZE: BodySize = BodySize { width: 3.0, height: 4.0 };
/// A large animal. It and a human get leaps of their own, so that they do not take a giant's run-up.
const BEAST_SIZE: BodySize = BodySize { width: 1.7, height: 1.8 };
/// For each of these heights, the leap that admits the widest body is kept too.
const HEIGHTS: [f32; 7] = [MAX_SIZE.height, 2.8, 2.05, 1.55, 1.25, 0.8, 0.4];
/// Another leap is kept only if it admits a body that is this much wider.
const MIN_GAIN: f32 = 0.1;
/// The precision of a link's measured size, which is rounded down.
const RESOLUTION: f32 = 0.04;
/// How far a waypoint may be above its ground.
pub const MAX_ABOVE_GROUND: f32 = 1.5;
/// How far a waypoint may be sunk into its ground.
pub const MAX_BELOW_GROUND: f32 = 0.2;
/// How high flyers pass over what lies on the ground.
pub(super) const HOVER_HEIGHT: f32 = 1.0;
/// What a leap costs besides its length, so that a walk which is not much longer is preferred.
const JUMP_COST: f32 = 2.0;
const DROP_COST: f32 = 0.5;

/// Where a waypoint is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BakedWaypoint {
    /// Where walkers stand, if there is ground near below it.
    pub ground: Option<Vec3>,
    /// Where the middles of flyers pass.
    pub air: Vec3,
    /// Whether it is inside something solid, and so has no links.
    pub is_buried: bool,
}

impl BakedWaypoint {
    /// The point that a flyer or a walker passes through.
    pub fn point(&self, flies: bool) -> Vec3 {
        self.ground.filter(|_| !flies).unwrap_or(self.air)
    }
}

/// The result of a bake.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BakedGraph {
    /// One for each waypoint.
    pub places: Vec<BakedWaypoint>,
    /// The links, in any order.
    pub links: Vec<WaypointLink>,
}

impl BakedGraph {
    /// Tries every pair of waypoints that is within range.
    pub fn new(colliders: &mut dyn StaticColliders, limits: GraphLimits, waypoints: &[Vec3]) -> Self {
        let mut caster = ShapeCaster::new(colliders, limits);
        let places: Vec<BakedWaypoint> =
            waypoints.iter().map(|&position| bake_waypoint(&mut caster, position)).collect();
        let usable = || waypoints.iter().copied().zip(0..).filter(|&(_, index)| !places[index as usize].is_buried);
        let (mut grid, mut links) = (Grid::default(), Vec::new());
        grid.rebuild(usable());
        for (position, first) in usable() {
            grid.within(position, limits.range + 1e-3, |second: u32, _| {
                if first < second {
                    let ends = [first, second];
                    add_links(&mut caster, ends, ends.map(|index| places[index as usize]), &mut links);
                }
            });
        }
        Self { places, links }
    }

    /// Two waypoints that no chain of links joins, ignoring direction, if there are any.
    pub fn disconnected_pair(&self, forced: &[[u32; 2]]) -> Option<[u32; 2]> {
        let usable = (0..self.places.len() as u32).filter(|&index| !self.places[index as usize].is_buried);
        let pairs = self.links.iter().map(|link| link.ends).chain(forced.iter().copied()).map(Vec::from);
        let groups: Vec<_> = usable.clone().map(|index| vec![index]).chain(pairs).collect();
        let (parts, _) = pathfinding::undirected::connected_components::separate_components(&groups);
        let first = usable.clone().next()?;
        usable.clone().find(|other| parts[other] != parts[&first]).map(|other| [first, other])
    }
}

fn bake_waypoint(caster: &mut ShapeCaster, position: Vec3) -> BakedWaypoint {
    let tiny = BodySize { width: 0.04, height: 0.04 };
    let is_free = caster.fits(tiny, true, position + caster.up * 0.03);
    let is_buried = !is_free && !caster.fits(tiny, true, position + caster.up * MAX_BELOW_GROUND);
    let ground = caster
        .floor(position, if is_free { 0.03 } else { MAX_BELOW_GROUND }, MAX_ABOVE_GROUND)
        .map(|floor| floor.point);
    // In a top-down world the "ground" is a wall, so a waypoint that is not right beside it must not move.
    let lowest = if caster.limits.is_flat { MAX_BELOW_GROUND } else { HOVER_HEIGHT };
    let air = ground.filter(|&ground| (position - ground).dot(caster.up) < lowest).map_or(position, |ground| {
        let ceiling = caster.ray(ground + caster.up * 0.05, ground + caster.up * 2.0 * HOVER_HEIGHT);
        ceiling.map_or(ground + caster.up * HOVER_HEIGHT, |ceiling| ceiling.point.midpoint(ground))
    });
    BakedWaypoint { ground, air, is_buried }
}

pub(super) fn is_enabled(caster: &ShapeCaster, kind: LinkKind) -> bool {
    caster.limits.kinds & kind as u32 != 0
}

fn both_ways([a, b]: [u32; 2], kind: LinkKind, size: BodySize, cost: f32) -> [WaypointLink; 2] {
    [[a, b], [b, a]].map(|ends| WaypointLink { ends, kind, size, cost, leap: None })
}

fn add_links(caster: &mut ShapeCaster, ends: [u32; 2], places: [BakedWaypoint; 2], links: &mut Vec<WaypointLink>) {
    let [from, to] = places.map(|place| place.air);
    if let Some(size) = is_enabled(caster, LinkKind::Fly).then(|| flight_clearance(caster, from, to)).flatten() {
        links.extend(both_ways(ends, LinkKind::Fly, size, from.distance(to)));
    }
    if let [Some(from), Some(to)] = places.map(|place| place.ground) {
        add_ground_links(caster, ends, [from, to], links);
    }
}

/// Adds the walks, jumps and drops between two waypoints, both ways.
pub(super) fn add_ground_links(
    caster: &mut ShapeCaster,
    [a, b]: [u32; 2],
    [from, to]: [Vec3; 2],
    links: &mut Vec<WaypointLink>,
) {
    if ![LinkKind::Walk, LinkKind::Jump, LinkKind::Drop].into_iter().any(|kind| is_enabled(caster, kind)) {
        return;
    }
    let out = caster.trace_ground(from, to);
    if out.end == TraceEnd::Complete && (out.last() - to).dot(caster.up).abs() <= MAX_BELOW_GROUND {
        let size = is_enabled(caster, LinkKind::Walk)
            .then(|| largest_fit(|size| caster.clear_distance(&out, f32::MAX, size) == out.length()));
        links.extend(
            size.flatten().into_iter().flat_map(|size| both_ways([a, b], LinkKind::Walk, size, out.ground_length())),
        );
    } else if is_enabled(caster, LinkKind::Jump) || is_enabled(caster, LinkKind::Drop) {
        let (way, length) = caster.limits.level(to - from).normalize_and_length();
        let [near, far] = [Span::trace(caster, from, way, length), Span::trace(caster, to, -way, length)];
        for (ends, points, spans) in [([a, b], [from, to], [&near, &far]), ([b, a], [to, from], [&far, &near])] {
            let crossings = Crossing::all(caster, spans, length);
            let mut leaps = Leaps { ends, points, crossings: &crossings, links: Vec::new() };
            for kind in [LinkKind::Drop, LinkKind::Jump] {
                if is_enabled(caster, kind) {
                    leaps.add_all(caster, kind);
                }
            }
            links.append(&mut leaps.links);
        }
    }
}

fn flight_clearance(caster: &mut ShapeCaster, from: Vec3, to: Vec3) -> Option<BodySize> {
    let is_flat = caster.limits.is_flat;
    let mut fits = |size| caster.sweep(size, true, from, to) == 1.0;
    if !is_flat {
        return largest_fit(fits);
    }
    let [smallest, largest] = [MIN_SIZE, MAX_SIZE].map(|BodySize { width, .. }| BodySize { width, height: width });
    fits(smallest).then(|| grow(smallest, largest, &mut fits))
}

/// What it costs to go between two points by a leap.
pub(super) fn leap_cost([from, to]: [Vec3; 2], leap: &Leap) -> f32 {
    let extra = if leap.apex == 0.0 { DROP_COST } else { JUMP_COST };
    from.distance(leap.start) + leap.start.distance(leap.end) + leap.end.distance(to) + extra
}

/// Collects the leaps from one waypoint to another. A wider body needs a longer run-up, so there may be several.
struct Leaps<'a> {
    ends: [u32; 2],
    points: [Vec3; 2],
    crossings: &'a [Crossing<'a>],
    links: Vec<WaypointLink>,
}

impl Leaps<'_> {
    fn add_all(&mut self, caster: &mut ShapeCaster, kind: LinkKind) {
        let crossings = self.crossings;
        let fits = |caster: &mut ShapeCaster, size| {
            crossings.iter().any(|it| it.fit(caster, size, kind == LinkKind::Drop).is_some())
        };
        if self.serve(caster, kind, HUMAN_SIZE) {
            self.serve(caster, kind, BEAST_SIZE);
        } else if !fits(caster, MIN_SIZE) {
            return;
        }
        for height in HEIGHTS {
            let known = BodySize { width: (self.widest(height) + MIN_GAIN).max(MIN_SIZE.width), height };
            if known.width <= MAX_SIZE.width && fits(caster, known) {
                let widest = grow(known, BodySize { height, ..MAX_SIZE }, &mut |size| fits(caster, size));
                self.serve(caster, kind, widest);
            }
        }
    }

    /// The widest body of this height that has a link so far.
    fn widest(&self, height: f32) -> f32 {
        self.links.iter().filter(|link| link.size.height >= height).map(|link| link.size.width).fold(0.0, f32::max)
    }

    /// Adds a link for a body of this size, unless it has one. Returns whether it has one now.
    fn serve(&mut self, caster: &mut ShapeCaster, kind: LinkKind, size: BodySize) -> bool {
        if self.widest(size.height) >= size.width {
            return true;
        }
        let Some(fit) = self.crossings.iter().find_map(|it| it.fit(caster, size, kind == LinkKind::Drop)) else {
            return false;
        };
        let (leap, mut admits) = (fit.leap(), |size| fit.admits(caster, size));
        let size = if admits(MAX_SIZE) {
            MAX_SIZE
        } else {
            grow(size, BodySize { height: MAX_SIZE.height, ..size }, &mut admits)
        };
        self.links
            .retain(|link| link.leap != Some(leap) || link.size.width > size.width || link.size.height > size.height);
        // A long run-up cuts the corner, and must not tempt a body that does not need it.
        let least = self.links.iter().filter(|link| link.kind == kind).map(|link| link.cost + 0.01).fold(0.0, f32::max);
        let cost = leap_cost(self.points, &leap).max(least);
        self.links.push(WaypointLink { ends: self.ends, kind, size, cost, leap: Some(leap) });
        true
    }
}

/// A large size that fits, if any does: first in a person's proportions, then wider, and then taller.
fn largest_fit(mut fits: impl FnMut(BodySize) -> bool) -> Option<BodySize> {
    if fits(MAX_SIZE) {
        return Some(MAX_SIZE);
    }
    let base =
        if fits(HUMAN_SIZE) { HUMAN_SIZE } else { fits(MIN_SIZE).then(|| grow(MIN_SIZE, HUMAN_SIZE, &mut fits))? };
    let wide = grow(base, BodySize { width: MAX_SIZE.width, ..base }, &mut fits);
    Some(grow(wide, BodySize { height: MAX_SIZE.height, ..wide }, &mut fits))
}

/// Bisects for the largest size that fits, between `small`, which is known to fit, and `large`.
fn grow(mut small: BodySize, mut large: BodySize, fits: &mut impl FnMut(BodySize) -> bool) -> BodySize {
    if fits(large) {
        return large;
    }
    while (large.width - small.width).max(large.height - small.height) > RESOLUTION {
        let middle = BodySize { width: small.width.midpoint(large.width), height: small.height.midpoint(large.height) };
        *if fits(middle) { &mut small } else { &mut large } = middle;
    }
    small
}
