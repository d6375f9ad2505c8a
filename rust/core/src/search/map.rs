//! An occupancy map: the probability that the target is in each cell.
//!
//! Probability starts at the last known position and spreads outward at the target's speed, mostly along its heading.
//! At each step, some of it stops and hides. Looking at a cell lowers the probability that the target is there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;

use super::hideouts::Hideout;
use crate::base::ObjectId;
use crate::base::geometry::flat;
use crate::nav::mesh::Cell;
use crate::save::{Persist, Reader, Writer, schema};

/// The fraction of a cell's hiding probability that diffuses to its neighbours at each step.
const DIFFUSION: f32 = 0.02;
/// How many times as likely the last heading is as a turn to the side.
const HEADING_BIAS: f32 = 5.0;
/// How far before and after the last known place the heading is taken to hold.
const HEADING_DISTANCE: f32 = 2.0;
/// A target is less likely to stop nearer than this to where it was seen.
const MIN_HIDING_DISTANCE: f32 = 8.0;
/// A gap in the rim that is more cells wide than this cannot be held by one guard.
const MAX_EXIT_CELLS: usize = 5;

/// A hiding place is as likely as this many square metres of the open ground round it.
const HIDEOUT_AREA: f32 = 90.0;
/// A hiding place that is further than this from a cell's edge is outside the area.
const HIDEOUT_REACH: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
struct CellState {
    running: f32,
    hiding: f32,
    /// The walking distance from the first cell.
    depth: f32,
    /// From 1 if the way here carries on as the target was going, to -1 if it doubles back.
    onward: f32,
    /// The hiding weight of this cell and those beyond it, by which running probability is divided at a fork.
    beyond: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct SearchMap {
    pub cells: Vec<Cell>,
    /// The hiding places that have yet to be opened. No look lowers their probability.
    pub hideouts: Vec<Hideout>,
    chances: Vec<CellState>,
    heading: Vec3,
    /// Every cell's neighbours with their distances, in one list, and where each cell's begin and the last's end.
    edges: Vec<(u32, f32)>,
    first_edges: Vec<u32>,
}

impl SearchMap {
    /// No cell is this far from the origin.
    const MAX_COORDINATE: f32 = 1e9;

    /// Whether a map can be made of these cells.
    pub fn accepts(cells: &[Cell]) -> bool {
        let is_valid = |cell: &Cell| {
            cell.position.length() < Self::MAX_COORDINATE
                && cell.neighbours.iter().all(|&other| (other as usize) < cells.len())
        };
        !cells.is_empty() && cells.iter().all(is_valid)
    }

    /// `cells` must not be empty. The first is the target's last known position.
    pub fn new(cells: Vec<Cell>, velocity: Vec3) -> Self {
        let heading = Some(flat(velocity)).filter(|it| it.length() > 0.5).map_or(Vec3::ZERO, Vec3::normalize);
        Self::with_heading(cells, heading)
    }

    fn with_heading(cells: Vec<Cell>, heading: Vec3) -> Self {
        let (mut edges, mut first_edges) = (Vec::new(), vec![0]);
        for cell in &cells {
            edges.extend(cell.neighbours.iter().map(|&it| (it, cell.position.distance(cells[it as usize].position))));
            first_edges.push(edges.len() as u32);
        }
        let mut map = Self {
            chances: vec![CellState::default(); cells.len()],
            cells,
            hideouts: Vec::new(),
            heading,
            edges,
            first_edges,
        };
        for (index, depth) in map.distances(0).into_iter().enumerate() {
            map.chances[index].depth = depth;
        }
        // Use walking distance rather than direction, since a passage that starts ahead may end anywhere.
        if let Some((ahead, behind)) = map.ahead(HEADING_DISTANCE).zip(map.ahead(-HEADING_DISTANCE)) {
            let (from_ahead, from_behind) = (map.distances(ahead), map.distances(behind));
            for (index, chance) in map.chances.iter_mut().enumerate() {
                let onward = (from_behind[index] - from_ahead[index]) / from_behind[ahead];
                chance.onward = if onward.is_finite() { onward.clamp(-1.0, 1.0) } else { 0.0 };
            }
        }
        let mut order: Vec<usize> = (0..map.cells.len()).collect();
        order.sort_by(|&a, &b| map.chances[b].depth.total_cmp(&map.chances[a].depth));
        for index in order {
            map.chances[index].beyond += map.hiding_weight(index);
            let before: Vec<usize> = map.neighbours(index).filter(|&other| map.leads_out(other, index)).collect();
            let share = map.chances[index].beyond / before.len() as f32;
            before.into_iter().for_each(|other| map.chances[other].beyond += share);
        }
        map.chances[0].running = 1.0;
        map
    }

