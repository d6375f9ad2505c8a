//! Runs a shared tree for one actor.

use serde::{Deserialize, Serialize};

use super::{Abort, Host, Kind, Outcome, Scratch, Status, Tree};
use crate::blackboard::KeySet;
use crate::is_due;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Slot {
    running: bool,
    scratch: Scratch,
}

/// One actor's place in a tree.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Runner {
    slots: Vec<Slot>,
    wake_at: f64,
}

impl Runner {
    /// Whether the tree has started and not ended.
    pub fn is_running(&self) -> bool {
        self.slots.first().is_some_and(|root| root.running)
    }

    /// When the tree next needs a tick.
    pub fn wake_at(&self) -> f64 {
        self.wake_at
    }

    /// Asks for a tick, because something that a task waits for has happened.
    pub fn wake(&mut self) {
        self.wake_at = 0.0;
    }

    /// Whether a timer or one of the `changed` keys calls for a tick.
    pub fn is_awake<T>(&self, tree: &Tree<T>, changed: KeySet, now: f64) -> bool {
        is_due(self.wake_at, now) || tree.observed.overlaps(changed)
    }

    /// Runs the tree until it waits or ends. One that has ended starts again at the next tick.
    pub fn tick<T>(&mut self, tree: &Tree<T>, changed: KeySet, host: &mut impl Host<T>) -> Status {
        self.slots.resize(tree.nodes.len(), Slot::default());
        let status = Pass { tree, slots: &mut self.slots, changed, host }.tick(0);
        self.wake_at = if let Status::Running(until) = status { until } else { 0.0 };
        status
    }

    /// Aborts whatever is running, and leaves the runner ready for any tree.
    pub fn reset<T>(&mut self, tree: &Tree<T>, host: &mut impl Host<T>) {
        if self.is_running() {
            Pass { tree, slots: &mut self.slots, changed: KeySet::default(), host }.abort(0);
        }
        self.slots.clear();
        self.wake();
    }
}

/// One walk down the running branch.
struct Pass<'a, T, H> {
    tree: &'a Tree<T>,
    slots: &'a mut [Slot],
    changed: KeySet,
    host: &'a mut H,
}

impl<T, H: Host<T>> Pass<'_, T, H> {
    fn tick(&mut self, index: usize) -> Status {
        let entering = !self.slots[index].running;
        let (child, now) = (index + 1, self.host.now());
        let status = match &self.tree.nodes[index].kind {
            Kind::Sequence => self.tick_children(index, Outcome::Success),
            Kind::Selector => {
                self.yield_to_higher_priority(index);
                self.tick_children(index, Outcome::Failure)
            }
            Kind::If(condition, abort) => {
                let observes = matches!(abort, Abort::Own | Abort::Both);
                let asks = entering || (observes && self.changed.contains(condition.key()));
                if asks && !self.host.holds(condition) { self.abort(child) } else { self.tick(child) }
            }
            Kind::Succeed => match self.tick(child) {
                Status::Done(_) => Status::SUCCESS,
                running => running,
            },
            Kind::Repeat => self.repeat(child),
            Kind::TimeLimit(limit) => {
                if entering {
                    self.slots[index].scratch.time = now + f64::from(self.host.number(*limit));
                }
                let deadline = self.slots[index].scratch.time;
                match if is_due(deadline, now) { self.abort(child) } else { self.tick(child) } {
                    Status::Running(until) => Status::Running(until.min(deadline)),
                    done => done,
                }
            }
            Kind::Cooldown(_) if entering && !is_due(self.slots[index].scratch.time, now) => {
                return Status::FAILURE;
            }
            Kind::Cooldown(_) => self.tick(child),
            Kind::RestartOn(key) => {
                if self.changed.contains(*key) {
                    self.abort(child);
                }
                self.tick(child)
            }
            Kind::Task(task) => {
                let scratch = &mut self.slots[index].scratch;
                if entering {
                    *scratch = Scratch::default();
                    self.host.enter(task, scratch);
                }
                self.host.tick(task, scratch)
            }
        };
        match status {
            Status::Running(_) => self.slots[index].running = true,
            Status::Done(outcome) => self.leave(index, outcome),
        }
        status
    }

    /// Goes on to the next child for as long as children end with `onward`.
    fn tick_children(&mut self, index: usize, onward: Outcome) -> Status {
        let slot = self.slots[index];
        let mut child = if slot.running { slot.scratch.step } else { index as u16 + 1 };
        while child < self.tree.nodes[index].end {
            let status = self.tick(child.into());
            if status != Status::Done(onward) {
                self.slots[index].scratch.step = child;
                return status;
            }
            child = self.tree.nodes[usize::from(child)].end;
        }
        Status::Done(onward)
    }

    fn yield_to_higher_priority(&mut self, selector: usize) {
        let Slot { running: true, scratch } = self.slots[selector] else { return };
        let mut earlier = selector as u16 + 1;
        while earlier < scratch.step {
            let node = &self.tree.nodes[usize::from(earlier)];
            if let Kind::If(condition, Abort::LowerPriority | Abort::Both) = &node.kind
                && self.changed.contains(condition.key())
                && self.host.holds(condition)
            {
                self.abort(scratch.step.into());
                self.slots[selector].scratch.step = earlier;
                return;
            }
            earlier = node.end;
        }
    }

    /// A child that starts and ends in one tick waits for the next, so no tree can hang a game.
    fn repeat(&mut self, child: usize) -> Status {
        loop {
            let resumed = self.slots[child].running;
            match self.tick(child) {
                Status::Done(Outcome::Success) if resumed => {}
                Status::Done(Outcome::Success) => return Status::Running(self.host.now()),
                status => return status,
            }
        }
    }

    /// Ends a branch, deepest node first.
    fn abort(&mut self, index: usize) -> Status {
        for node in (index..self.tree.nodes[index].end.into()).rev() {
            if self.slots[node].running {
                self.leave(node, Outcome::Aborted);
            }
        }
        Status::FAILURE
    }

    fn leave(&mut self, index: usize, outcome: Outcome) {
        let slot = &mut self.slots[index];
        slot.running = false;
        match &self.tree.nodes[index].kind {
            Kind::Task(task) => self.host.exit(task, outcome),
            Kind::Cooldown(time) => slot.scratch.time = self.host.now() + f64::from(self.host.number(*time)),
            _ => {}
        }
    }
}
