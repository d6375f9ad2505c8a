//! From what an actor believes to its target, its state and a tick of its tree.

use glam::Vec3;

use super::{Actor, Call, Lane};
use crate::ObjectId;
use crate::event::{Event, Part};
use crate::memory::Trace;
use crate::movement::{MoveResult, Movement};
use crate::perception::Sense;
use crate::state::{Check, Fact, Facts, State, StateMachine};

/// The place to investigate moves only by more than this.
const PLACE_STEP: f32 = 1.0;
/// A target is kept for at least this long, and a rival must then beat it by the margin.
const DWELL: f64 = 1.0;
const MARGIN: f32 = 0.25;
const SHARE_INTERVAL: f64 = 1.0;

impl Actor {
    /// Brings the meter and memory up to now, decides, and runs the trees that are awake.
    /// Returns whether any was.
    pub(crate) fn think(&mut self) -> bool {
        self.open_inbox();
        // Most thoughts are a calm guard's, to whom nothing has happened.
        let is_quiet = self.may_doze() && !self.has_news();
        if !is_quiet {
            self.alert.decay(&self.setup.profile, self.now);
            self.memory.fade(&self.setup.profile, self.now);
            self.decide();
        }
        let has_run = self.run_trees();
        if self.sees_target() && self.senses(Sense::Team) && crate::is_due(self.concern.may_share_at, self.now) {
            self.concern.may_share_at = self.now + SHARE_INTERVAL;
            let position = self.concern.last_known.unwrap_or(self.pose.position);
            self.calls.push(Call {
                urgent: false,
                is_search: false,
                target: self.target(),
                position,
                velocity: self.concern.drift,
            });
        }
        has_run
    }

    /// When the actor must next think, on its own clock.
    pub(crate) fn next_thought(&self) -> f64 {
        let mut next = self.perception.next_look.min(self.next_tree_tick()).min(self.next_object_check());
        if self.state() == State::Combat {
            next = next.min(self.gives_up_at());
        }
        self.perception.inbox.iter().fold(next, |next, &(at, _)| next.min(at))
    }

    pub(super) fn has_news(&self) -> bool {
        self.news != Facts::default() || !self.sent.is_empty()
    }

    pub(super) fn restart_behaviour(&mut self) {
        self.restart(Lane::State);
        self.progress.on_route = false;
        self.mover.stop_looking();
    }

    pub(crate) fn decide(&mut self) {
        if self.setup.is_puppet {
            return self.publish();
        }
        if self.setup.parts.runs(Part::StateMachine) && self.state() != State::Disabled {
            self.choose_target();
            self.follow_leads();
            let facts = self.facts();
            if self.setup.chart.0.has_conditions {
                self.publish();
            }
            let holds = |check: &Check| match check {
                Check::Ask(condition) => self.holds(condition),
                Check::Verdict(bit) => self.machine.verdicts & 1 << bit != 0,
            };
            if let Some((next, taken)) = self.setup.chart.0.next(self.machine.index, facts, &self.sent, holds) {
                self.note_change(next, |actor| {
                    actor.reason_for(taken.map(|index| &actor.setup.chart.0.transitions[index]))
                });
                self.enter(next);
                if facts.has(Fact::PastLeash) && self.state().is_calm() {
                    self.tighten_leash();
                }
            }
        }
        self.news = Facts::default();
        self.sent.clear();
        self.turn_page();
        self.settle();
    }

    /// Brings the stage and the built-in keys in line with the rest.
    pub(super) fn settle(&mut self) {
        if self.state() == State::Combat {
            self.alert.note_fight(self.target(), self.now);
        }
        let (by_meter, rose) = self.alert.grade(&self.setup.profile);
        if rose {
            self.emit(Event::AlertRaised(self.alert.level()));
        }
        let stage = by_meter.max(self.state().stage());
        if stage != self.stage {
            let old = std::mem::replace(&mut self.stage, stage);
            self.emit(Event::StageChanged(old, stage));
        }
        self.publish();
    }

