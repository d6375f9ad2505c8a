//! Lists the objects that would suit an agent, the best first.

use std::sync::Arc;

use super::ObjectScene;
use crate::agent::smart_object::{ObjectKind, SmartObject};
use crate::agent::{Agent, Reservable, duty, leash};
use crate::base::{AgentKey, Name};
use crate::config::Relation;
use crate::world::ObjectEntry;

/// A routine's activity may be this far off, since it is asked for by name.
const ROUTINE_RANGE: f32 = 100.0;

pub(super) type Candidates = Vec<(f32, Arc<SmartObject>)>;

/// Where an agent's activities are centred, and how far from there they may be.
fn activity_area(agent: &Agent) -> (glam::Vec3, f32) {
    let centre = if agent.has_stops_left() { agent.feet() } else { leash::post_position(agent) };
    let range = agent.profile().activity_range;
    (centre, if duty::has_routine_activity(agent) { range.max(ROUTINE_RANGE) } else { range })
}

/// Whether an agent would pass the time with an object.
pub(super) fn is_activity_for(object: &SmartObject, agent: &Agent) -> bool {
    let (centre, range) = activity_area(agent);
    matches!(object.kind, ObjectKind::Activity)
        && object.has_any_tag(duty::activities(agent))
        && object.origin.position.distance(centre) <= range
        && !agent.chores().is_avoiding(object.id, agent.now())
}

/// By the tag that it has gone longest without, then by the object, and then by distance. A waiting partner comes first.
pub(super) fn activities(key: AgentKey, scene: &ObjectScene) -> Candidates {
    let agent = &scene.agents[key];
    let (centre, range) = activity_area(agent);
    let recent: Vec<_> = agent.chores().recent().filter_map(|id| scene.objects.get(id)).collect();
    ranked(scene, centre, range, |entry| {
        let object = &entry.object;
        if !is_activity_for(object, agent) {
            return None;
        }
        let freshness = |position: Option<usize>| position.map_or(0, |age| recent.len() - age);
        let of_tag = freshness(recent.iter().position(|old| old.object.has_any_tag(&object.tags)));
        let of_object = freshness(recent.iter().position(|old| old.object.id == object.id));
        let rank = (of_tag * (recent.len() + 1) + of_object) as f32;
        let is_awaited = object.is_conversation()
            && scene.reservations.holders_now(Reservable::Object(object.id), scene.agents).count() == 1;
        Some(object.origin.position.distance(agent.feet()) + 2.0 * range * if is_awaited { -1.0 } else { rank })
    })
}

/// The alarms that would tell an agent's side something new.
pub(super) fn alarms(key: AgentKey, scene: &ObjectScene) -> Candidates {
    let agent = &scene.agents[key];
    let urgency = agent.chores().report().map_or(0, |report| report.phase().urgency());
    ranked(scene, agent.feet(), agent.profile().alarm_range, |entry| {
        let is_own =
            scene.tick.rules.relation(&entry.object.alarm()?.faction, &agent.profile().faction) == Relation::Friendly;
        let is_news = entry.state.alarm.phase.urgency() < urgency;
        (is_own && is_news && !agent.chores().is_avoiding(entry.object.id, agent.now()))
            .then(|| entry.object.origin.position.distance(agent.feet()))
    })
}

pub(super) fn tagged(key: AgentKey, tags: &[Name], range: f32, scene: &ObjectScene) -> Candidates {
    let agent = &scene.agents[key];
    ranked(scene, agent.feet(), range, |ObjectEntry { object, .. }| {
        (object.has_any_tag(tags) && !agent.chores().is_avoiding(object.id, agent.now()))
            .then(|| object.origin.position.distance(agent.feet()))
    })
}

fn ranked(
    scene: &ObjectScene,
    centre: glam::Vec3,
    range: f32,
    cost: impl Fn(&ObjectEntry) -> Option<f32>,
) -> Candidates {
    let mut found = Candidates::new();
    scene.objects.within(centre, range, |entry| {
        found.extend(entry.object.is_usable().then(|| cost(entry)).flatten().map(|cost| (cost, entry.object.clone())));
    });
    found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.id.cmp(&b.1.id)));
    found
}
