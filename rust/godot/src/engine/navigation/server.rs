//! Paths from the navigation server, for maps that cannot be copied.

use glam::Vec3;
use godot::classes::{
    NavigationPathQueryParameters2D, NavigationPathQueryParameters3D, NavigationPathQueryResult2D,
    NavigationPathQueryResult3D,
};
use godot::prelude::*;
use wary_core::nav::mesh::Corner;

use crate::engine::dimension::{either, in_dimension};
use crate::engine::{ByDimension, WorldRef, vec3, vector};

type ServerQuery<Query, Result> = (Gd<Query>, Gd<Result>);

pub struct ServerPaths(
    ByDimension<
        ServerQuery<NavigationPathQueryParameters3D, NavigationPathQueryResult3D>,
        ServerQuery<NavigationPathQueryParameters2D, NavigationPathQueryResult2D>,
    >,
);

impl ServerPaths {
    pub fn new(world: &WorldRef) -> Self {
        in_dimension!(world.dimension(), {
            let mut query = PathQuery::new_gd();
            query.set_map(world.navigation_map());
            query.set_path_search_max_polygons(0);
            Self(ThisDimension((query, PathResult::new_gd())))
        })
    }

    pub fn find_path(&mut self, from: Vec3, to: Vec3, layers: u32, path: &mut Vec<Corner>) {
        either!(&mut self.0, (query, result) => {
            if NavigationServer::singleton().map_get_iteration_id(query.get_map()) == 0 {
                return;
            }
            query.set_start_position(vector(from));
            query.set_target_position(vector(to));
            query.set_navigation_layers(layers);
            NavigationServer::singleton().query_path(&*query, &*result);
            let points = result.get_path();
            let types = result.get_path_types();
            let owners = result.get_path_owner_ids();
            let mut is_on_link = false;
            for (index, &point) in points.as_slice().iter().enumerate() {
                // A link's point is its start, unless it is the end of the link before.
                is_on_link = !is_on_link && types.get(index) == Some(PathSegmentType::LINK.ord());
                let link = is_on_link.then(|| owners.get(index).unwrap_or(0) as u64);
                path.push(Corner { position: vec3(point), link });
            }
        });
    }
}
