use super::*;
use crate::blackboard::{KeySet, Value};

const FLAG: Condition = Condition::Equals(Key::HAS_LOS, Value::Bool(true));

/// A task with a name, which succeeds after some seconds.
type Timed = (&'static str, f64);

#[derive(Default)]
struct Bench {
    now: f64,
    flag: bool,
    log: Vec<String>,
}

impl Host<Timed> for Bench {
    fn now(&self) -> f64 {
        self.now
    }

    fn number(&self, number: Number) -> f32 {
        let Number::Constant(value) = number else { unreachable!() };
        value
    }

    fn holds(&self, _: &Condition) -> bool {
        self.flag
    }

    fn enter(&mut self, (name, seconds): &Timed, scratch: &mut Scratch) {
        scratch.time = self.now + seconds;
        self.log.push(format!("{} {name}", self.now));
    }

    fn tick(&mut self, _: &Timed, scratch: &mut Scratch) -> Status {
        Status::until(scratch.time, self.now)
    }

    fn exit(&mut self, (name, _): &Timed, outcome: Outcome) {
        self.log.push(format!("{} {name} {outcome:?}", self.now));
    }
}

fn task(name: &'static str, seconds: f64) -> Branch<Timed> {
    Branch::task((name, seconds))
}

/// Runs a second for each character of `flags`, ticking only when the tree is awake.
fn trace(root: Branch<Timed>, flags: &str) -> String {
    let (tree, mut runner, mut bench) = (Tree::new(root), Runner::default(), Bench::default());
    for flag in flags.chars().map(|flag| flag == '1') {
        let turned = std::mem::replace(&mut bench.flag, flag) != flag;
        let changed = if turned { KeySet::default().with(Key::HAS_LOS) } else { KeySet::default() };
        if runner.is_awake(&tree, changed, bench.now) {
            runner.tick(&tree, changed, &mut bench);
        }
        bench.now += 1.0;
    }
    runner.reset(&tree, &mut bench);
    bench.log.join(", ")
}

#[test]
fn a_sequence_starts_the_next_child_in_the_same_tick() {
    let root = Branch::sequence([task("a", 2.0), task("b", 9.0)]);
    assert_eq!(trace(root, "000"), "0 a, 2 a Success, 2 b, 3 b Aborted");
}

#[test]
fn each_abort_mode_ends_only_its_own_kind_of_branch() {
    let run =
        |abort, flags| trace(Branch::selector([task("a", 9.0).under(Kind::If(FLAG, abort)), task("b", 9.0)]), flags);
    for abort in [Abort::Own, Abort::Both] {
        assert_eq!(run(abort, "10"), "0 a, 1 a Aborted, 1 b, 2 b Aborted");
    }
    for abort in [Abort::LowerPriority, Abort::Both] {
        assert_eq!(run(abort, "01"), "0 b, 1 b Aborted, 1 a, 2 a Aborted");
    }
    for abort in [Abort::None, Abort::LowerPriority] {
        assert_eq!(run(abort, "10"), "0 a, 2 a Aborted");
    }
    for abort in [Abort::None, Abort::Own] {
        assert_eq!(run(abort, "01"), "0 b, 2 b Aborted");
    }
}

#[test]
fn a_time_limit_wakes_a_sleeping_tree() {
    let limited = task("a", 9.0).under(Kind::TimeLimit(Number::Constant(2.0)));
    let root = Branch::selector([limited, task("b", 9.0)]);
    assert_eq!(trace(root, "0000"), "0 a, 2 a Aborted, 2 b, 4 b Aborted");
}

#[test]
fn a_cooldown_counts_from_the_end_of_its_child() {
    let root = task("a", 1.0).under(Kind::Cooldown(Number::Constant(3.0)));
    assert_eq!(trace(root, "00000"), "0 a, 1 a Success, 4 a, 5 a Aborted");
}

#[test]
fn repeating_an_instant_task_runs_it_once_a_tick() {
    assert_eq!(trace(task("a", 0.0).under(Kind::Repeat), "00"), "0 a, 0 a Success, 1 a, 1 a Success");
}

#[test]
fn a_changed_key_restarts_a_branch() {
    let root = task("a", 9.0).under(Kind::RestartOn(Key::HAS_LOS));
    assert_eq!(trace(root, "001"), "0 a, 2 a Aborted, 2 a, 3 a Aborted");
}
