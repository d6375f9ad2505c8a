//! Answers agents' environment queries, oldest first, a little in each tick.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use glam::Vec3;

use super::reservations::Reservations;
use crate::agent::inbox::Message;
use crate::agent::{Agent, Reservable, cover, inbox, saving};
use crate::base::AgentKey;
use crate::base::geometry::ground_distance;
use crate::behavior::chart::State;
use crate::blackboard::{Key, Value};
use crate::config::Relation;
use crate::nav::mesh::Corner;
use crate::nav::{ground_at, mesh};
use crate::perception::Volumes;
use crate::query::{ContextPoint, JobProgress, Mode, Query, QueryDebugInfo, QueryEnvironment, QueryJob, QueryStage};
use crate::save::{Persist, Reader, Writer, schema};
use crate::world::{Agents, Budgets, Crowd, Output, Targets, Tick, Work};
use crate::world_queries::WorldQueries;

#[derive(Clone, Debug)]
struct QueuedQuery {
    key: AgentKey,
    number: u32,
    /// None until its first turn.
    job: Option<QueryJob>,
}

#[derive(Debug, Default)]
pub(crate) struct QueryQueue {
    queue: VecDeque<QueuedQuery>,
    scratch: mesh::MeshScratch,
    corners: Vec<Corner>,
}

/// What queries read of the world.
#[derive(Clone, Copy)]
pub(crate) struct QueryScene<'a> {
    pub tick: &'a Tick<'a>,
    pub crowd: &'a Crowd,
    pub targets: &'a Targets,
    pub volumes: &'a Volumes,
}

impl QueryQueue {
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// The rays that sight must leave for queries from earlier ticks.
    pub fn reserved_rays(&self, budgets: Budgets, agents: &Agents) -> u32 {
        if self.queue.iter().any(|queued| agents.is_running(queued.key)) { budgets.rays_for(Work::Queries) } else { 0 }
    }

    pub fn path_scratch(&self) -> &mesh::MeshScratch {
        &self.scratch
    }

    pub fn path_scratch_mut(&mut self) -> &mut mesh::MeshScratch {
        &mut self.scratch
    }

    pub(super) fn enqueue(&mut self, key: AgentKey, number: u32, agents: &mut Agents) {
        // Its task may have been aborted since it asked.
        if let Some((_, QueryStage::New)) = agents[key].queries().get(number) {
            inbox::receive(&mut agents[key], Message::QueryStage(number, QueryStage::Running));
            self.queue.push_back(QueuedQuery { key, number, job: None });
        }
    }

