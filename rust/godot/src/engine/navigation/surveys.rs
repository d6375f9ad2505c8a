//! Recovers the meshes that only the server has, which it never gives back, from its answers to queries.
//!
//! This runs on the main thread, a little in each tick, because a region can be freed under any other.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Affine3A;
use godot::prelude::*;
use wary_core::nav::mesh::{Region, Survey};

use super::listing::owner_of;
use super::placement::{Placement, placed, region_bounds};
use crate::engine::dimension::in_dimension;
use crate::engine::{Dimension, vec3, vector};
use crate::support::report;

/// The time that surveys may take in one tick.
const SLICE: Duration = Duration::from_millis(3);
/// A survey that has had this many slices is reported.
const SLOW_SLICES: u32 = 180;
/// A region that has moved is surveyed again, in case its mesh changed too, when it has been still for this many ticks.
const REST_TICKS: u32 = 10;

struct SurveyJob {
    survey: Survey,
    iteration: u32,
    /// The region's placement at the start. The survey is made as if it had stayed there.
    placement: Affine3A,
    slices: u32,
}

struct SurveyedRegion {
    /// In the region's own space.
    polygons: Option<Arc<Region>>,
    /// The iteration that `polygons` are of, and the latest.
    surveyed: u32,
    iteration: u32,
    placement: Affine3A,
    /// The ticks until a survey may start.
    wait: u32,
    job: Option<SurveyJob>,
    is_wanted: bool,
}

/// The surveys of one world.
pub(super) struct Surveys {
    dimension: Dimension,
    regions: HashMap<Rid, SurveyedRegion>,
    /// When this tick's slice ends. With none, surveys run to their end.
    deadline: Option<Instant>,
}

impl Surveys {
    pub fn new(dimension: Dimension) -> Self {
        Self { dimension, regions: HashMap::new(), deadline: None }
    }

    /// Starts this tick's slice of time.
    pub fn begin_slice(&mut self, is_limited: bool) {
        self.deadline = is_limited.then(|| Instant::now() + SLICE);
    }

    /// Whether any region has changed since it was surveyed.
    pub fn is_busy(&self) -> bool {
        self.regions.values().any(SurveyedRegion::is_stale)
    }

    /// Whether a region was asked for when the map was last read.
    pub fn has(&self, region: Rid) -> bool {
        self.regions.contains_key(&region)
    }

    /// A region's polygons in its own space, as last surveyed. None until its first survey ends.
    pub fn polygons(&mut self, region: Rid, iteration: u32) -> Option<Arc<Region>> {
        let placement = Placement::of_region(self.dimension, region).to_affine();
        let entry = self.regions.entry(region).or_insert(SurveyedRegion {
            polygons: None,
            surveyed: 0,
            iteration,
            placement,
            wait: 0,
            job: None,
            is_wanted: true,
        });
        entry.is_wanted = true;
        entry.iteration = iteration;
        entry.advance(self.dimension, region, self.deadline);
        entry.polygons.clone()
    }

    /// Forgets the regions that have not been asked for since the last call.
    pub fn drop_unwanted(&mut self) {
        self.regions.retain(|_, entry| std::mem::take(&mut entry.is_wanted));
    }

    /// Goes on with the surveys, given the regions that exist now. Returns whether the last of them has ended.
    pub fn advance(&mut self, iterations: &HashMap<Rid, u32>) -> bool {
        self.regions.retain(|region, _| iterations.contains_key(region));
        let mut has_ended = false;
        for (&region, entry) in &mut self.regions {
            entry.iteration = iterations[&region];
            entry.wait = entry.wait.saturating_sub(1);
            has_ended |= entry.advance(self.dimension, region, self.deadline);
        }
        has_ended && self.regions.values().all(|entry| entry.polygons.is_some())
    }
}

impl SurveyedRegion {
    fn is_stale(&self) -> bool {
        self.surveyed != self.iteration
    }

    /// Returns whether a survey has ended.
    fn advance(&mut self, dimension: Dimension, region: Rid, deadline: Option<Instant>) -> bool {
        let has_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
        if !self.is_stale() || !has_time() {
            return false;
        }
        let placement = Placement::of_region(dimension, region).to_affine();
        if std::mem::replace(&mut self.placement, placement) != placement && self.polygons.is_some() {
            self.wait = REST_TICKS;
        }
        // A new iteration in the same place may have a new mesh.
        self.job.take_if(|job| self.wait > 0 || (job.iteration != self.iteration && job.placement == placement));
        if self.wait > 0 {
            return false;
        }
        let start = || {
            let survey = Survey::new(region_bounds(dimension, region)?);
            Some(SurveyJob { survey, iteration: self.iteration, placement, slices: 0 })
        };
        let Some(mut job) = self.job.take().or_else(start) else {
            self.polygons = Some(Arc::default());
            self.surveyed = self.iteration;
            return true;
        };
        let motion = if job.placement == placement { Affine3A::IDENTITY } else { placement * job.placement.inverse() };
        let back = motion.inverse();
        let has_more = in_dimension!(dimension, {
            let server = NavigationServer::singleton();
            let mut nearest = |point| {
                let found = server.region_get_closest_point(region, vector(motion.transform_point3(point)));
                back.transform_point3(vec3(found))
            };
            std::iter::repeat_with(|| job.survey.advance(&mut nearest)).find(|&has_more| !has_more || !has_time())
        });
        if has_more == Some(true) {
            job.slices += 1;
            if job.slices == SLOW_SLICES {
                warn_of_slow_survey(dimension, region);
            }
            self.job = Some(job);
            return false;
        }
        self.polygons = Some(Arc::new(placed(&job.survey.finish(), &job.placement.inverse())));
        self.surveyed = job.iteration;
        true
    }
}

fn warn_of_slow_survey(dimension: Dimension, region: Rid) {
    let server = in_dimension!(dimension, NavigationServer::singleton().instance_id());
    let subject = owner_of(dimension, region).filter(|owner| owner.lookup_validity()).unwrap_or(server);
    let suffix = dimension.suffix();
    let problem = format!(
        "it has a large navigation mesh that was given straight to the server, which is slow to read back. Until that ends, searches, queries and avoidance on it wait. Give the mesh to a NavigationRegion{suffix}, or split it into smaller regions."
    );
    report::warning(subject, &problem);
}
