//! One world's simulation, and the nodes that it drives.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use godot::prelude::*;
use wary_core::actor::Actor;
use wary_core::event::Part;
use wary_core::movement::{Map, Movement, Terrain};
use wary_core::patrol::Route;
use wary_core::perception::Target;
use wary_core::rules::Rules;
use wary_core::simulation::{Output, Simulation, TargetKey};

use super::card::{Card, Found};
use super::monitors::{self, Tally};
use super::seat::{Seat, SharedSimulation};
use super::stage::{Answers, Binding, Stage, TargetBinding};
use super::{Layout, paths, probe};
use crate::engine::{self, Body, Dimension, Lights, MapWatcher, Momentum, Spatial, WorldRef};
use crate::guarded::Guarded;
use crate::nodes::Fixture;
use crate::{report, settings};

/// A loaded game waits this long for a new world's colliders.
const SETTLING_TICKS: u32 = 3;

pub(super) struct World {
    pub reference: WorldRef,
    pub simulation: SharedSimulation,
    stage: Stage,
    map: MapWatcher,
    has_told_of_navmesh: bool,
    /// Whether anyone has planned a path since the last check for a missing mesh.
    has_planned: bool,
    /// By target node: its key, and its body.
    targets: HashMap<InstanceId, (TargetKey, InstanceId)>,
    fixtures: HashSet<InstanceId>,
    output: Output,
    /// The ticks since it was made.
    age: u32,
    /// The seats that have yet to have their first tick.
    newcomers: Vec<Arc<Seat>>,
}

