//! The nodes that draw random numbers.

use wary_core::behavior::tree::Outcome;

use crate::rig::Rig;

const RUNS: u32 = 4000;

fn share(rig: &Rig, script: &str) -> f64 {
    rig.times_of(script).len() as f64 / f64::from(RUNS)
}

#[test]
fn a_random_selector_picks_by_weight_and_a_missing_weight_is_one() {
    let mut rig = Rig::with_root(
        r#"RandomSelector(weights: [6, 0, 3], children: [
            Task(script: "pass_a"), Task(script: "pass_b"), Task(script: "pass_c"), Task(script: "pass_d")])"#,
    );
    rig.run(RUNS);
    for (script, expected) in [("pass_a", 0.6), ("pass_c", 0.3), ("pass_d", 0.1)] {
        assert!((share(&rig, script) - expected).abs() < 0.03, "{script}: {}", share(&rig, script));
    }
    assert_eq!(share(&rig, "pass_b"), 0.0);
}

#[test]
fn a_shuffle_runs_each_child_once_across_ticks_and_in_every_order() {
    for (class, script, outcome) in
        [("RandomSequence", "pass", Outcome::Success), ("RandomSelector", "fail", Outcome::Failure)]
    {
        let children = ["a", "b", "c", "d"]
            .map(|name| format!(r#"Delay(duration: 0.125, child: Task(script: "{script}_{name}"))"#));
        let mut rig = Rig::with_root(&format!("{class}(weights: [1, 2, 1, 0], children: [{}])", children.join(",")));
        let mut orders = std::collections::HashSet::new();
        for _ in 0..200 {
            let order = rig.moves_in(4);
            let mut names: Vec<_> = order.split(' ').map(|name| &name[6..]).collect();
            names.sort_unstable();
            assert_eq!(names, ["a", "b", "c"]);
            assert_eq!(rig.endings.pop().unwrap().1, outcome);
            orders.insert(order);
        }
        assert_eq!(orders.len(), 6);
    }
}

#[test]
fn chance_runs_its_child_in_its_share_of_starts() {
    for (probability, slack) in [(0.0, 0.0), (0.25, 0.03), (1.0, 0.0)] {
        let mut rig = Rig::with_root(&format!(r#"Chance(probability: {probability}, child: Task(script: "pass"))"#));
        rig.run(RUNS);
        assert!((share(&rig, "pass") - probability).abs() <= slack, "{}", share(&rig, "pass"));
    }
}

#[test]
fn chance_is_not_drawn_again_while_its_child_runs() {
    let mut rig = Rig::with_root(r#"Chance(child: Task(script: "a", services: [Service(script: "s", interval: 0)]))"#);
    assert_eq!(rig.moves_in(100), "+a");
}

#[test]
fn a_wait_adds_up_to_its_extra() {
    let mut rig = Rig::with_root("Wait(duration: 1, extra: 1)");
    rig.run(RUNS);
    let gaps: Vec<_> = rig.endings.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    assert!(gaps.iter().all(|gap| (1.0..=2.125).contains(gap)), "{gaps:?}");
    assert!(gaps.iter().any(|&gap| gap < 1.3) && gaps.iter().any(|&gap| gap > 1.9));
}
