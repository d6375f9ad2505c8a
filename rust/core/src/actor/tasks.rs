//! The leaves of an actor's trees. They read keys and memory, never a target itself.

use glam::Vec3;

use super::Actor;
use crate::blackboard::Key;
use crate::event::{Event, Part};
use crate::geometry::{bearing, flat, ground_distance, turned};
use crate::movement::{MoveResult, Movement};
use crate::tree::{Condition, Host, Number, Outcome, Scratch, Status};

/// A body this near to facing something, in radians, need not wait for the rest of the turn.
const FACING_SLACK: f32 = 0.3;
/// Where looking round turns to, in order, in radians from where it began.
const SWEEP: [f32; 3] = [1.3, -1.3, 0.0];

/// Something that an actor does. Those that move fail if the body cannot, or does not arrive.
#[derive(Clone, Debug)]
pub(super) enum Task {
    /// Succeeds after a time.
    Wait(Number),
    /// Never ends.
    Stay,
    /// Goes to the place in a key, and follows it as it changes.
    MoveTo { goal: Key, within: Number },
    /// Turns to the place in a key.
    Face(Key),
    /// Looks left, right and ahead again over a time, and crosses the place off in memory.
    LookAround(Number),
    /// Goes to the post. Gives up if the game orders a move, so that the body stays where it is sent.
    GoToPost,
    /// Turns as the body stood when it spawned, or as the last stop of a finished route says.
    FaceAsPosted,
    /// Fails if there is no route, or it is finished.
    HasStopsLeft,
    /// Follows the route to the next stop.
    GoToStop,
    /// Waits, looks and animates as the stop just reached says.
    WaitAtStop,
    /// Goes the way that the target went, or to a remembered point, or anywhere in the search radius.
    GoToSearchPoint,
    /// Puts distance between the body and the trouble.
    RunAway,
    /// Calls allies.
    CallReinforcements,
    /// Asks the game to attack the target. Fails with none.
    Attack,
}

impl Host<Task> for Actor {
    fn now(&self) -> f64 {
        self.now
    }

    fn number(&self, number: Number) -> f32 {
        match number {
            Number::Constant(value) => value,
            Number::Setting(field, factor) => field.number(&self.setup.profile).unwrap_or(0.0) * factor,
        }
    }

    fn holds(&self, condition: &Condition) -> bool {
        match *condition {
            Condition::Equals(key, value) => self.blackboard.get(key) == value,
            Condition::InRange(key, range) => {
                let range = self.number(range).max(self.arms_length() * 1.15);
                self.place(key).is_some_and(|place| ground_distance(self.feet(), place) <= range)
            }
        }
    }

    fn enter(&mut self, task: &Task, scratch: &mut Scratch) {
        scratch.time = self.now;
        match *task {
            Task::MoveTo { goal, within } => {
                let within = self.number(within);
                self.set_out(self.place(goal), if within > 0.0 { within.max(self.arms_length()) } else { 0.0 });
            }
            Task::GoToPost => self.set_out(Some(self.post()), 0.0),
            Task::GoToSearchPoint => self.set_out_to_search(),
            Task::RunAway => {
                let threat = self.concern.place.and_then(|place| bearing(place, self.pose.position));
                let away = threat.unwrap_or(-self.pose.heading) * self.setup.profile.flee_distance;
                self.set_out(Some(self.feet() + away), 0.0);
            }
            Task::GoToStop => {
                let feet = self.feet();
                if let Some(route) = &self.setup.route {
                    self.mover.start_errand_along(|via| self.progress.set_out(route, feet, via));
                }
            }
            Task::Face(key) => {
                let direction = self.place(key).and_then(|place| bearing(self.pose.position, place));
                scratch.time += self.turn_to(direction);
            }
            Task::FaceAsPosted => scratch.time += self.turn_to(self.posted_heading()),
            Task::LookAround(_) => {
                self.gaze = self.mover.desired_facing().unwrap_or(self.pose.heading);
                self.memory.cross_off(self.pose.position);
            }
            Task::WaitAtStop => {
                if let Some(stop) = self.last_stop() {
                    let (wait, look, animation) = (stop.wait, stop.look, stop.animation.clone());
                    scratch.time += f64::from(wait);
                    self.turn_to(look);
                    if animation.is_some() {
                        self.emit(Event::Animate(animation));
                    }
                }
            }
            _ => {}
        }
    }

