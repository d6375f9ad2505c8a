//! The flight of a projectile, shared by its 2D and 3D classes.

use glam::Vec3;
use godot::prelude::*;
use wary_core::base::{Name, ObjectId};

use super::weapon::{hurt, is_agent};
use crate::bridge::{ComponentLink, ProjectileState};
use crate::engine::{Dimension, Space, WorldRef};
use crate::support::settings;
use crate::{bridge, engine};

/// A blast starts this far back from the wall that the projectile has met.
const BLAST_CLEARANCE: f32 = 0.1;

/// A projectile in the air.
pub(super) struct Flight {
    state: ProjectileState,
    gravity: Vec3,
    mask: u32,
    shooter: InstanceId,
    faction: Name,
    deals_damage: bool,
    space: Space,
}

impl Flight {
    /// None if the shooter is in no world.
    pub fn new(shooter: &Gd<Node>, link: &ComponentLink, state: ProjectileState, deals_damage: bool) -> Option<Self> {
        let (weapon, faction) = link.read(|agent| (agent.config().weapon(), agent.profile().faction.clone()));
        let gravity = weapon.projectile.map_or(Vec3::ZERO, |projectile| projectile.gravity);
        let space = Space::new(WorldRef::around(shooter)?);
        Some(Self { state, gravity, mask: weapon.mask, shooter: shooter.instance_id(), faction, deals_damage, space })
    }

    pub fn state(&self) -> ProjectileState {
        self.state
    }

    pub fn velocity(&self) -> Vec3 {
        self.state.velocity
    }

    pub fn shooter(&self) -> InstanceId {
        self.shooter
    }

    pub fn age(&self) -> f32 {
        self.state.age
    }

    /// Where it is, and which way it points.
    pub fn transform(&self) -> (Vec3, Vec3) {
        (self.state.position, self.state.velocity.normalize_or(Vec3::NEG_Z))
    }

    /// Flies on for a tick, and returns how it ends if it has met something.
    pub fn advance(&mut self, delta: f32, blast_radius: f32) -> Option<Landing> {
        let (from, step) = (self.state.position, (self.state.velocity + self.gravity * delta / 2.0) * delta);
        self.state.position += step;
        self.state.velocity += self.gravity * delta;
        self.state.age += delta;

        let near = self.victims_near(from, step.length() + 1.0);
        let victims = Vec::from_iter(near.iter().map(|&(id, _)| id));
        let shooter = self.shooter;
        let is_passed = |id| id == shooter || is_agent(id);
        let impact = self.space.trace_shot([from, self.state.position], self.mask, &victims, is_passed)?;
        self.state.position = impact.point;

        let mut hurt = Vec::from_iter(impact.victim);
        let centre = impact.point - step.normalize_or_zero() * BLAST_CLEARANCE;
        for (victim, chest) in self.victims_near(centre, blast_radius).into_iter().filter(|_| blast_radius > 0.0) {
            let end = centre.move_towards(chest, blast_radius);
            let reached = self.space.trace_shot([centre, end], self.mask, &[victim], is_passed);
            if reached.map_or(end == chest, |it| it.victim.is_some()) && !hurt.contains(&victim) {
                hurt.push(victim);
            }
        }
        hurt.retain(|_| self.deals_damage);
        let dimension = self.space.world().dimension();
        Some(Landing {
            point: impact.point,
            collider: impact.collider,
            dimension,
            hurt,
            damage: self.state.damage,
            shooter,
        })
    }

    /// Those whom it may hurt, with their chests. Whoever it was fired at need not have a target node.
    fn victims_near(&self, place: Vec3, radius: f32) -> Vec<(InstanceId, Vec3)> {
        let (rules, side) = (settings::rules(), (&*self.faction, self.state.target.map(engine::object_id)));
        let simulation = bridge::simulation_of(self.space.world().id());
        let found =
            simulation.map(|(it, _)| it.with(|simulation| simulation.victims_near(place, radius, side, &rules)));
        let id = |(body, chest): (ObjectId, Vec3)| Some((InstanceId::try_from_i64(body.0)?, chest));
        let mut victims: Vec<_> = found.into_iter().flatten().filter_map(id).collect();
        let unlisted = self.state.target.filter(|&target| victims.iter().all(|&(id, _)| id != target));
        let unlisted = unlisted.and_then(|target| Some((target, engine::locate(target)?)));
        victims.extend(unlisted.filter(|(_, origin)| origin.distance(place) <= radius + 2.0));
        victims
    }
}

/// The end of a flight.
pub(super) struct Landing {
    point: Vec3,
    collider: Option<InstanceId>,
    dimension: Dimension,
    hurt: Vec<InstanceId>,
    damage: f32,
    shooter: InstanceId,
}

impl Landing {
    /// Deals its damage and emits the projectile's `hit`, later in this frame.
    pub fn finish_later(self, projectile: InstanceId) {
        let finish = move |_: &[&Variant]| {
            for &victim in &self.hurt {
                hurt(victim, self.damage, self.shooter);
            }
            let collider = self.collider.and_then(engine::find::<Node>);
            engine::emit_signal(projectile, "hit", &[collider.to_variant(), self.dimension.variant(self.point)]);
        };
        Callable::from_sync_fn("wary_hit", finish).call_deferred(&[]);
    }
}
