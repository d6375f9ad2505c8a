//! State charts: the eight built-in states, the states nested under them, and the transitions.

mod definition;
mod facts;
mod machine;

pub use definition::Chart;
pub(crate) use definition::{ChartState, Transition, TransitionCondition};
pub(crate) use facts::{Fact, Facts};
pub(crate) use machine::StateMachine;

use crate::config::profile::Profile;
use crate::knowledge::Stage;
use crate::save::numbered;

numbered! {
    /// What an agent is doing. Each state runs a tree.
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
    /// Whether nothing has disturbed the agent.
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
