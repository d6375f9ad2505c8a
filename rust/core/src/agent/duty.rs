//! Where an agent should be while it is calm: as an alarm says, or else its routine, or else its own route and post.

use std::sync::Arc;

use glam::Vec3;

use super::bark::Bark;
use super::config::AgentConfig;
use super::interaction::Purpose;
use super::outbox::{ObjectRequest, Request};
use super::routine::{Routine, RoutineEntry};
use super::smart_object::AlarmPhase;
use super::{Agent, chores, decision, interaction, keys, stimuli};
use crate::base::{Name, ObjectId, Pose, Shift, is_due};
use crate::behavior::chart::{Fact, State};
use crate::locomotion::patrol::{PatrolProgress, Route};

/// The most seconds between two looks at the clock.
const CLOCK_INTERVAL: f64 = 0.5;
/// An agent this near to its post is at it.
pub(crate) const AT_POST: f32 = 2.5;
/// Someone who is expected is given the time for a walk this many times as long as a straight one.
const DETOUR_FACTOR: f32 = 2.0;
/// The seconds that one who is relieved is given to leave the post.
const HANDOVER_TIME: f64 = 3.0;

/// What an alarm that has been raised asks of an agent.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AlarmOrders {
    pub alarm: ObjectId,
    pub phase: AlarmPhase,
    pub wariness: f32,
    /// The id of `route`, which is all that a save has of it.
    pub route_id: Option<ObjectId>,
    pub route: Option<Arc<Route>>,
}

/// The next to keep an agent's post.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Relief {
    pub body: ObjectId,
    /// Where its routine has it until then.
    pub from: Vec3,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Duty {
    /// The entry of its routine that it follows. That may be over, while it waits for its relief.
    entry: Option<usize>,
    relief: Option<Relief>,
    /// Until when it waits for its relief, once it has begun to.
    waits_until: Option<f64>,
    /// When it steps up to a post that it has taken over, and that was occupied as it came.
    steps_up_at: Option<f64>,
    next_check: f64,
    orders: Option<Box<AlarmOrders>>,
}

impl Duty {
    pub fn entry<'a>(&self, config: &'a AgentConfig) -> Option<&'a RoutineEntry> {
        let index = self.entry?;
        config.routine.as_ref()?.entries.get(index)
    }

    pub fn entry_index(&self) -> Option<usize> {
        self.entry
    }

    /// The route in force.
    pub fn route<'a>(&'a self, config: &'a AgentConfig) -> Option<&'a Arc<Route>> {
        self.alarm_route().or_else(|| self.entry(config).map_or(config.route.as_ref(), |entry| entry.route.as_ref()))
    }

    /// The post that its routine gives it.
    pub fn post(&self, config: &AgentConfig) -> Option<Pose> {
        Some(self.entry(config)?.post?.1)
    }

    pub fn relief(&self) -> Option<Relief> {
        self.relief
    }

    pub fn is_waiting_for_relief(&self) -> bool {
        self.waits_until.is_some()
    }

    pub fn orders(&self) -> Option<&AlarmOrders> {
        self.orders.as_deref()
    }

    pub fn alarm_phase(&self) -> AlarmPhase {
        self.orders.as_ref().map_or(AlarmPhase::Calm, |orders| orders.phase)
    }

    /// When it next looks at the clock.
    pub(super) fn next_check(&self, config: &AgentConfig) -> f64 {
        if config.routine.is_some() { self.next_check } else { f64::MAX }
    }

    /// Gives loaded orders their route, or drops them if their alarm is gone.
    pub(super) fn reattach(&mut self, routes_of: impl FnOnce(&AlarmOrders) -> Option<Vec<Arc<Route>>>) {
        self.orders = self.orders.take().and_then(|mut orders| {
            orders.route = routes_of(&orders)?.into_iter().find(|route| Some(route.id) == orders.route_id);
            Some(orders)
        });
    }

    fn alarm_route(&self) -> Option<&Arc<Route>> {
        self.orders.as_ref()?.route.as_ref()
    }

    /// Whether an alarm leaves no time for sleep or for activities.
    fn is_called_out(&self) -> bool {
        self.alarm_phase().is_pursuit() || self.alarm_route().is_some()
    }
}

/// The tags of the objects that it passes the time with.
pub(crate) fn activities(agent: &Agent) -> &[Name] {
    if agent.duty.is_called_out() { &[] } else { own_activities(agent) }
}

