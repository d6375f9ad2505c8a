//! One tick of a tree: entering, running and leaving nodes, with their decorators and services.

use std::iter::successors;

use super::definition::{Condition, NodeKind, Predicate, ServiceAction, TreeNode, cursor};
use super::memory::{NodeMemory, NodeState};
use super::script::ScriptCall;
use super::trace::Trace;
use super::{Host, Outcome, Status, composites, observers, utility};
use crate::base::is_due;
use crate::behavior::Owner;
use crate::behavior::operand::Operand;

/// One walk down the running branches.
pub(super) struct TreeWalk<'a, O, H> {
    pub nodes: &'a [TreeNode<O>],
    pub states: &'a mut [NodeState],
    pub now: f64,
    pub host: &'a mut H,
    pub trace: Option<&'a mut Trace>,
}

impl<O: Owner, H: Host<O>> TreeWalk<'_, O, H> {
    pub fn tick(&mut self, index: usize) -> Status {
        let (node, is_entering) = (&self.nodes[index], !self.states[index].running);
        if is_entering && let Some(trace) = &mut self.trace {
            trace.enter(index, self.now);
        }
        if is_entering && !self.is_ready(index) {
            self.trace_end(index, Outcome::Failure);
            return Status::FAILURE;
        }
        self.states[index].running = true;
        let mut next_service = f64::MAX;
        for service in index + 1..node.first_child as usize {
            next_service = next_service.min(self.run_service(service, is_entering));
        }
        let status = self.run(index, is_entering).by(next_service);
        if let Status::Done(outcome) = status {
            // These end only when their child has, or before it starts, so nothing below them is running.
            let is_clean = matches!(node.kind, NodeKind::InOrder { .. } | NodeKind::Map(..) | NodeKind::Task(_))
                || (is_entering && matches!(node.kind, NodeKind::If(..)));
            if !is_clean {
                self.abort_below(index);
            }
            self.leave(index, outcome);
            // A child that fails at once has not run, and a condition there must stay free to abort.
            if is_entering && outcome == Outcome::Failure && matches!(node.kind, NodeKind::Cooldown { .. }) {
                self.states[index].memory.time = 0.0;
            }
        }
        status
    }

    /// A decorator with no child acts as if it had one that succeeds.
    pub fn tick_child(&mut self, index: usize) -> Status {
        let node = &self.nodes[index];
        if node.first_child == node.end { Status::SUCCESS } else { self.tick(node.first_child as usize) }
    }

    /// Whether a node's cooldown or run limit lets it start.
    pub fn is_ready(&mut self, index: usize) -> bool {
        let memory = self.states[index].memory;
        match &self.nodes[index].kind {
            NodeKind::Cooldown { .. } => is_due(memory.time, self.now),
            // Nothing is reserved for a child that would refuse to start.
            NodeKind::Gate(_) => self.is_ready(self.nodes[index].first_child as usize),
            NodeKind::RunLimit(count) => (memory.step as f32) < self.number(count),
            _ => true,
        }
    }

    pub fn holds(&mut self, condition: &Condition<O>) -> bool {
        match &condition.predicate {
            // A script that has failed gives neither answer.
            Predicate::Script(node) => self.host.call(node, ScriptCall::Check) == Status::of(!condition.negate),
            _ => self.host.read(|owner| condition.holds(owner)),
        }
    }

    /// Ends a branch, its last and deepest node first.
    pub fn abort(&mut self, index: usize) {
        if self.states[index].running {
            self.abort_below(index);
            self.leave(index, Outcome::Aborted);
        }
    }

    /// Ends whatever is running under a node. Branches that are not running are skipped whole, since they may be large.
    fn abort_below(&mut self, index: usize) {
        let (mut next, mut last) = (self.nodes[index].first_child as usize, index);
        while next < self.nodes[index].end as usize {
            let (node, is_running) = (&self.nodes[next], self.states[next].running);
            last = if is_running { next } else { last };
            next = if is_running { node.first_child } else { node.end } as usize;
        }
        for below in (index + 1..=last).rev() {
            self.leave(below, Outcome::Aborted);
        }
    }

    fn run(&mut self, index: usize, is_entering: bool) -> Status {
        let now = self.now;
        match &self.nodes[index].kind {
            NodeKind::InOrder { onward } => composites::in_order(self, index, is_entering, *onward),
            NodeKind::Reactive { onward } => composites::reactive(self, index, *onward),
            NodeKind::Shuffled { onward, weights } => composites::shuffled(self, index, is_entering, *onward, weights),
            NodeKind::Parallel { required } => composites::parallel(self, index, is_entering, *required),
            NodeKind::Background => composites::background(self, index),
            NodeKind::Utility { hysteresis } => utility::run_best(self, index, is_entering, *hysteresis),
            NodeKind::Score(consideration)
                if self.host.read(|owner| consideration.score(owner.blackboard())) <= 0.0 =>
            {
                Status::FAILURE
            }
            NodeKind::If(condition, abort) => observers::guard(self, index, is_entering, condition, *abort),
            NodeKind::Loop { onward, count } => self.run_loop(index, is_entering, *onward, count),
            NodeKind::Map(success, failure) => match self.tick_child(index) {
                Status::Done(outcome) => Status::Done(if outcome == Outcome::Success { *success } else { *failure }),
                running => running,
            },
            NodeKind::TimeLimit(limit) => self.run_limited(index, is_entering, limit, 0.0),
            NodeKind::ExtendedTimeLimit(limit, extension, check) => {
                let extension = if self.host.read(|owner| check.holds(owner)) { *extension } else { 0.0 };
                self.run_limited(index, is_entering, limit, extension)
            }
            NodeKind::Chance(chance) if is_entering && self.host.edit(|owner| owner.draw() >= chance.number(owner)) => {
                Status::FAILURE
            }
            NodeKind::RunLimit(_) => {
                self.states[index].memory.step += u32::from(is_entering);
                self.tick_child(index)
            }
            NodeKind::Cooldown { duration, from_start: true } if is_entering => {
                self.states[index].memory.time = now + f64::from(self.number(duration));
                self.tick_child(index)
            }
            NodeKind::Gate(gate) => {
                self.host.edit(|owner| gate.acquire(owner, is_entering)).unwrap_or_else(|| self.tick_child(index))
            }
            NodeKind::Cooldown { .. } | NodeKind::Chance(_) | NodeKind::Score(_) | NodeKind::Service(_) => {
                self.tick_child(index)
            }
            NodeKind::RestartOn(key) => {
                let stamp = self.host.read(|owner| owner.blackboard().stamp(*key));
                if std::mem::replace(&mut self.states[index].memory.step, stamp) != stamp {
                    self.abort(self.nodes[index].first_child as usize);
                }
                self.tick_child(index)
            }
            NodeKind::ScriptComposite(node) | NodeKind::ScriptDecorator(node) | NodeKind::ScriptTask(node)
                if is_entering && self.host.call(node, ScriptCall::Enter) == Status::FAILURE =>
            {
                Status::FAILURE
            }
            NodeKind::ScriptComposite(node) => composites::scripted(self, index, is_entering, node),
            NodeKind::ScriptDecorator(node) => self.repeat(
                index,
                |walk| walk.host.call(node, ScriptCall::Before),
                |walk, outcome| walk.host.call(node, ScriptCall::After(outcome)),
            ),
            NodeKind::ScriptTask(node) => {
                let last = std::mem::replace(&mut self.states[index].memory.time, now);
                self.host.call(node, ScriptCall::Tick(if is_entering { 0.0 } else { now - last }))
            }
            NodeKind::Task(task) => {
                let (slots, cursor) = (&mut *self.states, cursor(self.nodes, index));
                self.host.edit(|owner| task.run(slots, cursor, owner, is_entering))
            }
        }
    }

    fn run_limited(&mut self, index: usize, is_entering: bool, limit: &Operand, extension: f64) -> Status {
        if is_entering {
            self.states[index].memory.time = self.now + f64::from(self.number(limit));
        }
        let deadline = self.states[index].memory.time + extension;
        if is_due(deadline, self.now) { Status::FAILURE } else { self.tick_child(index).by(deadline) }
    }

    fn run_loop(&mut self, index: usize, is_entering: bool, onward: Outcome, count: &Operand) -> Status {
        let count = self.number(count);
        if is_entering {
            self.states[index].memory.step = 0;
        }
        let after = |walk: &mut Self, outcome| {
            let runs = &mut walk.states[index].memory.step;
            *runs = runs.saturating_add(1);
            let is_over = outcome != onward || (count > 0.0 && *runs as f32 >= count);
            if is_over { Status::Done(outcome) } else { Status::BUSY }
        };
        self.repeat(index, |_| Status::BUSY, after)
    }

    /// Runs a child over and over. One that starts and ends in a tick waits for the next, so no tree can hang a game.
    fn repeat(
        &mut self,
        index: usize,
        before: impl Fn(&mut Self) -> Status,
        after: impl Fn(&mut Self, Outcome) -> Status,
    ) -> Status {
        loop {
            let is_resumed = self.states[self.nodes[index].first_child as usize].running;
            if !is_resumed && let done @ Status::Done(_) = before(self) {
                return done;
            }
            match self.tick_child(index) {
                Status::Done(outcome) => match after(self, outcome) {
                    Status::Running(_) if is_resumed => {}
                    status => return status,
                },
                running => return running,
            }
        }
    }

    /// Runs a service if it is due, and returns when it next is.
    fn run_service(&mut self, index: usize, is_entering: bool) -> f64 {
        let (NodeKind::Service(service), now) = (&self.nodes[index].kind, self.now) else { return f64::MAX };
        let NodeMemory { time: due, amount: last_interval, .. } = self.states[index].memory;
        if !is_entering && !is_due(due, now) {
            return due;
        }
        match &service.action {
            ServiceAction::Script(node) => {
                let elapsed = if is_entering { 0.0 } else { now - due + f64::from(last_interval) };
                self.host.call(node, ScriptCall::Tick(elapsed));
            }
            ServiceAction::Poll(condition, index) => {
                let holds = self.holds(condition);
                self.host.edit(|owner| owner.set_polled_answer(*index, holds));
            }
            ServiceAction::Update(update) => self.host.edit(|owner| update.run(owner)),
        }
        let variation = if service.jitter > 0.0 { 2.0 * self.host.edit(O::draw) - 1.0 } else { 0.0 };
        let interval = (service.interval + variation * service.jitter).max(0.0);
        let next = now + f64::from(interval);
        self.states[index].memory = NodeMemory { time: next, step: 0, amount: interval };
        next
    }

    fn number(&mut self, operand: &Operand) -> f32 {
        self.host.read(|owner| operand.number(owner))
    }

    fn trace_end(&mut self, index: usize, outcome: Outcome) {
        if let Some(trace) = &mut self.trace {
            trace.leave(index, outcome, self.now);
        }
    }

    fn leave(&mut self, index: usize, outcome: Outcome) {
        if !std::mem::take(&mut self.states[index].running) {
            return;
        }
        self.trace_end(index, outcome);
        match &self.nodes[index].kind {
            NodeKind::Task(task) => {
                let (slots, cursor) = (&*self.states, cursor(self.nodes, index));
                self.host.edit(|owner| task.end(slots, cursor, owner, outcome));
            }
            NodeKind::ScriptComposite(node) | NodeKind::ScriptDecorator(node) | NodeKind::ScriptTask(node) => {
                self.host.call(node, ScriptCall::Exit(outcome));
            }
            NodeKind::Gate(gate) => self.host.edit(|owner| gate.release(owner)),
            NodeKind::Cooldown { duration, from_start: false } => {
                let ready_at = self.host.read(|owner| owner.now() + f64::from(duration.number(owner)));
                self.states[index].memory.time = ready_at;
            }
            _ => {}
        }
    }
}

/// The children of a node, starting with the one at `first`.
pub(super) fn children_from<O>(
    nodes: &[TreeNode<O>],
    parent: usize,
    first: u32,
) -> impl Iterator<Item = usize> + Clone {
    let end = nodes[parent].end;
    let within = move |child: u32| (child < end).then_some(child as usize);
    successors(within(first), move |&child| within(nodes[child].end))
}

pub(super) fn children<O>(nodes: &[TreeNode<O>], parent: usize) -> impl Iterator<Item = usize> + Clone {
    children_from(nodes, parent, nodes[parent].first_child)
}
