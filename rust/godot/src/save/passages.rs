//! Saves and restores the states of doors, ladders and lifts.

use godot::prelude::*;
use wary_core::nav::passages::PassageState;
use wary_core::save::schema;

use super::matching::ResolvedNodes;
use super::node_table::NodeTableBuilder;
use super::scene_walk;
use crate::{bridge, engine};

/// A record for each passage under a node. Riders are left out, since each says again that it is aboard.
pub(super) fn save(root: &Gd<Node>, table: &mut NodeTableBuilder) -> Vec<schema::Passage> {
    let record = |node: Gd<Node>| {
        let mut passage = bridge::passage_node(node.instance_id())?;
        let PassageState { position, target, user, closes_itself, idle_time, blocked_time, riders: _, is_held: _ } =
            passage.dyn_bind_mut().passage_mut().state().clone();
        let is_barred = passage.dyn_bind().is_barred();
        let was_barred = passage.dyn_bind_mut().passage_mut().was_barred;
        Some(schema::Passage {
            node: table.add(node.instance_id())?,
            user: user.and_then(|user| table.add(InstanceId::try_from_i64(user.0)?)),
            // A lock that play has not changed is left to the scene, which a patch may change.
            is_barred: (was_barred == Some(!is_barred)).then_some(is_barred),
            position,
            target,
            closes_itself,
            idle_time,
            blocked_time,
        })
    };
    scene_walk::nodes_under(root).filter_map(record).collect()
}

pub(super) fn is_valid(record: &schema::Passage) -> bool {
    let is_time = |time: f32| (0.0..1e9).contains(&time);
    record.position.abs() < 1e6
        && [-1.0, 0.0, 1.0].contains(&record.target)
        && is_time(record.idle_time)
        && is_time(record.blocked_time)
}

/// Restores the passages that are still there and are this peer's, and returns them. No game code runs.
pub(super) fn load(records: &[schema::Passage], nodes: &ResolvedNodes) -> Vec<InstanceId> {
    let restore = |record: &schema::Passage| {
        let &schema::Passage { node, position, target, user, closes_itself, idle_time, blocked_time, is_barred } =
            record;
        let id = nodes.get(node)?.instance_id();
        let user = user.and_then(|user| nodes.get(user)).map(|user| engine::object_id(user.instance_id()));
        let mut passage = bridge::passage_node(id)?;
        let mut passage = passage.dyn_bind_mut();
        if passage.passage_mut().is_proxy {
            return None;
        }
        if let Some(is_barred) = is_barred.or(passage.passage_mut().was_barred) {
            passage.set_barred(is_barred);
        }
        let state = passage.passage_mut().edit(id);
        *state = PassageState {
            position,
            target,
            user,
            closes_itself,
            idle_time,
            blocked_time,
            is_held: false,
            riders: std::mem::take(&mut state.riders),
        };
        Some(id)
    };
    records.iter().filter_map(restore).collect()
}
