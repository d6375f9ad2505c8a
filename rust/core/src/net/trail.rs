//! Shortens a position that keeps changing to the low byte of each coordinate.
//!
//! The authority does so only if that is enough for a peer that has any of the last moment's positions, and a peer
//! reads it only if it has one. So no loss can put a body in a wrong place.

use std::collections::VecDeque;

use super::{Item, Place};

const MOMENT_MILLISECONDS: u64 = 300;
/// One in this many is sent whole, for a peer that has missed a whole moment.
const WHOLE_EVERY: u8 = 10;

/// The position and the heading in a whole item.
fn contents(item: &Item) -> Option<(Place, u8)> {
    match *item {
        Item::Pose(place, turn) => Some((place, turn)),
        Item::LastKnown(place) => Some((place?, 0)),
        _ => None,
    }
}

/// What an authority has lately sent of one kind of item.
#[derive(Debug, Default)]
pub(super) struct Trail {
    sent: VecDeque<(u64, Option<(Place, u8)>)>,
    shortened: u8,
}

impl Trail {
    /// The item to send at this time in place of a whole one.
    pub fn shorten(&mut self, time: u64, item: Item, must_arrive: bool) -> Item {
        self.sent.retain(|(then, _)| then + MOMENT_MILLISECONDS >= time);
        // With only one before it, a single loss would leave a peer waiting for the next whole one.
        let may_shorten = !must_arrive && self.sent.len() >= 2 && self.shortened + 1 < WHOLE_EVERY;
        let short = may_shorten.then(|| self.short_form(&item)).flatten();
        self.shortened = if short.is_some() { self.shortened + 1 } else { 0 };
        self.sent.push_back((time, contents(&item)));
        short.unwrap_or(item)
    }

    fn short_form(&self, item: &Item) -> Option<Item> {
        let (place, turn) = contents(item)?;
        let low @ [x, _, z] = place.0.map(|steps| steps as u8);
        let (mut climbs, mut turns) = (false, false);
        for (_, old) in &self.sent {
            let (old, old_turn) = old.filter(|(old, _)| nearest(*old, low) == place)?;
            climbs |= old.0[1] != place.0[1];
            turns |= old_turn != turn;
        }
        match item {
            Item::LastKnown(_) => (!climbs).then_some(Item::Shift([x, z])),
            _ if climbs => Some(Item::Climb(low, turn)),
            _ if turns => Some(Item::Veer([x, z], turn)),
            _ => Some(Item::Step([x, z])),
        }
    }
}

/// The place nearest to `base` that has these low bytes.
fn nearest(base: Place, low: [u8; 3]) -> Place {
    let offset = |axis: usize| i32::from(low[axis].wrapping_sub(base.0[axis] as u8) as i8);
    Place([0, 1, 2].map(|axis| base.0[axis].wrapping_add(offset(axis))))
}

/// The newest that a peer has of one kind of fleeting item.
#[derive(Clone, Copy, Debug, Default)]
pub struct Newest(u64, Option<(Place, u8)>);

impl Newest {
    /// The whole form of an item that was sent at this time. None if it is out of date, or too much has been missed.
    pub fn restore(&mut self, time: u64, item: Item) -> Option<Item> {
        let base = self.1.filter(|_| time <= self.0 + MOMENT_MILLISECONDS);
        let level = |[x, z]: [u8; 2]| base.map(|(base, _)| nearest(base, [x, base.0[1] as u8, z]));
        let whole = match item {
            _ if time < self.0 => return None,
            Item::Step(low) => Item::Pose(level(low)?, base?.1),
            Item::Veer(low, turn) => Item::Pose(level(low)?, turn),
            Item::Climb(low, turn) => Item::Pose(nearest(base?.0, low), turn),
            Item::Shift(low) => Item::LastKnown(Some(level(low)?)),
            whole => whole,
        };
        *self = Self(time, contents(&whole));
        Some(whole)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_loss_gives_a_wrong_pose() {
        for (period, lost) in [(1, 0), (20, 1), (3, 2), (37, 6), (41, 15)] {
            let (mut trail, mut newest, mut read) = (Trail::default(), Newest::default(), 0);
            for tick in 0..1000 {
                let place = Place([tick * 9 + tick / 97 * 300 - 900, (tick % 100).min(30) * 7, -tick * 15]);
                let (time, pose) = (tick as u64 * 50, Item::Pose(place, (tick / 13) as u8));
                let sent = trail.shorten(time, pose.clone(), false);
                if let Some(shown) = (tick % period >= lost).then(|| newest.restore(time, sent)).flatten() {
                    assert_eq!(shown, pose);
                    read += 1;
                }
            }
            assert!(read >= if lost < 2 { 945 } else { 300 }, "only {read} with {lost} of {period} lost");
        }
    }
}
