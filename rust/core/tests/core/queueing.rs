//! Crowds queue, give way and spread out, and nobody is ever inside anybody.

use std::sync::Arc;

use glam::Vec3;
use wary_core::agent::{AgentSignal, Event};
use wary_core::base::AgentKey;
use wary_core::config::Rules;
use wary_core::config::profile::Profile;
use wary_core::locomotion::{Destination, MoveResult, Movement};
use wary_core::nav::NavMap;
use wary_core::nav::mesh::NavMesh;
use wary_core::save::{
    Reader, {self},
};
use wary_core::sim::Output;

use crate::crowd::{RADIUS, passage};
use crate::heist::saved;
use crate::levels::{at, grid, mesh, on, room};
use crate::yard::{THIEF, Yard};

/// Set `CROWD_SEEDS` to try more.
fn seeds() -> std::ops::Range<u32> {
    0..std::env::var("CROWD_SEEDS").map_or(6, |count| count.parse().unwrap())
}

struct Scene {
    yard: Yard,
    keys: Vec<AgentKey>,
    seed: u32,
    pending: usize,
    results: Vec<MoveResult>,
    /// The x of a shut door that is not in the mesh. Everyone is to the west of it.
    door: f32,
    /// The least distance allowed between two agents.
    spacing: f32,
    seconds: f32,
}

impl Scene {
    /// The seed picks the speed, the acceleration, and where exactly each agent starts.
    fn new(mesh: Option<NavMesh>, seed: u32) -> Self {
        let mut yard = Yard::new();
        yard.nav.map = mesh.map_or(NavMap::Absent, |mesh| NavMap::Copy(Arc::new(mesh)));
        let patrol_speed = [2.0, 4.5, 3.0][seed as usize % 3];
        let acceleration = if seed % 4 == 3 { 8.0 } else { 0.0 };
        yard.profile = Arc::new(Profile { patrol_speed, acceleration, ..Profile::default() });
        let (door, spacing) = (f32::MAX, 0.99 * 2.0 * RADIUS);
        Self { yard, keys: Vec::new(), seed, pending: 0, results: Vec::new(), door, spacing, seconds: 0.0 }
    }

    fn post(&mut self, place: Vec3) -> AgentKey {
        let key = self.yard.add_guard(place, &[]);
        self.keys.push(key);
        key
    }

    fn send(&mut self, start: Vec3, goal: Vec3) {
        let angle = (self.seed * 977 + self.keys.len() as u32 * 131) as f32;
        let key = self.post(start + 0.25 * at(angle.sin(), (1.7 * angle).cos()));
        self.yard.simulation.edit(key, |agent| agent.move_to(Destination::Point(goal)));
        self.pending += 1;
    }

    /// Sends a block of agents from the hall on one side of a passage to the other.
    fn send_across(&mut self, count: usize, side: f32) {
        for index in 0..count {
            let (x, z) = (8.0 + 1.5 * (index / 5) as f32, 1.5 * (index % 5) as f32 - 3.0);
            self.send(at(side * x, z), at(side * (x - 30.0), z));
        }
    }

    fn places(&self) -> Vec<Vec3> {
        self.yard.ground.poses.values().map(|pose| pose.position).collect()
    }

    fn closest(&self) -> f32 {
        let places = self.places();
        let nearest = |index: usize| places[..index].iter().map(|it| it.distance(places[index])).fold(9.0, f32::min);
        (0..places.len()).map(nearest).fold(9.0, f32::min)
    }

    fn tick(&mut self) {
        let (Yard { simulation, ground, nav, .. }, mut output) = (&mut self.yard, Output::default());
        simulation.step(1.0 / 60.0, &Rules::default(), nav, ground, &mut output);
        ground.apply(&output);
        for pose in ground.poses.values_mut() {
            pose.position.x = pose.position.x.min(self.door);
            let is_on_mesh = |mesh| on(mesh, pose.position).point.distance(pose.position) < 1e-3;
            assert!(
                nav.mesh().is_none_or(|mesh| is_on_mesh(mesh)),
                "seed {}: off the mesh at {}",
                self.seed,
                pose.position
            );
        }
        for &key in &output.with_events {
            while let Some(event) = simulation.next_event(key) {
                if let Event::Signal(AgentSignal::MoveFinished(result)) = event {
                    self.results.push(result);
                }
            }
        }
        self.seconds += 1.0 / 60.0;
        assert!(self.closest() >= self.spacing, "seed {}: {} m apart at {} s", self.seed, self.closest(), self.seconds);
    }

