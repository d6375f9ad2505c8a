//! What an authority sends its peers about a door, a ladder or a lift, and how they show it.

use serde::{Deserialize, Serialize};

use crate::base::{Name, ObjectId};
use crate::nav::passages::PassageState;

/// A peer is told of no more riders than this.
const MAX_RIDERS: usize = 128;
/// Only a lift that the game moves is ever beyond its stops.
const MAX_POSITION: f32 = 1e3;

/// The state of a passage. It is sent when a motion starts, is held up or ends, and the peer fills in the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is the field of `PassageState` with that name")]
pub struct PassageUpdate {
    pub position: f32,
    pub target: i8,
    pub is_held: bool,
    pub closes_itself: bool,
    /// Whether it is locked, or not enabled.
    pub is_barred: bool,
    /// By path, if the peer may know.
    pub user: Option<Name>,
    /// By their paths, and only those that the peer may know of.
    pub riders: Vec<(Name, bool)>,
}

impl PassageUpdate {
    /// A passage's state, without its user. `path_of` gives an object's path, if the peer may know of that object.
    pub fn of(state: &PassageState, is_barred: bool, path_of: impl Fn(ObjectId) -> Option<Name>) -> Self {
        let riders = state.riders.iter().filter_map(|&(body, is_forward)| Some((path_of(body)?, is_forward)));
        Self {
            position: state.position.clamp(-MAX_POSITION, MAX_POSITION),
            target: state.target as i8,
            is_held: state.is_held && state.position != state.target,
            closes_itself: state.closes_itself,
            is_barred,
            user: None,
            riders: riders.take(MAX_RIDERS).collect(),
        }
    }

    /// Whether a peer that has been sent `sent` could not work this out for itself.
    pub fn is_news_after(&self, sent: &Self) -> bool {
        let flags = |it: &Self| (it.target, it.is_held, it.is_settled(), it.closes_itself, it.is_barred);
        flags(self) != flags(sent) || self.riders != sent.riders
    }

    /// Writes it into a proxy's state. A body that `is_moved_by_game` says for itself where it is.
    pub fn show(&self, state: &mut PassageState, is_moved_by_game: bool, object_at: impl Fn(&str) -> Option<ObjectId>) {
        let target = f32::from(self.target);
        // A late packet must not take back an arrival that the proxy has already signalled.
        let has_arrived = state.target == target && state.position == target && !self.is_held;
        let riders = self.riders.iter().filter_map(|(path, is_forward)| Some((object_at(path)?, *is_forward)));
        *state = PassageState {
            position: if is_moved_by_game || has_arrived { state.position } else { self.position.clamp(-1.0, 1.0) },
            target,
            is_held: self.is_held,
            closes_itself: self.closes_itself,
            user: self.user.as_deref().and_then(&object_at),
            riders: riders.collect(),
            ..PassageState::default()
        };
    }

    fn is_settled(&self) -> bool {
        self.position == f32::from(self.target)
    }

    pub(super) fn is_valid(&self) -> bool {
        self.position.abs() <= MAX_POSITION && (-1..=1).contains(&self.target) && self.riders.len() <= MAX_RIDERS
    }
}
