//! The hiding places in a search's area, and which a searcher should open next. It never knows who is in one.

use super::AreaSearch;
use crate::base::ObjectId;

/// A visit to a cell clears more than its local probability, so only this share of a hiding place's is set against that.
const LOCAL_SHARE: f32 = 0.5;

/// A hiding place that has yet to be opened.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hideout {
    pub object: ObjectId,
    pub cell: usize,
    /// The probability that the target is in it.
    pub chance: f32,
}

impl AreaSearch {
    /// The hiding places that nobody else has been sent to, if a member opens any.
    pub(super) fn hideouts_for(&self, index: usize) -> impl Iterator<Item = &Hideout> {
        let is_taken = move |object| {
            self.members.iter().enumerate().any(|(other, it)| other != index && it.hideout == Some(object))
        };
        self.map.hideouts.iter().filter(move |hideout| self.members[index].opens_hideouts && !is_taken(hideout.object))
    }

    /// The one that is worth most, and its worth. `worth` is that of a visit to a cell that also clears some more probability.
    pub(super) fn best_hideout(&self, index: usize, worth: impl Fn(usize, f32) -> f32) -> Option<(f32, Hideout)> {
        let rated =
            self.hideouts_for(index).map(|hideout| (worth(hideout.cell, LOCAL_SHARE * hideout.chance), *hideout));
        rated.max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

crate::save::persist! {
    Hideout as Hideout { object, cell, chance }
}
