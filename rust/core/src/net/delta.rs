//! Delta compression: shortens a changing position to the low byte of each coordinate.
//!
//! The authority does so only if the position can be decoded from every position sent within the recent window, and a
//! peer decodes it only if it has one of those. So packet loss cannot put a body in a wrong place.

use std::collections::VecDeque;

use super::{Item, QuantizedPosition};

const WINDOW_MILLISECONDS: u64 = 300;
/// One item in this many is sent in full, for a peer that has missed a whole window.
const KEYFRAME_INTERVAL: u8 = 10;

/// The position and the heading in a whole item.
fn contents(item: &Item) -> Option<(QuantizedPosition, u8)> {
    match *item {
        Item::Pose(place, turn) => Some((place, turn)),
        Item::LastKnown(place) => Some((place?, 0)),
        _ => None,
    }
}

/// Encodes one channel's items against those that were recently sent.
#[derive(Debug, Default)]
pub(super) struct DeltaEncoder {
    sent: VecDeque<(u64, Option<(QuantizedPosition, u8)>)>,
    shortened: u8,
}

impl DeltaEncoder {
    /// The item to send at this time in place of a whole one.
    pub fn encode(&mut self, time: u64, item: Item, must_arrive: bool) -> Item {
        self.sent.retain(|(then, _)| then + WINDOW_MILLISECONDS >= time);
        // With only one before it, a single loss would leave a peer waiting for the next whole one.
        let may_shorten = !must_arrive && self.sent.len() >= 2 && self.shortened + 1 < KEYFRAME_INTERVAL;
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
            Item::LastKnown(_) => (!climbs).then_some(Item::LastKnownDelta([x, z])),
            _ if climbs => Some(Item::DeltaXyzHeading(low, turn)),
            _ if turns => Some(Item::DeltaXzHeading([x, z], turn)),
            _ => Some(Item::DeltaXz([x, z])),
        }
    }
}

/// The place nearest to `base` that has these low bytes.
fn nearest(base: QuantizedPosition, low: [u8; 3]) -> QuantizedPosition {
    let offset = |axis: usize| i32::from(low[axis].wrapping_sub(base.0[axis] as u8) as i8);
    QuantizedPosition([0, 1, 2].map(|axis| base.0[axis].wrapping_add(offset(axis))))
}

/// Decodes one channel's items against the newest that has been received.
#[derive(Clone, Copy, Debug, Default)]
pub struct DeltaDecoder(u64, Option<(QuantizedPosition, u8)>);

impl DeltaDecoder {
    /// The whole form of an item that was sent at this time. None if it is out of date, or too much has been missed.
    pub fn decode(&mut self, time: u64, item: Item) -> Option<Item> {
        let base = self.1.filter(|_| time <= self.0 + WINDOW_MILLISECONDS);
        let level = |[x, z]: [u8; 2]| base.map(|(base, _)| nearest(base, [x, base.0[1] as u8, z]));
        let whole = match item {
            _ if time < self.0 => return None,
            Item::DeltaXz(low) => Item::Pose(level(low)?, base?.1),
            Item::DeltaXzHeading(low, turn) => Item::Pose(level(low)?, turn),
            Item::DeltaXyzHeading(low, turn) => Item::Pose(nearest(base?.0, low), turn),
            Item::LastKnownDelta(low) => Item::LastKnown(Some(level(low)?)),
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
            let (mut encoder, mut decoder, mut read) = (DeltaEncoder::default(), DeltaDecoder::default(), 0);
            for tick in 0..1000 {
                let place = QuantizedPosition([tick * 9 + tick / 97 * 300 - 900, (tick % 100).min(30) * 7, -tick * 15]);
                let (time, pose) = (tick as u64 * 50, Item::Pose(place, (tick / 13) as u8));
                let sent = encoder.encode(time, pose.clone(), false);
                if let Some(shown) = (tick % period >= lost).then(|| decoder.decode(time, sent)).flatten() {
                    assert_eq!(shown, pose);
                    read += 1;
                }
            }
            assert!(read >= if lost < 2 { 945 } else { 300 }, "only {read} with {lost} of {period} lost");
        }
    }
}
