//! Previews agents in the editor, in a private simulation that moves no node.

use std::sync::Arc;

use glam::{Quat, Vec3};
use godot::prelude::*;
use slotmap::SecondaryMap;
use wary_core::agent::{Agent, AgentConfig, AgentSignal, Event};
use wary_core::assets::stock_config;
use wary_core::base::{AgentKey, ObjectId, Pose, TargetKey};
use wary_core::locomotion::Movement;
use wary_core::nav::graph::{Hull, StaticColliders, SurfaceHit};
use wary_core::nav::mesh::Corner;
use wary_core::nav::{EnginePaths, NavData, NavMap};
use wary_core::perception::{Eye, Target};
use wary_core::query::QueryStage;
use wary_core::sim::{Output, Simulation};
use wary_core::world_queries::WorldQueries;

use crate::assets::compile_cache;
use crate::bridge::{AgentBinding, AgentHandle, AgentLayout, GodotWorld, SceneBindings, TickStats};
use crate::engine::{Dimension, Lights, MapWatcher};
use crate::support::{report, settings};
use crate::{bridge, debug, engine};

const STEP: f64 = 0.05;
/// A patrol lap ends after this many steps if it has not repeated, as a random one never does.
const MAX_STEPS: usize = 6000;
/// The steps that a guard with no route is watched for.
const POST_STEPS: usize = 400;
/// How many times are sampled in the longest lap.
const SAMPLE_COUNT: usize = 120;

/// A body's simulated pose, and its original pose in the scene.
struct PreviewBody {
    pose: Pose,
    original: (Pose, Eye),
}

impl PreviewBody {
    fn eye(&self) -> Eye {
        let (pose, eye) = self.original;
        let turn =
            Quat::from_rotation_y(pose.heading.cross(self.pose.heading).y.atan2(pose.heading.dot(self.pose.heading)));
        Eye {
            position: self.pose.position + turn * (eye.position - pose.position),
            forward: turn * eye.forward,
            up: turn * eye.up,
        }
    }
}

struct Preview {
    simulation: Simulation,
    bindings: SceneBindings,
    nav: NavData,
    dimension: Dimension,
    bodies: SecondaryMap<AgentKey, PreviewBody>,
}

impl Preview {
    /// Adds the guards that are in the same world as the first.
    fn new(guards: &[Gd<Node>]) -> Option<Self> {
        settings::read_scale();
        let layouts: Vec<_> = guards.iter().filter_map(AgentLayout::in_editor).collect();
        let world = layouts.first()?.world()?;
        let bindings = SceneBindings::new(&world);
        let nav = MapWatcher::read(&world);
        let dimension = world.dimension();
        let mut preview =
            Self { simulation: Simulation::default(), bindings, nav, dimension, bodies: SecondaryMap::new() };
        preview.simulation.keep_journals(true);
        // The nodes' own warnings say what is wrong with them.
        report::catch(|| {
            for layout in layouts.iter().filter(|layout| layout.world().as_ref() == Some(&world)) {
                preview.add_agent(layout);
            }
        });
        Some(preview)
    }

    fn add_agent(&mut self, layout: &AgentLayout) -> Option<()> {
        let has_navmesh = !matches!(self.nav.map, NavMap::Absent);
        let mut body = layout.body(layout.is_side_on(has_navmesh)).filter(|body| layout.is_enabled(Some(body)))?;
        let config = layout.config(Some(&body), layout.route().and_then(bridge::read_route).map(Arc::new), has_navmesh);
        let config = AgentConfig {
            movement: if config.movement == Movement::None { Movement::None } else { Movement::Navmesh },
            ..config
        };
        let pose = body.pose()?;
        let original = (pose, body.eye());
        let binding = AgentBinding::new(AgentHandle::new(), layout, &config, Some(body));
        let key = self.simulation.add_agent(Agent::new(stock_config()), layout.seed());
        self.simulation.configure(key, config, false);
        self.bodies.insert(key, PreviewBody { pose, original });
        self.bindings.insert_agent(key, binding);
        Some(())
    }

