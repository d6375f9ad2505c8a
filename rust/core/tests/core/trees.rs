//! Aborts, services and subtrees, by example.

use glam::Vec3;
use wary_core::agent::{Agent, TreeSlot};
use wary_core::assets::{compile, stock_config};
use wary_core::behavior::tree::{Outcome, Runner, ScriptCall, Status};
use wary_core::blackboard::Value;

use crate::rig::{Rig, tree};
use crate::yard::THIEF;

/// A branch, and after it a task that never ends.
fn over_idling(branch: &str) -> Rig {
    let mut rig = Rig::with_root(&format!(r#"Selector(children: [{branch}, Task(script: "idle")])"#));
    assert_eq!(rig.moves_in(2), "+idle");
    rig
}

#[test]
fn each_abort_mode_ends_only_the_branches_that_it_names() {
    for (abort, takes_over, gives_way) in
        [("None", false, false), ("Self", false, true), ("LowerPriority", true, false), ("Both", true, true)]
    {
        let branch = format!(r#"KeyCondition(key: "alarm", abort: {abort}, child: Task(script: "run"))"#);
        let mut rig = over_idling(&branch);
        rig.set("alarm", true);
        assert_eq!(rig.moves_in(1), if takes_over { "-idle +run" } else { "" }, "{abort}");

        let mut rig = Rig::with_root(&format!(r#"Selector(children: [{branch}, Task(script: "idle")])"#));
        rig.set("alarm", true);
        assert_eq!(rig.moves_in(1), "+run");
        rig.set("alarm", false);
        assert_eq!(rig.moves_in(1), if gives_way { "-run +idle" } else { "" }, "{abort}");
    }
}

#[test]
fn a_branch_on_cooldown_aborts_nothing() {
    for branch in [
        r#"Cooldown(duration: 2, child: KeyCondition(key: "alarm", abort: Both, child: Task(script: "run")))"#,
        r#"KeyCondition(key: "alarm", abort: Both, child: Cooldown(duration: 2, child: Task(script: "run")))"#,
    ] {
        let mut rig = over_idling(branch);
        rig.run(20);
        for (alarm, ticks, moves) in
            [(true, 1, "-idle +run"), (false, 1, "-run +idle"), (true, 30, ""), (false, 1, ""), (true, 1, "-idle +run")]
        {
            rig.set("alarm", alarm);
            assert_eq!(rig.moves_in(ticks), moves, "{branch}");
        }
    }
}

#[test]
fn no_attack_token_is_asked_for_on_behalf_of_a_child_that_would_not_start() {
    for (count, fails_at_once) in [(0, true), (1, false)] {
        let root = tree(&format!("AttackToken(child: RunLimit(count: {count}, child: Stay))"));
        let mut rig = Rig::with_guard();
        rig.yard.simulation.edit(rig.agent, |agent| agent.set_target(THIEF, Vec3::X));
        let status = Runner::default().tick(&compile::tree(&root).unwrap(), &mut rig);
        assert_eq!(status == Status::FAILURE, fails_at_once, "{status:?}");
    }
}

#[test]
fn a_cooldown_counts_from_its_childs_end_or_from_its_start() {
    for (from_start, period) in [(false, 1.5), (true, 1.0)] {
        let mut rig = Rig::with_root(&format!(
            r#"Cooldown(duration: 1, from_start: {from_start}, child: Delay(duration: 0.5, child: Task(script: "pass")))"#
        ));
        rig.run(20);
        assert_eq!(rig.times_of("pass"), [0.625, 0.625 + period]);
    }
}

#[test]
fn a_child_that_fails_at_once_starts_no_cooldown() {
    for from_start in [false, true] {
        let mut rig = over_idling(&format!(
            r#"Cooldown(duration: 60, from_start: {from_start},
                child: KeyCondition(key: "alarm", abort: Both, child: Task(script: "run")))"#
        ));
        for (alarm, moves) in [(true, "-idle +run"), (false, "-run +idle"), (true, "")] {
            rig.set("alarm", alarm);
            assert_eq!(rig.moves_in(1), moves, "{from_start}");
        }
    }
}

#[test]
fn a_key_that_a_later_branch_writes_as_it_starts_aborts_that_branch() {
    let mut rig = Rig::with_root(
        r#"Selector(children: [
            KeyCondition(key: "low_health", abort: LowerPriority, child: Task(script: "heal")),
            Task(script: "fight", services: [LowHealth()]),
        ])"#,
    );
    rig.yard.simulation.edit(rig.agent, |agent| agent.vitals_mut().health = 0.1);
    assert_eq!(rig.moves_in(2), "+fight -fight +heal");
}

#[test]
fn every_condition_that_leads_a_sequence_is_observed() {
    let mut rig = over_idling(
        r#"Sequence(children: [
            KeyCondition(key: "armed", abort: LowerPriority),
            KeyCondition(key: "alarm", abort: LowerPriority),
            Task(script: "run"),
        ])"#,
    );
    rig.set("armed", true);
    assert_eq!(rig.moves_in(2), "");
    rig.set("alarm", true);
    assert_eq!(rig.moves_in(1), "-idle +run");
}

