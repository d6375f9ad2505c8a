//! Links a graph's moving platforms to their neighbours while the game runs.
//!
//! A waypoint on a platform stays one waypoint. As the platform passes each neighbour, the ways on and off are measured,
//! and each remembers where the platform has to be. A ride is then the wait between two such links.

use std::collections::BTreeMap;

use glam::Vec3;

use super::bake::{MAX_ABOVE_GROUND, add_ground_links};
use super::course::Course;
use super::platforms::MovingWaypoint;
use super::transfer::{Transfer, TransferEnd, is_as_good, links_aboard, transfers};
use super::{BakedGraph, Carrier, GraphLimits, LinkKind, Platforms, ShapeCaster, StaticColliders, WaypointLink};
use crate::base::{Grid, ObjectId};

/// A pair is measured again when it is this far from any place where it has been: under way, and at a turn or at rest.
const STOP_SPACING: f32 = 0.5;
const FINE_SPACING: f32 = 0.1;
/// A pair is at a stop when it is this near to it.
const AT_STOP: f32 = 0.15;
/// The most stops of one pair. Two platforms that are out of step never repeat.
const MAX_STOPS: usize = 128;
/// How many pairs are measured in a tick for each platform, when it turns. Otherwise it is one.
const PAIRS_AT_TURN: usize = 3;
/// Agents are given new links at most this often, in seconds, since they all plan again.
const PUBLISH_INTERVAL: f64 = 0.5;
/// What getting on or off costs when the platform does not stop for it.
const MOVING_COST: f32 = 1.0;

/// A waypoint whose ground is a body that the game may move.
#[derive(Clone, Copy, Debug)]
pub struct PlatformSighting {
    /// Its index in the graph.
    pub waypoint: u32,
    /// The body.
    pub body: ObjectId,
    /// Where its ground was when the body was under it.
    pub home: Vec3,
    /// Where that point of the body is now. None if the body has gone.
    pub ground: Option<Vec3>,
}

#[derive(Debug)]
struct Watched {
    moving: MovingWaypoint,
    course: Course,
    is_gone: bool,
    /// Whether the links that were baked with it standing still have been replaced.
    is_detached: bool,
}

/// One placing of a pair of waypoints, and the links that it has.
#[derive(Debug)]
struct Stop {
    /// From the first waypoint to the second.
    between: Vec3,
    seen_at: f64,
    transfers: Vec<Transfer>,
}

/// What has been learned about the platforms of one bake.
#[derive(Debug)]
pub struct PlatformSurvey {
    limits: GraphLimits,
    /// The bake, less what depended on the platforms that have moved.
    fixed: BakedGraph,
    grid: Grid<u32>,
    watched: BTreeMap<u32, Watched>,
    /// The first of each pair rides a platform.
    stops: BTreeMap<[u32; 2], Vec<Stop>>,
    links: Vec<WaypointLink>,
    is_surveying: bool,
    now: f64,
    published_at: f64,
}

impl PlatformSurvey {
    /// A survey that has seen nothing yet.
    pub fn new(baked: BakedGraph, limits: GraphLimits) -> Self {
        let mut grid = Grid::default();
        let places = baked.places.iter().zip(0..).filter(|(place, _)| !place.is_buried);
        grid.rebuild(places.filter_map(|(place, index)| Some((place.ground?, index))));
        let (watched, stops, links) = Default::default();
        Self { limits, fixed: baked, grid, watched, stops, links, is_surveying: true, now: 0.0, published_at: 0.0 }
    }

    /// Takes one tick's sightings, whose indices must be the bake's. Returns whether [`Self::graph`] has changed.
    pub fn observe(&mut self, colliders: &mut dyn StaticColliders, sightings: &[PlatformSighting], delta: f32) -> bool {
        self.now += f64::from(delta);
        let mut started = Vec::new();
        for sighting in sightings {
            if self.watch(sighting, delta) {
                started.push(sighting.waypoint);
            }
        }
        let bodies = self.moving_bodies();
        let caster = &mut ShapeCaster::new(colliders, self.limits).among(&bodies);
        if !started.is_empty() {
            self.detach(caster, &started);
        }
        for sighting in sightings {
            self.measure(caster, sighting.waypoint, delta);
        }
        if started.is_empty() && self.now - self.published_at < PUBLISH_INTERVAL {
            return false;
        }
        self.published_at = self.now;
        let (links, is_surveying) =
            (self.best_links(caster), self.watched.values().any(|it| it.course.is_unfinished()));
        let has_changed = !started.is_empty() || links != self.links || is_surveying != self.is_surveying;
        self.links = links;
        self.is_surveying = is_surveying;
        has_changed
    }

