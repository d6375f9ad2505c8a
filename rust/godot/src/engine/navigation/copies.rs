//! Builds the core's copies of a map: one, or one for each margin that its bodies need.

use std::sync::Arc;

use glam::Affine3A;
use godot::prelude::*;
use wary_core::nav::mesh::{MeshEdits, MeshSettings, MeshSource, NavMesh, Region};
use wary_core::nav::{BodyClass, NavData, NavMap};

use super::cells::{self, GridMapCells};
use super::grids::GridCells;
use super::outlines::{Margin, Outlines};
use super::placement::{Placement, placed, read_polygons};
use crate::engine::find;

/// The margin where there is no body to measure, in metres.
const DEFAULT_MARGIN: f32 = 0.375;
/// A body that colliders stop keeps this much more than its radius where there is room, so as not to brush them…
const CLEARANCE: f32 = 0.1;
/// …as long as this share of a cell is left of the narrowest passage of whole cells that it fits.
const MIN_PASSAGE: f32 = 0.04;
/// Any other margin is at most this share of a cell, so that a passage one cell wide stays open.
const MAX_MARGIN: f32 = 0.4;

/// Where a region's polygons come from.
pub(super) enum Polygons {
    /// A `NavigationMesh` or a `NavigationPolygon`, which is slow to read.
    Resource(InstanceId, Placement),
    Surveyed(Arc<Region>, Affine3A),
}

/// All the ground of a world, in a form that any thread can build from.
#[derive(Default)]
pub(super) struct Blueprint {
    pub settings: MeshSettings,
    /// Each with a region that has all its properties but the polygons.
    pub meshes: Vec<(Region, Polygons)>,
    pub grid_maps: Vec<GridMapCells>,
    pub grids: Vec<(GridCells, Affine3A)>,
    pub outlines: Outlines,
    /// The width of the narrowest cell of the ground that needs a margin, in metres.
    pub cell_width: Option<f32>,
}

/// Which copy each body gets.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Margins {
    /// For each copy, narrowest first.
    copies: Vec<Margin>,
    classes: Vec<(BodyClass, usize)>,
}

impl Margins {
    /// `fixed` is the project's margin, if it has one.
    pub fn new(cell_width: Option<f32>, classes: &[BodyClass], fixed: Option<f32>) -> Self {
        let loose = |width: f32| Margin { width: width.min(MAX_MARGIN * cell_width.unwrap_or(0.0)), body_radius: 0.0 };
        let Some(cell) = cell_width.filter(|_| fixed.is_none() && !classes.is_empty()) else {
            return Self { copies: vec![loose(fixed.unwrap_or(DEFAULT_MARGIN))], classes: Vec::new() };
        };
        let margin_of = |class: &BodyClass| {
            let radius = class.radius();
            let passage = (2.0 * radius / cell - 1e-3).ceil().max(1.0) * cell;
            let wanted = (radius + CLEARANCE).min(MAX_MARGIN * passage).max(radius);
            let width = wanted.min((passage - MIN_PASSAGE * cell) / 2.0);
            if class.is_solid() { Margin { width, body_radius: radius } } else { loose(radius) }
        };
        let mut copies: Vec<_> = classes.iter().map(margin_of).collect();
        copies.sort_by(|a, b| a.width.total_cmp(&b.width).then(a.body_radius.total_cmp(&b.body_radius)));
        copies.dedup();
        let copy_of = |class| copies.iter().position(|&margin| margin == margin_of(class)).unwrap_or(0);
        Self { classes: classes.iter().map(|class| (*class, copy_of(class))).collect(), copies }
    }

    /// The widest, in metres.
    pub fn widest(&self) -> f32 {
        self.copies.last().map_or(0.0, |margin| margin.width)
    }
}

/// The copies of one map.
pub(super) struct Copies {
    pub margins: Margins,
    /// One for each margin.
    meshes: Vec<Arc<NavMesh>>,
}

impl Copies {
    /// Takes over each mesh of `old` that is the same, so that the core sees no change in it.
    pub fn reuse(&mut self, old: &Self) {
        for (margin, mesh) in self.margins.copies.iter().zip(&mut self.meshes) {
            let mut known = old.margins.copies.iter().zip(&old.meshes);
            if let Some((_, same)) = known.find(|(other, old)| *other == margin && old.has_same_source(mesh)) {
                *mesh = same.clone();
            }
        }
    }

    /// Gives the meshes to the core, moved as the level has moved since they were read.
    pub fn publish(&self, motion: &Affine3A, nav: &mut NavData) {
        let moved = |mesh: &Arc<NavMesh>| {
            if *motion == Affine3A::IDENTITY { mesh.clone() } else { Arc::new(mesh.transformed(motion)) }
        };
        let meshes: Vec<_> = self.meshes.iter().map(moved).collect();
        nav.sized = self.margins.classes.iter().map(|&(class, copy)| (class, meshes[copy].clone())).collect();
        nav.map = NavMap::Copy(meshes[0].clone());
    }
}

impl Blueprint {
    pub fn is_empty(&self) -> bool {
        self.meshes.is_empty() && self.cell_width.is_none()
    }

    /// The resources that it names must be kept alive meanwhile.
    pub fn build(self, margins: Margins) -> Copies {
        let mut source =
            MeshSource { regions: self.meshes.into_iter().map(read_region).collect(), settings: self.settings };
        let mut borders = Vec::new();
        for cells in &self.grid_maps {
            cells.add_to(&mut source.regions, &mut borders);
        }
        for (cells, placement) in &self.grids {
            cells.add_to(placement, &mut source.regions, &mut borders);
        }
        let count = source.regions.len();
        let mut uncut = None;
        let mut meshes = Vec::new();
        for &margin in &margins.copies {
            let (mesh, rim) = uncut.take().filter(|_| self.outlines.is_empty()).unwrap_or_else(|| {
                source.regions.truncate(count);
                let shrunk = self.outlines.regions(&source.regions, margin);
                source.regions.extend(shrunk);
                let mesh = NavMesh::build(&source);
                let rim = cells::rim(&mesh, &borders);
                (Arc::new(mesh), rim)
            });
            let holes = rim.iter().filter(|_| margin.width > 0.0).map(|line| (line, margin.width)).collect();
            let edits = MeshEdits { holes, ..MeshEdits::default() };
            meshes.push(if edits.is_empty() { mesh.clone() } else { Arc::new(edits.apply(&mesh)) });
            uncut = Some((mesh, rim));
        }
        Copies { margins, meshes }
    }
}

fn read_region((properties, polygons): (Region, Polygons)) -> Region {
    let Region { vertices, polygons, is_exact, .. } = match polygons {
        Polygons::Resource(id, placement) => find(id).map(|mesh| read_polygons(&mesh, &placement)).unwrap_or_default(),
        Polygons::Surveyed(region, placement) => placed(&region, &placement),
    };
    Region { vertices, polygons, is_exact, ..properties }
}
