//! One owner's place in a chart.

use super::State;
use super::definition::{Chart, Transition, TransitionCondition};
use super::facts::{Fact, Facts};
use crate::base::Name;
use crate::behavior::Owner;

/// The current state, and what has happened since the last decision.
#[derive(Clone, Debug, Default)]
pub(crate) struct StateMachine {
    state: State,
    /// The state in the chart, which is `state` or one nested under it.
    index: usize,
    entered_at: f64,
    /// A bit for the answer of each of the chart's scripted conditions.
    polled_answers: u64,
    facts: Facts,
    /// The game's own events.
    events: Vec<Name>,
}

impl StateMachine {
    pub fn state(&self) -> State {
        self.state
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub fn entered_at(&self) -> f64 {
        self.entered_at
    }

    /// The facts that have been raised since the last decision.
    pub fn raised_facts(&self) -> Facts {
        self.facts
    }

    /// Whether a fact has been raised or an event sent since the last decision.
    pub fn has_input(&self) -> bool {
        self.facts != Facts::default() || !self.events.is_empty()
    }

    pub fn raise(&mut self, fact: Fact) {
        self.facts.set(fact, true);
    }

    pub fn send(&mut self, event: Name) {
        self.events.push(event);
    }

    /// Facts and events count for one decision.
    pub fn clear_input(&mut self) {
        self.facts = Facts::default();
        self.events.clear();
    }

    pub fn set_polled_answer(&mut self, index: u32, holds: bool) {
        self.polled_answers = self.polled_answers & !(1 << index) | u64::from(holds) << index;
    }

    pub fn clear_polled_answers(&mut self) {
        self.polled_answers = 0;
    }

    /// The index of the state to change to, if any, and the transition. A nested state whose tree has ended goes back
    /// to its parent, with no transition.
    pub fn next<'a, O: Owner>(
        &self,
        chart: &'a Chart<O>,
        facts: Facts,
        owner: &O,
    ) -> Option<(usize, Option<&'a Transition<O>>)> {
        let rest = if facts.has(Fact::HasRoute) { State::Patrol } else { State::Idle } as usize;
        let holds = |condition: &TransitionCondition<O>| match condition {
            TransitionCondition::Direct(condition) => condition.holds(owner),
            TransitionCondition::Polled(index) => self.polled_answers & 1 << index != 0,
        };
        let applies = |transition: &&Transition<O>| {
            transition.from & 1 << self.index != 0
                && facts.satisfy(transition.all_of, transition.none_of)
                && transition.to.unwrap_or(rest) != self.index
                && transition.event.as_ref().is_none_or(|event| self.events.contains(event))
                && transition.condition.as_ref().is_none_or(holds)
        };
        match chart.transitions().iter().find(applies) {
            Some(transition) => Some((transition.to.unwrap_or(rest), Some(transition))),
            None if facts.has(Fact::BehaviorDone) => Some((chart.state(self.index).parent?, None)),
            None => None,
        }
    }

    pub fn enter<O>(&mut self, chart: &Chart<O>, index: usize, now: f64) {
        self.state = chart.state(index).top;
        self.index = index;
        self.entered_at = now;
    }

    /// Finds the current state in another chart. If that lacks the name, it returns false and takes the top state.
    pub fn reattach<O>(&mut self, chart: &Chart<O>, name: &str) -> bool {
        let found = chart.index_of(name);
        self.enter(chart, found.unwrap_or(self.state as usize), self.entered_at);
        found.is_some()
    }
}

crate::save::persist_in_brain! {
    StateMachine {
        state => machine.state,
        entered_at => machine.entered_at,
        polled_answers => machine.polled_answers,
        facts => facts,
        events => chart_events,
    } - unsaved { index }
}
