//! A journey over a waypoint network, in place of a navmesh.

use std::collections::VecDeque;

use glam::Vec3;

use super::journey::{CUTTING_DISTANCE, Journey, REPLAN_INTERVAL};
use super::snag::Verdict;
use super::{Crossing, Mobile, MoveResult, Movement};
use crate::ObjectId;
use crate::geometry::flat_distance;
use crate::waypoints::{How, Leg, Network, Ways};

/// A body that is this far above or below the end of a leg is not where its path thinks.
const ASTRAY: f32 = 1.0;
/// How long such a body is given to land, and how many times it then starts again.
const LANDING_TIME: f64 = 0.75;
const MOST_TUMBLES: u8 = 3;

/// What the end of the legs means.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Ending {
    OnTheWay,
    Arrives,
    FallsShort,
}

#[derive(Clone, Copy, Debug)]
struct Plan {
    goal: Vec3,
    made_at: f64,
    serial: u32,
    ending: Ending,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trek {
    plan: Option<Plan>,
    legs: VecDeque<Leg>,
    /// How often the body has been found somewhere else than its path led.
    tumbles: u8,
    /// Whether it has fallen short once, and so looked for a way on from there.
    has_retried: bool,
    /// Where the last leap should have put it.
    landing: Option<Vec3>,
}

/// What a trek wants of one tick.
pub(super) enum Stride {
    Wait,
    By(Vec3),
    /// Take a link to this waypoint.
    Link(Crossing, ObjectId),
    End(MoveResult),
}

impl Trek {
    pub fn drop_path(&mut self) {
        (self.plan, self.landing) = (None, None);
        self.legs.clear();
    }

    pub fn remaining(&self, from: Vec3) -> f32 {
        self.legs.iter().fold((0.0, from), |(length, last), leg| (length + leg.to.distance(last), leg.to)).0
    }

    pub fn corners(&self) -> Vec<Vec3> {
        self.points().collect()
    }

    /// Starts again, unless that has been tried too often.
    fn tumble(&mut self) -> Stride {
        self.drop_path();
        self.tumbles += 1;
        if self.tumbles > MOST_TUMBLES { Stride::End(MoveResult::Stuck) } else { Stride::Wait }
    }

    /// Whether the legs end at a point on the way to the goal.
    pub fn is_on_the_way(&self) -> bool {
        self.plan.is_some_and(|plan| plan.ending == Ending::OnTheWay)
    }

    /// The ends of the legs to come.
    pub fn points(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.legs.iter().map(|leg| leg.to)
    }

    /// Whether the body may leave its line, which it may not before a leap.
    /// It passes a waypoint that it is near and no longer needs, since someone may be standing there.
    pub fn has_leeway(&mut self, feet: Vec3, ways: &mut Ways) -> bool {
        let is_final = !self.is_on_the_way();
        while let Some(&Leg { to, how: How::Straight }) = self.legs.front() {
            if flat_distance(feet, to) > CUTTING_DISTANCE || (is_final && self.legs.len() == 1) {
                return true;
            }
            if !self.legs.get(1).is_some_and(|next| next.is_straight() && ways.leads_to(feet, next.to)) {
                break;
            }
            self.legs.pop_front();
        }
        false
    }

    /// For a body that has stepped aside: drops a path that it can no longer go straight on with.
    pub fn rejoin(&mut self, feet: Vec3, ways: &mut Ways) {
        if self.legs.front().is_some_and(|leg| leg.is_straight() && !ways.leads_to(feet, leg.to)) {
            self.drop_path();
        }
    }
}

impl Journey {
    fn has_trekked_there(&self, body: &Mobile, network: &Network) -> bool {
        let who = body.traveller(network);
        let distance = if who.flies {
            self.goal.distance(body.feet + who.middle)
        } else {
            body.figure.reach_to(body.feet, self.goal)
        };
        distance <= self.within.max(body.arrival()) && self.via.is_empty() && self.roam.is_none()
    }

    pub(super) fn wants_trek(&self, body: &Mobile, network: &Network) -> bool {
        let wants = self.trek.as_ref().and_then(|trek| Some((trek, trek.plan?))).is_none_or(|(trek, plan)| {
            let has_drifted = || plan.goal.distance(self.goal) > 0.1 * trek.remaining(body.feet);
            plan.serial != network.serial
                || match plan.ending {
                    Ending::OnTheWay => trek.legs.is_empty(),
                    _ if plan.goal == self.goal => false,
                    _ => trek.legs.is_empty() || (body.now - plan.made_at >= REPLAN_INTERVAL && has_drifted()),
                }
        });
        wants && !network.is_pending && !self.has_trekked_there(body, network)
    }

