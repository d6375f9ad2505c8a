//! Utility choice: scoring a branch from keys, and running the best.

use std::iter::successors;

use super::definition::{NodeKind, TreeNode};
use super::walk::{TreeWalk, children};
use super::{Host, Outcome, Status};
use crate::behavior::Owner;
use crate::blackboard::{Blackboard, Key, Value};
use crate::document::Curve;

/// A branch with no score runs only when nothing else can.
const FALLBACK_SCORE: f32 = f32::MIN_POSITIVE;

/// One factor of a branch's score.
#[derive(Clone, Debug)]
pub(crate) struct Consideration {
    /// With none, the factor is the weight.
    pub key: Option<Key>,
    /// The values of the key at the left and right ends of the curve.
    pub range: [f32; 2],
    pub curve: Curve,
    pub weight: f32,
}

impl Consideration {
    pub(super) fn score(&self, blackboard: &Blackboard) -> f32 {
        let Some(key) = self.key else { return self.weight };
        let value: &Value = blackboard.get(key);
        let number = value.number().filter(|number| !number.is_nan()).unwrap_or_else(|| value.is_true().into());
        let [start, end] = self.range;
        self.weight * self.curve.sample(((number as f32 - start) / (end - start)).clamp(0.0, 1.0))
    }
}

/// The product of the scores among a branch's decorators, if it has any.
pub(super) fn score_of<O>(nodes: &[TreeNode<O>], branch: usize, blackboard: &Blackboard) -> Option<f32> {
    let decorators = successors(Some(&nodes[branch]), |node| {
        (!node.kind.is_composite() && node.first_child < node.end).then(|| &nodes[node.first_child as usize])
    });
    let scores = decorators.filter_map(|node| match &node.kind {
        NodeKind::Score(consideration) => Some(consideration.score(blackboard)),
        _ => None,
    });
    scores.reduce(|product, score| product * score)
}

/// A tick of a utility selector. Its `step` is the child that it last chose, which is favoured even after it has ended.
pub(super) fn run_best<O: Owner>(
    walk: &mut TreeWalk<O, impl Host<O>>,
    index: usize,
    is_entering: bool,
    hysteresis: f32,
) -> Status {
    let children = children(walk.nodes, index);
    let chosen = walk.states[index].memory.step as usize;
    let score = |walk: &mut TreeWalk<O, _>, child: usize| {
        let nodes = walk.nodes;
        let own = Host::read(walk.host, |owner: &O| score_of(nodes, child, owner.blackboard()));
        own.map_or(FALLBACK_SCORE, |own| own.max(0.0))
    };
    // A child that has failed is tried again only after it has stopped being the better one, or it would keep interrupting.
    let running = children.clone().find(|&child| walk.states[child].running).map(|child| score(walk, child));
    for child in children.clone() {
        if is_entering || running.is_some_and(|running| score(walk, child) < running) {
            walk.states[child].ended = None;
        }
    }
    loop {
        let mut best: Option<(f32, usize)> = None;
        for child in children.clone() {
            let own = if walk.states[child].ended.is_some() { 0.0 } else { score(walk, child) };
            let favoured = own + if child == chosen && own > FALLBACK_SCORE { hysteresis } else { 0.0 };
            if own > 0.0 && best.is_none_or(|(highest, _)| favoured > highest) {
                best = Some((favoured, child));
            }
        }
        let Some((_, best)) = best else { return Status::FAILURE };
        for child in children.clone().filter(|&child| child != best) {
            walk.abort(child);
        }
        let status = walk.tick(best);
        if status != Status::FAILURE {
            walk.states[index].memory.step = best as u32;
            return status;
        }
        walk.states[best].ended = Some(Outcome::Failure);
    }
}
