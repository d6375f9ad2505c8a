//! What a guard has to say.

use serde::{Deserialize, Serialize};

/// From the least urgent to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is what its name says")]
pub enum Bark {
    FalseAlarm,
    AllClear,
    HeardSomething,
    NotFooled,
    FoundEvidence,
    SawSomething,
    LostTarget,
    FoundBody,
    SpottedTarget,
    Fleeing,
}

impl Bark {
    /// As games know it.
    pub fn name(self) -> &'static str {
        match self {
            Self::FalseAlarm => "false_alarm",
            Self::AllClear => "all_clear",
            Self::HeardSomething => "heard_something",
            Self::NotFooled => "not_fooled",
            Self::FoundEvidence => "found_evidence",
            Self::SawSomething => "saw_something",
            Self::LostTarget => "lost_target",
            Self::FoundBody => "found_body",
            Self::Fleeing => "fleeing",
            Self::SpottedTarget => "spotted_target",
        }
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
});
