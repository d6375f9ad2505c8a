//! What a ready-made enemy's attacks do: a blow, a ray or a projectile.

use glam::Vec3;
use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::enemy_state::health_of;
use super::flight::Flight;
use super::health::WaryHealth;
use crate::bridge::{ComponentLink, ProjectileState, owners};
use crate::engine::{Dimension, Space, Spatial, WorldRef};
use crate::support::{check, report};
use crate::{bridge, engine};

/// `WaryProjectile3D` or `WaryProjectile2D`.
pub(super) trait ProjectileNode {
    /// None before it is fired, and once it has ended.
    fn flight(&self) -> Option<&Flight>;

    fn launch(&mut self, flight: Flight);
}

/// An attack, as the game's handlers have left it.
pub(super) struct Shot {
    pub target: Option<InstanceId>,
    pub origin: Vec3,
    pub direction: Vec3,
    pub aim: Vec3,
    pub damage: f32,
    pub is_melee: bool,
}

/// An enemy's projectile scene, and those that it has in the air.
#[derive(Default)]
pub(super) struct Weapon {
    /// None unless the scene is a usable one.
    scene: Option<Gd<PackedScene>>,
    fired: Vec<InstanceId>,
}

impl Weapon {
    /// Takes a scene, and returns its projectile's speed and gravity. One of the wrong kind is reported.
    pub fn load(
        &mut self,
        scene: Option<&Gd<PackedScene>>,
        enemy: InstanceId,
        dimension: Dimension,
    ) -> Option<[f32; 2]> {
        let settings = scene.and_then(|scene| read_scene(scene, enemy, dimension));
        self.scene = scene.filter(|_| settings.is_some()).cloned();
        settings
    }

    pub fn scene(&self) -> Option<Gd<PackedScene>> {
        self.scene.clone()
    }

    pub fn note_fired(&mut self, projectile: InstanceId) {
        self.fired.retain(|id| id.lookup_validity());
        self.fired.push(projectile);
    }

    pub fn in_flight(&self) -> Vec<ProjectileState> {
        let nodes = self.fired.iter().filter_map(|&id| bridge::with_trait::<dyn ProjectileNode>(&engine::find(id)?));
        nodes.filter_map(|node| Some(node.dyn_bind().flight()?.state())).collect()
    }

    /// Frees all that are in the air.
    pub fn recall(&mut self) {
        for mut node in self.fired.drain(..).filter_map(engine::find::<Node>) {
            node.set_physics_process_internal(false);
            node.queue_free();
        }
    }
}

/// The speed and gravity of a scene's projectile. None, with an error on the enemy, if its root is not one.
pub(super) fn read_scene(scene: &Gd<PackedScene>, enemy: InstanceId, dimension: Dimension) -> Option<[f32; 2]> {
    let (root, suffix) = (scene.can_instantiate().then(|| scene.instantiate()).flatten(), dimension.suffix());
    let number = |root: &Gd<Node>, property| root.get(property).try_to::<f32>().ok();
    let usable = root.as_ref().filter(|root| root.is_class(&format!("WaryProjectile{suffix}")));
    let settings = usable.and_then(|root| Some([number(root, "speed")?, number(root, "gravity")?]));
    if settings.is_none() {
        let found =
            root.as_ref().map_or("is an empty scene".into(), |root| format!("has a {} as its root", root.get_class()));
        let problem = format!(
            "its projectile {found}, so it shoots rays instead. Make that scene's root a WaryProjectile{suffix}, or use one from addons/wary/projectiles."
        );
        report::error(enemy, &problem);
    }
    if let Some(root) = root {
        root.free();
    }
    settings
}

/// Deals a blow or a ray's damage. It runs the game's code.
pub(super) fn strike(shooter: &Gd<Node>, link: &ComponentLink, shot: &Shot) {
    let Some(target) = shot.target else { return };
    let end = shot.origin + shot.direction * (2.0 * shot.origin.distance(shot.aim) + 1.0);
    let is_hit = |world| {
        let (mask, own) = (link.read(|agent| agent.config().weapon().mask), shooter.instance_id());
        let impact = Space::new(world).trace_shot([shot.origin, end], mask, &[target], |id| id == own || is_agent(id));
        impact.is_some_and(|impact| impact.victim.is_some())
    };
    let is_usable = check::is_usable(shot.origin) && check::is_usable(end);
    if shot.is_melee || (is_usable && WorldRef::around(shooter).is_some_and(is_hit)) {
        hurt(target, shot.damage, shooter.instance_id());
    }
}

/// The state of a projectile that is fired as this shot.
pub(super) fn muzzle_state(link: &ComponentLink, shot: &Shot) -> Option<ProjectileState> {
    let speed = link.read(|agent| agent.config().projectile)?.speed;
    let velocity = shot.direction.try_normalize()? * speed;
    let state = ProjectileState { position: shot.origin, velocity, damage: shot.damage, age: 0.0, target: shot.target };
    check::is_usable(shot.origin).then_some(state)
}

/// Puts a projectile beside its shooter in the tree. It runs the game's code.
pub(super) fn launch(
    scene: &Gd<PackedScene>,
    shooter: &Gd<Node>,
    link: &ComponentLink,
    state: ProjectileState,
    deals_damage: bool,
) -> Option<InstanceId> {
    let (mut parent, flight) = (shooter.get_parent()?, Flight::new(shooter, link, state, deals_damage)?);
    let mut node = scene.instantiate()?;
    let (id, transform) = (node.instance_id(), flight.transform());
    let Some(mut projectile) = bridge::with_trait::<dyn ProjectileNode>(&node) else {
        node.free();
        return None;
    };
    projectile.dyn_bind_mut().launch(flight);
    node.set("top_level", &true.to_variant());
    Spatial::new(node.clone())?.place(transform);
    // Internal, so that a game that lists its enemies' parent's children does not find bullets among them.
    parent.add_child_ex(&node).internal(InternalMode::BACK).done();
    Some(id)
}

pub(super) fn hurt(victim: InstanceId, damage: f32, shooter: InstanceId) {
    if let Some(health) = health_of(victim) {
        WaryHealth::apply_damage(health, damage.into(), engine::find(shooter));
    }
}

/// Whether a node is an agent's body, which shots pass through as they do through characters.
pub(super) fn is_agent(node: InstanceId) -> bool {
    owners::handle_of(node).is_some_and(|handle| handle.body() == Some(node))
}
