//! Builds an agent's configuration from the arrangement of its nodes, and reports what is wrong with that.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wary_core::agent::{Agent, AgentConfig, Component};
use wary_core::blackboard::Declaration;
use wary_core::config::profile::Profile;
use wary_core::config::weapon::Ballistics;
use wary_core::locomotion::patrol::Route;
use wary_core::locomotion::{Facing, Movement};
use wary_core::nav::graph::{GraphLimits, WaypointGraph};

use super::agent_handle::AgentHandle;
use super::components::{AgentProperties, ComponentInfo, Components, NetRole, Possession};
use super::node_traits::WaypointGraphNode;
use super::routines::GuardRoutine;
use super::{node_traits, owners, routines};
use crate::assets::{WaryProfile, WaryVariant, compile_cache};
use crate::engine;
use crate::engine::{Body, BodyKind, Character, Dimension, Mirror, Spatial, WorldRef};
use crate::support::report;

pub struct AgentLayout {
    components: Components,
    /// The agent node, or else the first component node.
    lead: Gd<Node>,
    host: Option<Gd<Node>>,
    /// Whether another agent node already possesses the body.
    is_duplicate: bool,
    is_unconscious: bool,
}

impl AgentLayout {
    /// None if none of the agent's nodes is in the tree.
    pub fn of(handle: &Arc<AgentHandle>) -> Option<Self> {
        let in_tree = |id| engine::find::<Node>(id).filter(|node| node.is_inside_tree());
        let mut components = handle.components(Components::clone);
        components.retain(|info| in_tree(info.node).is_some());
        let first = components.lead()?;
        let lead = in_tree(first.node)?;
        let is_agent = first.component == Component::Agent;
        let host = if is_agent { handle.body().and_then(engine::find) } else { owners::host_of(&lead) };
        let is_taken =
            |host: &Gd<Node>| owners::handle_of(host.instance_id()).is_some_and(|holder| !Arc::ptr_eq(&holder, handle));
        let is_duplicate = is_agent && host.as_ref().is_some_and(is_taken);
        Some(Self { is_duplicate, is_unconscious: handle.read(Agent::is_unconscious), components, lead, host })
    }

    /// The layout that an agent node or a ready-made enemy will have when the game starts.
    pub fn before_start(node: &Gd<Node>) -> Option<Self> {
        let enemy = Some(node.clone())
            .filter(node_traits::is_enemy)
            .or_else(|| node.get_parent().filter(node_traits::is_enemy));
        let agent = node_traits::agent_link(node)
            .or_else(|| node.get_children().iter_shared().find_map(|child| node_traits::agent_link(&child)));
        let layout = agent.and_then(|agent| Self::of(&agent.handle()));
        let Some(enemy) = enemy.filter(|enemy| enemy.is_inside_tree()) else { return layout };
        let mut layout = layout.unwrap_or_else(|| {
            let mut components = owners::handle_of(enemy.instance_id())
                .map(|handle| handle.components(Components::clone))
                .unwrap_or_default();
            components.insert(ComponentInfo::new(Component::Agent, enemy.instance_id()));
            Self {
                components,
                lead: enemy.clone(),
                host: Some(enemy.clone()),
                is_duplicate: false,
                is_unconscious: false,
            }
        });
        layout.components.apply_enemy_properties(&enemy);
        Some(layout)
    }

    /// Like [`Self::before_start`], but also for a component node.
    pub fn in_editor(node: &Gd<Node>) -> Option<Self> {
        Self::before_start(node).or_else(|| {
            let layout = Self::of(&node_traits::component_link(node)?.handle())?;
            let enemy = engine::ancestry(node.clone()).find(node_traits::is_enemy);
            Self::before_start(&enemy.unwrap_or_else(|| layout.lead().clone())).or(Some(layout))
        })
    }

    /// Reads the agent's multiplayer role again.
    pub(super) fn refresh_net_role(&mut self, handle: &AgentHandle) {
        let (role, authority) = handle.components(|components| (components.net_role(), components.authority()));
        self.components.set_net_role(role, authority);
    }

    /// The agent node, or else the first component node.
    pub fn lead(&self) -> &Gd<Node> {
        &self.lead
    }

    /// Whether the agent is dead or unconscious.
    pub(super) fn is_down(&self) -> bool {
        self.components.is_dead() || self.is_unconscious
    }

    /// Whether the body is under another character.
    fn is_carried(&self) -> bool {
        self.host.as_ref().and_then(engine::carrier_of).is_some()
    }

    fn has_agent_node(&self) -> bool {
        self.components.node(Component::Agent).is_some()
    }

    /// Whether the body is one that the agent was given, and that is out of the tree for now.
    pub(super) fn awaits_body(&self) -> bool {
        self.host.as_ref().is_some_and(|host| !host.is_inside_tree())
    }

