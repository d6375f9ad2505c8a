//! The classes of composites. `behavior::tree` runs them.

use super::{Compiled, node_classes};
use crate::agent::Agent;
use crate::behavior::tree::{NodeKind, Outcome, ScriptKind};
use crate::behavior::{CompileError, NodeSource};
use crate::document::Data;

node_classes! {
    Composite:
    /// Runs its children in order until one fails. It succeeds if all do.
    Sequence {} => |node| checked(node, NodeKind::InOrder { onward: Outcome::Success });

    /// Runs its children in order until one succeeds. It fails if all do.
    Selector {} => |node| checked(node, NodeKind::InOrder { onward: Outcome::Failure });

    /// A sequence that starts from its first child in every tick, and aborts a later child that was running.
    ReactiveSequence {} => |node| checked(node, NodeKind::Reactive { onward: Outcome::Success });

    /// A selector that starts from its first child in every tick, and aborts a later child that was running.
    ReactiveSelector {} => |node| checked(node, NodeKind::Reactive { onward: Outcome::Failure });

    /// A sequence that shuffles its children each time it starts.
    RandomSequence {
        /// For each child, how likely it is to come early. A missing weight is 1, and 0 leaves the child out.
        weights: Numbers = ();
    } => |node| shuffled(node, Outcome::Success);

    /// A selector that shuffles its children each time it starts.
    RandomSelector {
        /// For each child, how likely it is to come early. A missing weight is 1, and 0 leaves the child out.
        weights: Numbers = ();
    } => |node| shuffled(node, Outcome::Failure);

    /// Runs the child that scores best, and changes to another when a key makes that better. If one fails, it tries the next.
    ///
    /// A child's score is the product of the `WaryScore`s above its task. A child with none runs only when no other can.
    UtilitySelector {
        /// By how much another child must beat the one that it has chosen.
        hysteresis: Factor = 0.1;
    } => |node| checked(node, NodeKind::Utility { hysteresis: node.number("hysteresis") });

    /// Runs all its children at once. When it ends, it aborts those still running.
    Parallel {
        /// It succeeds when this many children have, and fails when that can no longer happen. 0 is all.
        required_successes: Count = 0;
    } => parallel;

    /// Runs its first child, and repeats the others beside it. It ends when and as the first does.
    Background {} => |node| checked(node, NodeKind::Background);

    /// Extend it with a script to make a composite, which chooses the child to run next. Each agent runs its own copy.
    Composite {} => |node| checked(node, NodeKind::ScriptComposite(node.script(ScriptKind::User)?));
}

fn checked(node: &NodeSource, kind: NodeKind<Agent>) -> Compiled {
    count_children(node).map(|_| kind.into())
}

fn count_children(node: &NodeSource) -> Result<usize, CompileError> {
    match node.record.get("children").items().len() {
        0 => node.refuse("it has no children. Add some, or remove it."),
        count => Ok(count),
    }
}

fn shuffled(node: &NodeSource, onward: Outcome) -> Compiled {
    let (count, weights) = (count_children(node)?, node.record.get("weights").items());
    if weights.len() > count || weights.iter().any(|weight| !(0.0..f32::INFINITY).contains(&weight.number())) {
        return node.refuse("weights has too many entries, or a bad one. Give at most one for each child, 0 or more.");
    }
    let weights = (0..count).map(|index| weights.get(index).map_or(1.0, Data::number)).collect();
    Ok(NodeKind::Shuffled { onward, weights }.into())
}

fn parallel(node: &NodeSource) -> Compiled {
    let (count, required) = (count_children(node)?, node.number("required_successes") as usize);
    if required > count {
        return node.refuse(format!("required_successes is {required}, with {count} children. Lower it."));
    }
    Ok(NodeKind::Parallel { required: if required == 0 { count } else { required } as u16 }.into())
}
