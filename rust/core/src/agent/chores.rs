//! What an agent does with smart objects of its own accord: passing the time, putting things right, opening a hiding
//! place that it saw someone enter, and running for the alarm.
//!
//! A chore takes the place of the state's tree while it lasts, so it works under any tree, and the state stays as it is.

use std::sync::{Arc, LazyLock};

use glam::Vec3;

use super::bark::Bark;
use super::components::Component;
use super::interaction::{Interaction, Purpose, UseStage};
use super::outbox::{ObjectRequest, Request};
use super::smart_object::AlarmPhase;
use super::tasks::stay::Stay;
use super::trees::TreeSlot;
use super::{Agent, attention, duty, interaction, social, trees};
use crate::base::{ObjectId, Shift, is_due};
use crate::behavior::chart::State;
use crate::behavior::tree::{Branch, Label, Tree};

/// The seconds between two requests for something to do.
pub(crate) const ASK_INTERVAL: f64 = 1.0;
/// The level's colliders are not there in an agent's first ticks.
const FIRST_ASK: f64 = 0.1;
/// The seconds between two reports of an intruder to an alarm.
const REPORT_INTERVAL: f64 = 0.5;
/// For how many seconds an object that it could not get to is left alone.
const AVOID_TIME: f64 = 30.0;
/// How many objects it remembers having used, and how many it has yet to put right.
const MAX_REMEMBERED: usize = 16;
/// An intruder who is this far beyond arm's length is fought, and not run from.
const CONFRONTED: f32 = 0.5;
/// Someone who is seen this far from where they hid has come out.
const HIDING_RANGE: f32 = 3.0;

/// What an agent would raise the alarm about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Report {
    /// None for a body that it has found.
    pub intruder: Option<ObjectId>,
    pub position: Vec3,
}

impl Report {
    /// The phase that it calls for.
    pub fn phase(&self) -> AlarmPhase {
        if self.intruder.is_some() { AlarmPhase::Alert } else { AlarmPhase::Evasion }
    }
}

/// Someone who was seen to get into a hiding place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeenHiding {
    pub place: ObjectId,
    pub body: ObjectId,
    pub position: Vec3,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Chores {
    /// The smart objects on the evidence that it has found.
    to_restore: Vec<ObjectId>,
    /// The conversation at which someone expects it.
    invitation: Option<ObjectId>,
    seen_hiding: Option<SeenHiding>,
    report: Option<Report>,
    /// The objects that it has lately used or failed to reach, the latest last, and when it may claim each again.
    recent: Vec<(ObjectId, f64)>,
    /// When its last activity ended.
    idle_since: f64,
    /// Until when it keeps to its route.
    patrols_until: f64,
    next_ask: f64,
    next_report: f64,
}

impl Chores {
    pub fn report(&self) -> Option<Report> {
        self.report
    }

    pub fn seen_hiding(&self) -> Option<SeenHiding> {
        self.seen_hiding
    }

    pub fn is_invited(&self) -> bool {
        self.invitation.is_some()
    }

    pub fn idle_since(&self) -> f64 {
        self.idle_since
    }

    /// The objects that it has lately used, the latest first.
    pub fn recent(&self) -> impl Iterator<Item = ObjectId> {
        self.recent.iter().rev().map(|&(object, _)| object)
    }

    pub fn is_avoiding(&self, object: ObjectId, now: f64) -> bool {
        self.recent.iter().any(|&(other, until)| other == object && now < until)
    }

    pub(super) fn avoid(&mut self, object: ObjectId, now: f64) {
        self.remember(object, now + AVOID_TIME);
    }

    pub(super) fn remember(&mut self, object: ObjectId, until: f64) {
        let old = self.recent.extract_if(.., |(other, _)| *other == object).fold(until, |latest, it| latest.max(it.1));
        self.recent.drain(..self.recent.len().saturating_sub(MAX_REMEMBERED - 1));
        self.recent.push((object, old));
    }

    pub(super) fn note_restorer(&mut self, object: ObjectId) {
        if !self.to_restore.contains(&object) && self.to_restore.len() < MAX_REMEMBERED {
            self.to_restore.push(object);
        }
    }

    pub(super) fn note_body(&mut self, position: Vec3) {
        self.report.get_or_insert(Report { intruder: None, position });
    }

    pub(super) fn note_hiding(&mut self, seen: SeenHiding) {
        self.seen_hiding = Some(seen);
        self.next_ask = 0.0;
    }

    pub(super) fn take_invitation(&mut self, object: ObjectId) {
        self.invitation = Some(object);
        self.next_ask = 0.0;
    }

    /// Has it look for an activity at once.
    pub(super) fn hurry(&mut self) {
        self.patrols_until = 0.0;
        self.next_ask = 0.0;
    }

