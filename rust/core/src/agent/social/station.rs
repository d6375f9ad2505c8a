//! Keeps a follower or an escort at the place that it has been given.

use glam::Vec3;

use super::edit;
use crate::agent::{Agent, movement};
use crate::base::geometry::bearing;
use crate::locomotion::{MoveRequest, MoveStatus};

/// A body that stands still sets off only for a place this much further away than it need be.
const SLACK: f32 = 0.4;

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
    // Each change of speed costs a character a slide.
    let (id, speed) = (agent.social().station_move, (speed * 10.0).round() / 10.0);
    let request = goal.map(|goal| MoveRequest { goal, within, speed: Some(speed), ..MoveRequest::default() });
    match request {
        Some(request) if agent.locomotion.move_status(id) == MoveStatus::UnderWay => {
            agent.locomotion.revise_move(&request, focus, agent.feet());
        }
        Some(request) if agent.distance_to(request.goal) > within + SLACK => {
            edit(agent).station_move = movement::start_move(agent, request);
            agent.locomotion.revise_move(&request, focus, agent.feet());
        }
        // A body that is on a ladder or a lift gets off it first.
        _ if agent.locomotion.is_on_link() => {}
        _ => {
            agent.locomotion.release_move(id);
            movement::turn_to(agent, focus.and_then(|focus| bearing(agent.pose.position, focus)));
        }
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
