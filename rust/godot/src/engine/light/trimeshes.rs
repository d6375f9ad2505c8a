//! Which 3D worlds have a two-sided trimesh: one whose back casts shadows, or collides. Only there is a second ray needed.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::{CharacterBody3D, CollisionShape3D, ConcavePolygonShape3D, CsgShape3D, GridMap, PhysicsBody3D};
use godot::prelude::*;

use super::cache::{Expiring, Turns};
use super::casters::Caster;
use crate::engine::{WorldRef, find};

#[derive(Default)]
pub(super) struct TwoSidedTrimeshes {
    /// By world, the nodes that had one when they were last checked.
    worlds: BTreeMap<InstanceId, BTreeSet<InstanceId>>,
    /// The nodes that could come to have one, which sends no notification.
    others: BTreeMap<InstanceId, ()>,
    turns: Turns,
    /// How many trimeshes there were when all were last checked.
    last_count: usize,
}

/// A node's world, and whether it may have such a trimesh. None unless it is in the tree and part of the level.
fn classify(id: InstanceId, casters: &mut Expiring<Caster>) -> Option<(InstanceId, bool)> {
    let node = find::<Node>(id).filter(|node| node.is_inside_tree())?;
    let mut casts_from_behind = |body| casters.get(body, || Caster::read(body)).sides[1] != 0;
    let is_two_sided = match_class! { node.clone(),
        collider @ CollisionShape3D => {
            let body = collider.get_parent()?.try_cast::<PhysicsBody3D>().ok()?.try_cast::<CharacterBody3D>().err()?;
            // An empty one is often waiting for a generated mesh.
            collider.get_shape().is_none_or(|shape| match shape.try_cast::<ConcavePolygonShape3D>() {
                Ok(trimesh) => trimesh.is_backface_collision_enabled() || casts_from_behind(body.instance_id()),
                Err(_) => false,
            })
        },
        csg @ CsgShape3D => csg.is_root_shape() && csg.is_using_collision() && casts_from_behind(id),
        _ @ GridMap => true,
        _ => return None,
    };
    Some((WorldRef::around(&node)?.id(), is_two_sided))
}

impl TwoSidedTrimeshes {
    pub fn check(&mut self, id: InstanceId, casters: &mut Expiring<Caster>) {
        match classify(id, casters) {
            Some((world, true)) => {
                self.others.remove(&id);
                self.worlds.entry(world).or_default().insert(id);
            }
            Some((_, false)) => {
                self.others.insert(id, ());
            }
            None => {
                self.others.remove(&id);
            }
        }
    }

    pub fn begin_tick(&mut self, casters: &mut Expiring<Caster>) {
        let mut stale = self.turns.next(&self.others);
        // One trimesh is enough for a world, so only the first is checked, unless many have come since all were.
        let count = |worlds: &BTreeMap<_, BTreeSet<_>>| worlds.values().map(BTreeSet::len).sum::<usize>();
        let checks_all = count(&self.worlds) > 2 * self.last_count;
        self.worlds.retain(|&world, nodes| {
            let mut is_stale = |id: &InstanceId| classify(*id, casters) != Some((world, true));
            if checks_all {
                stale.extend(nodes.extract_if(.., &mut is_stale));
            }
            while nodes.first().is_some_and(&mut is_stale) {
                stale.extend(nodes.pop_first());
            }
            !nodes.is_empty()
        });
        if checks_all {
            self.last_count = count(&self.worlds);
        }
        for id in stale {
            self.check(id, casters);
        }
    }

    pub fn are_in(&self, world: InstanceId) -> bool {
        self.worlds.contains_key(&world)
    }
}
