//! The chart of states, as data.

use serde::{Deserialize, Serialize};

use super::State::{self, Alerted, Combat, Fleeing, Idle, Patrol, Searching, Suspicious};

/// Something that a transition can depend on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fact {
    // These happen, and count for one decision.
    Disturbed,
    Alarmed,
    Told,
    Called,
    Attacked,
    BehaviourDone,
    TargetGone,
    RouteChanged,
    // These hold for as long as they are true.
    HasRoute,
    Glimpsing,
    SeesTarget,
    MayEngage,
    UnseenTooLong,
    MustFlee,
    PastLeash,
}

/// A set of facts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Facts(u16);

impl Facts {
    pub fn set(&mut self, fact: Fact, holds: bool) {
        self.0 |= u16::from(holds) << fact as u16;
    }

    pub fn has(self, fact: Fact) -> bool {
        self.0 & 1 << fact as u16 != 0
    }

    const fn of(facts: &[Fact]) -> Self {
        match facts {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u16 | Self::of(rest).0),
        }
    }
}

pub(super) struct Transition {
    from: &'static [State],
    all_of: Facts,
    none_of: Facts,
    /// None is Patrol with a route, and Idle without.
    to: Option<State>,
}

impl Transition {
    pub fn follow(&self, state: State, facts: Facts) -> Option<State> {
        let holds = facts.0 & (self.all_of.0 | self.none_of.0) == self.all_of.0;
        let to = self.to.unwrap_or(if facts.has(Fact::HasRoute) { Patrol } else { Idle });
        (holds && to != state && self.from.contains(&state)).then_some(to)
    }

    const fn unless(self, fact: Fact) -> Self {
        Self { none_of: Facts::of(&[fact]), ..self }
    }
}

const fn when(from: &'static [State], all_of: &[Fact], to: Option<State>) -> Transition {
    Transition { from, all_of: Facts::of(all_of), none_of: Facts(0), to }
}

const REST: Option<State> = None;
const CALM: &[State] = &[Idle, Patrol];
const UNSURE: &[State] = &[Idle, Patrol, Suspicious];
const NOT_FIGHTING: &[State] = &[Idle, Patrol, Suspicious, Alerted, Searching];

/// The first transition that applies is taken.
pub(super) static STOCK: &[Transition] = &[
    when(&[Combat], &[Fact::MustFlee], Some(Fleeing)),
    when(&[Fleeing], &[Fact::BehaviourDone, Fact::SeesTarget], Some(Combat)),
    when(&[Fleeing], &[Fact::BehaviourDone], Some(Searching)),
    when(&[Suspicious, Alerted, Combat, Searching], &[Fact::PastLeash], REST),
    when(NOT_FIGHTING, &[Fact::Attacked], Some(Combat)),
    when(NOT_FIGHTING, &[Fact::MayEngage], Some(Combat)),
    when(UNSURE, &[Fact::SeesTarget], Some(Alerted)),
    when(UNSURE, &[Fact::Told], Some(Alerted)),
    when(NOT_FIGHTING, &[Fact::Called], Some(Alerted)),
    when(UNSURE, &[Fact::Alarmed], Some(Searching)),
    when(CALM, &[Fact::Glimpsing], Some(Suspicious)),
    when(CALM, &[Fact::Disturbed], Some(Suspicious)),
    when(&[Alerted, Combat], &[Fact::TargetGone], Some(Searching)).unless(Fact::SeesTarget),
    when(&[Combat], &[Fact::UnseenTooLong], Some(Searching)),
    when(&[Alerted], &[Fact::BehaviourDone], Some(Searching)).unless(Fact::SeesTarget),
    when(&[Patrol, Suspicious, Searching], &[Fact::BehaviourDone], REST).unless(Fact::Glimpsing),
    when(CALM, &[Fact::RouteChanged], REST),
];
