//! The internal class through which the debugger's and the overlay's scripts read the game.

use godot::classes::EngineDebugger;
use godot::prelude::*;

use super::{event_log, inspect};
use crate::bridge::owners;
use crate::support::addon;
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

    /// The entries whose `number` is above this, each with its physics `tick`. One whose `type` is `"change"` has `agent`,
    /// an instance id, and `from`, `to` and `reason`. A `"noise"` has `world`, an instance id, and `position`, `kind` and `radius`.
    #[func]
    fn read_log(after: i64) -> Array<VarDictionary> {
        event_log::entries_after(after)
    }

    /// The full state of an agent, read without adding any component node to it. Empty for any other node.
    #[func]
    fn inspect(agent: Gd<Node>) -> VarDictionary {
        let Some(handle) = bridge::agent_link(&agent).map(|link| link.handle()) else { return VarDictionary::new() };
        inspect::describe_agent(&handle.read(Clone::clone), handle.dimension())
    }
}
