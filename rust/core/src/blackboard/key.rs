//! Keys. A name has the same key in every blackboard, so a shared tree needs no table for each agent.

use std::collections::HashMap;
use std::sync::LazyLock;

use parking_lot::RwLock;

use super::value::ValueType;
use crate::base::Name;
use crate::save::{Persist, Reader, Writer};

/// An interned name. Saves store the name, or for a built-in key the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u32);

macro_rules! built_in_keys {
    ($($slot:literal $key:ident $name:literal $type:ident,)+) => {
        impl Key {
            $(#[doc = concat!("`", $name, "`.")] pub const $key: Self = Self($slot);)+
        }
        pub(super) const BUILT_IN: &[(&str, ValueType)] = &[$(($name, ValueType::$type)),+];
    };
}
built_in_keys! {
    0 SELF_ACTOR "self_actor" Object,
    1 TARGET_ACTOR "target_actor" Object,
    2 TARGET_LOCATION "target_location" Position,
    3 LAST_KNOWN_LOCATION "last_known_location" Position,
    4 HOME_LOCATION "home_location" Position,
    5 AI_STATE "ai_state" Int,
    6 ALERT_LEVEL "alert_level" Float,
    7 HAS_LOS "has_los" Bool,
    8 IS_INVESTIGATING "is_investigating" Bool,
    9 PATROL_INDEX "patrol_index" Int,
    10 PATROL_PATH "patrol_path" Object,
    11 COMBAT_STANCE "combat_stance" Int,
    12 STIMULUS_LOCATION "stimulus_location" Position,
    13 LOOK_LOCATION "look_location" Position,
}

struct Table {
    names: Vec<Name>,
    keys: HashMap<Name, Key>,
}

static TABLE: LazyLock<RwLock<Table>> = LazyLock::new(|| {
    let names: Vec<Name> = BUILT_IN.iter().map(|&(name, _)| name.into()).collect();
    RwLock::new(Table { keys: names.iter().cloned().zip((0..).map(Key)).collect(), names })
});

impl Key {
    /// The keys that every blackboard has.
    pub fn built_in() -> impl Iterator<Item = Self> {
        (0..BUILT_IN.len() as u32).map(Self)
    }

    /// The key with this name, if anything has used it.
    pub fn known(name: &str) -> Option<Self> {
        TABLE.read().keys.get(name).copied()
    }

    /// The key with this name.
    pub fn named(name: &str) -> Self {
        Self::known(name).unwrap_or_else(|| {
            let Table { names, keys } = &mut *TABLE.write();
            *keys.entry(name.into()).or_insert_with_key(|name| {
                names.push(name.clone());
                Self(names.len() as u32 - 1)
            })
        })
    }

    /// Its name.
    pub fn name(self) -> Name {
        TABLE.read().names[self.slot()].clone()
    }

    /// Its type, if every blackboard has this key.
    pub fn built_in_type(self) -> Option<ValueType> {
        BUILT_IN.get(self.slot()).map(|&(_, value_type)| value_type)
    }

    /// Whether an agent keeps this key itself, so that nothing else may write it.
    pub fn is_read_only(self) -> bool {
        self.built_in_type().is_some() && ![Self::COMBAT_STANCE, Self::HOME_LOCATION].contains(&self)
    }

    pub(crate) fn slot(self) -> usize {
        self.0 as usize
    }
}

impl Persist for Key {
    type Saved = String;

    fn save(&self, _: &mut Writer) -> Self::Saved {
        self.name().to_string()
    }

    fn load(saved: &Self::Saved, _: &Reader) -> Option<Self> {
        Some(Self::named(saved))
    }
}
