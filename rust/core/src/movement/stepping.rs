//! One tick's step and turn.

use glam::Vec3;

use super::journey::Step;
use super::trek::Stride;
use super::{Crossing, Errand, Gait, Mobile, Motion, MoveResult, Movement, Mover, Passes};
use crate::ObjectId;
use crate::avoidance::{Goal, Neighbour};
use crate::event::Event;
use crate::geometry::{bearing, flat, turned_toward};
use crate::surroundings::Surroundings;
use crate::waypoints::Network;

/// A glance turns at this share of the turn speed.
const GLANCE: f32 = 0.4;
/// A body jostled along at less than this share of its speed keeps facing its path.
const SHUFFLE: f32 = 0.4;

/// How far a baked mesh usually is from its floor, at most.
const MESH_FLOAT: f32 = 0.6;
/// The furthest that a body goes between full steps.
const LONGEST_COAST: f32 = 0.5;

/// The share of its speed at which a body walks while it turns, so as not to walk backward.
///
/// It has only a few values, since each change of velocity costs a character a slide.
fn turning_pace(cosine: f32) -> f32 {
    ((0.65 + 0.5 * cosine).clamp(0.25, 1.0) * 4.0).round() / 4.0
}

impl Mover {
    /// Whether a tick would change anything.
    pub(crate) fn is_busy(&self, feet: Vec3, heading: Vec3, movement: Movement) -> bool {
        let is_under_way = self.is_travelling() || self.crossing.is_some() || self.shuffle.is_some();
        let turns_body = matches!(movement, Movement::Physics | Movement::Navmesh);
        if is_under_way || self.desired_velocity != Vec3::ZERO || (turns_body && self.is_making_way()) {
            return true;
        }
        let wanted = self.wanted_facing(feet, None).map(|(direction, _)| direction);
        self.desired_facing != wanted || (turns_body && wanted.is_some_and(|wanted| wanted.dot(heading) < 0.99999))
    }

    /// Takes one tick's step. Gives no motion while the game has the body, and may give an event.
    ///
    /// `contacts` are the agents that the step could reach. `probe` gives the height of the floor near a point.
    pub(crate) fn step(
        &mut self,
        body: &Mobile,
        contacts: &[Neighbour],
        world: &mut dyn Surroundings,
        probe: impl FnOnce(&mut dyn Surroundings, Vec3) -> Option<f32>,
    ) -> (Option<Motion>, Option<Event>) {
        if self.crossing.as_mut().is_some_and(|crossing| crossing.has_lost(body.feet)) {
            self.drop_paths();
        }
        let on_link = self.crossing.as_mut().and_then(|it| Some((it.step(body, world)?, it.is_leap())));
        let was_turned_back = self.crossing.take_if(|_| on_link.is_none()).is_some_and(|it| it.was_turned_back());
        self.shuffle.take_if(|_| body.network.is_none());
        let gait = match on_link {
            Some((_, true)) => Gait::Fly,
            Some((_, false)) => Gait::Place,
            None if !body.is_disabled && body.network.is_some_and(|it| body.traveller(it).flies) => Gait::Fly,
            None => Gait::Walk,
        };
        let (mut offset, travel, event) = match on_link {
            Some((offset, _)) => (offset, body.level(offset).try_normalize(), None),
            None if was_turned_back && self.is_travelling() => (Vec3::ZERO, None, self.end(MoveResult::Stuck, body)),
            None if body.is_stunned => (Vec3::ZERO, None, None),
            None => self.travel(body, world, probe),
        };
        if !contacts.is_empty() && self.is_solid(body) {
            offset = self.keep_out_of(body, offset, contacts, world);
        }
        if !self.may_steer(body) {
            self.stop_steering(body);
        }
        if travel.is_some() {
            self.look = None;
        }

        let wanted = self.wanted_facing(body.feet, travel).filter(|_| !body.is_stunned);
        let heading = wanted.map_or(body.heading, |(direction, is_glance)| {
            let rate = body.profile.turn_speed.to_radians() * if is_glance { GLANCE } else { 1.0 };
            // Seen from the side, a body turns round at once and does not sweep the sky.
            let turns_round = body.figure.is_side_on && direction.x * body.heading.x < 0.0;
            let heading = if turns_round { body.heading.with_x(-body.heading.x) } else { body.heading };
            turned_toward(heading, direction, rate * body.delta)
        });
        self.desired_velocity = offset / body.delta;
        self.desired_facing = wanted.map(|(direction, _)| direction);
        let passes = match (body.network, on_link) {
            (None, _) => Passes::Nobody,
            (_, None) => Passes::Agents,
            (_, Some(_)) => Passes::Anyone,
        };
        let is_held = self.crossing.as_ref().is_some_and(|crossing| crossing.is_held);
        ((!is_held).then_some(Motion { offset, heading, gait, is_distant: body.is_distant, passes }), event)
    }

