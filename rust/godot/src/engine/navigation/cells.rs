//! The navigation of a `GridMap`, and the margin for any ground that is made of whole cells.
//!
//! Such ground runs right up to the walls of the next cell, so the copy has a strip cut off its rim.

use std::collections::{HashMap, HashSet};

use glam::{Affine3A, IVec3, Vec3, Vec3Swizzles};
use godot::classes::GridMap;
use godot::prelude::*;
use wary_core::nav::Prism;
use wary_core::nav::mesh::{NavMesh, Region};

use super::placement::{Placement, edges_of, placed, polygons_of, read_polygons};
use crate::engine::vec3;

/// An edge is on the border of its cell if it is within this share of a cell from it.
const BORDER_SLACK: f32 = 0.02;
/// Ground beyond an edge is looked for at these shares of its length, and up to twice this far out.
const PROBES: [f32; 5] = [0.5, 0.35, 0.65, 0.2, 0.8];
const PROBE_DISTANCE: f32 = 0.14;
/// A strip is cut from the floors that are this near to the height of its edge.
const STRIP_HEIGHT: f32 = 0.5;

/// An edge of the ground on the border of a cell. It runs counter-clockwise round the ground, in XZ.
pub(super) type Border = [Vec3; 2];

/// The cells of a `GridMap` that have a navigation mesh.
pub(super) struct GridMapCells {
    /// Each item's polygons in the space of a cell, with its cells in the map's space.
    items: Vec<(Region, Vec<Affine3A>)>,
    placement: Affine3A,
    cell_size: Vec3,
    /// Whether an item's origin is in the middle of its cell, along X and along Z.
    is_centred: [bool; 2],
}

impl GridMapCells {
    /// The map must be in the tree.
    pub fn of(map: &Gd<GridMap>) -> Self {
        let mut items = Vec::new();
        let scale = Vector3::splat(map.get_cell_scale());
        if let Some(library) = map.get_mesh_library() {
            for &item in library.get_item_list().as_slice() {
                let Some(mesh) = library.get_item_navigation_mesh(item) else { continue };
                let offset = Placement::Three(library.get_item_navigation_mesh_transform(item));
                let layers = library.get_item_navigation_layers(item);
                let place =
                    |cell| Transform3D::new(map.get_cell_item_basis(cell).scaled(scale), map.map_to_local(cell));
                let cells = map.get_used_cells_by_item(item);
                let cells = cells.iter_shared().map(|cell| Placement::Three(place(cell)).to_affine()).collect();
                items.push((Region { layers, ..read_polygons(&mesh.upcast(), &offset) }, cells));
            }
        }
        Self {
            items,
            placement: Placement::Three(map.get_global_transform()).to_affine(),
            cell_size: vec3(map.get_cell_size()),
            is_centred: [map.get_center_x(), map.get_center_z()],
        }
    }

    /// The width of a cell in the world.
    pub fn cell_width(&self) -> f32 {
        let [x, z] = [Vec3::X, Vec3::Z].map(|axis| self.placement.transform_vector3(axis * self.cell_size).length());
        x.min(z)
    }

    /// Each cell's polygons, with their place in the map's space.
    pub fn cells(&self) -> impl Iterator<Item = (&Region, &Affine3A)> {
        self.items.iter().flat_map(|(region, cells)| cells.iter().map(move |cell| (region, cell)))
    }

    /// Adds a region for each cell, as the server has.
    pub fn add_to(&self, regions: &mut Vec<Region>, borders: &mut Vec<Border>) {
        for (item, cell) in self.cells() {
            let local = placed(item, cell);
            for corners in polygons_of(&local) {
                let inside = self.placement.transform_point3(corners.iter().sum::<Vec3>() / corners.len() as f32);
                let edges = edges_of(&corners).filter(|&edge| self.is_on_border(edge, cell.translation.into()));
                borders.extend(edges.map(|edge| border(edge.map(|end| self.placement.transform_point3(end)), inside)));
            }
            regions.push(placed(&local, &self.placement));
        }
    }

    /// An edge that is further in has been given its margin by whoever made the mesh.
    fn is_on_border(&self, edge: [Vec3; 2], origin: Vec3) -> bool {
        let [from, to] = edge.map(|end| ((end - origin) / self.cell_size).xz() * 2.0);
        (0..2).any(|axis| {
            let line = from[axis].round();
            let is_on_line = [from, to].iter().all(|end| (end[axis] - line).abs() <= 2.0 * BORDER_SLACK);
            is_on_line && (line as i32 % 2 != 0 || !self.is_centred[axis])
        })
    }
}

/// The border along an edge of the ground that has this point in it.
pub(super) fn border([from, to]: [Vec3; 2], inside: Vec3) -> Border {
    if (to - from).xz().perp_dot((inside - from).xz()) > 0.0 { [from, to] } else { [to, from] }
}

/// The borders that have no ground beyond them, as lines to keep a margin from.
pub(super) fn rim(mesh: &NavMesh, borders: &[Border]) -> Vec<Prism> {
    let is_open = |&[from, to]: &Border| {
        let out = (from - to).xz().perp().normalize_or_zero() * PROBE_DISTANCE;
        let mut probes = PROBES.iter().map(|&share| from.lerp(to, share) + Vec3::new(out.x, 0.0, out.y));
        probes.any(|probe| mesh.surface_near(probe, 0.9 * PROBE_DISTANCE, u32::MAX).is_some())
    };
    let closed: Vec<_> = borders.iter().copied().filter(|it| it[0].xz() != it[1].xz() && !is_open(it)).collect();
    let prism = |[from, to]: Border| {
        let heights = [from.y.min(to.y) - STRIP_HEIGHT, from.y.max(to.y) + STRIP_HEIGHT];
        Prism::new(vec![from.xz(), to.xz()], 0.0, heights)
    };
    joined(&closed).into_iter().map(prism).collect()
}

/// Makes one border of each level, straight run, so that fewer cuts are made.
fn joined(borders: &[Border]) -> Vec<Border> {
    let key = |point: Vec3, [from, to]: Border| -> [IVec3; 2] {
        [point, (to - from).normalize_or_zero()].map(|vector| (vector * 100.0).round().as_ivec3())
    };
    let is_level = |border: &Border| (border[0].y - border[1].y).abs() < 1e-3;
    let level = borders.iter().copied().filter(is_level);
    let mut by_start: HashMap<_, _> = level.clone().map(|it| (key(it[0], it), it)).collect();
    let ends: HashSet<_> = level.clone().map(|it| key(it[1], it)).collect();
    let (first, rest): (Vec<_>, Vec<_>) = level.partition(|&it| !ends.contains(&key(it[0], it)));
    let mut runs: Vec<_> = borders.iter().copied().filter(|border| !is_level(border)).collect();
    for start in first.into_iter().chain(rest) {
        let mut end = start[0];
        while let Some(next) = by_start.remove(&key(end, start)) {
            end = next[1];
        }
        runs.extend((end != start[0]).then_some([start[0], end]));
    }
    runs
}
