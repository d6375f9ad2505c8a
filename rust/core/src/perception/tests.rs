//! The senses of an eye at the origin that looks along -Z.

use glam::Vec3;

use super::*;
use crate::base::geometry::turned;
use crate::base::{BodyShape, Numbered, ObjectId};
use crate::config::Rules;
use crate::config::profile::Profile;

const WALL: ObjectId = ObjectId(-1);

/// The level point at this distance, and this many degrees to the left.
fn toward(distance: f32, degrees: f32) -> Vec3 {
    turned(Vec3::NEG_Z * distance, degrees.to_radians())
}

/// A target whose only sample point is its origin.
fn target(id: i64, position: Vec3) -> Target {
    let mut target = Target::new(ObjectId(id), position);
    target.points = vec![Vec3::ZERO];
    target
}

/// Targets straight ahead, each as many metres away as its id.
fn row(count: i64) -> Vec<Target> {
    (1..=count).map(|id| target(id, toward(id as f32, 0.0))).collect()
}

#[track_caller]
fn assert_close(actual: f32, expected: f32) {
    assert!((actual - expected).abs() < 1e-4, "{actual} is not {expected}");
}

#[derive(Default)]
struct Watcher {
    senses: Senses,
    profile: Profile,
    target: Option<ObjectId>,
    /// The targets that are behind a wall.
    hidden: Vec<i64>,
}

impl Watcher {
    fn look(&mut self, now: f64, targets: &[Target]) -> LookResult {
        let observer = Observer {
            profile: &self.profile,
            shape: &BodyShape::default(),
            position: Vec3::ZERO,
            now,
            target: self.target,
            wariness: 1.0,
            acuity: 1.0,
            can_see: true,
            can_touch: self.profile.touch_enabled,
            is_sure_of: &|_| false,
        };
        let mut result = LookResult::default();
        let cast = |id: ObjectId, _, _| self.hidden.contains(&id.0).then_some(WALL);
        self.senses.look(&observer, targets.iter(), &Volumes::default(), &mut result, cast);
        result
    }

    fn seen(&self) -> Vec<i64> {
        (1..=20).filter(|&id| self.senses.sees(ObjectId(id))).collect()
    }
}

#[test]
fn a_target_is_in_view_within_the_range_and_the_cone_or_when_close() {
    use SightReason::{NotLookedYet, OutOfRange, OutsideCone};
    let profile = Profile::default();
    let view = View::new(Eye::default(), &profile, 1.0);
    for (inside, outside, already_seen, reason) in [
        (toward(19.9, 0.0), toward(20.1, 0.0), false, OutOfRange),
        (toward(24.9, 0.0), toward(25.1, 0.0), true, OutOfRange),
        (toward(8.0, 59.0), toward(8.0, 61.0), false, OutsideCone),
        (toward(8.0, 0.0).with_y(7.9), toward(8.0, 0.0).with_y(8.1), false, OutsideCone),
        (toward(1.4, 180.0), toward(1.6, 180.0), false, OutsideCone),
    ] {
        let reasons =
            [inside, outside].map(|at| view.appraise(&target(1, at), already_seen, &Volumes::default()).reason);
        assert_eq!(reasons, [NotLookedYet, reason], "{inside} and {outside}");
    }
}

#[test]
fn detection_slows_with_distance_angle_and_darkness() {
    let profile = Profile::default();
    let view = View::new(Eye::default(), &profile, 1.0);
    for (point, light, expected) in [
        (toward(20.0, 0.0), 1.0, 0.25),
        (toward(20.1, 0.0), 1.0, 0.0),
        (toward(8.0, 29.0), 1.0, 0.7),
        (toward(8.0, 31.0), 1.0, 0.7 * 0.4),
        (toward(8.0, 61.0), 1.0, 0.0),
        (toward(8.0, 0.0), 0.05, 0.7 * 0.05),
        (toward(8.0, 0.0), 0.04, 0.0),
        (toward(0.8, 180.0), 1.0, 0.97 * 0.4),
        (toward(0.8, 0.0), 0.04, 0.97 * 0.25),
        (toward(0.8, 0.0), 0.0, 0.0),
    ] {
        assert_close(view.detection_factor(point, light), expected);
    }
}

