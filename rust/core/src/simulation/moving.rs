//! The passes that move bodies.

use glam::Vec3;

use super::schedule::Schedule;
use super::sensing::most_urgent_first;
use super::{ActorKey, Output, Pass, Simulation, Surroundings};
use crate::avoidance::{Intent, MAX_NEIGHBOURS, Neighbour, Vicinity};
use crate::event::Event;
use crate::geometry::flat_distance;
use crate::movement::{Conditions, Mobile, MoveResult, Movement, Terrain};
use crate::prefetch::AHEAD;
use crate::state::State;

/// How often a body chooses how to get past others, and how many of them it minds.
const STEERING_INTERVAL: f32 = 1.0 / 12.0;
const MOST_NEIGHBOURS: usize = 6;
/// A body asks what those who stand within this gap are there for.
const INTENT_GAP: f32 = 0.5;
/// Added to the gap within which two bodies could touch, for what the engine does with their steps.
const CONTACT_SLACK: f32 = 0.05;
/// A body that is further than this from where its last step should have put it has been held up or pushed.
const ON_COURSE: f32 = 0.005;

impl Simulation {
    /// Steps those who have a path, then finds paths for those who need one most, and steps them.
    pub(super) fn move_bodies(
        &mut self,
        delta: f32,
        terrain: &Terrain,
        world: &mut dyn Surroundings,
        output: &mut Output,
    ) {
        let (mut movers, mut queue) =
            (std::mem::take(&mut self.scratch.movers), std::mem::take(&mut self.scratch.queue));
        let conditions = Conditions { terrain, delta };
        let is_standing = |schedule: &Schedule| schedule.is_driven && !schedule.moving && !schedule.paused;
        output.standing.extend(self.schedules.iter().filter(|(_, it)| is_standing(it)).map(|(key, _)| key));
        if !movers.is_empty() {
            self.crowd.index();
        }
        let is_steady = self.last_conditions.replace((terrain.revision, delta)) == Some((terrain.revision, delta));
        queue.clear();
        movers.retain(|&key| {
            let left = self.schedules[key].coast_ticks.checked_sub(1).filter(|_| is_steady);
            if let Some(ticks) = left {
                self.schedules[key].coast_ticks = ticks;
                output.coasts.push((key, self.crowd.coast(key, delta)));
            }
            left.is_none()
        });
        for (index, &key) in movers.iter().enumerate() {
            if let Some(&later) = movers.get(index + AHEAD) {
                self.actors[later].prefetch_legs();
                world.expect(later);
            }
            if !self.prepare(key, world) {
                continue;
            }
            let actor = &mut self.actors[key];
            let (mover, body) = actor.legs(conditions);
            // A network is felt out with rays, which some floors do not stop at first.
            if mover.wants_path(&body) && (body.network.is_none() || self.schedules[key].blind_ticks == 0) {
                let wait = &mut self.schedules[key].path_wait;
                *wait = wait.saturating_add(1);
                queue.push((10.0 * actor.alert.level() + f32::from(*wait), key));
            } else {
                self.step_body(key, conditions, world, output);
            }
        }
        world.end_pass(Pass::Move);

        most_urgent_first(&mut queue);
        let pathfinder = &mut self.scratch.pathfinder;
        (pathfinder.cost, pathfinder.queries) = (0, 0);
        for &(_, key) in &queue {
            let (mover, body) = self.actors[key].legs(conditions);
            let mut is_adrift = false;
            while pathfinder.cost < self.budgets.paths && mover.wants_path(&body) {
                is_adrift |= mover.plan(&body, pathfinder, world);
                self.schedules[key].path_wait = 0;
            }
            if is_adrift {
                self.actors[key].emit(Event::Adrift);
            }
        }
        output.paths = pathfinder.queries;
        world.end_pass(Pass::Paths);

        queue.iter().for_each(|&(_, key)| self.step_body(key, conditions, world, output));
        (self.scratch.movers, self.scratch.queue) = (movers, queue);
        world.end_pass(Pass::Move);
    }