    /// The bake as it now stands, and its platforms.
    pub fn graph(&self) -> (BakedGraph, Platforms) {
        let mut baked = self.fixed.clone();
        baked.links.extend(&self.links);
        let waypoints = self.moving().map(|it| it.moving.clone()).collect();
        (baked, Platforms { waypoints, bodies: self.moving_bodies(), is_surveying: self.is_surveying })
    }

    /// The platforms that have been seen to move. The rest are still part of the level.
    pub fn moving_bodies(&self) -> Vec<ObjectId> {
        self.moving().map(|it| it.moving.body).collect()
    }

    fn moving(&self) -> impl Iterator<Item = &Watched> {
        self.watched.values().filter(|it| it.is_detached)
    }

    fn body_of(&self, waypoint: u32) -> Option<ObjectId> {
        self.watched.get(&waypoint).filter(|it| it.is_detached).map(|it| it.moving.body)
    }

    /// Returns whether the platform has just moved, or gone, for the first time.
    fn watch(&mut self, &PlatformSighting { waypoint, body, home, ground }: &PlatformSighting, delta: f32) -> bool {
        let watched = self.watched.entry(waypoint).or_insert_with(|| Watched {
            moving: MovingWaypoint { waypoint, body, motion: Default::default() },
            course: Course::default(),
            is_gone: false,
            is_detached: false,
        });
        watched.is_gone = ground.is_none();
        watched.course.observe(ground.map_or(watched.course.motion.offset, |ground| ground - home), self.now, delta);
        *watched.moving.motion.lock() = watched.course.motion;
        let has_started = !watched.is_detached && (watched.course.has_moved || watched.is_gone);
        if has_started {
            watched.is_detached = true;
            let place = &mut self.fixed.places[waypoint as usize];
            place.ground = Some(home);
            place.is_buried = false;
        }
        has_started
    }

    /// Bakes again what lay on or behind these waypoints' platforms.
    fn detach(&mut self, caster: &mut ShapeCaster, waypoints: &[u32]) {
        let mut near = Vec::new();
        for &waypoint in waypoints {
            let home = self.fixed.places[waypoint as usize].point(false);
            self.grid.within(home, self.limits.range, |index, _| near.push(index));
        }
        near.retain(|&index| self.body_of(index).is_none());
        near.sort_unstable();
        near.dedup();
        let mut links = std::mem::take(&mut self.fixed.links);
        let ground = |index: u32| self.fixed.places[index as usize].point(false);
        links.retain(|link| {
            let is_on_platform = link.ends.iter().any(|&end| self.body_of(end).is_some());
            let is_baked_again = is_on_platform || link.ends.iter().all(|end| near.contains(end));
            let is_aboard = link.leap.is_some_and(|leap| leap.is_carried());
            link.kind == LinkKind::Fly || is_aboard || !is_baked_again
        });
        for (count, &first) in near.iter().enumerate() {
            for &second in &near[..count] {
                // The bake measured its range between the waypoints, which may be well above their ground.
                let [from, to] = [second, first].map(ground);
                if from.distance(to) <= self.limits.range + MAX_ABOVE_GROUND {
                    add_ground_links(caster, [second, first], [from, to], &mut links);
                }
            }
        }
        for &waypoint in waypoints {
            let is_due = |other: u32| other < waypoint || !waypoints.contains(&other);
            for other in self.moving().map(|it| it.moving.waypoint).filter(|&other| is_due(other)) {
                links.extend(links_aboard(caster, [waypoint, other].map(|end| self.end(end))));
            }
        }
        self.fixed.links = links;
    }

    fn end(&self, waypoint: u32) -> TransferEnd {
        let watched = self.watched.get(&waypoint).filter(|it| it.is_detached);
        let offset = watched.map_or(Vec3::ZERO, |it| it.course.motion.offset);
        let platform = watched.map(|it| (it.moving.body, Carrier { waypoint, offset }));
        TransferEnd { waypoint, ground: self.fixed.places[waypoint as usize].point(false) + offset, platform }
    }

