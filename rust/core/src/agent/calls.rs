//! The calls that an agent has begun. Each reaches its allies after `call_delay`, unless it is cut off.

use glam::Vec3;

use super::Agent;
use super::event::AgentSignal;
use super::outbox::{AllyCall, Request};
use crate::base::{ObjectId, Shift, is_due};

/// The calls that are under way, each with the time at which it began.
#[derive(Clone, Debug, Default)]
pub(super) struct Calls {
    pending: Vec<(f64, AllyCall)>,
}

impl Calls {
    pub fn is_about(&self, evidence: ObjectId) -> bool {
        self.pending.iter().any(|(_, call)| call.evidence == Some(evidence))
    }

    /// When the first is finished.
    pub fn next_end(&self, delay: f32) -> f64 {
        self.pending.iter().fold(f64::MAX, |next, (began_at, _)| next.min(began_at + f64::from(delay)))
    }

    /// Cuts every call off. Those for help start again at a time.
    pub fn interrupt(&mut self, until: f64) {
        self.pending.retain(|(_, call)| call.is_urgent);
        for (began_at, _) in &mut self.pending {
            *began_at = until;
        }
    }

    pub fn forget(&mut self, someone: ObjectId) {
        self.pending.retain(|(_, call)| call.is_urgent || call.target != Some(someone));
    }

    pub fn shift(&mut self, shift: &Shift) {
        shift.apply(self.pending.iter_mut().map(|(_, call)| &mut call.position));
    }
}

/// Starts a call, once any stun is over. A civilian makes none, and has to reach a guard.
pub(super) fn begin(agent: &mut Agent, call: AllyCall) {
    if agent.profile().is_civilian {
        return;
    }
    let stun = agent.combat.stun_left(agent.now);
    let is_repeat = agent.calls.pending.iter().any(|(_, other)| is_for_reinforcements(other));
    if (call.is_urgent || stun == 0.0) && !(is_repeat && is_for_reinforcements(&call)) {
        agent.calls.pending.push((agent.now + stun, call));
        finish_due(agent);
    }
}

/// Sends the calls whose time is up.
pub(super) fn finish_due(agent: &mut Agent) {
    let delay = f64::from(agent.profile().call_delay);
    while let Some(index) = agent.calls.pending.iter().position(|(began_at, _)| is_due(began_at + delay, agent.now)) {
        let (began_at, call) = agent.calls.pending.remove(index);
        if is_for_reinforcements(&call) {
            send_for_reinforcements(agent);
        } else {
            agent.outbox.request(Request::CallAllies(AllyCall { age: (agent.now - began_at) as f32, ..call }));
        }
    }
}

/// Calls allies at once, to what the agent now knows: its target, or else the trouble, or else itself.
pub(super) fn send_for_reinforcements(agent: &mut Agent) {
    let call = for_reinforcements(agent);
    agent.outbox.request(Request::CallAllies(call));
    agent.emit(AgentSignal::ReinforcementRequested(call.position));
}

pub(super) fn for_reinforcements(agent: &Agent) -> AllyCall {
    let position = agent.targeting.target_location().or(agent.targeting.place()).unwrap_or(agent.pose.position);
    AllyCall {
        is_urgent: true,
        target: agent.target(),
        position,
        velocity: agent.targeting.drift(),
        ..AllyCall::default()
    }
}

/// A call to search a place, where there may be a piece of evidence.
pub(super) fn for_search(position: Vec3, evidence: Option<ObjectId>) -> AllyCall {
    AllyCall { is_urgent: true, is_search: true, position, evidence, ..AllyCall::default() }
}

fn is_for_reinforcements(call: &AllyCall) -> bool {
    call.is_urgent && !call.is_search
}

crate::save::persist_in_brain! {
    Calls { pending => pending_calls }
}
