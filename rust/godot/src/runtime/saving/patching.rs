//! Decides, for one actor, what comes from a save and what from a scene that a patch may have changed.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wary_core::body::Pose;
use wary_core::event::Part;
use wary_core::save::schema::{self, Vector};
use wary_core::state::State;

use super::FoundNodes;
use super::settings::{Settings, Start};
use super::spawns::{has_scene, is_spawned};
use crate::engine::{self, Posture, Spatial};
use crate::runtime::Seat;
use crate::{check, report};

/// Places that are this near to each other are one.
const SAME_PLACE: f32 = 0.01;
/// A guard this near to its post is standing on it. That allows for a body that was placed above the floor.
const AT_POST: f32 = 1.0;

pub fn is_same_post(a: Pose, b: Pose) -> bool {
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
    let mut above = engine::lineage(body.clone()).take_while(|node| node != root).skip(1);
    engine::locate(above.find(|node| is_spawned(node) && has_scene(node))?.instance_id())
}

/// Whether the engine can take all that a saved actor has for its nodes.
pub fn is_valid(actor: &schema::Actor) -> bool {
    let is_usable = |vector: Vector| check::is_usable(vector.0.into());
    let are_valid = |settings: &schema::Settings| {
        settings.max_health.is_finite()
            && settings.max_health > 0.0
            && settings.home.is_none_or(is_usable)
            && is_usable(settings.scale)
    };
    [&actor.start_settings, &actor.scene_settings].into_iter().flatten().chain([&actor.settings]).all(are_valid)
        && actor.health.is_none_or(|health| (0.0..=actor.settings.max_health).contains(&health))
        && actor.body.as_ref().is_none_or(|body| Posture::from_saved(body).is_valid())
        && actor.start.as_ref().is_none_or(|pose| is_usable(pose.position) && is_usable(pose.heading))
}

/// What an actor's nodes are to have after a load.
pub struct Merged {
    settings: Settings,
    start: Start,
    posture: Option<Posture>,
    /// Its post, if the scene has moved that or its home since the save.
    new_post: Option<Pose>,
    /// How far its body is from where it was saved.
    offset: Option<Vec3>,
    /// Whether the scene has switched it on or off since the save.
    is_switched: bool,
}

impl Merged {
    pub fn new(seat: &Seat, actor: &schema::Actor, agent: &schema::Agent, root: &Gd<Node>, nodes: &FoundNodes) -> Self {
        let history = seat.history.with(|history| history.clone());
        let mut start = history.start.unwrap_or_else(|| Start {
            settings: Settings::read(seat),
            pose: None,
            transform: None,
            is_from_save: false,
        });
        let body = seat.host();
        start.is_from_save |= actor.is_spawned;
        // The scene round a body may itself be a spawned enemy. It is then elsewhere, or the body is at its origin.
        let is_level =
            |anchor: Vec3| anchor.abs_diff_eq(actor.anchor.0.into(), SAME_PLACE) && !starts_at(&start, anchor);
        let is_anchored = !start.is_from_save && body.as_ref().and_then(|body| anchor(body, root)).is_none_or(is_level);
        let is_placed = is_anchored && body.as_ref().is_some_and(|body| !is_spawned(body));

        let saved = start.settings.load(&actor.settings, nodes);
        let saved_start = actor.start_settings.as_ref().map_or(saved.clone(), |it| start.settings.load(it, nodes));
        if let Some(saved_scene) = actor.scene_settings.as_ref().filter(|_| !is_placed) {
            // What a spawner set comes back, unless it has set that again.
            let respawned = history.scene.with_changes(&start.settings.load(saved_scene, nodes), &saved_start);
            start.settings = respawned.with_changes(&history.scene, &start.settings);
        }
        let settings =
            if actor.keeps_settings { saved.clone() } else { start.settings.with_changes(&saved_start, &saved) };

        let mut posture =
            actor.body.as_ref().map(|body| Posture::from_saved(body).scaled(settings.scale / saved.scale));
        let saved_post = agent.brain.home.spawn.as_ref().map(load_pose);
        let saved_start_pose = actor.start.as_ref().map(load_pose).or(saved_post);
        let (mut new_post, mut offset) = (saved_post.filter(|_| settings.home != saved.home), None);
        if let Some((old, new)) = saved_start_pose.zip(start.pose).filter(|&(old, new)| !is_same_post(old, new)) {
            // A game may have restored the transform itself.
            let is_restored = posture.zip(start.transform).is_some_and(|(posture, start)| posture.has_transform(start));
            let is_designed = is_anchored && !is_restored && body.is_some_and(|body| is_designed(&body, &start, nodes));
            let has_been_reset = actor.keeps_settings || (actor.start.is_some() && saved_post.is_some());
            if !is_designed {
                start.pose = Some(old);
                start.is_from_save = true;
            } else if !has_been_reset {
                new_post = saved_post.and(Some(new));
                let position = if saved_post.is_some() { agent.brain.pose.position.0.into() } else { old.position };
                let is_thrown = saved_post.is_some() && !agent.brain.pose.settled;
                if position.distance(old.position) < AT_POST && !is_thrown {
                    posture = start.transform.map(Posture::standing).or(posture);
                    offset = Some(new.position - position);
                }
            }
        }
        Self { is_switched: settings.is_active != saved.is_active, settings, start, posture, new_post, offset }
    }

