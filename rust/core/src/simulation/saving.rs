//! Takes some actors out of a simulation as data, with all that they share, and puts them back.

use std::collections::HashMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::schedule::{Member, Schedule};
use super::{ActorKey, Simulation, clues, fights, hearing, teamwork};
use crate::actor::{Actor, Life, Misfit, Setup};
use crate::blackboard::{Key, Value};
use crate::movement::{Map, Terrain};
use crate::navmesh::FanMemo;
use crate::perception::{Noise, Stride};
use crate::query::Job;
use crate::search::Search;
use crate::{Name, ObjectId};

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Saved {
    key: ActorKey,
    life: Life,
    schedule: Schedule,
    member: Option<Member>,
}

/// The ground as it was at a save.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Ground {
    revision: u32,
    mesh: u32,
    /// For each actor, its waypoint network.
    networks: Vec<(ActorKey, u32)>,
    fans: [FanMemo; 2],
    /// The length of the tick that bodies were coasting on.
    delta: Option<f32>,
}

/// Some actors of one simulation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    now: f64,
    tick: u64,
    no_dozing_until: f64,
    ground: Ground,
    actors: Vec<Saved>,
    strides: Vec<(ObjectId, Stride)>,
    squads: Vec<((Option<Name>, Key), Value)>,
    tokens: Vec<(ObjectId, fights::Turns)>,
    claims: Vec<(ActorKey, Vec3)>,
    noises: Vec<Noise>,
    listeners: Vec<hearing::Listener>,
    clues: Vec<clues::Clue>,
    searches: Vec<Search>,
    last_search: u32,
    applicants: Vec<(ActorKey, f64)>,
    checkers: Vec<ActorKey>,
    remarks: Vec<teamwork::Remark>,
    jobs: Vec<(ActorKey, u32, Option<Job>)>,
}

impl Snapshot {
    /// How many actors it has.
    pub fn count(&self) -> usize {
        self.actors.len()
    }

    /// Whether its parts agree with each other, so that it is safe to restore.
    pub fn is_sound(&self) -> bool {
        let is_time = |time: f64| time.abs() < 1e12;
        is_time(self.now)
            && self.tick < 1 << 60
            && self.actors.iter().all(|saved| is_time(saved.life.actor().now) && is_time(saved.schedule.epoch))
            && self.searches.iter().all(Search::is_sound)
    }
}

/// Keeps the items whose actors are still there, under their new keys.
fn rekeyed<T>(
    items: Vec<T>,
    keys: &HashMap<ActorKey, ActorKey>,
    key: fn(&mut T) -> &mut ActorKey,
) -> impl Iterator<Item = T> {
    items.into_iter().filter_map(move |mut item| {
        *key(&mut item) = *keys.get(key(&mut item))?;
        Some(item)
    })
}

impl Simulation {
    /// These actors, which must be in the order of their keys.
    pub fn snapshot(&self, keys: &[ActorKey]) -> Snapshot {
        let terrain = &self.terrain;
        let has = |key: &ActorKey| keys.binary_search(key).is_ok();
        let save = |&key: &ActorKey| Saved {
            key,
            life: self.actors[key].life(),
            schedule: self.schedules[key],
            member: self.crowd.member(key),
        };
        let mut squads = Vec::from_iter(self.squads.clone());
        squads.sort_by_key(|((squad, key), _)| (squad.clone(), key.name()));
        let ground = self.awaited_ground.clone().unwrap_or_else(|| Ground {
            revision: terrain.revision,
            mesh: terrain.mesh().map_or(0, |mesh| mesh.fingerprint()),
            networks: keys.iter().filter_map(|&key| Some((key, self.actors[key].ways()?.0.serial))).collect(),
            fans: [&self.scratch.pathfinder.scratch, &self.scratch.jobs.scratch]
                .map(|scratch| scratch.memo(terrain.mesh())),
            delta: self.last_conditions.filter(|&(revision, _)| revision == terrain.revision).map(|(_, delta)| delta),
        });
        Snapshot {
            now: self.now,
            tick: self.tick,
            no_dozing_until: self.no_dozing_until,
            ground,
            actors: keys.iter().map(save).collect(),
            strides: self.targets.values().map(|target| (target.id, target.stride)).collect(),
            squads,
            tokens: self.targets.values().filter_map(|it| Some((it.id, self.tokens.get(&it.id)?.clone()))).collect(),
            claims: self.claims.clone(),
            noises: self.noises.clone(),
            listeners: self.listeners.iter().filter(|listener| has(&listener.key)).cloned().collect(),
            clues: self.clues.clone(),
            searches: self
                .searches
                .iter()
                .filter(|it| it.members.iter().any(|member| has(&member.key)))
                .cloned()
                .collect(),
            last_search: self.last_search,
            applicants: self.applicants.clone(),
            checkers: self.checkers.clone(),
            remarks: self.remarks.clone(),
            jobs: self.scratch.jobs.queue.iter().filter(|(key, ..)| has(key)).cloned().collect(),
        }
    }

