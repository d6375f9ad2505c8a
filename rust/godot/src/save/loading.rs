//! Loads a save. It is fully decoded, validated and matched to nodes before anything changes.

use std::collections::HashSet;
use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use wary_core::agent::LoadMismatch;
use wary_core::base::ObjectId;
use wary_core::save::schema::{
    NodeId, Save, {self},
};
use wary_core::save::{
    LoadError, Reader, {self},
};
use wary_core::sim::check_world;

use super::datum::from_datum;
use super::matching::{ResolvedNodes, find_nodes};
use super::merge::MergedAgent;
use super::pairing::Ambiguity;
use super::{merge, passages, projectiles, scripts, smart_objects, social};
use crate::bridge::{AgentHandle, Registry};
use crate::engine::{Dimension, values};
use crate::support::report;
use crate::{bridge, engine, signals};

/// A message names at most this many nodes.
const MAX_NAMED: usize = 5;

/// A save that has passed every check.
pub struct PendingLoad {
    save: Save,
    nodes: ResolvedNodes,
    reader: Reader,
}

/// The error code, and the end of a sentence that starts "the save".
pub type LoadFailure = (Error, String);

/// Checks a save's header and checksum, and decodes it.
pub fn decode(bytes: &[u8]) -> Result<Save, LoadFailure> {
    save::read(bytes).map_err(explain)
}

/// The error for a save's size, version or checksum, or `OK`.
pub fn check_save(bytes: &[u8]) -> Error {
    save::open(bytes).map_or_else(|error| explain(error).0, |_| Error::OK)
}

fn explain(error: LoadError) -> LoadFailure {
    match error {
        LoadError::NotASave => (
            Error::ERR_FILE_UNRECOGNIZED,
            "is empty, or not one that Wary made. Give it what save_state() or save_to_file() made".into(),
        ),
        LoadError::TooLarge => {
            (Error::ERR_OUT_OF_MEMORY, "is over 64 MiB. Give it what save_state() or save_to_file() made".into())
        }
        LoadError::Newer(version) => (
            Error::ERR_UNAVAILABLE,
            format!("has format version {version}, which is newer than this Wary's. Update Wary"),
        ),
        LoadError::Damaged => (Error::ERR_FILE_CORRUPT, "is cut short or damaged. Load another".into()),
    }
}

fn saved_path(save: &Save, id: NodeId) -> String {
    let entry = |id: NodeId| save.nodes.get((id as usize).checked_sub(1)?);
    let mut names: Vec<_> =
        std::iter::successors(entry(id), |node| entry(node.parent)).map(|it| &it.name[..]).collect();
    names.reverse();
    names.join("/")
}

fn list(paths: impl ExactSizeIterator<Item = String>) -> String {
    let more = paths.len().saturating_sub(MAX_NAMED);
    let named = Vec::from_iter(paths.take(MAX_NAMED).map(|path| format!("\"{path}\""))).join(", ");
    if more == 0 { named } else { format!("{named} and {more} more") }
}

fn explain_ambiguity(save: &Save, root: &Gd<Node>, Ambiguity { saved, present }: Ambiguity) -> LoadFailure {
    let saved = list(saved.into_iter().map(|id| saved_path(save, id)));
    let present = list(present.iter().map(|node| root.get_path_to(node).to_string()));
    let cause = format!(
        "has {saved}, and it cannot be told which of {present} each of those is. Give spawned enemies names of your own, or spawn the same ones in the same order before you load"
    );
    (Error::ERR_CANT_RESOLVE, cause)
}

fn explain_missing<'a>(save: &Save, records: impl IntoIterator<Item = &'a schema::AgentNodes>) -> String {
    let ids: Vec<_> = records.into_iter().map(|record| record.node).collect();
    format!(
        "has {}, with no such node to load into. Give the node that was saved, spawn its enemies first, and load on their authority",
        list(ids.into_iter().map(|id| saved_path(save, id)))
    )
}

impl PendingLoad {
    /// Finds the nodes of a save under a root, and validates it against them. Nothing is changed.
    pub fn new(save: Save, id: InstanceId) -> Result<Self, LoadFailure> {
        let root =
            &engine::find(id).ok_or((Error::ERR_INVALID_PARAMETER, "is for a node that a handler has freed".into()))?;
        let nodes = find_nodes(&save, root).map_err(|ambiguity| explain_ambiguity(&save, root, ambiguity))?;
        let object = |id: &Option<NodeId>| Some(engine::object_id(nodes.get((*id)?)?.instance_id()));
        let objects = save.objects.iter().map(|id| object(id).unwrap_or(ObjectId(0))).collect();
        let values = save.values.iter().map(|datum| values::to_foreign(from_datum(datum, &nodes).unwrap_or_default()));
        let reader = Reader::new(objects, values.collect());
        let is_valid =
            |scene: &schema::Scene| check_world(&scene.world, &reader) && scene.agent_nodes.iter().all(merge::is_valid);
        if !save.scenes.iter().all(is_valid)
            || !save.passages.iter().all(passages::is_valid)
            || !smart_objects::is_valid(&save)
            || !social::is_valid(&save)
        {
            return Err(explain(LoadError::Damaged));
        }

        // If the save has agent nodes, at least one must be found: a match of the player's health alone is not a load.
        let all = || save.scenes.iter().flat_map(|scene| scene.agent_nodes.iter().zip(handles_for(scene, &nodes)));
        let has_agents = all().any(|(record, _)| record.has_agent);
        let (records, handles): (Vec<_>, Vec<_>) = all().filter(|(record, _)| record.has_agent == has_agents).unzip();
        if !records.is_empty() && handles.iter().all(Option::is_none) {
            return Err((Error::ERR_DOES_NOT_EXIST, explain_missing(&save, records)));
        }
        Ok(Self { save, nodes, reader })
    }

