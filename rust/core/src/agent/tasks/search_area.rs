//! `SearchArea`: with the squad if there is a map to search, and otherwise alone.

use std::sync::Arc;

use super::look_around::LookAround;
use crate::agent::interaction::Purpose;
use crate::agent::nodes::{Compiled, node_classes};
use crate::agent::search_progress::{Assignment, SearchStatus};
use crate::agent::{Agent, interaction, movement};
use crate::base::Pose;
use crate::base::geometry::{bearing, flat};
use crate::behavior::tree::{Branch, Check, NodeKind, Outcome, Status, Task, task_state};
use crate::behavior::{NodeSource, Operand};
use crate::blackboard::Key;
use crate::locomotion::{MoveId, MoveRequest, MoveStatus, Movement};
use crate::search::SearchLead;

/// For how many seconds one who stands guard looks each way.
const GLANCE_TIME: f64 = 1.5;
/// Where it looks, in turn, in radians from what it faces.
const GLANCES: [f32; 4] = [0.0, 0.7, 0.0, -0.7];
/// A search goes on for at most this many more seconds while it has hiding places left to open.
const MAX_OVERTIME: f64 = 30.0;

node_classes! {
    Task:
    /// Searches round a centre together with any squadmates who do, opens the hiding places there, and succeeds when time is up.
    SearchArea {
        /// The key that holds the centre.
        key: PlaceKey = "stimulus_location";
        /// How long.
        duration: Seconds = 10.0;
        /// A key to read `duration` from.
        duration_key: NumberKey = "";
        /// How far from the centre.
        radius: Metres = 8.0;
        /// A key to read `radius` from.
        radius_key: NumberKey = "";
    } => compile;
}

fn compile(node: &NodeSource) -> Compiled {
    let (centre, radius) = (node.key("key")?, node.operand("radius")?);
    let go = Branch::task(GoToSearchPoint { centre, radius: radius.clone() }).ignoring_failure();
    let alone = Branch::sequence([go, Branch::task(LookAround { duration: Operand::constant(1.5) })]).repeated();
    let either = Branch::selector([Branch::task(SearchWithSquad { centre, radius }), alone]);
    let limit = NodeKind::ExtendedTimeLimit(node.operand("duration")?, MAX_OVERTIME, Arc::new(HasHideoutsLeft));
    Ok(either.under(limit).ignoring_failure())
}

#[derive(Debug)]
struct HasHideoutsLeft;

impl Check<Agent> for HasHideoutsLeft {
    fn holds(&self, agent: &Agent) -> bool {
        matches!(agent.search.status(), SearchStatus::Joined(Assignment { order: Some(order), .. }) if order.has_hideouts_left)
    }
}

/// Does as its squad's search says, for ever. It fails if there is no ground to make a map of.
#[derive(Debug)]
struct SearchWithSquad {
    centre: Key,
    radius: Operand,
}

task_state! {
    struct SquadSearchState {
        began_at: f64,
        move_id: MoveId,
    }
}

impl Task<Agent> for SearchWithSquad {
    type State = SquadSearchState;

    fn enter(&self, agent: &mut Agent) -> Self::State {
        movement::begin_glancing(agent);
        let (velocity, age) = (agent.targeting.drift(), agent.targeting.place_age(agent.now));
        let lead = agent.place(self.centre).map(|centre| SearchLead {
            centre,
            radius: self.radius.number(agent),
            velocity,
            age,
        });
        agent.search.begin(lead, &mut agent.outbox);
        SquadSearchState { began_at: agent.now, move_id: MoveId::default() }
    }

    fn tick(&self, state: &mut Self::State, agent: &mut Agent) -> Status {
        let (order, is_begun, mut arrived_at) = match agent.search.status() {
            SearchStatus::None => return Status::FAILURE,
            SearchStatus::Joined(Assignment { order: Some(order), is_begun, arrived_at, .. }) => {
                (order, is_begun, arrived_at)
            }
            _ if agent.movement() == Movement::None => return glance_about(agent, state.began_at, 0),
            _ => return Status::ASLEEP,
        };
        if !is_begun {
            interaction::end(agent, Purpose::Search);
            if let Some(goal) = order.goal {
                let request = MoveRequest { goal, within: 0.6, ..MoveRequest::default() };
                state.move_id = agent.locomotion.start_move(request, agent.now);
            }
            if order.hideout.is_some() {
                interaction::ask(agent, Purpose::Search, order.hideout, true);
            }
        }
        let is_under_way = match order.hideout {
            Some(_) => agent.interaction.status(Purpose::Search) == Status::ASLEEP,
            None => agent.locomotion.move_status(state.move_id) == MoveStatus::UnderWay,
        };
        if arrived_at.is_none() && !is_under_way {
            arrived_at = Some(agent.now);
            let Pose { position, heading, .. } = agent.pose;
            let facing = order.face.and_then(|place| bearing(position, place)).unwrap_or(heading);
            agent.locomotion.facing_mut().set_glance_base(facing);
            agent.locomotion.release_move(state.move_id);
            agent.memory.remove_points_near(position);
        }
        agent.search.note_progress(arrived_at);
        arrived_at.map_or(Status::ASLEEP, |since| glance_about(agent, since, usize::from(order.face.is_none())))
    }

    fn exit(&self, state: &Self::State, agent: &mut Agent, _: Outcome) {
        interaction::end(agent, Purpose::Search);
        agent.search.leave();
        agent.search.clear_role();
        agent.locomotion.release_move(state.move_id);
    }
}

/// Looks each way in turn, starting with the `first`.
fn glance_about(agent: &mut Agent, since: f64, first: usize) -> Status {
    let turn = ((agent.now - since + 1e-4) / GLANCE_TIME) as usize;
    movement::glance(agent, GLANCES[turn.wrapping_add(first) % GLANCES.len()]);
    Status::Running(since + GLANCE_TIME * (turn as f64 + 1.0))
}

/// Goes the way that the target went, or to a remembered point, or anywhere in the radius.
#[derive(Debug)]
struct GoToSearchPoint {
    centre: Key,
    radius: Operand,
}

impl Task<Agent> for GoToSearchPoint {
    type State = MoveId;

    fn enter(&self, agent: &mut Agent) -> MoveId {
        let Some(centre) = agent.place(self.centre).filter(|_| agent.movement() != Movement::None) else {
            return MoveId::default();
        };
        let (radius, drift) = (self.radius.number(agent), flat(agent.targeting.take_drift()));
        agent.memory.remove_points_near(centre);
        let onward = (drift.length() > 0.5).then(|| centre + drift.normalize() * radius * 0.75);
        let Some(goal) = onward.or_else(|| agent.memory.points().find(|point| point.distance(centre) <= radius)) else {
            return agent.locomotion.start_wandering(centre, radius, agent.random.fork());
        };
        agent.memory.remove_points_near(goal);
        movement::start_move(agent, MoveRequest { goal, ..MoveRequest::default() })
    }

    fn tick(&self, id: &mut MoveId, agent: &mut Agent) -> Status {
        agent.locomotion.move_status(*id).for_task()
    }

    fn exit(&self, id: &MoveId, agent: &mut Agent, _: Outcome) {
        agent.locomotion.release_move(*id);
    }
}
