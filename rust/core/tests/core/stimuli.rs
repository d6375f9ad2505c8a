//! What each stimulus does to the meter, the target and the state of a guard with the default profile.

use glam::Vec3;
use wary_core::agent::Agent;
use wary_core::base::ObjectId;
use wary_core::behavior::chart::State;
use wary_core::blackboard::{Key, Value};
use wary_core::perception::{Evidence, EvidenceKind, Sense, Stimulus};

use crate::levels::at;
use crate::yard::{THIEF, Yard};

const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -6.0);

fn of_thief(sense: Sense, strength: f32) -> Stimulus {
    Stimulus { sense, source: Some(THIEF), position: AHEAD, strength, ..Stimulus::default() }
}

fn state_and_level(agent: &Agent) -> (State, f32) {
    (agent.state(), agent.awareness().level())
}

/// A calm guard, straight after some commands.
fn after(commands: impl FnOnce(&mut Agent)) -> Agent {
    let (mut yard, [guard]) = Yard::with_guards([Vec3::ZERO]);
    yard.simulation.edit(guard, commands);
    yard.simulation.agent(guard).clone()
}

#[test]
fn a_reported_sighting_or_a_touch_counts_as_seeing_for_half_a_second() {
    for (sense, expected) in [(Sense::Sight, (State::Alerted, 0.75)), (Sense::Touch, (State::Combat, 1.0))] {
        let (mut yard, [guard]) = Yard::with_guards([Vec3::ZERO]);
        yard.simulation.edit(guard, |agent| agent.update_perception(of_thief(sense, 0.75)));
        assert_eq!(state_and_level(yard.simulation.agent(guard)), expected);
        for (ticks, sees) in [(29, true), (2, false)] {
            yard.run(ticks);
            assert_eq!(yard.simulation.agent(guard).sees_target(), sees, "{sense:?}");
        }
    }
}

#[test]
fn a_stimulus_between_two_thoughts_adds_to_what_is_left_of_the_meter() {
    for ticks in 150..156 {
        let (mut yard, [guard]) = Yard::with_guards([Vec3::ZERO]);
        for (strength, ticks) in [(0.2, ticks), (0.05, 0)] {
            yard.simulation.edit(guard, |agent| agent.update_perception(of_thief(Sense::Sight, strength)));
            yard.run(ticks);
        }
        let (level, fall) = (yard.simulation.agent(guard).awareness().level(), 0.15 * (ticks as f32 / 60.0 - 2.0));
        assert!((level - (0.25 - fall)).abs() < 1e-4, "{level} after {ticks} ticks");
    }
}

#[test]
fn a_raised_alert_changes_the_state_at_each_threshold() {
    for (state, level) in
        [(State::Idle, 0.24), (State::Suspicious, 0.25), (State::Suspicious, 0.59), (State::Alerted, 0.6)]
    {
        assert_eq!(state_and_level(&after(|agent| agent.raise_alert(level))), (state, level));
    }
}

#[test]
fn an_order_to_investigate_makes_a_guard_just_suspicious() {
    assert_eq!(state_and_level(&after(|agent| agent.investigate(AHEAD))), (State::Suspicious, 0.25));
}

#[test]
fn damage_starts_combat_or_with_no_attacker_a_search_unless_a_friend_dealt_it() {
    for (attacker, is_friend, expected) in [
        (Some((THIEF, AHEAD)), false, (State::Combat, 1.0)),
        (None, false, (State::Searching, 0.6)),
        (Some((THIEF, AHEAD)), true, (State::Idle, 0.0)),
    ] {
        assert_eq!(state_and_level(&after(|agent| agent.report_damage(10.0, attacker, is_friend))), expected);
    }
}

#[test]
fn a_new_attacker_becomes_the_target_only_with_half_as_much_damage_again() {
    let rival = ObjectId(7);
    for (damage, target) in [(14.0, THIEF), (16.0, rival)] {
        let guard = after(|agent| {
            agent.report_damage(10.0, Some((THIEF, AHEAD)), false);
            agent.report_damage(damage, Some((rival, -AHEAD)), false);
        });
        assert_eq!(guard.target(), Some(target));
    }
}

