//! The compiled, sleeping runtime against the reference interpreter.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use proptest::{collection, option, sample};
use wary_core::base::Numbered;
use wary_core::behavior::tree::{Abort, Outcome, ScriptCall};
use wary_core::blackboard::{Key, Value};

use crate::reference::{KEYS, Kind, Live, Node, Question, Scripts, World};
use crate::rig::{Rig, TICK};

const TICKS: usize = 60;

fn condition() -> impl Strategy<Value = Kind> {
    let question = prop_oneof![
        3 => (0..KEYS).prop_map(Question::IsTrue),
        3 => (0..KEYS, 0..3_i64).prop_map(|(key, value)| Question::Equals(key, value)),
        1 => (0..KEYS, 0..KEYS).prop_map(|(key, other)| Question::IsBelowKey(key, other)),
        1 => Just(Question::Script),
    ];
    (question, any::<bool>(), sample::select(Abort::ALL)).prop_map(|(question, negate, abort)| Kind::If {
        question,
        negate,
        abort,
    })
}

fn node(kind: impl Strategy<Value = Kind>, children: impl Strategy<Value = Vec<Node>>) -> impl Strategy<Value = Node> {
    let services = prop_oneof![7 => Just(vec![]), 1 => collection::vec(0..9_u32, 1..3)];
    (kind, services, children).prop_map(|(kind, services, children)| match kind {
        Kind::Parallel(required) => Node { kind: Kind::Parallel(required.min(children.len())), services, children },
        // A subtree's services are its root's.
        Kind::Subtree { .. } => Node { kind, services: vec![], children },
        _ => Node { kind, services, children },
    })
}

fn tree(depth: u32) -> BoxedStrategy<Node> {
    let leaf = prop_oneof![
        6 => Just(Kind::Task),
        2 => Just(Kind::Stay),
        2 => (0..9_u32).prop_map(Kind::Wait),
        2 => (0..KEYS, 0..3_i64).prop_map(|(key, value)| Kind::SetKey(key, value)),
        1 => any::<bool>().prop_map(Kind::Force),
        5 => condition(),
    ];
    let leaf = node(leaf, Just(vec![]));
    if depth == 0 {
        return leaf.boxed();
    }
    let composite = prop_oneof![
        4 => Just(Kind::Sequence),
        6 => Just(Kind::Selector),
        3 => sample::select(&[Kind::ReactiveSequence, Kind::ReactiveSelector, Kind::Background][..]),
        2 => (0..4_usize).prop_map(Kind::Parallel),
    ];
    let decorator = prop_oneof![
        10 => condition(),
        4 => (0..12_u32).prop_flat_map(|n| sample::select(vec![Kind::Cooldown(n), Kind::TimeLimit(n), Kind::Delay(n)])),
        3 => (0..4_u32).prop_flat_map(|n| sample::select(vec![Kind::Repeat(n), Kind::Retry(n), Kind::RunLimit(n)])),
        2 => sample::select(&[Kind::Invert, Kind::Force(true), Kind::Force(false)][..]),
        1 => (0..KEYS).prop_map(Kind::RestartOnChange),
        3 => Just(Kind::Decorator),
        2 => (option::of(0..3_i64), option::of(0..KEYS))
            .prop_map(|(parameter, binding)| Kind::Subtree { parameter, binding }),
    ];
    let below = tree(depth - 1);
    prop_oneof![
        1 => leaf,
        3 => node(composite, collection::vec(below.clone(), 1..5)),
        3 => node(decorator, collection::vec(below, 1)),
    ]
    .boxed()
}

