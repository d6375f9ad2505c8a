//! Followers match their leader's speed, and bodies gain and lose speed no faster than their profile allows.

use std::sync::Arc;

use glam::Vec3;
use wary_core::assets::stock_chart;
use wary_core::base::AgentKey;
use wary_core::config::profile::{AttackStyle, Profile};
use wary_core::locomotion::Destination;
use wary_core::nav::NavMap;

use crate::levels::{at, mesh, on, pillar_room, room};
use crate::yard::{THIEF, Yard};

const TICK: f32 = 1.0 / 60.0;

fn yard_with(profile: Profile, start: Vec3) -> (Yard, AgentKey) {
    let mut yard = Yard::new();
    yard.nav.map = NavMap::Copy(Arc::new(mesh([room(-9.0, -90.0, 9.0, 9.0)])));
    let chart = stock_chart(profile.stock_behavior());
    yard.profile = Arc::new(profile);
    let key = yard.add_guard(start, &[]);
    let mut config = yard.simulation.agent(key).config().clone();
    config.chart = chart;
    yard.simulation.configure(key, config, false);
    (yard, key)
}

/// The guard's speed in each tick, while the thief walks north at `pace`.
fn speeds(yard: &mut Yard, key: AgentKey, pace: f32, ticks: u32, mut each: impl FnMut(&mut Yard)) -> Vec<f32> {
    let tick = |_| {
        let before = yard.ground.poses[key].position;
        yard.ground.thief.z -= pace * TICK;
        each(yard);
        yard.run(1);
        yard.ground.poses[key].position.distance(before) / TICK
    };
    (0..ticks).map(tick).collect()
}

fn stops_and_starts(speeds: &[f32]) -> usize {
    speeds.windows(2).filter(|pair| (pair[0] > 0.5) != (pair[1] > 0.5)).count()
}

fn count(yard: &Yard, event: &str) -> usize {
    yard.trace.iter().filter(|line| line.contains(event)).count()
}

#[test]
fn a_fighter_keeps_up_with_a_target_that_backs_off() {
    for style in [AttackStyle::Ranged, AttackStyle::Melee, AttackStyle::Burst] {
        for (pace, acceleration) in [(1.0, 0.0), (2.0, 0.0), (3.0, 0.0), (3.0, 10.0)] {
            let profile = Profile { attack_style: style as u32, acceleration, ..Profile::default() };
            let (mut yard, key) = yard_with(profile, Vec3::ZERO);
            yard.ground.thief = at(0.0, -6.0);
            yard.run(180);
            yard.trace.clear();
            let flips = stops_and_starts(&speeds(&mut yard, key, pace, 900, |_| {}));
            let attacks = count(&yard, "AttackRequested");
            println!("{style:?} at {pace} m/s: {flips} stops and starts, {attacks} attacks");
            // Between bursts a guard runs to a new place, and stops there to fire.
            let is_burst = style == AttackStyle::Burst;
            let (most_flips, least_attacks) = if is_burst { (10, 9) } else { (2, 14) };
            assert!(flips <= most_flips && attacks >= least_attacks, "{style:?} at {pace} m/s: {flips}, {attacks}");
            let after = speeds(&mut yard, key, 0.0, 60, |_| {});
            assert!(is_burst || after[40..].iter().all(|&speed| speed == 0.0), "{style:?}: {after:?}");
        }
    }
}

#[test]
fn an_order_that_is_given_again_and_again_follows_smoothly() {
    for waits_for_the_end in [false, true] {
        let profile = Profile { patrol_speed: 4.5, faction: "player".into(), ..Profile::default() };
        let (mut yard, key) = yard_with(profile, Vec3::ZERO);
        yard.ground.thief = at(0.0, -4.0);
        let order = |yard: &mut Yard| {
            let leader = Destination::Object(THIEF, yard.ground.thief);
            if !waits_for_the_end || !yard.simulation.agent(key).locomotion().has_order() {
                yard.simulation.edit(key, |agent| agent.move_to(leader));
            }
        };
        let walking = speeds(&mut yard, key, 2.0, 600, order);
        assert!(walking[180..].iter().all(|speed| (speed - 2.0).abs() < 0.05), "{walking:?}");
        assert!(count(&yard, "MoveFinished(Arrived)") > 0);
        let after = speeds(&mut yard, key, 0.0, 60, order);
        assert!(after[15..].iter().all(|&speed| speed == 0.0), "{after:?}");
    }
}

#[test]
fn one_order_to_a_walker_ends_and_the_body_stops() {
    let profile = Profile { patrol_speed: 4.5, faction: "player".into(), ..Profile::default() };
    let (mut yard, key) = yard_with(profile, Vec3::ZERO);
    yard.ground.thief = at(0.0, -4.0);
    yard.simulation.edit(key, |agent| agent.move_to(Destination::Object(THIEF, at(0.0, -4.0))));
    let walking = speeds(&mut yard, key, 2.0, 240, |_| {});
    assert_eq!((count(&yard, "MoveFinished(Arrived)"), walking[180..].iter().sum()), (1, 0.0));
}

#[test]
fn speed_changes_within_the_acceleration_and_the_body_does_not_overshoot() {
    for acceleration in [0.5, 3.0, 20.0] {
        let (mut yard, key) =
            yard_with(Profile { patrol_speed: 4.0, acceleration, ..Profile::default() }, at(1.0, 5.0));
        let level = Arc::new(mesh([pillar_room()]));
        yard.nav.map = NavMap::Copy(level.clone());
        let order = |yard: &mut Yard, goal| yard.simulation.edit(key, |it| it.move_to(Destination::Point(goal)));
        let on_mesh = |yard: &mut Yard| {
            let place = yard.ground.poses[key].position;
            assert!(on(&level, place).point.distance(place) < 1e-3);
        };
        let mut all = vec![0.0];
        order(&mut yard, at(9.0, 5.0));
        all.extend(speeds(&mut yard, key, 0.0, 600, on_mesh));
        assert!((0.2..=0.3).contains(&yard.ground.poses[key].position.distance(at(9.0, 5.0))));
        // Turned back at speed, and then stopped.
        for goal in [at(9.0, 9.9), at(9.0, 0.1)] {
            order(&mut yard, goal);
            all.extend(speeds(&mut yard, key, 0.0, 50, on_mesh));
        }
        yard.simulation.edit(key, |agent| agent.stop());
        all.extend(speeds(&mut yard, key, 0.0, 120, on_mesh));
        let sharpest = all.windows(2).map(|pair| (pair[1] - pair[0]).abs() / TICK).fold(0.0, f32::max);
        // A step round a corner is a little shorter than the path.
        assert!(sharpest < 1.1 * acceleration + 3.0, "{sharpest} for {acceleration}");
        assert_eq!((all.last(), count(&yard, "Arrived"), count(&yard, "Stuck")), (Some(&0.0), 1, 0));
    }
}
