//! Worlds, and the rays cast in them.

use std::collections::{HashMap, HashSet};

use glam::Vec3;
use godot::classes::{
    CharacterBody3D, Engine, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, RigidBody3D, World3D,
};
use godot::prelude::*;

use super::{direct, find, lineage, vec3, vector3};
use crate::check;

/// A ray gives up after passing through this many colliders that it may ignore.
const MOST_IGNORED: usize = 32;
/// How far above and below a point its floor is looked for.
const FLOOR_REACH: (f32, f32) = (0.9, 1.5);

/// One of the game's worlds.
#[derive(Clone, PartialEq)]
pub struct WorldRef(pub(super) Gd<World3D>);

impl WorldRef {
    /// The world that a node is in.
    pub fn of(node: &Node) -> Option<Self> {
        node.get_viewport()?.find_world_3d().map(Self)
    }

    pub fn id(&self) -> InstanceId {
        self.0.instance_id()
    }
}

/// The metadata of a floor, or of a node above it, that multiplies the radius of footsteps.
const FOOTSTEPS: &str = "wary_footsteps";

/// How a collider moves.
#[derive(Clone, Copy, PartialEq)]
enum Motion {
    Fixed,
    Tumbling,
    /// It is a character, or a part of one.
    Walking,
}

struct Hit {
    collider: Option<InstanceId>,
    details: VarDictionary,
}

/// A world's physics. It answers only during a physics tick.
pub struct Space {
    world: WorldRef,
    state: Option<Gd<PhysicsDirectSpaceState3D>>,
    query: Gd<PhysicsRayQueryParameters3D>,
    mask: u32,
    collider_key: Variant,
    position_key: Variant,
    /// For each collider lately hit: how it moves, and it and its ancestors.
    colliders: HashMap<InstanceId, (Motion, Vec<InstanceId>)>,
}

impl Space {
    pub fn new(world: WorldRef) -> Self {
        let query = PhysicsRayQueryParameters3D::new_gd();
        let (collider_key, position_key) = ("collider_id".to_variant(), "position".to_variant());
        Self {
            world,
            state: None,
            mask: query.get_collision_mask(),
            query,
            collider_key,
            position_key,
            colliders: HashMap::new(),
        }
    }

    pub fn forget_colliders(&mut self) {
        self.colliders.clear();
    }

    /// The first collider between two points that is not one of `own`, under one, or one of `others`.
    pub fn blocker(
        &mut self,
        from: Vec3,
        to: Vec3,
        mask: u32,
        own: [InstanceId; 2],
        others: &HashSet<InstanceId>,
    ) -> Option<InstanceId> {
        let mut is_target = false;
        let hit = self.cast(from, to, mask, |_, lineage| {
            let owner = lineage.iter().find(|id| own.contains(id));
            is_target = owner == Some(&own[1]);
            !is_target && (owner.is_some() || others.contains(&lineage[0]))
        })?;
        (!is_target).then(|| hit.collider.unwrap_or_else(|| self.world.id()))
    }

    /// As [`Self::blocker`], but it goes on through all of `own`.
    pub fn obstacle(
        &mut self,
        from: Vec3,
        to: Vec3,
        mask: u32,
        own: [Option<InstanceId>; 2],
        others: &HashSet<InstanceId>,
    ) -> Option<InstanceId> {
        let hit = self.cast(from, to, mask, |_, lineage| {
            others.contains(&lineage[0]) || lineage.iter().any(|&id| own.contains(&Some(id)))
        })?;
        Some(hit.collider.unwrap_or_else(|| self.world.id()))
    }

    pub fn world(&self) -> &WorldRef {
        &self.world
    }

    /// The height of the floor near a point. Nobody stands on `body`, or on anything that moves freely.
    pub fn floor(&mut self, near: Vec3, mask: u32, body: InstanceId) -> Option<f32> {
        let (from, to) = (near + Vec3::Y * FLOOR_REACH.0, near - Vec3::Y * FLOOR_REACH.1);
        let hit = self.cast(from, to, mask, |motion, lineage| motion != Motion::Fixed || lineage.contains(&body))?;
        Some(self.position(&hit)?.y)
    }

