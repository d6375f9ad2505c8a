//! Ground from where tile layers have no collision.

use std::collections::HashMap;

use godot::classes::{TileData, TileMapLayer, TileSet};
use godot::prelude::*;
use wary_core::base::Bounds;

use super::GridSettings;
use crate::engine::navigation::outlines::Outline;
use crate::engine::navigation::snapshot::MapSnapshot;
use crate::engine::navigation::tiles::{Flips, flips_of};
use crate::engine::{direct, vec3};

/// One tile layer, in its own space.
pub(super) struct LayerWalls {
    layer: Gd<TileMapLayer>,
    /// What it was read from. The layer sends no signal when a cell is set.
    state: LayerState,
    /// The collision polygons of each tile that it uses.
    tiles: HashMap<InstanceId, (Gd<TileData>, Vec<Outline>)>,
    floor: Rect2,
    walls: Vec<Outline>,
}

#[derive(PartialEq)]
struct LayerState {
    cells: PackedByteArray,
    tile_set: Gd<TileSet>,
    tile_size: Vector2,
    /// The indices of the tile set's physics layers that block.
    solid: Vec<i32>,
}

impl LayerState {
    /// None if the layer has no tiles.
    fn of(layer: &TileMapLayer, settings: &GridSettings) -> Option<Self> {
        let tile_set = layer.get_tile_set().filter(|_| layer.is_enabled() && layer.get_used_rect().has_area())?;
        let blocks = |&index: &i32| tile_set.get_physics_layer_collision_layer(index) & settings.collision_mask != 0;
        let solid =
            (0..tile_set.get_physics_layers_count()).filter(|_| layer.is_collision_enabled()).filter(blocks).collect();
        let tile_size = tile_set.get_tile_size().to_vector2();
        Some(Self { cells: layer.get_tile_map_data_as_array(), tile_set, tile_size, solid })
    }

    fn polygons_of(&self, tile: &TileData) -> Vec<Outline> {
        let all = self
            .solid
            .iter()
            .flat_map(|&layer| (0..tile.get_collision_polygons_count(layer)).map(move |it| (layer, it)));
        all.map(|(layer, index)| tile.get_collision_polygon_points(layer, index).to_vec())
            .filter(|it| it.len() > 2)
            .collect()
    }
}

/// Reads the layers that have tiles.
pub(super) fn read(layers: &[Gd<TileMapLayer>], settings: &GridSettings) -> Vec<LayerWalls> {
    let read_layer = |layer: &Gd<TileMapLayer>| {
        let state = LayerState::of(layer, settings)?;
        let (mut tiles, mut walls) = (HashMap::new(), Vec::new());
        let (mut low, mut high) = (Vector2::INF, -Vector2::INF);
        for cell in layer.get_used_cells().iter_shared() {
            let centre = layer.map_to_local(cell);
            low = low.coord_min(centre);
            high = high.coord_max(centre);
            let Some(data) = layer.get_cell_tile_data(cell).filter(|_| !state.solid.is_empty()) else { continue };
            let (_, polygons) =
                tiles.entry(data.instance_id()).or_insert_with(|| (data.clone(), state.polygons_of(&data)));
            for polygon in polygons {
                let flips = flips_of(layer, cell);
                walls.push(polygon.iter().map(|&corner| centre + flipped(corner, flips)).collect());
            }
        }
        let floor = Rect2::from_position_end(low - state.tile_size / 2.0, high + state.tile_size / 2.0);
        Some(LayerWalls { layer: layer.clone(), state, tiles, floor, walls })
    };
    layers.iter().filter_map(read_layer).collect()
}

/// Whether reading these layers would give the same again.
pub(super) fn is_current(known: &[LayerWalls], layers: &[Gd<TileMapLayer>], settings: &GridSettings) -> bool {
    let now: Vec<_> = layers.iter().filter_map(|layer| Some((layer, LayerState::of(layer, settings)?))).collect();
    now.len() == known.len()
        && known.iter().zip(now).all(|(old, (layer, state))| {
            let is_same =
                |(data, polygons): &(Gd<TileData>, _)| data.is_instance_valid() && state.polygons_of(data) == *polygons;
            old.layer.is_instance_valid()
                && old.layer == *layer
                && old.state == state
                && old.tiles.values().all(is_same)
        })
}

pub(super) fn add_to(layers: &[LayerWalls], node: &Gd<Node2D>, settings: &GridSettings, snapshot: &mut MapSnapshot) {
    let (mut floors, mut walls) = (Vec::new(), Vec::new());
    let mut add_floor = |node: &Gd<Node2D>, area: Rect2, snapshot: &mut MapSnapshot| {
        let corners =
            [Vector2::ZERO, Vector2::RIGHT, Vector2::ONE, Vector2::DOWN].map(|it| area.position + it * area.size);
        snapshot.add_anchor(Some(node.instance_id()), Bounds::around(&corners.map(vec3), 0.0));
        floors.push(corners.map(|corner| node.get_global_transform() * corner).into());
    };
    if let Some(area) = settings.area {
        add_floor(node, area, snapshot);
    }
    for read in layers.iter().filter(|read| direct::is_inside_tree(&read.layer)) {
        if settings.area.is_none() {
            add_floor(&read.layer.clone().upcast(), read.floor, snapshot);
        }
        let placement = read.layer.get_global_transform();
        walls.extend(read.walls.iter().map(|wall| wall.iter().map(|&corner| placement * corner).collect()));
        let size = vec3(read.state.tile_size * placement.scale().abs());
        snapshot.add_cell_width(size.x.min(size.z));
    }
    snapshot.size += walls.len();
    snapshot.blueprint.outlines.add_floors(settings.navigation_layers, floors, walls);
}

fn flipped(point: Vector2, [flip_h, flip_v, transpose]: Flips) -> Vector2 {
    let Vector2 { x, y } = if transpose { Vector2::new(point.y, point.x) } else { point };
    Vector2::new(if flip_h { -x } else { x }, if flip_v { -y } else { y })
}
