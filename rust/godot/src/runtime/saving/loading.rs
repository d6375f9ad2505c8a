//! Reads a save whole, and finds its nodes, before it changes anything.

use std::collections::HashSet;
use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use wary_core::ObjectId;
use wary_core::actor::LoadMismatch;
use wary_core::save::schema::{self, NodeId, Save};
use wary_core::save::{self, LoadError, Reader};
use wary_core::simulation::check_world;

use super::matching::find_nodes;
use super::pairing::Ambiguity;
use super::patching::{self, Merged};
use super::{FoundNodes, from_datum};
use crate::engine::{self, Dimension};
use crate::runtime::{self, Runtime, Seat};
use crate::{nodes, report, values};

/// A message names at most this many nodes.
const MAX_NAMED: usize = 5;

/// A save that has passed every check.
pub struct Load {
    save: Save,
    nodes: FoundNodes,
    reader: Reader,
}

/// The error to return, and what to say of the save.
type Refusal = (Error, String);

/// The root must be in the tree. `caller` names the method for messages.
pub fn load_state(root: &Gd<Node>, bytes: &[u8], caller: &str) -> Error {
    let id = root.instance_id();
    match save::read(bytes).map_err(explain).and_then(|save| Load::new(save, root)) {
        Ok(load) => {
            // From a handler or a script, the worlds are in the middle of a tick, and take it at the start of the next.
            runtime::note(|notes| notes.loads.push(load));
            runtime::with_runtime(Runtime::read_notes);
            Error::OK
        }
        Err((error, cause)) => {
            report::each_error(id, &format!("{caller} changes nothing, because the save {cause}."));
            error
        }
    }
}

pub fn check_save(bytes: &[u8]) -> Error {
    save::open(bytes).map_or_else(|error| explain(error).0, |_| Error::OK)
}

fn explain(error: LoadError) -> Refusal {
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

fn explain_ambiguity(save: &Save, root: &Gd<Node>, Ambiguity { saved, present }: Ambiguity) -> Refusal {
    let saved = list(saved.into_iter().map(|id| saved_path(save, id)));
    let present = list(present.iter().map(|node| root.get_path_to(node).to_string()));
    let cause = format!(
        "has {saved}, and it cannot be told which of {present} each of those is. Give spawned enemies names of your own, or spawn the same ones in the same order before you load"
    );
    (Error::ERR_CANT_RESOLVE, cause)
}

fn explain_missing<'a>(save: &Save, actors: impl IntoIterator<Item = &'a schema::Actor>) -> String {
    let ids: Vec<_> = actors.into_iter().map(|actor| actor.node).collect();
    format!(
        "has {}, with no such node to load into. Give the node that was saved, spawn its enemies first, and load on their authority",
        list(ids.into_iter().map(|id| saved_path(save, id)))
    )
}

impl Load {
    fn new(save: Save, root: &Gd<Node>) -> Result<Self, Refusal> {
        let id = root.instance_id();
        runtime::with_runtime(Runtime::catch_up);
        let root =
            &engine::find(id).ok_or((Error::ERR_INVALID_PARAMETER, "is for a node that a handler has freed".into()))?;
        let nodes = find_nodes(&save, root).map_err(|ambiguity| explain_ambiguity(&save, root, ambiguity))?;
        let object = |id: &Option<NodeId>| Some(engine::object_id(nodes.get((*id)?)?.instance_id()));
        let objects = save.objects.iter().map(|id| object(id).unwrap_or(ObjectId(0))).collect();
        let values = save.values.iter().map(|datum| values::hold(from_datum(datum, &nodes).unwrap_or_default()));
        let reader = Reader::new(objects, values.collect());
        let is_valid =
            |scene: &schema::Scene| check_world(&scene.world, &reader) && scene.actors.iter().all(patching::is_valid);
        if !save.scenes.iter().all(is_valid) {
            return Err(explain(LoadError::Damaged));
        }

        // The player's health is not enough to call it a load.
        let all = || save.scenes.iter().flat_map(|scene| scene.actors.iter().zip(seats_for(scene, &nodes)));
        let has_agents = all().any(|(actor, _)| actor.has_agent);
        let (actors, seats): (Vec<_>, Vec<_>) = all().filter(|(actor, _)| actor.has_agent == has_agents).unzip();
        if !actors.is_empty() && seats.iter().all(Option::is_none) {
            return Err((Error::ERR_DOES_NOT_EXIST, explain_missing(&save, actors)));
        }
        Ok(Self { save, nodes, reader })
    }
}

