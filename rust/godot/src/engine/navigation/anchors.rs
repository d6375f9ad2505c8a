//! Watches the nodes that hold a level's ground, to tell when all of it or a part has moved.

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use wary_core::base::{Bounds, Shift};

use super::placement::Placement;
use crate::engine::{Spatial, find_descendants};

/// How far beside, below and above its ground a part takes things along.
const BESIDE: f32 = 0.5;
const BELOW: f32 = 1.0;
const ABOVE: f32 = 2.5;
/// Ground that moves further than this in a tick has been put somewhere else, and carries nobody there by itself.
const JUMP: f32 = 2.0;
/// Where no node holds the ground, the bodies' parents must jump this far to show that the origin has been shifted.
const ORIGIN_JUMP: f32 = 8.0;
/// Motions that put a point within this distance of the same place are the same.
const SAME_MOTION: f32 = 0.01;

/// What the watcher is told about a world's bodies.
pub trait Riders {
    /// The parent of any one body.
    fn parent(&self) -> Option<InstanceId>;
    /// Where each body was in the last tick, and where it is now.
    fn steps(&self) -> Vec<[Vec3; 2]>;
}

/// A node that ground moves with.
pub(super) struct Anchor {
    node: Spatial,
    placement: Affine3A,
    /// Of its ground, in its own space.
    bounds: Bounds,
}

impl Anchor {
    /// None unless the node is in the tree.
    pub fn new(id: InstanceId, bounds: Bounds) -> Option<Self> {
        let node = Spatial::find(id)?;
        Some(Self { placement: placement_of(&node)?, node, bounds })
    }

    /// Its old and new placements, if it has moved since the last call.
    fn poll(&mut self) -> Option<[Affine3A; 2]> {
        let new = placement_of(&self.node)?;
        Some([std::mem::replace(&mut self.placement, new), new]).filter(|[old, new]| old != new)
    }

    /// The space that it takes along, in its own space.
    fn reach(&self) -> Bounds {
        let scale = [self.placement.x_axis, self.placement.y_axis, self.placement.z_axis].map(|axis| axis.length());
        let [low, high] = self.bounds.corners();
        let [under, over] = [BELOW, ABOVE].map(|height| Vec3::new(BESIDE, height, BESIDE) / Vec3::from(scale));
        if self.bounds.is_empty() { self.bounds } else { Bounds::around(&[low - under, high + over], 0.0) }
    }

    /// Makes its bounds those of the nodes under it, as for a graph and its waypoints.
    fn measure_descendants(&mut self) {
        let to_own = self.placement.inverse();
        let below = find_descendants::<Node>(&self.node.node()).into_iter().filter_map(Spatial::new);
        let points: Vec<_> = below.filter_map(|node| node.position()).map(|it| to_own.transform_point3(it)).collect();
        self.bounds = Bounds::around(&points, 0.0);
    }
}

/// What has moved in one tick.
#[derive(Default)]
pub(super) struct LevelMotion {
    pub shift: Shift,
    /// Whether any region has moved, even if it has taken nothing along.
    pub has_moved_regions: bool,
    pub is_jump: bool,
}

/// The anchors of one world.
#[derive(Default)]
pub(super) struct Anchors {
    regions: Vec<Anchor>,
    /// Whether some region has no node, and so is taken to stay where it is unless the origin is shifted.
    has_fixed_ground: bool,
    graphs: Vec<Anchor>,
    /// Stands in where there are no others.
    parent: Option<Anchor>,
}

impl Anchors {
    pub fn set_regions(&mut self, regions: Vec<Anchor>, has_fixed_ground: bool) {
        self.regions = regions;
        self.has_fixed_ground = has_fixed_ground;
    }

    pub fn add_graph(&mut self, graph: InstanceId) {
        if self.graphs.iter().all(|anchor| anchor.node.id() != graph) {
            self.graphs.extend(Anchor::new(graph, Bounds::EMPTY));
        }
    }

    /// Call it in every tick.
    pub fn poll(&mut self, riders: &dyn Riders) -> LevelMotion {
        self.regions.retain(|anchor| anchor.node.is_in_tree());
        self.graphs.retain(|anchor| anchor.node.is_in_tree());
        let count = self.regions.len() + self.graphs.len();
        if count == 0 {
            return self.poll_parent(riders);
        }
        self.parent = None;
        let mut moved: Vec<_> =
            self.regions.iter_mut().filter_map(|it| it.poll().map(|step| (it.reach(), step))).collect();
        let has_moved_regions = !moved.is_empty();
        for graph in &mut self.graphs {
            if let Some(step) = graph.poll() {
                graph.measure_descendants();
                moved.push((graph.reach(), step));
            }
        }
        let mut result = LevelMotion { has_moved_regions, ..LevelMotion::default() };
        let Some(&(_, first)) = moved.first() else { return result };
        let motion = first[1] * first[0].inverse();
        let is_whole = moved.len() == count && moved.iter().all(|&(_, step)| is_same_motion(&motion, step));
        result.is_jump = moved.iter().any(|&(_, step)| length_of(step) > JUMP);
        // A region also jumps when a game reuses it for another chunk, or moves it to bake somewhere else.
        let steps = if result.is_jump { riders.steps() } else { Vec::new() };
        let took_anybody =
            |[old, new]: [Affine3A; 2]| steps.iter().any(|&step| is_carried(&(new * old.inverse()), step));
        if is_whole && if result.is_jump { took_anybody(first) } else { !self.has_fixed_ground } {
            result.shift = Shift::of_everything(motion);
            return result;
        }
        for (bounds, step) in moved.into_iter().filter(|&(_, step)| length_of(step) <= JUMP || took_anybody(step)) {
            result.shift.add_part(bounds, step);
        }
        result
    }

    fn poll_parent(&mut self, riders: &dyn Riders) -> LevelMotion {
        let step = self.parent.as_mut().and_then(Anchor::poll).filter(|&step| length_of(step) > ORIGIN_JUMP);
        let parent = riders.parent();
        if self.parent.as_ref().map(|anchor| anchor.node.id()) != parent {
            self.parent = parent.and_then(|id| Anchor::new(id, Bounds::EMPTY));
        }
        match step.map(|[old, new]| new * old.inverse()) {
            Some(motion) if riders.steps().into_iter().all(|step| is_carried(&motion, step)) => {
                LevelMotion { shift: Shift::of_everything(motion), has_moved_regions: false, is_jump: true }
            }
            _ => LevelMotion::default(),
        }
    }
}

/// None if it cannot be inverted.
fn placement_of(node: &Spatial) -> Option<Affine3A> {
    Some(Placement::of_node(node)?.to_affine()).filter(|it| it.is_finite() && it.matrix3.determinant().is_normal())
}

/// How far a node's origin has moved.
fn length_of([old, new]: [Affine3A; 2]) -> f32 {
    old.translation.distance(new.translation)
}

fn is_same_motion(motion: &Affine3A, [old, new]: [Affine3A; 2]) -> bool {
    let expected = *motion * old;
    expected.matrix3.abs_diff_eq(new.matrix3, 1e-4) && expected.translation.distance(new.translation) < SAME_MOTION
}

/// Whether a body's step is better explained by a motion than by none.
fn is_carried(motion: &Affine3A, [old, new]: [Vec3; 2]) -> bool {
    motion.transform_point3(old).distance(new) < old.distance(new) / 2.0
}
