//! One owner's running state in a shared tree.

use std::any::Any;
use std::iter::successors;
use std::sync::Arc;

use super::definition::{Label, NodeKind, Tree, TreeNode, cursor};
use super::leaves::Task;
use super::memory::NodeState;
use super::task_state::TaskState;
use super::trace::{NodeReport, Trace};
use super::walk::{TreeWalk, children};
use super::{Host, Status, utility};
use crate::behavior::Owner;
use crate::blackboard::Blackboard;
use crate::save::{Persist, Reader, Writer, schema};

/// One owner's running state in a tree.
#[derive(Clone, Debug)]
pub struct Runner<O> {
    tree: Option<Arc<Tree<O>>>,
    /// The fingerprint of the tree that `states` is for.
    fingerprint: u32,
    /// One for each node, and then the extra slots of tasks with large states.
    states: Vec<NodeState>,
    wake_at: f64,
    /// The blackboard's clock when the last tick began.
    seen: u32,
    trace: Option<Box<Trace>>,
}

impl<O> Default for Runner<O> {
    fn default() -> Self {
        Self { tree: None, fingerprint: 0, states: Vec::new(), wake_at: 0.0, seen: 0, trace: None }
    }
}

impl<O: Owner> Runner<O> {
    /// Whether the tree has started and not ended.
    pub fn is_running(&self) -> bool {
        self.states.first().is_some_and(|root| root.running)
    }

    /// The bytes that it takes.
    pub fn size(&self) -> usize {
        size_of::<Self>() + self.states.capacity() * size_of::<NodeState>()
    }

    /// Runs a tree until it waits or ends, after aborting any other. One that has ended starts again.
    pub fn tick(&mut self, tree: &Arc<Tree<O>>, host: &mut impl Host<O>) -> Status {
        if !self.is_for(tree) {
            self.reset(host);
            self.states.resize(tree.slot_count(), NodeState::default());
            self.tree = Some(tree.clone());
            self.fingerprint = tree.fingerprint;
        }
        let (now, clock, watched_since) =
            host.read(|owner| (owner.now(), owner.blackboard().clock(), owner.watched_since()));
        self.seen = clock;
        self.trace = watched_since
            .map(|since| self.trace.take().unwrap_or_else(|| Box::new(Trace::new(tree.nodes.len(), since.min(now)))));
        let trace = self.trace.as_deref_mut();
        let status = TreeWalk { nodes: &tree.nodes, states: &mut self.states, now, host, trace }.tick(0);
        if let Some(entered) = self.trace.as_mut().map(|trace| trace.take_entered(tree)).filter(|it| !it.is_empty()) {
            let fingerprint = tree.fingerprint;
            host.edit(|owner| owner.note_entered(fingerprint, &entered));
        }
        self.wake_at = if let Status::Running(until) = status { until } else { 0.0 };
        status
    }

    /// Aborts whatever is running.
    pub fn abort(&mut self, host: &mut impl Host<O>) {
        if let Some(tree) = &self.tree {
            TreeWalk { nodes: &tree.nodes, states: &mut self.states, now: 0.0, host, trace: None }.abort(0);
        }
    }

    /// Aborts whatever is running, and forgets cooldowns and counts.
    pub fn reset(&mut self, host: &mut impl Host<O>) {
        self.abort(host);
        self.tree = None;
        self.trace = None;
        self.states.clear();
        self.wake();
    }

    /// Its state, as a save has it.
    pub fn to_saved(&self) -> schema::TreeState {
        self.save(&mut Writer::default())
    }

    /// A saved state, which has no tree until [`Self::reattach`]. An invalid one starts from the root.
    pub fn from_saved(saved: &schema::TreeState) -> Self {
        Self::load(saved, &Reader::default()).unwrap_or_default()
    }

    /// Gives a loaded runner its tree. If that is not the saved tree, it returns false and starts from the root.
    pub fn reattach(&mut self, tree: Option<&Arc<Tree<O>>>) -> bool {
        self.tree = tree.filter(|tree| self.fits(tree)).cloned();
        self.trace = None;
        let Some(tree) = &self.tree else {
            self.states.clear();
            self.wake();
            return false;
        };
        for (node, state) in tree.nodes.iter().zip(&mut self.states) {
            match &node.kind {
                NodeKind::Service(_) => state.memory.migrate_amount(),
                NodeKind::Task(task) if !task.room().uses_step() => state.memory.migrate_amount(),
                _ => {}
            }
        }
        true
    }

