//! Passes what an agent knows of crimes to the guards that it calls or reaches, and finds a civilian a guard to run to.

use super::SocialScene;
use crate::agent::inbox::Message;
use crate::agent::social::SocialMessage;
use crate::agent::social::witnessing::Briefing;
use crate::agent::{Agent, Component, Reservable};
use crate::base::AgentKey;
use crate::behavior::chart::State;
use crate::config::{Relation, Rules};
use crate::knowledge::KnownCrime;
use crate::perception::Sense;
use crate::world::{Agents, CrowdRole};

/// Two agents talk when their surfaces are this near.
const TALK_RANGE: f32 = 1.8;
/// For how many seconds a civilian's news is worth running for, and worth a search.
const NEWS_LIFE: f64 = 90.0;
/// How many civilians run to one guard at a time. The rest of a crowd gets out.
const MAX_REPORTERS: usize = 2;

/// Whether an agent is one that can be told of crimes.
pub(crate) fn is_guard(agent: &Agent) -> bool {
    agent.state() != State::Disabled
        && !agent.profile().is_civilian
        && !agent.config().is_proxy
        && agent.config().components.runs(Component::StateMachine)
}

fn is_guard_of(teller: &Agent, other: &Agent, rules: &Rules) -> bool {
    is_guard(other) && rules.relation(&teller.profile().faction, &other.profile().faction) == Relation::Friendly
}

/// A message with some crimes, if any of them is news to the listener.
pub(crate) fn briefing_for(listener: &Agent, crimes: &[KnownCrime]) -> Option<Message> {
    let has_news = crimes.iter().any(|crime| listener.social().crimes().is_news(crime));
    let briefing = || Box::new(Briefing { crimes: crimes.to_vec(), place: None });
    (has_news && is_guard(listener)).then(|| Message::Social(SocialMessage::Briefing(briefing())))
}

/// Has an agent tell those beside it what they do not know. A civilian tells one guard, once.
pub(super) fn talk(key: AgentKey, scene: &mut SocialScene) {
    let (agent, rules) = (&scene.agents[key], scene.tick.rules);
    let (social, is_civilian) = (agent.social(), agent.profile().is_civilian);
    let has_news = match is_civilian {
        true => social.civilian().news().is_some() && agent.state() != State::Disabled,
        false => !social.known_crimes().is_empty() && is_listening(agent),
    };
    if !has_news || agent.is_stunned() {
        return;
    }
    let is_told = |other: &Agent| {
        let has_news = || social.known_crimes().iter().any(|crime| other.social().crimes().is_news(crime));
        is_guard_of(agent, other, rules) && (is_civilian || (is_listening(other) && has_news()))
    };
    let (shape, mut listeners) = (agent.config().shape, Vec::new());
    let range = TALK_RANGE + 2.0 * shape.radius;
    scene.crowd.within_role(agent.feet(), range, CrowdRole::Other, |other, body, _| {
        let listener = &scene.agents[other];
        if let Some(id) = listener.config().body.filter(|_| other != key && is_told(listener)) {
            listeners.push((other, id, body.position + shape.eye() - shape.feet(glam::Vec3::ZERO)));
        }
    });
    listeners.sort_unstable_by_key(|&(other, ..)| other);
    let (mouth, mask) = (agent.pose().position + shape.eye(), agent.profile().occlusion_mask);
    for (other, id, ear) in listeners {
        scene.output.rays += 2;
        if !scene.agents.is_running(other) || !scene.world.is_clear(key, id, mouth, ear, mask) {
            continue;
        }
        let agent = &scene.agents[key];
        let news = agent.social().civilian().news().filter(|&(_, at)| agent.now() - at < NEWS_LIFE);
        let briefing = Briefing { place: news.map(|(place, _)| place), ..Briefing::by(agent) };
        scene.tell(other, SocialMessage::Briefing(Box::new(briefing)));
        if is_civilian {
            return scene.tell(key, SocialMessage::Reported);
        }
    }
}

/// Whether a guard is awake, and talks to its allies.
pub(crate) fn is_listening(agent: &Agent) -> bool {
    agent.can_sense(Sense::Team) && agent.acuity() >= 1.0
}

/// Tells a civilian where its guard is. That is the nearest who is not fighting, and has an ear free.
pub(super) fn find_guard(key: AgentKey, scene: &mut SocialScene) {
    let (agents, agent): (&Agents, _) = (scene.agents, &scene.agents[key]);
    let civilian = agent.social().civilian();
    if civilian
        .guard()
        .zip(agent.social().dead_end())
        .is_some_and(|((_, place), end)| place.distance(end) > TALK_RANGE + 1.0)
    {
        return scene.tell(key, SocialMessage::GuardOutOfReach);
    }
    let is_free = |other: AgentKey| {
        let guard = &agents[other];
        is_guard_of(agent, guard, scene.tick.rules)
            && agents.is_running(other)
            && guard.can_move()
            && !matches!(guard.state(), State::Combat | State::Fleeing)
    };
    let find_nearest = || {
        let mut nearest = None::<(f32, AgentKey)>;
        scene.crowd.within_role(agent.feet(), agent.profile().report_range, CrowdRole::Other, |other, _, squared| {
            let has_ear = |body| {
                !civilian.avoids(body)
                    && scene.reservations.holders_now(Reservable::Person(body), agents).count() < MAX_REPORTERS
            };
            if nearest.is_none_or(|best| (squared, other) < best)
                && is_free(other)
                && agents[other].config().body.is_some_and(has_ear)
            {
                nearest = Some((squared, other));
            }
        });
        nearest.map(|(_, other)| other)
    };
    let is_fresh = civilian.news().is_some_and(|(_, at)| agent.now() - at < NEWS_LIFE);
    let kept = civilian.guard().and_then(|(body, _)| agents.key_of(body)).filter(|&other| is_free(other));
    let guard = is_fresh.then(|| kept.or_else(find_nearest)).flatten();
    let guard = guard.and_then(|other| agents[other].config().body.zip(scene.crowd.feet(other)));
    scene.tell(key, SocialMessage::Guard(guard));
    if let Some((body, _)) = guard.filter(|_| kept.is_none()) {
        scene.reservations.take(Reservable::Person(body), key, scene.agents);
    }
}
