//! Right of way, for agents that cannot both go on: priority with inheritance, as in PIBT.
//!
//! An agent that is held up takes a timestamp, and claims the lane ahead of it. An agent in the lane of a claim with an
//! older timestamp gives way, and claims the ground that it backs onto with that same timestamp. Agents that go the
//! same way share their oldest timestamp, so that they pass as a platoon.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Neighbour;
use crate::base::geometry::{flat, flat_distance};
use crate::nav::mesh::nearest_on_segment;

/// For how many seconds newcomers may share a timestamp. After that its platoon drains, so that nobody starves.
const SHARING_TIME: f64 = 8.0;
/// The oldest timestamp is given up after this many seconds in which nobody near has advanced, as in a dead end.
const STALL_TIME: f32 = 2.0;
/// An agent presses on for this many seconds after it was last opposed, and keeps its timestamp for this many.
const PRESSING_TIME: f32 = 1.0;
const KEEPING_TIME: f32 = 10.0;
/// A crowd in which someone has advanced within this many seconds is flowing.
const FLOWING: f64 = 1.0;
/// Away from walls a jam usually clears by itself, so an agent is held up for this many seconds before it takes a
/// timestamp.
const OPEN_PATIENCE: f32 = 2.5;
/// For how many seconds the agents behind can see that an agent has given up.
const GIVING_UP: f64 = 3.0;
/// A request to give way is passed on at most this many times.
const MAX_DEPTH: u8 = 24;
/// How far ahead a timestamp's holder claims the ground, and how far anyone who only passes the request on does.
const REACH: f32 = 0.8;
const SHORT_REACH: f32 = 0.25;
/// The claimed lane is this much wider than the bodies need.
const LANE_MARGIN: f32 = 0.05;
/// Oncoming agents wait this far outside the lane, instead of stepping back into it.
const WAITING_MARGIN: f32 = 0.3;
/// Courses agree if the cosine of the angle between them is above this.
const SAME_WAY: f32 = 0.3;

/// When an agent asked for right of way. The earliest goes first, and the agent's number breaks ties.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct PriorityTimestamp {
    taken_at: f64,
    taker: u32,
    /// The angle of the taker's trend.
    heading: f32,
}

impl PriorityTimestamp {
    fn new(trend: Vec3, near: &Neighbourhood) -> Self {
        Self { taken_at: near.now, taker: near.number, heading: trend.xz().to_angle() }
    }

    /// Whether an agent with this trend may share it. Neighbours alone would pass it round a bend to those who come
    /// the other way, and then neither side would give way.
    fn is_for(&self, trend: Vec3) -> bool {
        Vec2::from_angle(self.heading).dot(trend.xz()) > 0.0
    }
}

/// Where an agent is going.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MoveGoal {
    pub place: Vec3,
    /// It is enough to get this near.
    pub within: f32,
}

impl MoveGoal {
    /// Whether an agent that has arrived at this goal is also near enough to `other`.
    pub fn serves(&self, other: &Self) -> bool {
        flat_distance(self.place, other.place) + self.within <= 0.6 + 1.1 * other.within
            && (self.place.y - other.place.y).abs() < 2.0
    }
}

/// How an agent would go if it were alone.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Course {
    /// Toward its next corner.
    pub direction: Vec3,
    /// Toward its path a few metres on, which tells the two sides of a door apart.
    pub trend: Vec3,
    /// The metres left.
    pub to_go: f32,
    pub goal: MoveGoal,
}

/// The agent that first made a claim. It orders the claims that share a timestamp.
#[derive(Clone, Copy, Debug)]
struct ClaimOrigin {
    number: u32,
    feet: Vec3,
    trend: Vec3,
}

/// A request that others keep off the ground ahead of an agent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LaneClaim {
    timestamp: PriorityTimestamp,
    /// How often it has been passed on.
    depth: u8,
    /// The agent that first made the request.
    origin: ClaimOrigin,
    /// From the claimant to the end of the ground that it claims.
    stride: Vec3,
    course: Option<Course>,
}

impl LaneClaim {
    /// The level direction in which the claimant is going.
    pub fn direction(&self) -> Vec3 {
        self.stride.normalize_or_zero()
    }

