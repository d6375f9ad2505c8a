//! Reads a navigation map into the plain data that the core builds its copy from.

use godot::classes::{NavigationServer3D, TileMapLayer};
use godot::prelude::*;
use wary_core::base::ObjectId;
use wary_core::nav::NavLink;
use wary_core::nav::mesh::{LinkReach, MeshLink, MeshSettings, MeshSource, NavMesh, Region};

use super::tiles::Tiles;
use crate::engine::dimension::{either, in_dimension};
use crate::engine::{ByDimension, Dimension, EngineVector, find, vec3};

/// What a map holds.
pub(super) enum MapContents {
    /// No region with a mesh.
    Nothing,
    /// Only meshes that are being baked.
    Baking,
    /// A region with no node, such as a `GridMap`'s. The server never gives a mesh back.
    Foreign,
    Copyable(Box<MapSnapshot>),
}

pub(super) type Placement = ByDimension<Transform3D, Transform2D>;

/// All of a map but its meshes' polygons, which are slow to read and are left to the builder.
pub(super) struct MapSnapshot {
    source: MeshSource,
    /// For each region of the source, its `NavigationMesh` or `NavigationPolygon`.
    meshes: Vec<(Gd<Resource>, Placement)>,
    tiles: Tiles,
}

impl MapSnapshot {
    pub fn of(dimension: Dimension, map: Rid, regions: &Array<Rid>) -> MapContents {
        let mut source = MeshSource::default();
        let mut meshes = Vec::new();
        let mut tiles = Tiles::default();
        let mut is_baking = false;
        let mesh_name = if dimension == Dimension::Two { "navigation_polygon" } else { "navigation_mesh" };
        in_dimension!(dimension, {
            let server = NavigationServer::singleton();
            for region in regions.iter_shared().filter(|&region| server.region_get_enabled(region)) {
                let owner = InstanceId::try_from_i64(server.region_get_owner_id(region) as i64);
                // A freed node's region stays in the map until the end of the frame.
                if owner.is_some_and(|owner| !owner.lookup_validity()) {
                    continue;
                }
                let placement = ThisDimension(server.region_get_transform(region));
                let layers = server.region_get_navigation_layers(region);
                if let (Some(layer), &ByDimension::Two(cell)) = (owner.and_then(find::<TileMapLayer>), &placement) {
                    tiles.add(&layer, cell, layers);
                    continue;
                }
                let Some(node) = owner.and_then(find::<NavigationRegion>) else { return MapContents::Foreign };
                is_baking |= node.is_baking();
                let mesh = node.get(mesh_name).try_to::<Gd<Resource>>().ok();
                if let Some(mesh) = mesh.filter(|mesh| mesh.clone().call("get_polygon_count", &[]).booleanize()) {
                    meshes.push((mesh, placement));
                    source.regions.push(Region {
                        layers,
                        enter_cost: server.region_get_enter_cost(region) / Vector::units(),
                        travel_cost: server.region_get_travel_cost(region),
                        use_edge_connections: server.region_get_use_edge_connections(region),
                        ..Region::default()
                    });
                }
            }
            source.settings = MeshSettings {
                cell_size: server.map_get_cell_size(map) / Vector::units(),
                merge_rasterizer_cell_scale: server.map_get_merge_rasterizer_cell_scale(map),
                use_edge_connections: server.map_get_use_edge_connections(map),
                edge_connection_margin: server.map_get_edge_connection_margin(map) / Vector::units(),
                ..MeshSettings::default()
            };
        });
        if dimension == Dimension::Three {
            source.settings.cell_height = NavigationServer3D::singleton().map_get_cell_height(map);
        }
        match meshes.is_empty() && tiles.is_empty() {
            true if is_baking => MapContents::Baking,
            true => MapContents::Nothing,
            false => MapContents::Copyable(Box::new(Self { source, meshes, tiles })),
        }
    }

    /// A function that builds the copy on any thread. The snapshot must outlive it.
    pub fn builder(&mut self) -> impl FnOnce() -> NavMesh + Send + use<> {
        let mut source = std::mem::take(&mut self.source);
        let walkable = self.tiles.take_outlines();
        let meshes: Vec<_> =
            self.meshes.iter().map(|(mesh, placement)| (mesh.instance_id(), placement.clone())).collect();
        move || {
            for (region, (mesh, placement)) in source.regions.iter_mut().zip(meshes) {
                if let Some(mesh) = find::<Resource>(mesh) {
                    read_polygons(&mesh, &placement, region);
                }
            }
            walkable.add_to(&mut source.regions);
            NavMesh::build(&source)
        }
    }
}

/// Reads a mesh's polygons. The mesh locks itself for each call; if it is rebaked in between, the map is read again.
pub(super) fn read_polygons(mesh: &Gd<Resource>, placement: &Placement, region: &mut Region) {
    let vertices = mesh.get("vertices");
    let polygons = mesh.get("polygons").try_to::<AnyArray>();
    region.vertices = either!(*placement, transform => {
        let local = vertices.try_to::<PackedArray<Vector>>().unwrap_or_default();
        local.as_slice().iter().map(|&vertex| vec3(transform * vertex)).collect()
    });
    let polygons =
        polygons.iter().flat_map(AnyArray::iter_shared).filter_map(|polygon| polygon.try_to::<PackedInt32Array>().ok());
    region.polygons = polygons.map(|indices| indices.as_slice().iter().map(|&index| index as u32).collect()).collect();
}

pub(super) fn read_links(dimension: Dimension, map: Rid) -> Vec<NavLink> {
    in_dimension!(dimension, {
        let server = NavigationServer::singleton();
        let radius = (server.map_get_link_connection_radius(map)
            + if dimension == Dimension::Two { 12.0 } else { 0.0 })
            / Vector::units();
        let read = |link: Rid| NavLink {
            link: MeshLink {
                id: server.link_get_owner_id(link),
                gate: ObjectId(-(link.to_u64() as i64)),
                start: vec3(server.link_get_start_position(link)),
                end: vec3(server.link_get_end_position(link)),
                reach: LinkReach { distance: radius, height: radius },
                bidirectional: server.link_is_bidirectional(link),
                layers: server.link_get_navigation_layers(link),
                enter_cost: server.link_get_enter_cost(link) / Vector::units(),
                travel_cost: server.link_get_travel_cost(link),
            },
            is_enabled: server.link_get_enabled(link),
        };
        server.map_get_links(map).iter_shared().map(read).collect()
    })
}
