//! `FindObject`, `ClaimObject` and `UseObject`.

use crate::agent::interaction::{Purpose, UseStage};
use crate::agent::nodes::{Compiled, node_classes};
use crate::agent::outbox::{ObjectRequest, Request};
use crate::agent::{Agent, interaction, movement};
use crate::base::Name;
use crate::behavior::tree::{Branch, Outcome, Status, Task};
use crate::behavior::{NodeSource, Operand};
use crate::blackboard::{Key, Value};

/// A search whose question was lost in a save asks again after this many seconds.
const RETRY_TIME: f64 = 0.25;

node_classes! {
    Task:
    /// Puts the nearest free smart object that has a tag in a key. It fails if there is none that can be reached.
    FindObject {
        /// Any of these will do. Every hiding place has `hiding_place`, and every alarm `alarm`.
        tags: Names = ();
        /// How far from the agent.
        distance: Metres = 20.0;
        /// A key to read `distance` from.
        distance_key: NumberKey = "";
        /// The key that gets the object's node.
        result_key: ObjectKey = "object";
    } => compile_find;

    /// Reserves a place at a smart object, and fails if none is free. The claim lasts until it is used, or for 30 s.
    ClaimObject {
        /// The key that holds the object's node.
        key: ObjectKey = "object";
    } => |node| Ok(Branch::task(ClaimObject { key: node.key("key")? }));

    /// Claims a smart object, walks there and uses it. It fails if the object is taken, or the use is cut short.
    UseObject {
        /// The key that holds the object's node.
        key: ObjectKey = "object";
        /// How fast it walks. 0 is the state's own speed.
        speed: Speed = 0.0;
        /// A key to read `speed` from.
        speed_key: NumberKey = "";
    } => |node| Ok(Branch::task(UseObject { key: node.key("key")?, speed: node.operand("speed")? }));
}

#[derive(Debug)]
struct FindObject {
    tags: Vec<Name>,
    range: Operand,
    result: Key,
}

fn compile_find(node: &NodeSource) -> Compiled {
    let tags: Vec<Name> = node.record.get("tags").items().iter().map(|tag| tag.text().trim().into()).collect();
    if tags.is_empty() {
        return node.refuse("tags is empty. Give it the tag of a smart object.");
    }
    Ok(Branch::task(FindObject { tags, range: node.operand("distance")?, result: node.output("result_key")? }))
}

impl Task<Agent> for FindObject {
    /// Whether the agent's question is this task's. Another tree's comes first.
    type State = bool;

    fn tick(&self, has_asked: &mut bool, agent: &mut Agent) -> Status {
        if agent.object_search.is_idle() {
            *has_asked = true;
            agent.object_search.ask(self.tags.clone(), self.range.number(agent));
            agent.outbox.request(Request::Object(ObjectRequest::Find));
        }
        let Some(found) = agent.object_search.answer().filter(|_| *has_asked) else {
            return Status::Running(agent.now + RETRY_TIME);
        };
        let value = found.map_or(Value::Null, |(object, _)| Value::Object(object));
        let is_written = agent.set_value_at(self.result, value, found.map(|(_, place)| place)).is_ok();
        Status::of(is_written && found.is_some())
    }

    fn exit(&self, has_asked: &bool, agent: &mut Agent, _: Outcome) {
        if *has_asked {
            agent.object_search.clear();
        }
    }
}

/// Asks for the object in a key, unless a task has claimed it already. Returns false if there is none.
fn claim(agent: &mut Agent, key: Key) -> bool {
    let Some(object) = movement::object_in(agent, key) else { return false };
    if !(agent.interaction.is_for(Purpose::Task) && agent.interaction.object() == Some(object)) {
        interaction::ask(agent, Purpose::Task, Some(object), false);
    }
    true
}

#[derive(Debug)]
struct ClaimObject {
    key: Key,
}

impl Task<Agent> for ClaimObject {
    /// Whether the key held an object.
    type State = bool;

    fn enter(&self, agent: &mut Agent) -> bool {
        claim(agent, self.key)
    }

    fn tick(&self, has_asked: &mut bool, agent: &mut Agent) -> Status {
        match agent.interaction.stage() {
            _ if !*has_asked || !agent.interaction.is_for(Purpose::Task) => Status::FAILURE,
            UseStage::Asking => Status::ASLEEP,
            _ => Status::of(agent.interaction.is_busy()),
        }
    }

    fn exit(&self, has_asked: &bool, agent: &mut Agent, outcome: Outcome) {
        if *has_asked && outcome != Outcome::Success {
            interaction::end(agent, Purpose::Task);
        }
    }
}

#[derive(Debug)]
struct UseObject {
    key: Key,
    speed: Operand,
}

impl Task<Agent> for UseObject {
    /// Whether the key held an object.
    type State = bool;

    fn enter(&self, agent: &mut Agent) -> bool {
        let has_asked = claim(agent, self.key);
        if has_asked {
            interaction::set_off(agent, Some(self.speed.number(agent)).filter(|&speed| speed > 0.0));
        }
        has_asked
    }

    fn tick(&self, has_asked: &mut bool, agent: &mut Agent) -> Status {
        if *has_asked { agent.interaction.status(Purpose::Task) } else { Status::FAILURE }
    }

    fn exit(&self, has_asked: &bool, agent: &mut Agent, _: Outcome) {
        if *has_asked {
            interaction::end(agent, Purpose::Task);
        }
    }
}