    /// Gives the lives in a sound snapshot to actors that are set up as theirs were: `heirs` has one for each, or none.
    ///
    /// For the same results, their keys must be in order. Call [`Self::resume`] before the next step.
    pub fn restore(&mut self, snapshot: Snapshot, heirs: &[Option<ActorKey>]) -> Vec<(ActorKey, Misfit)> {
        let keys: HashMap<_, _> =
            snapshot.actors.iter().zip(heirs).filter_map(|(saved, heir)| Some((saved.key, (*heir)?))).collect();
        self.make_way(&snapshot, &heirs.iter().flatten().copied().collect());
        let mut misfits = Vec::new();
        for (Saved { life, schedule, member, .. }, key) in
            snapshot.actors.into_iter().zip(heirs).filter_map(|(saved, heir)| Some((saved, (*heir)?)))
        {
            let (actor, is_paused) = (&mut self.actors[key], self.schedules[key].paused);
            let misfit = actor.restore(life);
            self.schedules[key] = Schedule { paused: is_paused, is_driven: actor.is_driven(), ..schedule };
            // A clock that is stopped is behind its epoch, and one that is running is ahead of its actor.
            match (schedule.paused, is_paused) {
                (true, false) => self.schedules[key].epoch = self.now - actor.now,
                (false, true) => schedule.wind(actor, self.now),
                _ => {}
            }
            self.crowd.restore(key, member);
            if let Some(misfit) = misfit {
                self.schedules[key].stir(actor, self.now);
                misfits.push((key, misfit));
            }
        }

        for (id, stride) in snapshot.strides {
            self.target_keys.get(&id).into_iter().for_each(|&target| self.targets[target].stride = stride);
        }
        for saved in snapshot.clues {
            self.clues.iter_mut().filter(|clue| clue.id == saved.id).for_each(|clue| clue.restore(&saved));
        }
        for mut search in snapshot.searches {
            search.members = rekeyed(search.members, &keys, |member| &mut member.key).collect();
            self.searches.push(search);
        }
        self.tokens.extend(snapshot.tokens.into_iter().map(|(target, turns)| (target, turns.rekeyed(&keys))));
        self.squads.extend(snapshot.squads);
        self.noises = snapshot.noises;
        self.claims.extend(rekeyed(snapshot.claims, &keys, |claim| &mut claim.0));
        self.listeners.extend(rekeyed(snapshot.listeners, &keys, |listener| &mut listener.key));
        self.applicants.extend(rekeyed(snapshot.applicants, &keys, |applicant| &mut applicant.0));
        self.checkers.extend(rekeyed(snapshot.checkers, &keys, |key| key));
        self.remarks.extend(rekeyed(snapshot.remarks, &keys, |remark| &mut remark.speaker));
        self.restore_jobs(rekeyed(snapshot.jobs, &keys, |job| &mut job.0), keys.values());
        let saved_networks: HashMap<_, _> = rekeyed(snapshot.ground.networks, &keys, |entry| &mut entry.0).collect();
        let networks =
            heirs.iter().flatten().map(|key| (*key, saved_networks.get(key).copied().unwrap_or(0))).collect();
        self.awaited_ground = Some(Ground { networks, ..snapshot.ground });
        misfits
    }

