//! Things that are not as they should be.

use glam::Vec3;

use crate::base::{Name, ObjectId};
use crate::save::numbered;

numbered! {
    /// What is wrong with something.
    EvidenceKind {
        /// It is a body. The squad searches.
        Body,
        /// It is a door that should be shut. One guard checks.
        Door,
        /// It is a lamp that should be lit. One guard checks.
        Light,
    }
}

/// Something that each side notices once.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// What is wrong with it.
    pub kind: EvidenceKind,
    /// Where it is.
    pub position: Vec3,
    /// The collider that it is part of, which does not hide it.
    pub holder: ObjectId,
    /// The side that it belongs to, whose enemies do not care about it. With none, everyone does.
    pub side: Option<Name>,
    /// The disguise that has been taken from it, which its finder suspects from then on.
    pub missing_disguise: Option<Name>,
}
