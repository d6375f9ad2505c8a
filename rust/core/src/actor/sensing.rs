//! What each stimulus does to the meter and to memory.

use glam::Vec3;

use super::Actor;
use crate::ObjectId;
use crate::event::{Event, Part};
use crate::perception::{Sense, Stimulus};
use crate::state::{Fact, State};

/// How long a touch, or a sighting that the game reports, counts as seeing.
const REPORTED_SIGHT: f64 = 0.5;
/// How long a noise keeps the attention from noises of lower priority.
const NOISE_PRECEDENCE: f64 = 1.0;
/// A new attacker takes over as the target once it has dealt this many times the damage.
const GRUDGE: f32 = 1.5;

/// Something that an actor tells its allies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    /// A call for reinforcements, rather than a shared detection.
    pub urgent: bool,
    /// Whether those reinforcements are to search, since no intruder is known.
    pub is_search: bool,
    pub target: Option<ObjectId>,
    pub position: Vec3,
    pub velocity: Vec3,
}

impl Actor {
    /// Whether a sense is at work.
    pub fn senses(&self, sense: Sense) -> bool {
        self.state() != State::Disabled
            && self.setup.parts.runs(Part::Perception)
            && self.perception.is_on(sense, &self.setup.profile)
    }

    /// Takes a stimulus from the game as if a sense had made it, whether or not that sense is on.
    pub fn update_perception(&mut self, stimulus: Stimulus) {
        if self.state() != State::Disabled {
            self.absorb(&stimulus, self.now + REPORTED_SIGHT);
            self.decide();
        }
    }

    /// Feels damage. `attacker` is who dealt it and from where; a friend's blow starts nothing.
    pub fn report_damage(&mut self, amount: f32, attacker: Option<(ObjectId, Vec3)>, is_friend: bool) {
        if !self.senses(Sense::Damage) {
            return;
        }
        let stimulus = Stimulus {
            sense: Sense::Damage,
            source: attacker.map(|(id, _)| id),
            position: attacker.map_or(self.pose.position, |(_, position)| position),
            strength: amount,
            ..Stimulus::default()
        };
        if is_friend {
            self.emit(Event::Perceived(stimulus));
        } else {
            self.perceive(stimulus);
            self.decide();
        }
    }

    /// Takes a stimulus from the actor's own senses.
    pub(crate) fn perceive(&mut self, stimulus: Stimulus) {
        self.emit(Event::Perceived(stimulus.clone()));
        self.absorb(&stimulus, f64::MAX);
    }

    /// Takes an ally's call, and returns when to think about it. A shared detection comes late and inexact.
    pub(crate) fn receive(&mut self, call: Call) -> Option<f64> {
        let Call { target: source, position, velocity, .. } = call;
        let mut stimulus = Stimulus { sense: Sense::Team, source, position, velocity, ..Stimulus::default() };
        if call.urgent {
            let is_free = self.state() <= State::Suspicious || self.state() == State::Searching;
            if is_free && self.setup.parts.runs(Part::StateMachine) && self.heeds(position) {
                if call.is_search {
                    self.alert.grow_wary(self.now);
                    self.note_stimulus(&stimulus);
                    self.absorb_disturbance(&stimulus, true);
                    return Some(self.now);
                }
                self.perceive(stimulus);
                source.into_iter().for_each(|target| self.take_target(target));
                self.news.set(Fact::Called, true);
                self.decide();
                return Some(self.now);
            }
        } else if self.senses(Sense::Team)
            && !source.is_some_and(|target| self.memory.in_sight(target, self.now))
            && !self.perception.inbox.iter().any(|(_, waiting)| waiting.source == source)
        {
            stimulus.position += self.random.in_disc(self.setup.profile.team_error);
            let arrives_at = self.now + f64::from(self.setup.profile.team_delay);
            self.perception.inbox.push((arrives_at, stimulus));
            return Some(arrives_at);
        }
        None
    }

    pub(super) fn open_inbox(&mut self) {
        while let Some(index) = self.perception.inbox.iter().position(|&(at, _)| crate::is_due(at, self.now)) {
            let (_, stimulus) = self.perception.inbox.remove(index);
            if self.senses(stimulus.sense) {
                self.perceive(stimulus);
            }
        }
    }