    /// The agent's 2D and 3D nodes, and then the host.
    fn spatial_nodes(&self) -> impl Iterator<Item = Spatial> {
        let own = self.components.iter().filter_map(|info| engine::find(info.node));
        own.chain(self.host.clone()).filter_map(Spatial::new)
    }

    fn dimension(&self) -> Dimension {
        self.spatial_nodes().next().map(|node| node.dimension()).unwrap_or_default()
    }

    /// A node of the other dimension, if the body has one.
    fn mismatched_node(&self) -> Option<Spatial> {
        let dimension = self.dimension();
        self.spatial_nodes().find(|node| node.dimension() != dimension)
    }

    /// The world that the agent belongs in.
    pub fn world(&self) -> Option<WorldRef> {
        WorldRef::of(self.host.as_ref().filter(|host| host.is_inside_tree()).unwrap_or(&self.lead), self.dimension())
    }

    /// The agent's patrol path, if it has a usable one.
    pub fn route(&self) -> Option<InstanceId> {
        self.unless_under_body("patrol_path", self.components.properties().route?)
    }

    /// The agent's routine. `read_route` reads the patrol paths that it names.
    pub fn routine(&self, mut read_route: impl FnMut(InstanceId) -> Option<Arc<Route>>) -> Option<GuardRoutine> {
        let resource = engine::find(self.components.properties().routine.filter(|_| self.has_agent_node())?)?;
        // A ready-made enemy passes its own routine on to its agent node.
        let is_enemys = |host: &Gd<Node>| node_traits::is_enemy(host) && host.get("routine").booleanize();
        let holder = self.host.clone().filter(is_enemys).unwrap_or_else(|| self.lead.clone());
        let style = WaryVariant::style(self.variant()).patrol;
        Some(routines::read(&resource, &holder, |path| read_route(path)?.styled(style)))
    }

    fn unless_under_body(&self, property: &str, node: InstanceId) -> Option<InstanceId> {
        self.components.node(Component::Agent)?;
        let is_carried =
            self.host.as_ref().zip(engine::find::<Node>(node)).is_some_and(|(body, node)| body.is_ancestor_of(&node));
        if is_carried && !Spatial::find(node).is_some_and(|node| node.is_top_level()) {
            report::error(
                self.lead.instance_id(),
                &format!(
                    "its {property} is under the body that it moves, and is ignored. Put the agent under the guard's body, and the {property} beside that body."
                ),
            );
            return None;
        }
        Some(node)
    }

    /// Whether the body is one that the agent was given, and not a node above it.
    pub(super) fn is_remote(&self) -> bool {
        self.has_agent_node() && self.components.properties().possession != Possession::Parent
    }

    pub(super) fn variant(&self) -> Option<InstanceId> {
        self.components.variant()
    }

    /// The body's profile resource.
    pub fn profile(&self) -> Option<InstanceId> {
        self.components.profile()
    }

    /// A component's node, and its plan or its tree.
    pub(super) fn component(&self, component: Component) -> Option<(InstanceId, Option<InstanceId>)> {
        self.components.get(component).map(|info| (info.node, info.document))
    }

    /// The keys that the blackboard's plan declares.
    pub(super) fn plan(&self) -> Vec<Declaration> {
        self.components
            .get(Component::Blackboard)
            .and_then(|blackboard| blackboard.document)
            .map(compile_cache::plan)
            .unwrap_or_default()
    }

    pub(super) fn has_documents(&self) -> bool {
        self.components.iter().any(|info| info.document.is_some())
            || self.profile().is_some_and(WaryProfile::has_behaviour)
    }

    pub(super) fn is_paused(&self) -> bool {
        !self.lead.can_process() || self.awaits_body() || matches!(self.components.net_role(), NetRole::Proxy(_))
    }

    /// The agent's random seed.
    pub fn seed(&self) -> u64 {
        engine::seed_of(&self.lead)
    }

    /// The agent's waypoint graph, if it has a usable one.
    pub fn graph(&self) -> Option<InstanceId> {
        self.unless_under_body("waypoint_graph", self.components.properties().graph?)
    }

    /// The profile's settings, with the variant applied.
    pub fn tuning(&self) -> Arc<Profile> {
        WaryProfile::resolve(self.profile(), self.variant()).0
    }

    /// Whether a 2D body is side-on. Top-down games often leave the default Grounded mode, so a navigation mesh
    /// overrides it.
    pub fn is_side_on(&self, has_navmesh: bool) -> bool {
        let is_grounded = self.host.as_ref().is_some_and(engine::may_be_side_on);
        let flies = self.tuning().can_fly && !self.is_down();
        is_grounded && self.has_agent_node() && (self.graph().is_some() || !has_navmesh) && !flies
    }

