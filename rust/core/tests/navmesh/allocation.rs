//! Warm queries allocate nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use wary_core::navmesh::{Region, Scratch};

use crate::levels::*;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_mesh_built_on_another_thread_answers_warm_queries_without_allocating() {
    let mud = Region { travel_cost: 3.0, ..room(10.1, 0.0, 14.0, 10.0) };
    let mesh = std::thread::spawn(|| mesh([pillar_room(), mud])).join().unwrap();
    let (mut scratch, mut corners) = (Scratch::default(), Vec::new());
    let mut allocations = || {
        let before = ALLOCATIONS.get();
        let from = on(&mesh, at(1.0, 5.0));
        mesh.find_path(&mut scratch, from, at(13.0, 5.0), ALL, &mut corners);
        mesh.walkable_line(from, at(13.0, 5.0), ALL);
        mesh.slide(from, at(-1.0, 7.0), ALL);
        mesh.random_reachable_point(&mut scratch, from, 8.0, ALL, &mut || 0.4);
        ALLOCATIONS.get() - before
    };
    assert!(allocations() > 0);
    assert_eq!(allocations(), 0);
}
