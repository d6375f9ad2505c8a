//! Puts saved actors back into a simulation, and leaves the other actors as they are.

use std::collections::{HashMap, HashSet};

use glam::Vec3;

use super::schedule::Schedule;
use super::squads::SharedValue;
use super::{ActorKey, Simulation, fights, hearing, teamwork};
use crate::actor::{Actor, LoadMismatch, LoadedActor};
use crate::avoidance::Neighbour;
use crate::blackboard::{Key, Value};
use crate::event::Part;
use crate::navmesh::FanMemo;
use crate::perception::{Noise, Stride};
use crate::query::Job;
use crate::save::{Persist, Reader, schema};
use crate::search::Search;
use crate::{Name, ObjectId};

/// A clock beyond this has lost the precision of a tick.
const MAX_TIME: f64 = 1e12;

type SharedKeys = Vec<((Option<Name>, Key), SharedValue)>;

/// A saved world in the simulation's own types. It is read whole before anything changes.
struct LoadedWorld<'a> {
    actors: Vec<(LoadedActor<'a>, Schedule, Neighbour)>,
    strides: Vec<(ObjectId, Stride)>,
    shared_keys: SharedKeys,
    tokens: Vec<(ObjectId, fights::Turns)>,
    claims: Vec<(ActorKey, Vec3)>,
    noises: Vec<Noise>,
    listeners: Vec<hearing::Listener>,
    searches: Vec<Search>,
    applicants: Vec<(ActorKey, f64)>,
    checkers: Vec<ActorKey>,
    remarks: Vec<teamwork::Remark>,
    jobs: Vec<(ActorKey, u32, Option<Job>)>,
    fans: [FanMemo; 2],
}

impl<'a> LoadedWorld<'a> {
    fn new(saved: &'a schema::World, reader: &Reader) -> Option<Self> {
        let actor = |agent: &'a schema::Agent| {
            let schedule = Schedule::load(&agent.schedule, reader)?;
            Some((LoadedActor::new(agent, reader)?, schedule, Neighbour::load(&agent.crowd_body, reader)?))
        };
        let shared_key = |key: &schema::SharedKey| {
            let name = (Persist::load(&key.squad, reader)?, Key::load(&key.name, reader)?);
            Some((name, SharedValue { value: Value::load(&key.value, reader)?, written_at: key.written_at }))
        };
        let job = |(key, number, job): &_| Some((ActorKey::load(key, reader)?, *number, Persist::load(job, reader)?));
        Some(Self {
            actors: saved.agents.iter().map(actor).collect::<Option<_>>()?,
            strides: Persist::load(&saved.targets, reader)?,
            shared_keys: saved.shared_keys.iter().map(shared_key).collect::<Option<_>>()?,
            tokens: Persist::load(&saved.tokens, reader)?,
            claims: Persist::load(&saved.claims, reader)?,
            noises: Persist::load(&saved.noises, reader)?,
            listeners: Persist::load(&saved.listeners, reader)?,
            searches: Persist::load(&saved.searches, reader)?,
            applicants: Persist::load(&saved.applicants, reader)?,
            checkers: Persist::load(&saved.checkers, reader)?,
            remarks: Persist::load(&saved.barks, reader)?,
            jobs: saved.jobs.iter().map(job).collect::<Option<_>>()?,
            fans: Persist::load(&saved.path_searches, reader)?,
        })
    }
}

/// Whether a saved world's parts agree with each other, so that [`Simulation::restore`] will take it.
pub fn check_world(saved: &schema::World, reader: &Reader) -> bool {
    let times = saved.agents.iter().flat_map(|agent| [agent.brain.now, agent.schedule.epoch]);
    times.chain([saved.now]).all(|time| time.abs() < MAX_TIME)
        && saved.tick < 1 << 60
        && LoadedWorld::new(saved, reader).is_some()
}

