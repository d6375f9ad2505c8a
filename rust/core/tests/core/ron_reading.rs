//! RON as people save it, type it and get it wrong.

use glam::Vec3;
use wary_core::assets::class_named;
use wary_core::assets::ron::read;
use wary_core::blackboard::Value;
use wary_core::document::{Data, Record, Role};

use crate::rig::{record, tree};
use crate::ron_v1::{CHART, PLAN, PROFILE, QUERY, TREE};

/// The error must be where the text has a `§`, which is taken out.
fn assert_refused(marked: &str, cause: &str) {
    let before = marked.split('§').next().unwrap();
    let place = (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
    for newline in ["\n", "\r\n"] {
        let error = read(marked.replace('§', "").replace('\n', newline).as_bytes(), Role::FILES).unwrap_err();
        assert!((error.line, error.column) == place && error.cause.contains(cause), "{marked}: {error}");
    }
}

#[test]
fn one_setting_is_a_whole_profile() {
    let profile = Record::new(class_named("Profile").unwrap());
    assert_eq!(record("(sight_range: 12.0)"), profile.clone().with("sight_range", 12.0));
    assert_eq!(record("()"), profile);
}

#[test]
fn no_version_is_version_one_and_a_newer_is_refused() {
    assert_eq!(record("(root: Stay())"), record("(version: 1, root: Stay())"));
    assert_refused("(version: §2, new_field: 1)", "Update Wary");
    assert_refused("(version: §0)", "start at 1");
}

#[test]
fn every_encoding_and_line_end_reads_the_same() {
    for clean in [PROFILE, PLAN, TREE, CHART, QUERY] {
        for (mark, newline) in [("", "\n"), ("\u{feff}", "\n"), ("", "\r\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
            let text = format!("{mark}{}", clean.replace('\n', newline));
            let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
            assert_eq!(read(text.as_bytes(), Role::FILES), Ok(record(clean)));
            for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                match read(&bytes, Role::FILES) {
                    Err(error) if mark.is_empty() => {
                        assert!(error.cause.ends_with("Save the file as UTF-8."), "{error}")
                    }
                    result => assert_eq!((mark, result), ("\u{feff}", Ok(record(clean)))),
                }
            }
        }
    }
}

#[test]
fn another_encoding_is_refused_at_its_first_bad_byte() {
    let error = read(b"(\r\n  faction: \"caf\xe9\")", Role::FILES).unwrap_err();
    assert_eq!(
        error.to_string(),
        "line 2, column 16: this is not UTF-8, or UTF-16 with a byte-order mark. Save the file as UTF-8."
    );
}

#[test]
fn a_profile_may_be_typed_in_many_ways() {
    for text in [
        "(sight_range: 12)",
        "(sight_range: 12., )",
        "(sight_range: +1.2e1)",
        "// far\n(/* a /* nested */ note */ sight_range /**/ : 12.0 // metres\n) // end",
        "#![enable(implicit_some)]\n(sight_range: 12.0)",
        "(sight_range: Some(12.0), chart: None)",
        "Profile(sight_range: 12.0)",
        "WaryProfile (\"sight_range\": 12.0)",
        "(\u{a0}sight_range:\u{3000}12.0\u{200b})",
    ] {
        assert_eq!(record(text), record("(sight_range: 12.0)"), "{text}");
    }
}

#[test]
fn a_tree_may_be_typed_in_many_ways() {
    for (typed, clean) in [
        ("Stay", "Stay()"),
        ("WarySequence(children: [Stay, WaryWait,],)", "Sequence(children: [Stay(), Wait()])"),
        ("Some(Invert(child: Some(Stay)))", "Invert(child: Stay())"),
        (r#"CanSee(abort: "Both", child: None)"#, "CanSee(abort: Both)"),
        ("Repeat(count: 3.0)", "Repeat(count: 3)"),
        (r##"Log(message: r#"a "b""#)"##, r#"Log(message: "a \"b\"")"#),
        ("Subtree(tree: WaryTree(version: 1, root: Stay))", "Subtree(tree: (root: Stay()))"),
        ("Subtree(parameters: (пауза: 1))", r#"Subtree(parameters: {"пауза": 1})"#),
    ] {
        assert_eq!(tree(typed), tree(clean), "{typed}");
    }
    assert_eq!(record("WaryTree()").class.name, "Tree");
}

#[test]
fn round_brackets_make_a_position_and_braces_a_dictionary() {
    let value = |text| tree(&format!("SetKey(value: {text})")).get("root").record().unwrap().get("value").clone();
    for text in ["(1, 2, 3)", "(x: 1, y: 2.0, z: 3)", "(z: 3, x: 1, y: 2,)", "Vector3(1, 2, 3)"] {
        assert_eq!(value(text), Value::Point(Vec3::new(1.0, 2.0, 3.0)).into(), "{text}");
    }
    let entries = [("x", 1), ("y", 2), ("z", 3)].map(|(name, number)| (name.into(), number.into()));
    assert_eq!(value(r#"{"x": 1, "y": 2, "z": 3}"#), Data::Values(entries.into()));
}

#[test]
fn a_wrong_name_gets_the_nearest_right_one() {
    for (text, nearest) in [
        ("(\n    faction: \"警備\", §sigth_range: 12.0,\n)", "sight_range"),
        ("(§SightRange: 12.0)", "sight_range"),
        ("(§Root: Stay)", "root"),
        ("(root: Wait(\n\t§durration: 1))", "duration"),
        ("(root:\n  §Seqence(children: []))", "Sequence"),
        ("(root: §move_to)", "MoveTo"),
        ("(root: §WarySelecter())", "Selector"),
        ("(root: Stay(services: [§lowhealth()]))", "LowHealth"),
        ("§Profil(sight_range: 1)", "Profile"),
        ("(root: CanSee(abort: §both))", "Both"),
        ("(root: CanSee(abort: §ABORT_SELF))", "Self"),
        ("(root: CanSee(abort: §\"lower_priority\"))", "LowerPriority"),
        ("(keys: [(value_type: §Flaot)])", "Float"),
    ] {
        assert_refused(text, &format!("Did you mean `{nearest}`?"));
    }
}

#[test]
fn any_other_mistake_gets_its_place_and_cause() {
    for (text, cause) in [
        ("§", "such as (sight_range: 12.0), but the file ends"),
        ("// to do\n§", "the file ends"),
        ("§{\"sight_range\": 12}", "round brackets"),
        ("§sight_range: 12", "round brackets"),
        ("§Sequence(children: [])", "(root: Sequence(...))"),
        ("(sight_range: 12\n §faction: \"a\")", "expected `,` or `)`, but found `faction`"),
        ("(sight_range §= 12)", "expected `:`"),
        ("(sight_range: 12,§5)", "a field's name, but found `5`"),
        ("(sight_range: 12§m)", "found `m`"),
        ("(sight_range: §\"12\")", "a number for `sight_range`"),
        ("(sight_range: §-1)", "between 0 and"),
        ("(sight_range: §NaN)", "between 0 and"),
        ("(sight_range: 1, §sight_range: 2)", "given twice"),
        ("(sight_range: 1, §root: Stay)", "no field `root`"),
        ("(sight_range: 1)§)", "nothing after"),
        ("(sight_enabled: §True)", "true or false"),
        ("(faction: §guards)", "double quotes"),
        ("(faction: §“guards”)", "double quotes"),
        ("(faction: §\"guards)", "never closed"),
        ("(chart: §\"ai\\chart.ron\")", "backslash"),
        ("(root: Sequence(children: §[\n Stay,\n", "never closed"),
        ("(root: Sequence(children: §Stay))", "square brackets"),
        ("(root: Sequence(§[Stay]))", "a field's name"),
        ("(root: §(duration: 1))", "no class"),
        ("(root: §LowHealth)", "is a service"),
        ("(root: Repeat(count: §1.5))", "whole number"),
        ("(root: CanSee(abort: §3))", "one of None, Self"),
        ("(root: SetKey(value: §(1,)))", "three numbers"),
        ("(root: SetKey(value: §Vector3(1, 2)))", "three numbers"),
        ("(root: SetKey(value: §Vector2(1, 2, 3)))", "three numbers"),
        ("(root: SetKey(value: §(x: 1, x: 2, z: 3)))", "three numbers"),
        ("(root: SetKey(value: §null))", "None"),
        ("(root: SetKey(value: {\"a\": 1, §\"a\": 2}))", "given twice"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn a_file_of_another_kind_is_refused() {
    let error = read(b"WaryTree(root: Stay)", &[Role::Profile]).unwrap_err();
    assert_eq!(error.cause, "`WaryTree` is a tree, and a profile belongs here.");
    assert!(read(PLAN.as_bytes(), &[Role::Tree]).is_err());
}
