//! Turns "go there" and "look there" into a step and a turn for each tick.

mod footing;
mod journey;
mod navigation;
mod orders;
mod snag;

use footing::Footing;
use glam::Vec3;
use journey::{Journey, Step, Walker};
pub use navigation::{MapStatus, Navigation};
pub use orders::Destination;
use orders::Orders;
use serde::{Deserialize, Serialize};

use crate::geometry::{bearing, flat, turned_toward};
use crate::numbered::numbered;
use crate::profile::Profile;

numbered! {
    /// Who moves a body, and how.
    Movement {
        /// The engine sweeps it along, with gravity.
        Physics,
        /// It is placed along its path, with no collisions.
        Navmesh,
        /// The game moves it.
        Manual,
        /// It stays where the game puts it.
        None,
    }
}

numbered! {
    /// How a move ended.
    MoveResult {
        /// At its goal.
        Arrived,
        /// As near to its goal as there is a way.
        Unreachable,
        /// Held up by something that it could not get round.
        Stuck,
        /// Called off.
        Cancelled,
    }
}

/// A glance turns at this share of the turn speed.
const GLANCE: f32 = 0.4;
/// How long a goal that could not be reached is not tried again.
const RETRY_AFTER: f64 = 1.0;

/// What a body should do in one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// How far to move. It is level unless the body glides.
    pub offset: Vec3,
    /// The level unit vector to face along afterwards.
    pub heading: Vec3,
    /// Whether to place the body rather than sweep it.
    pub glides: bool,
}

/// The body being moved, as it is in this tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mobile<'a> {
    pub feet: Vec3,
    pub heading: Vec3,
    pub movement: Movement,
    pub speed: f32,
    pub profile: &'a Profile,
    pub now: f64,
    pub delta: f32,
}

impl Mobile<'_> {
    fn walker(&self) -> Walker {
        let arrival = self.profile.arrival_distance.max(0.01);
        let cornering = match self.movement {
            Movement::Navmesh => 0.001,
            Movement::Manual => arrival,
            _ => 0.1,
        };
        Walker { feet: self.feet, speed: self.speed, delta: self.delta, arrival, cornering }
    }
}

/// Where a behaviour's move stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Errand {
    #[default]
    None,
    UnderWay,
    Ended(MoveResult),
}

/// An actor's legs. The game's orders come before the behaviour's errands.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mover {
    pub(crate) orders: Orders,
    errand: Errand,
    journey: Journey,
    /// The last goal that an errand could not reach, and when.
    dead_end: Option<(Vec3, f64)>,
    /// Where the behaviour wants to face while standing, and whether that is only a glance.
    look: Option<(Vec3, bool)>,
    /// A place that the game wants faced at all times.
    pub focal_point: Option<Vec3>,
    footing: Footing,
    desired_velocity: Vec3,
    desired_facing: Option<Vec3>,
}

impl Mover {
    /// The velocity that the last tick asked for.
    pub fn desired_velocity(&self) -> Vec3 {
        self.desired_velocity
    }

    /// The level direction that the last tick asked to face, if it had a wish.
    pub fn desired_facing(&self) -> Option<Vec3> {
        self.desired_facing
    }

    pub(crate) fn start_errand(&mut self, goal: Vec3, within: f32, now: f64) {
        let hopeless = self.dead_end.is_some_and(|(at, when)| now - when < RETRY_AFTER && at.distance(goal) < 0.5);
        self.errand = if hopeless { Errand::Ended(MoveResult::Unreachable) } else { Errand::UnderWay };
        self.journey.start(goal, within);
    }

    /// Starts an errand whose goal comes from `route`, which is handed a sink for points on the way.
    pub(crate) fn start_errand_along(&mut self, route: impl FnOnce(&mut dyn FnMut(Vec3)) -> Vec3) {
        self.errand = Errand::UnderWay;
        self.journey.start(Vec3::ZERO, 0.0);
        self.journey.goal = route(&mut |point| self.journey.via.push_back(point));
    }

    pub(crate) fn redirect_errand(&mut self, goal: Vec3) {
        self.journey.goal = goal;
    }

    pub(crate) fn is_on_errand(&self) -> bool {
        self.errand == Errand::UnderWay
    }

    pub(crate) fn errand_result(&self) -> Option<MoveResult> {
        if let Errand::Ended(result) = self.errand { Some(result) } else { None }
    }

    pub(crate) fn cancel_errand(&mut self) {
        if self.is_on_errand() {
            self.errand = Errand::Ended(MoveResult::Cancelled);
        }
    }

