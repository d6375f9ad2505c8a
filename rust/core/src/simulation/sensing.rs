//! The passes that carry the world to the actors' senses.

use super::{ActorKey, Scratch, Simulation, Surroundings};
use crate::actor::Actor;
use crate::is_due;
use crate::perception::{Noise, Sense};
use crate::rules::{Relation, Rules};

impl Simulation {
    pub(super) fn track_targets(&mut self, delta: f32, rules: &Rules, world: &mut impl Surroundings) {
        for (key, target) in &mut self.targets {
            let position = world.refresh(key, target).unwrap_or(target.position);
            let id = target.id;
            target.take_faction(|| self.factions.get(&id));
            if let Some(kind) = target.move_to(position, delta).and_then(|footstep| rules.noise(footstep)) {
                self.noises.push(Noise { source: Some(target.id), position, kind: kind.clone(), loudness: 1.0 });
            }
        }
        self.scratch.target_grid.rebuild(self.targets.iter().map(|(key, target)| (target.position, key)));
    }

    pub(super) fn spread_noises(&mut self, rules: &Rules) {
        let mut noises = std::mem::take(&mut self.noises);
        for noise in noises.drain(..) {
            let faction = noise.source.and_then(|source| self.faction_of(source)).cloned();
            for (key, actor) in &mut self.actors {
                let profile = &actor.setup().profile;
                let distance = actor.pose.position.distance(noise.position);
                let Some(stimulus) = noise.heard_at(distance, profile.hearing_sensitivity) else { continue };
                let is_own = noise.source.is_some() && noise.source == actor.setup().body;
                let is_harmless = !noise.kind.1.loud
                    && faction
                        .as_ref()
                        .is_some_and(|other| rules.relation(&profile.faction, other) != Relation::Hostile)
                    && noise.source != actor.target();
                let schedule = &mut self.schedules[key];
                if !is_own && !is_harmless && !schedule.paused && actor.senses(Sense::Hearing) {
                    schedule.stir(actor, self.now);
                    actor.perceive(stimulus);
                }
            }
        }
        self.noises = noises;
    }

    /// Looks for everyone whose look is due. Those whom the budget leaves out stay due.
    pub(super) fn look(&mut self, rules: &Rules, world: &mut impl Surroundings) {
        let Scratch { thinkers, queue, nearby, sightings, target_grid, .. } = &mut self.scratch;
        queue.clear();
        for &key in thinkers.iter() {
            let actor = &mut self.actors[key];
            if !is_due(actor.perception.next_look, actor.now) || self.tick < self.schedules[key].first_look_tick {
                continue;
            }
            let (radius, physics_range) = (actor.look_radius(), actor.setup().physics_range);
            let mut nearest = f32::INFINITY;
            target_grid.within(actor.perception.eye.position, radius.max(physics_range), |target, squared| {
                if squared < nearest && actor.looks_for(&self.targets[target], rules) {
                    nearest = squared;
                }
            });
            let nearest = nearest.sqrt();
            actor.out_of_reach = physics_range > 0.0 && nearest > physics_range;
            if nearest <= radius {
                queue.push((urgency(actor, nearest / radius), key));
            } else {
                actor.look(std::iter::empty(), sightings, |_, _, _| None);
            }
        }

        most_urgent_first(queue);
        let mut rays = 0;
        for &(_, key) in queue.iter() {
            if rays >= self.budgets.rays {
                break;
            }
            let actor = &mut self.actors[key];
            nearby.clear();
            target_grid.within(actor.perception.eye.position, actor.look_radius(), |target, squared| {
                if actor.looks_for(&self.targets[target], rules) {
                    nearby.push((squared, target));
                }
            });
            nearby.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            let mask = actor.setup().profile.occlusion_mask;
            actor.look(nearby.iter().map(|&(_, target)| &self.targets[target]), sightings, |target, from, to| {
                rays += 1;
                world.blocker(key, target, from, to, mask)
            });
        }
    }

    /// Carries what this tick's thinkers called out to their allies, who think in the next.
    pub(super) fn spread_calls(&mut self, rules: &Rules) {
        let Scratch { thinkers, actor_grid, .. } = &mut self.scratch;
        let mut is_indexed = false;
        for &caller in thinkers.iter() {
            while let Some(call) = self.actors[caller].calls.pop() {
                if !std::mem::replace(&mut is_indexed, true) {
                    actor_grid.rebuild(self.actors.iter().map(|(key, actor)| (actor.pose.position, key)));
                }
                let (centre, profile) =
                    (self.actors[caller].pose.position, self.actors[caller].setup().profile.clone());
                let range = if call.urgent { profile.reinforcement_range } else { profile.team_range };
                actor_grid.within(centre, range, |key, _| {
                    let (ally, schedule) = (&mut self.actors[key], &mut self.schedules[key]);
                    let is_ally = rules.relation(&profile.faction, &ally.setup().profile.faction) == Relation::Friendly;
                    if key != caller && is_ally && range > 0.0 && !schedule.paused {
                        schedule.stir(ally, self.now);
                        ally.receive(call);
                    }
                });
            }
        }
    }
}

/// Alert and near come first, and a tenth of a second of waiting outweighs either.
fn urgency(actor: &Actor, share_of_range: f32) -> f32 {
    actor.alert.level() - share_of_range + 10.0 * (actor.now - actor.perception.next_look) as f32
}

pub(super) fn most_urgent_first(queue: &mut [(f32, ActorKey)]) {
    queue.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
}
