//! Something that can be noticed.

use glam::Vec3;

use crate::body::Figure;
use crate::geometry::flat;
use crate::numbered::numbered;
use crate::{Name, ObjectId};

numbered! {
    /// Where a target's light level comes from.
    LightMode {
        /// It is always fully lit.
        Full,
        /// The game sets it.
        Manual,
        /// It comes from the scene's lamps and volumes.
        Scene,
    }
}

/// The most points on one target that sight tests.
pub const MOST_SAMPLE_POINTS: usize = 16;
pub(crate) const DEFAULT_FACTION: &str = "player";
const STRIDE_TIME: f32 = 0.45;
/// A jump faster than this is a teleport, which says nothing of where the target is heading.
const FASTEST: f32 = 100.0;

/// How a game has set a target up.
#[derive(Clone, Debug, PartialEq)]
pub struct Presence {
    /// The side that it is on.
    pub faction: Name,
    /// Multiplies how fast it is detected.
    pub visibility: f32,
    /// Where its light level comes from.
    pub light_mode: LightMode,
    /// The light on it, for [`LightMode::Manual`].
    pub light_level: f32,
    /// The light on it as last measured, for [`LightMode::Scene`].
    pub scene_light: f32,
    /// Whether moving makes noise.
    pub footsteps_enabled: bool,
    /// The least speed that makes a `walk` noise.
    pub walk_noise_speed: f32,
    /// The least speed that makes a `run` noise.
    pub run_noise_speed: f32,
    /// How many may attack it at once. 0 is any number.
    pub attack_tokens: u32,
}

impl Default for Presence {
    fn default() -> Self {
        Self {
            faction: DEFAULT_FACTION.into(),
            visibility: 1.0,
            light_mode: LightMode::Full,
            light_level: 1.0,
            scene_light: 0.0,
            footsteps_enabled: false,
            walk_noise_speed: 1.5,
            run_noise_speed: 4.5,
            attack_tokens: Self::ATTACK_TOKENS,
        }
    }
}

impl Presence {
    /// Also the limit for an attacker that is no target.
    pub(crate) const ATTACK_TOKENS: u32 = 2;

    /// The light on the target, from 0 to 1.
    pub fn light(&self) -> f32 {
        match self.light_mode {
            LightMode::Full => 1.0,
            LightMode::Manual => self.light_level,
            LightMode::Scene => self.scene_light,
        }
    }
}

/// A body that senses can pick up. Only the senses read it.
#[derive(Clone, Debug)]
pub struct Target {
    /// The body.
    pub id: ObjectId,
    /// How it is set up.
    pub presence: Presence,
    /// Its size.
    pub figure: Figure,
    /// The points that sight tests, as offsets from `position`; from 1 to [`MOST_SAMPLE_POINTS`].
    pub points: Vec<Vec3>,
    /// The faction in force. See [`Self::follow_agent`].
    pub(crate) faction: Name,
    /// Whether it is the body of a disabled agent, which nobody fights.
    pub(crate) is_down: bool,
    pub(crate) stride: Stride,
}

/// How a target is moving.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stride {
    pub position: Vec3,
    pub velocity: Vec3,
    start: Vec3,
    time: f32,
}

impl Target {
    /// A standing human.
    pub fn new(id: ObjectId, position: Vec3) -> Self {
        let figure = Figure::default();
        Self {
            id,
            presence: Presence::default(),
            faction: DEFAULT_FACTION.into(),
            is_down: false,
            figure,
            points: figure.sample_points().into(),
            stride: Stride { position, velocity: Vec3::ZERO, start: position, time: 0.0 },
        }
    }

    /// Takes note of the faction of the body's agent, and of whether that is disabled.
    ///
    /// The body is on the agent's side unless its target names another than the default, so that
    /// making guards into targets does not set them on each other. A player whose agent is only for
    /// cut-scenes is never down.
    pub(crate) fn follow_agent(&mut self, agent: Option<(&Name, bool)>) {
        let own = &self.presence.faction;
        let faction = agent.filter(|_| &**own == DEFAULT_FACTION).map_or(own, |(faction, _)| faction);
        self.is_down = agent.is_some_and(|(_, is_disabled)| is_disabled) && &**faction != DEFAULT_FACTION;
        if self.faction != *faction {
            self.faction = faction.clone();
        }
    }

    pub(crate) fn centre(&self) -> Vec3 {
        self.stride.position + self.points.iter().sum::<Vec3>() / self.points.len() as f32
    }

    /// Follows the body to its new position. Returns the kind of footstep that it made, if any.
    pub(crate) fn move_to(&mut self, position: Vec3, delta: f32) -> Option<&'static str> {
        let velocity = (position - self.stride.position) / delta;
        self.stride.position = position;
        if velocity.length_squared() > FASTEST * FASTEST {
            (self.stride.velocity, self.stride.start) = (Vec3::ZERO, position);
        } else {
            // Smoothed, because a body moved in drawn frames stands still in some physics ticks.
            self.stride.velocity = self.stride.velocity.lerp(velocity, (delta * 15.0).min(1.0));
        }

        self.stride.time += delta;
        if self.stride.time < STRIDE_TIME {
            return None;
        }
        let stride = position - std::mem::replace(&mut self.stride.start, position);
        let speed = flat(stride).length() / std::mem::take(&mut self.stride.time);
        match &self.presence {
            presence if !presence.footsteps_enabled || speed == 0.0 => None,
            presence if speed >= presence.run_noise_speed => Some("run"),
            presence if speed >= presence.walk_noise_speed => Some("walk"),
            _ => None,
        }
    }
}

crate::save::persist! {
    Stride as TargetMotion { position, velocity, start, time }
}