    /// For how many more ticks, up to `most`, a body can repeat the motion just given without
    /// meeting a corner, a goal, a slope or the edge of its polygon.
    pub(crate) fn coast_ticks(&mut self, body: &Mobile, motion: Motion, most: u8) -> u8 {
        let stride = motion.offset.length();
        let is_steady = matches!(body.movement, Movement::Physics | Movement::Navmesh)
            && body.is_settled
            && self.crossing.is_none()
            && body.network.is_none()
            && self.focus().is_none()
            && self.desired_facing == Some(motion.heading)
            && motion.offset.y.abs() < 1e-4
            && self.sidestep.is_none()
            && match self.detour {
                Some(detour) => self.accelerate(body, detour) == detour,
                None => (0.99..1.01).contains(&(stride / (body.speed * body.delta))),
            };
        if most == 0 || !is_steady || stride == 0.0 {
            return 0;
        }
        let room = self
            .journey(body.now)
            .map_or(0.0, |journey| journey.clear_run(body) - body.braking_distance())
            .min(LONGEST_COAST);
        let ticks = ((room / stride - 1.0) as u8).min(most);
        // A swept body on its path needs no place on the mesh.
        let is_free = body.movement == Movement::Physics && self.detour.is_none();
        let run = motion.offset * f32::from(ticks);
        if ticks == 0 || !(is_free || self.footing.coast(body, run)) {
            return 0;
        }
        if let Some(journey) = self.journey(body.now) {
            journey.snag.coast(run, f32::from(ticks) * body.delta);
        }
        ticks
    }

    /// Returns the move, the direction of travel, and what the game should hear of.
    fn travel(
        &mut self,
        body: &Mobile,
        world: &mut dyn Surroundings,
        probe: impl FnOnce(&mut dyn Surroundings, Vec3) -> Option<f32>,
    ) -> (Vec3, Option<Vec3>, Option<Event>) {
        self.note_station(body);
        let steers = self.may_steer(body);
        let detour = self.detour.filter(|_| steers).map(|detour| self.accelerate(body, detour));
        let sidestep = self.sidestep.filter(|_| steers);
        let is_turning_back = detour.is_none() && self.is_going_the_wrong_way(body);
        let (offset, travel, event) = match (self.journey(body.now), body.network) {
            (Some(journey), _) if journey.headway.is_stuck => (None, None, self.end(MoveResult::Stuck, body)),
            (Some(journey), _) if sidestep.is_some() || is_turning_back => {
                journey.snag.pause();
                (None, None, None)
            }
            (_, Some(network)) => self.trek(body, network, detour),
            (_, None) => self.walk(body, detour, world, probe),
        };
        if offset.is_some() || self.crossing.is_some() {
            return (offset.unwrap_or_default(), travel, event);
        }

        // No path moves the body in this tick, but it may be giving way, keeping pace or braking.
        let pace = if sidestep.is_some() || is_turning_back { None } else { self.keep_pace(body) };
        let wanted = sidestep.or(detour.filter(|_| self.is_travelling())).or(pace).unwrap_or_default();
        let velocity = self.accelerate(body, wanted);
        let offset = if velocity == Vec3::ZERO { velocity } else { self.step_off_path(body, velocity, world) };
        (offset, pace.filter(|_| self.look.is_none()).and_then(Vec3::try_normalize), event)
    }