    /// Works on the queue until the budget is spent.
    pub fn run(
        &mut self,
        scene: QueryScene,
        reserved_rays: u32,
        agents: &mut Agents,
        reservations: &mut Reservations,
        world: &mut dyn WorldQueries,
        output: &mut Output,
    ) {
        let Budgets { rays, samples, .. } = scene.tick.budgets;
        let spare_rays = rays.saturating_sub(output.rays).min(scene.tick.budgets.rays_for(Work::Queries));
        let (limits, mut spent) = ([samples, spare_rays.max(reserved_rays)], [0, 0]);
        self.queue.retain_mut(|QueuedQuery { key, number, job }| {
            let (key, number) = (*key, *number);
            let Some((query, stage)) = agents.get(key).and_then(|agent| agent.queries().get(number)) else {
                return false;
            };
            let is_unbaked = agents[key].config().graph.as_ref().is_some_and(|graph| graph.is_pending);
            let is_waiting = matches!(stage, QueryStage::Scripting(..)) || !agents.is_running(key) || is_unbaked;
            if is_waiting || spent[0] >= limits[0] || spent[1] >= limits[1] {
                return true;
            }
            let query = query.clone();
            if let (QueryStage::Scripted(values), Some(job)) = (stage, &mut *job) {
                job.take_script_values(values);
            }
            inbox::receive(&mut agents[key], Message::QueryStage(number, QueryStage::Running));
            if job.is_none() {
                *job = start_job(query.clone(), &mut agents[key], scene.targets);
            }
            // The dead find nothing, and so reserve nothing.
            let progress = match job.as_mut().filter(|_| agents[key].state() != State::Disabled) {
                Some(job) => {
                    let asker = Asker { key, agents, reservations, scene };
                    asker.advance(job, limits, &mut spent, (&mut self.scratch, &mut self.corners), world)
                }
                None => JobProgress::Done(Vec::new()),
            };
            let results = match progress {
                JobProgress::Unfinished => return true,
                JobProgress::NeedsScript(script, places) => {
                    inbox::receive(
                        &mut agents[key],
                        Message::QueryStage(number, QueryStage::Scripting(script, places)),
                    );
                    output.with_events.push(key);
                    return true;
                }
                JobProgress::TooManySamples => {
                    inbox::receive(&mut agents[key], Message::QueryTooLarge);
                    Vec::new()
                }
                JobProgress::Done(results) => results,
            };
            let reserves = query.mode != Mode::All && query.claim_radius > 0.0;
            let reserved = results.first().filter(|_| reserves).map(|best| best.position);
            if let Some(place) = reserved {
                reservations.take(Reservable::Place(place), key, agents);
            }
            let debug_info = job.as_mut().and_then(|job| job.debug_info.take());
            agents.deliver(key, Message::QueryDone { number, results, reserved, debug_info }, scene.tick.now);
            output.with_events.push(key);
            false
        });
        output.rays += spent[1];
        let is_spent = spent[0] >= limits[0] || spent[1] >= limits[1];
        output.waiting.extend((is_spent && !self.queue.is_empty()).then_some(Work::Queries));
    }

    pub(super) fn retain_agents(&mut self, is_kept: impl Fn(AgentKey) -> bool) {
        self.queue.retain(|queued| is_kept(queued.key));
    }

    pub(super) fn save_into(&self, saved: &mut schema::World, has: impl Fn(AgentKey) -> bool, writer: &mut Writer) {
        for QueuedQuery { key, number, job } in self.queue.iter().filter(|queued| has(queued.key)) {
            saved.jobs.push((key.save(writer), *number, job.as_ref().map(|job| job.save(writer))));
        }
    }

    /// Queues the saved work of the `restored` agents, and has them ask again for any that does not fit.
    pub fn restore(
        &mut self,
        saved: &schema::World,
        restored: &HashSet<AgentKey>,
        agents: &mut Agents,
        reader: &Reader,
    ) {
        let load = |(key, number, job): &(_, u32, Option<schema::QueryJob>)| {
            let key = AgentKey::load(key, reader).filter(|key| restored.contains(key))?;
            let (query, QueryStage::Running) = agents[key].queries().get(*number)? else { return None };
            let job = match job {
                Some(job) => Some(QueryJob::load(job, query.clone(), reader)?),
                None => None,
            };
            Some(QueuedQuery { key, number: *number, job })
        };
        self.queue.extend(saved.jobs.iter().filter_map(load));
        for &key in restored {
            saving::restart_queries(&mut agents[key], |number| {
                self.queue.iter().any(|it| (it.key, it.number) == (key, number))
            });
        }
    }
}

/// None if a context is not known.
fn start_job(query: Arc<Query>, agent: &mut Agent, targets: &Targets) -> Option<QueryJob> {
    let (random, agent) = (agent.fork_random(), &*agent);
    let mut job =
        QueryJob::new(query, |key| context_in(agent, key, targets), |operand| operand.signed_number(agent), random)?;
    job.debug_info = agent.journal().map(|_| QueryDebugInfo::default());
    Some(job)
}