    pub(super) fn shift(&mut self, shift: &Shift) {
        let report = self.report.iter_mut().map(|report| &mut report.position);
        shift.apply(report.chain(self.seen_hiding.iter_mut().map(|seen| &mut seen.position)));
    }
}

/// What stands for a chore in the state's slot, so that a debugger shows it.
pub(super) fn tree() -> &'static Arc<Tree<Agent>> {
    static TREE: LazyLock<Arc<Tree<Agent>>> = LazyLock::new(|| {
        Branch::task(Stay).with_label(Label { path: "root:UseObject".into(), ..Label::default() }).flatten(Vec::new())
    });
    &TREE
}

/// When it should next look for a chore, unless something wakes it.
pub(super) fn next_ask(agent: &Agent) -> f64 {
    let Chores { next_ask, patrols_until, .. } = agent.chores;
    match calm_chore(agent).filter(|_| may_start(agent)) {
        Some((Purpose::Activity, None)) if agent.has_stops_left() => next_ask.max(patrols_until).max(FIRST_ASK),
        Some(_) => next_ask.max(FIRST_ASK),
        None => f64::MAX,
    }
}

/// Ends a chore that is over, and asks for the next.
pub(super) fn review(agent: &mut Agent, has_alarms: bool) {
    if agent.interaction.purpose().is_chore() && !agent.interaction.is_busy() {
        interaction::drop_use(agent);
    }
    if has_alarms && agent.profile().raises_alarms && !agent.profile().is_civilian {
        watch_for_intruders(agent);
    }
    review_hiding(agent);
    let chore = match agent.state() {
        State::Idle | State::Patrol => calm_chore(agent).filter(|_| is_due(next_ask(agent), agent.now)),
        State::Fleeing | State::Disabled => None,
        _ if agent.profile().is_civilian => None,
        _ => urgent_chore(agent, has_alarms).filter(|_| may_start(agent) && is_due(agent.chores.next_ask, agent.now)),
    };
    if let Some((purpose, object)) = chore {
        agent.chores.next_ask = agent.now + ASK_INTERVAL;
        agent.chores.invitation.take_if(|invitation| object == Some(*invitation));
        interaction::ask(agent, purpose, object, true);
        let is_urgent = matches!(purpose, Purpose::Alarm | Purpose::Uncover) && agent.state() != State::Suspicious;
        interaction::set_off(agent, is_urgent.then_some(agent.profile().combat_speed));
    }
}

/// Whether it would come to a conversation, once any activity is over.
pub(crate) fn takes_invitations(agent: &Agent) -> bool {
    is_at_liberty(agent) && calm_chore(agent) == Some((Purpose::Activity, None)) && !duty::is_bedtime(agent)
}

fn may_start(agent: &Agent) -> bool {
    !agent.interaction.is_busy() && is_at_liberty(agent)
}

fn is_at_liberty(agent: &Agent) -> bool {
    agent.can_move()
        && agent.config.components.has(Component::Agent)
        && !agent.locomotion.has_order()
        && !agent.is_stunned()
        && social::tree(agent).is_none()
}

fn calm_chore(agent: &Agent) -> Option<(Purpose, Option<ObjectId>)> {
    let chore = match agent.chores.to_restore.first() {
        Some(&object) => (Purpose::Restore, Some(object)),
        None if duty::activities(agent).is_empty() => return None,
        None => (Purpose::Activity, agent.chores.invitation),
    };
    // A nested state is the game's own business.
    (agent.state().is_calm() && !agent.is_in_nested_state()).then_some(chore)
}

fn urgent_chore(agent: &Agent, has_alarms: bool) -> Option<(Purpose, Option<ObjectId>)> {
    if let Some(seen) =
        agent.chores.seen_hiding.filter(|seen| agent.profile().opens_hiding_places && !agent.senses.sees(seen.body))
    {
        return Some((Purpose::Uncover, Some(seen.place)));
    }
    let report = agent.chores.report.filter(|_| has_alarms && agent.profile().raises_alarms)?;
    let is_needed = !is_known(report, agent) && !reports_directly(agent) && !is_confronted(agent);
    is_needed.then_some((Purpose::Alarm, None))
}

/// Whether it raises alarms from where it is, as a camera does.
pub(crate) fn raises_from_afar(agent: &Agent) -> bool {
    !agent.can_move() || agent.profile().alarm_range == 0.0
}

/// While the hunt is on, no guard has to run for the alarm.
fn reports_directly(agent: &Agent) -> bool {
    raises_from_afar(agent) || agent.duty.alarm_phase().is_pursuit()
}

