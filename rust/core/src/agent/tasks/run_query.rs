//! `RunQuery`.

use std::sync::Arc;

use crate::agent::Agent;
use crate::agent::nodes::{Compiled, node_classes};
use crate::behavior::NodeSource;
use crate::behavior::tree::{Branch, Outcome, Status, Task};
use crate::blackboard::{Key, Value};
use crate::query::{Query, QueryResult, QueryStage, compile_query};

node_classes! {
    Task:
    /// Runs a query, and puts the best place in a key. It fails if there is none.
    RunQuery {
        /// The query.
        query: QueryFile = ();
        /// A key for the place.
        result_key: PlaceKey = "destination";
        /// A key for the node there, if the places are those of a group.
        node_key: ObjectKey = "";
    } => compile;
}

#[derive(Debug)]
pub(in crate::agent) struct RunQuery {
    query: Arc<Query>,
    place_key: Key,
    object_key: Option<Key>,
}

fn compile(node: &NodeSource) -> Compiled {
    let query = compile_query(&node.child("query")?)?;
    Ok(Branch::task(RunQuery {
        query,
        place_key: node.output("result_key")?,
        object_key: node.optional_output("node_key")?,
    }))
}

impl RunQuery {
    pub fn query(&self) -> &Arc<Query> {
        &self.query
    }
}

impl Task<Agent> for RunQuery {
    /// The number of its request.
    type State = u32;

    fn enter(&self, agent: &mut Agent) -> u32 {
        agent.queries.add(self.query.clone(), true, &mut agent.outbox)
    }

    fn tick(&self, number: &mut u32, agent: &mut Agent) -> Status {
        let best = match agent.queries.get(*number) {
            Some((_, QueryStage::Done(results))) => results.first().copied(),
            Some(_) => return Status::ASLEEP,
            None => None,
        };
        let Some(QueryResult { position, object, .. }) = best else { return Status::FAILURE };
        let object_value = object.map_or(Value::Null, Value::Object);
        let is_stored = agent.set_value(self.place_key, agent.config.value_at(position)).is_ok()
            && self
                .object_key
                .is_none_or(|key| agent.set_value_at(key, object_value, object.map(|_| position)).is_ok());
        Status::of(is_stored)
    }

    fn exit(&self, number: &u32, agent: &mut Agent, _: Outcome) {
        agent.queries.remove(*number);
    }
}
