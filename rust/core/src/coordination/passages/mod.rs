//! Works doors, ladders and lifts for the bodies that ask for them.

mod doors;
mod ladders;
mod lifts;
mod proxies;

use std::collections::BTreeMap;

use glam::Vec3;
pub(crate) use lifts::advance as advance_lift;

use crate::base::{AgentKey, ObjectId};
use crate::locomotion::{Applicant, NavRequest, Rider, Turn};
use crate::nav::passages::{Passage, PassageKind, PassageState};
use crate::world::{Agents, Crowd, Targets};
use crate::world_queries::WorldQueries;

/// A body is told to go once it is this near, so that one who is far off does not hold up the others.
pub(crate) const CALL_DISTANCE: f32 = 3.0;
/// The next is told to go when the last is this far along.
const HEADWAY: f32 = 1.2;
/// How far back the first in a queue waits: while it is next, and while others will come out there.
const STAND_OFFS: [f32; 2] = [1.0, 2.2];
/// How much further back each of the others waits.
const QUEUE_SPACING: f32 = 0.8;

/// What bodies have asked of one passage in this tick.
#[derive(Debug, Default)]
pub(crate) struct Demand {
    /// Those who have a door on their path, each with whether it is near enough to open it.
    passers: Vec<(AgentKey, bool)>,
    /// Nearest first, which is the order in which they stand.
    applicants: Vec<(AgentKey, Applicant)>,
    riders: Vec<(AgentKey, Rider)>,
}

/// What a passage reads and changes of its world.
pub(crate) struct PassageScene<'a> {
    pub agents: &'a mut Agents,
    pub crowd: &'a Crowd,
    pub targets: &'a Targets,
    pub world: &'a mut dyn WorldQueries,
    pub delta: f32,
}

impl PassageScene<'_> {
    /// Has an agent step in a level direction in its next tick.
    fn ask_to_retreat(&mut self, key: AgentKey, direction: Vec3) {
        if self.agents.is_running(key) {
            let (agent, schedule) = self.agents.entry(key);
            agent.locomotion_mut().retreat(direction);
            schedule.motion_mut().is_moving = true;
            schedule.motion_mut().extrapolated_ticks = 0;
        }
    }
}

/// Sorts requests by their passages.
pub(crate) fn gather(requests: &[(AgentKey, NavRequest)]) -> BTreeMap<ObjectId, Demand> {
    let mut demands = BTreeMap::<_, Demand>::new();
    for &(key, ref request) in requests {
        match *request {
            NavRequest::Door { door, is_near } => demands.entry(door).or_default().passers.push((key, is_near)),
            NavRequest::Queue(link, applicant) => demands.entry(link).or_default().applicants.push((key, applicant)),
            NavRequest::Ride(link, rider) => demands.entry(link).or_default().riders.push((key, rider)),
            NavRequest::Solid(_) => {}
        }
    }
    for demand in demands.values_mut() {
        demand.applicants.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance).then(a.0.cmp(&b.0)));
    }
    demands
}

/// Whether a passage has anything to do though nobody asks for it.
pub(crate) fn is_active(Passage { state, .. }: &Passage) -> bool {
    state.position != state.target || state.closes_itself || state.blocked_time > 0.0 || !state.riders.is_empty()
}

/// One tick of a passage. Returns its new state.
pub(crate) fn operate(passage: &Passage, demand: &Demand, scene: &mut PassageScene) -> PassageState {
    let mut state = passage.state.clone();
    if passage.is_proxy {
        proxies::operate(passage, &mut state, demand, scene);
        return state;
    }
    match &passage.kind {
        PassageKind::Door(door) => {
            doors::operate(door, &mut state, demand, scene);
            state.is_held = state.position == passage.state.position && state.position != state.target;
        }
        PassageKind::Ladder(ladder) => ladders::operate(ladder, demand, scene),
        PassageKind::Lift(lift) => lifts::operate(lift, &mut state, demand, scene),
    }
    let bodies =
        demand.riders.iter().filter_map(|(key, rider)| Some((scene.agents[*key].config().body?, rider.is_forward)));
    state.riders = bodies.collect();
    state.riders.sort_unstable();
    state
}

impl Demand {
    /// The body that has been told to go, and has yet to get on.
    fn called(&self) -> Option<(AgentKey, Applicant)> {
        self.applicants.iter().copied().find(|(_, applicant)| applicant.place.is_some())
    }

    /// The nearest body that wants to go one way, if it is near enough to be told to.
    fn next(&self, is_forward: bool) -> Option<AgentKey> {
        let first = self.applicants.iter().find(|(_, applicant)| applicant.is_forward == is_forward);
        first.filter(|(_, applicant)| applicant.distance <= CALL_DISTANCE).map(|&(key, _)| key)
    }

    /// The longest that anyone has waited to go one way.
    fn longest_wait(&self, is_forward: bool) -> Option<f32> {
        self.applicants.iter().filter(|(_, it)| it.is_forward == is_forward).map(|(_, it)| it.waited).reduce(f32::max)
    }

    /// Tells one body to go, and the others where to wait. The queue that is not `served` leaves room to get off.
    fn answer(&self, going: Option<(AgentKey, u32)>, served: Option<bool>, agents: &mut Agents) {
        let mut ranks = [0.0, 0.0];
        for &(key, Applicant { is_forward, .. }) in &self.applicants {
            let rank = &mut ranks[usize::from(is_forward)];
            let turn = match going {
                Some((chosen, place)) if chosen == key => Turn::Go(place),
                _ => {
                    *rank += 1.0;
                    Turn::Wait(STAND_OFFS[usize::from(served != Some(is_forward))] + QUEUE_SPACING * (*rank - 1.0))
                }
            };
            agents[key].locomotion_mut().take_turn(turn);
        }
    }
}