    fn wait(&mut self, seconds: u32) {
        for _ in 0..seconds * 60 {
            self.tick();
        }
    }

    /// Runs until every order has ended, which must be in this way and within this time.
    fn finish(&mut self, result: MoveResult, seconds: f32) {
        while self.results.len() < self.pending {
            self.tick();
            let is_well = self.seconds < seconds && self.results.iter().all(|&it| it == result);
            let left = self.pending - self.results.len();
            assert!(is_well, "seed {}: {left} left at {} s, after {:?}", self.seed, self.seconds, self.results.last());
        }
        println!("seed {}: {} orders took {:.1} s", self.seed, self.pending, self.seconds);
    }

    fn assert_still(&mut self) {
        let places = self.places();
        for _ in 0..180 {
            self.tick();
            assert_eq!(self.places(), places, "seed {}", self.seed);
        }
    }
}

#[test]
fn crowds_sent_to_one_place_pack_round_it() {
    for (count, seed) in seeds().map(|seed| (100_usize, seed)).chain([(500, 0)]) {
        let mut scene = Scene::new((seed % 2 == 0).then(|| mesh([room(-60.0, -60.0, 60.0, 60.0)])), seed);
        let side = count.isqrt();
        for index in 0..count {
            scene.send(
                at(1.5 * (index % side) as f32 - 0.75 * side as f32, 15.0 + 1.5 * (index / side) as f32),
                Vec3::ZERO,
            );
        }
        scene.finish(MoveResult::Arrived, 60.0);
        scene.wait(5);
        scene.assert_still();
        let furthest = scene.places().into_iter().map(Vec3::length).fold(0.0, f32::max);
        println!("{count} reach {furthest:.1} m from the goal");
        assert!(furthest < 3.0 * RADIUS * (count as f32).sqrt(), "seed {seed}: {furthest}");
    }
}

#[test]
fn thirty_file_through_a_door() {
    for (seed, width) in seeds().flat_map(|seed| [(seed, 0.2), (seed, 0.5)]) {
        let mut scene = Scene::new(Some(passage(1.3, width)), seed);
        scene.send_across(30, -1.0);
        scene.finish(MoveResult::Arrived, 60.0);
    }
}

#[test]
fn a_queue_at_a_door_is_not_arrival() {
    for seed in seeds() {
        let mut scene = Scene::new(Some(passage(1.3, 0.2)), seed);
        for index in 0..20 {
            scene.send(at(-4.0 - 1.5 * (index / 5) as f32, 1.5 * (index % 5) as f32 - 3.0), at(7.0, 0.0));
        }
        scene.finish(MoveResult::Arrived, 45.0);
        assert!(scene.places().iter().all(|place| place.x > 1.0), "seed {seed}: {:?}", scene.places());
    }
}

#[test]
fn opposing_groups_take_turns_in_one_lane() {
    for (length, width) in [(1.3, 0.2), (1.3, 0.5), (8.0, 0.2), (8.0, 0.5)] {
        for (seed, count) in seeds().flat_map(|seed| [(seed, 1), (seed, 3), (seed, 15)]) {
            let mut scene = Scene::new(Some(passage(length, width)), seed);
            scene.send_across(count, -1.0);
            scene.send_across(count, 1.0);
            scene.finish(MoveResult::Arrived, 30.0 + 4.0 * count as f32);
        }
    }
}

#[test]
fn two_get_past_each_other_in_a_corridor_with_bends() {
    let (xs, zs) = ([-12.0, -4.0, 0.0, 0.3, 4.0, 12.0], [-6.0, -2.0, -1.7, 1.7, 2.0, 6.0]);
    let is_open = |x, z| matches!((x, z), (0 | 4, _) | (1, 1) | (2, 1..=3) | (3, 3));
    for seed in seeds() {
        let mut scene = Scene::new(Some(mesh([grid(&xs, &zs, is_open)])), seed);
        for z in [-2.0, 2.0] {
            scene.send(at(-7.0, z), at(9.0, z));
            scene.send(at(7.0, z), at(-9.0, z));
        }
        scene.finish(MoveResult::Arrived, 45.0);
    }
}

