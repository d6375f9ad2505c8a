//! The shared, unchanging form of a state chart.

use std::sync::Arc;

use super::State;
use super::facts::{Fact, Facts};
use crate::base::{Name, Numbered};
use crate::behavior::tree::{Condition, Tree};
use crate::blackboard::Key;

/// How a transition's condition is answered.
#[derive(Debug)]
pub(crate) enum TransitionCondition<O> {
    /// At each decision.
    Direct(Condition<O>),
    /// By a service that runs its script, and keeps the answer under this index.
    Polled(u32),
}

#[derive(Debug)]
pub(crate) struct Transition<O> {
    /// A bit for each state that it leaves.
    pub from: u64,
    /// None is Patrol with a route, and Idle without.
    pub to: Option<usize>,
    pub all_of: Facts,
    pub none_of: Facts,
    pub event: Option<Name>,
    /// The key that is given the event's data.
    pub data_key: Option<Key>,
    pub condition: Option<TransitionCondition<O>>,
}

impl<O> Transition<O> {
    /// Whether it can come to apply to a calm owner to whom nothing has happened.
    fn needs_polling(&self) -> bool {
        self.event.is_none() && (self.condition.is_some() || self.all_of.has_at_most(Fact::HasRoute))
    }
}

#[derive(Debug)]
pub(crate) struct ChartState<O> {
    pub name: Name,
    pub parent: Option<usize>,
    /// The built-in state that it is, or is nested under.
    pub top: State,
    /// With the services of this state and of those above it.
    pub tree: Arc<Tree<O>>,
}

/// States, their trees, and the transitions between them. The first eight states are [`State`]'s.
#[derive(Debug)]
pub struct Chart<O> {
    states: Vec<ChartState<O>>,
    transitions: Vec<Transition<O>>,
    services: Option<Arc<Tree<O>>>,
    needs_polling: bool,
}

impl<O> Chart<O> {
    pub(crate) fn new(
        states: Vec<ChartState<O>>,
        transitions: Vec<Transition<O>>,
        services: Option<Arc<Tree<O>>>,
    ) -> Self {
        debug_assert!(states.len() >= State::ALL.len());
        Self { needs_polling: transitions.iter().any(Transition::needs_polling), states, transitions, services }
    }

    /// The names of the states, by their index.
    pub fn state_names(&self) -> impl Iterator<Item = &str> {
        self.states.iter().map(|state| &*state.name)
    }

    /// The index of the state with this name.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.state_names().position(|known| known == name)
    }

    pub(crate) fn state(&self, index: usize) -> &ChartState<O> {
        &self.states[index]
    }

    pub(crate) fn states(&self) -> &[ChartState<O>] {
        &self.states
    }

    pub(crate) fn transitions(&self) -> &[Transition<O>] {
        &self.transitions
    }

    /// The tree that holds the services that run in every state.
    pub(crate) fn services(&self) -> Option<&Arc<Tree<O>>> {
        self.services.as_ref()
    }

    /// Whether a transition can come to apply with no fact raised and no event sent.
    pub(crate) fn needs_polling(&self) -> bool {
        self.needs_polling
    }
}
