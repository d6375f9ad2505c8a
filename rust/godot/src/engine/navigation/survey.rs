//! Reads a navigation map into the plain data that the core builds its copy from.

use godot::classes::{NavigationMesh, NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;
use wary_core::navmesh::{Link, NavMesh, Region, Settings, Source};

use crate::engine::{find, vec3};

/// What a map holds.
pub(super) enum Findings {
    /// No region with a mesh.
    Nothing,
    /// Only meshes that are being baked.
    Baking,
    /// A region with no node, such as a `GridMap`'s. The server never gives a mesh back.
    Foreign,
    Copyable(Survey),
}

/// All of a map but its polygons, which are slow to read and are left to the builder.
pub(super) struct Survey {
    source: Source,
    /// For each region of the source.
    meshes: Vec<(Gd<NavigationMesh>, Transform3D)>,
}

impl Survey {
    pub fn of(map: Rid, regions: &Array<Rid>) -> Findings {
        let server = NavigationServer3D::singleton();
        let (mut source, mut meshes, mut is_baking) = (Source::default(), Vec::new(), false);
        for region in regions.iter_shared().filter(|&region| server.region_get_enabled(region)) {
            let owner = InstanceId::try_from_i64(server.region_get_owner_id(region) as i64);
            // A freed node's region stays in the map until the end of the frame.
            if owner.is_some_and(|owner| !owner.lookup_validity()) {
                continue;
            }
            let Some(node) = owner.and_then(find::<NavigationRegion3D>) else { return Findings::Foreign };
            is_baking |= node.is_baking();
            if let Some(mesh) = node.get_navigation_mesh().filter(|mesh| mesh.get_polygon_count() > 0) {
                meshes.push((mesh, server.region_get_transform(region)));
                source.regions.push(Region {
                    layers: server.region_get_navigation_layers(region),
                    enter_cost: server.region_get_enter_cost(region),
                    travel_cost: server.region_get_travel_cost(region),
                    use_edge_connections: server.region_get_use_edge_connections(region),
                    ..Region::default()
                });
            }
        }
        if meshes.is_empty() {
            return if is_baking { Findings::Baking } else { Findings::Nothing };
        }

        let links = server.map_get_links(map);
        source.links.extend(links.iter_shared().filter(|&link| server.link_get_enabled(link)).map(|link| Link {
            id: server.link_get_owner_id(link),
            start: vec3(server.link_get_start_position(link)),
            end: vec3(server.link_get_end_position(link)),
            bidirectional: server.link_is_bidirectional(link),
            layers: server.link_get_navigation_layers(link),
            enter_cost: server.link_get_enter_cost(link),
            travel_cost: server.link_get_travel_cost(link),
        }));
        source.settings = Settings {
            cell_size: server.map_get_cell_size(map),
            cell_height: server.map_get_cell_height(map),
            merge_rasterizer_cell_scale: server.map_get_merge_rasterizer_cell_scale(map),
            use_edge_connections: server.map_get_use_edge_connections(map),
            edge_connection_margin: server.map_get_edge_connection_margin(map),
            link_connection_radius: server.map_get_link_connection_radius(map),
        };
        Findings::Copyable(Self { source, meshes })
    }

    /// Builds the copy on any thread, for as long as this survey is kept.
    pub fn builder(&self) -> impl FnOnce() -> NavMesh + Send + use<> {
        let mut source = self.source.clone();
        let meshes: Vec<_> = self.meshes.iter().map(|(mesh, transform)| (mesh.instance_id(), *transform)).collect();
        move || {
            for (region, (mesh, transform)) in source.regions.iter_mut().zip(meshes) {
                // A mesh locks itself for each call. One rebaked between these two is surveyed again.
                let Some(mesh) = find::<NavigationMesh>(mesh) else { continue };
                let (vertices, polygons) = (mesh.get_vertices(), mesh.get("polygons").try_to::<AnyArray>());
                region.vertices = vertices.as_slice().iter().map(|&vertex| vec3(transform * vertex)).collect();
                let polygons = polygons
                    .iter()
                    .flat_map(AnyArray::iter_shared)
                    .filter_map(|polygon| polygon.try_to::<PackedInt32Array>().ok());
                region.polygons =
                    polygons.map(|indices| indices.as_slice().iter().map(|&index| index as u32).collect()).collect();
            }
            NavMesh::build(&source)
        }
    }
}
