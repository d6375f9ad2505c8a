//! Blackboard plans: types, first values and squads.

use wary_core::agent::WriteRefused;
use wary_core::assets::compile;
use wary_core::behavior::tree::{Host, Outcome};
use wary_core::blackboard::{Key, Value};
use wary_core::document::Record;

use crate::rig::{Rig, record};

fn planned(root: &str) -> Record {
    record(&format!(
        r#"(root: {root}, plan: (keys: [
            (name: "ammo", value_type: Int, value: 6),
            (name: "courage", value_type: Float, value: 1),
            (name: "alarm", value_type: Bool, value: false, shared: true),
        ]))"#
    ))
}

#[test]
fn keys_start_with_their_first_values_unless_the_game_gave_others() {
    let mut rig = Rig::with_root("Stay");
    rig.set("ammo", 2);
    rig.configure(|config| config.tree = compile::tree(&planned("Stay")).ok());
    rig.run(1);
    assert_eq!([rig.get("ammo"), rig.get("courage")], [Value::Int(2), Value::Float(1.0)]);
}

#[test]
fn first_values_come_back_at_a_reset_and_not_when_a_tree_repeats() {
    let mut rig = Rig::running(&planned(r#"SetKey(key: "ammo", value: -1, adds: true)"#));
    rig.run(4);
    assert_eq!(rig.get("ammo"), Value::Int(2));
    rig.edit(|agent| agent.reset(true));
    assert_eq!(rig.get("ammo"), Value::Int(6));
}

#[test]
fn a_typed_key_takes_only_its_type_or_null() {
    let mut rig = Rig::running(&planned(r#"SetKey(key: "ammo", value_key: "loose")"#));
    rig.set("loose", "many");
    rig.run(1);
    assert_eq!((rig.endings[0].1, rig.get("ammo")), (Outcome::Failure, Value::Int(6)));
    assert_eq!(rig.edit(|agent| agent.set_value(Key::named("ammo"), 1.5.into())), Err(WriteRefused));
    rig.set("ammo", ());
    rig.set("courage", 3);
    assert_eq!([rig.get("ammo"), rig.get("courage")], [Value::Null, Value::Float(3.0)]);
}

#[test]
fn members_that_add_to_a_shared_key_in_one_tick_lose_no_addition() {
    let tree = record(
        r#"(root: SetKey(key: "count", value: 1, adds: true),
            plan: (keys: [(name: "count", value_type: Int, value: 0, shared: true)]))"#,
    );
    let mut rig = Rig::running(&tree);
    rig.add_runner(&tree);
    rig.add_runner(&tree);
    rig.run(4);
    assert_eq!(rig.get("count"), Value::Int(12));
}

#[test]
fn a_shared_key_wakes_its_squad_and_no_other() {
    let tree = planned(
        r#"Selector(children: [KeyCondition(key: "alarm", abort: Both, child: SetKey(key: "ran", value: true)), Stay])"#,
    );
    let mut rig = Rig::running(&tree);
    let join = |rig: &mut Rig, squad: &str| {
        let member = rig.add_runner(&tree);
        rig.yard.simulation.edit(member, |agent| agent.set_squad(Some(squad.into())));
        rig.run(2);
        member
    };
    let [crier, mate, stranger] = ["red", "red", "blue"].map(|squad| join(&mut rig, squad));
    rig.agent = crier;
    rig.set("alarm", true);
    rig.set("ammo", 0);
    rig.run(1);
    let latecomer = join(&mut rig, "red");
    for (member, ran) in [(mate, true.into()), (latecomer, true.into()), (stranger, Value::Null)] {
        rig.agent = member;
        assert_eq!([rig.get("ran"), rig.get("ammo")], [ran, Value::Int(6)]);
    }
    rig.edit(|agent| agent.set_squad(Some("red".into())));
    assert_eq!(rig.get("alarm"), Value::Bool(true));
}

#[test]
fn a_bad_key_is_refused_by_its_index() {
    for (key, cause) in [
        ("(value: 1)", "no name"),
        (r#"(name: "ammo")"#, "declared twice"),
        (r#"(name: "has_los")"#, "built in"),
        (r#"(name: "gold", value_type: Int, value: "lots")"#, "not of its type"),
    ] {
        let problem = compile::plan(&record(&format!(r#"(keys: [(name: "ammo"), {key}])"#))).unwrap_err();
        assert!(problem.starts_with("keys[1]: ") && problem.contains(cause), "{problem}");
    }
}