    /// Whether someone who stands at `offset` from the claimant, and has arrived at `rest`, is in its way.
    pub fn is_blocked_by(&self, offset: Vec3, radii: f32, rest: Option<MoveGoal>) -> bool {
        let is_queued_for = rest.zip(self.course).is_some_and(|(rest, course)| rest.serves(&course.goal));
        !is_queued_for && from_lane(self.stride, offset).is_some_and(|it| it.length() < radii + LANE_MARGIN)
    }

    fn agrees_with(&self, course: Option<Course>) -> bool {
        self.depth == 0 && self.course.zip(course).is_some_and(|(a, b)| a.trend.dot(b.trend) > SAME_WAY)
    }

    /// Whether it has right of way over another. Within a platoon, whoever is in front goes first.
    fn precedes(&self, other: &Self) -> bool {
        let (a, b) = (self.origin, other.origin);
        let lead = (a.feet - b.feet).dot(a.trend + b.trend);
        if self.timestamp != other.timestamp {
            self.timestamp < other.timestamp
        } else if a.number == b.number {
            self.depth < other.depth
        } else if a.trend.dot(b.trend) > 0.0 && lead.abs() > 0.1 {
            lead > 0.0
        } else {
            a.number < b.number
        }
    }
}

/// The offset from the nearest point of a lane to a body. None unless the body is ahead of the lane's start.
fn from_lane(stride: Vec3, offset: Vec3) -> Option<Vec3> {
    let offset = flat(offset);
    (offset.dot(stride) > 0.0).then(|| offset - nearest_on_segment(Vec3::ZERO, stride, offset))
}

/// What an agent lets its neighbours know, beyond its position and velocity.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Intent {
    /// Whether it cannot be asked to give way.
    pub is_fixed: bool,
    /// Whether it only stands at a door or in a queue, and will go on.
    pub is_waiting: bool,
    pub claim: Option<LaneClaim>,
    /// The goal at which it has arrived, while it still stands there.
    pub rest: Option<MoveGoal>,
    /// When anyone in its crowd last advanced.
    pub flowed_at: f64,
    /// When anyone in its crowd last made sustained progress.
    pub passed_at: f64,
    /// When it last gave up in a jam, and which way it was going.
    pub gave_up: Option<(f64, Vec3)>,
}

/// The agents round one that is steering, nearest first.
#[derive(Clone, Copy)]
pub(crate) struct Neighbourhood<'a> {
    pub neighbours: &'a [Neighbour],
    /// One for each neighbour.
    pub intents: &'a [Intent],
    /// The steering agent's own number, which breaks ties.
    pub number: u32,
    /// On the simulation's clock, which all agents share.
    pub now: f64,
    /// The seconds between turns to steer.
    pub interval: f32,
    /// Counts the agents that stand within a distance of a place.
    pub count_standing: &'a dyn Fn(Vec3, f32) -> u32,
}

impl Neighbourhood<'_> {
    pub fn iter(&self) -> impl Iterator<Item = (&Neighbour, &Intent)> {
        self.neighbours.iter().zip(self.intents)
    }

    /// Whether someone ahead of an agent is coming the other way.
    pub fn has_oncoming(&self, feet: Vec3, course: Course) -> bool {
        self.claims().any(|(other, claim)| {
            claim.course.is_some_and(|it| it.trend.dot(course.trend) < -SAME_WAY)
                && (other.position - feet).dot(course.direction) > 0.0
        })
    }

    /// Whether someone who was going the same way has just given up.
    pub fn has_given_up(&self, course: Course) -> bool {
        let mut endings = self.intents.iter().filter_map(|intent| intent.gave_up);
        endings.any(|(time, trend)| (0.0..GIVING_UP).contains(&(self.now - time)) && trend.dot(course.trend) > 0.0)
    }

    fn claims(&self) -> impl Iterator<Item = (&Neighbour, LaneClaim)> {
        self.iter().filter_map(|(other, intent)| Some((other, intent.claim?)))
    }
}

