//! Serves agents' dealings with other people: telling, panic, escapes, escorts and following.

mod defence;
mod escapes;
mod escorts;
mod formations;
mod panic;
pub(super) mod telling;
mod walkable;

use std::collections::HashSet;

use escapes::Escapes;
use formations::Formations;

use super::Reservations;
use crate::agent::inbox::Message;
use crate::agent::social::SocialMessage;
use crate::agent::{Reservable, inbox};
use crate::base::AgentKey;
use crate::behavior::chart::State;
use crate::nav::mesh::MeshScratch;
use crate::world::{Agents, Crowd, Lighting, Output, Targets, Tick, Work};
use crate::world_queries::WorldQueries;

/// The parts of a world that those dealings concern.
pub(crate) struct SocialScene<'a> {
    pub tick: &'a Tick<'a>,
    pub reservations: &'a mut Reservations,
    pub agents: &'a mut Agents,
    pub crowd: &'a mut Crowd,
    pub targets: &'a Targets,
    pub lighting: &'a Lighting,
    pub world: &'a mut dyn WorldQueries,
    pub output: &'a mut Output,
}

impl SocialScene<'_> {
    fn tell(&mut self, key: AgentKey, message: SocialMessage) {
        self.agents.deliver(key, Message::Social(message), self.tick.now);
    }

    /// Hands over a message that needs no thought before the agent's next one.
    fn note(&mut self, key: AgentKey, message: SocialMessage) {
        inbox::receive(&mut self.agents[key], Message::Social(message));
    }
}

/// An agent repeats its request for as long as it needs anything, so one that a budget leaves out is not kept.
#[derive(Debug, Default)]
pub(crate) struct SocialRequests {
    requesters: Vec<AgentKey>,
    formations: Formations,
    escapes: Escapes,
    scratch: MeshScratch,
}

impl SocialRequests {
    pub(super) fn take_request(&mut self, key: AgentKey) {
        self.requesters.push(key);
    }

    /// Serves the requests, and shows civilians the attacks of this tick's `thinkers`.
    pub fn serve(&mut self, thinkers: &[AgentKey], scene: &mut SocialScene) {
        if self.requesters.is_empty() && !scene.agents.has_civilians() {
            return;
        }
        scene.crowd.index();
        self.escapes.begin_tick(scene.tick);
        let max_rays = scene.output.rays + scene.tick.budgets.rays_for(Work::Injuries);
        for &key in thinkers {
            if scene.agents.has_civilians()
                && scene.agents[key].state() == State::Combat
                && scene.agents[key].combat().is_attacking()
            {
                panic::show_attack(key, max_rays, scene);
            }
        }
        for key in self.requesters.drain(..) {
            telling::talk(key, scene);
            panic::spread(key, max_rays, scene);
            if scene.agents[key].social().civilian().wants_guard() {
                telling::find_guard(key, scene);
            }
            if scene.agents[key].social().civilian().wants_refuge() {
                self.escapes.serve(key, &mut self.scratch, scene);
            }
            escorts::serve(key, &mut self.scratch, scene);
            self.formations.serve(key, scene);
            if scene.agents[key].config().is_dead {
                defence::show_to_enemies(key, scene);
            }
        }
    }

    pub fn forget_places(&mut self) {
        self.escapes = Escapes::default();
    }

    /// Takes up what the restored agents hold, and whom they follow.
    pub(super) fn note_load(&mut self, restored: &HashSet<AgentKey>, reservations: &mut Reservations, agents: &Agents) {
        self.forget_places();
        for (key, agent) in agents.iter().filter(|(key, _)| restored.contains(key)) {
            if let Some(person) = agent.social().reserved_person() {
                reservations.take(Reservable::Person(person), key, agents);
            }
            if let Some(leader) = agent.social().leader() {
                self.formations.join(leader, key);
            }
        }
    }
}
