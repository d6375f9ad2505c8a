//! Reads from the scene tree how a seat's nodes are arranged, and says what is wrong with it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use godot::prelude::*;
use wary_core::actor::Setup;
use wary_core::blackboard::Declaration;
use wary_core::event::Part;
use wary_core::movement::{Facing, Movement};
use wary_core::patrol::Route;
use wary_core::profile::Profile;
use wary_core::waypoints::{Limits, Network};

use super::member::{claimed, host_of};
use super::network::Standing;
use super::seat::{Occupant, Possession, Roster, Seat, Wishes};
use crate::documents::library;
use crate::engine::{self, Body, BodyKind, Character, Dimension, Spatial, WorldRef};
use crate::resources::{WaryProfile, WaryVariant};
use crate::{nodes, report};

/// The same in every run, so that a level plays out the same.
pub fn seed_of(node: &Gd<Node>) -> u64 {
    // The engine would keep a path that it was asked for, at half a kibibyte a node.
    let path = engine::lineage(node.clone()).fold(String::new(), |below, node| format!("/{}{below}", node.get_name()));
    BuildHasherDefault::<DefaultHasher>::default().hash_one(path)
}

pub struct Layout {
    roster: Roster,
    /// The agent, or else the first component.
    lead: Gd<Node>,
    host: Option<Gd<Node>>,
    /// Whether another agent had the body first.
    is_usurper: bool,
}

impl Layout {
    /// None if none of the seat's nodes is in the tree.
    pub fn of(seat: &Arc<Seat>) -> Option<Self> {
        let in_tree = |id| engine::find::<Node>(id).filter(|node| node.is_inside_tree());
        let mut roster = seat.roster(Roster::clone);
        roster.occupants.retain(|occupant| in_tree(occupant.node).is_some());
        let first = roster.occupants.first()?;
        let lead = in_tree(first.node)?;
        let is_agent = first.part == Part::Agent;
        let host = if is_agent { seat.body().and_then(engine::find) } else { host_of(&lead) };
        let is_taken = |host: &Gd<Node>| claimed(host.instance_id()).is_some_and(|holder| !Arc::ptr_eq(&holder, seat));
        Some(Self { is_usurper: is_agent && host.as_ref().is_some_and(is_taken), roster, lead, host })
    }

    /// In the editor, the guard that an agent or a ready enemy will be.
    pub fn foreseen(node: &Gd<Node>) -> Option<Self> {
        let enemy = Some(node.clone()).filter(nodes::is_enemy).or_else(|| node.get_parent().filter(nodes::is_enemy));
        let agent = nodes::agent_member(node)
            .or_else(|| node.get_children().iter_shared().find_map(|child| nodes::agent_member(&child)));
        let layout = agent.and_then(|agent| Self::of(&agent.seat()));
        let Some(enemy) = enemy.filter(|enemy| enemy.is_inside_tree()) else { return layout };
        let mut layout = layout.unwrap_or_else(|| {
            let mut roster = claimed(enemy.instance_id()).map(|seat| seat.roster(Roster::clone)).unwrap_or_default();
            roster.occupants.insert(0, Occupant::new(Part::Agent, enemy.instance_id()));
            Self { roster, lead: enemy.clone(), host: Some(enemy.clone()), is_usurper: false }
        });
        let (Roster { occupants, wishes, .. }, given) =
            (&mut layout.roster, |property| enemy.get(property).object_id());
        occupants[0].profile = given("profile").or(occupants[0].profile);
        (wishes.route, wishes.graph) =
            (given("patrol_path").or(wishes.route), given("waypoint_graph").or(wishes.graph));
        Some(layout)
    }

    /// Takes up a change of the seat's standing.
    pub(super) fn refresh(&mut self, seat: &Seat) {
        self.roster.standing = seat.roster(|roster| roster.standing);
    }

    pub fn lead(&self) -> &Gd<Node> {
        &self.lead
    }

    fn has_agent(&self) -> bool {
        self.roster.node(Part::Agent).is_some()
    }

    /// Whether the body is one that the agent was given, and that is out of the tree for now.
    pub(super) fn awaits_body(&self) -> bool {
        self.host.as_ref().is_some_and(|host| !host.is_inside_tree())
    }

    /// The nodes of the seat that have a place, and then the host.
    fn placed_nodes(&self) -> impl Iterator<Item = Spatial> {
        let own = self.roster.occupants.iter().filter_map(|occupant| engine::find(occupant.node));
        own.chain(self.host.clone()).filter_map(Spatial::new)
    }

    fn dimension(&self) -> Dimension {
        self.placed_nodes().next().map(|node| node.dimension()).unwrap_or_default()
    }

