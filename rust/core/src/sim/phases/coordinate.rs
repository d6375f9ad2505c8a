//! Serves the requests in agents' outboxes.

use crate::agent::outbox::Request;
use crate::base::AgentKey;
use crate::coordination::{Coordination, QueryScene};
use crate::nav::NavMap;
use crate::perception::Volumes;
use crate::world::{Agents, Crowd, Output, Targets, Tick};
use crate::world_queries::WorldQueries;

/// Carries the thinkers' calls to their allies.
pub(crate) fn call_allies(
    tick: &Tick,
    thinkers: &[AgentKey],
    coordination: &mut Coordination,
    agents: &mut Agents,
    crowd: &mut Crowd,
    targets: &Targets,
) {
    for &key in thinkers {
        coordination.serve(key, |request| matches!(request, Request::CallAllies(_)), tick, agents, crowd, targets);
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
    if !queries.is_empty() && !matches!(tick.nav.map, NavMap::Pending) {
        crowd.index();
        queries.run(QueryScene { tick, crowd, targets, volumes }, reserved_rays, agents, reservations, world, output);
    }
}
