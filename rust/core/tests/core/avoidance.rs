//! Agents get past each other.

use glam::{Quat, Vec3};
use proptest::prelude::*;
use wary_core::nav::avoidance::{AvoidanceAgent, Avoider, Neighbour};
use wary_core::nav::mesh::{MeshLink, NavMesh};

use crate::crowd::{RADIUS, passage, run};
use crate::levels::{at, mesh, repeatable, room, source, with_links};

const SPEEDS: [f32; 3] = [1.5, 3.0, 5.0];
const APART: f32 = 2.0 * RADIUS;

fn field() -> NavMesh {
    mesh([room(-20.0, -20.0, 20.0, 20.0)])
}

fn swap(a: Vec3, b: Vec3) -> [(Vec3, Vec3); 2] {
    [(a, b), (b, a)]
}

#[test]
fn agents_meeting_head_on_pass_on_the_right() {
    for speed in SPEEDS {
        let outcome = run(field(), &swap(at(0.0, 5.0), at(0.0, -5.0)), speed);
        assert!(outcome.closest >= APART && outcome.seconds < 11.5 / speed, "{outcome:?}");
        // The first walks toward -Z, so its right is +X.
        assert!(outcome.at_closest[0].x - outcome.at_closest[1].x > RADIUS, "{outcome:?}");
    }
}

#[test]
fn an_agent_walks_round_one_that_stands() {
    for speed in SPEEDS {
        let outcome = run(field(), &[(at(-5.0, 0.0), at(5.0, 0.0)), (Vec3::ZERO, Vec3::ZERO)], speed);
        assert!(outcome.closest >= APART && outcome.seconds < 11.5 / speed, "{outcome:?}");
    }
}

#[test]
fn one_that_stands_by_a_wall_is_passed_on_the_open_side() {
    for (speed, z) in SPEEDS.into_iter().flat_map(|speed| [(speed, 0.6), (speed, -0.6)]) {
        let trips = [(at(-5.0, z), at(5.0, z)), (at(0.0, z), at(0.0, z))];
        let outcome = run(passage(20.0, 1.6), &trips, speed);
        assert!(outcome.closest >= APART && outcome.seconds < 10.0 / speed + 1.5, "{outcome:?}");
    }
}

#[test]
fn agents_swap_across_a_circle() {
    for (speed, count) in SPEEDS.into_iter().flat_map(|speed| [4, 8, 24].map(|count| (speed, count))) {
        let turn = |index| Quat::from_rotation_y(std::f32::consts::TAU * index as f32 / count as f32);
        let starts = (0..count).map(|index| turn(index) * at(8.0, 0.0));
        let trips: Vec<_> = starts.map(|start| (start, -start)).collect();
        let outcome = run(field(), &trips, speed);
        assert!(outcome.closest >= APART && outcome.seconds < 32.0 / speed, "{outcome:?}");
    }
}

#[test]
fn agents_meeting_in_a_doorway_both_get_through() {
    for (speed, width) in SPEEDS.into_iter().flat_map(|speed| [0.2, 0.35, 0.5].map(|width| (speed, width))) {
        for slant in [0.0, 1.0, -3.0] {
            let outcome = run(passage(1.2, width), &swap(at(-4.0, slant), at(4.0, slant)), speed);
            assert!(outcome.closest >= APART && outcome.seconds < 10.0 / speed + 4.0, "{outcome:?}");
        }
    }
}

#[test]
fn an_agent_gets_past_one_that_stands_in_a_doorway() {
    let trips = [(at(-4.0, 0.0), at(4.0, 0.0)), (Vec3::ZERO, Vec3::ZERO)];
    let outcome = run(passage(1.2, 0.2), &trips, 3.0);
    assert!(outcome.closest >= APART && (3.2..7.0).contains(&outcome.seconds), "{outcome:?}");
}

#[test]
fn twenty_meet_twenty_on_a_bridge() {
    // A bridge 2 m wide, as baked for agents of this radius and as drawn by hand.
    for (speed, width) in SPEEDS.into_iter().flat_map(|speed| [(speed, 1.0), (speed, 2.0)]) {
        let mut trips = Vec::new();
        for place in 0..20 {
            let (x, z) = (8.0 + 1.5 * (place / 5) as f32, 1.5 * (place % 5) as f32 - 3.0);
            trips.extend([(at(-x, z), at(26.0 - x, z)), (at(x, z), at(x - 26.0, z))]);
        }
        let outcome = run(passage(10.0, width), &trips, speed);
        assert!(
            outcome.closest >= APART && outcome.seconds < 25.0 + 45.0 / speed,
            "{speed} m/s, {width} m: {outcome:?}"
        );
    }
}

#[test]
fn a_crowd_gets_over_a_link() {
    let link = MeshLink { start: at(-1.0, 0.0), end: at(1.0, 0.0), ..MeshLink::default() };
    let halls = source([room(-9.0, -5.0, -1.0, 5.0), room(1.0, -5.0, 9.0, 5.0)]);
    let mesh = with_links(&halls, [link]);
    let rows = [-3.0, -1.0, 1.0, 3.0];
    let trips: Vec<_> = rows.into_iter().flat_map(|z| swap(at(-6.0, z), at(6.0, z))).collect();
    let outcome = run(mesh, &trips, 3.0);
    assert!(outcome.seconds < 12.0, "{outcome:?}");
}

#[test]
fn agents_on_the_same_spot_part() {
    let agent = AvoidanceAgent {
        position: Vec3::ZERO,
        velocity: Vec3::ZERO,
        preferred: Vec3::ZERO,
        radius: RADIUS,
        max_speed: 3.0,
    };
    let twin = [Neighbour { radius: RADIUS, yields: true, ..Neighbour::default() }];
    let [a, b] = [0, 1].map(|seed| Avoider::new(seed).steer(&agent, &twin, |point| point).unwrap());
    assert!(a.distance(b) > 1.0, "{a} {b}");
}

fn any_vector() -> impl Strategy<Value = Vec3> {
    let odd = prop::sample::select(vec![0.0, 1e-30, 1e30, f32::NAN, f32::INFINITY]);
    prop::array::uniform3(prop_oneof![9 => -2.0..2.0_f32, 1 => odd]).prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(repeatable())]

    #[test]
    fn any_input_gives_a_finite_velocity_within_the_speed_limit(
        [position, velocity, preferred, numbers] in prop::array::uniform4(any_vector()),
        others in prop::collection::vec((prop::array::uniform3(any_vector()), any::<bool>()), 0..12),
    ) {
        let agent = AvoidanceAgent { position, velocity, preferred, radius: numbers.x, max_speed: numbers.y };
        let neighbours: Vec<_> = others
            .into_iter()
            .map(|([position, velocity, size], yields)| Neighbour { position, velocity, radius: size.x, yields, is_contending: false })
            .collect();
        let avoider = Avoider::default();
        if let Some(chosen) = avoider.steer(&agent, &neighbours, |point| point) {
            prop_assert!(chosen.y == 0.0 && chosen.length() <= agent.max_speed.max(0.0) * 1.001 + 1e-6);
        }
    }
}
