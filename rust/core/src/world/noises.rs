//! The noises that have been made, and the agents that may yet hear them.

use std::collections::VecDeque;

use glam::Vec3;

use super::agents::Agents;
use super::crowd::Crowd;
use super::targets::Targets;
use crate::agent::Agent;
use crate::base::{AgentKey, Name, Shift};
use crate::config::{Relation, Rules};
use crate::perception::{Noise, Sense};
use crate::save::{Persist, Reader, Writer, schema};

/// How far an agent's origin may be from its feet, by which the crowd is indexed.
const ORIGIN_MARGIN: f32 = 2.0;

/// A noise that an agent is near enough to hear, unless walls are in the way.
#[derive(Clone, Debug)]
pub(crate) struct PendingNoise {
    pub key: AgentKey,
    pub distance: f32,
    pub noise: Noise,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Noises {
    /// Made since the last tick.
    new: Vec<Noise>,
    pending: VecDeque<PendingNoise>,
}

impl Noises {
    pub fn add(&mut self, noise: Noise) {
        self.new.push(noise);
    }

    pub fn shift(&mut self, shift: &Shift) {
        shift.apply(self.pending.iter_mut().map(|pending| &mut pending.noise.position));
    }

    pub fn new_noises(&self) -> &[Noise] {
        &self.new
    }

    /// Queues each new noise for the agents in its range that care about it, nearest first.
    pub fn find_listeners(&mut self, agents: &Agents, crowd: &mut Crowd, targets: &Targets, rules: &Rules) {
        for noise in self.new.drain(..) {
            let first = self.pending.len();
            let faction = noise.source.and_then(|source| targets.faction_of(source, agents));
            crowd.index();
            crowd.within(
                noise.position,
                noise.radius() * agents.max_hearing_sensitivity() + ORIGIN_MARGIN,
                |key, body, _| {
                    let agent = &agents[key];
                    let distance = (body.position - agent.config().shape.feet(Vec3::ZERO)).distance(noise.position);
                    let is_near = distance < noise.radius() * agent.profile().hearing_sensitivity;
                    if is_near && agents.is_running(key) && listens_to(agent, &noise, faction, rules) {
                        self.pending.push_back(PendingNoise { key, distance, noise: noise.clone() });
                    }
                },
            );
            self.pending.make_contiguous()[first..]
                .sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(a.key.cmp(&b.key)));
            // Noise that keeps coming faster than it can be heard is dropped, furthest first.
            self.pending.truncate(2 * agents.len() + 64);
        }
    }

    pub fn take_pending(&mut self) -> Option<PendingNoise> {
        self.pending.pop_front()
    }

    /// Forgets every other agent.
    pub fn retain_agents(&mut self, is_kept: impl Fn(AgentKey) -> bool) {
        self.pending.retain(|pending| is_kept(pending.key));
    }

    pub fn save_into(&self, saved: &mut schema::World, has: impl Fn(AgentKey) -> bool, writer: &mut Writer) {
        saved.noises = self.new.save(writer);
        saved.listeners = self.pending.iter().filter(|it| has(it.key)).map(|it| it.save(writer)).collect();
    }

    pub fn load(saved: &schema::World, reader: &Reader) -> Option<Self> {
        Some(Self { new: Persist::load(&saved.noises, reader)?, pending: Persist::load(&saved.listeners, reader)? })
    }

    /// Adds what a save has. Its new noises are for every agent, so they count only if it `has_all_agents`.
    pub fn merge(&mut self, loaded: Self, has_all_agents: bool) {
        self.pending.extend(loaded.pending);
        if has_all_agents {
            self.new = loaded.new;
        }
    }
}

/// An agent ignores its own noises, and the quiet ones of those who are neither hostile nor its target.
fn listens_to(agent: &Agent, noise: &Noise, faction: Option<&Name>, rules: &Rules) -> bool {
    let is_own = noise.source.is_some() && noise.source == agent.config().body;
    let is_harmless = !noise.kind.1.loud
        && faction.is_some_and(|other| rules.relation(&agent.profile().faction, other) != Relation::Hostile)
        && noise.source != agent.target();
    !is_own && !is_harmless && agent.can_sense(Sense::Hearing)
}

crate::save::persist! {
    PendingNoise as PendingNoise { key, distance, noise }
}
