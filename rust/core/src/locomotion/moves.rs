//! The moves that tasks start, and the choice between those and the game's orders.

use std::collections::VecDeque;

use glam::Vec3;

use super::context::MoveContext;
use super::follower::PathFollower;
use super::following::Followed;
use super::motion::MoveResult;
use super::orders::Orders;
use crate::base::{Random, Shift};
use crate::behavior::tree::{Cursor, NodeState, Status, TaskState};
use crate::save::{Persist, Reader, Writer, schema};

/// For how many seconds a goal that could not be reached is not tried again.
const RETRY_AFTER: f64 = 1.0;

/// Where a task sends the body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MoveRequest {
    pub goal: Vec3,
    /// It is enough to get this near.
    pub within: f32,
    /// None is the state's speed.
    pub speed: Option<f32>,
    /// Whether to go straight, with no path.
    pub is_direct: bool,
    /// Whether to spend a moment more on ending exactly at the goal.
    pub is_exact: bool,
    /// The object at the goal, to keep pace with.
    pub leader: Option<Followed>,
}

/// Where the path of a move leads.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Way {
    /// The move arrives after this distance.
    Length(f32),
    /// It ends here, too far from the goal to arrive.
    EndsAt(Vec3),
    /// The body has run into something, and is trying to work free.
    Obstructed,
}

/// Tells a task's move from any that replaces it. The default is no move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MoveId(u32);

impl TaskState for MoveId {
    fn read(slots: &[NodeState], cursor: &mut Cursor) -> Self {
        Self(u32::read(slots, cursor))
    }

    fn write(&self, slots: &mut [NodeState], cursor: &mut Cursor) {
        self.0.write(slots, cursor);
    }
}

impl Persist for MoveId {
    type Saved = u32;

    fn save(&self, _: &mut Writer) -> u32 {
        self.0
    }

    fn load(saved: &u32, _: &Reader) -> Option<Self> {
        Some(Self(*saved))
    }
}

/// How a task's move is going.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum MoveStatus {
    #[default]
    None,
    UnderWay,
    Ended(MoveResult),
}

impl MoveStatus {
    /// The status of a task that waits for the move. The tree is woken when a move ends.
    pub fn for_task(self) -> Status {
        match self {
            Self::UnderWay => Status::ASLEEP,
            status => Status::of(status == Self::Ended(MoveResult::Arrived)),
        }
    }
}

/// The game's order and the task's move. The order comes first.
#[derive(Clone, Debug, Default)]
pub(super) struct Moves {
    orders: Orders,
    id: MoveId,
    status: MoveStatus,
    speed: Option<f32>,
    /// A place that the task's move keeps facing.
    focus: Option<Vec3>,
    follower: PathFollower,
    /// The last goal that a task could not reach, and when.
    dead_end: Option<(Vec3, f64)>,
}

impl Moves {
    pub fn orders(&self) -> &Orders {
        &self.orders
    }

    pub fn orders_mut(&mut self) -> &mut Orders {
        &mut self.orders
    }

    pub fn is_travelling(&self) -> bool {
        self.orders.is_pending() || self.status == MoveStatus::UnderWay
    }

    pub fn status(&self) -> MoveStatus {
        self.status
    }

    pub fn is_current(&self, id: MoveId) -> bool {
        id != MoveId::default() && id == self.id
    }

    pub fn status_of(&self, id: MoveId) -> MoveStatus {
        if self.is_current(id) { self.status } else { MoveStatus::None }
    }

    /// The speed that the task has asked for, while its move has the body.
    pub fn speed(&self) -> Option<f32> {
        self.speed.filter(|_| self.is_task_in_control())
    }

    pub fn is_exact(&self) -> bool {
        self.follower.is_exact() && self.is_task_in_control()
    }

    pub fn focus(&self) -> Option<Vec3> {
        self.focus.filter(|_| self.is_task_in_control())
    }

    /// The goal of the task's move, while that is under way.
    pub fn task_goal(&self) -> Option<Vec3> {
        (self.status == MoveStatus::UnderWay).then(|| self.follower.goal().place)
    }

    pub fn task_way(&self, body: &MoveContext) -> Option<(Vec3, Way)> {
        self.is_task_in_control().then(|| (self.follower.goal().place, self.follower.way(body)))
    }

    pub fn obstructed_goal(&self, feet: Vec3) -> Option<Vec3> {
        (self.is_task_in_control() && self.follower.is_obstructed(feet)).then(|| self.follower.goal().place)
    }

    pub fn failed_goal(&self) -> Option<Vec3> {
        let has_failed = matches!(self.status, MoveStatus::Ended(MoveResult::Unreachable | MoveResult::Stuck));
        has_failed.then(|| self.follower.goal().place)
    }

    pub fn corners(&self) -> Vec<Vec3> {
        let follower = self.orders.follower().or(self.is_task_in_control().then_some(&self.follower));
        follower.map(|follower| follower.positions().collect()).unwrap_or_default()
    }

