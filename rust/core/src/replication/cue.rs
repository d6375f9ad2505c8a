//! The events that peers are sent. None of them can give an agent an order.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Place, codes};
use crate::alert::Stage;
use crate::bark::Bark;
use crate::event::Event;
use crate::evidence::EvidenceKind;
use crate::perception::{Sense, Stimulus};
use crate::rules::NoiseKind;
use crate::state::State;
use crate::{Name, ObjectId};

/// An event as it is sent. The object that it is about goes beside it, as a [`super::Subject`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each stands for the `Event` of that name")]
pub enum Cue {
    StateChanged(#[serde(with = "codes")] State, #[serde(with = "codes")] State),
    StateEntered(Name),
    StageChanged(#[serde(with = "codes")] Stage, #[serde(with = "codes")] Stage),
    AlertRaised(f32),
    TargetAcquired,
    TargetLost,
    Perceived {
        #[serde(with = "codes")]
        sense: Sense,
        position: Place,
        velocity: Place,
        strength: f32,
        /// The kind's name, radius, strength, priority, and whether it is loud.
        noise: Option<(Name, f32, f32, i32, bool)>,
        opening: Option<Place>,
    },
    SightLost,
    ReinforcementRequested([f32; 3]),
    StopReached(u32),
    Animate(Option<Name>),
    AttackStarted(Option<Name>),
    AttackFinished(bool),
    AttackRequested {
        origin: Place,
        aim: Place,
        direction: [f32; 3],
        damage: f32,
        is_melee: bool,
    },
    EvidenceFound(#[serde(with = "codes")] EvidenceKind),
    Barked(#[serde(with = "codes")] Bark),
}

impl Cue {
    /// Stands in a peer's events for an object that it has not been told of.
    pub const NOBODY: ObjectId = ObjectId(0);

    /// The cue for an event, if peers are sent such events.
    pub fn of(event: &Event) -> Option<Self> {
        let cue = match *event {
            Event::StateChanged(old, new) => Self::StateChanged(old, new),
            Event::StateEntered(ref name) => Self::StateEntered(name.clone()),
            Event::StageChanged(old, new) => Self::StageChanged(old, new),
            Event::AlertRaised(level) => Self::AlertRaised(level),
            Event::TargetAcquired(_) => Self::TargetAcquired,
            Event::TargetLost => Self::TargetLost,
            Event::Perceived(Stimulus { sense, position, velocity, strength, ref noise, opening, source: _ }) => {
                Self::Perceived {
                    sense,
                    position: position.into(),
                    velocity: velocity.into(),
                    strength,
                    noise: noise.clone().map(|(name, it)| (name, it.radius, it.strength, it.priority, it.loud)),
                    opening: opening.map(Place::from),
                }
            }
            Event::SightLost(_) => Self::SightLost,
            Event::ReinforcementRequested(place) => Self::ReinforcementRequested(place.into()),
            Event::StopReached(index) => Self::StopReached(index as u32),
            Event::Animate(ref animation) => Self::Animate(animation.clone()),
            Event::AttackStarted { ref animation, target: _ } => Self::AttackStarted(animation.clone()),
            Event::AttackFinished(is_complete) => Self::AttackFinished(is_complete),
            Event::AttackRequested { origin, aim, direction, damage, is_melee, target: _ } => Self::AttackRequested {
                origin: origin.into(),
                aim: aim.into(),
                direction: direction.into(),
                damage,
                is_melee,
            },
            Event::EvidenceFound(_, kind) => Self::EvidenceFound(kind),
            Event::Barked(bark) => Self::Barked(bark),
            _ => return None,
        };
        cue.is_valid().then_some(cue)
    }

    /// The event to emit on a peer. With no subject, it is about [`Self::NOBODY`].
    pub fn into_event(self, subject: Option<ObjectId>) -> Event {
        let object = subject.unwrap_or(Self::NOBODY);
        match self {
            Self::StateChanged(old, new) => Event::StateChanged(old, new),
            Self::StateEntered(name) => Event::StateEntered(name),
            Self::StageChanged(old, new) => Event::StageChanged(old, new),
            Self::AlertRaised(level) => Event::AlertRaised(level),
            Self::TargetAcquired => Event::TargetAcquired(object),
            Self::TargetLost => Event::TargetLost,
            Self::Perceived { sense, position, velocity, strength, noise, opening } => Event::Perceived(Stimulus {
                sense,
                source: subject,
                position: position.into(),
                velocity: velocity.into(),
                strength,
                noise: noise.map(|(name, radius, strength, priority, loud)| {
                    (name, NoiseKind { radius, strength, priority, loud })
                }),
                opening: opening.map(Vec3::from),
            }),
            Self::SightLost => Event::SightLost(object),
            Self::ReinforcementRequested(place) => Event::ReinforcementRequested(place.into()),
            Self::StopReached(index) => Event::StopReached(index as usize),
            Self::Animate(animation) => Event::Animate(animation),
            Self::AttackStarted(animation) => Event::AttackStarted { target: object, animation },
            Self::AttackFinished(is_complete) => Event::AttackFinished(is_complete),
            Self::AttackRequested { origin, aim, direction, damage, is_melee } => Event::AttackRequested {
                target: object,
                origin: origin.into(),
                aim: aim.into(),
                direction: direction.into(),
                damage,
                is_melee,
            },
            Self::EvidenceFound(kind) => Event::EvidenceFound(object, kind),
            Self::Barked(bark) => Event::Barked(bark),
        }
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
