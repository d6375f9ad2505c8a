//! Finds the links between waypoints, and measures them.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::track::{End, Track};
use super::{Kind, Limits, Link, Probe, Size, Solids};
use crate::base::Grid;

/// The smallest and largest bodies that are tried, and a person, whose proportions come first.
const LEAST: Size = Size { width: 0.12, height: 0.2 };
const USUAL: Size = Size { width: 0.8, height: 1.8 };
pub(super) const MOST: Size = Size { width: 3.0, height: 4.0 };
/// How nearly a link's size is measured. It errs on the small side.
const RESOLUTION: f32 = 0.04;
/// How far a waypoint may be above its ground, and sunk into it.
const HIGHEST: f32 = 1.5;
const DEEPEST: f32 = 0.2;
/// How high flyers pass over what lies on the ground.
pub(super) const HOVER: f32 = 1.0;
/// What a leap costs besides its length, so that a walk which is not much longer is preferred.
const JUMP_COST: f32 = 2.0;
const DROP_COST: f32 = 0.5;

/// Where a waypoint is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Where walkers stand, if there is ground near below it.
    pub ground: Option<Vec3>,
    /// Where the middles of flyers pass.
    pub air: Vec3,
    /// Whether it is inside something solid, and so has no links.
    pub is_buried: bool,
}

impl Place {
    /// Where a body of either kind passes.
    pub fn point(&self, flies: bool) -> Vec3 {
        self.ground.filter(|_| !flies).unwrap_or(self.air)
    }
}

/// What a bake has found out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Baked {
    /// One for each waypoint.
    pub places: Vec<Place>,
    /// In no set order.
    pub links: Vec<Link>,
}

impl Baked {
    /// Tries every pair of waypoints that is within range.
    pub fn new(solids: &mut dyn Solids, limits: Limits, waypoints: &[Vec3]) -> Self {
        let mut probe = Probe::new(solids, limits);
        let places: Vec<Place> = waypoints.iter().map(|&position| probe.place(position)).collect();
        let usable = || waypoints.iter().copied().zip(0..).filter(|&(_, index)| !places[index as usize].is_buried);
        let (mut grid, mut links) = (Grid::default(), Vec::new());
        grid.rebuild(usable());
        for (position, first) in usable() {
            grid.within(position, limits.range + 1e-3, |second: u32, _| {
                if first < second {
                    let ends = [first, second];
                    probe.link(ends, ends.map(|index| places[index as usize]), &mut links);
                }
            });
        }
        Self { places, links }
    }

    /// A waypoint of each of two parts that no link joins either way, if there are such parts.
    pub fn rift(&self, forced: &[[u32; 2]]) -> Option<[u32; 2]> {
        let usable = (0..self.places.len() as u32).filter(|&index| !self.places[index as usize].is_buried);
        let pairs = self.links.iter().map(|link| link.ends).chain(forced.iter().copied()).map(Vec::from);
        let groups: Vec<_> = usable.clone().map(|index| vec![index]).chain(pairs).collect();
        let (parts, _) = pathfinding::undirected::connected_components::separate_components(&groups);
        let first = usable.clone().next()?;
        usable.clone().find(|other| parts[other] != parts[&first]).map(|other| [first, other])
    }
}

