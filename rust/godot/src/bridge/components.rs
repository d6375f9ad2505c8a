//! The nodes that make up one agent, and the properties that they have set.

use godot::prelude::*;
use wary_core::agent::{Component, ComponentSet};
use wary_core::locomotion::{Facing, Movement};

/// Which body an agent node controls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Possession {
    #[default]
    Parent,
    Body(InstanceId),
    Nothing,
}

/// An agent's role in a multiplayer game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NetRole {
    /// Simulated here, and not replicated.
    #[default]
    Local,
    /// Simulated here, and replicated to the peers that ask for it.
    Authority,
    /// Simulated by the peer with this id.
    Proxy(i32),
}

/// The properties of an agent node.
#[derive(Clone, Copy, Debug)]
pub struct AgentProperties {
    pub possession: Possession,
    pub route: Option<InstanceId>,
    pub routine: Option<InstanceId>,
    pub graph: Option<InstanceId>,
    pub active: bool,
    pub movement: Movement,
    pub facing: Facing,
    pub flip_node: Option<InstanceId>,
    pub use_model_front: bool,
    pub physics_range: f32,
    /// The speed and the gravity of a ready-made enemy's projectile.
    pub projectile: Option<[f32; 2]>,
}

impl Default for AgentProperties {
    fn default() -> Self {
        Self {
            possession: Possession::Parent,
            route: None,
            routine: None,
            graph: None,
            facing: Facing::default(),
            flip_node: None,
            active: true,
            movement: Movement::default(),
            use_model_front: false,
            physics_range: 0.0,
            projectile: None,
        }
    }
}

impl AgentProperties {
    /// A body that is seen from the side, or that has a node to mirror, flips in place of turning.
    pub fn facing_of(&self, is_side_on: bool) -> Facing {
        if self.facing == Facing::Turn && (is_side_on || self.flip_node.is_some()) { Facing::Flip } else { self.facing }
    }
}

/// What one node contributes to its agent.
#[derive(Clone, Copy, Debug)]
pub struct ComponentInfo {
    pub component: Component,
    pub node: InstanceId,
    pub profile: Option<InstanceId>,
    /// A blackboard's plan, an active tree runner's tree, or a variant selector's variant.
    pub document: Option<InstanceId>,
    /// Whether a tree runner restarts its tree when that ends.
    pub repeats: bool,
    /// Whether a tree runner is updated outside the physics tick.
    pub has_own_clock: bool,
    /// Whether a health node is at 0.
    pub is_dead: bool,
}

impl ComponentInfo {
    /// For a node whose properties are at their defaults.
    pub fn new(component: Component, node: InstanceId) -> Self {
        Self { component, node, profile: None, document: None, repeats: true, has_own_clock: false, is_dead: false }
    }
}

/// A copy of what an agent's nodes have set, which can be read without borrowing any node.
#[derive(Clone, Debug, Default)]
pub struct Components {
    /// The agent node, if there is one, comes first.
    infos: Vec<ComponentInfo>,
    properties: AgentProperties,
    /// Whether the agent is inactive, dead or has no body.
    is_disabled: bool,
    net_role: NetRole,
    /// The multiplayer authority of the lead node, as last seen.
    authority: i32,
}

impl Components {
    /// Every node, the lead node first.
    pub fn iter(&self) -> impl Iterator<Item = &ComponentInfo> {
        self.infos.iter()
    }

    /// The lead node: the agent node, or else the first component node.
    pub fn lead(&self) -> Option<&ComponentInfo> {
        self.infos.first()
    }

    /// The entry for one component.
    pub fn get(&self, component: Component) -> Option<&ComponentInfo> {
        self.infos.iter().find(|info| info.component == component)
    }

    /// The node for one component.
    pub fn node(&self, component: Component) -> Option<InstanceId> {
        self.get(component).map(|info| info.node)
    }

    /// The components that have nodes.
    pub fn component_set(&self) -> ComponentSet {
        self.infos.iter().map(|info| info.component).collect()
    }

    /// The variant that the selector has drawn.
    pub fn variant(&self) -> Option<InstanceId> {
        self.get(Component::VariantSelector)?.document
    }

    /// Whether there is a health node, and it is at 0.
    pub fn is_dead(&self) -> bool {
        self.get(Component::Health).is_some_and(|health| health.is_dead)
    }

    /// The body's one profile: the agent node's, or else the first that a component has.
    pub fn profile(&self) -> Option<InstanceId> {
        self.infos.iter().find_map(|info| info.profile)
    }

    /// The agent node's properties.
    pub fn properties(&self) -> AgentProperties {
        self.properties
    }

    /// Whether the agent is inactive, dead or has no body.
    pub fn is_disabled(&self) -> bool {
        self.is_disabled
    }

    /// The agent's role in a multiplayer game.
    pub fn net_role(&self) -> NetRole {
        self.net_role
    }

    /// The multiplayer authority of the lead node, as last seen.
    pub fn authority(&self) -> i32 {
        self.authority
    }

    /// Adds a node, or replaces the entry for its component.
    pub(super) fn insert(&mut self, info: ComponentInfo) {
        match self.infos.iter().position(|other| other.component == info.component) {
            Some(index) => self.infos[index] = info,
            None => {
                self.infos.reserve_exact(1);
                self.infos.insert(if info.component == Component::Agent { 0 } else { self.infos.len() }, info);
            }
        }
    }

    pub(super) fn retain(&mut self, keep: impl FnMut(&ComponentInfo) -> bool) {
        self.infos.retain(keep);
    }

    pub(super) fn properties_mut(&mut self) -> &mut AgentProperties {
        &mut self.properties
    }

    /// Returns whether that is a change.
    pub(super) fn set_disabled(&mut self, is_disabled: bool) -> bool {
        std::mem::replace(&mut self.is_disabled, is_disabled) != is_disabled
    }

    pub(super) fn set_net_role(&mut self, role: NetRole, authority: i32) {
        self.net_role = role;
        self.authority = authority;
    }

    /// Applies the properties that a ready-made enemy will pass to its agent node when the game starts.
    pub(super) fn apply_enemy_properties(&mut self, enemy: &Gd<Node>) {
        let given = |property| enemy.get(property).object_id();
        if let Some(lead) = self.infos.first_mut() {
            lead.profile = given("profile").or(lead.profile);
        }
        self.properties.route = given("patrol_path").or(self.properties.route);
        self.properties.routine = given("routine").or(self.properties.routine);
        self.properties.graph = given("waypoint_graph").or(self.properties.graph);
        self.properties.flip_node = given("flip_node").or(self.properties.flip_node);
    }
}
