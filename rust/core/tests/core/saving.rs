//! Saves: carrying on exactly, and refusing what is not one.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::Config;
use wary_core::agent::AgentConfig;
use wary_core::base::ObjectId;
use wary_core::locomotion::patrol::{PatrolMode, Route, Stop};
use wary_core::save::schema::{Save, Scene, Vector, World};
use wary_core::save::{
    LoadError, {self},
};

use crate::allocator::LARGEST;
use crate::heist::{loaded, play, saved, yard};
use crate::levels::{at, repeatable};
use crate::readers::version_1_saves;

/// Changes numbers more often than structure, since those get past the reader.
fn mutations() -> impl Strategy<Value = Vec<(prop::sample::Index, u8)>> {
    prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![0..40_u8, any::<u8>()]), 1..4)
}

proptest! {
    #![proptest_config(Config { cases: repeatable().cases / 4, ..repeatable() })]

    #[test]
    fn a_loaded_game_goes_on_as_if_it_had_never_stopped(seed in 0..1500_u32, stop in 1..1800_u32) {
        let (mut original, keys) = yard(1);
        play(&mut original, &keys, 0..stop, seed);
        let (contents, objects) = saved(&original, &keys);
        let (mut copy, mismatches) = loaded(&original, &contents, objects).unwrap();
        original.trace.clear();
        for yard in [&mut original, &mut copy] {
            play(yard, &keys, stop..stop + 900, seed);
        }
        let difference = original.trace.iter().zip(&copy.trace).find(|(a, b)| a != b);
        prop_assert_eq!((mismatches, difference, copy.trace.len()), (0, None, original.trace.len()));
        prop_assert!(copy.trace.len() > 1000);
    }

    #[test]
    fn a_changed_save_is_refused_and_a_forged_one_is_harmless(seed in 0..1500_u32, stop in 200..1200_u32, forgeries in prop::collection::vec(mutations(), 60)) {
        let (mut original, keys) = yard(1);
        play(&mut original, &keys, 0..stop, seed);
        let (sealed, objects) = saved(&original, &keys);
        let contents = save::open(&sealed).unwrap().1.to_vec();
        for changes in forgeries {
            let mut forged = contents.clone();
            changes.iter().for_each(|(at, byte)| forged[at.index(contents.len())] = *byte);
            let header = &sealed[..sealed.len() - contents.len()];
            prop_assert_eq!(save::open(&[header, &forged].concat()).is_ok(), forged == contents);
            prop_assert!(save::open(&sealed[..changes[0].0.index(sealed.len())]).is_err());
            LARGEST.set(0);
            if let Some((mut copy, _)) = loaded(&original, &save::seal(save::VERSION, &forged), objects.clone()) {
                play(&mut copy, &keys, stop..stop + 40, seed);
            }
            prop_assert!(LARGEST.get() < 1 << 20, "{} bytes at once", LARGEST.get());
        }
    }
}

fn read(contents: &[u8]) -> Result<Save, LoadError> {
    save::read(&save::seal(save::VERSION, contents))
}

fn holding(world: World) -> Save {
    Save { scenes: vec![Scene { world, ..Scene::default() }], ..Save::default() }
}

#[test]
fn each_refusal_has_its_cause() {
    assert_eq!(save::read(&save::seal(9, b"x")), Err(LoadError::Newer(9)));
    assert_eq!(save::read(&save::seal(0, &[0x80])), Err(LoadError::Damaged));
    assert_eq!(save::read(b"GDEC and so on"), Err(LoadError::NotASave));
    assert_eq!(read(&vec![0; save::MAX_BYTES]), Err(LoadError::TooLarge));
    let claims_a_billion_nodes = [0x81, 1, 0xdd, 0x40, 0, 0, 0, 0x80];
    assert_eq!(read(&claims_a_billion_nodes), Err(LoadError::Damaged));
    assert_eq!(read(&[&[0x81, 99], &[0x91; 100_000][..], &[0]].concat()), Err(LoadError::Damaged));
    let is_its_own_parent = [0x81, 1, 0x91, 0x81, 1, 1];
    assert_eq!(read(&is_its_own_parent), Err(LoadError::Damaged));
    let nowhere = holding(World { claims: vec![(0, Vector([f32::NAN; 3]))], ..World::default() });
    assert_eq!(save::read(&save::write(&nowhere)), Err(LoadError::Damaged));
}

#[test]
fn a_million_empty_agents_are_refused_before_they_fill_the_memory() {
    let list = [&[0x81, 4, 0x91, 0x81, 2, 0x81, 4, 0xdd], &1_000_000_u32.to_be_bytes()[..]].concat();
    LARGEST.set(0);
    assert_eq!(read(&[list, vec![0x80; 1_000_000]].concat()), Err(LoadError::Damaged));
    assert!(LARGEST.get() < 128 << 20, "{} bytes at once", LARGEST.get());
}

#[test]
fn a_field_from_a_later_release_is_skipped_and_a_missing_one_has_its_default() {
    // A scene whose world has the tick 7 and a field 100, and a field 101 beside the scenes.
    let contents = [0x82, 4, 0x91, 0x81, 2, 0x82, 2, 7, 100, 0x92, 1, 2, 101, 0xa1, b'x'];
    assert_eq!(read(&contents), Ok(holding(World { tick: 7, ..World::default() })));
}

#[test]
fn every_version_1_fixture_is_migrated_and_shrinks() {
    let saves = version_1_saves();
    assert_eq!(saves.len(), 12);
    for contents in saves {
        let migrated = save::read(&save::seal(1, &contents)).unwrap();
        assert!(migrated.scenes.iter().any(|scene| !scene.world.agents.is_empty()));
        assert!(save::write(&migrated).len() < contents.len() / 3);
    }
}

#[test]
fn the_bends_of_a_route_are_not_saved_and_the_guard_still_follows_them() {
    let bent = |from: f32, z: f32| {
        let bends =
            (1..200).map(|step| at(from - from.signum() * step as f32 / 20.0, z + (step as f32 / 9.0).sin() / 3.0));
        Stop { position: at(from, z), bends: bends.collect(), ..Stop::default() }
    };
    for mode in [PatrolMode::Loop, PatrolMode::PingPong] {
        let route = Arc::new(Route { id: ObjectId(3), mode, stops: vec![bent(-5.0, 6.0), bent(5.0, 6.0)] });
        let start = || {
            let mut yard = crate::yard::Yard::new();
            let key = yard.add_guard(at(-5.0, 6.0), &[]);
            let config = AgentConfig { route: Some(route.clone()), ..yard.simulation.agent(key).config().clone() };
            yard.simulation.configure(key, config, false);
            (yard, key)
        };
        let (mut original, key) = start();
        for _ in 0..8 {
            original.run(100);
            let (bytes, objects) = saved(&original, &[key]);
            assert!(bytes.len() < 1024, "{} bytes", bytes.len());
            let (mut copy, key) = start();
            copy.ground = original.ground.clone();
            let world = &save::read(&bytes).unwrap().scenes[0].world;
            copy.simulation.restore(world, &mut save::Reader::new(objects, Vec::new()), &[Some(key)], &|_| true);
            while copy.simulation.next_event(key).is_some() {}
            original.trace.clear();
            original.run(60);
            copy.run(60);
            assert_eq!(copy.trace, original.trace);
        }
    }
}
