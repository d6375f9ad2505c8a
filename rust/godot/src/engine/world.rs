//! The game's worlds, and what is in them.

use std::collections::BTreeMap;

use glam::Vec3;
use godot::classes::{Engine, PhysicsServer2D, PhysicsServer3D, ProjectSettings, TileMapLayer, World2D, World3D};
use godot::prelude::*;
use wary_core::nav::graph::GraphLimits;

use super::dimension::either;
use super::{ByDimension, Character, Dimension, Spatial};
use crate::support::Guarded;

/// By world, its direct space state. Physics on its own thread hands that out only during a physics tick.
static STATES: Guarded<BTreeMap<InstanceId, InstanceId>> = Guarded::new(BTreeMap::new());

/// One of the game's worlds.
#[derive(Clone, PartialEq)]
pub struct WorldRef(pub(super) ByDimension<Gd<World3D>, Gd<World2D>>);

impl WorldRef {
    /// The world of this dimension that a node is in.
    pub fn of(node: &Node, dimension: Dimension) -> Option<Self> {
        let viewport = node.get_viewport()?;
        Some(Self(match dimension {
            Dimension::Three => ByDimension::Three(viewport.find_world_3d()?),
            Dimension::Two => ByDimension::Two(viewport.find_world_2d()?),
        }))
    }

    /// The world of a 2D or 3D node.
    pub fn around(node: &Gd<Node>) -> Option<Self> {
        Self::of(node, Dimension::of(node)?)
    }

    pub fn id(&self) -> InstanceId {
        either!(&self.0, world => world.instance_id())
    }

    pub fn dimension(&self) -> Dimension {
        if matches!(self.0, ByDimension::Two(_)) { Dimension::Two } else { Dimension::Three }
    }

    pub(super) fn navigation_map(&self) -> Rid {
        either!(&self.0, world => world.get_navigation_map())
    }

    /// Whether physics answers with no wait. On its own thread, that is only during a physics tick.
    pub fn can_be_queried(&self) -> bool {
        Engine::singleton().is_in_physics_frame()
            || super::is_editor()
            || !physics_setting(self.dimension(), "run_on_separate_thread").booleanize()
    }

    /// The state that answers rays. Outside a physics tick, call [`Self::await_physics`] first.
    pub(super) fn space_state<T: Inherits<Object>>(&self) -> Option<Gd<T>> {
        let world = self.id();
        if !self.can_be_queried() {
            return Gd::try_from_instance_id(STATES.with(|states| states.get(&world).copied())?).ok();
        }
        let state = either!(&self.0, world => world.get_direct_space_state()?.instance_id());
        if STATES.with(|states| states.insert(world, state)).is_none() {
            STATES.with(|states| states.retain(|_, state| state.lookup_validity()));
        }
        Gd::try_from_instance_id(state).ok()
    }

    /// Lets physics on its own thread finish its step. False if the world has not had a tick yet, and cannot answer.
    pub fn await_physics(&self) -> bool {
        if !self.can_be_queried() {
            // A getter returns only after the step, and the next step does not begin before this frame ends.
            match &self.0 {
                ByDimension::Three(world) => PhysicsServer3D::singleton().space_is_active(world.get_space()),
                ByDimension::Two(world) => PhysicsServer2D::singleton().space_is_active(world.get_space()),
            };
        }
        self.space_state::<Object>().is_some()
    }

    /// Makes tile maps build their colliders now, rather than at the end of the frame. It may run the game's code.
    pub fn flush_tiles(&self, root: &Gd<Node>) {
        if self.dimension() == Dimension::Two {
            let layers = root.find_children_ex("*").type_("TileMapLayer").owned(false).done();
            for mut layer in layers.iter_shared().filter_map(|layer| layer.try_cast::<TileMapLayer>().ok()) {
                layer.update_internals();
            }
        }
    }

    /// The nodes of this world under `root` that are of a class, named without its `3D` or `2D`.
    pub fn find_nodes(&self, root: &Gd<Node>, class: &str) -> Vec<Gd<Node>> {
        let class = format!("{class}{}", self.dimension().suffix());
        let found = root.find_children_ex("*").type_(&class).owned(false).done();
        found.iter_shared().filter(|node| Self::around(node).as_ref() == Some(self)).collect()
    }

    /// Visits each node of a group that is in this world, with its position.
    pub fn visit_group(&self, group: &str, mut visit: impl FnMut(InstanceId, Vec3)) {
        let Some(tree) = Engine::singleton().get_main_loop().and_then(|main| main.try_cast::<SceneTree>().ok()) else {
            return;
        };
        let visit_group = tree.get_nodes_in_group(group);
        for node in
            visit_group.iter_shared().filter(|node| Self::around(node).as_ref() == Some(self)).filter_map(Spatial::new)
        {
            if let Some(position) = node.position() {
                visit(node.id(), position);
            }
        }
    }
}

/// The default limits of a graph. Gravity is the project's, but at least 1 m/s², so that every jump lands.
pub fn default_limits(dimension: Dimension) -> GraphLimits {
    let given: f32 = physics_setting(dimension, "default_gravity").try_to_relaxed().unwrap_or_default();
    let gravity = (given / dimension.pixels_per_meter().unwrap_or(1.0)).max(1.0);
    GraphLimits { is_flat: dimension == Dimension::Two, gravity, ..GraphLimits::default() }
}

/// The gravity on a node: a character's own, which areas can change, or else the project's.
pub(super) fn gravity_on(node: &Spatial) -> Vec3 {
    let dimension = node.dimension();
    if let Some(body) = Character::new(node.node()) {
        return body.gravity();
    }
    let strength: f32 = physics_setting(dimension, "default_gravity").try_to_relaxed().unwrap_or_default();
    dimension.point(&physics_setting(dimension, "default_gravity_vector")).unwrap_or_default() * strength
}

fn physics_setting(dimension: Dimension, name: &str) -> Variant {
    ProjectSettings::singleton()
        .get_setting_with_override(&format!("physics/{}/{name}", dimension.suffix().to_lowercase()))
}
