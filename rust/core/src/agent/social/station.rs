//! Keeps a follower or an escort at the place that it has been given.

use glam::Vec3;

use super::edit;
use crate::agent::{Agent, movement};
use crate::base::geometry::bearing;
use crate::base::is_due;
use crate::locomotion::{MoveRequest, MoveResult, MoveStatus};

/// A body that stands still sets off only for a place this much further away than it need be.
const SLACK: f32 = 0.4;
/// One that has no way asks for a path again after this many seconds, and hardly moves until it has the answer.
const RETRY_INTERVAL: f64 = 0.7;
const PROBING_SPEED: f32 = 0.1;

/// Where to be until the next review.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Station {
    /// With none, it stands where it is.
    pub goal: Option<Vec3>,
    pub within: f32,
    pub speed: f32,
    /// A place to keep facing.
    pub focus: Option<Vec3>,
}

pub(super) fn take(agent: &mut Agent, Station { goal, within, speed, focus }: Station) {
    let (id, retry_at) = (agent.social().station_move, agent.social().retry_at);
    let is_cut_off = is_cut_off(agent);
    let focus = focus.or(goal.filter(|_| is_cut_off || retry_at.is_some()));
    // Each change of speed costs a character a slide.
    let request = |goal: Vec3, speed: f32| MoveRequest {
        goal,
        within,
        speed: Some((speed * 10.0).round() / 10.0),
        ..MoveRequest::default()
    };
    let may_start = retry_at.is_none_or(|time| is_due(time, agent.now));
    match goal.filter(|_| !is_cut_off) {
        Some(goal) if is_walking(agent) => {
            edit(agent).retry_at = None;
            agent.locomotion.revise_move(&request(goal, speed), focus, agent.feet());
        }
        Some(goal) if may_start && agent.distance_to(goal) > within + SLACK => {
            let request = request(goal, if retry_at.is_some() { PROBING_SPEED } else { speed });
            edit(agent).dead_end = None;
            edit(agent).station_move = movement::start_move(agent, request);
            agent.locomotion.revise_move(&request, focus, agent.feet());
        }
        // A body that is on a ladder or a lift gets off it first.
        _ if agent.locomotion.is_on_link() => {}
        _ => {
            if is_cut_off {
                edit(agent).retry_at = Some(agent.now + RETRY_INTERVAL);
            }
            agent.locomotion.release_move(id);
            movement::turn_to(agent, focus.and_then(|focus| bearing(agent.pose.position, focus)));
        }
    }
}

/// Whether it is about as near as it can get. Several that pressed on to the very nearest place would jostle for it.
fn is_cut_off(agent: &Agent) -> bool {
    let social = agent.social();
    let room = agent.config.arms_length() * if social.retry_at.is_some() { 5.0 } else { 2.0 };
    match agent.locomotion.move_status(social.station_move) {
        MoveStatus::UnderWay => social.dead_end.is_some_and(|end| agent.distance_to(end) < room),
        MoveStatus::Ended(result) => matches!(result, MoveResult::Unreachable | MoveResult::Stuck),
        MoveStatus::None => false,
    }
}

pub(crate) fn is_walking(agent: &Agent) -> bool {
    agent.locomotion.move_status(agent.social().station_move) == MoveStatus::UnderWay
}

pub(in crate::agent) fn leave(agent: &mut Agent) {
    if let Some(social) = &agent.social {
        agent.locomotion.release_move(social.station_move);
    }
}
