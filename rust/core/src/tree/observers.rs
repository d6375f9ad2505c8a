//! Conditions, and the aborts that their changes cause.

use super::runner::Pass;
use super::{Abort, Call, Condition, Host, Kind, Outcome, Question, Status, Task};

/// How often an observer is asked if no key can tell of its changes.
const POLL_INTERVAL: f64 = 0.1;

impl<H: Host> Pass<'_, H> {
    pub(super) fn holds(&mut self, condition: &Condition) -> bool {
        match &condition.question {
            // A script that has failed gives neither answer.
            Question::External(node) => {
                self.host.call(node, Call::Check) == if condition.negate { Status::FAILURE } else { Status::SUCCESS }
            }
            _ => self.host.actor(|actor| actor.holds(condition)),
        }
    }

    fn next_poll(&mut self, condition: &Condition) -> f64 {
        let is_announced = match condition.question {
            Question::Compare(..) => true,
            // It holds for as long as the actor is not lured, and a lure wakes the trees.
            Question::MayInvestigate => !self.host.actor(|actor| actor.is_lured()),
            _ => false,
        };
        if is_announced { f64::MAX } else { self.now + POLL_INTERVAL }
    }

    pub(super) fn guard(&mut self, index: usize, entering: bool, condition: &Condition, abort: Abort) -> Status {
        let observes = matches!(abort, Abort::Own | Abort::Both);
        if (entering || observes) && !self.holds(condition) {
            return Status::FAILURE;
        }
        self.tick_child(index).by(if observes { self.next_poll(condition) } else { f64::MAX })
    }

    /// Asks the observers of a selector's branches before the running one. Returns the first branch
    /// that has just become able to run, and when to ask again.
    pub(super) fn review_branches_before(&mut self, selector: usize, running: usize) -> (Option<usize>, f64) {
        let (mut claimant, mut next_poll) = (None, f64::MAX);
        for branch in self.children(selector).take_while(|&branch| branch < running) {
            let (has_turned_true, poll) = self.review(branch);
            next_poll = next_poll.min(poll);
            if has_turned_true && claimant.is_none() && self.head_of(branch).all(|node| self.lets_through(node)) {
                claimant = Some(branch);
            }
        }
        (claimant, next_poll)
    }

    /// Asks a branch's observers. Returns whether any has turned true since they were last asked, and
    /// when to ask again.
    pub(super) fn review(&mut self, branch: usize) -> (bool, f64) {
        let (mut has_turned_true, mut next_poll) = (false, f64::MAX);
        for node in self.head_of(branch) {
            if let Kind::If(condition, Abort::LowerPriority | Abort::Both) = &self.nodes[node].kind {
                let holds = self.holds(condition);
                has_turned_true |= !std::mem::replace(&mut self.slots[node].held, holds) && holds;
                next_poll = next_poll.min(self.next_poll(condition));
            }
        }
        (has_turned_true, next_poll)
    }

    fn lets_through(&mut self, node: usize) -> bool {
        match &self.nodes[node].kind {
            Kind::If(_, Abort::LowerPriority | Abort::Both) => self.slots[node].held,
            Kind::If(condition, _) => self.holds(condition),
            _ => self.is_ready(node),
        }
    }
}

impl<'a, H> Pass<'a, H> {
    /// The nodes that a branch must get past to start: its decorators, and in a sequence the children up
    /// to the first that is neither a bare condition nor a write, as a subtree's parameter is.
    fn head_of(&self, branch: usize) -> impl Iterator<Item = usize> + use<'a, H> {
        let nodes = self.nodes;
        // Beside each node goes the end of the sequences directly above it.
        let steps = std::iter::successors(Some((branch as u32, 0)), move |&(index, limit)| {
            let node = &nodes[index as usize];
            let is_leaf = node.first_child == node.end;
            match node.kind {
                Kind::If(..) | Kind::Task(Task::SetKey { .. }) if is_leaf => {
                    (node.end < limit).then_some((node.end, limit))
                }
                Kind::InOrder { onward } | Kind::Reactive { onward } => {
                    (onward == Outcome::Success).then_some((node.first_child, limit.max(node.end)))
                }
                Kind::Shuffled { .. } | Kind::Parallel { .. } => None,
                _ => (!is_leaf).then_some((node.first_child, 0)),
            }
        });
        steps.map(|(index, _)| index as usize)
    }
}
