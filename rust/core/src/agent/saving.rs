//! Saves an agent, and restores a saved one under the configuration that the game has given it now.

use std::sync::Arc;

use super::config::AgentConfig;
use super::event::AgentSignal;
use super::smart_object::SmartObject;
use super::tasks::run_query::RunQuery;
use super::trees::TreeSlot;
use super::{Agent, decision, interaction, keys, posture, proxy, trees};
use crate::base::{ObjectId, fingerprint};
use crate::behavior::chart::Fact;
use crate::blackboard::{Blackboard, Key, Value};
use crate::locomotion::MoveResult;
use crate::locomotion::patrol::PatrolProgress;
use crate::save::{Persist, PersistInBrain, Reader, Writer, schema};

/// What has changed since a save, so that an agent could not carry on exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadMismatch {
    /// A tree that it was running, or its chart.
    Tree,
    /// Its patrol route.
    Route,
}

/// A saved agent that has been read, and has yet to be restored into a live one.
pub(crate) struct LoadedAgent<'a> {
    agent: Box<Agent>,
    built_in_keys: Vec<(usize, Value)>,
    record: &'a schema::Agent,
}

impl<'a> LoadedAgent<'a> {
    /// None if the record is damaged. `placeholder` stands in until the live agent's configuration is known.
    pub fn new(record: &'a schema::Agent, placeholder: AgentConfig, reader: &Reader) -> Option<Self> {
        let agent = Box::new(load_brain(&record.brain, placeholder, reader)?);
        Some(Self { agent, built_in_keys: Persist::load(&record.built_in_keys, reader)?, record })
    }
}

/// Lists every field of an agent once: those that have a field of the record to themselves, and the other components.
macro_rules! map_brain {
    (whole { $($whole:ident),+ } spread { $($spread:ident),+ }) => {
        fn save_brain(agent: &Agent, writer: &mut Writer) -> schema::Brain {
            let mut brain = schema::Brain { $($whole: agent.$whole.save(writer),)+ ..Default::default() };
            $(agent.$spread.save_into(&mut brain, writer);)+
            brain
        }

        fn load_brain(brain: &schema::Brain, config: AgentConfig, reader: &Reader) -> Option<Agent> {
            Some(Agent {
                config,
                $($whole: Persist::load(&brain.$whole, reader)?,)+
                $($spread: PersistInBrain::load_from(brain, reader)?,)+
                object_search: Default::default(),
                reported_activity: None,
                journal: None,
            })
        }
    };
}

map_brain! {
    whole { now, pose, random, vitals, awareness, memory, targeting, false_alarms, blackboard, stage, patrol, posture, engagement, duty, chores, interaction, social }
    spread { senses, machine, trees, locomotion, post, combat, holdings, queries, search, inbox, calls, outbox }
}

/// The agent's own part of its record.
pub(crate) fn save(agent: &Agent, writer: &mut Writer) -> schema::Agent {
    let mut copy = agent.clone();
    copy.queries.keep_only_tasks();
    let via = copy.locomotion.via_mut();
    let bends = agent.route().and_then(|route| route.find_bends(via));
    via.truncate(via.len() - bends.as_ref().map_or(0, |bends| bends.count as usize));
    let brain = save_brain(&copy, writer);
    // Only the built-in keys that a load could not derive are saved.
    copy.blackboard = Blackboard::default();
    keys::publish(&mut copy);
    let underived = Key::built_in().filter(|&key| agent.blackboard.get(key) != copy.blackboard.get(key));
    schema::Agent {
        built_in_keys: underived.map(|key| (key.slot() as u32, agent.blackboard.get(key).save(writer))).collect(),
        brain,
        state_name: agent.state_name().to_string(),
        route: route_fingerprint(agent),
        bends,
        has_own_stance: agent.combat.stance() != agent.config.style.stance,
        ..schema::Agent::default()
    }
}