    /// The waypoints in range of one that rides a platform. Of two that ride, the later has the earlier as a neighbour.
    fn neighbours(&self, own: TransferEnd) -> Vec<TransferEnd> {
        let mut found = Vec::new();
        self.grid.within(own.ground, self.limits.range, |index, _| {
            found.extend(self.body_of(index).is_none().then_some(index));
        });
        let body = self.body_of(own.waypoint);
        let others = self.moving().filter(|it| it.course.is_steady && !it.is_gone && Some(it.moving.body) != body);
        found.extend(others.map(|it| it.moving.waypoint).filter(|&other| other < own.waypoint));
        let ends = found.into_iter().map(|index| self.end(index));
        ends.filter(|end| end.ground.distance(own.ground) <= self.limits.range).collect()
    }

    /// Notes the stops that a waypoint is at, and measures the new ones that are most due.
    fn measure(&mut self, caster: &mut ShapeCaster, waypoint: u32, delta: f32) {
        let Watched { course, is_gone: false, is_detached: true, .. } = &self.watched[&waypoint] else { return };
        if !course.is_steady {
            return;
        }
        let (own, stride) = (self.end(waypoint), course.motion.velocity.length() * delta);
        let (is_at_rest, has_turned) = (course.is_at_rest(), course.has_turned);
        let spacing = if is_at_rest || has_turned { FINE_SPACING + stride } else { STOP_SPACING };
        let mut due = Vec::new();
        for other in self.neighbours(own) {
            let (between, mut nearest) = (other.ground - own.ground, f32::MAX);
            for stop in self.stops.entry([waypoint, other.waypoint]).or_default() {
                nearest = nearest.min(stop.between.distance(between));
                if stop.between.distance(between) < AT_STOP + stride {
                    stop.seen_at = self.now;
                }
            }
            // At a turn the nearest matter most, and otherwise those that have waited longest.
            due.extend((nearest > spacing).then_some((if has_turned { between.length() } else { -nearest }, other)));
        }
        due.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, other) in due.into_iter().take(if has_turned { PAIRS_AT_TURN } else { 1 }) {
            let mut links = transfers(caster, [own, other]);
            for link in links.iter_mut().filter(|_| !is_at_rest) {
                link.cost += MOVING_COST;
            }
            let stops = self.stops.entry([waypoint, other.waypoint]).or_default();
            if stops.len() >= MAX_STOPS {
                stops.sort_by(|a, b| b.seen_at.total_cmp(&a.seen_at));
                stops.pop();
            }
            let transfers = links.into_iter().map(Transfer::new).collect();
            stops.push(Stop { between: other.ground - own.ground, seen_at: self.now, transfers });
        }
    }

    /// The links at the stops that are still visited, less those that no body would choose.
    fn best_links(&mut self, caster: &mut ShapeCaster) -> Vec<WaypointLink> {
        let mut all = Vec::new();
        caster.stand_on(None);
        for (pair, stops) in &mut self.stops {
            let platforms = || pair.iter().filter_map(|end| self.watched.get(end));
            if platforms().any(|it| it.is_gone) {
                continue;
            }
            let patience = f64::from(platforms().map(|it| it.course.patience()).sum::<f32>());
            let mut best: Vec<WaypointLink> = Vec::new();
            let visited = stops.iter_mut().filter(|stop| self.now - stop.seen_at < patience);
            let mut transfers: Vec<_> = visited.flat_map(|stop| &mut stop.transfers).collect();
            transfers.sort_by(|a, b| a.link.cost.total_cmp(&b.link.cost));
            for transfer in transfers {
                let is_needed = |link: &_| !best.iter().any(|known| is_as_good(known, link, &self.limits));
                if is_needed(&transfer.link) {
                    transfer.check_ride(caster, |waypoint| &self.watched[&waypoint].course);
                    best.extend(is_needed(&transfer.link).then_some(transfer.link));
                }
            }
            // This stands for the wait and the ride.
            let ride: f32 = platforms().map(|it| it.course.motion.extent).sum();
            all.extend(best.into_iter().map(|link| WaypointLink { cost: link.cost + ride, ..link }));
        }
        all
    }
}
