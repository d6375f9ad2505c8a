//! What holds for any record and any bytes.

use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use proptest::{collection, sample, strategy};
use wary_core::assets::ron::{Origin, Rewrite, read, write};
use wary_core::assets::{all_classes, class_named, classes_with_role, compile};
use wary_core::base::ObjectId;
use wary_core::blackboard::Value;
use wary_core::document::{Class, Data, Record, Role, Type};

use crate::rig::record;
use crate::ron_v1::{CHART, PLAN, PROFILE, QUERY, TREE};

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

fn text() -> impl Strategy<Value = String> {
    collection::vec(any::<char>(), 0..6).prop_map(String::from_iter)
}

fn values(depth: u32) -> BoxedStrategy<Data> {
    let name = prop_oneof![text(), sample::select(&["x", "y", "z"][..]).prop_map(String::from)];
    collection::btree_map(name, literal(depth), 0..4).prop_map(|map| Data::Values(map.into_iter().collect())).boxed()
}

fn literal(depth: u32) -> BoxedStrategy<Data> {
    let plain = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::Bool),
        prop_oneof![any::<i64>(), Just(i64::MIN), Just(0)].prop_map(Value::Int),
        prop_oneof![any::<f64>(), Just(1.0), Just(f64::INFINITY), Just(f64::NEG_INFINITY)].prop_map(Value::Float),
        text().prop_map(|text| text.as_str().into()),
        any::<[f32; 3]>().prop_map(|axes| Value::Point(Vec3::from(axes))),
    ]
    .prop_map(Data::Value);
    if depth == 0 {
        return plain.boxed();
    }
    prop_oneof![plain, values(depth - 1), collection::vec(literal(depth - 1), 0..4).prop_map(Data::List)].boxed()
}

fn data(holds: Type, depth: u32) -> BoxedStrategy<Data> {
    match holds {
        Type::Switch => any::<bool>().prop_map_into().boxed(),
        Type::Number(min, max, _) => prop_oneof![min..max, Just(min), Just(max)].prop_map_into().boxed(),
        Type::Count => any::<u32>().prop_map_into().boxed(),
        Type::Text | Type::Key(_) => text().prop_map(|text| text.as_str().into()).boxed(),
        Type::Choice(choices) => (0..choices.len() as i64).prop_map_into().boxed(),
        Type::Literal => literal(2),
        Type::Values => values(1),
        Type::List(&item) => collection::vec(data(item, depth), 0..3).prop_map(Data::List).boxed(),
        Type::One(roles) => {
            let classes = sample::select(classes_with_role(roles).collect::<Vec<_>>());
            let mut ways = vec![Just(Data::from(())).boxed()];
            ways.extend(Role::FILES.contains(&roles[0]).then(|| text().prop_map(Data::File).boxed()));
            ways.extend(
                (depth > 0).then(|| classes.prop_flat_map(move |it| any_record(it, depth - 1)).prop_map_into().boxed()),
            );
            strategy::Union::new(ways).boxed()
        }
    }
}

fn any_record(class: &'static Class, depth: u32) -> BoxedStrategy<Record> {
    let fields =
        class.fields.iter().map(|field| prop_oneof![1 => Just(field.default.clone()), 3 => data(field.holds, depth)]);
    fields.collect::<Vec<_>>().prop_map(move |fields| Record { class, fields }).boxed()
}

/// The smallest file that holds a record.
fn in_a_file(record: Record) -> Record {
    let new = |class| Record::new(class_named(class).unwrap());
    let (class, field) = match record.class.role {
        Role::Key => ("BlackboardPlan", "keys"),
        Role::State => ("StateChart", "states"),
        Role::Transition => ("StateChart", "transitions"),
        Role::Service => ("StateChart", "services"),
        Role::Test => ("Query", "tests"),
        Role::Generator => return new("Query").with("generator", record),
        role if role.is_named() => return new("Tree").with("root", record),
        _ => return record,
    };
    new(class).with(field, Data::List(vec![record.into()]))
}

#[test]
fn any_record_of_any_class_reads_back_the_same() {
    for class in all_classes() {
        let records = prop_oneof![1 => Just(Record::new(class)), 9 => any_record(class, 2)].prop_map(in_a_file);
        let result = TestRunner::new(config(60)).run(&records, |file| {
            let text = write(&file).unwrap();
            prop_assert!(read(text.as_bytes(), Role::FILES) == Ok(file), "{text}");
            Ok(())
        });
        result.unwrap_or_else(|error| panic!("{}: {error}", class.name));
    }
}

#[test]
fn a_file_has_its_version_and_no_defaults() {
    let text = write(&record("(sight_range: 0.1, field_of_view: 120)"));
    assert_eq!(text.unwrap(), "(\n    version: 1,\n    sight_range: 0.1,\n)\n");
}

#[test]
fn what_is_written_is_ron_that_other_tools_read() {
    for fixture in [PROFILE, PLAN, TREE, CHART, QUERY] {
        assert_eq!(ron::from_str::<ron::Value>(&write(&record(fixture)).unwrap()).err(), None);
    }
}

#[test]
fn an_object_cannot_be_written_and_its_field_is_named() {
    let node = Record::new(class_named("SetKey").unwrap()).with("value", Value::Object(ObjectId(1)));
    assert!(write(&in_a_file(node)).unwrap_err().starts_with("value holds"));
}

/// A good file with a few of its bytes swapped for others, which gets further than noise does.
fn damaged() -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![1 => any::<u8>(), 4 => sample::select(&b"()[]{}\",:.#!/*\\'-+r_e019 \n"[..])];
    let edits = collection::vec((any::<sample::Index>(), 0..8_usize, collection::vec(byte, 0..3)), 1..4);
    (sample::select(&[PROFILE, PLAN, TREE, CHART, QUERY][..]), edits).prop_map(|(fixture, edits)| {
        let mut bytes = fixture.as_bytes().to_vec();
        for (at, length, others) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), others);
        }
        bytes
    })
}

proptest! {
    #![proptest_config(config(10_000))]

    #[test]
    fn any_bytes_are_read_or_refused_at_a_place_in_them(
        bytes in prop_oneof![1 => collection::vec(any::<u8>(), 0..40), 4 => damaged()],
    ) {
        match read(&bytes, Role::FILES) {
            Ok(file) => {
                let _ = (compile::tree(&file), compile::plan(&file));
                prop_assert_eq!(&record(&write(&file).unwrap()), &file);
                let origin = Origin::of_file(&bytes, file.clone().into());
                let rewrite = Rewrite { file: origin.as_ref(), origin_of: None, path: &|path, _| path.into() };
                prop_assert_eq!(rewrite.write(&file).unwrap(), bytes);
            }
            Err(error) => prop_assert!(error.line + error.column <= bytes.len() + 2 && !error.cause.is_empty()),
        }
    }
}
