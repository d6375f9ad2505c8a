//! What an agent tells the game. The game takes events after the tick, with no lock held.

use glam::Vec3;

use super::bark::Bark;
use super::components::Component;
use super::journal::StateChange;
use super::trees::TreeSlot;
use crate::base::{Name, ObjectId};
use crate::behavior::chart::State;
use crate::behavior::tree::Breakpoint;
use crate::behavior::tree::Outcome;
use crate::blackboard::Key;
use crate::knowledge::Stage;
use crate::locomotion::MoveResult;
use crate::perception::{EvidenceKind, Stimulus};

/// One thing for the game to do. The three kinds share a queue, because their order matters.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A signal to emit.
    Signal(AgentSignal),
    /// Work that only the engine can do.
    Work(EngineWork),
    /// A problem to tell the developer of.
    Warning(Warning),
}

/// Something that happened to an agent, which its nodes emit as a signal.
#[derive(Clone, Debug, PartialEq)]
pub enum AgentSignal {
    /// From one state to another.
    StateChanged(State, State),
    /// The state with this name, which may be a nested one, has been entered.
    StateEntered(Name),
    /// A tree runner's tree has ended.
    TreeFinished(Outcome),
    /// From one stage to another.
    StageChanged(Stage, Stage),
    /// The meter rose past a threshold, to this level.
    AlertRaised(f32),
    /// The agent has a new target.
    TargetAcquired(ObjectId),
    /// The agent no longer has a target.
    TargetLost,
    /// A sense picked something up.
    Perceived(Stimulus),
    /// A target went out of sight.
    SightLost(ObjectId),
    /// The agent called its allies to this place.
    ReinforcementRequested(Vec3),
    /// A move that the game ordered has ended.
    MoveFinished(MoveResult),
    /// The agent reached this stop of its route.
    StopReached(usize),
    /// The agent is about to take a link.
    LinkReached {
        /// The navigation link, or the waypoint that a graph's link leads to.
        link: ObjectId,
        /// Where its feet are.
        start: Vec3,
        /// Where they come out.
        end: Vec3,
    },
    /// The agent begins an attack.
    AttackStarted {
        /// On whom.
        target: ObjectId,
        /// What the body should play. Its length goes to [`super::Combat::time_attack`].
        animation: Option<Name>,
    },
    /// The moment of an attack's blow or shot.
    AttackRequested {
        /// At whom.
        target: ObjectId,
        /// Where the attack starts.
        origin: Vec3,
        /// The point aimed at.
        aim: Vec3,
        /// The unit vector that it goes along, with its deviation.
        direction: Vec3,
        /// The damage that it should deal.
        damage: f32,
        /// Whether it is a blow, which has reached its target.
        is_melee: bool,
    },
    /// An attack has ended: in its own time if true, and cut short if false.
    AttackFinished(bool),
    /// The agent has filled its magazine.
    Reloaded,
    /// The agent has been knocked out.
    KnockedOut,
    /// The agent has come round.
    WokeUp,
    /// The agent should regain this share of its health.
    HealRequested(f32),
    /// The agent is the first of its side to notice this.
    EvidenceFound(ObjectId, EvidenceKind),
    /// The agent has perceived a crime, or been told of one.
    CrimeLearned {
        /// None for a body that was found without its clothes.
        culprit: Option<ObjectId>,
        /// Its name.
        kind: Name,
        /// Who told of it.
        informant: Option<ObjectId>,
    },
    /// The agent has something to say.
    Barked(Bark),
    /// The agent says its line of a conversation.
    Said(Name),
    /// A key has a new value.
    ValueChanged(Key),
}

/// Work that an agent needs the engine for.
#[derive(Clone, Debug, PartialEq)]
pub enum EngineWork {
    /// A tree with scripts needs [`super::run_tree`] to be called with these.
    RunTree {
        /// Which tree.
        slot: TreeSlot,
        /// False if it only has to be aborted.
        ticks: bool,
    },
    /// The query with this number is done, or needs a script.
    QueryAdvanced(u32),
    /// This goal must be asked whether the agent has reached it.
    AskGoal(ObjectId),
    /// A patrol stop's animation should start, or end.
    Animate(Option<Name>),
    /// The body has crouched, fallen or stood up, so its collision shapes need [`super::Agent::lowered_height`].
    Reshape,
    /// The debugger should be told why the state is about to change.
    Explain(Box<StateChange>),
    /// The debugger should be told that a node with a breakpoint has started.
    Break(Box<Breakpoint>),
}

/// A fault in the game's level or resources that an agent has run into.
#[derive(Clone, Debug, PartialEq)]
pub enum Warning {
    /// The agent could not get to this stop of its route, and skips it.
    StopUnreachable(usize),
    /// The agent was held up at this place on its way to this stop, and skips it.
    StopBlocked(usize, Vec3),
    /// The agent needed a waypoint to start from, and can go straight to none.
    NoStartWaypoint,
    /// A query has been given up, because it would make too many places.
    TooManySamples,
    /// The agent has no way to any place from which this smart object could be used.
    ObjectUnreachable(ObjectId),
    /// The agent was held up at this place on its way to this smart object.
    ObjectBlocked(ObjectId, Vec3),
    /// The agent wants a smart object with this tag, and none in its world has it.
    UnknownTag(Name),
}

impl Event {
    /// The components whose nodes deal with it. With none, it is kept whatever nodes there are.
    pub fn components(&self) -> &'static [Component] {
        match self {
            Self::Signal(signal) => signal.components(),
            Self::Work(EngineWork::Animate(_))
            | Self::Warning(Warning::StopUnreachable(_) | Warning::StopBlocked(..)) => &[Component::Agent],
            Self::Work(_) | Self::Warning(_) => &[],
        }
    }
}

impl AgentSignal {
    /// The components whose nodes emit it.
    pub fn components(&self) -> &'static [Component] {
        match self {
            Self::EvidenceFound(..) => &[Component::Perception, Component::Agent],
            Self::HealRequested(_) => &[Component::Health, Component::Agent],
            Self::TreeFinished(_) => &[Component::TreeRunner],
            Self::StateChanged(..) | Self::StateEntered(_) => &[Component::StateMachine, Component::Agent],
            Self::StageChanged(..) => &[Component::Alert],
            Self::Perceived(_) | Self::SightLost(_) => &[Component::Perception],
            Self::ValueChanged(_) => &[Component::Blackboard],
            _ => &[Component::Agent],
        }
    }

    /// The object that it is about, if any.
    pub fn subject(&self) -> Option<ObjectId> {
        match *self {
            Self::TargetAcquired(subject) | Self::SightLost(subject) | Self::EvidenceFound(subject, _) => Some(subject),
            Self::AttackStarted { target, .. } | Self::AttackRequested { target, .. } => Some(target),
            Self::Perceived(ref stimulus) => stimulus.source,
            Self::CrimeLearned { culprit, .. } => culprit,
            _ => None,
        }
    }
}

impl From<AgentSignal> for Event {
    fn from(signal: AgentSignal) -> Self {
        Self::Signal(signal)
    }
}

impl From<EngineWork> for Event {
    fn from(work: EngineWork) -> Self {
        Self::Work(work)
    }
}

impl From<Warning> for Event {
    fn from(warning: Warning) -> Self {
        Self::Warning(warning)
    }
}
