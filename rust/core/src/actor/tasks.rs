//! The leaves of an actor's trees. They read keys and memory, never a target itself.

use glam::Vec3;

use super::Actor;
use crate::ObjectId;
use crate::blackboard::{Key, Stance, Value};
use crate::event::{Event, Part};
use crate::geometry::{bearing, flat};
use crate::movement::{MoveResult, Movement};
use crate::tree::{Operand, Outcome, Scratch, Status, Task};
use crate::variant::PatrolStyle;

/// A body this near to facing something, in radians, need not wait for the rest of the turn.
const FACING_SLACK: f32 = 0.3;
/// Where looking round turns to, in order, in radians from where it began.
const SWEEP: [f32; 3] = [1.3, -1.3, 0.0];

/// How often a move toward an object looks at where that now is.
const FOLLOW_INTERVAL: f64 = 0.2;

impl Actor {
    pub(crate) fn enter_task(&mut self, task: &Task, scratch: &mut Scratch) {
        let errands = self.mover.errand_number;
        scratch.time = self.now;
        match task {
            Task::Wait(duration, extra) => {
                let extra = if *extra > 0.0 { extra * self.random.share() } else { 0.0 };
                scratch.time += f64::from(self.number(duration) + extra);
                self.mover.pause_following(scratch.time - self.now, self.now);
            }
            Task::MoveTo { goal, within, speed, is_direct, .. } => {
                let (within, speed) = (self.number(within), self.number(speed));
                if self.set_out(self.place(*goal), if within > 0.0 { within.max(self.arms_length()) } else { 0.0 }) {
                    self.mover.pace_errand(Some(speed).filter(|&speed| speed > 0.0), *is_direct);
                    if let Some(object) = self.leader_in(*goal) {
                        self.mover.follow_on_errand(object, self.target() == Some(object), self.now);
                    }
                }
            }
            Task::GoToPost => drop(self.set_out(Some(self.post()), 0.0)),
            Task::GoToSearchPoint(centre, radius) => self.set_out_to_search(*centre, self.number(radius)),
            Task::RunAway(from, distance) => {
                let threat = self.place(*from).and_then(|place| bearing(place, self.pose.position));
                self.set_out(Some(self.feet() + threat.unwrap_or(-self.pose.heading) * self.number(distance)), 0.0);
            }
            Task::GoToStop => {
                let feet = self.feet();
                if let Some(route) = &self.setup.route {
                    self.mover.start_errand_along(|via| self.progress.set_out(route, feet, via));
                }
            }
            Task::Attack(attack) => return scratch.step = self.begin_attack(attack).into(),
            Task::RunQuery(query, ..) => return scratch.step = self.inquire(query.clone(), true),
            Task::Heal(..) => self.note_healer(true),
            Task::Search(centre, radius) => self.begin_search(*centre, self.number(radius)),
            Task::Face(key) => {
                let direction = self.place(*key).and_then(|place| bearing(self.pose.position, place));
                scratch.time += self.turn_to(direction);
                self.keep_pace_with(*key, 0.0);
            }
            Task::FaceAsPosted => scratch.time += self.turn_to(self.posted_heading()),
            Task::LookAround(_) => {
                self.gaze = self.mover.desired_facing().unwrap_or(self.pose.heading);
                self.memory.cross_off(self.pose.position);
            }
            Task::WaitAtStop => {
                if let Some(stop) = self.last_stop() {
                    let (wait, look, animation) = (stop.wait, stop.look, stop.animation.clone());
                    let is_random = self.setup.manner.patrol == PatrolStyle::Random;
                    scratch.time += f64::from(if is_random { 2.0 * wait * self.random.share() } else { wait });
                    self.turn_to(look);
                    if animation.is_some() {
                        self.emit(Event::Animate(animation));
                    }
                }
            }
            _ => {}
        }
        // A task that has started an errand keeps its number.
        scratch.step = if self.mover.errand_number == errands { 0 } else { self.mover.errand_number };
    }

