//! Paths from the `NavigationServer3D`.

use glam::Vec3;
use godot::classes::navigation_path_query_parameters_3d::PathMetadataFlags;
use godot::classes::{
    NavigationPathQueryParameters3D, NavigationPathQueryResult3D, NavigationRegion3D, NavigationServer3D,
};
use godot::prelude::*;
use wary_core::movement::MapStatus;

use super::{WorldRef, find, vec3, vector3};

/// New regions take a few ticks to join their map, so it must look empty this long to be empty.
const EMPTY_TICKS: u32 = 4;

/// A world's navigation map.
pub struct ServerMap {
    map: Rid,
    status: MapStatus,
    empty_ticks: u32,
    query: Gd<NavigationPathQueryParameters3D>,
    result: Gd<NavigationPathQueryResult3D>,
}

impl ServerMap {
    pub fn new(world: &WorldRef) -> Self {
        let map = world.0.get_navigation_map();
        let mut query = NavigationPathQueryParameters3D::new_gd();
        query.set_map(map);
        query.set_path_search_max_polygons(0);
        query.set_metadata_flags(PathMetadataFlags::NONE);
        Self { map, status: MapStatus::Pending, empty_ticks: 0, query, result: NavigationPathQueryResult3D::new_gd() }
    }

    pub fn status(&mut self) -> MapStatus {
        let server = NavigationServer3D::singleton();
        let iteration = server.map_get_iteration_id(self.map);
        if self.status == MapStatus::Ready(iteration) {
            return self.status;
        }
        let regions = server.map_get_regions(self.map);
        let expects_mesh =
            regions.iter_shared().any(|region| server.region_get_enabled(region) && will_have_mesh(region));
        self.empty_ticks = if expects_mesh { 0 } else { self.empty_ticks.saturating_add(1) };
        // The first iterations of a map are empty, or still hold the last level's regions.
        let answers = || regions.contains(server.map_get_closest_point_owner(self.map, Vector3::ZERO));
        self.status = match () {
            () if self.empty_ticks > EMPTY_TICKS => MapStatus::Absent,
            () if expects_mesh && iteration > 0 && answers() => MapStatus::Ready(iteration),
            () => MapStatus::Pending,
        };
        self.status
    }

    pub fn find_path(&mut self, from: Vec3, to: Vec3, layers: u32, path: &mut Vec<Vec3>) {
        self.query.set_start_position(vector3(from));
        self.query.set_target_position(vector3(to));
        self.query.set_navigation_layers(layers);
        NavigationServer3D::singleton().query_path(&self.query, &self.result);
        path.extend(self.result.get_path().as_slice().iter().copied().map(vec3));
    }
}

/// A region with no node is taken on trust, since its mesh cannot be read back.
fn will_have_mesh(region: Rid) -> bool {
    let owner = NavigationServer3D::singleton().region_get_owner_id(region);
    InstanceId::try_from_i64(owner as i64).and_then(find::<NavigationRegion3D>).is_none_or(|node| {
        node.is_baking() || node.get_navigation_mesh().is_some_and(|mesh| mesh.get_polygon_count() > 0)
    })
}