    /// Plans for the next point on the way, or else for the goal. Returns whether it lacked an anchor.
    pub(super) fn plan_trek(&mut self, body: &Mobile, network: &Network, ways: &mut Ways) -> bool {
        if let Some((radius, mut random)) = self.roam.take() {
            let places = ways.places_near(self.goal, radius);
            self.goal = places.get(random.below(places.len())).copied().unwrap_or(self.goal);
        }
        let (legs, ending, is_adrift) = match self.via.pop_front() {
            // A curve is followed where the body can follow it, and the graph is used for the rest.
            Some(via) => (Vec::from_iter(ways.straight_to(body.feet, via).map(Leg::straight)), Ending::OnTheWay, false),
            None if self.is_direct => (vec![Leg::straight(self.goal)], Ending::Arrives, false),
            None => {
                let route = ways.route(body.feet, self.goal);
                (route.legs, if route.is_complete { Ending::Arrives } else { Ending::FallsShort }, route.is_adrift)
            }
        };
        let trek = self.trek.get_or_insert_default();
        trek.plan = Some(Plan { goal: self.goal, made_at: body.now, serial: network.serial, ending });
        (trek.legs, trek.landing) = (legs.into(), None);
        is_adrift
    }

    /// With a `detour` the body goes at that velocity, and is not judged on its headway.
    pub(super) fn stride_on(&mut self, body: &Mobile, network: &Network, detour: Option<Vec3>) -> Stride {
        if self.has_trekked_there(body, network) {
            return Stride::End(MoveResult::Arrived);
        }
        let Some((plan, trek)) = self.trek.as_deref_mut().and_then(|trek| Some((trek.plan?, trek))) else {
            return Stride::Wait;
        };
        let (who, limits) = (body.traveller(network), &network.limits);
        let at = body.feet + who.middle;
        match trek.landing.take() {
            Some(landing) if landing.distance(at) > ASTRAY => return trek.tumble(),
            _ => {}
        }
        while let Some(&Leg { to, how }) = trek.legs.front() {
            if let How::Link(kind, leap, waypoint) = how {
                trek.legs.pop_front();
                trek.landing = Some(to);
                self.snag.pause();
                return Stride::Link(Crossing::of_graph(body.feet, to - who.middle, kind, leap), waypoint);
            }
            let to_go = if who.flies { to - at } else { limits.level(to - at) };
            let is_last = trek.legs.len() == 1 && plan.ending != Ending::OnTheWay;
            if to_go.length() > if is_last || body.movement == Movement::Manual { body.arrival() } else { 0.05 } {
                let offset = to_go.clamp_length_max(body.speed * body.delta);
                if self.snag.excuses(body) {
                    return Stride::By(offset);
                }
                if let Some(velocity) = detour {
                    self.snag.pause();
                    return Stride::By((velocity * body.delta).with_y(offset.y));
                }
                return match self.snag.check(body, false) {
                    Verdict::Moving => {
                        self.snag.expect(offset);
                        Stride::By(offset)
                    }
                    Verdict::Stuck => Stride::End(MoveResult::Stuck),
                    Verdict::PlanAgain(side) => {
                        let ahead = to_go.normalize();
                        let aside = side.filter(|_| !body.figure.is_side_on).map(|side| ahead.cross(Vec3::Y) * side);
                        aside.into_iter().for_each(|aside| self.via.push_front(at + aside - ahead * 0.3));
                        trek.drop_path();
                        Stride::Wait
                    }
                };
            }
            if !who.flies && !self.is_direct && (to - at).dot(limits.up()).abs() > ASTRAY {
                return if body.now - plan.made_at < LANDING_TIME { Stride::Wait } else { trek.tumble() };
            }
            trek.legs.pop_front();
        }
        match plan.ending {
            _ if plan.goal != self.goal => Stride::Wait,
            Ending::OnTheWay => Stride::Wait,
            Ending::Arrives => Stride::End(MoveResult::Arrived),
            Ending::FallsShort if !std::mem::replace(&mut trek.has_retried, true) => {
                trek.drop_path();
                Stride::Wait
            }
            Ending::FallsShort => Stride::End(MoveResult::Unreachable),
        }
    }
}

crate::save::persist! {
    Trek as GraphPath { plan, legs, tumbles, has_retried, landing }
    Plan as GraphPlan { goal, made_at, serial, ending }
}

crate::save::persist_enum!(Ending { 0 OnTheWay, 1 Arrives, 2 FallsShort });
