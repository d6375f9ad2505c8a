//! A world with no engine: open ground, and one wall that nothing can see or walk behind.

use std::sync::Arc;

use glam::Vec3;
use slotmap::SecondaryMap;
use wary_core::agent::{Agent, AgentConfig, AgentSignal, Component, Event};
use wary_core::assets::stock_config;
use wary_core::base::{AgentKey, ObjectId, Pose, TargetKey};
use wary_core::config::Rules;
use wary_core::config::profile::Profile;
use wary_core::locomotion::Movement;
use wary_core::locomotion::patrol::{PatrolMode, Route, Stop};
use wary_core::nav::mesh::Corner;
use wary_core::nav::{EnginePaths, NavData, NavMap};
use wary_core::perception::{Eye, Noise, Sense, Stimulus, Target};
use wary_core::sim::{Output, Simulation};
use wary_core::world_queries::WorldQueries;

/// The wall runs along this X. Guards stay to the west of it.
pub const WALL: f32 = 10.0;
pub const THIEF: ObjectId = ObjectId(1);

#[derive(Clone, Default)]
pub struct Ground {
    pub poses: SecondaryMap<AgentKey, Pose>,
    pub thief: Vec3,
    /// Boxes that muffle noise, each as its lowest and highest corner.
    pub sound_walls: Vec<[Vec3; 2]>,
    pub paths: u32,
    pub rays: u32,
    pub thoughts: u32,
    /// While there is a list, who has cast each ray and at what, and whose light has been measured.
    pub log: Option<Vec<(Option<AgentKey>, ObjectId)>>,
    /// The rays that the light at one point costs.
    pub light_rays: u32,
}

impl Ground {
    pub fn apply(&mut self, output: &Output) {
        for &(key, motion) in &output.motions {
            let pose = &mut self.poses[key];
            (pose.position, pose.heading) = (pose.position + motion.offset, motion.heading);
        }
        output.extrapolated.iter().for_each(|&(key, offset)| self.poses[key].position += offset);
    }
}

impl WorldQueries for Ground {
    fn observe(&mut self, agent: AgentKey) -> Option<(Pose, Eye)> {
        self.thoughts += 1;
        let pose = self.poses[agent];
        Some((pose, Eye { position: pose.position + Vec3::Y * 1.6, forward: pose.heading, up: Vec3::Y }))
    }

    fn pose(&mut self, agent: AgentKey) -> Option<Pose> {
        Some(self.poses[agent])
    }

    fn refresh(&mut self, _: TargetKey, _: &mut Target) -> Option<Vec3> {
        Some(self.thief)
    }

    fn exists(&mut self, _: ObjectId) -> bool {
        true
    }

    fn locate(&mut self, _: ObjectId) -> Option<Vec3> {
        Some(self.thief)
    }

    fn light(&mut self, body: Option<ObjectId>, _: Vec3) -> Option<(f32, u32)> {
        if let Some(log) = &mut self.log {
            log.extend(body.map(|body| (None, body)));
        }
        Some((1.0, self.light_rays))
    }

    fn blocker(&mut self, agent: AgentKey, target: ObjectId, _: Vec3, to: Vec3, _: u32) -> Option<ObjectId> {
        self.rays += 1;
        if let Some(log) = &mut self.log {
            log.push((Some(agent), target));
        }
        (to.x > WALL).then_some(ObjectId(2))
    }

    fn sound_blocker(&mut self, _: Option<ObjectId>, from: Vec3, to: Vec3, _: u32) -> Option<Vec3> {
        let hits = self.sound_walls.iter().filter_map(|corners| {
            let [a, b] = corners.map(|corner| (corner - from) / (to - from));
            let enters = a.min(b).max_element().max(0.0);
            (enters <= a.max(b).min_element().min(1.0)).then_some(enters)
        });
        hits.reduce(f32::min).map(|share| from.lerp(to, share))
    }

    fn floor(&mut self, _: AgentKey, _: Vec3) -> Option<f32> {
        Some(0.0)
    }
}

impl wary_core::nav::graph::StaticColliders for Ground {}

