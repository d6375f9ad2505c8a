//! Merges one agent's saved state with a scene that a patch may have changed.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wary_core::agent::Component;
use wary_core::base::Pose;
use wary_core::behavior::chart::State;
use wary_core::save::schema::{
    Vector, {self},
};

use super::matching::ResolvedNodes;
use super::spawns::{has_scene, is_spawned};
use crate::bridge::{AgentHandle, AgentSettings, StartState, component_state};
use crate::engine::{BodySnapshot, Spatial};
use crate::support::{check, report};
use crate::{engine, scripting, signals};

/// Places that are this near to each other are one.
const SAME_PLACE: f32 = 0.01;
/// An agent this near to its post is standing on it. That allows for a body that was placed above the floor.
const AT_POST: f32 = 1.0;

pub fn is_same_pose(a: Pose, b: Pose) -> bool {
    a.position.abs_diff_eq(b.position, SAME_PLACE) && a.heading.abs_diff_eq(b.heading, SAME_PLACE)
}

pub fn save_pose(pose: Pose) -> schema::Pose {
    schema::Pose { position: Vector(pose.position.into()), heading: Vector(pose.heading.into()), settled: true }
}

fn load_pose(saved: &schema::Pose) -> Pose {
    Pose { position: saved.position.0.into(), heading: saved.heading.0.into(), settled: true }
}

/// Where the nearest spawned scene above a body is, if there is one under the root.
pub fn anchor(body: &Gd<Node>, root: &Gd<Node>) -> Option<Vec3> {
    let mut above = engine::ancestry(body.clone()).take_while(|node| node != root).skip(1);
    engine::locate(above.find(|node| is_spawned(node) && has_scene(node))?.instance_id())
}

/// Whether every value that a save has for an agent's nodes is safe to give to the engine.
pub fn is_valid(record: &schema::AgentNodes) -> bool {
    let is_usable = |vector: Vector| check::is_usable(vector.0.into());
    let are_valid = |settings: &schema::Settings| {
        settings.max_health.is_finite()
            && settings.max_health > 0.0
            && settings.home.is_none_or(is_usable)
            && is_usable(settings.scale)
    };
    [&record.start_settings, &record.scene_settings].into_iter().flatten().chain([&record.settings]).all(are_valid)
        && record.health.is_none_or(|health| (0.0..=record.settings.max_health).contains(&health))
        && record.body.as_ref().is_none_or(|body| BodySnapshot::from_saved(body).is_valid())
        && record.start.as_ref().is_none_or(|pose| is_usable(pose.position) && is_usable(pose.heading))
}

/// What an agent's nodes are to have after a load.
pub struct MergedAgent {
    settings: AgentSettings,
    start: StartState,
    snapshot: Option<BodySnapshot>,
    /// Its post, if the scene has moved that or its home since the save.
    new_post: Option<Pose>,
    /// How far its body is from where it was saved.
    offset: Option<Vec3>,
    /// Whether the scene has switched it on or off since the save.
    is_switched: bool,
}

impl MergedAgent {
    pub fn new(
        handle: &AgentHandle,
        record: &schema::AgentNodes,
        agent: &schema::Agent,
        root: &Gd<Node>,
        nodes: &ResolvedNodes,
    ) -> Self {
        let history = handle.history(|history| history.clone());
        let mut start = history.start.unwrap_or_else(|| StartState {
            settings: AgentSettings::read(handle),
            pose: None,
            transform: None,
            is_from_save: false,
        });
        let body = handle.configured_body();
        let find = |id| nodes.get(id).map(|node| node.instance_id());
        start.is_from_save |= record.is_spawned;
        // The scene round a body may itself be a spawned enemy. It is then elsewhere, or the body is at its origin.
        let is_level =
            |anchor: Vec3| anchor.abs_diff_eq(record.anchor.0.into(), SAME_PLACE) && !starts_at(&start, anchor);
        let is_anchored = !start.is_from_save && body.as_ref().and_then(|body| anchor(body, root)).is_none_or(is_level);
        let is_placed = is_anchored && body.as_ref().is_some_and(|body| !is_spawned(body));

        let saved = start.settings.load(&record.settings, find);
        let saved_start = record.start_settings.as_ref().map_or(saved.clone(), |it| start.settings.load(it, find));
        if let Some(saved_scene) = record.scene_settings.as_ref().filter(|_| !is_placed) {
            // What a spawner set comes back, unless it has set that again.
            let respawned = history.scene.with_changes(&start.settings.load(saved_scene, find), &saved_start);
            start.settings = respawned.with_changes(&history.scene, &start.settings);
        }
        let settings =
            if record.keeps_settings { saved.clone() } else { start.settings.with_changes(&saved_start, &saved) };

        let mut snapshot =
            record.body.as_ref().map(|body| BodySnapshot::from_saved(body).scaled(settings.scale / saved.scale));
        let saved_post = agent.brain.home.spawn.as_ref().map(load_pose);
        let saved_start_pose = record.start.as_ref().map(load_pose).or(saved_post);
        let mut new_post = saved_post.filter(|_| settings.home != saved.home);
        let mut offset = None;
        if let Some((old, new)) = saved_start_pose.zip(start.pose).filter(|&(old, new)| !is_same_pose(old, new)) {
            // A game may have restored the transform itself.
            let is_restored =
                snapshot.zip(start.transform).is_some_and(|(snapshot, start)| snapshot.has_transform(start));
            let is_hand_placed =
                is_anchored && !is_restored && body.is_some_and(|body| is_hand_placed(&body, &start, nodes));
            let has_been_reset = record.keeps_settings || (record.start.is_some() && saved_post.is_some());
            if !is_hand_placed {
                start.pose = Some(old);
                start.is_from_save = true;
            } else if !has_been_reset {
                new_post = saved_post.and(Some(new));
                let position = if saved_post.is_some() { agent.brain.pose.position.0.into() } else { old.position };
                let is_thrown = saved_post.is_some() && !agent.brain.pose.settled;
                if position.distance(old.position) < AT_POST && !is_thrown {
                    snapshot = start.transform.map(BodySnapshot::standing).or(snapshot);
                    offset = Some(new.position - position);
                }
            }
        }
        Self { is_switched: settings.is_active != saved.is_active, settings, start, snapshot, new_post, offset }
    }

