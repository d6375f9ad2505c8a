//! Saves the actors under a node, and loads them into the nodes that have their paths.

mod datum;
mod loading;

use std::sync::Arc;

pub use datum::{Datum, node_at, path_to};
use godot::prelude::*;
pub(super) use loading::Load;
pub use loading::{check_save, load_state};
use serde::{Deserialize, Serialize};
use wary_core::ObjectId;
use wary_core::blackboard::Value;
use wary_core::event::Part;
use wary_core::save::{self, Tables};
use wary_core::simulation::{ActorKey, Snapshot};

use super::Seat;
use super::externals::SavedScripts;
use super::seat::SharedSimulation;
use crate::engine::{self, Dimension, Posture};
use crate::{nodes, report, values};

/// What is read first, so that the objects in the rest can be found.
#[derive(Serialize, Deserialize)]
struct Envelope {
    /// The path of each object that the contents name, if it had one.
    nodes: Vec<Option<String>>,
    values: Vec<Datum>,
    /// A list of [`SavedWorld`]s.
    #[serde(with = "serde_bytes")]
    contents: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct SavedWorld {
    is_flat: bool,
    snapshot: Snapshot,
    /// One for each actor of the snapshot.
    seats: Vec<SavedSeat>,
}

#[derive(Serialize, Deserialize)]
struct SavedSeat {
    /// That of its agent, or else of its first component.
    path: String,
    agent: Option<SavedAgent>,
    health: Option<[f64; 2]>,
    variant: Option<u32>,
    scripts: SavedScripts,
}

#[derive(Serialize, Deserialize)]
struct SavedAgent {
    posture: Option<Posture>,
    is_active: bool,
    route: Option<ObjectId>,
    graph: Option<ObjectId>,
}

impl SavedSeat {
    fn new(seat: &Arc<Seat>, root: &Gd<Node>) -> Self {
        let (lead, agent, wishes) = seat
            .roster(|roster| (roster.occupants.first().map(|lead| lead.node), roster.node(Part::Agent), roster.wishes));
        let agent = agent.map(|agent| SavedAgent {
            posture: seat.body().and_then(|body| Posture::read(body, agent, seat.momentum.with(|it| *it))),
            is_active: wishes.active,
            route: wishes.route.map(engine::object_id),
            graph: wishes.graph.map(engine::object_id),
        });
        let path = lead.and_then(engine::find).and_then(|lead| datum::path_to(root, &lead)).unwrap_or_default();
        Self { path, agent, health: seat.health(), variant: seat.variant_index(), scripts: seat.save_scripts(root) }
    }
}

/// Some seats of one simulation.
type Company = (SharedSimulation, Vec<(ActorKey, Arc<Seat>)>);

/// The seats that have a node under the root, by their simulations and in the order of their keys.
fn seats_under(root: &Gd<Node>) -> Vec<Company> {
    let (mut worlds, mut unvisited) = (Vec::<Company>::new(), vec![root.clone()]);
    while let Some(node) = unvisited.pop() {
        unvisited.extend(node.get_children_ex().include_internal(true).done().iter_shared());
        let Some(seat) = nodes::any_member(&node).map(|member| member.seat()) else { continue };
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

/// The root must be in the tree.
pub fn save_state(root: &Gd<Node>) -> Vec<u8> {
    super::with_runtime(super::Runtime::read_notes);
    if root.get_children().iter_shared().any(|child| !child.is_inside_tree()) {
        report::each_error(
            root.instance_id(),
            "it is entering or leaving the tree, so save_state() makes no save. Save before you change the scene.",
        );
        return Vec::new();
    }
    let save_world = |(simulation, seats): Company| {
        let keys: Vec<_> = seats.iter().map(|(key, _)| *key).collect();
        SavedWorld {
            is_flat: seats[0].1.dimension() == Dimension::Two,
            snapshot: simulation.with(|simulation| simulation.snapshot(&keys)),
            seats: seats.iter().map(|(_, seat)| SavedSeat::new(seat, root)).collect(),
        }
    };
    let (worlds, mut tables): (Vec<_>, _) =
        (seats_under(root).into_iter().map(save_world).collect(), Tables::default());
    if worlds.is_empty() {
        report::warning(
            root.instance_id(),
            "it has no agents or components under it, so save_state() saves none. Give it a node above your guards.",
        );
    }
    let contents = save::pack(&worlds, &mut tables);
    let nodes = tables.objects.iter().map(|&id| datum::path_to(root, &engine::object(id)?)).collect();
    let values = tables
        .foreign
        .into_iter()
        .map(|foreign| Datum::new(&values::to_variant(&Value::Foreign(foreign)), root))
        .collect();
    let bytes = save::seal(&save::pack(&Envelope { nodes, values, contents }, &mut Tables::default()));
    if bytes.len() > save::MOST_BYTES {
        report::each_error(
            root.instance_id(),
            "its save is over 64 MiB, and could not be loaded, so none is made. Save its branches one by one.",
        );
        return Vec::new();
    }
    bytes
}