/// The place that a key stands for. Of a target, only its size is taken from the target itself.
fn context_in(agent: &Agent, key: Key, targets: &Targets) -> Option<ContextPoint> {
    if key == Key::SELF_ACTOR {
        return Some(own_context(agent));
    }
    let (origin, own) = (agent.place(key)?, agent.config().shape);
    let body = if let Value::Object(body) = *agent.blackboard().get(key) { Some(body) } else { None };
    Some(match body.and_then(|body| targets.of_body(body)).map(|target| target.shape) {
        Some(shape) => ContextPoint { ground: shape.feet(origin), eye: origin + shape.eye(), body },
        None => ContextPoint { ground: origin, eye: origin + own.eye() - own.feet(Vec3::ZERO), body },
    })
}

fn own_context(agent: &Agent) -> ContextPoint {
    let config = agent.config();
    let middle = config.graph_and_abilities().map_or(Vec3::ZERO, |(_, abilities)| abilities.middle);
    ContextPoint { ground: agent.feet() + middle, eye: agent.pose().position + config.shape.eye(), body: config.body }
}

/// An agent whose query is being worked on, among the others.
struct Asker<'a> {
    key: AgentKey,
    agents: &'a Agents,
    reservations: &'a Reservations,
    scene: QueryScene<'a>,
}

impl Asker<'_> {
    /// `limits` and `spent` are work, and rays.
    fn advance(
        &self,
        job: &mut QueryJob,
        limits: [u32; 2],
        spent: &mut [u32; 2],
        (scratch, corners): (&mut mesh::MeshScratch, &mut Vec<Corner>),
        world: &mut dyn WorldQueries,
    ) -> JobProgress {
        let agent = &self.agents[self.key];
        let (config, profile, feet) = (agent.config(), agent.profile(), agent.feet());
        let traveller = self.scene.tick.nav.traveller(profile, config.body_class());
        let closed = traveller.closed_gates();
        let mesh = traveller.mesh().filter(|_| config.graph.is_none());
        let ground = mesh.and_then(|mesh| ground_at(mesh, feet, profile.navigation_layers));
        let blown_cover = cover::blown(agent);
        let mut environment = QueryEnvironment {
            world,
            mesh,
            graph: config.graph_and_abilities(),
            up: config.shape.up(),
            volumes: self.scene.volumes,
            scratch,
            corners,
            room: &|place, max| self.room_at(place, max),
            is_claimed: &|place, radius| {
                blown_cover.is_some_and(|cover| cover.distance(place) < radius)
                    || self.reservations.places_near(place, radius, self.key, self.agents).next().is_some()
            },
            agent: self.key,
            own: own_context(agent),
            heading: agent.pose().heading,
            margin: profile.arrival_distance.min(0.5) + 0.5 * config.shape.radius,
            arrival_distance: profile.arrival_distance,
            traveller,
            filter: traveller.filter(&closed),
            occlusion_mask: profile.occlusion_mask,
            weapon: config.weapon(),
            shape: config.shape,
            crouch_height: profile.crouch_height,
            lift: ground.map_or(0.0, |at| (at.point.y - feet.y).clamp(0.0, 0.6)),
            work: spent[0] + 1,
            rays: spent[1],
        };
        let progress = job.advance(&mut environment, limits);
        *spent = [environment.work, environment.rays];
        progress
    }

    /// The distance from a place to the nearest ally or reserved place, up to `max`.
    fn room_at(&self, place: Vec3, max: f32) -> f32 {
        let (mut room, faction) = (max, &self.agents[self.key].profile().faction);
        self.scene.crowd.within(place, max, |key, body, _| {
            let (distance, other) = (ground_distance(place, body.position), &self.agents[key]);
            let is_ally = || self.scene.tick.rules.relation(faction, &other.profile().faction) == Relation::Friendly;
            if distance < room && key != self.key && body.radius > 0.0 && other.state() != State::Disabled && is_ally()
            {
                room = distance;
            }
        });
        self.reservations.places_near(place, room, self.key, self.agents).fold(room, f32::min)
    }
}