/// The seat that each actor of a saved world goes into, if it has one.
fn seats_for(scene: &schema::Scene, nodes: &FoundNodes) -> Vec<Option<Arc<Seat>>> {
    let mut taken = HashSet::new();
    let seat_for = |actor: &schema::Actor| {
        let seat = nodes::any_member(&nodes.get(actor.node).filter(|node| node.is_inside_tree())?)?.seat();
        let fits = (seat.dimension() == Dimension::Two) == scene.is_2d && !seat.is_puppet();
        (fits && taken.insert(Arc::as_ptr(&seat))).then_some(seat)
    };
    scene.actors.iter().map(seat_for).collect()
}

impl Runtime {
    pub(in crate::runtime) fn load(&mut self, Load { save, nodes, mut reader }: Load) {
        self.worlds.iter_mut().for_each(|world| world.start_newcomers());
        for scene in &save.scenes {
            let Some(root) = nodes.get(0).filter(|node| node.is_inside_tree()) else { return };
            let (root_id, seats) = (root.instance_id(), seats_for(scene, &nodes));
            let missing =
                Vec::from_iter(scene.actors.iter().zip(&seats).filter(|(_, seat)| seat.is_none()).map(|it| it.0));
            if !missing.is_empty() {
                report::each_warning(root_id, &format!("the save {}.", explain_missing(&save, missing)));
            }
            let mut found = Vec::new();
            for ((actor, agent), seat) in scene.actors.iter().zip(&scene.world.agents).zip(&seats) {
                found.extend(seat.as_ref().map(|seat| (seat, actor, Merged::new(seat, actor, agent, &root, &nodes))));
            }
            // From here on the game's code runs, and may free anything.
            let mut lost_variants = HashSet::new();
            for (seat, actor, merged) in &found {
                merged.apply_to_nodes(seat, actor, &mut lost_variants);
            }
            self.reorder(found.iter().map(|(seat, ..)| *seat));

            let Some((simulation, _)) = found.iter().find_map(|(seat, ..)| seat.live()) else { continue };
            let keys: Vec<_> = seats.iter().map(|seat| seat.as_ref()?.key_in(&simulation)).collect();
            let is_in_branch = |object| {
                let pair = engine::find::<Node>(root_id).zip(engine::object(object));
                pair.is_some_and(|(root, node)| root == node || root.is_ancestor_of(&node))
            };
            let mismatches = simulation
                .with_engine(|simulation| simulation.restore(&scene.world, &mut reader, &keys, &is_in_branch));
            for (seat, actor, merged) in &found {
                let Some(key) = seat.key_in(&simulation) else { continue };
                seat.load_scripts(&actor.scripts, &nodes);
                merged.apply_to_actor(seat);
                if let Some(&mismatch) = mismatches.get(&key) {
                    seat.report_mismatch(mismatch);
                }
            }
            found.iter().for_each(|(seat, ..)| seat.announce());
        }
    }

    /// Admits seats afresh, so that they take their turns in this order.
    fn reorder<'a>(&mut self, seats: impl Iterator<Item = &'a Arc<Seat>> + Clone) {
        // Freed keys are given out last first.
        let mut present: Vec<_> = seats.clone().filter_map(|seat| Some((seat.live()?.1, seat))).collect();
        present.sort_by_key(|&(key, _)| std::cmp::Reverse(key));
        for (_, seat) in present {
            self.worlds.iter_mut().for_each(|world| world.release(seat));
        }
        seats.for_each(|seat| self.sync_seat(seat));
    }
}

impl Seat {
    pub(in crate::runtime) fn report_mismatch(&self, mismatch: LoadMismatch) {
        let what = match mismatch {
            LoadMismatch::Tree => "a tree that it was running",
            LoadMismatch::Route => "its patrol route",
        };
        if let Some(lead) = self.lead() {
            let problem = format!(
                "{what} has changed since the save, so it starts that behaviour again. The rest is as it was saved."
            );
            report::warning(lead, &problem);
        }
    }
}