#[test]
fn the_rate_is_the_product_of_its_factors_over_the_detection_time() {
    let profile = Profile { detection_time: 2.0, ..Profile::default() };
    let (view, mut thief) = (View::new(Eye::default(), &profile, 1.5), target(1, toward(8.0, 45.0)));
    thief.points = vec![Vec3::Y, Vec3::NEG_Y];
    thief.config = TargetConfig { visibility: 0.9, light_mode: LightMode::Manual, light_level: 0.8, ..thief.config };
    let mut sighting = view.appraise(&thief, false, &Volumes::default());
    view.cast_rays(&mut sighting, &thief, None, false, |_, to| (to.y < 0.0).then_some(WALL));
    assert_eq!((sighting.points(), sighting.blocker), ([1, 2], Some(WALL)));
    assert_close(sighting.rate, 0.5 * 0.8 * 0.9 * 0.4 * 0.7 * 1.5 / 2.0);
}

#[test]
fn a_seam_keeps_a_target_in_sight_but_does_not_reveal_one() {
    let profile = Profile::default();
    let (view, thief) = (View::new(Eye::default(), &profile, 1.0), target(1, toward(8.0, 0.0)));
    let through = |gap: f32, last: Option<&Sighting>| {
        let mut sighting = view.appraise(&thief, last.is_some(), &Volumes::default());
        view.cast_rays(&mut sighting, &thief, last, false, |from, _| (from.x.abs() > gap).then_some(WALL));
        sighting
    };
    let seen = through(0.04, None);
    let reasons = [through(0.02, None), seen, through(0.02, Some(&seen))].map(|sighting| sighting.reason);
    assert_eq!(reasons, [SightReason::Occluded, SightReason::Visible, SightReason::Visible]);
}

#[test]
fn a_look_gains_the_mean_of_two_rates_for_the_time_between_them() {
    let mut watcher = Watcher::default();
    // The rate is 0.7 at 8 m and 0.85 at 4 m. A new target has been in view for at most one interval.
    for (now, distance, gain) in [(1.0, 8.0, 0.35 * 0.1), (1.2, 4.0, 0.775 * 0.2)] {
        assert_close(watcher.look(now, &[target(1, toward(distance, 0.0))]).stimuli[0].strength, gain);
    }
    assert_eq!(watcher.look(1.3, &[]).lost, [ObjectId(1)]);
}

#[test]
fn a_look_follows_the_current_target_and_the_nearest_three_others() {
    let mut watcher = Watcher { target: Some(ObjectId(7)), hidden: vec![2], ..Watcher::default() };
    watcher.look(0.0, &row(8));
    assert_eq!(watcher.seen(), [1, 3, 4, 7]);
}

#[test]
fn a_target_behind_many_hidden_ones_is_seen_within_four_looks_and_stays_seen() {
    let mut watcher = Watcher { hidden: (1..15).collect(), ..Watcher::default() };
    for look in 1..12 {
        let result = watcher.look(0.1 * f64::from(look) + 0.05, &row(15));
        assert!(result.lost.is_empty() && (look < 4 || watcher.seen() == [15]), "look {look}");
    }
}

#[test]
fn looks_come_ten_times_a_second_while_someone_is_in_sight_or_could_bump_into_the_body() {
    // Two radii of 0.35 m, and a second at 8 m/s.
    for (position, interval) in [(toward(15.0, 0.0), 0.1), (toward(8.6, 180.0), 0.1), (toward(8.8, 180.0), 1.0)] {
        let mut watcher =
            Watcher { profile: Profile { look_interval: 1.0, ..Profile::default() }, ..Watcher::default() };
        watcher.look(0.0, &[target(1, position)]);
        assert_close(watcher.senses.next_look() as f32, interval);
    }
}

