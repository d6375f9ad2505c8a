//! The navigation of tile maps.
//!
//! The engine gives each cell a region that runs right up to the walls, so paths on it would drag a
//! body round every corner. The copy joins the cells and keeps a margin, as a baked region does.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;
use godot::classes::{
    NavigationMeshSourceGeometryData2D, NavigationPolygon, NavigationServer2D, TileData, TileMapLayer,
};
use godot::prelude::*;
use wary_core::nav::mesh::Region;

use super::snapshot::read_polygons;
use crate::engine::{ByDimension, vec3, vector};
use crate::support::settings;

/// The margin is at most this share of a tile, so that a passage one tile wide stays open.
const MAX_MARGIN: f32 = 0.4;

type Outline = Vec<Vector2>;

/// The walkable outlines of all tiles, by their navigation layers.
#[derive(Default)]
pub(super) struct TileOutlines {
    outlines: BTreeMap<u32, Vec<Outline>>,
    margin: f32,
}

#[derive(Default)]
pub(super) struct Tiles {
    walkable: TileOutlines,
    /// The outlines of each tile, by its data, its layers, and how it is flipped.
    known: HashMap<(InstanceId, u32, [bool; 3]), Vec<Outline>>,
}

impl Tiles {
    /// Adds the cell of a layer that has a region here.
    pub fn add(&mut self, layer: &Gd<TileMapLayer>, region: Transform2D, layers: u32) {
        let cell = layer.local_to_map(layer.to_local(region.origin));
        let Some((data, tile_set)) = layer.get_cell_tile_data(cell).zip(layer.get_tile_set()) else { return };
        let flips = [layer.is_cell_flipped_h(cell), layer.is_cell_flipped_v(cell), layer.is_cell_transposed(cell)];
        let is_first = self.known.is_empty();
        let outlines = self.known.entry((data.instance_id(), layers, flips)).or_insert_with(|| {
            let size = tile_set.get_tile_size().to_vector2() * region.scale().abs();
            let widest = if is_first { settings::tile_margin() } else { self.walkable.margin };
            self.walkable.margin = widest.min(MAX_MARGIN * size.x.min(size.y));
            let indices = 0..tile_set.get_navigation_layers_count();
            let own = indices.filter(|&index| tile_set.get_navigation_layer_layers(index) == layers);
            own.flat_map(|index| outlines_of(&data, index, flips)).collect()
        });
        let placed = outlines.iter().map(|outline| outline.iter().map(|&point| region * point).collect());
        self.walkable.outlines.entry(layers).or_default().extend(placed);
    }

    pub fn is_empty(&self) -> bool {
        self.walkable.outlines.values().all(Vec::is_empty)
    }

    pub fn take_outlines(&mut self) -> TileOutlines {
        std::mem::take(&mut self.walkable)
    }
}

fn outlines_of(data: &Gd<TileData>, index: i32, [flip_h, flip_v, transpose]: [bool; 3]) -> Vec<Outline> {
    let mut region = Region::default();
    if let Some(polygon) =
        data.get_navigation_polygon_ex(index).flip_h(flip_h).flip_v(flip_v).transpose(transpose).done()
    {
        read_polygons(&polygon.upcast(), &ByDimension::Two(Transform2D::IDENTITY), &mut region);
    }
    outlines_in(&region).collect()
}

fn outlines_in(region: &Region) -> impl Iterator<Item = Outline> {
    let corner = |&index: &u32| region.vertices.get(index as usize).copied().map(vector);
    region.polygons.iter().filter_map(move |polygon| polygon.iter().map(corner).collect())
}

impl TileOutlines {
    /// Adds a region for each set of layers. Where other walkable ground adjoins it, there is no margin.
    pub fn add_to(self, regions: &mut Vec<Region>) {
        let count = regions.len();
        for (&layers, own) in &self.outlines {
            let other_tiles = self.outlines.iter().filter(|(other, _)| **other != layers);
            let others = other_tiles.flat_map(|(_, outlines)| outlines.iter().cloned());
            let others: Vec<_> = others.chain(regions[..count].iter().flat_map(outlines_in)).collect();
            let mut region = Region { layers, ..Region::default() };
            if self.margin > 0.0 {
                read_polygons(
                    &shrunk(own, &others, self.margin).upcast(),
                    &ByDimension::Two(Transform2D::IDENTITY),
                    &mut region,
                );
            }
            if region.polygons.is_empty() {
                region.vertices = own.iter().flatten().copied().map(vec3).collect::<Vec<Vec3>>();
                let mut indices = 0..;
                region.polygons = own.iter().map(|outline| indices.by_ref().take(outline.len()).collect()).collect();
            }
            regions.push(region);
        }
    }
}

fn shrunk(own: &[Outline], others: &[Outline], margin: f32) -> Gd<NavigationPolygon> {
    let mut polygon = NavigationPolygon::new_gd();
    let mut geometry = NavigationMeshSourceGeometryData2D::new_gd();
    let middle = |outline: &Outline| outline.iter().copied().sum::<Vector2>() / outline.len() as f32;
    let square = |point: Vector2| point.round().to_vector2i();
    let middles: std::collections::HashSet<_> = own.iter().map(middle).map(square).collect();
    // Outlines that wind against each other would cancel where they overlap.
    let wound = |outline: &Outline| {
        let area: f32 = outline.iter().zip(outline.iter().cycle().skip(1)).map(|(a, b)| a.cross(*b)).sum();
        if area < 0.0 { outline.iter().rev().copied().collect() } else { PackedVector2Array::from(&outline[..]) }
    };
    for outline in own.iter() {
        geometry.add_traversable_outline(&wound(outline));
    }
    // A tile that is on several layers counts as this region's own, and not as a neighbour.
    for outline in others.iter().filter(|outline| !middles.contains(&square(middle(outline)))).map(wound) {
        geometry.add_traversable_outline(&outline);
        geometry.add_projected_obstruction(&outline, true);
    }
    polygon.set_agent_radius(margin);
    NavigationServer2D::singleton().bake_from_source_geometry_data(&polygon, &geometry);
    polygon
}
