//! Ground from the open cells of an `AStarGrid2D`.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};
use godot::classes::a_star_grid_2d::CellShape;
use godot::classes::{AStarGrid2D, TileMapLayer};
use godot::prelude::*;
use wary_core::base::Bounds;
use wary_core::nav::mesh::Region;

use super::GridSettings;
use crate::engine::navigation::cells::{Border, border};
use crate::engine::navigation::placement::{Placement, edges_of};
use crate::engine::navigation::snapshot::MapSnapshot;
use crate::engine::{Spatial, vec3};

/// A grid has no signal for changes, so this many cells are read in each tick…
const CELLS_PER_TICK: usize = 128;
/// …or as many as it takes to read them all in this many ticks.
const MAX_SCAN_TICKS: usize = 120;
/// The step to the cell beyond each side of a cell.
const SIDES: [Vector2i; 4] = [Vector2i::UP, Vector2i::RIGHT, Vector2i::DOWN, Vector2i::LEFT];

/// The cells of a grid.
#[derive(Clone)]
pub struct GridCells {
    layout: GridLayout,
    /// Row by row. A solid cell has none.
    weights: Vec<Option<f32>>,
}

#[derive(Clone, Copy, PartialEq)]
struct GridLayout {
    region: Rect2i,
    /// From a cell's id to its middle, in the space of the node that the grid is laid out in.
    to_local: Transform2D,
    /// The area that counts, with the transform from a cell's id to the area's space.
    area: Option<(Rect2, Transform2D)>,
    layers: u32,
}

/// Follows one grid.
pub(super) struct GridScan {
    grid: Gd<AStarGrid2D>,
    /// The node that the grid is laid out in.
    frame: InstanceId,
    cells: GridCells,
    next: usize,
}

impl GridScan {
    /// A scan that has read no cells. None if the grid has none.
    pub fn new(
        grid: Gd<AStarGrid2D>,
        node: &Gd<Node2D>,
        layers: &[Gd<TileMapLayer>],
        settings: &GridSettings,
    ) -> Option<Self> {
        let region = Some(grid.get_region()).filter(|region| region.has_area())?;
        let size = grid.get_cell_size();
        // A game whose grid has a point for each tile places the points with `map_to_local()`.
        let has_same_cells = |layer: &&Gd<TileMapLayer>| {
            layer.get_tile_set().is_some_and(|tiles| [Vector2::ONE, tiles.get_tile_size().to_vector2()].contains(&size))
        };
        let (frame, to_local) = match layers.iter().find(has_same_cells) {
            Some(layer) => {
                let [origin, x, y] = [Vector2i::ZERO, Vector2i::RIGHT, Vector2i::DOWN].map(|it| layer.map_to_local(it));
                (layer.clone().upcast(), Transform2D::from_cols(x - origin, y - origin, origin))
            }
            None => (node.clone(), own_layout(&grid)),
        };
        let to_node = relative_transform(&frame, node) * to_local;
        let area = settings.area.map(|area| (area, to_node));
        let layout = GridLayout { region, to_local, area, layers: settings.navigation_layers };
        Some(Self { grid, frame: frame.instance_id(), cells: GridCells { layout, weights: Vec::new() }, next: 0 })
    }

