//! One look: from the targets in range to stimuli.

use glam::Vec3;

use super::{Actor, Ray};
use crate::ObjectId;
use crate::event::{Event, Part};
use crate::perception::{Eye, Reason, Sense, Sighting, Stimulus, Stride, Target, View};
use crate::rules::{Relation, Rules};
use crate::state::State;
use crate::volume::Volumes;

/// One look stops at this many targets seen, nearest first.
const MOST_SEEN: usize = 4;
/// This many targets in the cone get rays at every look. Those further off take turns.
const ALWAYS_TRIED: usize = 12;
const TURNS: usize = 4;
/// While someone is in sight or could bump into the body, looks come at least this often, so the meter is on time.
const WATCHFUL_INTERVAL: f32 = 0.1;
/// How fast someone may be coming to bump into it.
const CLOSING_SPEED: f32 = 8.0;

impl Actor {
    /// Whether the actor keeps an eye out for a target: a hostile one, or one it has a quarrel with.
    pub(crate) fn looks_for(&self, target: &Target, rules: &Rules) -> bool {
        let profile = &self.setup.profile;
        Some(target.id) != self.setup.body
            && !target.is_down
            && (rules.relation(&profile.faction, &target.faction) == Relation::Hostile
                || self.target() == Some(target.id)
                || self.memory.threat(target.id, profile, self.now) > 0.0)
    }

    /// Gives up on a target that is down, or that has changed sides with nothing held against it.
    pub(crate) fn review_target(&mut self, target: &Target, rules: &Rules) {
        let profile = &self.setup.profile;
        let is_hostile = rules.relation(&profile.faction, &target.faction) == Relation::Hostile;
        let has_made_peace =
            self.concern.was_hostile && !is_hostile && self.memory.threat(target.id, profile, self.now) == 0.0;
        self.concern.was_hostile |= is_hostile;
        if target.is_down || has_made_peace {
            self.forget(target.id);
        }
    }

    /// How far from the eye a target's origin can be and still matter to a look.
    pub(crate) fn look_radius(&self) -> f32 {
        /// Allows for a target's middle not being at its origin.
        const MARGIN: f32 = 3.0;
        let profile = &self.setup.profile;
        let range = if self.memory.traces().is_empty() { profile.sight_range } else { profile.lose_sight_range };
        if self.setup.parts.runs(Part::Perception) { range.max(profile.proximity_range) + MARGIN } else { 0.0 }
    }

    /// Whether nothing is going on that skipping a look could miss or delay.
    pub(crate) fn may_doze(&self) -> bool {
        (self.state().is_calm() || self.state() == State::Disabled)
            && self.alert.level() == 0.0
            && self.memory.is_empty()
            && !self.setup.chart.0.has_conditions
    }

    /// How fast the eye may be moving: by its own legs, or carried by the game.
    pub(crate) fn own_speed(&self) -> f32 {
        let carried = self.perception.eye.position.distance(self.perception.looked_from)
            / (self.now - self.perception.looked_at) as f32;
        carried.min(1e3).max(self.setup.profile.patrol_speed)
    }

    pub(crate) fn doze(&mut self, time: f32) {
        self.perception.doze(time, &self.setup.profile);
    }

    pub(crate) fn end_doze(&mut self) {
        self.perception.end_doze(&self.setup.profile, self.now);
    }