    pub fn start(&mut self, request: &MoveRequest, now: f64) -> MoveId {
        self.start_along(|_| request.goal);
        self.follower.set_goal(request.goal, request.within);
        self.follower.set_direct(request.is_direct);
        if request.is_exact {
            self.follower.make_exact();
        }
        self.speed = request.speed;
        if self.dead_end.is_some_and(|(goal, at)| now - at < RETRY_AFTER && goal.distance(request.goal) < 0.5) {
            self.status = MoveStatus::Ended(MoveResult::Unreachable);
        }
        self.id
    }

    /// `route` is given a sink for the points on the way, and returns the goal.
    pub fn start_along(&mut self, route: impl FnOnce(&mut dyn FnMut(Vec3)) -> Vec3) -> MoveId {
        self.id = MoveId(self.id.0.wrapping_add(1).max(1));
        self.status = MoveStatus::UnderWay;
        self.speed = None;
        self.focus = None;
        self.follower.start(Vec3::ZERO, 0.0);
        self.follower.set_direct(false);
        let goal = route(&mut |point| self.follower.via_mut().push_back(point));
        self.follower.move_goal(goal);
        self.id
    }

    pub fn start_wandering(&mut self, centre: Vec3, radius: f32, random: Random) -> MoveId {
        self.start_along(|_| centre);
        self.follower.wander(radius, random);
        self.id
    }

    pub fn redirect(&mut self, goal: Vec3, focus: Option<Vec3>) {
        self.follower.move_goal(goal);
        self.focus = focus;
    }

    pub fn revise(&mut self, request: &MoveRequest, focus: Option<Vec3>, feet: Option<Vec3>) {
        /// How far a body goes before the next revision: its margin of arrival, and these seconds of walking.
        const REACH: [f32; 2] = [0.5, 0.15];
        self.follower.set_goal(request.goal, request.within);
        if let Some(feet) = feet {
            self.follower.renew_path_within(feet, REACH[0] + REACH[1] * request.speed.unwrap_or(0.0));
        }
        self.speed = request.speed;
        self.focus = focus;
    }

    pub fn release(&mut self, id: MoveId) {
        if self.is_current(id) {
            self.abandon();
        }
    }

    pub fn abandon(&mut self) {
        self.status = MoveStatus::None;
    }

    pub fn cancel(&mut self) {
        if self.status == MoveStatus::UnderWay {
            self.status = MoveStatus::Ended(MoveResult::Cancelled);
        }
    }

    /// Ends the move that has the body. Returns whether that was the game's order.
    pub fn finish(&mut self, result: MoveResult, now: f64) -> bool {
        let was_order = self.orders.finish(result);
        if !was_order {
            self.status = MoveStatus::Ended(result);
            let has_no_way =
                result == MoveResult::Unreachable || (result == MoveResult::Stuck && self.follower.is_cut_off());
            self.dead_end = has_no_way.then_some((self.follower.goal().place, now));
        }
        was_order
    }

    /// The follower of the move that has the body.
    pub fn active(&mut self, now: f64) -> Option<&mut PathFollower> {
        if self.orders.overrides(now) {
            // The task's move will go on from wherever the order leaves the body.
            self.follower.drop_path();
            return self.orders.follower_mut();
        }
        (self.status == MoveStatus::UnderWay).then_some(&mut self.follower)
    }

    pub fn followers(&mut self) -> impl Iterator<Item = &mut PathFollower> {
        self.orders.follower_mut().into_iter().chain([&mut self.follower])
    }

    pub fn shift(&mut self, shift: &Shift) {
        self.orders.shift(shift);
        shift.apply(self.dead_end.iter_mut().map(|(goal, _)| goal).chain(&mut self.focus));
        for follower in self.followers() {
            follower.shift(shift);
        }
    }

    pub fn via_mut(&mut self) -> &mut VecDeque<Vec3> {
        self.follower.via_mut()
    }

    fn is_task_in_control(&self) -> bool {
        self.status == MoveStatus::UnderWay && !self.orders.is_pending()
    }
}

crate::save::persist_in_brain! {
    Moves {
        orders => locomotion.orders,
        id => locomotion.move_id,
        status => locomotion.move_status,
        speed => locomotion.move_speed,
        focus => locomotion.move_focus,
        follower => locomotion.follower,
        dead_end => locomotion.dead_end,
    }
}

impl Persist for MoveStatus {
    type Saved = schema::MoveStatus;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        match self {
            Self::None => schema::MoveStatus::None,
            Self::UnderWay => schema::MoveStatus::UnderWay,
            Self::Ended(result) => schema::MoveStatus::Ended(result.save(writer)),
        }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        Some(match saved {
            schema::MoveStatus::None => Self::None,
            schema::MoveStatus::UnderWay => Self::UnderWay,
            schema::MoveStatus::Ended(result) => Self::Ended(Persist::load(result, reader)?),
        })
    }
}