    pub(crate) fn drop_errand(&mut self) {
        self.errand = Errand::None;
    }

    pub(crate) fn face(&mut self, direction: Vec3) {
        self.look = Some((direction, false));
    }

    pub(crate) fn glance(&mut self, direction: Vec3) {
        self.look = Some((direction, true));
    }

    pub(crate) fn stop_looking(&mut self) {
        self.look = None;
    }

    /// Forgets what it knew of the ground, for a body that is now somewhere else.
    pub(crate) fn drop_paths(&mut self) {
        self.journey.drop_path();
        self.orders.journey().into_iter().for_each(Journey::drop_path);
        self.footing.forget();
    }

    fn journey(&mut self, now: f64) -> Option<&mut Journey> {
        if self.orders.overrides(now) {
            // The errand will go on from wherever the order leaves the body.
            self.journey.drop_path();
            return self.orders.journey();
        }
        (self.errand == Errand::UnderWay).then_some(&mut self.journey)
    }

    /// Whether there is somewhere to go.
    pub fn is_travelling(&self) -> bool {
        self.orders.is_pending() || self.is_on_errand()
    }

    fn wanted_facing(&self, feet: Vec3, travel: Option<Vec3>) -> Option<(Vec3, bool)> {
        let focus = self.focal_point.and_then(|point| bearing(feet, point));
        focus.or(travel).map(|direction| (direction, false)).or(self.look)
    }

    /// Whether a tick would change anything.
    pub(crate) fn is_busy(&self, feet: Vec3, heading: Vec3, movement: Movement) -> bool {
        let wanted = self.wanted_facing(feet, None).map(|(direction, _)| direction);
        let turns_body = matches!(movement, Movement::Physics | Movement::Navmesh);
        self.is_travelling()
            || self.desired_velocity != Vec3::ZERO
            || self.desired_facing != wanted
            || (turns_body && wanted.is_some_and(|wanted| wanted.dot(heading) < 0.99999))
    }

    pub(crate) fn wants_path(&mut self, body: &Mobile, map: MapStatus) -> bool {
        self.journey(body.now).is_some_and(|journey| journey.wants_path(&body.walker(), map, body.now))
    }

    pub(crate) fn plan(
        &mut self,
        body: &Mobile,
        map: MapStatus,
        navigation: &mut impl Navigation,
        path: &mut Vec<Vec3>,
    ) {
        if let Some(journey) = self.journey(body.now) {
            journey.plan(body.feet, body.profile.navigation_layers, map, body.now, navigation, path);
        }
    }

    /// Takes one tick's step. Also returns the result of the game's order, if that has just ended.
    pub(crate) fn step(
        &mut self,
        body: &Mobile,
        probe: impl FnOnce(Vec3) -> Option<f32>,
    ) -> (Motion, Option<MoveResult>) {
        let turns_first = self.focal_point.is_none() && body.movement != Movement::Manual;
        let step = self.journey(body.now).map_or(Step::Wait, |journey| {
            let mut walker = body.walker();
            if turns_first && let Some(direction) = journey.direction(body.feet) {
                // Slows for a sharp turn, so as not to walk backward.
                walker.speed *= (0.65 + 0.5 * direction.dot(body.heading)).clamp(0.25, 1.0);
            }
            journey.step(&walker)
        });

        let glides = body.movement == Movement::Navmesh;
        let (mut offset, mut ordered_result) = (Vec3::ZERO, None);
        match step {
            Step::To(point) if glides => offset = self.footing.under(point, body.feet, probe) - body.feet,
            Step::To(point) => offset = flat(point - body.feet),
            Step::End(result) if self.orders.finish() => ordered_result = Some(result),
            Step::End(result) => {
                self.errand = Errand::Ended(result);
                self.dead_end = (result == MoveResult::Unreachable).then_some((self.journey.goal, body.now));
            }
            Step::Wait => {}
        }
        let travel = flat(offset).try_normalize();
        if travel.is_some() {
            self.look = None;
        }
        if travel.is_none() || !glides {
            self.footing.forget();
        }

        let wanted = self.wanted_facing(body.feet, travel);
        let heading = wanted.map_or(body.heading, |(direction, is_glance)| {
            let rate = body.profile.turn_speed.to_radians() * if is_glance { GLANCE } else { 1.0 };
            turned_toward(body.heading, direction, rate * body.delta)
        });
        self.desired_velocity = offset / body.delta;
        self.desired_facing = wanted.map(|(direction, _)| direction);
        (Motion { offset, heading, glides }, ordered_result)
    }
}
