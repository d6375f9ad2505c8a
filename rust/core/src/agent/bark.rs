//! What a guard has to say.

use serde::{Deserialize, Serialize};

use super::{Agent, attention};
use crate::behavior::chart::State;
use crate::search::SearchRole;

/// From the least urgent to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is what its name says")]
pub enum Bark {
    Relieved,
    FalseAlarm,
    AllClear,
    HeardSomething,
    NotFooled,
    FoundEvidence,
    MissingAlly,
    NotAgain,
    SawSomething,
    EscortedOut,
    TrespassWarning,
    FinalWarning,
    LostTarget,
    FoundBody,
    SpottedTarget,
    RaisingAlarm,
    Fleeing,
    SawCrime,
    Reporting,
}

impl Bark {
    /// Such a bark is never dropped, or a trespasser could be attacked with no warning.
    pub(crate) fn is_to_trespasser(self) -> bool {
        matches!(self, Self::TrespassWarning | Self::FinalWarning | Self::EscortedOut)
    }

    /// As games know it.
    pub fn name(self) -> &'static str {
        match self {
            Self::FalseAlarm => "false_alarm",
            Self::AllClear => "all_clear",
            Self::HeardSomething => "heard_something",
            Self::Relieved => "relieved",
            Self::NotFooled => "not_fooled",
            Self::FoundEvidence => "found_evidence",
            Self::MissingAlly => "missing_ally",
            Self::NotAgain => "not_again",
            Self::RaisingAlarm => "raising_alarm",
            Self::SawSomething => "saw_something",
            Self::LostTarget => "lost_target",
            Self::FoundBody => "found_body",
            Self::EscortedOut => "escorted_out",
            Self::TrespassWarning => "trespass_warning",
            Self::FinalWarning => "final_warning",
            Self::SawCrime => "saw_crime",
            Self::Reporting => "reporting",
            Self::Fleeing => "fleeing",
            Self::SpottedTarget => "spotted_target",
        }
    }
}

/// What an agent says as it leaves one built-in state for another.
pub(super) fn for_change(agent: &Agent, old: State, new: State) -> Option<Bark> {
    let is_not_fooled = agent.false_alarms.is_lured() && agent.false_alarms.is_over_limit(agent.profile(), agent.now);
    match (old, new) {
        (_, State::Suspicious) if is_not_fooled => Some(Bark::NotFooled),
        (_, State::Suspicious) if attention::glimpse(agent).is_some() => Some(Bark::SawSomething),
        // A target that is dead or gone has been dropped by now, and was not lost.
        (State::Alerted | State::Combat, State::Searching) => agent.target().map(|_| Bark::LostTarget),
        (_, State::Suspicious | State::Searching) => {
            agent.targeting.has_just_heard(agent.now).then_some(Bark::HeardSomething)
        }
        (_, State::Alerted | State::Combat) if agent.sees_target() => Some(Bark::SpottedTarget),
        (_, State::Fleeing) => Some(Bark::Fleeing),
        (State::Suspicious, State::Idle | State::Patrol) => {
            (agent.role() != SearchRole::Watcher).then_some(Bark::FalseAlarm)
        }
        (State::Searching, State::Idle | State::Patrol) => Some(Bark::AllClear),
        _ => None,
    }
}

crate::save::persist_enum!(Bark {
    0 FalseAlarm,
    1 AllClear,
    2 HeardSomething,
    3 NotFooled,
    4 FoundEvidence,
    5 SawSomething,
    6 LostTarget,
    7 FoundBody,
    8 SpottedTarget,
    9 Fleeing,
    10 MissingAlly,
    11 NotAgain,
    12 RaisingAlarm,
    13 Relieved,
    14 TrespassWarning,
    15 FinalWarning,
    16 EscortedOut,
    17 SawCrime,
    18 Reporting,
});
