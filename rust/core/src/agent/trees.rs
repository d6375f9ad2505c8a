//! The trees that an agent runs side by side.
//!
//! A tree with scripts cannot run inside a tick, which holds a lock. The agent asks for it with an event, and the
//! engine calls [`run_tree`] afterwards, in the same physics frame.

use std::sync::Arc;

use super::components::Component;
use super::config::AgentConfig;
use super::event::{AgentSignal, EngineWork};
use super::{Agent, chores, decision, interaction, social};
use crate::base::is_due;
use crate::behavior::chart::{Fact, State};
use crate::behavior::tree::{Host, Runner, Status, Tree};
use crate::save::{Persist, PersistInBrain, Reader, Writer, schema};

/// One of an agent's trees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeSlot {
    /// The chart's services.
    Services,
    /// The current state's tree.
    State,
    /// A tree runner's.
    Runner,
    /// That of the smart object in use.
    Object,
}

impl TreeSlot {
    /// In the order in which they run.
    pub const ALL: [Self; 4] = [Self::Services, Self::State, Self::Runner, Self::Object];
}

crate::save::numbered! {
    /// When a tree runner ticks its tree.
    UpdateMode {
        /// In the physics tick.
        Physics,
        /// In each frame.
        Idle,
        /// When the game says.
        Manual,
    }
}

#[derive(Clone, Debug, Default)]
struct SlotState {
    runner: Runner<Agent>,
    /// Whether the runner has been taken out to be run. A restart or a wake meanwhile is applied afterwards.
    is_out: bool,
    must_restart: bool,
    must_wake: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trees {
    slots: [SlotState; TreeSlot::ALL.len()],
    /// Whether the tree runner's tree has ended for good.
    has_finished: bool,
    /// The seconds that the tree runner has been updated by, if it has a clock of its own.
    runner_clock: f64,
}

impl Trees {
    pub fn runner(&self, slot: TreeSlot) -> &Runner<Agent> {
        &self.slots[slot as usize].runner
    }

    pub fn is_running(&self, slot: TreeSlot) -> bool {
        self.slots[slot as usize].is_out || self.runner(slot).is_running()
    }

    /// Makes every tree due.
    pub fn wake(&mut self) {
        for state in &mut self.slots {
            state.runner.wake();
            state.must_wake = state.is_out;
        }
    }

    /// Gives a loaded slot its tree. Returns false if it was running one that has changed.
    pub fn reattach(&mut self, slot: TreeSlot, tree: Option<&Arc<Tree<Agent>>>) -> bool {
        let state = &mut self.slots[slot as usize];
        // A tree that was saved by one of its own scripts was out at the time, and starts again.
        let was_running = state.runner.is_running() && !state.must_restart;
        state.runner.reattach(tree) || !was_running
    }

    /// The runner, and whether it must restart. None if it is out already.
    fn take_out(&mut self, slot: TreeSlot) -> Option<(Runner<Agent>, bool)> {
        let state = &mut self.slots[slot as usize];
        let was_out = std::mem::replace(&mut state.is_out, true);
        (!was_out).then(|| (std::mem::take(&mut state.runner), std::mem::take(&mut state.must_restart)))
    }