    /// A node of the other dimension, if the body has one.
    fn stranger(&self) -> Option<Spatial> {
        let dimension = self.dimension();
        self.placed_nodes().find(|node| node.dimension() != dimension)
    }

    pub fn world(&self) -> Option<WorldRef> {
        WorldRef::of(self.host.as_ref().filter(|host| host.is_inside_tree()).unwrap_or(&self.lead), self.dimension())
    }

    pub fn route(&self) -> Option<InstanceId> {
        self.apart_from_body("patrol_path", self.roster.wishes.route?)
    }

    fn apart_from_body(&self, property: &str, node: InstanceId) -> Option<InstanceId> {
        self.roster.node(Part::Agent)?;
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
        self.has_agent() && self.roster.wishes.possession != Possession::Parent
    }

    pub(super) fn variant(&self) -> Option<InstanceId> {
        self.roster.variant()
    }

    pub(super) fn profile(&self) -> Option<InstanceId> {
        self.roster.profile()
    }

    /// The keys that the blackboard's plan declares.
    pub(super) fn plan(&self) -> Vec<Declaration> {
        self.roster
            .occupant(Part::Blackboard)
            .and_then(|blackboard| blackboard.document)
            .map(library::plan)
            .unwrap_or_default()
    }

    pub(super) fn has_documents(&self) -> bool {
        self.roster.occupants.iter().any(|occupant| occupant.document.is_some())
            || self.profile().is_some_and(WaryProfile::has_behaviour)
    }

    pub(super) fn is_paused(&self) -> bool {
        !self.lead.can_process() || self.awaits_body() || matches!(self.roster.standing, Standing::Puppet(_))
    }

    pub(super) fn seed(&self) -> u64 {
        seed_of(&self.lead)
    }

    pub fn graph(&self) -> Option<InstanceId> {
        self.apart_from_body("waypoint_graph", self.roster.wishes.graph?)
    }

    pub fn tuning(&self) -> Arc<Profile> {
        WaryProfile::tuning(self.profile(), self.variant()).0
    }

    /// Grounded is the engine's default, and games seen from above often leave it. Their navmesh gives them away.
    pub fn is_side_on(&self, has_navmesh: bool) -> bool {
        let is_grounded = self.host.as_ref().is_some_and(engine::may_be_side_on);
        let flies = self.tuning().can_fly && !self.roster.is_dead();
        is_grounded && self.has_agent() && (self.graph().is_some() || !has_navmesh) && !flies
    }

    /// The body, if it has a place in space.
    pub fn body(&self, is_side_on: bool) -> Option<Body> {
        let host = self.host.clone().filter(|_| !self.is_usurper && self.stranger().is_none())?;
        let eye = self.roster.node(Part::Perception).and_then(engine::find).and_then(Spatial::new);
        let mount = |eye: Spatial| {
            let parent = eye.node().get_parent();
            (eye, parent.is_some_and(|parent| parent == host || parent == self.lead))
        };
        let wishes = if self.has_agent() { self.roster.wishes } else { Wishes::default() };
        let mut body = match Spatial::new(host.clone()) {
            Some(node) => Body::new(node, eye.map(mount), wishes.use_model_front, is_side_on),
            None => {
                eye.filter(|_| !self.has_agent()).map(|eye| Body::new(eye.clone(), Some((eye, false)), false, false))?
            }
        };
        body.carry(&self.lead);
        if !self.has_agent() && !engine::is_physics_body(&host) {
            body.shrink_to_eye();
        } else if wishes.facing != Facing::Turn || is_side_on {
            body.keep_upright(Spatial::new(self.lead.clone())?, wishes.facing != Facing::Upright);
        }
        Some(body)
    }

    /// The agent's graph, or else a network that has only straight ways.
    pub fn network(&self, body: &Body) -> Arc<Network> {
        self.graph().and_then(nodes::network_of).unwrap_or_else(|| {
            let limits = engine::usual_limits(self.dimension());
            let (mask, step_height) = (body.floor_mask().unwrap_or(limits.mask), self.tuning().step_height);
            Arc::new(Network::bare(Limits { mask, step_height, ..limits }))
        })
    }

