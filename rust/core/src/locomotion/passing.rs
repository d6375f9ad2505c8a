//! What holds a body back on its way: doors, the queues for ladders and lifts, and ground that has been unloaded.

use glam::Vec3;

use super::context::MoveContext;
use super::doors::{self, DoorAhead};
use super::follower::PathFollower;
use super::leaves::go_round_leaves;
use super::motion::MoveResult;
use super::request::{Applicant, NavRequest, Turn};
use crate::base::geometry::flat_distance;
use crate::base::{ObjectId, Shift};
use crate::nav::graph::StaticColliders;

/// A body joins the queue for a ladder or a lift this far from it.
const QUEUE_RANGE: f32 = 8.0;
/// How far back it waits until it has had an answer.
const FIRST_STAND_OFF: f32 = 1.0;
/// One that is waiting sets off again once it is this much further back than it has to be.
const QUEUE_SLACK: f32 = 0.6;
/// For how many seconds a body keeps away from a link that it has turned back from.
const AVOID_TIME: f64 = 30.0;
/// For this long it does so even if there is no other way, so that an order from the same handler does not lead back.
const FIRM_TIME: f64 = 1.0;
/// A body whose mesh has gone walks to any other that is this near, and otherwise waits.
pub(crate) const STRANDED_DISTANCE: f32 = 8.0;

/// What a body does in place of following its path in this tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hold {
    Wait,
    End(MoveResult),
}

#[derive(Clone, Copy, Debug)]
struct LinkQueue {
    link: ObjectId,
    waited: f32,
    stand_off: f32,
    /// Its place on the link, once it may go.
    place: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Passing {
    queue: Option<LinkQueue>,
    /// Whether it stood waiting in the last tick.
    is_waiting: bool,
    /// The links that it has turned back from, and when it last did.
    avoided: Vec<ObjectId>,
    turned_back_at: f64,
    /// The level unit vector along which a door has asked it to get out of the way, for one tick.
    retreat: Option<Vec3>,
    /// Where it stood when the mesh under it was unloaded.
    stranded_at: Option<Vec3>,
}

impl Passing {
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// Whether it has a request to repeat in every tick, or an answer to act on.
    pub fn is_busy(&self) -> bool {
        self.queue.is_some() || self.retreat.is_some()
    }

    /// The ladder or lift that it is in the queue for.
    pub fn awaited(&self) -> Option<ObjectId> {
        self.queue.map(|queue| queue.link)
    }

    pub fn take_turn(&mut self, turn: Turn) {
        match (&mut self.queue, turn) {
            (Some(queue), Turn::Go(place)) => queue.place = Some(place),
            (Some(queue), Turn::Wait(stand_off)) => *queue = LinkQueue { stand_off, place: None, ..*queue },
            (None, _) => {}
        }
    }

    /// Leaves the queue, and returns the place that it was given.
    pub fn leave_queue(&mut self) -> u32 {
        self.is_waiting = false;
        self.queue.take().and_then(|queue| queue.place).unwrap_or(0)
    }

    pub fn retreat(&mut self, direction: Vec3) {
        self.retreat = Some(direction);
    }

    pub fn take_retreat(&mut self) -> Option<Vec3> {
        self.retreat.take()
    }

    pub fn avoid(&mut self, link: ObjectId, now: f64) {
        self.avoided(now);
        self.avoided.push(link);
        self.turned_back_at = now;
    }

    pub fn avoided(&mut self, now: f64) -> &[ObjectId] {
        if now - self.turned_back_at > AVOID_TIME {
            self.avoided.clear();
        }
        &self.avoided
    }

    /// Gives the avoided links another chance, unless it has only just turned back. Returns whether there were any.
    pub fn forgive(&mut self, now: f64) -> bool {
        now - self.turned_back_at > FIRM_TIME && !std::mem::take(&mut self.avoided).is_empty()
    }

    pub fn set_stranded(&mut self, feet: Option<Vec3>) {
        self.stranded_at = feet;
    }

    /// Whether it is still where its mesh was unloaded.
    pub fn is_stranded(&self, feet: Vec3) -> bool {
        self.stranded_at.is_some_and(|place| flat_distance(place, feet) < STRANDED_DISTANCE)
    }

    pub fn shift(&mut self, shift: &Shift) {
        shift.apply(&mut self.stranded_at);
    }

    /// Makes the requests for the path ahead, and says whether the body must stop.
    pub fn look_ahead(
        &mut self,
        follower: Option<&mut PathFollower>,
        body: &MoveContext,
        colliders: &mut dyn StaticColliders,
        requests: &mut Vec<NavRequest>,
    ) -> Option<Hold> {
        let hold = match follower {
            Some(_) if self.is_stranded(body.feet) => Some(Hold::Wait),
            Some(follower) if !body.nav.passages.is_empty() => {
                let in_queue = self.queue_up(follower, body, requests).then_some(Hold::Wait);
                in_queue.or_else(|| pass_doors(follower, body, colliders, requests))
            }
            _ => {
                self.queue = None;
                None
            }
        };
        self.is_waiting = hold == Some(Hold::Wait);
        hold
    }

    /// Returns whether the body must wait its turn.
    fn queue_up(&mut self, follower: &PathFollower, body: &MoveContext, requests: &mut Vec<NavRequest>) -> bool {
        let next = follower.next_link(body.feet, QUEUE_RANGE);
        let passage = next.and_then(|(link, ..)| body.nav.passages.get(link)?.link());
        let (Some((link, [start, end], distance)), Some(passage)) = (next, passage) else {
            // A path that is being found again does not cost a body its turn.
            self.queue = self.queue.filter(|_| follower.needs_path(body));
            return false;
        };
        let fresh = LinkQueue { link, waited: 0.0, stand_off: FIRST_STAND_OFF, place: None };
        let queue = self.queue.insert(self.queue.filter(|queue| queue.link == link).unwrap_or(fresh));
        queue.waited += body.delta;
        let is_forward = (end - start).dot(passage.end - passage.start) >= 0.0;
        requests.push(NavRequest::Queue(
            link,
            Applicant { is_forward, distance, waited: queue.waited, place: queue.place },
        ));
        queue.place.is_none() && distance <= queue.stand_off + if self.is_waiting { QUEUE_SLACK } else { 0.0 }
    }
}

fn pass_doors(
    follower: &mut PathFollower,
    body: &MoveContext,
    colliders: &mut dyn StaticColliders,
    requests: &mut Vec<NavRequest>,
) -> Option<Hold> {
    match doors::approach(body, follower.positions(), requests) {
        DoorAhead::Opening => return Some(Hold::Wait),
        DoorAhead::Barred if follower.needs_path(body) || follower.plan_again() => return Some(Hold::Wait),
        DoorAhead::Barred => return Some(Hold::End(MoveResult::Unreachable)),
        DoorAhead::Clear => {}
    }
    if follower.last_point().is_some_and(|end| doors::is_at_closed_door(body, end)) {
        follower.skip_to_end();
    }
    go_round_leaves(follower, body, colliders, requests);
    None
}

crate::save::persist! {
    LinkQueue as LinkQueue { link, waited, stand_off, place }
    Passing as Passing { queue, is_waiting, avoided, turned_back_at, retreat, stranded_at }
}
