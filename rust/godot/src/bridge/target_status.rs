//! A target's status, as this peer's guards and other peers' make it.

use wary_core::perception::TargetStatus;

#[derive(Debug, Default)]
pub struct StatusRecord {
    /// What this peer's simulation says.
    pub local: TargetStatus,
    /// The worst that other peers say, if it is this peer's own player.
    pub told: TargetStatus,
    /// Whether it is another peer's player on a client, which is not told of its disguise.
    pub is_foreign: bool,
    /// What was last signalled.
    shown: TargetStatus,
}

impl StatusRecord {
    /// As far as this peer can know it by itself.
    pub fn own(&self) -> TargetStatus {
        if self.is_foreign && self.local == TargetStatus::Trespassing { TargetStatus::Unnoticed } else { self.local }
    }

    pub fn current(&self) -> TargetStatus {
        self.own().max(self.told)
    }

    /// The old status and the new, if it has changed since the last call.
    pub(super) fn show(&mut self) -> Option<[TargetStatus; 2]> {
        let new = self.current();
        Some([std::mem::replace(&mut self.shown, new), new]).filter(|[old, _]| *old != new)
    }
}
