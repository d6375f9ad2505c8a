//! The built-in facts that transitions depend on.

use crate::save::{Persist, Reader, Writer};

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
    // These are raised, and count for one decision.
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
    /// Adds a fact if it holds.
    pub fn set(&mut self, fact: Fact, holds: bool) {
        self.0 |= u16::from(holds) << fact as u16;
    }

    /// Whether it has all of one set, and none of another.
    pub fn satisfy(self, all_of: Self, none_of: Self) -> bool {
        self.0 & (all_of.0 | none_of.0) == all_of.0
    }

    /// Whether it has no fact other than this one.
    pub fn has_at_most(self, fact: Fact) -> bool {
        self.0 & !(1 << fact as u16) == 0
    }

    pub fn has(self, fact: Fact) -> bool {
        self.0 & 1 << fact as u16 != 0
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
