//! The rays and sweeps made in a world.

use std::collections::{HashMap, HashSet};

use glam::Vec3;
use godot::classes::{
    PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D, PhysicsPointQueryParameters2D, PhysicsRayQueryParameters2D,
    PhysicsRayQueryParameters3D,
};
use godot::prelude::*;
use wary_core::base::ObjectId;
use wary_core::nav::graph::{Hull, StaticColliders, SurfaceHit};

use super::dimension::{either, in_dimension};
use super::sweep::Sweeper;
use super::{
    ByDimension, Character, Dimension, EngineVector, Rigid, WorldRef, ancestry, direct, find, object_id, vector,
};

/// A ray gives up after passing through this many colliders that it may ignore.
const MAX_IGNORED: usize = 32;
/// How far above and below a point its floor is looked for.
const FLOOR_REACH: (f32, f32) = (0.9, 1.5);

/// The metadata of a floor, or of a node above it, that multiplies the radius of footsteps.
const FOOTSTEPS: &str = "wary_footsteps";

/// How a collider moves.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ColliderKind {
    Static,
    Rigid,
    /// It is the body of a door node, or a part of that. The core knows where doors stand.
    Door,
    /// It is a character, or a part of one.
    Character,
}

/// What a sweep or a ray meets.
#[derive(Clone, Copy)]
pub enum SweepKind {
    Static,
    /// Static and rigid bodies.
    Solid,
    /// Characters and rigid bodies.
    Loose,
}

impl SweepKind {
    /// `bodies` are agents' bodies.
    fn meets(self, kind: ColliderKind, ancestry: &[InstanceId], bodies: &HashSet<InstanceId>) -> bool {
        let is_level = || !ancestry.iter().any(|node| bodies.contains(node));
        match (self, kind) {
            (Self::Static | Self::Solid, ColliderKind::Static) | (Self::Solid, ColliderKind::Rigid) => is_level(),
            (Self::Loose, ColliderKind::Rigid | ColliderKind::Character) => true,
            _ => false,
        }
    }
}

pub(super) struct RayHit {
    pub collider: Option<InstanceId>,
    details: VarDictionary,
}

/// For each recently hit collider, its kind and the ids of it and its ancestors.
type Colliders = HashMap<InstanceId, (ColliderKind, Vec<InstanceId>)>;

/// The space state, once it is available, and a reusable ray query.
type RayCaster<State, Query> = (Option<Gd<State>>, Gd<Query>);

/// A world's physics. It answers during a physics tick, or after [`WorldRef::await_physics`].
pub struct Space {
    /// One for each [`SweepKind`], since a sweeper remembers the colliders that it has passed through.
    sweepers: [Option<Sweeper>; 3],
    /// The one that passes through moving platforms, and which those were.
    platform_sweeper: Option<(Sweeper, Vec<ObjectId>)>,
    world: WorldRef,
    caster: ByDimension<
        RayCaster<PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D>,
        RayCaster<PhysicsDirectSpaceState2D, PhysicsRayQueryParameters2D>,
    >,
    mask: u32,
    collider_key: Variant,
    position_key: Variant,
    normal_key: Variant,
    colliders: Colliders,
    /// The platforms that have been in motion when a ray met them.
    moving_platforms: HashSet<InstanceId>,
}

impl Space {
    pub fn new(world: WorldRef) -> Self {
        if super::is_editor() {
            super::editor_physics::flush_shapes(world.dimension());
        }
        let [collider_key, position_key, normal_key] =
            ["collider_id", "position", "normal"].map(|key| key.to_variant());
        let caster = in_dimension!(world.dimension(), ThisDimension((world.space_state(), RayQuery::new_gd())));
        let mask = either!(&caster, (_, query) => query.get_collision_mask());
        Self {
            sweepers: Default::default(),
            platform_sweeper: None,
            world,
            caster,
            mask,
            collider_key,
            position_key,
            normal_key,
            colliders: HashMap::new(),
            moving_platforms: HashSet::new(),
        }
    }

    pub fn clear_collider_cache(&mut self) {
        self.colliders.clear();
        self.moving_platforms.retain(|body| body.lookup_validity());
        if let Some((sweeper, _)) = &mut self.platform_sweeper {
            sweeper.clear_collider_cache();
        }
        for sweeper in self.sweepers.iter_mut().flatten() {
            sweeper.clear_collider_cache();
        }
    }

    /// The first collider that a ray meets, other than the parts of `own` and `others`.
    pub fn obstacle(
        &mut self,
        from: Vec3,
        to: Vec3,
        mask: u32,
        own: [Option<InstanceId>; 2],
        others: &HashSet<InstanceId>,
    ) -> Option<InstanceId> {
        let hit = self.cast(from, to, mask, |_, ancestry| {
            ancestry.iter().any(|&id| own.contains(&Some(id)) || others.contains(&id))
        })?;
        Some(hit.collider.unwrap_or_else(|| self.world.id()))
    }

