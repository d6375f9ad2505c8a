//! The passes that carry the world to the actors' senses.

use glam::Vec3;

use super::{ActorKey, Output, Scratch, Simulation, Surroundings};
use crate::actor::Actor;
use crate::perception::{LightMode, Noise, Target};
use crate::rules::{Relation, Rules};
use crate::state::State;
use crate::{ObjectId, is_due};

/// The longest that a calm actor with nobody near goes without a look.
const LONGEST_DOZE: f32 = 0.5;
/// Dozing counts on targets being slower than this. One that is not keeps everyone awake.
const TARGET_SPEED_LIMIT: f32 = 15.0;
/// How many targets have their light measured in one tick, unless they would then wait over a tenth of a second.
const LIT_PER_TICK: usize = 8;

impl Simulation {
    pub(super) fn track_targets(&mut self, delta: f32, rules: &Rules, world: &mut dyn Surroundings) {
        let mut is_anyone_fast = false;
        for (key, target) in &mut self.targets {
            let position = world.refresh(key, target).unwrap_or(target.stride.position);
            let agent = self.agents.get(&target.id).and_then(|&key| self.actors.get(key));
            target.follow_agent(agent.map(|agent| (&agent.setup().profile.faction, agent.state() == State::Disabled)));
            target.is_down |= !self.dead.is_empty() && self.dead.contains(&target.id);
            is_anyone_fast |= position.distance(target.stride.position) > TARGET_SPEED_LIMIT * delta;
            if let Some(kind) = target.move_to(position, delta).and_then(|footstep| rules.noise(footstep)) {
                let loudness = world.surface(target.id, target.figure.feet(position));
                self.noises.push(Noise { source: Some(target.id), position, kind: kind.clone(), loudness });
            }
        }
        self.scratch.target_grid.rebuild(self.targets.iter().map(|(key, target)| (target.stride.position, key)));
        if is_anyone_fast {
            self.end_dozing();
        }
    }

    /// Has everyone look at their usual rate for a while, since a target may be nearer than they count on.
    pub(super) fn end_dozing(&mut self) {
        if std::mem::replace(&mut self.no_dozing_until, self.now + f64::from(LONGEST_DOZE)) > self.now {
            return;
        }
        for (key, actor) in &mut self.actors {
            let schedule = &mut self.schedules[key];
            schedule.wind(actor, self.now);
            actor.end_doze();
            schedule.due = schedule.due.min(schedule.epoch + actor.perception.next_look);
        }
    }

    /// The light at a point, with any rays that it took added to `rays`. None until the lamps are known.
    pub(super) fn light_at(
        &self,
        body: Option<ObjectId>,
        point: Vec3,
        world: &mut dyn Surroundings,
        rays: &mut u32,
    ) -> Option<f32> {
        self.volumes.light_at(point).or_else(|| {
            let (level, cast) = world.light(body, point)?;
            *rays += cast;
            Some(level)
        })
    }

    /// Measures the light on the targets that the scene lights. When there are many, they take turns.
    pub(super) fn light_targets(&mut self, world: &mut dyn Surroundings, output: &mut Output) {
        let is_lit = |target: &Target| target.presence.light_mode == LightMode::Scene;
        let count = self.targets.values().filter(|target| is_lit(target)).count();
        self.uses_scene_light = count > 0;
        let turns = count.div_ceil(LIT_PER_TICK).clamp(1, 6);
        for (key, target) in
            self.targets.iter().filter(|(_, target)| is_lit(target)).skip(self.tick as usize % turns).step_by(turns)
        {
            let points = target.points.iter().step_by(target.points.len().div_ceil(3));
            let levels = points.clone().map(|&offset| {
                self.light_at(Some(target.id), target.stride.position + offset, world, &mut output.rays)
            });
            let level = levels.sum::<Option<f32>>().map(|sum| (key, sum / points.count() as f32));
            output.lit.extend(level);
        }
        output.lit.iter().for_each(|&(key, level)| self.targets[key].presence.scene_light = level);
    }

    /// Looks for everyone whose look is due. Those whom the budget leaves out stay due.
    pub(super) fn look(&mut self, most_rays: u32, rules: &Rules, world: &mut dyn Surroundings, output: &mut Output) {
        let Scratch { thinkers, queue, nearby, sightings, target_grid, .. } = &mut self.scratch;
        let longest_doze = if self.now < self.no_dozing_until { 0.0 } else { LONGEST_DOZE };
        queue.clear();
        for &key in thinkers.iter() {
            let (actor, schedule) = (&mut self.actors[key], &mut self.schedules[key]);
            if schedule.blind_ticks > 0 {
                schedule.blind_ticks -= 1;
                continue;
            }
            if !is_due(actor.perception.next_look, actor.now) {
                continue;
            }
            let (radius, physics_range) = (actor.look_radius(), actor.setup().physics_range);
            let closing_speed = TARGET_SPEED_LIMIT + actor.own_speed();
            let horizon = radius.max(physics_range) + if actor.may_doze() { longest_doze * closing_speed } else { 0.0 };
            let mut nearest = f32::INFINITY;
            target_grid.within(actor.perception.eye.position, horizon, |target, squared| {
                if squared < nearest && actor.looks_for(&self.targets[target], rules) {
                    nearest = squared;
                }
            });
            let nearest = nearest.sqrt();
            actor.out_of_reach = physics_range > 0.0 && nearest > physics_range;
            if nearest <= radius {
                queue.push((urgency(actor, nearest / radius), key));
            } else {
                actor.look(std::iter::empty(), &self.volumes, sightings, |_, _, _| None);
                actor.doze((nearest.min(horizon) - radius.max(physics_range)) / closing_speed);
            }
        }

        most_urgent_first(queue);
        for &(_, key) in queue.iter() {
            if output.rays >= most_rays {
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
            actor.look(
                nearby.iter().map(|&(_, target)| &self.targets[target]),
                &self.volumes,
                sightings,
                |target, from, to| {
                    output.rays += 1;
                    world.blocker(key, target, from, to, mask)
                },
            );
        }
    }

    /// Carries what this tick's thinkers called out to their allies, who think in the next.
    pub(super) fn spread_calls(&mut self, rules: &Rules) {
        for &caller in &self.scratch.thinkers {
            while let Some(call) = self.actors[caller].calls.pop() {
                let (centre, profile) = (self.actors[caller].feet(), self.actors[caller].setup().profile.clone());
                let range = if call.urgent { profile.reinforcement_range } else { profile.team_range };
                self.crowd.index();
                self.crowd.within(centre, range, |key, _, _| {
                    let (ally, schedule) = (&mut self.actors[key], &mut self.schedules[key]);
                    let is_ally =
                        || rules.relation(&profile.faction, &ally.setup().profile.faction) == Relation::Friendly;
                    if key != caller && range > 0.0 && !schedule.paused && is_ally() {
                        schedule.wind(ally, self.now);
                        if let Some(when) = ally.receive(call) {
                            schedule.due = schedule.due.min(schedule.epoch + when);
                        }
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
