//! Saves and restores zones' rules, and targets' disguises and statuses. What play has not changed is left to the scene.

use godot::prelude::*;
use wary_core::base::Numbered;
use wary_core::perception::{TargetStatus, ZoneKind, ZoneRules};
use wary_core::save::schema;

use super::matching::ResolvedNodes;
use super::node_table::NodeTableBuilder;
use super::scene_walk;
use crate::{bridge, net};

/// The save has only these parts.
pub(super) fn save(root: &Gd<Node>, table: &mut NodeTableBuilder) -> schema::Save {
    let mut save = schema::Save::default();
    for node in scene_walk::nodes_under(root) {
        if let Some(zone) = bridge::zone_node(node.instance_id()) {
            let rules = zone.dyn_bind().rules();
            if zone.dyn_bind().first_rules().is_some_and(|first| first != rules) {
                save.zones.extend(table.add(node.instance_id()).map(|node| schema::Zone {
                    node,
                    is_enabled: rules.is_enabled,
                    kind: rules.kind as u8,
                    allowed_disguises: rules.allowed_disguises.iter().map(ToString::to_string).collect(),
                }));
            }
        } else if let Some((target, body)) = bridge::target_handle(&node).zip(node.get_parent()) {
            if !(target.disguise().is_empty() && target.first_disguise().is_empty()) {
                save.disguises.extend(table.add(body.instance_id()).map(|body| (body, target.disguise().to_string())));
            }
            let status = target.status(|status| status.local);
            if status != TargetStatus::Unnoticed {
                save.statuses.extend(table.add(body.instance_id()).map(|body| (body, status as u8)));
            }
        }
    }
    save
}

pub(super) fn is_valid(save: &schema::Save) -> bool {
    save.zones.iter().all(|zone| ZoneKind::from_number(zone.kind.into()).is_some())
}

/// Restores this peer's zones and the disguises under the root, and returns the zones that have changed. No game code runs.
pub(super) fn load(save: &schema::Save, nodes: &ResolvedNodes) -> Vec<InstanceId> {
    let mut changed = Vec::new();
    for node in nodes.get(0).iter().flat_map(scene_walk::nodes_under) {
        if let Some(mut zone) = bridge::zone_node(node.instance_id()).filter(|_| net::is_authority(&node)) {
            let saved =
                save.zones.iter().find(|zone| nodes.get(zone.node).as_ref() == Some(&node)).map(|zone| ZoneRules {
                    is_enabled: zone.is_enabled,
                    allowed_disguises: zone.allowed_disguises.iter().map(|name| name.as_str().into()).collect(),
                    kind: ZoneKind::from_number(zone.kind.into()).unwrap_or_default(),
                });
            let (now, first) = (zone.dyn_bind().rules(), zone.dyn_bind().first_rules());
            if let Some(rules) = saved.or(first).filter(|rules| *rules != now) {
                zone.dyn_bind_mut().set_rules(rules);
                changed.push(node.instance_id());
            }
        } else if let Some(target) = bridge::target_handle(&node) {
            let saved = save.disguises.iter().find(|(body, _)| nodes.get(*body) == node.get_parent());
            target.set_disguise(saved.map_or_else(|| target.first_disguise(), |(_, name)| name.as_str().into()));
            let saved = save.statuses.iter().find(|(body, _)| nodes.get(*body) == node.get_parent());
            let saved = saved.and_then(|&(_, status)| TargetStatus::from_number(status.into()));
            if !save.scenes.is_empty() {
                target.status(|status| status.local = saved.unwrap_or_default());
            }
        }
    }
    changed
}