    fn absorb(&mut self, stimulus: &Stimulus, in_sight_until: f64) {
        if stimulus.sense != Sense::Sight {
            self.note_stimulus(stimulus);
        }
        let (now, profile) = (self.now, &self.setup.profile);
        let &Stimulus { position, velocity, strength, .. } = stimulus;
        self.alert.decay(profile, now);
        self.perception.end_doze(profile, now);
        match (stimulus.sense, stimulus.source) {
            (Sense::Sight, Some(target)) => {
                self.memory.note(target, position, velocity, now);
                self.memory.set_in_sight_until(target, in_sight_until);
                self.alert.raise(Some(target), strength, [0.0, 1.0], now);
            }
            (Sense::Damage | Sense::Touch, Some(attacker)) => self.absorb_blow(attacker, stimulus),
            (Sense::Team, _) => self.absorb_report(stimulus),
            (Sense::Damage, None) => self.absorb_disturbance(stimulus, true),
            _ => self.absorb_disturbance(stimulus, stimulus.noise.as_ref().is_some_and(|(_, kind)| kind.loud)),
        }
    }

    fn absorb_blow(&mut self, attacker: ObjectId, stimulus: &Stimulus) {
        let (now, profile) = (self.now, &self.setup.profile);
        self.memory.note(attacker, stimulus.position, stimulus.velocity, now);
        self.alert.raise(Some(attacker), 1.0, [0.0, 1.0], now);
        if stimulus.sense == Sense::Damage {
            self.memory.add_threat(attacker, stimulus.strength, profile, now);
        } else if !self.perception.sees(attacker) {
            // Someone within reach can be fought unseen.
            self.memory.set_in_sight_until(attacker, now + REPORTED_SIGHT);
        }
        let threat = |someone| self.memory.threat(someone, profile, now);
        let takes_over = self.target().is_none_or(|target| threat(attacker) > GRUDGE * threat(target));
        // A guard still walking back from the end of its leash is not drawn out again.
        if self.distance_from_duty(self.pose.position) <= 0.5 * profile.leash_range {
            self.concern.leashed_until = 0.0;
        }
        if self.heeds(stimulus.position) {
            if takes_over {
                self.take_target(attacker);
            }
            if self.target() == Some(attacker) {
                self.concern.contact_at = now;
            }
            self.news.set(Fact::Attacked, true);
        }
    }

    fn absorb_report(&mut self, &Stimulus { source, position, velocity, .. }: &Stimulus) {
        if let Some(target) = source.filter(|&target| !self.memory.in_sight(target, self.now)) {
            self.memory.note(target, position, velocity, self.now);
        }
        self.alert.raise(source, 0.0, [self.setup.profile.alerted_threshold, 1.0], self.now);
        if self.target().is_some() || !self.heeds(position) {
            return;
        }
        self.news.set(Fact::Told, true);
        self.attend_to(position);
        // A search is only redirected, or a guard that cannot get there would flip on every report.
        if let Some(target) = source.filter(|_| self.state() != State::Searching) {
            self.take_target(target);
        }
    }

    /// A noise, or anything else with a place but no culprit.
    pub(super) fn absorb_disturbance(&mut self, stimulus: &Stimulus, is_alarming: bool) {
        let (now, profile) = (self.now, &self.setup.profile);
        // However many there are, noises alone never make a guard sure enough to attack.
        let most = if is_alarming {
            profile.alerted_threshold.min(profile.combat_threshold * 0.99)
        } else {
            profile.alerted_threshold * 0.99
        };
        let least = if is_alarming { most } else { profile.suspicious_threshold.min(most) };
        self.alert.raise(None, stimulus.strength, [least, most], now);
        self.memory.add_point(stimulus.position, now);

        let priority = stimulus.noise.as_ref().map_or(i32::MAX, |(_, kind)| kind.priority);
        let outranked = self.concern.noise.is_some_and(|(last, at)| last > priority && now - at < NOISE_PRECEDENCE);
        if !self.heeds(stimulus.position) {
            return;
        }
        self.news.set(if is_alarming { Fact::Alarmed } else { Fact::Disturbed }, true);
        if outranked || self.glimpse().is_some() {
            return;
        }
        self.concern.noise = Some((priority, now));
        match self.target() {
            None => {
                self.attend_to(stimulus.position);
                (self.concern.opening, self.concern.drift) = (stimulus.opening, Vec3::ZERO);
                // One who is already going to look at something that it saw is not put off by a noise.
                self.set_lured(!is_alarming && (self.doubt.is_lured || self.state().is_calm()));
            }
            Some(target) if stimulus.source == Some(target) => {
                self.memory.note(target, stimulus.position, Vec3::ZERO, now)
            }
            Some(_) => {}
        }
    }
}

crate::save::persist! {
    Call as AllyCall { urgent, is_search, target, position, velocity }
}