    /// The body, if it is a 2D or 3D node.
    pub fn body(&self, is_side_on: bool) -> Option<Body> {
        let host = self.host.clone().filter(|_| !self.is_duplicate && self.mismatched_node().is_none())?;
        let eye = self.components.node(Component::Perception).and_then(engine::find).and_then(Spatial::new);
        let mount = |eye: Spatial| {
            let parent = eye.node().get_parent();
            (eye, parent.is_some_and(|parent| parent == host || parent == self.lead))
        };
        let properties = if self.has_agent_node() { self.components.properties() } else { AgentProperties::default() };
        let mut body = match Spatial::new(host.clone()) {
            Some(node) => Body::new(node, eye.map(mount), properties.use_model_front, is_side_on),
            None => eye
                .filter(|_| !self.has_agent_node())
                .map(|eye| Body::new(eye.clone(), Some((eye, false)), false, false))?,
        };
        body.set_child(&self.lead);
        if !self.has_agent_node() && !engine::is_physics_body(&host) {
            body.shrink_to_eye();
        } else if properties.facing_of(is_side_on) != Facing::Turn {
            body.keep_upright(Spatial::new(self.lead.clone())?, self.mirror(&host, properties));
        }
        Some(body)
    }

    /// What is mirrored on a body that stays upright.
    fn mirror(&self, body: &Gd<Node>, properties: AgentProperties) -> Mirror {
        let lead = self.lead.instance_id();
        let sprites =
            || Spatial::new(body.clone()).map_or(Mirror::Nothing, |body| Mirror::sprites_of(&body, &self.lead));
        match (properties.flip_node.map(engine::find::<Node>), properties.facing) {
            (Some(Some(_)), Facing::Upright) => {
                report::warning(
                    lead,
                    "its facing is Upright, so its flip_node is not mirrored. Set facing to Flip, or clear flip_node.",
                );
                Mirror::Nothing
            }
            (Some(None), _) | (_, Facing::Upright) => Mirror::Nothing,
            (None, _) => sprites(),
            (Some(Some(node)), _) => {
                let Some(objection) = Mirror::objection(&node, body, &self.lead) else {
                    return Mirror::Branch(node.instance_id());
                };
                let problem = format!(
                    "its flip_node {objection}, so its sprites are flipped instead. Put the art in a Node{} beside the agent, and choose that.",
                    self.dimension().suffix()
                );
                report::error(lead, &problem);
                sprites()
            }
        }
    }

    /// The agent's waypoint graph, or else an empty one that allows only straight moves.
    pub fn waypoint_graph(&self, body: &Body) -> Arc<WaypointGraph> {
        let graph =
            self.graph().and_then(engine::find).as_ref().and_then(node_traits::with_trait::<dyn WaypointGraphNode>);
        graph.and_then(|mut graph| graph.dyn_bind_mut().waypoint_graph()).unwrap_or_else(|| {
            let limits = engine::default_limits(self.dimension());
            let mask = body.floor_mask().unwrap_or(limits.mask);
            let step_height = self.tuning().step_height;
            Arc::new(WaypointGraph::bare(GraphLimits { mask, step_height, ..limits }))
        })
    }

    /// Whether the agent may run. An agent needs a body.
    pub fn is_enabled(&self, body: Option<&Body>) -> bool {
        let properties = self.components.properties();
        let suffix = self.dimension().suffix();
        if let Some(mismatched_node) = self.mismatched_node() {
            let problem = format!(
                "it is on one body with {}, and 2D and 3D cannot be mixed, so it is disabled. Make them all 2D or all 3D.",
                report::describe(mismatched_node.id())
            );
            report::error(self.spatial_nodes().next().map_or(self.lead.instance_id(), |node| node.id()), &problem);
            return false;
        }
        let problem = match (&self.host, properties.possession) {
            _ if self.components.is_dead() => return false,
            _ if !self.has_agent_node() => return true,
            _ if body.is_some() => return properties.active,
            (None, Possession::Nothing) => return false,
            (None, _) => {
                "the body that it possessed has been freed, so it is disabled. Call unpossess() before freeing a body."
                    .into()
            }
            (Some(_), _) if self.is_duplicate => {
                "its body already has an agent, so this one is disabled. Remove one of them.".into()
            }
            (Some(host), _) => format!(
                "its body is a {}, so it is disabled. Make it the child of a Node{suffix}, usually a CharacterBody{suffix}.",
                host.get_class()
            ),
        };
        report::error(self.lead.instance_id(), &problem);
        false
    }

