//! Whether an agent stands, crouches or lies unconscious.

use super::event::{AgentSignal, EngineWork};
use super::outbox::Request;
use super::{Activity, Agent, cover, decision};
use crate::base::is_due;
use crate::behavior::chart::State;

/// The seconds that a friend takes to wake an unconscious agent.
const ROUSING_TIME: f64 = 1.0;
/// The seconds that an unconscious agent stays so after another peer has taken it over.
const TAKEOVER_TIME: f64 = 30.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Posture {
    is_crouching: bool,
    /// When it wakes, if it is unconscious.
    wakes_at: Option<f64>,
}

impl Posture {
    pub fn is_crouching(&self) -> bool {
        self.is_crouching
    }

    pub fn is_unconscious(&self) -> bool {
        self.wakes_at.is_some()
    }
}

/// How tall a crouch makes the body, if that is any lower. From above, it is not.
pub(super) fn crouch_height(agent: &Agent) -> Option<f32> {
    Some(agent.profile().crouch_height).filter(|&height| height > 0.0 && height < agent.config.shape.height)
}

/// Crouches to hide, if that makes it any lower.
pub(super) fn crouch(agent: &mut Agent) {
    if crouch_height(agent).is_some() {
        cower(agent);
    }
}

/// Crouches in any case, so that the game can show it.
pub(super) fn cower(agent: &mut Agent) {
    if !std::mem::replace(&mut agent.posture.is_crouching, true) {
        agent.emit(EngineWork::Reshape);
    }
}

/// Comes out of hiding, to move or to fire.
pub(super) fn stand(agent: &mut Agent, is_firing: bool) {
    cover::break_cover(agent, is_firing);
    if std::mem::take(&mut agent.posture.is_crouching) {
        agent.emit(EngineWork::Reshape);
    }
}

/// Disables the agent for this long, or for what is left of a longer time. One that is disabled already stays as it is.
pub(super) fn knock_out(agent: &mut Agent, seconds: f32) {
    let until = (agent.now + f64::from(seconds)).min(f64::MAX);
    match agent.posture.wakes_at {
        Some(old) => agent.posture.wakes_at = Some(old.max(until)),
        None if seconds > 0.0 && agent.state() != State::Disabled => {
            agent.posture.wakes_at = Some(until);
            decision::force_state(agent, State::Disabled as usize, "it was knocked out");
            note_consciousness(agent, Some(AgentSignal::KnockedOut));
        }
        None => {}
    }
}

/// Has an unconscious agent wake in a moment.
pub(super) fn rouse(agent: &mut Agent) {
    agent.posture.wakes_at = agent.posture.wakes_at.map(|time| time.min(agent.now + ROUSING_TIME));
}

/// Has an unconscious agent wake as soon as it may.
pub(super) fn wake_now(agent: &mut Agent) {
    agent.posture.wakes_at = agent.posture.wakes_at.map(|_| agent.now);
    wake_if_due(agent);
}

/// When it wakes. One that is inactive or being carried does not.
pub(super) fn wakes_at(agent: &Agent) -> f64 {
    agent.posture.wakes_at.filter(|_| !agent.config.is_held).unwrap_or(f64::MAX)
}

/// An agent that comes round searches where it lies, and knows nothing of who did it.
pub(super) fn wake_if_due(agent: &mut Agent) {
    if is_due(wakes_at(agent), agent.now) {
        let level = agent.profile().suspicious_threshold;
        agent.awareness.decay(&agent.config.profile, agent.now);
        agent.awareness.raise(None, 0.0, [level, level], agent.now);
        agent.awareness.grow_wary(agent.now);
        decision::force_state(agent, State::Searching as usize, "it woke up");
    }
}

/// Ends any unconsciousness, as the agent leaves Disabled or dies.
pub(super) fn end_unconsciousness(agent: &mut Agent) {
    if agent.posture.wakes_at.take().is_some() {
        note_consciousness(agent, (!agent.config.is_dead).then_some(AgentSignal::WokeUp));
    }
}

/// Emits the changes since an activity, after a load or an update from the authority.
pub(super) fn emit_changes(agent: &mut Agent, old: Activity) {
    let new = agent.activity();
    if (old.is_crouching, old.is_unconscious) != (new.is_crouching, new.is_unconscious) {
        agent.emit(EngineWork::Reshape);
    }
    match (old.is_unconscious, new.is_unconscious) {
        (false, true) => agent.emit(AgentSignal::KnockedOut),
        (true, false) if agent.vitals.health > 0.0 => agent.emit(AgentSignal::WokeUp),
        _ => {}
    }
}

/// An agent that this peer takes over stays unconscious, for a time of its own since the rest of the old one is not known.
pub(super) fn change_authority(agent: &mut Agent) {
    let was_unconscious = agent.is_unconscious();
    if agent.reported_activity.take().is_some_and(|activity| activity.is_crouching) {
        agent.emit(EngineWork::Reshape);
    }
    agent.posture.wakes_at = was_unconscious.then_some(agent.now + TAKEOVER_TIME);
}

fn note_consciousness(agent: &mut Agent, signal: Option<AgentSignal>) {
    agent.outbox.request(Request::UpdateBody);
    agent.emit(EngineWork::Reshape);
    if let Some(signal) = signal {
        agent.emit(signal);
    }
}

crate::save::persist! {
    Posture as Posture { is_crouching, wakes_at }
}