    pub(crate) fn tick_task(&mut self, task: &Task, scratch: &mut Scratch) -> Status {
        match task {
            Task::Stay => Status::ASLEEP,
            Task::Search(..) => self.tick_search(scratch),
            Task::Wait(..) | Task::Face(_) | Task::FaceAsPosted | Task::WaitAtStop => {
                Status::until(scratch.time, self.now)
            }
            Task::MoveTo { goal, face, .. } => match (self.place(*goal), self.errand_status(scratch)) {
                (Some(place), Status::Running(_)) => {
                    self.mover.redirect_errand(place, face.and_then(|key| self.place(key)));
                    let is_object =
                        face.iter().chain([goal]).any(|&key| matches!(self.blackboard.get(key), Value::Object(_)));
                    if is_object { Status::Running(self.now + FOLLOW_INTERVAL) } else { Status::ASLEEP }
                }
                (Some(_), done) => done,
                (None, _) => Status::FAILURE,
            },
            Task::GoToPost if self.mover.orders.is_pending() => Status::FAILURE,
            Task::GoToPost | Task::GoToStop | Task::GoToSearchPoint(..) | Task::RunAway(..) => {
                self.errand_status(scratch)
            }
            Task::LookAround(duration) => {
                let each = f64::from(self.number(duration)) / SWEEP.len() as f64;
                let ends = |turn: usize| scratch.time + each * (turn + 1) as f64;
                let Some(turn) = (0..SWEEP.len()).find(|&turn| !crate::is_due(ends(turn), self.now)) else {
                    return Status::SUCCESS;
                };
                self.mover.glance(self.gaze_turned(SWEEP[turn]));
                Status::Running(ends(turn))
            }
            Task::HasStopsLeft => Status::Done(Outcome::of(self.has_route_to_walk())),
            Task::CallReinforcements => {
                if self.setup.parts.has(Part::Agent) {
                    self.request_reinforcements();
                }
                Status::SUCCESS
            }
            Task::Attack(_) if scratch.step == 0 => Status::FAILURE,
            Task::Attack(attack) => {
                let status = self.tick_attack(attack);
                if let Status::Running(until) = status {
                    // A tree may do nothing but wait for the next attack.
                    let interval = f64::from(self.setup.profile.attack_interval);
                    self.keep_pace_with(Key::TARGET_ACTOR, interval.max(until - self.now));
                }
                status
            }
            Task::Heal(amount, duration) => self.tick_healing(self.number(amount), self.number(duration), scratch),
            Task::RunQuery(_, place, object) => self.await_inquiry(scratch.step, *place, *object),
            Task::SetKey { key, value, adds } => Status::Done(Outcome::of(self.set_key(*key, value, *adds))),
            Task::SendEvent(event) => {
                self.sent.push(event.clone());
                Status::SUCCESS
            }
        }
    }

    pub(crate) fn exit_task(&mut self, task: &Task, scratch: &Scratch, outcome: Outcome) {
        match task {
            // The steps of these are not errands.
            Task::Attack(_) if scratch.step == 0 => return,
            Task::Attack(_) => return self.end_attack(),
            Task::Heal(..) => return self.note_healer(false),
            Task::RunQuery(..) => return self.drop_inquiry(scratch.step),
            Task::GoToStop if self.owns_errand(scratch) && outcome != Outcome::Aborted => self.end_leg(),
            Task::GoToStop => self.progress.on_route = false,
            Task::Search(..) => self.end_search(),
            Task::WaitAtStop => {
                self.progress.on_route &= outcome != Outcome::Aborted;
                if self.last_stop().is_none_or(|stop| stop.animation.is_some()) {
                    self.emit(Event::Animate(None));
                }
            }
            _ => {}
        }
        if self.owns_errand(scratch) {
            self.mover.drop_errand();
        }
    }

