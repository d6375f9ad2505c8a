//! Answers an agent that wants an object.

use std::sync::Arc;

use super::choice::{self, Candidates};
use super::place::{self, NoPlace};
use super::{ObjectScene, ObjectSearches, uses};
use crate::agent::inbox::ObjectMessage;
use crate::agent::smart_object::SmartObject;
use crate::agent::{Agent, Claim, Purpose, Reservable, UseStage, Warning, chores, duty};
use crate::base::{AgentKey, Name, ObjectId, is_due};
use crate::config::Relation;
use crate::coordination::reservations::Waiter;

/// The most objects that one answer tries to find a way to.
const MAX_TRIES: usize = 8;
/// A tag is reported once it has been missing for this many seconds, since a level may add its objects after its guards.
const MISSING_TAG_DELAY: f64 = 0.9;
/// A partner is invited if its own activity ends within this share of the inviter's patience.
const PARTNER_SHARE: f64 = 0.75;

/// Answers an agent's claim and its search. Returns false if they must wait for its ground.
pub(super) fn serve(key: AgentKey, search: &mut ObjectSearches, scene: &mut ObjectScene) -> bool {
    let Some(agent) = scene.agents.get(key) else { return true };
    let is_claiming = agent.interaction().stage() == UseStage::Asking;
    let question = agent.object_search().question().map(|(tags, range)| (tags.to_vec(), range));
    if !is_claiming && question.is_none() {
        return true;
    }
    let has_ground = agent.config().graph.as_ref().map_or(!scene.tick.nav.awaits_mesh(), |graph| !graph.is_pending);
    if !has_ground || !scene.agents.is_running(key) || scene.agents.schedule(key).is_blind() {
        return false;
    }
    scene.objects.index();
    scene.agents.synced(key, scene.tick.now);
    if let Some((tags, range)) = question {
        report_missing(&tags, key, search, scene);
        let found = first_open(key, choice::tagged(key, &tags, range, scene), Purpose::Task, search, scene).ok();
        scene.tell(key, ObjectMessage::Found(found.map(|claim| (claim.object.id, claim.object.origin.position))));
    }
    if is_claiming {
        claim(key, search, scene);
    }
    true
}

fn claim(key: AgentKey, search: &mut ObjectSearches, scene: &mut ObjectScene) {
    let interaction = scene.agents[key].interaction();
    let purpose = interaction.purpose();
    let candidates = match (interaction.wanted(), purpose) {
        (Some(id), _) => {
            let entry = scene.objects.get(id).filter(|entry| uses::is_wanted(&entry.object, purpose, scene));
            Vec::from_iter(entry.map(|entry| (0.0, entry.object.clone())))
        }
        (None, Purpose::Alarm) if is_anyone_raising_the_alarm(key, scene) => Vec::new(),
        (None, Purpose::Alarm) => choice::alarms(key, scene),
        (None, _) if scene.agents[key].chores().is_invited() => Vec::new(),
        (None, _) => {
            let tags = duty::activities(&scene.agents[key]).to_vec();
            report_missing(&tags, key, search, scene);
            choice::activities(key, scene)
        }
    };
    let claim = match first_open(key, candidates, purpose, search, scene) {
        Ok(claim) => claim,
        Err(awaited) => {
            if let Some(object) = awaited.filter(|_| purpose == Purpose::Activity) {
                let asker = as_waiter(key, purpose, scene);
                scene.reservations.wait_for(Reservable::Object(object.id), object.limit(), asker);
            }
            if let Some(object) = scene.agents[key].interaction().wanted().filter(|_| purpose == Purpose::Activity) {
                call_off(object, scene);
            }
            return scene.tell(key, ObjectMessage::Claim(None));
        }
    };
    let object = claim.object.clone();
    scene.tell(key, ObjectMessage::Claim(Some(Box::new(claim))));
    scene.reservations.grant(Reservable::Object(object.id), key, scene.agents);
    if object.is_conversation() {
        bring_together(key, &object, scene);
    }
}

/// A place at the first candidate that is free and within reach, or else the first that is worth waiting for.
fn first_open(
    key: AgentKey,
    candidates: Candidates,
    purpose: Purpose,
    search: &mut ObjectSearches,
    scene: &mut ObjectScene,
) -> Result<Claim, Option<Arc<SmartObject>>> {
    let (asker, mut awaited, mut tries) = (as_waiter(key, purpose, scene), None, 0);
    for (_, object) in candidates {
        let is_ready = scene.objects.get(object.id).is_some_and(|entry| is_due(entry.history.ready_at, scene.tick.now));
        if !is_ready
            || !scene.reservations.is_open_to(Reservable::Object(object.id), object.limit(), asker, scene.agents)
        {
            awaited.get_or_insert(object);
            continue;
        }
        if purpose == Purpose::Activity && object.is_conversation() && !has_company(key, &object, scene) {
            continue;
        }
        search.places_left = search.places_left.saturating_sub(1);
        let place = place::find(key, &object, &mut search.scratch, scene);
        let is_settled = !scene.tick.nav.source().is_outdated;
        let is_news = !matches!(place, Err(NoPlace::ForNow)) && (place.is_ok() || is_settled);
        let entry = scene.objects.get_mut(object.id).filter(|_| is_news);
        let is_first = entry.is_some_and(|entry| !std::mem::replace(&mut entry.is_reach_known, true));
        if let Ok(claim) = place {
            return Ok(claim);
        }
        if is_first {
            scene.tell(key, ObjectMessage::Warning(Warning::ObjectUnreachable(object.id)));
        }
        if is_settled {
            scene.tell(key, ObjectMessage::OutOfReach(object.id));
        }
        tries += 1;
        if tries == MAX_TRIES {
            break;
        }
    }
    Err(awaited)
}

