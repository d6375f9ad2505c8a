//! What the animator asks of the node that plays a model's animations.

use godot::prelude::*;
use wary_core::locomotion::Facing;

use super::mapping::Mapping;
use crate::assets::AnimationSlot as Slot;

/// How an animation is played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Playback {
    /// Again and again, whether or not it is set to loop.
    Repeat,
    /// As it is set.
    Plain,
    /// To its last pose, even if it is set to loop.
    Hold,
    /// Only its last pose, for a body that was down already.
    LastFrame,
    /// Only its first pose.
    FirstFrame,
    /// Quickly, from its end to its start.
    Rewind,
}

/// An animation that fits what a body is doing.
#[derive(Clone, PartialEq)]
pub(super) struct Choice {
    pub slot: Slot,
    pub name: StringName,
    pub playback: Playback,
}

/// What to show in one tick.
pub(super) struct Cue<'a> {
    /// Best first. A tree may show several, such as a one-shot over a gait.
    pub choices: &'a [Choice],
    /// Whether the first starts again if it is playing already.
    pub restarts: bool,
    /// Whether the body is dead or unconscious.
    pub is_down: bool,
    /// The way that 2D art should face, on the screen.
    pub facing: Option<Vector2>,
    pub blend_time: f64,
    pub delta: f64,
}

/// In seconds, at the speed that it is played.
pub(super) struct Timing {
    pub length: f32,
    /// The time of the blow, if it is marked.
    pub hit: Option<f32>,
}

/// A node that plays animations. Its methods may run the game's code.
pub(super) trait Driver {
    fn node(&self) -> InstanceId;
    /// All that a slot may name.
    fn names(&self) -> Vec<String>;
    /// Call it before the first [`Self::show`], and whenever the mapping has changed.
    fn prepare(&mut self, mapping: &Mapping);
    fn timing(&self, name: &StringName, facing: Option<Vector2>) -> Option<Timing>;
    /// How a body must face for art that is drawn from several sides. None for art that may be turned.
    fn required_facing(&self, _mapping: &Mapping) -> Option<Facing> {
        None
    }
    /// Whether the game has played something since the last call. `lent_for` is what the agent itself is playing on it.
    fn was_played_by_game(&mut self, lent_for: Option<&StringName>) -> bool;
    /// Whether what the game played has yet to end.
    fn is_busy(&self) -> bool;
    /// Gives blend spaces the body's velocity, to its right and ahead, or in 2D the way that it faces.
    fn blend(&mut self, _velocity: Vector2, _facing: Option<Vector2>) {}
    fn show(&mut self, cue: &Cue);
    /// Leaves the node to someone else until the next [`Self::show`].
    fn release(&mut self);
}
