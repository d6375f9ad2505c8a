//! Many guards among many smart objects, under random interruptions, deaths, saves and loads.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::Config;
use wary_core::agent::routine::{Period, Routine, RoutineEntry};
use wary_core::agent::smart_object::{Alarm, ObjectKind, ObjectState, PhaseSettings, Slot, SmartObject};
use wary_core::agent::{Agent, AgentConfig};
use wary_core::base::{AgentKey, ObjectId, Pose};
use wary_core::behavior::chart::State;
use wary_core::config::profile::{Names, Profile};
use wary_core::nav::NavMap;
use wary_core::save::{self, Reader};

use crate::heist::saved;
use crate::levels::{at, grid, mesh, repeatable};
use crate::yard::{WALL, Yard};

const GUARDS: u32 = 24;
const OBJECTS: u32 = 20;

fn object(index: u32) -> SmartObject {
    let position = at(-27.0 + 6.0 * (index % 5) as f32, -24.0 + 8.0 * (index / 5) as f32);
    let slot = |x: f32| Slot { position: position + at(x, 0.0), facing: None };
    let phase = PhaseSettings { duration: 3.0, wariness: 2.0, routes: Vec::new() };
    let phases = std::array::from_fn(|_| phase.clone());
    let alarm = Alarm { faction: Profile::default().faction, area: "yard".into(), radius: 12.0, phases };
    let tags = vec![["seat", "stove"][index as usize % 2].into()];
    let plain = SmartObject {
        tags,
        duration: 1.0 + (index % 4) as f32,
        ..SmartObject::new(ObjectId(1000 + i64::from(index)), position)
    };
    match index % 7 {
        0 => SmartObject { capacity: 3, ..plain },
        1 => SmartObject { capacity: 2, slots: vec![slot(-1.0), slot(0.0), slot(1.0)], ..plain },
        2 => SmartObject { barks: vec!["a".into(), "b".into()], ..plain },
        3 => SmartObject { cooldown: 4.0, ..plain },
        4 => SmartObject { tags: Vec::new(), kind: ObjectKind::HidingPlace(Vec::new()), ..plain },
        5 => SmartObject { tags: Vec::new(), kind: ObjectKind::Alarm(Box::new(alarm)), ..plain },
        _ => plain,
    }
}

/// Every other hour at a post that it shares with another guard, and asleep in between.
fn routine(index: u32) -> Routine {
    let post = Some((
        ObjectId(2000 + i64::from(index / 2)),
        Pose { position: at(-20.0 + 3.0 * (index / 2) as f32, 6.0), ..Pose::default() },
    ));
    let entry = |hour: u32| {
        let period = Period { start: hour as f32, end: hour as f32 + 1.0 };
        match (hour + index) % 2 {
            0 => RoutineEntry { period, post, waits_for_relief: true, ..RoutineEntry::default() },
            _ => RoutineEntry { period, activity: Some("seat".into()), is_asleep: true, ..RoutineEntry::default() },
        }
    };
    Routine { entries: (0..24).map(entry).collect() }
}

struct Game {
    yard: Yard,
    keys: Vec<AgentKey>,
    paused: HashSet<AgentKey>,
}

impl Game {
    fn new() -> Self {
        let lines: Vec<f32> = (0..=20).map(|line| 2.0 * line as f32 - 31.0).collect();
        let mut yard = Yard::new();
        yard.nav.map =
            NavMap::Copy(Arc::new(mesh([grid(&lines, &lines, |column, row| column % 6 != 3 || row % 4 != 1)])));
        let activities = Names(vec!["seat".into(), "stove".into()]);
        yard.profile = Arc::new(Profile {
            activities,
            activity_interval: 2.0,
            patience: 4.0,
            reinforcement_range: 5.0,
            ..Profile::default()
        });
        let add = |index: u32| {
            let start = at(-28.0 + 5.0 * (index % 6) as f32, -27.0 + 8.0 * (index / 6) as f32);
            yard.add_guard(start, &[start, start + at(0.0, 7.0)][..if index.is_multiple_of(3) { 2 } else { 0 }])
        };
        let mut game = Self { keys: (0..GUARDS).map(add).collect(), yard, paused: HashSet::new() };
        for index in 0..4 {
            game.configure(game.keys[index as usize], |config| config.routine = Some(Arc::new(routine(index))));
        }
        for object in (0..OBJECTS).map(object) {
            game.yard.simulation.set_object(object.id, Some((object, ObjectState::default())));
        }
        game
    }

    fn configure(&mut self, key: AgentKey, change: impl FnOnce(&mut AgentConfig)) {
        let mut config = self.yard.simulation.agent(key).config().clone();
        change(&mut config);
        self.yard.simulation.configure(key, config, self.paused.contains(&key));
    }

    fn set_dead(&mut self, key: AgentKey, is_dead: bool) {
        self.configure(key, |config| config.is_dead = is_dead);
        self.yard
            .simulation
            .edit(key, |agent| if is_dead { agent.set_state(State::Disabled) } else { agent.calm_down() });
    }

