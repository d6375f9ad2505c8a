//! The places near a point that a body can get to, for searches and random picks.

use std::collections::{HashMap, HashSet};
use std::f32::consts::TAU;

use glam::{IVec3, Vec3};

use super::barriers::is_link_open;
use super::{GraphQuery, LinkKind};
use crate::base::geometry::turned;
use crate::nav::mesh::Cell;

/// Builds cells along lines. Lines through the same grid square share its cell.
struct CellBuilder {
    centre: Vec3,
    radius: f32,
    size: f32,
    numbers: HashMap<IVec3, u32>,
    cells: Vec<Cell>,
}

impl CellBuilder {
    fn at(&mut self, position: Vec3) -> u32 {
        *self.numbers.entry(((position - self.centre) / self.size).round().as_ivec3()).or_insert_with(|| {
            self.cells.push(Cell { position, neighbours: Vec::new(), is_on_rim: false });
            self.cells.len() as u32 - 1
        })
    }

    /// Joins these points, one to the next. Returns whether they are all within the radius.
    fn join_points(&mut self, from: Vec3, points: impl Iterator<Item = Vec3>) -> bool {
        let mut last = self.at(from);
        for point in points {
            if point.distance(self.centre) > self.radius {
                self.cells[last as usize].is_on_rim = true;
                return false;
            }
            let next = self.at(point);
            for [own, other] in [[last, next], [next, last]] {
                let neighbours = &mut self.cells[own as usize].neighbours;
                neighbours.extend((own != other && !neighbours.contains(&other)).then_some(other));
            }
            last = next;
        }
        true
    }

    fn line(&mut self, from: Vec3, to: Vec3) -> bool {
        let steps = (from.distance(to) / self.size * 1.5).ceil().max(1.0);
        self.join_points(from, (1..=steps as u32).map(|step| from.lerp(to, step as f32 / steps)))
    }
}

/// Cells of `size` along the links within `radius` of `centre`, and along straight lines out from it. The first
/// contains `centre`. There are none if it has no ground.
pub(crate) fn cells_around(query: &mut GraphQuery, centre: Vec3, radius: f32, size: f32) -> Vec<Cell> {
    let (graph, abilities) = (query.graph, query.abilities);
    let Some((centre, _)) = query.goal_point(centre) else { return Vec::new() };
    let mut builder = CellBuilder { centre, radius, size, numbers: HashMap::new(), cells: Vec::new() };
    builder.at(centre);
    let spokes = if graph.limits.is_flat && !abilities.flies { 2 } else { 8 };
    for spoke in 0..spokes {
        let end = query.furthest_toward(centre, centre + turned(Vec3::X, TAU * spoke as f32 / spokes as f32) * radius);
        builder.line(centre, end);
    }

    let anchor = query.anchor_from(centre).filter(|&anchor| builder.line(centre, graph.point(anchor, abilities.flies)));
    let (mut seen, mut unvisited) = (HashSet::<u32>::from_iter(anchor), Vec::from_iter(anchor));
    while let Some(waypoint) = unvisited.pop() {
        for link in graph.links_from(waypoint, abilities).filter(|link| is_link_open(query, link)) {
            if link.leap.is_some_and(|leap| leap.is_carried()) {
                continue;
            }
            let [from, to] = link.ends.map(|end| graph.point(end, abilities.flies));
            let is_inside = match link.leap {
                Some(leap) => {
                    builder.line(from, leap.start)
                        && builder.join_points(leap.start, [leap.end].into_iter())
                        && builder.line(leap.end, to)
                }
                None if link.kind == LinkKind::Forced => builder.join_points(from, [to].into_iter()),
                None => builder.line(from, to),
            };
            unvisited.extend((is_inside && seen.insert(link.ends[1])).then_some(link.ends[1]));
        }
    }
    builder.cells
}

/// Places near a centre to pick from at random.
pub(crate) fn places_near(query: &mut GraphQuery, centre: Vec3, radius: f32) -> Vec<Vec3> {
    cells_around(query, centre, radius, (radius / 12.0).max(0.5)).into_iter().map(|cell| cell.position).collect()
}
