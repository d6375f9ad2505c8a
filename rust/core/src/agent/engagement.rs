//! What an agent has learnt in the fight with its target: its size, the line of fire, and whether it can be reached.

use glam::Vec3;

use super::Agent;
use super::cover::Cover;
use crate::base::geometry::ground_distance;
use crate::base::{BodyShape, ObjectId, Shift};
use crate::config::profile::AttackStyle;
use crate::config::weapon::Trajectory;
use crate::locomotion::Way;
use crate::perception::{Extent, Sighting, Target};

/// An agent is under fire for this many seconds after its target has hurt it.
const UNDER_FIRE_TIME: f64 = 4.0;
/// A place that could not be reached is tried again after this many seconds.
const RETRY_AFTER: f64 = 6.0;
/// It is tried again at once if the target has moved this far from there, or this much up or down.
const SAME_PLACE: [f32; 2] = [3.0, 1.0];
/// A path that ends this near to a target that is neither seen nor shooting will do to look for it.
const NEAR_ENOUGH: f32 = 1.0;
/// A way that takes longer than this many seconds is too slow for one who is under fire, or if it is a detour.
const LONG_WAY_TIME: f32 = 5.0;
/// A detour is this many times as long as the straight line.
const DETOUR: f32 = 2.0;
/// A target that has never been seen is aimed at at this share of its height.
const UNSEEN_AIM: f32 = 0.8;
const MAX_POOR_SHOTS: u8 = 3;
/// The largest radius of a small body, as in pixel art. Such a body has no least melee range.
const SMALL_RADIUS: f32 = 0.25;

/// A place of the target's that the agent could not get to.
#[derive(Clone, Copy, Debug)]
struct DeadEnd {
    place: Vec3,
    found_at: f64,
    /// Whether there is a way, which only takes too long.
    is_only_far: bool,
}

/// All that is known of one fight. Only what has been perceived goes in.
#[derive(Clone, Debug)]
pub(super) struct Engagement {
    target: ObjectId,
    extent: Option<Extent>,
    /// From the target's position to the point to aim at.
    aim: Vec3,
    /// How to hit that point. None if every point that was last seen is behind something that stops a shot.
    trajectory: Option<Trajectory>,
    /// The shots in a row that it has fired, under fire, at a target of which only one point shows, and when the last was.
    poor_shots: (u8, f64),
    dead_end: Option<DeadEnd>,
    pub cover: Option<Cover>,
}

impl Engagement {
    pub fn shift(&mut self, shift: &Shift) {
        shift.apply(self.dead_end.as_mut().map(|dead_end| &mut dead_end.place));
        if let Some(cover) = &mut self.cover {
            cover.shift(shift);
        }
    }
}

/// The fight with the current target, if anything is known of it.
pub(super) fn current(agent: &Agent) -> Option<&Engagement> {
    agent.engagement.as_deref().filter(|engagement| agent.target() == Some(engagement.target))
}

/// As [`current`], but it is begun if need be. None with no target.
pub(super) fn current_mut(agent: &mut Agent) -> Option<&mut Engagement> {
    let target = agent.target()?;
    if current(agent).is_none() {
        let trajectory = Some(Trajectory::Low);
        let new = Engagement {
            target,
            extent: None,
            aim: Vec3::ZERO,
            trajectory,
            poor_shots: (0, 0.0),
            dead_end: None,
            cover: None,
        };
        agent.engagement = Some(Box::new(new));
    }
    agent.engagement.as_deref_mut()
}

/// Notes how far the target reaches toward the agent. Of one that it has not seen, it takes only the size.
pub(super) fn measure_target(agent: &mut Agent, target: &Target) {
    let shape = agent.config.shape;
    let seen = agent.sees_target().then(|| target.extent_toward(&shape, agent.pose.position));
    if let Some(engagement) = current_mut(agent) {
        engagement.extent = seen.or(engagement.extent).or_else(|| Some(Extent::of_bounds(&target.shape, &shape)));
    }
}

