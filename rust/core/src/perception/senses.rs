//! One agent's senses: which are on, when it looks, and what its last look found.

use glam::Vec3;

use super::sight::{Eye, SightReason, Sighting, View};
use super::stimulus::{Sense, Stimulus};
use super::target::Target;
use super::volume::Volumes;
use crate::base::{BodyShape, Numbered, ObjectId};
use crate::config::profile::Profile;

/// One look stops when it has seen this many targets, nearest first.
const MAX_SEEN: usize = 4;
/// This many targets in the cone get rays at every look. Those further off get them at one look in `TURNS`.
const ALWAYS_TRIED: usize = 12;
const TURNS: usize = 4;
/// The longest interval between looks while someone is in sight or could bump into the body.
const WATCHFUL_INTERVAL: f32 = 0.1;
/// How fast someone may be coming to bump into the body.
const CLOSING_SPEED: f32 = 8.0;

/// An agent's own switch for each [`Sense`], by its number.
pub type Switches = [bool; Sense::ALL.len()];

/// What a look needs to know of the rest of the agent.
pub(crate) struct Observer<'a> {
    pub profile: &'a Profile,
    pub shape: &'a BodyShape,
    pub position: Vec3,
    pub now: f64,
    /// It is looked for first.
    pub target: Option<ObjectId>,
    /// Multiplies the speed of detection.
    pub wariness: f32,
    /// Multiplies that too, and the range of sight.
    pub acuity: f32,
    pub can_see: bool,
    pub can_touch: bool,
    /// Whether the meter for a target is full.
    pub is_sure_of: &'a dyn Fn(ObjectId) -> bool,
}

/// What one look has found. It is reused, so that a look allocates nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct LookResult {
    /// The targets that were seen at the look before, and no longer are.
    pub lost: Vec<ObjectId>,
    pub stimuli: Vec<Stimulus>,
    /// The sightings of the look before.
    previous: Vec<(ObjectId, Sighting)>,
}

/// An agent's eyes and ears.
#[derive(Clone, Debug)]
pub struct Senses {
    switches: Switches,
    eye: Eye,
    /// The targets that the last look cast rays at.
    sightings: Vec<(ObjectId, Sighting)>,
    looked_at: f64,
    /// Where the eye was then.
    looked_from: Vec3,
    next_look: f64,
    /// Whether `next_look` has been put off because no target is near.
    is_sleeping: bool,
}

impl Default for Senses {
    fn default() -> Self {
        Self {
            switches: [true; _],
            eye: Eye::default(),
            sightings: Vec::new(),
            looked_at: 0.0,
            looked_from: Vec3::ZERO,
            next_look: 0.0,
            is_sleeping: false,
        }
    }
}

impl Senses {
    /// A sense works only if it is on both here and in the profile.
    pub fn switches(&self) -> Switches {
        self.switches
    }

    /// Turns senses on and off.
    pub fn set_switches(&mut self, switches: Switches) {
        self.switches = switches;
    }

    /// Where the eye was when the agent last thought.
    pub fn eye(&self) -> Eye {
        self.eye
    }

    /// Whether the last look saw a target.
    pub fn sees(&self, target: ObjectId) -> bool {
        self.sighting(target).is_some_and(|sighting| sighting.reason == SightReason::Visible)
    }

    pub(crate) fn sighting(&self, target: ObjectId) -> Option<&Sighting> {
        self.sightings.iter().find(|(id, _)| *id == target).map(|(_, sighting)| sighting)
    }

    pub(crate) fn is_on(&self, sense: Sense, profile: &Profile) -> bool {
        self.switches[sense as usize]
            && match sense {
                Sense::Sight => profile.sight_enabled,
                Sense::Hearing => profile.hearing_enabled,
                Sense::Damage => profile.damage_enabled,
                Sense::Touch => profile.touch_enabled,
                Sense::Team => profile.team_enabled,
            }
    }

    pub(crate) fn next_look(&self) -> f64 {
        self.next_look
    }

    /// How fast the eye may be moving: on a patrol, or carried by the game.
    pub(crate) fn eye_speed(&self, profile: &Profile, now: f64) -> f32 {
        let measured = self.eye.position.distance(self.looked_from) / (now - self.looked_at) as f32;
        measured.min(1e3).max(profile.patrol_speed)
    }

    pub(crate) fn set_eye(&mut self, eye: Eye) {
        self.eye = eye;
    }

    /// Schedules the first look. Agents have different delays, so that a crowd's cost is even.
    pub(crate) fn start_looking(&mut self, delay: f32, now: f64) {
        self.looked_at = now;
        self.looked_from = self.eye.position;
        self.next_look = now + f64::from(delay);
    }

    pub(crate) fn forget(&mut self, target: ObjectId) {
        self.sightings.retain(|(id, _)| *id != target);
    }

    /// Skips the looks that would come within `time`. Later looks keep their times.
    pub(crate) fn sleep(&mut self, time: f32, profile: &Profile) {
        let skipped = (time / profile.look_interval).max(0.0) as u32;
        self.next_look += f64::from(skipped) * f64::from(profile.look_interval);
        self.is_sleeping = skipped > 0;
    }

