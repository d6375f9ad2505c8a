//! Saves: carrying on exactly, and refusing what is not one.

use std::sync::Arc;

use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::Config;
use wary_core::ObjectId;
use wary_core::movement::{Map, Terrain};
use wary_core::profile::Profile;
use wary_core::save::{self, Refusal, Tables};
use wary_core::simulation::{ActorKey, Snapshot};

use crate::allocation::LARGEST;
use crate::levels::*;
use crate::yard::{WALL, Yard};

/// Six guards of all three attack styles among pillars. Each call builds its own mesh, as a new process would.
fn yard(revision: u32) -> (Yard, Vec<ActorKey>) {
    let lines: Vec<f32> = (0..=20).map(|line| 2.0 * line as f32 - 31.0).collect();
    let mesh = mesh([grid(&lines, &lines, |column, row| column % 3 != 1 || row % 4 < 2)]);
    let mut yard =
        Yard { terrain: Terrain { map: Map::Copy(Arc::new(mesh)), revision, is_outdated: false }, ..Yard::new() };
    yard.simulation.budgets.samples = 40;
    let add = |index: u32| {
        yard.profile = Arc::new(Profile { attack_style: index % 3, reinforcement_range: 40.0, ..Profile::default() });
        let start = at(-24.0 + 6.0 * (index % 4) as f32, 6.0 - 16.0 * (index / 4) as f32);
        yard.add_guard(start, &[start, at(start.x + 6.0, -24.0), at(-18.0, -6.0)][..if index == 0 { 0 } else { 3 }])
    };
    let keys = (0..6).map(add).collect();
    (yard, keys)
}

/// A thief shows himself, runs, makes noises and hides, by the tick alone.
fn play(yard: &mut Yard, keys: &[ActorKey], ticks: std::ops::Range<u32>, seed: u32) {
    for tick in ticks {
        let (is_out, time) = ((tick + seed) % 1500 < 420, tick as f32 / 60.0);
        yard.ground.thief =
            if is_out { at(-12.0 + 9.0 * (0.4 * time).sin(), -6.0 + (seed % 7) as f32) } else { at(WALL + 20.0, 0.0) };
        if (tick + seed) % 700 == 650 {
            yard.noise(at(-6.0, -20.0), if seed.is_multiple_of(2) { "gunshot" } else { "run" });
        }
        if tick == 300 + seed % 100 {
            yard.simulation.edit(keys[1], |actor| actor.vitals.health = 0.2);
        }
        yard.run(1);
    }
}

fn saved(yard: &Yard, keys: &[ActorKey]) -> (Vec<u8>, Vec<ObjectId>) {
    let mut tables = Tables::default();
    (save::pack(&yard.simulation.snapshot(keys), &mut tables), tables.objects)
}

/// A fresh simulation, on the same ground with the same bodies. None if the save is refused.
fn loaded(original: &Yard, contents: &[u8], objects: Vec<ObjectId>) -> Option<(Yard, usize)> {
    let snapshot =
        save::unpack::<Snapshot>(contents, &mut Tables::new(objects, Vec::new())).ok().filter(Snapshot::is_sound)?;
    let (mut copy, keys) = yard(original.terrain.revision + 5);
    copy.ground = original.ground.clone();
    let misfits = copy.simulation.restore(snapshot, &keys.iter().copied().map(Some).collect::<Vec<_>>());
    let troubles = misfits.len() + copy.simulation.resume(&copy.terrain).len();
    keys.iter().for_each(|&key| while copy.simulation.next_event(key).is_some() {});
    Some((copy, troubles))
}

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
        let (mut copy, troubles) = loaded(&original, save::open(&save::seal(&contents)).unwrap(), objects).unwrap();
        original.trace.clear();
        for yard in [&mut original, &mut copy] {
            play(yard, &keys, stop..stop + 900, seed);
        }
        let difference = original.trace.iter().zip(&copy.trace).find(|(a, b)| a != b);
        prop_assert_eq!((troubles, difference, copy.trace.len()), (0, None, original.trace.len()));
        prop_assert!(copy.trace.len() > 1000);
    }

    #[test]
    fn a_changed_save_is_refused_and_a_forged_one_is_harmless(seed in 0..1500_u32, stop in 200..1200_u32, forgeries in prop::collection::vec(mutations(), 60)) {
        let (mut original, keys) = yard(1);
        play(&mut original, &keys, 0..stop, seed);
        let (contents, objects) = saved(&original, &keys);
        // The names of fields are most of the bytes, and a change to one is only ever refused.
        let values: Vec<_> = (0..contents.len()).filter(|&at| !contents[at].is_ascii_lowercase()).collect();
        let sealed = save::seal(&contents);
        for changes in forgeries {
            let mut forged = contents.clone();
            changes.iter().for_each(|(at, byte)| forged[*at.get(&values)] = *byte);
            let header = &sealed[..sealed.len() - contents.len()];
            prop_assert_eq!(save::open(&[header, &forged].concat()).is_ok(), forged == contents);
            prop_assert!(save::open(&sealed[..changes[0].0.index(sealed.len())]).is_err());
            LARGEST.set(0);
            if let Some((mut copy, _)) = loaded(&original, &forged, objects.clone()) {
                play(&mut copy, &keys, stop..stop + 40, seed);
            }
            prop_assert!(LARGEST.get() < 1 << 20, "{} bytes at once", LARGEST.get());
        }
    }
}

#[test]
fn each_refusal_has_its_cause() {
    let mut newer = save::seal(b"x");
    newer[4] = 9;
    assert_eq!(save::open(&newer), Err(Refusal::Newer(9)));
    assert_eq!(save::open(b"GDEC and so on"), Err(Refusal::Foreign));
    assert_eq!(save::open(&save::seal(&vec![0; save::MOST_BYTES])), Err(Refusal::TooLarge));
    let claims_a_billion = [0xdd, 0x40, 0, 0, 0, 1];
    assert_eq!(save::unpack::<Vec<u64>>(&claims_a_billion, &mut Tables::default()), Err(Refusal::Damaged));
    assert_eq!(save::unpack::<Vec<()>>(&[0x91; 100_000], &mut Tables::default()), Err(Refusal::Damaged));
    assert_eq!(
        save::unpack::<Vec3>(&save::pack(&Vec3::NAN, &mut Tables::default()), &mut Tables::default()),
        Err(Refusal::Damaged)
    );
}