fn is_known(report: Report, agent: &Agent) -> bool {
    agent.duty.alarm_phase().urgency() >= report.phase().urgency()
}

fn is_confronted(agent: &Agent) -> bool {
    let reach = agent.config.arms_length() + CONFRONTED;
    attention::intruder_in_sight(agent).is_some_and(|known| agent.distance_to(known.position) <= reach)
}

/// Drops a report that its alarm has no need of, or the end of the alert would make it news again.
pub(super) fn drop_known_report(agent: &mut Agent) {
    agent.chores.report = agent.chores.report.filter(|&report| !is_known(report, agent));
}

/// Notes whoever it is sure of, and passes its report on if it need not run to do so.
fn watch_for_intruders(agent: &mut Agent) {
    drop_known_report(agent);
    if let Some(known) = attention::intruder_in_sight(agent) {
        agent.chores.report = Some(Report { intruder: Some(known.target), position: known.position });
    }
    if agent.chores.report.is_some() && reports_directly(agent) && is_due(agent.chores.next_report, agent.now) {
        agent.chores.next_report = agent.now + REPORT_INTERVAL;
        agent.outbox.request(Request::Object(ObjectRequest::Report));
    }
    let is_running_for_it =
        agent.interaction.purpose() == Purpose::Alarm && agent.interaction.stage() == UseStage::Going;
    if is_running_for_it && (agent.duty.alarm_phase() == AlarmPhase::Alert || is_confronted(agent)) {
        interaction::drop_use(agent);
        agent.chores.next_ask = agent.now + ASK_INTERVAL;
    }
}

/// There is no need to open a hiding place while whoever got into it is in sight.
fn review_hiding(agent: &mut Agent) {
    let Some(seen) = agent.chores.seen_hiding.filter(|seen| agent.senses.sees(seen.body)) else { return };
    interaction::end(agent, Purpose::Uncover);
    let has_come_out =
        agent.memory.last_known(seen.body).is_some_and(|known| known.position.distance(seen.position) > HIDING_RANGE);
    agent.chores.seen_hiding = (!has_come_out).then_some(seen);
}

/// The claim of a chore has been granted.
pub(super) fn take_over(agent: &mut Agent) {
    trees::restart(agent, TreeSlot::State);
    agent.patrol.leave_route();
    agent.locomotion.facing_mut().stop_looking();
    if agent.interaction.purpose() == Purpose::Alarm {
        agent.outbox.bark(Bark::RaisingAlarm);
    }
}

/// Takes note of a chore that has ended.
pub(super) fn note_end(agent: &mut Agent, old: &Interaction) {
    let (object, is_completed, now) = (old.wanted(), old.stage() == UseStage::Completed, agent.now);
    // An interruption leaves the chore to be done later. A refusal does not.
    let is_over = is_completed || !old.has_taken_over() || object.is_some_and(|it| agent.chores.is_avoiding(it, now));
    match (old.purpose(), object) {
        (Purpose::Activity, Some(object)) => {
            let interval = f64::from(agent.profile().activity_interval);
            let is_routine = duty::has_routine_activity(agent);
            agent.chores.remember(object, if is_routine || !is_completed { now } else { now + interval });
            agent.chores.idle_since = now;
            agent.chores.patrols_until = now + interval;
        }
        (Purpose::Restore, _) if is_over => agent.chores.to_restore.retain(|&other| Some(other) != object),
        (Purpose::Uncover, _) if is_over => agent.chores.seen_hiding = None,
        (Purpose::Alarm, _) if is_completed => agent.chores.report = None,
        _ => {}
    }
    if is_completed {
        agent.chores.next_ask = now;
    }
}

/// Ends whatever use does not suit a new state. Returns whether a chore goes on through the change.
pub(super) fn prepare_for_state(agent: &mut Agent, old: State, new: State) -> bool {
    let is_roused = |state| matches!(state, State::Suspicious | State::Alerted | State::Combat | State::Searching);
    let is_urgent = matches!(agent.interaction.purpose(), Purpose::Alarm | Purpose::Uncover);
    if is_urgent && agent.interaction.is_busy() && is_roused(new) {
        return agent.interaction.has_taken_over();
    }
    if old != new && !(old.is_calm() && new.is_calm()) {
        interaction::cancel(agent);
        agent.chores.invitation = None;
        agent.chores.next_ask = 0.0;
    }
    if new.is_calm() || new == State::Disabled {
        agent.chores.report = None;
        agent.chores.seen_hiding = None;
    }
    false
}

crate::save::persist! {
    Chores as Chores { to_restore, invitation, seen_hiding, report, recent, idle_since, patrols_until, next_ask, next_report }
    Report as Report { intruder, position }
    SeenHiding as SeenHiding { place, body, position }
}