    fn view(&self, eye: Eye) -> View<'_> {
        View::new(eye, &self.setup.profile, self.alert.wariness(&self.setup.profile, self.now))
    }

    /// The view from the eye as it last was, if the actor sees.
    pub(crate) fn open_view(&self) -> Option<View<'_>> {
        self.senses(Sense::Sight).then(|| self.view(self.perception.eye))
    }

    /// Where the eye was at the last thought.
    pub fn eye(&self) -> Eye {
        self.perception.eye
    }

    /// A test of whether a point is in the view from some eye, with nothing in the way.
    pub fn view_from(&self, eye: Eye) -> impl Fn(Vec3) -> bool {
        let view = self.senses(Sense::Sight).then(|| self.view(eye));
        move |point| view.as_ref().is_some_and(|view| view.keenness(point, 1.0) > 0.0)
    }

    /// Why a target is or is not seen. Rays are those of the last look, so this never casts any.
    pub fn explain(&self, target: Option<&Target>, rules: &Rules, volumes: &Volumes) -> Sighting {
        let Some(target) = target else { return Sighting::default() };
        if let Some(sighting) = self.perception.sighting(target.id) {
            return *sighting;
        }
        let mut sighting = self.view(self.perception.eye).appraise(target, false, volumes);
        if !self.senses(Sense::Sight) {
            sighting.reason = Reason::SightDisabled;
        } else if !self.looks_for(target, rules) {
            sighting.reason = Reason::NotHostile;
        }
        sighting
    }

    /// Looks at, and feels for, the targets `nearby`, which come nearest first.
    ///
    /// `found` is scratch space. `cast` returns what lies between two points, other than this
    /// actor and the target named.
    pub(crate) fn look<'t>(
        &mut self,
        nearby: impl Iterator<Item = &'t Target> + Clone,
        volumes: &Volumes,
        found: &mut Vec<(ObjectId, Sighting)>,
        mut cast: impl FnMut(ObjectId, Vec3, Vec3) -> Option<ObjectId>,
    ) {
        found.clear();
        let mut journal = self.journal.take();
        journal.iter_mut().for_each(|journal| journal.rays.clear());
        let mut cast = |target, from, to| {
            let blocker = cast(target, from, to);
            journal.iter_mut().for_each(|journal| journal.rays.push(Ray { ends: [from, to], blocker }));
            blocker
        };
        if self.senses(Sense::Sight) && nearby.clone().next().is_some() {
            self.cast_at(nearby.clone(), volumes, found, &mut cast);
        }
        self.journal = journal;
        std::mem::swap(&mut self.perception.sightings, found);
        let before = &*found;
        self.perception.looked_from = self.perception.eye.position;
        let elapsed = (self.now - std::mem::replace(&mut self.perception.looked_at, self.now)) as f32;

        for &(id, sighting) in before {
            if sighting.reason == Reason::Visible && !self.perception.sees(id) {
                self.memory.set_in_sight_until(id, f64::MIN);
                self.emit(Event::SightLost(id));
            }
        }
        let mut interval = self.setup.profile.look_interval;
        for target in nearby {
            let Target { id, stride: Stride { position, velocity, .. }, .. } = *target;
            let stimulus = |sense, strength| Stimulus {
                sense,
                source: Some(id),
                position,
                velocity,
                strength,
                ..Stimulus::default()
            };
            if let Some(&Sighting { reason: Reason::Visible, rate, .. }) = self.perception.sighting(id) {
                let last = before.iter().find(|(last, s)| *last == id && s.reason == Reason::Visible);
                // The mean of the rates at two looks keeps the meter the same at any look rate.
                let gain = last.map_or(rate * elapsed.min(interval), |(_, last)| (rate + last.rate) * elapsed) / 2.0;
                self.perceive(stimulus(Sense::Sight, gain));
                interval = interval.min(WATCHFUL_INTERVAL);
            }
            let reach = self.setup.figure.radius + target.figure.radius + CLOSING_SPEED * interval;
            if interval > WATCHFUL_INTERVAL && self.setup.figure.reach_to(self.feet(), position) <= reach {
                interval = WATCHFUL_INTERVAL;
            }
            if self.setup.figure.touches(&target.figure, position - self.pose.position) && self.senses(Sense::Touch) {
                self.perceive(stimulus(Sense::Touch, 1.0));
            }
        }

        // Stepping in whole intervals keeps this actor's place in the stagger.
        let (interval, late) = (f64::from(interval), (self.now - self.perception.next_look).max(0.0));
        self.perception.next_look += interval * (1.0 + (late / interval).floor());
    }

    fn cast_at<'t>(
        &self,
        nearby: impl Iterator<Item = &'t Target> + Clone,
        volumes: &Volumes,
        found: &mut Vec<(ObjectId, Sighting)>,
        cast: &mut impl FnMut(ObjectId, Vec3, Vec3) -> Option<ObjectId>,
    ) {
        let view = self.view(self.perception.eye);
        let is_quarry = |target: &&Target| self.target() == Some(target.id);
        let quarry_first = nearby.clone().filter(is_quarry).chain(nearby.filter(|target| !is_quarry(target)));
        let round = (self.now / f64::from(self.setup.profile.look_interval)) as usize;
        let (mut seen, mut in_cone) = (0, 0usize);
        for target in quarry_first {
            let last = self.perception.sighting(target.id);
            let was_seen = last.is_some_and(|last| last.reason == Reason::Visible);
            let mut sighting = view.appraise(target, was_seen, volumes);
            if sighting.reason != Reason::NotLookedYet {
                continue;
            }
            in_cone += 1;
            if in_cone > ALWAYS_TRIED && !was_seen && !(in_cone + round).is_multiple_of(TURNS) {
                continue;
            }
            let is_sure = self.alert.awareness_of(target.id) >= 1.0;
            view.settle(&mut sighting, target, last, is_sure, |from, to| cast(target.id, from, to));
            found.push((target.id, sighting));
            seen += usize::from(sighting.reason == Reason::Visible);
            if seen == MOST_SEEN {
                break;
            }
        }
    }
}