    /// Returns whether it must restart.
    fn put_back(&mut self, slot: TreeSlot, runner: Runner<Agent>) -> bool {
        let state = &mut self.slots[slot as usize];
        let meanwhile = std::mem::replace(state, SlotState { runner, ..SlotState::default() });
        if meanwhile.must_wake {
            state.runner.wake();
        }
        meanwhile.must_restart
    }
}

/// Aborts a tree if something has asked for that, and then, if `ticks`, runs it.
pub fn run_tree(host: &mut impl Host<Agent>, slot: TreeSlot, ticks: bool) {
    let Some((mut runner, must_restart)) = host.edit(|agent| agent.trees.take_out(slot)) else { return };
    if must_restart {
        runner.reset(host);
    }
    let tree = host.read(|agent| {
        tree_in(agent, slot).filter(|_| ticks && !agent.trees.slots[slot as usize].must_restart).cloned()
    });
    let status = tree.map(|tree| runner.tick(&tree, host));
    host.edit(|agent| finish_run(agent, slot, runner, status));
}

fn finish_run(agent: &mut Agent, slot: TreeSlot, runner: Runner<Agent>, status: Option<Status>) {
    let must_restart = agent.trees.put_back(slot, runner);
    match (slot, status) {
        _ if must_restart => restart(agent, slot),
        (TreeSlot::State, Some(Status::Done(_))) => agent.machine.raise(Fact::BehaviorDone),
        (TreeSlot::Runner, Some(Status::Done(outcome))) => {
            agent.trees.has_finished = !agent.config.repeats;
            agent.emit(AgentSignal::TreeFinished(outcome));
        }
        (TreeSlot::Object, Some(Status::Done(outcome))) => interaction::note_tree_end(agent, outcome),
        _ => {}
    }
    if status.is_some() && agent.machine.has_input() {
        decision::decide(agent);
    }
}

/// The tree that a slot should be running.
pub(super) fn tree_in(agent: &Agent, slot: TreeSlot) -> Option<&Arc<Tree<Agent>>> {
    let AgentConfig { components, chart, tree, .. } = &agent.config;
    let has_states = components.runs(Component::StateMachine);
    match slot {
        TreeSlot::Services => chart.services().filter(|_| has_states && agent.state() != State::Disabled),
        TreeSlot::State if agent.interaction.has_taken_over() => Some(chores::tree()),
        TreeSlot::Object => agent.interaction.tree(),
        TreeSlot::State => has_states.then(|| social::tree(agent).unwrap_or(&chart.state(agent.machine.index()).tree)),
        TreeSlot::Runner => {
            tree.as_ref().filter(|_| components.has(Component::TreeRunner) && !agent.trees.has_finished)
        }
    }
}

/// Aborts a tree, so that it starts afresh at its next tick.
pub(super) fn restart(agent: &mut Agent, slot: TreeSlot) {
    agent.trees.has_finished &= slot != TreeSlot::Runner;
    agent.trees.slots[slot as usize].must_restart = true;
    if agent.trees.runner(slot).has_scripts() {
        agent.emit(EngineWork::RunTree { slot, ticks: false });
    } else {
        run_tree(agent, slot, false);
    }
}

fn has_own_clock(agent: &Agent, slot: TreeSlot) -> bool {
    slot == TreeSlot::Runner && agent.config.has_own_clock
}

/// The time for a slot's waits, cooldowns, time limits and services.
pub(super) fn clock(agent: &Agent, slot: TreeSlot) -> f64 {
    if has_own_clock(agent, slot) { agent.trees.runner_clock } else { agent.now }
}

/// That of the tree that is being run. A runner's script may abort another tree, but never the other way round.
pub(super) fn running_clock(agent: &Agent) -> f64 {
    let is_out = |slot: TreeSlot| agent.trees.slots[slot as usize].is_out;
    let is_runner =
        agent.config.has_own_clock && TreeSlot::ALL.iter().all(|&it| is_out(it) == (it == TreeSlot::Runner));
    if is_runner { agent.trees.runner_clock } else { agent.now }
}

pub(super) fn update_runner(agent: &mut Agent, delta: f64) {
    agent.trees.runner_clock += delta;
    if let Some(has_scripts) = tree_in(agent, TreeSlot::Runner).map(|tree| tree.has_scripts()) {
        start_tick(agent, TreeSlot::Runner, has_scripts);
    }
}

fn start_tick(agent: &mut Agent, slot: TreeSlot, has_scripts: bool) {
    if has_scripts || agent.trees.runner(slot).has_scripts() {
        agent.emit(EngineWork::RunTree { slot, ticks: true });
    } else {
        run_tree(agent, slot, true);
    }
}

/// The tree that a slot runs in the agent's own ticks.
fn scheduled_tree(agent: &Agent, slot: TreeSlot) -> Option<&Arc<Tree<Agent>>> {
    tree_in(agent, slot).filter(|_| !has_own_clock(agent, slot))
}

/// When the first of the trees is due.
pub(super) fn next_tick(agent: &Agent) -> f64 {
    let in_use = TreeSlot::ALL.into_iter().filter(|&slot| scheduled_tree(agent, slot).is_some());
    in_use.map(|slot| agent.trees.runner(slot).wake_at(&agent.blackboard)).fold(f64::MAX, f64::min)
}

/// Ticks the trees that are due. Returns whether any was.
pub(super) fn run_due(agent: &mut Agent) -> bool {
    let mut has_run = false;
    for slot in TreeSlot::ALL {
        let runner = agent.trees.runner(slot);
        let Some(tree) = scheduled_tree(agent, slot).filter(|_| is_due(runner.wake_at(&agent.blackboard), agent.now))
        else {
            continue;
        };
        has_run = true;
        start_tick(agent, slot, tree.has_scripts());
    }
    has_run
}

/// Lets the state's tree go on with an answer that it has just been given, which saves a thought.
pub(crate) fn resume(agent: &mut Agent) {
    let runner = agent.trees.runner(TreeSlot::State);
    if runner.is_running() && !runner.has_scripts() {
        run_tree(agent, TreeSlot::State, true);
    }
}

crate::save::persist! {
    SlotState as TreeSlot { runner, must_restart, must_wake } - unsaved { is_out }
}

impl PersistInBrain for Trees {
    fn save_into(&self, brain: &mut schema::Brain, writer: &mut Writer) {
        let [services, state, runner, object] = self.slots.save(writer);
        brain.trees = [services, state, runner];
        brain.object_tree = object;
        brain.has_finished = self.has_finished;
        brain.runner_clock = self.runner_clock;
    }

    fn load_from(brain: &schema::Brain, reader: &Reader) -> Option<Self> {
        let [services, state, runner] = Persist::load(&brain.trees, reader)?;
        let slots = [services, state, runner, Persist::load(&brain.object_tree, reader)?];
        Some(Self { slots, has_finished: brain.has_finished, runner_clock: brain.runner_clock })
    }
}
