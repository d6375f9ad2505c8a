//! The ground as one agent can walk it, whether that is a mesh, a waypoint graph or open space.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::TAU;

use glam::Vec3;

use crate::agent::Agent;
use crate::base::geometry::{flat_distance, turned};
use crate::nav::graph::GraphQuery;
use crate::nav::mesh::{Cell, MeshScratch};
use crate::nav::{Navigation, Traveller, graph, ground_at, mesh};
use crate::world_queries::WorldQueries;

/// The lines of cells that stand for open space.
const SPOKES: u32 = 24;

pub(super) struct Walkable<'a> {
    agent: &'a Agent,
    traveller: Traveller<'a>,
    world: &'a mut dyn WorldQueries,
}

impl<'a> Walkable<'a> {
    pub fn new(agent: &'a Agent, nav: &'a Navigation, world: &'a mut dyn WorldQueries) -> Self {
        Self { agent, traveller: nav.traveller(agent.profile(), agent.config().body_class()), world }
    }

    fn query(&mut self) -> Option<GraphQuery<'_>> {
        let (graph, abilities) = self.agent.config().graph_and_abilities()?;
        Some(GraphQuery::new(graph, abilities, self.world).for_traveller(self.traveller))
    }

    /// A vector without its part along the body's up.
    pub fn level(&self, vector: Vec3) -> Vec3 {
        vector.reject_from_normalized(self.agent.config().shape.up()).with_y(0.0)
    }

    /// How far the body gets on a straight walk.
    pub fn furthest_toward(&mut self, from: Vec3, to: Vec3) -> Vec3 {
        if let Some(mut query) = self.query() {
            return query.furthest_toward(from, to);
        }
        let (Some(mesh), layers) = (self.traveller.mesh(), self.agent.profile().navigation_layers) else { return to };
        let Some(start) = ground_at(mesh, from, layers) else { return from };
        let end = mesh.slide(start, to.with_y(start.point.y), layers).point;
        if mesh.walkable_line(start, end, layers) { end + Vec3::Y * (from.y - start.point.y) } else { from }
    }

    /// Whether a straight walk gets to a place.
    pub fn is_open(&mut self, from: Vec3, to: Vec3) -> bool {
        flat_distance(self.furthest_toward(from, to), to) < 0.3
    }

    /// The cells of `size` that can be walked to within a radius. The first holds the centre, if that has any ground.
    pub fn cells_around(&mut self, scratch: &mut MeshScratch, centre: Vec3, radius: f32, size: f32) -> Vec<Cell> {
        if let Some(mut query) = self.query() {
            return graph::cells_around(&mut query, centre, radius, size);
        }
        let Some(mesh) = self.traveller.mesh() else { return open_cells(centre, radius, size) };
        let closed = self.traveller.closed_gates();
        let filter = self.traveller.filter(&closed);
        let from = ground_at(mesh, centre, filter);
        from.map(|from| mesh::cells_around(mesh, scratch, from, radius, size, filter)).unwrap_or_default()
    }
}

fn open_cells(centre: Vec3, radius: f32, size: f32) -> Vec<Cell> {
    let mut cells = vec![Cell { position: centre, neighbours: Vec::new(), is_on_rim: false }];
    let steps = (radius / size) as u32;
    for spoke in 0..SPOKES {
        let (way, mut last) = (turned(Vec3::X, TAU * spoke as f32 / SPOKES as f32), 0);
        for step in 1..=steps {
            let (position, number) = (centre + way * size * step as f32, cells.len() as u32);
            cells[last as usize].neighbours.push(number);
            cells.push(Cell { position, neighbours: vec![last], is_on_rim: step == steps });
            last = number;
        }
    }
    cells
}

/// The cheapest way between each cell and any source.
#[derive(Debug)]
pub(super) struct CostField {
    pub costs: Vec<f32>,
    /// The next cell toward the source. A source's is itself.
    onward: Vec<u32>,
}

impl CostField {
    /// `costs` are those of starting at each cell, none below 0. `weight` multiplies the distance from its first
    /// cell to its second, which is nearer to a source.
    pub fn new(cells: &[Cell], mut costs: Vec<f32>, weight: impl Fn(usize, usize) -> f32) -> Self {
        let mut onward = Vec::from_iter(0..cells.len() as u32);
        let sources = costs.iter().enumerate().filter(|(_, cost)| cost.is_finite());
        let mut open = BinaryHeap::from_iter(sources.map(|(index, cost)| Reverse((cost.to_bits(), index))));
        while let Some(Reverse((bits, index))) = open.pop() {
            if bits != costs[index].to_bits() {
                continue;
            }
            for other in cells[index].neighbours.iter().map(|&other| other as usize) {
                let cost = costs[index] + cells[index].position.distance(cells[other].position) * weight(other, index);
                if cost < costs[other] {
                    costs[other] = cost;
                    onward[other] = index as u32;
                    open.push(Reverse((cost.to_bits(), other)));
                }
            }
        }
        Self { costs, onward }
    }

    /// With the first cell as the only source. `weight` multiplies the distance out to a cell.
    pub fn from_centre(cells: &[Cell], weight: impl Fn(usize) -> f32) -> Self {
        Self::new(
            cells,
            (0..cells.len()).map(|index| if index == 0 { 0.0 } else { f32::INFINITY }).collect(),
            |cell, _| weight(cell),
        )
    }

    /// The cells from one to its source.
    pub fn way_from(&self, cell: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(cell), |&cell| Some(self.onward[cell] as usize).filter(|&next| next != cell))
    }
}