    /// The core's configuration for the agent.
    pub fn config(&self, body: Option<&Body>, route: Option<Arc<Route>>, has_navmesh: bool) -> AgentConfig {
        let profile = self.profile();
        for info in self.components.iter().filter(|info| info.profile.is_some() && info.profile != profile) {
            report::warning(
                info.node,
                "its profile is not used, because a body has one profile and another node gives it. Clear this one.",
            );
        }
        let (profile, chart) = WaryProfile::resolve(profile, self.variant());
        let style = WaryVariant::style(self.variant());
        let runner = self.components.get(Component::TreeRunner);
        // Seen from above, everything flies, and a navmesh still serves.
        let flies = profile.can_fly && (self.dimension() == Dimension::Three || !has_navmesh);
        let needs_graph =
            |body: &&Body| self.has_agent_node() && (self.graph().is_some() || flies || body.shape().is_side_on);
        self.check_up_direction(body);
        // Seen from above, nothing falls.
        let down = match self.dimension() {
            Dimension::Three => Vec3::NEG_Y,
            Dimension::Two if flies || body.is_some_and(|body| body.shape().is_side_on) => Vec3::Z,
            Dimension::Two => Vec3::ZERO,
        };
        let ballistics =
            |[speed, gravity]: [f32; 2]| Ballistics { speed, gravity: down * gravity, lead: profile.aim_lead };
        AgentConfig {
            projectile: self.components.properties().projectile.map(ballistics),
            is_held: !self.components.properties().active || body.is_none() || (self.is_down() && self.is_carried()),
            solid_mask: body.and_then(Body::floor_mask).unwrap_or(profile.occlusion_mask),
            graph: body.filter(needs_graph).map(|body| self.waypoint_graph(body)),
            is_proxy: matches!(self.components.net_role(), NetRole::Proxy(_)),
            is_replicated: self.components.net_role() == NetRole::Authority,
            is_stranded: self.mismatched_node().is_some(),
            pixels_per_meter: self.dimension().pixels_per_meter(),
            components: self.components.component_set(),
            body: self.host.as_ref().filter(|_| !self.is_duplicate).map(|host| engine::object_id(host.instance_id())),
            shape: body.map(Body::shape).unwrap_or_default(),
            profile,
            chart,
            tree: runner.and_then(|runner| runner.document).and_then(compile_cache::tree),
            repeats: runner.is_some_and(|runner| runner.repeats),
            has_own_clock: runner.is_some_and(|runner| runner.has_own_clock),
            route: route.and_then(|route| route.styled(style.patrol)),
            routine: None,
            style,
            is_dead: self.components.is_dead(),
            movement: body.filter(|_| self.has_agent_node()).map_or(Movement::None, |body| self.movement(body.kind())),
            physics_range: self.components.properties().physics_range,
        }
    }

    /// Warns of a custom `up_direction`: paths, steps and senses all assume the default.
    fn check_up_direction(&self, body: Option<&Body>) {
        let shape = body.map(Body::shape).filter(|shape| shape.height > 0.0);
        let character = self.host.clone().and_then(Character::new).filter(|_| self.has_agent_node());
        let is_walker = self.components.properties().movement == Movement::Physics && !self.tuning().can_fly;
        if is_walker && shape.zip(character).is_some_and(|(shape, body)| body.up().dot(shape.up()) < 0.999) {
            let problem = "its body's up_direction is not the usual one, so it falls that way but cannot follow paths. Reset up_direction, or set movement to Manual and move the body yourself.";
            report::warning(self.lead.instance_id(), problem);
        }
    }

    /// The nearest thing to the agent's `movement` that its body allows.
    fn movement(&self, kind: BodyKind) -> Movement {
        let warn =
            |problem: &str| report::warning(self.lead.instance_id(), &problem.replace("3D", self.dimension().suffix()));
        match (self.components.properties().movement, kind) {
            // A corpse that someone carries must not drop.
            _ if self.is_down() && self.is_carried() => Movement::None,
            (Movement::Physics | Movement::Navmesh, BodyKind::Plain) => {
                if self.host.as_ref().and_then(engine::character_above).is_some() {
                    warn(
                        "its parent is only a part of a CharacterBody3D, and will walk away from the rest. Make the agent a direct child of that body.",
                    );
                }
                Movement::Navmesh
            }
            // A game may switch a corpse's shape off.
            (Movement::Physics, BodyKind::ShapelessCharacter) if self.is_down() => Movement::Navmesh,
            // A ready-made enemy gets its shape when the game starts.
            (Movement::Physics, BodyKind::ShapelessCharacter)
                if engine::is_editor() && self.host.as_ref().is_some_and(node_traits::is_enemy) =>
            {
                Movement::Physics
            }
            (Movement::Physics, BodyKind::ShapelessCharacter) => {
                warn(
                    "its body has no collision shape, so it glides. Add a CollisionShape3D with a shape, or set movement to Navmesh.",
                );
                Movement::Navmesh
            }
            (Movement::Physics | Movement::Navmesh, BodyKind::Rigid) => Movement::Physics,
            (movement, _) => movement,
        }
    }
}