/// The agent whose right of way is in question.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PriorityAgent {
    pub feet: Vec3,
    pub radius: f32,
    /// None if it stands.
    pub course: Option<Course>,
    pub rest: Option<MoveGoal>,
    pub is_held_up: bool,
    /// Whether it is held up by walls, or by those who stand at its goal, so that waiting will not help.
    pub is_confined: bool,
}

/// What an agent must do until it next steers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PriorityDecision {
    /// Steer as usual.
    Free,
    /// Go straight on, since the agents ahead will give way.
    Press,
    /// Go on, but not in this direction, which leads into another agent's lane.
    KeepOut(Vec3),
    /// Get out of this neighbour's way. Call [`Priority::pass_on`] with the direction chosen.
    GiveWay(Neighbour, LaneClaim),
}

/// One agent's right-of-way state.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Priority {
    timestamp: Option<PriorityTimestamp>,
    pub claim: Option<LaneClaim>,
    /// When it, or anyone that it has heard of through its neighbours, last advanced.
    pub flowed_at: f64,
    /// The same, for sustained progress rather than a short step.
    pub passed_at: f64,
    /// When it last gave up in a jam, and which way it was going.
    pub gave_up: Option<(f64, Vec3)>,
    stalled_for: f32,
    unopposed_for: f32,
    held_up_for: f32,
}

impl Priority {
    /// Gives up the timestamp and the claim.
    pub fn release(&mut self) {
        (self.timestamp, self.claim, self.held_up_for) = (None, None, 0.0);
    }

    /// Decides who goes first. Call it once in each turn to steer.
    pub fn decide(&mut self, me: &PriorityAgent, near: &Neighbourhood) -> PriorityDecision {
        // A load may have set the clock back.
        let heard = near.intents.iter().map(|intent| intent.flowed_at).fold(self.flowed_at, f64::max);
        self.flowed_at = heard.min(near.now);
        self.passed_at = near.intents.iter().map(|it| it.passed_at).fold(self.passed_at, f64::max).min(near.now);
        self.update_timestamp(me, near);
        let last = self.claim.take();
        self.claim = self.timestamp.zip(me.course).map(|(timestamp, course)| LaneClaim {
            timestamp,
            depth: 0,
            origin: ClaimOrigin { number: near.number, feet: me.feet, trend: course.trend },
            stride: course.direction * course.to_go.clamp(0.01, REACH),
            course: me.course,
        });

        let mut lane = None;
        let mut first: Option<(&Neighbour, LaneClaim)> = None;
        for (other, claim) in near.claims() {
            let offset = flat(me.feet - other.position);
            let is_echo =
                last.is_some_and(|last| last.origin.number == claim.origin.number && last.depth < claim.depth);
            if is_echo || claim.depth >= MAX_DEPTH || !self.defers_to(&claim) {
                continue;
            }
            let (radii, agrees) = (me.radius + other.radius, claim.agrees_with(me.course));
            if claim.is_blocked_by(offset, radii, me.rest) && (!agrees || offset.length() < radii + SHORT_REACH) {
                if first.is_none_or(|(_, first)| claim.precedes(&first)) {
                    first = Some((other, claim));
                }
            } else if let Some(course) = me.course.filter(|_| claim.depth == 0 && !agrees) {
                let leads_in = |out: &Vec3| out.length() < radii + WAITING_MARGIN && out.dot(course.direction) < 0.0;
                lane = lane.or(from_lane(2.0 * claim.stride, offset).filter(leads_in));
            }
        }
        let Some((other, claim)) = first else {
            return match (lane, self.claim) {
                (Some(out), _) => PriorityDecision::KeepOut(-out.normalize_or_zero()),
                (None, Some(_)) if self.unopposed_for < PRESSING_TIME => PriorityDecision::Press,
                _ => PriorityDecision::Free,
            };
        };
        let away = flat(me.feet - other.position).normalize_or_zero();
        match me.course.filter(|course| course.direction.dot(away) > SAME_WAY) {
            Some(course) => {
                if !claim.agrees_with(me.course) || self.timestamp != Some(claim.timestamp) {
                    self.pass_on(&claim, course.direction, me.course);
                }
                PriorityDecision::Press
            }
            None => PriorityDecision::GiveWay(*other, claim),
        }
    }