impl World {
    pub fn new(reference: WorldRef) -> Self {
        let mut simulation = Simulation::default();
        simulation.budgets = settings::budgets();
        Self {
            stage: Stage::new(&reference),
            map: MapWatcher::new(&reference),
            has_told_of_navmesh: false,
            has_planned: false,
            reference,
            simulation: Arc::new(Guarded::new(simulation)),
            targets: HashMap::new(),
            fixtures: HashSet::new(),
            output: Output::default(),
            age: 0,
            newcomers: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.stage.actors.is_empty() && self.targets.is_empty() && self.fixtures.is_empty()
    }

    /// The seats that use any of these profiles or routes, or if `documents` any tree, chart or plan.
    pub fn users_of(&self, edited: &HashSet<InstanceId>, documents: bool) -> impl Iterator<Item = Arc<Seat>> {
        let mut users: BTreeSet<_> = edited.iter().flat_map(|&used| self.stage.users_of(used)).collect();
        if documents {
            users.extend(self.stage.actors.iter().filter(|(_, binding)| binding.has_documents).map(|(key, _)| key));
        }
        users.into_iter().map(|key| self.stage.actors[key].seat.clone())
    }

    pub fn seats(&self) -> impl Iterator<Item = &Arc<Seat>> {
        self.stage.actors.values().map(|binding| &binding.seat)
    }

    /// Each target, with its body.
    pub fn cards(&self) -> impl Iterator<Item = (&Arc<Card>, InstanceId)> {
        self.stage.targets.values().filter_map(|binding| Some((&binding.card, self.targets.get(&binding.card.node)?.1)))
    }

    pub fn body_of(&mut self, seat: &Seat) -> Option<&mut Body> {
        self.stage.actors.get_mut(seat.key_in(&self.simulation)?)?.body.as_mut().filter(|body| body.is_in_world())
    }

    /// Notes how new seats are, before play changes them.
    pub fn start_newcomers(&mut self) {
        for seat in std::mem::take(&mut self.newcomers) {
            if !seat.has_started() && seat.key_in(&self.simulation).is_some() {
                seat.note_start(self.body_of(&seat).and_then(Body::pose));
            }
        }
    }

    pub fn admit(&mut self, seat: &Arc<Seat>, layout: &Layout, route: Option<Arc<Route>>) {
        let key = seat.key_in(&self.simulation).unwrap_or_else(|| seat.enter(&self.simulation, layout.seed()));
        let mut body = layout.body(layout.is_side_on(self.has_navmesh()));
        body.iter().for_each(Body::flip_sprites);
        let (setup, paused) = (layout.setup(body.as_ref(), route, self.has_navmesh()), layout.is_paused());
        if let Some(body) = &mut body
            && matches!(setup.movement, Movement::Physics | Movement::Navmesh)
            && !setup.is_puppet
        {
            let old = self.stage.actors.get(key).and_then(|old| old.body.as_ref()).filter(|old| old.id() == body.id());
            // Any velocity that a body is spawned with is a push.
            let spawned = || seat.read(Actor::is_new).then(Momentum::default);
            let momentum = old.and_then(Body::momentum).or_else(|| seat.momentum.with(|it| *it)).or_else(spawned);
            body.start_motor(&setup, momentum);
        }
        let is_enabled = layout.is_enabled(body.as_ref());
        let (plan, binding) = (layout.plan(), Binding::new(seat.clone(), layout, &setup, body));
        self.simulation.with(|simulation| {
            if let Some(setup) = simulation.configure_quietly(key, setup, paused) {
                simulation.edit(key, |actor| actor.declare(&plan));
                simulation.configure(key, setup, paused);
            }
        });
        seat.switch(is_enabled);
        if layout.awaits_body() {
            seat.touch();
        }
        if !seat.has_started() {
            self.newcomers.push(seat.clone());
        }
        self.stage.bind(key, Some(binding));
    }

    pub fn release(&mut self, seat: &Seat) {
        if let Some(key) = seat.key_in(&self.simulation) {
            seat.park();
            self.stage.bind(key, None);
        }
    }

    /// Adds a volume or a piece of evidence, updates it, or with none takes it out.
    pub fn set_fixture(&mut self, node: InstanceId, fixture: Option<Fixture>) {
        if fixture.is_some() {
            self.fixtures.insert(node);
        } else if !self.fixtures.remove(&node) {
            return;
        }
        let (id, Fixture { volume, evidence, was_reset }) = (engine::object_id(node), fixture.unwrap_or_default());
        self.simulation.with(|simulation| {
            simulation.volumes.set(id, volume);
            if was_reset {
                simulation.set_evidence(id, None);
            }
            simulation.set_evidence(id, evidence);
        });
    }

    pub fn admit_target(&mut self, card: &Arc<Card>, found: Found) {
        let id = engine::object_id(found.body);
        let position = found.subject.position().unwrap_or_default();
        let known = self.targets.get(&card.node).map(|&(key, _)| key);
        let key = known.or_else(|| {
            self.simulation.with(|simulation| {
                simulation.target(id).is_none().then(|| simulation.add_target(Target::new(id, position)))
            })
        });
        let Some(key) = key else {
            return report::error(
                card.node,
                "its body already has a target node, so this one is ignored. Remove one of them.",
            );
        };
        self.targets.insert(card.node, (key, found.body));
        card.place_in(&self.simulation, id);
        self.stage.targets.insert(key, TargetBinding::new(card.clone(), found.subject));
    }

    /// Takes a target out, unless it is to stay on the same body in this world.
    pub fn release_target(&mut self, card: &Card, destination: Option<(&WorldRef, InstanceId)>) {
        let Some(&(key, body)) = self.targets.get(&card.node) else { return };
        if destination != Some((&self.reference, body)) {
            self.targets.remove(&card.node);
            self.stage.targets.remove(key);
            self.simulation.with(|simulation| simulation.remove_target(key));
        }
    }

    pub fn step(&mut self, delta: f64, rules: &Rules, lights: &mut Lights, tally: &mut Tally) {
        let had_navmesh = self.has_navmesh();
        if !self.stage.agent_bodies.is_empty() {
            let revision = self.map.terrain.revision;
            self.map.update();
            if revision != self.map.terrain.revision {
                paths::share(self.reference.id(), &self.map.terrain);
            }
            // That decides whether a 2D body is seen from above or from the side.
            if had_navmesh != self.has_navmesh() && self.reference.dimension() == Dimension::Two {
                self.stage.actors.values().for_each(|binding| binding.seat.touch());
            }
        }
        self.age = self.age.saturating_add(1);
        self.start_newcomers();
        self.stage.begin_tick();
        tally.lap(monitors::GATHER);
        let mut answers = Answers { stage: &mut self.stage, lights, tally };
        let has_colliders = self.age > SETTLING_TICKS;
        let resumed =
            self.simulation.with_engine(|it| it.resume(delta, &self.map.terrain, has_colliders, &mut answers));
        if resumed.is_frozen {
            return;
        }
        for (key, offset) in resumed.moves {
            if let Some(body) = self.stage.actors[key].body.as_ref().and_then(|body| Spatial::find(body.id())) {
                body.teleport_by(offset);
            }
        }
        let mut answers = Answers { stage: &mut self.stage, lights, tally };
        self.simulation.with_engine(|simulation| {
            simulation.keep_journals(probe::is_recording());
            simulation.step(delta, rules, &self.map.terrain, &mut answers, &mut self.output);
        });

        self.output.noises.iter().for_each(|noise| probe::note_noise(noise, &self.reference));
        self.output.lit.iter().for_each(|&(key, level)| self.stage.targets[key].card.note_light(level));

        // From here on the game's code runs, and may free anything.
        self.stage.report_troubles();
        self.has_planned |= self.output.paths > 0;
        // A 2D body that has just turned out to be seen from the side needs no mesh, but has yet to be told.
        if had_navmesh == self.has_navmesh() {
            self.report_missing_navmesh();
        }
        self.stage.move_bodies(&self.output, &self.map.terrain, delta as f32);
        for &key in &self.output.announcers {
            self.stage.actors[key].seat.announce();
        }
        tally.lap(monitors::DISPATCH);
        tally.sums[monitors::AGENTS] += self.stage.agent_bodies.len() as f64;
        tally.sums[monitors::RAYS] += f64::from(self.output.rays);
        tally.sums[monitors::PATH_QUERIES] += f64::from(self.output.paths);
    }

    /// True until that is known.
    fn has_navmesh(&self) -> bool {
        !matches!(self.map.terrain.map, Map::Absent)
    }

    fn report_missing_navmesh(&mut self) {
        if !std::mem::take(&mut self.has_planned) || self.has_told_of_navmesh || self.has_navmesh() {
            return;
        }
        let walks = |actor: &Actor| actor.mover.is_travelling();
        let walker = self.stage.actors.values().find(|binding| binding.needs_navmesh && binding.seat.read(walks));
        if let Some(agent) = walker.and_then(|binding| binding.seat.roster(|roster| roster.node(Part::Agent))) {
            self.has_told_of_navmesh = true;
            report::warning(agent, &no_navmesh(self.reference.dimension()));
        }
    }
}

pub fn no_navmesh(dimension: Dimension) -> String {
    let suffix = dimension.suffix();
    format!(
        "its world has no navigation mesh, so agents walk in straight lines. Add a NavigationRegion{suffix} and bake it, or give it a waypoint_graph."
    )
}

impl Drop for World {
    fn drop(&mut self) {
        paths::share(self.reference.id(), &Terrain::default());
    }
}
