//! What an actor tells the game.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::actor::{Change, Lane};
use crate::alert::Stage;
use crate::bark::Bark;
use crate::blackboard::Key;
use crate::evidence::EvidenceKind;
use crate::movement::MoveResult;
use crate::perception::Stimulus;
use crate::state::State;
use crate::tree::Outcome;
use crate::{Name, ObjectId};

/// A piece of an actor that a game can hold a node for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The controller, which brings all the other parts with it.
    Agent,
    /// The senses.
    Perception,
    /// The meter.
    Alert,
    /// The memory.
    Memory,
    /// The states.
    StateMachine,
    /// The keys.
    Blackboard,
    /// A tree of the game's own, beside the states. No agent supplies one.
    TreeRunner,
    /// Hit points. No agent supplies them.
    Health,
    /// What draws a variant. No agent supplies one.
    VariantSelector,
    /// What shows it to other peers. No agent supplies one.
    Replicator,
}

/// The parts that the game holds nodes for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parts(u16);

impl Parts {
    /// Whether there is a node for this part.
    pub fn has(self, part: Part) -> bool {
        self.0 & 1 << part as u8 != 0
    }

    /// Whether the part is at work: on its own, or supplied by an agent.
    pub fn runs(self, part: Part) -> bool {
        self.has(part) || self.has(Part::Agent)
    }
}

impl FromIterator<Part> for Parts {
    fn from_iter<I: IntoIterator<Item = Part>>(parts: I) -> Self {
        Self(parts.into_iter().fold(0, |bits, part| bits | 1 << part as u8))
    }
}

/// Something that happened to an actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// From one state to another.
    StateChanged(State, State),
    /// The state with this name, which may be a nested one, has been entered.
    StateEntered(Name),
    /// Why the state is about to change, while the actor keeps a journal.
    Explained(Box<Change>),
    /// A tree runner's tree has ended.
    TreeFinished(Outcome),
    /// A tree with external nodes needs [`crate::actor::behave`] to be called with these.
    Behave {
        /// Which.
        lane: Lane,
        /// False if it only has to be aborted.
        ticks: bool,
    },
    /// From one stage to another.
    StageChanged(Stage, Stage),
    /// The meter rose past a threshold, to this level.
    AlertRaised(f32),
    /// The actor has a new target.
    TargetAcquired(ObjectId),
    /// The actor no longer has a target.
    TargetLost,
    /// A sense picked something up.
    Perceived(Stimulus),
    /// A target went out of sight.
    SightLost(ObjectId),
    /// The actor called its allies to this place.
    ReinforcementRequested(Vec3),
    /// A move that the game ordered has ended.
    MoveFinished(MoveResult),
    /// The actor reached this stop of its route.
    StopReached(usize),
    /// The actor could not get to this stop of its route, and skips it.
    StopUnreachable(usize),
    /// The actor was held up at this place on its way to this stop, and skips it.
    StopBlocked(usize, Vec3),
    /// A stop's animation should start, or end.
    Animate(Option<Name>),
    /// The actor is about to take a link.
    LinkReached {
        /// The link's id in the map's source, or the waypoint that it leads to.
        link: ObjectId,
        /// Where its feet are.
        start: Vec3,
        /// Where they come out.
        end: Vec3,
    },
    /// The actor needed a waypoint to start from, and can go straight to none.
    Adrift,
    /// The game must ask this goal whether the actor has reached it.
    Nearing(ObjectId),
    /// The actor begins an attack.
    AttackStarted {
        /// On whom.
        target: ObjectId,
        /// What the body should play, and then tell [`crate::actor::Actor::time_attack`] the length of.
        animation: Option<Name>,
    },
    /// An attack has ended: in its own time if true, and cut short if false.
    AttackFinished(bool),
    /// The actor should regain this share of its health.
    HealRequested(f32),
    /// The query with this number is done, or needs a script.
    QueryAdvanced(u32),
    /// A query has been given up, because it would make too many places.
    TooManySamples,
    /// The moment of an attack's blow or shot.
    AttackRequested {
        /// Whom.
        target: ObjectId,
        /// Where the attack starts.
        origin: Vec3,
        /// The point aimed at.
        aim: Vec3,
        /// The unit vector that it goes along, with its deviation.
        direction: Vec3,
        /// What it is worth.
        damage: f32,
        /// Whether it is a blow, which has reached its target.
        is_melee: bool,
    },
    /// The actor is the first of its side to notice this.
    EvidenceFound(ObjectId, EvidenceKind),
    /// The actor has something to say.
    Barked(Bark),
    /// A key has a new value.
    #[serde(skip)]
    ValueChanged(Key),
}

impl Event {
    /// The object that it is about, if any.
    pub fn subject(&self) -> Option<ObjectId> {
        match *self {
            Self::TargetAcquired(subject) | Self::SightLost(subject) | Self::EvidenceFound(subject, _) => Some(subject),
            Self::AttackStarted { target, .. } | Self::AttackRequested { target, .. } => Some(target),
            Self::Perceived(ref stimulus) => stimulus.source,
            _ => None,
        }
    }

    /// The parts whose nodes announce this. With none, it is work for the engine.
    pub fn announcers(&self) -> &'static [Part] {
        match self {
            Self::Behave { .. }
            | Self::QueryAdvanced(_)
            | Self::TooManySamples
            | Self::Explained(_)
            | Self::Adrift
            | Self::Nearing(_) => &[],
            Self::EvidenceFound(..) => &[Part::Perception, Part::Agent],
            Self::HealRequested(_) => &[Part::Health, Part::Agent],
            Self::TreeFinished(_) => &[Part::TreeRunner],
            Self::StateChanged(..) | Self::StateEntered(_) => &[Part::StateMachine, Part::Agent],
            Self::StageChanged(..) => &[Part::Alert],
            Self::Perceived(_) | Self::SightLost(_) => &[Part::Perception],
            Self::ValueChanged(_) => &[Part::Blackboard],
            _ => &[Part::Agent],
        }
    }
}
