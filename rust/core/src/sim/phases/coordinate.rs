//! Serves the requests in agents' outboxes.

use super::ActiveAgents;
use crate::agent::outbox::Request;
use crate::base::AgentKey;
use crate::coordination::{Coordination, QueryScene};
use crate::perception::Volumes;
use crate::world::{Agents, Crowd, EvidenceSet, Output, Targets, Tick};
use crate::world_queries::WorldQueries;

/// Grants or refuses attack tokens. A tree goes on with the answer at once, and so may write shared keys.
pub(crate) fn grant_tokens(
    tick: &Tick,
    active: &mut ActiveAgents,
    coordination: &mut Coordination,
    agents: &mut Agents,
    crowd: &mut Crowd,
    targets: &Targets,
    evidence: &mut EvidenceSet,
) {
    for &key in &active.requesters {
        let is_wanted = |request: &Request| matches!(request, Request::AttackToken(_) | Request::ShareKey { .. });
        coordination.serve(key, is_wanted, tick, agents, crowd, targets, evidence);
        let (agent, schedule) = agents.entry(key);
        active.movers.extend(super::think::reschedule(agent, schedule, tick.now).then_some(key));
    }
}

/// Serves all other requests, in the order of the agents.
pub(crate) fn serve_requests(
    tick: &Tick,
    requesters: &[AgentKey],
    coordination: &mut Coordination,
    agents: &mut Agents,
    crowd: &mut Crowd,
    targets: &Targets,
    evidence: &mut EvidenceSet,
    output: &mut Output,
) {
    for &key in requesters {
        coordination.serve(key, |_| true, tick, agents, crowd, targets, evidence);
        output.with_events.extend(agents[key].has_events().then_some(key));
    }
}

/// Works on the queued environment queries, with at least `reserved_rays`.
pub(crate) fn answer_queries(
    tick: &Tick,
    reserved_rays: u32,
    coordination: &mut Coordination,
    agents: &mut Agents,
    crowd: &mut Crowd,
    targets: &Targets,
    volumes: &Volumes,
    world: &mut dyn WorldQueries,
    output: &mut Output,
) {
    let Coordination { queries, reservations, .. } = coordination;
    if !queries.is_empty() && !tick.nav.awaits_mesh() {
        crowd.index();
        queries.run(QueryScene { tick, crowd, targets, volumes }, reserved_rays, agents, reservations, world, output);
    }
}
