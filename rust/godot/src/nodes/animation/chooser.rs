//! Decides which slots fit what an enemy is doing.

use glam::Vec3;
use wary_core::agent::{Activity, Agent};
use wary_core::behavior::chart::State;
use wary_core::nav::graph::LinkKind;

use super::driver::{Choice, Playback};
use super::mapping::Mapping;
use crate::assets::AnimationSlot as Slot;

/// The least time for which a body flinches.
const HURT_TIME: f64 = 0.3;
/// The least time that a body takes to get up.
pub(super) const GET_UP_TIME: f64 = 0.5;
/// How long a body must keep a slower or faster pace before its gait changes.
const GAIT_DELAY: f64 = 0.1;
/// A body that is on no link falls if it goes down this much faster than along, which it does on no stairs.
const FALL_SPEED: f32 = 3.0;

/// What an enemy is doing in one tick.
pub(super) struct Situation {
    pub state: State,
    pub activity: Activity,
    pub is_dead: bool,
    /// Over the ground, or a flyer's whole speed.
    speed: f32,
    rise: f32,
    patrol_speed: f32,
    combat_speed: f32,
}

impl Situation {
    pub fn of(agent: &Agent, velocity: Vec3, is_dead: bool) -> Self {
        let profile = agent.profile();
        let up = if profile.can_fly { Vec3::ZERO } else { agent.config().shape.up() };
        let rise = velocity.dot(up);
        Self {
            state: agent.state(),
            activity: agent.activity(),
            is_dead,
            speed: (velocity - up * rise).length(),
            rise,
            patrol_speed: profile.patrol_speed,
            combat_speed: profile.combat_speed,
        }
    }

    pub fn is_down(&self) -> bool {
        self.is_dead || self.activity.is_unconscious
    }
}

