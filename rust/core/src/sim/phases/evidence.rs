//! Shows evidence and injuries to the agents that can see them.

use glam::Vec3;

use crate::agent::inbox::Message;
use crate::agent::social::SocialMessage;
use crate::agent::social::civilian::Fright;
use crate::agent::stimuli::Discovery;
use crate::agent::{Agent, sensing};
use crate::base::{AgentKey, Name, ObjectId};
use crate::behavior::chart::State;
use crate::config::Relation;
use crate::coordination::Checkers;
use crate::perception::{DEFAULT_FACTION, Evidence, EvidenceKind, Noise};
use crate::world::{
    Agents, Crowd, EvidenceSet, EvidenceState, Injuries, Injury, Lighting, Noises, Output, SmartObjects, Tick, Work,
    sort_by_urgency,
};
use crate::world_queries::WorldQueries;

/// How near a civilian will come to a body that it knows of.
const RECOIL_RANGE: f32 = 4.0;
/// Something is noticed where a target would be detected at least this fast.
const MIN_DETECTION_FACTOR: f32 = 0.12;
/// This last part of the way to it is tested only backward, since a ray does not meet a lantern that it starts in.
const LAST_PART: f32 = 0.3;
/// How far evidence is lifted off the floor and off a wall for that.
const CLEARANCE: f32 = 0.02;
/// How far over the floor a body is looked at.
const BODY_HEIGHT: f32 = 0.3;
/// A friend wakes an unconscious agent from this near, between their surfaces.
const WAKING_REACH: f32 = 1.2;

/// Working memory.
#[derive(Debug, Default)]
pub(crate) struct EvidencePhase {
    due: Vec<usize>,
    near: Vec<(f32, AgentKey)>,
    informed: Vec<Name>,
}

/// A point that agents may notice.
struct Spectacle {
    point: Vec3,
    /// The collider that it is part of.
    holder: ObjectId,
    /// It is measured once, when someone first looks that way.
    light: Option<f32>,
}

impl Spectacle {
    fn new(point: Vec3, holder: ObjectId, needs_light: bool, lighting: &Lighting) -> Self {
        Self { point, holder, light: (!needs_light || !lighting.uses_scene_light()).then_some(1.0) }
    }

    fn is_seen_by(
        &mut self,
        (key, agent): (AgentKey, &Agent),
        lighting: &Lighting,
        world: &mut dyn WorldQueries,
        rays: &mut u32,
    ) -> bool {
        // An agent that has put its looks off has an old eye, which would give away that no target is near.
        let Some((_, eye)) = world.observe(key) else { return false };
        let (eye, point) = (agent.gaze(eye), self.point);
        let Some(view) = sensing::view(agent, eye).filter(|view| view.detection_factor(point, 1.0) > 0.0) else {
            return false;
        };
        self.light = self.light.or_else(|| lighting.light_at(Some(self.holder), point, world, rays));
        let clarity = lighting.volumes().clarity(eye.position, point);
        if view.detection_factor(point, self.light.unwrap_or(0.0)) * clarity < MIN_DETECTION_FACTOR {
            return false;
        }
        let mask = agent.profile().occlusion_mask;
        let [near, nearer] = [LAST_PART, CLEARANCE].map(|distance| point.move_towards(eye.position, distance));
        *rays += 1;
        world.is_clear(key, self.holder, eye.position, near, mask) && {
            *rays += 1;
            world.obstacle(key, self.holder, nearer, near, mask).is_none()
        }
    }
}

/// Lists the running agents that may be near enough to see a place, nearest first.
pub(super) fn list_near(place: Vec3, agents: &Agents, crowd: &mut Crowd, near: &mut Vec<(f32, AgentKey)>) {
    near.clear();
    crowd.index();
    crowd.within(place, agents.max_sight_range(), |key, _, squared| {
        near.extend(agents.is_running(key).then_some((-squared, key)));
    });
    sort_by_urgency(near);
}

/// Makes each injury's noise, and tells the agents that see it, unless they have a target or are the victim's enemies.
/// Civilians take fright whoever it is.
pub(crate) fn witness(
    tick: &Tick,
    phase: &mut EvidencePhase,
    injuries: &mut Injuries,
    noises: &mut Noises,
    agents: &mut Agents,
    crowd: &mut Crowd,
    lighting: &Lighting,
    world: &mut dyn WorldQueries,
    output: &mut Output,
) {
    let max_rays = output.rays + tick.budgets.rays_for(Work::Injuries);
    while output.rays < max_rays
        && let Some(Injury { victim, faction, position, chest, loudness }) = injuries.take()
    {
        // The game decides what noises its player makes.
        if let Some(kind) = tick.rules.noise("hurt").filter(|_| &*faction != DEFAULT_FACTION) {
            noises.add(Noise { source: Some(victim), position, kind: kind.clone(), loudness });
        }
        let mut spectacle = Spectacle::new(position + chest, victim, true, lighting);
        list_near(position, agents, crowd, &mut phase.near);
        for &(_, key) in &phase.near {
            let agent = &agents[key];
            let cares = agent.target().is_none()
                && agent.profile().evidence_enabled
                && agent.config().body != Some(victim)
                && match agent.profile().is_civilian {
                    true => !agent.social().civilian().is_panicking(),
                    false => tick.rules.relation(&agent.profile().faction, &faction) != Relation::Hostile,
                };
            if cares && spectacle.is_seen_by((key, agent), lighting, world, &mut output.rays) {
                agents.deliver(key, Message::Witnessed(victim, position), tick.now);
            }
        }
    }
    output.waiting.extend((!injuries.is_empty()).then_some(Work::Injuries));
}

