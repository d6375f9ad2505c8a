use super::*;
use crate::assets::ron::read;
use crate::assets::stock::{CHART, CIVILIAN_CHART, FIGHTS};
use crate::base::BodyShape;
use crate::config::profile::Profile;
use crate::document::Role;

fn tree(root: &str) -> Record {
    read(format!("(root: {root})").as_bytes(), &[Role::Tree]).unwrap()
}

fn unwritten(mut uses: KeyUses, document: &Record) -> Vec<String> {
    let reads = uses.add(document);
    reads.iter().filter_map(|read| uses.check(read)).map(|it| format!("{}: {}", it.path, it.problem)).collect()
}

#[test]
fn the_stock_files_have_no_findings() {
    for record in FIGHTS.iter().chain([&*CHART, &*CIVILIAN_CHART]) {
        assert_eq!(unwritten(KeyUses::default(), record), [""; 0]);
        assert_eq!(useless_aborts(record, false), []);
        assert_eq!(pixel_fields(record, PixelScale::new(32.0)), []);
    }
    assert_eq!(pixel_settings(&Profile::default(), PixelScale::new(32.0)), [""; 0]);
}

#[test]
fn a_key_is_followed_through_subtrees() {
    let found = |subtree: &str| {
        let root = format!(
            r#"Sequence(children: [SetKey(key: "larder", value: 1), Subtree({subtree} tree: (root: Face(key: "goal")))])"#
        );
        unwritten(KeyUses::default(), &tree(&root))
    };
    assert_eq!(found(r#"parameters: {"goal": 1},"#), [""; 0]);
    assert_eq!(found(r#"bindings: {"goal": "larder"},"#), [""; 0]);
    assert!(found("")[0].starts_with("root:Sequence/1:Subtree/tree:Tree/root:Face: key reads `goal`"));
    assert!(found(r#"bindings: {"goal": "lardre"},"#)[0].contains("Did you mean `larder`?"));
}

#[test]
fn with_unknown_trees_only_misspellings_are_found() {
    let document = tree(r#"Sequence(children: [Face(key: "pantry"), Face(key: "home_locaton")])"#);
    assert_eq!(unwritten(KeyUses::default(), &document).len(), 2);
    assert_eq!(unwritten(KeyUses::partial(), &document).len(), 1);
}

#[test]
fn an_abort_is_useless_only_where_nothing_acts_on_it() {
    for (root, is_useless) in [
        ("CanSee(abort: Self, child: Stay())", false),
        ("Sequence(children: [CanSee(abort: Self), Stay()])", true),
        ("Sequence(children: [CanSee(abort: Both), Stay()])", true),
        ("CanSee(abort: Both, child: Stay())", false),
        ("CanSee(abort: LowerPriority, child: Stay())", true),
        ("Selector(children: [LOW, Stay()])", false),
        ("Selector(children: [Wait(), LOW])", true),
        ("Selector(children: [Cooldown(child: Sequence(children: [HasTarget(), LOW, Wait()])), Stay()])", false),
        ("Selector(children: [Sequence(children: [Wait(), LOW]), Stay()])", true),
        ("Selector(children: [Subtree(tree: (root: LOW)), Stay()])", false),
        ("Selector(children: [Delay(child: LOW), Stay()])", true),
        ("Selector(children: [Parallel(children: [LOW]), Stay()])", true),
        ("RandomSelector(children: [LOW, Stay()])", true),
    ] {
        let findings = useless_aborts(&tree(&root.replace("LOW", "CanSee(abort: LowerPriority)")), false);
        assert_eq!(findings.len(), usize::from(is_useless), "{root}");
    }
    assert_eq!(useless_aborts(&tree("CanSee(abort: LowerPriority)"), true), []);
}

#[test]
fn pixels_are_told_from_large_values_that_are_meant() {
    let scale = PixelScale::new(32.0);
    let count =
        |sight_range, scale| pixel_settings(&Profile { sight_range, ..Profile::default() }.sanitized().0, scale).len();
    assert_eq!([60.0, 300.0, 9999.0].map(|range| count(range, scale)), [0, 1, 0]);
    assert_eq!(count(300.0, scale.for_body(&BodyShape::disc(3.0))), 0);
    assert_eq!(count(300.0, PixelScale::new(1.0)), 0);
    assert_eq!(pixel_fields(&tree("MoveTo(speed: 120, distance: 64)"), scale).len(), 2);
    assert_eq!(pixel_fields(&tree(r#"MoveTo(speed: 120, speed_key: "pace")"#), scale), []);
}

#[test]
fn a_tree_that_doubles_at_each_level_is_not_walked() {
    let pair = |below: Record| {
        let shared = Data::from(below);
        Record::new(crate::assets::class_named("Sequence").unwrap()).with("children", Data::List(vec![shared; 2]))
    };
    let leaf = tree("CanSee(abort: Self)").get("root").record().unwrap().clone();
    assert_eq!(useless_aborts(&(0..60).fold(leaf, |below, _| pair(below)), false), []);
}
