//! Converts the state of an agent's scripts to the save format and back.

use std::sync::Arc;

use wary_core::save::schema::Script;

use super::datum;
use super::matching::ResolvedNodes;
use super::node_table::NodeTableBuilder;
use crate::bridge::AgentHandle;
use crate::engine::Sendable;
use crate::scripting;
use crate::scripting::ScriptSnapshot;

/// The state of each script, by the path of its node in its tree.
pub(super) fn save(handle: &AgentHandle, table: &mut NodeTableBuilder) -> Vec<(String, Script)> {
    let saved = scripting::snapshot(handle).into_iter().map(|(path, ScriptSnapshot { state, variables })| {
        let variables = variables.into_iter().map(|(name, value)| (name, datum::to_datum(&value.0, table))).collect();
        (path, Script { variables, ..state })
    });
    saved.collect()
}

pub(super) fn load(handle: &Arc<AgentHandle>, scripts: &[(String, Script)], nodes: &ResolvedNodes) {
    let snapshots = scripts.iter().map(|(path, script)| {
        let variables = script
            .variables
            .iter()
            .filter_map(|(name, saved)| Some((name.clone(), Sendable(datum::from_datum(saved, nodes)?))));
        (path.clone(), ScriptSnapshot { state: script.clone(), variables: variables.collect() })
    });
    scripting::restore(handle, snapshots.collect());
}