    /// Gives those of some hiding places that are in the area their share of a new map's probability.
    pub fn add_hideouts(&mut self, places: &[(ObjectId, Vec3)], cell_size: f32) {
        for &(object, position) in places {
            let cell = self.nearest(position);
            if self.cells[cell].position.distance(position) <= cell_size + HIDEOUT_REACH {
                let CellState { onward, depth, .. } = self.chances[cell];
                let weight = HEADING_BIAS.powf(onward) * (depth / MIN_HIDING_DISTANCE).clamp(0.5, 1.0);
                self.hideouts.push(Hideout { object, cell, chance: weight * HIDEOUT_AREA / cell_size.powi(2) });
            }
        }
        let open: f32 = (0..self.cells.len()).map(|index| self.hiding_weight(index)).sum();
        let total = open + self.hideouts.iter().map(|hideout| hideout.chance).sum::<f32>();
        self.chances[0].running = open / total;
        for hideout in &mut self.hideouts {
            hideout.chance /= total;
        }
    }

    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> + Clone {
        self.cells[index].neighbours.iter().map(|&other| other as usize)
    }

    fn leads_out(&self, from: usize, to: usize) -> bool {
        self.chances[to].depth
            > self.chances[from].depth + 0.3 * self.cells[from].position.distance(self.cells[to].position)
    }

    /// How likely the target is to end up in a cell: more so the way it was heading, well clear, and in a nook.
    fn hiding_weight(&self, index: usize) -> f32 {
        let CellState { onward, depth, .. } = self.chances[index];
        let nook = 1.0 + 0.2 * (8.0 - self.cells[index].neighbours.len() as f32).max(0.0);
        HEADING_BIAS.powf(onward) * (depth / MIN_HIDING_DISTANCE).clamp(0.1, 1.0) * nook
    }

    /// The walking distance from one cell to each.
    pub fn distances(&self, from: usize) -> Vec<f32> {
        self.distances_within(from, f32::INFINITY)
    }

    /// The same, but infinite for the cells that are not within a range.
    pub fn distances_within(&self, from: usize, range: f32) -> Vec<f32> {
        // One integer orders entries by distance, and compares faster than a pair.
        let entry = |distance: f32, index: u32| Reverse(u64::from(distance.to_bits()) << 32 | u64::from(index));
        let mut distances = vec![f32::INFINITY; self.cells.len()];
        let mut open = BinaryHeap::from([entry(0.0, from as u32)]);
        distances[from] = 0.0;
        while let Some(Reverse(next)) = open.pop() {
            let (so_far, index) = (f32::from_bits((next >> 32) as u32), next as u32 as usize);
            if so_far > distances[index] {
                continue;
            }
            for &(other, length) in &self.edges[self.first_edges[index] as usize..self.first_edges[index + 1] as usize]
            {
                let distance = so_far + length;
                if distance < distances[other as usize].min(range) {
                    distances[other as usize] = distance;
                    open.push(entry(distance, other));
                }
            }
        }
        distances
    }

    /// Spreads the probability outward by one cell.
    pub fn spread(&mut self) {
        let mut next: Vec<_> =
            self.chances.iter().map(|&chance| CellState { running: 0.0, hiding: 0.0, ..chance }).collect();
        for (index, chance) in self.chances.iter().enumerate() {
            let count = self.cells[index].neighbours.len();
            let creeping = if count == 0 { 0.0 } else { DIFFUSION * chance.hiding };
            self.neighbours(index).for_each(|other| next[other].hiding += creeping / count as f32);
            next[index].hiding += chance.hiding - creeping;
            if chance.running > 0.0 {
                let onward = self.neighbours(index).filter(|&other| self.leads_out(index, other));
                let total: f32 = onward.clone().map(|other| self.chances[other].beyond).sum();
                let stopping = if total > 0.0 {
                    chance.running * self.hiding_weight(index) / chance.beyond
                } else {
                    chance.running
                };
                next[index].hiding += stopping;
                onward.for_each(|other| {
                    next[other].running += (chance.running - stopping) * self.chances[other].beyond / total
                });
            }
        }
        self.chances = next;
    }

