//! The agents of one world.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use slotmap::{SecondaryMap, SlotMap};

use super::schedule::Schedule;
use crate::agent::inbox::Message;
use crate::agent::{Agent, AgentConfig, Component, inbox};
use crate::base::{AgentKey, ObjectId};
use crate::behavior::tree::Breakpoint;
use crate::nav::{BodyClass, BodyClasses};

#[derive(Clone, Debug, Default)]
pub(crate) struct Agents {
    /// Boxed, so that an agent is never copied, as it comes and goes or as the map grows.
    agents: SlotMap<AgentKey, Box<Agent>>,
    schedules: SecondaryMap<AgentKey, Schedule>,
    seeds: SecondaryMap<AgentKey, u64>,
    /// Those that have an agent node, by their body.
    by_body: HashMap<ObjectId, AgentKey>,
    /// The bodies whose health has run out.
    dead: HashSet<ObjectId>,
    /// The longest sight range and the highest hearing sensitivity that any has had.
    max_sight_range: f32,
    max_hearing_sensitivity: f32,
    /// The same for civilians' panic. None if there has been no civilian.
    max_panic_range: Option<f32>,
    keeps_journals: bool,
    breakpoints: Arc<[Breakpoint]>,
    has_delivered: bool,
    /// The class of each that walks on a mesh, and all those classes.
    own_classes: SecondaryMap<AgentKey, BodyClass>,
    classes: BodyClasses,
}

impl Agents {
    /// If the agent has never been simulated, `seed` starts its random stream.
    pub fn insert(&mut self, mut agent: Box<Agent>, seed: u64, now: f64) -> AgentKey {
        agent.keep_journal(self.keeps_journals, &self.breakpoints);
        agent.edit(Agent::enter_simulation);
        let key = self.agents.insert(agent);
        self.schedules.insert(key, Schedule::new(key, &self.agents[key], now));
        self.seeds.insert(key, seed);
        key
    }

    pub fn remove(&mut self, key: AgentKey) -> Box<Agent> {
        self.unregister_body(key);
        self.schedules.remove(key);
        self.seeds.remove(key);
        self.agents.remove(key).expect("unregister_body has found the agent")
    }

    /// Updates the indexes for the configuration that an agent is about to be given.
    pub fn register(&mut self, key: AgentKey, config: &AgentConfig) {
        self.unregister_body(key);
        if let Some(body) = config.body.filter(|_| config.components.has(Component::Agent)) {
            self.by_body.insert(body, key);
        }
        if config.needs_navmesh() && config.components.has(Component::Agent) && !config.is_proxy && !config.is_dead {
            self.own_classes.insert(key, config.body_class());
            self.classes.add(config.body_class());
        }
        self.dead.extend(config.body.filter(|_| config.is_dead));
        if config.profile.is_civilian {
            self.max_panic_range = Some(self.max_panic_range().max(config.profile.panic_range));
        }
        self.max_sight_range = self.max_sight_range.max(config.profile.sight_range);
        self.max_hearing_sensitivity = self.max_hearing_sensitivity.max(config.profile.hearing_sensitivity);
    }

    /// Has every agent keep a journal, or stop.
    pub fn keep_journals(&mut self, keeps: bool) {
        if std::mem::replace(&mut self.keeps_journals, keeps) != keeps {
            self.update_journals();
        }
    }

    pub fn set_breakpoints(&mut self, breakpoints: &Arc<[Breakpoint]>) {
        if self.breakpoints != *breakpoints {
            self.breakpoints = breakpoints.clone();
            self.update_journals();
        }
    }

    fn update_journals(&mut self) {
        for agent in self.agents.values_mut() {
            agent.keep_journal(self.keeps_journals, &self.breakpoints);
        }
    }

    pub fn keeps_journals(&self) -> bool {
        self.keeps_journals
    }

    pub fn len(&self) -> usize {
        self.agents.len()
    }

    pub fn get(&self, key: AgentKey) -> Option<&Agent> {
        self.agents.get(key).map(Box::as_ref)
    }