/// Gives the agents near each piece of evidence whose turn it is a chance to notice it, nearest first.
pub(crate) fn notice(
    tick: &Tick,
    phase: &mut EvidencePhase,
    evidence: &mut EvidenceSet,
    objects: &SmartObjects,
    agents: &mut Agents,
    crowd: &mut Crowd,
    lighting: &Lighting,
    checkers: &mut Checkers,
    world: &mut dyn WorldQueries,
    output: &mut Output,
) {
    let EvidencePhase { due, near, informed } = phase;
    let max_rays = output.rays + tick.budgets.rays_for(Work::Evidence);
    let mut door_finders = Vec::new();
    evidence.list_due(tick.now, due);
    for &index in due.iter() {
        if output.rays >= max_rays {
            output.waiting.push(Work::Evidence);
            break;
        }
        let piece = evidence.piece_mut(index);
        piece.begin_turn(tick.now, world);
        let Evidence { kind, holder, position, missing_disguise, .. } = piece.evidence().clone();
        let is_body = kind == EvidenceKind::Body;
        if objects.hides(piece.id()) || (is_body && !world.is_shown(piece.id())) {
            continue;
        }
        let point = position + Vec3::Y * if is_body { BODY_HEIGHT } else { CLEARANCE };
        let mut spectacle = Spectacle::new(point, holder, is_body, lighting);
        list_near(position, agents, crowd, near);
        piece.list_informed(agents, informed);
        for &(_, key) in near.iter() {
            let agent = &agents[key];
            let is_news = piece.is_news_to(agent, informed, tick.rules);
            // A civilian does not go back to its drink beside a body.
            let recoils = is_body
                && agent.profile().is_civilian
                && agent.state() <= State::Suspicious
                && agent.distance_to(position) < RECOIL_RANGE;
            let is_seen = agent.profile().evidence_enabled
                && (is_news || recoils)
                && spectacle.is_seen_by((key, agent), lighting, world, &mut output.rays);
            if is_seen && !is_news {
                let fright = Fright { place: position, until: f64::MAX, is_panic: false };
                agents.deliver(key, Message::Social(SocialMessage::Frightened(fright)), tick.now);
            } else if is_seen {
                piece.mark_found(agent);
                informed.extend((!agent.profile().is_civilian).then(|| agent.profile().faction.clone()));
                door_finders.extend((kind == EvidenceKind::Door).then_some(key));
                let (restorer, limit) = (objects.restorer_of(piece.id()), agent.profile().restore_limit);
                let count = restorer.map_or(0, |it| it.history.recent_restorations(agent.profile(), tick.now));
                let (restorer, is_repeated) = (restorer.map(|it| it.object.id), limit > 0 && count >= limit);
                let missing_disguise = missing_disguise.clone();
                let discovery = Discovery { id: piece.id(), kind, position, restorer, is_repeated, missing_disguise };
                agents.deliver(key, Message::Evidence(discovery), tick.now);
                checkers.assign(key, agents);
            }
        }
        wake_if_reached(tick, piece, near, agents, world, &mut output.rays);
        for &finder in &door_finders {
            evidence.mark_other_leaves(position, &agents[finder], tick.now);
        }
        // The other leaf is no longer due.
        if !door_finders.is_empty() {
            break;
        }
    }
}

/// Rouses an unconscious agent that has been found, once a friend with no target is beside it.
fn wake_if_reached(
    tick: &Tick,
    piece: &EvidenceState,
    near: &[(f32, AgentKey)],
    agents: &mut Agents,
    world: &mut dyn WorldQueries,
    rays: &mut u32,
) {
    let Some(key) = agents.key_of(piece.id()).filter(|&key| piece.is_found() && agents[key].is_unconscious()) else {
        return;
    };
    let (sleeper, place) = (&agents[key], piece.evidence().position);
    let is_helping = |&(_, other): &(f32, AgentKey)| {
        let (friend, shape) = (&agents[other], agents[other].config().shape);
        let reach = WAKING_REACH + shape.radius + sleeper.config().shape.radius;
        let is_free = friend.state() != State::Disabled
            && friend.target().is_none()
            && friend.can_move()
            && !friend.profile().is_civilian
            && tick.rules.relation(&friend.profile().faction, &sleeper.profile().faction) == Relation::Friendly;
        let Some((pose, eye)) = is_free.then(|| world.observe(other)).flatten() else { return false };
        let is_near = shape.reach_to(shape.feet(pose.position), place) <= reach;
        *rays += u32::from(is_near);
        let body = place + shape.up() * BODY_HEIGHT;
        is_near && world.is_clear(other, piece.id(), eye.position, body, friend.config().weapon().mask)
    };
    if near.iter().any(is_helping) {
        agents.deliver(key, Message::Roused, tick.now);
    }
}