    /// Restores what its nodes hold. It runs the game's code. `lost_variants` have been warned of already.
    pub fn apply_to_nodes(
        &self,
        handle: &Arc<AgentHandle>,
        record: &schema::AgentNodes,
        lost_variants: &mut HashSet<String>,
    ) {
        scripting::reset(handle);
        scripting::cancel_queries(handle);
        signals::end_animation(handle);
        load_variant(handle, record, lost_variants);
        let max_health = self.settings.max_health;
        let saved_max = record.settings.max_health;
        if let Some(health) = record.health {
            // As when a game sets `max_health`, the share that is left stays.
            let health = if max_health == saved_max { health } else { health / saved_max * max_health };
            component_state::set_health(handle, [health, max_health], true);
        }
        self.settings.apply(handle);
        let start = self.start.clone();
        handle.history(|history| history.start = Some(start));
        let Some(agent_node) = handle.node(Component::Agent).filter(|_| record.has_agent) else { return };
        let momentum = self.snapshot.map(|snapshot| snapshot.momentum());
        handle.set_momentum(momentum);
        if let Some((snapshot, body)) = self.snapshot.zip(handle.body()) {
            snapshot.write(body, agent_node);
        }
    }

    /// Call it once the agent has been restored.
    pub fn apply_to_agent(&self, handle: &AgentHandle) {
        if self.is_switched {
            let is_off = handle.is_disabled();
            handle.edit(|agent| if is_off { agent.set_state(State::Disabled) } else { agent.calm_down() });
        }
        if let Some(offset) = self.offset {
            handle.edit(|agent| agent.displace(offset));
        }
        if let Some(post) = self.new_post {
            handle.edit(|agent| agent.move_post(post));
        }
    }
}

/// Whether a body started where a designer put it. Otherwise it was spawned, or put there only to be loaded into.
fn is_hand_placed(body: &Gd<Node>, start: &StartState, nodes: &ResolvedNodes) -> bool {
    let parent_origin = body.get_parent().and_then(Spatial::new).and_then(|parent| parent.position());
    let is_built_in_place =
        !has_scene(body) && !nodes.is_anonymous(body) && !starts_at(start, parent_origin.unwrap_or_default());
    !is_spawned(body) || is_built_in_place
}

fn starts_at(start: &StartState, place: Vec3) -> bool {
    start.transform.is_some_and(|transform| engine::vec3(transform.origin).abs_diff_eq(place, SAME_PLACE))
}

/// Restores the variant. If the selector no longer has it, the agent keeps the one that it drew.
fn load_variant(handle: &AgentHandle, record: &schema::AgentNodes, lost: &mut HashSet<String>) {
    let index = if record.variant.is_empty() {
        record.variant_index
    } else {
        component_state::find_variant(handle, &record.variant, record.variant_index)
    };
    if let Some(index) = index {
        component_state::set_variant_index(handle, Some(index));
    } else if let Some((name, selector)) = record.variant.last().zip(handle.node(Component::VariantSelector))
        && lost.insert(name.clone())
    {
        let problem = format!(
            "the save has the variant \"{name}\", which is not in its variants, so each guard that had it keeps the one that it drew. To retire a variant, leave it in with a weight of 0."
        );
        report::warning(selector, &problem);
    }
}
