//! Plays guards out in the editor, in a simulation of their own, without moving any node.

use std::cell::RefCell;
use std::sync::Arc;

use glam::{Quat, Vec3};
use godot::classes::Engine;
use godot::prelude::*;
use slotmap::SecondaryMap;
use wary_core::ObjectId;
use wary_core::actor::{Actor, Setup};
use wary_core::body::Pose;
use wary_core::event::Event;
use wary_core::movement::{Map, Movement, Navigation, Terrain};
use wary_core::navmesh::Corner;
use wary_core::perception::{Eye, Target};
use wary_core::query::Stage as Progress;
use wary_core::simulation::{ActorKey, Output, Simulation, Surroundings, TargetKey};
use wary_core::waypoints::{Contact, Hull, Solids};

use super::monitors::Tally;
use super::stage::{Answers, Binding, Stage};
use super::{Layout, Seat, probe};
use crate::documents::library;
use crate::engine::{self, Dimension, Lights, MapWatcher, WorldRef};
use crate::{nodes, report, settings};

const STEP: f64 = 0.05;
/// A round that has not repeated after this many steps, as a random one never does, is taken to end there.
const MOST_STEPS: usize = 6000;
/// The steps that a guard with no route is watched for.
const POST_STEPS: usize = 400;
/// How many moments of the longest round are looked at.
const MOMENTS: usize = 120;

thread_local! {
    /// The last map that was read, with its world and the frame. A scene's guards are all asked at once.
    static TERRAIN: RefCell<Option<((InstanceId, u64), Terrain)>> = const { RefCell::new(None) };
}

pub fn terrain(world: &WorldRef) -> Terrain {
    let key = (world.id(), Engine::singleton().get_process_frames());
    let known = TERRAIN.take().filter(|(own, _)| *own == key).unwrap_or_else(|| (key, MapWatcher::read(world)));
    TERRAIN.set(Some(known.clone()));
    known.1
}

/// A body as it is played, and as it stands in the scene.
struct Understudy {
    pose: Pose,
    original: (Pose, Eye),
}

impl Understudy {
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

struct Rehearsal {
    simulation: Simulation,
    stage: Stage,
    terrain: Terrain,
    dimension: Dimension,
    cast: SecondaryMap<ActorKey, Understudy>,
}

impl Rehearsal {
    /// It takes the guards that are in the first one's world.
    fn new(guards: &[Gd<Node>]) -> Option<Self> {
        settings::read_scale();
        let layouts: Vec<_> = guards.iter().filter_map(layout_of).collect();
        let world = layouts.first()?.world()?;
        let (stage, terrain, dimension) = (Stage::new(&world), MapWatcher::read(&world), world.dimension());
        let mut rehearsal =
            Self { simulation: Simulation::default(), stage, terrain, dimension, cast: SecondaryMap::new() };
        rehearsal.simulation.keep_journals(true);
        // The nodes' own warnings say what is wrong with them.
        report::catch(|| {
            for layout in layouts.iter().filter(|layout| layout.world().as_ref() == Some(&world)) {
                rehearsal.admit(layout);
            }
        });
        Some(rehearsal)
    }

    fn admit(&mut self, layout: &Layout) -> Option<()> {
        let has_navmesh = !matches!(self.terrain.map, Map::Absent);
        let mut body = layout.body(layout.is_side_on(has_navmesh)).filter(|body| layout.is_enabled(Some(body)))?;
        let setup = layout.setup(Some(&body), layout.route().and_then(nodes::read_route).map(Arc::new), has_navmesh);
        let setup = Setup {
            movement: if setup.movement == Movement::None { Movement::None } else { Movement::Navmesh },
            ..setup
        };
        let pose = body.pose()?;
        let original = (pose, body.eye());
        let binding = Binding::new(Seat::new(), layout, &setup, Some(body));
        let key = self.simulation.add_actor(Actor::default(), layout.seed());
        self.simulation.configure(key, setup, false);
        self.cast.insert(key, Understudy { pose, original });
        self.stage.bind(key, Some(binding));
        Some(())
    }