    pub fn has_same_layout(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|scan| scan.cells.layout);
        let is_same_area = own.area.zip(theirs.area).is_none_or(|(a, b)| a.1.origin.distance_to(b.1.origin) < 0.5);
        (&self.grid, self.frame) == (&other.grid, other.frame)
            && is_same_area
            && GridLayout { area: theirs.area, ..own } == theirs
    }

    /// Reads all the cells.
    pub fn read(mut self) -> Self {
        self.cells.weights = (0..self.cells.layout.region.area() as usize).map(|index| self.weight(index)).collect();
        self
    }

    /// Reads some of the cells. Returns whether any has changed.
    pub fn poll(&mut self) -> bool {
        if self.grid.is_dirty() || self.grid.get_region() != self.cells.layout.region {
            return false;
        }
        let total = self.cells.weights.len();
        let mut has_changed = false;
        for _ in 0..CELLS_PER_TICK.max(total / MAX_SCAN_TICKS).min(total) {
            let weight = self.weight(self.next);
            has_changed |= std::mem::replace(&mut self.cells.weights[self.next], weight) != weight;
            self.next = (self.next + 1) % total;
        }
        has_changed
    }

    pub fn add_to(&self, snapshot: &mut MapSnapshot) {
        let Some(placement) = Spatial::find(self.frame).as_ref().and_then(Placement::of_node) else { return };
        let placement = placement.to_affine();
        let GridLayout { region, to_local, .. } = self.cells.layout;
        let corners = self.cells.corners(region).map(|corner| self.cells.point(corner));
        snapshot.add_anchor(Some(self.frame), Bounds::around(&corners, 0.0));
        let [x, y] = [to_local.a, to_local.b].map(|side| placement.transform_vector3(vec3(side)));
        snapshot.add_cell_width(x.cross(y).length() / x.length().max(y.length()));
        snapshot.size += self.cells.weights.len();
        snapshot.blueprint.grids.push((self.cells.clone(), placement));
    }

    fn weight(&self, index: usize) -> Option<f32> {
        let cell = self.cells.cell(index);
        let is_inside = |(area, to_area): (Rect2, Transform2D)| area.contains_point(to_area * cell.to_vector2());
        let is_open = self.cells.layout.area.is_none_or(is_inside) && !self.grid.is_point_solid(cell);
        is_open.then(|| self.grid.get_point_weight_scale(cell)).filter(|weight| weight.is_finite())
    }
}

impl GridCells {
    /// Adds a region for each weight.
    pub fn add_to(&self, placement: &Affine3A, regions: &mut Vec<Region>, borders: &mut Vec<Border>) {
        let mut by_weight = BTreeMap::new();
        for (index, weight) in self.weights.iter().enumerate() {
            let &Some(travel_cost) = weight else { continue };
            let cell = self.cell(index);
            let corners = self.corners(Rect2i::new(cell, Vector2i::ONE));
            let corners = corners.map(|corner| placement.transform_point3(self.point(corner)));
            let new = || Region { layers: self.layout.layers, travel_cost, ..Region::default() };
            let region = by_weight.entry(travel_cost.to_bits()).or_insert_with(new);
            let first = region.vertices.len() as u32;
            region.vertices.extend(corners);
            region.polygons.push((first..first + 4).collect());
            let closed = edges_of(&corners).zip(SIDES).filter(|&(_, step)| !self.is_open(cell + step));
            borders.extend(closed.map(|(edge, _)| border(edge, corners[0].midpoint(corners[2]))));
        }
        regions.extend(by_weight.into_values());
    }

    fn cell(&self, index: usize) -> Vector2i {
        let Rect2i { position, size } = self.layout.region;
        position + Vector2i::new(index as i32 % size.x, index as i32 / size.x)
    }

    fn is_open(&self, cell: Vector2i) -> bool {
        let Rect2i { position, size } = self.layout.region;
        let Vector2i { x, y } = cell - position;
        self.layout.region.contains_point(cell) && self.weights[(y * size.x + x) as usize].is_some()
    }

    /// The corners of some cells, each as the id of the cell that it is the top left of.
    fn corners(&self, Rect2i { position, size }: Rect2i) -> [Vector2i; 4] {
        [Vector2i::ZERO, Vector2i::RIGHT, Vector2i::ONE, Vector2i::DOWN].map(|corner| position + corner * size)
    }

    fn point(&self, corner: Vector2i) -> Vec3 {
        vec3(self.layout.to_local * (corner.to_vector2() - Vector2::splat(0.5)))
    }
}

/// From a cell's id to the grid's own position for it.
fn own_layout(grid: &AStarGrid2D) -> Transform2D {
    let Vector2 { x, y } = grid.get_cell_size();
    let [along, down] = match grid.get_cell_shape() {
        CellShape::ISOMETRIC_RIGHT => [Vector2::new(x, -y) / 2.0, Vector2::new(x, y) / 2.0],
        CellShape::ISOMETRIC_DOWN => [Vector2::new(x, y) / 2.0, Vector2::new(-x, y) / 2.0],
        _ => [Vector2::new(x, 0.0), Vector2::new(0.0, y)],
    };
    let first = grid.get_region().position;
    Transform2D::from_cols(along, down, grid.get_point_position(first) - along * first.x as f32 - down * first.y as f32)
}

/// From one node's space to another's.
fn relative_transform(from: &Gd<Node2D>, to: &Gd<Node2D>) -> Transform2D {
    let target = to.get_global_transform();
    if target.determinant() == 0.0 { target } else { target.affine_inverse() * from.get_global_transform() }
}