#[test]
fn bodies_that_meet_are_felt_only_with_touch_on() {
    for (distance, touch_enabled, is_felt) in [(0.7, true, true), (0.8, true, false), (0.7, false, false)] {
        let mut watcher = Watcher { profile: Profile { touch_enabled, ..Profile::default() }, ..Watcher::default() };
        let stimuli = watcher.look(0.0, &[target(1, toward(distance, 180.0))]).stimuli;
        assert_eq!(stimuli.iter().any(|stimulus| stimulus.sense == Sense::Touch), is_felt);
    }
}

#[test]
fn a_sense_works_only_if_both_of_its_switches_are_on() {
    let (mut senses, deaf) = (Senses::default(), Profile { hearing_enabled: false, ..Profile::default() });
    senses.set_switches(std::array::from_fn(|sense| sense != Sense::Touch as usize));
    let on = Vec::from_iter(Sense::ALL.iter().copied().filter(|&sense| senses.is_on(sense, &deaf)));
    assert_eq!(on, [Sense::Sight, Sense::Damage, Sense::Team]);
}

#[test]
fn sleep_skips_whole_looks_and_waking_restores_those_still_to_come() {
    let profile = Profile { look_interval: 0.25, ..Profile::default() };
    for (time, asleep, woken_at, awake) in [(0.3, 0.5, 0.1, 0.25), (2.1, 2.25, 1.1, 1.25)] {
        let mut senses = Senses::default();
        senses.start_looking(0.25, 0.0);
        senses.sleep(time, &profile);
        assert_eq!(senses.next_look(), asleep);
        senses.wake(&profile, woken_at);
        assert_eq!(senses.next_look(), awake);
    }
}

#[test]
fn the_eyes_speed_is_measured_since_the_last_look_and_is_at_least_the_patrol_speed() {
    let mut senses = Senses::default();
    senses.start_looking(0.0, 10.0);
    senses.set_eye(Eye { position: Vec3::X * 3.0, ..Eye::default() });
    assert_eq!([10.5, 13.0].map(|now| senses.eye_speed(&Profile::default(), now)), [6.0, 2.0]);
}

#[test]
fn a_noise_fades_evenly_to_its_radius_times_its_loudness_and_the_sensitivity() {
    let kind = Rules::default().noise("run").unwrap().clone();
    let noise = Noise { source: None, position: Vec3::ZERO, kind, loudness: 0.5 };
    let strengths = [0.0, 18.0, 24.0].map(|distance| noise.heard_at(distance, 4.0).map(|heard| heard.strength));
    assert_eq!(strengths, [Some(0.3), Some(0.3 / 4.0), None]);
}

#[test]
fn footsteps_follow_the_speed_and_a_teleport_has_neither() {
    for (pace, speed, footstep) in [
        (1.0, 1.0, None),
        (1.5, 1.5, Some("walk")),
        (4.5, 4.5, Some("run")),
        (99.0, 99.0, Some("run")),
        (101.0, 0.0, None),
    ] {
        let mut thief = target(1, Vec3::ZERO);
        thief.config.footsteps_enabled = true;
        let footsteps = [0.25, 0.5].map(|time| thief.move_to(Vec3::X * pace * time, 0.25));
        assert_eq!((thief.velocity().x, footsteps), (speed, [None, footstep]));
    }
}

#[test]
fn a_target_takes_its_agents_side_and_is_down_with_it_unless_it_is_the_player() {
    for (own, agents, expected) in [
        ("player", "guards", ("guards", true)),
        ("spies", "guards", ("spies", true)),
        ("player", "player", ("player", false)),
    ] {
        let mut body = target(1, Vec3::ZERO);
        body.config.faction = own.into();
        body.follow_agent(Some((&agents.into(), true)), false);
        assert_eq!((&**body.faction(), body.is_down()), expected);
    }
}
