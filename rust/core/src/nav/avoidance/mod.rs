//! Local avoidance: the velocity at which an agent gets past its neighbours.
//!
//! Reciprocal velocity obstacles keep agents apart, but alone they deadlock. So an agent also aims to one side of
//! whoever is in its way, and one that is held up asks for right of way and presses on. No plan is exact, so each step
//! is also clipped against the bodies nearby.

mod contact;
mod encounter;
mod priority;
mod solver;

pub(crate) use contact::{free_share, slide_past};
use encounter::Encounter;
use glam::{Vec2, Vec3, Vec3Swizzles};
pub(crate) use priority::{
    Course, Intent, LaneClaim, MoveGoal, Neighbourhood, Priority, PriorityAgent, PriorityDecision,
};
use solver::{HalfPlane, solve};

use crate::base::geometry::flat_distance;

/// Neighbours beyond this many are ignored, so list the nearest first.
pub const MAX_NEIGHBOURS: usize = 8;

/// Kept between agents on top of their radii, since velocities are held between decisions.
const MARGIN: f32 = 0.1;
/// The same for an agent that presses on, or gives way.
const TIGHT_MARGIN: f32 = 0.04;
/// The same behind one who goes first, which leaves that one room to give way.
const QUEUE_MARGIN: f32 = 0.25;
/// A neighbour this share of the spacing to the right of the line is passed on the left.
const RIGHT_BIAS: f32 = 0.6;
/// How many seconds ahead a velocity is checked against the edge of the ground.
const WALL_HORIZON: f32 = 0.25;
/// Keeps the squares of speeds finite.
const SPEED_LIMIT: f32 = 1e6;
/// The most wall constraints: one for each side of a passage.
const MAX_WALLS: usize = 2;

/// The agent whose velocity is being chosen. Heights are ignored.
#[derive(Clone, Copy, Debug)]
pub struct AvoidanceAgent {
    /// Where it is.
    pub position: Vec3,
    /// Its last actual velocity, after collisions.
    pub velocity: Vec3,
    /// Its preferred velocity, ignoring other agents.
    pub preferred: Vec3,
    /// In metres.
    pub radius: f32,
    /// The maximum speed of the result.
    pub max_speed: f32,
}

/// A body to avoid. Heights are ignored, so leave out those on other storeys.
#[derive(Clone, Copy, Debug, Default)]
pub struct Neighbour {
    /// Where it is.
    pub position: Vec3,
    /// Its last actual velocity.
    pub velocity: Vec3,
    /// In metres.
    pub radius: f32,
    /// Whether it steers too, and so does half of the avoiding.
    pub yields: bool,
    /// Whether it claims right of way, for itself or for another.
    pub is_contending: bool,
}

impl Neighbour {
    /// The level gap between it and a body that stands at `feet`. It is negative if they overlap.
    pub fn gap(&self, feet: Vec3, radius: f32) -> f32 {
        flat_distance(self.position, feet) - self.radius - radius
    }

    /// Whether it has stopped, with nowhere to go.
    pub fn is_standing(&self) -> bool {
        self.velocity == Vec3::ZERO && !self.yields
    }
}

/// What an agent remembers between decisions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Avoider {
    /// The angle at which it leaves a neighbour that is on the very same spot.
    escape: f32,
}

impl Avoider {
    /// Agents need different seeds to part when they are on the very same spot.
    pub fn new(seed: u16) -> Self {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        Self { escape: f32::from(seed) * GOLDEN_ANGLE }
    }

    /// The direction in which it leaves a neighbour that is on the very same spot.
    pub(crate) fn escape(&self) -> Vec3 {
        -horizontal(Vec2::from_angle(self.escape))
    }

    /// The horizontal velocity to hold until the next call, or `None` if nobody is in the way of
    /// the preferred one. Meant to be called 10 to 15 times a second.
    ///
    /// `ground` says where a step from the agent's position to a point would end:
    /// [`NavMesh::slide`](crate::nav::mesh::NavMesh::slide), or the point itself on open ground.
    pub fn steer(
        &self,
        agent: &AvoidanceAgent,
        neighbours: &[Neighbour],
        ground: impl Fn(Vec3) -> Vec3,
    ) -> Option<Vec3> {
        self.choose(agent, neighbours.iter().filter_map(|other| self.encounter_with(agent, other, MARGIN)), ground)
    }

