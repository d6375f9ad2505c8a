//! `SendEvent`.

use crate::agent::nodes::node_classes;
use crate::agent::{Agent, keys};
use crate::base::Name;
use crate::behavior::Operand;
use crate::behavior::tree::{Branch, Status, Task};

node_classes! {
    Task:
    /// Sends an event to the state chart, and succeeds.
    SendEvent {
        /// Its name.
        event: Name = "";
        /// What goes with it, for a transition's `data_key`.
        data: Literal = ();
        /// A key to read `data` from.
        data_key: AnyKey = "";
    } => |node| Ok(Branch::task(SendEvent { event: node.required("event")?.into(), data: node.operand("data")? }));
}

#[derive(Debug)]
struct SendEvent {
    event: Name,
    data: Operand,
}

impl Task<Agent> for SendEvent {
    type State = ();

    /// The chart takes the event when the tree's tick ends.
    fn tick(&self, (): &mut (), agent: &mut Agent) -> Status {
        let (data, position) = match &self.data {
            Operand::Key(key) => (self.data.value(agent), agent.place(*key)),
            other => (other.value(agent).fresh_copy(), None),
        };
        keys::write_event_data(agent, &self.event, &data, position);
        agent.machine.send(self.event.clone());
        Status::SUCCESS
    }
}
