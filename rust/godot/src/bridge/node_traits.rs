//! What the lower modules need from the node classes, which implement these traits with `#[godot_dyn]`.
//!
//! A node is borrowed during a trait call, so these methods emit no signals. The caller emits them afterwards, when a
//! handler is free to call the node or to delete it.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wary_core::agent::smart_object::{AlarmPhase, SmartObject};
use wary_core::nav::graph::WaypointGraph;
use wary_core::nav::passages::PassageProblem;
use wary_core::perception::ZoneRules;

use super::component_link::ComponentLink;
use super::passages::{PassageEffects, PassageRecord};
use super::routes::PatrolSettings;
use super::smart_objects::ObjectRecord;
use super::target_handle::TargetHandle;
use super::world_object::WorldObjectData;
use crate::assets::WaryVariant;
use crate::support::Guarded;

/// A node that represents one component of an agent.
pub trait Linked {
    /// The node's link to its agent.
    fn link(&self) -> &ComponentLink;
}

/// `WaryAgent3D` or `WaryAgent2D`.
pub trait AgentNode: Linked {}

/// Any linked node other than an agent node.
pub trait ComponentNode: Linked {}

/// `WaryTreeRunner`, whose children belong to its agent rather than to the body's.
pub trait TreeRunnerNode: Linked {}

/// `WaryHealth`.
pub trait HealthNode {
    /// The current and the maximum health.
    fn amounts(&self) -> [f64; 2];
    /// Overwrites both amounts. Returns whether that killed the body.
    fn set_amounts(&mut self, amounts: [f64; 2]) -> bool;
    /// Heals by a fraction of the maximum health. Returns the amount gained.
    fn heal_fraction(&mut self, fraction: f32) -> f64;
}

/// `WaryVariantSelector`.
pub trait VariantSelectorNode: Linked {
    /// The variants that it draws from.
    fn candidates(&self) -> &Array<Option<Gd<WaryVariant>>>;
    /// The selected variant.
    fn selected(&self) -> Option<Gd<WaryVariant>>;
    /// Whether a selection has been made, even an empty one.
    fn has_selected(&self) -> bool;
    /// Selects the candidate with this index, or no variant.
    fn select(&mut self, index: Option<usize>);
    /// Selects a candidate at random, by weight.
    fn select_random(&mut self);
}

/// `WaryEnemy3D` or `WaryEnemy2D`.
pub trait EnemyNode {
    /// Updates the body's collision and corpse timer from its health.
    fn sync_death(&mut self);
    /// Updates its `patrol_path` and `waypoint_graph` properties, without passing them on to its agent node.
    fn set_navigation_nodes(&mut self, route: Option<InstanceId>, graph: Option<InstanceId>);
    /// Gives the children that it supplied the body's multiplayer authority.
    fn sync_authority(&self);

    /// The projectiles that it has in the air.
    fn projectiles(&self) -> Vec<ProjectileState>;

    /// Replaces those at the end of the frame.
    fn set_projectiles(&mut self, projectiles: Vec<ProjectileState>);
}

/// A projectile in flight, as far as a save needs it.
#[derive(Clone, Copy)]
pub struct ProjectileState {
    pub position: Vec3,
    pub velocity: Vec3,
    pub damage: f32,
    /// The seconds since it was fired.
    pub age: f32,
    /// Whom it was fired at.
    pub target: Option<InstanceId>,
}

/// `WaryPatrolPath3D` or `WaryPatrolPath2D`.
pub trait PatrolPathNode {
    /// The path's properties, apart from its curve.
    fn patrol_settings(&self) -> PatrolSettings;
}

/// `WaryWaypointGraph3D` or `WaryWaypointGraph2D`.
pub trait WaypointGraphNode {
    /// The graph in the form that agents travel. None if the node is outside the tree.
    fn waypoint_graph(&mut self) -> Option<Arc<WaypointGraph>>;
}

/// A node that belongs to the level rather than to an agent, such as a volume or evidence.
pub trait WorldObjectNode {
    /// What the simulation should now hold for this node, which is in the tree.
    fn world_object(&mut self) -> WorldObjectData;
}

/// A door, a ladder or a lift.
pub trait PassageNode {
    /// Its state.
    fn passage_mut(&mut self) -> &mut PassageRecord;
    /// Whether it is locked or not enabled.
    fn is_barred(&self) -> bool;
    /// Locks or unlocks a door, or disables or enables a ladder or a lift.
    fn set_barred(&mut self, is_barred: bool);
    /// What its body and its signals must show of the changes to its state since the last call.
    fn effects(&mut self) -> PassageEffects;
    /// The two places that it joins, if it is a ladder or a lift.
    fn ends(&self) -> Option<[Vec3; 2]> {
        None
    }
    /// The warning for a problem that the simulation has found.
    fn describe(&self, problem: PassageProblem) -> String;
}