#[test]
fn a_guard_in_a_doorway_makes_way_and_goes_back() {
    for (seed, length, count) in seeds().flat_map(|seed| [(seed, 1.3, 1), (seed, 1.3, 10), (seed, 6.0, 2)]) {
        let mut scene = Scene::new(Some(passage(length, 0.2)), seed);
        let sentry = scene.post(Vec3::ZERO);
        scene.send_across(count, -1.0);
        scene.finish(MoveResult::Arrived, 40.0);
        scene.wait(5);
        let pose = scene.yard.ground.poses[sentry];
        assert!(pose.position.length() < 0.05 && pose.heading == Vec3::NEG_Z, "seed {seed}: {pose:?}");
        scene.assert_still();
    }
}

#[test]
fn a_doorway_that_is_blocked_for_good_ends_every_order() {
    for seed in seeds() {
        let mut scene = Scene::new(Some(passage(1.3, 0.2)), seed);
        let blocker = scene.post(Vec3::ZERO);
        let mut config = scene.yard.simulation.agent(blocker).config().clone();
        match seed % 3 {
            0 => config.movement = Movement::None,
            1 => config.profile = Arc::new(Profile { avoidance_enabled: false, ..Profile::default() }),
            _ => scene.yard.simulation.edit(blocker, |agent| agent.stun(100.0)),
        }
        scene.yard.simulation.configure(blocker, config, false);
        scene.send_across(8, -1.0);
        scene.finish(MoveResult::Stuck, 35.0);
        assert_eq!(scene.yard.ground.poses[blocker].position, Vec3::ZERO);
    }
}

#[test]
fn a_shut_door_ends_every_order() {
    for (seed, count) in seeds().flat_map(|seed| [(seed, 2), (seed, 5), (seed, 30)]) {
        let mut scene = Scene::new(Some(passage(1.3, 1.0)), seed);
        // The door stops steps after they were clipped.
        (scene.door, scene.spacing) = (-0.45, 0.9 * 2.0 * RADIUS);
        scene.send_across(count, -1.0);
        scene.finish(MoveResult::Stuck, 60.0);
        scene.wait(10);
        scene.assert_still();
    }
}

#[test]
fn guards_spawned_in_a_heap_part() {
    for (seed, count) in seeds().flat_map(|seed| [(seed, 2), (seed, 20)]) {
        let mut scene = Scene::new(Some(passage(1.3, 1.0)), seed);
        scene.spacing = 0.0;
        for _ in 0..count {
            scene.post(at(-10.0, 0.0));
        }
        scene.wait(10);
        assert!(scene.closest() > 0.95 * 2.0 * RADIUS, "seed {seed}: {}", scene.closest());
        scene.assert_still();
    }
}

#[test]
fn gunmen_in_a_corridor_settle_apart() {
    for (seed, width) in seeds().flat_map(|seed| [(seed, 0.3), (seed, 1.0), (seed, 2.0)]) {
        let mut scene = Scene::new(Some(mesh([room(-width / 2.0, -20.0, width / 2.0, 20.0)])), seed);
        scene.yard.ground.thief = at(0.0, -12.0);
        for index in 0..5 {
            scene.post(at(0.0, (1.0 + 0.1 * (seed % 8) as f32) * index as f32));
        }
        scene.wait(15);
        assert!(scene.keys.iter().all(|&key| scene.yard.simulation.agent(key).target() == Some(THIEF)));
        scene.assert_still();
    }
}

#[test]
fn a_jam_goes_on_from_a_save_as_if_it_had_never_stopped() {
    let jam = || {
        let mut scene = Scene::new(Some(passage(1.3, 0.2)), 3);
        scene.post(Vec3::ZERO);
        scene.send_across(6, -1.0);
        scene.send_across(6, 1.0);
        scene
    };
    let mut scene = jam();
    for _ in 0..6 {
        scene.yard.run(67);
        let (contents, objects) = saved(&scene.yard, &scene.keys);
        let world = &save::read(&contents).unwrap().scenes[0].world;
        let Scene { yard: mut copy, keys, .. } = jam();
        copy.ground = scene.yard.ground.clone();
        let places: Vec<_> = keys.iter().copied().map(Some).collect();
        copy.simulation.restore(world, &mut Reader::new(objects, Vec::new()), &places, &|_| true);
        keys.iter().for_each(|&key| while copy.simulation.next_event(key).is_some() {});
        scene.yard.trace.clear();
        scene.yard.run(120);
        copy.run(120);
        assert!(copy.trace == scene.yard.trace && !copy.trace.is_empty());
    }
}
