//! The ways in which a body is moved, and what it should do in one tick.

use glam::Vec3;

use crate::base::BodyShape;
use crate::nav::BodyClass;
use crate::save::numbered;

numbered! {
    /// Who moves a body, and how.
    Movement {
        /// Physics moves it, with gravity.
        Physics,
        /// It is placed along its path, with no collisions.
        Navmesh,
        /// The game moves it.
        Manual,
        /// It stays where the game puts it.
        None,
    }
}

numbered! {
    /// How a move ended.
    MoveResult {
        /// At its goal.
        Arrived,
        /// As near to its goal as there is a way.
        Unreachable,
        /// Held up by something that it could not get round.
        Stuck,
        /// Stopped, or replaced by another.
        Cancelled,
    }
}

numbered! {
    /// What turns when an agent does.
    Facing {
        /// The body.
        Turn,
        /// The agent's node, and the body's sprites are mirrored.
        Flip,
        /// The agent's node alone.
        Upright,
    }
}

impl Movement {
    pub(crate) fn can_move(self) -> bool {
        self != Self::None
    }

    /// The class of a body that is moved in this way. Nothing stops a glider.
    pub(crate) fn body_class(self, shape: &BodyShape, solid_mask: u32, is_on_graph: bool) -> BodyClass {
        BodyClass::new(shape, if self == Self::Navmesh { 0 } else { solid_mask }, is_on_graph)
    }

    /// Whether Wary moves and turns the body.
    pub(crate) fn is_driven(self) -> bool {
        matches!(self, Self::Physics | Self::Navmesh)
    }
}

/// Whom a body that physics moves may go through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passes {
    /// It steers round others.
    Nobody,
    /// A graph may leave it no room to steer.
    Agents,
    /// It is in a leap, and would fall short.
    Anyone,
}

/// How a body's motor carries out a motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    /// Over the ground, with gravity. The motor finds the floor; the offset's height is only the path's.
    Walk,
    /// Through the air, with no gravity, stopping at solids.
    Fly,
    /// Placed, with no gravity or collisions, as on a link.
    Place,
}

/// What a body should do in one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// How far to move.
    pub offset: Vec3,
    /// The level unit vector to face along afterwards.
    pub heading: Vec3,
    /// How to get there.
    pub gait: Gait,
    /// Whether no hostile target is within the agent's `physics_range`, so that the motor may check less often.
    pub is_distant: bool,
    /// Whom it goes through, if physics moves it into them.
    pub passes: Passes,
}
