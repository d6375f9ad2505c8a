//! The trees that an actor runs side by side.
//!
//! A tree with external nodes cannot run inside a step, which holds a lock. The actor asks for it
//! with an event, and the engine calls [`behave`] in the same tick.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Actor;
use crate::event::{Event, Part};
use crate::is_due;
use crate::state::{Fact, State};
use crate::tree::{Host, Label, Runner, Status, Tree};

/// One of an actor's trees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lane {
    /// The chart's services.
    Watch,
    /// The current state's tree.
    State,
    /// A tree runner's.
    Runner,
}

impl Lane {
    /// In the order in which they run.
    pub const ALL: [Self; 3] = [Self::Watch, Self::State, Self::Runner];
}

#[derive(Clone, Debug, Default)]
pub(super) struct LaneState {
    runner: Runner,
    /// Whether the runner is away being run. Whatever a task changes then is applied afterwards.
    is_out: bool,
    must_restart: bool,
    must_wake: bool,
}

impl LaneState {
    pub fn runner(&self) -> &Runner {
        &self.runner
    }
}

/// Aborts a lane's tree if something has asked for that, and then, if `ticks`, runs it.
pub fn behave(host: &mut impl Host, lane: Lane, ticks: bool) {
    let Some((mut runner, restarts)) = host.actor(|actor| actor.lend(lane)) else { return };
    if restarts {
        runner.reset(host);
    }
    let tree = host.actor(|actor| actor.tree_to_tick(lane).filter(|_| ticks));
    let status = tree.map(|tree| runner.tick(&tree, host));
    host.actor(|actor| actor.take_back(lane, runner, status));
}

impl Actor {
    /// Whether a lane's tree has started and not ended.
    pub fn is_running(&self, lane: Lane) -> bool {
        let lane = &self.lanes[lane as usize];
        lane.is_out || lane.runner.is_running()
    }

    /// The nodes of a lane's tree as its author wrote them, each with whether it is running.
    pub fn outline(&self, lane: Lane) -> impl Iterator<Item = (&Label, bool)> {
        let (tree, runner) = (self.tree(lane), &self.lanes[lane as usize].runner);
        tree.into_iter().flat_map(move |tree| {
            tree.labels.iter().map(move |(node, label)| (label, runner.is_running_at(tree, *node)))
        })
    }

    fn tree(&self, lane: Lane) -> Option<&Arc<Tree>> {
        let (setup, decides) = (&self.setup, self.setup.parts.runs(Part::StateMachine));
        match lane {
            Lane::Watch => setup.chart.0.watch.as_ref().filter(|_| decides && self.state() != State::Disabled),
            Lane::State => decides.then(|| &setup.chart.0.states[self.machine.index].tree),
            Lane::Runner => setup.tree.as_ref().filter(|_| setup.parts.has(Part::TreeRunner) && !self.has_finished),
        }
    }

    /// Gives a saved lane its tree. Returns false if it was running one that has changed.
    pub(super) fn reattach(&mut self, lane: Lane) -> bool {
        let tree = self.tree(lane).cloned();
        let state = &mut self.lanes[lane as usize];
        // A tree that was saved by one of its own scripts had its place with it, and starts again.
        let was_running = state.runner.is_running() && !state.must_restart;
        state.is_out = false;
        state.runner.reattach(tree.as_ref()) || !was_running
    }

    fn lend(&mut self, lane: Lane) -> Option<(Runner, bool)> {
        let lane = &mut self.lanes[lane as usize];
        (!std::mem::replace(&mut lane.is_out, true))
            .then(|| (std::mem::take(&mut lane.runner), std::mem::take(&mut lane.must_restart)))
    }

    fn tree_to_tick(&self, lane: Lane) -> Option<Arc<Tree>> {
        self.tree(lane).filter(|_| !self.lanes[lane as usize].must_restart).cloned()
    }

    fn take_back(&mut self, lane: Lane, mut runner: Runner, status: Option<Status>) {
        let state = std::mem::take(&mut self.lanes[lane as usize]);
        if state.must_wake {
            runner.wake();
        }
        self.lanes[lane as usize].runner = runner;
        match (lane, status) {
            _ if state.must_restart => self.restart(lane),
            (Lane::State, Some(Status::Done(_))) => self.news.set(Fact::BehaviorDone, true),
            (Lane::Runner, Some(Status::Done(outcome))) => {
                self.has_finished = !self.setup.repeats;
                self.emit(Event::TreeFinished(outcome));
            }
            _ => {}
        }
        if status.is_some() && self.has_news() {
            self.decide();
        }
    }

    /// Aborts a lane's tree, so that it starts afresh at its next tick.
    pub fn restart(&mut self, lane: Lane) {
        self.has_finished &= lane != Lane::Runner;
        let state = &mut self.lanes[lane as usize];
        state.must_restart = true;
        if state.runner.has_externals() {
            self.emit(Event::Behave { lane, ticks: false });
        } else {
            behave(self, lane, false);
        }
    }

    /// Lets the trees see that something that a task waits for has happened.
    pub(crate) fn wake_trees(&mut self) {
        for lane in &mut self.lanes {
            lane.runner.wake();
            lane.must_wake = lane.is_out;
        }
    }

    pub(super) fn next_tree_tick(&self) -> f64 {
        let wake_at = |lane: Lane| {
            self.tree(lane).map_or(f64::MAX, |_| self.lanes[lane as usize].runner.wake_at(&self.blackboard))
        };
        Lane::ALL.map(wake_at).into_iter().fold(f64::MAX, f64::min)
    }

    /// Lets the state's tree go on with an answer that it has just been given, which saves a thought.
    pub(crate) fn resume_behaviour(&mut self) {
        let runner = &self.lanes[Lane::State as usize].runner;
        if runner.is_running() && !runner.has_externals() {
            behave(self, Lane::State, true);
        }
    }

    /// Ticks the trees that are awake. Returns whether any was.
    pub(super) fn run_trees(&mut self) -> bool {
        let mut has_run = false;
        for lane in Lane::ALL {
            let runner = &self.lanes[lane as usize].runner;
            let Some(tree) = self.tree(lane).filter(|_| is_due(runner.wake_at(&self.blackboard), self.now)) else {
                continue;
            };
            has_run = true;
            if tree.has_externals || runner.has_externals() {
                self.emit(Event::Behave { lane, ticks: true });
            } else {
                behave(self, lane, true);
            }
        }
        has_run
    }
}

crate::save::persist! {
    LaneState as TreeSlot { runner, must_restart, must_wake }
        - unsaved { is_out }
}
