//! Saves and restores what the nodes of smart objects, hiding places, alarms and clocks hold.

use godot::prelude::*;
use wary_core::agent::smart_object::{AlarmPhase, AlarmState, MAX_CAPACITY};
use wary_core::base::{Numbered, ObjectId};
use wary_core::save::schema::{self, NodeId, Vector};

use super::matching::ResolvedNodes;
use super::node_table::NodeTableBuilder;
use super::scene_walk;
use crate::bridge::clocks;
use crate::support::check;
use crate::{bridge, engine};

/// A record for each such node under a root that is not as its scene has it.
pub(super) fn save(root: &Gd<Node>, table: &mut NodeTableBuilder) -> Vec<schema::SmartObject> {
    let record = |node: Gd<Node>| {
        let mut object = bridge::smart_object_node(node.instance_id())?;
        let is_enabled = object.dyn_bind().is_enabled();
        let mut object = object.dyn_bind_mut();
        let record = object.record_mut();
        let (occupants, alarm) = (&record.state().occupants, record.state().alarm);
        // What play has not changed is left to the scene, which a patch may change.
        let is_enabled = (record.was_enabled == Some(!is_enabled)).then_some(is_enabled);
        if is_enabled.is_none() && occupants.is_empty() && alarm.phase == AlarmPhase::Calm {
            return None;
        }
        let mut add = |id: ObjectId| table.add(InstanceId::try_from_i64(id.0)?);
        Some(schema::SmartObject {
            node: add(engine::object_id(node.instance_id()))?,
            is_enabled,
            occupants: occupants.iter().copied().filter_map(&mut add).collect(),
            phase: alarm.phase as u8,
            time_left: alarm.time_left,
            location: Vector(alarm.location.into()),
            intruder: alarm.intruder.and_then(&mut add),
            raised_by: alarm.raised_by.and_then(&mut add),
            locked_doors: record.locked_doors.iter().map(|&door| engine::object_id(door)).filter_map(add).collect(),
        })
    };
    scene_walk::nodes_under(root).filter_map(record).collect()
}

/// The time on each clock under a root.
pub(super) fn save_clocks(root: &Gd<Node>, table: &mut NodeTableBuilder) -> Vec<(NodeId, f64)> {
    let is_covered = |node| engine::find::<Node>(node).is_some_and(|node| *root == node || root.is_ancestor_of(&node));
    clocks::all()
        .into_iter()
        .filter(|&(node, _)| is_covered(node))
        .filter_map(|(node, hours)| Some((table.add(node)?, hours)))
        .collect()
}

pub(super) fn is_valid(save: &schema::Save) -> bool {
    let is_valid = |record: &schema::SmartObject| {
        AlarmPhase::from_number(record.phase.into()).is_some()
            && (0.0..=f32::MAX).contains(&record.time_left)
            && check::is_usable(record.location.0.into())
            && record.occupants.len() <= MAX_CAPACITY
    };
    save.smart_objects.iter().all(is_valid) && save.clocks.iter().all(|(_, hours)| hours.is_finite())
}

/// Restores this peer's objects under the root, and returns those that have changed. No game code runs.
pub(super) fn load(save: &schema::Save, nodes: &ResolvedNodes) -> Vec<InstanceId> {
    for (mut clock, hours) in save.clocks.iter().filter_map(|&(node, hours)| Some((nodes.get(node)?, hours))) {
        if clock.is_class("WaryClock") {
            clock.call("set_time", &[hours.to_variant()]);
        }
    }
    let id_of = |node: NodeId| Some(nodes.get(node)?.instance_id());
    let object_id = |node: NodeId| id_of(node).map(engine::object_id);
    let records: std::collections::HashMap<_, _> =
        save.smart_objects.iter().filter_map(|it| Some((id_of(it.node)?, it))).collect();
    let untouched = schema::SmartObject::default();
    let restore = |node: Gd<Node>| {
        let id = node.instance_id();
        let (mut object, saved) = (bridge::smart_object_node(id)?, records.get(&id).copied().unwrap_or(&untouched));
        let mut object = object.dyn_bind_mut();
        let alarm = AlarmState {
            phase: AlarmPhase::from_number(saved.phase.into())?,
            time_left: saved.time_left,
            location: saved.location.0.into(),
            intruder: saved.intruder.and_then(object_id),
            raised_by: saved.raised_by.and_then(object_id),
        };
        let occupants: Vec<_> = saved.occupants.iter().copied().filter_map(object_id).collect();
        let is_enabled = saved.is_enabled.or(object.record_mut().was_enabled).unwrap_or(object.is_enabled());
        let is_same = object.is_enabled() == is_enabled;
        let record = object.record_mut();
        if record.is_proxy || (is_same && record.state().alarm == alarm && record.state().occupants == occupants) {
            return None;
        }
        record.is_loaded = true;
        record.locked_doors = saved.locked_doors.iter().copied().filter_map(id_of).collect();
        let state = record.edit(id);
        state.alarm = alarm;
        state.occupants = occupants;
        object.enable(is_enabled);
        Some(id)
    };
    nodes.get(0).iter().flat_map(scene_walk::nodes_under).filter_map(restore).collect()
}
