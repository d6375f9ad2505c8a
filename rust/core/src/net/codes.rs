//! Sends the simulation's enums as one byte, for use with `#[serde(with = "codes")]`.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

use crate::agent::Bark;
use crate::base::Numbered;
use crate::nav::graph::LinkKind;

/// A type whose values are sent as their indices in a list.
pub trait Coded: Copy + PartialEq + 'static {
    const VALUES: &'static [Self];
}

impl<T: Numbered + PartialEq> Coded for T {
    const VALUES: &'static [Self] = T::ALL;
}

impl Coded for Option<LinkKind> {
    const VALUES: &'static [Self] = &[
        None,
        Some(LinkKind::Walk),
        Some(LinkKind::Jump),
        Some(LinkKind::Drop),
        Some(LinkKind::Fly),
        Some(LinkKind::Forced),
        Some(LinkKind::Ladder),
        Some(LinkKind::Lift),
    ];
}

impl Coded for Bark {
    const VALUES: &'static [Self] = &[
        Self::FalseAlarm,
        Self::AllClear,
        Self::HeardSomething,
        Self::NotFooled,
        Self::FoundEvidence,
        Self::SawSomething,
        Self::LostTarget,
        Self::FoundBody,
        Self::SpottedTarget,
        Self::Fleeing,
        Self::MissingAlly,
        Self::NotAgain,
        Self::RaisingAlarm,
        Self::Relieved,
        Self::TrespassWarning,
        Self::FinalWarning,
        Self::EscortedOut,
        Self::SawCrime,
        Self::Reporting,
    ];
}

pub fn serialize<T: Coded, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    let index = T::VALUES.iter().position(|known| known == value);
    debug_assert!(index.is_some(), "a value is missing from its list");
    serializer.serialize_u8(index.unwrap_or(0) as u8)
}

pub fn deserialize<'de, T: Coded, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let index = usize::from(u8::deserialize(deserializer)?);
    T::VALUES.get(index).copied().ok_or_else(|| D::Error::custom("no value has this code"))
}
