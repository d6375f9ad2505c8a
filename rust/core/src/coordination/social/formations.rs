//! Keeps followers in a wedge behind their leader.
//!
//! Places are measured along the leader's own trail, so the wedge bends round corners, and closes to a file in a doorway.

use std::collections::BTreeSet;

use glam::Vec3;

use super::walkable::Walkable;
use super::{SocialScene, defence};
use crate::agent::Agent;
use crate::agent::social::SocialMessage;
use crate::agent::social::follower::{self, Follower, LeaderUpdate};
use crate::agent::social::station::{self, Station};
use crate::base::{AgentKey, BodyShape, ObjectId};

/// The first two followers are at this angle from straight behind, as its sine and cosine.
const WEDGE: [f32; 2] = [0.5, 0.866];
/// The room between two followers' surfaces.
const SPACING: f32 = 0.6;
/// A leader that is slower than this stands still.
const WALKING: f32 = 0.3;
/// The metres a second that a follower adds for each metre that it lags.
const GAIN: f32 = 1.5;
/// A follower heads for where its place will be in this many seconds, so that it does not arrive and stop.
const LOOK_AHEAD: f32 = 0.7;
/// A follower that stands still lets its leader get this much further off before it sets out.
const SLACK: f32 = 0.5;
/// A trail on which the leader was this much higher or lower does not lead to its side.
const STOREY: f32 = 1.6;
/// How far under a leader its floor is looked for.
const MAX_JUMP: f32 = 8.0;
/// The room that a follower leaves its leader to pass, and how many seconds ahead it makes that.
const PASSING_ROOM: f32 = 0.3;
const WARNING_TIME: f32 = 0.7;

struct Leader {
    feet: Vec3,
    /// It is level.
    velocity: Vec3,
    radius: f32,
}

#[derive(Debug, Default)]
pub(super) struct Formations {
    /// Each leader with its followers, some of whom may have left.
    members: BTreeSet<(ObjectId, AgentKey)>,
    /// How many there were when those were last dropped.
    count_when_pruned: usize,
}

impl Formations {
    pub fn join(&mut self, leader: ObjectId, key: AgentKey) {
        self.members.insert((leader, key));
    }

    pub fn serve(&mut self, key: AgentKey, scene: &mut SocialScene) {
        let Some(id) = scene.agents[key].social().leader() else { return };
        let Some(origin) = scene.world.locate(id) else {
            // One that is only out of the scene is waited for.
            let is_gone = !scene.world.exists(id);
            let message =
                if is_gone { SocialMessage::Leader(None) } else { SocialMessage::Station(Station::default()) };
            return scene.tell(key, message);
        };
        let target = scene.targets.of_body(id);
        let shape = target.map(|it| it.shape).or(scene.agents.of_body(id).map(|it| it.config().shape));
        let shape = shape.unwrap_or(BodyShape { sole: 0.0, ..scene.agents[key].config().shape });
        let feet = shape.feet(origin + target.map_or(Vec3::ZERO, |target| target.pivot));

        let config = scene.agents[key].config();
        // A leader in the air is followed on the ground under it.
        let ends = [0.3, -MAX_JUMP].map(|height| feet + config.shape.up() * height);
        let is_walker = config.shape.height > 0.0 && !config.profile.can_fly;
        let floor =
            is_walker.then(|| scene.world.sound_blocker(Some(id), ends[0], ends[1], config.solid_mask)).flatten();
        let feet = floor.filter(|floor| floor.distance(feet) > 0.4).unwrap_or(feet);
        // No player should be shut in, shoved or carried off by a companion.
        if target.is_some_and(|target| !target.is_npc()) {
            scene.output.passing.extend(config.body.map(|body| [body, id]));
        }

        let rank = self.rank(id, key, scene);
        let agent = &scene.agents[key];
        let Some(order) = agent.social().follower() else { return };
        let mut ground = Walkable::new(agent, scene.tick.nav, scene.world);
        let leader =
            Leader { feet, velocity: ground.level(order.leader_velocity(feet, agent.now())), radius: shape.radius };
        let station = follower::is_keeping_up(agent).then(|| {
            make_way(agent, &leader, &mut ground).unwrap_or_else(|| keep_up(agent, order, rank, &leader, &mut ground))
        });
        let was_walking = station::is_walking(agent);
        let may_fire = defence::review(key, id, scene);
        scene.note(key, SocialMessage::Leader(Some(LeaderUpdate { feet, may_fire })));
        if let Some(station) =
            station.filter(|it| (it.goal.is_some() || was_walking) && follower::is_keeping_up(&scene.agents[key]))
        {
            scene.tell(key, SocialMessage::Station(station));
        }
    }

    /// How many of a leader's followers come before an agent.
    fn rank(&mut self, leader: ObjectId, key: AgentKey, scene: &SocialScene) -> usize {
        let follows = |&(leader, key): &(ObjectId, AgentKey)| {
            scene.agents.get(key).is_some_and(|agent| agent.social().leader() == Some(leader))
        };
        if self.members.len() > 2 * self.count_when_pruned {
            self.members.retain(follows);
            self.count_when_pruned = self.members.len();
        }
        self.join(leader, key);
        let before = self.members.range(..(leader, key)).rev().take_while(|(other, _)| *other == leader);
        before.filter(|&member| follows(member) && !scene.agents[member.1].is_down()).count()
    }
}

