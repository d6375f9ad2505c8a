//! A routine: what an agent does at each time of day.

use std::sync::Arc;

use crate::base::{Name, ObjectId, Pose};
use crate::locomotion::patrol::Route;

/// The length of a day on the clock.
pub const HOURS: f32 = 24.0;

/// A stretch of the day, in hours. It may run past midnight, and one that ends as it starts is the whole day.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Period {
    /// The first moment that is in it.
    pub start: f32,
    /// The first that is not.
    pub end: f32,
}

impl Period {
    /// Whether a time of day is in it.
    pub fn contains(self, time: f32) -> bool {
        let [start, end] = [self.start, self.end].map(|hours| hours.rem_euclid(HOURS));
        if start < end { (start..end).contains(&time) } else { time >= start || time < end }
    }

    /// Whether any time is in both.
    pub fn overlaps(self, other: Self) -> bool {
        self.contains(other.start.rem_euclid(HOURS)) || other.contains(self.start.rem_euclid(HOURS))
    }
}

/// What to do for one stretch of the day.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RoutineEntry {
    /// When.
    pub period: Period,
    /// The route to walk.
    pub route: Option<Arc<Route>>,
    /// The node that marks the post to keep, and where that is.
    pub post: Option<(ObjectId, Pose)>,
    /// The tag of the objects to use.
    pub activity: Option<Name>,
    /// Whether it sleeps once it is there.
    pub is_asleep: bool,
    /// Whether it keeps the post until the next whose routine has it has come.
    pub waits_for_relief: bool,
}

/// What an agent does at each time of day.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Routine {
    /// Of two that overlap, the first holds.
    pub entries: Vec<RoutineEntry>,
}

impl Routine {
    /// The index of the entry for a time of day.
    pub(crate) fn index_at(&self, time: f32) -> Option<usize> {
        self.entries.iter().position(|entry| entry.period.contains(time))
    }

    pub(crate) fn entry_at(&self, time: f32) -> Option<&RoutineEntry> {
        self.index_at(time).map(|index| &self.entries[index])
    }

    /// The marker of the post for a time of day.
    pub(crate) fn post_at(&self, time: f32) -> Option<ObjectId> {
        Some(self.entry_at(time)?.post?.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_run_past_midnight_and_only_touch_at_their_ends() {
        let [night, morning, evening, all] =
            [(22.0, 6.0), (6.0, 12.0), (18.0, 24.0), (0.0, 24.0)].map(|(start, end)| Period { start, end });
        assert_eq!([21.9, 22.0, 0.0, 5.9, 6.0].map(|time| night.contains(time)), [false, true, true, true, false]);
        assert_eq!([morning, evening, all].map(|other| night.overlaps(other)), [false, true, true]);
        assert!(!evening.contains(0.0) && all.contains(0.0) && all.contains(23.9));
    }
}
