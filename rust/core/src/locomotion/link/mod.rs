//! Taking a link: a glide from one end to the other, a leap, a climb or a ride, unless the game takes over.

mod ride;

use glam::Vec3;
use ride::{Ride, RideStep};

use super::context::MoveContext;
use super::doors::{self, DoorAhead};
use super::motion::{MoveResult, Movement};
use super::platform;
use super::request::{NavRequest, RideStage, Rider};
use crate::base::geometry::ground_distance;
use crate::base::{ObjectId, Shift};
use crate::nav::graph::{BodySize, GraphLimits, Hull, Leap, StaticColliders};
use crate::nav::passages::{Passage, PassageKind};
use crate::nav::{EnginePaths, GraphLink, graph};

/// A body that is this far off its leap has hit something, or been moved by the game.
const OFF_COURSE: f32 = 0.6;
/// One that has lost this much ground on a glide has been put somewhere else.
const SET_BACK: f32 = 3.0;
/// How far over the higher end of a link a body looks for a way past a ledge or a low wall.
const CLEARANCES: [f32; 4] = [0.0, 0.4, 0.8, 1.2];
/// A body is tried this far off the floor, and this much narrower, so that what it only touches does not count.
const SKIN: f32 = 0.1;
/// How many seconds a body waits at a door that is shut across its link.
const PATIENCE: f32 = 3.0;
/// A body that is this near to where it set out has not entered its link yet.
const AT_START: f32 = 0.3;

#[derive(Clone, Debug)]
pub(super) struct LinkTraversal {
    /// Where the feet come out.
    end: Vec3,
    /// Whether the game has the body for now.
    is_held: bool,
    /// For a ladder, a lift, or a link of a waypoint graph.
    kind: Option<graph::LinkKind>,
    /// With how far through it the body is.
    leap: Option<Box<(Leap, f32)>>,
    /// The nearest that the body has been to the end, while the game did not have it.
    nearest: Option<f32>,
    /// The points to pass on the way, last first.
    via: Vec<Vec3>,
    /// Where it set out from, while it can still go back there.
    start: Option<Vec3>,
    /// The points that it has passed since.
    passed: Vec<Vec3>,
    /// The link's gate, or the waypoint that it leads to.
    link: Option<ObjectId>,
    /// For a ladder or a lift.
    ride: Option<Ride>,
    /// Whether it is going back for another reason than that the way stayed shut.
    is_cancelled: bool,
    /// For how many seconds the way has been shut.
    waited: f32,
}

impl LinkTraversal {
    fn straight(link: ObjectId, feet: Vec3, end: Vec3) -> Self {
        Self {
            end,
            is_held: false,
            kind: None,
            leap: None,
            nearest: Some(feet.distance(end)),
            via: Vec::new(),
            start: Some(feet),
            passed: Vec::new(),
            link: Some(link),
            ride: None,
            is_cancelled: false,
            waited: 0.0,
        }
    }

    pub fn of_mesh(gate: ObjectId, body: &MoveContext, end: Vec3, colliders: &mut dyn StaticColliders) -> Self {
        let via = if body.movement == Movement::Physics { way_over(body, end, colliders) } else { Vec::new() };
        Self { via, ..Self::straight(gate, body.feet, end) }
    }

    pub fn of_graph(feet: Vec3, end: Vec3, GraphLink { kind, leap, waypoint }: GraphLink) -> Self {
        Self { kind: Some(kind), leap: leap.map(|leap| Box::new((leap, -1.0))), ..Self::straight(waypoint, feet, end) }
    }

