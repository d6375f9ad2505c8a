//! `SetKey`.

use crate::agent::Agent;
use crate::agent::nodes::{Compiled, node_classes};
use crate::behavior::tree::{Branch, Status, Task};
use crate::behavior::{NodeSource, Operand};
use crate::blackboard::{Key, Value, ValueType};

node_classes! {
    Task:
    /// Writes a key. It fails if the key does not take the value.
    SetKey {
        /// The key.
        key: AnyKey = "";
        /// What to write.
        value: Literal = ();
        /// A key to read `value` from.
        value_key: AnyKey = "";
        /// Whether to add the value to the number that is there.
        adds: Switch = false;
    } => compile;
}

#[derive(Debug)]
pub(crate) struct SetKey {
    pub key: Key,
    pub value: Operand,
    pub adds: bool,
}

fn compile(node: &NodeSource) -> Compiled {
    let key = node.output("key")?;
    Ok(Branch::task(SetKey { key, value: node.value_for(key, ValueType::serves_as)?, adds: node.switch("adds") }))
}

impl Task<Agent> for SetKey {
    type State = ();

    fn tick(&self, (): &mut (), agent: &mut Agent) -> Status {
        let value = match (agent.blackboard.get(self.key), self.value.value(agent)) {
            (Value::Int(old), Value::Int(more)) if self.adds => old.saturating_add(more).into(),
            (Value::Null, value) if self.adds => value,
            (old, more) if self.adds => match old.number().zip(more.number()) {
                Some((old, more)) => (old + more).into(),
                None => return Status::FAILURE,
            },
            (_, value) if matches!(self.value, Operand::Constant(_)) => value.fresh_copy(),
            (_, value) => value,
        };
        let place = if let Operand::Key(source) = self.value { agent.place(source) } else { None };
        Status::of(agent.set_value_at(self.key, value, place).is_ok())
    }

    fn only_writes_key(&self) -> bool {
        true
    }
}
