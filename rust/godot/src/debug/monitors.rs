//! Shows what each tick costs in Godot's performance monitors.

use std::sync::Arc;

use godot::classes::Performance;
use godot::prelude::*;

use crate::bridge::{STAT_NAMES, TickStats};
use crate::support::Guarded;

/// A monitor shows the mean of this many ticks, since the debugger reads it once a second.
const WINDOW: u32 = 30;

/// The custom monitors under `wary/`, which are removed when this is dropped.
pub struct Monitors {
    stats: TickStats,
    ticks: u32,
    means: Arc<Guarded<[f64; STAT_NAMES.len()]>>,
}

impl Monitors {
    /// Registers the monitors.
    pub fn new() -> Self {
        let means = Arc::<Guarded<[f64; STAT_NAMES.len()]>>::default();
        for (index, name) in STAT_NAMES.iter().enumerate() {
            let means = means.clone();
            let read = Callable::from_sync_fn("wary_monitor", move |_| means.with(|means| means[index]));
            Performance::singleton().add_custom_monitor(&format!("wary/{name}"), &read);
        }
        Self { stats: TickStats::default(), ticks: 0, means }
    }

    /// The totals for the current window.
    pub fn stats(&mut self) -> &mut TickStats {
        &mut self.stats
    }

    /// Counts the rest of the tick as dispatch, and publishes the means when a window is complete.
    pub fn end_tick(&mut self) {
        self.stats.end_dispatch();
        self.ticks += 1;
        if self.ticks == WINDOW {
            let new = self.stats.take_means(WINDOW);
            self.means.with(|means| *means = new);
            self.ticks = 0;
        }
    }
}

impl Drop for Monitors {
    fn drop(&mut self) {
        for name in STAT_NAMES {
            Performance::singleton().remove_custom_monitor(&format!("wary/{name}"));
        }
    }
}