/// The latest point of a trail that is a distance from the leader, and the way that the trail leads there.
fn point_behind(trail: &[Vec3], leader: Vec3, distance: f32, up: Vec3) -> Option<(Vec3, Vec3)> {
    let mut nearer = leader;
    for &point in trail.iter().rev() {
        let [near, far] = [nearer, point].map(|it| it.distance(leader));
        if (point - leader).dot(up).abs() > STOREY {
            return None;
        } else if far >= distance {
            return Some((nearer.lerp(point, (distance - near) / (far - near).max(1e-3)), nearer - point));
        }
        nearer = point;
    }
    None
}

fn keep_up(agent: &Agent, order: &Follower, rank: usize, leader: &Leader, ground: &mut Walkable) -> Station {
    let (feet, shape, profile) = (agent.feet(), agent.config().shape, agent.profile());
    let (distance, step, row) = (order.distance(agent), 2.0 * shape.radius + SPACING, (rank / 2) as f32);
    let side =
        ((WEDGE[0] * distance).max(0.5 * step) + 0.4 * step * row) * if rank.is_multiple_of(2) { 1.0 } else { -1.0 };
    // The place that is `nearer` to the leader than its own. Where there is no room to the side, it falls back in file.
    let mut place = |nearer: f32| {
        let mut beside = |back: f32| {
            let (point, way) = point_behind(order.trail(), leader.feet, (back - nearer).max(0.5 * step), shape.up())?;
            let aside = ground.level(ground.level(way).normalize_or_zero().cross(Vec3::Y)) * side;
            let place = if aside == Vec3::ZERO { point } else { ground.furthest_toward(point, point + aside) };
            Some((place, 1.0 - (place.distance(point) / side.abs()).min(1.0)))
        };
        let back = WEDGE[1] * distance + step * row;
        let (place, squeeze) = beside(back)?;
        let in_file = distance + step * rank as f32;
        Some(if squeeze > 0.3 { beside(back + squeeze * (in_file - back)).map_or(place, |it| it.0) } else { place })
    };
    let (pace, gap) = (leader.velocity.length(), agent.distance_to(leader.feet));
    let own = place(0.0);
    let wanted = own.map_or(distance + step * row, |own| shape.reach_to(own, leader.feet));
    let is_approaching = pace > WALKING && leader.velocity.dot(feet - leader.feet) > 0.5 * pace * gap;
    let is_content = pace <= WALKING && !station::is_walking(agent);
    if (is_approaching && gap <= wanted + SLACK + pace) || (is_content && gap <= wanted + SLACK) {
        return Station::default();
    }
    let (goal, within, lag) = match own {
        Some(own) if pace > WALKING => {
            let goal = place(pace * LOOK_AHEAD).unwrap_or(own);
            (goal, 0.0, agent.distance_to(goal) - shape.reach_to(own, goal))
        }
        Some(own) => (own, 0.0, agent.distance_to(own)),
        None => (leader.feet, wanted, gap - wanted),
    };
    let slowest = if pace > WALKING { 0.5 * pace } else { 0.6 * profile.patrol_speed };
    Station { goal: Some(goal), within, speed: (pace + GAIN * lag).max(slowest).min(profile.combat_speed), focus: None }
}

/// Where a follower steps to if it is in its leader's way: to one side, or with no room there, on ahead.
fn make_way(agent: &Agent, leader: &Leader, ground: &mut Walkable) -> Option<Station> {
    let (feet, pace) = (agent.feet(), leader.velocity.length());
    let (offset, touching) = (ground.level(feet - leader.feet), agent.config().shape.radius + leader.radius);
    let (gap, room) = (agent.distance_to(leader.feet), touching + PASSING_ROOM);
    // A leader that is pushing against it does not move.
    let way = match pace > WALKING {
        true => leader.velocity / pace,
        false => offset.normalize_or(ground.level(agent.pose().heading)),
    };
    let reach = if pace > WALKING { room + pace * WARNING_TIME } else { touching + 0.1 };
    let aside = ground.level(way.cross(Vec3::Y));
    let (along, across) = (offset.dot(way), offset.dot(aside));
    // Seen from the side, there is no aside, and its leader passes through it.
    if agent.config().shape.is_side_on || along < 0.0 || gap > reach || across.abs() >= room {
        return None;
    }
    let steps_to = |side: f32, ground: &mut Walkable| {
        let place = ground.furthest_toward(feet, feet + aside * (side * (room + 0.8) - across));
        ((place - leader.feet).dot(aside) * side >= touching + 0.05).then_some(place)
    };
    let near_side = 1.0f32.copysign(across);
    let place = steps_to(near_side, ground).or_else(|| steps_to(-near_side, ground));
    let goal = place.unwrap_or_else(|| ground.furthest_toward(feet, feet + way * (2.0 + pace * WARNING_TIME)));
    let profile = agent.profile();
    let speed = (pace + 1.0).max(profile.investigate_speed).min(profile.combat_speed);
    Some(Station { goal: Some(goal), within: 0.0, speed, focus: None })
}