    /// `place` is where the body stands on a lift. None for a door, which is no link.
    pub fn of_passage(
        passage: &Passage,
        place: u32,
        body: &MoveContext,
        end: Vec3,
        engine: &mut dyn EnginePaths,
    ) -> Option<Self> {
        let (link, straight) = (passage.link()?, Self::straight(passage.id, body.feet, end));
        let is_forward = (end - body.feet).dot(link.end - link.start) >= 0.0;
        let PassageKind::Ladder(ladder) = &passage.kind else {
            let ride = Some(Ride::new(is_forward, RideStage::Boarding, place));
            return Some(Self { kind: Some(graph::LinkKind::Lift), ride, ..straight });
        };
        let mut ride = Ride::new(is_forward, RideStage::Aboard, 0);
        let [on, off] = ride.climb(ladder, body, [body.feet, end], engine);
        Some(Self { kind: Some(graph::LinkKind::Ladder), ride: Some(ride), via: vec![off, on], ..straight })
    }

    pub fn end(&self) -> Vec3 {
        self.end
    }

    pub fn kind(&self) -> Option<graph::LinkKind> {
        self.kind
    }

    pub fn is_held(&self) -> bool {
        self.is_held
    }

    /// Hands the body to the game, or takes it back.
    pub fn set_held(&mut self, is_held: bool) {
        self.is_held = is_held;
    }

    /// If the body has gone back to where it set out: the link, and how its move ends if there is no other way.
    pub fn turned_back(&self) -> Option<(Option<ObjectId>, MoveResult)> {
        let result = if self.is_cancelled { MoveResult::Unreachable } else { MoveResult::Stuck };
        (self.is_cancelled || self.waited >= PATIENCE).then_some((self.link, result))
    }

    /// Sends the body back. Returns false if it is in the air, or on a lift that has left.
    pub fn cancel(&mut self, feet: Vec3) -> bool {
        let has_left = |start: Vec3| match (self.kind, self.ride) {
            (Some(graph::LinkKind::Lift), Some(ride)) => ride.stage != RideStage::Boarding,
            _ => self.is_leap() && !self.is_held && start.distance(feet) > AT_START,
        };
        if self.turned_back().is_none() && self.start.is_some_and(|start| !has_left(start)) {
            self.is_held = false;
            self.is_cancelled = true;
            // One that has not set out was never a rider.
            self.ride = self.ride.filter(|_| self.start != Some(feet));
            self.turn_back();
        }
        self.turned_back().is_some()
    }

    /// The way that a climber faces.
    pub fn facing(&self) -> Option<Vec3> {
        self.ride?.facing.filter(|_| !self.via.is_empty())
    }

    /// Whether the body is on a lift, and is only carried.
    pub fn is_carried(&self) -> bool {
        self.kind == Some(graph::LinkKind::Lift) && self.ride.is_some_and(|ride| ride.stage == RideStage::Aboard)
    }

    /// Whether the body is on a lift that has been given up on.
    pub fn is_trapped(&self, body: &MoveContext) -> bool {
        self.is_carried() && self.passage(body).is_some_and(|lift| lift.state.blocked_time > 0.0)
    }

    pub fn shift(&mut self, shift: &Shift) {
        let leap = self.leap.iter_mut().flat_map(|leap| [&mut leap.0.start, &mut leap.0.end]);
        shift.apply(
            self.via.iter_mut().chain(&mut self.passed).chain(&mut self.start).chain(leap).chain([&mut self.end]),
        );
    }

    /// Whether the game has taken the body away, so that to glide on would go through whatever is between.
    pub fn has_lost(&mut self, feet: Vec3) -> bool {
        if self.is_held || self.is_leap() || self.kind == Some(graph::LinkKind::Lift) {
            return false;
        }
        let distance = feet.distance(self.end);
        let nearest = self.nearest.get_or_insert(distance);
        *nearest = nearest.min(distance);
        distance > *nearest + SET_BACK
    }

    /// Whether physics moves the body, so that it really has to clear what it leaps over.
    pub fn is_leap(&self) -> bool {
        self.leap.is_some()
    }

    /// Whether a platform could stop the leap, by moving into it or by holding up a body that drops through it.
    pub fn ignores_solids(&self, body: &MoveContext) -> bool {
        self.leap.as_deref().zip(body.graph).is_some_and(|((leap, _), graph)| {
            let is_in_floor = leap.drops_through(&graph.limits) && leap.start.distance(body.feet) < body.shape.height;
            is_in_floor || leap.is_carried()
        })
    }

