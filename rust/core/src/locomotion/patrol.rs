//! Routes, and a guard's progress along one.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::geometry::nearest_on_segment;
use crate::base::{Changed, Name, ObjectId, Random};
use crate::config::variant::PatrolStyle;
use crate::save::numbered;
use crate::save::schema::RouteBends;

numbered! {
    /// The order in which stops are visited.
    PatrolMode {
        /// From the last stop on to the first.
        Loop,
        /// There and back.
        PingPong,
        /// To the last stop, which then becomes the post.
        Once,
        /// Any other stop, by the shortest way.
        Random,
    }
}

/// A place on a route where a guard may pause.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    /// Where it is.
    pub position: Vec3,
    /// The points of the curve between this stop and the next.
    pub bends: Vec<Vec3>,
    /// How long a guard waits.
    pub wait: f32,
    /// The level unit vector that a guard turns to.
    pub look: Option<Vec3>,
    /// What the guard's body plays meanwhile.
    pub animation: Option<Name>,
    /// The smart object that a guard uses in place of waiting. Its id differs between runs, so no checksum has it.
    #[serde(skip)]
    pub object: Option<ObjectId>,
}

/// A patrol route in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// The game's object for it.
    pub id: ObjectId,
    /// The order of the stops.
    pub mode: PatrolMode,
    /// At least one.
    pub stops: Vec<Stop>,
}

/// A point on a route.
#[derive(Clone, Copy)]
struct RoutePoint {
    leg: usize,
    /// How many of the leg's bends lie before it.
    bends_before: usize,
    point: Vec3,
    distance: f32,
}

impl Route {
    /// The route as a guard of this style walks it, if it does.
    pub fn styled(self: Arc<Self>, style: PatrolStyle) -> Option<Arc<Self>> {
        match style {
            PatrolStyle::Predictable => Some(self),
            PatrolStyle::Random => Some(Arc::new(Self { mode: PatrolMode::Random, ..Self::clone(&self) })),
            PatrolStyle::Stationary => None,
        }
    }

    /// How far a place is from the route.
    pub(crate) fn distance_to(&self, place: Vec3) -> f32 {
        self.nearest(place, None).distance
    }

    fn after(&self, stop: usize) -> usize {
        (stop + 1) % self.stops.len()
    }

    fn before(&self, stop: usize) -> usize {
        (stop + self.stops.len() - 1) % self.stops.len()
    }

    /// Where a route crosses or retraces itself, the `favoured` leg wins.
    fn nearest(&self, place: Vec3, favoured: Option<usize>) -> RoutePoint {
        let legs = self.stops.len() - usize::from(self.mode != PatrolMode::Loop);
        let first = self.stops[0].position;
        let mut best = RoutePoint { leg: 0, bends_before: 0, point: first, distance: first.distance(place) };
        let mut best_score = f32::INFINITY;
        for (leg, stop) in self.stops.iter().enumerate().take(legs) {
            let mut from = stop.position;
            let ends = stop.bends.iter().chain([&self.stops[self.after(leg)].position]);
            for (bends_before, &to) in ends.enumerate() {
                let point = nearest_on_segment(std::mem::replace(&mut from, to), to, place);
                let distance = point.distance(place);
                let score = distance - if favoured == Some(leg) { 1.0 } else { 0.0 };
                if score < best_score {
                    (best, best_score) = (RoutePoint { leg, bends_before, point, distance }, score);
                }
            }
        }
        best
    }
}

/// Which stop a guard is making for.
#[derive(Clone, Debug, Default)]
pub(crate) struct PatrolProgress {
    next: usize,
    /// The last stop reached or skipped.
    last: Option<usize>,
    backward: bool,
    /// False when something has drawn the guard away since that stop.
    on_route: bool,
    finished: bool,
    changed: Changed,
}

