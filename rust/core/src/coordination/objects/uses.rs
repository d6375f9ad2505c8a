//! Starts, completes and cuts short the uses of an object, as far as its holders have got.

use std::sync::Arc;

use super::alarms::Alarms;
use super::{ObjectScene, hiding};
use crate::agent::inbox::ObjectMessage;
use crate::agent::smart_object::{ObjectKind, SmartObject};
use crate::agent::{Purpose, Reservable, UseStage};
use crate::base::{AgentKey, ObjectId};

/// An object that has been moved this far from a user's place is no longer that user's.
const MAX_DRIFT: f32 = 0.5;

/// Whether an object can be used, and there is still a reason to.
pub(super) fn is_wanted(object: &SmartObject, purpose: Purpose, scene: &ObjectScene) -> bool {
    object.is_usable()
        && match (&object.kind, purpose) {
            (ObjectKind::Restorer(evidence), Purpose::Restore) => scene.evidence.contains(*evidence),
            (_, Purpose::Restore) => false,
            _ => true,
        }
}

pub(super) fn settle(id: ObjectId, alarms: &mut Alarms, scene: &mut ObjectScene) {
    let object = scene.objects.get(id).map(|entry| entry.object.clone());
    let mut holders = Vec::new();
    for key in Vec::from_iter(scene.reservations.holders_now(Reservable::Object(id), scene.agents)) {
        match object.as_ref().filter(|object| may_keep(key, object, &holders, scene)) {
            Some(object) => {
                holders.push(key);
                if scene.agents[key].interaction().claim().is_some_and(|claim| !Arc::ptr_eq(&claim.object, object)) {
                    scene.tell(key, ObjectMessage::Changed(object.clone()));
                }
            }
            None => scene.tell(key, ObjectMessage::Revoked),
        }
    }
    let Some(object) = object.filter(|object| !object.is_proxy) else { return };
    // The users of a conversation go through their stages together, and any others each alone.
    let party = if object.is_conversation() { 2 } else { 1 };
    for group in holders.chunks(party) {
        let interactions = || group.iter().map(|&key| scene.agents[key].interaction());
        let are_all = |stage| group.len() == party && interactions().all(|it| it.stage() == stage);
        let (are_waiting, are_finishing) = (are_all(UseStage::Waiting), are_all(UseStage::Finishing));
        let is_broken = (1..party).contains(&interactions().filter(|it| it.is_using()).count());
        for &key in group {
            if are_waiting {
                scene.tell(key, ObjectMessage::Begin);
            } else if are_finishing {
                complete(key, &object, alarms, scene);
            } else if is_broken {
                scene.tell(key, ObjectMessage::Revoked);
            } else if scene.agents[key].interaction().is_out_of_patience() {
                // A partner who still holds its slot is on its way, however long that is.
                let from = scene.agents[key].interaction().claim().and_then(|claim| claim.partner_from);
                let from = from.filter(|_| group.len() == party);
                scene.tell(key, from.map_or(ObjectMessage::NoPartner, ObjectMessage::PartnerComing));
            }
        }
    }
    let users = holders.iter().map(|&key| &scene.agents[key]).filter(|agent| agent.interaction().is_using());
    let mut users: Vec<_> = users.filter_map(|agent| agent.config().body).collect();
    users.sort_unstable();
    if scene.objects.get(id).is_some_and(|entry| entry.state.users != users)
        && let Some(state) = scene.objects.edit_state(id)
    {
        state.completed.retain(|body| !users.contains(body));
        state.users = users;
    }
}

fn may_keep(key: AgentKey, object: &SmartObject, earlier: &[AgentKey], scene: &ObjectScene) -> bool {
    let interaction = scene.agents[key].interaction();
    let Some(claim) = interaction.claim() else { return false };
    let has_same_slot =
        |&other: &AgentKey| scene.agents[other].interaction().claim().is_some_and(|it| it.slot == claim.slot);
    is_wanted(object, interaction.purpose(), scene)
        && earlier.len() < object.limit()
        && !earlier.iter().any(has_same_slot)
        && (claim.place.distance(object.anchor(claim.slot).position) - claim.gap).abs() <= MAX_DRIFT
}

fn complete(key: AgentKey, object: &SmartObject, alarms: &mut Alarms, scene: &mut ObjectScene) {
    let (agent, now) = (&scene.agents[key], scene.tick.now);
    if let Some(entry) = scene.objects.get_mut(object.id) {
        if matches!(object.kind, ObjectKind::Restorer(_)) {
            entry.history.restorations = entry.history.recent_restorations(agent.profile(), now).saturating_add(1);
        }
        entry.history.used_at = Some(now);
        entry.history.ready_at = now + f64::from(object.cooldown);
    }
    if let Some(state) = scene.objects.edit_state(object.id) {
        state.completed.extend(agent.config().body);
        state.completed.drain(..state.completed.len().saturating_sub(object.limit()));
    }
    if object.alarm().is_some() {
        alarms.raise_by_hand(object, key, scene);
    }
    scene.tell(key, ObjectMessage::Completed);
    if matches!(object.kind, ObjectKind::HidingPlace(_)) {
        hiding::open(object.id, key, scene);
    }
}
