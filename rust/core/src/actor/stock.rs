//! The tree that each state runs.

use std::sync::LazyLock;

use super::tasks::Task;
use crate::Numbered;
use crate::blackboard::{Key, Stance, Value};
use crate::profile::Field;
use crate::state::State;
use crate::tree::Number::Constant;
use crate::tree::{Abort, Condition, Kind, Number, Tree};

type Branch = crate::tree::Branch<Task>;

pub(super) fn tree(state: State) -> &'static Tree<Task> {
    static TREES: LazyLock<Vec<Tree<Task>>> =
        LazyLock::new(|| State::ALL.iter().map(|&state| Tree::new(behaviour(state))).collect());
    &TREES[state as usize]
}

fn behaviour(state: State) -> Branch {
    match state {
        State::Idle => idle(),
        State::Patrol => patrol(),
        State::Suspicious => suspicious(),
        State::Alerted => alerted(),
        State::Combat => combat(),
        State::Searching => searching(),
        State::Fleeing => fleeing(),
        State::Disabled => task(Task::Stay),
    }
}

fn idle() -> Branch {
    Branch::sequence([attempt(task(Task::GoToPost)), task(Task::FaceAsPosted), task(Task::Stay)])
        .under(Kind::RestartOn(Key::HOME_LOCATION))
}

fn patrol() -> Branch {
    let visit = Branch::sequence([task(Task::GoToStop), task(Task::WaitAtStop)]);
    let visit_or_pause = Branch::selector([visit, wait(Constant(1.0))]);
    Branch::sequence([task(Task::HasStopsLeft), visit_or_pause]).under(Kind::Repeat)
}

fn suspicious() -> Branch {
    let place = Key::STIMULUS_LOCATION;
    let walk_over = move_to(place, Constant(1.0)).under(only_if(Condition::InRange(place, setting("suspicion_range"))));
    let check = Branch::sequence([
        Branch::selector([walk_over, task(Task::Face(place))]),
        task(Task::LookAround(setting("look_around_time"))),
    ]);
    Branch::sequence([task(Task::Face(place)), wait(setting("reaction_time")), check.under(Kind::RestartOn(place))])
}

fn alerted() -> Branch {
    let place = Key::STIMULUS_LOCATION;
    let close_in =
        [setting("combat_range"), scaled("aggression_range", 0.9)].map(|range| move_to(Key::TARGET_LOCATION, range));
    let run = Branch::selector([
        attempt(Branch::sequence(close_in)).under(while_target_is_seen()),
        move_to(place, Constant(1.0)),
    ]);
    Branch::sequence([attempt(run), task(Task::Face(place)), wait(Constant(0.3))])
}

fn combat() -> Branch {
    let target = Key::TARGET_LOCATION;
    // Attacking from a little further than it closes to keeps a guard from stopping and starting.
    let in_range = only_if(Condition::InRange(target, scaled("combat_range", 1.15)));
    let attack = task(Task::Attack).under(Kind::Cooldown(setting("attack_interval")));
    let is_aggressive = Condition::Equals(Key::COMBAT_STANCE, Value::Int(Stance::Aggressive as i64));
    let close_in = move_to(target, setting("combat_range")).under(Kind::If(is_aggressive, Abort::Own));
    let engage = Branch::selector([
        Branch::sequence([task(Task::Face(target)), attempt(attack), wait(Constant(0.05))]).under(in_range),
        close_in,
        Branch::sequence([task(Task::Face(target)), wait(Constant(0.1))]),
    ]);
    let pursue = Branch::sequence([attempt(move_to(target, Constant(0.0))), task(Task::LookAround(Constant(2.0)))]);
    let fight = Branch::selector([engage.under(while_target_is_seen()), pursue.under(Kind::RestartOn(target))]);
    Branch::sequence([task(Task::CallReinforcements), fight.under(Kind::Repeat)])
}

fn searching() -> Branch {
    let place = Key::STIMULUS_LOCATION;
    let sweep = Branch::sequence([attempt(task(Task::GoToSearchPoint)), task(Task::LookAround(Constant(1.5)))])
        .under(Kind::Repeat)
        .under(Kind::TimeLimit(setting("search_duration")));
    Branch::sequence([Branch::selector([move_to(place, Constant(1.0)), task(Task::Face(place))]), attempt(sweep)])
        .under(Kind::RestartOn(place))
}

fn fleeing() -> Branch {
    Branch::sequence([attempt(task(Task::RunAway)), task(Task::Face(Key::STIMULUS_LOCATION)), wait(Constant(1.0))])
}

fn task(task: Task) -> Branch {
    Branch::task(task)
}

fn wait(duration: Number) -> Branch {
    task(Task::Wait(duration))
}

fn move_to(goal: Key, within: Number) -> Branch {
    task(Task::MoveTo { goal, within })
}

fn attempt(branch: Branch) -> Branch {
    branch.under(Kind::Succeed)
}

fn only_if(condition: Condition) -> Kind<Task> {
    Kind::If(condition, Abort::None)
}

fn while_target_is_seen() -> Kind<Task> {
    Kind::If(Condition::Equals(Key::HAS_LOS, Value::Bool(true)), Abort::Both)
}

fn setting(name: &str) -> Number {
    scaled(name, 1.0)
}

fn scaled(name: &str, factor: f32) -> Number {
    Number::Setting(Field::named(name).expect("stock trees name real settings"), factor)
}
