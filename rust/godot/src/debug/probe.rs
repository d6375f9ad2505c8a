//! The internal class through which the debugger's and the overlay's scripts read the game.

use godot::classes::EngineDebugger;
use godot::prelude::*;
use wary_core::agent::{Agent, Component};
use wary_core::base::ObjectId;
use wary_core::behavior::tree::Breakpoint;
use wary_core::blackboard::Key;

use super::navigation::{self, Surroundings};
use super::social::Opinion;
use super::{event_log, inspect, smart_objects, social};
use crate::assets::WaryRoutine;
use crate::bridge::owners;
use crate::support::{addon, settings};
use crate::{bridge, engine};

const REPORTER: &str = "debug/reporter.gd";

/// Starts the script that answers the editor's debugger, if the game was launched from the editor.
pub fn start_reporter() -> Option<Variant> {
    EngineDebugger::singleton().is_active().then(|| Some(addon::script(REPORTER)?.call("new", &[])))?
}

/// Scripts reach its functions through `ClassDB.class_call_static()`. Positions are global, and lengths are in metres.
#[derive(GodotClass)]
#[class(init, internal)]
struct WaryProbe {}

#[godot_api]
impl WaryProbe {
    /// Adds or removes one watcher. Reasons, noises, rays and query samples are recorded only while there is one.
    #[func]
    fn watch(is_watching: bool) {
        event_log::watch(is_watching);
    }

    /// Whether anyone is watching.
    #[func]
    fn is_recording() -> bool {
        event_log::is_recording()
    }

    /// Every agent node in the tree.
    #[func]
    fn list_agents() -> Array<Gd<Node>> {
        owners::agent_nodes()
            .into_iter()
            .filter_map(engine::find::<Node>)
            .filter(|node| node.is_inside_tree())
            .collect()
    }

    /// Every tree runner in the tree that belongs to no agent.
    #[func]
    fn list_runners() -> Array<Gd<Node>> {
        let lone = owners::runner_nodes().into_iter().filter_map(engine::find::<Node>);
        lone.filter(|node| {
            bridge::tree_runner_link(node).is_some_and(|it| it.handle().node(Component::Agent).is_none())
        })
        .collect()
    }

    /// Replaces the nodes whose starts are logged. Each is `[tree_id, path]`, as `inspect()` gives them.
    #[func]
    fn set_breakpoints(breakpoints: AnyArray) {
        let read = |item: Variant| {
            let item = item.try_to::<AnyArray>().ok()?;
            Some(Breakpoint { tree: item.get(0)?.try_to_relaxed().ok()?, path: item.get(1)?.to_string() })
        };
        event_log::set_breakpoints(breakpoints.iter_shared().filter_map(read).collect());
    }

    /// Writes a key of an agent or a runner, whose `value_changed` follows in the next tick. Returns why not, or "".
    #[func]
    fn set_key(node: Gd<Node>, key: GString, value: Variant) -> GString {
        let written = match bridge::any_link(&node).map(|link| link.handle()) {
            Some(handle) if handle.is_proxy() => Err("Change it in the game that has authority over it".into()),
            Some(handle) => bridge::keys::set(&handle, Key::named(&key.to_string()), &value),
            None => Err("Select an agent or a tree runner".into()),
        };
        GString::from(&written.err().map(|advice| format!("{advice}.")).unwrap_or_default())
    }

    /// The entries whose `number` is above this, each with its physics `tick`. One whose `type` is `"change"` has `agent`,
    /// an instance id, and `from`, `to` and `reason`. A `"noise"` has `world`, an instance id, and `position`, `kind` and `radius`.
    /// A `"breakpoint"` has `agent`, `tree_id` and `path`.
    #[func]
    fn read_log(after: i64) -> Array<VarDictionary> {
        event_log::entries_after(after)
    }

