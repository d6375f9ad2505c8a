//! What one peer has been told of one agent.

use super::Item;

/// The last of each kind of item that was sent, and whether that may have been lost.
#[derive(Debug, Default)]
pub struct Feed(Option<Vec<(Item, bool)>>);

impl Feed {
    /// Whether the peer is being told.
    pub fn is_relevant(&self) -> bool {
        self.0.is_some()
    }

    /// Sends what has changed in a portrait, which has the same kinds of item each time. `send` is told whether
    /// the item must arrive. Fleeting items are left for later unless `is_due`.
    pub fn update(&mut self, portrait: &[Item], is_due: bool, mut send: impl FnMut(Item, bool)) {
        let Some(told) = &mut self.0 else {
            self.0 = Some(portrait.iter().map(|item| (item.clone(), false)).collect());
            return portrait.iter().cloned().chain([Item::Relevant(true)]).for_each(|item| send(item, true));
        };
        for (item, (last, is_unsure)) in portrait.iter().zip(told) {
            let (is_fleeting, has_changed) = (item.fleeting_kind().is_some(), item != last);
            if (has_changed || *is_unsure) && (is_due || !is_fleeting) {
                (*last, *is_unsure) = (item.clone(), has_changed && is_fleeting);
                send(item.clone(), !*is_unsure);
            }
        }
    }

    /// Stops telling the peer, and returns the item that says so if it was being told.
    pub fn end(&mut self) -> Option<Item> {
        self.0.take().map(|_| Item::Relevant(false))
    }
}
