//! Runs trees and charts as the engine does, with a closure in place of the game's scripts.

use std::sync::Arc;

use glam::Vec3;
use wary_core::actor::{Actor, Setup, SharedChart, behave};
use wary_core::blackboard::{Key, Value};
use wary_core::body::Pose;
use wary_core::compile;
use wary_core::document::{Record, Role, read};
use wary_core::event::{Event, Part};
use wary_core::rules::Rules;
use wary_core::simulation::{ActorKey, Output};
use wary_core::tree::{Call, External, Host, Outcome, Status};

use crate::yard::Yard;

/// Exact in binary, and long enough for scripted observers to be asked in every tick.
pub const TICK: f64 = 0.125;

pub fn record(text: &str) -> Record {
    read(text.as_bytes(), Role::FILES).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn tree(root: &str) -> Record {
    record(&format!("(root: {root})"))
}

type Script = Box<dyn FnMut(&str, Call, &mut Actor) -> Status>;

/// `pass…` succeeds, `fail…` fails and any other task never ends. A condition reads the key of its name.
fn by_name(name: &str, call: Call, actor: &mut Actor) -> Status {
    match call {
        Call::Check => Status::Done(Outcome::of(actor.blackboard.get(Key::named(name)).is_true())),
        Call::Tick(_) if name.starts_with("pass") => Status::SUCCESS,
        Call::Tick(_) if name.starts_with("fail") => Status::FAILURE,
        _ => Status::ASLEEP,
    }
}

pub struct Rig {
    pub yard: Yard,
    /// The actor that the methods are about.
    pub actor: ActorKey,
    pub script: Script,
    /// Every call of a script, with its time.
    pub calls: Vec<(f64, String, Call)>,
    pub endings: Vec<(f64, Outcome)>,
    /// How often a tree with scripts has been ticked.
    pub wakings: usize,
    pub tick_length: f64,
}

impl Host for Rig {
    fn actor<R>(&mut self, use_it: impl FnOnce(&mut Actor) -> R + Send) -> R {
        self.yard.simulation.edit(self.actor, use_it)
    }

    fn call(&mut self, node: &Arc<External>, call: Call) -> Status {
        let name = node.record.get("script").text();
        self.yard.simulation.edit(self.actor, |actor| {
            self.calls.push((actor.now(), name.into(), call));
            (self.script)(name, call, actor)
        })
    }
}

impl Rig {
    fn new(yard: Yard, actor: ActorKey) -> Self {
        Self { yard, actor, script: Box::new(by_name), calls: vec![], endings: vec![], wakings: 0, tick_length: TICK }
    }

    /// A tree runner on a node with no agent. Its tree starts again when it ends.
    pub fn running(tree: &Record) -> Self {
        let mut rig = Self::new(Yard::new(), ActorKey::default());
        rig.actor = rig.add_runner(tree);
        rig
    }

    pub fn with_root(root: &str) -> Self {
        Self::running(&tree(root))
    }

    pub fn with_guard() -> Self {
        let mut yard = Yard::new();
        let actor = yard.add_guard(Vec3::ZERO, &[]);
        Self::new(yard, actor)
    }

    pub fn with_chart(text: &str) -> Self {
        let mut rig = Self::with_guard();
        rig.configure(|setup| {
            setup.chart = SharedChart(compile::chart(Some(&record(text)), &[], Default::default()).unwrap())
        });
        rig
    }

    pub fn add_runner(&mut self, tree: &Record) -> ActorKey {
        let key = self.yard.simulation.add_actor(Actor::default(), self.yard.ground.poses.len() as u64);
        self.yard.ground.poses.insert(key, Pose::default());
        let (parts, tree) = ([Part::TreeRunner, Part::Blackboard].into_iter().collect(), compile::tree(tree).unwrap());
        self.yard.simulation.configure(
            key,
            Setup { parts, tree: Some(tree), repeats: true, ..Setup::default() },
            false,
        );
        key
    }

    pub fn configure(&mut self, change: impl FnOnce(&mut Setup)) {
        let mut setup = self.yard.simulation.actor(self.actor).setup().clone();
        change(&mut setup);
        self.yard.simulation.configure(self.actor, setup, false);
        self.announce();
    }

    pub fn run(&mut self, ticks: u32) {
        let (rules, mut output) = (Rules::default(), Output::default());
        for _ in 0..ticks {
            let Yard { simulation, ground, terrain, .. } = &mut self.yard;
            simulation.step(self.tick_length, &rules, terrain, ground, &mut output);
            ground.apply(&output);
            self.announce();
        }
    }

    fn announce(&mut self) {
        while let Some(event) = self.yard.simulation.next_event(self.actor) {
            match event {
                Event::Behave { lane, ticks } => {
                    self.wakings += usize::from(ticks);
                    behave(self, lane, ticks);
                }
                Event::TreeFinished(outcome) => {
                    self.endings.push((self.yard.simulation.actor(self.actor).now(), outcome))
                }
                _ => {}
            }
        }
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        let value = value.into();
        self.actor(|actor| actor.set_value(Key::named(key), value)).unwrap();
    }

    pub fn get(&mut self, key: &str) -> Value {
        self.yard.simulation.actor(self.actor).blackboard.get(Key::named(key)).clone()
    }

    /// Runs, and tells which scripts were entered (`+`) and which aborted (`-`) meanwhile.
    pub fn moves_in(&mut self, ticks: u32) -> String {
        self.calls.clear();
        self.run(ticks);
        let moves = self.calls.iter().filter_map(|(_, name, call)| match call {
            Call::Enter => Some(format!("+{name}")),
            Call::Exit(Outcome::Aborted) => Some(format!("-{name}")),
            _ => None,
        });
        moves.collect::<Vec<_>>().join(" ")
    }

    /// When a task or a service was ticked.
    pub fn times_of(&self, script: &str) -> Vec<f64> {
        let ticks = self.calls.iter().filter(|(_, name, call)| name == script && matches!(call, Call::Tick(_)));
        ticks.map(|&(time, ..)| time).collect()
    }
}
