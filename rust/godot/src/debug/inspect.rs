//! Describes an agent as plain data, for the debugger.

use godot::prelude::*;
use wary_core::agent::{Agent, Component, TreeSlot};
use wary_core::base::ObjectId;
use wary_core::behavior::tree::NodeReport;
use wary_core::blackboard::Key;
use wary_core::perception::Sense;
use wary_core::query::QueryDebugInfo;

use crate::engine;
use crate::engine::{Dimension, values};
use crate::scripting::status;

/// The sample positions of a query, with their scores.
pub fn describe_query(debug_info: &QueryDebugInfo, dimension: Dimension) -> VarDictionary {
    let (passed, scores): (Vec<_>, Vec<f32>) = debug_info.passed.iter().copied().unzip();
    vdict! {
        "passed" => &dimension.packed_points(&passed),
        "scores" => &PackedFloat32Array::from(scores),
        "failed" => &dimension.packed_points(&debug_info.failed),
        "skipped" => &dimension.packed_points(&debug_info.skipped),
    }
}

pub(super) fn describe_agent(agent: &Agent, dimension: Dimension) -> VarDictionary {
    let profile = &agent.config().profile;
    let now = agent.now();
    let node = |id: Option<ObjectId>| id.and_then(engine::object::<Node>).to_variant();
    let memories = agent.memory().targets().iter().map(|known| {
        vdict! {
            "target" => &node(Some(known.target)),
            "position" => &dimension.variant(known.position),
            "in_sight" => known.in_sight(now),
            "awareness" => agent.awareness().awareness_of(known.target),
            "confidence" => agent.memory().confidence(known.target, profile, now),
            "threat" => agent.memory().threat(known.target, profile, now),
        }
    });
    let outline = |slot| -> Array<VarDictionary> {
        let describe = |(NodeReport { label, is_running, outcome, duration }, score): (NodeReport, Option<f32>)| {
            let mut row = vdict! {
                "path" => &*label.path,
                "settings" => &*label.settings,
                "name" => &*label.name,
                "comment" => &*label.comment,
                "disabled" => label.is_disabled,
                "running" => is_running,
                "result" => outcome.map_or(0, status::from_outcome),
                "duration" => duration,
            };
            if let Some(score) = score {
                row.set("score", score);
            }
            row
        };
        agent.outline(slot).into_iter().zip(agent.scores(slot)).map(describe).collect()
    };
    let tree_id = |slot| agent.shown_tree(slot).map_or(0, |tree| tree.fingerprint());
    let has_states = agent.config().components.runs(Component::StateMachine);
    let read_only = Key::built_in().filter(|&key| key == Key::SELF_ACTOR || has_states && key.is_read_only());
    let rays = agent.journal().into_iter().flat_map(|journal| journal.rays());
    let rays =
        rays.map(|ray| vdict! { "ends" => &dimension.packed_points(&ray.ends), "blocker" => &node(ray.blocker) });
    let query = agent.journal().and_then(|journal| journal.queries().last()).map(|(_, answered_at, debug_info)| {
        let mut entry = describe_query(debug_info, dimension);
        entry.set("age", now - answered_at);
        entry
    });
    let keys: VarDictionary =
        agent.keys().map(|(name, value)| ((&*name).to_variant(), values::to_variant(value))).collect();
    let (cover, has_line_of_fire) = agent.fight_summary();
    let thresholds = [profile.suspicious_threshold, profile.alerted_threshold, profile.combat_threshold];
    vdict! {
        "body" => &node(agent.config().body),
        "state" => agent.state() as i64,
        "state_name" => &*agent.state_name(),
        "time_in_state" => agent.time_in_state(),
        "level" => agent.awareness().level(),
        "thresholds" => &PackedFloat32Array::from(thresholds),
        "health" => agent.vitals().health,
        "stun" => agent.combat().stun_left(agent.now()),
        "is_unconscious" => agent.is_unconscious(),
        "is_crouching" => agent.activity().is_crouching,
        "is_reloading" => agent.activity().is_reloading,
        "cover" => &cover.map(|place| dimension.variant(place)).unwrap_or_default(),
        "has_line_of_fire" => has_line_of_fire,
        "is_thrown" => !agent.pose().settled,
        "is_waiting" => agent.locomotion().is_waiting(),
        "role" => agent.role() as i64,
        "target" => &node(agent.target()),
        "memories" => &memories.collect::<Array<_>>(),
        "points" => &dimension.packed_points(&Vec::from_iter(agent.memory().points())),
        "keys" => &keys,
        "tree" => &outline(TreeSlot::State),
        "runner_tree" => &outline(TreeSlot::Runner),
        "object_tree" => &outline(TreeSlot::Object),
        "tree_id" => tree_id(TreeSlot::State),
        "runner_tree_id" => tree_id(TreeSlot::Runner),
        "object_tree_id" => tree_id(TreeSlot::Object),
        "state_names" => &agent.config().chart.state_names().map(GString::from).collect::<PackedStringArray>(),
        "read_only_keys" => &read_only.map(|key| GString::from(&*key.name())).collect::<PackedStringArray>(),
        "eye" => &dimension.transform_variant(engine::eye_transform(agent.senses().eye())),
        "sees" => agent.can_sense(Sense::Sight),
        "sight_range" => profile.sight_range * agent.acuity(),
        "field_of_view" => profile.field_of_view,
        "focus_angle" => profile.focus_angle,
        "occlusion_mask" => profile.occlusion_mask,
        "rays" => &rays.collect::<Array<_>>(),
        "path" => &dimension.packed_points(&agent.locomotion().corners()),
        "query" => &query.unwrap_or_default(),
    }
}