#[test]
fn a_condition_after_a_nested_sequence_of_conditions_is_observed() {
    let mut rig = over_idling(
        r#"Sequence(children: [
            Sequence(children: [HasTarget(negate: true), CanSee(negate: true)]),
            KeyCondition(key: "alarm", abort: LowerPriority, child: Task(script: "run")),
        ])"#,
    );
    rig.set("alarm", true);
    assert_eq!(rig.moves_in(1), "-idle +run");
}

#[test]
fn a_subtree_with_parameters_still_aborts_later_branches() {
    let mut rig = over_idling(
        r#"Subtree(parameters: {"limit": 5}, tree: (root: KeyCondition(
            key: "noise", comparison: Greater, value_key: "limit", abort: Both, child: Task(script: "run"))))"#,
    );
    rig.set("noise", 6);
    assert_eq!(rig.moves_in(1), "-idle +run");
}

#[test]
fn only_an_observed_key_wakes_a_tree() {
    let mut rig = over_idling(r#"KeyCondition(key: "alarm", abort: Both, child: Stay)"#);
    for (key, wakings) in [("other", 1), ("alarm", 2), ("another", 2)] {
        rig.set(key, true);
        rig.run(50);
        assert_eq!(rig.wakings, wakings, "{key}");
    }
}

#[test]
fn a_scripted_observer_is_asked_ten_times_a_second() {
    let mut rig = over_idling(r#"Condition(script: "alarm", abort: LowerPriority, child: Task(script: "run"))"#);
    rig.tick_length = 1.0 / 60.0;
    rig.moves_in(60);
    assert_eq!(rig.calls.iter().filter(|(.., call)| *call == ScriptCall::Check).count(), 10);
    rig.set("alarm", true);
    assert_eq!(rig.moves_in(6), "-idle +run");
}

#[test]
fn a_range_is_observed_though_no_key_changes() {
    let mut rig = over_idling(r#"InRange(key: "spot", abort: LowerPriority, child: Task(script: "run"))"#);
    rig.set("spot", Value::Point(Vec3::X * 5.0));
    assert_eq!(rig.moves_in(2), "");
    rig.yard.ground.poses[rig.agent].position.x = 4.0;
    assert_eq!(rig.moves_in(2), "-idle +run");
}

#[test]
fn a_scripted_task_is_told_the_time_since_its_last_tick() {
    let mut rig = Rig::with_root(r#"Task(script: "nap")"#);
    rig.script = Box::new(|_, _, agent| Status::Running(agent.now() + 0.5));
    rig.run(9);
    let calls: Vec<_> = rig.calls[1..].iter().map(|&(.., call)| call).collect();
    assert_eq!(calls, [0.0, 0.5, 0.5].map(ScriptCall::Tick));
}

#[test]
fn an_outline_marks_the_running_branch() {
    let mut rig = Rig::with_root("Sequence(children: [Wait(duration: 1), Stay])");
    for expected in [[true, true, false], [true, false, true]] {
        rig.run(6);
        let outline = rig.yard.simulation.agent(rig.agent).outline(TreeSlot::Runner);
        assert_eq!(Vec::from_iter(outline.iter().map(|node| node.is_running)), expected);
    }
}

#[test]
fn a_service_runs_only_while_its_branch_does() {
    let mut rig = over_idling(
        r#"KeyCondition(key: "alarm", abort: Both, child: Stay(services: [Service(script: "s", interval: 0.5, jitter: 0)]))"#,
    );
    rig.run(5);
    rig.set("alarm", true);
    rig.run(10);
    rig.set("alarm", false);
    rig.run(20);
    assert_eq!(rig.times_of("s"), [1.0, 1.5, 2.0]);
}

#[test]
fn jitter_spreads_a_services_intervals_both_ways() {
    let mut rig = Rig::with_root(r#"Stay(services: [Service(script: "s", interval: 2, jitter: 1)])"#);
    rig.run(4000);
    let gaps: Vec<_> = rig.times_of("s").windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(gaps.iter().all(|gap| (1.0..=3.0).contains(gap)), "{gaps:?}");
    assert!(gaps.iter().any(|&gap| gap < 1.3) && gaps.iter().any(|&gap| gap > 2.7));
    for (gap, (.., call)) in gaps.iter().zip(&rig.calls[1..]) {
        assert!(matches!(call, ScriptCall::Tick(delta) if (delta - gap).abs() < 1e-6), "{call:?} after {gap}");
    }
}

#[test]
fn a_parameter_is_private_to_its_use_and_a_binding_reaches_out() {
    let add = r#"tree: (root: SetKey(key: "total", value_key: "amount", adds: true))"#;
    let mut rig = Rig::with_root(&format!(
        r#"Sequence(children: [
            Subtree({add}, parameters: {{"amount": 2}}, bindings: {{"total": "gold"}}),
            Subtree({add}, parameters: {{"amount": 5}}, bindings: {{"total": "gems"}}),
            Subtree(tree: (root: Subtree({add}, bindings: {{"total": "purse"}})), bindings: {{"purse": "gems"}}),
        ])"#
    ));
    rig.set("amount", 100);
    rig.run(2);
    let values = ["gold", "gems", "amount", "total", "purse"].map(|key| rig.get(key));
    assert_eq!(values, [4.into(), 210.into(), 100.into(), Value::Null, Value::Null]);
}

#[test]
fn a_parameter_may_come_from_a_key_or_the_profile() {
    for (source, seconds) in [("pause", 2.0), ("profile/search_duration", 10.0)] {
        let mut rig = Rig::with_root(&format!(r#"Wait(duration_key: "{source}")"#));
        rig.set("pause", 2);
        rig.run(100);
        assert_eq!(rig.endings[0].0, 0.125 + seconds);
    }
}

#[test]
fn swapping_a_tree_aborts_the_old_one_first() {
    let mut rig = Rig::with_root(r#"Decorator(script: "outer", child: Task(script: "old"))"#);
    rig.run(1);
    rig.configure(|config| config.tree = compile::tree(&tree(r#"Task(script: "new")"#)).ok());
    assert_eq!(rig.calls.iter().filter(|(.., call)| matches!(call, ScriptCall::Exit(_))).count(), 2);
    assert_eq!(rig.moves_in(1), "+new");
}

#[test]
fn a_runner_that_is_given_another_tree_aborts_the_old_one() {
    let (mut rig, mut runner) = (Rig::with_guard(), Runner::default());
    for script in ["old", "new"] {
        runner.tick(&compile::tree(&tree(&format!(r#"Task(script: "{script}")"#))).unwrap(), &mut rig);
    }
    let calls: Vec<_> = rig.calls[2..4].iter().map(|(_, name, call)| (name.as_str(), *call)).collect();
    assert_eq!(calls, [("old", ScriptCall::Exit(Outcome::Aborted)), ("new", ScriptCall::Enter)]);
}

#[test]
fn twenty_nodes_take_under_a_kibibyte_for_each_agent() {
    let guarded = r#"KeyCondition(key: "alarm", abort: Both, child: Wait),"#.repeat(9);
    let tree = compile::tree(&tree(&format!("Selector(children: [{guarded} Stay])"))).unwrap();
    let mut runner = Runner::default();
    assert_eq!(runner.tick(&tree, &mut Agent::new(stock_config())), Status::ASLEEP);
    assert!((Runner::<Agent>::default().size() + 20..1024).contains(&runner.size()), "{}", runner.size());
}

#[test]
fn run_away_goes_its_distance_from_the_place() {
    let mut rig = Rig::guard_running(r#"RunAway(key: "danger", distance: 4)"#);
    rig.set("danger", Value::Point(Vec3::NEG_X));
    rig.run(80);
    assert_eq!(Vec::from_iter(rig.endings.iter().map(|ending| ending.1)), [Outcome::Success]);
    assert!(rig.position().distance(Vec3::X * 4.0) < 0.4, "{}", rig.position());
}
