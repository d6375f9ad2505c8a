//! `LookAround`.

use crate::agent::nodes::node_classes;
use crate::agent::{Agent, movement};
use crate::base::is_due;
use crate::behavior::Operand;
use crate::behavior::tree::{Branch, Status, Task};

/// Where the body turns to, in order, in radians from where it began.
const TURNS: [f32; 3] = [1.3, -1.3, 0.0];

node_classes! {
    Task:
    /// Looks left, right and ahead again, and succeeds.
    LookAround {
        /// How long that takes.
        duration: Seconds = 3.0;
        /// A key to read `duration` from.
        duration_key: NumberKey = "";
    } => |node| Ok(Branch::task(LookAround { duration: node.operand("duration")? }));
}

#[derive(Debug)]
pub(super) struct LookAround {
    pub duration: Operand,
}

impl Task<Agent> for LookAround {
    /// When it began.
    type State = f64;

    fn enter(&self, agent: &mut Agent) -> f64 {
        movement::begin_glancing(agent);
        agent.memory.remove_points_near(agent.pose.position);
        agent.now
    }

    fn tick(&self, began_at: &mut f64, agent: &mut Agent) -> Status {
        let each = f64::from(self.duration.number(agent)) / TURNS.len() as f64;
        let ends_at = |turn: usize| *began_at + each * (turn + 1) as f64;
        let Some(turn) = (0..TURNS.len()).find(|&turn| !is_due(ends_at(turn), agent.now)) else {
            return Status::SUCCESS;
        };
        movement::glance(agent, TURNS[turn]);
        Status::Running(ends_at(turn))
    }
}
