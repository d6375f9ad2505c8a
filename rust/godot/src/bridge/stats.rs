//! Measures what ticks cost.

use std::time::Instant;

use wary_core::world_queries::Phase;

/// The name of each statistic. Times come first, and the first five are in the order of the core's passes.
pub const STAT_NAMES: [&str; 10] =
    ["gather", "sense", "think", "paths", "move", "dispatch", "tick", "agents", "rays", "path_queries"];
const GATHER: usize = 0;
const DISPATCH: usize = 5;
const TICK: usize = 6;
const AGENTS: usize = 7;
const RAYS: usize = 8;
const PATH_QUERIES: usize = 9;

/// Running totals of each statistic. Times are in milliseconds.
pub struct TickStats {
    sums: [f64; STAT_NAMES.len()],
    last_lap: Instant,
}

impl Default for TickStats {
    fn default() -> Self {
        Self { sums: Default::default(), last_lap: Instant::now() }
    }
}

impl TickStats {
    /// Restarts the stopwatch, so that the time between ticks is not counted.
    pub fn begin_tick(&mut self) {
        self.last_lap = Instant::now();
    }

    /// Counts the time since the last lap as dispatch.
    pub fn end_dispatch(&mut self) {
        self.lap(DISPATCH);
    }

    /// Returns the mean of each statistic over this many ticks, and resets the totals.
    pub fn take_means(&mut self, ticks: u32) -> [f64; STAT_NAMES.len()] {
        let mut means = std::mem::take(&mut self.sums).map(|sum| sum / f64::from(ticks));
        means[TICK] = means[..TICK].iter().sum();
        means
    }

    pub(super) fn end_gather(&mut self) {
        self.lap(GATHER);
    }

    pub(super) fn end_phase(&mut self, phase: Phase) {
        self.lap(phase as usize);
    }

    pub(super) fn add_counts(&mut self, agents: usize, rays: u32, path_queries: u32) {
        self.sums[AGENTS] += agents as f64;
        self.sums[RAYS] += f64::from(rays);
        self.sums[PATH_QUERIES] += f64::from(path_queries);
    }

    fn lap(&mut self, stat: usize) {
        let now = Instant::now();
        self.sums[stat] += (now - self.last_lap).as_secs_f64() * 1e3;
        self.last_lap = now;
    }
}
