//! Reads the regions of a world into the plain data that the core's copies are built from.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;
use godot::classes::{GridMap, NavigationServer2D};
use godot::prelude::*;
use wary_core::base::Bounds;
use wary_core::nav::mesh::Region;

use super::anchors::Anchor;
use super::cells::GridMapCells;
use super::copies::{Blueprint, Polygons};
use super::listing::{ListedMap, Listing, is_in_world, owner_of};
use super::placement::{Placement, mesh_bounds, region_bounds};
use super::surveys::Surveys;
use super::tiles::{self, TileReader};
use crate::engine::dimension::in_dimension;
use crate::engine::{Dimension, EngineVector, Spatial, WorldRef, find, is_editor};

/// Regions of different maps overlap if their boxes do, when changed by this much on each side.
const OVERLAP_SLACK: Vec3 = Vec3::new(-0.3, 0.5, -0.3);

/// A region, with its iteration id.
type Listed = (Rid, u32);

/// What a world's navigation holds.
#[derive(Default)]
pub(super) struct MapSnapshot {
    pub blueprint: Blueprint,
    /// The meshes that the blueprint names.
    pub resources: Vec<Gd<Resource>>,
    /// About how many polygons there are.
    pub size: usize,
    pub anchors: Vec<Anchor>,
    /// Whether some ground has no node to move with.
    pub has_fixed_ground: bool,
    /// The maps whose links and obstacles count.
    pub maps: Vec<Rid>,
    /// The regions that have ground, or one for each tile map and `GridMap`.
    pub regions: HashSet<Rid>,
    /// Whether a mesh is being baked, or a script has yet to set its grid up.
    pub is_incomplete: bool,
    /// Whether the server has yet to say whether a new region has a mesh.
    pub awaits_server: bool,
    /// Whether a region is left out until its first survey ends.
    pub awaits_survey: bool,
}

/// The regions that one object has on one map.
struct OwnedRegions {
    owner: Option<InstanceId>,
    regions: Vec<Listed>,
}

impl MapSnapshot {
    /// The listing must be thorough. While `is_moving`, the server's bounds lag too much to be compared with tiles.
    pub fn of(world: &WorldRef, listing: &Listing, surveys: &mut Surveys, is_moving: bool) -> Self {
        let dimension = world.dimension();
        let mut reader = Reader { snapshot: Self::default(), dimension, surveys, is_moving };
        let has_several = listing.maps().count() > 1;
        let mut taken: Vec<(Bounds, u32)> = Vec::new();
        for (index, map) in listing.maps().enumerate() {
            let earlier = taken.len();
            if reader.snapshot.blueprint.is_empty() {
                reader.snapshot.blueprint.settings = map.settings;
            }
            for owned in by_owner(dimension, map) {
                if has_several {
                    // A second map over the same ground is for some other kind of agent.
                    let (bounds, layers) = owned.extent(dimension);
                    let inner = bounds.grown(OVERLAP_SLACK);
                    let overlaps =
                        taken[..earlier].iter().any(|other| other.1 & layers != 0 && other.0.touches(&inner));
                    if index > 0 && (overlaps || !owned.owner.is_some_and(|owner| is_in_world(owner, world))) {
                        continue;
                    }
                    taken.push((bounds, layers));
                }
                reader.add(map.rid, &owned);
            }
            if index == 0 || taken.len() > earlier {
                reader.snapshot.maps.push(map.rid);
            }
        }
        reader.surveys.drop_unwanted();
        reader.snapshot
    }

    /// Notes ground that needs a margin.
    pub fn add_cell_width(&mut self, width: f32) {
        self.blueprint.cell_width = Some(self.blueprint.cell_width.map_or(width, |other| other.min(width)));
    }

    /// Notes the node that some ground moves with, and the ground's bounds in that node's space.
    pub fn add_anchor(&mut self, node: Option<InstanceId>, bounds: Bounds) {
        match node.and_then(|node| Anchor::new(node, bounds)) {
            Some(anchor) => self.anchors.push(anchor),
            None => self.has_fixed_ground = true,
        }
    }
}

