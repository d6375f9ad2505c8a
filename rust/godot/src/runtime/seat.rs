//! Where one actor lives, and which nodes stand for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;
use wary_core::actor::Actor;
use wary_core::event::{Part, Parts};
use wary_core::movement::{Facing, Movement};
use wary_core::simulation::{ActorKey, Simulation};
use wary_core::state::State;
use wary_core::tree::External;

use super::externals::Workshop;
use super::network::Standing;
use crate::engine::{Dimension, Momentum};
use crate::guarded::Guarded;
use crate::resources::WaryProfile;
use crate::values::Carried;

pub type SharedSimulation = Arc<Guarded<Simulation>>;

/// Which body an agent controls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Possession {
    #[default]
    Parent,
    Body(InstanceId),
    Nothing,
}

/// An agent's own properties.
#[derive(Clone, Copy, Debug)]
pub struct Wishes {
    pub possession: Possession,
    pub route: Option<InstanceId>,
    pub graph: Option<InstanceId>,
    pub active: bool,
    pub movement: Movement,
    pub facing: Facing,
    pub use_model_front: bool,
    pub physics_range: f32,
}

impl Default for Wishes {
    fn default() -> Self {
        Self {
            possession: Possession::Parent,
            route: None,
            graph: None,
            facing: Facing::default(),
            active: true,
            movement: Movement::default(),
            use_model_front: false,
            physics_range: 0.0,
        }
    }
}

/// A node that stands for a part of the actor.
#[derive(Clone, Copy, Debug)]
pub struct Occupant {
    pub part: Part,
    pub node: InstanceId,
    pub profile: Option<InstanceId>,
    /// A blackboard's plan, an active runner's tree, or the variant that a selector has drawn.
    pub document: Option<InstanceId>,
    /// Whether a runner's tree starts again when it ends.
    pub repeats: bool,
    /// Whether a health node has run out.
    pub is_dead: bool,
}

impl Occupant {
    pub fn new(part: Part, node: InstanceId) -> Self {
        Self { part, node, profile: None, document: None, repeats: true, is_dead: false }
    }
}

enum Place {
    /// Outside the scene tree, with all its state.
    Parked(Box<Actor>),
    Live(SharedSimulation, ActorKey),
}

/// What a seat's nodes have said.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// The agent, if there is one, comes first.
    pub occupants: Vec<Occupant>,
    pub wishes: Wishes,
    /// Whether the agent is inactive, dead or has no body.
    switched_off: bool,
    pub standing: Standing,
    /// The multiplayer authority of its first node, as last seen.
    pub authority: i32,
}

impl Roster {
    pub fn occupant(&self, part: Part) -> Option<&Occupant> {
        self.occupants.iter().find(|occupant| occupant.part == part)
    }

    pub fn node(&self, part: Part) -> Option<InstanceId> {
        self.occupant(part).map(|occupant| occupant.node)
    }

    pub fn parts(&self) -> Parts {
        self.occupants.iter().map(|occupant| occupant.part).collect()
    }

    pub fn variant(&self) -> Option<InstanceId> {
        self.occupant(Part::VariantSelector)?.document
    }

    pub fn is_dead(&self) -> bool {
        self.occupant(Part::Health).is_some_and(|health| health.is_dead)
    }

    /// A body has one profile: its agent's, or else the first that a component has.
    pub fn profile(&self) -> Option<InstanceId> {
        self.occupants.iter().find_map(|occupant| occupant.profile)
    }
}

