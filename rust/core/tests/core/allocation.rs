//! Warm queries and steady ticks allocate nothing.

use std::sync::Arc;

use wary_core::config::Rules;
use wary_core::nav::NavMap;
use wary_core::nav::mesh::{MeshScratch, Region, find_path, random_reachable_point};
use wary_core::sim::Output;

use crate::allocator::ALLOCATIONS;
use crate::levels::*;
use crate::yard::Yard;

#[test]
fn a_mesh_built_on_another_thread_answers_warm_queries_without_allocating() {
    let mud = Region { travel_cost: 3.0, ..room(10.1, 0.0, 14.0, 10.0) };
    let mesh = std::thread::spawn(|| mesh([pillar_room(), mud])).join().unwrap();
    let (mut scratch, mut corners) = (MeshScratch::default(), Vec::new());
    let mut allocations = || {
        let before = ALLOCATIONS.get();
        let from = on(&mesh, at(1.0, 5.0));
        find_path(&mesh, &mut scratch, from, at(13.0, 5.0), ALL, &mut corners);
        mesh.walkable_line(from, at(13.0, 5.0), ALL);
        mesh.slide(from, at(-1.0, 7.0), ALL);
        random_reachable_point(&mesh, &mut scratch, from, 8.0, ALL, &mut || 0.4);
        ALLOCATIONS.get() - before
    };
    // The second search for one goal starts a shared one.
    assert!(allocations() + allocations() + allocations() > 0);
    assert_eq!(allocations(), 0);
}

#[test]
fn a_steady_tick_of_patrolling_and_fighting_guards_allocates_nothing() {
    let mut yard = Yard::new();
    yard.nav.map = NavMap::Copy(Arc::new(mesh([pillar_room(), room(0.0, 50.0, 10.0, 60.0)])));
    let stops = [at(1.0, 1.0), at(9.0, 9.0), at(9.0, 1.0), at(1.0, 9.0)];
    for index in 0..6 {
        yard.add_guard(at(1.0 + index as f32, 1.0), &stops);
        yard.add_guard(at(1.0 + index as f32, 59.0), &[]);
    }
    yard.ground.thief = at(5.0, 51.0);
    let (rules, mut output) = (Rules::default(), Output::default());
    let mut minutes = |count: u32| {
        let (before, mut work) = (ALLOCATIONS.get(), (0, 0));
        for _ in 0..count * 3600 {
            yard.simulation.step(1.0 / 60.0, &rules, &yard.nav, &mut yard.ground, &mut output);
            yard.ground.apply(&output);
            output.with_events.iter().for_each(|&key| while yard.simulation.next_event(key).is_some() {});
            work = (work.0 + output.paths, work.1 + output.rays);
        }
        assert!(work.0 > 20 && work.1 > 1000, "{work:?}");
        ALLOCATIONS.get() - before
    };
    assert!(minutes(4) > 0);
    assert_eq!(minutes(1), 0);
}
