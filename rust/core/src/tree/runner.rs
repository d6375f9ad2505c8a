//! Runs a shared tree for one actor.

use std::sync::Arc;

use super::{Call, Chore, Host, Kind, Node, Operand, Outcome, Scratch, Status, Task, Tree};
use crate::actor::Actor;
use crate::blackboard::Blackboard;
use crate::is_due;
use crate::query::Query;
use crate::save::schema::TreeState;
use crate::save::{Persist, Reader, Writer};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub scratch: Scratch,
    pub running: bool,
    /// For a condition, its answer when its selector last asked.
    pub held: bool,
    /// How the node has ended, for a parallel above it.
    pub ended: Option<Outcome>,
}

/// One actor's place in a tree.
#[derive(Clone, Debug, Default)]
pub struct Runner {
    tree: Option<Arc<Tree>>,
    /// That of the tree that the slots are for.
    fingerprint: u32,
    slots: Vec<Slot>,
    wake_at: f64,
    /// The blackboard's clock when the last tick began.
    seen: u32,
}

impl Runner {
    /// Whether the tree has started and not ended.
    pub fn is_running(&self) -> bool {
        self.slots.first().is_some_and(|root| root.running)
    }

    pub(crate) fn is_running_at(&self, tree: &Arc<Tree>, node: u32) -> bool {
        self.tree.as_ref().is_some_and(|own| Arc::ptr_eq(own, tree)) && self.slots[node as usize].running
    }

    /// Its place, as a save has it.
    pub fn to_saved(&self) -> TreeState {
        self.save(&mut Writer::default())
    }

    /// A saved place, which has no tree until [`Self::reattach`]. One that makes no sense is the start.
    pub fn from_saved(saved: &TreeState) -> Self {
        Self::load(saved, &Reader::default()).unwrap_or_default()
    }

    /// Gives a place that has been read from a save its tree. If that is not the one it was in, it forgets the place.
    pub fn reattach(&mut self, tree: Option<&Arc<Tree>>) -> bool {
        let is_in_step = |tree: &Tree| {
            tree.nodes.iter().zip(&self.slots).all(|(node, slot)| {
                let mut children =
                    std::iter::successors(Some(node.first_child), |&child| Some(tree.nodes.get(child as usize)?.end));
                let has_child = children
                    .find(|&child| child >= slot.scratch.step)
                    .is_some_and(|it| it == slot.scratch.step && it < node.end);
                !slot.running || !matches!(node.kind, Kind::InOrder { .. }) || has_child
            })
        };
        self.tree = tree
            .filter(|tree| {
                tree.fingerprint == self.fingerprint && tree.nodes.len() == self.slots.len() && is_in_step(tree)
            })
            .cloned();
        if self.tree.is_none() {
            self.slots.clear();
            self.wake();
        }
        self.tree.is_some()
    }

    /// The query of the running task that waits for this inquiry.
    pub(crate) fn awaited_query(&self, number: u32) -> Option<Arc<Query>> {
        self.tree.as_ref()?.nodes.iter().zip(&self.slots).find_map(|(node, slot)| match &node.kind {
            Kind::Task(Task::RunQuery(query, ..)) if slot.running && slot.scratch.step == number => Some(query.clone()),
            _ => None,
        })
    }

    /// The bytes that one actor's place takes.
    pub fn size(&self) -> usize {
        size_of::<Self>() + self.slots.capacity() * size_of::<Slot>()
    }

    pub(crate) fn has_externals(&self) -> bool {
        self.tree.as_ref().is_some_and(|tree| tree.has_externals)
    }

    /// When the tree next needs a tick: for a timer, or at once for a key that it observes.
    pub(crate) fn wake_at(&self, blackboard: &Blackboard) -> f64 {
        let has_changed = |&key| blackboard.stamp(key).wrapping_sub(self.seen).cast_signed() > 0;
        let is_stirred = blackboard.clock != self.seen
            && self.tree.as_ref().is_none_or(|tree| tree.observed.iter().any(has_changed));
        if is_stirred { 0.0 } else { self.wake_at }
    }

    /// Asks for a tick, because something that a task waits for has happened.
    pub(crate) fn wake(&mut self) {
        self.wake_at = 0.0;
    }

    /// Runs a tree until it waits or ends, after aborting any other. One that has ended starts again.
    pub fn tick(&mut self, tree: &Arc<Tree>, host: &mut impl Host) -> Status {
        if !self.tree.as_ref().is_some_and(|own| Arc::ptr_eq(own, tree)) {
            self.reset(host);
            self.slots.resize(tree.nodes.len(), Slot::default());
            (self.tree, self.fingerprint) = (Some(tree.clone()), tree.fingerprint);
        }
        let now;
        (now, self.seen) = host.actor(|actor| (actor.now, actor.blackboard.clock));
        let status = Pass { nodes: &tree.nodes, slots: &mut self.slots, now, host }.tick(0);
        self.wake_at = if let Status::Running(until) = status { until } else { 0.0 };
        status
    }