/// After a look, chooses a point of the target that can be hit. `is_stopped` casts a ray on some layers.
pub(crate) fn study_target(agent: &mut Agent, target: &Target, mut is_stopped: impl FnMut(Vec3, Vec3, u32) -> bool) {
    let Some(sighting) = agent.senses.sighting(target.id).filter(|sighting| sighting.exposure > 0.0) else { return };
    let (weapon, eye) = (agent.config.weapon(), agent.senses.eye().position);
    // Whatever has been seen is in the clear, unless shots mind more than sight does.
    let follows_sight = weapon.is_straight() && weapon.mask & !agent.profile().occlusion_mask == 0;
    let middle = sighting.seen_at - target.position();
    let points = sighting.seen_points(target);
    let central = points.clone().min_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)));

    // The middle of several shapes may be a gap between them.
    let middle = (target.shapes.len() <= 1).then_some((middle, sighting.exposure == 1.0));
    let others = central.into_iter().chain(points.filter(|&point| Some(point) != central));
    let found = middle.into_iter().chain(others.map(|point| (point, true))).find_map(|(point, is_seen)| {
        let trajectory = match is_seen && follows_sight {
            true => Trajectory::Low,
            false => weapon.find_trajectory([eye, target.position() + point], &mut is_stopped)?,
        };
        Some((point, trajectory))
    });
    let is_losing = |&(count, fired_at): &(u8, f64)| count >= MAX_POOR_SHOTS && agent.now - fired_at < UNDER_FIRE_TIME;
    let found = found.filter(|_| !(is_sliver(sighting) && current(agent).is_some_and(|it| is_losing(&it.poor_shots))));
    let Some(engagement) = current_mut(agent) else { return };
    let old = std::mem::replace(&mut engagement.trajectory, found.map(|(_, trajectory)| trajectory));
    engagement.aim = found.map_or(engagement.aim, |(point, _)| point);
    if old.is_some() != found.is_some() {
        agent.trees.wake();
    }

    // A gunman with a clear shot does not wait to learn whether it will work free.
    if let Some(goal) = agent.locomotion.obstructed_task_goal(agent.feet())
        && found.is_some()
        && agent.profile().style() != AttackStyle::Melee
    {
        note_way(agent, goal, Way::Obstructed);
    }
}

/// Counts a shot. After a few at a sliver of a target that is shooting back, that no longer counts as a line of fire.
pub(super) fn note_shot(agent: &mut Agent) {
    let sighting = agent.target().and_then(|target| agent.senses.sighting(target));
    let (is_poor, now) = (sighting.is_some_and(is_sliver) && is_under_fire(agent), agent.now);
    if let Some(engagement) = current_mut(agent) {
        engagement.poor_shots = (if is_poor { engagement.poor_shots.0 % MAX_POOR_SHOTS + 1 } else { 0 }, now);
    }
}

fn is_sliver(sighting: &Sighting) -> bool {
    sighting.exposure > 0.0 && matches!(sighting.points(), [1, total] if total > 1)
}

/// Whether the target is seen, and something that stops a shot is in the way.
pub(super) fn is_blocked(agent: &Agent) -> bool {
    current(agent).is_some_and(|engagement| engagement.trajectory.is_none() && agent.senses.sees(engagement.target))
}

pub(super) fn has_line_of_fire(agent: &Agent) -> bool {
    agent.sees_target() && !is_blocked(agent)
}

/// The point to aim at on a target that is believed to be at a place, and how to hit it.
pub(super) fn aim(agent: &Agent, place: Vec3) -> (Vec3, Trajectory) {
    match current(agent).filter(|engagement| engagement.aim != Vec3::ZERO) {
        Some(engagement) => (place + engagement.aim, engagement.trajectory.unwrap_or_default()),
        None => {
            let seen = agent.target().and_then(|target| agent.senses.sighting(target)).filter(|it| it.exposure > 0.0);
            let shoulders = place + agent.config.shape.up() * extent(agent).height_at(UNSEEN_AIM);
            (seen.map_or(shoulders, |sighting| sighting.seen_at), Trajectory::Low)
        }
    }
}

/// When the target last hurt the agent.
pub(super) fn hurt_at(agent: &Agent) -> Option<f64> {
    agent.memory.hurt_at(agent.target()?)
}

pub(super) fn is_under_fire(agent: &Agent) -> bool {
    hurt_at(agent).is_some_and(|time| agent.now - time < UNDER_FIRE_TIME)
}

