//! The utility selector.

use wary_core::agent::TreeSlot;
use wary_core::behavior::tree::Outcome;

use crate::rig::Rig;

fn choosing(fields: &str, children: [&str; 2]) -> Rig {
    let [first, second] = children;
    let mut rig = Rig::with_root(&format!(
        r#"UtilitySelector({fields} children: [
            Score(key: "a", child: {first}), Score(key: "b", child: {second}), Task(script: "idle"),
        ])"#
    ));
    assert_eq!(rig.moves_in(1), "+idle");
    rig
}

const TASKS: [&str; 2] = [r#"Task(script: "a")"#, r#"Task(script: "b")"#];

#[test]
fn it_changes_child_only_for_one_that_is_better_by_the_hysteresis() {
    for (fields, when_close) in [("", ""), ("hysteresis: 0,", "-a +b")] {
        let mut rig = choosing(fields, TASKS);
        rig.set("a", 0.5);
        assert_eq!(rig.moves_in(1), "-idle +a");
        rig.set("b", 0.58);
        assert_eq!(rig.moves_in(1), when_close);
    }
    let mut rig = choosing("", TASKS);
    rig.set("a", 0.5);
    rig.run(1);
    for (b, moves) in [(0.62, "-a +b"), (0.45, ""), (0.55, ""), (0.3, "-b +a")] {
        rig.set("b", b);
        assert_eq!(rig.moves_in(1), moves, "{b}");
    }
}

#[test]
fn it_sleeps_until_one_of_its_keys_changes() {
    let mut rig = choosing("", TASKS);
    let wakings = rig.wakings;
    rig.set("other", 1.0);
    rig.run(40);
    assert_eq!(rig.wakings, wakings);
    rig.set("b", 0.01);
    assert_eq!((rig.moves_in(40), rig.wakings), ("-idle +b".into(), wakings + 1));
}

#[test]
fn a_failure_passes_to_the_next_best_and_does_not_keep_interrupting_it() {
    let mut rig = choosing("", [r#"Task(script: "fail")"#, TASKS[1]]);
    rig.set("a", 0.9);
    rig.set("b", 0.5);
    assert_eq!(rig.moves_in(1), "-idle +fail +b");
    rig.set("a", 0.95);
    assert_eq!(rig.moves_in(2), "");

    let mut rig = Rig::with_root(r#"UtilitySelector(children: [Score(key: "a", child: Task(script: "a"))])"#);
    rig.run(1);
    assert_eq!(rig.endings[0].1, Outcome::Failure);
}

#[test]
fn scores_go_through_their_ranges_and_curves_and_multiply() {
    let inner = r#"Score(key: "ammo", minimum: 10, maximum: 0, weight: 2, curve: [[0, 0], [0.5, 0.1], [1, 1]], child: Task(script: "a"))"#;
    let mut rig = choosing("", [inner, TASKS[1]]);
    rig.set("a", 0.5);
    rig.set("ammo", 5.0);
    rig.set("b", true);
    rig.run(1);
    let scores: Vec<_> = rig.yard.simulation.agent(rig.agent).scores(TreeSlot::Runner).flatten().collect();
    assert_eq!(Vec::from_iter(scores.iter().map(|score| (score * 100.0).round())), [10.0, 20.0, 100.0]);
}
