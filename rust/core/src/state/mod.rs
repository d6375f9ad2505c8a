//! The states, and the machine that alone changes between them.

mod chart;

pub use chart::Chart;
pub(crate) use chart::{ChartState, Check, Fact, Facts, Transition};

use crate::alert::Stage;
use crate::numbered::numbered;
use crate::profile::Profile;

numbered! {
    /// What an actor is doing. Each state runs a tree.
    State {
        /// Keeps its post.
        Idle,
        /// Walks its route.
        Patrol,
        /// Checks on a glimpse or a quiet noise.
        Suspicious,
        /// Runs to where it believes an intruder is.
        Alerted,
        /// Chases and attacks.
        Combat,
        /// Sweeps an area.
        Searching,
        /// Runs away.
        Fleeing,
        /// Does nothing until told.
        Disabled,
    }
}

impl State {
    /// Whether nothing has disturbed the actor.
    pub fn is_calm(self) -> bool {
        matches!(self, Self::Idle | Self::Patrol)
    }

    /// The lowest stage that this state shows.
    pub(crate) fn stage(self) -> Stage {
        match self {
            Self::Idle | Self::Patrol | Self::Disabled => Stage::None,
            Self::Suspicious => Stage::Suspicious,
            Self::Alerted => Stage::Alerted,
            Self::Combat => Stage::Combat,
            Self::Searching => Stage::Search,
            Self::Fleeing => Stage::Flee,
        }
    }

    pub(crate) fn speed(self, profile: &Profile) -> f32 {
        match self {
            Self::Idle | Self::Patrol | Self::Disabled => profile.patrol_speed,
            Self::Suspicious => profile.investigate_speed,
            Self::Searching => profile.search_speed,
            Self::Alerted | Self::Combat | Self::Fleeing => profile.combat_speed,
        }
    }
}

/// The current state, and since when.
#[derive(Clone, Debug, Default)]
pub(crate) struct StateMachine {
    pub state: State,
    /// The state in the chart, which is `state` or one nested under it.
    pub index: usize,
    pub entered_at: f64,
    /// The answers of the chart's external conditions.
    pub verdicts: u64,
}

crate::save::persist! {
    StateMachine as StateMachine { state, entered_at, verdicts }
        - unsaved { index }
}