    /// A tree's nodes as their author wrote them, with what each has done since `watched_since`.
    pub(crate) fn outline<'a>(&self, tree: &'a Arc<Tree<O>>, watched_since: f64, now: f64) -> Vec<NodeReport<'a>> {
        let untouched = Trace::new(tree.nodes.len(), watched_since.min(now));
        let report = |(node, label): &'a (u32, Label)| {
            let is_own = self.is_for(tree) && !label.is_disabled;
            let trace = self.trace.as_deref().filter(|_| is_own).unwrap_or(&untouched);
            trace.report(*node as usize, label, is_own && self.states[*node as usize].running, now)
        };
        tree.labels.iter().map(report).collect()
    }

    /// For each of those labels, the score of its node, if that is a `Score` or a child of a utility selector.
    pub(crate) fn scores<'a>(tree: &'a Tree<O>, blackboard: &'a Blackboard) -> impl Iterator<Item = Option<f32>> {
        let is_choice = |index: usize| {
            let mut selectors = (0..index).filter(|&it| matches!(tree.nodes[it].kind, NodeKind::Utility { .. }));
            selectors.any(|selector| children(&tree.nodes, selector).any(|child| child == index))
        };
        let has_scores = tree.nodes.iter().any(|node| matches!(node.kind, NodeKind::Score(_)));
        tree.labels.iter().map(move |&(index, ref label)| match &tree.nodes[index as usize].kind {
            _ if label.is_disabled => None,
            _ if has_scores && is_choice(index as usize) => utility::score_of(&tree.nodes, index as usize, blackboard),
            NodeKind::Score(consideration) => Some(consideration.score(blackboard)),
            _ => None,
        })
    }

    /// The running tasks of one type, with their states.
    pub(crate) fn running_tasks<T: Task<O>>(&self) -> impl Iterator<Item = (&T, T::State)> {
        let nodes = self.tree.as_ref().map_or(&[][..], |tree| &tree.nodes);
        (0..nodes.len()).filter(|&index| self.states[index].running).filter_map(|index| {
            let NodeKind::Task(task) = &nodes[index].kind else { return None };
            let task: &dyn Any = &**task;
            Some((task.downcast_ref()?, TaskState::read(&self.states, &mut cursor(nodes, index))))
        })
    }

    pub(crate) fn has_scripts(&self) -> bool {
        self.tree.as_ref().is_some_and(|tree| tree.has_scripts)
    }

    /// When the tree next needs a tick: for a timer, or at once for a key that it observes.
    pub(crate) fn wake_at(&self, blackboard: &Blackboard) -> f64 {
        let has_changed = |&key| blackboard.stamp(key).wrapping_sub(self.seen).cast_signed() > 0;
        let is_woken = blackboard.clock() != self.seen
            && self.tree.as_ref().is_none_or(|tree| tree.observed.iter().any(has_changed));
        if is_woken { 0.0 } else { self.wake_at }
    }

    /// Makes the tree due, because something that a task waits for has happened.
    pub(crate) fn wake(&mut self) {
        self.wake_at = 0.0;
    }

    fn is_for(&self, tree: &Arc<Tree<O>>) -> bool {
        self.tree.as_ref().is_some_and(|own| Arc::ptr_eq(own, tree))
    }

    /// Whether loaded states are for this tree. A damaged save may say that a sequence is at another node's child.
    fn fits(&self, tree: &Tree<O>) -> bool {
        let is_at_own_child = |node: &TreeNode<O>, running: u32| {
            let mut children = successors(Some(node.first_child), |&child| Some(tree.nodes.get(child as usize)?.end));
            children.find(|&child| child >= running).is_some_and(|child| child == running && child < node.end)
        };
        let is_valid = |(node, state): (&TreeNode<O>, &NodeState)| {
            !state.running || !matches!(node.kind, NodeKind::InOrder { .. }) || is_at_own_child(node, state.memory.step)
        };
        tree.fingerprint == self.fingerprint
            && tree.slot_count() == self.states.len()
            && tree.nodes.iter().zip(&self.states).all(is_valid)
    }
}

impl<O> Persist for Runner<O> {
    type Saved = schema::TreeState;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        let Self { fingerprint, ref states, wake_at, seen, tree: _, trace: _ } = *self;
        schema::TreeState { fingerprint, slots: states.save(writer), wake_at, seen }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        let schema::TreeState { fingerprint, ref slots, wake_at, seen } = *saved;
        Some(Self { tree: None, fingerprint, states: Persist::load(slots, reader)?, wake_at, seen, trace: None })
    }
}