/// Takes note of how a move toward the target is going: its `goal`, and the way there.
pub(super) fn note_way(agent: &mut Agent, goal: Vec3, way: Way) {
    let Some(place) = agent.targeting.target_location().filter(|place| place.distance(goal) <= SAME_PLACE[1]) else {
        return;
    };
    let is_far = |length: f32| {
        length > LONG_WAY_TIME * agent.profile().combat_speed
            && (is_under_fire(agent) || length > DETOUR * ground_distance(agent.feet(), place))
    };
    let is_quiet = !agent.sees_target() && !is_under_fire(agent);
    // No path ends at the position of a giant, whose feet can still be reached.
    let is_out_of_reach = |end: Vec3| {
        let origin = end + agent.pose.position - agent.feet();
        extent(agent).gap(&front(agent), origin - place) > if is_quiet { NEAR_ENOUGH } else { 0.0 }
    };
    let is_dead_end = match way {
        Way::Length(length) => is_far(length),
        Way::EndsAt(end) => is_out_of_reach(end),
        Way::Obstructed => true,
    };
    let dead_end = DeadEnd { place, found_at: agent.now, is_only_far: !matches!(way, Way::EndsAt(_)) };
    if is_dead_end && let Some(engagement) = current_mut(agent) {
        engagement.dead_end = Some(dead_end);
        agent.trees.wake();
    }
}

/// Whether [`can_reach`] may change with nothing new being learnt.
pub(super) fn is_in_doubt(agent: &Agent) -> bool {
    let dead_end = current(agent).and_then(|engagement| engagement.dead_end);
    dead_end.is_some_and(|dead_end| agent.now - dead_end.found_at < RETRY_AFTER) || is_under_fire(agent)
}

/// False once a move has found no way to the target, or with `is_urgent`, only a long one.
pub(super) fn can_reach(agent: &Agent, is_urgent: bool) -> bool {
    let still_holds = |dead_end: DeadEnd| {
        let moved = agent.targeting.last_known().unwrap_or(dead_end.place) - dead_end.place;
        agent.now - dead_end.found_at < RETRY_AFTER
            && moved.length() <= SAME_PLACE[0]
            && moved.dot(agent.config.shape.up()).abs() <= SAME_PLACE[1]
            && (is_urgent || !dead_end.is_only_far)
    };
    let is_pinned = !agent.can_move() && is_under_fire(agent);
    !is_pinned && !current(agent).and_then(|engagement| engagement.dead_end).is_some_and(still_holds)
}

/// The target's size. Unless it has a target node, it is taken to be the agent's own.
fn extent(agent: &Agent) -> Extent {
    let shape = &agent.config.shape;
    current(agent).and_then(|engagement| engagement.extent).unwrap_or_else(|| Extent::of_bounds(shape, shape))
}

/// The body as it faces its target, so that a long one reaches with its nose.
fn front(agent: &Agent) -> BodyShape {
    let shape = agent.config.shape;
    BodyShape { radius: shape.radius + shape.overhang, ..shape }
}

/// A range between centres, which a range between surfaces is never less than. A small body has none.
fn least_range(agent: &Agent, range: f32) -> f32 {
    if agent.config.shape.radius <= SMALL_RADIUS { 0.0 } else { range.max(agent.config.arms_length()) }
}

/// Whether the target, believed to be at a place, has its surface within `range` × `factor` of the agent's.
pub(super) fn is_within_reach(agent: &Agent, place: Vec3, range: f32, factor: f32) -> bool {
    let gap = extent(agent).gap(&front(agent), agent.pose.position - place);
    gap <= range.max(0.1) * factor || agent.distance_to(place) <= least_range(agent, range) * factor
}

/// How near to the target's position a move must get to leave `range` between the two surfaces.
pub(super) fn distance_for_gap(agent: &Agent, place: Vec3, range: f32) -> f32 {
    let (extent, front) = (extent(agent), front(agent));
    let height_gap = extent.height_gap(&front, agent.pose.position - place);
    let level = front.radius + extent.radius() + (range.max(0.1).powi(2) - height_gap.powi(2)).max(0.0).sqrt();
    // A move measures straight to a position that is over the body's head, as a giant's may be.
    let height = (place - agent.feet()).project_onto_normalized(front.up());
    let rise = if height_gap == 0.0 { front.reach_to(agent.feet(), agent.feet() + height) } else { 0.0 };
    level.hypot(rise).max(least_range(agent, range))
}

crate::save::persist! {
    Engagement as Engagement { target, extent, aim, trajectory, poor_shots, dead_end, cover }
    DeadEnd as DeadEnd { place, found_at, is_only_far }
}