    /// As [`Self::travel`], along a path on the mesh. There is no move if that path asks for none.
    fn walk(
        &mut self,
        body: &Mobile,
        detour: Option<Vec3>,
        world: &mut dyn Surroundings,
        probe: impl FnOnce(&mut dyn Surroundings, Vec3) -> Option<f32>,
    ) -> (Option<Vec3>, Option<Vec3>, Option<Event>) {
        let turns_first = self.focus().is_none() && body.movement != Movement::Manual && detour.is_none();
        let direction = self.journey(body.now).and_then(|journey| journey.direction(body.feet));
        let share = direction.filter(|_| turns_first).map_or(1.0, |way| turning_pace(way.dot(body.heading)));
        let paced = Mobile { speed: self.path_speed(body, share), ..*body };
        let step = self.journey(body.now).map_or(Step::Wait, |journey| journey.step(&paced, detour));

        let glides = body.movement == Movement::Navmesh;
        if !glides || !matches!(step, Step::To(_)) {
            self.footing.rise_to(None);
        }
        let event = match step {
            Step::To(mut point) => {
                if glides || detour.is_some() {
                    point = self.footing.keep_on_mesh(body, point, detour.is_none());
                }
                let offset = (point - body.feet).with_y(self.footing.rise_to(glides.then_some(point.y)));
                let (way, length) = flat(offset).normalize_and_length();
                let is_walking = length > 0.0 && (detour.is_none() || length > SHUFFLE * body.speed * body.delta);
                return (Some(offset), if is_walking { Some(way) } else { direction }, None);
            }
            Step::Wait => return (None, None, None),
            Step::Link(link, [start, end]) => {
                // The mesh floats over its floor. Any more than that, and the body is above or below the link's start.
                let level = end - Vec3::Y * (start.y - body.feet.y).clamp(-MESH_FLOAT, MESH_FLOAT);
                let end = probe(world, level).map_or(level, |floor| end.with_y(floor));
                self.crossing = Some(Crossing::of_mesh(body, end, world));
                Some(Event::LinkReached { link: ObjectId(link as i64), start: body.feet, end })
            }
            Step::End(result) => self.end(result, body),
        };
        self.detour = None;
        (None, None, event)
    }

    /// As [`Self::walk`], on a waypoint network.
    fn trek(
        &mut self,
        body: &Mobile,
        network: &Network,
        detour: Option<Vec3>,
    ) -> (Option<Vec3>, Option<Vec3>, Option<Event>) {
        let paced = Mobile { speed: self.path_speed(body, 1.0), ..*body };
        let stride = match (self.shuffle_on(body), self.journey(body.now)) {
            (Some(offset), _) => Stride::By(offset),
            (None, Some(journey)) => journey.stride_on(&paced, network, detour),
            (None, None) => Stride::Wait,
        };
        let event = match stride {
            Stride::By(offset) => {
                let is_jostled = detour.is_some() && offset.length() < SHUFFLE * body.speed * body.delta;
                let way = body.level(offset).try_normalize().filter(|_| self.is_travelling() && !is_jostled);
                return (Some(offset), way, None);
            }
            Stride::Wait => None,
            Stride::Link(crossing, waypoint) => {
                let (link, end) = (waypoint, crossing.end);
                self.crossing = Some(crossing);
                Some(Event::LinkReached { link, start: body.feet, end })
            }
            Stride::End(result) => self.end(result, body),
        };
        self.detour = None;
        (None, None, event)
    }

    fn end(&mut self, result: MoveResult, body: &Mobile) -> Option<Event> {
        if result == MoveResult::Arrived && self.orders.judge().is_some() {
            return None;
        }
        let goal =
            self.journey(body.now).filter(|it| !it.has_settled()).map(|it| Goal { place: it.goal, within: it.within });
        match goal {
            Some(goal) if result == MoveResult::Arrived => self.rest_at(body.feet, goal),
            _ => self.stop_following(),
        }
        if self.orders.finish(result) {
            return Some(Event::MoveFinished(result));
        }
        self.errand = Errand::Ended(result);
        self.dead_end = (result == MoveResult::Unreachable).then_some((self.journey.goal, body.now));
        None
    }

    fn wanted_facing(&self, feet: Vec3, travel: Option<Vec3>) -> Option<(Vec3, bool)> {
        let focus = self.focus().and_then(|point| bearing(feet, point));
        focus.or(travel).map(|direction| (direction, false)).or(self.look)
    }
}
