//! The loop that joins routes, avoidance and sliding.

use glam::Vec3;
use wary_core::avoidance::{Avoider, Mover, Neighbour};
use wary_core::navmesh::{Location, NavMesh, Progress, Route, Scratch};

use crate::levels::{ALL, on};

pub const RADIUS: f32 = 0.4;
const TICK: f32 = 1.0 / 60.0;
const TICKS_PER_DECISION: usize = 5;
const NEIGHBOUR_RANGE: f32 = 4.0;
const REACH: f32 = 0.3;

struct Agent {
    at: Location,
    goal: Vec3,
    velocity: Vec3,
    route: Route,
    avoider: Avoider,
    /// The velocity that it holds while it is off its path.
    detour: Option<Vec3>,
    walking: bool,
}

#[derive(Debug)]
pub struct Outcome {
    /// Until the last agent arrived.
    pub seconds: f32,
    /// The least distance that there ever was between two agents.
    pub closest: f32,
    /// Where each agent was at that moment.
    pub at_closest: Vec<Vec3>,
}

/// Walks an agent from the start to the end of each trip. Panics on a deadlock or a fall.
pub fn run(mesh: &NavMesh, trips: &[(Vec3, Vec3)], speed: f32) -> Outcome {
    let mut scratch = Scratch::default();
    let mut agents = Vec::new();
    for (seed, &(start, goal)) in (0..).zip(trips) {
        let (at, mut route) = (on(mesh, start), Route::default());
        route.plan(mesh, &mut scratch, at, goal, ALL);
        let (avoider, walking) = (Avoider::new(seed), start != goal);
        agents.push(Agent { at, goal, velocity: Vec3::ZERO, route, avoider, detour: None, walking });
    }
    let mut outcome = Outcome { seconds: 0.0, closest: f32::INFINITY, at_closest: Vec::new() };
    for tick in 0..120 * 60 {
        for index in (tick % TICKS_PER_DECISION..agents.len()).step_by(TICKS_PER_DECISION) {
            let neighbours = neighbours(&agents, index);
            agents[index].decide(mesh, &mut scratch, &neighbours, speed);
        }
        for agent in &mut agents {
            agent.step(mesh, &mut scratch, speed);
            // The gaps between regions are walkable too, but these levels have none.
            assert!(on(mesh, agent.at.point).point.distance(agent.at.point) < 1e-3);
        }
        outcome.note(&agents);
        if agents.iter().all(|agent| !agent.walking) {
            assert!(agents.iter().all(|agent| agent.at.point.distance(agent.goal) <= REACH));
            return outcome;
        }
    }
    panic!("deadlock: {outcome:?}");
}

fn neighbours(agents: &[Agent], index: usize) -> Vec<Neighbour> {
    let distance = |other: &Neighbour| other.position.distance(agents[index].at.point);
    let others = agents[..index].iter().chain(&agents[index + 1..]);
    let mut neighbours: Vec<_> = others
        .map(|other| Neighbour {
            position: other.at.point,
            velocity: other.velocity,
            radius: RADIUS,
            yields: other.walking,
        })
        .filter(|other| distance(other) < NEIGHBOUR_RANGE)
        .collect();
    neighbours.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    neighbours.truncate(6);
    neighbours
}

impl Agent {
    fn decide(&mut self, mesh: &NavMesh, scratch: &mut Scratch, neighbours: &[Neighbour], speed: f32) {
        if self.detour.take().is_some() {
            let progress = self.route.review(mesh, self.at, REACH, ALL);
            self.react(mesh, scratch, progress);
        }
        let Some(corner) = self.route.ahead().first().filter(|_| self.walking) else {
            return;
        };
        let mover = Mover {
            position: self.at.point,
            velocity: self.velocity,
            preferred: (corner.position - self.at.point).with_y(0.0).normalize_or_zero() * speed,
            radius: RADIUS,
            max_speed: speed,
        };
        let elapsed = TICK * TICKS_PER_DECISION as f32;
        let ground = |point| mesh.slide(self.at, point, ALL).point;
        self.detour = self.avoider.steer(&mover, neighbours, elapsed, ground);
    }

    fn step(&mut self, mesh: &NavMesh, scratch: &mut Scratch, speed: f32) {
        let before = self.at.point;
        if let Some(velocity) = self.detour {
            self.at = mesh.slide(self.at, before + velocity * TICK, ALL);
        } else if self.walking {
            let progress = self.route.walk(mesh, &mut self.at, speed * TICK, ALL);
            self.react(mesh, scratch, progress);
        }
        self.velocity = (self.at.point - before) / TICK;
    }

    fn react(&mut self, mesh: &NavMesh, scratch: &mut Scratch, progress: Progress) {
        match progress {
            Progress::Walking => {}
            Progress::AtLink { end, .. } => {
                self.at = on(mesh, end);
                self.route.leave_link();
            }
            Progress::Lost => {
                self.route.plan(mesh, scratch, self.at, self.goal, ALL);
            }
            Progress::Arrived => self.walking = false,
        }
    }
}

impl Outcome {
    fn note(&mut self, agents: &[Agent]) {
        self.seconds += TICK;
        for (index, a) in agents.iter().enumerate() {
            for b in &agents[..index] {
                let distance = a.at.point.distance(b.at.point);
                if distance < self.closest {
                    self.closest = distance;
                    self.at_closest = agents.iter().map(|agent| agent.at.point).collect();
                }
            }
        }
    }
}
