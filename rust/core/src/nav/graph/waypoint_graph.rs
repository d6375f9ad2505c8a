//! A baked graph with the designer's edits applied, indexed for searching.

use glam::Vec3;

use super::bake::MAX_SIZE;
use super::landings::LandingCache;
use super::{BakedGraph, BakedWaypoint, BodyAbilities, GraphLimits, Leap, LinkKind, Platforms, WaypointLink};
use crate::base::{Grid, ObjectId, fingerprint};
use crate::nav::mesh::nearest_on_segment;

/// A disabled link also blocks any other line that passes within this distance of its middle.
const BARRIER_REACH: f32 = 0.75;

/// A designer's changes to the baked links.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LinkOverrides {
    /// One-way links that any body can take.
    pub forced: Vec<[u32; 2]>,
    /// One-way links that are disabled. This overrides `forced`.
    pub shut: Vec<[u32; 2]>,
}

/// A level's waypoints and links. With no waypoints, a body can still go straight where it is able to.
#[derive(Debug, Default)]
pub struct WaypointGraph {
    /// The graph's node in the game, if there is one.
    pub id: Option<ObjectId>,
    /// The graph's settings.
    pub limits: GraphLimits,
    /// Whether it has yet to be baked. Moves wait.
    pub is_pending: bool,
    /// A checksum of the bake and the overrides, which is the same in any run.
    pub(crate) serial: u32,
    /// The game's object for each waypoint.
    objects: Vec<ObjectId>,
    places: Vec<BakedWaypoint>,
    /// Sorted by where they start.
    links: Vec<WaypointLink>,
    shut: Vec<[u32; 2]>,
    grid: Grid<u32>,
    pub(crate) platforms: Platforms,
    pub(super) landings: LandingCache,
}

impl WaypointGraph {
    /// An empty graph, for a body that has none.
    pub fn bare(limits: GraphLimits) -> Self {
        Self { limits, ..Self::default() }
    }

    /// A placeholder for a graph that has yet to be baked.
    pub fn pending(limits: GraphLimits) -> Self {
        Self { limits, is_pending: true, ..Self::default() }
    }

    /// `objects` must have an entry for each waypoint, and links and edits must use valid indices.
    pub fn new(
        id: ObjectId,
        limits: GraphLimits,
        baked: &BakedGraph,
        objects: Vec<ObjectId>,
        edits: &LinkOverrides,
    ) -> Self {
        let (serial, places, shut) =
            (fingerprint(&(baked, &edits.forced, &edits.shut)), baked.places.clone(), edits.shut.clone());
        let mut graph = Self { id: Some(id), limits, serial, objects, places, shut, ..Self::default() };

        let open = baked.links.iter().copied().filter(|link| {
            let flies = link.kind == LinkKind::Fly;
            !graph.is_disabled(link.ends.map(|end| graph.point(end, flies)), flies)
        });
        let forced = edits.forced.iter().map(|&ends| {
            let length = |flies| graph.point(ends[0], flies).distance(graph.point(ends[1], flies));
            // Slightly more expensive, so that a body which can walk or fly the same way does that instead.
            WaypointLink {
                ends,
                kind: LinkKind::Forced,
                size: MAX_SIZE,
                cost: 1.1 * length(false).max(length(true)),
                leap: None,
            }
        });
        let is_kept = |link: &WaypointLink| !edits.shut.contains(&link.ends);
        let mut links: Vec<_> = open.chain(forced).filter(is_kept).collect();
        links.sort_by_key(|link| (link.ends, link.kind as u32));
        let usable = (0..).zip(&graph.places).filter(|(_, place)| !place.is_buried);
        let usable: Vec<_> = usable.map(|(index, place)| (place.air, index)).collect();
        graph.grid.rebuild(usable.into_iter());
        Self { links, ..graph }
    }

    /// The same graph, with some of its waypoints on moving platforms.
    #[must_use]
    pub fn with_platforms(self, platforms: Platforms) -> Self {
        // A body that waits for the survey plans again when that ends.
        Self { serial: self.serial ^ u32::from(platforms.is_surveying), platforms, ..self }
    }

    /// Every link that is open.
    pub fn links(&self) -> &[WaypointLink] {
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

    /// For each waypoint, where walkers stand, if it has ground.
    pub(crate) fn grounds(&self) -> impl Iterator<Item = Option<Vec3>> {
        self.places.iter().map(|place| place.ground)
    }

    pub(super) fn point(&self, waypoint: u32, flies: bool) -> Vec3 {
        self.places[waypoint as usize].point(flies)
    }

    /// The line that a body's feet follow along a link, or a flyer's middle.
    pub fn link_polyline(&self, link: &WaypointLink) -> Vec<Vec3> {
        const PIECES: u32 = 12;
        let [from, to] = link.ends.map(|end| self.point(end, link.kind == LinkKind::Fly));
        let arc =
            |leap: Leap| (0..=PIECES).map(move |piece| leap.point(piece as f32 / PIECES as f32, 0.0, &self.limits));
        [from].into_iter().chain(link.leap.into_iter().flat_map(arc)).chain([to]).collect()
    }

    /// The links out of a waypoint that a body can take.
    pub(super) fn links_from(&self, waypoint: u32, abilities: BodyAbilities) -> impl Iterator<Item = &WaypointLink> {
        let own = &self.links[self.links.partition_point(|link| link.ends[0] < waypoint)..];
        own.iter()
            .take_while(move |link| link.ends[0] == waypoint)
            .filter(move |link| abilities.can_take(link, &self.limits))
    }

    /// The waypoints within `radius` that a flyer or a walker can go to, nearest first.
    pub(super) fn near(&self, point: Vec3, radius: f32, flies: bool) -> Vec<u32> {
        let mut found = Vec::new();
        self.grid.within(point, radius, |index, _| {
            let is_usable = flies || (self.places[index as usize].ground.is_some() && !self.platforms.carries(index));
            found.extend(is_usable.then(|| (self.point(index, flies).distance_squared(point), index)));
        });
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.into_iter().map(|(_, index)| index).collect()
    }

    /// Whether a straight line follows a disabled link.
    pub(super) fn is_disabled(&self, [from, to]: [Vec3; 2], flies: bool) -> bool {
        self.shut.iter().any(|ends| {
            let [start, end] = ends.map(|end| self.point(end, flies));
            let (middle, way) = (start.midpoint(end), (end - start).normalize_or_zero());
            (middle - from).dot(way) > 0.0
                && (to - middle).dot(way) >= 0.0
                && (to - from).normalize_or_zero().dot(way) > 0.5
                && nearest_on_segment(from, to, middle).distance(middle) < BARRIER_REACH
        })
    }
}
