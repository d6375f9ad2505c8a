//! Bends a path round something that its planner did not know of.

use std::collections::VecDeque;

use glam::Vec3;
use pathfinding::directed::astar::astar;

use super::{PathLink, PathPoint};

/// The search uses integer costs, with this many units per metre.
const COST_SCALE: f32 = 1024.0;

/// Replaces each walk among the first `count` points that is blocked, or that ends inside the obstacle, by what
/// `detour` gives for its ends. Returns false, and leaves the rest alone, at the first that has no detour.
pub(crate) fn go_round(
    (start, points): (Vec3, &mut VecDeque<PathPoint>),
    mut count: usize,
    is_inside: impl Fn(Vec3) -> bool,
    is_blocked: impl Fn([Vec3; 2]) -> bool,
    mut detour: impl FnMut([Vec3; 2]) -> Option<Vec<PathPoint>>,
) -> bool {
    let mut index = 0;
    while index < points.len() && count > 0 {
        let is_walked_to = |index: usize| {
            let leaves_by_link = index > 0 && matches!(points[index - 1].link, Some(PathLink::Mesh(_)));
            !leaves_by_link && !matches!(points[index].link, Some(PathLink::Graph(_)))
        };
        let from = if index == 0 { start } else { points[index - 1].position };
        let is_dropped =
            |index: usize| index + 1 < points.len() && is_walked_to(index + 1) && is_inside(points[index].position);
        let end = (index..points.len()).find(|&index| !is_dropped(index)).unwrap_or(index);
        if is_walked_to(index) && (end > index || is_blocked([from, points[end].position])) {
            let Some(corners) = detour([from, points[end].position]) else { return false };
            points.drain(index..end);
            for corner in corners {
                points.insert(index, corner);
                index += 1;
            }
        }
        index += 1;
        count -= 1;
    }
    true
}

/// The corners on the shortest way between two points, over a visibility graph whose edges `can_go` tests.
pub(crate) fn shortest_way(
    [from, to]: [Vec3; 2],
    corners: &[Vec3],
    mut can_go: impl FnMut([Vec3; 2]) -> bool,
) -> Option<Vec<PathPoint>> {
    let nodes: Vec<_> = [from, to].iter().chain(corners).copied().collect();
    let cost = |a: usize, b: usize| u64::from((nodes[a].distance(nodes[b]) * COST_SCALE) as u32);
    let successors = |&node: &usize| {
        let others = (1..nodes.len()).filter(|&other| other != node && can_go([nodes[node], nodes[other]]));
        others.map(|other| (other, 1 + cost(node, other))).collect::<Vec<_>>()
    };
    let (way, _) = astar(&0, successors, |&node| cost(node, 1), |&node| node == 1)?;
    Some(way[1..way.len() - 1].iter().map(|&node| PathPoint::at(nodes[node])).collect())
}
