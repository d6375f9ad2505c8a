//! An agent's tuning.

mod fields;
mod kind;

use std::any::Any;

pub use kind::{Range, SettingKind};
use serde::{Deserialize, Serialize};

use crate::base::{Name, Numbered};
use crate::blackboard::Value;
use crate::save::numbered;

numbered! {
    /// Which stock tree Combat runs.
    AttackStyle {
        /// Single shots, from where it stands.
        Ranged,
        /// Close-range strikes.
        Melee,
        /// A few shots, and then a change of position.
        Burst,
        /// Bursts from behind cover.
        Cover,
    }
}

/// Which stock chart and trees an agent has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StockBehavior {
    /// It investigates, fights in this style, and searches.
    Guard(AttackStyle),
    /// It stares, flees and tells guards.
    Civilian,
}

impl Default for StockBehavior {
    fn default() -> Self {
        Self::Guard(AttackStyle::default())
    }
}

/// A setting that is a list of names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Names(pub Vec<Name>);

impl Names {
    pub(crate) fn contains(&self, name: &Name) -> bool {
        self.0.contains(name)
    }
}

impl<const N: usize> From<[Name; N]> for Names {
    fn from(names: [Name; N]) -> Self {
        Self(names.into())
    }
}

/// No key can hold a list, so a tree that reads such a setting gets its length.
impl From<Names> for Value {
    fn from(names: Names) -> Self {
        Self::Int(names.0.len() as i64)
    }
}

/// One setting of a [`Profile`].
#[derive(Debug)]
pub struct Setting {
    /// As users spell it.
    pub name: &'static str,
    /// What it holds.
    pub kind: SettingKind,
    get: fn(&Profile) -> Value,
    get_mut: fn(&mut Profile) -> &mut dyn Any,
}

impl Setting {
    /// The setting with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        SETTINGS.iter().find(|field| field.name == name)
    }

    /// Every setting.
    pub fn all() -> &'static [Self] {
        SETTINGS
    }

    /// Its value in a profile.
    pub fn value(&self, profile: &Profile) -> Value {
        (self.get)(profile)
    }
}

macro_rules! declare_profile {
    ($($(@$group:tt)? $(#[$doc:meta])+ $name:ident: $type:ident = $default:tt, $kind:ident;)+) => {
        /// All of an agent's tuning. Agents share a profile and never write to it.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Profile {
            $($(#[$doc])+ pub $name: $type,)+
        }

        impl Default for Profile {
            fn default() -> Self {
                Self { $($name: <$type>::from($default),)+ }
            }
        }

        static SETTINGS: &[Setting] = &[$(Setting {
            name: stringify!($name),
            kind: kind::$kind,
            get: |profile| profile.$name.clone().into(),
            get_mut: |profile| &mut profile.$name,
        }),+];
    };
}
crate::profile_fields!(declare_profile);

impl Profile {
    /// Which stock tree Combat runs.
    pub fn style(&self) -> AttackStyle {
        AttackStyle::from_number(self.attack_style.into()).unwrap_or_default()
    }

    /// Which stock chart and trees it has.
    pub fn stock_behavior(&self) -> StockBehavior {
        if self.is_civilian { StockBehavior::Civilian } else { StockBehavior::Guard(self.style()) }
    }

    /// Whether both allow the same paths.
    pub(crate) fn travels_like(&self, other: &Self) -> bool {
        let switches = |it: &Self| (it.navigation_layers, it.opens_doors, it.uses_ladders, it.uses_lifts);
        switches(self) == switches(other) && self.door_keys == other.door_keys
    }

    /// A copy with every setting in range, and a message for each setting that had to be changed.
    pub fn sanitized(&self) -> (Self, Vec<String>) {
        let (mut profile, mut problems) = (self.clone(), Vec::new());
        let defaults = Self::default();
        for field in SETTINGS {
            let value = (field.get_mut)(&mut profile).downcast_mut::<f32>();
            let (SettingKind::Number(Range { min, max, .. }), Some(value)) = (field.kind, value) else {
                continue;
            };
            if !(min..=max).contains(value) {
                let default = field.value(&defaults).number().map_or(min, |default| default as f32);
                let usable = if value.is_nan() || *value < 0.0 { default } else { value.clamp(min, max) };
                let name = field.name;
                problems.push(format!("{name} is {value}. Set it between {min} and {max}; using {usable} meanwhile."));
                *value = usable;
            }
        }

        if AttackStyle::from_number(profile.attack_style.into()).is_none() {
            let style = std::mem::take(&mut profile.attack_style);
            problems.push(format!(
                "attack_style is {style}. Give one of the Wary.ATTACK_… constants; using Ranged meanwhile."
            ));
        }

        if profile.shot_mask == 0 {
            profile.shot_mask = defaults.shot_mask;
            problems.push(
                "shot_mask is empty, so no wall would stop a shot. Choose its layers, or revert it; using the default meanwhile.".into(),
            );
        }
        // Raising only the sight range is no mistake.
        if profile.lose_sight_range == defaults.lose_sight_range {
            profile.lose_sight_range = profile.lose_sight_range.max(profile.sight_range);
        }
        let mut keep_order = |(low_name, low): (&str, f32), (name, value): (&str, &mut f32)| {
            if *value < low {
                problems.push(format!(
                    "{name} ({value}) is below {low_name} ({low}). Raise it to at least that; using {low} meanwhile."
                ));
                *value = low;
            }
        };
        let p = &mut profile;
        keep_order(("sight_range", p.sight_range), ("lose_sight_range", &mut p.lose_sight_range));
        keep_order(("suspicious_threshold", p.suspicious_threshold), ("alerted_threshold", &mut p.alerted_threshold));
        keep_order(("alerted_threshold", p.alerted_threshold), ("combat_threshold", &mut p.combat_threshold));
        (profile, problems)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_are_valid() {
        assert_eq!(Profile::default().sanitized(), (Profile::default(), vec![]));
    }

    #[test]
    fn every_number_refuses_nan_and_negatives_by_name() {
        for field in SETTINGS.iter().filter(|field| matches!(field.kind, SettingKind::Number(_))) {
            for bad in [f32::NAN, -1.0] {
                let mut profile = Profile::default();
                *(field.get_mut)(&mut profile).downcast_mut().unwrap() = bad;
                let (sanitized, problems) = profile.sanitized();
                assert_eq!(sanitized, Profile::default());
                assert_eq!(problems.len(), 1);
                assert!(problems[0].starts_with(field.name), "{problems:?}");
            }
        }
    }

    #[test]
    fn thresholds_are_put_in_order() {
        let (sanitized, problems) = Profile { suspicious_threshold: 0.8, ..Profile::default() }.sanitized();
        assert_eq!((sanitized.alerted_threshold, sanitized.combat_threshold), (0.8, 1.0));
        assert_eq!(problems.len(), 1);
    }
}
