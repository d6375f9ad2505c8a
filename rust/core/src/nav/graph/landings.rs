//! Joins ladders and lifts to a waypoint graph, at the ground beside their ends.

use std::collections::HashMap;

use glam::Vec3;
use parking_lot::Mutex;

use super::barriers::is_obstructed;
use super::{GraphQuery, LinkKind};
use crate::base::{ObjectId, fingerprint};
use crate::nav::passages::{LANDING_REACH, Passage, PassageKind};

/// How many of the nearest waypoints are tried.
const MAX_TRIED: usize = 6;
/// The cache is emptied at this size, since a ladder on a ship has new ends in every tick.
const MAX_CACHED: usize = 1024;

/// Where a body gets on or off, and the waypoint that it can go straight to from there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Landing {
    pub point: Vec3,
    pub waypoint: u32,
}

/// A ladder or a lift, as a one-way link between two waypoints.
#[derive(Clone, Copy, Debug)]
pub(super) struct PassageLink {
    pub passage: ObjectId,
    pub kind: LinkKind,
    pub landings: [Landing; 2],
    pub cost: f32,
}

/// By a checksum of the end and the body. Finding one takes many rays.
pub(super) type LandingCache = Mutex<HashMap<(ObjectId, u32), Landing>>;

/// The ladders and lifts that a body may use, each in both directions. A flyer needs none.
pub(super) fn passage_links(query: &mut GraphQuery) -> Vec<PassageLink> {
    let Some(traveller) = query.traveller else { return Vec::new() };
    let mut links = Vec::new();
    let is_airborne = query.abilities.flies && traveller.profile.can_fly;
    for passage in traveller.nav.passages().iter().filter(|passage| traveller.may_use(passage) && !is_airborne) {
        let (Some(link), Some(a), Some(b)) = (passage.link(), landing(query, passage, 0), landing(query, passage, 1))
        else {
            continue;
        };
        let walks: f32 =
            [a, b].map(|it| it.point.distance(query.graph.point(it.waypoint, query.abilities.flies))).iter().sum();
        let cost = walks + link.enter_cost + link.travel_cost * a.point.distance(b.point);
        let kind = if matches!(passage.kind, PassageKind::Lift(_)) { LinkKind::Lift } else { LinkKind::Ladder };
        links.extend([[a, b], [b, a]].map(|landings| PassageLink { passage: passage.id, kind, landings, cost }));
    }
    links
}

/// Whether a body can get to one end of a ladder or a lift from its graph.
pub(crate) fn has_landing(query: &mut GraphQuery, passage: &Passage, end: usize) -> bool {
    landing(query, passage, end).is_some()
}

fn landing(query: &mut GraphQuery, passage: &Passage, end: usize) -> Option<Landing> {
    let (link, graph, abilities) = (passage.link()?, query.graph, query.abilities);
    let place = [link.start, link.end][end];
    let key = (passage.id, fingerprint(&(place, abilities.size, abilities.flies)));
    let is_cut_off = |query: &GraphQuery, waypoint| {
        query.avoids_obstacles && is_obstructed(query, [graph.point(waypoint, abilities.flies), place])
    };
    let known = graph.landings.lock().get(&key).copied();
    if known.is_some_and(|known| !is_cut_off(query, known.waypoint)) {
        return known;
    }
    let mut candidates = query.candidates(place);
    candidates.retain(|&waypoint| !is_cut_off(query, waypoint));
    // A body waits clear of a lift's deck, and of the wall that a ladder stands against.
    let deck = link.reach.distance - LANDING_REACH.distance;
    let stand_off = if deck > 0.0 || !graph.limits.is_flat { deck + abilities.size.width / 2.0 + 0.1 } else { 0.0 };
    let (cost, traveller) = (query.caster.cost, query.traveller.take());
    let rise = |point: Vec3| if abilities.flies { 0.0 } else { (point - place).dot(graph.limits.up()).abs() };
    candidates.sort_by_key(|&waypoint| rise(graph.point(waypoint, abilities.flies)) > link.reach.height);
    let found = candidates.into_iter().take(MAX_TRIED).find_map(|waypoint| {
        let from = graph.point(waypoint, abilities.flies);
        let way = if abilities.flies { place - from } else { graph.limits.level(place - from) };
        let point = query.furthest_toward(from, from + way - way.normalize_or_zero() * stand_off);
        let is_near = point.distance(place) <= link.reach.distance && rise(point) <= link.reach.height;
        is_near.then_some(Landing { point, waypoint })
    });
    // Whether it was cached must not change what a tick's budget allows.
    query.caster.cost = cost;
    query.traveller = traveller;
    let mut cache = graph.landings.lock();
    if cache.len() >= MAX_CACHED {
        cache.clear();
    }
    cache.extend(found.filter(|_| !query.avoids_obstacles).map(|found| (key, found)));
    found
}
