//! Settles who uses each smart object, and carries out what a use does. An object that nobody wants is never looked at.

mod alarms;
mod choice;
mod claims;
mod hiding;
mod place;
mod relief;
mod uses;

use std::collections::{BTreeSet, HashSet, VecDeque};

use alarms::Alarms;
use hiding::Witnesses;
pub use place::is_within_reach;

use super::Reservations;
use crate::agent::inbox::{Message, ObjectMessage};
use crate::agent::outbox::ObjectRequest;
use crate::agent::smart_object::{ObjectState, SmartObject};
use crate::agent::{Reservable, UseStage};
use crate::base::{AgentKey, Name, ObjectId};
use crate::nav::mesh::MeshScratch;
use crate::save::{Persist, Reader, Writer, schema};
use crate::world::{Agents, Crowd, EvidenceSet, SmartObjects, Targets, Tick};
use crate::world_queries::WorldQueries;

/// Finding where to stand costs about as much as this many paths.
const PATHS_PER_PLACE: u32 = 8;

/// The parts of a world that a use may concern.
pub(crate) struct ObjectScene<'a> {
    pub tick: &'a Tick<'a>,
    pub objects: &'a mut SmartObjects,
    pub reservations: &'a mut Reservations,
    pub agents: &'a mut Agents,
    pub crowd: &'a mut Crowd,
    pub targets: &'a Targets,
    pub evidence: &'a mut EvidenceSet,
    pub world: &'a mut dyn WorldQueries,
}

impl ObjectScene<'_> {
    fn tell(&mut self, key: AgentKey, message: ObjectMessage) {
        self.agents.deliver(key, Message::Object(message), self.tick.now);
    }
}

#[derive(Debug, Default)]
pub(crate) struct ObjectUses {
    /// This tick's requests, other than claims and searches.
    requests: Vec<(AgentKey, ObjectRequest)>,
    /// The agents that wait for the answer to a claim or a search, in order.
    claimants: VecDeque<AgentKey>,
    /// The objects whose holders or settings may have changed.
    unsettled: BTreeSet<ObjectId>,
    /// The agents that were paused while they held an object.
    paused: Vec<AgentKey>,
    alarms: Alarms,
    witnesses: Witnesses,
    search: ObjectSearches,
}

/// What finding objects keeps between ticks.
#[derive(Debug, Default)]
struct ObjectSearches {
    scratch: MeshScratch,
    /// How many more places may be looked for in this tick.
    places_left: u32,
    /// The tags that have been found missing, and when each first was, until the developer is told.
    missing_tags: Vec<(Name, Option<f64>)>,
}

impl ObjectUses {
    pub(super) fn take_request(&mut self, key: AgentKey, request: ObjectRequest) {
        match request {
            ObjectRequest::Claim | ObjectRequest::Find if self.claimants.contains(&key) => {}
            ObjectRequest::Claim | ObjectRequest::Find => self.claimants.push_back(key),
            ObjectRequest::Update(object) => self.review(object),
            _ => self.requests.push((key, request)),
        }
    }

    /// Has the next tick look at an object's holders again.
    pub fn review(&mut self, object: ObjectId) {
        self.unsettled.insert(object);
    }

    /// Adds an object, changes it, or with none removes it.
    pub fn set(&mut self, id: ObjectId, new: Option<(SmartObject, ObjectState)>, objects: &mut SmartObjects) {
        let (old, nothing) = (objects.get(id), ObjectState::default());
        let [before, after] =
            [old.map(|old| &old.state), new.as_ref().map(|new| &new.1)].map(|it| it.unwrap_or(&nothing));
        self.witnesses.note_entries(id, before, after);
        if old.is_some_and(|old| old.object.alarm().is_some())
            || new.as_ref().is_some_and(|new| new.0.alarm().is_some())
        {
            self.alarms.note_edit(id, before.alarm != after.alarm);
        }
        if old.is_some() || !after.users.is_empty() {
            self.review(id);
        }
        match new {
            Some((object, state)) => objects.insert(object, state),
            None => objects.remove(id),
        }
    }

    /// A pooled agent is paused, and gives up its object once anyone else runs. A paused game changes nothing.
    pub fn note_pause(&mut self, key: AgentKey) {
        if !self.paused.contains(&key) {
            self.paused.push(key);
        }
    }