    /// As [`Self::steer`], for an agent that has right of way. It goes round only those who cannot give way, and just
    /// does not walk into the rest.
    pub(crate) fn press(
        &self,
        agent: &AvoidanceAgent,
        priority: &Priority,
        near: &Neighbourhood,
        ground: impl Fn(Vec3) -> Vec3,
    ) -> Option<Vec3> {
        let encounters = near.iter().filter_map(|(other, intent)| {
            let goes_first = intent.claim.is_some_and(|claim| priority.queues_behind(&claim));
            let margin = if goes_first { QUEUE_MARGIN } else { TIGHT_MARGIN };
            Some(Encounter { is_avoided: intent.is_fixed, ..self.encounter_with(agent, other, margin)? })
        });
        self.choose(agent, encounters, ground)
    }

    fn choose(
        &self,
        agent: &AvoidanceAgent,
        valid: impl Iterator<Item = Encounter>,
        ground: impl Fn(Vec3) -> Vec3,
    ) -> Option<Vec3> {
        let (velocity, preferred) = (agent.velocity.xz(), agent.preferred.xz());
        if !(velocity + preferred + agent.max_speed).is_finite() {
            return None;
        }
        let mut encounters = [Encounter::default(); MAX_NEIGHBOURS];
        let mut met = 0;
        for (slot, encounter) in encounters.iter_mut().zip(valid) {
            *slot = encounter;
            met += 1;
        }
        let encounters = &encounters[..met];
        let max_speed = agent.max_speed.clamp(0.0, SPEED_LIMIT);
        let mut limits = [HalfPlane::default(); 2 * MAX_NEIGHBOURS + MAX_WALLS];
        let mut count = 0;
        for encounter in encounters {
            let reciprocal = encounter.is_avoided.then(|| encounter.limit(velocity));
            for limit in reciprocal.into_iter().chain([encounter.hard_limit()]) {
                // A constraint that every possible velocity satisfies is overwritten by the next.
                limits[count] = limit;
                count += usize::from(limit.min_dot > -max_speed);
            }
        }
        if limits[..count].iter().all(|limit| limit.allows(preferred)) {
            return None;
        }

        // How far a step from the agent is put back by the edge of the ground.
        let setback = |step: Vec2| {
            let target = agent.position + horizontal(step);
            (ground(target) - target).xz()
        };
        let wanted = sidestep(encounters, preferred, setback);
        let mut chosen = solve(&limits[..count], wanted, max_speed);
        // Walls are found by testing the chosen velocity, as most decisions meet none.
        for _ in 0..MAX_WALLS {
            let step = chosen * WALL_HORIZON;
            let (normal, depth) = setback(step).normalize_and_length();
            if depth < 0.01 {
                break;
            }
            let min_dot = ((normal.dot(step) + depth) / WALL_HORIZON).min(0.0);
            limits[count] = HalfPlane { normal, min_dot, is_hard: true };
            count += 1;
            chosen = solve(&limits[..count], wanted, max_speed);
        }
        chosen.is_finite().then(|| horizontal(chosen.clamp_length_max(max_speed)))
    }

    fn encounter_with(&self, agent: &AvoidanceAgent, other: &Neighbour, margin: f32) -> Option<Encounter> {
        let mut offset = (other.position - agent.position).xz();
        if offset.length_squared() < 1e-8 {
            offset = Vec2::from_angle(self.escape) * 1e-4;
        }
        let (velocity, spacing) = (other.velocity.xz(), agent.radius + other.radius + margin);
        (spacing > 0.0 && (offset + velocity + spacing).is_finite()).then_some(Encounter {
            offset,
            velocity,
            spacing,
            yields: other.yields,
            is_avoided: true,
        })
    }
}

/// Turns `preferred` aside from the first neighbour it would run into: to the right, unless the
/// left is clearly nearer or has more room.
fn sidestep(encounters: &[Encounter], preferred: Vec2, setback: impl Fn(Vec2) -> Vec2) -> Vec2 {
    let touches = encounters
        .iter()
        .filter(|other| other.is_avoided)
        .filter_map(|other| Some((other.time_to_touch(preferred)?, other)));
    let Some((_, first)) = touches.min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return preferred;
    };
    let relative = preferred - first.velocity;
    let right = relative.normalize_or_zero().perp();
    let mut side = if first.offset.dot(right) > RIGHT_BIAS * first.spacing { -1.0 } else { 1.0 };
    if !first.yields {
        let squeeze = |side: f32| setback(first.offset + right * side * first.spacing).length();
        let near = squeeze(side);
        if near > MARGIN && squeeze(-side) < near - MARGIN {
            side = -side;
        }
    }
    let passing = first.tangent(side) * relative.length() + first.velocity;
    passing.normalize_or_zero() * preferred.length()
}

fn horizontal(plan: Vec2) -> Vec3 {
    Vec3::new(plan.x, 0.0, plan.y)
}

crate::save::persist! {
    Neighbour as CrowdBody { position, velocity, radius, yields, is_contending }
    Avoider as Avoider { escape }
}
