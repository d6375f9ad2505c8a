//! Local avoidance: the velocity at which an agent gets past its neighbours.
//!
//! Reciprocal velocity obstacles keep agents apart, but alone they deadlock. So an agent also aims
//! to one side of whoever is in its way, and one that makes no headway gradually stops keeping its
//! distance, until it squeezes through.

mod encounter;
mod solver;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use encounter::Encounter;
use solver::{Limit, solve};

/// Neighbours beyond this many are ignored, so list the nearest first.
pub const MAX_NEIGHBOURS: usize = 8;

/// Kept between agents on top of their radii, since velocities are held between decisions.
const MARGIN: f32 = 0.1;
/// An agent slower toward its goal than this share of its preferred speed is held up.
const SLOW: f32 = 0.25;
/// The seconds that it waits before it starts to squeeze, and then takes to shrink to nothing.
const PATIENCE: f32 = 0.6;
const SQUEEZE_TIME: f32 = 0.8;
/// Away from walls a jam usually clears, so time held up counts for only this share.
const IN_THE_OPEN: f32 = 0.15;
/// A neighbour this share of the spacing to the right of the line is passed on the left.
const RIGHT_BIAS: f32 = 0.6;
/// How many seconds ahead a velocity is checked against the edge of the ground.
const WALL_HORIZON: f32 = 0.25;
/// Keeps the squares of speeds finite.
const SPEED_LIMIT: f32 = 1e6;
/// One on each side of a passage.
const MAX_WALLS: usize = 2;

/// The agent that is choosing. Heights are ignored.
#[derive(Clone, Copy, Debug)]
pub struct Mover {
    /// Where it is.
    pub position: Vec3,
    /// How it really moved last, after walls had their say.
    pub velocity: Vec3,
    /// How it would move if it were alone.
    pub preferred: Vec3,
    /// In metres.
    pub radius: f32,
    /// The speed that the answer stays within.
    pub max_speed: f32,
}

/// Someone to keep clear of. Heights are ignored, so leave out those on other storeys.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Neighbour {
    /// Where it is.
    pub position: Vec3,
    /// How it really moved last.
    pub velocity: Vec3,
    /// In metres.
    pub radius: f32,
    /// Whether it steers too, and so does half of the avoiding.
    pub yields: bool,
}

/// What an agent remembers between decisions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Avoider {
    /// For how many seconds it has been held up, less what it has made good since.
    held_up: f32,
    /// Whether a wall was in the way at the last decision.
    walled: bool,
    /// The angle at which it leaves a neighbour that is on the very same spot.
    escape: f32,
}

impl Avoider {
    /// Agents need different seeds to part when they are on the very same spot.
    pub fn new(seed: u16) -> Self {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        Self { held_up: 0.0, walled: false, escape: f32::from(seed) * GOLDEN_ANGLE }
    }

    /// Stands for a decision with nobody near.
    pub fn forget_jam(&mut self) {
        self.held_up = 0.0;
    }

