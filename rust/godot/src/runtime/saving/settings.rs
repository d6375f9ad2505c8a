//! The properties that both a designer and play may set, and who set them, so that a save does not undo a patch.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wary_core::Name;
use wary_core::body::Pose;
use wary_core::event::Part;
use wary_core::save::schema::{self, Vector};

use super::{FoundNodes, NodeTable};
use crate::engine::Spatial;
use crate::runtime::Seat;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub max_health: f64,
    pub is_active: bool,
    route: Option<InstanceId>,
    graph: Option<InstanceId>,
    pub home: Option<Vec3>,
    squad: Option<Name>,
    disabled_senses: u32,
    pub scale: Vec3,
}

impl Default for Settings {
    fn default() -> Self {
        Self::from_saved(&schema::Settings::default(), |_, _| None)
    }
}

/// A seat's settings from before play could change them.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// What its nodes had when they were first given parents, which is before a spawner can reach them.
    pub scene: Settings,
    pub start: Option<Start>,
}

/// A seat at its first tick.
#[derive(Clone, Debug)]
pub struct Start {
    pub settings: Settings,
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
        Settings { $($field: $choose($given.map(|settings: &Settings| &settings.$field)),)+ }
    };
}

impl Settings {
    pub fn read(seat: &Seat) -> Self {
        let wishes = seat.wishes();
        let (home, squad, switches) =
            seat.read(|actor| (actor.chosen_home(), actor.blackboard.squad().cloned(), actor.perception.switches));
        let basis = body_transform(seat).unwrap_or_default().basis;
        Self {
            max_health: seat.health().map_or(Self::default().max_health, |[_, max_health]| max_health),
            is_active: wishes.active,
            route: wishes.route,
            graph: wishes.graph,
            home,
            squad,
            disabled_senses: (0..).zip(switches).map(|(sense, is_on)| u32::from(!is_on) << sense).sum(),
            // Turning a body changes the last digits.
            scale: [basis.col_a(), basis.col_b(), basis.col_c()].map(|axis| (axis.length() * 1e3).round() / 1e3).into(),
        }
    }

    /// Sets all but the health and the scale, which go with the amount and the transform.
    pub fn apply(&self, seat: &Arc<Seat>) {
        seat.edit(|actor| {
            actor.set_home(self.home);
            actor.blackboard.set_squad(self.squad.clone());
            actor.perception.switches = std::array::from_fn(|sense| self.disabled_senses & 1 << sense == 0);
        });
        if seat.roster(|roster| roster.node(Part::Agent)).is_some() {
            seat.wish(|wishes| {
                wishes.active = self.is_active;
                wishes.route = self.route;
                wishes.graph = self.graph;
            });
            seat.show_wishes_on_body();
        }
    }

    /// Copies those that the node for this part holds.
    fn take(&mut self, part: Part, other: &Self) {
        match part {
            Part::Agent => {
                *self = Self {
                    is_active: other.is_active,
                    route: other.route,
                    graph: other.graph,
                    home: other.home,
                    ..self.clone()
                };
            }
            Part::Health => self.max_health = other.max_health,
            Part::Blackboard => self.squad = other.squad.clone().or(self.squad.take()),
            Part::Perception => self.disabled_senses = other.disabled_senses,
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

    pub fn to_saved(&self, table: &mut NodeTable) -> schema::Settings {
        schema::Settings {
            max_health: self.max_health,
            is_active: self.is_active,
            patrol_path: self.route.and_then(|node| table.add(node)),
            waypoint_graph: self.graph.and_then(|node| table.add(node)),
            home: self.home.map(|home| Vector(home.into())),
            squad: self.squad.as_deref().map(str::to_owned),
            disabled_senses: self.disabled_senses,
            scale: Vector(self.scale.into()),
        }
    }

    /// A route or a graph that is no longer there leaves the one in these.
    pub fn load(&self, saved: &schema::Settings, nodes: &FoundNodes) -> Self {
        let own = |is_route| if is_route { self.route } else { self.graph };
        Self::from_saved(saved, |id, is_route| nodes.get(id).map(|node| node.instance_id()).or(own(is_route)))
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

fn body_transform(seat: &Seat) -> Option<Transform3D> {
    Spatial::find(seat.body()?)?.transform()
}

impl Seat {
    /// Call it when the node for this part is first given a parent.
    pub(in crate::runtime) fn note_scene_settings(&self, part: Part) {
        let settings = Settings::read(self);
        self.history.with(|history| history.scene.take(part, &settings));
    }

    /// Call it when the node for this part leaves a seat of its own for this one.
    pub(in crate::runtime) fn adopt_history(&self, part: Part, old: &Self) {
        let theirs = old.history.with(|history| history.scene.clone());
        self.history.with(|history| {
            history.scene.take(part, &theirs);
            if let Some(start) = &mut history.start {
                start.settings.take(part, &theirs);
            }
        });
    }

    pub(in crate::runtime) fn has_started(&self) -> bool {
        self.history.with(|history| history.start.is_some())
    }

    /// Call it before its first tick.
    pub(in crate::runtime) fn note_start(&self, pose: Option<Pose>) {
        let start =
            Start { settings: Settings::read(self), pose, transform: body_transform(self), is_from_save: false };
        self.history.with(|history| history.start = Some(start));
    }
}
