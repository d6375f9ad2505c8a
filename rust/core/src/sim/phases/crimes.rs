//! Shows crimes, and changes of disguise, to the agents that perceive the target at that moment.

use super::evidence::list_near;
use crate::agent::inbox::Message;
use crate::agent::social::witnessing::SeenCrime;
use crate::agent::social::{SocialMessage, witnessing};
use crate::agent::{Agent, sensing};
use crate::base::{AgentKey, Name, TargetKey};
use crate::behavior::chart::State;
use crate::config::Relation;
use crate::perception::{Crime, Sense, Target, Volumes};
use crate::world::{Agents, Crowd, Output, Targets, Tick};
use crate::world_queries::WorldQueries;

/// Working memory.
#[derive(Debug, Default)]
pub(crate) struct CrimePhase {
    /// The targets that have changed clothes in this tick, with their old disguises.
    pub changed_clothes: Vec<(TargetKey, Name)>,
    near: Vec<(f32, AgentKey)>,
}

/// It casts its rays whatever the budget, since the moment does not come again.
fn perceives(
    (key, agent): (AgentKey, &Agent),
    was_just_up: bool,
    target: &Target,
    volumes: &Volumes,
    world: &mut dyn WorldQueries,
    rays: &mut u32,
) -> bool {
    let Some((_, eye)) = world.observe(key) else { return false };
    sensing::perceives(agent, agent.gaze(eye), was_just_up, target, volumes, |from, to| {
        *rays += 1;
        world.blocker(key, target.id, from, to, agent.profile().occlusion_mask)
    })
}

/// Whether a crime would change anything for an agent that perceived it.
fn cares(agent: &Agent, crime: &Crime, culprit: &Target, victims_side: Option<&Name>, tick: &Tick) -> bool {
    let (profile, social) = (agent.profile(), agent.social());
    let relation = |faction: &Name| tick.rules.relation(&profile.faction, faction);
    // Damage tells guards nothing more than it ever did in a level that has no zones or disguises.
    let is_concerned = crime.victim.is_none()
        || profile.is_civilian
        || (culprit.is_social() && victims_side.is_some_and(|side| relation(side) != Relation::Hostile));
    let is_known = social.crimes().of(crime.culprit).any(|it| it.disguise == crime.disguise && it.kind == crime.kind.0);
    is_concerned
        && !(is_known && matches!(agent.state(), State::Combat | State::Fleeing))
        && relation(culprit.faction()) != Relation::Friendly
        && ![agent.config().body, social.leader()].contains(&Some(crime.culprit))
        && !agent.config().is_proxy
}

pub(crate) fn witness(
    tick: &Tick,
    phase: &mut CrimePhase,
    crimes: &mut Vec<Crime>,
    agents: &mut Agents,
    crowd: &mut Crowd,
    targets: &Targets,
    volumes: &Volumes,
    world: &mut dyn WorldQueries,
    output: &mut Output,
) {
    for crime in crimes.drain(..) {
        let victims_side = crime.victim.and_then(|victim| targets.faction_of(victim, agents)).cloned();
        let Some(culprit) = targets.of_body(crime.culprit) else { continue };
        if crime.victim.is_some() && victims_side.is_none() {
            continue;
        }
        let (position, velocity) = (culprit.position(), culprit.velocity());
        if crime.victim.is_none() || culprit.is_social() || agents.has_civilians() {
            list_near(position, agents, crowd, &mut phase.near);
            let victim = crime.victim.and_then(|victim| agents.key_of(victim)).filter(|&key| agents.is_running(key));
            let others = phase.near.iter().map(|&(_, key)| key).filter(|&key| Some(key) != victim);
            for key in victim.into_iter().chain(others) {
                // A game reports a blow and knocks its victim out in one frame.
                let was_just_up = agents[key].is_unconscious()
                    && agents.synced(key, tick.now).time_in_state() < 1.5 * f64::from(tick.delta);
                let agent = &agents[key];
                let has_felt_it = Some(key) == victim && agent.can_sense(Sense::Damage);
                if cares(agent, &crime, culprit, victims_side.as_ref(), tick)
                    && (has_felt_it || perceives((key, agent), was_just_up, culprit, volumes, world, &mut output.rays))
                {
                    let seen = Box::new(SeenCrime { crime: crime.clone(), position, velocity });
                    agents.deliver(key, Message::Social(SocialMessage::SawCrime(seen)), tick.now);
                }
            }
        }
        if crime.victim.is_some() {
            rouse_followers(&crime, culprit, tick, agents, crowd, &mut phase.near);
        }
    }
    for (target, old) in phase.changed_clothes.drain(..) {
        let target = &targets[target];
        let concerned = agents
            .iter()
            .filter(|(_, it)| !it.config().is_proxy && witnessing::cares_about_change(it, target.id, &old));
        for key in Vec::from_iter(concerned.map(|(key, _)| key)) {
            let is_seen = agents.is_running(key)
                && perceives((key, &agents[key]), false, target, volumes, world, &mut output.rays);
            let disguises = Box::new([old.clone(), target.config.disguise.clone()]);
            let message = Message::Social(SocialMessage::DisguiseChanged { target: target.id, disguises, is_seen });
            if is_seen {
                agents.deliver(key, message, tick.now);
            } else {
                // An early thought would give the change away.
                crate::agent::inbox::receive(agents.synced(key, tick.now), message);
            }
        }
    }
}

/// Sets the idle followers of someone who has been hurt on the culprit.
fn rouse_followers(
    crime: &Crime,
    culprit: &Target,
    tick: &Tick,
    agents: &mut Agents,
    crowd: &mut Crowd,
    near: &mut Vec<(f32, AgentKey)>,
) {
    list_near(culprit.position(), agents, crowd, near);
    for &(_, key) in near.iter() {
        let agent = &agents[key];
        if agent.social().leader() == crime.victim
            && agent.target().is_none()
            && !agent.profile().is_civilian
            && tick.rules.relation(&agent.profile().faction, culprit.faction()) != Relation::Friendly
        {
            agents.deliver(key, Message::SetTarget(culprit.id, culprit.position()), tick.now);
        }
    }
}