/// What has happened to an enemy since the last tick.
#[derive(Clone, Copy, Default)]
pub struct Happenings {
    pub has_attacked: bool,
    pub was_hurt: bool,
    /// False for one that is loaded dead.
    pub has_died: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Gait {
    #[default]
    Stand,
    Walk,
    Run,
}

/// An animation that plays for a least time, and then on to its end for as long as the body does nothing else.
#[derive(Default)]
struct Reaction {
    least: f64,
    most: f64,
}

impl Reaction {
    /// Returns whether it plays in this tick.
    fn tick(&mut self, is_busy: bool, delta: f64) -> bool {
        if is_busy {
            self.most = 0.0;
        }
        let is_on = self.least.max(self.most) > 0.0;
        self.least -= delta;
        self.most -= delta;
        is_on
    }
}

#[derive(Default)]
pub(super) struct Chooser {
    gait: Gait,
    /// How long the body's pace has not fitted its gait.
    mismatch_time: f64,
    hurt: Reaction,
    get_up: Reaction,
    /// None before the first tick.
    was_unconscious: Option<bool>,
    /// Whether the body fell where it could be seen to.
    has_fallen: bool,
    was_dead: bool,
}

pub(super) fn playback_of(slot: Slot) -> Playback {
    match slot {
        Slot::Death | Slot::Unconscious => Playback::Hold,
        Slot::Attack | Slot::Hurt | Slot::Reload | Slot::GetUp | Slot::Jump | Slot::Fall | Slot::Crouch => {
            Playback::Plain
        }
        _ => Playback::Repeat,
    }
}

impl Chooser {
    /// Fills `choices`, best first. `length_of` says how long a slot's animation is.
    pub fn choose(
        &mut self,
        now: &Situation,
        happenings: Happenings,
        (mapping, length_of): (&Mapping, impl Fn(Slot) -> f64),
        delta: f64,
        choices: &mut Vec<Choice>,
    ) {
        let Activity { is_attacking, is_unconscious, link_kind, .. } = now.activity;
        let was_unconscious = self.was_unconscious;
        // One who dies while unconscious does not stand up to fall again.
        let is_out = is_unconscious || (now.is_dead && was_unconscious == Some(true));
        self.was_unconscious = Some(is_out);
        if happenings.was_hurt {
            self.hurt = Reaction { least: HURT_TIME, most: length_of(Slot::Hurt) };
        }
        let was_dead = std::mem::replace(&mut self.was_dead, now.is_dead);
        if now.is_down() {
            self.hurt = Reaction::default();
        }
        if was_unconscious == Some(true) && !was_dead && !now.is_down() {
            self.get_up = Reaction { least: GET_UP_TIME, most: length_of(Slot::GetUp) };
        }
        let is_falling_down = happenings.has_died || (is_unconscious && was_unconscious == Some(false));
        self.has_fallen = now.is_down() && (self.has_fallen || is_falling_down);
        self.follow_pace(now, delta);
        let is_moving = self.gait != Gait::Stand;
        let is_busy = is_moving || is_attacking || now.is_down();
        let is_hurt = self.hurt.tick(is_busy, delta);
        let is_getting_up = self.get_up.tick(is_busy, delta);

        choices.clear();
        let mut offer = |applies: bool, slots: &[Slot], playback: Option<Playback>| {
            let found = slots.iter().filter(|_| applies).filter_map(|&slot| Some((slot, mapping.name(slot)?.clone())));
            choices.extend(found.map(|(slot, name)| Choice {
                slot,
                name,
                playback: playback.unwrap_or(playback_of(slot)),
            }));
        };
        let lying = (!self.has_fallen).then_some(Playback::LastFrame);
        let knocked_out: &[Slot] =
            if mapping.is_death_final { &[Slot::Unconscious] } else { &[Slot::Unconscious, Slot::Death] };
        offer(is_out && !(now.is_dead && mapping.is_death_final), knocked_out, lying);
        offer(now.is_dead, &[Slot::Death, Slot::Unconscious], lying);
        offer(is_attacking, &[Slot::Attack], None);
        offer(is_getting_up, &[Slot::GetUp], None);
        offer(is_getting_up, knocked_out, Some(Playback::Rewind));
        offer(is_hurt, &[Slot::Hurt], None);
        offer(now.activity.is_stunned, &[Slot::Stunned], None);
        offer(now.activity.is_healing, &[Slot::Heal], None);
        // A model that stood up to reload would show above cover that its lowered shapes are behind.
        offer(now.activity.is_crouching && !is_moving, &[Slot::Crouch], None);
        offer(now.activity.is_reloading && !is_moving, &[Slot::Reload], None);
        let is_falling = now.rise < -FALL_SPEED - now.speed;
        match link_kind {
            Some(LinkKind::Ladder) => offer(true, &[Slot::Climb, Slot::Walk], None),
            Some(LinkKind::Lift) => {}
            Some(LinkKind::Jump) if now.rise > 0.0 => offer(true, &[Slot::Jump, Slot::Fall], None),
            Some(LinkKind::Jump | LinkKind::Drop) => offer(now.rise < 0.0, &[Slot::Fall, Slot::Jump], None),
            _ => offer(is_falling, &[Slot::Fall, Slot::Jump], None),
        }
        let of_state: &[Slot] = match (now.state, is_moving) {
            (State::Suspicious | State::Searching, true) => &[Slot::Investigating],
            (State::Fleeing, true) => &[Slot::Fleeing],
            (State::Suspicious, false) => &[Slot::Suspicious, Slot::Searching],
            (State::Searching, false) => &[Slot::Searching, Slot::Suspicious],
            (State::Alerted | State::Combat, false) => &[Slot::Combat],
            _ => &[],
        };
        offer(true, of_state, None);
        offer(self.gait == Gait::Run, &[Slot::Run], None);
        offer(is_moving, &[Slot::Walk, Slot::Run], None);
        offer(true, &[Slot::Idle], None);
        offer(true, &[Slot::Walk, Slot::Run], Some(Playback::FirstFrame));
    }

    fn follow_pace(&mut self, now: &Situation, delta: f64) {
        // Each threshold leans toward the gait that the body has, so that a pace near it does not flicker.
        let start = (now.patrol_speed / 2.0).clamp(0.02, 0.2) * if self.gait == Gait::Stand { 1.0 } else { 0.5 };
        let run = now.patrol_speed.midpoint(now.combat_speed).max(now.patrol_speed * 1.1);
        let gait = match now.speed {
            speed if speed <= start || now.is_down() => Gait::Stand,
            speed if speed > run * if self.gait == Gait::Run { 0.95 } else { 1.05 } => Gait::Run,
            _ => Gait::Walk,
        };
        self.mismatch_time = if gait == self.gait { 0.0 } else { self.mismatch_time + delta };
        if self.gait == Gait::Stand || self.mismatch_time >= GAIT_DELAY {
            self.gait = gait;
            self.mismatch_time = 0.0;
        }
    }
}
