//! The built-in conditions.

use std::sync::Arc;

use super::node_classes;
use crate::agent::{Agent, leash};
use crate::behavior::tree::{Check, Comparison, Predicate, ScriptKind};
use crate::behavior::{CompileError, NodeSource, Operand};
use crate::blackboard::{Key, Value, ValueType};
use crate::config::profile::Setting;
use crate::search::SearchRole;

node_classes! {
    Condition:
    /// Compares a key.
    KeyCondition {
        /// The key.
        key: AnyKey = "";
        /// How. Null, false, 0 and an empty string are not true.
        comparison: Comparison = 0;
        /// What it is compared with.
        value: Literal = ();
        /// A key to read `value` from.
        value_key: AnyKey = "";
    } => key_condition;

    /// Whether the agent has a target.
    HasTarget {} => |_| Ok(is_true(Key::TARGET_ACTOR));

    /// Whether the agent's target is in sight.
    CanSee {} => |_| Ok(is_true(Key::HAS_LOS));

    /// Whether the meter is at or above the profile's `suspicious_threshold`.
    IsSuspicious {} => |_| Ok(is_suspicious());

    /// Whether the body is further from its route or post than the profile's `leash_range`.
    OutsideLeash {} => |_| Ok(Predicate::Check(Arc::new(OutsideLeash)));

    /// Whether the agent should walk over to what it noticed: not if a squadmate does, or it is wise to the trick.
    MayInvestigate {} => |_| Ok(Predicate::Check(Arc::new(MayInvestigate)));

    /// Whether a place is near the body. A range below arm's length counts as arm's length.
    InRange {
        /// The key that holds a position or a node.
        key: PlaceKey = "target_location";
        /// How near.
        distance: Metres = 2.0;
        /// A key to read `distance` from.
        distance_key: NumberKey = "";
        /// Multiplies the distance.
        factor: Factor = 1.0;
    } => in_range;

    /// Whether a Godot `Expression` is true. It runs on the body, and may use `agent` and the keys listed.
    Expression {
        /// Such as `ammo > 0 and is_on_floor()`.
        expression: Text = "";
        /// The keys that it uses, by their names.
        keys: Names = ();
    } => |node| node.required("expression").and_then(|_| node.script(ScriptKind::Expression)).map(Predicate::Script);

    /// Extend it with a script to make a condition. Each agent runs its own copy.
    Condition {} => |node| node.script(ScriptKind::User).map(Predicate::Script);
}

fn key_condition(node: &NodeSource) -> Result<Predicate<Agent>, CompileError> {
    let (key, comparison) = (node.key("key")?, node.choice("comparison"));
    if comparison > Comparison::IsSet {
        let are_alike = |a: ValueType, b| a.serves_as(b) || b.serves_as(a);
        return Ok(Predicate::Compare(key, comparison, node.value_for(key, are_alike)?));
    }
    if *node.record.get("value").value() != Value::Null || node.optional_key("value_key").is_some() {
        return node.refuse(format!(
            "its comparison, {comparison:?}, takes no value. Set comparison, such as to Equal, or clear the value."
        ));
    }
    Ok(Predicate::Compare(key, comparison, Operand::constant(())))
}

fn is_true(key: Key) -> Predicate<Agent> {
    Predicate::Compare(key, Comparison::IsTrue, Operand::constant(()))
}

fn is_suspicious() -> Predicate<Agent> {
    let threshold = Setting::named("suspicious_threshold").map_or(Operand::constant(()), Operand::Setting);
    Predicate::Compare(Key::ALERT_LEVEL, Comparison::GreaterOrEqual, threshold)
}

#[derive(Debug)]
struct OutsideLeash;

impl Check<Agent> for OutsideLeash {
    fn holds(&self, agent: &Agent) -> bool {
        leash::is_beyond(agent, agent.pose.position)
    }
}

#[derive(Debug)]
struct MayInvestigate;

impl Check<Agent> for MayInvestigate {
    fn holds(&self, agent: &Agent) -> bool {
        let stays = agent.false_alarms.is_over_limit(agent.profile(), agent.now) || agent.role() == SearchRole::Watcher;
        !(agent.false_alarms.is_lured() && stays)
    }

    /// It holds for as long as the agent is not lured, and a lure wakes the trees.
    fn needs_polling(&self, agent: &Agent) -> bool {
        agent.false_alarms.is_lured()
    }
}

#[derive(Debug)]
pub(super) struct InRange {
    pub key: Key,
    pub distance: Operand,
    pub factor: f32,
}

fn in_range(node: &NodeSource) -> Result<Predicate<Agent>, CompileError> {
    let check = InRange { key: node.key("key")?, distance: node.operand("distance")?, factor: node.number("factor") };
    Ok(Predicate::Check(Arc::new(check)))
}

impl Check<Agent> for InRange {
    fn holds(&self, agent: &Agent) -> bool {
        let range = self.distance.number(agent).max(agent.config.arms_length()) * self.factor;
        agent.place(self.key).is_some_and(|place| agent.distance_to(place) <= range)
    }
}
