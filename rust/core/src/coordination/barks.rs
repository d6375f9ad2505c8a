//! Keeps a squad from saying the same thing twice, or talking over itself.

use glam::Vec3;

use crate::agent::inbox::Message;
use crate::agent::{Agent, Bark, inbox};
use crate::base::{AgentKey, Squad};
use crate::behavior::chart::State;
use crate::save::{Persist, Reader, Writer, schema};
use crate::world::Agents;

/// Guards in no named squad keep each other quiet only within this distance.
const EARSHOT: f32 = 30.0;
/// For this many seconds a bark silences less urgent ones.
const BARK_TIME: f64 = 1.5;

#[derive(Clone, Debug)]
struct RecentBark {
    speaker: AgentKey,
    squad: Squad,
    bark: Bark,
    position: Vec3,
    made_at: f64,
    /// Until when it is not made again.
    until: f64,
}

impl RecentBark {
    fn silences(&self, bark: Bark, now: f64) -> bool {
        if self.bark == bark { now < self.until } else { self.bark > bark && now < self.made_at + BARK_TIME }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Barks {
    recent: Vec<RecentBark>,
}

impl Barks {
    /// Lets an agent bark, unless its squad has lately said as much.
    pub(super) fn serve(&mut self, speaker: AgentKey, bark: Bark, agents: &mut Agents, now: f64) {
        // What the guards of an unloaded level said silences nobody.
        self.recent.retain(|it| now < it.until.max(it.made_at + BARK_TIME) && agents.contains(it.speaker));
        let agent = &agents[speaker];
        let (squad, position) = (agent.squad(), agent.pose().position);
        let is_in_earshot = |place: Vec3| squad.1.is_some() || place.distance(position) < EARSHOT;
        let is_silenced =
            self.recent.iter().any(|it| it.silences(bark, now) && it.squad == squad && is_in_earshot(it.position));
        // The last to give up sounds the all-clear.
        let is_searching = |(_, other): (_, &Agent)| {
            other.state() == State::Searching && other.is_in(&squad) && is_in_earshot(other.pose().position)
        };
        if (is_silenced && !bark.is_to_trespasser()) || (bark == Bark::AllClear && agents.iter().any(is_searching)) {
            return;
        }
        let until = now + f64::from(agent.profile().bark_interval);
        self.recent.push(RecentBark { speaker, squad, bark, position, made_at: now, until });
        inbox::receive(&mut agents[speaker], Message::BarkAllowed(bark));
    }

    pub(super) fn retain_agents(&mut self, is_kept: impl Fn(AgentKey) -> bool) {
        self.recent.retain(|bark| is_kept(bark.speaker));
    }

    pub(super) fn save_into(&self, saved: &mut schema::World, has: impl Fn(AgentKey) -> bool, writer: &mut Writer) {
        saved.barks = self.recent.iter().filter(|bark| has(bark.speaker)).map(|bark| bark.save(writer)).collect();
    }

    pub(super) fn load(saved: &schema::World, reader: &Reader) -> Option<Self> {
        Some(Self { recent: Persist::load(&saved.barks, reader)? })
    }

    pub(super) fn merge(&mut self, loaded: Self) {
        self.recent.extend(loaded.recent);
    }
}

crate::save::persist! {
    RecentBark as RecentBark { speaker, squad, bark, position } + world_times { made_at, until }
}
