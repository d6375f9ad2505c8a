//! The built-in conditions.

use std::sync::Arc;

use super::node_classes;
use crate::agent::{Agent, cover, engagement, leash, movement};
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

    /// Whether the agent is a civilian who is running from violence.
    IsPanicking {} => |_| Ok(polled(|agent| agent.social().civilian().is_panicking()));

    /// Whether the body is further from its route or post than the profile's `leash_range`.
    OutsideLeash {} => |_| Ok(polled(|agent| leash::is_beyond(agent, agent.pose.position)));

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
        /// Whether `distance` is the gap between the body's surface and the target's, if the place is the target's.
        between_surfaces: Switch = false;
    } => in_range;

    /// Whether the target is in sight, with nothing on the profile's `shot_mask` in the way.
    HasLineOfFire {} => |_| Ok(of_fight(engagement::has_line_of_fire, |_| false));

    /// Whether there may be a way to the target. It is false for a few seconds once a move has found none.
    CanReach {
        /// Whether a way that takes too long in a fight counts as none.
        quickly: Switch = false;
    } => |node| Ok(of_fight(if node.switch("quickly") { can_reach_quickly } else { can_reach }, engagement::is_in_doubt));

    /// Whether the target has hurt the agent in the last four seconds.
    UnderFire {} => |_| Ok(of_fight(engagement::is_under_fire, engagement::is_under_fire));

    /// Whether the agent has taken cover, and has not since been flanked, seen or hurt there.
    HasCover {} => |_| Ok(polled(cover::is_valid));

    /// Whether it is the agent's turn to leave its cover for one nearer the target. Allies go one at a time, while another fires.
    MayAdvance {} => |_| Ok(polled(cover::is_advancing));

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
struct Polled(fn(&Agent) -> bool);

fn polled(check: fn(&Agent) -> bool) -> Predicate<Agent> {
    Predicate::Check(Arc::new(Polled(check)))
}

impl Check<Agent> for Polled {
    fn holds(&self, agent: &Agent) -> bool {
        self.0(agent)
    }
}

/// A condition on the fight. What is learnt there wakes the trees, so it is polled only while its answer may expire.
#[derive(Debug)]
struct OfFight {
    holds: fn(&Agent) -> bool,
    may_expire: fn(&Agent) -> bool,
}

fn of_fight(holds: fn(&Agent) -> bool, may_expire: fn(&Agent) -> bool) -> Predicate<Agent> {
    Predicate::Check(Arc::new(OfFight { holds, may_expire }))
}

impl Check<Agent> for OfFight {
    fn holds(&self, agent: &Agent) -> bool {
        (self.holds)(agent)
    }

    fn needs_polling(&self, agent: &Agent) -> bool {
        (self.may_expire)(agent)
    }

    fn observed_keys(&self) -> Vec<Key> {
        vec![Key::TARGET_ACTOR, Key::HAS_LOS]
    }
}

fn can_reach(agent: &Agent) -> bool {
    engagement::can_reach(agent, false)
}

fn can_reach_quickly(agent: &Agent) -> bool {
    engagement::can_reach(agent, true)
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
    pub is_between_surfaces: bool,
}

fn in_range(node: &NodeSource) -> Result<Predicate<Agent>, CompileError> {
    let check = InRange {
        key: node.key("key")?,
        distance: node.operand("distance")?,
        factor: node.number("factor"),
        is_between_surfaces: node.switch("between_surfaces"),
    };
    Ok(Predicate::Check(Arc::new(check)))
}

impl Check<Agent> for InRange {
    fn holds(&self, agent: &Agent) -> bool {
        let (Some(place), distance) = (agent.place(self.key), self.distance.number(agent)) else { return false };
        if self.is_between_surfaces && movement::object_in(agent, self.key).is_some_and(|it| agent.target() == Some(it))
        {
            engagement::is_within_reach(agent, place, distance, self.factor)
        } else {
            agent.distance_to(place) <= distance.max(agent.config.arms_length()) * self.factor
        }
    }
}
