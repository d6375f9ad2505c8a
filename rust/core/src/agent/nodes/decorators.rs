//! The classes of decorators. `behavior::tree` runs all but the attack token.

use std::sync::Arc;

use super::{Compiled, node_classes};
use crate::agent::Agent;
use crate::agent::tasks::wait::Wait;
use crate::behavior::NodeSource;
use crate::behavior::tree::{Branch, Consideration, Gate, NodeKind, Outcome, ScriptKind, Status};
use crate::blackboard::Key;
use crate::document::Curve;

node_classes! {
    Decorator:
    /// Fails for a time after its child has ended, unless that failed in the tick that it started.
    Cooldown {
        /// How long.
        duration: Seconds = 1.0;
        /// A key to read `duration` from.
        duration_key: NumberKey = "";
        /// Whether the time counts from when the child started instead.
        from_start: Switch = false;
    } => cooldown;

    /// Holds one of the target's `attack_tokens` while its child runs, and fails if none is free.
    AttackToken {} => |_| Ok(attack_token().into());

    /// Aborts its child and fails when time is up.
    TimeLimit {
        /// How long the child may run.
        duration: Seconds = 1.0;
        /// A key to read `duration` from.
        duration_key: NumberKey = "";
    } => |node| Ok(NodeKind::TimeLimit(node.operand("duration")?).into());

    /// Waits, and then runs its child.
    Delay {
        /// How long.
        duration: Seconds = 1.0;
        /// A key to read `duration` from.
        duration_key: NumberKey = "";
    } => |node| Ok(Branch::sequence([Wait::branch(node.operand("duration")?)]));

    /// Runs its child again each time it succeeds, and fails when it fails.
    Repeat {
        /// It succeeds after this many runs. 0 is never.
        count: Count = 0;
        /// A key to read `count` from.
        count_key: NumberKey = "";
    } => |node| Ok(NodeKind::Loop { onward: Outcome::Success, count: node.operand("count")? }.into());

    /// Runs its child again each time it fails, and succeeds when it succeeds.
    Retry {
        /// It fails after this many runs. 0 is never.
        count: Count = 0;
        /// A key to read `count` from.
        count_key: NumberKey = "";
    } => |node| Ok(NodeKind::Loop { onward: Outcome::Failure, count: node.operand("count")? }.into());

    /// Fails once its child has been started a number of times.
    RunLimit {
        /// How many.
        count: Count = 1;
        /// A key to read `count` from.
        count_key: NumberKey = "";
    } => |node| Ok(NodeKind::RunLimit(node.operand("count")?).into());

    /// Runs its child by chance, and fails otherwise.
    Chance {
        /// From 0 to 1.
        probability: Share = 0.5;
        /// A key to read `probability` from.
        probability_key: NumberKey = "";
    } => |node| Ok(NodeKind::Chance(node.operand("probability")?).into());

    /// Scores its child for a `WaryUtilitySelector`, from a key. It fails while the score is 0.
    Score {
        /// The key. A number counts as it is, and any other value as 1 if it is true. With none, the score is `weight`.
        key: AnyKey = "";
        /// The value of the key at the left end of the curve.
        minimum: Signed = 0.0;
        /// The value at its right end. It may be below `minimum`, to score low values highest.
        maximum: Signed = 1.0;
        /// Shapes the score, from 0 to 1. With none, a straight line.
        curve: Curve = ();
        /// Multiplies the score.
        weight: Factor = 1.0;
    } => score;

    /// Succeeds when its child fails, and fails when it succeeds.
    Invert {} => |_| Ok(NodeKind::Map(Outcome::Failure, Outcome::Success).into());

    /// Ends with a set result when its child ends, or at once if it has none.
    ForceResult {
        /// Whether that is success or failure.
        succeeds: Switch = true;
    } => force_result;

    /// Aborts its child and starts it again whenever a key changes.
    RestartOnChange {
        /// The key.
        key: AnyKey = "";
    } => |node| Ok(NodeKind::RestartOn(node.key("key")?).into());

    /// Runs its child once for each item of an array, and fails as soon as the child does.
    ForEach {
        /// The key that holds the array.
        array_key: AnyKey = "";
        /// The key that each item is put in.
        item_key: AnyKey = "";
    } => for_each;

    /// Extend it with a script to make a decorator. Each agent runs its own copy.
    Decorator {} => |node| Ok(NodeKind::ScriptDecorator(node.script(ScriptKind::User)?).into());
}

fn cooldown(node: &NodeSource) -> Compiled {
    Ok(NodeKind::Cooldown { duration: node.operand("duration")?, from_start: node.switch("from_start") }.into())
}

fn score(node: &NodeSource) -> Compiled {
    let range = ["minimum", "maximum"].map(|field| node.number(field));
    if range[0] == range[1] {
        return node.refuse(format!("minimum and maximum are both {}. Make them differ.", range[0]));
    }
    let Some(curve) = Curve::new(node.record.get("curve")) else {
        return node.refuse("curve has a bad point. Give a list of [x, y], from left to right.");
    };
    let consideration = Consideration { key: node.optional_key("key"), range, curve, weight: node.number("weight") };
    Ok(NodeKind::Score(consideration).into())
}

fn force_result(node: &NodeSource) -> Compiled {
    let outcome = Outcome::of(node.switch("succeeds"));
    Ok(NodeKind::Map(outcome, outcome).into())
}

fn for_each(node: &NodeSource) -> Compiled {
    node.key("array_key")?;
    node.output("item_key")?;
    Ok(NodeKind::ScriptDecorator(node.script(ScriptKind::ForEach)?).into())
}

/// A decorator that holds one of the target's attack tokens.
pub(in crate::agent) fn attack_token() -> NodeKind<Agent> {
    NodeKind::Gate(Arc::new(TokenGate))
}

#[derive(Debug)]
struct TokenGate;

impl Gate<Agent> for TokenGate {
    fn acquire(&self, agent: &mut Agent, is_entering: bool) -> Option<Status> {
        if is_entering {
            agent.holdings.want_token(agent.target());
        }
        // A stunned agent's turn goes to one that can use it.
        if agent.is_stunned() { Some(Status::FAILURE) } else { agent.holdings.token_status(agent.target()) }
    }

    fn release(&self, agent: &mut Agent) {
        agent.holdings.release_token();
    }

    fn observed_key(&self) -> Key {
        Key::TARGET_ACTOR
    }
}
