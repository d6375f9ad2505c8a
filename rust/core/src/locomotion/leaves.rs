//! The leaves of open doors, which stand across ground that a mesh or a graph takes to be free.

use glam::{Vec3, Vec3Swizzles};

use super::context::MoveContext;
use super::follower::PathFollower;
use super::request::NavRequest;
use crate::base::geometry::{flat, nearest_on_segment};
use crate::nav::graph::StaticColliders;
use crate::nav::passages::{Door, Passage};
use crate::nav::{Prism, Solid, ground_at, shortest_way};

/// The gap that a body keeps to a leaf that is open, or is about to swing.
pub(super) const LEAF_GAP: f32 = 0.08;
/// A body minds the leaves within this distance.
const RANGE: f32 = 1.75;
/// A line is blocked by a leaf that is nearer than this share of the body's radius. The body slides past any other.
const BLOCKING_SHARE: f32 = 0.6;
/// How many of a path's points are looked at for a leaf.
const LEAF_POINTS: usize = 4;
/// A door that has been unable to close for this many seconds is taken to stay open.
const STAYING_OPEN: f32 = 1.5;

/// The leaf of a door that has swung open.
struct Leaf {
    ends: [Vec3; 2],
    half_thickness: f32,
    outline: Prism,
}

fn visit_leaves(body: &MoveContext, mut visit: impl FnMut(&Passage, &Door, Leaf)) {
    if body.shape.is_side_on {
        return;
    }
    body.nav.passages.visit_doors(body.feet, RANGE, |passage, door| {
        if door.swing.is_some() && passage.state.target != 0.0 && passage.state.position == passage.state.target {
            let (ends @ [a, b], half_thickness) = (door.leaf(passage.state.target), door.doorway.thickness / 2.0);
            let outline = Prism::new(vec![a.xz(), b.xz()], half_thickness, [a.y - 0.8, a.y + door.height.max(1.0)]);
            visit(passage, door, Leaf { ends, half_thickness, outline });
        }
    });
}

/// The leaves near a body, as walls to its steps.
#[derive(Default)]
pub(super) struct OpenLeaves {
    leaves: Vec<Leaf>,
    feet: Vec3,
    radius: f32,
}

impl OpenLeaves {
    pub fn around(body: &MoveContext) -> Self {
        let mut leaves = Vec::new();
        visit_leaves(body, |_, _, leaf| leaves.push(leaf));
        Self { leaves, feet: body.feet, radius: body.radius }
    }

    /// Whether one is across the straight way between two points.
    pub fn block(&self, ends: [Vec3; 2]) -> bool {
        self.leaves.iter().any(|leaf| leaf.outline.meets(ends, BLOCKING_SHARE * self.radius))
    }

    /// Where a step to a point ends, if it slides along them.
    pub fn slide(&self, point: Vec3) -> Vec3 {
        self.leaves.iter().fold(point, |point, leaf| {
            self.contact(leaf, point).map_or(point, |(outward, room, needed)| point + outward * (needed - room))
        })
    }

    /// The share of a straight step to a point that they leave free.
    pub fn free_share(&self, point: Vec3) -> f32 {
        let shares = self.leaves.iter().filter_map(|leaf| self.contact(leaf, point));
        shares.map(|(_, room, needed)| room / needed).fold(1.0, f32::min)
    }

    /// If a step runs into a leaf: the direction from that to the body, the gap between them, and the gap needed.
    fn contact(&self, leaf: &Leaf, point: Vec3) -> Option<(Vec3, f32, f32)> {
        let [a, b] = leaf.ends.map(flat);
        let (outward, distance) = (flat(self.feet) - nearest_on_segment(a, b, flat(self.feet))).normalize_and_length();
        let room = (distance - leaf.half_thickness - self.radius).max(0.0);
        let needed = (self.feet - point).dot(outward);
        (needed > room + 1e-4 && leaf.outline.meets([self.feet, point], self.radius)).then_some((outward, room, needed))
    }
}

/// Bends a path round the leaves that have swung out across it. One that stays open and leaves no way nearby is
/// remembered as a solid.
pub(super) fn go_round_leaves(
    follower: &mut PathFollower,
    body: &MoveContext,
    colliders: &mut dyn StaticColliders,
    requests: &mut Vec<NavRequest>,
) {
    visit_leaves(body, |passage, door, Leaf { ends: [a, b], half_thickness: half, outline: leaf }| {
        let is_blocked = |ends| leaf.meets(ends, BLOCKING_SHARE * body.radius);
        let is_inside = |point| leaf.contains(point, (BLOCKING_SHARE + 0.1) * body.radius);
        let has_way = follower.go_round(body.feet, LEAF_POINTS, is_inside, is_blocked, |ends| {
            let along = (b - a).normalize_or_zero() * (body.radius + half + LEAF_GAP);
            let aside = along.cross(Vec3::Y);
            let mut corners = [a - along, a, b + along].map(|it| [it + aside, it - aside]).concat();
            // The hinge may be at either end, and the way may lead through the doorway.
            corners.extend([b + aside, b - aside, door.doorway.centre()]);
            let layers = body.profile.navigation_layers;
            match (body.graph, body.mesh()) {
                (Some(graph), _) => {
                    let mut query = body.graph_query(graph, colliders);
                    shortest_way(ends, &corners, |ends| !is_blocked(ends) && query.can_walk_to(ends[0], ends[1]))
                }
                (None, Some(mesh)) => {
                    let on_mesh = |&corner: &Vec3| mesh.surface_near(corner.with_y(ends[1].y), body.radius, layers);
                    let corners: Vec<_> = corners.iter().filter_map(on_mesh).map(|at| at.point).collect();
                    let is_walkable = |[from, to]: [Vec3; 2]| {
                        ground_at(mesh, from, layers).is_some_and(|at| mesh.walkable_line(at, to, layers))
                    };
                    shortest_way(ends, &corners, |ends| !is_blocked(ends) && is_walkable(ends))
                }
                (None, None) => None,
            }
        });
        if !has_way && (!passage.state.closes_itself || passage.state.idle_time > STAYING_OPEN) {
            requests.push(NavRequest::Solid(Box::new(Solid::of_leaf(passage.id, leaf, body.traveller().class))));
        }
    });
}