impl EnginePaths for Ground {
    fn find_path(&mut self, from: Vec3, to: Vec3, _: u32, path: &mut Vec<Corner>) {
        self.paths += 1;
        path.extend([from, to.with_x(to.x.min(WALL - 0.5))].map(|point| Corner::at(point.with_y(0.0))));
    }
}

pub struct Yard {
    pub simulation: Simulation,
    pub ground: Ground,
    pub nav: NavData,
    /// For the guards added from now on.
    pub profile: Arc<Profile>,
    /// Every event and every step of every guard.
    pub trace: Vec<String>,
    /// What the guards have perceived, until [`Self::take_perceived`].
    pub perceived: Vec<Stimulus>,
}

impl Yard {
    pub fn new() -> Self {
        let ground = Ground { thief: Vec3::X * 500.0, ..Ground::default() };
        let mut simulation = Simulation::default();
        simulation.add_target(Target::new(THIEF, ground.thief));
        let nav = NavData { map: NavMap::Foreign, ..NavData::default() };
        Self { simulation, ground, nav, profile: Arc::default(), trace: Vec::new(), perceived: Vec::new() }
    }

    /// With a guard at each place, who has had its first look.
    pub fn with_guards<const N: usize>(places: [Vec3; N]) -> (Self, [AgentKey; N]) {
        let mut yard = Self::new();
        let keys = places.map(|place| yard.add_guard(place, &[]));
        yard.run(8);
        (yard, keys)
    }

    /// A guard who faces north, and walks a loop through `stops` if there are any.
    pub fn add_guard(&mut self, position: Vec3, stops: &[Vec3]) -> AgentKey {
        let number = self.ground.poses.len() as i64;
        let key = self.simulation.add_agent(Agent::new(stock_config()), number as u64);
        self.ground.poses.insert(key, Pose { position, ..Pose::default() });
        let stops: Vec<_> = stops.iter().map(|&position| Stop { position, wait: 1.0, ..Stop::default() }).collect();
        let route = (!stops.is_empty()).then(|| Arc::new(Route { id: ObjectId(3), mode: PatrolMode::Loop, stops }));
        let components =
            [Component::Agent, Component::Perception, Component::Alert, Component::Blackboard].into_iter().collect();
        let body = Some(ObjectId(100 + number));
        let config = AgentConfig {
            components,
            body,
            route,
            profile: self.profile.clone(),
            movement: Movement::Navmesh,
            ..stock_config()
        };
        self.simulation.configure(key, config, false);
        key
    }

    pub fn noise(&mut self, position: Vec3, kind: &str) {
        self.noise_by(THIEF, position, kind);
    }

    pub fn noise_by(&mut self, source: ObjectId, position: Vec3, kind: &str) {
        let kind = Rules::default().noise(kind).unwrap().clone();
        self.simulation.report_noise(Noise { source: Some(source), position, kind, loudness: 1.0 });
    }

    /// What the guards have perceived by one sense since the last call. A signal follows its noise by a tick.
    pub fn take_perceived(&mut self, sense: Sense) -> Vec<Stimulus> {
        self.perceived.drain(..).filter(|stimulus| stimulus.sense == sense).collect()
    }

    /// Runs at 60 ticks a second.
    pub fn run(&mut self, ticks: u32) {
        let (rules, mut output) = (Rules::default(), Output::default());
        for _ in 0..ticks {
            self.simulation.resume(1.0 / 60.0, &self.nav, true, &mut self.ground);
            self.simulation.step(1.0 / 60.0, &rules, &self.nav, &mut self.ground, &mut output);
            self.ground.apply(&output);
            for key in output.motions.iter().map(|&(key, _)| key).chain(output.extrapolated.iter().map(|&(key, _)| key))
            {
                self.trace.push(format!("{key:?} {:?}", self.ground.poses[key]));
            }
            for &key in &output.with_events {
                while let Some(event) = self.simulation.next_event(key) {
                    self.trace.push(format!("{key:?} {event:?}"));
                    if let Event::Signal(AgentSignal::Perceived(stimulus)) = event {
                        self.perceived.push(stimulus);
                    }
                }
            }
        }
    }
}
