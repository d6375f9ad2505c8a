//! `Reload`.

use crate::agent::Agent;
use crate::agent::event::AgentSignal;
use crate::agent::nodes::node_classes;
use crate::behavior::tree::{Branch, Outcome, Status, Task};

node_classes! {
    Task:
    /// Takes the profile's `reload_time` if too little of its `magazine_size` is left for a burst, and succeeds.
    Reload {} => |_| Ok(Branch::task(Reload));
}

#[derive(Debug)]
struct Reload;

impl Task<Agent> for Reload {
    /// When it ends.
    type State = f64;

    fn enter(&self, agent: &mut Agent) -> f64 {
        let (profile, fired) = (&agent.config.profile, agent.combat.shots_fired());
        let is_low = fired > 0 && fired.saturating_add(profile.burst_shots.max(1)) > profile.magazine_size;
        if !is_low || profile.magazine_size == 0 {
            return agent.now;
        }
        agent.combat.begin_reload();
        agent.now + f64::from(profile.reload_time)
    }

    fn tick(&self, ends_at: &mut f64, agent: &mut Agent) -> Status {
        Status::until(*ends_at, agent.now)
    }

    fn exit(&self, _: &f64, agent: &mut Agent, outcome: Outcome) {
        if agent.combat.end_reload(outcome == Outcome::Success) {
            agent.emit(AgentSignal::Reloaded);
        }
    }
}
