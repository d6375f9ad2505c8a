//! What one peer has been told of one agent.

use super::trail::Trail;
use super::{Absence, Item};
use crate::base::ObjectId;

/// Fleeting news has settled when it is the same for this many sends. A guard's looks are about two apart.
const SENDS_TO_SETTLE: u8 = 3;

/// The last of one kind of item that was sent.
#[derive(Debug)]
struct Told {
    item: Item,
    /// The sends until it is repeated reliably, or 0 if it cannot have been lost.
    unsure_for: u8,
    trail: Trail,
}

/// What one peer has been told of one agent.
#[derive(Debug, Default)]
pub struct Feed {
    /// The last of each kind of item, while the peer is being told.
    told: Option<Vec<Told>>,
    /// The target that the peer has been told of.
    pub(super) target: Option<ObjectId>,
    /// The reason that it has been given for there being no agent.
    absence: Option<Absence>,
}

impl Feed {
    /// Whether the peer is being told.
    pub fn is_relevant(&self) -> bool {
        self.told.is_some()
    }

    /// Sends what has changed in a portrait, which has the same kinds of item each time. `send` is told whether
    /// the item must arrive. Fleeting items are left for later unless `is_due`.
    pub fn update(&mut self, portrait: &[Item], time: u64, is_due: bool, mut send: impl FnMut(Item, bool)) {
        let Some(told) = &mut self.told else {
            let told = |item: &Item| Told { item: item.clone(), unsure_for: 0, trail: Trail::default() };
            self.told = Some(portrait.iter().map(told).collect());
            self.absence = None;
            return portrait.iter().cloned().chain([Item::Relevant(true)]).for_each(|item| send(item, true));
        };
        for (item, told) in portrait.iter().zip(told) {
            let has_changed = *item != told.item;
            if item.fleeting_kind().is_none() {
                if has_changed {
                    told.item = item.clone();
                    send(item.clone(), true);
                }
            } else if is_due {
                if has_changed || told.unsure_for == 1 {
                    told.item = item.clone();
                    send(told.trail.shorten(time, item.clone(), !has_changed), !has_changed);
                }
                told.unsure_for = if has_changed { SENDS_TO_SETTLE } else { told.unsure_for.saturating_sub(1) };
            }
        }
    }

    /// Stops telling the peer, and returns the item that says so if it was being told.
    pub fn end(&mut self) -> Option<Item> {
        self.told.take().map(|_| Item::Relevant(false))
    }

    /// Stops telling the peer because there is no such agent, and returns the item that says so if that is news.
    pub fn end_for(&mut self, absence: Absence) -> Option<Item> {
        self.told = None;
        (self.absence.replace(absence) != Some(absence)).then_some(Item::Absent(absence))
    }
}
