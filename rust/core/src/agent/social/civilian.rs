//! A civilian's fright, and the news that it has for a guard.

use glam::Vec3;

use super::{edit, hurry};
use crate::agent::bark::Bark;
use crate::agent::{Agent, attention};
use crate::base::{Changed, ObjectId, Shift};
use crate::behavior::chart::{Fact, State};

/// Trouble this near to what it is running from is the same trouble.
const SAME_TROUBLE: f32 = 4.0;
/// How many guards it tries to get to on one errand.
const MAX_TRIES: usize = 6;

/// What a civilian is running from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fright {
    pub place: Vec3,
    /// In a message, counted from then.
    pub until: f64,
    /// Whether it is violence, so that the fright spreads.
    pub is_panic: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Civilian {
    fright: Option<Fright>,
    /// The place of the trouble that it has yet to tell a guard of, and when it learnt of that.
    news: Option<(Vec3, f64)>,
    wants_guard: bool,
    guard: Option<(ObjectId, Vec3)>,
    /// Those that it could not get to on this errand.
    avoided_guards: Vec<ObjectId>,
    wants_refuge: bool,
    refuge: Option<Vec3>,
    changed: Changed,
}

impl Civilian {
    pub fn fright(&self) -> Option<Fright> {
        self.fright
    }

    pub fn is_panicking(&self) -> bool {
        self.fright.is_some_and(|fright| fright.is_panic)
    }

    pub fn news(&self) -> Option<(Vec3, f64)> {
        self.news
    }

    pub fn wants_guard(&self) -> bool {
        self.wants_guard
    }

    pub fn guard(&self) -> Option<(ObjectId, Vec3)> {
        self.guard
    }

    pub fn avoids(&self, guard: ObjectId) -> bool {
        self.avoided_guards.contains(&guard)
    }

    pub fn wants_refuge(&self) -> bool {
        self.wants_refuge
    }

    pub fn refuge(&self) -> Option<Vec3> {
        self.refuge
    }

    pub(super) fn is_asking(&self) -> bool {
        self.wants_guard || self.wants_refuge
    }

    /// With none, there is no guard to go to.
    pub(super) fn set_guard(&mut self, guard: Option<(ObjectId, Vec3)>) {
        self.wants_guard &= guard.is_some();
        self.guard = guard.filter(|_| self.wants_guard);
        self.changed.mark();
    }

    pub(super) fn set_refuge(&mut self, refuge: Option<Vec3>) {
        self.wants_refuge = false;
        self.refuge = refuge;
        self.changed.mark();
    }

    pub(super) fn drop_news(&mut self) {
        self.news = None;
        self.changed.mark();
    }

    pub(super) fn take_changed(&mut self) -> bool {
        self.changed.take()
    }

    pub(super) fn shift(&mut self, shift: &Shift) {
        shift.apply(self.fright.iter_mut().map(|fright| &mut fright.place).chain(&mut self.refuge));
        shift.apply(self.news.iter_mut().map(|(place, _)| place).chain(self.guard.iter_mut().map(|(_, place)| place)));
    }
}

/// Frightens a civilian with something that it has perceived itself. With `is_news`, it will want to tell a guard.
pub(in crate::agent) fn take_fright(agent: &mut Agent, place: Vec3, is_panic: bool, is_news: bool) {
    if is_news {
        edit(agent).civilian.news = Some((place, agent.now));
    }
    catch_fright(agent, Fright { place, until: f64::MAX, is_panic });
}

/// A fright that is caught from another ends no later than the other's, so a panic dies out.
pub(super) fn catch_fright(agent: &mut Agent, new: Fright) {
    let until = agent.now + new.until.min(agent.profile().panic_time.into());
    let civilian = &mut edit(agent).civilian;
    let old = civilian.fright.unwrap_or(Fright { until, ..new });
    let place = if old.place.distance(new.place) < SAME_TROUBLE { old.place } else { new.place };
    civilian.fright = Some(Fright { place, until: until.max(old.until), is_panic: old.is_panic || new.is_panic });
    if place != old.place || new.is_panic != old.is_panic {
        civilian.changed.mark();
    }
    attention::attend_to(agent, place);
    agent.machine.raise(Fact::Alarmed);
}

pub(super) fn prepare_for_state(agent: &mut Agent, old: State, new: State) {
    if new == State::Fleeing && agent.social().civilian.fright.is_none() {
        let place = agent.targeting.place().unwrap_or(agent.pose.position);
        take_fright(agent, place, true, agent.social().is_stripped);
    } else if old == State::Fleeing && new != State::Fleeing {
        edit(agent).civilian.fright = None;
        agent.awareness.clear();
    }
}

/// Starts or stops asking for a guard to run to.
pub(in crate::agent) fn want_guard(agent: &mut Agent, is_wanted: bool) {
    let civilian = &mut edit(agent).civilian;
    civilian.wants_guard = is_wanted;
    civilian.guard = None;
    civilian.avoided_guards.clear();
    edit(agent).dead_end = None;
    hurry(agent);
}

/// Gives up on the guard that it is running to, and asks for another.
pub(in crate::agent) fn avoid_guard(agent: &mut Agent) {
    let civilian = &mut edit(agent).civilian;
    civilian.avoided_guards.extend(civilian.guard.take().map(|(guard, _)| guard));
    civilian.wants_guard &= civilian.avoided_guards.len() < MAX_TRIES;
    civilian.changed.mark();
    edit(agent).dead_end = None;
}

/// Starts or stops asking for a place to run to.
pub(in crate::agent) fn want_refuge(agent: &mut Agent, is_wanted: bool) {
    let civilian = &mut edit(agent).civilian;
    civilian.wants_refuge = is_wanted;
    civilian.refuge = None;
    hurry(agent);
}

/// What it is running from: its fright, or else whatever it is investigating.
pub(crate) fn threat(agent: &Agent) -> Vec3 {
    let fright = agent.social().civilian.fright;
    fright.map(|fright| fright.place).or(agent.targeting.place()).unwrap_or(agent.pose.position)
}

pub(super) fn finish_report(agent: &mut Agent) {
    agent.outbox.bark(Bark::Reporting);
    edit(agent).civilian.drop_news();
}

crate::save::persist! {
    Civilian as Civilian { fright, news, wants_guard, guard, avoided_guards, wants_refuge, refuge } - unsaved { changed }
    Fright as Fright { place, until, is_panic }
}