    /// Whether the actor may run. An agent needs a body.
    pub fn is_enabled(&self, body: Option<&Body>) -> bool {
        let wishes = self.roster.wishes;
        let suffix = self.dimension().suffix();
        if let Some(stranger) = self.stranger() {
            let problem = format!(
                "it is on one body with {}, and 2D and 3D cannot be mixed, so it is disabled. Make them all 2D or all 3D.",
                report::describe(stranger.id())
            );
            report::error(self.placed_nodes().next().map_or(self.lead.instance_id(), |node| node.id()), &problem);
            return false;
        }
        let problem = match (&self.host, wishes.possession) {
            _ if self.roster.is_dead() => return false,
            _ if !self.has_agent() => return true,
            _ if body.is_some() => return wishes.active,
            (None, Possession::Nothing) => return false,
            (None, _) => {
                "the body that it possessed has been freed, so it is disabled. Call unpossess() before freeing a body."
                    .into()
            }
            (Some(_), _) if self.is_usurper => {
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

    pub fn setup(&self, body: Option<&Body>, route: Option<Arc<Route>>, has_navmesh: bool) -> Setup {
        let profile = self.profile();
        for occupant in
            self.roster.occupants.iter().filter(|occupant| occupant.profile.is_some() && occupant.profile != profile)
        {
            report::warning(
                occupant.node,
                "its profile is not used, because a body has one profile and another node gives it. Clear this one.",
            );
        }
        let (profile, chart) = WaryProfile::tuning(profile, self.variant());
        let manner = WaryVariant::manner(self.variant());
        let runner = self.roster.occupant(Part::TreeRunner);
        // Seen from above, everything flies, and a navmesh still serves.
        let flies = profile.can_fly && (self.dimension() == Dimension::Three || !has_navmesh);
        let needs_network =
            |body: &&Body| self.has_agent() && (self.graph().is_some() || flies || body.figure().is_side_on);
        self.check_up_direction(body);
        Setup {
            solid_mask: body.and_then(Body::floor_mask).unwrap_or(profile.occlusion_mask),
            network: body.filter(needs_network).map(|body| self.network(body)),
            is_puppet: matches!(self.roster.standing, Standing::Puppet(_)),
            is_replicated: self.roster.standing == Standing::Source,
            is_stranded: self.stranger().is_some(),
            pixels_per_meter: self.dimension().pixels_per_meter(),
            parts: self.roster.parts(),
            body: self.host.as_ref().filter(|_| !self.is_usurper).map(|host| engine::object_id(host.instance_id())),
            figure: body.map(Body::figure).unwrap_or_default(),
            profile,
            chart,
            tree: runner.and_then(|runner| runner.document).and_then(library::tree),
            repeats: runner.is_some_and(|runner| runner.repeats),
            route: route.and_then(|route| route.styled(manner.patrol)),
            manner,
            is_dead: self.roster.is_dead(),
            movement: body.filter(|_| self.has_agent()).map_or(Movement::None, |body| self.movement(body.kind())),
            physics_range: self.roster.wishes.physics_range,
        }
    }

    /// Paths, steps and senses all take up to be the usual way.
    fn check_up_direction(&self, body: Option<&Body>) {
        let figure = body.map(Body::figure).filter(|figure| figure.height > 0.0);
        let character = self.host.clone().and_then(Character::new).filter(|_| self.has_agent());
        let is_walker = self.roster.wishes.movement == Movement::Physics && !self.tuning().can_fly;
        if is_walker && figure.zip(character).is_some_and(|(figure, body)| body.up().dot(figure.up()) < 0.999) {
            let problem = "its body's up_direction is not the usual one, so it falls that way but cannot follow paths. Reset up_direction, or set movement to Manual and move the body yourself.";
            report::warning(self.lead.instance_id(), problem);
        }
    }

    /// The nearest thing to the agent's `movement` that its body allows.
    fn movement(&self, kind: BodyKind) -> Movement {
        let warn =
            |problem: &str| report::warning(self.lead.instance_id(), &problem.replace("3D", self.dimension().suffix()));
        let is_carrier = |parent| engine::lineage(parent).any(|node| Character::new(node).is_some());
        match (self.roster.wishes.movement, kind) {
            // A corpse that someone carries must not drop.
            _ if self.roster.is_dead()
                && self.host.as_ref().and_then(|host| host.get_parent()).is_some_and(is_carrier) =>
            {
                Movement::None
            }
            (Movement::Physics | Movement::Navmesh, BodyKind::Plain) => {
                if self.host.as_ref().and_then(engine::character_above).is_some() {
                    warn(
                        "its parent is only a part of a CharacterBody3D, and will walk away from the rest. Make the agent a direct child of that body.",
                    );
                }
                Movement::Navmesh
            }
            // A game may switch a corpse's shape off.
            (Movement::Physics, BodyKind::ShapelessCharacter) if self.roster.is_dead() => Movement::Navmesh,
            // A ready enemy gets its shape when the game starts.
            (Movement::Physics, BodyKind::ShapelessCharacter)
                if engine::is_editor() && self.host.as_ref().is_some_and(nodes::is_enemy) =>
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