    /// The full state of an agent or a tree runner, read without adding any component node to it. Empty for any other node.
    #[func]
    fn inspect(agent: Gd<Node>) -> VarDictionary {
        let Some(handle) =
            bridge::agent_link(&agent).or_else(|| bridge::tree_runner_link(&agent)).map(|link| link.handle())
        else {
            return VarDictionary::new();
        };
        let agent = handle.read(Agent::clone);
        let mut found = inspect::describe_agent(&agent, handle.dimension());
        smart_objects::describe_duties(&agent, &mut found, handle.dimension());
        let rules = settings::rules();
        let opinions = handle.read_simulation(|simulation, key| Opinion::of_nearest(simulation, (key, &agent), &rules));
        social::describe_dealings(&agent, &opinions.unwrap_or_default(), &mut found, handle.dimension());
        let routine = handle.properties().routine.and_then(engine::find::<WaryRoutine>).map(|it| it.bind().entries());
        found.set("routine_entries", &routine.unwrap_or_default().iter_shared().flatten().collect::<Array<_>>());
        let near = handle.read_simulation(move |simulation, _| Surroundings::of(&agent, simulation.navigation()));
        near.unwrap_or_default().describe(&mut found, handle.dimension());
        found
    }

    /// The ends of each door, ladder and lift in a `World3D` or a `World2D`, by instance id.
    #[func]
    fn list_passages(world: InstanceId) -> VarDictionary {
        let Some((simulation, dimension)) = bridge::simulation_of(world) else { return VarDictionary::new() };
        let all: Vec<_> =
            simulation.with(|it| it.navigation().passages().iter().map(|it| (it.id.0, it.ends())).collect());
        all.into_iter().map(|(id, ends)| (id.to_variant(), dimension.packed_points(&ends))).collect()
    }

    /// The state of one of those. Its `outline` is a door's swinging leaf or a lift's deck. Empty if it has gone.
    #[func]
    fn inspect_passage(world: InstanceId, passage: i64) -> VarDictionary {
        let Some((simulation, dimension)) = bridge::simulation_of(world) else { return VarDictionary::new() };
        let passage = simulation.with(|it| it.navigation().passages().get(ObjectId(passage)).cloned());
        passage.map(|passage| navigation::describe_passage(&passage, dimension)).unwrap_or_default()
    }

    /// The state of each smart object, hiding place and alarm in a world that is within `radius` of a point, and of any
    /// alarm that is on. At most `limit` are listed, the nearest first.
    #[func]
    fn list_smart_objects(world: InstanceId, point: Variant, radius: f32, limit: u32) -> Array<VarDictionary> {
        let Some((simulation, dimension)) = bridge::simulation_of(world) else { return Array::new() };
        let centre = dimension.point(&point).unwrap_or_default();
        let mut near: Vec<_> = simulation.with(|simulation| {
            let all = simulation
                .objects()
                .map(|it| (if it.1.alarm.time_left > 0.0 { 0.0 } else { it.0.origin.position.distance(centre) }, it));
            let near = all.filter(|&(distance, _)| distance <= radius);
            near.map(|(distance, (object, state, holders))| (distance, object.clone(), state.clone(), holders))
                .collect()
        });
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let near = near.iter().take(limit as usize);
        near.map(|(_, object, state, holders)| smart_objects::describe_object(object, state, *holders, dimension))
            .collect()
    }

    /// The instance ids of a world's zones that are enabled, the smallest first.
    #[func]
    fn list_zones(world: InstanceId) -> PackedInt64Array {
        let ids = bridge::simulation_of(world).map(|(simulation, _)| simulation.with(|it| Vec::from_iter(it.zones())));
        ids.into_iter().flatten().map(|id| id.0).collect()
    }

    /// The convex pieces of what paths go round in a world. Each has an `outline`, and `is_remembered` if a guard met it.
    #[func]
    fn list_obstacles(world: InstanceId) -> Array<VarDictionary> {
        let Some((simulation, dimension)) = bridge::simulation_of(world) else { return Array::new() };
        let pieces: Vec<(Vec<_>, bool)> = simulation.with(|simulation| {
            simulation
                .navigation()
                .obstacle_pieces()
                .map(|(piece, is_met)| (piece.outline(0.0).collect(), is_met))
                .collect()
        });
        let describe = |(outline, is_met): (Vec<_>, bool)| {
            vdict! { "outline" => &dimension.packed_points(&outline), "is_remembered" => is_met }
        };
        pieces.into_iter().map(describe).collect()
    }
}
