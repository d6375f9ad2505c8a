//! Something that a target does, which those who see it hold against it.

use crate::base::{Name, ObjectId};
use crate::config::CrimeKind;

/// A crime that has been reported, and has yet to be shown to its witnesses.
#[derive(Clone, Debug, PartialEq)]
pub struct Crime {
    /// The target that did it.
    pub culprit: ObjectId,
    /// What it wore at that moment.
    pub disguise: Name,
    /// Its row in the table.
    pub kind: (Name, CrimeKind),
    /// Whom it hurt, if damage has reported it and not the game.
    pub victim: Option<ObjectId>,
}

crate::save::persist! {
    Crime as Crime { culprit, disguise, kind, victim }
}
