//! The arithmetic of the meter.

use super::*;

const THIEF: ObjectId = ObjectId(1);
const OTHER: ObjectId = ObjectId(2);

#[test]
fn the_meter_holds_then_decays_alike_at_any_think_rate() {
    for steps in [1, 7, 400] {
        let mut alert = Awareness::default();
        alert.raise(Some(ObjectId(1)), 0.9, [0.0, 1.0], 0.0);
        for step in 1..=steps {
            alert.decay(&Profile::default(), 4.0 * f64::from(step) / f64::from(steps));
        }
        assert!((alert.level() - 0.6).abs() < 1e-4, "{} in {steps} steps", alert.level());
    }
}

#[test]
fn a_stage_outlasts_a_dip_below_its_threshold() {
    let (mut alert, profile) = (Awareness::default(), Profile::default());
    alert.raise(None, 0.61, [0.0, 1.0], 0.0);
    assert_eq!(alert.update_stage(&profile), (Stage::Alerted, true));
    alert.decay(&profile, 2.5);
    assert_eq!(alert.update_stage(&profile), (Stage::Alerted, false));
    alert.decay(&profile, 3.0);
    assert_eq!(alert.update_stage(&profile), (Stage::Suspicious, false));
}

/// Unease of 0.25, to which the thief adds 0.5 and another 0.25.
fn aware_of_two() -> Awareness {
    let mut awareness = Awareness::default();
    for (about, amount) in [(None, 0.25), (Some(THIEF), 0.5), (Some(OTHER), 0.25)] {
        awareness.raise(about, amount, [0.0, 1.0], 0.0);
    }
    awareness
}

fn meters(awareness: &Awareness) -> [f32; 3] {
    [awareness.level(), awareness.awareness_of(THIEF), awareness.awareness_of(OTHER)]
}

#[test]
fn each_targets_meter_starts_from_the_unease_and_the_level_is_the_highest() {
    assert_eq!(meters(&aware_of_two()), [0.75, 0.75, 0.5]);
}

#[test]
fn a_rise_keeps_within_its_bounds_but_never_lowers_the_meter() {
    for (amount, bounds, expected) in [(0.0, [0.875, 1.0], 0.875), (1.0, [0.0, 0.875], 0.875), (1.0, [0.0, 0.5], 0.75)]
    {
        let mut awareness = aware_of_two();
        awareness.raise(Some(THIEF), amount, bounds, 0.0);
        assert_eq!(awareness.level(), expected, "{amount} within {bounds:?}");
    }
}

#[test]
fn forgetting_empties_one_meter_and_clearing_or_time_empties_all() {
    let mut awareness = aware_of_two();
    awareness.forget(THIEF);
    assert_eq!(meters(&awareness), [0.5, 0.0, 0.5]);
    awareness.clear();
    assert_eq!(meters(&awareness), [0.0; 3]);

    let mut awareness = aware_of_two();
    awareness.decay(&Profile::default(), 60.0);
    assert_eq!(meters(&awareness), [0.0; 3]);
}

#[test]
fn a_fight_holds_its_targets_meter_and_speeds_detection_for_the_wary_time() {
    let (mut awareness, profile) = (aware_of_two(), Profile::default());
    assert_eq!(awareness.wariness(&profile, 0.0), 1.0);
    awareness.note_fight(Some(THIEF), 10.0);
    awareness.decay(&profile, 12.0);
    assert_eq!(meters(&awareness), [0.75, 0.75, 0.0]);
    assert_eq!([39.9, 40.1].map(|now| awareness.wariness(&profile, now)), [1.5, 1.0]);
}

#[test]
fn a_proxy_shows_only_the_meters_that_it_is_sent() {
    let mut awareness = aware_of_two();
    awareness.show([0.5, 0.125], Some(OTHER));
    assert_eq!(meters(&awareness), [0.5, 0.0, 0.125]);
}
