//! Which 3D worlds have trimesh colliders. Rays pass through the backs of those, so only there is a second one needed.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::{CharacterBody3D, CollisionShape3D, CsgShape3D, GridMap, PhysicsBody3D};
use godot::prelude::*;

use super::cache::Turns;
use crate::engine::{WorldRef, find};

#[derive(Default)]
pub(super) struct Trimeshes {
    /// By world, the nodes that had a trimesh when they were last checked.
    worlds: BTreeMap<InstanceId, BTreeSet<InstanceId>>,
    /// The nodes that could be given one, which sends no notification.
    others: BTreeMap<InstanceId, ()>,
    turns: Turns,
    /// How many trimeshes there were when all were last checked.
    last_count: usize,
}

/// A node's world, and whether it may have a trimesh. None unless it is in the tree and part of the level.
fn classify(id: InstanceId) -> Option<(InstanceId, bool)> {
    let node = find::<Node>(id).filter(|node| node.is_inside_tree())?;
    let is_trimesh = match_class! { node.clone(),
        collider @ CollisionShape3D => {
            collider.get_parent()?.try_cast::<PhysicsBody3D>().ok()?.try_cast::<CharacterBody3D>().err()?;
            // An empty one is often waiting for a generated mesh.
            collider.get_shape().is_none_or(|it| it.is_class("ConcavePolygonShape3D") || it.is_class("HeightMapShape3D"))
        },
        csg @ CsgShape3D => csg.is_root_shape() && csg.is_using_collision(),
        _ @ GridMap => true,
        _ => return None,
    };
    Some((WorldRef::around(&node)?.id(), is_trimesh))
}

impl Trimeshes {
    pub fn check(&mut self, id: InstanceId) {
        match classify(id) {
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

    pub fn begin_tick(&mut self) {
        let mut stale = self.turns.next(&self.others);
        // One trimesh is enough for a world, so only the first is checked, unless many have come since all were.
        let count = |worlds: &BTreeMap<_, BTreeSet<_>>| worlds.values().map(BTreeSet::len).sum::<usize>();
        let checks_all = count(&self.worlds) > 2 * self.last_count;
        self.worlds.retain(|&world, nodes| {
            let is_stale = |id: &InstanceId| classify(*id) != Some((world, true));
            if checks_all {
                stale.extend(nodes.extract_if(.., is_stale));
            }
            while nodes.first().is_some_and(is_stale) {
                stale.extend(nodes.pop_first());
            }
            !nodes.is_empty()
        });
        if checks_all {
            self.last_count = count(&self.worlds);
        }
        for id in stale {
            self.check(id);
        }
    }

    pub fn are_in(&self, world: InstanceId) -> bool {
        self.worlds.contains_key(&world)
    }
}
