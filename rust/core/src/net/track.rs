//! Turns poses that come late, unevenly or not at all into smooth motion.

use std::collections::VecDeque;

use glam::Vec3;

use super::{Item, Place};
use crate::base::geometry::turned_toward;

/// Poses are shown this many intervals late, so that one lost packet leaves no gap.
const INTERVALS_BEHIND: f64 = 2.5;
/// Faster than this, a body has been put somewhere else, and is not seen on the way.
const FASTEST: f32 = 100.0;
const MAX_POSES: usize = 64;

/// Follows an authority's time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// Its time less ours, by the packets that came soonest.
    lead: Option<f64>,
    /// The lead in use, which changes slowly enough not to be seen.
    eased: f64,
}

impl Clock {
    /// Takes note of a packet that was sent at the authority's time `sent`. A reliable one may be late for having been resent.
    pub fn hear(&mut self, sent: f64, now: f64, is_reliable: bool) {
        let lead = sent - now;
        if is_reliable && self.lead.is_some_and(|old| lead < old) {
            return;
        }
        if self.lead.is_none() || (lead - self.eased).abs() > 0.5 {
            (self.lead, self.eased) = (Some(lead), lead);
        }
        self.lead = self.lead.map(|old| if lead > old { lead } else { old + 0.05 * (lead - old) });
    }

    /// The authority's time to show now, for poses that are sent an `interval` apart.
    pub fn advance(&mut self, now: f64, delta: f64, interval: f64) -> f64 {
        self.eased += (self.lead.unwrap_or(self.eased) - self.eased).clamp(-0.1 * delta, 0.1 * delta);
        now + self.eased - INTERVALS_BEHIND * interval
    }
}

/// One body's poses: the authority's time, the position and the heading.
#[derive(Debug, Default)]
pub struct Track(VecDeque<(f64, Vec3, Vec3)>);

impl Track {
    /// Adds a pose that is later than the rest.
    pub fn push(&mut self, time: f64, place: Place, turn: u8, interval: f64) {
        // Nothing is sent while a body rests, so it set out only just before this.
        if let Some(&(last, position, heading)) = self.0.back().filter(|(last, ..)| time - last > 4.5 * interval) {
            self.0.push_back((last.max(time - interval), position, heading));
        }
        self.0.drain(..self.0.len().saturating_sub(MAX_POSES));
        self.0.push_back((time, place.into(), Item::heading(turn)));
    }

    /// The position and the heading at a time. None until there is a pose.
    pub fn at(&mut self, time: f64) -> Option<(Vec3, Vec3)> {
        while self.0.get(1).is_some_and(|&(next, ..)| next <= time) {
            self.0.pop_front();
        }
        let &(start, from, facing) = self.0.front()?;
        let moving = self.0.get(1).filter(|&&(end, to, _)| from.distance(to) <= FASTEST * (end - start) as f32);
        Some(moving.map_or((from, facing), |&(end, to, wanted)| {
            let share = ((time - start) / (end - start)).max(0.0) as f32;
            (from.lerp(to, share), turned_toward(facing, wanted, share * facing.angle_between(wanted)))
        }))
    }
}