    /// The horizontal velocity to hold until the next call, or `None` if nobody is in the way of
    /// the preferred one. Meant to be called 10 to 15 times a second, `elapsed` seconds apart.
    ///
    /// `ground` says where a step from the agent's position to a point would end:
    /// [`NavMesh::slide`](crate::navmesh::NavMesh::slide), or the point itself on open ground.
    pub fn steer(
        &mut self,
        mover: &Mover,
        neighbours: &[Neighbour],
        elapsed: f32,
        ground: impl Fn(Vec3) -> Vec3,
    ) -> Option<Vec3> {
        let (velocity, preferred) = (mover.velocity.xz(), mover.preferred.xz());
        if neighbours.is_empty() || !(velocity + preferred + mover.max_speed).is_finite() {
            self.forget_jam();
            return None;
        }
        let size = self.size(velocity, preferred, elapsed);
        let mut encounters = [Encounter::default(); MAX_NEIGHBOURS];
        let mut met = 0;
        let valid = neighbours.iter().filter_map(|other| self.meet(mover, other, size));
        for (slot, encounter) in encounters.iter_mut().zip(valid) {
            *slot = encounter;
            met += 1;
        }
        let encounters = &encounters[..met];
        let max_speed = mover.max_speed.clamp(0.0, SPEED_LIMIT);
        let mut limits = [Limit::default(); 2 * MAX_NEIGHBOURS + MAX_WALLS];
        let mut count = 0;
        for encounter in encounters {
            for limit in [encounter.limit(velocity), encounter.backstop()] {
                // One that every possible velocity meets is overwritten by the next.
                limits[count] = limit;
                count += usize::from(limit.least > -max_speed);
            }
        }
        if limits[..count].iter().all(|limit| limit.allows(preferred)) {
            return None;
        }

        // How far a step from the agent is put back by the edge of the ground.
        let setback = |step: Vec2| {
            let target = mover.position + horizontal(step);
            (ground(target) - target).xz()
        };
        let wanted = self.sidestep(encounters, preferred, setback);
        let mut chosen = solve(&limits[..count], wanted, max_speed);
        // Walls are found by trying, as most decisions meet none.
        for _ in 0..MAX_WALLS {
            let step = chosen * WALL_HORIZON;
            let (normal, depth) = setback(step).normalize_and_length();
            if depth < 0.01 {
                break;
            }
            self.walled = true;
            let least = ((normal.dot(step) + depth) / WALL_HORIZON).min(0.0);
            limits[count] = Limit { normal, least, firm: true };
            count += 1;
            chosen = solve(&limits[..count], wanted, max_speed);
        }
        chosen.is_finite().then(|| horizontal(chosen.clamp_length_max(max_speed)))
    }

    /// Notes the headway made, and returns the share of its spacing that the agent insists on.
    fn size(&mut self, velocity: Vec2, preferred: Vec2, elapsed: f32) -> f32 {
        let squared = preferred.length_squared();
        let headway = if squared > 1e-6 { velocity.dot(preferred) / squared } else { 1.0 };
        // Linear in the headway, so that jostling to and fro adds up to standing still.
        let lag = 1.0 - headway.clamp(-1.0, 1.0) / SLOW;
        let mut rate = lag * IN_THE_OPEN;
        if std::mem::take(&mut self.walled) {
            rate = rate.max(lag.min(1.0));
        }
        // One slow step after a long pause is not a long wait.
        let change = (rate * elapsed).min(PATIENCE / 2.0);
        self.held_up = (self.held_up + change).clamp(0.0, 2.0 * PATIENCE + SQUEEZE_TIME);
        (1.0 - (self.held_up - PATIENCE) / SQUEEZE_TIME).clamp(0.0, 1.0)
    }

    fn meet(&self, mover: &Mover, other: &Neighbour, size: f32) -> Option<Encounter> {
        let mut offset = (other.position - mover.position).xz();
        if offset.length_squared() < 1e-8 {
            offset = Vec2::from_angle(self.escape) * 1e-4;
        }
        let (velocity, spacing) = (other.velocity.xz(), (mover.radius + other.radius + MARGIN) * size);
        (spacing > 0.0 && (offset + velocity + spacing).is_finite()).then_some(Encounter {
            offset,
            velocity,
            spacing,
            yields: other.yields,
        })
    }

    /// Turns `preferred` aside from the first neighbour it would run into: to the right, unless the
    /// left is clearly nearer or has more room.
    fn sidestep(&mut self, encounters: &[Encounter], preferred: Vec2, setback: impl Fn(Vec2) -> Vec2) -> Vec2 {
        let touches = encounters.iter().filter_map(|other| Some((other.time_to_touch(preferred)?, other)));
        let Some((_, first)) = touches.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return preferred;
        };
        let relative = preferred - first.velocity;
        let right = relative.normalize_or_zero().perp();
        let mut side = if first.offset.dot(right) > RIGHT_BIAS * first.spacing { -1.0 } else { 1.0 };
        if !first.yields {
            let squeeze = |side: f32| setback(first.offset + right * side * first.spacing).length();
            let near = squeeze(side);
            if near > MARGIN {
                let far = squeeze(-side);
                self.walled = far > MARGIN;
                if far < near - MARGIN {
                    side = -side;
                }
            }
        }
        let passing = first.tangent(side) * relative.length() + first.velocity;
        passing.normalize_or_zero() * preferred.length()
    }
}

fn horizontal(plan: Vec2) -> Vec3 {
    Vec3::new(plan.x, 0.0, plan.y)
}
