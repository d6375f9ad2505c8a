//! Lists the regions of a world's navigation maps, to tell when they have changed.

use std::collections::{HashMap, HashSet};

use godot::classes::NavigationServer3D;
use godot::prelude::*;
use wary_core::nav::mesh::MeshSettings;

use crate::engine::dimension::in_dimension;
use crate::engine::{Dimension, EngineVector, WorldRef, find};

/// More regions than this, as a tile map has, are too slow to list in every tick.
const FEW_REGIONS: usize = 64;

/// One navigation map, as last listed.
pub(super) struct ListedMap {
    pub rid: Rid,
    pub settings: MeshSettings,
    /// Each with its iteration id, which any change to a region raises. It is 0 until the server has read the mesh.
    pub regions: Vec<(Rid, u32)>,
    iteration: Option<u32>,
    /// Whether it is the world's own map, or a node of the world has a region on it.
    is_used: bool,
}

/// What a poll has found.
#[derive(Clone, Copy, Default)]
pub(super) struct MapChanges {
    /// A region or a setting has changed.
    pub regions: bool,
    /// The server has rebuilt a map, for a region or a link.
    pub iteration: bool,
}

/// The world's own map, and then every other active one.
pub(super) struct Listing {
    world: WorldRef,
    maps: Vec<ListedMap>,
}

impl Listing {
    pub fn new(world: &WorldRef) -> Self {
        Self { world: world.clone(), maps: vec![ListedMap::new(world.navigation_map(), true)] }
    }

    /// The maps that the world has regions on, with its own first.
    pub fn maps(&self) -> impl Iterator<Item = &ListedMap> {
        self.maps.iter().filter(|map| map.is_used)
    }

    /// The iteration id of each region.
    pub fn iterations(&self) -> HashMap<Rid, u32> {
        self.maps().flat_map(|map| map.regions.iter().copied()).collect()
    }

    /// Lists what may have changed. With `is_thorough` that is everything, so no listed region has been freed.
    pub fn poll(&mut self, is_thorough: bool) -> MapChanges {
        let dimension = self.world.dimension();
        let own = self.maps[0].rid;
        let active: Vec<Rid> = in_dimension!(dimension, {
            let server = NavigationServer::singleton();
            server.get_maps().iter_shared().filter(|&map| map == own || server.map_is_active(map)).collect()
        });
        let is_lost = |map: &ListedMap| map.is_used && !active.contains(&map.rid);
        let mut changes = MapChanges { regions: self.maps.iter().any(is_lost), iteration: false };
        self.maps.retain(|map| map.rid == own || active.contains(&map.rid));
        for rid in active {
            if self.maps.iter().all(|map| map.rid != rid) {
                self.maps.push(ListedMap::new(rid, false));
            }
        }
        for map in &mut self.maps {
            let found = map.poll(dimension, is_thorough);
            let was_used = map.is_used;
            if found.regions && map.rid != own {
                map.is_used = map.has_node_in(&self.world);
            }
            changes.regions |= found.regions && (was_used || map.is_used);
            changes.iteration |= found.iteration && map.is_used;
        }
        changes
    }
}

impl ListedMap {
    fn new(rid: Rid, is_used: bool) -> Self {
        Self { rid, settings: MeshSettings::default(), regions: Vec::new(), iteration: None, is_used }
    }

    /// Whether the server's paths are on these regions. A map's first iterations are empty, or hold the last level.
    pub fn answers_queries(&self, dimension: Dimension) -> bool {
        self.iteration > Some(0) && {
            let nearest = in_dimension!(
                dimension,
                NavigationServer::singleton().map_get_closest_point_owner(self.rid, Vector::ZERO)
            );
            self.regions.iter().any(|&(region, _)| region == nearest)
        }
    }

    fn poll(&mut self, dimension: Dimension, is_thorough: bool) -> MapChanges {
        in_dimension!(dimension, {
            let server = NavigationServer::singleton();
            let iteration = Some(server.map_get_iteration_id(self.rid));
            let is_new = std::mem::replace(&mut self.iteration, iteration) != iteration;
            let mut changes = MapChanges { regions: false, iteration: is_new };
            if is_new || is_thorough {
                let settings = settings_of(dimension, self.rid);
                changes.regions = std::mem::replace(&mut self.settings, settings) != settings;
            }
            // The regions show a change at once; the map's iteration, only when the server has caught up.
            if is_new || is_thorough || self.regions.len() <= FEW_REGIONS {
                let listed = server.map_get_regions(self.rid);
                let regions: Vec<_> = listed.iter_shared().map(|it| (it, server.region_get_iteration_id(it))).collect();
                changes.regions |= regions != self.regions;
                self.regions = regions;
            }
            changes
        })
    }

    fn has_node_in(&self, world: &WorldRef) -> bool {
        let owners = self.regions.iter().filter_map(|&(region, _)| owner_of(world.dimension(), region));
        owners.collect::<HashSet<_>>().into_iter().any(|owner| is_in_world(owner, world))
    }
}

/// The object that made a region, which may have been freed.
pub(super) fn owner_of(dimension: Dimension, region: Rid) -> Option<InstanceId> {
    let owner = in_dimension!(dimension, NavigationServer::singleton().region_get_owner_id(region));
    InstanceId::try_from_i64(owner as i64)
}

/// Whether an object is a node of this world.
pub(super) fn is_in_world(id: InstanceId, world: &WorldRef) -> bool {
    find::<Node>(id).is_some_and(|node| WorldRef::of(&node, world.dimension()).as_ref() == Some(world))
}

fn settings_of(dimension: Dimension, map: Rid) -> MeshSettings {
    let mut settings = in_dimension!(dimension, {
        let server = NavigationServer::singleton();
        MeshSettings {
            cell_size: server.map_get_cell_size(map) / Vector::units(),
            merge_rasterizer_cell_scale: server.map_get_merge_rasterizer_cell_scale(map),
            use_edge_connections: server.map_get_use_edge_connections(map),
            edge_connection_margin: server.map_get_edge_connection_margin(map) / Vector::units(),
            ..MeshSettings::default()
        }
    });
    if dimension == Dimension::Three {
        settings.cell_height = NavigationServer3D::singleton().map_get_cell_height(map);
    }
    settings
}