    /// Sets the clock to a snapshot's, which the other actors do not notice, and drops what the heirs were part of.
    fn make_way(&mut self, snapshot: &Snapshot, heirs: &std::collections::HashSet<ActorKey>) {
        let leap = snapshot.now - std::mem::replace(&mut self.now, snapshot.now);
        (self.tick, self.no_dozing_until) = (snapshot.tick, snapshot.no_dozing_until);
        self.last_search = self.last_search.max(snapshot.last_search);
        for schedule in self.schedules.values_mut() {
            (schedule.due, schedule.epoch) = (schedule.due + leap, schedule.epoch + leap);
        }
        self.clues.iter_mut().for_each(|clue| clue.due += leap);
        self.applicants.retain(|(key, _)| !heirs.contains(key));
        self.applicants.iter_mut().for_each(|(_, due)| *due += leap);
        // Those who were searching beside the heirs ask for a search again.
        for search in std::mem::take(&mut self.searches) {
            for member in search.members.iter().filter(|member| !heirs.contains(&member.key)) {
                if self.actors.get_mut(member.key).is_some_and(|actor| actor.reapply(search.id, search.lead)) {
                    self.applicants.push((member.key, self.now));
                }
            }
        }
        self.claims.retain(|(key, _)| !heirs.contains(key));
        self.listeners.retain(|listener| !heirs.contains(&listener.key));
        self.checkers.retain(|key| !heirs.contains(key));
        self.scratch.jobs.queue.retain(|(key, ..)| !heirs.contains(key));
        self.tokens.clear();
        self.remarks.clear();
    }

    fn restore_jobs<'a>(
        &mut self,
        jobs: impl Iterator<Item = (ActorKey, u32, Option<Job>)>,
        heirs: impl Iterator<Item = &'a ActorKey>,
    ) {
        for (key, number, mut job) in jobs {
            let query =
                self.actors[key].inquiry(number).filter(|it| it.is_being_answered()).and_then(|it| it.query.clone());
            if query.is_some_and(|query| job.as_mut().is_none_or(|job| job.reattach(query))) {
                self.scratch.jobs.queue.push_back((key, number, job));
            }
        }
        for &key in heirs {
            self.actors[key]
                .restart_inquiries(|number| self.scratch.jobs.queue.iter().any(|job| (job.0, job.1) == (key, number)));
        }
    }

    /// Whether a restored simulation has the ground that it was saved on. It may yet come, while a level loads.
    pub fn is_on_saved_ground(&self, terrain: &Terrain) -> bool {
        self.awaited_ground.as_ref().is_none_or(|ground| self.strangers(ground, terrain).next().is_none())
    }

    /// Whether [`Self::resume`] has yet to be called.
    pub fn awaits_ground(&self) -> bool {
        self.awaited_ground.is_some()
    }

    /// A level that is loading sets its actors up several times. Until it is resumed, that need not disturb one
    /// that has been restored. Gives the set-up back if it must.
    pub fn configure_quietly(&mut self, key: ActorKey, setup: Setup, paused: bool) -> Option<Setup> {
        let is_quiet = self.awaits_ground() && self.schedules[key].paused == paused;
        if is_quiet { self.actors[key].swap_setup(setup) } else { Some(setup) }
    }

    fn strangers(&self, ground: &Ground, terrain: &Terrain) -> impl Iterator<Item = ActorKey> {
        let has_mesh =
            !matches!(terrain.map, Map::Pending) && terrain.mesh().map_or(0, |mesh| mesh.fingerprint()) == ground.mesh;
        let fits = move |actor: &Actor, saved: u32| match actor.ways() {
            Some((network, _)) => !network.is_pending && network.serial == saved,
            None => saved == 0 && (has_mesh || !actor.setup().needs_navmesh()),
        };
        ground
            .networks
            .iter()
            .filter(move |&&(key, saved)| self.actors.get(key).is_some_and(|actor| !fits(actor, saved)))
            .map(|&(key, _)| key)
    }

    /// Puts restored actors on the ground as it now is. Returns those for whom that has changed.
    pub fn resume(&mut self, terrain: &Terrain) -> Vec<ActorKey> {
        let Some(ground) = self.awaited_ground.take() else { return Vec::new() };
        self.terrain = terrain.clone();
        let strangers: Vec<_> = self.strangers(&ground, terrain).collect();
        for (key, _) in &ground.networks {
            self.actors.get_mut(*key).into_iter().for_each(|actor| actor.mover.renumber(ground.revision, terrain));
        }
        for &key in &strangers {
            self.edit(key, Actor::find_level_changed);
        }
        self.last_conditions = ground.delta.map(|delta| (terrain.revision, delta));
        if let Some(mesh) = terrain.mesh().filter(|mesh| mesh.fingerprint() == ground.mesh) {
            self.scratch.pathfinder.scratch.recall(mesh, &ground.fans[0]);
            self.scratch.jobs.scratch.recall(mesh, &ground.fans[1]);
        }
        strangers
    }
}