    fn tick(&mut self, task: &Task, scratch: &mut Scratch) -> Status {
        match *task {
            Task::Wait(duration) => Status::until(scratch.time + f64::from(self.number(duration)), self.now),
            Task::Stay => Status::ASLEEP,
            Task::Face(_) | Task::FaceAsPosted | Task::WaitAtStop => Status::until(scratch.time, self.now),
            Task::MoveTo { goal, .. } => self.place(goal).map_or(Status::FAILURE, |goal| {
                self.mover.redirect_errand(goal);
                self.errand_status()
            }),
            Task::GoToPost if self.mover.orders.is_pending() => Status::FAILURE,
            Task::GoToPost | Task::GoToStop | Task::GoToSearchPoint | Task::RunAway => self.errand_status(),
            Task::LookAround(duration) => {
                let each = f64::from(self.number(duration)) / SWEEP.len() as f64;
                let ends = |turn: usize| scratch.time + each * (turn + 1) as f64;
                let Some(turn) = (0..SWEEP.len()).find(|&turn| !crate::is_due(ends(turn), self.now)) else {
                    return Status::SUCCESS;
                };
                self.mover.glance(turned(self.gaze, SWEEP[turn]));
                Status::Running(ends(turn))
            }
            Task::HasStopsLeft if self.has_route_to_walk() => Status::SUCCESS,
            Task::HasStopsLeft => Status::FAILURE,
            Task::CallReinforcements => {
                if self.setup.parts.has(Part::Agent) {
                    self.request_reinforcements();
                }
                Status::SUCCESS
            }
            Task::Attack => self.attack(),
        }
    }

    fn exit(&mut self, task: &Task, outcome: Outcome) {
        match task {
            Task::GoToStop => {
                if outcome != Outcome::Aborted {
                    self.end_leg();
                }
                self.mover.drop_errand();
            }
            Task::MoveTo { .. } | Task::GoToPost | Task::GoToSearchPoint | Task::RunAway => self.mover.drop_errand(),
            Task::WaitAtStop if self.last_stop().is_none_or(|stop| stop.animation.is_some()) => {
                self.emit(Event::Animate(None))
            }
            _ => {}
        }
    }
}

impl Actor {
    fn place(&self, key: Key) -> Option<Vec3> {
        self.blackboard.get(key).point()
    }

    fn set_out(&mut self, goal: Option<Vec3>, within: f32) {
        if let Some(goal) = goal.filter(|_| self.movement() != Movement::None) {
            self.mover.start_errand(goal, within, self.now);
        }
    }

    fn errand_status(&self) -> Status {
        match self.mover.errand_result() {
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
            Some(MoveResult::Stuck) => {}
            Some(MoveResult::Cancelled) | None => {
                self.progress.on_route = false;
                return;
            }
        }
        if let Some(route) = &self.setup.route {
            self.progress.advance(route, &mut self.random);
        }
    }

    fn set_out_to_search(&mut self) {
        let Some(centre) = self.concern.place.filter(|_| self.movement() != Movement::None) else { return };
        let radius = self.setup.profile.search_radius;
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

    fn attack(&mut self) -> Status {
        let (Some(target), Some(at)) = (self.target(), self.concern.last_known) else { return Status::FAILURE };
        let origin = self.perception.eye.position;
        let aim = self
            .perception
            .sighting(target)
            .filter(|sighting| sighting.exposure > 0.0)
            .map_or(at, |sighting| sighting.seen_at);
        let direction = (aim - origin).normalize_or(self.pose.heading);
        self.emit(Event::AttackRequested { target, origin, direction });
        Status::SUCCESS
    }
}
