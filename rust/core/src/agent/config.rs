//! What the game configures.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::Agent;
use super::components::{Component, ComponentSet};
use super::routine::Routine;
use crate::base::{BodyShape, ObjectId};
use crate::behavior::chart::Chart;
use crate::behavior::tree::Tree;
use crate::blackboard::Value;
use crate::config::profile::{AttackStyle, Profile};
use crate::config::variant::VariantStyle;
use crate::config::weapon::{Ballistics, Weapon};
use crate::locomotion::Movement;
use crate::locomotion::patrol::Route;
use crate::nav::BodyClass;
use crate::nav::graph::{BodyAbilities, WaypointGraph};

/// What the game has configured, and may change at any time.
#[derive(Clone, Debug)]
pub struct AgentConfig {
    /// The components that have nodes. Only these run, and only their events are kept.
    pub components: ComponentSet,
    /// The body.
    pub body: Option<ObjectId>,
    /// Its size.
    pub shape: BodyShape,
    /// Its tuning, already sanitized.
    pub profile: Arc<Profile>,
    /// Its states and their trees.
    pub chart: Arc<Chart<Agent>>,
    /// Its tree runner's tree, while that is active.
    pub tree: Option<Arc<Tree<Agent>>>,
    /// Whether that tree starts again when it ends.
    pub repeats: bool,
    /// Whether that tree is ticked by [`Agent::update_runner`] alone.
    pub has_own_clock: bool,
    /// Its patrol route.
    pub route: Option<Arc<Route>>,
    /// What it does at each time of day.
    pub routine: Option<Arc<Routine>>,
    /// Who moves it.
    pub movement: Movement,
    /// The physics layers that stop its body.
    pub solid_mask: u32,
    /// How its shots fly, if they are not rays.
    pub projectile: Option<Ballistics>,
    /// If above 0, its motor checks less often while no hostile target is this near.
    pub physics_range: f32,
    /// The stance and patrol style of its variant.
    pub style: VariantStyle,
    /// Whether its health has run out, so that nobody fights it.
    pub is_dead: bool,
    /// Whether it is inactive, or down and being carried. It cannot then wake from a knock-out.
    pub is_held: bool,
    /// Whether its nodes do not make up a body that can move, so that no goal can be reached.
    pub is_stranded: bool,
    /// Whether another peer thinks for it.
    pub is_proxy: bool,
    /// Whether peers are told of its events, which are then kept even if no node here emits them.
    pub is_replicated: bool,
    /// In a 2D world, the scale of the positions in its keys.
    pub pixels_per_meter: Option<f32>,
    /// The waypoint graph that it uses in place of the navigation mesh.
    pub graph: Option<Arc<WaypointGraph>>,
}

impl AgentConfig {
    /// No components, no body, and the default profile.
    pub fn new(chart: Arc<Chart<Agent>>) -> Self {
        Self {
            components: ComponentSet::default(),
            body: None,
            shape: BodyShape::default(),
            profile: Arc::default(),
            chart,
            tree: None,
            repeats: false,
            has_own_clock: false,
            route: None,
            routine: None,
            movement: Movement::default(),
            solid_mask: 0,
            projectile: None,
            physics_range: 0.0,
            style: VariantStyle::default(),
            is_dead: false,
            is_held: false,
            is_stranded: false,
            is_proxy: false,
            is_replicated: false,
            pixels_per_meter: None,
            graph: None,
        }
    }

    /// Whether the body moves, and has no graph to move over.
    pub fn needs_navmesh(&self) -> bool {
        self.graph.is_none() && self.movement != Movement::None
    }

    /// The agent's waypoint graph, with the size and abilities that select its links.
    pub(crate) fn graph_and_abilities(&self) -> Option<(&WaypointGraph, BodyAbilities)> {
        self.graph.as_deref().map(|graph| (graph, BodyAbilities::new(&self.shape, &self.profile, graph.limits.is_flat)))
    }

    /// The size of the body, and what stops it.
    pub fn body_class(&self) -> BodyClass {
        self.movement.body_class(&self.shape, self.solid_mask, self.graph.is_some())
    }

    /// What it attacks with.
    pub fn weapon(&self) -> Weapon {
        let Profile { shot_mask, occlusion_mask, .. } = *self.profile;
        let mask = if shot_mask == u32::MAX { occlusion_mask | self.solid_mask } else { shot_mask };
        Weapon { mask, projectile: self.projectile.filter(|_| self.profile.style() != AttackStyle::Melee) }
    }

    /// Only an agent node moves a body.
    pub(super) fn effective_movement(&self) -> Movement {
        if self.components.has(Component::Agent) { self.movement } else { Movement::None }
    }

    /// How near this body can get to another of about its size.
    pub(crate) fn arms_length(&self) -> f32 {
        self.shape.radius + self.shape.radius.max(0.5) + 0.2
    }

    /// A place as a key holds it.
    pub(super) fn value_at(&self, place: Vec3) -> Value {
        self.pixels_per_meter.map_or(Value::Point(place), |scale| Value::Pixel(place.xz() * scale))
    }

    /// The place that a value is, if it is one in the agent's kind of world.
    pub(super) fn point_in(&self, value: &Value) -> Option<Vec3> {
        match (value, self.pixels_per_meter) {
            (&Value::Point(point), None) => Some(point),
            (&Value::Pixel(pixel), Some(scale)) => Some(Vec3::new(pixel.x, 0.0, pixel.y) / scale),
            _ => None,
        }
    }

    /// Whether an agent would behave the same under another configuration.
    pub(super) fn behaves_like(&self, other: &Self) -> bool {
        let essentials = |config: &Self| {
            let Self { body, components, movement, style, is_dead, is_proxy, .. } = *config;
            let shared =
                (Arc::as_ptr(&config.profile), Arc::as_ptr(&config.chart), config.tree.as_ref().map(Arc::as_ptr));
            (shared, body, components, movement, style, is_dead, is_proxy)
        };
        essentials(self) == essentials(other) && self.route == other.route && self.routine == other.routine
    }
}