impl Probe<'_> {
    fn place(&mut self, position: Vec3) -> Place {
        let speck = Size { width: 0.04, height: 0.04 };
        let is_free = self.fits(speck, true, position + self.up * 0.03);
        let is_buried = !is_free && !self.fits(speck, true, position + self.up * DEEPEST);
        let ground = self.floor(position, if is_free { 0.03 } else { DEEPEST }, HIGHEST).map(|floor| floor.point);
        // Seen from above, the ground is only a wall, and a waypoint that is well off it must stay put.
        let lowest = if self.limits.is_flat { DEEPEST } else { HOVER };
        let air = ground.filter(|&ground| (position - ground).dot(self.up) < lowest).map_or(position, |ground| {
            let ceiling = self.ray(ground + self.up * 0.05, ground + self.up * 2.0 * HOVER);
            ceiling.map_or(ground + self.up * HOVER, |ceiling| ceiling.point.midpoint(ground))
        });
        Place { ground, air, is_buried }
    }

    fn wants(&self, kind: Kind) -> bool {
        self.limits.kinds & kind as u32 != 0
    }

    fn link(&mut self, [a, b]: [u32; 2], places: [Place; 2], links: &mut Vec<Link>) {
        let both_ways = |kind, size, cost| [[a, b], [b, a]].map(|ends| Link { ends, kind, size, cost, leap: None });
        let [from, to] = places.map(|place| place.air);
        if let Some(size) = self.wants(Kind::Fly).then(|| self.flight(from, to)).flatten() {
            links.extend(both_ways(Kind::Fly, size, from.distance(to)));
        }
        let [Some(from), Some(to)] = places.map(|place| place.ground) else { return };
        if ![Kind::Walk, Kind::Jump, Kind::Drop].into_iter().any(|kind| self.wants(kind)) {
            return;
        }
        let out = self.trace(from, to);
        if out.end == End::Whole && (out.last() - to).dot(self.up).abs() <= DEEPEST {
            let size = self.wants(Kind::Walk).then(|| largest(|size| self.run(&out, f32::MAX, size) == out.length()));
            links.extend(size.flatten().into_iter().flat_map(|size| both_ways(Kind::Walk, size, out.walk())));
        } else if self.wants(Kind::Jump) || self.wants(Kind::Drop) {
            let back = self.trace(to, from);
            self.leaps([a, b], [&out, &back], links);
            self.leaps([b, a], [&back, &out], links);
        }
    }

    fn flight(&mut self, from: Vec3, to: Vec3) -> Option<Size> {
        let is_flat = self.limits.is_flat;
        let mut fits = |size| self.sweep(size, true, from, to) == 1.0;
        if !is_flat {
            return largest(fits);
        }
        let [least, most] = [LEAST, MOST].map(|Size { width, .. }| Size { width, height: width });
        fits(least).then(|| grow(least, most, &mut fits))
    }

    /// Adds the roomiest drop and the roomiest jump, and stops at one that has room for a person.
    fn leaps(&mut self, ends: [u32; 2], tracks: [&Track; 2], links: &mut Vec<Link>) {
        let (first, room) = (links.len(), |size: Size| (size.width / USUAL.width).min(size.height / USUAL.height));
        for attempt in self.attempts(tracks) {
            let leap = attempt.leap;
            let (kind, extra) = if leap.apex == 0.0 { (Kind::Drop, DROP_COST) } else { (Kind::Jump, JUMP_COST) };
            let size = self.wants(kind).then(|| largest(|size| self.clears(&attempt, tracks, size))).flatten();
            let Some(size) = size.filter(|&size| links[first..].iter().all(|link| room(link.size) < room(size))) else {
                continue;
            };
            let [from, to] = tracks.map(|track| track.at(0.0).point);
            let cost = from.distance(leap.start) + leap.start.distance(leap.end) + leap.end.distance(to) + extra;
            let is_bettered = links.len() > first && links[links.len() - 1].kind == kind;
            links.truncate(links.len() - usize::from(is_bettered));
            links.push(Link { ends, kind, size, cost, leap: Some(leap) });
            if room(size) >= 1.0 {
                break;
            }
        }
    }
}

/// A large size that fits, if any does: first in a person's proportions, then wider, and then taller.
fn largest(mut fits: impl FnMut(Size) -> bool) -> Option<Size> {
    if fits(MOST) {
        return Some(MOST);
    }
    let base = if fits(USUAL) { USUAL } else { fits(LEAST).then(|| grow(LEAST, USUAL, &mut fits))? };
    let wide = grow(base, Size { width: MOST.width, ..base }, &mut fits);
    Some(grow(wide, Size { height: MOST.height, ..wide }, &mut fits))
}

/// The size nearest to `large` that fits, on the way from one that is known to.
fn grow(mut small: Size, mut large: Size, fits: &mut impl FnMut(Size) -> bool) -> Size {
    if fits(large) {
        return large;
    }
    while (large.width - small.width).max(large.height - small.height) > RESOLUTION {
        let middle = Size { width: small.width.midpoint(large.width), height: small.height.midpoint(large.height) };
        *if fits(middle) { &mut small } else { &mut large } = middle;
    }
    small
}
