//! Keeps the core's copy of a world's navigation map up to date.

mod server;
mod survey;
mod tiles;

use std::sync::Arc;
use std::thread::JoinHandle;

use godot::prelude::*;
pub use server::ServerPaths;
use survey::{Findings, Survey};
use wary_core::movement::{Map, Terrain};
use wary_core::navmesh::NavMesh;

use super::dimension::in_dimension;
use super::{Dimension, WorldRef};

/// New regions take a few ticks to join their map, so it must look empty this long to be empty.
const EMPTY_TICKS: u32 = 4;
/// For this many ticks a level is still loading, and a copy is worth waiting for.
const LOADING_TICKS: u32 = 8;
/// More regions than this, as a tile map has, are too slow to list in every tick.
const FEW_REGIONS: usize = 64;

/// A copy being built on another thread.
struct Job {
    thread: JoinHandle<NavMesh>,
    /// Keeps the meshes alive while the thread reads them.
    _survey: Box<Survey>,
}

pub struct MapWatcher {
    pub terrain: Terrain,
    dimension: Dimension,
    map: Rid,
    /// The map's iteration and its regions, as last surveyed.
    surveyed: Option<(u32, Array<Rid>)>,
    job: Option<Job>,
    age: u32,
    empty_ticks: u32,
}

impl MapWatcher {
    pub fn new(world: &WorldRef) -> Self {
        let (dimension, map) = (world.dimension(), world.navigation_map());
        Self { terrain: Terrain::default(), dimension, map, surveyed: None, job: None, age: 0, empty_ticks: 0 }
    }

    /// A world's map as it is now, for one who cannot wait for ticks.
    pub fn read(world: &WorldRef) -> Terrain {
        let mut watcher = Self::new(world);
        (0..=EMPTY_TICKS).for_each(|_| watcher.update());
        Terrain { is_outdated: false, ..watcher.terrain.clone() }
    }

    /// Call it in every tick. Agents go on using the old copy while a new one is built.
    pub fn update(&mut self) {
        self.age = self.age.saturating_add(1);
        if let Some(job) = self.job.take_if(|job| job.thread.is_finished()) {
            self.publish(job.thread.join().map_or(Map::Foreign, |mesh| Map::Copy(Arc::new(mesh))));
        }
        // The regions show a change at once; the iteration, only when the server has caught up.
        let iteration = in_dimension!(self.dimension, NavigationServer::singleton().map_get_iteration_id(self.map));
        let may_have_changed = |(old, regions): &(u32, Array<Rid>)| *old != iteration || regions.len() <= FEW_REGIONS;
        if self.job.is_none() && self.surveyed.as_ref().is_none_or(may_have_changed) {
            let now =
                (iteration, in_dimension!(self.dimension, NavigationServer::singleton().map_get_regions(self.map)));
            if self.surveyed.as_ref() != Some(&now) {
                self.surveyed = self.follow(Survey::of(self.dimension, self.map, &now.1), &now).then_some(now);
            }
        }
        self.terrain.is_outdated = self.job.is_some() || self.surveyed.is_none() || self.age <= LOADING_TICKS;
    }

    /// Returns false if the map must be surveyed again, even if it looks the same.
    fn follow(&mut self, findings: Findings, (iteration, regions): &(u32, Array<Rid>)) -> bool {
        let (dimension, map) = (self.dimension, self.map);
        let nearest =
            || in_dimension!(dimension, NavigationServer::singleton().map_get_closest_point_owner(map, Vector::ZERO));
        self.empty_ticks = if matches!(findings, Findings::Nothing) { self.empty_ticks + 1 } else { 0 };
        match findings {
            Findings::Nothing if self.empty_ticks > EMPTY_TICKS => self.publish(Map::Absent),
            // The first iterations of a map are empty, or still hold the last level's regions.
            Findings::Foreign if *iteration > 0 && regions.contains(nearest()) => {
                self.publish(Map::Foreign);
            }
            Findings::Copyable(mut survey) => {
                let build = survey.builder();
                if self.age > LOADING_TICKS
                    && in_dimension!(dimension, NavigationServer::singleton().map_get_use_async_iterations(map))
                {
                    self.job = Some(Job { thread: std::thread::spawn(build), _survey: survey });
                } else {
                    self.publish(Map::Copy(Arc::new(build())));
                }
            }
            _ => return false,
        }
        true
    }

    fn publish(&mut self, map: Map) {
        // A server that works in the background announces, at some later tick, what has already been copied.
        if matches!((&map, &self.terrain.map), (Map::Copy(new), Map::Copy(old)) if new.is_like(old)) {
            return;
        }
        self.terrain.map = map;
        self.terrain.revision = self.terrain.revision.wrapping_add(1);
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
