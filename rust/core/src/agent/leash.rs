//! The leash, which keeps an agent near its leader, route or post.

use glam::Vec3;

use super::Agent;

/// Where the body stands while Idle: at the end of a finished route, or else at home.
pub(crate) fn post_position(agent: &Agent) -> Vec3 {
    match agent.walkable_route() {
        Some(route) if agent.patrol.is_finished() => route.stops[agent.patrol.next()].position,
        _ => agent.home().unwrap_or(agent.pose.position),
    }
}

/// How far a place is from the leader, from the route, or from the post.
pub(super) fn distance(agent: &Agent, place: Vec3) -> f32 {
    if let Some(leader) = agent.social().follower().and_then(|follower| follower.leader_place()) {
        return leader.distance(place);
    }
    match agent.walkable_route() {
        Some(route) if !agent.patrol.is_finished() => route.distance_to(place),
        _ => post_position(agent).distance(place),
    }
}

pub(crate) fn is_beyond(agent: &Agent, place: Vec3) -> bool {
    let range = agent.profile().leash_range;
    range > 0.0 && distance(agent, place) > range
}

/// Whether the agent reacts to a disturbance at a place. Once the leash has turned it back it ignores what lies
/// beyond, or it would run out again at once.
pub(super) fn allows(agent: &Agent, place: Vec3) -> bool {
    let range = agent.profile().leash_range;
    !agent.targeting.is_leashed(agent.now) || range == 0.0 || distance(agent, place) <= 0.9 * range
}