#[test]
fn quiet_noises_stop_short_of_the_alerted_threshold_and_loud_ones_stop_at_it() {
    for (kind, state, levels) in [("run", State::Suspicious, 0.55..=0.599), ("gunshot", State::Searching, 0.6..=0.6)] {
        let (mut yard, [guard]) = Yard::with_guards([Vec3::ZERO]);
        for _ in 0..10 {
            yard.noise(AHEAD, kind);
            yard.run(1);
        }
        let (reached, level) = state_and_level(yard.simulation.agent(guard));
        assert!(reached == state && levels.contains(&level), "{kind}: {reached:?} at {level}");
    }
}

#[test]
fn of_two_noises_within_a_second_the_higher_priority_is_followed() {
    let (run, walk) = (("run", at(3.0, 0.0)), ("walk", at(0.0, 2.0)));
    for (noises, gap, (_, followed)) in [([run, walk], 55, run), ([walk, run], 55, run), ([run, walk], 65, walk)] {
        let (mut yard, [guard]) = Yard::with_guards([Vec3::ZERO]);
        for ((kind, position), ticks) in noises.into_iter().zip([gap, 2]) {
            yard.noise(position, kind);
            yard.run(ticks);
        }
        let looks_at = yard.simulation.agent(guard).blackboard().get(Key::named("look_location"));
        assert_eq!(looks_at, &Value::Point(followed), "{noises:?}, {gap} ticks apart");
    }
}

#[test]
fn an_ally_is_alerted_by_a_sighting_half_a_second_late_and_up_to_two_metres_off() {
    let (mut yard, [witness, ally]) = Yard::with_guards([Vec3::ZERO, at(0.0, 5.0)]);
    yard.simulation.edit(witness, |agent| agent.update_perception(of_thief(Sense::Sight, 0.75)));
    for (ticks, expected) in [(29, (State::Idle, 0.0)), (3, (State::Alerted, 0.6))] {
        yard.run(ticks);
        assert_eq!(state_and_level(yard.simulation.agent(ally)), expected);
    }
    let error = yard.simulation.agent(ally).last_known_location().unwrap().distance(AHEAD);
    assert!(error > 0.0 && error <= 2.0, "{error}");
}

#[test]
fn an_ally_that_sees_the_target_itself_is_not_told() {
    let (mut yard, guards) = Yard::with_guards([Vec3::ZERO, at(0.0, 5.0)]);
    // They go on seeing it for as long as their calls take.
    for tick in 0..40 {
        let strength = if tick == 0 { 0.75 } else { 0.001 };
        for guard in guards {
            yard.simulation.edit(guard, |agent| agent.update_perception(of_thief(Sense::Sight, strength)));
        }
        yard.run(1);
    }
    let is_late_report = |report: &Stimulus| report.position != AHEAD;
    assert!(!yard.take_perceived(Sense::Team).iter().any(is_late_report));
}

#[test]
fn a_call_for_reinforcements_is_answered_by_those_who_are_not_fighting() {
    for state in [State::Idle, State::Suspicious, State::Searching, State::Combat] {
        let (mut yard, [caller, ally]) = Yard::with_guards([Vec3::ZERO, at(0.0, 15.0)]);
        yard.simulation.edit(ally, |agent| agent.set_state(state));
        yard.simulation.edit(caller, |agent| {
            agent.set_target(THIEF, AHEAD);
            agent.request_reinforcements();
        });
        yard.run(1);
        let ally = yard.simulation.agent(ally);
        let expected = if state == State::Combat { (state, None) } else { (State::Alerted, Some(THIEF)) };
        assert_eq!((ally.state(), ally.target()), expected, "{state:?}");
    }
}

#[test]
fn a_body_starts_a_search_and_a_door_a_check_unless_the_finder_has_a_target() {
    for (kind, has_target, expected) in [
        (EvidenceKind::Body, false, (State::Searching, 1)),
        (EvidenceKind::Door, false, (State::Suspicious, 1)),
        (EvidenceKind::Body, true, (State::Alerted, 0)),
    ] {
        let (mut yard, [guard]) = Yard::with_guards([Vec3::ZERO]);
        if has_target {
            yard.simulation.edit(guard, |agent| agent.set_target(THIEF, 3.0 * AHEAD));
        }
        let holder = ObjectId(7);
        yard.simulation
            .set_evidence(holder, Some(Evidence { kind, position: AHEAD, holder, side: None, missing_disguise: None }));
        yard.run(20);
        assert!(yard.trace.iter().any(|line| line.contains("EvidenceFound")));
        let guard = yard.simulation.agent(guard);
        assert_eq!((guard.state(), guard.memory().points().count()), expected);
    }
}
