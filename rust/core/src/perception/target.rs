//! Something that can be noticed.

use glam::Vec3;

use super::shapes::{Extent, RoundedBox};
use super::standing::{Standing, TargetStatus};
use crate::base::geometry::flat;
use crate::base::{BodyShape, Name, ObjectId, Shift};
use crate::save::numbered;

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
pub const MAX_SAMPLE_POINTS: usize = 16;
/// The faction of a target that has been given no other.
pub const DEFAULT_FACTION: &str = "player";
/// Bodies whose surfaces are this near are touching.
const SKIN: f32 = 0.05;
const FOOTSTEP_INTERVAL: f32 = 0.45;
/// A jump faster than this is a teleport, which says nothing of where the target is heading.
const MAX_SPEED: f32 = 100.0;

/// How a game has set a target up.
#[derive(Clone, Debug, PartialEq)]
pub struct TargetConfig {
    /// The side that it is on.
    pub faction: Name,
    /// Multiplies how fast it is detected.
    pub visibility: f32,
    /// What it wears. Empty is its own clothes.
    pub disguise: Name,
    /// The level that its conduct raises the meters of those near it to, though they would leave it alone.
    pub suspicion: f32,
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

impl Default for TargetConfig {
    fn default() -> Self {
        Self {
            faction: DEFAULT_FACTION.into(),
            visibility: 1.0,
            disguise: Name::default(),
            suspicion: 0.0,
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

impl TargetConfig {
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
    pub config: TargetConfig,
    /// Its size.
    pub shape: BodyShape,
    /// The points that sight tests, as offsets from `position`; from 1 to [`MAX_SAMPLE_POINTS`].
    pub points: Vec<Vec3>,
    /// Its collision shapes, as offsets from `position`. With none, it fills `shape`.
    pub shapes: Vec<RoundedBox>,
    /// From the body's origin to `position`, which is the centre of its shapes if they are well to one side.
    pub pivot: Vec3,
    faction: Name,
    is_down: bool,
    is_hidden: bool,
    is_npc: bool,
    motion: TargetMotion,
    pub(super) standing: Standing,
    pub(super) crowd_factor: f32,
    /// None until it has been worked out.
    pub(super) status: Option<TargetStatus>,
}

/// How a target is moving.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TargetMotion {
    position: Vec3,
    velocity: Vec3,
    /// Where the current footstep began, and for how many seconds it has lasted.
    start: Vec3,
    time: f32,
}

impl Target {
    /// A standing human.
    pub fn new(id: ObjectId, position: Vec3) -> Self {
        let shape = BodyShape::default();
        Self {
            id,
            config: TargetConfig::default(),
            faction: DEFAULT_FACTION.into(),
            is_down: false,
            is_hidden: false,
            is_npc: false,
            standing: Standing::default(),
            crowd_factor: 1.0,
            status: None,
            shape,
            points: shape.sample_points().into(),
            shapes: Vec::new(),
            pivot: Vec3::ZERO,
            motion: TargetMotion { position, velocity: Vec3::ZERO, start: position, time: 0.0 },
        }
    }

    /// Takes note of the faction of the body's agent, and of whether that is disabled.
    ///
    /// The body is on the agent's side unless its target names another than the default, so that
    /// making guards into targets does not set them on each other. A player whose agent is only for
    /// cut-scenes is never down.
    pub(crate) fn follow_agent(&mut self, agent: Option<(&Name, bool)>, is_dead: bool) {
        let own = &self.config.faction;
        let faction = agent.filter(|_| &**own == DEFAULT_FACTION).map_or(own, |(faction, _)| faction);
        self.is_down = is_dead || (agent.is_some_and(|(_, is_disabled)| is_disabled) && &**faction != DEFAULT_FACTION);
        self.is_npc = agent.is_some() && &**faction != DEFAULT_FACTION;
        if self.faction != *faction {
            self.faction = faction.clone();
        }
    }

    /// The faction in force. See [`Self::follow_agent`].
    pub(crate) fn faction(&self) -> &Name {
        &self.faction
    }

    /// Whether it is dead or the body of a disabled agent, so that nobody fights it.
    pub(crate) fn is_down(&self) -> bool {
        self.is_down
    }

    /// Whether it is in a hiding place that nobody saw it get into, so that it is neither seen nor felt.
    pub(crate) fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    pub(crate) fn set_hidden(&mut self, is_hidden: bool) {
        self.is_hidden = is_hidden;
    }

    /// Whether it is the body of an agent that is not on the players' side. No zone makes an intruder of such a one.
    pub fn is_npc(&self) -> bool {
        self.is_npc
    }

    pub(crate) fn feet(&self) -> Vec3 {
        self.shape.feet(self.motion.position)
    }

    /// Where it is.
    pub fn position(&self) -> Vec3 {
        self.motion.position
    }

    pub(crate) fn velocity(&self) -> Vec3 {
        self.motion.velocity
    }

    pub(crate) fn motion(&self) -> TargetMotion {
        self.motion
    }

    pub(crate) fn shift(&mut self, shift: &Shift) {
        shift.apply([&mut self.motion.position, &mut self.motion.start]);
    }

    pub(crate) fn restore_motion(&mut self, motion: TargetMotion) {
        self.motion = motion;
    }

    pub(crate) fn centre(&self) -> Vec3 {
        self.motion.position + self.points.iter().sum::<Vec3>() / self.points.len() as f32
    }

    /// How far it reaches toward a body whose origin is at a place.
    pub(crate) fn extent_toward(&self, observer: &BodyShape, place: Vec3) -> Extent {
        Extent::toward(&self.shapes, observer, place - self.position())
            .unwrap_or_else(|| Extent::of_bounds(&self.shape, observer))
    }

    /// Whether it touches a body whose origin is at a place.
    pub(crate) fn touches(&self, observer: &BodyShape, place: Vec3) -> bool {
        let offset = place - self.position();
        let size = |shape: &BodyShape| 2.0 * (shape.radius + shape.overhang) + shape.height + shape.sole.abs();
        offset.length() <= size(observer) + size(&self.shape) + SKIN
            && self.extent_toward(observer, place).gap(observer, offset) <= SKIN
    }

    /// Follows the body to its new position. Returns the kind of footstep that it made, if any.
    pub(crate) fn move_to(&mut self, position: Vec3, delta: f32) -> Option<&'static str> {
        let velocity = (position - self.motion.position) / delta;
        self.motion.position = position;
        if velocity.length_squared() > MAX_SPEED * MAX_SPEED {
            self.motion.velocity = Vec3::ZERO;
            self.motion.start = position;
        } else {
            // Smoothed, because a body moved in drawn frames stands still in some physics ticks.
            self.motion.velocity = self.motion.velocity.lerp(velocity, (delta * 15.0).min(1.0));
        }

        self.motion.time += delta;
        if self.motion.time < FOOTSTEP_INTERVAL {
            return None;
        }
        let stride = position - std::mem::replace(&mut self.motion.start, position);
        let speed = flat(stride).length() / std::mem::take(&mut self.motion.time);
        match &self.config {
            config if !config.footsteps_enabled || speed == 0.0 => None,
            config if speed >= config.run_noise_speed => Some("run"),
            config if speed >= config.walk_noise_speed => Some("walk"),
            _ => None,
        }
    }
}

crate::save::persist! {
    TargetMotion as TargetMotion { position, velocity, start, time }
}
