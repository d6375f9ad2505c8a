//! Takes some actors out of a simulation as data, with all that they share.

use super::schedule::Schedule;
use super::{ActorKey, Simulation};
use crate::save::{Persist, Writer, schema};

impl Simulation {
    /// Saves these actors, which must be in the order of their keys.
    pub fn save(&self, keys: &[ActorKey], writer: &mut Writer) -> schema::World {
        let has = |key: ActorKey| keys.binary_search(&key).is_ok();
        let mut tokens = Vec::new();
        for (id, turns) in self.targets.values().filter_map(|it| Some((it.id, self.tokens.get(&it.id)?))) {
            let mut turns = turns.clone();
            turns.retain(has);
            tokens.push((id, turns).save(writer));
        }
        let mut searches = Vec::new();
        for search in self.searches.iter().filter(|search| search.members.iter().any(|member| has(member.key))) {
            let mut search = search.clone();
            search.members.retain(|member| has(member.key));
            searches.push(search.save(writer));
        }
        let jobs = self.scratch.jobs.queue.iter().filter(|(key, ..)| has(*key));
        let (fans, tick_length) = self.path_state();
        schema::World {
            now: self.now,
            tick: self.tick,
            no_dozing_until: self.no_dozing_until,
            agents: keys.iter().map(|&key| self.save_actor(key, writer)).collect(),
            targets: self.targets.values().map(|target| (target.id, target.stride).save(writer)).collect(),
            shared_keys: self.save_shared_keys(writer),
            tokens,
            claims: save_if(&self.claims, |(key, _)| has(*key), writer),
            noises: self.noises.save(writer),
            listeners: save_if(&self.listeners, |listener| has(listener.key), writer),
            evidence: self.clues.iter().map(|clue| clue.save(writer)).collect(),
            searches,
            last_search: self.last_search,
            applicants: save_if(&self.applicants, |(key, _)| has(*key), writer),
            checkers: save_if(&self.checkers, |key| has(*key), writer),
            barks: save_if(&self.remarks, |remark| has(remark.speaker), writer),
            jobs: jobs.map(|(key, number, job)| (key.save(writer), *number, job.save(writer))).collect(),
            path_searches: fans.save(writer),
            tick_length,
        }
    }

    fn save_actor(&self, key: ActorKey, writer: &mut Writer) -> schema::Agent {
        let schedule = self.schedules[key];
        schema::Agent {
            id: key.save(writer),
            schedule: Schedule { paused: schedule.is_paused_by_game(), ..schedule }.save(writer),
            crowd_body: self.crowd.body(key).save(writer),
            navigation: self.navigation_of(key),
            ..self.actors[key].to_record(writer)
        }
    }

    /// One that has never been written has what its plan gives, so it is left out.
    fn save_shared_keys(&self, writer: &mut Writer) -> Vec<schema::SharedKey> {
        let mut written: Vec<_> = self.squads.iter().filter(|(_, shared)| shared.written_at > 0).collect();
        written.sort_by_key(|((squad, key), _)| (squad.clone(), key.name()));
        let saved = written.into_iter().map(|((squad, key), shared)| schema::SharedKey {
            squad: squad.save(writer),
            name: key.save(writer),
            value: shared.value.save(writer),
            written_at: shared.written_at,
        });
        saved.collect()
    }
}

fn save_if<'a, T: Persist + 'a>(
    items: impl IntoIterator<Item = &'a T>,
    is_wanted: impl Fn(&T) -> bool,
    writer: &mut Writer,
) -> Vec<T::Saved> {
    items.into_iter().filter(|item| is_wanted(item)).map(|item| item.save(writer)).collect()
}
