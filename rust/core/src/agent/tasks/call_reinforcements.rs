//! `CallReinforcements`.

use crate::agent::Agent;
use crate::agent::components::Component;
use crate::agent::nodes::node_classes;
use crate::behavior::tree::{Branch, Status, Task};

node_classes! {
    Task:
    /// Calls the agent's allies, and succeeds.
    CallReinforcements {} => |_| Ok(Branch::task(CallReinforcements));
}

#[derive(Debug)]
struct CallReinforcements;

impl Task<Agent> for CallReinforcements {
    type State = ();

    fn tick(&self, (): &mut (), agent: &mut Agent) -> Status {
        if agent.config.components.has(Component::Agent) {
            agent.request_reinforcements();
        }
        Status::SUCCESS
    }
}
