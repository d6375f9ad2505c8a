//! `Patrol`, which is a small tree of simpler tasks.

use super::wait::Wait;
use crate::agent::event::{AgentSignal, EngineWork, Warning};
use crate::agent::interaction::{Purpose, UseStage};
use crate::agent::nodes::{Compiled, node_classes};
use crate::agent::smart_object::AlarmPhase;
use crate::agent::{Agent, interaction, movement};
use crate::behavior::tree::{Branch, Outcome, Status, Task};
use crate::behavior::{NodeSource, Operand};
use crate::config::variant::PatrolStyle;
use crate::locomotion::patrol::Stop;
use crate::locomotion::{MoveId, MoveResult, MoveStatus};

node_classes! {
    Task:
    /// Walks the agent's route. It fails when there is none, or it is finished.
    Patrol {} => compile;
}

fn compile(_: &NodeSource) -> Compiled {
    let visit = Branch::sequence([Branch::task(GoToStop), Branch::task(WaitAtStop)]);
    let visit_or_pause = Branch::selector([visit, Wait::branch(Operand::constant(1))]);
    Ok(Branch::sequence([Branch::task(HasStopsLeft), visit_or_pause]).repeated())
}

/// The last stop reached or skipped.
pub(super) fn last_stop(agent: &Agent) -> Option<&Stop> {
    agent.walkable_route()?.stops.get(agent.patrol.last()?)
}

#[derive(Debug)]
struct HasStopsLeft;

impl Task<Agent> for HasStopsLeft {
    type State = ();

    fn tick(&self, (): &mut (), agent: &mut Agent) -> Status {
        Status::of(agent.has_stops_left())
    }
}

#[derive(Debug)]
struct GoToStop;

impl Task<Agent> for GoToStop {
    type State = MoveId;

    fn enter(&self, agent: &mut Agent) -> MoveId {
        let Some(route) = agent.duty.route(&agent.config) else { return MoveId::default() };
        let feet = agent.feet();
        agent.locomotion.start_move_along(|via| agent.patrol.begin_leg(route, feet, via))
    }

    fn tick(&self, id: &mut MoveId, agent: &mut Agent) -> Status {
        agent.locomotion.move_status(*id).for_task()
    }

    /// A stop that cannot be reached is skipped.
    fn exit(&self, id: &MoveId, agent: &mut Agent, outcome: Outcome) {
        let (status, stop) = (agent.locomotion.move_status(*id), agent.patrol.next());
        agent.locomotion.release_move(*id);
        match status {
            _ if outcome == Outcome::Aborted => return agent.patrol.leave_route(),
            MoveStatus::Ended(MoveResult::Arrived) => agent.emit(AgentSignal::StopReached(stop)),
            // An alarm may have locked a door on the way.
            MoveStatus::Ended(MoveResult::Unreachable) if agent.duty.alarm_phase() != AlarmPhase::Calm => {}
            MoveStatus::Ended(MoveResult::Unreachable) => agent.emit(Warning::StopUnreachable(stop)),
            MoveStatus::Ended(MoveResult::Stuck) => agent.emit(Warning::StopBlocked(stop, agent.feet())),
            _ => return agent.patrol.leave_route(),
        }
        if let Some(route) = agent.duty.route(&agent.config) {
            agent.patrol.advance(route, &mut agent.random);
        }
    }
}

/// Uses the stop's smart object. With none, or if that is taken, it waits.
#[derive(Debug)]
struct WaitAtStop;

impl Task<Agent> for WaitAtStop {
    /// When the wait ends.
    type State = f64;

    fn enter(&self, agent: &mut Agent) -> f64 {
        let Some(object) = last_stop(agent).and_then(|stop| stop.object) else { return begin_wait(agent) };
        interaction::ask(agent, Purpose::PatrolStop, Some(object), true);
        agent.now
    }

    fn tick(&self, ends_at: &mut f64, agent: &mut Agent) -> Status {
        if agent.interaction.is_for(Purpose::PatrolStop) {
            if agent.interaction.is_busy() {
                return Status::ASLEEP;
            }
            if agent.interaction.stage() == UseStage::Failed {
                *ends_at = begin_wait(agent);
            }
            interaction::end(agent, Purpose::PatrolStop);
        }
        Status::until(*ends_at, agent.now)
    }

    fn exit(&self, _: &f64, agent: &mut Agent, outcome: Outcome) {
        interaction::end(agent, Purpose::PatrolStop);
        if outcome == Outcome::Aborted {
            agent.patrol.leave_route();
        }
        if last_stop(agent).is_none_or(|stop| stop.animation.is_some()) {
            agent.emit(EngineWork::Animate(None));
        }
    }
}

/// Returns when the wait ends.
fn begin_wait(agent: &mut Agent) -> f64 {
    let Some(&Stop { wait, look, ref animation, .. }) = last_stop(agent) else { return agent.now };
    if animation.is_some() {
        agent.emit(EngineWork::Animate(animation.clone()));
    }
    movement::turn_to(agent, look);
    let is_random = agent.config.style.patrol == PatrolStyle::Random;
    agent.now + f64::from(if is_random { 2.0 * wait * agent.random.fraction() } else { wait })
}
