//! One world's simulation, which steps all its agents in a batch. `pipeline.rs` lists the phases of a tick.

mod loading;
mod phases;
mod pipeline;
mod relocation;
mod restoring;
mod saving;

use std::collections::HashMap;

use glam::Vec3;
use loading::{Loading, Resumed};
use phases::PhaseStates;
pub use restoring::check_world;

use crate::agent::saving::LoadMismatch;
use crate::agent::smart_object::{ObjectState, SmartObject};
use crate::agent::social::{attitude, witnessing};
use crate::agent::{Agent, AgentConfig, Attitude, Event, Reservable, interaction, sensing};
use crate::base::{AgentKey, Name, ObjectId, Shift, TargetKey};
use crate::behavior::tree::Breakpoint;
use crate::config::{Relation, Rules};
use crate::coordination::Coordination;
pub use crate::coordination::is_within_reach;
use crate::knowledge::KnownCrime;
use crate::nav::passages::{Passage, PassageUse};
use crate::nav::{BodyClass, NavData, Navigation};
use crate::perception::{Crime, Evidence, Eye, Noise, Sighting, Target, Volume, Zone};
use crate::save::{Reader, Writer, schema};
use crate::search::AreaSearch;
use crate::world::{Agents, Crowd, EvidenceSet, Injuries, Injury, Lighting, Noises, SmartObjects, Targets};
pub use crate::world::{Budgets, Output, Work};
use crate::world_queries::WorldQueries;

/// The agents and targets of one world.
#[derive(Debug, Default)]
pub struct Simulation {
    budgets: Budgets,
    now: f64,
    tick_number: u64,
    /// In hours.
    time_of_day: f32,
    nav: Navigation,

    agents: Agents,
    crowd: Crowd,
    targets: Targets,
    lighting: Lighting,
    noises: Noises,
    injuries: Injuries,
    /// Those that have been reported since the last tick.
    crimes: Vec<Crime>,
    evidence: EvidenceSet,
    objects: SmartObjects,
    coordination: Coordination,

    phases: PhaseStates,
    loading: Loading,
}

/// Agents.
impl Simulation {
    /// Adds an agent. If it has never been simulated, `seed` starts its random stream.
    pub fn add_agent(&mut self, agent: impl Into<Box<Agent>>, seed: u64) -> AgentKey {
        self.agents.insert(agent.into(), seed, self.now)
    }

    /// Takes an agent out, with all its state. Its key must not be used again.
    pub fn remove_agent(&mut self, key: AgentKey) -> Box<Agent> {
        let agent = self.agent(key);
        if let Some(body) = agent.config().body.filter(|_| agent.is_down()) {
            self.set_evidence(body, None);
        }
        if let Some(object) = self.agents[key].interaction().object() {
            self.coordination.objects.review(object);
            self.agents[key].edit(interaction::cancel);
        }
        self.crowd.remove(key);
        let agent = self.agents.remove(key);
        self.forget_keys_if_empty();
        agent
    }

    /// Reads an agent.
    pub fn agent(&mut self, key: AgentKey) -> &Agent {
        self.agents.synced(key, self.now)
    }

    /// Changes an agent, which then thinks in the next tick.
    pub fn edit<R>(&mut self, key: AgentKey, change: impl FnOnce(&mut Agent) -> R) -> R {
        let agent = self.agents.wake(key, self.now);
        sensing::wake(agent);
        let result = agent.edit(change);
        self.coordination.shared_keys.serve(key, &mut self.agents, self.now);
        result
    }

    /// Takes the oldest event that an agent has waiting.
    pub fn next_event(&mut self, key: AgentKey) -> Option<Event> {
        self.agents[key].next_event()
    }

    /// Applies what the game has configured for an agent, and stops or starts its clock.
    pub fn configure(&mut self, key: AgentKey, config: AgentConfig, is_paused: bool) {
        let (was_down, was_held) = (self.agent(key).is_down(), self.agents[key].config().is_held);
        // A body that has been picked up or put down can be found afresh.
        if let Some(body) = config.body.filter(|_| was_down && was_held != config.is_held) {
            self.set_evidence(body, None);
        }
        self.agents.register(key, &config);
        let (agent, schedule) = self.agents.entry(key);
        schedule.set_paused(is_paused, agent, self.now);
        self.edit(key, |agent| agent.configure(config));
        if is_paused && self.agents[key].interaction().object().is_some() {
            self.coordination.objects.note_pause(key);
        }
        if was_down || self.agents[key].is_down() {
            self.evidence.update_body(&self.agents[key], self.now);
        }
    }