    /// Restores the skipped looks whose times are still to come.
    pub(crate) fn wake(&mut self, profile: &Profile, now: f64) {
        if std::mem::take(&mut self.is_sleeping) {
            let interval = f64::from(profile.look_interval);
            let to_come = (self.next_look - now.max(self.looked_at + interval / 2.0)) / interval;
            self.next_look -= to_come.floor().max(0.0) * interval;
        }
    }

    /// Looks at, and feels for, the targets `nearby`, which come nearest first.
    ///
    /// `cast` returns what lies between two points, other than this agent and the given target.
    pub(crate) fn look<'t>(
        &mut self,
        observer: &Observer,
        nearby: impl Iterator<Item = &'t Target> + Clone,
        volumes: &Volumes,
        result: &mut LookResult,
        cast: impl FnMut(ObjectId, Vec3, Vec3) -> Option<ObjectId>,
    ) {
        let LookResult { lost, stimuli, previous } = result;
        lost.clear();
        stimuli.clear();
        previous.clear();
        if observer.can_see && nearby.clone().next().is_some() {
            self.cast_rays(observer, nearby.clone(), volumes, previous, cast);
        }
        std::mem::swap(&mut self.sightings, previous);
        self.looked_from = self.eye.position;
        let elapsed = (observer.now - std::mem::replace(&mut self.looked_at, observer.now)) as f32;
        let seen_before = || previous.iter().filter(|(_, sighting)| sighting.reason == SightReason::Visible);
        lost.extend(seen_before().map(|&(id, _)| id).filter(|&id| !self.sees(id)));

        let (shape, mut interval) = (observer.shape, observer.profile.look_interval);
        for target in nearby.filter(|target| !target.is_hidden()) {
            let (position, velocity) = (target.position(), target.velocity());
            let stimulus = |sense, strength| Stimulus {
                sense,
                source: Some(target.id),
                position,
                velocity,
                strength,
                ..Stimulus::default()
            };
            if let Some(&Sighting { reason: SightReason::Visible, rate, .. }) = self.sighting(target.id) {
                let last = seen_before().find(|(id, _)| *id == target.id);
                // The mean of the rates at two looks keeps the meter the same at any look rate.
                let gain = last.map_or(rate * elapsed.min(interval), |(_, last)| (rate + last.rate) * elapsed) / 2.0;
                stimuli.push(stimulus(Sense::Sight, gain));
                interval = interval.min(WATCHFUL_INTERVAL);
            }
            let reach = shape.radius + target.shape.radius + target.shape.overhang + CLOSING_SPEED * interval;
            if interval > WATCHFUL_INTERVAL && shape.reach_to(shape.feet(observer.position), position) <= reach {
                interval = WATCHFUL_INTERVAL;
            }
            if observer.can_touch && target.touches(shape, observer.position) {
                stimuli.push(stimulus(Sense::Touch, 1.0));
            }
        }
        // Whole intervals keep this agent's looks out of step with other agents'.
        let (interval, late) = (f64::from(interval), (observer.now - self.next_look).max(0.0));
        self.next_look += interval * (1.0 + (late / interval).floor());
    }

    fn cast_rays<'t>(
        &self,
        observer: &Observer,
        nearby: impl Iterator<Item = &'t Target> + Clone,
        volumes: &Volumes,
        found: &mut Vec<(ObjectId, Sighting)>,
        mut cast: impl FnMut(ObjectId, Vec3, Vec3) -> Option<ObjectId>,
    ) {
        let view = View::new(self.eye, observer.profile, observer.wariness).dulled(observer.acuity);
        let is_current = |target: &&Target| observer.target == Some(target.id);
        let current_first = nearby.clone().filter(is_current).chain(nearby.filter(|target| !is_current(target)));
        let round = (observer.now / f64::from(observer.profile.look_interval)) as usize;
        let (mut seen, mut in_cone) = (0, 0usize);
        for target in current_first {
            let last = self.sighting(target.id);
            let was_seen = last.is_some_and(|last| last.reason == SightReason::Visible);
            let mut sighting = view.appraise(target, was_seen, volumes);
            if sighting.reason != SightReason::NotLookedYet {
                continue;
            }
            in_cone += 1;
            if in_cone > ALWAYS_TRIED && !was_seen && !(in_cone + round).is_multiple_of(TURNS) {
                continue;
            }
            let is_sure = (observer.is_sure_of)(target.id);
            view.cast_rays(&mut sighting, target, last, is_sure, |from, to| cast(target.id, from, to));
            found.push((target.id, sighting));
            seen += usize::from(sighting.reason == SightReason::Visible);
            if seen == MAX_SEEN {
                break;
            }
        }
    }
}

crate::save::persist_in_brain! {
    Senses {
        eye => perception.eye,
        sightings => perception.sightings,
        looked_at => perception.looked_at,
        looked_from => perception.looked_from,
        next_look => perception.next_look,
        is_sleeping => perception.is_sleeping,
    } - unsaved { switches = [true; _] }
}
