//! The state of one agent that has been sent to one peer.

use super::delta::DeltaEncoder;
use super::{Absence, Item};
use crate::base::ObjectId;

/// An unreliable item has settled when it is unchanged for this many sends. A guard looks about every two sends.
const SENDS_TO_SETTLE: u8 = 3;

/// The last of one kind of item that was sent.
#[derive(Debug)]
struct SentItem {
    item: Item,
    /// The sends until it is repeated reliably, or 0 if it cannot have been lost.
    sends_until_reliable: u8,
    encoder: DeltaEncoder,
}

/// The state of one agent that has been sent to one peer.
#[derive(Debug, Default)]
pub struct Subscription {
    /// The last item of each kind that was sent. None while the agent is not relevant to the peer.
    sent: Option<Vec<SentItem>>,
    /// The target that was last sent.
    pub(super) target: Option<ObjectId>,
    /// The reason that was last sent for there being no agent.
    absence: Option<Absence>,
}

impl Subscription {
    /// Whether the peer is being sent updates.
    pub fn is_relevant(&self) -> bool {
        self.sent.is_some()
    }

    /// Sends the items that have changed. `items` must have the same kinds, in the same order, each time. `send` also
    /// gets whether to send reliably. Unreliable items are skipped unless `is_due`.
    pub fn update(&mut self, items: &[Item], time: u64, is_due: bool, mut send: impl FnMut(Item, bool)) {
        let Some(sent) = &mut self.sent else {
            let sent = |item: &Item| SentItem {
                item: item.clone(),
                sends_until_reliable: 0,
                encoder: DeltaEncoder::default(),
            };
            self.sent = Some(items.iter().map(sent).collect());
            self.absence = None;
            return items.iter().cloned().chain([Item::Relevant(true)]).for_each(|item| send(item, true));
        };
        for (item, sent) in items.iter().zip(sent) {
            let has_changed = *item != sent.item;
            if item.unreliable_channel().is_none() {
                if has_changed {
                    sent.item = item.clone();
                    send(item.clone(), true);
                }
            } else if is_due {
                if has_changed || sent.sends_until_reliable == 1 {
                    sent.item = item.clone();
                    send(sent.encoder.encode(time, item.clone(), !has_changed), !has_changed);
                }
                sent.sends_until_reliable =
                    if has_changed { SENDS_TO_SETTLE } else { sent.sends_until_reliable.saturating_sub(1) };
            }
        }
    }

    /// Stops the updates. Returns the item that says so, if they were being sent.
    pub fn end(&mut self) -> Option<Item> {
        self.sent.take().map(|_| Item::Relevant(false))
    }

    /// Stops the updates because there is no such agent. Returns the item that says so, unless it was already sent.
    pub fn end_for(&mut self, absence: Absence) -> Option<Item> {
        self.sent = None;
        (self.absence.replace(absence) != Some(absence)).then_some(Item::Absent(absence))
    }
}