    /// Finds out where a mover stands, and ends an order that it cannot follow. False if it is gone.
    fn prepare(&mut self, key: ActorKey, world: &mut dyn Surroundings) -> bool {
        let Some(pose) = world.pose(key) else { return false };
        let actor = &mut self.actors[key];
        self.schedules[key].wind(actor, self.now);
        actor.set_pose(pose);
        let is_off = actor.state() == State::Disabled && !actor.setup().is_stranded;
        if !actor.mover.orders.follow(|object| world.locate(object)) || is_off {
            actor.end_order(MoveResult::Cancelled);
        } else if actor.movement() == Movement::None && actor.mover.orders.finish(MoveResult::Unreachable) {
            actor.emit(Event::MoveFinished(MoveResult::Unreachable));
        } else if let Some(goal) = actor.mover.orders.judge() {
            actor.emit(Event::Nearing(goal));
        }
        actor.track_leader(|object| world.locate(object));
        true
    }

    fn step_body(&mut self, key: ActorKey, conditions: Conditions, world: &mut dyn Surroundings, output: &mut Output) {
        // Each body has its turn to steer every few ticks.
        let ticks_per_turn = ((STEERING_INTERVAL / conditions.delta + 0.5) as u32).max(1);
        let since_turn = (self.tick as u32).wrapping_add(self.schedules[key].phase) % ticks_per_turn;
        let interval = ticks_per_turn as f32 * conditions.delta;
        let mut contacts = [Neighbour::default(); MAX_NEIGHBOURS];
        let count = self.mind_neighbours(key, conditions, interval, since_turn == 0, &mut contacts, world);
        let (actor, schedule) = (&mut self.actors[key], &mut self.schedules[key]);
        let is_enabled = actor.state() != State::Disabled;
        let (mover, body) = actor.legs(conditions);
        let was_walking = mover.desired_velocity() != Vec3::ZERO;
        let is_on_course =
            was_walking && self.crowd.feet(key).is_some_and(|meant| flat_distance(meant, body.feet) < ON_COURSE);
        // A disabled body is brought to a halt, and then left to the game.
        let is_ours =
            schedule.is_driven || (matches!(body.movement, Movement::Physics | Movement::Navmesh) && was_walking);
        let (motion, event) = mover.step(&body, &contacts[..count], world, |world, near| {
            output.rays += 1;
            world.floor(key, near)
        });
        let most_ticks = match mover.orders.judge() {
            Some(_) => 0,
            None if !is_on_course => 0,
            None if mover.is_solid(&body) && schedule.clear_speed == 0.0 => 0,
            None if mover.may_steer(&body) => ticks_per_turn - 1 - since_turn,
            None => 2 * ticks_per_turn,
        };
        schedule.coast_ticks = motion.map_or(0, |motion| mover.coast_ticks(&body, motion, most_ticks.min(255) as u8));
        let has_halted = was_walking && is_enabled && mover.may_make_room(&body);
        output.motions.extend(motion.filter(|_| is_ours).map(|motion| (key, motion)));
        event.into_iter().for_each(|event| actor.emit(event));
        if actor.has_events() {
            output.announcers.push(key);
        }
        if actor.mover.errand_result().is_some() {
            actor.wake_trees();
            schedule.due = self.now;
        }
        if has_halted {
            let target = actor.target().and(actor.last_known_location());
            let (mover, body) = actor.legs(conditions);
            self.crowd.find_near(key, &body, steering_reach(&body), &mut self.scratch.neighbours);
            let mut nearest = [Neighbour::default(); MOST_NEIGHBOURS];
            let count = copy_nearest(&self.scratch.neighbours, &mut nearest);
            mover.make_room(&body, &nearest[..count], target, world);
        }
        schedule.moving = actor.is_moving();
        if !schedule.moving {
            schedule.clear_speed = 0.0;
        }
        let body = actor.as_neighbour();
        self.crowd.place(key, Neighbour { position: body.position + body.velocity * conditions.delta, ..body });
    }