/// Only those who are passing the time take turns. Any other need comes before theirs.
fn as_waiter(key: AgentKey, purpose: Purpose, scene: &ObjectScene) -> Waiter {
    let agent = &scene.agents[key];
    let waiting_for = if purpose == Purpose::Activity { agent.now() - agent.chores().idle_since() } else { f64::MAX };
    Waiter { key, waiting_for, asked_at: scene.tick.now }
}

/// One runner is enough for those who are within its call.
fn is_anyone_raising_the_alarm(key: AgentKey, scene: &ObjectScene) -> bool {
    let agent = &scene.agents[key];
    let mut runners = scene.objects.alarms().flat_map(|entry| {
        scene.reservations.holders_now(Reservable::Object(entry.object.id), scene.agents).map(|key| &scene.agents[key])
    });
    runners.any(|other| {
        other.feet().distance(agent.feet()) <= agent.profile().alarm_range
            && scene.tick.rules.relation(&agent.profile().faction, &other.profile().faction) == Relation::Friendly
    })
}

fn other_holder(key: AgentKey, object: &SmartObject, scene: &ObjectScene) -> Option<AgentKey> {
    scene.reservations.holders_now(Reservable::Object(object.id), scene.agents).find(|&other| other != key)
}

/// Whether someone holds a conversation's other slot, or can be invited to it. An invited agent invites nobody.
fn has_company(key: AgentKey, object: &SmartObject, scene: &mut ObjectScene) -> bool {
    let is_invited = scene.agents[key].interaction().wanted().is_some();
    other_holder(key, object, scene).is_some() || (!is_invited && find_partner(key, object, scene).is_some())
}

/// The nearest ally who would talk there, and is free or soon will be.
fn find_partner(key: AgentKey, object: &SmartObject, scene: &mut ObjectScene) -> Option<AgentKey> {
    scene.crowd.index();
    let (agents, profile) = (&*scene.agents, scene.agents[key].profile());
    let is_free = |other: &Agent| match other.interaction().ends_at() {
        Some(end) => {
            other.interaction().purpose() == Purpose::Activity
                && end - other.now() <= PARTNER_SHARE * f64::from(profile.patience)
        }
        None => other.interaction().claim().is_none(),
    };
    let mut best: Option<(f32, AgentKey)> = None;
    scene.crowd.within(object.origin.position, 2.0 * profile.activity_range, |other_key, _, squared| {
        let other = &agents[other_key];
        if other_key != key
            && best.is_none_or(|best| (squared, other_key) < best)
            && agents.is_running(other_key)
            && chores::takes_invitations(other)
            && is_free(other)
            && choice::is_activity_for(object, other)
            && scene.tick.rules.relation(&profile.faction, &other.profile().faction) == Relation::Friendly
        {
            best = Some((squared, other_key));
        }
    });
    best.map(|(_, key)| key)
}

/// An agent that cannot come to a conversation is not missed there.
fn call_off(object: ObjectId, scene: &mut ObjectScene) {
    let holders: Vec<_> = scene.reservations.holders_now(Reservable::Object(object), scene.agents).collect();
    if let [inviter] = holders[..] {
        scene.tell(inviter, ObjectMessage::Revoked);
    }
}

/// Tells each side of a conversation where the other is coming from. The first to claim it invites a partner.
fn bring_together(key: AgentKey, object: &SmartObject, scene: &mut ObjectScene) {
    if let Some(other) = other_holder(key, object, scene) {
        for (one, other) in [(key, other), (other, key)] {
            scene.tell(one, ObjectMessage::PartnerComing(scene.agents[other].feet()));
        }
    } else if let Some(other) = find_partner(key, object, scene) {
        scene.tell(other, ObjectMessage::Invited(object.id));
        scene.tell(key, ObjectMessage::PartnerComing(scene.agents[other].feet()));
    }
}

fn report_missing(tags: &[Name], key: AgentKey, search: &mut ObjectSearches, scene: &mut ObjectScene) {
    let now = scene.tick.now;
    for tag in tags {
        if scene.objects.is_offered(tag) {
            continue;
        }
        match search.missing_tags.iter_mut().find(|(other, _)| other == tag) {
            None => search.missing_tags.push((tag.clone(), Some(now))),
            Some((_, since)) => {
                if since.take_if(|since| (now - *since).abs() >= MISSING_TAG_DELAY).is_some() {
                    scene.tell(key, ObjectMessage::Warning(Warning::UnknownTag(tag.clone())));
                }
            }
        }
    }
}
