//! Decides when a world's regions are read again, and where the copies are built.

use std::collections::HashSet;
use std::thread::JoinHandle;

use glam::Affine3A;
use godot::prelude::*;
use wary_core::nav::{BodyClass, NavData, NavMap};

use super::anchors::{Anchors, LevelMotion};
use super::copies::{Copies, Margins};
use super::grids::GridWatcher;
use super::listing::Listing;
use super::snapshot::MapSnapshot;
use super::surveys::Surveys;
use crate::engine::dimension::in_dimension;
use crate::engine::{Dimension, WorldRef};
use crate::support::settings;

/// New regions take a few ticks to join their map, so it must look empty this long to be empty.
const EMPTY_TICKS: u32 = 4;
/// For this many ticks a level is still loading, and a copy of up to this many polygons is worth waiting for.
const LOADING_TICKS: u32 = 8;
const SMALL_LEVEL: usize = 2000;
/// The server has heard that a node has moved after this many ticks.
const SERVER_LAG: u32 = 3;
/// While the whole level moves the copies move with it, and it is read for other changes once in this many ticks.
const MOVING_READ_EVERY: u32 = 60;
/// A copy is not outdated by motion that has gone on for this many ticks, as no copy will catch up with it.
const STEADY_TICKS: u32 = 30;

/// Copies that are being built on another thread.
struct BuildJob {
    thread: JoinHandle<Copies>,
    /// How the level has moved since it was read.
    motion: Affine3A,
    /// Keeps the meshes alive while the thread reads them.
    _resources: Vec<Gd<Resource>>,
}

/// The regions of one world, and the copies of them.
pub(super) struct RegionWatcher {
    world: WorldRef,
    listing: Listing,
    grids: GridWatcher,
    surveys: Surveys,
    /// The latest copies, and how the level has moved since they were read.
    copies: Option<(Copies, Affine3A)>,
    job: Option<BuildJob>,
    classes: Vec<BodyClass>,
    last_read: LastRead,
    /// Whether anything has changed since then.
    is_stale: bool,
    age: u32,
    empty_ticks: u32,
    /// The first and the last tick of the level's present motion.
    moving: Option<[u32; 2]>,
}

/// What is kept of the last snapshot.
#[derive(Default)]
struct LastRead {
    tick: u32,
    maps: Vec<Rid>,
    /// The regions of the latest copies.
    regions: HashSet<Rid>,
    has_cells: bool,
    is_incomplete: bool,
}

impl RegionWatcher {
    pub fn new(world: &WorldRef) -> Self {
        Self {
            world: world.clone(),
            listing: Listing::new(world),
            grids: GridWatcher::default(),
            surveys: Surveys::new(world.dimension()),
            copies: None,
            job: None,
            classes: Vec::new(),
            last_read: LastRead::default(),
            is_stale: true,
            age: 0,
            empty_ticks: 0,
            moving: None,
        }
    }

    /// The maps whose links and obstacles count.
    pub fn maps(&self) -> Vec<Rid> {
        self.listing.maps().map(|map| map.rid).filter(|map| self.last_read.maps.contains(map)).collect()
    }

    /// How far the copies have been shrunk at most, in metres.
    pub fn margin(&self) -> f32 {
        self.copies.as_ref().map_or(0.0, |(copies, _)| copies.margins.widest())
    }

    /// Reads and builds on this thread, however long that takes.
    pub fn read_at_once(&mut self, nav: &mut NavData) {
        self.grids.poll(&self.world);
        self.empty_ticks = EMPTY_TICKS;
        self.read(false, &mut Anchors::default(), nav);
    }

    /// Call it in every tick. Agents go on using the old copies while new ones are built.
    ///
    /// Returns whether the links may have changed too.
    pub fn update(
        &mut self,
        classes: Vec<BodyClass>,
        motion: &LevelMotion,
        anchors: &mut Anchors,
        nav: &mut NavData,
    ) -> bool {
        self.age = self.age.saturating_add(1);
        let margin = self.margin();
        self.follow(motion, nav);
        if let Some(job) = self.job.take_if(|job| job.thread.is_finished()) {
            match job.thread.join() {
                Ok(copies) => self.publish(copies, job.motion, nav),
                Err(_) => self.withdraw(NavMap::Foreign, nav),
            }
        }
        // The last guard's copies are kept for the next.
        if !classes.is_empty() && classes != self.classes {
            self.classes = classes;
            self.is_stale |= self.last_read.has_cells;
        }
        let is_surveying = self.surveys.is_busy();
        let changes = self.listing.poll(is_surveying);
        self.is_stale |= changes.regions | self.grids.poll(&self.world);
        if is_surveying || self.is_stale {
            let is_async = self.is_async();
            self.surveys.begin_slice(is_async);
            self.is_stale |= is_surveying && self.surveys.advance(&self.listing.iterations());
            if self.is_stale && self.job.is_none() && self.may_read(motion) {
                self.read(is_async, anchors, nav);
            }
        }
        let is_steady = self.moving.is_some_and(|[first, _]| self.age - first > STEADY_TICKS);
        let is_behind = (self.job.is_some() || self.is_stale || self.surveys.is_busy()) && !is_steady;
        nav.is_outdated = is_behind || self.last_read.is_incomplete || self.age <= LOADING_TICKS;
        changes.iteration || self.margin() != margin
    }

