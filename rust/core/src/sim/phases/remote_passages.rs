//! Lets a guard use a door, a ladder or a lift that another peer owns.

use std::collections::BTreeMap;

use crate::agent::Agent;
use crate::base::{AgentKey, ObjectId};
use crate::coordination::passages::CALL_DISTANCE;
use crate::locomotion::{Applicant, NavRequest, RideStage, Rider};
use crate::nav::passages::{Passage, PassageUse, Passages};
use crate::world::{Agents, Output};

/// Another peer's guard may use a passage from this far, which allows for the length of a queue and for lag.
const REACH: f32 = 10.0;
/// It may open a door from this far.
const DOOR_REACH: f32 = 3.0;

/// What other peers' guards want of passages in the next tick.
pub(crate) type RemoteUses = BTreeMap<(AgentKey, ObjectId), PassageUse>;

/// Reports the requests that are for other peers' passages, and adds those of other peers' guards.
pub(crate) fn exchange_requests(
    uses: &mut RemoteUses,
    passages: &Passages,
    agents: &Agents,
    requests: &mut Vec<(AgentKey, NavRequest)>,
    output: &mut Output,
) {
    for (key, request) in requests.iter() {
        if let Some((id, usage)) = as_use(request).filter(|&(id, _)| passages.get(id).is_some_and(|it| it.is_proxy)) {
            output.passage_uses.push((*key, id, usage));
        }
    }
    for ((key, id), usage) in std::mem::take(uses) {
        if let Some((agent, passage)) = agents.get(key).zip(passages.get(id).filter(|it| !it.is_proxy)) {
            requests.extend(as_request(usage, agent, passage).map(|request| (key, request)));
        }
    }
}

fn as_use(request: &NavRequest) -> Option<(ObjectId, PassageUse)> {
    match *request {
        NavRequest::Door { door, is_near } => Some((door, PassageUse::Door { is_near })),
        NavRequest::Queue(link, Applicant { is_forward, distance, .. }) => {
            Some((link, PassageUse::Queue { is_forward, is_near: distance <= CALL_DISTANCE }))
        }
        NavRequest::Ride(link, Rider { is_forward, stage, place, .. }) => {
            Some((link, PassageUse::Ride { is_forward, is_boarding: stage == RideStage::Boarding, place }))
        }
        NavRequest::Solid(_) => None,
    }
}

/// None unless this peer's own copy of the guard is there, and may use the passage.
fn as_request(usage: PassageUse, agent: &Agent, passage: &Passage) -> Option<NavRequest> {
    let (distance, is_admitted) = (passage.distance_to(agent.feet()), passage.admits(agent.profile()));
    match (usage, passage.link()) {
        _ if distance > REACH => None,
        (PassageUse::Door { is_near }, None) if is_admitted => {
            Some(NavRequest::Door { door: passage.id, is_near: is_near && distance <= DOOR_REACH })
        }
        // Its own peer keeps it back while others are aboard, so a lift must not wait for it then.
        (PassageUse::Queue { is_forward, is_near }, Some(_)) if is_admitted && passage.state.riders.is_empty() => {
            let distance = if is_near { CALL_DISTANCE } else { REACH };
            Some(NavRequest::Queue(passage.id, Applicant { is_forward, distance, waited: 0.0, place: None }))
        }
        (PassageUse::Ride { is_forward, is_boarding, place }, Some(link)) => {
            let is_aboard = passage.state.riders.iter().any(|&(body, _)| Some(body) == agent.config().body);
            let stage = if is_boarding { RideStage::Boarding } else { RideStage::Aboard };
            let distance = agent.feet().distance(if is_forward { link.start } else { link.end });
            (is_admitted || is_aboard)
                .then_some(NavRequest::Ride(passage.id, Rider { is_forward, stage, place, distance }))
        }
        _ => None,
    }
}
