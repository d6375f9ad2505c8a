//! One tick, as a list of passes.

use super::{Output, Pass, Scratch, Simulation, Surroundings};
use crate::is_due;
use crate::movement::Terrain;
use crate::prefetch::{AHEAD, prefetch};
use crate::rules::Rules;

/// About how many actors stay in the cache from one pass to the next.
const CACHED: usize = 200;

impl Simulation {
    /// Simulates `delta` seconds. With none, only events that are waiting go out.
    pub fn step(
        &mut self,
        delta: f64,
        rules: &Rules,
        terrain: &Terrain,
        world: &mut dyn Surroundings,
        output: &mut Output,
    ) {
        output.motions.clear();
        output.coasts.clear();
        output.standing.clear();
        output.announcers.clear();
        output.lit.clear();
        output.noises.clear();
        (output.rays, output.paths) = (0, 0);
        if delta <= 0.0 {
            output.announcers.extend(self.actors.iter().filter(|(_, actor)| actor.has_events()).map(|(key, _)| key));
            return;
        }
        self.terrain.clone_from(terrain);
        self.now += delta;
        self.tick += 1;
        self.track_targets(delta as f32, rules, world);
        self.wake_actors(world);
        world.end_pass(Pass::Gather);
        self.light_targets(world, output);
        self.spread_noises(rules, terrain, world, output);
        self.show_evidence(rules, world, output);
        self.run_searches(terrain, world, output);
        let kept = self.rays_kept_for_queries();
        self.look(self.budgets.rays - kept, rules, world, output);
        world.end_pass(Pass::Sense);
        self.think(rules, world, output);
        self.spread_calls(rules);
        self.answer_queries(kept, rules, terrain, world, output);
        world.end_pass(Pass::Think);
        self.move_bodies(delta as f32, terrain, world, output);
    }

    /// Lists those who must think and those who are moving, and finds out where the first stand.
    fn wake_actors(&mut self, world: &mut dyn Surroundings) {
        let Scratch { thinkers, movers, .. } = &mut self.scratch;
        thinkers.clear();
        movers.clear();
        for (key, schedule) in self.schedules.iter().filter(|(_, schedule)| !schedule.paused) {
            movers.extend(schedule.moving.then_some(key));
            thinkers.extend(is_due(schedule.due, self.now).then_some(key));
        }
        let mut present = 0;
        for index in 0..thinkers.len() {
            if let Some(&later) = thinkers.get(index + AHEAD) {
                prefetch(&*self.actors[later]);
                world.expect(later);
            }
            let key = thinkers[index];
            let (actor, schedule) = (&mut self.actors[key], &self.schedules[key]);
            schedule.wind(actor, self.now);
            if let Some((pose, eye)) = world.observe(key) {
                actor.set_pose(pose);
                actor.perception.eye = eye;
                if actor.is_new() {
                    actor.arrive(self.seeds[key]);
                }
                if schedule.coast_ticks == 0 {
                    self.crowd.place(key, actor.as_neighbour());
                }
                thinkers[present] = key;
                present += 1;
            }
        }
        thinkers.truncate(present);
    }

    fn think(&mut self, rules: &Rules, world: &mut dyn Surroundings, output: &mut Output) {
        for index in 0..self.scratch.thinkers.len() {
            if let Some(&later) =
                self.scratch.thinkers.get(index + AHEAD).filter(|_| self.scratch.thinkers.len() > CACHED)
            {
                prefetch(&*self.actors[later]);
            }
            let key = self.scratch.thinkers[index];
            self.hunt(key, rules);
            let actor = &mut self.actors[key];
            actor.follow_objects(|object| world.exists(object).then(|| world.locate(object)));
            if let Some(id) = actor.target() {
                match self.target_keys.get(&id) {
                    Some(&target) => actor.review_target(&self.targets[target], rules),
                    // Nothing else says when an attacker that is not a target has gone.
                    None if world.locate(id).is_none() => actor.forget(id),
                    None => {}
                }
            }
            if actor.think() {
                self.schedules[key].coast_ticks = 0;
            }
            self.offer_token(key);
            self.take_up_inquiries(key);
            self.hear_out(key);
            if self.actors[key].apply_to_search() {
                self.applicants.push((key, self.now));
            }
            let (actor, schedule) = (&self.actors[key], &mut self.schedules[key]);
            schedule.due = if schedule.blind_ticks > 0 { self.now } else { schedule.epoch + actor.next_thought() };
            schedule.is_driven = actor.is_driven();
            if !schedule.moving && actor.is_moving() {
                schedule.moving = true;
                self.scratch.movers.push(key);
            }
            if actor.has_events() {
                output.announcers.push(key);
            }
            self.share_keys(key);
        }
    }
}
