//! Those who have just been hurt, until the agents near them have had a chance to see it.

use std::collections::VecDeque;

use glam::Vec3;

use crate::base::{Name, ObjectId, Shift};

/// Someone being hurt, killed or knocked out.
#[derive(Clone, Debug)]
pub(crate) struct Injury {
    pub victim: ObjectId,
    pub faction: Name,
    /// The victim's origin.
    pub position: Vec3,
    /// From there to its chest.
    pub chest: Vec3,
    /// Multiplies the radius of its `hurt` noise.
    pub loudness: f32,
}

/// Oldest first, with one for each victim.
#[derive(Clone, Debug, Default)]
pub(crate) struct Injuries {
    queue: VecDeque<Injury>,
}

impl Injuries {
    pub fn add(&mut self, injury: Injury) {
        match self.queue.iter_mut().find(|old| old.victim == injury.victim) {
            Some(old) => *old = Injury { loudness: old.loudness.max(injury.loudness), ..injury },
            None => self.queue.push_back(injury),
        }
    }

    pub fn take(&mut self) -> Option<Injury> {
        self.queue.pop_front()
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn shift(&mut self, shift: &Shift) {
        shift.apply(self.queue.iter_mut().map(|injury| &mut injury.position));
    }
}

crate::save::persist! {
    Injury as Injury { victim, faction, position, chest, loudness }
    Injuries as Injuries { queue }
}
