//! State charts of the game's own.

use glam::Vec3;
use wary_core::assets::compile;
use wary_core::behavior::chart::State;
use wary_core::behavior::tree::Host;
use wary_core::blackboard::Value;

use crate::rig::{Rig, record};

const BREAKS: &str = r#"(
    states: [
        (name: "resting", parent: "idle", tree: (root: Task(script: "rest")), services: [Service(script: "yawn")]),
        (name: "dozing", parent: "resting"),
        (name: "smoking", parent: "resting", tree: (root: Wait(duration: 1))),
    ],
    transitions: [
        (from: ["idle"], to: "resting", event: "break"),
        (from: ["resting"], to: "dozing", event: "tired"),
        (from: ["resting"], to: "smoking", event: "bored"),
        (to: "rest", event: "whistle"),
    ],
    services: [Service(script: "watch", interval: 0.5, jitter: 0)],
)"#;

fn state(rig: &mut Rig) -> String {
    rig.yard.simulation.agent(rig.agent).state_name().to_string()
}

fn send(rig: &mut Rig, event: &str) -> String {
    rig.edit(|agent| agent.send_event(event.into(), &Value::Null, None));
    rig.run(1);
    state(rig)
}

#[test]
fn an_event_takes_only_the_transitions_of_the_current_state_and_is_not_kept() {
    let mut rig = Rig::with_chart(BREAKS);
    assert_eq!(
        ["tired", "break", "other", "tired"].map(|event| send(&mut rig, event)),
        ["idle", "resting", "resting", "dozing"]
    );
    assert_eq!(rig.edit(|agent| agent.state()), State::Idle);
    assert_eq!(send(&mut rig, "break"), "dozing");
}

#[test]
fn rest_leads_out_of_a_state_nested_under_idle() {
    let mut rig = Rig::with_chart(BREAKS);
    assert_eq!(["break", "whistle"].map(|event| send(&mut rig, event)), ["resting", "idle"]);
}

#[test]
fn a_nested_state_has_its_parents_tree_and_services() {
    let mut rig = Rig::with_chart(BREAKS);
    rig.run(8);
    assert_eq!(rig.times_of("yawn"), []);
    send(&mut rig, "break");
    rig.edit(|agent| agent.send_event("tired".into(), &Value::Null, None));
    assert_eq!(rig.moves_in(8), "-rest +rest");
    assert!(rig.times_of("yawn").len() > 2);
}

#[test]
fn a_nested_state_whose_tree_ends_goes_back_to_its_parent() {
    let mut rig = Rig::with_chart(BREAKS);
    assert_eq!(["break", "bored"].map(|event| send(&mut rig, event)), ["resting", "smoking"]);
    rig.run(9);
    assert_eq!(state(&mut rig), "resting");
}

#[test]
fn stock_transitions_leave_nested_states_unless_they_are_turned_off() {
    for (stock, expected) in [(true, "suspicious"), (false, "resting")] {
        let mut rig = Rig::with_chart(&BREAKS.replacen('(', &format!("(stock_transitions: {stock},"), 1));
        send(&mut rig, "break");
        rig.yard.noise(Vec3::X, "run");
        rig.run(4);
        assert_eq!(state(&mut rig), expected);
    }
}

#[test]
fn a_charts_services_keep_time_in_every_state_but_disabled() {
    let mut rig = Rig::with_chart(BREAKS);
    for state in [State::Idle, State::Searching, State::Combat, State::Disabled, State::Idle] {
        rig.edit(|agent| agent.set_state(state));
        rig.run(6);
    }
    assert_eq!(rig.times_of("watch"), [0.125, 0.625, 1.125, 1.625, 2.125, 3.125, 3.625]);
}

#[test]
fn a_condition_takes_its_transition_when_it_turns_true() {
    for condition in [r#"KeyCondition(key: "cold")"#, r#"Condition(script: "cold")"#] {
        let mut rig = Rig::with_chart(&format!(
            r#"(states: [(name: "warming", parent: "idle")],
                transitions: [(from: ["idle"], to: "warming", condition: {condition})])"#
        ));
        rig.run(40);
        assert_eq!(state(&mut rig), "idle");
        rig.set("cold", true);
        rig.run(2);
        assert_eq!(state(&mut rig), "warming", "{condition}");
    }
}

#[test]
fn a_transition_needs_all_that_it_names_and_the_first_wins() {
    let mut rig = Rig::with_chart(
        r#"(transitions: [
            (to: "fleeing", event: "bang", condition: KeyCondition(key: "timid")),
            (to: "combat", event: "bang", when: ["has_route"]),
            (to: "searching", event: "bang", unless: ["has_route"]),
        ])"#,
    );
    assert_eq!(send(&mut rig, "bang"), "searching");
    rig.edit(|agent| agent.set_state(State::Idle));
    rig.set("timid", true);
    assert_eq!(send(&mut rig, "bang"), "fleeing");
}

#[test]
fn a_tree_can_send_an_event() {
    let mut rig = Rig::with_chart(
        r#"(states: [(name: "idle", tree: (root: Delay(child: SendEvent(event: "go")))), (name: "off", parent: "searching")],
            transitions: [(to: "off", event: "go")])"#,
    );
    rig.run(8);
    assert_eq!(state(&mut rig), "idle");
    rig.run(1);
    assert_eq!(state(&mut rig), "off");
}

#[test]
fn a_bad_chart_is_refused_with_the_place_and_the_cause() {
    for (fields, place, cause) in [
        (r#"states: [(name: "Idle")]"#, "states[0]", "Did you mean `idle`?"),
        (r#"states: [(name: "a", parent: "combet")]"#, "states[0]", "Did you mean `combat`?"),
        (r#"states: [(name: "a", parent: "b"), (name: "b", parent: "a")]"#, "states[1]", "nested under itself"),
        (r#"states: [(name: "idle"), (name: "idle")]"#, "states[1]", "is taken"),
        (r#"states: [(name: "idle", parent: "combat")]"#, "states[0]", "cannot be nested"),
        (r#"states: [(name: "combat", tree: (root: Sequence))]"#, "combat/root:Sequence", "no children"),
        (r#"transitions: [(to: "fleing", event: "a")]"#, "transitions[0]", "Did you mean `fleeing`?"),
        (r#"transitions: [(to: "idle", when: ["see_target"])]"#, "transitions[0]", "Did you mean `sees_target`?"),
        (r#"transitions: [(to: "idle")]"#, "transitions[0]", "always be taken"),
        (
            r#"transitions: [(to: "idle", condition: KeyCondition)]"#,
            "transitions[0]/condition:KeyCondition",
            "key is empty",
        ),
    ] {
        let problem = compile::chart(Some(&record(&format!("({fields})"))), &[], Default::default()).unwrap_err();
        assert!(problem.starts_with(&format!("{place}: ")) && problem.contains(cause), "{problem}");
    }
}