    /// Restores what its nodes hold. It runs the game's code. `lost_variants` have been warned of already.
    pub fn apply_to_nodes(&self, seat: &Arc<Seat>, actor: &schema::Actor, lost_variants: &mut HashSet<String>) {
        seat.reset_scripts();
        seat.abandon_queries();
        seat.end_animation();
        load_variant(seat, actor, lost_variants);
        let (max_health, saved_max) = (self.settings.max_health, actor.settings.max_health);
        if let Some(health) = actor.health {
            // As when a game sets `max_health`, the share that is left stays.
            let health = if max_health == saved_max { health } else { health / saved_max * max_health };
            seat.set_health([health, max_health], true);
        }
        self.settings.apply(seat);
        let start = self.start.clone();
        seat.history.with(|history| history.start = Some(start));
        let Some(agent) = seat.roster(|roster| roster.node(Part::Agent)).filter(|_| actor.has_agent) else { return };
        let momentum = self.posture.map(|posture| posture.momentum());
        seat.momentum.with(|own| *own = momentum);
        if let Some((posture, body)) = self.posture.zip(seat.body()) {
            posture.write(body, agent);
        }
    }

    /// Call it once the actor has been restored.
    pub fn apply_to_actor(&self, seat: &Seat) {
        if self.is_switched {
            let is_off = seat.is_switched_off();
            seat.edit(|actor| if is_off { actor.set_state(State::Disabled) } else { actor.calm_down() });
        }
        if let Some(offset) = self.offset {
            seat.edit(|actor| actor.displace(offset));
        }
        if let Some(post) = self.new_post {
            seat.edit(|actor| actor.move_post(post));
        }
    }
}

/// Whether a body started where a designer put it. Otherwise it was spawned, or put there only to be loaded into.
fn is_designed(body: &Gd<Node>, start: &Start, nodes: &FoundNodes) -> bool {
    let parent_origin = body.get_parent().and_then(Spatial::new).and_then(|parent| parent.position());
    let is_built_in_place =
        !has_scene(body) && !nodes.is_anonymous(body) && !starts_at(start, parent_origin.unwrap_or_default());
    !is_spawned(body) || is_built_in_place
}

fn starts_at(start: &Start, place: Vec3) -> bool {
    start.transform.is_some_and(|transform| engine::vec3(transform.origin).abs_diff_eq(place, SAME_PLACE))
}

/// One that the selector no longer has leaves what it has drawn.
fn load_variant(seat: &Seat, actor: &schema::Actor, lost: &mut HashSet<String>) {
    let index = if actor.variant.is_empty() {
        actor.variant_index
    } else {
        seat.find_variant(&actor.variant, actor.variant_index)
    };
    if let Some(index) = index {
        seat.set_variant_index(Some(index));
    } else if let Some((name, selector)) = actor.variant.last().zip(seat.roster(|it| it.node(Part::VariantSelector)))
        && lost.insert(name.clone())
    {
        let problem = format!(
            "the save has the variant \"{name}\", which is not in its variants, so each guard that had it keeps the one that it drew. To retire a variant, leave it in with a weight of 0."
        );
        report::warning(selector, &problem);
    }
}
