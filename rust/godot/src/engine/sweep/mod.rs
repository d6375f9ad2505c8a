//! Sweeps a hull through a world. Only 2D has one-way shapes, and only a real body minds those.

mod flat;
mod solid;

use glam::Vec3;
use godot::prelude::*;
use wary_core::waypoints::Hull;

use super::dimension::either;
use super::{Twin, WorldRef};

/// A sweep gives up after meeting this many colliders that it may ignore.
const MOST_IGNORED: usize = 32;

pub(super) struct Sweeper(Twin<solid::Sweeper, flat::Sweeper>);

impl Sweeper {
    pub fn new(world: &WorldRef) -> Self {
        Self(match &world.0 {
            Twin::Three(_) => Twin::Three(solid::Sweeper::new(world.space_state())),
            Twin::Two(world) => Twin::Two(flat::Sweeper::new(world)),
        })
    }

    pub fn forget_colliders(&mut self) {
        either!(&mut self.0, sweeper => sweeper.ignore(None));
    }

    /// The share of the way that a hull can go, through whatever `ignores` says yes to.
    pub fn sweep(
        &mut self,
        hull: Hull,
        ends: [Vec3; 2],
        mask: u32,
        mut ignores: impl FnMut(InstanceId) -> bool,
    ) -> f32 {
        either!(&mut self.0, sweeper => {
            sweeper.prepare(hull, mask);
            for _ in 0..MOST_IGNORED {
                match sweeper.sweep(ends) {
                    (_, Some((collider, rid))) if ignores(collider) => sweeper.ignore(Some(rid)),
                    (share, _) => return share,
                }
            }
            0.0
        })
    }
}

/// Adds a collider to a list, or with none empties it.
fn amended(mut ignored: Array<Rid>, collider: Option<Rid>) -> Array<Rid> {
    match collider {
        Some(collider) => ignored.push(collider),
        None => ignored.clear(),
    }
    ignored
}
