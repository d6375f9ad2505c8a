//! The nodes that have many children.

use std::sync::Arc;

use super::walk::{TreeWalk, children, children_from};
use super::{Host, Outcome, ScriptCall, ScriptNode, Status, observers};
use crate::base::Random;
use crate::behavior::Owner;

pub(super) fn in_order<O: Owner>(
    walk: &mut TreeWalk<O, impl Host<O>>,
    index: usize,
    is_entering: bool,
    onward: Outcome,
) -> Status {
    let (nodes, is_selector) = (walk.nodes, onward == Outcome::Failure);
    let mut first = if is_entering { nodes[index].first_child } else { walk.states[index].memory.step };
    let mut next_poll = f64::MAX;
    if is_selector && !is_entering {
        let (interrupting, poll) = observers::find_interrupting_branch(walk, index, first as usize);
        next_poll = poll;
        if let Some(branch) = interrupting {
            walk.abort(first as usize);
            first = branch as u32;
        }
    }
    for child in children_from(nodes, index, first) {
        let status = walk.tick(child);
        if status != Status::Done(onward) {
            walk.states[index].memory.step = child as u32;
            return status.by(next_poll);
        }
        if is_selector && nodes[child].end < nodes[index].end {
            // Evaluated before the next branch starts, so that what that writes at once counts as a change.
            next_poll = next_poll.min(observers::evaluate(walk, child).1);
        }
    }
    Status::Done(onward)
}

pub(super) fn reactive<O: Owner>(walk: &mut TreeWalk<O, impl Host<O>>, index: usize, onward: Outcome) -> Status {
    let nodes = walk.nodes;
    for child in children(nodes, index) {
        let status = walk.tick(child);
        if status != Status::Done(onward) {
            for later in children_from(nodes, index, nodes[child].end) {
                walk.abort(later);
            }
            // The children before the running one are run again in every tick.
            return if child == nodes[index].first_child as usize { status } else { status.by(0.0) };
        }
    }
    Status::Done(onward)
}

/// The order is never stored: each child draws a rank from the node's seed, as often as needed.
pub(super) fn shuffled<O: Owner>(
    walk: &mut TreeWalk<O, impl Host<O>>,
    index: usize,
    is_entering: bool,
    onward: Outcome,
    weights: &[f32],
) -> Status {
    if is_entering {
        walk.states[index].memory.time = walk.host.edit(O::draw).into();
    }
    let (seed, children) = (walk.states[index].memory.time.to_bits(), children(walk.nodes, index));
    let ranks = || {
        let mut random = Random::new(seed);
        let rank = move |(&weight, child): (&f32, usize)| (-(1.0 - random.fraction()).ln() / weight, child);
        weights.iter().zip(children.clone()).map(rank).filter(|(rank, _)| rank.is_finite())
    };
    let after = |last: Option<(f32, usize)>| {
        ranks().filter(|&next| Some(next) > last).min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
    };
    let running = walk.states[index].memory.step as usize;
    let mut turn = if is_entering { after(None) } else { ranks().find(|&(_, child)| child == running) };
    while let Some((_, child)) = turn {
        let status = walk.tick(child);
        if status != Status::Done(onward) {
            walk.states[index].memory.step = child as u32;
            return status;
        }
        turn = after(turn);
    }
    Status::Done(onward)
}

pub(super) fn parallel<O: Owner>(
    walk: &mut TreeWalk<O, impl Host<O>>,
    index: usize,
    is_entering: bool,
    required: u16,
) -> Status {
    let children = children(walk.nodes, index);
    if is_entering {
        for child in children.clone() {
            walk.states[child].ended = None;
        }
    }
    let mut status = Status::ASLEEP;
    for child in children.clone() {
        if walk.states[child].ended.is_some() {
            continue;
        }
        match walk.tick(child) {
            Status::Running(until) => status = status.by(until),
            Status::Done(outcome) => {
                walk.states[child].ended = Some(outcome);
                let enough = match outcome {
                    Outcome::Success => usize::from(required),
                    _ => children.clone().count() - usize::from(required) + 1,
                };
                if children.clone().filter(|&child| walk.states[child].ended == Some(outcome)).count() >= enough {
                    return Status::Done(outcome);
                }
            }
        }
    }
    status
}

pub(super) fn background<O: Owner>(walk: &mut TreeWalk<O, impl Host<O>>, index: usize) -> Status {
    let mut status = walk.tick_child(index);
    if let Status::Running(_) = status {
        for child in children(walk.nodes, index).skip(1) {
            status = status.by(if let Status::Running(until) = walk.tick(child) { until } else { 0.0 });
        }
    }
    status
}

/// A tick starts no more children than there are, after the one that was running, so no script can hang a game.
pub(super) fn scripted<O: Owner>(
    walk: &mut TreeWalk<O, impl Host<O>>,
    index: usize,
    is_entering: bool,
    script: &Arc<ScriptNode>,
) -> Status {
    let children = children(walk.nodes, index);
    let mut choice =
        if is_entering { walk.host.next_child(script, None) } else { Ok(walk.states[index].memory.step as usize) };
    let mut starts_left = children.clone().count();
    loop {
        let number = match choice {
            Ok(number) => number,
            Err(outcome) => return Status::Done(outcome),
        };
        let Some(child) = children.clone().nth(number) else { return Status::FAILURE };
        walk.states[index].memory.step = number as u32;
        if !walk.states[child].running {
            if starts_left == 0 {
                return Status::BUSY;
            }
            starts_left -= 1;
        } else if walk.host.call(script, ScriptCall::ShouldAbort(number)) == Status::SUCCESS {
            walk.abort(child);
            choice = walk.host.next_child(script, Some((number, Outcome::Aborted)));
            continue;
        }
        let Status::Done(outcome) = walk.tick(child) else { return Status::BUSY };
        choice = walk.host.next_child(script, Some((number, outcome)));
    }
}
