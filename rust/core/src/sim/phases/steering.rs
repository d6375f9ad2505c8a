//! Shows a body that is about to step the bodies round it.

use glam::Vec3;

use super::movement::conditions;
use crate::agent::{Agent, movement};
use crate::base::AgentKey;
use crate::locomotion::MoveContext;
use crate::nav::avoidance::{Intent, Neighbour, Neighbourhood};
use crate::world::{Agents, Crowd, NearBody, Tick};
use crate::world_queries::WorldQueries;

/// How many neighbours a body steers round.
const STEERING_NEIGHBOURS: usize = 6;
/// A body asks what those who stand within this gap are there for.
const INTENT_GAP: f32 = 0.5;
/// Added to the gap within which two bodies could touch, for what the engine does with their steps.
const CONTACT_SLACK: f32 = 0.05;

/// A body's turn to steer.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    /// The seconds from one to the next.
    pub interval: f32,
    pub is_due: bool,
}

/// Has a body steer if that is due. Fills `contacts` with those that its next step could reach, and counts them.
pub(super) fn avoid_neighbours(
    tick: &Tick,
    key: AgentKey,
    turn: Turn,
    found: &mut Vec<NearBody>,
    contacts: &mut [Neighbour],
    agents: &mut Agents,
    crowd: &Crowd,
    world: &mut dyn WorldQueries,
) -> usize {
    let (agent, schedule) = agents.entry(key);
    let (locomotion, body) = movement::split(agent, conditions(tick));
    let clear_speed = &mut schedule.motion_mut().clear_speed;
    let steers = locomotion.may_steer(&body) && (turn.is_due || locomotion.must_steer(&body));
    let speed = locomotion.top_speed(&body);
    if !locomotion.is_solid(&body) || speed == 0.0 {
        *clear_speed = 0.0;
        if !steers {
            return 0;
        }
    } else if !turn.is_due && !steers && speed <= *clear_speed {
        return 0;
    }
    // Of two bodies that could meet before their next turns, the faster finds the other within this, and warns it.
    let contact_reach = 2.0 * speed * turn.interval + CONTACT_SLACK;
    let reach = if steers { steering_reach(&body).max(contact_reach) } else { contact_reach };
    crowd.find_near(key, &body, reach, found);
    let touchable = &found[..found.partition_point(|&(gap, ..)| gap <= contact_reach)];
    *clear_speed = if touchable.is_empty() { speed } else { 0.0 };
    for &(_, other, _) in touchable {
        let motion = agents.schedule_mut(other).motion_mut();
        motion.clear_speed = 0.0;
        motion.extrapolated_ticks = 0;
    }
    if steers {
        steer(tick, key, turn.interval, found, agents, crowd, world);
    }
    copy_nearest(touchable, contacts)
}

/// Has a side-on body that has just stopped move out of any other that it stands in.
pub(super) fn make_room(
    tick: &Tick,
    key: AgentKey,
    agent: &mut Agent,
    found: &mut Vec<NearBody>,
    crowd: &Crowd,
    world: &mut dyn WorldQueries,
) {
    let target = agent.target().and(agent.last_known_location());
    let (locomotion, body) = movement::split(agent, conditions(tick));
    crowd.find_near(key, &body, steering_reach(&body), found);
    let mut nearest = [Neighbour::default(); STEERING_NEIGHBOURS];
    let count = copy_nearest(found, &mut nearest);
    locomotion.make_room(&body, &nearest[..count], target, world);
}

/// Has a body choose a way past its neighbours for the next `interval`, and wakes those that stand in its way.
fn steer(
    tick: &Tick,
    key: AgentKey,
    interval: f32,
    found: &[NearBody],
    agents: &mut Agents,
    crowd: &Crowd,
    world: &mut dyn WorldQueries,
) {
    let mut neighbours = [Neighbour::default(); STEERING_NEIGHBOURS];
    let count = copy_nearest(found, &mut neighbours);
    let mut intents = [Intent::default(); STEERING_NEIGHBOURS];
    let is_contending = agents[key].locomotion().is_contending();
    for (intent, &(gap, other, neighbour)) in intents.iter_mut().zip(found) {
        // Reading another agent is slow, and one that only walks by has nothing to tell.
        if is_contending || neighbour.is_contending || (gap < INTENT_GAP && neighbour.velocity == Vec3::ZERO) {
            let (agent, schedule) = agents.entry(other);
            let (locomotion, body) = movement::split(agent, conditions(tick));
            *intent = locomotion.intent(&body);
            if schedule.is_paused() {
                intent.is_fixed = true;
                intent.claim = None;
            }
        }
    }
    let near = Neighbourhood {
        neighbours: &neighbours[..count],
        intents: &intents[..count],
        number: agents.schedule(key).motion().phase,
        now: tick.now,
        interval,
        count_standing: &|place, distance| crowd.count_standing(place, distance),
    };
    let (locomotion, body) = movement::split(&mut agents[key], conditions(tick));
    locomotion.steer(&body, &near, world);
    let (feet, radius) = (body.feet, body.radius);
    let Some(claim) = locomotion.intent(&body).claim else { return };
    for (&(_, other, neighbour), intent) in found.iter().zip(near.intents) {
        let is_in_the_way = claim.is_blocked_by(neighbour.position - feet, radius + neighbour.radius, intent.rest);
        if is_in_the_way && !neighbour.yields && !intent.is_fixed {
            let (agent, schedule) = agents.entry(other);
            agent.locomotion_mut().check_spacing();
            schedule.motion_mut().is_moving = true;
        }
    }
}

/// The gap within which a body steers round others.
fn steering_reach(body: &MoveContext) -> f32 {
    (1.5 * body.speed).clamp(1.5, 8.0)
}

/// Copies as many of the neighbours found as fit, and returns how many that is.
fn copy_nearest(found: &[NearBody], nearest: &mut [Neighbour]) -> usize {
    for (slot, &(.., neighbour)) in nearest.iter_mut().zip(found) {
        *slot = neighbour;
    }
    found.len().min(nearest.len())
}
