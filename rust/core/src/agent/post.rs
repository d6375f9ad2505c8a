//! The place that an agent guards.

use glam::Vec3;

use crate::base::{Changed, Pose, Shift};

/// Where an agent belongs when it has no route to walk.
#[derive(Clone, Copy, Debug, Default)]
pub struct Post {
    spawn: Option<Pose>,
    chosen: Option<Vec3>,
    changed: Changed,
}

impl Post {
    /// The home that the game has set, or else the spawn point once there is one.
    pub fn home(&self) -> Option<Vec3> {
        self.chosen.or(self.spawn.map(|spawn| spawn.position))
    }

    /// The home that the game has set.
    pub fn chosen(&self) -> Option<Vec3> {
        self.chosen
    }

    /// Where the body stood at its first tick.
    pub fn spawn(&self) -> Option<Pose> {
        self.spawn
    }

    pub(super) fn choose(&mut self, home: Option<Vec3>) {
        if std::mem::replace(&mut self.chosen, home) != home {
            self.changed.mark();
        }
    }

    pub(super) fn set_spawn(&mut self, spawn: Option<Pose>) {
        self.spawn = spawn;
        self.changed.mark();
    }

    pub(super) fn shift(&mut self, shift: &Shift) {
        if let Some(spawn) = &mut self.spawn {
            shift.apply_to_pose(spawn);
        }
        shift.apply(&mut self.chosen);
    }

    pub(super) fn take_changed(&mut self) -> bool {
        self.changed.take()
    }
}

crate::save::persist_in_brain! {
    Post { spawn => home.spawn } - unsaved { chosen, changed }
}
