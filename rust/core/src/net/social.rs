//! What an authority sends its peers about zones, and about their own players.

use serde::{Deserialize, Serialize};

use super::codes;
use crate::base::Name;
use crate::perception::{TargetStatus, ZoneKind, ZoneRules};

/// The most disguises of a zone that are sent, and the longest name.
const MAX_DISGUISES: usize = 128;
const MAX_NAME_LENGTH: usize = 256;

/// A zone's rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ZoneUpdate {
    is_enabled: bool,
    allowed_disguises: Vec<Name>,
    #[serde(with = "codes")]
    kind: ZoneKind,
}

impl From<ZoneRules> for ZoneUpdate {
    fn from(ZoneRules { is_enabled, mut allowed_disguises, kind }: ZoneRules) -> Self {
        allowed_disguises.retain(|name| name.len() <= MAX_NAME_LENGTH);
        allowed_disguises.truncate(MAX_DISGUISES);
        Self { is_enabled, allowed_disguises, kind }
    }
}

impl From<ZoneUpdate> for ZoneRules {
    fn from(ZoneUpdate { is_enabled, allowed_disguises, kind }: ZoneUpdate) -> Self {
        Self { is_enabled, allowed_disguises, kind }
    }
}

impl ZoneUpdate {
    pub(super) fn is_valid(&self) -> bool {
        self.allowed_disguises.len() <= MAX_DISGUISES
    }
}

/// How things stand for one of the receiver's own targets, among the sender's guards.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StatusUpdate {
    /// Its status.
    #[serde(with = "codes")]
    pub status: TargetStatus,
    /// Its disguise. Only the server's word for that counts.
    pub disguise: Name,
}
