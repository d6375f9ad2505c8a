//! The nodes that have many children.

use super::runner::Pass;
use super::{Host, Outcome, Status};
use crate::random::Random;

impl<'a, H: Host> Pass<'a, H> {
    /// The children of a node, starting with the one at `first`.
    pub(super) fn children_from(&self, parent: usize, first: u32) -> impl Iterator<Item = usize> + Clone + use<'a, H> {
        let (nodes, end) = (self.nodes, self.nodes[parent].end);
        let within = move |child: u32| (child < end).then_some(child as usize);
        std::iter::successors(within(first), move |&child| within(nodes[child].end))
    }

    pub(super) fn children(&self, parent: usize) -> impl Iterator<Item = usize> + Clone + use<'a, H> {
        self.children_from(parent, self.nodes[parent].first_child)
    }

    pub(super) fn in_order(&mut self, index: usize, entering: bool, onward: Outcome) -> Status {
        let is_selector = onward == Outcome::Failure;
        let mut first = if entering { self.nodes[index].first_child } else { self.slots[index].scratch.step };
        let mut next_poll = f64::MAX;
        if is_selector && !entering {
            let claimant;
            (claimant, next_poll) = self.review_branches_before(index, first as usize);
            if let Some(claimant) = claimant {
                self.abort(first as usize);
                first = claimant as u32;
            }
        }
        for child in self.children_from(index, first) {
            let status = self.tick(child);
            if status != Status::Done(onward) {
                self.slots[index].scratch.step = child as u32;
                return status.by(next_poll);
            }
            if is_selector && self.nodes[child].end < self.nodes[index].end {
                // Asked before the next branch starts, so that what that writes at once counts as a change.
                next_poll = next_poll.min(self.review(child).1);
            }
        }
        Status::Done(onward)
    }

    pub(super) fn reactive(&mut self, index: usize, onward: Outcome) -> Status {
        for child in self.children(index) {
            let status = self.tick(child);
            if status != Status::Done(onward) {
                self.children_from(index, self.nodes[child].end).for_each(|later| self.abort(later));
                // The children before the running one are asked again in every tick.
                return if child == self.nodes[index].first_child as usize { status } else { status.by(0.0) };
            }
        }
        Status::Done(onward)
    }

    /// The order is never stored: each child draws a rank from the node's seed, as often as needed.
    pub(super) fn shuffled(&mut self, index: usize, entering: bool, onward: Outcome, weights: &[f32]) -> Status {
        if entering {
            self.slots[index].scratch.time = self.host.actor(|actor| actor.random.share()).into();
        }
        let (seed, children) = (self.slots[index].scratch.time.to_bits(), self.children(index));
        let ranks = || {
            let mut random = Random::new(seed);
            let rank = move |(&weight, child): (&f32, usize)| (-(1.0 - random.share()).ln() / weight, child);
            weights.iter().zip(children.clone()).map(rank).filter(|(rank, _)| rank.is_finite())
        };
        let after = |last: Option<(f32, usize)>| {
            ranks().filter(|&next| Some(next) > last).min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
        };
        let running = self.slots[index].scratch.step as usize;
        let mut turn = if entering { after(None) } else { ranks().find(|&(_, child)| child == running) };
        while let Some((_, child)) = turn {
            let status = self.tick(child);
            if status != Status::Done(onward) {
                self.slots[index].scratch.step = child as u32;
                return status;
            }
            turn = after(turn);
        }
        Status::Done(onward)
    }

    pub(super) fn parallel(&mut self, index: usize, entering: bool, required: u16) -> Status {
        let children = self.children(index);
        if entering {
            children.clone().for_each(|child| self.slots[child].ended = None);
        }
        let count =
            |pass: &Self, outcome| children.clone().filter(|&child| pass.slots[child].ended == Some(outcome)).count();
        let mut status = Status::ASLEEP;
        for child in children.clone() {
            if self.slots[child].ended.is_some() {
                continue;
            }
            match self.tick(child) {
                Status::Running(until) => status = status.by(until),
                Status::Done(outcome) => {
                    self.slots[child].ended = Some(outcome);
                    let enough = if outcome == Outcome::Success {
                        required.into()
                    } else {
                        children.clone().count() - usize::from(required) + 1
                    };
                    if count(self, outcome) >= enough {
                        return Status::Done(outcome);
                    }
                }
            }
        }
        status
    }

    pub(super) fn background(&mut self, index: usize) -> Status {
        let mut status = self.tick_child(index);
        if let Status::Running(_) = status {
            for child in self.children(index).skip(1) {
                status = status.by(if let Status::Running(until) = self.tick(child) { until } else { 0.0 });
            }
        }
        status
    }
}
