//! `Face`.

use crate::agent::nodes::node_classes;
use crate::agent::{Agent, movement};
use crate::base::geometry::bearing;
use crate::behavior::tree::{Branch, Status, Task};
use crate::blackboard::Key;

node_classes! {
    Task:
    /// Turns the body to a place, and succeeds.
    Face {
        /// The key that holds a position or a node.
        key: PlaceKey = "target_location";
    } => |node| Ok(Branch::task(Face { key: node.key("key")? }));
}

#[derive(Debug)]
struct Face {
    key: Key,
}

impl Task<Agent> for Face {
    /// When the turn ends.
    type State = f64;

    fn enter(&self, agent: &mut Agent) -> f64 {
        let direction = agent.place(self.key).and_then(|place| bearing(agent.pose.position, place));
        movement::keep_pace_with(agent, self.key, 0.0);
        movement::turn_to(agent, direction)
    }

    fn tick(&self, ends_at: &mut f64, agent: &mut Agent) -> Status {
        Status::until(*ends_at, agent.now)
    }
}
