//! A full budget delays work by no more than `docs/performance.md` says, and drops none.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use proptest::prelude::*;
use wary_core::base::{AgentKey, ObjectId};
use wary_core::config::profile::Profile;
use wary_core::perception::{Evidence, EvidenceKind, LightMode, Sense, Target};
use wary_core::sim::Budgets;

use crate::levels::at;
use crate::yard::{THIEF, WALL, Yard};

/// How many times its budget each kind of work asks for.
const LOAD: u32 = 10;
const TICKS_PER_LOOK: u32 = 6;
const TICKS_PER_EVIDENCE: u32 = 15;

fn share(rays: u32, thirty_seconds: u32) -> u32 {
    (rays * thirty_seconds).div_ceil(32)
}

/// Guards who face the wall, at scattered distances from it.
fn add_watchers(yard: &mut Yard, count: u32, z: f32, spread: f32) -> Vec<AgentKey> {
    let place = |index: u32| at(WALL - 2.0 - spread * (index as f32 * 0.618).fract(), z);
    let keys = Vec::from_iter((0..count).map(|index| yard.add_guard(place(index), &[])));
    for &key in &keys {
        yard.ground.poses[key].heading = Vec3::X;
    }
    keys
}

/// The most ticks between two rays of each agent at each object, or between two measurements of each object's light.
fn longest_waits(yard: &mut Yard, ticks: u32) -> HashMap<(Option<AgentKey>, ObjectId), u32> {
    let mut seen = HashMap::new();
    for tick in 0..ticks {
        yard.ground.log = Some(Vec::new());
        yard.run(1);
        for entry in yard.ground.log.take().into_iter().flatten() {
            let (last, longest) = seen.entry(entry).or_insert((0, 0));
            *longest = (tick - std::mem::replace(last, tick)).max(*longest);
        }
    }
    seen.into_iter().map(|(entry, (last, longest))| (entry, longest.max(ticks - last))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(8))]

    #[test]
    fn sight_light_and_evidence_all_keep_their_delays_at_once(rays in 8u32..40, spread in 0f32..14.0) {
        let mut yard = Yard::new();
        yard.simulation.set_budgets(Budgets { rays, ..Budgets::default() });
        yard.ground.thief = at(WALL + 2.0, 0.0);
        let lookers = add_watchers(&mut yard, LOAD * share(rays, 13) * TICKS_PER_LOOK, 0.0, spread);

        // They are on the guards' side, so that they cost only light. Each has three points.
        yard.ground.light_rays = 1;
        let lit = Vec::from_iter((0..LOAD * share(rays, 4) * TICKS_PER_LOOK / 3).map(|index| ObjectId(10_000 + i64::from(index))));
        for &id in &lit {
            let mut target = Target::new(id, yard.ground.thief);
            target.config.faction = "guards".into();
            target.config.light_mode = LightMode::Scene;
            yard.simulation.add_target(target);
        }

        let finder = add_watchers(&mut yard, 1, 100.0, 0.0)[0];
        let clues = Vec::from_iter((0..LOAD * share(rays, 2) * TICKS_PER_EVIDENCE).map(|index| ObjectId(20_000 + i64::from(index))));
        for &id in &clues {
            let evidence = Evidence { kind: EvidenceKind::Light, position: at(WALL + 2.0, 100.0), holder: id, side: None, missing_disguise: None };
            yard.simulation.set_evidence(id, Some(evidence));
        }

        yard.run(10);
        // A first look casts a ray at each of the target's three points, and a later one casts one.
        for (ticks, sight_load) in [(290, 3 * LOAD), (400, LOAD)] {
            let waits = longest_waits(&mut yard, ticks);
            let longest = |entries: &mut dyn Iterator<Item = (Option<AgentKey>, ObjectId)>| {
                entries.map(|entry| waits.get(&entry).copied().unwrap_or(u32::MAX)).max().unwrap()
            };
            let sight = longest(&mut lookers.iter().map(|&key| (Some(key), THIEF)));
            let light = longest(&mut lit.iter().map(|&id| (None, id)));
            let evidence = longest(&mut clues.iter().map(|&id| (Some(finder), id)));
            prop_assert!((2 * TICKS_PER_LOOK..=sight_load * TICKS_PER_LOOK + 12 + 1).contains(&sight), "sight {sight}");
            prop_assert!((2 * TICKS_PER_LOOK..=(LOAD + 1) * TICKS_PER_LOOK + 1).contains(&light), "light {light}");
            prop_assert!((2 * TICKS_PER_EVIDENCE..=LOAD * TICKS_PER_EVIDENCE + 1).contains(&evidence), "evidence {evidence}");
        }
    }

    #[test]
    fn a_noise_is_heard_through_any_din(listeners in 2u32..12, start in 0u32..30, din in 1u32..6) {
        let mut yard = Yard::new();
        yard.simulation.set_budgets(Budgets { listeners, ..Budgets::default() });
        yard.profile = Arc::new(Profile { patrol_speed: 0.0, investigate_speed: 0.0, ..Profile::default() });
        let crowd = LOAD * listeners;
        add_watchers(&mut yard, crowd, 0.0, 3.0);
        let lone = add_watchers(&mut yard, 1, 100.0, 0.0)[0];
        yard.run(8);

        let mut heard_after = None;
        for tick in 0..start + 60 {
            for index in 0..din {
                yard.noise(at(5.0, ((tick * din + index) % 13) as f32 - 6.0), "run");
            }
            if tick == start {
                yard.noise(at(5.0, 100.0), "run");
            }
            yard.run(1);
            if yard.simulation.agent(lone).awareness().level() > 0.0 {
                heard_after.get_or_insert(tick - start);
            }
        }
        // A listener with a clear line costs a twelfth more than the budget's unit.
        prop_assert!(heard_after.is_some_and(|ticks| ticks <= (LOAD * 12).div_ceil(11)), "{heard_after:?}");
    }

    #[test]
    fn every_injury_is_shown_in_its_turn(rays in 8u32..40) {
        let mut yard = Yard::new();
        yard.simulation.set_budgets(Budgets { rays, ..Budgets::default() });
        let witness = add_watchers(&mut yard, 1, 100.0, 0.0)[0];
        let victims = LOAD * share(rays, 2);
        add_watchers(&mut yard, victims, 200.0, 0.0);
        yard.run(8);

        let bodies = Vec::from_iter((1..=victims).map(|index| ObjectId(100 + i64::from(index))));
        yard.ground.log = Some(Vec::new());
        for _ in 0..LOAD {
            for &body in &bodies {
                yard.simulation.report_injury(body, at(WALL + 6.0, 100.0), 0.0);
            }
            yard.run(1);
        }
        let log = yard.ground.log.take().unwrap();
        prop_assert!(bodies.iter().all(|&body| log.contains(&(Some(witness), body))));
    }
}

#[test]
fn noises_that_repeat_are_heard_as_one_with_all_their_strength() {
    let heard = |places: &[f32]| {
        let (mut yard, _) = Yard::with_guards([at(0.0, 0.0)]);
        for &x in places {
            yard.noise(at(x, 0.0), "run");
        }
        yard.run(3);
        Vec::from_iter(yard.take_perceived(Sense::Hearing).iter().map(|heard| (100.0 * heard.strength).round()))
    };
    assert_eq!(heard(&[6.0, 6.0, 6.0]), [45.0]);
    assert_eq!(heard(&[6.0, -6.0]), [15.0, 15.0]);
}