impl Route {
    /// The last bends of the curve after a stop, in the order in which a guard meets them.
    pub(crate) fn bends(&self, saved: &RouteBends) -> impl DoubleEndedIterator<Item = Vec3> {
        let all = self.stops.get(saved.stop as usize).map_or(&[][..], |stop| &stop.bends);
        let indices = all.len().saturating_sub(saved.count as usize)..all.len();
        indices.map(move |index| all[if saved.is_backward { all.len() - 1 - index } else { index }])
    }

    /// The longest run of bends that these points end with.
    pub(crate) fn find_bends(&self, points: &VecDeque<Vec3>) -> Option<RouteBends> {
        let query = (0..self.stops.len() as u32).flat_map(|stop| [(stop, false), (stop, true)]);
        let runs = query.map(|(stop, is_backward)| {
            let all = RouteBends { stop, is_backward, count: u32::MAX };
            let count = self.bends(&all).rev().zip(points.iter().rev()).take_while(|(a, b)| a == *b).count();
            RouteBends { count: count as u32, ..all }
        });
        runs.filter(|run| run.count > 0).max_by_key(|run| run.count)
    }
}

impl PatrolProgress {
    /// For a guard that has yet to join its route there.
    pub fn at(next: usize, last: Option<usize>, backward: bool, finished: bool) -> Self {
        Self { next, last, backward, finished, ..Self::default() }
    }

    pub fn next(&self) -> usize {
        self.next
    }

    pub fn last(&self) -> Option<usize> {
        self.last
    }

    pub fn is_backward(&self) -> bool {
        self.backward
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// Whether a route with this many stops has those that it names.
    pub fn fits(&self, stops: usize) -> bool {
        self.next.max(self.last.unwrap_or(0)) < stops
    }

    /// The next leg will start from the nearest point of the route.
    pub fn leave_route(&mut self) {
        self.on_route = false;
    }

    /// Whether it has moved on from a stop since the last call.
    pub fn take_changed(&mut self) -> bool {
        self.changed.take()
    }

    /// Picks the way to the next stop, gives its bends to `via` in order, and returns the stop.
    pub fn begin_leg(&mut self, route: &Route, feet: Vec3, mut via: impl FnMut(Vec3)) -> Vec3 {
        let on_route = std::mem::replace(&mut self.on_route, true);
        if route.mode == PatrolMode::Random || route.stops.len() == 1 {
            if self.last.is_none() {
                let distance = |&index: &usize| route.stops[index].position.distance(feet);
                self.next = (0..route.stops.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
            }
            return route.stops[self.next].position;
        }

        let leg = if self.backward { self.next } else { route.before(self.next) };
        let mut bends = &route.stops[leg].bends[..];
        if !on_route {
            let spot = route.nearest(feet, self.last.map(|_| leg));
            let (start, end) = (spot.leg, route.after(spot.leg));
            let (before, after) = route.stops[start].bends.split_at(spot.bends_before);
            let behind;
            (behind, self.next, bends) = if self.backward { (end, start, before) } else { (start, end, after) };
            if self.last != Some(behind) && route.stops[behind].position.distance(spot.point) < 1.0 {
                (self.next, bends) = (behind, &[]);
            } else if spot.distance > 1.0 {
                via(spot.point);
            }
        }
        if self.backward {
            bends.iter().rev().copied().for_each(via);
        } else {
            bends.iter().copied().for_each(via);
        }
        route.stops[self.next].position
    }

    /// Moves on from the stop that the guard was making for.
    pub fn advance(&mut self, route: &Route, random: &mut Random) {
        let (here, count) = (self.next, route.stops.len());
        self.changed.mark();
        self.last = Some(here);
        self.finished = count == 1 || (route.mode == PatrolMode::Once && here + 1 == count);
        self.backward = route.mode == PatrolMode::PingPong && here > 0 && (self.backward || here + 1 == count);
        self.next = match route.mode {
            _ if self.finished => here,
            PatrolMode::Random => (here + 1 + random.below(count - 1)) % count,
            _ if self.backward => here - 1,
            _ => route.after(here),
        };
    }
}

crate::save::persist! {
    PatrolProgress as PatrolProgress { next, last, backward, on_route, finished } - unsaved { changed }
}
