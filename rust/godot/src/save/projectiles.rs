//! Saves the projectiles that a ready-made enemy has in the air.

use glam::Vec3;
use wary_core::save::schema::{self, Vector};

use super::matching::ResolvedNodes;
use super::node_table::NodeTableBuilder;
use crate::bridge::{AgentHandle, ProjectileState, component_state};
use crate::support::check;

pub(super) fn save(handle: &AgentHandle, table: &mut NodeTableBuilder) -> Vec<schema::Projectile> {
    let in_flight = component_state::enemy(handle).map(|enemy| enemy.dyn_bind().projectiles());
    let save = |ProjectileState { position, velocity, damage, age, target }| schema::Projectile {
        position: Vector(position.into()),
        velocity: Vector(velocity.into()),
        damage,
        age,
        target: target.and_then(|target| table.add(target)),
    };
    in_flight.into_iter().flatten().map(save).collect()
}

/// Those that the enemy has fired since the save are gone, and those of the save fly on.
pub(super) fn load(handle: &AgentHandle, saved: &[schema::Projectile], nodes: &ResolvedNodes) {
    let load = |saved: &schema::Projectile| ProjectileState {
        position: Vec3::from(saved.position.0),
        velocity: Vec3::from(saved.velocity.0),
        damage: saved.damage.max(0.0),
        age: saved.age.max(0.0),
        target: saved.target.and_then(|id| nodes.get(id)).map(|node| node.instance_id()),
    };
    let usable = saved.iter().map(load).filter(|it| check::is_usable(it.position) && check::is_usable(it.velocity));
    if let Some(mut enemy) = component_state::enemy(handle) {
        enemy.dyn_bind_mut().set_projectiles(usable.collect());
    }
}
