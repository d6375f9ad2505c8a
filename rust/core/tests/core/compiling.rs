//! Trees that are refused before they run, and the largest that are not.

use wary_core::agent::Agent;
use wary_core::assets::ron::{read, write};
use wary_core::assets::{class_named, compile, stock_config};
use wary_core::behavior::tree::{Runner, Status};
use wary_core::document::{Data, MAX_BYTES, MAX_LEVELS, MAX_NODES, Record, Role};

use crate::rig::{record, tree};

fn new(class: &str) -> Record {
    Record::new(class_named(class).unwrap())
}

fn refusal(text: &str) -> String {
    read(text.as_bytes(), Role::FILES).unwrap_err().cause
}

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn a_problem_names_the_path_of_its_node() {
    for (node, start) in [
        ("Invert", "Invert/child is missing"),
        ("Selector(children: [Stay, None])", "Selector/1 is missing"),
        ("Parallel", "Parallel: it has no children"),
        ("Parallel(required_successes: 2, children: [Stay])", "Parallel: required_successes is 2"),
        ("RandomSelector(weights: [1, 1], children: [Stay])", "RandomSelector: weights has too many"),
        (r#"MoveTo(key: "ammo")"#, "MoveTo: key is `ammo`, whose type is Int"),
        (r#"Wait(duration_key: "has_los")"#, "Wait: duration_key is `has_los`, whose type is Bool"),
        (
            r#"Wait(duration_key: "profile/sight_rnage")"#,
            "Wait: there is no setting `sight_rnage`. Did you mean `sight_range`?",
        ),
        (r#"SetKey(key: "ammo", value: "lots")"#, "SetKey: the type of `ammo` is Int"),
        (r#"SetKey(key: "has_los", value: true)"#, "SetKey: key is `has_los`, which the agent keeps"),
        (r#"Stay(services: [LowHealth(key: "ammo")])"#, "Stay/services[0]:LowHealth: key is `ammo`"),
        (r#"KeyCondition(key: "ammo", value: 0)"#, "KeyCondition: its comparison, IsTrue, takes no value"),
        ("Task", "Task: it has no script"),
        ("Subtree", "Subtree: it has no tree"),
        (
            r#"Subtree(tree: (root: Face(key: "it")), bindings: {"it": "ammo"})"#,
            "Subtree/root:Face: key is `it`, whose type is Int",
        ),
    ] {
        let text =
            format!(r#"(root: Sequence(children: [Stay, {node}]), plan: (keys: [(name: "ammo", value_type: Int)]))"#);
        let problem = compile::tree(&record(&text)).unwrap_err();
        assert!(problem.starts_with(&format!("root:Sequence/1:{start}")), "{problem}");
    }
    assert!(compile::tree(&new("Tree")).unwrap_err().starts_with("root is missing"));
}

#[test]
fn a_file_may_have_four_mebibytes_and_no_more() {
    let padded = |length: usize| format!("(){}", " ".repeat(length - 2));
    assert_eq!(record(&padded(MAX_BYTES)), new("Profile"));
    assert!(refusal(&padded(MAX_BYTES + 1)).contains("4 MiB"));
}

#[test]
fn the_deepest_tree_is_read_written_and_run_on_a_small_stack() {
    on_a_small_stack(|| {
        for (open, close) in
            [("Sequence(children: [", "])"), ("Repeat(child: Some(", "))"), ("Subtree(tree: (root: ", "))")]
        {
            let nested =
                |levels: usize| format!("(root: {}Stay(){})", open.repeat(levels - 1), close.repeat(levels - 1));
            let deepest = record(&nested(MAX_LEVELS));
            assert_eq!(record(&write(&deepest).unwrap()), deepest);
            assert_eq!(
                Runner::default().tick(&compile::tree(&deepest).unwrap(), &mut Agent::new(stock_config())),
                Status::ASLEEP
            );
            assert!(refusal(&nested(MAX_LEVELS + 1)).contains("128 levels"));

            let deeper = new("Tree").with("root", new("Subtree").with("tree", deepest));
            assert!(compile::tree(&deeper).unwrap_err().contains("128 levels"));
        }
    });
}

#[test]
fn endless_brackets_are_refused_on_a_small_stack() {
    on_a_small_stack(|| {
        for open in ["[", r#"{"a":"#, "Some("] {
            assert!(refusal(&format!("(root: SetKey(value: {}", open.repeat(500_000))).contains("nested"));
        }
        assert!(refusal(&"/*".repeat(500_000)).contains("comment"));
    });
}

#[test]
fn a_tree_may_have_twenty_thousand_nodes_and_no_more() {
    let wide = |nodes: usize| format!("(root: Sequence(children: [{}]))", "ForceResult,".repeat(nodes - 1));
    let widest = record(&wide(MAX_NODES));
    assert_eq!(
        Runner::default().tick(&compile::tree(&widest).unwrap(), &mut Agent::new(stock_config())),
        Status::SUCCESS
    );
    assert!(refusal(&wide(MAX_NODES + 1)).contains("20000 nodes"));
    let wider = new("Tree").with("root", new("Subtree").with("tree", widest));
    assert!(compile::tree(&wider).unwrap_err().contains("20000 nodes"));
}

/// Expanded, it would have 10 to the 30th nodes, so ending at all shows that it is refused early.
#[test]
fn subtrees_that_multiply_are_refused_without_being_expanded() {
    on_a_small_stack(|| {
        let laughs = (0..30).fold(tree("Stay"), |inner, _| {
            let uses = vec![Data::from(new("Subtree").with("tree", inner)); 10];
            new("Tree").with("root", new("Sequence").with("children", Data::List(uses)))
        });
        assert!(compile::tree(&laughs).unwrap_err().contains("20000 nodes"));
    });
}

#[test]
fn a_subtrees_parameters_count_as_nodes() {
    let parameters = Data::Values((0..200).map(|index| (format!("p{index}"), 1.into())).collect());
    let one_use = Data::from(new("Subtree").with("tree", tree("Stay")).with("parameters", parameters));
    let tree = new("Tree").with("root", new("Sequence").with("children", Data::List(vec![one_use; 200])));
    assert!(compile::tree(&tree).err().unwrap().contains("20000 nodes"));
}