    /// The nodes whose starts are reported, while journals are kept.
    pub fn set_breakpoints(&mut self, breakpoints: &std::sync::Arc<[Breakpoint]>) {
        self.agents.set_breakpoints(breakpoints);
    }

    /// Has every agent keep a journal, or stop.
    pub fn keep_journals(&mut self, keeps: bool) {
        self.agents.keep_journals(keeps);
    }

    /// Whether no agent's clock runs.
    pub fn is_everyone_paused(&self) -> bool {
        self.agents.running().next().is_none()
    }

    /// Whether it has no agents and no targets.
    pub fn is_empty(&self) -> bool {
        self.agents.len() == 0 && self.targets.is_empty()
    }

    /// A level that is restarted may replace the old one within a tick, and must not inherit its keys.
    fn forget_keys_if_empty(&mut self) {
        if self.is_empty() {
            self.coordination.shared_keys.clear();
        }
    }
}

/// The rest of the world.
impl Simulation {
    /// Sets the limits on each tick.
    pub fn set_budgets(&mut self, budgets: Budgets) {
        self.budgets = budgets;
    }

    /// Adds a target.
    pub fn add_target(&mut self, target: Target) -> TargetKey {
        self.targets.forbid_sleep(&mut self.agents, self.now);
        self.targets.insert(target)
    }

    /// Takes a target out. Every agent forgets it.
    pub fn remove_target(&mut self, key: TargetKey) {
        let Some(body) = self.targets.remove(key) else { return };
        self.agents.for_each_mut(|agent, schedule| {
            if sensing::knows_of(agent, body) {
                schedule.wake(agent, self.now);
                agent.forget(body);
            }
        });
        self.forget_keys_if_empty();
    }

    /// Makes a noise, which is heard in the next tick.
    pub fn report_noise(&mut self, noise: Noise) {
        self.noises.add(noise);
    }

    /// Says that a target or an agent's body has been hurt at a place, which others may see or hear in the next tick.
    /// `loudness` multiplies the radius of its noise.
    pub fn report_injury(&mut self, victim: ObjectId, position: Vec3, loudness: f32) {
        let shape =
            self.target(victim).map(|it| it.shape).or_else(|| Some(self.agents.of_body(victim)?.config().shape));
        if let Some((shape, faction)) = shape.zip(self.faction_of(victim).cloned()) {
            self.injuries.add(Injury { victim, faction, position, chest: shape.chest(), loudness });
        }
    }

    /// Shows a crime to all who perceive its culprit in the next tick.
    pub fn report_crime(&mut self, crime: Crime) {
        if !self.crimes.contains(&crime) {
            self.crimes.push(crime);
        }
    }

    /// Has every agent and alarm forget a target and its crimes.
    pub fn pardon(&mut self, body: ObjectId) {
        self.crimes.retain(|crime| crime.culprit != body);
        self.coordination.objects.pardon(body);
        self.agents.for_each_mut(|agent, schedule| {
            if sensing::knows_of(agent, body) || agent.social().crimes().of(body).next().is_some() {
                schedule.wake(agent, self.now);
                witnessing::pardon(agent, Some(body));
                agent.forget(body);
            }
        });
    }

    /// Adds a zone, changes it, or with none removes it.
    pub fn set_zone(&mut self, id: ObjectId, zone: Option<Zone>) {
        self.targets.set_zone(id, zone);
    }

    /// Adds evidence or changes it. With none it is removed, and can then be noticed afresh.
    pub fn set_evidence(&mut self, id: ObjectId, evidence: Option<Evidence>) {
        if let Some(restorer) = self.objects.restorer_of(id) {
            self.coordination.objects.review(restorer.object.id);
        }
        self.evidence.set(id, evidence, self.now);
    }

    /// Adds a smart object, changes it, or with none removes it. Its users are the simulation's, unless it is a proxy.
    pub fn set_object(&mut self, id: ObjectId, object: Option<(SmartObject, ObjectState)>) {
        self.coordination.objects.set(id, object, &mut self.objects);
    }

    /// Every smart object, with its state and the number of agents that hold it.
    pub fn objects(&self) -> impl Iterator<Item = (&SmartObject, &ObjectState, usize)> {
        self.objects.iter().map(|entry| {
            let holders = self.coordination.reservations.holders_now(Reservable::Object(entry.object.id), &self.agents);
            (&*entry.object, &entry.state, holders.count())
        })
    }