/// Makes a live agent the saved one. It keeps its configuration, home, squad and switches, which its nodes give.
pub(crate) fn restore<'a>(
    agent: &mut Agent,
    loaded: LoadedAgent,
    find_object: impl Fn(ObjectId) -> Option<&'a Arc<SmartObject>>,
) -> Option<LoadMismatch> {
    let LoadedAgent { agent: saved, built_in_keys, record } = loaded;
    let old = std::mem::replace(agent, *saved);
    let (old_state, old_name, had_order) = (old.state(), old.state_name(), has_order(&old));
    let old_activity = old.activity();
    agent.config = old.config;
    agent.journal = old.journal;
    agent.senses.set_switches(old.senses.switches());
    let has_state = agent.machine.reattach(&agent.config.chart, &record.state_name);

    let saved_keys = std::mem::take(&mut agent.blackboard);
    agent.edit(|agent| {
        agent.post.choose(old.post.chosen());
        agent.combat.set_stance(if record.has_own_stance { agent.combat.stance() } else { agent.config.style.stance });
    });
    agent.blackboard.restore(saved_keys, built_in_keys, old.blackboard);
    agent.outbox.inherit_events(old.outbox);

    if let Some(object) = agent.interaction.object().and_then(&find_object) {
        agent.interaction.refresh(object);
    }
    agent.duty.reattach(|orders| Some(find_object(orders.alarm)?.alarm()?.phase(orders.phase).routes.clone()));
    let is_same_tree = reattach_trees(agent) && has_state;
    let is_same_route = reattach_route(agent, record);
    if had_order && !has_order(agent) {
        agent.emit(AgentSignal::MoveFinished(MoveResult::Cancelled));
    }
    proxy::emit_state_changes(agent, old_state, old_name != agent.state_name(), old.stage);
    posture::emit_changes(agent, old_activity);
    (!is_same_tree).then_some(LoadMismatch::Tree).or((!is_same_route).then_some(LoadMismatch::Route))
}

/// Has a restored agent ask its queries again, unless the simulation `has_job` for them.
pub(crate) fn restart_queries(agent: &mut Agent, has_job: impl Fn(u32) -> bool) {
    agent.queries.restart(has_job, &mut agent.outbox);
}

/// Takes a configuration that leaves a restored agent's behaviour as it is, and gives any other back.
pub(crate) fn swap_config(agent: &mut Agent, config: AgentConfig) -> Option<AgentConfig> {
    if agent.is_new() || !agent.config.behaves_like(&config) {
        return Some(config);
    }
    agent.config = config;
    None
}

fn has_order(agent: &Agent) -> bool {
    agent.locomotion.has_order() || agent.social().leader().is_some()
}

fn route_fingerprint(agent: &Agent) -> u32 {
    agent.route().map_or(0, |route| fingerprint(&(route.mode, &route.stops)))
}

/// Returns false if the route has changed, and then starts it again.
fn reattach_route(agent: &mut Agent, record: &schema::Agent) -> bool {
    let stops = agent.route().map_or(1, |route| route.stops.len());
    if record.route == route_fingerprint(agent) && agent.patrol.fits(stops) {
        if let Some((route, bends)) = agent.duty.route(&agent.config).zip(record.bends.as_ref()) {
            agent.locomotion.via_mut().extend(route.bends(bends));
        }
        return true;
    }
    agent.patrol = PatrolProgress::default();
    agent.machine.raise(Fact::RouteChanged);
    if agent.state().is_calm() {
        decision::restart_state(agent);
    }
    false
}

/// Gives each tree slot and each query its definition. Returns false if a tree that was running has changed.
fn reattach_trees(agent: &mut Agent) -> bool {
    let mut is_same = true;
    for slot in TreeSlot::ALL {
        let tree = trees::tree_in(agent, slot).cloned();
        is_same &= agent.trees.reattach(slot, tree.as_ref());
    }
    agent.queries.reattach(|number| {
        let mut tasks = TreeSlot::ALL.into_iter().flat_map(|slot| agent.trees.runner(slot).running_tasks::<RunQuery>());
        tasks.find(|&(_, awaited)| awaited == number).map(|(task, _)| task.query().clone())
    });
    if !is_same {
        // Its tasks cannot have their exits, and these are what they would have given up.
        agent.combat.abandon_tasks();
        agent.holdings.abandon_token();
        agent.search.leave();
        interaction::drop_use(agent);
        agent.locomotion.abandon_task_move();
        agent.patrol.leave_route();
        agent.trees.wake();
    }
    is_same
}
