//! Disturbances that turn out to be nothing, and an agent's learning to ignore them.

use crate::base::Changed;
use crate::config::profile::Profile;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FalseAlarms {
    /// Whether only a noise or a piece of evidence has made the agent suspicious.
    is_lured: bool,
    count: u32,
    last_at: f64,
    changed: Changed,
}

impl FalseAlarms {
    pub fn is_lured(&self) -> bool {
        self.is_lured
    }

    pub fn set_lured(&mut self, is_lured: bool) {
        if std::mem::replace(&mut self.is_lured, is_lured) != is_lured {
            self.changed.mark();
        }
    }

    /// For a change of state, which restarts the tree that depends on the lure.
    pub fn clear_lure(&mut self) {
        self.is_lured = false;
    }

    /// Whether the agent has lately been fooled too often to walk over to another noise.
    pub fn is_over_limit(&self, profile: &Profile, now: f64) -> bool {
        profile.trick_limit > 0 && self.count >= profile.trick_limit && self.is_recent(profile, now)
    }

    /// Counts the current lure, if there is one, as a false alarm.
    pub fn count_lure(&mut self, profile: &Profile, now: f64) {
        if self.is_lured {
            self.count = if self.is_recent(profile, now) { self.count.saturating_add(1) } else { 1 };
            self.last_at = now;
        }
    }

    /// Whether the lure has begun or ended since the last call.
    pub fn take_changed(&mut self) -> bool {
        self.changed.take()
    }

    fn is_recent(&self, profile: &Profile, now: f64) -> bool {
        now - self.last_at < f64::from(profile.trick_memory_time)
    }
}

crate::save::persist! {
    FalseAlarms as FalseAlarms { is_lured, count, last_at } - unsaved { changed }
}