    /// Does something to a guard or an object now and then, by the tick alone.
    fn play(&mut self, ticks: std::ops::Range<u32>, seed: u32) {
        for tick in ticks {
            let pick = |count: u32| {
                BuildHasherDefault::<DefaultHasher>::default().hash_one((seed, tick, count)) as u32 % count
            };
            let (key, object) = (self.keys[pick(GUARDS) as usize], object(pick(OBJECTS)));
            let state = self
                .yard
                .simulation
                .objects()
                .find(|it| it.0.id == object.id)
                .map(|it| it.1.clone())
                .unwrap_or_default();
            match pick(900) {
                0 | 1 => self.yard.noise(object.origin.position, "walk"),
                2 if pick(4) == 0 => self.yard.noise(object.origin.position, "suppressed"),
                3 if pick(3) == 0 => self.set_dead(key, true),
                4..8 if self.yard.simulation.agent(key).config().is_dead => self.set_dead(key, false),
                8 => self.yard.simulation.edit(key, |agent| agent.stun(1.0)),
                9..14 if self.paused.remove(&key) => self.configure(key, |_| {}),
                14 if self.paused.insert(key) => self.configure(key, |_| {}),
                15 => self.yard.simulation.set_object(object.id, None),
                16 => self.yard.simulation.set_object(
                    object.id,
                    Some((SmartObject { capacity: 1, is_enabled: pick(2) == 0, ..object }, state)),
                ),
                17..30 => self.yard.simulation.set_object(object.id, Some((object, state))),
                _ => {}
            }
            self.yard.ground.thief = if (tick + seed) % 2400 < 90 { at(-26.0, -29.0) } else { at(WALL + 20.0, 0.0) };
            self.yard.simulation.set_time_of_day(tick as f32 / 900.0);
            self.yard.run(1);
            self.check();
        }
    }

    /// Every object's reservations are exactly the claims of its guards, and fit it.
    fn check(&mut self) {
        let mut claims = Vec::new();
        for &key in &self.keys {
            let agent = self.yard.simulation.agent(key);
            if let Some(claim) = agent.interaction().claim() {
                assert!(!agent.is_down() && !self.paused.contains(&key), "{key:?} keeps {:?}", claim.object.id);
                claims.push((
                    claim.object.id,
                    claim.slot,
                    agent.config().body.filter(|_| agent.interaction().is_using()),
                ));
            }
        }
        let mut reserved = 0;
        for (object, state, holders) in self.yard.simulation.objects() {
            let own = || claims.iter().filter(|claim| claim.0 == object.id);
            let slots: HashSet<_> = own().map(|claim| claim.1).collect();
            assert!(holders <= object.limit() && (object.is_enabled || holders == 0), "{holders} hold {object:?}");
            assert_eq!((own().count(), slots.len()), (holders, holders), "{object:?}");
            assert!(own().filter_map(|claim| claim.2).all(|body| state.users.contains(&body)));
            assert!(state.users.len() <= object.limit());
            reserved += holders;
        }
        assert_eq!(reserved, claims.len(), "a guard holds an object that is gone");
    }

    /// The same game in a new simulation, with what nodes would have saved.
    fn reloaded(&mut self) -> Self {
        let (bytes, objects) = saved(&self.yard, &self.keys);
        let mut copy = Self { paused: self.paused.clone(), ..Self::new() };
        copy.yard.ground = self.yard.ground.clone();
        for index in 0..OBJECTS {
            let own = self.yard.simulation.objects().find(|it| it.0.id == object(index).id);
            let own = own.map(|(object, state, _)| {
                (object.clone(), ObjectState { alarm: state.alarm, ..ObjectState::default() })
            });
            copy.yard.simulation.set_object(object(index).id, own);
        }
        for &key in &self.keys {
            let is_dead = self.yard.simulation.agent(key).config().is_dead;
            copy.configure(key, |config| config.is_dead = is_dead);
        }
        let (world, keys) =
            (&save::read(&bytes).unwrap().scenes[0].world, Vec::from_iter(self.keys.iter().copied().map(Some)));
        assert!(
            copy.yard.simulation.restore(world, &mut Reader::new(objects, Vec::new()), &keys, &|_| true).is_empty()
        );
        while copy.yard.simulation.resume(1.0 / 60.0, &copy.yard.nav, true, &mut copy.yard.ground).is_frozen {}
        for game in [&mut copy, self] {
            game.keys.iter().for_each(|&key| while game.yard.simulation.next_event(key).is_some() {});
            game.yard.trace.clear();
        }
        copy
    }

    fn uses(&self) -> usize {
        self.yard.simulation.objects().map(|(_, state, _)| state.completed.len()).sum()
    }
}

proptest! {
    #![proptest_config(Config { cases: 12, max_shrink_iters: 0, ..repeatable() })]

    #[test]
    fn no_object_is_over_its_capacity_and_no_reservation_is_left_behind(seed in 0..10_000_u32) {
        let (mut game, mut uses) = (Game::new(), 0);
        for start in (0..6000).step_by(750) {
            game.play(start..start + 750, seed);
            uses += game.uses();
            game = game.reloaded();
        }
        prop_assert!(uses > 30, "only {uses} uses");
        for (index, key) in game.keys.clone().into_iter().enumerate() {
            match index % 2 {
                0 => game.set_dead(key, true),
                _ => drop::<Box<Agent>>(game.yard.simulation.remove_agent(key)),
            }
        }
        game.yard.run(2);
        prop_assert!(game.yard.simulation.objects().all(|(_, state, holders)| holders == 0 && state.users.is_empty()));
    }

    #[test]
    fn a_loaded_game_of_them_goes_on_as_if_it_had_never_stopped(seed in 0..10_000_u32, stop in 1..3000_u32) {
        let mut original = Game::new();
        original.play(0..stop, seed);
        let mut copy = original.reloaded();
        for game in [&mut original, &mut copy] {
            game.play(stop..stop + 900, seed);
        }
        let (own, other) = (&original.yard.trace, &copy.yard.trace);
        prop_assert_eq!((own.iter().zip(other).find(|(a, b)| a != b), own.len()), (None, other.len()));
    }
}