    /// Tells agents of those whom they have seen get into hiding places.
    pub fn watch_hiding_places(&mut self, objects: &SmartObjects, agents: &mut Agents, now: f64) {
        self.witnesses.update(objects, agents, now);
    }

    /// Has the alarms forget a culprit's crimes.
    pub fn pardon(&mut self, culprit: ObjectId) {
        self.alarms.pardon(culprit);
    }

    /// Whether a body is in a hiding place, and nobody is left who saw it get in.
    pub fn is_hidden(&self, body: ObjectId, objects: &SmartObjects) -> bool {
        objects.hides(body) && !self.witnesses.have_seen(body)
    }

    /// Serves the requests. `time_of_day` is in hours.
    pub fn run(&mut self, scene: &mut ObjectScene, time_of_day: f32) {
        self.release_paused(scene);
        for (key, request) in self.requests.drain(..) {
            match request {
                ObjectRequest::Report => self.alarms.take_report(key, scene),
                ObjectRequest::FindRelief => relief::introduce(key, scene),
                ObjectRequest::CheckRelief => relief::check(key, time_of_day, scene),
                ObjectRequest::Claim | ObjectRequest::Find | ObjectRequest::Update(_) => {}
            }
        }
        while let Some(object) = self.unsettled.pop_first() {
            uses::settle(object, &mut self.alarms, scene);
        }
        self.search.places_left = scene.tick.budgets.paths.div_ceil(PATHS_PER_PLACE);
        for _ in 0..self.claimants.len() {
            let Some(key) = self.claimants.pop_front_if(|_| self.search.places_left > 0) else { break };
            if !claims::serve(key, &mut self.search, scene) {
                self.claimants.push_back(key);
            }
        }
        hiding::release_the_departed(scene);
        self.alarms.run(scene);
    }

    fn release_paused(&mut self, scene: &mut ObjectScene) {
        if self.paused.is_empty() || scene.agents.running().next().is_none() {
            return;
        }
        for key in self.paused.drain(..) {
            if let Some(object) = scene.agents.get(key).and_then(|agent| agent.interaction().object())
                && scene.agents.schedule(key).is_paused_by_game()
            {
                scene.tell(key, ObjectMessage::Revoked);
                self.unsettled.insert(object);
            }
        }
    }

    pub(super) fn retain_agents(&mut self, is_kept: impl Fn(AgentKey) -> bool) {
        self.claimants.retain(|&key| is_kept(key));
    }

    pub(super) fn save_into(&self, saved: &mut schema::World, has: impl Fn(AgentKey) -> bool, writer: &mut Writer) {
        saved.claimants = self.claimants.iter().filter(|&&key| has(key)).map(|key| key.save(writer)).collect();
        self.alarms.save_into(saved, writer);
    }

    pub(super) fn load(saved: &schema::World, reader: &Reader) -> Option<Self> {
        Some(Self {
            claimants: Vec::load(&saved.claimants, reader)?.into(),
            alarms: Alarms::load(saved, reader)?,
            ..Self::default()
        })
    }

    /// Takes up what the restored agents hold, want and have seen. Whoever holds an object now keeps it from them.
    pub(super) fn merge(
        &mut self,
        loaded: Self,
        restored: &HashSet<AgentKey>,
        objects: &SmartObjects,
        reservations: &mut Reservations,
        agents: &Agents,
    ) {
        self.claimants.extend(loaded.claimants);
        self.unsettled
            .extend(objects.iter().filter(|entry| !entry.state.users.is_empty()).map(|entry| entry.object.id));
        self.alarms
            .merge(loaded.alarms, objects, |body| agents.key_of(body).is_some_and(|key| !restored.contains(&key)));
        self.witnesses.note_load(objects, agents);
        for (key, agent) in agents.iter().filter(|(key, _)| restored.contains(key)) {
            if agent.interaction().stage() == UseStage::Asking {
                self.take_request(key, ObjectRequest::Claim);
            }
            if let Some(object) = agent.interaction().object() {
                reservations.take(Reservable::Object(object), key, agents);
                self.review(object);
                self.note_pause(key);
            }
        }
    }
}
