//! `GoToPost`.

use super::patrol::last_stop;
use crate::agent::nodes::node_classes;
use crate::agent::{Agent, leash, movement};
use crate::behavior::tree::{Branch, Outcome, Status, Task};
use crate::locomotion::{MoveId, MoveRequest};

node_classes! {
    Task:
    /// Goes to the agent's post, turns as it stood there, and succeeds.
    GoToPost {} => |_| Ok(Branch::sequence([Branch::task(WalkToPost).ignoring_failure(), Branch::task(FaceAsPosted)]));
}

#[derive(Debug)]
struct WalkToPost;

impl Task<Agent> for WalkToPost {
    type State = MoveId;

    fn enter(&self, agent: &mut Agent) -> MoveId {
        movement::start_move(agent, MoveRequest { goal: leash::post_position(agent), ..MoveRequest::default() })
    }

    /// It gives up if the game orders a move, so that the body stays where it is sent.
    fn tick(&self, id: &mut MoveId, agent: &mut Agent) -> Status {
        if agent.locomotion.has_order() { Status::FAILURE } else { agent.locomotion.move_status(*id).for_task() }
    }

    fn exit(&self, id: &MoveId, agent: &mut Agent, _: Outcome) {
        agent.locomotion.release_move(*id);
    }
}

/// Turns as the body stood when it spawned, or as the last stop of a finished route says.
#[derive(Debug)]
struct FaceAsPosted;

impl Task<Agent> for FaceAsPosted {
    /// When the turn ends.
    type State = f64;

    fn enter(&self, agent: &mut Agent) -> f64 {
        let heading = match agent.patrol.is_finished() {
            true => last_stop(agent).and_then(|stop| stop.look),
            false => agent.duty.post(&agent.config).or(agent.post.spawn()).map(|post| post.heading),
        };
        movement::turn_to(agent, heading)
    }

    fn tick(&self, ends_at: &mut f64, agent: &mut Agent) -> Status {
        Status::until(*ends_at, agent.now)
    }
}
