//! Attacks, the tokens that allow them, stuns and healing.

use crate::save::{Persist, Reader, Writer, schema};
use glam::Vec3;

use super::Actor;
use crate::event::{Event, Part};
use crate::geometry::bearing;
use crate::state::State;
use crate::tree::{Attack, Outcome, Scratch, Status};
use crate::{ObjectId, is_due};

/// A blow lands from this much further than it was begun from, so that a step back is no escape.
const LUNGE: f32 = 1.25;
/// How often an attacker turns to its target again, and a healer gains.
const AIM_INTERVAL: f64 = 0.1;
const HEAL_INTERVAL: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Token {
    #[default]
    None,
    Wanted(ObjectId),
    Held(ObjectId),
}

/// An attack that is under way.
#[derive(Clone, Copy, Debug)]
struct Swing {
    target: ObjectId,
    began_at: f64,
    windup: f32,
    length: f32,
    /// Once the moment of the blow has passed, whether it was dealt.
    has_hit: Option<bool>,
    is_cancelled: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Fighting {
    token: Token,
    /// How many running nodes need the token.
    token_users: u16,
    granted_at: Option<f64>,
    healers: u16,
    swing: Option<Swing>,
}

impl Actor {
    /// Whether an attack is under way.
    pub fn is_attacking(&self) -> bool {
        self.fighting.swing.is_some_and(|swing| !swing.is_cancelled)
    }

    /// Whether a task is healing the body.
    pub fn is_healing(&self) -> bool {
        self.fighting.healers > 0
    }

    /// Cuts an attack short. Its task fails.
    pub fn cancel_attack(&mut self) {
        if let Some(swing) = &mut self.fighting.swing {
            swing.is_cancelled = true;
            self.wake_trees();
        }
    }

    /// Keeps it from steering and attacking for this long, or for what is left of a longer stun.
    pub fn stun(&mut self, seconds: f32) {
        if seconds > 0.0 && self.state() != State::Disabled {
            self.stunned_until = Some(self.now + self.stun_left().max(seconds.into()));
            self.cancel_attack();
            self.wake_trees();
        }
    }

    /// The seconds that are left of its stun.
    pub fn stun_left(&self) -> f64 {
        self.stunned_until.filter(|&end| !is_due(end, self.now)).map_or(0.0, |end| end - self.now)
    }

    pub(super) fn is_stunned(&self) -> bool {
        self.stun_left() > 0.0
    }

    /// Gives the attack under way the length of its animation, and perhaps the moment of its blow.
    pub fn time_attack(&mut self, length: f32, windup: Option<f32>) {
        if let Some(swing) = &mut self.fighting.swing {
            (swing.length, swing.windup) = (length, windup.unwrap_or(swing.windup));
            self.wake_trees();
        }
    }

    pub(crate) fn wants_quarry(&self) -> bool {
        self.setup.profile.hunt_enabled
            && self.target().is_none()
            && self.setup.parts.has(Part::Agent)
            && !matches!(self.state(), State::Fleeing | State::Disabled)
    }

    /// The target whose token is wanted or held.
    pub(crate) fn token_target(&self) -> Option<ObjectId> {
        match self.fighting.token {
            Token::Wanted(target) => Some(target),
            Token::Held(target) => self.holds_token(target).then_some(target),
            Token::None => None,
        }
    }

    pub(crate) fn time_since_token(&self) -> f64 {
        self.fighting.granted_at.map_or(f64::MAX, |time| self.now - time)
    }

    pub(crate) fn holds_token(&self, target: ObjectId) -> bool {
        self.fighting.token == Token::Held(target) && self.target() == Some(target)
    }

    pub(crate) fn answer_token(&mut self, is_granted: bool) {
        self.fighting.token = self.token_target().filter(|_| is_granted).map_or(Token::None, Token::Held);
        if is_granted {
            self.fighting.granted_at = Some(self.now);
        }
        self.wake_trees();
    }

    /// For a node that needs the token: none if it may go on, or else its status.
    pub(crate) fn await_token(&mut self, entering: bool) -> Option<Status> {
        self.fighting.token_users += u16::from(entering);
        if entering && self.fighting.token_users == 1 {
            self.fighting.token = self.target().map_or(Token::None, Token::Wanted);
        }
        match self.fighting.token {
            // Its turn goes to someone who can use it.
            _ if self.is_stunned() => Some(Status::FAILURE),
            Token::Held(target) if self.holds_token(target) => None,
            Token::Wanted(_) => Some(Status::ASLEEP),
            _ => Some(Status::FAILURE),
        }
    }

    pub(crate) fn release_token(&mut self) {
        self.fighting.token_users = self.fighting.token_users.saturating_sub(1);
        if self.fighting.token_users == 0 {
            self.fighting.token = Token::None;
        }
    }