/// A map's enabled regions, in its order.
fn by_owner(dimension: Dimension, map: &ListedMap) -> Vec<OwnedRegions> {
    let mut groups: Vec<OwnedRegions> = Vec::new();
    let mut places = HashMap::new();
    for &listed in &map.regions {
        if in_dimension!(dimension, NavigationServer::singleton().region_get_enabled(listed.0)) {
            let owner = owner_of(dimension, listed.0);
            let place = *places.entry(owner).or_insert_with(|| {
                groups.push(OwnedRegions { owner, regions: Vec::new() });
                groups.len() - 1
            });
            groups[place].regions.push(listed);
        }
    }
    // A freed node's region stays in the map until the end of the frame.
    groups.retain(|group| group.owner.is_none_or(|owner| owner.lookup_validity()));
    groups
}

impl OwnedRegions {
    /// Their bounds in the world, and all their layers.
    fn extent(&self, dimension: Dimension) -> (Bounds, u32) {
        self.regions.iter().fold((Bounds::EMPTY, 0), |(bounds, layers), &(region, _)| {
            let own = region_bounds(dimension, region).unwrap_or(Bounds::EMPTY);
            (bounds.union(own), layers | properties_of(dimension, region).layers)
        })
    }
}

struct Reader<'a> {
    snapshot: MapSnapshot,
    dimension: Dimension,
    surveys: &'a mut Surveys,
    is_moving: bool,
}

