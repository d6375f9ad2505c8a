//! The ground of `WaryGridRegion2D` nodes, which the server knows nothing about.

mod astar;
mod collision;

use std::collections::BTreeMap;

pub(super) use astar::GridCells;
use astar::GridScan;
use collision::LayerWalls;
use godot::classes::{AStarGrid2D, Script, TileMapLayer};
use godot::prelude::*;

use super::listing::is_in_world;
use super::snapshot::MapSnapshot;
use crate::engine::{Dimension, WorldRef, direct, find, find_descendants, is_editor};
use crate::support::{Guarded, report};

/// The ticks between looks for another grid, and for changed tiles.
const POLL_EVERY: u32 = 10;
/// The ticks between searches for tile layers, while nodes come and go.
const SEARCH_EVERY: u32 = 60;
/// A script may take this many ticks to set its grid up.
const SETUP_TICKS: u32 = 120;
const NO_GROUND: &str = "it has nothing to make navigation from. Put it under a node that has a TileMapLayer or an AStarGrid2D variable, or set its grid and update() that.";

/// The grid regions that are in the tree.
static REGIONS: Guarded<BTreeMap<InstanceId, GridSettings>> = Guarded::new(BTreeMap::new());

/// The properties of a grid region.
#[derive(Clone, Copy, PartialEq)]
pub struct GridSettings {
    pub grid: Option<InstanceId>,
    /// In the node's space. None for all of the grid or the tiles.
    pub area: Option<Rect2>,
    pub collision_mask: u32,
    pub navigation_layers: u32,
}

/// Adds or updates a grid region, or removes it if there are no settings.
pub fn set_grid_region(node: InstanceId, settings: Option<GridSettings>) {
    REGIONS.with(|regions| match settings {
        Some(settings) => regions.insert(node, settings),
        None => regions.remove(&node),
    });
}

/// What the editor can tell is wrong with a grid region. A script may still give it a grid.
pub fn grid_region_problem(node: &Gd<Node>) -> Option<String> {
    let parent = node.get_parent()?;
    let has_script = [node, &parent].iter().any(|node| node.get_script().is_some());
    (!has_script && layers_around(&parent).is_empty()).then(|| NO_GROUND.into())
}

enum GridGround {
    Nothing,
    Grid(GridScan),
    Tiles(Vec<LayerWalls>),
}

struct GridRegion {
    settings: GridSettings,
    ground: GridGround,
    layers: Vec<Gd<TileMapLayer>>,
    /// The size of the scene tree when the layers were last searched for.
    node_count: i32,
    age: u32,
}

/// The grid regions of one world.
#[derive(Default)]
pub(super) struct GridWatcher(BTreeMap<InstanceId, GridRegion>);

impl GridWatcher {
    /// Returns whether any ground has changed.
    pub fn poll(&mut self, world: &WorldRef) -> bool {
        if world.dimension() == Dimension::Three {
            return false;
        }
        let mut present = REGIONS.with(|regions| regions.clone());
        present.retain(|&id, _| is_in_world(id, world));
        let count = self.0.len();
        self.0.retain(|id, region| present.get(id) == Some(&region.settings));
        let mut has_changed = self.0.len() != count;
        for (id, settings) in present {
            let new = GridRegion { settings, ground: GridGround::Nothing, layers: Vec::new(), node_count: 0, age: 0 };
            has_changed |= self.0.entry(id).or_insert(new).poll(id);
        }
        has_changed
    }

    pub fn add_to(&self, snapshot: &mut MapSnapshot) {
        for (node, region) in self.0.iter().filter_map(|(&id, region)| Some((find::<Node2D>(id)?, region))) {
            match &region.ground {
                GridGround::Nothing => snapshot.is_incomplete |= region.age <= SETUP_TICKS,
                GridGround::Grid(scan) => scan.add_to(snapshot),
                GridGround::Tiles(layers) => collision::add_to(layers, &node, &region.settings, snapshot),
            }
        }
    }
}

