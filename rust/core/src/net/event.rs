//! The events that peers are sent. None of them can give an agent an order.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{QuantizedPosition, codes};
use crate::agent::{AgentSignal, Bark, EngineWork, Event};
use crate::base::{Name, ObjectId};
use crate::behavior::chart::State;
use crate::config::NoiseKind;
use crate::knowledge::Stage;
use crate::perception::{EvidenceKind, Sense, Stimulus};

/// An event as it is sent. The object that it is about goes beside it, as a [`super::Subject`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each stands for the `Event` of that name")]
pub enum ReplicatedEvent {
    StateChanged(#[serde(with = "codes")] State, #[serde(with = "codes")] State),
    StateEntered(Name),
    StageChanged(#[serde(with = "codes")] Stage, #[serde(with = "codes")] Stage),
    AlertRaised(f32),
    TargetAcquired,
    TargetLost,
    Perceived {
        #[serde(with = "codes")]
        sense: Sense,
        position: QuantizedPosition,
        velocity: QuantizedPosition,
        strength: f32,
        /// The kind's name, radius, strength, priority, and whether it is loud.
        noise: Option<(Name, f32, f32, i32, bool)>,
        opening: Option<QuantizedPosition>,
    },
    SightLost,
    ReinforcementRequested([f32; 3]),
    StopReached(u32),
    Animate(Option<Name>),
    AttackStarted(Option<Name>),
    AttackFinished(bool),
    AttackRequested {
        origin: QuantizedPosition,
        aim: QuantizedPosition,
        direction: [f32; 3],
        damage: f32,
        is_melee: bool,
    },
    EvidenceFound(#[serde(with = "codes")] EvidenceKind),
    Barked(#[serde(with = "codes")] Bark),
    Reloaded,
    Said(Name),
    CrimeLearned(Name),
}

impl ReplicatedEvent {
    /// The id that a peer's events use for an object that is hidden from it.
    pub const NOBODY: ObjectId = ObjectId(0);

    /// The replicated form of an event, if events of its kind are replicated.
    pub fn of(event: &Event) -> Option<Self> {
        let signal = match event {
            Event::Signal(signal) => signal,
            Event::Work(EngineWork::Animate(animation)) => return Some(Self::Animate(animation.clone())),
            Event::Work(_) | Event::Warning(_) => return None,
        };
        let event = match *signal {
            AgentSignal::StateChanged(old, new) => Self::StateChanged(old, new),
            AgentSignal::StateEntered(ref name) => Self::StateEntered(name.clone()),
            AgentSignal::StageChanged(old, new) => Self::StageChanged(old, new),
            AgentSignal::AlertRaised(level) => Self::AlertRaised(level),
            AgentSignal::TargetAcquired(_) => Self::TargetAcquired,
            AgentSignal::TargetLost => Self::TargetLost,
            AgentSignal::Perceived(Stimulus { sense, position, velocity, strength, ref noise, opening, source: _ }) => {
                Self::Perceived {
                    sense,
                    position: position.into(),
                    velocity: velocity.into(),
                    strength,
                    noise: noise.clone().map(|(name, it)| (name, it.radius, it.strength, it.priority, it.loud)),
                    opening: opening.map(QuantizedPosition::from),
                }
            }
            AgentSignal::SightLost(_) => Self::SightLost,
            AgentSignal::ReinforcementRequested(place) => Self::ReinforcementRequested(place.into()),
            AgentSignal::StopReached(index) => Self::StopReached(index as u32),
            AgentSignal::AttackStarted { ref animation, target: _ } => Self::AttackStarted(animation.clone()),
            AgentSignal::AttackFinished(is_complete) => Self::AttackFinished(is_complete),
            AgentSignal::AttackRequested { origin, aim, direction, damage, is_melee, target: _ } => {
                Self::AttackRequested {
                    origin: origin.into(),
                    aim: aim.into(),
                    direction: direction.into(),
                    damage,
                    is_melee,
                }
            }
            AgentSignal::EvidenceFound(_, kind) => Self::EvidenceFound(kind),
            AgentSignal::Barked(bark) => Self::Barked(bark),
            AgentSignal::Reloaded => Self::Reloaded,
            AgentSignal::Said(ref line) => Self::Said(line.clone()),
            AgentSignal::CrimeLearned { ref kind, .. } => Self::CrimeLearned(kind.clone()),
            _ => return None,
        };
        event.is_valid().then_some(event)
    }

    /// The event to emit on a peer. With no subject, it is about [`Self::NOBODY`].
    pub fn into_event(self, subject: Option<ObjectId>) -> Event {
        let object = subject.unwrap_or(Self::NOBODY);
        let signal = match self {
            Self::StateChanged(old, new) => AgentSignal::StateChanged(old, new),
            Self::StateEntered(name) => AgentSignal::StateEntered(name),
            Self::StageChanged(old, new) => AgentSignal::StageChanged(old, new),
            Self::AlertRaised(level) => AgentSignal::AlertRaised(level),
            Self::TargetAcquired => AgentSignal::TargetAcquired(object),
            Self::TargetLost => AgentSignal::TargetLost,
            Self::Perceived { sense, position, velocity, strength, noise, opening } => {
                AgentSignal::Perceived(Stimulus {
                    sense,
                    source: subject,
                    position: position.into(),
                    velocity: velocity.into(),
                    strength,
                    noise: noise.map(|(name, radius, strength, priority, loud)| {
                        (name, NoiseKind { radius, strength, priority, loud })
                    }),
                    opening: opening.map(Vec3::from),
                })
            }
            Self::SightLost => AgentSignal::SightLost(object),
            Self::ReinforcementRequested(place) => AgentSignal::ReinforcementRequested(place.into()),
            Self::StopReached(index) => AgentSignal::StopReached(index as usize),
            Self::Animate(animation) => return EngineWork::Animate(animation).into(),
            Self::AttackStarted(animation) => AgentSignal::AttackStarted { target: object, animation },
            Self::AttackFinished(is_complete) => AgentSignal::AttackFinished(is_complete),
            Self::AttackRequested { origin, aim, direction, damage, is_melee } => AgentSignal::AttackRequested {
                target: object,
                origin: origin.into(),
                aim: aim.into(),
                direction: direction.into(),
                damage,
                is_melee,
            },
            Self::EvidenceFound(kind) => AgentSignal::EvidenceFound(object, kind),
            Self::Barked(bark) => AgentSignal::Barked(bark),
            Self::Reloaded => AgentSignal::Reloaded,
            Self::Said(line) => AgentSignal::Said(line),
            Self::CrimeLearned(kind) => AgentSignal::CrimeLearned { culprit: subject, kind, informant: None },
        };
        signal.into()
    }

    /// Whether all of its numbers are usable.
    pub(super) fn is_valid(&self) -> bool {
        let is_usable = |point: [f32; 3]| Vec3::from(point).length() < 1e9;
        match *self {
            Self::AlertRaised(level) => level.is_finite(),
            Self::ReinforcementRequested(place) => is_usable(place),
            Self::AttackRequested { direction, damage, .. } => is_usable(direction) && damage.is_finite(),
            Self::Perceived { strength, ref noise, .. } => {
                strength.is_finite() && noise.as_ref().is_none_or(|(_, a, b, ..)| a.is_finite() && b.is_finite())
            }
            _ => true,
        }
    }
}
