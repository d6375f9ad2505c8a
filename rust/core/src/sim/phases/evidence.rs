//! Shows evidence to the agents that can see it.

use glam::Vec3;

use crate::agent::inbox::Message;
use crate::agent::sensing;
use crate::base::AgentKey;
use crate::coordination::Checkers;
use crate::perception::{Evidence, EvidenceKind};
use crate::world::{Agents, Crowd, EvidenceSet, Lighting, Output, Tick, sort_by_urgency};
use crate::world_queries::WorldQueries;

/// Evidence is noticed where a target would be detected at least this fast.
const MIN_DETECTION_FACTOR: f32 = 0.12;
/// This last part of the way to evidence is tested backward, since a ray does not meet a lantern that it starts in.
const LAST_PART: f32 = 0.3;
/// How far evidence is lifted off the floor and off a wall for that.
const CLEARANCE: f32 = 0.02;
/// How far over the floor a body is looked at.
const BODY_HEIGHT: f32 = 0.3;
const RAYS_PER_TICK: u32 = 128;

/// Gives the agents near each piece of evidence whose turn it is a chance to notice it, nearest first.
pub(crate) fn notice(
    tick: &Tick,
    near: &mut Vec<(f32, AgentKey)>,
    evidence: &mut EvidenceSet,
    agents: &mut Agents,
    crowd: &mut Crowd,
    lighting: &Lighting,
    checkers: &mut Checkers,
    world: &mut dyn WorldQueries,
    output: &mut Output,
) {
    let max_rays = output.rays + RAYS_PER_TICK;
    let mut doors = Vec::new();
    for piece in evidence.due(tick.now) {
        if output.rays >= max_rays {
            break;
        }
        piece.begin_turn(tick.now, world);
        let Evidence { kind, holder, position, .. } = *piece.evidence();
        let is_body = kind == EvidenceKind::Body;
        if is_body && !world.is_shown(piece.id()) {
            continue;
        }
        let point = position + Vec3::Y * if is_body { BODY_HEIGHT } else { CLEARANCE };
        near.clear();
        crowd.index();
        crowd.within(position, agents.max_sight_range(), |key, _, squared| near.push((-squared, key)));
        sort_by_urgency(near);
        // Darkness hides only bodies. It is measured once, when someone first looks that way.
        let mut light = (!is_body || !lighting.uses_scene_light()).then_some(1.0);
        for &(_, key) in near.iter() {
            let agent = &agents[key];
            let (profile, eye) = (agent.profile(), agent.senses().eye());
            let cares =
                profile.evidence_enabled && piece.is_news_to(&profile.faction, tick.rules) && agents.is_running(key);
            let Some(view) = sensing::view(agent, eye).filter(|view| cares && view.detection_factor(point, 1.0) > 0.0)
            else {
                continue;
            };
            light = light.or_else(|| lighting.light_at(Some(holder), point, world, &mut output.rays));
            let factor =
                view.detection_factor(point, light.unwrap_or(0.0)) * lighting.volumes().clarity(eye.position, point);
            let mut is_clear = |from| {
                output.rays += 1;
                world
                    .obstacle(key, holder, from, point.move_towards(eye.position, LAST_PART), profile.occlusion_mask)
                    .is_none()
            };
            if factor >= MIN_DETECTION_FACTOR
                && is_clear(eye.position)
                && is_clear(point.move_towards(eye.position, CLEARANCE))
            {
                piece.mark_noticed(profile.faction.clone());
                doors.extend((kind == EvidenceKind::Door).then(|| (position, profile.faction.clone())));
                agents.deliver(key, Message::Evidence(piece.id(), kind, position), tick.now);
                checkers.assign(key, agents);
            }
        }
        // The other leaf has its turn once it has been marked.
        if !doors.is_empty() {
            break;
        }
    }
    for (position, faction) in doors {
        evidence.mark_other_leaves(position, &faction);
    }
}