/// One actor, shared by the nodes on its body. Any thread may use it.
pub struct Seat {
    place: Guarded<Place>,
    roster: Guarded<Roster>,
    /// Whether a note about this seat is waiting for the next tick.
    is_noted: AtomicBool,
    pub(super) is_announcing: AtomicBool,
    /// Whether the ends of orders are being emitted inside another signal.
    pub(super) is_interjecting: AtomicBool,
    pub(super) animation: Guarded<Option<Box<super::animation::Playing>>>,
    /// Its body's, while that falls or is thrown, and from a load until its motor has run.
    pub(super) momentum: Guarded<Option<Momentum>>,
    pub(super) history: Guarded<super::saving::History>,
    /// None until a tree needs the engine, and while such a tree runs.
    pub(super) workshop: Guarded<Option<Box<Carried<Workshop>>>>,
    /// The game's queries that are being answered, by their numbers.
    pub(super) results: Guarded<Vec<(u32, Carried<Gd<super::WaryQueryResult>>)>>,
    /// Whether the workshop is out, running a tree.
    pub(super) is_behaving: AtomicBool,
    /// Whether a running script has asked for fresh copies of all.
    pub(super) is_resetting: AtomicBool,
    /// The node in a subtree whose script is running.
    pub(super) scope: Guarded<Option<Arc<External>>>,
}

