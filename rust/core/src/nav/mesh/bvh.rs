//! A bounding volume hierarchy, for nearest-point and overlap queries.

use glam::{Affine3A, Vec3, Vec3A};

use crate::base::Bounds;

#[derive(Clone, Copy, Debug)]
enum BvhChild {
    Item(u32),
    Node(u32),
}

#[derive(Clone, Debug)]
struct BvhNode {
    bounds: [Bounds; 2],
    children: [BvhChild; 2],
}

/// Split at medians, so its depth is the logarithm of its size whatever the boxes are.
#[derive(Clone, Debug, Default)]
pub struct Bvh {
    nodes: Vec<BvhNode>,
    root: Option<BvhChild>,
}

impl Bvh {
    /// Items are numbered in the order given.
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let mut items: Vec<_> = boxes.zip(0..).collect();
        let mut tree = Self::default();
        if !items.is_empty() {
            tree.root = Some(tree.split(&mut items).1);
        }
        tree
    }

    /// The same tree, with boxes that hold its items after a transform.
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        let mut tree = self.clone();
        for node in &mut tree.nodes {
            node.bounds = node.bounds.map(|bounds| bounds.transformed(transform));
        }
        tree
    }

    fn split(&mut self, items: &mut [(Bounds, u32)]) -> (Bounds, BvhChild) {
        if let [(bounds, item)] = *items {
            return (bounds, BvhChild::Item(item));
        }
        let centre = |item: &(Bounds, u32)| (item.0.min + item.0.max) * 0.5;
        let spread = items.iter().map(centre).fold(Bounds::EMPTY, |all, at| all.union(Bounds { min: at, max: at }));
        let axis = (spread.max - spread.min).max_position();
        let middle = items.len() / 2;
        items.select_nth_unstable_by(middle, |a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
        let (low, high) = items.split_at_mut(middle);
        let (low, high) = (self.split(low), self.split(high));
        self.nodes.push(BvhNode { bounds: [low.0, high.0], children: [low.1, high.1] });
        (low.0.union(high.0), BvhChild::Node(self.nodes.len() as u32 - 1))
    }

    /// Calls `visit` for every item that may be nearer to `point` than the best so far. `visit` returns the best
    /// squared distance.
    pub fn nearest(&self, point: Vec3, mut visit: impl FnMut(u32) -> f32) {
        let Some(mut child) = self.root else { return };
        let point = Vec3A::from(point);
        let mut best = f32::INFINITY;
        let mut postponed = [(0.0, BvhChild::Item(0)); u32::BITS as usize];
        let mut count = 0;
        loop {
            match child {
                BvhChild::Item(item) => best = visit(item),
                BvhChild::Node(node) => {
                    let node = &self.nodes[node as usize];
                    let distances = node.bounds.map(|bounds| bounds.distance_squared(point));
                    let near = usize::from(distances[1] < distances[0]);
                    postponed[count] = (distances[1 - near], node.children[1 - near]);
                    count += 1;
                    if distances[near] < best {
                        child = node.children[near];
                        continue;
                    }
                }
            }
            let Some(next) = postponed[..count].iter().rposition(|entry| entry.0 < best) else {
                return;
            };
            (child, count) = (postponed[next].1, next);
        }
    }

    /// Calls `visit` for every item that may touch `bounds`.
    pub fn touching(&self, bounds: &Bounds, visit: &mut impl FnMut(u32)) {
        if let Some(root) = self.root {
            self.descend(root, bounds, visit);
        }
    }

    fn descend(&self, child: BvhChild, bounds: &Bounds, visit: &mut impl FnMut(u32)) {
        match child {
            BvhChild::Item(item) => visit(item),
            BvhChild::Node(node) => {
                let node = &self.nodes[node as usize];
                for (inner, child) in node.bounds.iter().zip(node.children) {
                    if inner.touches(bounds) {
                        self.descend(child, bounds, visit);
                    }
                }
            }
        }
    }
}