    fn set_key(&mut self, key: Key, operand: &Operand, adds: bool) -> bool {
        let value = match (self.blackboard.get(key), self.value_of(operand)) {
            (Value::Int(old), Value::Int(more)) if adds => old.saturating_add(more).into(),
            (Value::Null, value) if adds => value,
            (old, more) if adds => match old.number().zip(more.number()) {
                Some((old, more)) => (old + more).into(),
                None => return false,
            },
            (_, value) if matches!(operand, Operand::Constant(_)) => value.fresh_copy(),
            (_, value) => value,
        };
        let place = if let Operand::Key(source) = *operand { self.place(source) } else { None };
        self.set_value(key, value).map(|()| self.blackboard.set_place(key, place)).is_ok()
    }

    /// The object whose place a key gives.
    fn leader_in(&self, key: Key) -> Option<ObjectId> {
        match self.blackboard.get(key) {
            _ if key == Key::TARGET_LOCATION => self.target(),
            &Value::Object(object) => Some(object),
            _ => None,
        }
    }

    /// A body that has caught up with an object stays with it while it faces or attacks it, unless it is on the defensive.
    fn keep_pace_with(&mut self, key: Key, seconds: f64) {
        if let Some(object) = self.leader_in(key)
            && self.stance != Stance::Defensive
        {
            self.mover.keep_pace_with(object, seconds, self.now);
        }
    }

    /// Starts an errand, if there is a goal and the body can move.
    fn set_out(&mut self, goal: Option<Vec3>, within: f32) -> bool {
        let goal = goal.filter(|_| self.movement() != Movement::None);
        goal.map(|goal| self.mover.start_errand(goal, within, self.now)).is_some()
    }

    pub(super) fn owns_errand(&self, scratch: &Scratch) -> bool {
        scratch.step != 0 && scratch.step == self.mover.errand_number
    }

    /// An errand that another task has replaced has failed.
    fn errand_status(&self, scratch: &Scratch) -> Status {
        match self.mover.errand_result() {
            _ if !self.owns_errand(scratch) => Status::FAILURE,
            None if self.mover.is_on_errand() => Status::ASLEEP,
            Some(MoveResult::Arrived) => Status::SUCCESS,
            _ => Status::FAILURE,
        }
    }

    /// Starts a turn, and returns how long it takes.
    fn turn_to(&mut self, direction: Option<Vec3>) -> f64 {
        let Some(direction) = direction else { return 0.0 };
        self.mover.face(direction);
        let angle = (self.pose.heading.angle_between(direction) - FACING_SLACK).max(0.0);
        if self.movement() == Movement::None {
            0.0
        } else {
            f64::from(angle / self.setup.profile.turn_speed.to_radians())
        }
    }

    fn last_stop(&self) -> Option<&crate::patrol::Stop> {
        self.route()?.stops.get(self.progress.last?)
    }

    fn posted_heading(&self) -> Option<Vec3> {
        if self.progress.finished { self.last_stop()?.look } else { self.home.spawn.map(|spawn| spawn.heading) }
    }

    fn end_leg(&mut self) {
        let stop = self.progress.next;
        match self.mover.errand_result() {
            Some(MoveResult::Arrived) => self.emit(Event::StopReached(stop)),
            Some(MoveResult::Unreachable) => self.emit(Event::StopUnreachable(stop)),
            Some(MoveResult::Stuck) => self.emit(Event::StopBlocked(stop, self.feet())),
            Some(MoveResult::Cancelled) | None => {
                self.progress.on_route = false;
                return;
            }
        }
        if let Some(route) = &self.setup.route {
            self.progress.advance(route, &mut self.random);
            self.publish();
        }
    }

    fn set_out_to_search(&mut self, centre: Key, radius: f32) {
        let Some(centre) = self.place(centre).filter(|_| self.movement() != Movement::None) else { return };
        let drift = flat(std::mem::take(&mut self.concern.drift));
        self.memory.cross_off(centre);
        let onward = (drift.length() > 0.5).then(|| centre + drift.normalize() * radius * 0.75);
        match onward.or_else(|| self.memory.points().find(|point| point.distance(centre) <= radius)) {
            Some(point) => {
                self.memory.cross_off(point);
                self.set_out(Some(point), 0.0);
            }
            None => self.mover.start_errand_near(centre, radius, self.random.fork()),
        }
    }
}
