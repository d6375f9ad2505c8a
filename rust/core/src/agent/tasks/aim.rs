//! `Aim`.

use crate::agent::nodes::node_classes;
use crate::agent::{Agent, cover, engagement, movement, posture};
use crate::base::geometry::bearing;
use crate::base::is_due;
use crate::behavior::tree::{Branch, Status, Task};

/// How often it asks whether there is a line of fire.
const INTERVAL: f64 = 0.05;

node_classes! {
    Task:
    /// Stands up, turns to the target, and succeeds once it has a line of fire. If it gets none, it fails and gives up its cover.
    Aim {
        /// How long it waits for one.
        duration: Seconds = 1.0;
    } => |node| Ok(Branch::task(Aim { duration: node.number("duration") }));
}

#[derive(Debug)]
struct Aim {
    duration: f32,
}

impl Task<Agent> for Aim {
    /// When it gives up.
    type State = f64;

    fn enter(&self, agent: &mut Agent) -> f64 {
        posture::stand(agent, false);
        agent.now + f64::from(self.duration)
    }

    fn tick(&self, ends_at: &mut f64, agent: &mut Agent) -> Status {
        let Some(place) = agent.targeting.target_location() else { return Status::FAILURE };
        movement::turn_to(agent, bearing(agent.pose.position, place));
        if engagement::has_line_of_fire(agent) {
            Status::SUCCESS
        } else if is_due(*ends_at, agent.now) {
            cover::abandon(agent);
            Status::FAILURE
        } else {
            Status::Running(ends_at.min(agent.now + INTERVAL))
        }
    }
}
