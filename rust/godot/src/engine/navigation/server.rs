//! Paths from the `NavigationServer3D`, for maps that cannot be copied.

use glam::Vec3;
use godot::classes::navigation_path_query_result_3d::PathSegmentType;
use godot::classes::{NavigationPathQueryParameters3D, NavigationPathQueryResult3D, NavigationServer3D};
use godot::prelude::*;
use wary_core::navmesh::Corner;

use crate::engine::{WorldRef, vec3, vector3};

pub struct ServerPaths {
    query: Gd<NavigationPathQueryParameters3D>,
    result: Gd<NavigationPathQueryResult3D>,
}

impl ServerPaths {
    pub fn new(world: &WorldRef) -> Self {
        let mut query = NavigationPathQueryParameters3D::new_gd();
        query.set_map(world.0.get_navigation_map());
        query.set_path_search_max_polygons(0);
        Self { query, result: NavigationPathQueryResult3D::new_gd() }
    }

    pub fn find_path(&mut self, from: Vec3, to: Vec3, layers: u32, path: &mut Vec<Corner>) {
        if NavigationServer3D::singleton().map_get_iteration_id(self.query.get_map()) == 0 {
            return;
        }
        self.query.set_start_position(vector3(from));
        self.query.set_target_position(vector3(to));
        self.query.set_navigation_layers(layers);
        NavigationServer3D::singleton().query_path(&self.query, &self.result);
        let (points, types, owners) =
            (self.result.get_path(), self.result.get_path_types(), self.result.get_path_owner_ids());
        let mut is_on_link = false;
        for (index, &point) in points.as_slice().iter().enumerate() {
            // A link's point is its start, unless it is the end of the link before.
            is_on_link = !is_on_link && types.get(index) == Some(PathSegmentType::LINK.ord());
            let link = is_on_link.then(|| owners.get(index).unwrap_or(0) as u64);
            path.push(Corner { position: vec3(point), link });
        }
    }
}
