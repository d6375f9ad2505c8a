//! The compiled form of a query, which agents share.

use std::sync::Arc;

use crate::base::Name;
use crate::behavior::Operand;
use crate::behavior::tree::ScriptNode;
use crate::blackboard::Key;
use crate::document::Curve;
use crate::save::numbered;

/// The most places that one query may make.
pub const MAX_SAMPLES: usize = 10_000;

numbered! {
    /// A position that a query generates points around, or measures from.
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
    /// Which points a query returns.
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
    TestPurpose {
        /// Filters places, and scores those that pass.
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
    /// Concentric circles from the `inner` radius to the generator's. Each is an arc of `angle` radians, centred on the
    /// direction to `toward`.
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

/// What a test measures at a place, listed cheapest first.
#[derive(Clone, Debug)]
pub(crate) enum Measure {
    Distance,
    /// The angle at the context, between the place and this.
    Direction(Key),
    Reachable,
    Spacing,
    /// 1 if the place's visibility from the context equals `is_wanted`. A height of 0 means the body's own.
    Sight {
        is_wanted: bool,
        height: f32,
    },
    LineOfFire,
    Cover,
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
            Self::Sight { .. } | Self::LineOfFire | Self::Cover => 3,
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
    pub purpose: TestPurpose,
    /// None for a test whose answer is yes or no.
    pub range: Option<[Operand; 2]>,
    pub weight: f32,
    pub curve: Curve,
}

impl Test {
    /// An upper bound on the test's score for a place at least `distance` from its context.
    pub fn max_score(&self, distance: impl FnOnce() -> f32, [min, max]: [f32; 2]) -> f32 {
        match self.measure {
            _ if self.purpose == TestPurpose::Filter => 0.0,
            // No path is shorter than a straight line, so far places need never be tried.
            Measure::PathLength if self.weight < 0.0 && self.curve.0.is_empty() && min < max => {
                self.weight * ((distance() - min) / (max - min)).clamp(0.0, 1.0)
            }
            _ => self.weight.max(0.0),
        }
    }

    /// What a value adds to a place's score; none if it rules the place out.
    pub fn score(&self, value: f32, [min, max]: [f32; 2]) -> Option<f32> {
        let (passes, share) = match self.range {
            None => (value > 0.0, value),
            // Spacing above the maximum still passes.
            Some(_) if matches!(self.measure, Measure::Spacing) => (value >= min, (value - min) / (max - min)),
            Some(_) => ((min..=max).contains(&value), (value - min) / (max - min)),
        };
        let share = if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) };
        match self.purpose {
            _ if value.is_nan() => None,
            TestPurpose::Filter => passes.then_some(0.0),
            purpose => (passes || purpose == TestPurpose::Score).then(|| self.weight * self.curve.sample(share)),
        }
    }
}

/// A compiled query.
#[derive(Clone, Debug)]
pub struct Query {
    pub(crate) generator: Generator,
    /// Cheapest first.
    pub(crate) tests: Vec<Test>,
    pub(crate) mode: Mode,
    /// How far below the best a score may be and still count as near-best.
    pub(crate) tolerance: f32,
    pub(crate) claim_radius: f32,
}

impl Query {
    /// The same query, but one that scores every place.
    #[must_use]
    pub fn scoring_all(&self) -> Self {
        Self { mode: Mode::All, ..self.clone() }
    }
}
