//! Saves the actors under a node, and loads them into the nodes that are theirs.

mod datum;
mod files;
mod loading;
mod matching;
mod node_table;
mod pairing;
mod patching;
mod settings;
mod spawns;

use std::sync::Arc;

pub(super) use datum::{from_datum, to_datum};
pub use files::{load_from_file, save_to_file};
use godot::global::Error;
use godot::prelude::*;
pub(super) use loading::Load;
pub use loading::{check_save, load_state};
pub(super) use matching::FoundNodes;
pub(super) use node_table::NodeTable;
pub(super) use settings::History;
use settings::Settings;
use wary_core::actor::Actor;
use wary_core::blackboard::Value;
use wary_core::event::Part;
use wary_core::save::schema::Vector;
use wary_core::save::{self, Writer, schema};
use wary_core::simulation::ActorKey;

use super::seat::SharedSimulation;
use super::{Runtime, Seat};
use crate::engine::{self, Dimension, Posture};
use crate::{nodes, report, values};

/// Some seats of one simulation.
type WorldSeats = (SharedSimulation, Vec<(ActorKey, Arc<Seat>)>);

/// The seat of each agent and component at or under a node, in the order of the tree. A seat may come more than once.
fn seats_under(node: &Gd<Node>) -> impl Iterator<Item = Arc<Seat>> {
    let mut unvisited = vec![node.clone()];
    let nodes = std::iter::from_fn(move || {
        let node = unvisited.pop()?;
        unvisited.extend(children(&node).into_iter().rev());
        Some(node)
    });
    nodes.filter_map(|node| Some(nodes::any_member(&node)?.seat()))
}

/// One that is about to be freed counts as gone.
fn children(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let all = node.get_children_ex().include_internal(true).done();
    all.iter_shared().filter(|child| !child.is_queued_for_deletion()).collect()
}

/// The seats under the root, by their simulations and in the order of their keys.
fn worlds_under(root: &Gd<Node>) -> Vec<WorldSeats> {
    let mut worlds = Vec::<WorldSeats>::new();
    for seat in seats_under(root) {
        let Some((simulation, key)) = seat.live() else { continue };
        match worlds.iter_mut().find(|(own, _)| Arc::ptr_eq(own, &simulation)) {
            Some((_, seats)) => seats.push((key, seat)),
            None => worlds.push((simulation, vec![(key, seat)])),
        }
    }
    for (_, seats) in &mut worlds {
        seats.sort_by_key(|(key, _)| *key);
        seats.dedup_by_key(|(key, _)| *key);
    }
    worlds
}

impl Runtime {
    /// Takes in nodes that have entered the tree since the last tick, which a save or a load must not miss.
    fn catch_up(&mut self) {
        self.read_notes();
        self.worlds.iter_mut().for_each(|world| world.start_newcomers());
    }
}

impl Seat {
    /// Its agent, or else its first component.
    fn lead(&self) -> Option<InstanceId> {
        self.roster(|roster| roster.occupants.first().map(|lead| lead.node))
    }

    /// The body that its nodes are on, whether or not it has an agent.
    fn host(&self) -> Option<Gd<Node>> {
        self.read(|actor| actor.setup().body).and_then(engine::object)
    }

    fn save(&self, root: &Gd<Node>, table: &mut NodeTable) -> schema::Actor {
        let agent = self.roster(|roster| roster.node(Part::Agent));
        let momentum = self.momentum.with(|it| *it);
        let posture = self.body().zip(agent).and_then(|(body, agent)| Posture::read(body, agent, momentum));
        let (history, settings) = (self.history.with(|it| it.clone()), Settings::read(self));
        let start_settings = history.start.as_ref().map_or(&settings, |start| &start.settings);
        let spawn = self.read(Actor::spawn_pose);
        let start = history.start.as_ref().and_then(|start| start.pose);
        let start = start.filter(|&start| !spawn.is_some_and(|spawn| patching::is_same_post(spawn, start)));
        schema::Actor {
            node: self.lead().and_then(|lead| table.add(lead)).unwrap_or_default(),
            has_agent: agent.is_some(),
            body: posture.map(Posture::to_saved),
            health: self.health().map(|[health, _]| health),
            variant: self.variant_identity(),
            variant_index: self.variant_index(),
            scripts: self.save_scripts(table),
            settings: settings.to_saved(table),
            start_settings: (*start_settings != settings).then(|| start_settings.to_saved(table)),
            scene_settings: (history.scene != *start_settings).then(|| history.scene.to_saved(table)),
            keeps_settings: false,
            profile: spawns::profile_token(self),
            start: start.map(patching::save_pose),
            anchor: Vector(self.host().and_then(|body| patching::anchor(&body, root)).unwrap_or_default().into()),
            is_spawned: history.start.as_ref().is_some_and(|start| start.is_from_save),
        }
    }
}

/// The root must be in the tree. `caller` names the method for messages.
pub fn save_state(root: &Gd<Node>, caller: &str) -> Result<Vec<u8>, Error> {
    super::with_runtime(Runtime::catch_up);
    let id = root.instance_id();
    if root.get_children().iter_shared().any(|child| !child.is_inside_tree()) {
        let problem =
            format!("it is entering or leaving the tree, so {caller} makes no save. Save before you change the scene.");
        report::each_error(id, &problem);
        return Err(Error::ERR_UNAVAILABLE);
    }
    let (mut writer, mut table, mut scenes) = (Writer::default(), NodeTable::new(root), Vec::new());
    for (simulation, seats) in worlds_under(root) {
        let keys: Vec<_> = seats.iter().map(|(key, _)| *key).collect();
        scenes.push(schema::Scene {
            is_2d: seats[0].1.dimension() == Dimension::Two,
            world: simulation.with(|simulation| simulation.save(&keys, &mut writer)),
            actors: seats.iter().map(|(_, seat)| seat.save(root, &mut table)).collect(),
        });
    }
    if scenes.is_empty() {
        let problem = format!(
            "it has no agents or components under it, so {caller} saves none. Give it a node above your guards."
        );
        report::warning(id, &problem);
    }
    let objects = writer.objects.iter().map(|object| table.add(InstanceId::try_from_i64(object.0)?)).collect();
    let values = writer.values.into_iter().map(|value| values::to_variant(&Value::Foreign(value)));
    let values = values.map(|value| to_datum(&value, &mut table)).collect();
    let bytes = save::write(&schema::Save { nodes: table.into_nodes(), objects, values, scenes });
    if bytes.len() > save::MAX_BYTES {
        let problem =
            "its save is over 64 MiB, and could not be loaded, so none is made. Save its branches one by one.";
        report::each_error(id, problem);
        return Err(Error::ERR_OUT_OF_MEMORY);
    }
    Ok(bytes)
}
