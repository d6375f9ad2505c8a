//! The places near a point that a body can get to, for searches and random picks.

use std::collections::{HashMap, HashSet};
use std::f32::consts::TAU;

use glam::{IVec3, Vec3};

use super::{Kind, Ways};
use crate::base::geometry::turned;
use crate::nav::mesh::Cell;

/// Cells strung along lines. Lines that run through one square share its cell.
struct Beads {
    centre: Vec3,
    radius: f32,
    size: f32,
    numbers: HashMap<IVec3, u32>,
    cells: Vec<Cell>,
}

impl Beads {
    fn at(&mut self, position: Vec3) -> u32 {
        *self.numbers.entry(((position - self.centre) / self.size).round().as_ivec3()).or_insert_with(|| {
            self.cells.push(Cell { position, neighbours: Vec::new(), is_on_rim: false });
            self.cells.len() as u32 - 1
        })
    }

    /// Joins these points, one to the next. Returns whether they are all within the radius.
    fn thread(&mut self, from: Vec3, points: impl Iterator<Item = Vec3>) -> bool {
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
        self.thread(from, (1..=steps as u32).map(|step| from.lerp(to, step as f32 / steps)))
    }
}

impl Ways<'_> {
    /// Cells of `size` along the links within `radius` of a place, and straight out from it.
    /// The first is the place's own. There are none if it has no ground.
    pub(crate) fn cells(&mut self, centre: Vec3, radius: f32, size: f32) -> Vec<Cell> {
        let (network, who) = (self.network, self.who);
        let Some((centre, _)) = self.spot(centre) else { return Vec::new() };
        let mut beads = Beads { centre, radius, size, numbers: HashMap::new(), cells: Vec::new() };
        beads.at(centre);
        let spokes = if network.limits.is_flat && !who.flies { 2 } else { 8 };
        for spoke in 0..spokes {
            let end = self.approach(centre, centre + turned(Vec3::X, TAU * spoke as f32 / spokes as f32) * radius);
            beads.line(centre, end);
        }

        let anchor = self.anchor_from(centre).filter(|&anchor| beads.line(centre, network.point(anchor, who.flies)));
        let (mut seen, mut unvisited) = (HashSet::<u32>::from_iter(anchor), Vec::from_iter(anchor));
        while let Some(waypoint) = unvisited.pop() {
            for link in network.ways_out(waypoint, who) {
                let [from, to] = link.ends.map(|end| network.point(end, who.flies));
                let is_inside = match link.leap {
                    Some(leap) => {
                        beads.line(from, leap.start)
                            && beads.thread(leap.start, [leap.end].into_iter())
                            && beads.line(leap.end, to)
                    }
                    None if link.kind == Kind::Forced => beads.thread(from, [to].into_iter()),
                    None => beads.line(from, to),
                };
                unvisited.extend((is_inside && seen.insert(link.ends[1])).then_some(link.ends[1]));
            }
        }
        beads.cells
    }

    /// Places near a centre to pick from at random.
    pub(crate) fn places_near(&mut self, centre: Vec3, radius: f32) -> Vec<Vec3> {
        self.cells(centre, radius, (radius / 12.0).max(0.5)).into_iter().map(|cell| cell.position).collect()
    }
}