    /// Whether a collider is a character, or a part of one.
    pub(super) fn is_character(&mut self, collider: InstanceId) -> bool {
        self.colliders.entry(collider).or_insert_with(|| classify(collider)).0 == ColliderKind::Character
    }

    /// The state that answers queries, once the world has had a tick.
    pub(super) fn state(
        &mut self,
    ) -> ByDimension<Option<&mut Gd<PhysicsDirectSpaceState3D>>, Option<&mut Gd<PhysicsDirectSpaceState2D>>> {
        either!(&mut self.caster, (state, _) => {
            if state.is_none() {
                *state = self.world.space_state();
            }
            ThisDimension(state.as_mut())
        })
    }

    pub fn world(&self) -> &WorldRef {
        &self.world
    }

    /// The height of the floor near a point. `body`, characters and rigid bodies do not count as floors.
    pub fn floor(&mut self, near: Vec3, mask: u32, body: InstanceId) -> Option<f32> {
        if self.world.dimension() == Dimension::Two {
            return Some(0.0);
        }
        let from = near + Vec3::Y * FLOOR_REACH.0;
        let to = near - Vec3::Y * FLOOR_REACH.1;
        let hit =
            self.cast(from, to, mask, |kind, ancestry| kind != ColliderKind::Static || ancestry.contains(&body))?;
        Some(self.position(&hit)?.y)
    }

    /// The `wary_footsteps` factor of the floor under a body's feet, if it has one.
    pub fn footstep_factor(&mut self, feet: Vec3, body: InstanceId) -> Option<f32> {
        let floors: Vec<Gd<Node>> = if let ByDimension::Two(world) = &self.world.0 {
            // Seen from above, a floor is an area. Seen from the side, it is just below the feet.
            let mut query = PhysicsPointQueryParameters2D::new_gd();
            query.set_position(vector(feet + Vec3::Z * 0.1));
            query.set_collide_with_areas(true);
            let found = world.get_direct_space_state()?.intersect_point(&query);
            found.iter_shared().filter_map(|hit| hit.get("collider")?.try_to().ok()).collect()
        } else {
            let ends = [feet + Vec3::Y * 0.3, feet - Vec3::Y * 0.5];
            vec![find(self.cast(ends[0], ends[1], u32::MAX, |_, ancestry| ancestry.contains(&body))?.collider?)?]
        };
        let floors = floors.into_iter().filter(|floor| ancestry(floor.clone()).all(|node| node.instance_id() != body));
        let marked = floors.flat_map(ancestry).find(|node| node.has_meta(FOOTSTEPS))?;
        marked.get_meta(FOOTSTEPS).try_to_relaxed().ok().filter(|factor| (0.0..1e3).contains(factor))
    }

    /// Where a ray first meets something other than a character, a door, one of `others`, or the `source` of a noise.
    pub fn sound_blocker(
        &mut self,
        from: Vec3,
        to: Vec3,
        mask: u32,
        source: Option<InstanceId>,
        others: &HashSet<InstanceId>,
    ) -> Option<Vec3> {
        let hit = self.cast(from, to, mask, |kind, ancestry| {
            matches!(kind, ColliderKind::Character | ColliderKind::Door)
                || Some(ancestry[0]) == source
                || others.contains(&ancestry[0])
        })?;
        let point = self.position(&hit)?;
        // A flat world has no heights, and the caller's is kept.
        Some(if self.world.dimension() == Dimension::Two { point.with_y(from.y.midpoint(to.y)) } else { point })
    }

    pub(super) fn position(&self, hit: &RayHit) -> Option<Vec3> {
        self.world.dimension().point(&hit.details.get(&self.position_key)?)
    }

    /// Has rays meet areas too, and the shapes that they start in, or stop.
    pub(super) fn set_hits_everything(&mut self, is_on: bool) {
        either!(&mut self.caster, (_, query) => {
            query.set_collide_with_areas(is_on);
            query.set_hit_from_inside(is_on);
        });
    }

    pub(super) fn cast(
        &mut self,
        from: Vec3,
        to: Vec3,
        mask: u32,
        mut ignores: impl FnMut(ColliderKind, &[InstanceId]) -> bool,
    ) -> Option<RayHit> {
        self.state();
        either!(&mut self.caster, (state, query) => {
            let ends = [from, to].map(vector::<Vector>);
            let state = state.as_ref().filter(|_| ends[0] != ends[1])?;
            if std::mem::replace(&mut self.mask, mask) != mask {
                query.set_collision_mask(mask);
            }
            let mut ignored: Vec<Rid> = Vec::new();
            let hit = loop {
                let Some(details) = direct::intersect_ray::<SpatialNode>(state, query, ends) else { break None };
                let Some(collider) = details.get(&self.collider_key) else { break None };
                let collider = collider.try_to().ok().and_then(InstanceId::try_from_i64);
                let known = collider.map(|id| &*self.colliders.entry(id).or_insert_with(|| classify(id)));
                if ignored.len() == MAX_IGNORED || !known.is_some_and(|(kind, ancestry)| ignores(*kind, ancestry)) {
                    break Some(RayHit { collider, details });
                }
                ignored.push(details.get("rid").and_then(|rid| rid.try_to().ok()).unwrap_or(Rid::Invalid));
                query.set_exclude(&Array::from(&ignored[..]));
            };
            if !ignored.is_empty() {
                query.set_exclude(&Array::new());
            }
            hit
        })
    }
}

