//! `Stay`.

use crate::agent::Agent;
use crate::agent::nodes::node_classes;
use crate::behavior::tree::{Branch, Status, Task};

node_classes! {
    Task:
    /// Never ends, and costs nothing.
    Stay {} => |_| Ok(Branch::task(Stay));
}

#[derive(Debug)]
pub(crate) struct Stay;

impl Task<Agent> for Stay {
    type State = ();

    fn tick(&self, (): &mut (), _: &mut Agent) -> Status {
        Status::ASLEEP
    }
}
