//! The noises that have been made, and the agents that may yet hear them.

use std::collections::VecDeque;

use glam::Vec3;
use slotmap::SecondaryMap;

use super::agents::Agents;
use super::crowd::Crowd;
use super::targets::Targets;
use crate::agent::{Agent, sensing};
use crate::base::{AgentKey, Name, Shift};
use crate::config::{Relation, Rules};
use crate::perception::{Noise, Sense, Target};
use crate::save::{Persist, Reader, Writer, schema};

/// How far an agent's origin may be from its feet, by which the crowd is indexed.
const ORIGIN_MARGIN: f32 = 2.0;
/// A noise that is this near to its source was made by the body itself.
const WALKER_REACH: f32 = 2.5;
/// A noise repeats one of its kind and source that was made this near to it.
const SAME_PLACE: f32 = 1.0;
/// A listener waits for this many separate noises of one kind. Each further one is merged with the nearest of them.
const MAX_OF_A_KIND: usize = 8;

/// A noise that an agent is near enough to hear, unless walls are in the way.
#[derive(Clone, Debug)]
pub(crate) struct PendingNoise {
    pub key: AgentKey,
    pub distance: f32,
    pub noise: Noise,
    /// How many noises it stands for.
    pub count: u32,
}

impl PendingNoise {
    /// The share of its radius at which the listener is. The lower, the louder it seems.
    fn faintness(&self) -> f32 {
        self.distance / self.noise.radius()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Noises {
    /// Made since the last tick.
    new: Vec<Noise>,
    /// For each listener, oldest first.
    pending: SecondaryMap<AgentKey, VecDeque<PendingNoise>>,
    /// The listeners that have noises pending. Each hears one in its turn, so no crowd can keep another from hearing.
    turns: VecDeque<AgentKey>,
    /// The listeners of one noise, with their distances.
    in_range: Vec<(f32, AgentKey)>,
}

impl Noises {
    pub fn add(&mut self, noise: Noise) {
        self.new.push(noise);
    }

    pub fn shift(&mut self, shift: &Shift) {
        shift.apply(self.pending.values_mut().flatten().map(|pending| &mut pending.noise.position));
    }

    pub fn new_noises(&self) -> &[Noise] {
        &self.new
    }

    /// Queues each new noise for the agents in its range that care about it, nearest first.
    pub fn find_listeners(&mut self, agents: &Agents, crowd: &mut Crowd, targets: &Targets, rules: &Rules) {
        let (mut new, mut in_range) = (std::mem::take(&mut self.new), std::mem::take(&mut self.in_range));
        for noise in new.drain(..) {
            let faction = noise.source.and_then(|source| targets.faction_of(source, agents));
            let walker = noise.source.and_then(|source| targets.of_body(source)).filter(|_| is_of_walking(&noise));
            crowd.index();
            crowd.within(
                noise.position,
                noise.radius() * agents.max_hearing_sensitivity() + ORIGIN_MARGIN,
                |key, body, _| {
                    let agent = &agents[key];
                    let distance = (body.position - agent.config().shape.feet(Vec3::ZERO)).distance(noise.position);
                    let is_near = distance < noise.radius() * agent.hearing_sensitivity();
                    if is_near && agents.is_running(key) && listens_to(agent, &noise, (faction, walker), rules) {
                        in_range.push((distance, key));
                    }
                },
            );
            in_range.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            for (distance, key) in in_range.drain(..) {
                self.enqueue(PendingNoise { key, distance, noise: noise.clone(), count: 1 });
            }
        }
        self.new = new;
        self.in_range = in_range;
    }

    /// Adds a noise to its listener's queue, or merges it with one there. The louder of the two is kept.
    fn enqueue(&mut self, new: PendingNoise) {
        let Some(queue) = self.pending.entry(new.key).map(|entry| entry.or_default()) else { return };
        if queue.is_empty() {
            self.turns.push_back(new.key);
        }
        let is_alike = |old: &PendingNoise| old.noise.kind.0 == new.noise.kind.0;
        let is_full = queue.len() >= MAX_OF_A_KIND && queue.iter().filter(|old| is_alike(old)).count() >= MAX_OF_A_KIND;
        let gap = |old: &PendingNoise| old.noise.position.distance(new.noise.position);
        let is_repeat = |old: &PendingNoise| old.noise.source == new.noise.source && gap(old) < SAME_PLACE;
        let merged = queue.iter_mut().filter(|old| is_alike(old) && (is_full || is_repeat(old)));
        match merged.min_by(|a, b| gap(a).total_cmp(&gap(b))) {
            Some(old) => {
                let count = old.count.saturating_add(new.count);
                if new.faintness() <= old.faintness() {
                    *old = new;
                }
                old.count = count;
            }
            None => queue.push_back(new),
        }
    }

    /// The oldest noise of the listener whose turn it is.
    pub fn take_pending(&mut self) -> Option<PendingNoise> {
        loop {
            let key = self.turns.pop_front()?;
            if let Some(queue) = self.pending.get_mut(key) {
                self.turns.extend((queue.len() > 1).then_some(key));
                return queue.pop_front();
            }
        }
    }

    pub fn has_pending(&self) -> bool {
        !self.turns.is_empty()
    }

    /// Forgets every other agent.
    pub fn retain_agents(&mut self, is_kept: impl Fn(AgentKey) -> bool) {
        self.pending.retain(|key, _| is_kept(key));
        self.turns.retain(|&key| is_kept(key));
    }

    fn in_turn(&self) -> impl Iterator<Item = &PendingNoise> {
        self.turns.iter().filter_map(|&key| self.pending.get(key)).flatten()
    }

    pub fn save_into(&self, saved: &mut schema::World, has: impl Fn(AgentKey) -> bool, writer: &mut Writer) {
        saved.noises = self.new.save(writer);
        saved.listeners = self.in_turn().filter(|it| has(it.key)).map(|it| it.save(writer)).collect();
    }

    pub fn load(saved: &schema::World, reader: &Reader) -> Option<Self> {
        let mut loaded = Self { new: Persist::load(&saved.noises, reader)?, ..Self::default() };
        for pending in Vec::load(&saved.listeners, reader)? {
            loaded.enqueue(pending);
        }
        Some(loaded)
    }

    /// Adds what a save has. Its new noises are for every agent, so they count only if it `has_all_agents`.
    pub fn merge(&mut self, loaded: Self, has_all_agents: bool) {
        for pending in loaded.in_turn() {
            self.enqueue(pending.clone());
        }
        if has_all_agents {
            self.new = loaded.new;
        }
    }
}

/// Whether a noise is one that anyone makes in getting about.
fn is_of_walking(noise: &Noise) -> bool {
    !noise.kind.1.loud && matches!(&*noise.kind.0, "walk" | "run" | "door")
}

/// An agent ignores its own noises, and the quiet ones of those who are neither hostile nor its target. Where disguises
/// count, it hears a `walker` only if it would mind the sight of it, and a thrown coin whoever threw that.
fn listens_to(
    agent: &Agent,
    noise: &Noise,
    (faction, walker): (Option<&Name>, Option<&Target>),
    rules: &Rules,
) -> bool {
    // A game may well give a thrown thing the noise of a footstep.
    let is_own_step = |target: &&Target| target.position().distance(noise.position) <= WALKER_REACH;
    if let Some(target) = walker.filter(is_own_step).filter(|it| it.is_social() || agent.profile().is_civilian) {
        return sensing::looks_for(agent, target, rules) && agent.can_sense(Sense::Hearing);
    }
    let is_own = noise.source.is_some() && noise.source == agent.config().body;
    let is_harmless = !noise.kind.1.loud
        && faction.is_some_and(|other| rules.relation(&agent.profile().faction, other) != Relation::Hostile)
        && noise.source != agent.target();
    !is_own && !is_harmless && agent.can_sense(Sense::Hearing)
}

crate::save::persist! {
    PendingNoise as PendingNoise { key, distance, noise, count }
}
