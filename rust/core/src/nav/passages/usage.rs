//! What a guard wants of a passage that another peer owns.

use serde::{Deserialize, Serialize};

/// It is coarse, so that it seldom changes and can be sent only when it does. It is part of the packet format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PassageUse {
    /// The door is on its path.
    Door {
        /// Whether it is near enough to open it.
        is_near: bool,
    },
    /// It is in the queue for the ladder or the lift.
    Queue {
        /// Whether it is going to the second end.
        is_forward: bool,
        /// Whether it is near enough to be told to get on.
        is_near: bool,
    },
    /// It is on the ladder or the lift.
    Ride {
        /// Whether it is going to the second end.
        is_forward: bool,
        /// Whether it has yet to reach its place.
        is_boarding: bool,
        /// Its place on the lift.
        place: u32,
    },
}
