//! The built-in services.

use std::sync::Arc;

use super::conditions::InRange;
use super::node_classes;
use crate::agent::Agent;
use crate::behavior::tree::{Check, ScriptKind, ServiceAction, Update};
use crate::behavior::{CompileError, NodeSource, Operand};
use crate::blackboard::{Key, Value};

node_classes! {
    Service:
    /// Keeps keys up to date with the target.
    TrackTarget {
        /// A key for the distance to where the target is believed to be, or null with no target.
        distance_key: NumberKey = "target_distance";
        /// A key for whether the target is in sight.
        in_sight_key: SwitchKey = "";
    } => track_target;

    /// Keeps a key true while the target is in sight and within a distance.
    AttackRange {
        /// The key.
        key: SwitchKey = "in_attack_range";
        /// How near.
        distance: Metres = 2.0;
        /// A key to read `distance` from.
        distance_key: NumberKey = "";
    } => attack_range;

    /// Keeps a key true while the agent's `health_ratio` is below a threshold.
    LowHealth {
        /// The key.
        key: SwitchKey = "low_health";
        /// From 0 to 1.
        threshold: Share = 0.3;
        /// A key to read `threshold` from.
        threshold_key: NumberKey = "";
    } => low_health;

    /// Extend it with a script to make a service. Each agent runs its own copy.
    Service {} => |node| node.script(ScriptKind::User).map(ServiceAction::Script);
}

/// A key of another type is left alone. If the tree's plan declares it, the compiler has refused the tree.
fn write(agent: &mut Agent, key: Key, value: impl Into<Value>) {
    agent.set_value(key, value.into()).ok();
}

#[derive(Debug)]
struct DistanceAndSight {
    distance_key: Option<Key>,
    in_sight_key: Option<Key>,
}

fn track_target(node: &NodeSource) -> Result<ServiceAction<Agent>, CompileError> {
    let (distance_key, in_sight_key) = (node.optional_output("distance_key")?, node.optional_output("in_sight_key")?);
    Ok(ServiceAction::Update(Arc::new(DistanceAndSight { distance_key, in_sight_key })))
}

impl Update<Agent> for DistanceAndSight {
    fn run(&self, agent: &mut Agent) {
        if let Some(key) = self.distance_key {
            let distance = agent.place(Key::TARGET_LOCATION).map(|place| agent.distance_to(place));
            write(agent, key, distance.map_or(Value::Null, Value::from));
        }
        if let Some(key) = self.in_sight_key {
            write(agent, key, agent.sees_target());
        }
    }
}

#[derive(Debug)]
struct AttackRange {
    key: Key,
    range: InRange,
}

fn attack_range(node: &NodeSource) -> Result<ServiceAction<Agent>, CompileError> {
    let key = node.output("key")?;
    let range = InRange {
        key: Key::TARGET_LOCATION,
        distance: node.operand("distance")?,
        factor: 1.0,
        is_between_surfaces: false,
    };
    Ok(ServiceAction::Update(Arc::new(AttackRange { key, range })))
}

impl Update<Agent> for AttackRange {
    fn run(&self, agent: &mut Agent) {
        write(agent, self.key, agent.sees_target() && self.range.holds(agent));
    }
}

#[derive(Debug)]
struct LowHealth {
    key: Key,
    threshold: Operand,
}

fn low_health(node: &NodeSource) -> Result<ServiceAction<Agent>, CompileError> {
    Ok(ServiceAction::Update(Arc::new(LowHealth { key: node.output("key")?, threshold: node.operand("threshold")? })))
}

impl Update<Agent> for LowHealth {
    fn run(&self, agent: &mut Agent) {
        write(agent, self.key, agent.vitals.health < self.threshold.number(agent));
    }
}
