//! `RunAway`.

use crate::agent::nodes::node_classes;
use crate::agent::{Agent, movement};
use crate::base::geometry::bearing;
use crate::behavior::Operand;
use crate::behavior::tree::{Branch, Outcome, Status, Task};
use crate::blackboard::Key;
use crate::locomotion::{MoveId, MoveRequest};

node_classes! {
    Task:
    /// Goes directly away from a place. It fails if it cannot get the whole way.
    RunAway {
        /// The key that holds a position or a node.
        key: PlaceKey = "stimulus_location";
        /// How far.
        distance: Metres = 15.0;
        /// A key to read `distance` from.
        distance_key: NumberKey = "";
    } => |node| Ok(Branch::task(RunAway { from: node.key("key")?, distance: node.operand("distance")? }));
}

#[derive(Debug)]
struct RunAway {
    from: Key,
    distance: Operand,
}

impl Task<Agent> for RunAway {
    type State = MoveId;

    fn enter(&self, agent: &mut Agent) -> MoveId {
        let away = agent.place(self.from).and_then(|place| bearing(place, agent.pose.position));
        let goal = agent.feet() + away.unwrap_or(-agent.pose.heading) * self.distance.number(agent);
        movement::start_move(agent, MoveRequest { goal, ..MoveRequest::default() })
    }

    fn tick(&self, id: &mut MoveId, agent: &mut Agent) -> Status {
        agent.locomotion.move_status(*id).for_task()
    }

    fn exit(&self, id: &MoveId, agent: &mut Agent, _: Outcome) {
        agent.locomotion.release_move(*id);
    }
}