    fn step(&mut self) -> Output {
        let (mut output, mut lights, mut tally) = (Output::default(), Lights::default(), Tally::new());
        let mut world = Scene(Answers { stage: &mut self.stage, lights: &mut lights, tally: &mut tally }, &self.cast);
        self.simulation.step(STEP, &settings::rules(), &self.terrain, &mut world, &mut output);
        output
    }

    /// Each guard's eye at each step of one round.
    fn rounds(&mut self) -> SecondaryMap<ActorKey, Vec<Eye>> {
        let mut rounds: SecondaryMap<_, _> = self.cast.keys().map(|key| (key, Round::default())).collect();
        for step in 0..MOST_STEPS {
            let output = self.step();
            for (key, motion) in output.motions {
                let pose = &mut self.cast[key].pose;
                (pose.position, pose.heading) = (pose.position + motion.offset, motion.heading);
            }
            output.coasts.into_iter().for_each(|(key, offset)| self.cast[key].pose.position += offset);
            for (key, round) in rounds.iter_mut().filter(|(_, round)| !round.is_whole) {
                round.eyes.push(self.cast[key].eye());
                while let Some(event) = self.simulation.next_event(key) {
                    if let Event::StopReached(stop) = event {
                        round.reach(stop);
                    }
                }
                round.is_whole |= step >= POST_STEPS && self.simulation.actor(key).setup().route.is_none();
            }
            if rounds.values().all(|round| round.is_whole) {
                break;
            }
        }
        rounds.into_iter().map(|(key, round)| (key, round.eyes)).collect()
    }
}

#[derive(Default)]
struct Round {
    eyes: Vec<Eye>,
    /// Each stop that was reached, and at which step.
    stops: Vec<(usize, usize)>,
    is_whole: bool,
}

impl Round {
    /// A round is over when its first two stops come again, as one alone does half-way there and back.
    fn reach(&mut self, stop: usize) {
        self.stops.push((stop, self.eyes.len()));
        if let [(first, _), (second, start), .., (last_but_one, _), (last, _)] = self.stops[..]
            && (first, second) == (last_but_one, last)
        {
            self.eyes.drain(..start.min(self.eyes.len() - 1));
            self.is_whole = true;
        }
    }
}

/// The guard that an agent, a ready enemy or a perception is part of.
pub fn layout_of(node: &Gd<Node>) -> Option<Layout> {
    Layout::foreseen(node).or_else(|| {
        let layout = Layout::of(&nodes::component_member(node)?.seat())?;
        let enemy = engine::lineage(node.clone()).find(nodes::is_enemy);
        Layout::foreseen(&enemy.unwrap_or_else(|| layout.lead().clone())).or(Some(layout))
    })
}

pub fn describe(guard: &Gd<Node>) -> Option<VarDictionary> {
    settings::read_scale();
    let layout = layout_of(guard)?;
    let world = layout.world()?;
    // Reading the map is slow, and matters only to a body that would be side-on without one.
    let is_side_on = layout.is_side_on(true) || layout.is_side_on(false) && matches!(terrain(&world).map, Map::Absent);
    let mut body = layout.body(is_side_on)?;
    body.pose()?;
    Some(vdict! {
        "lead" => layout.lead(),
        "body" => &engine::find::<Node>(body.id())?,
        "profile" => &layout.profile().and_then(engine::find::<Resource>).to_variant(),
        "eye" => &world.dimension().frame(engine::eye_transform(body.eye())),
    })
}

pub fn preview_query(guard: &Gd<Node>, query: InstanceId, target: Option<Gd<Node>>) -> Option<VarDictionary> {
    let (mut rehearsal, query) =
        (Rehearsal::new(std::slice::from_ref(guard))?, Arc::new(library::query(query)?.thorough()));
    let key = rehearsal.cast.keys().next()?;
    let target = engine::id_of(target).and_then(|id| Some((engine::object_id(id), engine::locate(id)?)));
    rehearsal.step();
    let number = rehearsal.simulation.edit(key, |actor| {
        target.into_iter().for_each(|(target, position)| actor.set_target(target, position));
        actor.run_query(query)
    });
    for _ in 0..MOST_STEPS {
        rehearsal.step();
        let dimension = rehearsal.dimension;
        let entry = rehearsal.simulation.edit(key, |actor| {
            if let Some(Progress::Scripting(_, places)) = actor.query_stage(number) {
                actor.advance_inquiry(number, Progress::Scripted(vec![1.0; places.len()]));
            }
            actor
                .journal()?
                .ballots
                .iter()
                .find(|(own, ..)| *own == number)
                .map(|(.., ballot)| probe::ballot_entry(ballot, dimension))
        });
        if entry.is_some() {
            return entry;
        }
    }
    None
}

/// The share of the time in which each point is seen, and the seconds of the longest round.
pub fn coverage(guards: &[Gd<Node>], points: &VarArray) -> Option<(Vec<f32>, f64)> {
    let mut rehearsal = Rehearsal::new(guards)?;
    let points: Vec<_> =
        points.iter_shared().map(|point| rehearsal.dimension.point(&point).unwrap_or(Vec3::NAN)).collect();
    let rounds = rehearsal.rounds();
    let longest = rounds.values().map(Vec::len).max()?;
    let (mut lights, mut tally) = (Lights::default(), Tally::new());
    let mut world = Answers { stage: &mut rehearsal.stage, lights: &mut lights, tally: &mut tally };
    // A bit for each moment.
    let mut seen = vec![0_u128; points.len()];
    for (key, eyes) in &rounds {
        let actor = rehearsal.simulation.actor(key);
        let (own, mask) = (actor.setup().body?, actor.setup().profile.occlusion_mask);
        let moments: Vec<_> =
            (0..MOMENTS).map(|moment| (moment, eyes[moment * longest / MOMENTS % eyes.len()])).collect();
        for still in moments.chunk_by(|a, b| a.1 == b.1) {
            let (eye, bits) = (still[0].1, still.iter().fold(0, |bits, (moment, _)| bits | 1 << moment));
            let is_in_view = actor.view_from(eye);
            for (&point, seen) in
                points.iter().zip(&mut seen).filter(|(point, seen)| **seen & bits != bits && is_in_view(**point))
            {
                *seen |= if world.obstacle(key, own, eye.position, point, mask).is_none() { bits } else { 0 };
            }
        }
    }
    Some((seen.iter().map(|bits| bits.count_ones() as f32 / MOMENTS as f32).collect(), longest as f64 * STEP))
}

/// The real level, with understudies for its guards, full light, and no targets.
struct Scene<'a>(Answers<'a>, &'a SecondaryMap<ActorKey, Understudy>);

impl Surroundings for Scene<'_> {
    fn observe(&mut self, actor: ActorKey) -> Option<(Pose, Eye)> {
        Some((self.1[actor].pose, self.1[actor].eye()))
    }

    fn pose(&mut self, actor: ActorKey) -> Option<Pose> {
        Some(self.1[actor].pose)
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

    fn blocker(&mut self, actor: ActorKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> Option<ObjectId> {
        self.0.obstacle(actor, target, from, to, mask)
    }

    fn members(&mut self, group: &str, visit: &mut dyn FnMut(ObjectId, Vec3)) {
        self.0.members(group, visit);
    }

    fn floor(&mut self, actor: ActorKey, near: Vec3) -> Option<f32> {
        self.0.floor(actor, near)
    }
}

impl Navigation for Scene<'_> {
    fn find_path(&mut self, from: Vec3, to: Vec3, layers: u32, path: &mut Vec<Corner>) {
        self.0.find_path(from, to, layers, path);
    }
}

impl Solids for Scene<'_> {
    fn ray(&mut self, ends: [Vec3; 2], mask: u32) -> Option<Contact> {
        self.0.ray(ends, mask)
    }

    fn sweep(&mut self, hull: Hull, ends: [Vec3; 2], mask: u32) -> f32 {
        self.0.sweep(hull, ends, mask)
    }
}