    /// Returns whether it began. A body makes one attack at a time.
    pub(super) fn begin_attack(&mut self, attack: &Attack) -> bool {
        let Some(target) = self.target().filter(|_| self.fighting.swing.is_none() && !self.is_stunned()) else {
            return false;
        };
        let (windup, length) = (self.number(&attack.windup), self.number(&attack.duration));
        let animation =
            Some(self.value_of(&attack.animation)).and_then(|name| name.into_text()).filter(|it| !it.is_empty());
        // The engine says how long an animation is, and when its blow falls, before this tick ends.
        let windup = windup.max(if animation.is_some() { 0.001 } else { 0.0 });
        let length = length.max(windup);
        self.fighting.swing =
            Some(Swing { target, began_at: self.now, windup, length, has_hit: None, is_cancelled: false });
        self.emit(Event::AttackStarted { target, animation });
        true
    }

    pub(super) fn tick_attack(&mut self, attack: &Attack) -> Status {
        let is_on = |swing: &Swing| !swing.is_cancelled && self.target() == Some(swing.target);
        let Some((mut swing, at)) = self.fighting.swing.filter(is_on).zip(self.concern.last_known) else {
            return Status::FAILURE;
        };
        bearing(self.pose.position, at).into_iter().for_each(|way| self.mover.face(way));
        let [strikes_at, ends_at] =
            [swing.windup.min(swing.length), swing.length].map(|time| swing.began_at + f64::from(time));
        if swing.has_hit.is_none() && is_due(strikes_at, self.now) {
            swing.has_hit = Some(self.strike(attack, swing.target, at));
            self.fighting.swing = Some(swing);
        }
        match swing.has_hit {
            Some(has_hit) if is_due(ends_at, self.now) => Status::Done(Outcome::of(has_hit)),
            Some(_) => Status::Running(ends_at),
            None => Status::Running(strikes_at.min(self.now + AIM_INTERVAL)),
        }
    }

    pub(super) fn end_attack(&mut self) {
        if let Some(swing) = self.fighting.swing.take() {
            let is_complete = !swing.is_cancelled && is_due(swing.began_at + f64::from(swing.length), self.now);
            self.emit(Event::AttackFinished(is_complete));
        }
    }

    /// Returns false for a blow that falls short.
    fn strike(&mut self, attack: &Attack, target: ObjectId, at: Vec3) -> bool {
        let reach = attack.reach.as_ref().map(|reach| LUNGE * self.number(reach).max(self.arms_length()));
        let is_near = |reach| self.distance_to(at) <= reach;
        if reach.is_some_and(|reach| !is_near(reach) || !self.sees_target()) {
            return false;
        }
        let origin = self.perception.eye.position;
        let sighting = self.perception.sighting(target).filter(|sighting| sighting.exposure > 0.0);
        let aim = sighting.map_or(at, |sighting| sighting.seen_at);
        let straight = (aim - origin).normalize_or(self.pose.heading);
        let spread = (self.number(&attack.deviation).min(170.0) / 2.0).to_radians().tan();
        let (error, (right, up)) = (self.random.in_disc(spread), straight.any_orthonormal_pair());
        let direction = (straight + right * error.x + up * error.z).normalize();
        let damage = self.number(&attack.damage);
        self.emit(Event::AttackRequested { target, origin, aim, direction, damage, is_melee: reach.is_some() });
        true
    }

    pub(super) fn note_healer(&mut self, has_begun: bool) {
        self.fighting.healers = self.fighting.healers.saturating_add_signed(if has_begun { 1 } else { -1 });
    }

    /// The scratch has when healing began, and in its step the bits of the share done so far.
    pub(super) fn tick_healing(&mut self, amount: f32, duration: f32, scratch: &mut Scratch) -> Status {
        let ends_at = scratch.time + f64::from(duration);
        // A gain changes a key, which may wake the tree, so only whole intervals count.
        let nearest = ((self.now - scratch.time) / HEAL_INTERVAL).round() * HEAL_INTERVAL;
        let spent = if is_due(scratch.time + nearest, self.now) { nearest } else { nearest - HEAL_INTERVAL };
        let share = if is_due(ends_at, self.now) { 1.0 } else { spent as f32 / duration };
        let gain = amount * (share - f32::from_bits(std::mem::replace(&mut scratch.step, share.to_bits())));
        if gain > 0.0 {
            self.emit(Event::HealRequested(gain));
        }
        if share < 1.0 { Status::Running(ends_at.min(scratch.time + spent + HEAL_INTERVAL)) } else { Status::SUCCESS }
    }
}

crate::save::persist! {
    Fighting as Combat { token, token_users, granted_at, healers, swing }
    Swing as Attack { target, began_at, windup, length, has_hit, is_cancelled }
}

impl Persist for Token {
    type Saved = schema::AttackToken;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        match self {
            Self::None => schema::AttackToken::None,
            Self::Wanted(target) => schema::AttackToken::Wanted(target.save(writer)),
            Self::Held(target) => schema::AttackToken::Held(target.save(writer)),
        }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        Some(match saved {
            schema::AttackToken::None => Self::None,
            schema::AttackToken::Wanted(target) => Self::Wanted(Persist::load(target, reader)?),
            schema::AttackToken::Held(target) => Self::Held(Persist::load(target, reader)?),
        })
    }
}