    pub fn contains(&self, key: AgentKey) -> bool {
        self.agents.contains_key(key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (AgentKey, &Agent)> + Clone {
        self.agents.iter().map(|(key, agent)| (key, &**agent))
    }

    pub fn for_each_mut(&mut self, mut visit: impl FnMut(&mut Agent, &mut Schedule)) {
        for (key, agent) in &mut self.agents {
            visit(agent, &mut self.schedules[key]);
        }
    }

    pub fn entry(&mut self, key: AgentKey) -> (&mut Agent, &mut Schedule) {
        (&mut self.agents[key], &mut self.schedules[key])
    }

    pub fn schedule(&self, key: AgentKey) -> &Schedule {
        &self.schedules[key]
    }

    pub fn schedule_mut(&mut self, key: AgentKey) -> &mut Schedule {
        &mut self.schedules[key]
    }

    /// The schedules of those that are not paused.
    pub fn running(&self) -> impl Iterator<Item = (AgentKey, &Schedule)> {
        self.schedules.iter().filter(|(_, schedule)| !schedule.is_paused())
    }

    /// Whether an agent is there and not paused.
    pub fn is_running(&self, key: AgentKey) -> bool {
        self.schedules.get(key).is_some_and(|schedule| !schedule.is_paused())
    }

    /// An agent whose clock is up to date.
    pub fn synced(&mut self, key: AgentKey, now: f64) -> &mut Agent {
        let (agent, schedule) = self.entry(key);
        schedule.sync_clock(agent, now);
        agent
    }

    /// An agent that is about to be changed, and so will think in the next tick.
    pub fn wake(&mut self, key: AgentKey, now: f64) -> &mut Agent {
        let (agent, schedule) = self.entry(key);
        schedule.wake(agent, now);
        agent
    }

    /// Wakes an agent, and hands it a message.
    pub fn deliver(&mut self, key: AgentKey, message: Message, now: f64) {
        self.has_delivered = true;
        inbox::receive(self.wake(key, now), message);
    }

    /// Whether any message has been delivered since the last call.
    pub fn take_has_delivered(&mut self) -> bool {
        std::mem::take(&mut self.has_delivered)
    }

    pub fn seed(&self, key: AgentKey) -> u64 {
        self.seeds[key]
    }

    pub fn key_of(&self, body: ObjectId) -> Option<AgentKey> {
        self.by_body.get(&body).copied()
    }

    pub fn of_body(&self, body: ObjectId) -> Option<&Agent> {
        self.get(self.key_of(body)?)
    }

    pub fn is_dead(&self, body: ObjectId) -> bool {
        !self.dead.is_empty() && self.dead.contains(&body)
    }

    pub fn body_classes(&self) -> &[BodyClass] {
        self.classes.listed()
    }

    pub fn max_sight_range(&self) -> f32 {
        self.max_sight_range
    }

    pub fn has_civilians(&self) -> bool {
        self.max_panic_range.is_some()
    }

    pub fn max_panic_range(&self) -> f32 {
        self.max_panic_range.unwrap_or(0.0)
    }

    pub fn max_hearing_sensitivity(&self) -> f32 {
        self.max_hearing_sensitivity
    }

    fn unregister_body(&mut self, key: AgentKey) {
        if let Some(class) = self.own_classes.remove(key) {
            self.classes.remove(class);
        }
        let config = self.agents[key].config();
        let Some(body) = config.body else { return };
        if config.is_dead {
            self.dead.remove(&body);
        }
        if self.by_body.get(&body) == Some(&key) {
            self.by_body.remove(&body);
        }
    }
}

impl std::ops::Index<AgentKey> for Agents {
    type Output = Agent;

    fn index(&self, key: AgentKey) -> &Agent {
        &self.agents[key]
    }
}

impl std::ops::IndexMut<AgentKey> for Agents {
    fn index_mut(&mut self, key: AgentKey) -> &mut Agent {
        &mut self.agents[key]
    }
}