    /// This tick's move, or none if the link is behind.
    pub fn step(
        &mut self,
        body: &MoveContext,
        engine: &mut dyn EnginePaths,
        requests: &mut Vec<NavRequest>,
    ) -> Option<Vec3> {
        if let Some((link, Ride { is_forward, stage, place, .. })) = self.link.zip(self.ride) {
            let distance = self.start.map_or(f32::MAX, |start| start.distance(body.feet));
            requests.push(NavRequest::Ride(link, Rider { is_forward, stage, place, distance }));
        }
        if self.is_held {
            // The game may leave the body anywhere along the link.
            self.via.clear();
            return Some(Vec3::ZERO);
        }
        let is_off = self.link.is_some_and(|link| body.nav.disabled_links().binary_search(&link).is_ok());
        if is_off && self.start.is_some_and(|start| start.distance(body.feet) < AT_START) {
            self.cancel(body.feet);
        }
        if let Some(leap) = &mut self.leap {
            if leap.0.is_carried() {
                return platform::cross(leap, self.kind, body, body.graph?);
            }
            return fly(leap, body, &body.graph?.limits);
        }
        let (passage, mut speed) = (self.passage(body), body.speed);
        let (is_before_ladder, is_climbing) = (self.is_before_ladder(), self.is_climbing());
        match (&mut self.ride, passage.zip(passage.map(|it| &it.kind))) {
            (Some(ride), Some((passage, PassageKind::Lift(lift)))) => match ride.ride(passage, lift, body, engine) {
                RideStep::By(offset) => return Some(offset),
                RideStep::TurnBack => {
                    // One that has only missed it waits for it to come again.
                    self.link = self.link.filter(|_| !passage.admits(body.profile));
                    self.is_cancelled = true;
                    self.turn_back();
                }
                RideStep::Leave => {}
            },
            // A body that is not round would sweep its corners through the wall.
            (Some(ride), _) if is_before_ladder && ride.is_turning(body) => {
                ride.stood_for += body.delta;
                return Some(Vec3::ZERO);
            }
            (Some(_), Some((_, PassageKind::Ladder(ladder)))) if is_climbing => speed = ladder.speed,
            // The lift has been freed under it.
            (Some(Ride { stage: RideStage::Aboard, .. }), None) if self.kind == Some(graph::LinkKind::Lift) => {
                return None;
            }
            _ => {}
        }
        self.glide(body, speed, engine, requests)
    }

    /// Whether the body has yet to get on its ladder. The points on a climber's way are the ladder's two ends.
    fn is_before_ladder(&self) -> bool {
        self.kind == Some(graph::LinkKind::Ladder) && self.via.len() == 2
    }

    fn is_climbing(&self) -> bool {
        self.kind == Some(graph::LinkKind::Ladder) && self.via.len() == 1
    }