    fn is_async(&self) -> bool {
        let map = self.world.navigation_map();
        in_dimension!(self.world.dimension(), NavigationServer::singleton().map_get_use_async_iterations(map))
    }

    /// Moves the copies at once if the whole level has moved.
    fn follow(&mut self, motion: &LevelMotion, nav: &mut NavData) {
        self.is_stale |= motion.has_moved_regions;
        self.moving = match self.moving {
            Some([first, _]) if motion.has_moved_regions && !motion.is_jump => Some([first, self.age]),
            _ if motion.has_moved_regions || motion.shift.whole().is_some() => Some([self.age; 2]),
            moving => moving.filter(|[_, last]| self.age - last < SERVER_LAG),
        };
        let Some(whole) = motion.shift.whole() else { return };
        if let Some(job) = &mut self.job {
            job.motion = whole * job.motion;
        }
        if let Some((copies, total)) = &mut self.copies {
            *total = whole * *total;
            copies.publish(total, nav);
        }
    }

    fn may_read(&self, motion: &LevelMotion) -> bool {
        let Some([first, _]) = self.moving else { return true };
        let is_carried = self.copies.as_ref().is_some_and(|(_, total)| *total != Affine3A::IDENTITY);
        let waited = self.age - self.last_read.tick;
        if self.age - first < SERVER_LAG && (is_carried || self.last_read.has_cells) {
            return false;
        }
        !(is_carried && motion.shift.whole().is_some()) || waited >= MOVING_READ_EVERY
    }

    /// Reads the regions, and starts or publishes new copies.
    fn read(&mut self, is_async: bool, anchors: &mut Anchors, nav: &mut NavData) {
        self.listing.poll(true);
        let mut snapshot = MapSnapshot::of(&self.world, &self.listing, &mut self.surveys, self.moving.is_some());
        self.grids.add_to(&mut snapshot);
        let MapSnapshot { blueprint, resources, size, regions, is_incomplete, awaits_survey, .. } = snapshot;
        anchors.set_regions(snapshot.anchors, snapshot.has_fixed_ground);
        // An inactive map reads no meshes.
        let map = self.world.navigation_map();
        let awaits_server = snapshot.awaits_server
            && in_dimension!(self.world.dimension(), NavigationServer::singleton().map_is_active(map));
        let is_new_level = self.copies.is_none() || regions.is_disjoint(&self.last_read.regions);
        self.is_stale = false;
        self.last_read = LastRead {
            tick: self.age,
            maps: snapshot.maps,
            regions,
            has_cells: blueprint.cell_width.is_some(),
            is_incomplete: (is_incomplete && blueprint.is_empty()) || awaits_server || awaits_survey,
        };
        self.empty_ticks = if blueprint.is_empty() && !self.last_read.is_incomplete { self.empty_ticks + 1 } else { 0 };
        if awaits_survey && is_new_level {
            let is_ready = self.listing.maps().next().is_some_and(|map| map.answers_queries(self.world.dimension()));
            self.withdraw(if is_ready { NavMap::Foreign } else { NavMap::Pending }, nav);
            self.is_stale = !is_ready;
        } else if self.empty_ticks > EMPTY_TICKS {
            self.withdraw(NavMap::Absent, nav);
        } else if blueprint.is_empty() {
            self.is_stale = true;
        } else {
            let is_flat = self.world.dimension() == Dimension::Two;
            let fixed = blueprint.cell_width.filter(|_| is_flat).and_then(|_| settings::tile_margin());
            let margins = Margins::new(blueprint.cell_width, &self.classes, fixed);
            if is_async && (self.age > LOADING_TICKS || size > SMALL_LEVEL) {
                let thread = std::thread::spawn(|| blueprint.build(margins));
                self.job = Some(BuildJob { thread, motion: Affine3A::IDENTITY, _resources: resources });
            } else {
                self.publish(blueprint.build(margins), Affine3A::IDENTITY, nav);
            }
        }
    }

    fn publish(&mut self, mut copies: Copies, motion: Affine3A, nav: &mut NavData) {
        // An asynchronous server reports, some ticks later, a change that has already been copied.
        if let Some((old, _)) = &self.copies {
            copies.reuse(old);
        }
        copies.publish(&motion, nav);
        self.copies = Some((copies, motion));
    }

    fn withdraw(&mut self, map: NavMap, nav: &mut NavData) {
        self.copies = None;
        nav.map = map;
        nav.sized.clear();
    }
}

impl Drop for RegionWatcher {
    fn drop(&mut self) {
        // The thread calls the engine, so it must not outlive it.
        if let Some(job) = self.job.take() {
            drop(job.thread.join());
        }
    }
}
