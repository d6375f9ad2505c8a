//! Who hears a noise, and by which way.

use std::sync::Arc;

use glam::{Vec3, vec3};
use wary_core::base::ObjectId;
use wary_core::nav::NavMap;
use wary_core::perception::Sense;

use crate::levels::{at, mesh, pillar_room, rectangle, region};
use crate::yard::{THIEF, Yard};

/// How far away a gunshot seems to a guard at (2, 4.5), to the centimetre, and the opening that it comes through.
fn gunshot(map: &NavMap, walls: &[[Vec3; 2]], position: Vec3) -> (f32, Option<Vec3>) {
    let (mut yard, _) = Yard::with_guards([at(2.0, 4.5)]);
    yard.nav.map = map.clone();
    yard.ground.sound_walls = walls.to_vec();
    yard.noise(position, "gunshot");
    yard.run(2);
    let heard = yard.take_perceived(Sense::Hearing).remove(0);
    assert_eq!(heard.position, position);
    let distance = 30.0 * (1.0 - heard.strength / 0.6);
    ((100.0 * distance).round() / 100.0, heard.opening)
}

#[test]
fn a_noise_takes_the_way_that_makes_it_seem_nearest() {
    let (room, noise) = (NavMap::Copy(Arc::new(mesh([pillar_room()]))), at(8.0, 4.5));
    let pillar = [at(4.1, 4.1), vec3(5.9, 3.0, 5.9)];
    let [near_door, far_door] = [0.0, 5.0].map(|z| [at(4.9, z), vec3(5.1, 3.0, z + 5.0)]);
    assert_eq!(gunshot(&room, &[], noise), (6.0, None));
    // Two legs of √(2² + 0.5²) or of √(2² + 1.5²), and the pillar's side.
    assert_eq!(gunshot(&room, &[pillar], noise), (6.12, Some(at(4.0, 4.0))));
    assert_eq!(gunshot(&room, &[pillar, near_door], noise), (7.0, Some(at(4.0, 6.0))));
    // 6 ÷ 0.3
    assert_eq!(gunshot(&room, &[pillar, near_door, far_door], noise), (20.0, None));
    assert_eq!(gunshot(&NavMap::Absent, &[pillar], noise), (20.0, None));
}

#[test]
fn a_floor_muffles_as_two_walls_do() {
    let floors = [0.0, 2.25].map(|height| region(&[&rectangle(0.0, 0.0, 9.0, 9.0).map(|point| point.with_y(height))]));
    let slab = [vec3(0.0, 2.0, 0.0), vec3(9.0, 2.2, 9.0)];
    // 2.25 ÷ 0.3²
    assert_eq!(gunshot(&NavMap::Copy(Arc::new(mesh(floors))), &[slab], vec3(2.0, 2.25, 4.5)), (25.0, None));
}

#[test]
fn a_guard_ignores_its_own_noises_and_a_friends_quiet_ones() {
    let guard = ObjectId(100);
    for (source, kind, listeners) in [(THIEF, "run", 2), (guard, "run", 0), (guard, "gunshot", 1)] {
        let (mut yard, _) = Yard::with_guards([at(0.0, 0.0), at(3.0, 0.0)]);
        yard.noise_by(source, Vec3::ZERO, kind);
        yard.run(2);
        assert_eq!(yard.take_perceived(Sense::Hearing).len(), listeners, "{kind} by {source:?}");
    }
}

#[test]
fn a_crowd_hears_a_noise_nearest_first() {
    let places: [Vec3; 100] = std::array::from_fn(|index| at((index % 10) as f32, (index / 10) as f32));
    let ((mut yard, guards), noise) = (Yard::with_guards(places), at(4.43, 4.71));
    let mut listeners = Vec::from_iter(places.map(|place| place.distance(noise)).into_iter().zip(guards));
    listeners.sort_by(|a, b| a.0.total_cmp(&b.0));
    yard.noise(noise, "run");
    for (ticks, have_all_heard) in [(1, false), (4, true)] {
        yard.run(ticks);
        let levels = listeners.iter().map(|&(_, guard)| yard.simulation.agent(guard).awareness().level());
        let heard = Vec::from_iter(levels.map(|level| level > 0.0));
        assert!(heard[0] && heard.is_sorted_by(|near, far| near >= far) && heard[99] == have_all_heard, "{heard:?}");
    }
}