fn own_activities(agent: &Agent) -> &[Name] {
    agent.duty.entry(&agent.config).map_or(&agent.profile().activities.0, |entry| entry.activity.as_slice())
}

/// Whether it walks a route or passes the time with objects when no alarm is on, and so has no post to keep.
pub(crate) fn is_roaming(agent: &Agent) -> bool {
    let entry = agent.duty.entry(&agent.config);
    let has_route = entry.map_or(agent.config.route.is_some(), |entry| entry.route.is_some());
    agent.can_move() && (has_route || !own_activities(agent).is_empty() || entry.is_some_and(|it| it.is_asleep))
}

pub(crate) fn has_routine_activity(agent: &Agent) -> bool {
    agent.duty.entry(&agent.config).is_some_and(|entry| entry.activity.is_some())
}

/// Whether its routine has it sleep now.
pub(super) fn is_bedtime(agent: &Agent) -> bool {
    agent.duty.entry(&agent.config).is_some_and(|entry| entry.is_asleep) && !agent.duty.is_called_out()
}

/// It sleeps once it is using its bed, or with no activity once it stands at its post.
pub(super) fn is_asleep(agent: &Agent) -> bool {
    is_bedtime(agent)
        && agent.state() == State::Idle
        && match has_routine_activity(agent) {
            true => agent.interaction.is_for(Purpose::Activity) && agent.interaction.is_using(),
            false => !agent.locomotion.is_travelling() && !agent.interaction.is_busy() && is_at_post(agent),
        }
}

fn is_at_post(agent: &Agent) -> bool {
    !agent.can_move() || agent.home().is_some_and(|home| agent.distance_to(home) <= AT_POST)
}

/// Until when it waits for someone who is coming from a place.
pub(super) fn patient_until(agent: &Agent, from: Option<Vec3>) -> f64 {
    let profile = agent.profile();
    let walk = from.map_or(0.0, |from| DETOUR_FACTOR * agent.distance_to(from) / profile.patrol_speed.max(0.5));
    agent.now + f64::from(profile.patience + walk)
}

/// Takes up the entry for the time of day, once any relief has come or been given up on.
pub(super) fn follow_routine(agent: &mut Agent, time: f32) {
    let Some(routine) = &agent.config.routine else { return };
    let due = routine.index_at(time);
    let is_check_due = is_due(agent.duty.next_check, agent.now);
    if is_check_due {
        agent.duty.next_check = agent.now + CLOCK_INTERVAL;
    }
    let steps_up = agent.duty.steps_up_at.take_if(|time| is_due(*time, agent.now)).is_some();
    if steps_up && agent.state() == State::Idle && !agent.interaction.is_busy() && !agent.locomotion.is_travelling() {
        decision::restart_state(agent);
    }
    let Some(routine) = &agent.config.routine else { return };
    if due == agent.duty.entry {
        agent.duty.waits_until = None;
        return;
    }
    let entry = agent.duty.entry(&agent.config).filter(|entry| entry.waits_for_relief);
    let post = entry.and_then(|entry| Some(entry.post?.0)).filter(|&post| routine.post_at(time) != Some(post));
    if post.is_none() || agent.state() != State::Idle || !agent.can_move() {
        return take_up(agent, due);
    }
    match agent.duty.waits_until {
        None => agent.duty.waits_until = Some(patient_until(agent, agent.duty.relief.map(|relief| relief.from))),
        Some(until) if is_due(until, agent.now) => {
            let relief = agent.duty.relief;
            take_up(agent, due);
            if let Some(relief) = relief {
                stimuli::miss_ally(agent, relief.from);
            }
            return;
        }
        Some(_) if !is_check_due => return,
        Some(_) => {}
    }
    agent.outbox.request(Request::Object(ObjectRequest::CheckRelief));
}

/// After an edit of its routine, drops an entry that is no longer the one that it took up.
pub(super) fn review_routine(agent: &mut Agent, old: Option<&Routine>) {
    let outline = |entry: &RoutineEntry| {
        (
            entry.period,
            entry.post.map(|(marker, _)| marker),
            entry.activity.clone(),
            entry.is_asleep,
            entry.waits_for_relief,
        )
    };
    let old = old.zip(agent.duty.entry).and_then(|(routine, index)| routine.entries.get(index));
    if old.map(outline) != agent.duty.entry(&agent.config).map(outline) {
        take_up(agent, None);
    }
}