    fn step(&mut self) -> Output {
        let mut output = Output::default();
        let mut lights = Lights::default();
        let mut stats = TickStats::default();
        let mut world = PreviewWorld(GodotWorld::new(&mut self.bindings, &mut lights, &mut stats), &self.bodies);
        self.simulation.step(STEP, &settings::rules(), &self.nav, &mut world, &mut output);
        output
    }

    /// Each guard's eye at each step of one round.
    fn laps(&mut self) -> SecondaryMap<AgentKey, Vec<Eye>> {
        let mut laps: SecondaryMap<_, _> = self.bodies.keys().map(|key| (key, PatrolLap::default())).collect();
        for step in 0..MAX_STEPS {
            let output = self.step();
            for (key, motion) in output.motions {
                let pose = &mut self.bodies[key].pose;
                pose.position += motion.offset;
                pose.heading = motion.heading;
            }
            for (key, offset) in output.extrapolated {
                self.bodies[key].pose.position += offset;
            }
            for (key, lap) in laps.iter_mut().filter(|(_, lap)| !lap.is_complete) {
                lap.eyes.push(self.bodies[key].eye());
                while let Some(event) = self.simulation.next_event(key) {
                    if let Event::Signal(AgentSignal::StopReached(stop)) = event {
                        lap.reach(stop);
                    }
                }
                lap.is_complete |= step >= POST_STEPS && self.simulation.agent(key).config().route.is_none();
            }
            if laps.values().all(|lap| lap.is_complete) {
                break;
            }
        }
        laps.into_iter().map(|(key, lap)| (key, lap.eyes)).collect()
    }
}

#[derive(Default)]
struct PatrolLap {
    eyes: Vec<Eye>,
    /// Each stop that was reached, and at which step.
    stops: Vec<(usize, usize)>,
    is_complete: bool,
}

impl PatrolLap {
    /// A lap ends when its first two stops repeat. One stop alone also repeats half-way along a ping-pong route.
    fn reach(&mut self, stop: usize) {
        self.stops.push((stop, self.eyes.len()));
        if let [(first, _), (second, start), .., (last_but_one, _), (last, _)] = self.stops[..]
            && (first, second) == (last_but_one, last)
        {
            self.eyes.drain(..start.min(self.eyes.len() - 1));
            self.is_complete = true;
        }
    }
}

pub fn describe(guard: &Gd<Node>) -> Option<VarDictionary> {
    settings::read_scale();
    let layout = AgentLayout::in_editor(guard)?;
    let world = layout.world()?;
    // Reading the map is slow, and matters only to a body that would be side-on without one.
    let is_side_on = layout.is_side_on(true)
        || layout.is_side_on(false) && matches!(MapWatcher::read_cached(&world).map, NavMap::Absent);
    let mut body = layout.body(is_side_on)?;
    body.pose()?;
    Some(vdict! {
        "lead" => layout.lead(),
        "body" => &engine::find::<Node>(body.id())?,
        "profile" => &layout.profile().and_then(engine::find::<Resource>).to_variant(),
        "eye" => &world.dimension().transform_variant(engine::eye_transform(body.eye())),
    })
}

pub fn preview_query(guard: &Gd<Node>, query: InstanceId, target: Option<Gd<Node>>) -> Option<VarDictionary> {
    let mut preview = Preview::new(std::slice::from_ref(guard))?;
    let query = Arc::new(compile_cache::query(query)?.scoring_all());
    let key = preview.bodies.keys().next()?;
    let target = engine::id_of(target).and_then(|id| Some((engine::object_id(id), engine::locate(id)?)));
    preview.step();
    let number = preview.simulation.edit(key, |agent| {
        if let Some((target, position)) = target {
            agent.set_target(target, position);
        }
        agent.run_query(query)
    });
    for _ in 0..MAX_STEPS {
        preview.step();
        let dimension = preview.dimension;
        let entry = preview.simulation.edit(key, |agent| {
            if let Some(QueryStage::Scripting(_, places)) = agent.query_stage(number) {
                agent.advance_query(number, QueryStage::Scripted(vec![1.0; places.len()]));
            }
            agent
                .journal()?
                .queries()
                .iter()
                .find(|(own, ..)| *own == number)
                .map(|(.., debug_info)| debug::describe_query(debug_info, dimension))
        });
        if entry.is_some() {
            return entry;
        }
    }
    None
}