    /// Aborts whatever is running.
    pub fn abort(&mut self, host: &mut impl Host) {
        if let Some(tree) = &self.tree {
            Pass { nodes: &tree.nodes, slots: &mut self.slots, now: 0.0, host }.abort(0);
        }
    }

    /// Aborts whatever is running, and forgets cooldowns and counts.
    pub fn reset(&mut self, host: &mut impl Host) {
        self.abort(host);
        self.tree = None;
        self.slots.clear();
        self.wake();
    }
}

/// One walk down the running branches.
pub(super) struct Pass<'a, H> {
    pub nodes: &'a [Node],
    pub slots: &'a mut [Slot],
    pub now: f64,
    pub host: &'a mut H,
}

impl<H: Host> Pass<'_, H> {
    pub fn tick(&mut self, index: usize) -> Status {
        let (node, entering) = (&self.nodes[index], !self.slots[index].running);
        if entering && !self.is_ready(index) {
            return Status::FAILURE;
        }
        self.slots[index].running = true;
        let next_service = (index + 1..node.first_child as usize)
            .fold(f64::MAX, |next, service| next.min(self.serve(service, entering)));
        let status = self.run(index, entering).by(next_service);
        if let Status::Done(outcome) = status {
            // Whatever is still running below ends first.
            (index + 1..node.end as usize).rev().for_each(|below| self.leave(below, Outcome::Aborted));
            self.leave(index, outcome);
            // A child that fails at once has not run, and a condition there must stay free to abort.
            if entering && outcome == Outcome::Failure && matches!(node.kind, Kind::Cooldown { .. }) {
                self.slots[index].scratch.time = 0.0;
            }
        }
        status
    }

    /// Whether a node's own history lets it start.
    pub fn is_ready(&mut self, index: usize) -> bool {
        let scratch = self.slots[index].scratch;
        match &self.nodes[index].kind {
            Kind::Cooldown { .. } => is_due(scratch.time, self.now),
            // No token is taken for a child that would refuse to start.
            Kind::Token => self.is_ready(self.nodes[index].first_child as usize),
            Kind::RunLimit(count) => (scratch.step as f32) < self.number(count),
            _ => true,
        }
    }

    fn run(&mut self, index: usize, entering: bool) -> Status {
        let now = self.now;
        match &self.nodes[index].kind {
            Kind::InOrder { onward } => self.in_order(index, entering, *onward),
            Kind::Reactive { onward } => self.reactive(index, *onward),
            Kind::Shuffled { onward, weights } => self.shuffled(index, entering, *onward, weights),
            Kind::Parallel { required } => self.parallel(index, entering, *required),
            Kind::Background => self.background(index),
            Kind::If(condition, abort) => self.guard(index, entering, condition, *abort),
            Kind::Loop { onward, count } => {
                let count = self.number(count);
                self.slots[index].scratch.step *= u32::from(!entering);
                self.repeat(
                    index,
                    |_| Status::BUSY,
                    |pass, outcome| {
                        let runs = &mut pass.slots[index].scratch.step;
                        *runs = runs.saturating_add(1);
                        if outcome != *onward || (count > 0.0 && *runs as f32 >= count) {
                            Status::Done(outcome)
                        } else {
                            Status::BUSY
                        }
                    },
                )
            }
            Kind::Map(success, failure) => match self.tick_child(index) {
                Status::Done(outcome) => Status::Done(if outcome == Outcome::Success { *success } else { *failure }),
                running => running,
            },
            Kind::TimeLimit(limit) => {
                if entering {
                    self.slots[index].scratch.time = now + f64::from(self.number(limit));
                }
                let deadline = self.slots[index].scratch.time;
                if is_due(deadline, now) { Status::FAILURE } else { self.tick_child(index).by(deadline) }
            }
            Kind::Chance(chance)
                if entering && self.host.actor(|actor| actor.random.share() >= actor.number(chance)) =>
            {
                Status::FAILURE
            }
            Kind::RunLimit(_) => {
                self.slots[index].scratch.step += u32::from(entering);
                self.tick_child(index)
            }
            Kind::Cooldown { duration, from_start: true } if entering => {
                self.slots[index].scratch.time = now + f64::from(self.number(duration));
                self.tick_child(index)
            }
            Kind::Token => {
                self.host.actor(|actor| actor.await_token(entering)).unwrap_or_else(|| self.tick_child(index))
            }
            Kind::Cooldown { .. } | Kind::Chance(_) | Kind::Service(_) => self.tick_child(index),
            Kind::RestartOn(key) => {
                let stamp = self.host.actor(|actor| actor.blackboard.stamp(*key));
                if std::mem::replace(&mut self.slots[index].scratch.step, stamp) != stamp {
                    self.abort(self.nodes[index].first_child as usize);
                }
                self.tick_child(index)
            }
            Kind::Wrapper(node) | Kind::External(node)
                if entering && self.host.call(node, Call::Enter) == Status::FAILURE =>
            {
                Status::FAILURE
            }
            Kind::Wrapper(node) => self.repeat(
                index,
                |pass| pass.host.call(node, Call::Before),
                |pass, outcome| pass.host.call(node, Call::After(outcome)),
            ),
            Kind::External(node) => {
                let last = std::mem::replace(&mut self.slots[index].scratch.time, now);
                self.host.call(node, Call::Tick(if entering { 0.0 } else { now - last }))
            }
            Kind::Task(task) => {
                let scratch = &mut self.slots[index].scratch;
                self.host.actor(|actor| {
                    if entering {
                        actor.enter_task(task, scratch);
                    }
                    actor.tick_task(task, scratch)
                })
            }
        }
    }

    /// A decorator with no child acts as if it had one that succeeds.
    pub fn tick_child(&mut self, index: usize) -> Status {
        let node = &self.nodes[index];
        if node.first_child == node.end { Status::SUCCESS } else { self.tick(node.first_child as usize) }
    }

    /// Runs a child over and over. One that starts and ends in a tick waits for the next, so that
    /// no tree can hang a game.
    fn repeat(
        &mut self,
        index: usize,
        before: impl Fn(&mut Self) -> Status,
        after: impl Fn(&mut Self, Outcome) -> Status,
    ) -> Status {
        loop {
            let resumed = self.slots[self.nodes[index].first_child as usize].running;
            if !resumed && let done @ Status::Done(_) = before(self) {
                return done;
            }
            match self.tick_child(index) {
                Status::Done(outcome) => match after(self, outcome) {
                    Status::Running(_) if resumed => {}
                    status => return status,
                },
                running => return running,
            }
        }
    }

    /// Runs a service if it is due, and returns when it next is.
    fn serve(&mut self, index: usize, entering: bool) -> f64 {
        let (Kind::Service(service), now) = (&self.nodes[index].kind, self.now) else { return f64::MAX };
        let Scratch { time: due, step: waited } = self.slots[index].scratch;
        if !entering && !is_due(due, now) {
            return due;
        }
        match &service.chore {
            Chore::External(node) => drop(
                self.host
                    .call(node, Call::Tick(if entering { 0.0 } else { now - due + f64::from(f32::from_bits(waited)) })),
            ),
            Chore::Poll(condition, bit) => {
                let holds = self.holds(condition);
                self.host.actor(|actor| actor.note_verdict(*bit, holds));
            }
            chore => self.host.actor(|actor| actor.do_chore(chore)),
        }
        let swing = if service.jitter > 0.0 { self.host.actor(|actor| 2.0 * actor.random.share() - 1.0) } else { 0.0 };
        let wait = (service.interval + swing * service.jitter).max(0.0);
        self.slots[index].scratch = Scratch { time: now + f64::from(wait), step: wait.to_bits() };
        now + f64::from(wait)
    }

    fn number(&mut self, operand: &Operand) -> f32 {
        self.host.actor(|actor| actor.number(operand))
    }

    /// Ends a branch, its last and deepest node first.
    pub fn abort(&mut self, index: usize) {
        if self.slots[index].running {
            (index..self.nodes[index].end as usize).rev().for_each(|node| self.leave(node, Outcome::Aborted));
        }
    }

    fn leave(&mut self, index: usize, outcome: Outcome) {
        let slot = &mut self.slots[index];
        if !std::mem::take(&mut slot.running) {
            return;
        }
        match &self.nodes[index].kind {
            Kind::Task(task) => self.host.actor(|actor| actor.exit_task(task, &slot.scratch, outcome)),
            Kind::Wrapper(node) | Kind::External(node) => drop(self.host.call(node, Call::Exit(outcome))),
            Kind::Token => self.host.actor(Actor::release_token),
            Kind::Cooldown { duration: time, from_start: false } => {
                slot.scratch.time = self.host.actor(|actor| actor.now + f64::from(actor.number(time)))
            }
            _ => {}
        }
    }
}

crate::save::persist! {
    Runner as TreeState { fingerprint, slots, wake_at, seen }
        - unsaved { tree }
    Slot as NodeState { scratch, running, held, ended }
}