    /// Sets the time that routines go by, in hours.
    pub fn set_time_of_day(&mut self, hours: f32) {
        self.time_of_day = hours.rem_euclid(crate::agent::routine::HOURS);
    }

    /// Adds smoke, leaves or a place with its own light, changes it, or with none removes it.
    pub fn set_volume(&mut self, id: ObjectId, volume: Option<Volume>) {
        self.lighting.set_volume(id, volume);
    }

    /// Adds a door, a ladder or a lift, changes it, or with none removes it.
    pub fn set_passage(&mut self, id: ObjectId, passage: Option<Passage>) {
        phases::navigation::set_passage(
            &mut self.phases.navigation,
            &mut self.nav,
            &mut self.evidence,
            (id, passage),
            self.now,
        );
    }

    /// Says what a guard that another peer simulates wants of a passage. It holds for the next step.
    pub fn use_passage(&mut self, key: AgentKey, passage: ObjectId, usage: PassageUse) {
        self.phases.remote_uses.insert((key, passage), usage);
    }

    /// The meshes, passages and obstacles, as at the last step.
    pub fn navigation(&self) -> &Navigation {
        &self.nav
    }

    /// The classes of body that need a mesh, narrowest first.
    pub fn body_classes(&self) -> Vec<BodyClass> {
        self.agents.body_classes().to_vec()
    }

    /// Moves posts, memories, paths and searches along with the parts of the level that they are on.
    pub fn shift(&mut self, shift: &Shift) {
        if shift.is_empty() {
            return;
        }
        self.agents.for_each_mut(|agent, _| crate::agent::shifting::shift(agent, shift));
        self.targets.update(|_, target| target.shift(shift));
        self.crowd.shift(shift);
        self.noises.shift(shift);
        self.injuries.shift(shift);
        self.objects.shift(shift);
        self.coordination.searches.shift(shift);
        self.coordination.reservations.shift(shift);
        self.coordination.social.forget_places();
        self.nav.obstacles.shift(shift);
    }

    /// The target that a body is.
    pub fn target(&self, body: ObjectId) -> Option<&Target> {
        self.targets.of_body(body)
    }

    /// The targets near a place that a faction's projectile may hurt: the one that it was fired at, and hostile ones.
    /// Each comes with its chest.
    pub fn victims_near(
        &self,
        place: Vec3,
        radius: f32,
        (faction, aimed_at): (&str, Option<ObjectId>),
        rules: &Rules,
    ) -> Vec<(ObjectId, Vec3)> {
        let mut victims = Vec::new();
        for (_, target) in self.targets.iter() {
            let size = target.shape.radius + target.shape.overhang + target.shape.height + target.shape.sole.abs();
            if target.position().distance(place) <= radius + size
                && (aimed_at == Some(target.id)
                    || (!target.is_down() && rules.relation(faction, target.faction()) == Relation::Hostile))
            {
                victims.push((target.id, target.centre()));
            }
        }
        victims
    }

    /// The faction of a body that is a target or an agent.
    pub fn faction_of(&self, body: ObjectId) -> Option<&Name> {
        self.targets.faction_of(body, &self.agents)
    }

    /// Why an agent does or does not see a body.
    pub fn explain(&self, key: AgentKey, body: ObjectId, rules: &Rules) -> Sighting {
        let both = self.agents.get(key).zip(self.target(body));
        both.map(|(agent, target)| sensing::explain(agent, target, rules, self.lighting.volumes())).unwrap_or_default()
    }

    /// A test of whether an agent would see a point from some eye, given the light there, with nothing solid in the way.
    pub fn view_from(&self, key: AgentKey, eye: Eye) -> impl Fn(Vec3, f32) -> bool {
        let view = self.agents.get(key).and_then(|agent| sensing::view(agent, eye));
        move |point, light| {
            let clarity = || self.lighting.volumes().clarity(eye.position, point);
            view.as_ref().is_some_and(|view| view.notices(point, light, clarity))
        }
    }

    /// The light on a point of a body, from the scene or from a volume. None until the lamps are known.
    pub fn light_at(&self, body: Option<ObjectId>, point: Vec3, world: &mut dyn WorldQueries) -> Option<f32> {
        self.lighting.light_at(body, point, world, &mut 0)
    }

