//! The shared, unchanging form of a query.

use std::sync::Arc;

use super::Curve;
use crate::base::Name;
use crate::behavior::Operand;
use crate::behavior::tree::ScriptNode;
use crate::blackboard::Key;
use crate::save::numbered;

/// The most places that one query may make.
pub const MAX_SAMPLES: usize = 10_000;

numbered! {
    /// A place that a query is about.
    Context {
        /// The body.
        Own,
        /// Where the target is believed to be.
        Target,
        /// The place being investigated.
        SearchCenter,
        /// The place in a key.
        Key,
    }
}

numbered! {
    /// What a query gives.
    Mode {
        /// The place with the highest score.
        Best,
        /// Every place that passes, best first.
        All,
        /// One of the near-best, at random.
        NearBest,
    }
}

numbered! {
    /// What a test does with its value.
    Purpose {
        /// Both of the others.
        FilterAndScore,
        /// Rules out places whose value is outside the range.
        Filter,
        /// Adds to each place's score.
        Score,
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Pattern {
    Grid {
        spacing: f32,
    },
    /// Circles from the `inner` radius out to the generator's, or `angle` radians of each about the way `toward`.
    Rings {
        inner: f32,
        rings: u32,
        count: u32,
        angle: f32,
        toward: Key,
    },
    Random {
        count: u32,
    },
    Group(Name),
}

#[derive(Clone, Debug)]
pub(crate) struct Generator {
    pub pattern: Pattern,
    pub centre: Key,
    pub radius: Operand,
}

/// What a test finds out about a place. They are listed cheapest first.
#[derive(Clone, Debug)]
pub(crate) enum Measure {
    Distance,
    /// The angle at the context, between the place and this.
    Direction(Key),
    Reachable,
    Spacing,
    /// 1 if the place's being in sight of the context is as wanted. A height of 0 is the body's eye.
    Sight {
        is_wanted: bool,
        height: f32,
    },
    Light,
    PathLength,
    Script(Arc<ScriptNode>),
}

impl Measure {
    pub fn rank(&self) -> u8 {
        match self {
            Self::Distance | Self::Direction(_) => 0,
            Self::Reachable => 1,
            Self::Spacing => 2,
            Self::Sight { .. } => 3,
            Self::Light => 4,
            Self::PathLength => 5,
            Self::Script(_) => 6,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub measure: Measure,
    pub context: Key,
    pub purpose: Purpose,
    /// None for a test whose answer is yes or no.
    pub range: Option<[Operand; 2]>,
    pub weight: f32,
    pub curve: Curve,
}

impl Test {
    /// The most that it can add to the score of a place at least `distance` from its context.
    pub fn most(&self, distance: impl FnOnce() -> f32, [least, most]: [f32; 2]) -> f32 {
        match self.measure {
            _ if self.purpose == Purpose::Filter => 0.0,
            // No path is shorter than a straight line, so far places need never be tried.
            Measure::PathLength if self.weight < 0.0 && self.curve.0.is_empty() && least < most => {
                self.weight * ((distance() - least) / (most - least)).clamp(0.0, 1.0)
            }
            _ => self.weight.max(0.0),
        }
    }

    /// What a value adds to a place's score; none if it rules the place out.
    pub fn judge(&self, value: f32, [least, most]: [f32; 2]) -> Option<f32> {
        let (passes, share) = match self.range {
            None => (value > 0.0, value),
            // Room beyond the maximum is only more room.
            Some(_) if matches!(self.measure, Measure::Spacing) => (value >= least, (value - least) / (most - least)),
            Some(_) => ((least..=most).contains(&value), (value - least) / (most - least)),
        };
        let share = if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) };
        match self.purpose {
            _ if value.is_nan() => None,
            Purpose::Filter => passes.then_some(0.0),
            purpose => (passes || purpose == Purpose::Score).then(|| self.weight * self.curve.sample(share)),
        }
    }
}

/// A query as it runs.
#[derive(Clone, Debug)]
pub struct Query {
    pub(crate) generator: Generator,
    /// Cheapest first.
    pub(crate) tests: Vec<Test>,
    pub(crate) mode: Mode,
    /// How far below the best a score is still near it.
    pub(crate) tolerance: f32,
    pub(crate) claim_radius: f32,
}

impl Query {
    /// The same query, but one that scores every place.
    #[must_use]
    pub fn thorough(&self) -> Self {
        Self { mode: Mode::All, ..self.clone() }
    }
}
