//! Runs trees and charts as the engine does, with a closure in place of the game's scripts.

use std::sync::Arc;

use glam::Vec3;
use wary_core::agent::{Agent, AgentConfig, AgentSignal, Component, EngineWork, Event, run_tree};
use wary_core::assets::ron::read;
use wary_core::assets::{compile, stock_config};
use wary_core::base::{AgentKey, Pose};
use wary_core::behavior::tree::{Host, Outcome, ScriptCall, ScriptNode, Status};
use wary_core::blackboard::{Key, Value};
use wary_core::config::Rules;
use wary_core::document::{Record, Role};
use wary_core::sim::Output;

use crate::yard::Yard;

/// Exact in binary, and long enough for scripted observers to be asked in every tick.
pub const TICK: f64 = 0.125;

pub fn record(text: &str) -> Record {
    read(text.as_bytes(), Role::FILES).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn tree(root: &str) -> Record {
    record(&format!("(root: {root})"))
}

type Script = Box<dyn FnMut(&str, ScriptCall, &mut Agent) -> Status>;

/// `pass…` succeeds, `fail…` fails and any other task never ends. A condition reads the key of its name.
fn by_name(name: &str, call: ScriptCall, agent: &mut Agent) -> Status {
    match call {
        ScriptCall::Check => Status::Done(Outcome::of(agent.blackboard().get(Key::named(name)).is_true())),
        ScriptCall::Tick(_) if name.starts_with("pass") => Status::SUCCESS,
        ScriptCall::Tick(_) if name.starts_with("fail") => Status::FAILURE,
        _ => Status::ASLEEP,
    }
}

pub struct Rig {
    pub yard: Yard,
    /// The agent that the methods are about.
    pub agent: AgentKey,
    pub script: Script,
    /// Every call of a script, with its time.
    pub calls: Vec<(f64, String, ScriptCall)>,
    pub endings: Vec<(f64, Outcome)>,
    /// How often a tree with scripts has been ticked.
    pub wakings: usize,
    pub tick_length: f64,
}

impl Host<Agent> for Rig {
    fn edit<R>(&mut self, use_it: impl FnOnce(&mut Agent) -> R + Send) -> R {
        self.yard.simulation.edit(self.agent, use_it)
    }

    fn call(&mut self, node: &Arc<ScriptNode>, call: ScriptCall) -> Status {
        let name = node.record.get("script").text();
        self.yard.simulation.edit(self.agent, |agent| {
            self.calls.push((agent.now(), name.into(), call));
            (self.script)(name, call, agent)
        })
    }
}

impl Rig {
    fn new(yard: Yard, agent: AgentKey) -> Self {
        Self { yard, agent, script: Box::new(by_name), calls: vec![], endings: vec![], wakings: 0, tick_length: TICK }
    }

    /// A tree runner on a node with no agent. Its tree starts again when it ends.
    pub fn running(tree: &Record) -> Self {
        let mut rig = Self::new(Yard::new(), AgentKey::default());
        rig.agent = rig.add_runner(tree);
        rig
    }

    pub fn with_root(root: &str) -> Self {
        Self::running(&tree(root))
    }

    pub fn with_guard() -> Self {
        let mut yard = Yard::new();
        let agent = yard.add_guard(Vec3::ZERO, &[]);
        Self::new(yard, agent)
    }

    /// A guard that runs this tree once, and has a body to move.
    pub fn guard_running(root: &str) -> Self {
        let mut rig = Self::with_guard();
        rig.configure(|config| {
            config.components = [Component::Agent, Component::TreeRunner, Component::Blackboard].into_iter().collect();
            config.tree = Some(compile::tree(&tree(root)).unwrap());
            config.repeats = false;
        });
        rig
    }

    pub fn position(&self) -> Vec3 {
        self.yard.ground.poses[self.agent].position
    }

    pub fn with_chart(text: &str) -> Self {
        let mut rig = Self::with_guard();
        rig.configure(|config| config.chart = compile::chart(Some(&record(text)), &[], Default::default()).unwrap());
        rig
    }

    pub fn add_runner(&mut self, tree: &Record) -> AgentKey {
        let key = self.yard.simulation.add_agent(Agent::new(stock_config()), self.yard.ground.poses.len() as u64);
        self.yard.ground.poses.insert(key, Pose::default());
        let (components, tree) =
            ([Component::TreeRunner, Component::Blackboard].into_iter().collect(), compile::tree(tree).unwrap());
        self.yard.simulation.configure(
            key,
            AgentConfig { components, tree: Some(tree), repeats: true, ..stock_config() },
            false,
        );
        key
    }

    pub fn configure(&mut self, change: impl FnOnce(&mut AgentConfig)) {
        let mut config = self.yard.simulation.agent(self.agent).config().clone();
        change(&mut config);
        self.yard.simulation.configure(self.agent, config, false);
        self.announce();
    }

    pub fn run(&mut self, ticks: u32) {
        let (rules, mut output) = (Rules::default(), Output::default());
        for _ in 0..ticks {
            let Yard { simulation, ground, nav, .. } = &mut self.yard;
            simulation.step(self.tick_length, &rules, nav, ground, &mut output);
            ground.apply(&output);
            self.announce();
        }
    }

    fn announce(&mut self) {
        while let Some(event) = self.yard.simulation.next_event(self.agent) {
            match event {
                Event::Work(EngineWork::RunTree { slot, ticks }) => {
                    self.wakings += usize::from(ticks);
                    run_tree(self, slot, ticks);
                }
                Event::Signal(AgentSignal::TreeFinished(outcome)) => {
                    self.endings.push((self.yard.simulation.agent(self.agent).now(), outcome))
                }
                _ => {}
            }
        }
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        let value = value.into();
        self.edit(|agent| agent.set_value(Key::named(key), value)).unwrap();
    }

    pub fn get(&mut self, key: &str) -> Value {
        self.yard.simulation.agent(self.agent).blackboard().get(Key::named(key)).clone()
    }

    /// Runs, and tells which scripts were entered (`+`) and which aborted (`-`) meanwhile.
    pub fn moves_in(&mut self, ticks: u32) -> String {
        self.calls.clear();
        self.run(ticks);
        let moves = self.calls.iter().filter_map(|(_, name, call)| match call {
            ScriptCall::Enter => Some(format!("+{name}")),
            ScriptCall::Exit(Outcome::Aborted) => Some(format!("-{name}")),
            _ => None,
        });
        moves.collect::<Vec<_>>().join(" ")
    }

    /// When a task or a service was ticked.
    pub fn times_of(&self, script: &str) -> Vec<f64> {
        let ticks = self.calls.iter().filter(|(_, name, call)| name == script && matches!(call, ScriptCall::Tick(_)));
        ticks.map(|&(time, ..)| time).collect()
    }
}