    /// Has a body steer if that is due. Fills `contacts` with those that its next step could reach, and counts them.
    fn mind_neighbours(
        &mut self,
        key: ActorKey,
        conditions: Conditions,
        interval: f32,
        is_turn: bool,
        contacts: &mut [Neighbour],
        world: &mut dyn Surroundings,
    ) -> usize {
        let (mover, body) = self.actors[key].legs(conditions);
        let steers = mover.may_steer(&body) && (is_turn || mover.must_steer(&body));
        let speed = mover.top_speed(&body);
        if !mover.is_solid(&body) || speed == 0.0 {
            self.schedules[key].clear_speed = 0.0;
            if !steers {
                return 0;
            }
        } else if !is_turn && !steers && speed <= self.schedules[key].clear_speed {
            return 0;
        }

        // Of two bodies that could meet before their next turns, the faster finds the other within this, and warns it.
        let contact_reach = 2.0 * speed * interval + CONTACT_SLACK;
        let reach = if steers { steering_reach(&body).max(contact_reach) } else { contact_reach };
        let found = &mut self.scratch.neighbours;
        self.crowd.find_near(key, &body, reach, found);
        let touchable = &found[..found.partition_point(|&(gap, ..)| gap <= contact_reach)];
        self.schedules[key].clear_speed = if touchable.is_empty() { speed } else { 0.0 };
        for &(_, other, _) in touchable {
            let schedule = &mut self.schedules[other];
            (schedule.clear_speed, schedule.coast_ticks) = (0.0, 0);
        }
        let count = copy_nearest(touchable, contacts);
        if steers {
            self.steer(key, conditions, interval, world);
        }
        count
    }

    /// Has a body choose a way past the neighbours just found, for the next `interval`, and wakes those in its way.
    fn steer(&mut self, key: ActorKey, conditions: Conditions, interval: f32, world: &mut dyn Surroundings) {
        let found = &self.scratch.neighbours;
        let mut neighbours = [Neighbour::default(); MOST_NEIGHBOURS];
        let count = copy_nearest(found, &mut neighbours);
        let mut intents = [Intent::default(); MOST_NEIGHBOURS];
        let is_contending = self.actors[key].mover.is_contending();
        for (intent, &(gap, other, neighbour)) in intents.iter_mut().zip(found) {
            // Reading another actor is slow, and one that only walks by has nothing to tell.
            if is_contending || neighbour.is_contending || (gap < INTENT_GAP && neighbour.velocity == Vec3::ZERO) {
                let (mover, body) = self.actors[other].legs(conditions);
                *intent = mover.intent(&body);
                if self.schedules[other].paused {
                    (intent.is_fixed, intent.claim) = (true, None);
                }
            }
        }
        let (number, now) = (self.schedules[key].phase, self.now);
        let count_standing = &|place, distance| self.crowd.count_standing(place, distance);
        let (neighbours, intents) = (&neighbours[..count], &intents[..count]);
        let near = Vicinity { neighbours, intents, number, now, interval, count_standing };
        let (mover, body) = self.actors[key].legs(conditions);
        mover.steer(&body, &near, world);

        let (feet, radius) = (body.feet, body.radius);
        let Some(claim) = mover.intent(&body).claim else { return };
        for (&(_, other, neighbour), intent) in found.iter().zip(near.intents) {
            let is_in_the_way = claim.is_blocked_by(neighbour.position - feet, radius + neighbour.radius, intent.rest);
            if is_in_the_way && !neighbour.yields && !intent.is_fixed {
                self.actors[other].mover.check_spacing();
                self.schedules[other].moving = true;
            }
        }
    }
}

/// The gap within which a body steers round others.
fn steering_reach(body: &Mobile) -> f32 {
    (1.5 * body.speed).clamp(1.5, 8.0)
}

/// Copies as many of the neighbours found as fit, and returns how many that is.
fn copy_nearest(found: &[(f32, ActorKey, Neighbour)], nearest: &mut [Neighbour]) -> usize {
    for (slot, &(.., neighbour)) in nearest.iter_mut().zip(found) {
        *slot = neighbour;
    }
    found.len().min(nearest.len())
}
