//! `TellGuard`, `Escape` and `Cower`.

use glam::Vec3;

use crate::agent::nodes::node_classes;
use crate::agent::social::civilian;
use crate::agent::{Agent, movement, posture};
use crate::base::geometry::bearing;
use crate::behavior::tree::{Branch, Outcome, Status, Task, task_state};
use crate::locomotion::{MoveId, MoveRequest, MoveResult, MoveStatus};

/// New trouble within this share of `flee_distance` puts a cowering agent to flight again.
const TOO_NEAR: f32 = 0.6;

node_classes! {
    Task:
    /// Runs to the nearest guard within the profile's `report_range`, and tells of a crime or a body. It fails with nothing to tell, or no guard free.
    TellGuard {} => |_| Ok(Branch::task(TellGuard));

    /// Runs out of sight of the trouble, and `flee_distance` from it by the way that one walks. A crowd spreads out beyond the doors.
    Escape {} => |_| Ok(Branch::task(Escape));

    /// Waits for the profile's `panic_time` to pass, in a crouch if the agent is panicking. It fails if new trouble comes near.
    Cower {} => |_| Ok(Branch::task(Cower));
}

#[derive(Debug)]
struct TellGuard;

task_state! {
    struct ReportState {
        has_news: bool,
        id: MoveId,
    }
}

impl Task<Agent> for TellGuard {
    type State = ReportState;

    fn enter(&self, agent: &mut Agent) -> ReportState {
        let has_news = agent.social().civilian().news().is_some();
        if has_news {
            civilian::want_guard(agent, true);
        }
        ReportState { has_news, id: MoveId::default() }
    }

    fn tick(&self, state: &mut ReportState, agent: &mut Agent) -> Status {
        let civilian = agent.social().civilian();
        if civilian.news().is_none() || !civilian.wants_guard() {
            return Status::of(state.has_news && civilian.news().is_none());
        }
        let Some((_, goal)) = civilian.guard() else {
            agent.locomotion.release_move(state.id);
            return Status::ASLEEP;
        };
        match agent.locomotion.move_status(state.id) {
            MoveStatus::UnderWay => agent.locomotion.redirect_move(goal, None),
            MoveStatus::None | MoveStatus::Ended(MoveResult::Arrived) => {
                let request = MoveRequest { goal, within: agent.config.arms_length(), ..MoveRequest::default() };
                state.id = movement::start_move(agent, request);
            }
            MoveStatus::Ended(_) => civilian::avoid_guard(agent),
        }
        if agent.can_move() { Status::ASLEEP } else { Status::FAILURE }
    }

    fn exit(&self, state: &ReportState, agent: &mut Agent, _: Outcome) {
        agent.locomotion.release_move(state.id);
        if state.has_news {
            civilian::want_guard(agent, false);
        }
    }
}

#[derive(Debug)]
struct Escape;

task_state! {
    struct EscapeState {
        threat: Vec3,
        id: MoveId,
    }
}

impl Task<Agent> for Escape {
    type State = EscapeState;

    fn enter(&self, agent: &mut Agent) -> EscapeState {
        civilian::want_refuge(agent, true);
        EscapeState { threat: civilian::threat(agent), id: MoveId::default() }
    }

    fn tick(&self, state: &mut EscapeState, agent: &mut Agent) -> Status {
        // It keeps running while it waits for a new refuge.
        if agent.social().civilian().fright().is_some_and(|fright| fright.place != state.threat) {
            *state = EscapeState { id: state.id, ..self.enter(agent) };
        }
        let civilian = agent.social().civilian();
        match civilian.refuge() {
            _ if civilian.wants_refuge() => return Status::ASLEEP,
            Some(goal) => {
                civilian::want_refuge(agent, false);
                let request = MoveRequest { goal, within: agent.config.arms_length(), ..MoveRequest::default() };
                state.id = movement::start_move(agent, request);
            }
            None => {}
        }
        agent.locomotion.move_status(state.id).for_task()
    }

    fn exit(&self, state: &EscapeState, agent: &mut Agent, _: Outcome) {
        agent.locomotion.release_move(state.id);
        civilian::want_refuge(agent, false);
    }
}

#[derive(Debug)]
struct Cower;

task_state! {
    struct CowerState {
        threat: Vec3,
        /// For an agent that has no fright to say.
        ends_at: f64,
    }
}

impl Task<Agent> for Cower {
    type State = CowerState;

    fn enter(&self, agent: &mut Agent) -> CowerState {
        let threat = civilian::threat(agent);
        movement::turn_to(agent, bearing(agent.pose.position, threat));
        CowerState { threat, ends_at: agent.now + f64::from(agent.profile().panic_time) }
    }

    fn tick(&self, state: &mut CowerState, agent: &mut Agent) -> Status {
        let fright = agent.social().civilian().fright();
        let is_too_near = |place| agent.distance_to(place) < TOO_NEAR * agent.profile().flee_distance;
        if fright.is_some_and(|fright| fright.place != state.threat && is_too_near(fright.place)) {
            return Status::FAILURE;
        }
        if fright.is_none_or(|fright| fright.is_panic) {
            posture::cower(agent);
        }
        Status::until(fright.map_or(state.ends_at, |fright| fright.until), agent.now)
    }

    fn exit(&self, _: &CowerState, agent: &mut Agent, _: Outcome) {
        posture::stand(agent, false);
    }
}
