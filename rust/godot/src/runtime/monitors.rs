//! Shows what each tick costs in Godot's performance monitors.

use std::sync::Arc;
use std::time::Instant;

use godot::classes::Performance;
use godot::prelude::*;

use crate::guarded::Guarded;

/// The times come first, and the first five of those are in the order of the core's passes.
const NAMES: [&str; 10] =
    ["gather", "sense", "think", "paths", "move", "dispatch", "tick", "agents", "rays", "path_queries"];
pub(super) const GATHER: usize = 0;
pub(super) const DISPATCH: usize = 5;
const TICK: usize = 6;
pub(super) const AGENTS: usize = 7;
pub(super) const RAYS: usize = 8;
pub(super) const PATH_QUERIES: usize = 9;

/// A monitor shows the mean of this many ticks, since the debugger reads it once a second.
const WINDOW: u32 = 30;

/// Sums for the window that is under way.
pub(super) struct Tally {
    pub sums: [f64; NAMES.len()],
    last_lap: Instant,
}

impl Tally {
    pub fn new() -> Self {
        Self { sums: Default::default(), last_lap: Instant::now() }
    }

    /// Counts the time since the last lap, in milliseconds, toward a monitor.
    pub fn lap(&mut self, monitor: usize) {
        let now = Instant::now();
        self.sums[monitor] += (now - std::mem::replace(&mut self.last_lap, now)).as_secs_f64() * 1e3;
    }
}

pub(super) struct Monitors {
    pub tally: Tally,
    ticks: u32,
    shown: Arc<Guarded<[f64; NAMES.len()]>>,
}

impl Monitors {
    pub fn new() -> Self {
        let shown = Arc::<Guarded<[f64; NAMES.len()]>>::default();
        for (index, name) in NAMES.iter().enumerate() {
            let shown = shown.clone();
            let read = Callable::from_sync_fn("wary_monitor", move |_| shown.with(|shown| shown[index]));
            Performance::singleton().add_custom_monitor(&format!("wary/{name}"), &read);
        }
        Self { tally: Tally::new(), ticks: 0, shown }
    }

    pub fn begin_tick(&mut self) {
        self.tally.last_lap = Instant::now();
    }

    pub fn end_tick(&mut self) {
        self.ticks += 1;
        if self.ticks == WINDOW {
            let mut means = std::mem::take(&mut self.tally.sums).map(|sum| sum / f64::from(WINDOW));
            means[TICK] = means[..TICK].iter().sum();
            self.shown.with(|shown| *shown = means);
            self.ticks = 0;
        }
    }
}

impl Drop for Monitors {
    fn drop(&mut self) {
        for name in NAMES {
            Performance::singleton().remove_custom_monitor(&format!("wary/{name}"));
        }
    }
}
