//! The pass that answers actors' queries, oldest first.

use std::collections::VecDeque;

use glam::Vec3;

use super::{ActorKey, Output, Simulation, Surroundings};
use crate::actor::Actor;
use crate::blackboard::{Key, Value};
use crate::event::Event;
use crate::geometry::ground_distance;
use crate::movement::{Map, Terrain, ground_at};
use crate::navmesh::{Corner, Scratch};
use crate::query::{Found, Job, Mode, Progress, Spot, Stage, Survey};
use crate::rules::{Relation, Rules};
use crate::state::State;

/// Queries may use one in this many of a tick's rays, and sight has the rest.
const SHARE_OF_RAYS: u32 = 4;

#[derive(Debug, Default)]
pub(super) struct Jobs {
    /// With the number of each inquiry.
    pub queue: VecDeque<(ActorKey, u32, Option<Job>)>,
    pub scratch: Scratch,
    corners: Vec<Corner>,
}

impl Simulation {
    pub(super) fn take_up_inquiries(&mut self, key: ActorKey) {
        for inquiry in self.actors[key].inquiries.iter_mut().filter(|inquiry| matches!(inquiry.stage, Stage::New)) {
            inquiry.stage = Stage::Running;
            self.scratch.jobs.queue.push_back((key, inquiry.number, None));
        }
    }

    /// The rays that sight must leave for queries from earlier ticks.
    pub(super) fn rays_kept_for_queries(&self) -> u32 {
        let is_ready = |(key, ..): &(ActorKey, _, _)| self.schedules.get(*key).is_some_and(|schedule| !schedule.paused);
        if self.scratch.jobs.queue.iter().any(is_ready) { self.budgets.rays.div_ceil(SHARE_OF_RAYS) } else { 0 }
    }

    pub(super) fn answer_queries(
        &mut self,
        kept_rays: u32,
        rules: &Rules,
        terrain: &Terrain,
        world: &mut dyn Surroundings,
        output: &mut Output,
    ) {
        if self.scratch.jobs.queue.is_empty() || matches!(terrain.map, Map::Pending) {
            return;
        }
        self.crowd.index();
        let mut jobs = std::mem::take(&mut self.scratch.jobs);
        let spare_rays = self.budgets.rays.saturating_sub(output.rays).min(self.budgets.rays.div_ceil(SHARE_OF_RAYS));
        let (limits, mut spent) = ([self.budgets.samples, spare_rays.max(kept_rays)], [0, 0]);
        jobs.queue.retain_mut(|(key, number, job)| {
            let is_pending = |actor: &Actor| actor.ways().is_some_and(|(network, _)| network.is_pending);
            let is_unbaked = self.actors.get(*key).is_some_and(|actor| is_pending(actor));
            let Some(inquiry) = self.actors.get_mut(*key).and_then(|actor| actor.inquiry(*number)) else {
                return false;
            };
            let is_waiting = matches!(inquiry.stage, Stage::Scripting(..)) || self.schedules[*key].paused || is_unbaked;
            if is_waiting || spent[0] >= limits[0] || spent[1] >= limits[1] {
                return true;
            }
            let Some(query) = inquiry.query.clone() else { return false };
            if let (Stage::Scripted(values), Some(job)) =
                (std::mem::replace(&mut inquiry.stage, Stage::Running), &mut *job)
            {
                job.take_scripted(&values);
            }
            if job.is_none() {
                let (random, actor) = (self.actors[*key].random.fork(), &self.actors[*key]);
                *job = Job::new(
                    query.clone(),
                    |key| self.spot(actor, key),
                    |operand| actor.signed_number(operand),
                    random,
                );
                job.iter_mut().for_each(|job| job.ballot = actor.journal().map(|_| Default::default()));
            }
            // The dead find nothing, and so claim nothing.
            let is_able = self.actors[*key].state() != State::Disabled;
            let progress = job.as_mut().filter(|_| is_able).map_or(Progress::Done(Vec::new()), |job| {
                let actor = &self.actors[*key];
                let mesh = terrain.mesh().filter(|_| actor.ways().is_none());
                let (profile, feet) = (&actor.setup().profile, actor.feet());
                let ground = mesh.and_then(|mesh| ground_at(mesh, feet, profile.navigation_layers));
                let mut survey = Survey {
                    world,
                    mesh,
                    ways: actor.ways(),
                    up: actor.setup().figure.up(),
                    volumes: &self.volumes,
                    scratch: &mut jobs.scratch,
                    corners: &mut jobs.corners,
                    room: &|place, most| self.room_at(*key, place, most, rules),
                    is_claimed: &|place, radius| self.claims_near(*key, place, radius).next().is_some(),
                    actor: *key,
                    own: own_spot(actor),
                    heading: actor.pose.heading,
                    margin: profile.arrival_distance.min(0.5) + 0.5 * actor.setup().figure.radius,
                    layers: profile.navigation_layers,
                    occlusion_mask: profile.occlusion_mask,
                    lift: ground.map_or(0.0, |at| (at.point.y - feet.y).clamp(0.0, 0.6)),
                    work: spent[0] + 1,
                    rays: spent[1],
                };
                let progress = job.advance(&mut survey, limits);
                spent = [survey.work, survey.rays];
                progress
            });
            let (actor, schedule) = (&mut self.actors[*key], &mut self.schedules[*key]);
            let found = match progress {
                Progress::Unfinished => return true,
                Progress::NeedsScript(script, places) => {
                    actor.advance_inquiry(*number, Stage::Scripting(script, places));
                    output.announcers.push(*key);
                    return true;
                }
                Progress::TooManySamples => {
                    actor.emit(Event::TooManySamples);
                    Vec::new()
                }
                Progress::Done(found) => found,
            };
            schedule.stir(actor, self.now);
            actor.note_ballot(*number, job.as_mut().and_then(|job| job.ballot.take()));
            if let Some(&Found { position, .. }) =
                found.first().filter(|_| query.mode != Mode::All && query.claim_radius > 0.0)
            {
                actor.claim = Some(position);
                self.claims.retain(|(claimant, _)| claimant != key);
                self.claims.push((*key, position));
            }
            actor.advance_inquiry(*number, Stage::Done(found));
            output.announcers.push(*key);
            false
        });
        output.rays += spent[1];
        self.scratch.jobs = jobs;
    }

