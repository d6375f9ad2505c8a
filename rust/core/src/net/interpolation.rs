//! Snapshot interpolation: turns poses that arrive late, unevenly or not at all into smooth motion.

use std::collections::VecDeque;

use glam::Vec3;

use super::{Item, QuantizedPosition};
use crate::base::geometry::turned_toward;

/// Poses are shown this many intervals late, so that one lost packet leaves no gap.
pub const INTERVALS_BEHIND: f64 = 2.5;
/// A move faster than this is a teleport, and is not interpolated.
const TELEPORT_SPEED: f32 = 100.0;
const MAX_POSES: usize = 64;

/// Estimates an authority's clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct RemoteClock {
    /// Its time minus ours, from the packets with the least delay.
    offset: Option<f64>,
    /// The offset in use, which changes too slowly to be seen.
    smoothed: f64,
}

impl RemoteClock {
    /// Records a packet that was sent at the authority's time `sent`. A reliable one may be late because it was resent.
    pub fn observe(&mut self, sent: f64, now: f64, is_reliable: bool) {
        let offset = sent - now;
        if is_reliable && self.offset.is_some_and(|old| offset < old) {
            return;
        }
        if self.offset.is_none() || (offset - self.smoothed).abs() > 0.5 {
            (self.offset, self.smoothed) = (Some(offset), offset);
        }
        self.offset = self.offset.map(|old| if offset > old { offset } else { old + 0.05 * (offset - old) });
    }

    /// The authority's time to show now, for poses that are sent an `interval` apart.
    pub fn advance(&mut self, now: f64, delta: f64, interval: f64) -> f64 {
        self.smoothed += (self.offset.unwrap_or(self.smoothed) - self.smoothed).clamp(-0.1 * delta, 0.1 * delta);
        now + self.smoothed - INTERVALS_BEHIND * interval
    }
}

/// One body's poses: the authority's time, the position and the heading.
#[derive(Debug, Default)]
pub struct PoseBuffer(VecDeque<(f64, Vec3, Vec3)>);

impl PoseBuffer {
    /// Adds a pose that is later than the rest.
    pub fn push(&mut self, time: f64, place: QuantizedPosition, turn: u8, interval: f64) {
        // Nothing is sent while a body is at rest, so it started moving just before this pose.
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
        let moving = self.0.get(1).filter(|&&(end, to, _)| from.distance(to) <= TELEPORT_SPEED * (end - start) as f32);
        Some(moving.map_or((from, facing), |&(end, to, wanted)| {
            let share = ((time - start) / (end - start)).max(0.0) as f32;
            (from.lerp(to, share), turned_toward(facing, wanted, share * facing.angle_between(wanted)))
        }))
    }
}