    /// Claims the ground in `direction` on behalf of someone else's claim.
    pub fn pass_on(&mut self, claim: &LaneClaim, direction: Vec3, course: Option<Course>) {
        self.claim = Some(LaneClaim { depth: claim.depth + 1, stride: direction * SHORT_REACH, course, ..*claim });
    }

    /// Changes the direction of the claim, for an agent that has left its course.
    pub fn redirect(&mut self, direction: Vec3) {
        if let Some(claim) = &mut self.claim {
            claim.stride = direction * SHORT_REACH;
        }
    }

    /// Claims the ground in `direction` with the lowest priority, for an agent that overlaps another.
    pub fn ask_for_room(&mut self, feet: Vec3, direction: Vec3, near: &Neighbourhood) {
        self.claim = Some(LaneClaim {
            timestamp: PriorityTimestamp::new(direction, near),
            depth: 0,
            origin: ClaimOrigin { number: near.number, feet, trend: direction },
            stride: direction * SHORT_REACH,
            course: None,
        });
    }

    /// Whether another's claim is that of someone ahead in the agent's own queue.
    pub fn queues_behind(&self, other: &LaneClaim) -> bool {
        self.claim.is_some_and(|own| other.precedes(&own) && own.origin.trend.dot(other.origin.trend) > SAME_WAY)
    }

    /// Whether another's claim comes before the agent's own.
    fn defers_to(&self, other: &LaneClaim) -> bool {
        self.claim.is_none_or(|own| other.precedes(&own))
    }

    fn update_timestamp(&mut self, me: &PriorityAgent, near: &Neighbourhood) {
        let Some(course) = me.course else {
            self.timestamp = None;
            return;
        };
        let is_flowing = near.now - self.flowed_at < FLOWING;
        let is_first = !near.claims().any(|(_, claim)| Some(claim.timestamp) < self.timestamp);
        let is_stalled = me.is_held_up && is_first && !is_flowing;
        self.stalled_for = if is_stalled { self.stalled_for + near.interval } else { 0.0 };
        let is_opposed = near.iter().any(|(other, intent)| match intent.claim {
            Some(claim) => !claim.agrees_with(me.course) && (other.position - me.feet).dot(course.direction) > 0.0,
            None => false,
        });
        self.unopposed_for = if me.is_held_up || is_opposed { 0.0 } else { self.unopposed_for + near.interval };

        if self.unopposed_for > KEEPING_TIME {
            self.timestamp = None;
        }
        let change = if me.is_held_up { near.interval } else { -near.interval };
        self.held_up_for = (self.held_up_for + change).clamp(0.0, 2.0 * OPEN_PATIENCE);
        let needs_timestamp = me.is_confined || self.held_up_for > OPEN_PATIENCE;
        if me.is_held_up && needs_timestamp && (self.timestamp.is_none() || self.stalled_for > STALL_TIME) {
            self.timestamp = Some(PriorityTimestamp::new(course.trend, near));
            self.stalled_for = 0.0;
        }
        // A timestamp that may have been given up for stalling is not taken back from a neighbour.
        let oldest = near.now - if is_flowing { SHARING_TIME } else { f64::from(STALL_TIME) };
        for (_, claim) in near.claims().filter(|(_, it)| it.agrees_with(me.course) && it.timestamp.taken_at > oldest) {
            if claim.timestamp.is_for(course.trend) && self.timestamp.is_none_or(|own| claim.timestamp < own) {
                self.timestamp = Some(claim.timestamp);
            }
        }
    }
}

crate::save::persist! {
    Priority as RightOfWay { timestamp, claim, stalled_for, unopposed_for, held_up_for }
        + world_times { flowed_at, passed_at, gave_up }
    PriorityTimestamp as PriorityTimestamp { taker, heading }
        + world_times { taken_at }
    LaneClaim as WayClaim { timestamp, depth, origin, stride, course }
    ClaimOrigin as WayClaimOrigin { number, feet, trend }
    Course as Course { direction, trend, to_go, goal }
    MoveGoal as Goal { place, within }
}
