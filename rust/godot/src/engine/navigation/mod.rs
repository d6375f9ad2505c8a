//! Keeps the core's copy of a world's navigation map up to date.

mod server;
mod snapshot;
mod tiles;

use std::cell::RefCell;
use std::sync::Arc;
use std::thread::JoinHandle;

use godot::classes::Engine;
use godot::prelude::*;
pub use server::ServerPaths;
use snapshot::{MapContents, MapSnapshot};
use wary_core::nav::mesh::NavMesh;
use wary_core::nav::{NavData, NavMap};

use super::dimension::in_dimension;
use super::{Dimension, WorldRef};

/// New regions take a few ticks to join their map, so it must look empty this long to be empty.
const EMPTY_TICKS: u32 = 4;
/// For this many ticks a level is still loading, and a copy is worth waiting for.
const LOADING_TICKS: u32 = 8;
/// More regions than this, as a tile map has, are too slow to list in every tick.
const FEW_REGIONS: usize = 64;

/// A copy being built on another thread.
struct BuildJob {
    thread: JoinHandle<NavMesh>,
    /// Keeps the meshes alive while the thread reads them.
    _snapshot: Box<MapSnapshot>,
}

thread_local! {
    /// The last map that was read, with its world and the frame. A scene's guards are all asked at once.
    static NAV_DATA: RefCell<Option<((InstanceId, u64), NavData)>> = const { RefCell::new(None) };
}

/// Watches one world's navigation map, and holds the core's copy of it.
pub struct MapWatcher {
    nav: NavData,
    dimension: Dimension,
    map: Rid,
    /// The map's iteration id and regions when it was last read.
    last_read: Option<(u32, Array<Rid>)>,
    job: Option<BuildJob>,
    age: u32,
    empty_ticks: u32,
}

impl MapWatcher {
    pub fn new(world: &WorldRef) -> Self {
        let dimension = world.dimension();
        let map = world.navigation_map();
        Self { nav: NavData::default(), dimension, map, last_read: None, job: None, age: 0, empty_ticks: 0 }
    }

    /// Reads a world's map at once, without waiting for ticks.
    pub fn read(world: &WorldRef) -> NavData {
        let mut watcher = Self::new(world);
        for _ in 0..=EMPTY_TICKS {
            watcher.update();
        }
        NavData { is_outdated: false, ..watcher.nav.clone() }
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

    /// Call it in every tick. Agents go on using the old copy while a new one is built.
    pub fn update(&mut self) {
        self.age = self.age.saturating_add(1);
        if let Some(job) = self.job.take_if(|job| job.thread.is_finished()) {
            self.publish(job.thread.join().map_or(NavMap::Foreign, |mesh| NavMap::Copy(Arc::new(mesh))));
        }
        // The regions show a change at once; the iteration, only when the server has caught up.
        let iteration = in_dimension!(self.dimension, NavigationServer::singleton().map_get_iteration_id(self.map));
        let may_have_changed = |(old, regions): &(u32, Array<Rid>)| *old != iteration || regions.len() <= FEW_REGIONS;
        if self.job.is_none() && self.last_read.as_ref().is_none_or(may_have_changed) {
            let now =
                (iteration, in_dimension!(self.dimension, NavigationServer::singleton().map_get_regions(self.map)));
            if self.last_read.as_ref() != Some(&now) {
                self.last_read = self.rebuild(MapSnapshot::of(self.dimension, self.map, &now.1), &now).then_some(now);
            }
        }
        let links = snapshot::read_links(self.dimension, self.map);
        if *self.nav.links != links {
            self.nav.links = links.into();
        }
        self.nav.is_outdated = self.job.is_some() || self.last_read.is_none() || self.age <= LOADING_TICKS;
    }

    /// Starts or publishes a new copy. Returns false if the map must be read again, even if it looks unchanged.
    fn rebuild(&mut self, contents: MapContents, (iteration, regions): &(u32, Array<Rid>)) -> bool {
        let dimension = self.dimension;
        let map = self.map;
        let nearest =
            || in_dimension!(dimension, NavigationServer::singleton().map_get_closest_point_owner(map, Vector::ZERO));
        self.empty_ticks = if matches!(contents, MapContents::Nothing) { self.empty_ticks + 1 } else { 0 };
        match contents {
            MapContents::Nothing if self.empty_ticks > EMPTY_TICKS => self.publish(NavMap::Absent),
            // The first iterations of a map are empty, or still hold the last level's regions.
            MapContents::Foreign if *iteration > 0 && regions.contains(nearest()) => {
                self.publish(NavMap::Foreign);
            }
            MapContents::Copyable(mut snapshot) => {
                let build = snapshot.builder();
                if self.age > LOADING_TICKS
                    && in_dimension!(dimension, NavigationServer::singleton().map_get_use_async_iterations(map))
                {
                    self.job = Some(BuildJob { thread: std::thread::spawn(build), _snapshot: snapshot });
                } else {
                    self.publish(NavMap::Copy(Arc::new(build())));
                }
            }
            _ => return false,
        }
        true
    }

    fn publish(&mut self, map: NavMap) {
        // An asynchronous server reports, some ticks later, a change that has already been copied.
        if matches!((&map, &self.nav.map), (NavMap::Copy(new), NavMap::Copy(old)) if new.has_same_source(old)) {
            return;
        }
        self.nav.map = map;
    }
}

impl Drop for MapWatcher {
    fn drop(&mut self) {
        // The thread calls the engine, so it must not outlive it.
        if let Some(job) = self.job.take() {
            drop(job.thread.join());
        }
    }
}
