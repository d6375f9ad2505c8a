//! Files of format version 1 keep their meaning.

use glam::Vec3;
use wary_core::assets::compile;
use wary_core::behavior::tree::{Abort, Comparison};
use wary_core::blackboard::{Value, ValueType};
use wary_core::document::Curve;
use wary_core::document::{Data, Record};
use wary_core::query::{Context, Mode, TestPurpose};

use crate::rig::record;

pub const PROFILE: &str = include_str!("../fixtures/ron_v1/profile.ron");
pub const PLAN: &str = include_str!("../fixtures/ron_v1/plan.ron");
pub const TREE: &str = include_str!("../fixtures/ron_v1/tree.ron");
pub const CHART: &str = include_str!("../fixtures/ron_v1/chart.ron");
pub const QUERY: &str = include_str!("../fixtures/ron_v1/query.ron");

/// Each path is of fields and indices. One that leads to a record is compared with its class's name.
fn assert_holds(file: &Record, class: &str, expected: &[(&str, Data)]) {
    assert_eq!(file.class.name, class);
    let file = Data::from(file.clone());
    for (path, expected) in expected {
        let found = path.split('/').fold(&file, |data, step| match step.parse::<usize>() {
            Ok(index) => &data.items()[index],
            Err(_) => data.record().unwrap().get(step),
        });
        assert_eq!(found.record().map_or(found.clone(), |record| record.class.name.into()), *expected, "{path}");
    }
}

fn list<const N: usize>(items: [Data; N]) -> Data {
    Data::List(items.into())
}

fn entries<const N: usize>(entries: [(&str, Data); N]) -> Data {
    Data::Values(entries.map(|(name, data)| (name.into(), data)).into())
}

#[test]
fn the_profile_reads_as_it_did() {
    assert_holds(
        &record(PROFILE),
        "Profile",
        &[
            ("faction", "стража".into()),
            ("sight_range", 12.5.into()),
            ("field_of_view", 120.0.into()),
            ("hearing_enabled", false.into()),
            ("occlusion_mask", 5.into()),
            ("chart", Data::File("chart.ron".into())),
            ("idle_tree/root", "Stay".into()),
        ],
    );
}

#[test]
fn the_plan_reads_as_it_did() {
    let plan = record(PLAN);
    let loot = list([1.into(), entries([("gold", 2.0.into())]), ().into()]);
    assert_holds(&plan, "BlackboardPlan", &[("keys/6/value", loot)]);
    let keys = compile::plan(&plan).unwrap().into_iter().take(6);
    let keys: Vec<_> = keys.map(|it| (it.key.name(), it.value_type, it.value, it.is_shared)).collect();
    assert_eq!(
        keys,
        [
            ("ammo".into(), ValueType::Int, Value::Int(6), false),
            ("courage".into(), ValueType::Float, Value::Float(0.1), false),
            ("警報".into(), ValueType::Bool, Value::Bool(false), true),
            ("motto".into(), ValueType::String, "Halt! \"Qui va là?\"".into(), false),
            ("bell".into(), ValueType::Position, Value::Point(Vec3::new(1.0, -2.5, 3.0)), false),
            ("friend".into(), ValueType::Object, Value::Null, false),
        ]
    );
}

#[test]
fn the_tree_reads_as_it_did() {
    let tree = record(TREE);
    assert_holds(
        &tree,
        "Tree",
        &[
            ("plan", Data::File("plan.ron".into())),
            ("root", "Selector".into()),
            ("root/services/0/interval", 0.5.into()),
            ("root/services/1/interval", 0.25.into()),
            ("root/children/0/comparison", (Comparison::LessOrEqual as i64).into()),
            ("root/children/0/value", 0.into()),
            ("root/children/0/abort", (Abort::LowerPriority as i64).into()),
            ("root/children/0/child/children/1/child/speed_key", "profile/combat_speed".into()),
            ("root/children/0/child/children/2/arguments", list([6.into(), "quick".into()])),
            ("root/children/1/abort", (Abort::Both as i64).into()),
            ("root/children/1/child/required_successes", 1.into()),
            ("root/children/1/child/children/0/duration", 0.75.into()),
            ("root/children/1/child/children/1/child/key", "target_location".into()),
            ("root/children/2/negate", true.into()),
            ("root/children/2/abort", (Abort::Own as i64).into()),
            ("root/children/3/weights", list([3.0.into(), 1.0.into()])),
            ("root/children/3/children/0/script", "res://whistle.gd".into()),
            ("root/children/3/children/0/properties", entries([("tune", "march".into()), ("volume", 0.5.into())])),
            ("root/children/3/children/1/tree/root", "Wait".into()),
            ("root/children/3/children/1/bindings", entries([("goal", "bell".into())])),
        ],
    );
    assert_eq!(compile::tree(&tree.with("plan", record(PLAN))).unwrap().plan().len(), 7);
}

#[test]
fn the_chart_reads_as_it_did() {
    let chart = record(CHART);
    assert_holds(
        &chart,
        "StateChart",
        &[
            ("stock_transitions", false.into()),
            ("states/0/tree", Data::File("tree.ron".into())),
            ("states/1/parent", "idle".into()),
            ("states/1/tree/root/duration", 30.0.into()),
            ("states/1/services/0", "LowHealth".into()),
            ("transitions/0/from", list(["idle".into(), "patrol".into()])),
            ("transitions/0/event", "break".into()),
            ("transitions/0/unless", list(["glimpsing".into()])),
            ("transitions/1/when", list(["sees_target".into()])),
            ("transitions/1/condition/key", "low_health".into()),
            ("services/0/distance", 3.0.into()),
        ],
    );
    assert_eq!(compile::chart(Some(&chart), &[], Default::default()).unwrap().state_names().last(), Some("café"));
}

#[test]
fn the_query_reads_as_it_did() {
    let query = record(QUERY);
    assert_holds(
        &query,
        "Query",
        &[
            ("generator", "ConeGenerator".into()),
            ("generator/context", (Context::Key as i64).into()),
            ("generator/context_key", "bell".into()),
            ("generator/toward", (Context::Target as i64).into()),
            ("generator/radius_key", "profile/combat_range".into()),
            ("tests/0/purpose", (TestPurpose::Filter as i64).into()),
            ("tests/0/context", (Context::Own as i64).into()),
            ("tests/0/visible", false.into()),
            ("tests/1/purpose", (TestPurpose::Score as i64).into()),
            ("tests/1/context", (Context::SearchCenter as i64).into()),
            ("tests/1/weight", (-2.0).into()),
            ("tests/2/purpose", (TestPurpose::FilterAndScore as i64).into()),
            ("tests/2/script", "res://dry.gd".into()),
            ("mode", (Mode::NearBest as i64).into()),
            ("near_best_share", 0.25.into()),
            ("claim_radius", 2.0.into()),
        ],
    );
    let curve = Curve::new(query.get("tests").items()[1].record().unwrap().get("curve"));
    assert_eq!(curve, Some(Curve(vec![[0.0, 0.0, 0.0, 2.0], [0.5, 1.0, 2.0, -1.0], [1.0, 0.5, -3.0, 0.0]])));
    compile::query(&query).unwrap();
}
