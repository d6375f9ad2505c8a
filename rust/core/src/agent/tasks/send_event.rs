//! `SendEvent`.

use crate::agent::Agent;
use crate::agent::nodes::node_classes;
use crate::base::Name;
use crate::behavior::tree::{Branch, Status, Task};

node_classes! {
    Task:
    /// Sends an event to the state chart, and succeeds.
    SendEvent {
        /// Its name.
        event: Name = "";
    } => |node| Ok(Branch::task(SendEvent { event: node.required("event")?.into() }));
}

#[derive(Debug)]
struct SendEvent {
    event: Name,
}

impl Task<Agent> for SendEvent {
    type State = ();

    /// The chart takes the event when the tree's tick ends.
    fn tick(&self, (): &mut (), agent: &mut Agent) -> Status {
        agent.machine.send(self.event.clone());
        Status::SUCCESS
    }
}