    fn passage<'a>(&self, body: &MoveContext<'a>) -> Option<&'a Passage> {
        body.nav.passages.get(self.link.filter(|_| self.ride.is_some())?)
    }

    fn glide(
        &mut self,
        body: &MoveContext,
        speed: f32,
        engine: &mut dyn EnginePaths,
        requests: &mut Vec<NavRequest>,
    ) -> Option<Vec3> {
        let reach = if body.movement == Movement::Manual { body.waypoint_reach() } else { 0.01 };
        let is_rider = self.ride.is_some();
        let mut is_at =
            |point: Vec3| point.distance(body.feet) < reach || (is_rider && ride::stands_over(point, body, engine));
        self.passed.extend(self.via.pop_if(|point| is_at(*point)));
        let to_go = *self.via.last().unwrap_or(&self.end) - body.feet;
        let is_across = match body.movement {
            Movement::Manual => ground_distance(body.feet, self.end) <= body.waypoint_reach(),
            _ => self.via.is_empty() && is_at(self.end),
        };
        if is_across {
            return None;
        }
        let points = self.via.iter().rev().copied().chain([self.end]);
        let is_climbing = self.is_climbing();
        let may_be_shut = (self.kind.is_none() || (is_rider && !is_climbing)) && body.movement.is_driven();
        match doors::approach(body, points, requests) {
            DoorAhead::Opening => {}
            DoorAhead::Barred if self.start.is_some() => drop(self.cancel(body.feet)),
            _ if self.start.is_some() && may_be_shut && is_shut(body, to_go, engine) => {
                self.waited += body.delta;
                if self.waited >= PATIENCE {
                    self.turn_back();
                }
            }
            _ if self.ride.is_some() && !is_climbing => {
                return Some(ride::stepped(to_go, body, engine).clamp_length_max(speed * body.delta));
            }
            _ => return Some(to_go.clamp_length_max(speed * body.delta)),
        }
        Some(Vec3::ZERO)
    }

    fn turn_back(&mut self) {
        let Some(start) = self.start.take() else { return };
        self.end = start;
        self.nearest = None;
        self.leap = None;
        self.via = std::mem::take(&mut self.passed);
        if let Some(ride) = self.ride.as_mut().filter(|_| self.kind == Some(graph::LinkKind::Lift)) {
            // It gets off where it got on, as those who have come the other way do.
            ride.is_forward = !ride.is_forward;
            ride.stage = RideStage::Leaving;
        }
    }
}

/// The points, last first, that take a body up, across and down where a straight glide would cut through something.
fn way_over(body: &MoveContext, end: Vec3, colliders: &mut dyn StaticColliders) -> Vec<Vec3> {
    let size = BodySize { width: 2.0 * body.radius - SKIN, height: body.shape.height - SKIN };
    let middle = Vec3::Y * (SKIN + size.height / 2.0);
    let mut is_free = |points: &[Vec3]| {
        let hull = Hull { size, is_disc: false };
        points.windows(2).all(|leg| colliders.sweep(hull, [leg[0] + middle, leg[1] + middle], body.solid_mask) == 1.0)
    };
    if size.width <= 0.0 || size.height <= 0.0 || is_free(&[body.feet, end]) {
        return Vec::new();
    }
    let tops = CLEARANCES.map(|clearance| body.feet.y.max(end.y) + clearance);
    let top = tops.into_iter().find(|&top| is_free(&[body.feet, body.feet.with_y(top), end.with_y(top), end]));
    top.map_or_else(Vec::new, |top| vec![end.with_y(top), body.feet.with_y(top)])
}

/// Whether the way just ahead is shut from head to foot. A window is not, and nor is the ledge that a link climbs.
fn is_shut(body: &MoveContext, to_go: Vec3, engine: &mut dyn EnginePaths) -> bool {
    let (level, up) = (body.level(to_go), body.shape.up());
    let ahead = level.clamp_length_max(body.radius + body.speed * body.delta + 0.02);
    let mut heights = [0.15, 0.6, 0.9].into_iter().map(|share| body.feet + up * body.shape.height * share);
    to_go.dot(up).abs() < 0.5 * level.length()
        && heights.all(|from| engine.solid_ray([from, from + ahead], body.solid_mask).is_some())
}

fn fly((leap, progress): &mut (Leap, f32), body: &MoveContext, limits: &GraphLimits) -> Option<Vec3> {
    if *progress >= 1.0 || leap.point(*progress, body.radius, limits).distance(body.feet) > OFF_COURSE {
        return None;
    }
    let lip_time = leap.lip(body.radius, limits) / body.speed.max(0.5);
    let time_to_edge = -progress.min(0.0) * lip_time;
    *progress = match body.delta < time_to_edge {
        true => *progress + body.delta / lip_time,
        false => (progress.max(0.0) + (body.delta - time_to_edge) / leap.duration(limits)).min(1.0),
    };
    Some(leap.point(*progress, body.radius, limits) - body.feet)
}

crate::save::persist! {
    LinkTraversal as LinkTraversal { end, is_held, kind, leap, nearest, via, start, waited, passed, link, ride, is_cancelled }
}