fn ron(node: &Live) -> String {
    let (id, seconds) = (node.id, |ticks: u32| f64::from(ticks) * TICK);
    let children = node.children.iter().map(ron).collect::<Vec<_>>().join(", ");
    let (class, fields) = match node.kind {
        Kind::Parallel(required) => {
            ("Parallel".into(), format!("required_successes: {required}, children: [{children}],"))
        }
        Kind::Sequence | Kind::Selector | Kind::ReactiveSequence | Kind::ReactiveSelector | Kind::Background => {
            (format!("{:?}", node.kind), format!("children: [{children}],"))
        }
        Kind::Subtree { parameter, binding } => {
            let parameter = parameter.map_or(String::new(), |value| format!(r#""k0": {value}"#));
            let binding = binding.map_or(String::new(), |key| format!(r#""k1": "k{key}""#));
            return format!("Subtree(tree: (root: {children}), parameters: {{{parameter}}}, bindings: {{{binding}}})");
        }
        kind => {
            let debug = format!("{kind:?}");
            let class = debug.split('(').next().unwrap();
            let (class, fields) = match kind {
                Kind::If { question, negate, abort } => {
                    let (class, fields) = ron_of_question(question, id);
                    (
                        class,
                        format!("{fields} negate: {negate}, abort: {},", format!("{abort:?}").replace("Own", "Self")),
                    )
                }
                Kind::Cooldown(n) | Kind::TimeLimit(n) | Kind::Delay(n) | Kind::Wait(n) => {
                    (class, format!("duration: {},", seconds(n)))
                }
                Kind::Repeat(n) | Kind::Retry(n) | Kind::RunLimit(n) => (class, format!("count: {n},")),
                Kind::Force(succeeds) => ("ForceResult", format!("succeeds: {succeeds},")),
                Kind::RestartOnChange(key) => (class, format!(r#"key: "k{key}","#)),
                Kind::SetKey(key, value) => (class, format!(r#"key: "k{key}", value: {value},"#)),
                Kind::Decorator => (class, format!(r#"script: "d{id}","#)),
                Kind::Task => (class, format!(r#"script: "t{id}","#)),
                _ => (class, String::new()),
            };
            (class.into(), if children.is_empty() { fields } else { format!("{fields} child: {children},") })
        }
    };
    let service =
        |(&(interval, _), id)| format!(r#"Service(script: "s{id}", interval: {}, jitter: 0),"#, seconds(interval));
    format!("{class}({fields} services: [{}])", node.services.iter().zip(id + 1..).map(service).collect::<String>())
}

fn ron_of_question(question: Question, id: u32) -> (&'static str, String) {
    let fields = match question {
        Question::IsTrue(key) => format!(r#"key: "k{key}","#),
        Question::Equals(key, value) => format!(r#"key: "k{key}", comparison: Equal, value: {value},"#),
        Question::IsBelowKey(key, other) => format!(r#"key: "k{key}", comparison: Less, value_key: "k{other}","#),
        Question::Script => return ("Condition", format!(r#"script: "c{id}","#)),
    };
    ("KeyCondition", fields)
}

/// Runs both for a tick for each list of writes. Returns how many ticks a tree with scripts slept through.
fn compare(root: &Node, writes: &[Vec<(usize, i64)>]) -> Result<usize, TestCaseError> {
    let mut world = World { now: 0, keys: vec![(None, 0); KEYS], scripts: Scripts::default() };
    let mut reference = Live::new(root, std::array::from_fn(|key| key), &mut world, &mut 0);
    let text = ron(&reference);
    let (mut rig, scripts) = (Rig::with_root(&text), Rc::new(RefCell::new(Scripts::default())));
    let played = scripts.clone();
    rig.script = Box::new(move |name, call, agent| {
        let (status, write) = played.borrow_mut().play(name, call, (agent.now() / TICK) as u32);
        if let Some((key, value)) = write {
            agent.set_value(Key::named(&format!("k{key}")), value.into()).unwrap();
        }
        status
    });
    for writes in writes {
        for &(key, value) in writes {
            world.set(key, value);
            rig.set(&format!("k{key}"), value);
        }
        world.now += 1;
        rig.run(1);
        let ending = rig.endings.pop().map(|(_, outcome)| outcome);
        prop_assert_eq!(ending, reference.tick(&mut world), "tick {} of {}", world.now, text);
        for key in 0..KEYS {
            let expected = world.keys[key].0.map_or(Value::Null, Value::Int);
            prop_assert_eq!(rig.get(&format!("k{key}")), expected, "tick {} of {}", world.now, text);
        }
    }
    reference.end(&mut world, Outcome::Aborted);
    rig.configure(|config| config.tree = None);
    prop_assert_eq!(&scripts.borrow().trace, &world.scripts.trace, "{}", text);

    let mut entered = HashSet::new();
    for (_, name, call) in &rig.calls {
        match call {
            ScriptCall::Enter => prop_assert!(entered.insert(name), "{name} was entered twice"),
            ScriptCall::Exit(_) => prop_assert!(entered.remove(name), "{name} left without entering"),
            _ => prop_assert!(name.starts_with(['s', 'c']) || entered.contains(name), "{name} ran without entering"),
        }
    }
    prop_assert!(entered.is_empty(), "{entered:?} never left");
    Ok(if rig.wakings == 0 { 0 } else { writes.len() - rig.wakings })
}

#[test]
fn a_sleeping_tree_does_what_the_reference_does_with_one_exit_for_each_enter() {
    let cases = 3000;
    let config = Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() };
    let writes = prop_oneof![3 => Just(vec![]), 1 => collection::vec((0..KEYS, 0..3_i64), 1..3)];
    let slept = Cell::new(0);
    let result = TestRunner::new(config).run(&(tree(4), collection::vec(writes, TICKS)), |(root, writes)| {
        compare(&root, &writes).map(|ticks| slept.set(slept.get() + ticks))
    });
    result.unwrap_or_else(|error| panic!("{error}"));
    assert!(slept.get() > cases as usize * TICKS / 10, "too few ticks were slept through to show much: {slept:?}");
}
