//! Conditions, and the aborts that their changes cause. An observer is a condition that can abort.

use std::iter::successors;

use super::definition::{Abort, Condition, NodeKind, Predicate, TreeNode};
use super::walk::{TreeWalk, children};
use super::{Host, Outcome, Status};
use crate::behavior::Owner;

/// How often an observer is evaluated if nothing wakes the tree when its answer changes.
const POLL_INTERVAL: f64 = 0.1;

/// A tick of a condition's node.
pub(super) fn guard<O: Owner>(
    walk: &mut TreeWalk<O, impl Host<O>>,
    index: usize,
    is_entering: bool,
    condition: &Condition<O>,
    abort: Abort,
) -> Status {
    let observes = matches!(abort, Abort::Own | Abort::Both);
    if (is_entering || observes) && !walk.holds(condition) {
        return Status::FAILURE;
    }
    walk.tick_child(index).by(if observes { next_poll(walk, condition) } else { f64::MAX })
}

/// Evaluates the observers of a selector's branches before the running one. Returns the first branch that has just
/// become able to run, and when to evaluate them again.
pub(super) fn find_interrupting_branch<O: Owner>(
    walk: &mut TreeWalk<O, impl Host<O>>,
    selector: usize,
    running: usize,
) -> (Option<usize>, f64) {
    let (mut found, mut next_poll) = (None, f64::MAX);
    for branch in children(walk.nodes, selector).take_while(|&branch| branch < running) {
        let (has_turned_true, poll) = evaluate(walk, branch);
        next_poll = next_poll.min(poll);
        if has_turned_true && found.is_none() && entry_nodes(walk.nodes, branch).all(|node| may_enter(walk, node)) {
            found = Some(branch);
        }
    }
    (found, next_poll)
}

/// Evaluates a branch's observers. Returns whether any has turned true since the last time, and when to do so again.
pub(super) fn evaluate<O: Owner>(walk: &mut TreeWalk<O, impl Host<O>>, branch: usize) -> (bool, f64) {
    let (mut has_turned_true, mut next) = (false, f64::MAX);
    for node in entry_nodes(walk.nodes, branch) {
        if let NodeKind::If(condition, Abort::LowerPriority | Abort::Both) = &walk.nodes[node].kind {
            let holds = walk.holds(condition);
            has_turned_true |= !std::mem::replace(&mut walk.states[node].held, holds) && holds;
            next = next.min(next_poll(walk, condition));
        }
    }
    (has_turned_true, next)
}

fn next_poll<O: Owner>(walk: &mut TreeWalk<O, impl Host<O>>, condition: &Condition<O>) -> f64 {
    let needs_polling = match &condition.predicate {
        Predicate::Compare(..) => false,
        Predicate::Check(check) => walk.host.read(|owner| check.needs_polling(owner)),
        Predicate::Script(_) => true,
    };
    if needs_polling { walk.now + POLL_INTERVAL } else { f64::MAX }
}

fn may_enter<O: Owner>(walk: &mut TreeWalk<O, impl Host<O>>, node: usize) -> bool {
    match &walk.nodes[node].kind {
        NodeKind::If(_, Abort::LowerPriority | Abort::Both) => walk.states[node].held,
        NodeKind::If(condition, _) => walk.holds(condition),
        _ => walk.is_ready(node),
    }
}

/// The nodes that a branch must get past to start: its decorators, and in a sequence the children up to the first
/// that is neither a bare condition nor a write to a key. A subtree's parameters are such writes.
fn entry_nodes<O: Owner>(nodes: &[TreeNode<O>], branch: usize) -> impl Iterator<Item = usize> {
    // Beside each node goes the end of the sequences directly above it.
    let steps = successors(Some((branch as u32, 0)), move |&(index, limit)| {
        let node = &nodes[index as usize];
        let is_leaf = node.first_child == node.end;
        let next_sibling = (node.end < limit).then_some((node.end, limit));
        match &node.kind {
            NodeKind::If(..) if is_leaf => next_sibling,
            NodeKind::Task(task) if task.is_key_write() => next_sibling,
            NodeKind::InOrder { onward } | NodeKind::Reactive { onward } => {
                (*onward == Outcome::Success).then_some((node.first_child, limit.max(node.end)))
            }
            NodeKind::Shuffled { .. }
            | NodeKind::Parallel { .. }
            | NodeKind::Utility { .. }
            | NodeKind::ScriptComposite(_) => None,
            _ => (!is_leaf).then_some((node.first_child, 0)),
        }
    });
    steps.map(|(index, _)| index as usize)
}