impl Seat {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            place: Guarded::new(Place::Parked(Box::default())),
            roster: Guarded::default(),
            is_noted: AtomicBool::new(false),
            is_announcing: AtomicBool::new(false),
            is_interjecting: AtomicBool::new(false),
            animation: Guarded::default(),
            momentum: Guarded::default(),
            history: Guarded::default(),
            workshop: Guarded::default(),
            results: Guarded::default(),
            is_behaving: AtomicBool::new(false),
            is_resetting: AtomicBool::new(false),
            scope: Guarded::default(),
        })
    }

    pub fn read<R>(&self, read: impl FnOnce(&Actor) -> R + Send) -> R {
        self.place.with(|place| match place {
            Place::Parked(actor) => read(actor),
            Place::Live(simulation, key) => simulation.with(|simulation| read(simulation.actor(*key))),
        })
    }

    /// Changes the actor. Its signals go out in the next tick.
    pub fn edit<R>(&self, change: impl FnOnce(&mut Actor) -> R + Send) -> R {
        self.place.with(|place| match place {
            Place::Parked(actor) => change(actor),
            Place::Live(simulation, key) => simulation.with(|simulation| simulation.edit(*key, change)),
        })
    }

    /// Changes the actor under its profile as it is now, and emits its signals. No node may be bound.
    pub fn command<R>(self: &Arc<Self>, change: impl FnOnce(&mut Actor) -> R + Send) -> R {
        let (profile, variant) = self.roster(|roster| (roster.profile(), roster.variant()));
        let (profile, chart) = WaryProfile::tuning(profile, variant);
        let result = self.edit(|actor| {
            actor.set_profile(profile, chart);
            change(actor)
        });
        self.announce();
        result
    }

    pub(super) fn next_event(&self) -> Option<wary_core::event::Event> {
        self.place.with(|place| match place {
            Place::Parked(actor) => actor.next_event(),
            Place::Live(simulation, key) => simulation.with(|simulation| simulation.next_event(*key)),
        })
    }

    /// Asks the simulation that the actor is in, if it is in one.
    pub fn ask<R>(&self, ask: impl FnOnce(&Simulation, ActorKey) -> R + Send) -> Option<R> {
        let (simulation, key) = self.live()?;
        Some(simulation.with(|simulation| ask(simulation, key)))
    }

    pub fn roster<R>(&self, read: impl FnOnce(&Roster) -> R + Send) -> R {
        self.roster.with(|roster| read(roster))
    }

    /// The kind of world that the actor is in, or will be.
    pub fn dimension(&self) -> Dimension {
        if self.read(|actor| actor.setup().pixels_per_meter.is_some()) { Dimension::Two } else { Dimension::Three }
    }

    pub(super) fn set_dimension(&self, dimension: Dimension) {
        self.edit(|actor| actor.set_scale(dimension.pixels_per_meter()));
    }

    pub fn wishes(&self) -> Wishes {
        self.roster(|roster| roster.wishes)
    }

    /// Changes one of the agent's properties.
    pub fn wish(self: &Arc<Self>, change: impl FnOnce(&mut Wishes) + Send) {
        let (wishes, is_dead) = self.roster.with(|roster| {
            change(&mut roster.wishes);
            (roster.wishes, roster.is_dead())
        });
        self.touch();
        self.switch(wishes.active && wishes.possession != Possession::Nothing && !is_dead);
    }

    /// Disables the actor, or brings it back, if that is a change.
    pub(super) fn switch(&self, on: bool) {
        if self.roster.with(|roster| std::mem::replace(&mut roster.switched_off, !on)) == on && !self.is_puppet() {
            self.edit(|actor| if on { actor.calm_down() } else { actor.set_state(State::Disabled) });
        }
    }

    /// Whether another peer thinks for it.
    pub fn is_puppet(&self) -> bool {
        matches!(self.roster(|roster| roster.standing), Standing::Puppet(_))
    }

    pub(super) fn set_standing(&self, standing: Standing, authority: i32) {
        self.roster.with(|roster| (roster.standing, roster.authority) = (standing, authority));
    }

    pub fn is_switched_off(&self) -> bool {
        self.roster(|roster| roster.switched_off)
    }

    /// Adds a node, or updates it.
    pub(super) fn enrol(self: &Arc<Self>, occupant: Occupant) {
        self.change_occupants(|occupants| match occupants.iter().position(|other| other.part == occupant.part) {
            Some(index) => occupants[index] = occupant,
            None => {
                occupants.reserve_exact(1);
                occupants.insert(if occupant.part == Part::Agent { 0 } else { occupants.len() }, occupant);
            }
        });
    }

    pub(super) fn dismiss(self: &Arc<Self>, node: InstanceId) {
        self.change_occupants(|occupants| occupants.retain(|occupant| occupant.node != node));
    }

    fn change_occupants(self: &Arc<Self>, change: impl FnOnce(&mut Vec<Occupant>) + Send) {
        let parts = self.roster.with(|roster| {
            change(&mut roster.occupants);
            roster.parts()
        });
        self.edit(|actor| actor.set_parts(parts));
        if self.live().is_some() {
            self.touch();
        }
    }

    /// Has the next tick look at the nodes again.
    pub fn touch(self: &Arc<Self>) {
        if !self.is_noted.swap(true, Ordering::Relaxed) && !super::note(|notes| notes.seats.push(self.clone())) {
            self.mark_synced();
        }
    }

    pub(super) fn is_noted(&self) -> bool {
        self.is_noted.load(Ordering::Relaxed)
    }

    pub(super) fn mark_synced(&self) {
        self.is_noted.store(false, Ordering::Relaxed);
    }

    pub(super) fn live(&self) -> Option<(SharedSimulation, ActorKey)> {
        self.place.with(|place| match place {
            Place::Parked(_) => None,
            Place::Live(simulation, key) => Some((simulation.clone(), *key)),
        })
    }

    /// The actor's key in this simulation, if it is there.
    pub(super) fn key_in(&self, simulation: &SharedSimulation) -> Option<ActorKey> {
        self.live().filter(|(own, _)| Arc::ptr_eq(own, simulation)).map(|(_, key)| key)
    }

    /// Moves a parked actor into a simulation.
    pub(super) fn enter(&self, simulation: &SharedSimulation, seed: u64) -> ActorKey {
        self.place.with(|place| {
            let key = match std::mem::replace(place, Place::Live(simulation.clone(), ActorKey::default())) {
                Place::Parked(actor) => simulation.with(|simulation| simulation.add_actor(actor, seed)),
                Place::Live(_, key) => key,
            };
            *place = Place::Live(simulation.clone(), key);
            key
        })
    }

    pub(super) fn park(&self) {
        self.place.with(|place| {
            if let Place::Live(simulation, key) = place {
                *place = Place::Parked(simulation.with(|simulation| simulation.remove_actor(*key)));
            }
        });
    }
}
