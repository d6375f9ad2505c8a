//! `Heal`.

use crate::agent::Agent;
use crate::agent::event::AgentSignal;
use crate::agent::nodes::{Compiled, node_classes};
use crate::base::is_due;
use crate::behavior::tree::{Branch, Outcome, Status, Task, task_state};
use crate::behavior::{NodeSource, Operand};

/// The seconds between two gains.
const INTERVAL: f64 = 0.25;

node_classes! {
    Task:
    /// Has the agent emit `heal_requested` bit by bit, and succeeds. A `WaryHealth` on the body takes it.
    Heal {
        /// How much in all, as a share of full health.
        amount: Share = 0.5;
        /// A key to read `amount` from.
        amount_key: NumberKey = "";
        /// How long that takes.
        duration: Seconds = 3.0;
        /// A key to read `duration` from.
        duration_key: NumberKey = "";
    } => compile;
}

#[derive(Debug)]
struct Heal {
    amount: Operand,
    duration: Operand,
}

task_state! {
    struct HealState {
        began_at: f64,
        /// The share of the amount that has been healed.
        done: f32,
    }
}

fn compile(node: &NodeSource) -> Compiled {
    Ok(Branch::task(Heal { amount: node.operand("amount")?, duration: node.operand("duration")? }))
}

impl Task<Agent> for Heal {
    type State = HealState;

    fn enter(&self, agent: &mut Agent) -> HealState {
        agent.combat.begin_healing();
        HealState { began_at: agent.now, done: 0.0 }
    }

    fn tick(&self, state: &mut HealState, agent: &mut Agent) -> Status {
        let duration = self.duration.number(agent);
        let ends_at = state.began_at + f64::from(duration);
        // A gain changes a key, which may wake the tree, so only whole intervals count.
        let nearest = ((agent.now - state.began_at) / INTERVAL).round() * INTERVAL;
        let spent = if is_due(state.began_at + nearest, agent.now) { nearest } else { nearest - INTERVAL };
        let done = if is_due(ends_at, agent.now) { 1.0 } else { spent as f32 / duration };
        let gain = self.amount.number(agent) * (done - state.done);
        state.done = done;
        if gain > 0.0 {
            agent.emit(AgentSignal::HealRequested(gain));
        }
        if done < 1.0 { Status::Running(ends_at.min(state.began_at + spent + INTERVAL)) } else { Status::SUCCESS }
    }

    fn exit(&self, _: &HealState, agent: &mut Agent, _: Outcome) {
        agent.combat.end_healing();
    }
}
