//! `TakeCover`.

use crate::agent::nodes::node_classes;
use crate::agent::{Agent, cover, movement, posture};
use crate::base::geometry::bearing;
use crate::behavior::tree::{Branch, Outcome, Status, Task};
use crate::blackboard::Key;
use crate::locomotion::{MoveId, MoveRequest};

node_classes! {
    Task:
    /// Runs to a place, makes it the agent's cover from its target, and succeeds. It hides there until it next moves or attacks.
    TakeCover {
        /// The key that holds the place.
        key: PlaceKey = "destination";
        /// Whether it crouches there, to the profile's `crouch_height`.
        crouch: Switch = true;
    } => |node| Ok(Branch::task(TakeCover { key: node.key("key")?, crouches: node.switch("crouch") }));
}

#[derive(Debug)]
struct TakeCover {
    key: Key,
    crouches: bool,
}

impl Task<Agent> for TakeCover {
    type State = MoveId;

    fn enter(&self, agent: &mut Agent) -> MoveId {
        let Some(goal) = agent.place(self.key).filter(|_| agent.target().is_some()) else { return MoveId::default() };
        cover::take(agent, goal);
        // One that is hiding there already does not stand up to go nowhere.
        if cover::is_hiding(agent) {
            return MoveId::default();
        }
        movement::start_move(agent, MoveRequest { goal, is_exact: true, ..MoveRequest::default() })
    }

    fn tick(&self, id: &mut MoveId, agent: &mut Agent) -> Status {
        let Some((goal, threat)) = agent.place(self.key).zip(agent.targeting.target_location()) else {
            return Status::FAILURE;
        };
        let status =
            if cover::is_hiding(agent) { Status::SUCCESS } else { agent.locomotion.move_status(*id).for_task() };
        match status {
            Status::Running(_) => agent.locomotion.redirect_move(goal, Some(threat)),
            Status::Done(Outcome::Success) => {
                cover::arrive(agent);
                movement::turn_to(agent, bearing(agent.pose.position, threat));
                if self.crouches {
                    posture::crouch(agent);
                }
            }
            Status::Done(_) => cover::abandon(agent),
        }
        status
    }

    fn exit(&self, id: &MoveId, agent: &mut Agent, _: Outcome) {
        agent.locomotion.release_move(*id);
    }

    fn observed_keys(&self) -> Vec<Key> {
        vec![Key::TARGET_LOCATION]
    }
}
