//! The moves that a game orders, each of which ends exactly once.

use glam::Vec3;

use super::follower::PathFollower;
use super::motion::MoveResult;
use crate::base::{ObjectId, Shift};
use crate::save::{Persist, Reader, Writer, schema};

/// An order that the game keeps repeating at least this often stays the same order after it has ended.
const REPEAT_WINDOW: f64 = 0.15;
/// An object that has gone this far since the body arrived at it is a new goal, even for a repeated order.
const MOVED_ON: f32 = 0.5;

/// Where a game sends a body.
#[derive(Clone, Copy, Debug)]
pub enum Destination {
    /// A place.
    Point(Vec3),
    /// Wherever an object is, starting with this place.
    Object(ObjectId, Vec3),
    /// The same, for an object that says when it has been reached.
    Judge(ObjectId, Vec3),
}

impl Destination {
    fn is_same(self, other: Self) -> bool {
        match (self, other) {
            (Self::Point(a), Self::Point(b)) => a.distance(b) < 0.01,
            (Self::Object(a, _) | Self::Judge(a, _), Self::Object(b, _) | Self::Judge(b, _)) => a == b,
            _ => false,
        }
    }
}

/// What became of an order as it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrderStatus {
    /// It is under way, and will end in a later tick.
    Accepted,
    /// The same, and it has cancelled another.
    Replaced,
    /// It repeats one that has already ended in this way, and so has no end of its own.
    Ended(MoveResult),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Orders {
    /// The last order, and when it was last given.
    last: Option<(Destination, f64)>,
    follower: Option<Box<PathFollower>>,
    /// Whether the last order was given again before it ended, as by a script that gives it in every tick.
    is_repeated: bool,
    /// How the last order ended.
    result: Option<MoveResult>,
    /// Where its goal was, if it ended by arriving.
    arrived_at: Option<Vec3>,
}

impl Orders {
    pub(super) fn give(&mut self, destination: Destination, object_reach: f32, now: f64) -> OrderStatus {
        let is_same = self.overrides(now) && self.last.is_some_and(|(last, _)| last.is_same(destination));
        self.is_repeated = is_same && (self.is_repeated || self.is_pending());
        if self.is_repeated && !self.has_moved_on(destination) {
            self.last = self.last.map(|(last, _)| (last, now));
            return self.result.map_or(OrderStatus::Accepted, OrderStatus::Ended);
        }
        self.last = Some((destination, now));
        self.result = None;
        self.arrived_at = None;
        let replaces = self.is_pending();
        let follower = self.follower.get_or_insert_default();
        let (goal, within) = match destination {
            Destination::Point(goal) | Destination::Judge(_, goal) => (goal, 0.0),
            Destination::Object(_, goal) => (goal, object_reach),
        };
        if replaces && follower.goal().place.distance(goal) < 1.0 {
            // A goal nudged every tick keeps its path, as a followed object's does.
            follower.set_goal(goal, within);
        } else {
            follower.start(goal, within);
        }
        if replaces { OrderStatus::Replaced } else { OrderStatus::Accepted }
    }

    fn has_moved_on(&self, destination: Destination) -> bool {
        match (destination, self.arrived_at) {
            (Destination::Object(_, place), Some(arrived_at)) => place.distance(arrived_at) > MOVED_ON,
            _ => false,
        }
    }

    /// The object that the body is ordered to, while that order is under way or is being repeated after arriving.
    pub(super) fn leader(&self, now: f64) -> Option<ObjectId> {
        let Some((Destination::Object(object, _) | Destination::Judge(object, _), _)) = self.last else { return None };
        (self.is_pending() || (self.overrides(now) && self.arrived_at.is_some())).then_some(object)
    }

    pub(super) fn shift(&mut self, shift: &Shift) {
        if let Some((Destination::Point(place) | Destination::Object(_, place) | Destination::Judge(_, place), _)) =
            &mut self.last
        {
            shift.apply([place]);
        }
        shift.apply(&mut self.arrived_at);
    }

    pub fn is_pending(&self) -> bool {
        self.follower.is_some()
    }

    /// The object that says when the order has ended, if one does.
    pub fn judge(&self) -> Option<ObjectId> {
        if let (Some((Destination::Judge(judge, _), _)), true) = (self.last, self.is_pending()) {
            Some(judge)
        } else {
            None
        }
    }

    /// Has distance decide, for an object that does not answer.
    pub fn dismiss_judge(&mut self, object_reach: f32) {
        if let (Some((Destination::Judge(object, place), given_at)), Some(follower)) = (self.last, &mut self.follower) {
            self.last = Some((Destination::Object(object, place), given_at));
            follower.set_goal(follower.goal().place, object_reach);
        }
    }

    /// Whether tasks must leave the body alone.
    pub fn overrides(&self, now: f64) -> bool {
        self.is_pending() || self.last.is_some_and(|(_, given_at)| now - given_at <= REPEAT_WINDOW)
    }

    pub(super) fn follower(&self) -> Option<&PathFollower> {
        self.follower.as_deref()
    }

    pub(super) fn follower_mut(&mut self) -> Option<&mut PathFollower> {
        self.follower.as_deref_mut()
    }

    /// Ends the order. Returns whether there was one.
    pub fn finish(&mut self, result: MoveResult) -> bool {
        let Some(follower) = self.follower.take() else { return false };
        self.result = Some(result);
        self.arrived_at = (result == MoveResult::Arrived).then_some(follower.goal().place);
        true
    }

    /// Ends the order so that giving it again starts it afresh. Returns whether there was one.
    pub(super) fn cancel(&mut self) -> bool {
        self.last = None;
        self.finish(MoveResult::Cancelled)
    }

    /// Keeps up with a followed object. Returns false if it is gone.
    pub fn follow(&mut self, locate: impl FnOnce(ObjectId) -> Option<Vec3>) -> bool {
        let (Some((Destination::Object(object, _) | Destination::Judge(object, _), _)), Some(follower)) =
            (self.last, &mut self.follower)
        else {
            return true;
        };
        locate(object).map(|position| follower.move_goal(position)).is_some()
    }
}

crate::save::persist! {
    Orders as MoveOrders { last, follower, is_repeated, result, arrived_at }
}

impl Persist for Destination {
    type Saved = schema::Destination;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        match self {
            Self::Point(place) => schema::Destination::Point(place.save(writer)),
            Self::Object(object, place) => schema::Destination::Object(object.save(writer), place.save(writer)),
            Self::Judge(object, place) => schema::Destination::Judge(object.save(writer), place.save(writer)),
        }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        Some(match saved {
            schema::Destination::Point(place) => Self::Point(Persist::load(place, reader)?),
            schema::Destination::Object(object, place) => {
                Self::Object(Persist::load(object, reader)?, Persist::load(place, reader)?)
            }
            schema::Destination::Judge(object, place) => {
                Self::Judge(Persist::load(object, reader)?, Persist::load(place, reader)?)
            }
        })
    }
}