/// The static colliders of a space, other than these bodies.
pub struct StaticGeometry<'a>(pub &'a mut Space, pub &'a HashSet<InstanceId>);

impl StaticGeometry<'_> {
    /// Where a ray first hits static geometry, and which collider it hits.
    pub(super) fn raycast(&mut self, ends: [Vec3; 2], mask: u32) -> Option<(SurfaceHit, Option<InstanceId>)> {
        self.raycast_for(SweepKind::Static, ends, mask)
    }

    /// Where a ray first hits a collider of some kind, and which that is.
    pub fn raycast_for(
        &mut self,
        wanted: SweepKind,
        ends: [Vec3; 2],
        mask: u32,
    ) -> Option<(SurfaceHit, Option<InstanceId>)> {
        self.raycast_past(wanted, ends, mask, &[])
    }

    fn raycast_past(
        &mut self,
        wanted: SweepKind,
        [from, to]: [Vec3; 2],
        mask: u32,
        past: &[ObjectId],
    ) -> Option<(SurfaceHit, Option<InstanceId>)> {
        let Self(space, bodies) = self;
        let hit = space.cast(from, to, mask, |kind, ancestry| {
            !wanted.meets(kind, ancestry, bodies) || past.contains(&object_id(ancestry[0]))
        })?;
        let normal = hit.details.get(&space.normal_key)?;
        let normal = in_dimension!(space.world.dimension(), normal.try_to::<Vector>().ok()?.to_axes());
        Some((SurfaceHit { point: space.position(&hit)?, normal }, hit.collider))
    }

    /// The fraction of the way that a hull can move among colliders of some kind.
    pub fn sweep_for(&mut self, wanted: SweepKind, hull: Hull, ends: [Vec3; 2], mask: u32) -> f32 {
        let Self(Space { sweepers, world, colliders, .. }, bodies) = self;
        sweepers[wanted as usize].get_or_insert_with(|| Sweeper::new(world)).sweep(hull, ends, mask, |id| {
            let (kind, ancestry) = colliders.entry(id).or_insert_with(|| classify(id));
            !wanted.meets(*kind, ancestry, bodies)
        })
    }
}

impl StaticColliders for StaticGeometry<'_> {
    fn is_moving_platform(&mut self, body: ObjectId) -> bool {
        let known = &mut self.0.moving_platforms;
        InstanceId::try_from_i64(body.0)
            .is_some_and(|body| known.contains(&body) || (super::platform::is_in_motion(body) && known.insert(body)))
    }

    fn ray_past(&mut self, ends: [Vec3; 2], mask: u32, past: &[ObjectId]) -> Option<(SurfaceHit, Option<ObjectId>)> {
        self.raycast_past(SweepKind::Static, ends, mask, past).map(|(hit, collider)| (hit, collider.map(object_id)))
    }

    fn sweep_past(&mut self, hull: Hull, ends: [Vec3; 2], mask: u32, past: &[ObjectId]) -> f32 {
        if past.is_empty() {
            return self.sweep(hull, ends, mask);
        }
        let Self(Space { platform_sweeper, world, colliders, .. }, bodies) = self;
        let (sweeper, passed) = platform_sweeper.get_or_insert_with(|| (Sweeper::new(world), Vec::new()));
        if passed != past {
            *passed = past.to_vec();
            sweeper.clear_collider_cache();
        }
        sweeper.sweep(hull, ends, mask, |id| {
            let (kind, ancestry) = colliders.entry(id).or_insert_with(|| classify(id));
            past.contains(&object_id(id)) || !SweepKind::Static.meets(*kind, ancestry, bodies)
        })
    }

    fn ray(&mut self, ends: [Vec3; 2], mask: u32) -> Option<SurfaceHit> {
        self.raycast(ends, mask).map(|(contact, _)| contact)
    }

    fn sweep(&mut self, hull: Hull, ends: [Vec3; 2], mask: u32) -> f32 {
        self.sweep_for(SweepKind::Static, hull, ends, mask)
    }
}

fn classify(collider: InstanceId) -> (ColliderKind, Vec<InstanceId>) {
    let Some(node) = find::<Node>(collider) else { return (ColliderKind::Static, vec![collider]) };
    let ids: Vec<_> = ancestry(node.clone()).map(|node| node.instance_id_unchecked()).collect();
    let kind = match ancestry(node.clone()).any(|node| Character::new(node).is_some()) {
        _ if super::moving_part::has_door_body(&ids) => ColliderKind::Door,
        true => ColliderKind::Character,
        false if Rigid::new(node).is_some() => ColliderKind::Rigid,
        false => ColliderKind::Static,
    };
    (kind, ids)
}
