//! Describes doors, ladders, lifts and obstacles as plain data, for the debugger and the overlay.

use glam::Vec3;
use godot::prelude::*;
use wary_core::agent::Agent;
use wary_core::nav::Navigation;
use wary_core::nav::passages::{Passage, PassageKind};

use crate::engine;
use crate::engine::Dimension;

/// An agent's inspection lists this many passages at most, within this distance.
const MAX_NEARBY: usize = 6;
const NEARBY: f32 = 10.0;
/// A body waits no further than this from a door.
const DOOR_RANGE: f32 = 3.5;

/// What an agent has to do with the passages near it.
#[derive(Default)]
pub(super) struct Surroundings {
    /// Nearest first, with their distances.
    nearby: Vec<(f32, Passage)>,
    /// The one that it waits at, is in the queue for, or is on.
    in_use: Option<Passage>,
}

impl Surroundings {
    pub fn of(agent: &Agent, navigation: &Navigation) -> Self {
        let (passages, position) = (navigation.passages(), agent.pose().position);
        let near = passages.iter().map(|it| (it.distance_to(position), it)).filter(|&(distance, _)| distance <= NEARBY);
        let mut nearby: Vec<_> = near.collect();
        nearby.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_in_use = |&&(distance, passage): &&(f32, &Passage)| {
            let Passage { kind, state, .. } = passage;
            let is_shut =
                matches!(kind, PassageKind::Door(_)) && (state.target == 0.0 || state.position != state.target);
            state.riders.iter().any(|&(body, _)| Some(body) == agent.config().body)
                || (agent.locomotion().is_waiting() && is_shut && distance <= DOOR_RANGE)
        };
        let awaited = agent.locomotion().awaited_link().and_then(|link| passages.get(link));
        Self {
            in_use: awaited.or_else(|| nearby.iter().find(is_in_use).map(|&(_, passage)| passage)).cloned(),
            nearby: nearby.into_iter().take(MAX_NEARBY).map(|(distance, it)| (distance, it.clone())).collect(),
        }
    }

    /// Adds its entries to an agent's inspection.
    pub fn describe(&self, found: &mut VarDictionary, dimension: Dimension) {
        let nearby = self.nearby.iter().map(|(distance, passage)| {
            let mut entry = describe_passage(passage, dimension);
            entry.set("distance", *distance);
            entry
        });
        found.set("passages", &nearby.collect::<Array<_>>());
        found.set("passage", &self.in_use.as_ref().map(|it| describe_passage(it, dimension)).unwrap_or_default());
    }
}

pub(super) fn describe_passage(passage: &Passage, dimension: Dimension) -> VarDictionary {
    let state = &passage.state;
    let (kind, is_barred, key, outline): (_, _, _, Vec<Vec3>) = match &passage.kind {
        PassageKind::Door(door) => {
            let leaf = door.swing.map(|_| door.leaf(state.position));
            ("door", door.is_locked, &*door.key, leaf.into_iter().flatten().collect())
        }
        PassageKind::Ladder(ladder) => ("ladder", !ladder.is_enabled, "", Vec::new()),
        PassageKind::Lift(lift) => {
            let [a, b] = lift.half_sides.map(|side| Vec3::new(side.x, 0.0, side.y));
            let corners = [a + b, b - a, -a - b, a - b].map(|corner| lift.deck(state.position) + corner);
            ("lift", !lift.is_enabled, "", corners.into())
        }
    };
    let riders = state.riders.iter().filter_map(|&(body, _)| engine::object::<Node>(body));
    vdict! {
        "node" => &engine::object::<Node>(passage.id).to_variant(),
        "kind" => kind,
        "ends" => &dimension.packed_points(&passage.ends()),
        "outline" => &dimension.packed_points(&outline),
        "position" => state.position,
        "target" => state.target,
        "is_held" => state.is_held && state.position != state.target,
        "is_barred" => is_barred,
        "is_given_up" => state.blocked_time > 0.0 && (passage.is_proxy || kind == "lift"),
        "key" => key,
        "riders" => &riders.collect::<Array<_>>(),
    }
}
