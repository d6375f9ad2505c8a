use std::sync::Arc;

use godot::classes::EditorInterface;
use godot::prelude::*;
use wary_core::nav::graph::{GraphLimits, WaypointGraph};
use wary_twin::twin;

use super::graph_state::GraphState;
use crate::bridge::WaypointGraphNode;
use crate::engine::EngineVector;
#[twin]
use crate::engine::Notification3D;
use crate::support::{check, report};

#[twin]
/// Links the `WaryWaypoint3D` nodes under it wherever a body can really walk, jump, drop or fly.
///
/// An agent that has it as its `waypoint_graph` uses it in place of a navigation mesh. A bake is saved with the scene.
/// A graph that has none, or whose waypoints have changed since, is baked a few ticks into the game.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct WaryWaypointGraph3D {
    /// The editor's button for `bake()`, which can be undone.
    #[export_tool_button(fn = Self::bake_with_undo, name = "Bake", icon = "Bake")]
    bake_button: PhantomVar<Callable>,
    /// Waypoints further apart than this are not linked.
    #[export(range = (0.5, 50.0, 0.1, or_greater, suffix = "m"))]
    #[var(get, set)]
    link_range: PhantomVar<f32>,
    /// The kinds of link that are baked, as `Wary.LINK_` flags. Leaving out those that nobody takes makes a bake faster.
    #[export(flags = (Walk = 1, Jump = 2, Drop = 4, Fly = 8))]
    #[var(get, set)]
    link_kinds: PhantomVar<u32>,
    /// The physics layers of floors and walls. Characters and rigid bodies never count.
    #[export(flags_3d_physics)]
    #[var(get, set)]
    collision_mask: PhantomVar<u32>,
    /// The highest step that is walked up or down.
    #[export(range = (0.0, 1.0, 0.01, suffix = "m"))]
    #[var(get, set)]
    step_height: PhantomVar<f32>,
    /// The steepest ground that is walked. Keep it at or below the bodies' `floor_max_angle`.
    #[export(range = (0.0, 80.0, 0.1, degrees))]
    #[var(get, set)]
    max_slope: PhantomVar<f32>,
    /// The last bake, as it is saved with the scene.
    #[var(get, set, usage_flags = [STORAGE])]
    baked_data: PhantomVar<PackedByteArray>,
    #[init(val = GraphState::new(base.to_init_gd().instance_id(), Vector3::DIMENSION))]
    pub(super) graph: GraphState,
    base: Base<Node3D>,
}

#[twin]
#[godot_api]
impl INode3D for WaryWaypointGraph3D {
    fn on_notification(&mut self, what: Notification3D) {
        match what {
            Notification3D::ENTER_TREE => self.graph.mark_changed(),
            Notification3D::EXIT_TREE => self.graph.leave_tree(),
            Notification3D::INTERNAL_PHYSICS_PROCESS => {
                let delta = self.base().get_physics_process_delta_time();
                let needs_ticks = self.graph.tick(delta as f32);
                self.base_mut().set_physics_process_internal(needs_ticks);
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::sentences([self.graph.warnings(), super::pixel_values::problems(self)].concat())
    }
}

#[twin]
#[godot_api]
impl WaryWaypointGraph3D {
    /// A bake is done. It comes after `bake()` has returned, and so can be awaited.
    #[signal]
    fn baked();

    /// Finds and measures the links now. Call it after the level's colliders or the waypoints have changed.
    ///
    /// In a graph's first three ticks, when CSG has no colliders yet, it is done again after those.
    /// With physics on its own thread, a call from outside a physics tick is carried out in a later one.
    #[func]
    fn bake(&mut self) {
        self.graph.bake();
    }

    /// Whether it has a bake of its waypoints and settings as they now are.
    #[func]
    fn is_baked(&self) -> bool {
        self.graph.is_baked()
    }

    /// Each way that is open from one waypoint to another, as a Dictionary.
    ///
    /// `from` and `to` are the waypoints, and `kind` a `Wary.LINK_` constant. `width` and `height`, in metres, are those
    /// of the largest body known to fit. `cost` is about its length in metres. `points` are its course, in global positions.
    #[func]
    fn get_links(&mut self) -> Array<VarDictionary> {
        self.graph.links(Vector3::DIMENSION)
    }

    fn bake_with_undo(&mut self) {
        let (Some(bytes), Some(mut history)) =
            (self.graph.new_bake(), EditorInterface::singleton().get_editor_undo_redo())
        else {
            return;
        };
        let node = self.to_gd();
        let old = self.get_baked_data();
        let _reentrant = self.base_mut();
        history.create_action("Bake waypoint graph");
        history.add_do_property(&node, "baked_data", &PackedByteArray::from(bytes).to_variant());
        history.add_undo_property(&node, "baked_data", &old.to_variant());
        history.commit_action();
    }

    fn set_limit(&mut self, name: &str, field: fn(&mut GraphLimits) -> &mut f32, value: f32) {
        if let Some(value) = check::amount(self.base().instance_id(), name, value) {
            self.graph.edit_limits(|limits| *field(limits) = value);
        }
    }

    #[func]
    fn get_link_range(&self) -> f32 {
        self.graph.limits().range
    }

    #[func]
    fn set_link_range(&mut self, range: f32) {
        self.set_limit("link_range", |limits| &mut limits.range, range);
    }

    #[func]
    fn get_step_height(&self) -> f32 {
        self.graph.limits().step_height
    }

    #[func]
    fn set_step_height(&mut self, height: f32) {
        self.set_limit("step_height", |limits| &mut limits.step_height, height);
    }

    #[func]
    fn get_max_slope(&self) -> f32 {
        self.graph.limits().max_slope
    }

    #[func]
    fn set_max_slope(&mut self, degrees: f32) {
        self.set_limit("max_slope", |limits| &mut limits.max_slope, degrees);
    }

    #[func]
    fn get_link_kinds(&self) -> u32 {
        self.graph.limits().kinds
    }

    #[func]
    fn set_link_kinds(&mut self, kinds: u32) {
        self.graph.edit_limits(|limits| limits.kinds = kinds);
    }

    #[func]
    fn get_collision_mask(&self) -> u32 {
        self.graph.limits().mask
    }

    #[func]
    fn set_collision_mask(&mut self, mask: u32) {
        self.graph.edit_limits(|limits| limits.mask = mask);
    }

    #[func]
    fn get_baked_data(&self) -> PackedByteArray {
        self.graph.bytes().into()
    }

    #[func]
    fn set_baked_data(&mut self, bytes: PackedByteArray) {
        self.graph.set_bytes(bytes.to_vec());
    }
}

#[twin]
#[godot_dyn]
impl WaypointGraphNode for WaryWaypointGraph3D {
    fn waypoint_graph(&mut self) -> Option<Arc<WaypointGraph>> {
        self.graph.waypoint_graph()
    }
}
