//! `CallReinforcements`.

use crate::agent::components::Component;
use crate::agent::nodes::node_classes;
use crate::agent::{Agent, calls};
use crate::behavior::chart::State;
use crate::behavior::tree::{Branch, Status, Task};

node_classes! {
    Task:
    /// Starts to call the agent's allies, which takes the profile's `call_delay`, and succeeds at once.
    CallReinforcements {} => |_| Ok(Branch::task(CallReinforcements));
}

#[derive(Debug)]
struct CallReinforcements;

impl Task<Agent> for CallReinforcements {
    type State = ();

    fn tick(&self, (): &mut (), agent: &mut Agent) -> Status {
        if agent.config.components.has(Component::Agent) && agent.state() != State::Disabled {
            calls::begin(agent, calls::for_reinforcements(agent));
        }
        Status::SUCCESS
    }
}