    /// Restores the agents and their nodes. `sync` reads an agent's nodes again. It runs the game's code.
    pub fn apply(self, registry: &mut Registry, mut sync: impl FnMut(&mut Registry, &Arc<AgentHandle>)) {
        let Self { save, nodes, mut reader } = self;
        registry.record_start_states();
        // First, so that the evidence of an open door is there for the agents' save to be restored into.
        for passage in passages::load(&save.passages, &nodes) {
            registry.sync_world_object(passage);
            bridge::show_passage(passage);
        }
        for object in smart_objects::load(&save, &nodes) {
            registry.sync_world_object(object);
            signals::show_object(object);
        }
        for zone in social::load(&save, &nodes) {
            registry.sync_world_object(zone);
        }
        for scene in &save.scenes {
            let Some(root) = nodes.get(0).filter(|node| node.is_inside_tree()) else { return };
            let root_id = root.instance_id();
            let handles = handles_for(scene, &nodes);
            let missing = Vec::from_iter(
                scene.agent_nodes.iter().zip(&handles).filter(|(_, handle)| handle.is_none()).map(|it| it.0),
            );
            if !missing.is_empty() {
                report::warning_every_time(root_id, &format!("the save {}.", explain_missing(&save, missing)));
            }
            let mut found = Vec::new();
            for ((record, agent), handle) in scene.agent_nodes.iter().zip(&scene.world.agents).zip(&handles) {
                found.extend(
                    handle
                        .as_ref()
                        .map(|handle| (handle, record, MergedAgent::new(handle, record, agent, &root, &nodes))),
                );
            }
            // From here on the game's code runs, and may free anything.
            let mut lost_variants = HashSet::new();
            for (handle, record, merged) in &found {
                merged.apply_to_nodes(handle, record, &mut lost_variants);
            }
            reorder(registry, found.iter().map(|(handle, ..)| *handle), &mut sync);

            let Some((simulation, _)) = found.iter().find_map(|(handle, ..)| handle.simulation()) else { continue };
            let keys: Vec<_> = handles.iter().map(|handle| handle.as_ref()?.key_in(&simulation)).collect();
            let is_in_branch = |object| {
                let pair = engine::find::<Node>(root_id).zip(engine::object(object));
                pair.is_some_and(|(root, node)| root == node || root.is_ancestor_of(&node))
            };
            let mismatches = simulation
                .with_engine(|simulation| simulation.restore(&scene.world, &mut reader, &keys, &is_in_branch));
            for (handle, record, merged) in &found {
                let Some(key) = handle.key_in(&simulation) else { continue };
                scripts::load(handle, &record.scripts, &nodes);
                projectiles::load(handle, &record.projectiles, &nodes);
                merged.apply_to_agent(handle);
                if let Some(&mismatch) = mismatches.get(&key) {
                    report_mismatch(handle, mismatch);
                }
            }
            for (handle, ..) in found.iter() {
                signals::dispatch_events(handle);
            }
        }
    }
}

/// The live agent that each saved agent is restored into, if there is one.
fn handles_for(scene: &schema::Scene, nodes: &ResolvedNodes) -> Vec<Option<Arc<AgentHandle>>> {
    let mut taken = HashSet::new();
    let handle_for = |record: &schema::AgentNodes| {
        let handle = bridge::any_link(&nodes.get(record.node).filter(|node| node.is_inside_tree())?)?.handle();
        let fits = (handle.dimension() == Dimension::Two) == scene.is_2d && !handle.is_proxy();
        (fits && taken.insert(Arc::as_ptr(&handle))).then_some(handle)
    };
    scene.agent_nodes.iter().map(handle_for).collect()
}

/// Removes agents and adds them again, so that their keys are in this order.
fn reorder<'a>(
    registry: &mut Registry,
    handles: impl Iterator<Item = &'a Arc<AgentHandle>> + Clone,
    mut sync: impl FnMut(&mut Registry, &Arc<AgentHandle>),
) {
    // Freed keys are reused last in, first out.
    let mut present: Vec<_> = handles.clone().filter_map(|handle| Some((handle.simulation()?.1, handle))).collect();
    present.sort_by_key(|&(key, _)| std::cmp::Reverse(key));
    for (_, handle) in present {
        for world in registry.worlds_mut() {
            world.remove_agent(handle);
        }
    }
    for handle in handles {
        sync(registry, handle);
    }
}

fn report_mismatch(handle: &AgentHandle, mismatch: LoadMismatch) {
    let what = match mismatch {
        LoadMismatch::Tree => "a tree that it was running",
        LoadMismatch::Route => "its patrol route",
    };
    if let Some(lead) = handle.lead_node() {
        let problem = format!(
            "{what} has changed since the save, so it starts that behaviour again. The rest is as it was saved."
        );
        report::warning(lead, &problem);
    }
}
