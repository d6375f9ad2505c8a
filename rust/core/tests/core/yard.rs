//! A world with no engine: open ground, and one wall that nothing can see or walk behind.

use std::sync::Arc;

use glam::Vec3;
use slotmap::SecondaryMap;
use wary_core::ObjectId;
use wary_core::actor::{Actor, Setup};
use wary_core::body::Pose;
use wary_core::event::Part;
use wary_core::movement::{Map, Movement, Navigation, Terrain};
use wary_core::navmesh::Corner;
use wary_core::patrol::{PatrolMode, Route, Stop};
use wary_core::perception::{Eye, Noise, Target};
use wary_core::profile::Profile;
use wary_core::rules::Rules;
use wary_core::simulation::{ActorKey, Output, Simulation, Surroundings, TargetKey};

/// The wall runs along this X. Guards stay to the west of it.
pub const WALL: f32 = 10.0;
pub const THIEF: ObjectId = ObjectId(1);

#[derive(Clone, Default)]
pub struct Ground {
    pub poses: SecondaryMap<ActorKey, Pose>,
    pub thief: Vec3,
    pub paths: u32,
    pub rays: u32,
    pub thoughts: u32,
}

impl Ground {
    pub fn apply(&mut self, output: &Output) {
        for &(key, motion) in &output.motions {
            let pose = &mut self.poses[key];
            (pose.position, pose.heading) = (pose.position + motion.offset, motion.heading);
        }
        output.coasts.iter().for_each(|&(key, offset)| self.poses[key].position += offset);
    }
}

impl Surroundings for Ground {
    fn observe(&mut self, actor: ActorKey) -> Option<(Pose, Eye)> {
        self.thoughts += 1;
        let pose = self.poses[actor];
        Some((pose, Eye { position: pose.position + Vec3::Y * 1.6, forward: pose.heading, up: Vec3::Y }))
    }

    fn pose(&mut self, actor: ActorKey) -> Option<Pose> {
        Some(self.poses[actor])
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

    fn blocker(&mut self, _: ActorKey, _: ObjectId, _: Vec3, to: Vec3, _: u32) -> Option<ObjectId> {
        self.rays += 1;
        (to.x > WALL).then_some(ObjectId(2))
    }

    fn floor(&mut self, _: ActorKey, _: Vec3) -> Option<f32> {
        Some(0.0)
    }
}

impl wary_core::waypoints::Solids for Ground {}

impl Navigation for Ground {
    fn find_path(&mut self, from: Vec3, to: Vec3, _: u32, path: &mut Vec<Corner>) {
        self.paths += 1;
        path.extend([from, to.with_x(to.x.min(WALL - 0.5))].map(|point| Corner::at(point.with_y(0.0))));
    }
}

#[derive(Clone)]
pub struct Yard {
    pub simulation: Simulation,
    pub ground: Ground,
    pub terrain: Terrain,
    /// For the guards added from now on.
    pub profile: Arc<Profile>,
    /// Every event and every step of every guard.
    pub trace: Vec<String>,
}

impl Yard {
    pub fn new() -> Self {
        let ground = Ground { thief: Vec3::X * 500.0, ..Ground::default() };
        let mut simulation = Simulation::default();
        simulation.add_target(Target::new(THIEF, ground.thief));
        let terrain = Terrain { map: Map::Foreign, ..Terrain::default() };
        Self { simulation, ground, terrain, profile: Arc::default(), trace: Vec::new() }
    }

    /// A guard who faces north, and walks a loop through `stops` if there are any.
    pub fn add_guard(&mut self, position: Vec3, stops: &[Vec3]) -> ActorKey {
        let number = self.ground.poses.len() as i64;
        let key = self.simulation.add_actor(Actor::default(), number as u64);
        self.ground.poses.insert(key, Pose { position, ..Pose::default() });
        let stops: Vec<_> = stops.iter().map(|&position| Stop { position, wait: 1.0, ..Stop::default() }).collect();
        let route = (!stops.is_empty()).then(|| Arc::new(Route { id: ObjectId(3), mode: PatrolMode::Loop, stops }));
        let parts = [Part::Agent, Part::Perception, Part::Alert, Part::Blackboard].into_iter().collect();
        let body = Some(ObjectId(100 + number));
        let setup = Setup {
            parts,
            body,
            route,
            profile: self.profile.clone(),
            movement: Movement::Navmesh,
            ..Setup::default()
        };
        self.simulation.configure(key, setup, false);
        key
    }

    pub fn noise(&mut self, position: Vec3, kind: &str) {
        let kind = Rules::default().noise(kind).unwrap().clone();
        self.simulation.report_noise(Noise { source: Some(THIEF), position, kind, loudness: 1.0 });
    }

    /// Runs at 60 ticks a second.
    pub fn run(&mut self, ticks: u32) {
        let (rules, mut output) = (Rules::default(), Output::default());
        for _ in 0..ticks {
            self.simulation.resume(1.0 / 60.0, &self.terrain, true, &mut self.ground);
            self.simulation.step(1.0 / 60.0, &rules, &self.terrain, &mut self.ground, &mut output);
            self.ground.apply(&output);
            for key in output.motions.iter().map(|&(key, _)| key).chain(output.coasts.iter().map(|&(key, _)| key)) {
                self.trace.push(format!("{key:?} {:?}", self.ground.poses[key]));
            }
            for &key in &output.announcers {
                let events = std::iter::from_fn(|| self.simulation.next_event(key));
                self.trace.extend(events.map(|event| format!("{key:?} {event:?}")));
            }
        }
    }
}