/// Whether an actor has more than health, and so would notice a load that is not its own.
pub(super) fn has_behaviour(actor: &Actor) -> bool {
    let parts = [Part::Perception, Part::Alert, Part::Memory, Part::StateMachine, Part::Blackboard, Part::TreeRunner];
    parts.into_iter().any(|part| actor.setup().parts.runs(part))
}

impl Simulation {
    /// Restores each agent of a checked save into the actor that `keys` has for it, if any.
    /// `is_in_branch` says whether an object is under the node that is being loaded.
    ///
    /// For the same results as if the game had never stopped, the keys must be in order, and no other actor may
    /// have any behaviour. The actors wait until [`Self::resume`] finds their level ready.
    pub fn restore(
        &mut self,
        saved: &schema::World,
        reader: &mut Reader,
        keys: &[Option<ActorKey>],
        is_in_branch: &dyn Fn(ObjectId) -> bool,
    ) -> HashMap<ActorKey, LoadMismatch> {
        let restored: HashSet<_> = keys.iter().flatten().copied().collect();
        let others = self.actors.iter().filter(|(key, actor)| !restored.contains(key) && has_behaviour(actor));
        let is_whole = others.clone().next().is_none();
        let outsiders = others.filter(|(_, actor)| !actor.setup().body.is_some_and(is_in_branch));
        let outsiders: Vec<_> = outsiders.map(|(key, _)| key).collect();

        reader.agents = saved.agents.iter().zip(keys).filter_map(|(agent, key)| Some((agent.id, (*key)?))).collect();
        reader.time_offset = if is_whole { 0.0 } else { self.now - saved.now };
        reader.search_offset = if is_whole { 0 } else { self.last_search };
        let Some(mut world) = LoadedWorld::new(saved, reader) else { return HashMap::new() };

        self.leave_groups(&restored);
        if is_whole {
            self.set_clock(saved);
            self.tokens = std::mem::take(&mut world.tokens).into_iter().collect();
            self.loading.path_state = Some((world.fans.clone(), saved.tick_length));
        }
        self.last_search = self.last_search.max(saved.last_search.wrapping_add(reader.search_offset));
        let mut mismatches = HashMap::new();
        for ((actor, agent), key) in std::mem::take(&mut world.actors).into_iter().zip(&saved.agents).zip(keys) {
            let Some(key) = *key else { continue };
            mismatches.extend(self.restore_actor(key, actor, is_whole).map(|mismatch| (key, mismatch)));
            self.await_level(key, agent.navigation.clone());
        }

        // What lies outside the branch belongs to the actors there, if there are any.
        let is_ours = |object| outsiders.is_empty() || is_in_branch(object);
        for &(id, stride) in world.strides.iter().filter(|(id, _)| is_ours(*id)) {
            if let Some(&target) = self.target_keys.get(&id) {
                self.targets[target].stride = stride;
            }
        }
        for evidence in &saved.evidence {
            let id = ObjectId::load(&evidence.id, reader).filter(|&id| is_ours(id));
            if let Some(clue) = self.clues.iter_mut().find(|clue| Some(clue.id) == id) {
                clue.restore(evidence, reader);
            }
        }
        if outsiders.is_empty() {
            self.noises = std::mem::take(&mut world.noises);
        }
        self.restore_shared_keys(std::mem::take(&mut world.shared_keys), &restored, &outsiders);
        self.join_groups(world, &restored, reader.time_offset);
        mismatches
    }

    fn set_clock(&mut self, saved: &schema::World) {
        let leap = saved.now - self.now;
        self.now = saved.now;
        self.tick = saved.tick;
        self.no_dozing_until = saved.no_dozing_until;
        for schedule in self.schedules.values_mut() {
            schedule.postpone(leap);
        }
        for clue in &mut self.clues {
            clue.due += leap;
        }
    }