/// A smart object, a hiding place or an alarm.
pub trait SmartObjectNode {
    /// Its state.
    fn record_mut(&mut self) -> &mut ObjectRecord;
    /// Its `enabled` property.
    fn is_enabled(&self) -> bool;
    /// Sets that.
    fn enable(&mut self, is_enabled: bool);
    /// What its users play, which may be empty.
    fn animation(&self) -> StringName;
    /// Its settings, without its tree and its routes. None outside the tree.
    fn describe(&self) -> Option<SmartObject>;
    /// What a phase does to the level, if it is an alarm.
    fn phase_effects(&self, _phase: AlarmPhase) -> PhaseEffects {
        PhaseEffects::default()
    }
}

/// What a phase of an alarm does to the level.
#[derive(Default)]
pub struct PhaseEffects {
    /// The doors that it locks.
    pub doors: Vec<InstanceId>,
    pub reinforcements: i64,
}

/// `WaryZone3D` or `WaryZone2D`.
pub trait ZoneNode {
    /// Who may be in it.
    fn rules(&self) -> ZoneRules;
    /// The same at its first tick, if it has had one.
    fn first_rules(&self) -> Option<ZoneRules>;
    /// Sets its properties.
    fn set_rules(&mut self, rules: ZoneRules);
}

/// `WaryTarget3D` or `WaryTarget2D`.
pub trait TargetNode {
    /// The handle through which it reaches its world.
    fn handle(&self) -> Arc<TargetHandle>;
}

/// Evidence or a door, which a smart object under it puts right.
pub trait RestorableNode {
    /// Puts it right, unless the use that did so is not `is_first_hand`. Returns the signal to emit with the user, if any.
    fn restore(&mut self, user: Option<InstanceId>, is_first_hand: bool) -> Option<&'static str>;
}

/// A world object that has the `noticed` signal.
pub trait EvidenceNode {}

/// The node as a trait object, if its class implements that trait.
pub fn with_trait<D: ?Sized + 'static>(node: &Gd<Node>) -> Option<DynGd<Node, D>> {
    // godot-rust panics if two threads read its table of traits at once.
    static LOOKUP: Guarded<()> = Guarded::new(());
    LOOKUP.with_engine(|()| node.clone().try_dynify().ok())
}

fn link_as<D: Linked + ?Sized + 'static>(node: &Gd<Node>) -> Option<ComponentLink> {
    Some(with_trait::<D>(node)?.dyn_bind().link().clone())
}

/// The link of an agent node.
pub fn agent_link(node: &Gd<Node>) -> Option<ComponentLink> {
    link_as::<dyn AgentNode>(node)
}

/// The link of a component node.
pub fn component_link(node: &Gd<Node>) -> Option<ComponentLink> {
    link_as::<dyn ComponentNode>(node)
}

/// The link of a tree runner.
pub fn tree_runner_link(node: &Gd<Node>) -> Option<ComponentLink> {
    link_as::<dyn TreeRunnerNode>(node)
}

/// The link of an agent node or a component node.
pub fn any_link(node: &Gd<Node>) -> Option<ComponentLink> {
    agent_link(node).or_else(|| component_link(node))
}

/// The handle of a target node.
pub fn target_handle(node: &Gd<Node>) -> Option<Arc<TargetHandle>> {
    Some(with_trait::<dyn TargetNode>(node)?.dyn_bind().handle())
}

/// The node with this id, if it is a zone.
pub fn zone_node(id: InstanceId) -> Option<DynGd<Node, dyn ZoneNode>> {
    with_trait(&crate::engine::find(id)?)
}

/// Whether a node is a ready-made enemy.
pub fn is_enemy(node: &Gd<Node>) -> bool {
    with_trait::<dyn EnemyNode>(node).is_some()
}

/// Whether a node is an evidence node.
pub fn is_evidence(node: &Gd<Node>) -> bool {
    with_trait::<dyn EvidenceNode>(node).is_some()
}

/// Whether a node is evidence or a door.
pub fn is_restorable(node: &Gd<Node>) -> bool {
    with_trait::<dyn RestorableNode>(node).is_some()
}

/// If the node's parent is a ready-made enemy, gives the children that the enemy supplied its multiplayer authority.
pub fn sync_enemy_authority(agent_node: &Gd<Node>) {
    if let Some(enemy) = agent_node.get_parent().as_ref().and_then(with_trait::<dyn EnemyNode>) {
        enemy.dyn_bind().sync_authority();
    }
}