impl Reader<'_> {
    fn add(&mut self, map: Rid, owned: &OwnedRegions) {
        let node = owned.owner.and_then(Spatial::find).filter(|node| node.dimension() == self.dimension);
        let placement = node.as_ref().and_then(Placement::of_node);
        let mut bounds = Bounds::EMPTY;
        if let Some(grid_map) = node.as_ref().and_then(|node| node.node().try_cast::<GridMap>().ok()) {
            bounds = self.add_grid_map(&grid_map);
            self.snapshot.regions.insert(owned.regions[0].0);
        } else if let Some(tiles) = node.as_ref().and_then(|node| TileReader::of(&node.node(), map)) {
            bounds = self.add_tiles(tiles, &owned.regions);
            self.snapshot.regions.insert(owned.regions[0].0);
        } else if node.is_some() || !owned.owner.and_then(find::<Node>).is_some_and(|it| makes_regions(&it)) {
            for &listed in &owned.regions {
                bounds = bounds.union(self.add_region(listed, owned.owner, placement.as_ref()));
            }
        }
        if !bounds.is_empty() {
            self.snapshot.add_anchor(node.map(|node| node.id()), bounds);
        }
    }

    /// Returns its bounds in its owner's space, as do the other methods that add ground.
    fn add_region(&mut self, (region, iteration): Listed, owner: Option<InstanceId>, at: Option<&Placement>) -> Bounds {
        let dimension = self.dimension;
        let node = in_dimension!(dimension, {
            let node = owner.and_then(find::<NavigationRegion>).filter(|node| node.get_rid() == region);
            self.snapshot.is_incomplete |= node.as_ref().is_some_and(|node| node.is_baking());
            node.map(Gd::upcast::<Node>)
        });
        let placement =
            at.filter(|_| node.is_some()).cloned().unwrap_or_else(|| Placement::of_region(dimension, region));
        let affine = placement.to_affine();
        let mesh_name = if dimension == Dimension::Two { "navigation_polygon" } else { "navigation_mesh" };
        let mesh = node.and_then(|node| node.get(mesh_name).try_to::<Gd<Resource>>().ok());
        let count = |mesh: &Gd<Resource>| mesh.clone().call("get_polygon_count", &[]).try_to::<u32>().unwrap_or(0);
        let (polygons, bounds) = if let Some(mesh) = mesh.filter(|mesh| count(mesh) > 0) {
            self.snapshot.size += count(&mesh) as usize;
            self.snapshot.resources.push(mesh.clone());
            (Polygons::Resource(mesh.instance_id(), placement), mesh_bounds(dimension, &mesh))
        } else if let Some(surveyed) = self.survey((region, iteration)) {
            let bounds = Bounds::around(&surveyed.vertices, 0.0);
            (Polygons::Surveyed(surveyed, affine), bounds)
        } else {
            return Bounds::EMPTY;
        };
        self.snapshot.regions.insert(region);
        self.snapshot.blueprint.meshes.push((properties_of(dimension, region), polygons));
        at.map_or(bounds, |owner| bounds.transformed(&(owner.to_affine().inverse() * affine)))
    }

    /// The polygons of a region whose mesh only the server has. None if it has none, or they are not known yet.
    fn survey(&mut self, (region, iteration): Listed) -> Option<Arc<Region>> {
        // The editor's server does not keep up with the scene.
        if is_editor() {
            return None;
        }
        self.snapshot.awaits_server |= iteration == 0;
        region_bounds(self.dimension, region)?;
        let polygons = self.surveys.polygons(region, iteration);
        self.snapshot.awaits_survey |= polygons.is_none();
        self.snapshot.size += polygons.as_ref().map_or(0, |region| region.polygons.len());
        polygons.filter(|region| !region.polygons.is_empty())
    }

    fn add_grid_map(&mut self, map: &Gd<GridMap>) -> Bounds {
        let cells = GridMapCells::of(map);
        let mut bounds = Bounds::EMPTY;
        for (item, cell) in cells.cells() {
            self.snapshot.size += item.polygons.len();
            bounds = bounds.union(Bounds::around(&item.vertices, 0.0).transformed(cell));
        }
        if !bounds.is_empty() {
            self.snapshot.add_cell_width(cells.cell_width());
            self.snapshot.blueprint.grid_maps.push(cells);
        }
        bounds
    }

    fn add_tiles(&mut self, mut tiles: TileReader, regions: &[Listed]) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for &(region, iteration) in regions {
            let layers = NavigationServer2D::singleton().region_get_navigation_layers(region);
            let cell = tiles.cell_of(region);
            let mut shapes = tiles.shapes(cell, layers);
            if tiles.has_runtime_data && !is_editor() {
                shapes.retain(|shape| match self.is_moving || iteration == 0 {
                    true => !self.surveys.has(region),
                    false => tiles::is_on_server(shape, region),
                });
                if shapes.is_empty() {
                    shapes.extend(self.survey((region, iteration)).map(|polygons| tiles.surveyed_shape(&polygons)));
                }
            }
            let (placement, own) = tiles.locate(cell);
            for shape in shapes {
                self.snapshot.size += 1;
                self.snapshot.blueprint.outlines.add_tile(layers, shape, placement);
                bounds = bounds.union(own);
            }
        }
        if !bounds.is_empty() {
            self.snapshot.add_cell_width(tiles.cell_width());
        }
        bounds
    }
}

/// Whether a node is of a class that takes its regions off the map when it leaves the tree.
fn makes_regions(node: &Gd<Node>) -> bool {
    ["NavigationRegion3D", "NavigationRegion2D", "GridMap", "TileMapLayer", "TileMap"]
        .iter()
        .any(|it| node.is_class(*it))
}

/// A region with no polygons.
fn properties_of(dimension: Dimension, region: Rid) -> Region {
    in_dimension!(dimension, {
        let server = NavigationServer::singleton();
        Region {
            layers: server.region_get_navigation_layers(region),
            enter_cost: server.region_get_enter_cost(region) / Vector::units(),
            travel_cost: server.region_get_travel_cost(region),
            use_edge_connections: server.region_get_use_edge_connections(region),
            ..Region::default()
        }
    })
}
