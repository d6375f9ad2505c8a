//! What the nodes of one owner's tree have done, which is kept only while a debugger is watching.

use super::Outcome;
use super::definition::{Label, Tree};

/// A node at which the debugger stops the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breakpoint {
    /// The fingerprint of its tree.
    pub tree: u32,
    /// Its label's path.
    pub path: String,
}

/// A node, as the debugger shows it.
#[derive(Clone, Copy, Debug)]
pub struct NodeReport<'a> {
    /// What its author wrote.
    pub label: &'a Label,
    /// Whether it has started and not ended.
    pub is_running: bool,
    /// How it last ended, if it has while it was watched.
    pub outcome: Option<Outcome>,
    /// The seconds of its present run, or else of its last.
    pub duration: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct NodeRun {
    started_at: f64,
    duration: f64,
    outcome: Option<Outcome>,
}

#[derive(Clone, Debug)]
pub(super) struct Trace {
    runs: Vec<NodeRun>,
    /// The nodes that have started in this tick.
    entered: Vec<u32>,
}

impl Trace {
    /// Nodes that are running already count from `since`.
    pub fn new(node_count: usize, since: f64) -> Self {
        Self { runs: vec![NodeRun { started_at: since, ..NodeRun::default() }; node_count], entered: Vec::new() }
    }

    pub fn enter(&mut self, node: usize, now: f64) {
        self.runs[node].started_at = now;
        self.entered.push(node as u32);
    }

    pub fn leave(&mut self, node: usize, outcome: Outcome, now: f64) {
        let run = &mut self.runs[node];
        run.duration = now - run.started_at;
        run.outcome = Some(outcome);
    }

    /// The labels of the nodes that have started since the last call.
    pub fn take_entered<'a, O>(&mut self, tree: &'a Tree<O>) -> Vec<&'a Label> {
        let entered = std::mem::take(&mut self.entered);
        let labels = tree.labels.iter().take_while(|_| !entered.is_empty());
        labels.filter(|(node, label)| !label.is_disabled && entered.contains(node)).map(|(_, label)| label).collect()
    }

    pub fn report<'a>(&self, node: usize, label: &'a Label, is_running: bool, now: f64) -> NodeReport<'a> {
        let NodeRun { started_at, duration, outcome } = self.runs[node];
        NodeReport { label, is_running, outcome, duration: if is_running { now - started_at } else { duration } }
    }
}