/// Learns who its relief is. If it is waiting already, that one is on its way, and gets more time.
pub(super) fn expect_relief(agent: &mut Agent, relief: Relief) {
    agent.duty.relief = Some(relief);
    agent.duty.waits_until = agent.duty.waits_until.map(|_| patient_until(agent, Some(relief.from)));
}

/// It has relieved another agent, who is now leaving.
pub(super) fn take_over_post(agent: &mut Agent) {
    agent.duty.steps_up_at = Some(agent.now + HANDOVER_TIME);
}

/// Its relief has come, or none is due.
pub(super) fn relieve(agent: &mut Agent, time: f32, has_relief_come: bool) {
    if has_relief_come {
        agent.outbox.bark(Bark::Relieved);
    }
    take_up(agent, agent.config.routine.as_ref().and_then(|routine| routine.index_at(time)));
}

fn take_up(agent: &mut Agent, entry: Option<usize>) {
    change(agent, |duty| {
        duty.entry = entry;
        duty.relief = None;
        duty.waits_until = None;
    });
    if agent.duty.entry(&agent.config).is_some_and(|entry| entry.waits_for_relief && entry.post.is_some()) {
        agent.outbox.request(Request::Object(ObjectRequest::FindRelief));
    }
    leave_activity(agent);
}

/// Takes an alarm's orders, or with none goes back to its own duties.
pub(super) fn take_orders(agent: &mut Agent, orders: Option<Box<AlarmOrders>>) {
    chores::drop_known_report(agent);
    let was_called_out = agent.duty.is_called_out();
    change(agent, |duty| duty.orders = orders);
    if agent.duty.is_called_out() != was_called_out {
        leave_activity(agent);
    }
}

/// A night's sleep has no end of its own, and so counts as completed.
fn leave_activity(agent: &mut Agent) {
    match agent.interaction.ends_at() {
        _ if !agent.interaction.is_for(Purpose::Activity) => {}
        Some(f64::MAX) if !agent.duty.is_called_out() => interaction::finish_early(agent),
        _ => interaction::cancel(agent),
    }
    agent.chores.hurry();
}

fn change(agent: &mut Agent, edit: impl FnOnce(&mut Duty)) {
    let old = RouteInForce::of(agent);
    edit(&mut agent.duty);
    old.note_change(agent);
    keys::publish(agent);
}

/// An agent's route before a change.
pub(super) struct RouteInForce {
    route: Option<Arc<Route>>,
    is_walkable: bool,
}

impl RouteInForce {
    pub fn of(agent: &Agent) -> Self {
        Self { route: agent.route().cloned(), is_walkable: agent.walkable_route().is_some() }
    }

    /// Starts the agent on its route afresh, if that is no longer this one.
    pub fn note_change(self, agent: &mut Agent) {
        let new = Self::of(agent);
        let outline = |it: &Self| (it.route.as_ref().map(|it| (it.id, it.mode, it.stops.len())), it.is_walkable);
        let is_another = outline(&self) != outline(&new);
        if is_another {
            agent.patrol = PatrolProgress::default();
            agent.machine.raise(Fact::RouteChanged);
        }
        // A route that only moves must not cut short the wait at a stop.
        let has_moved_under_agent =
            agent.locomotion.has_task_move() && !agent.interaction.is_busy() && self.route != new.route;
        if agent.state() == State::Patrol && (is_another || has_moved_under_agent) {
            decision::restart_state(agent);
        }
    }
}

/// Moves the posts of its routine along with the level. Their markers send no notification.
pub(super) fn shift(agent: &mut Agent, shift: &Shift) {
    shift.apply(agent.duty.relief.iter_mut().map(|relief| &mut relief.from));
    let entries = agent.config.routine.iter_mut().flat_map(|routine| &mut Arc::make_mut(routine).entries);
    for (_, post) in entries.filter_map(|entry| entry.post.as_mut()) {
        shift.apply_to_pose(post);
    }
}

crate::save::persist! {
    Duty as Duty { entry, relief, waits_until, steps_up_at, next_check, orders }
    Relief as Relief { body, from }
    AlarmOrders as AlarmOrders { alarm, phase, wariness, route_id } - unsaved { route }
}
