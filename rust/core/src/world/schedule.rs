//! When an agent needs attention. This is kept apart from the agents, so that a tick scans little memory.

use crate::agent::Agent;
use crate::base::{AgentKey, is_due};
use crate::save::{Persist, Reader, Writer, schema};

/// The ticks before a new agent looks: some walls block no ray until their second tick.
const SETTLING_TICKS: u8 = 2;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Schedule {
    /// When it must next think, on the world's clock.
    due: f64,
    /// The world's time at which the agent's own clock read zero.
    epoch: f64,
    paused: bool,
    /// From a load until its level is ready, `paused` is set, and this is what it will go back to.
    paused_after_load: Option<bool>,
    /// The ticks until its first look.
    blind_ticks: u8,
    motion: MotionSchedule,
}

/// What the movement phases keep for each body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MotionSchedule {
    /// Whether it needs a step in every tick.
    pub is_moving: bool,
    /// Whether its motor runs, even while it stands.
    pub is_driven: bool,
    /// The ticks for which it has been waiting for a path.
    pub path_wait: u16,
    /// The ticks for which it repeats its last step, with no need to read the agent.
    pub extrapolated_ticks: u8,
    /// The speed up to which it can touch nobody before its next turn to steer.
    pub clear_speed: f32,
    /// Spreads bodies' turns to steer over the ticks. It is also the body's number in a queue, so no two are the same.
    pub phase: u32,
}

impl Schedule {
    pub(super) fn new(key: AgentKey, agent: &Agent, now: f64) -> Self {
        let motion = MotionSchedule { phase: key.number(), ..MotionSchedule::default() };
        Self { due: now, epoch: now - agent.now(), blind_ticks: SETTLING_TICKS, motion, ..Self::default() }
    }

    pub fn motion(&self) -> &MotionSchedule {
        &self.motion
    }

    pub fn motion_mut(&mut self) -> &mut MotionSchedule {
        &mut self.motion
    }

    pub fn is_due(&self, now: f64) -> bool {
        is_due(self.due, now)
    }

    /// Whether the game has paused the agent, or it waits for its level after a load.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether it is too new for rays to be trusted.
    pub fn is_blind(&self) -> bool {
        self.blind_ticks > 0
    }

    /// Counts off a tick of that. Returns whether there was one.
    pub fn take_blind_tick(&mut self) -> bool {
        let was_blind = self.is_blind();
        self.blind_ticks -= u8::from(was_blind);
        was_blind
    }

    /// Brings an agent's clock up to the world's.
    pub fn sync_clock(&self, agent: &mut Agent, now: f64) {
        if !self.paused {
            agent.set_clock(now - self.epoch);
        }
    }

    /// Gets an agent ready for a change, and has it think about that change soon.
    pub fn wake(&mut self, agent: &mut Agent, now: f64) {
        self.sync_clock(agent, now);
        self.think_now(now);
        self.motion.extrapolated_ticks = 0;
    }

    pub fn think_now(&mut self, now: f64) {
        self.due = now;
    }

    /// Sets the next thought, by the agent's own clock.
    pub fn think_at(&mut self, agent_time: f64) {
        self.due = self.epoch + agent_time;
    }

    /// Brings the next thought forward to a time on the agent's own clock, if it was later.
    pub fn think_by(&mut self, agent_time: f64) {
        self.due = self.due.min(self.epoch + agent_time);
    }

    /// Moves its times on, so that the agent does not notice that the world's clock has.
    pub fn postpone(&mut self, seconds: f64) {
        self.due += seconds;
        self.epoch += seconds;
    }

    /// Stops or starts the agent's clock, for the game.
    pub fn set_paused(&mut self, is_paused: bool, agent: &Agent, now: f64) {
        let was_paused = std::mem::replace(self.paused_after_load.as_mut().unwrap_or(&mut self.paused), is_paused);
        if was_paused && !is_paused {
            self.epoch = now - agent.now();
        }
    }

    /// Pauses a loaded agent until [`Self::release`].
    pub fn hold(&mut self) {
        self.paused_after_load = Some(std::mem::replace(&mut self.paused, true));
    }

    pub fn release(&mut self) {
        self.paused = self.paused_after_load.take().unwrap_or(self.paused);
    }

    /// Whether it is held, and the game has paused it or not as given.
    pub fn is_held_with(&self, is_paused: bool) -> bool {
        self.paused_after_load == Some(is_paused)
    }

    /// Becomes a saved schedule, for an agent that has just been restored. The game's pause is kept.
    pub fn restore(&mut self, saved: Self, agent: &mut Agent, keeps_phase: bool, now: f64) {
        saved.sync_clock(agent, now);
        let phase = if keeps_phase { self.motion.phase } else { saved.motion.phase };
        *self = Self {
            epoch: if saved.paused { now - agent.now() } else { saved.epoch },
            paused: self.is_paused_by_game(),
            motion: MotionSchedule { is_driven: agent.is_driven(), phase, ..saved.motion },
            ..saved
        };
    }

    pub fn is_paused_by_game(&self) -> bool {
        self.paused_after_load.unwrap_or(self.paused)
    }
}

impl Persist for Schedule {
    type Saved = schema::Schedule;

    fn save(&self, _: &mut Writer) -> Self::Saved {
        let Self { due, epoch, blind_ticks, motion, paused: _, paused_after_load: _ } = *self;
        let MotionSchedule { is_moving: moving, path_wait, extrapolated_ticks, clear_speed, phase, is_driven: _ } =
            motion;
        let paused = self.is_paused_by_game();
        schema::Schedule { due, epoch, moving, paused, blind_ticks, path_wait, extrapolated_ticks, clear_speed, phase }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        let schema::Schedule {
            due,
            epoch,
            moving,
            paused,
            blind_ticks,
            path_wait,
            extrapolated_ticks,
            clear_speed,
            phase,
        } = *saved;
        let motion =
            MotionSchedule { is_moving: moving, is_driven: false, path_wait, extrapolated_ticks, clear_speed, phase };
        let (due, epoch) = (due + reader.time_offset, epoch + reader.time_offset);
        Some(Self { due, epoch, paused, paused_after_load: None, blind_ticks, motion })
    }
}