    /// What an agent makes of a body, if that is a target.
    pub fn attitude(&self, key: AgentKey, body: ObjectId, rules: &Rules) -> Option<Attitude> {
        Some(attitude(self.agents.get(key)?, self.target(body)?, rules))
    }

    /// The crime that an agent holds against a target in the disguise that it wears, or else against that disguise.
    pub fn crime_against(&self, key: AgentKey, body: ObjectId) -> Option<&KnownCrime> {
        let (crimes, disguise) = (self.agents.get(key)?.social().crimes(), &self.target(body)?.config.disguise);
        crimes.find(Some(body), disguise).or_else(|| crimes.find(None, disguise))
    }

    /// Every zone that is enabled, the smallest first.
    pub fn zones(&self) -> impl Iterator<Item = ObjectId> {
        self.targets.zones().ids()
    }

    /// Every target.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.targets.iter().map(|(_, target)| target)
    }

    /// Each body that is aware of a target, with its meter for that target.
    pub fn observers(&self, target: ObjectId) -> impl Iterator<Item = (ObjectId, f32)> {
        let levels = self
            .agents
            .iter()
            .filter_map(move |(_, it)| Some((it.config().body?, it.awareness().awareness_of(target))));
        levels.filter(|&(_, level)| level > 0.0)
    }

    /// The map of the search that an agent is in: each place, and the probability that the target is there.
    pub fn search_map(&self, key: AgentKey) -> impl Iterator<Item = (Vec3, f32)> {
        let search = self.agents[key].search().id().and_then(|id| self.coordination.searches.get(id));
        search.into_iter().flat_map(|AreaSearch { map, .. }| {
            let hidden = |index| map.hideouts.iter().filter(move |it| it.cell == index).map(|it| it.chance);
            map.cells
                .iter()
                .enumerate()
                .map(move |(index, cell)| (cell.position, hidden(index).fold(map.chance(index), |a, b| a + b)))
        })
    }
}

/// Time, saving and loading.
impl Simulation {
    /// Simulates `delta` seconds. With none, it only lists the agents that have events waiting.
    pub fn step(
        &mut self,
        delta: f64,
        rules: &Rules,
        nav: &NavData,
        world: &mut dyn WorldQueries,
        output: &mut Output,
    ) {
        output.clear();
        if delta <= 0.0 {
            output.with_events.extend(self.agents.iter().filter(|(_, agent)| agent.has_events()).map(|(key, _)| key));
            return;
        }
        self.now += delta;
        self.tick_number += 1;
        pipeline::run(self, delta as f32, rules, nav, world, output);
    }

    /// Saves these agents, which must be in the order of their keys, with all that they share.
    pub fn save(&self, keys: &[AgentKey], writer: &mut Writer) -> schema::World {
        debug_assert!(keys.is_sorted());
        saving::save(self, keys, writer)
    }

    /// Restores each agent of a checked save into the live agent that `keys` has for it, if any.
    /// `is_in_branch` says whether an object is under the node that is being loaded.
    ///
    /// For the same results as if the game had never stopped, the keys must be in order, and no other agent may
    /// have any behaviour. The agents wait until [`Self::resume`] finds their level ready.
    pub fn restore(
        &mut self,
        saved: &schema::World,
        reader: &mut Reader,
        keys: &[Option<AgentKey>],
        is_in_branch: &dyn Fn(ObjectId) -> bool,
    ) -> HashMap<AgentKey, LoadMismatch> {
        restoring::restore(self, saved, reader, keys, is_in_branch)
    }

    /// Lets loaded agents go on once their level is ready. Call it before each step of `delta` seconds.
    /// `has_colliders` is false in the first ticks of a new world.
    pub fn resume(&mut self, delta: f64, nav: &NavData, has_colliders: bool, world: &mut dyn WorldQueries) -> Resumed {
        loading::resume(self, delta, nav, has_colliders, world)
    }

    /// A level that is loading configures its agents several times, which need not disturb one that is waiting for it.
    /// Gives the configuration back if it must go through [`Self::configure`].
    pub fn configure_quietly(&mut self, key: AgentKey, config: AgentConfig, is_paused: bool) -> Option<AgentConfig> {
        let (agent, schedule) = self.agents.entry(key);
        if schedule.is_held_with(is_paused) { crate::agent::saving::swap_config(agent, config) } else { Some(config) }
    }
}