impl GridRegion {
    fn poll(&mut self, id: InstanceId) -> bool {
        let age = self.age;
        self.age += 1;
        let mut has_changed = false;
        let is_waiting = matches!(self.ground, GridGround::Nothing) && age < SETUP_TICKS;
        if (is_waiting || age.is_multiple_of(POLL_EVERY))
            && let Some(node) = find::<Node2D>(id)
        {
            has_changed = self.choose_ground(&node, is_waiting || age.is_multiple_of(SEARCH_EVERY));
        }
        match &mut self.ground {
            GridGround::Grid(scan) => has_changed |= scan.poll(),
            GridGround::Nothing if age == SETUP_TICKS => {
                report::warning(id, NO_GROUND);
                has_changed = true;
            }
            _ => {}
        }
        has_changed
    }

    /// Returns whether the ground is another than it was.
    fn choose_ground(&mut self, node: &Gd<Node2D>, may_search: bool) -> bool {
        let Some(parent) = node.get_parent() else { return false };
        let node_count = node.get_tree().get_node_count();
        if may_search && std::mem::replace(&mut self.node_count, node_count) != node_count {
            self.layers = layers_around(&parent);
        }
        let grid = self.settings.grid.and_then(find).or_else(|| grid_of(&parent)).or_else(|| {
            self.layers
                .iter()
                .filter(|layer| layer.is_instance_valid())
                .find_map(|layer| grid_of(&layer.clone().upcast()))
        });
        // A variable's getter may have freed anything.
        if !direct::is_inside_tree(node) || !parent.is_instance_valid() {
            return false;
        }
        self.layers.retain(direct::is_inside_tree);
        let ground = match (grid, &mut self.ground) {
            // A grid that waits for `update()` cannot be read.
            (Some(grid), _) if grid.is_dirty() => return false,
            (Some(grid), old) => match GridScan::new(grid, node, &self.layers, &self.settings) {
                Some(new) if matches!(old, GridGround::Grid(scan) if scan.has_same_layout(&new)) => return false,
                new => new.map_or(GridGround::Nothing, |scan| GridGround::Grid(scan.read())),
            },
            // The editor does not run the script that makes the grid.
            (None, _) if is_editor() && declares_grid(&parent) => GridGround::Nothing,
            (None, GridGround::Tiles(old)) if collision::is_current(old, &self.layers, &self.settings) => return false,
            (None, _) => match collision::read(&self.layers, &self.settings) {
                layers if layers.is_empty() => GridGround::Nothing,
                layers => GridGround::Tiles(layers),
            },
        };
        let old = std::mem::replace(&mut self.ground, ground);
        self.age == 1 || !matches!((old, &self.ground), (GridGround::Nothing, GridGround::Nothing))
    }
}

/// The tile layers at or under a node.
fn layers_around(parent: &Gd<Node>) -> Vec<Gd<TileMapLayer>> {
    parent.clone().try_cast().into_iter().chain(find_descendants(parent)).collect()
}

fn script_variables(node: &Gd<Node>) -> Vec<VarDictionary> {
    node.get_script()
        .map_or_else(Vec::new, |script: Gd<Script>| script.get_script_property_list().iter_shared().collect())
}

fn class_of(variable: &VarDictionary) -> String {
    variable.get("class_name").map(|name| name.to_string()).unwrap_or_default()
}

fn declares_grid(node: &Gd<Node>) -> bool {
    script_variables(node).iter().any(|variable| class_of(variable) == "AStarGrid2D")
}

/// The first `AStarGrid2D` among a node's script variables.
fn grid_of(node: &Gd<Node>) -> Option<Gd<AStarGrid2D>> {
    let may_hold_one = |variable: &&VarDictionary| {
        let kind = variable.get("type").and_then(|kind| kind.try_to::<i32>().ok());
        [VariantType::NIL, VariantType::OBJECT].iter().any(|it| Some(it.ord()) == kind)
    };
    let variables = script_variables(node);
    let names = variables.iter().filter(may_hold_one).filter_map(|variable| variable.get("name"));
    names.take_while(|_| node.is_instance_valid()).find_map(|name| node.get(&name.to_string()).try_to().ok())
}
