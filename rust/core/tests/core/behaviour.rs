//! Whole guards, run with no engine.

use glam::{Vec3, vec3};
use proptest::prelude::*;
use wary_core::locomotion::Destination;
use wary_core::sim::Budgets;

use crate::yard::{THIEF, WALL, Yard};

/// Three guards who have just seen the thief, and are about to lose him.
fn after_a_sighting(seen_at: Vec3, seen_for: u32) -> Yard {
    let mut yard = Yard::new();
    yard.add_guard(Vec3::ZERO, &[]);
    yard.add_guard(vec3(6.0, 0.0, 4.0), &[vec3(6.0, 0.0, 4.0), vec3(8.0, 0.0, -12.0)]);
    yard.add_guard(vec3(-9.0, 0.0, 14.0), &[]);
    yard.ground.thief = seen_at;
    yard.run(seen_for);
    yard
}

fn in_view() -> impl Strategy<Value = Vec3> {
    (-2f32..2.0, -9f32..-5.0).prop_map(|(x, z)| vec3(x, 0.0, z))
}

/// Behind the wall: often within range and inside a cone, and sometimes far off.
fn hidden() -> impl Strategy<Value = Vec3> {
    let near = (WALL + 1.0..WALL + 8.0, -25f32..15.0);
    prop_oneof![3 => near, 1 => (WALL + 1.0..300.0, -300f32..300.0)].prop_map(|(x, z)| vec3(x, 0.0, z))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn where_a_hidden_target_really_is_never_affects_behaviour(
        seen_at in in_view(),
        seen_for in 50u32..200,
        places in prop::collection::vec((hidden(), hidden(), prop::option::weighted(0.1, in_view())), 40),
    ) {
        let mut one = after_a_sighting(seen_at, seen_for);
        prop_assert!(one.trace.iter().any(|line| line.contains("Suspicious")));
        let mut other = after_a_sighting(seen_at, seen_for);
        for (here, there, noise) in places {
            for (yard, place) in [(&mut one, here), (&mut other, there)] {
                yard.ground.thief = place;
                noise.into_iter().for_each(|at| yard.noise(at, "run"));
                yard.run(45);
            }
        }
        let difference = one.trace.iter().zip(&other.trace).find(|(a, b)| a != b);
        prop_assert_eq!((difference, one.trace.len()), (None, other.trace.len()));
    }
}

#[test]
fn the_same_order_every_tick_costs_one_path() {
    let mut yard = Yard::new();
    let guard = yard.add_guard(Vec3::ZERO, &[]);
    for _ in 0..600 {
        yard.simulation.edit(guard, |agent| agent.move_to(Destination::Point(vec3(0.0, 0.0, 12.0))));
        yard.run(1);
    }
    assert_eq!(yard.ground.paths, 1);
    assert_eq!(yard.trace.iter().filter(|line| line.contains("MoveFinished")).count(), 1);
}

#[test]
fn budgets_bound_each_tick_and_starve_nobody() {
    let mut yard = Yard::new();
    yard.simulation.set_budgets(Budgets { rays: 12, paths: 32, ..Budgets::default() });
    let guards: Vec<_> = (0..60).map(|i| yard.add_guard(vec3(0.0, 0.0, i as f32 * 0.1), &[])).collect();
    yard.ground.thief = vec3(0.0, 0.0, -13.0);
    for _ in 0..240 {
        (yard.ground.rays, yard.ground.paths) = (0, 0);
        yard.run(1);
        assert!(yard.ground.rays < 12 + 7 && yard.ground.paths <= 2);
    }
    for (number, guard) in guards.into_iter().enumerate() {
        assert!(yard.simulation.agent(guard).sees_target());
        assert!(yard.ground.poses[guard].position.z < number as f32 * 0.1 - 1.0);
    }
}

#[test]
fn a_calm_guard_far_from_any_target_thinks_less_and_still_sees_in_time() {
    let thoughts = |distance: f32| {
        let mut yard = Yard::new();
        yard.add_guard(Vec3::ZERO, &[]);
        yard.ground.thief = vec3(0.0, 0.0, distance);
        yard.run(600);
        yard.ground.thoughts
    };
    assert!(thoughts(15.0) >= 100 && thoughts(200.0) < 30);

    for (start, speed) in (0..30).flat_map(|start| [(start, 0.24), (start, 1e3)]) {
        let mut yard = Yard::new();
        let guard = yard.add_guard(Vec3::ZERO, &[]);
        yard.ground.thief = vec3(0.0, 0.0, -60.0);
        yard.run(60 + start);
        while yard.ground.thief.z < -19.9 {
            yard.ground.thief.z = (yard.ground.thief.z + speed).min(-19.9);
            yard.run(1);
        }
        yard.run(6);
        assert!(yard.simulation.agent(guard).senses().sees(THIEF), "{start} {speed}");
    }
}