    fn facts(&self) -> Facts {
        let mut facts = self.news;
        facts.set(Fact::HasRoute, self.has_route_to_walk());
        if self.state().is_calm() && self.memory.traces().is_empty() {
            return facts;
        }
        let profile = &self.setup.profile;
        let may_engage = self.sees_target()
            && self.target().is_some_and(|target| self.alert.awareness_of(target) >= profile.combat_threshold)
            && self.concern.last_known.is_some_and(|at| self.distance_to(at) <= profile.aggression_range);
        // The tree gets its first tick before a flight, so that reinforcements are called.
        let must_flee = self.vitals.health < profile.flee_health
            && self.now >= self.concern.may_flee_at
            && self.movement() != Movement::None
            && self.is_running(Lane::State);
        let past_leash = self.is_beyond_leash(self.pose.position)
            && self.concern.place.is_some_and(|place| self.is_beyond_leash(place));
        facts.set(Fact::Glimpsing, self.glimpse().is_some());
        facts.set(Fact::SeesTarget, self.sees_target());
        facts.set(Fact::MayEngage, may_engage);
        facts.set(Fact::UnseenTooLong, !self.sees_target() && crate::is_due(self.gives_up_at(), self.now));
        facts.set(Fact::MustFlee, must_flee);
        facts.set(Fact::PastLeash, past_leash);
        facts
    }

    fn gives_up_at(&self) -> f64 {
        let patience = f64::from(self.setup.profile.lost_target_timeout);
        if self.sees_target() { f64::MAX } else { self.concern.contact_at.max(self.machine.entered_at) + patience }
    }

    pub(super) fn has_route_to_walk(&self) -> bool {
        self.route().is_some() && !self.progress.finished
    }

    /// Enters the state with this index in the chart.
    pub(super) fn enter(&mut self, index: usize) {
        let (old, state) = (self.state(), self.setup.chart.0.states[index].top);
        if state != old {
            self.remark_on_change(old, state);
        }
        self.restart_behaviour();
        self.claim = None;
        if old == State::Fleeing && state != old {
            self.concern.may_flee_at = self.now + f64::from(self.setup.profile.flee_cooldown);
        }
        if state == State::Searching && matches!(old, State::Alerted | State::Combat | State::Fleeing) {
            self.concern.place = self.target().and(self.concern.last_known).or(self.concern.place);
            self.drop_target();
        }
        if state.is_calm() || state == State::Disabled {
            self.drop_target();
            (self.concern.place, self.concern.drift) = (None, Vec3::ZERO);
        } else {
            if self.concern.place.is_none() {
                self.attend_to(self.pose.position);
            }
        }
        if state == State::Disabled {
            self.end_order(if self.setup.is_stranded { MoveResult::Unreachable } else { MoveResult::Cancelled });
            self.alert.empty();
            self.perception.inbox.clear();
            self.mover.give_up();
            self.stunned_until = None;
            self.restart(Lane::Watch);
        }
        self.machine = StateMachine { state, index, entered_at: self.now, ..self.machine };
        if state != old {
            self.emit(Event::StateChanged(old, state));
        }
        self.emit(Event::StateEntered(self.state_name()));
    }

    pub(super) fn take_target(&mut self, target: ObjectId) {
        if self.concern.target.replace(target) != Some(target) {
            (self.concern.chosen_at, self.concern.contact_at) = (self.now, self.now);
            self.concern.was_hostile = false;
            self.emit(Event::TargetAcquired(target));
        }
    }

    pub(super) fn drop_target(&mut self) {
        if self.concern.target.take().is_some() {
            self.emit(Event::TargetLost);
        }
    }