    fn restore_actor(
        &mut self,
        key: ActorKey,
        (loaded, saved, body): (LoadedActor, Schedule, Neighbour),
        is_whole: bool,
    ) -> Option<LoadMismatch> {
        let (actor, schedule) = (&mut self.actors[key], &mut self.schedules[key]);
        let mismatch = actor.restore(loaded);
        saved.wind(actor, self.now);
        // The phase is also its number in a queue, which must differ from the other actors'.
        let phase = if is_whole { saved.phase } else { schedule.phase };
        *schedule = Schedule { paused: schedule.is_paused_by_game(), is_driven: actor.is_driven(), phase, ..saved };
        if saved.paused {
            schedule.epoch = self.now - actor.now;
        }
        if mismatch.is_some() || !is_whole {
            schedule.stir(actor, self.now);
        }
        self.crowd.place(key, body);
        mismatch
    }

    /// Takes these actors, and any that are gone, out of what they were sharing.
    fn leave_groups(&mut self, restored: &HashSet<ActorKey>) {
        let stays = |key: ActorKey| !restored.contains(&key) && self.actors.contains_key(key);
        self.searches.retain_mut(|search| {
            search.members.retain(|member| stays(member.key));
            !search.members.is_empty()
        });
        for turns in self.tokens.values_mut() {
            turns.retain(stays);
        }
        self.claims.retain(|&(key, _)| stays(key));
        self.listeners.retain(|listener| stays(listener.key));
        self.applicants.retain(|&(key, _)| stays(key));
        self.checkers.retain(|&key| stays(key));
        self.remarks.retain(|remark| stays(remark.speaker));
        self.scratch.jobs.queue.retain(|&(key, ..)| stays(key));
    }

    fn join_groups(&mut self, world: LoadedWorld, restored: &HashSet<ActorKey>, time_offset: f64) {
        let has = |key: &ActorKey| restored.contains(key);
        for mut search in world.searches {
            search.members.retain(|member| has(&member.key));
            self.searches.push(search);
        }
        self.claims.extend(world.claims.into_iter().filter(|(key, _)| has(key)));
        self.listeners.extend(world.listeners.into_iter().filter(|listener| has(&listener.key)));
        let applicants = world.applicants.into_iter().filter(|(key, _)| has(key));
        self.applicants.extend(applicants.map(|(key, due)| (key, due + time_offset)));
        self.checkers.extend(world.checkers.into_iter().filter(has));
        self.remarks.extend(world.remarks.into_iter().filter(|remark| has(&remark.speaker)));

        let queue = &mut self.scratch.jobs.queue;
        for (key, number, mut job) in world.jobs.into_iter().filter(|(key, ..)| has(key)) {
            let query =
                self.actors[key].inquiry(number).filter(|it| it.is_being_answered()).and_then(|it| it.query.clone());
            if query.is_some_and(|query| job.as_mut().is_none_or(|job| job.reattach(query))) {
                queue.push_back((key, number, job));
            }
        }
        for &key in restored {
            self.actors[key].restart_inquiries(|number| queue.iter().any(|job| (job.0, job.1) == (key, number)));
        }
    }

    /// A key that is shared with actors outside the branch keeps the later of its two values.
    fn restore_shared_keys(&mut self, saved: SharedKeys, restored: &HashSet<ActorKey>, outsiders: &[ActorKey]) {
        self.squads.retain(|(squad, key), _| {
            let shares = |member: &ActorKey| self.actors[*member].blackboard.shares(squad, *key);
            !outsiders.is_empty() && (outsiders.iter().any(shares) || !restored.iter().any(shares))
        });
        for (name, shared) in saved {
            if self.squads.get(&name).is_none_or(|live| live.written_at < shared.written_at) {
                self.squads.insert(name, shared);
            }
        }
        // The first to join a key that has no value gives it one, so the restored actors go first.
        let mut members: Vec<_> = self.actors.keys().collect();
        members.sort_by_key(|key| !restored.contains(key));
        for key in members {
            let blackboard = &mut self.actors[key].blackboard;
            let clock = blackboard.clock;
            blackboard.set_squad(blackboard.squad.clone());
            self.share_keys(key);
            if self.actors[key].blackboard.clock != clock {
                self.schedules[key].stir(&mut self.actors[key], self.now);
            }
        }
    }
}
