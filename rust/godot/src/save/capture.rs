//! Writes the agents under a node to a save.

use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use wary_core::agent::Component;
use wary_core::base::AgentKey;
use wary_core::blackboard::Value;
use wary_core::save::schema::{
    Vector, {self},
};
use wary_core::save::{
    Writer, {self},
};

use super::node_table::NodeTableBuilder;
use super::{datum, merge, passages, projectiles, scene_walk, scripts, smart_objects, social, spawns};
use crate::bridge::{AgentHandle, AgentSettings, SharedSimulation, component_state};
use crate::engine::{BodySnapshot, Dimension, values};
use crate::support::report;

/// Some agents of one simulation.
type WorldAgents = (SharedSimulation, Vec<(AgentKey, Arc<AgentHandle>)>);

/// The bytes of a save. The root must be in the tree. `caller` names the public method, for messages.
pub fn capture(root: &Gd<Node>, caller: &str) -> Result<Vec<u8>, Error> {
    let id = root.instance_id();
    if root.get_children().iter_shared().any(|child| !child.is_inside_tree()) {
        let problem =
            format!("it is entering or leaving the tree, so {caller} makes no save. Save before you change the scene.");
        report::error_every_time(id, &problem);
        return Err(Error::ERR_UNAVAILABLE);
    }
    let mut writer = Writer::default();
    let mut table = NodeTableBuilder::new(root);
    let mut scenes = Vec::new();
    for (simulation, agents) in worlds_under(root) {
        let keys: Vec<_> = agents.iter().map(|(key, _)| *key).collect();
        scenes.push(schema::Scene {
            is_2d: agents[0].1.dimension() == Dimension::Two,
            world: simulation.with(|simulation| simulation.save(&keys, &mut writer)),
            agent_nodes: agents.iter().map(|(_, handle)| capture_nodes(handle, root, &mut table)).collect(),
        });
    }
    let passages = passages::save(root, &mut table);
    let (clocks, smart_objects) = (smart_objects::save_clocks(root, &mut table), smart_objects::save(root, &mut table));
    let social = social::save(root, &mut table);
    if scenes.is_empty()
        && social.zones.is_empty()
        && social.disguises.is_empty()
        && passages.is_empty()
        && clocks.is_empty()
        && smart_objects.is_empty()
    {
        let problem = format!(
            "it has no agents or components under it, so {caller} saves none. Give it a node above your guards."
        );
        report::warning(id, &problem);
    }
    let objects = writer.objects.iter().map(|object| table.add(InstanceId::try_from_i64(object.0)?)).collect();
    let values = writer.values.into_iter().map(|value| values::to_variant(&Value::Foreign(value)));
    let values = values.map(|value| datum::to_datum(&value, &mut table)).collect();
    let bytes = save::write(&schema::Save {
        nodes: table.into_nodes(),
        objects,
        values,
        scenes,
        passages,
        smart_objects,
        clocks,
        ..social
    });
    if bytes.len() > save::MAX_BYTES {
        let problem =
            "its save is over 64 MiB, and could not be loaded, so none is made. Save its branches one by one.";
        report::error_every_time(id, problem);
        return Err(Error::ERR_OUT_OF_MEMORY);
    }
    Ok(bytes)
}

/// The agents under the root, grouped by simulation and in key order.
fn worlds_under(root: &Gd<Node>) -> Vec<WorldAgents> {
    let mut worlds = Vec::<WorldAgents>::new();
    for handle in scene_walk::handles_under(root) {
        let Some((simulation, key)) = handle.simulation() else { continue };
        match worlds.iter_mut().find(|(own, _)| Arc::ptr_eq(own, &simulation)) {
            Some((_, agents)) => agents.push((key, handle)),
            None => worlds.push((simulation, vec![(key, handle)])),
        }
    }
    for (_, agents) in &mut worlds {
        agents.sort_by_key(|(key, _)| *key);
        agents.dedup_by_key(|(key, _)| *key);
    }
    worlds
}

/// What an agent's nodes hold outside the core: its body, health, variant, scripts and settings.
fn capture_nodes(handle: &AgentHandle, root: &Gd<Node>, table: &mut NodeTableBuilder) -> schema::AgentNodes {
    let agent_node = handle.node(Component::Agent);
    let body = handle.body().zip(agent_node).and_then(|(body, node)| BodySnapshot::read(body, node, handle.momentum()));
    let history = handle.history(|history| history.clone());
    let settings = AgentSettings::read(handle);
    let start_settings = history.start.as_ref().map_or(&settings, |start| &start.settings);
    let spawn = handle.read(|agent| agent.post().spawn());
    let start = history.start.as_ref().and_then(|start| start.pose);
    let start = start.filter(|&start| !spawn.is_some_and(|spawn| merge::is_same_pose(spawn, start)));
    schema::AgentNodes {
        node: handle.lead_node().and_then(|lead| table.add(lead)).unwrap_or_default(),
        has_agent: agent_node.is_some(),
        body: body.map(BodySnapshot::to_saved),
        health: component_state::health(handle).map(|[health, _]| health),
        variant: component_state::variant_identity(handle),
        variant_index: component_state::variant_index(handle),
        scripts: scripts::save(handle, table),
        settings: settings.to_saved(|node| table.add(node)),
        start_settings: (*start_settings != settings).then(|| start_settings.to_saved(|node| table.add(node))),
        scene_settings: (history.scene != *start_settings).then(|| history.scene.to_saved(|node| table.add(node))),
        projectiles: projectiles::save(handle, table),
        keeps_settings: false,
        profile: spawns::profile_token(handle),
        start: start.map(merge::save_pose),
        anchor: Vector(handle.configured_body().and_then(|body| merge::anchor(&body, root)).unwrap_or_default().into()),
        is_spawned: history.start.as_ref().is_some_and(|start| start.is_from_save),
    }
}