    /// What the floor under a body's feet says of footsteps, if anything.
    pub fn surface(&mut self, feet: Vec3, body: InstanceId) -> Option<f32> {
        let hit =
            self.cast(feet + Vec3::Y * 0.3, feet - Vec3::Y * 0.5, u32::MAX, |_, lineage| lineage.contains(&body))?;
        let marked = lineage(find(hit.collider?)?).find(|node| node.has_meta(FOOTSTEPS))?;
        marked.get_meta(FOOTSTEPS).try_to_relaxed().ok().filter(|factor| (0.0..1e3).contains(factor))
    }

    /// Where a ray first meets something other than a character, one of `others`, or the `source` of a noise.
    pub fn muffler(
        &mut self,
        from: Vec3,
        to: Vec3,
        mask: u32,
        source: Option<InstanceId>,
        others: &HashSet<InstanceId>,
    ) -> Option<Vec3> {
        let hit = self.cast(from, to, mask, |motion, lineage| {
            motion == Motion::Walking || Some(lineage[0]) == source || others.contains(&lineage[0])
        })?;
        self.position(&hit)
    }

    fn position(&self, hit: &Hit) -> Option<Vec3> {
        hit.details.get(&self.position_key)?.try_to().ok().map(vec3)
    }

    fn cast(
        &mut self,
        from: Vec3,
        to: Vec3,
        mask: u32,
        mut ignores: impl FnMut(Motion, &[InstanceId]) -> bool,
    ) -> Option<Hit> {
        if self.state.is_none() {
            self.state = self.world.0.get_direct_space_state();
        }
        let state = self.state.as_ref().filter(|_| from != to)?;
        if std::mem::replace(&mut self.mask, mask) != mask {
            self.query.set_collision_mask(mask);
        }
        let mut ignored: Vec<Rid> = Vec::new();
        let hit = loop {
            let Some(details) = direct::intersect_ray(state, &self.query, [from, to].map(vector3)) else { break None };
            let Some(collider) = details.get(&self.collider_key) else { break None };
            let collider = collider.try_to().ok().and_then(InstanceId::try_from_i64);
            let known = collider.map(|id| &*self.colliders.entry(id).or_insert_with(|| examine(id)));
            if ignored.len() == MOST_IGNORED || !known.is_some_and(|(motion, lineage)| ignores(*motion, lineage)) {
                break Some(Hit { collider, details });
            }
            ignored.push(details.get("rid").and_then(|rid| rid.try_to().ok()).unwrap_or(Rid::Invalid));
            self.query.set_exclude(&Array::from(&ignored[..]));
        };
        if !ignored.is_empty() {
            self.query.set_exclude(&Array::new());
        }
        hit
    }
}

/// Whether the first thing in a shot's way is the target. Other characters do not stop it.
pub fn shot_hits(shooter: &Gd<Node>, from: Vec3, to: Vec3, target: InstanceId) -> bool {
    let (own, mut is_target) = (shooter.instance_id(), false);
    let Some(world) = WorldRef::of(shooter).filter(|_| check::is_usable(from) && check::is_usable(to)) else {
        return false;
    };
    let hit = Space::new(world).cast(from, to, u32::MAX, |motion, lineage| {
        is_target = lineage.contains(&target);
        !is_target && (lineage.contains(&own) || motion == Motion::Walking)
    });
    hit.is_some() && is_target
}

/// Visits the nodes of a group that have a place in a world.
pub fn members(world: &WorldRef, group: &str, mut visit: impl FnMut(InstanceId, Vec3)) {
    let Some(tree) = Engine::singleton().get_main_loop().and_then(|main| main.try_cast::<SceneTree>().ok()) else {
        return;
    };
    for node in tree.get_nodes_in_group(group).iter_shared().filter(|node| WorldRef::of(node).as_ref() == Some(world)) {
        super::locate(node.instance_id()).into_iter().for_each(|position| visit(node.instance_id(), position));
    }
}

fn examine(collider: InstanceId) -> (Motion, Vec<InstanceId>) {
    let Some(node) = find::<Node>(collider) else { return (Motion::Fixed, vec![collider]) };
    let motion = match lineage(node.clone()).any(|node| node.try_cast::<CharacterBody3D>().is_ok()) {
        true => Motion::Walking,
        false if node.clone().try_cast::<RigidBody3D>().is_ok() => Motion::Tumbling,
        false => Motion::Fixed,
    };
    (motion, lineage(node).map(|node| node.instance_id_unchecked()).collect())
}
