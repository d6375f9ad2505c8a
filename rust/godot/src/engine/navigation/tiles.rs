//! Reads the navigation polygons of a `TileMapLayer`, or of the older `TileMap`.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use godot::classes::{NavigationServer2D, TileData, TileMapLayer};
use godot::prelude::*;
use wary_core::base::Bounds;
use wary_core::nav::mesh::Region;

use super::outlines::{TileShape, outlines_in};
use super::placement::{Placement, read_polygons, region_bounds};
use crate::engine::{Dimension, vec3};

/// A script has changed a tile's polygon if the server's is this many pixels off it.
const RUNTIME_SLACK: f32 = 0.1;

/// Whether a tile is flipped horizontally, flipped vertically, and transposed.
pub(super) type Flips = [bool; 3];

pub(super) fn flips_of(layer: &TileMapLayer, cell: Vector2i) -> Flips {
    [layer.is_cell_flipped_h(cell), layer.is_cell_flipped_v(cell), layer.is_cell_transposed(cell)]
}

/// Finds the tiles behind the regions that one node has on one map.
pub(super) struct TileReader {
    /// Never empty.
    layers: Vec<Gd<TileMapLayer>>,
    placement: Transform2D,
    tile_size: Vector2,
    /// Whether a script may change its tiles' data.
    pub has_runtime_data: bool,
    /// The shape of each tile, by its data, its navigation layers, and how it is flipped.
    known: HashMap<(InstanceId, u32, Flips), Arc<TileShape>>,
}

impl TileReader {
    /// None unless the node is a tile map. It must be in the tree.
    pub fn of(owner: &Gd<Node>, map: Rid) -> Option<Self> {
        let layers = match owner.clone().try_cast::<TileMapLayer>() {
            Ok(layer) => vec![layer],
            Err(_) if owner.is_class("TileMap") => {
                let children = owner.get_children_ex().include_internal(true).done();
                let own = children.iter_shared().filter(|child| !owner.get_children().contains(child));
                let layers = own.filter_map(|child| child.try_cast::<TileMapLayer>().ok());
                layers
                    .filter(|it| it.is_enabled() && it.is_navigation_enabled() && it.get_navigation_map() == map)
                    .collect()
            }
            Err(_) => return None,
        };
        let first = layers.first()?;
        Some(Self {
            placement: first.get_global_transform(),
            tile_size: first.get_tile_set()?.get_tile_size().to_vector2(),
            has_runtime_data: owner.has_method("_use_tile_data_runtime_update"),
            known: HashMap::new(),
            layers,
        })
    }

    /// The width of a cell in the world, in metres.
    pub fn cell_width(&self) -> f32 {
        vec3(self.tile_size * self.placement.scale().abs()).with_y(f32::INFINITY).min_element()
    }

    /// The cell that a region is for.
    pub fn cell_of(&self, region: Rid) -> Vector2i {
        let origin = NavigationServer2D::singleton().region_get_transform(region).origin;
        let inverse =
            if self.placement.determinant() == 0.0 { self.placement } else { self.placement.affine_inverse() };
        self.layers[0].local_to_map(inverse * origin)
    }

    /// A cell's place in the world, and its bounds in the node's space.
    pub fn locate(&self, cell: Vector2i) -> (Transform2D, Bounds) {
        let centre = self.layers[0].map_to_local(cell);
        let corners: [Vec3; 2] = [centre - self.tile_size / 2.0, centre + self.tile_size / 2.0].map(vec3);
        (self.placement * Transform2D::IDENTITY.translated(centre), Bounds::around(&corners, 0.0))
    }

    /// The shapes that the tile set gives a cell on these navigation layers.
    pub fn shapes(&mut self, cell: Vector2i, layers: u32) -> Vec<Arc<TileShape>> {
        let mut shapes = Vec::new();
        for layer in &self.layers {
            let Some(data) = layer.get_cell_tile_data(cell) else { continue };
            let flips = flips_of(layer, cell);
            let read = || Arc::new(shape_of(layer, &data, layers, flips, self.tile_size));
            shapes.push(self.known.entry((data.instance_id(), layers, flips)).or_insert_with(read).clone());
        }
        shapes.retain(|shape| !shape.outlines.is_empty());
        shapes
    }

    /// The shape of a cell whose polygons have come from the server.
    pub fn surveyed_shape(&self, polygons: &Region) -> Arc<TileShape> {
        Arc::new(TileShape { outlines: outlines_in(polygons).collect(), size: self.tile_size, has_collision: true })
    }
}

/// Whether the server's polygon for a region is this shape, as far as its bounds and its corners show.
pub(super) fn is_on_server(shape: &TileShape, region: Rid) -> bool {
    let server = NavigationServer2D::singleton();
    let placement = server.region_get_transform(region);
    let corners: Vec<_> = shape.outlines.iter().flatten().map(|&corner| placement * corner).collect();
    let expected = Bounds::around(&corners.iter().copied().map(vec3).collect::<Vec<_>>(), 0.0).corners();
    let slack = vec3(Vector2::splat(RUNTIME_SLACK)).x;
    let is_alike = |bounds: Bounds| bounds.corners().iter().zip(expected).all(|(a, b)| a.abs_diff_eq(b, slack));
    region_bounds(Dimension::Two, region).is_some_and(is_alike)
        && corners.iter().all(|&it| server.region_get_closest_point(region, it).distance_to(it) < RUNTIME_SLACK)
}

fn shape_of(layer: &TileMapLayer, data: &Gd<TileData>, layers: u32, flips: Flips, size: Vector2) -> TileShape {
    let mut shape = TileShape { outlines: Vec::new(), size, has_collision: false };
    let Some(tile_set) = layer.get_tile_set() else { return shape };
    shape.has_collision = (0..tile_set.get_physics_layers_count()).any(|it| data.get_collision_polygons_count(it) > 0);
    let [flip_h, flip_v, transpose] = flips;
    for index in
        (0..tile_set.get_navigation_layers_count()).filter(|&it| tile_set.get_navigation_layer_layers(it) == layers)
    {
        let polygon = data.get_navigation_polygon_ex(index).flip_h(flip_h).flip_v(flip_v).transpose(transpose).done();
        if let Some(polygon) = polygon {
            shape
                .outlines
                .extend(outlines_in(&read_polygons(&polygon.upcast(), &Placement::Two(Transform2D::IDENTITY))));
        }
    }
    shape
}
