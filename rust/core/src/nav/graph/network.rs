//! A baked graph with the designer's edits applied, indexed for searching.

use glam::Vec3;
use pathfinding::directed::astar::astar;

use super::bake::MOST;
use super::{Baked, Kind, Leap, Limits, Link, Place, Traveller};
use crate::base::{Grid, ObjectId, fingerprint};
use crate::nav::mesh::nearest_on_segment;

/// A way that is switched off also shuts any other that passes its middle this nearly.
const BARRIER_REACH: f32 = 0.75;
/// Searches count in whole parts of a metre.
const PARTS: f32 = 1024.0;

/// What a designer has said of pairs of waypoints, whatever the bake found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits {
    /// From the first to the second, anyone can go.
    pub forced: Vec<[u32; 2]>,
    /// From the first to the second, nobody does. This outweighs forcing.
    pub shut: Vec<[u32; 2]>,
}

/// The ways through a level. One with no waypoints still lets a body go straight where it can.
#[derive(Debug, Default)]
pub struct WaypointGraph {
    /// The game's graph, if there is one.
    pub id: Option<ObjectId>,
    /// What holds for all of it.
    pub limits: Limits,
    /// Whether it has yet to be baked. Moves wait.
    pub is_pending: bool,
    /// Tells a graph from any that differs, in any run.
    pub(crate) serial: u32,
    /// The game's object for each waypoint.
    objects: Vec<ObjectId>,
    places: Vec<Place>,
    /// Sorted by where they start.
    links: Vec<Link>,
    shut: Vec<[u32; 2]>,
    grid: Grid<u32>,
}

impl WaypointGraph {
    /// For a body that has no graph.
    pub fn bare(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    /// For a graph that has yet to be baked.
    pub fn pending(limits: Limits) -> Self {
        Self { limits, is_pending: true, ..Self::default() }
    }

    /// There must be an entry of `objects` for each place, and links and edits must be between those.
    pub fn new(id: ObjectId, limits: Limits, baked: &Baked, objects: Vec<ObjectId>, edits: &Edits) -> Self {
        let (serial, places, shut) =
            (fingerprint(&(baked, &edits.forced, &edits.shut)), baked.places.clone(), edits.shut.clone());
        let mut network = Self { id: Some(id), limits, serial, objects, places, shut, ..Self::default() };

        let open = baked.links.iter().copied().filter(|link| {
            let flies = link.kind == Kind::Fly;
            !network.is_barred(link.ends.map(|end| network.point(end, flies)), flies)
        });
        let forced = edits.forced.iter().map(|&ends| {
            let length = |flies| network.point(ends[0], flies).distance(network.point(ends[1], flies));
            // A little dearer, so that a body which can really walk or fly it does.
            Link { ends, kind: Kind::Forced, size: MOST, cost: 1.1 * length(false).max(length(true)), leap: None }
        });
        let is_kept = |link: &Link| !edits.shut.contains(&link.ends);
        let mut links: Vec<_> = open.chain(forced).filter(is_kept).collect();
        links.sort_by_key(|link| (link.ends, link.kind as u32));
        let usable = (0..).zip(&network.places).filter(|(_, place)| !place.is_buried);
        let usable: Vec<_> = usable.map(|(index, place)| (place.air, index)).collect();
        network.grid.rebuild(usable.into_iter());
        Self { links, ..network }
    }

    /// Every link that is open.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The game's object for a waypoint.
    pub fn object(&self, waypoint: u32) -> ObjectId {
        self.objects[waypoint as usize]
    }

    /// Whether it has no waypoints.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub(super) fn point(&self, waypoint: u32, flies: bool) -> Vec3 {
        self.places[waypoint as usize].point(flies)
    }

    /// The line that a body's feet follow along a link, or a flyer's middle.
    pub fn course(&self, link: &Link) -> Vec<Vec3> {
        const PIECES: u32 = 12;
        let [from, to] = link.ends.map(|end| self.point(end, link.kind == Kind::Fly));
        let arc =
            |leap: Leap| (0..=PIECES).map(move |piece| leap.point(piece as f32 / PIECES as f32, 0.0, &self.limits));
        [from].into_iter().chain(link.leap.into_iter().flat_map(arc)).chain([to]).collect()
    }

    /// The links out of a waypoint that a body can take.
    pub(super) fn ways_out(&self, waypoint: u32, who: Traveller) -> impl Iterator<Item = &Link> {
        let own = &self.links[self.links.partition_point(|link| link.ends[0] < waypoint)..];
        own.iter().take_while(move |link| link.ends[0] == waypoint).filter(move |link| who.can_take(link, &self.limits))
    }

    /// The waypoints within a distance at which a body of this kind can be, nearest first.
    pub(super) fn near(&self, point: Vec3, radius: f32, flies: bool) -> Vec<u32> {
        let mut found = Vec::new();
        self.grid.within(point, radius, |index, _| {
            let is_usable = flies || self.places[index as usize].ground.is_some();
            found.extend(is_usable.then(|| (self.point(index, flies).distance_squared(point), index)));
        });
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.into_iter().map(|(_, index)| index).collect()
    }

    /// Whether a straight line goes along a way that is switched off.
    pub(super) fn is_barred(&self, [from, to]: [Vec3; 2], flies: bool) -> bool {
        self.shut.iter().any(|ends| {
            let [start, end] = ends.map(|end| self.point(end, flies));
            let (middle, way) = (start.midpoint(end), (end - start).normalize_or_zero());
            (middle - from).dot(way) > 0.0
                && (to - middle).dot(way) >= 0.0
                && (to - from).normalize_or_zero().dot(way) > 0.5
                && nearest_on_segment(from, to, middle).distance(middle) < BARRIER_REACH
        })
    }

    /// Where the links out of a waypoint lead, and what each costs in whole parts.
    pub(super) fn steps(&self, waypoint: u32, who: Traveller) -> impl Iterator<Item = (u32, u64)> {
        self.ways_out(waypoint, who).map(|link| (link.ends[1], u64::from((link.cost * PARTS).ceil() as u32)))
    }

    /// The cheapest chain of waypoints from one to another, with both in it, and how many it looked at.
    pub fn search(&self, [from, to]: [u32; 2], who: Traveller) -> (Option<Vec<u32>>, u32) {
        let (goal, mut visited) = (self.point(to, who.flies), 0);
        let steps = |&waypoint: &u32| {
            visited += 1;
            self.steps(waypoint, who)
        };
        let estimate = |&waypoint: &u32| u64::from((self.point(waypoint, who.flies).distance(goal) * PARTS) as u32);
        let chain = astar(&from, steps, estimate, |&waypoint| waypoint == to).map(|(chain, _)| chain);
        (chain, visited)
    }

    /// The cheapest link between two waypoints that a body can take.
    pub fn link(&self, [from, to]: [u32; 2], who: Traveller) -> Option<&Link> {
        self.ways_out(from, who).filter(|link| link.ends[1] == to).min_by(|a, b| a.cost.total_cmp(&b.cost))
    }
}