    /// The place that a key stands for. Of a target, only its size is taken from the target itself.
    fn spot(&self, actor: &Actor, key: Key) -> Option<Spot> {
        if key == Key::SELF_ACTOR {
            return Some(own_spot(actor));
        }
        let (origin, own) = (actor.place(key)?, actor.setup().figure);
        let body = if let Value::Object(body) = *actor.blackboard.get(key) { Some(body) } else { None };
        Some(match body.and_then(|body| self.target(body)).map(|target| target.figure) {
            Some(figure) => Spot { ground: figure.feet(origin), eye: origin + figure.eye(), body },
            None => Spot { ground: origin, eye: origin + own.eye() - own.feet(Vec3::ZERO), body },
        })
    }

    /// The distances to the places within `radius` that others have claimed.
    fn claims_near(&self, asker: ActorKey, place: Vec3, radius: f32) -> impl Iterator<Item = f32> {
        let stands = move |&&(key, claim): &&(ActorKey, Vec3)| {
            claim.distance_squared(place) < radius * radius
                && key != asker
                && self.actors.get(key).is_some_and(|actor| actor.claim == Some(claim))
        };
        self.claims.iter().filter(stands).map(move |(_, claim)| claim.distance(place))
    }

    fn room_at(&self, asker: ActorKey, place: Vec3, most: f32, rules: &Rules) -> f32 {
        let (mut room, faction) = (most, &self.actors[asker].setup().profile.faction);
        self.crowd.within(place, most, |key, body, _| {
            let (distance, other) = (ground_distance(place, body.position), &self.actors[key]);
            let is_ally = || rules.relation(faction, &other.setup().profile.faction) == Relation::Friendly;
            if distance < room && key != asker && body.radius > 0.0 && other.state() != State::Disabled && is_ally() {
                room = distance;
            }
        });
        self.claims_near(asker, place, room).fold(room, f32::min)
    }
}

fn own_spot(actor: &Actor) -> Spot {
    let middle = actor.ways().map_or(Vec3::ZERO, |(_, who)| who.middle);
    Spot {
        ground: actor.feet() + middle,
        eye: actor.pose.position + actor.setup().figure.eye(),
        body: actor.setup().body,
    }
}
