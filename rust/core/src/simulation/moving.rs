//! The passes that move bodies.

use glam::Vec3;

use super::sensing::most_urgent_first;
use super::{Output, Scratch, Simulation, Surroundings};
use crate::event::Event;
use crate::movement::{MoveResult, Movement};
use crate::state::State;

impl Simulation {
    /// Finds out where the movers stand, and gives paths to those who need one most.
    pub(super) fn plan_paths(&mut self, delta: f32, world: &mut impl Surroundings) {
        let Scratch { movers, queue, path, .. } = &mut self.scratch;
        let mut map = None;
        queue.clear();
        movers.retain(|&key| {
            let (actor, schedule) = (&mut self.actors[key], &mut self.schedules[key]);
            let Some(pose) = world.pose(key) else { return false };
            schedule.wind(actor, self.now);
            actor.pose = pose;
            if !actor.mover.orders.follow(|object| world.locate(object)) || actor.state() == State::Disabled {
                actor.end_order(MoveResult::Cancelled);
            } else if actor.movement() == Movement::None && actor.mover.orders.finish() {
                actor.emit(Event::MoveFinished(MoveResult::Unreachable));
            }
            if actor.mover.is_travelling() {
                let level = actor.alert.level();
                let (mover, body) = actor.legs(delta);
                if mover.wants_path(&body, *map.get_or_insert_with(|| world.map_status())) {
                    schedule.path_wait += 1;
                    queue.push((10.0 * level + schedule.path_wait as f32, key));
                }
            }
            true
        });

        let Some(map) = map else { return };
        most_urgent_first(queue);
        let mut paths_left = self.budgets.paths;
        for &(_, key) in queue.iter() {
            let (mover, body) = self.actors[key].legs(delta);
            while paths_left > 0 && mover.wants_path(&body, map) {
                mover.plan(&body, map, world, path);
                paths_left -= 1;
                self.schedules[key].path_wait = 0;
            }
        }
    }

    pub(super) fn move_bodies(&mut self, delta: f32, world: &mut impl Surroundings, output: &mut Output) {
        for &key in &self.scratch.movers {
            let (actor, schedule) = (&mut self.actors[key], &mut self.schedules[key]);
            let (mover, body) = actor.legs(delta);
            let was_walking = mover.desired_velocity() != Vec3::ZERO;
            let (motion, ordered_result) = mover.step(&body, |near| world.floor(key, near));
            // A disabled body is brought to a halt, and then left to the game.
            if matches!(body.movement, Movement::Physics | Movement::Navmesh)
                && (was_walking || actor.state() != State::Disabled)
            {
                output.motions.push((key, motion));
            }
            if let Some(result) = ordered_result {
                actor.emit(Event::MoveFinished(result));
            }
            if actor.has_events() {
                output.announcers.push(key);
            }
            if actor.mover.errand_result().is_some() {
                actor.wake_behaviour();
                schedule.due = self.now;
            }
            schedule.moving = actor.is_moving();
        }
    }
}