    /// Those in sight whose meter has reached a level, and whom the leash allows.
    fn seen_at(&self, level: f32) -> impl Iterator<Item = &Trace> {
        self.memory.traces().iter().filter(move |trace| {
            trace.in_sight(self.now) && self.alert.awareness_of(trace.target) >= level && self.heeds(trace.position)
        })
    }

    /// Whoever is in sight and makes the actor most suspicious.
    pub(super) fn glimpse(&self) -> Option<&Trace> {
        let awareness = |trace: &Trace| self.alert.awareness_of(trace.target);
        self.seen_at(self.setup.profile.suspicious_threshold).max_by(|a, b| awareness(a).total_cmp(&awareness(b)))
    }

    fn danger(&self, trace: &Trace) -> f32 {
        let threat = self.memory.threat(trace.target, &self.setup.profile, self.now);
        let grudge = if threat > 0.0 { 1.5 + threat / (threat + 25.0) } else { 0.0 };
        let nearness = 1.0 / (1.0 + trace.position.distance(self.pose.position) / 8.0);
        grudge + nearness + if trace.in_sight(self.now) { 0.5 } else { 0.0 }
    }

    fn choose_target(&mut self) {
        let rivals = self.seen_at(self.setup.profile.alerted_threshold).map(|trace| (trace.target, self.danger(trace)));
        let Some((rival, danger)) = rivals.max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
        let holds_on = self
            .target()
            .and_then(|target| self.memory.trace(target))
            .is_some_and(|trace| self.now - self.concern.chosen_at < DWELL || danger < self.danger(trace) + MARGIN);
        if !holds_on {
            self.take_target(rival);
        }
    }

    /// Keeps the place to investigate on the target, or else on the best glimpse.
    fn follow_leads(&mut self) {
        let of_target = self.target().and_then(|target| self.memory.trace(target)).copied();
        if let Some(trace) = of_target {
            self.concern.last_known = Some(trace.position);
            if trace.in_sight(self.now) {
                self.concern.contact_at = self.now;
            }
        }
        if let Some(trace) = of_target.or_else(|| self.glimpse().copied()) {
            self.concern.drift = trace.velocity;
            self.attend_to(trace.position);
            self.concern.placed_at = trace.noted_at;
            self.set_lured(false);
        }
        if !self.state().is_calm() {
            self.concern.leashed_until = 0.0;
        } else if self.now < self.concern.leashed_until
            && self.memory.traces().iter().any(|trace| trace.in_sight(self.now))
        {
            self.tighten_leash();
        }
        // A search that has lost its target again is open to noises again.
        if self.state() == State::Searching && self.now - self.concern.contact_at > DWELL {
            self.drop_target();
        }
    }

    pub(super) fn attend_to(&mut self, place: Vec3) {
        (self.concern.placed_at, self.concern.opening) = (self.now, None);
        if self.state().is_calm() || self.concern.place.is_none_or(|old| old.distance(place) > PLACE_STEP) {
            self.concern.place = Some(place);
        }
    }

    /// How far a place is from the route, or from the post.
    pub(super) fn distance_from_duty(&self, place: Vec3) -> f32 {
        match self.route() {
            Some(route) if !self.progress.finished => route.distance_to(place),
            _ => self.post().distance(place),
        }
    }

    pub(crate) fn is_beyond_leash(&self, place: Vec3) -> bool {
        self.setup.profile.leash_range > 0.0 && self.distance_from_duty(place) > self.setup.profile.leash_range
    }

    fn tighten_leash(&mut self) {
        self.concern.leashed_until = self.now + f64::from(self.setup.profile.target_memory_time);
    }

    /// Whether trouble at a place is this actor's business. Once the leash has turned it back, it
    /// ignores what lies beyond, or it would run out again at once.
    pub(super) fn heeds(&self, place: Vec3) -> bool {
        let leash = self.setup.profile.leash_range;
        self.now >= self.concern.leashed_until || leash == 0.0 || self.distance_from_duty(place) <= 0.9 * leash
    }
}
