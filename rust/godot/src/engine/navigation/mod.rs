//! Keeps the core's copy of a world's navigation up to date.

mod anchors;
mod cells;
mod copies;
mod grids;
mod links;
mod listing;
mod obstacles;
mod outlines;
mod placement;
mod regions;
mod server;
mod snapshot;
mod surveys;
mod tiles;

use std::cell::RefCell;

use anchors::Anchors;
pub use anchors::Riders;
use godot::classes::Engine;
use godot::prelude::*;
pub use grids::{GridSettings, grid_region_problem, set_grid_region};
use links::LinkWatcher;
use obstacles::ObstacleWatcher;
use regions::RegionWatcher;
pub use server::ServerPaths;
use wary_core::base::Shift;
use wary_core::nav::{BodyClass, NavData};

use super::{Dimension, WorldRef};

thread_local! {
    /// The last map that was read, with its world and the frame. A scene's guards are all asked at once.
    static NAV_DATA: RefCell<Option<((InstanceId, u64), NavData)>> = const { RefCell::new(None) };
}

/// Watches one world's navigation, and holds the core's copy of it.
pub struct MapWatcher {
    nav: NavData,
    dimension: Dimension,
    regions: RegionWatcher,
    anchors: Anchors,
    links: LinkWatcher,
    obstacles: ObstacleWatcher,
}

impl MapWatcher {
    pub fn new(world: &WorldRef) -> Self {
        Self {
            nav: NavData::default(),
            dimension: world.dimension(),
            regions: RegionWatcher::new(world),
            anchors: Anchors::default(),
            links: LinkWatcher::default(),
            obstacles: ObstacleWatcher::default(),
        }
    }

    /// Reads a world's map at once, without waiting for ticks.
    pub fn read(world: &WorldRef) -> NavData {
        let mut watcher = Self::new(world);
        watcher.regions.read_at_once(&mut watcher.nav);
        watcher.poll_links_and_obstacles(true);
        watcher.nav
    }

    /// Like [`Self::read`], but reads each map at most once a frame.
    pub fn read_cached(world: &WorldRef) -> NavData {
        let key = (world.id(), Engine::singleton().get_process_frames());
        let known = NAV_DATA.take().filter(|(own, _)| *own == key).unwrap_or_else(|| (key, Self::read(world)));
        NAV_DATA.set(Some(known.clone()));
        known.1
    }

    /// The latest complete copy.
    pub fn nav(&self) -> &NavData {
        &self.nav
    }

    /// Counts a waypoint graph as ground that can move.
    pub fn add_graph(&mut self, graph: InstanceId) {
        self.anchors.add_graph(graph);
    }

    /// Call it in every tick. Returns how the level has moved since the last.
    pub fn update(&mut self, classes: Vec<BodyClass>, riders: &dyn Riders) -> Shift {
        let motion = self.anchors.poll(riders);
        if let Some(obstacles) = motion.shift.whole().and_then(|whole| self.obstacles.shift(&whole, motion.is_jump)) {
            self.nav.obstacles = obstacles;
        }
        let has_changed = self.regions.update(classes, &motion, &mut self.anchors, &mut self.nav);
        self.poll_links_and_obstacles(has_changed || !motion.shift.is_empty());
        motion.shift
    }

    fn poll_links_and_obstacles(&mut self, is_thorough: bool) {
        let maps = self.regions.maps();
        if let Some(links) = self.links.poll(self.dimension, &maps, self.regions.margin(), is_thorough) {
            self.nav.links = links;
        }
        if let Some(obstacles) = self.obstacles.poll(self.dimension, &maps) {
            self.nav.obstacles = obstacles;
        }
    }
}
