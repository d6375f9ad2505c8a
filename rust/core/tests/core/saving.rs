//! Saves: carrying on exactly, and refusing what is not one.

use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::Config;
use wary_core::save::{self, Refusal, Tables};

use crate::allocation::LARGEST;
use crate::heist::{loaded, play, saved, yard};
use crate::levels::repeatable;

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
