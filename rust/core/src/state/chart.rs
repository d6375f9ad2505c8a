//! The shared, unchanging form of a state chart.

use crate::save::{Persist, Reader, Writer};
use std::sync::Arc;

use super::State;
use crate::Name;
use crate::tree::{Condition, Tree};

macro_rules! facts {
    ($($fact:ident $name:literal,)+) => {
        /// Something built in that a transition can depend on.
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum Fact {
            $($fact,)+
        }

        impl Fact {
            pub const ALL: &[Self] = &[$(Self::$fact),+];
            pub const NAMES: &[&str] = &[$($name),+];

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$fact),)+
                    _ => None,
                }
            }
        }
    };
}
facts! {
    // These happen, and count for one decision.
    Disturbed "disturbed",
    Alarmed "alarmed",
    Told "told",
    Called "called",
    Attacked "attacked",
    BehaviorDone "behavior_done",
    TargetGone "target_gone",
    RouteChanged "route_changed",
    // These hold for as long as they are true.
    HasRoute "has_route",
    Glimpsing "glimpsing",
    SeesTarget "sees_target",
    MayEngage "may_engage",
    UnseenTooLong "unseen_too_long",
    MustFlee "must_flee",
    PastLeash "past_leash",
}

/// A set of facts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Facts(u16);

impl Facts {
    pub fn set(&mut self, fact: Fact, holds: bool) {
        self.0 |= u16::from(holds) << fact as u16;
    }

    pub fn has(self, fact: Fact) -> bool {
        self.0 & 1 << fact as u16 != 0
    }
}

/// How a transition's condition is answered.
#[derive(Debug)]
pub(crate) enum Check {
    Ask(Condition),
    /// By this bit of what the chart's services last found.
    Verdict(u32),
}

#[derive(Debug)]
pub(crate) struct Transition {
    /// A bit for each state that it leaves.
    pub from: u64,
    /// None is Patrol with a route, and Idle without.
    pub to: Option<usize>,
    pub all_of: Facts,
    pub none_of: Facts,
    pub event: Option<Name>,
    pub check: Option<Check>,
}

impl Transition {
    /// Whether it can come to apply to a calm actor to whom nothing has happened.
    pub fn needs_watching(&self) -> bool {
        self.event.is_none() && (self.check.is_some() || self.all_of.0 & !(1 << Fact::HasRoute as u16) == 0)
    }
}

#[derive(Debug)]
pub(crate) struct ChartState {
    pub name: Name,
    pub parent: Option<usize>,
    /// The one of the eight that it is, or is under.
    pub top: State,
    /// With the services of this state and of those above it.
    pub tree: Arc<Tree>,
}

/// States, their trees, and the transitions between them. The first eight states are [`State`]'s.
#[derive(Debug)]
pub struct Chart {
    pub(crate) states: Vec<ChartState>,
    pub(crate) transitions: Vec<Transition>,
    pub(crate) has_conditions: bool,
    /// The services that run in every state.
    pub(crate) watch: Option<Arc<Tree>>,
}

impl Chart {
    /// The names of the states, by their index.
    pub fn state_names(&self) -> impl Iterator<Item = &str> {
        self.states.iter().map(|state| &*state.name)
    }

    /// The state to change to, if any, and the index of the transition. A nested state whose tree has ended goes back to its parent.
    pub(crate) fn next(
        &self,
        state: usize,
        facts: Facts,
        events: &[Name],
        holds: impl Fn(&Check) -> bool,
    ) -> Option<(usize, Option<usize>)> {
        let rest = if facts.has(Fact::HasRoute) { State::Patrol } else { State::Idle } as usize;
        let applies = |it: &Transition| {
            it.from & 1 << state != 0
                && facts.0 & (it.all_of.0 | it.none_of.0) == it.all_of.0
                && it.to.unwrap_or(rest) != state
                && it.event.as_ref().is_none_or(|event| events.contains(event))
                && it.check.as_ref().is_none_or(&holds)
        };
        let taken = self
            .transitions
            .iter()
            .position(applies)
            .map(|index| (self.transitions[index].to.unwrap_or(rest), Some(index)));
        taken.or(self.states[state].parent.filter(|_| facts.has(Fact::BehaviorDone)).map(|parent| (parent, None)))
    }
}

impl Persist for Facts {
    type Saved = Vec<String>;

    fn save(&self, _: &mut Writer) -> Self::Saved {
        let facts = Fact::ALL.iter().zip(Fact::NAMES);
        facts.filter(|(fact, _)| self.has(**fact)).map(|(_, name)| name.to_string()).collect()
    }

    fn load(saved: &Self::Saved, _: &Reader) -> Option<Self> {
        let mut facts = Self::default();
        for fact in saved.iter().filter_map(|name| Fact::named(name)) {
            facts.set(fact, true);
        }
        Some(facts)
    }
}