/// The share of the time in which each point is seen, and the seconds of the longest round.
pub fn coverage(guards: &[Gd<Node>], points: &VarArray) -> Option<(Vec<f32>, f64)> {
    let mut preview = Preview::new(guards)?;
    let points: Vec<_> =
        points.iter_shared().map(|point| preview.dimension.point(&point).unwrap_or(Vec3::NAN)).collect();
    let laps = preview.laps();
    let longest = laps.values().map(Vec::len).max()?;
    let mut lights = Lights::default();
    let mut stats = TickStats::default();
    let mut world = GodotWorld::new(&mut preview.bindings, &mut lights, &mut stats);
    // One bit for each sampled time.
    let mut seen = vec![0_u128; points.len()];
    for (key, eyes) in &laps {
        let agent = preview.simulation.agent(key);
        let own = agent.config().body?;
        let mask = agent.config().profile.occlusion_mask;
        let samples: Vec<_> =
            (0..SAMPLE_COUNT).map(|sample| (sample, eyes[sample * longest / SAMPLE_COUNT % eyes.len()])).collect();
        for still in samples.chunk_by(|a, b| a.1 == b.1) {
            let eye = still[0].1;
            let bits = still.iter().fold(0, |bits, (sample, _)| bits | 1 << sample);
            let is_in_view = agent.view_from(eye);
            for (&point, seen) in
                points.iter().zip(&mut seen).filter(|(point, seen)| **seen & bits != bits && is_in_view(**point))
            {
                *seen |= if world.obstacle(key, own, eye.position, point, mask).is_none() { bits } else { 0 };
            }
        }
    }
    Some((seen.iter().map(|bits| bits.count_ones() as f32 / SAMPLE_COUNT as f32).collect(), longest as f64 * STEP))
}

/// The real level, with simulated poses for its agents, full light, and no targets.
struct PreviewWorld<'a>(GodotWorld<'a>, &'a SecondaryMap<AgentKey, PreviewBody>);

impl WorldQueries for PreviewWorld<'_> {
    fn observe(&mut self, agent: AgentKey) -> Option<(Pose, Eye)> {
        Some((self.1[agent].pose, self.1[agent].eye()))
    }

    fn pose(&mut self, agent: AgentKey) -> Option<Pose> {
        Some(self.1[agent].pose)
    }

    fn refresh(&mut self, _: TargetKey, _: &mut Target) -> Option<Vec3> {
        None
    }

    fn exists(&mut self, object: ObjectId) -> bool {
        self.0.exists(object)
    }

    fn locate(&mut self, object: ObjectId) -> Option<Vec3> {
        self.0.locate(object)
    }

    fn blocker(&mut self, agent: AgentKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> Option<ObjectId> {
        self.0.obstacle(agent, target, from, to, mask)
    }

    fn group_members(&mut self, group: &str, visit: &mut dyn FnMut(ObjectId, Vec3)) {
        self.0.group_members(group, visit);
    }

    fn floor(&mut self, agent: AgentKey, near: Vec3) -> Option<f32> {
        self.0.floor(agent, near)
    }
}

impl EnginePaths for PreviewWorld<'_> {
    fn find_path(&mut self, from: Vec3, to: Vec3, layers: u32, path: &mut Vec<Corner>) {
        self.0.find_path(from, to, layers, path);
    }
}

impl StaticColliders for PreviewWorld<'_> {
    fn ray(&mut self, ends: [Vec3; 2], mask: u32) -> Option<SurfaceHit> {
        self.0.ray(ends, mask)
    }

    fn sweep(&mut self, hull: Hull, ends: [Vec3; 2], mask: u32) -> f32 {
        self.0.sweep(hull, ends, mask)
    }
}
