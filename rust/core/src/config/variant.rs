//! The ways in which guards of one profile can differ.

use super::profile::Profile;
use crate::base::Random;
use crate::blackboard::Stance;
use crate::save::numbered;

numbered! {
    /// How a guard walks its route.
    PatrolStyle {
        /// In the route's order, with its waits.
        Predictable,
        /// In random order, with random waits of up to twice the route's.
        Random,
        /// It does not patrol.
        Stationary,
    }
}

numbered! {
    /// How readily a guard fights.
    Aggression {
        /// It uses its profile unchanged.
        Balanced,
        /// It attacks from further away and less often, and flees sooner.
        Cautious,
        /// It attacks from nearer and more often, and never flees.
        Reckless,
    }
}

/// The choices of a variant that are not settings of a profile.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VariantStyle {
    /// The stance that it starts in.
    pub stance: Stance,
    /// How it walks its route.
    pub patrol: PatrolStyle,
}

impl Aggression {
    /// A copy of a profile, adjusted for this aggression.
    pub fn applied_to(self, profile: &Profile) -> Profile {
        let (range, pause, eagerness, flee_health) = match self {
            Self::Balanced => return profile.clone(),
            Self::Cautious => (1.4, 1.5, 1.0, (2.0 * profile.flee_health).min(0.9).max(profile.flee_health)),
            Self::Reckless => (0.5, 0.6, 1.5, 0.0),
        };
        Profile {
            combat_range: range * profile.combat_range,
            attack_interval: pause * profile.attack_interval,
            burst_cooldown: pause * profile.burst_cooldown,
            aggression_range: eagerness * profile.aggression_range,
            flee_health,
            ..profile.clone()
        }
    }
}

/// A weighted random index. None unless some weight is finite and above 0.
pub fn draw(weights: &[f32], seed: u64) -> Option<usize> {
    let usable =
        || weights.iter().map(|&weight| f64::from(weight)).enumerate().filter(|(_, it)| it.is_finite() && *it > 0.0);
    let mut left = f64::from(Random::new(seed).fraction()) * usable().map(|(_, weight)| weight).sum::<f64>();
    let is_drawn = |&(_, weight): &(usize, f64)| {
        left -= weight;
        left < 0.0
    };
    usable().find(is_drawn).or(usable().next_back()).map(|(index, _)| index)
}
