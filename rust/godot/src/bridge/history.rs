//! Records the properties that both the scene and gameplay can set, so that loading a save does not undo a patch.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wary_core::agent::Component;
use wary_core::base::{Name, Pose};
use wary_core::save::schema::{
    Vector, {self},
};

use super::agent_handle::AgentHandle;
use super::component_state;
use crate::engine::Spatial;

#[derive(Clone, Debug, PartialEq)]
pub struct AgentSettings {
    pub max_health: f64,
    pub is_active: bool,
    route: Option<InstanceId>,
    graph: Option<InstanceId>,
    pub home: Option<Vec3>,
    squad: Option<Name>,
    disabled_senses: u32,
    pub scale: Vec3,
}

impl Default for AgentSettings {
    fn default() -> Self {
        Self::from_saved(&schema::Settings::default(), |_, _| None)
    }
}

/// An agent's settings from before play could change them.
#[derive(Clone, Debug, Default)]
pub struct SettingsHistory {
    /// What its nodes had when they were first given parents, which is before a spawner can reach them.
    pub scene: AgentSettings,
    pub start: Option<StartState>,
}

/// An agent's state at its first tick.
#[derive(Clone, Debug)]
pub struct StartState {
    pub settings: AgentSettings,
    /// Only for one that has a body.
    pub pose: Option<Pose>,
    pub transform: Option<Transform3D>,
    /// Whether the pose is from a save, since the body was spawned somewhere else only to be loaded into.
    pub is_from_save: bool,
}

/// Chooses each field with `$choose`, from that field of each of the given settings.
macro_rules! each_field {
    ($choose:expr, $given:tt) => {
        each_field!($choose, $given, max_health is_active route graph home squad disabled_senses scale)
    };
    ($choose:expr, $given:tt, $($field:ident)+) => {
        AgentSettings { $($field: $choose($given.map(|settings: &AgentSettings| &settings.$field)),)+ }
    };
}

impl AgentSettings {
    pub fn read(handle: &AgentHandle) -> Self {
        let properties = handle.properties();
        let (home, squad, switches) = handle
            .read(|agent| (agent.post().chosen(), agent.blackboard().squad().cloned(), agent.senses().switches()));
        let basis = body_transform(handle).unwrap_or_default().basis;
        Self {
            max_health: component_state::health(handle)
                .map_or(Self::default().max_health, |[_, max_health]| max_health),
            is_active: properties.active,
            route: properties.route,
            graph: properties.graph,
            home,
            squad,
            disabled_senses: (0..).zip(switches).map(|(sense, is_on)| u32::from(!is_on) << sense).sum(),
            // Turning a body changes the last digits.
            scale: [basis.col_a(), basis.col_b(), basis.col_c()].map(|axis| (axis.length() * 1e3).round() / 1e3).into(),
        }
    }

    /// Sets all but the health and the scale, which go with the amount and the transform.
    pub fn apply(&self, handle: &Arc<AgentHandle>) {
        handle.edit(|agent| {
            agent.set_home(self.home);
            agent.set_squad(self.squad.clone());
            agent.set_switches(std::array::from_fn(|sense| self.disabled_senses & 1 << sense == 0));
        });
        if handle.node(Component::Agent).is_some() {
            handle.edit_properties(|properties| {
                properties.active = self.is_active;
                properties.route = self.route;
                properties.graph = self.graph;
            });
            component_state::copy_navigation_to_enemy(handle);
        }
    }

    /// Copies the settings that belong to one component's node.
    fn copy_component(&mut self, component: Component, other: &Self) {
        match component {
            Component::Agent => {
                *self = Self {
                    is_active: other.is_active,
                    route: other.route,
                    graph: other.graph,
                    home: other.home,
                    ..self.clone()
                };
            }
            Component::Health => self.max_health = other.max_health,
            Component::Blackboard => self.squad = other.squad.clone().or(self.squad.take()),
            Component::Perception => self.disabled_senses = other.disabled_senses,
            _ => {}
        }
    }

    /// Each field of `changed` that differs from `base`, and the rest from these.
    pub fn with_changes(&self, base: &Self, changed: &Self) -> Self {
        fn choose<T: Clone + PartialEq>([own, base, changed]: [&T; 3]) -> T {
            if base == changed { own.clone() } else { changed.clone() }
        }
        each_field!(choose, [self, base, changed])
    }

    /// The settings in the save format. `node_id` gives a node's id in the save.
    pub fn to_saved(&self, mut node_id: impl FnMut(InstanceId) -> Option<schema::NodeId>) -> schema::Settings {
        schema::Settings {
            max_health: self.max_health,
            is_active: self.is_active,
            patrol_path: self.route.and_then(&mut node_id),
            waypoint_graph: self.graph.and_then(&mut node_id),
            home: self.home.map(|home| Vector(home.into())),
            squad: self.squad.as_deref().map(str::to_owned),
            disabled_senses: self.disabled_senses,
            scale: Vector(self.scale.into()),
        }
    }

    /// Decodes saved settings. A patrol path or graph that no longer exists is taken from `self`.
    pub fn load(&self, saved: &schema::Settings, find: impl Fn(schema::NodeId) -> Option<InstanceId>) -> Self {
        let own = |is_route| if is_route { self.route } else { self.graph };
        Self::from_saved(saved, |id, is_route| find(id).or(own(is_route)))
    }

    fn from_saved(saved: &schema::Settings, find: impl Fn(schema::NodeId, bool) -> Option<InstanceId>) -> Self {
        Self {
            max_health: saved.max_health,
            is_active: saved.is_active,
            route: saved.patrol_path.and_then(|id| find(id, true)),
            graph: saved.waypoint_graph.and_then(|id| find(id, false)),
            home: saved.home.map(|home| home.0.into()),
            squad: saved.squad.as_deref().map(Name::from),
            disabled_senses: saved.disabled_senses,
            scale: saved.scale.0.into(),
        }
    }
}

fn body_transform(handle: &AgentHandle) -> Option<Transform3D> {
    Spatial::find(handle.body()?)?.transform()
}

/// Call it when the node for this component is first given a parent.
pub(super) fn record_scene_settings(handle: &AgentHandle, component: Component) {
    let settings = AgentSettings::read(handle);
    handle.history(|history| history.scene.copy_component(component, &settings));
}

/// Call it when the node for this component moves from the agent `old` to this one.
pub(super) fn copy_component(handle: &AgentHandle, component: Component, old: &AgentHandle) {
    let theirs = old.history(|history| history.scene.clone());
    handle.history(|history| {
        history.scene.copy_component(component, &theirs);
        if let Some(start) = &mut history.start {
            start.settings.copy_component(component, &theirs);
        }
    });
}

pub(super) fn has_started(handle: &AgentHandle) -> bool {
    handle.history(|history| history.start.is_some())
}

/// Call it before its first tick.
pub(super) fn record_start(handle: &AgentHandle, pose: Option<Pose>) {
    let start = StartState {
        settings: AgentSettings::read(handle),
        pose,
        transform: body_transform(handle),
        is_from_save: false,
    };
    handle.history(|history| history.start = Some(start));
}
