//! `Wait`.

use crate::agent::nodes::{Compiled, node_classes};
use crate::agent::{Agent, trees};
use crate::behavior::tree::{Branch, Status, Task};
use crate::behavior::{NodeSource, Operand};

node_classes! {
    Task:
    /// Succeeds after a time.
    Wait {
        /// How long.
        duration: Seconds = 1.0;
        /// A key to read `duration` from.
        duration_key: NumberKey = "";
        /// The most that is added at random.
        extra: Seconds = 0.0;
    } => compile;
}

#[derive(Debug)]
pub(in crate::agent) struct Wait {
    duration: Operand,
    extra: f32,
}

fn compile(node: &NodeSource) -> Compiled {
    Ok(Branch::task(Wait { duration: node.operand("duration")?, extra: node.number("extra") }))
}

impl Wait {
    /// A wait that is part of another node.
    pub fn branch(duration: Operand) -> Branch<Agent> {
        Branch::task(Self { duration, extra: 0.0 })
    }
}

impl Task<Agent> for Wait {
    /// When it ends.
    type State = f64;

    fn enter(&self, agent: &mut Agent) -> f64 {
        let extra = if self.extra > 0.0 { self.extra * agent.random.fraction() } else { 0.0 };
        let now = trees::running_clock(agent);
        let ends_at = now + f64::from(self.duration.number(agent) + extra);
        agent.locomotion.following_mut().pause(ends_at - now, agent.now);
        ends_at
    }

    fn tick(&self, ends_at: &mut f64, agent: &mut Agent) -> Status {
        Status::until(*ends_at, trees::running_clock(agent))
    }
}