    pub fn chance(&self, index: usize) -> f32 {
        self.chances[index].running + self.chances[index].hiding
    }

    pub fn hiding(&self, index: usize) -> f32 {
        self.chances[index].hiding
    }

    /// A cell's probability, plus half that of its neighbours.
    pub fn local_probability(&self, index: usize) -> f32 {
        self.chance(index) + 0.5 * self.neighbours(index).map(|other| self.chance(other)).sum::<f32>()
    }

    /// The probability that the target is anywhere in the open.
    pub fn total(&self) -> f32 {
        (0..self.cells.len()).map(|index| self.chance(index)).sum()
    }

    /// Where the target would be after going this far the way that it was heading, if that is known.
    pub fn ahead(&self, distance: f32) -> Option<usize> {
        let place = self.cells[0].position + self.heading * distance;
        // A place just behind a wall is not on the way.
        let offset = |&index: &usize| {
            self.cells[index].position.distance(place) + (self.chances[index].depth - 1.3 * distance.abs()).max(0.0)
        };
        (0..self.cells.len()).min_by(|a, b| offset(a).total_cmp(&offset(b))).filter(|_| self.heading != Vec3::ZERO)
    }

    /// Multiplies a cell's probability by `kept`.
    pub fn clear(&mut self, index: usize, kept: f32) {
        self.chances[index].running *= kept;
        self.chances[index].hiding *= kept;
    }

    /// Raises the probability at a place where something was noticed.
    pub fn add_suspicion(&mut self, place: Vec3) {
        let index = self.nearest(place);
        self.chances[index].hiding += 0.1;
    }

    pub fn nearest(&self, place: Vec3) -> usize {
        // Height counts double, to keep to the storey.
        let offset =
            |&index: &usize| ((self.cells[index].position - place) * Vec3::new(1.0, 2.0, 1.0)).length_squared();
        (0..self.cells.len()).min_by(|a, b| offset(a).total_cmp(&offset(b))).unwrap_or(0)
    }

    /// The narrow ways out of the area, the likeliest first.
    pub fn exits(&self) -> Vec<usize> {
        let (mut is_taken, mut exits) = (vec![false; self.cells.len()], Vec::new());
        for first in (0..self.cells.len()).filter(|&index| self.cells[index].is_on_rim) {
            let (mut gap, mut unvisited) = (Vec::new(), vec![first]);
            while let Some(index) = unvisited.pop() {
                if self.cells[index].is_on_rim && !std::mem::replace(&mut is_taken[index], true) {
                    gap.push(index);
                    unvisited.extend(self.neighbours(index));
                }
            }
            exits.extend(gap.get(gap.len() / 2).filter(|_| gap.len() <= MAX_EXIT_CELLS));
        }
        exits.sort_by(|&a, &b| self.hiding_weight(b).total_cmp(&self.hiding_weight(a)));
        exits
    }
}

impl Persist for SearchMap {
    type Saved = schema::SearchMap;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        let cells = self.cells.iter().zip(&self.chances).map(|(cell, chance)| schema::SearchCell {
            position: cell.position.save(writer),
            neighbours: cell.neighbours.clone(),
            is_on_rim: cell.is_on_rim,
            running: chance.running,
            hiding: chance.hiding,
        });
        schema::SearchMap {
            cells: cells.collect(),
            heading: self.heading.save(writer),
            hideouts: self.hideouts.save(writer),
        }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        let load_cell = |cell: &schema::SearchCell| Cell {
            position: cell.position.0.into(),
            neighbours: cell.neighbours.clone(),
            is_on_rim: cell.is_on_rim,
        };
        let cells = Some(Vec::from_iter(saved.cells.iter().map(load_cell))).filter(|cells| Self::accepts(cells))?;
        let mut map = Self::with_heading(cells, Vec3::load(&saved.heading, reader)?);
        for (chance, cell) in map.chances.iter_mut().zip(&saved.cells) {
            chance.running = cell.running;
            chance.hiding = cell.hiding;
        }
        map.hideouts = Persist::load(&saved.hideouts, reader)?;
        map.hideouts.iter().all(|hideout| hideout.cell < map.cells.len()).then_some(map)
    }
}
