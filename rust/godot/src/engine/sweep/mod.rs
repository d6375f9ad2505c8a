//! Sweeps a hull through a world. 2D uses a body rather than a shape cast, since only bodies respect one-way shapes.

mod sweeper_2d;
mod sweeper_3d;

use glam::Vec3;
use godot::prelude::*;
use wary_core::nav::graph::Hull;

use super::dimension::either;
use super::{ByDimension, WorldRef};

/// A sweep gives up after meeting this many colliders that it may ignore.
const MAX_IGNORED: usize = 32;

pub(super) struct Sweeper(ByDimension<sweeper_3d::Sweeper3D, sweeper_2d::Sweeper2D>);

impl Sweeper {
    pub fn new(world: &WorldRef) -> Self {
        Self(match &world.0 {
            ByDimension::Three(_) => ByDimension::Three(sweeper_3d::Sweeper3D::new(world.space_state())),
            ByDimension::Two(world) => ByDimension::Two(sweeper_2d::Sweeper2D::new(world)),
        })
    }

    pub fn clear_collider_cache(&mut self) {
        either!(&mut self.0, sweeper => sweeper.ignore(None));
    }

    /// The fraction of a motion that a hull can travel, passing through the colliders that `ignores` accepts.
    pub fn sweep(
        &mut self,
        hull: Hull,
        ends: [Vec3; 2],
        mask: u32,
        mut ignores: impl FnMut(InstanceId) -> bool,
    ) -> f32 {
        either!(&mut self.0, sweeper => {
            sweeper.prepare(hull, mask);
            for _ in 0..MAX_IGNORED {
                let (share, colliders) = sweeper.sweep(ends);
                match colliders.into_iter().find(|&(collider, _)| ignores(collider)) {
                    Some((_, rid)) => sweeper.ignore(Some(rid)),
                    None => return share,
                }
            }
            0.0
        })
    }
}

/// The collider of one of a shape query's results.
fn collider_of(hit: VarDictionary) -> Option<(InstanceId, Rid)> {
    Some((hit.get("collider_id")?.try_to().ok()?, hit.get("rid")?.try_to().ok()?))
}

/// Adds a collider to an exclusion list, or clears the list for `None`.
fn with_exclusion(mut ignored: Array<Rid>, collider: Option<Rid>) -> Array<Rid> {
    match collider {
        Some(collider) => ignored.push(collider),
        None => ignored.clear(),
    }
    ignored
}
