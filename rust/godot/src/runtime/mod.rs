//! Ties nodes to the simulation of their world.
//!
//! Nodes do no per-frame work and never reach into a world. They leave a note of what has changed,
//! and each physics tick reads the notes before it steps the worlds.

mod animation;
mod announce;
mod card;
mod externals;
mod keys;
mod layout;
mod member;
mod monitors;
mod network;
mod noise;
mod paths;
mod probe;
mod queries;
pub mod rehearsal;
mod routes;
mod saving;
mod seat;
mod stage;
mod world;

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

pub use animation::find_under;
pub use announce::REACHED_BY;
pub use card::Card;
pub use externals::{WaryContext, stop_counting_errors};
use glam::Vec3;
use godot::prelude::*;
pub use layout::{Layout, seed_of};
pub use member::{Member, claimed};
use monitors::Monitors;
use network::Network;
pub use network::{NO_AGENT, is_authority, open_hub};
pub use noise::{Culprit, report_noise};
pub use paths::find_path;
pub use queries::WaryQueryResult;
use routes::Routes;
pub use saving::{check_save, load_from_file, load_state, save_state, save_to_file};
pub use seat::{Possession, Seat};
use wary_core::movement::MoveResult;
use world::World;
pub use world::no_navmesh;

use crate::engine::{Lights, WorldRef};
use crate::guarded::Guarded;
use crate::{documents, engine, nodes, settings};

/// What has changed since the last tick.
#[derive(Default)]
struct Notes {
    seats: Vec<Arc<Seat>>,
    cards: Vec<Arc<Card>>,
    /// Volumes and evidence.
    fixtures: Vec<InstanceId>,
    /// Profiles, routes and graphs.
    edited: Vec<InstanceId>,
    /// Whether any tree, chart or plan has been edited.
    has_new_behaviour: bool,
    noises: Vec<noise::Report>,
    loads: Vec<saving::Load>,
    /// Velocities to add to bodies.
    impulses: Vec<(Arc<Seat>, Vec3)>,
    /// Orders that have no end of their own, and what to tell a script that awaits one.
    unanswered: Vec<(Arc<Seat>, MoveResult)>,
}

static NOTES: Guarded<Notes> = Guarded::new(Notes {
    seats: Vec::new(),
    cards: Vec::new(),
    fixtures: Vec::new(),
    edited: Vec::new(),
    has_new_behaviour: false,
    noises: Vec::new(),
    loads: Vec::new(),
    impulses: Vec::new(),
    unanswered: Vec::new(),
});
/// The scene tree whose ticks drive the worlds, or 0.
static TREE: AtomicI64 = AtomicI64::new(0);

/// The ticks between looks at the `.ron` files in use.
const RELOAD_EVERY: u64 = 10;

thread_local! {
    static RUNTIME: RefCell<Weak<RefCell<Runtime>>> = const { RefCell::new(Weak::new()) };
}

/// Does nothing in the middle of a tick, or on another thread.
fn with_runtime(work: impl FnOnce(&mut Runtime)) {
    if let Some(runtime) = RUNTIME.with_borrow(Weak::upgrade)
        && let Ok(mut runtime) = runtime.try_borrow_mut()
    {
        work(&mut runtime);
    }
}

/// Leaves a note, unless no tick would ever read it. Returns whether it did.
fn note(write: impl FnOnce(&mut Notes) + Send) -> bool {
    let is_running = TREE.load(Ordering::Relaxed) != 0;
    if is_running {
        NOTES.with(write);
    }
    is_running
}

/// Tells the users of a profile, a route or a graph that it has changed.
pub fn note_edit(resource: InstanceId) {
    note(|notes| notes.edited.push(resource));
}

/// Has the next tick look at a volume or a piece of evidence again.
pub fn note_fixture(node: InstanceId) {
    note(|notes| notes.fixtures.push(node));
}

/// Has the next tick add a velocity to a seat's body.
pub fn note_impulse(seat: Arc<Seat>, velocity: Vec3) {
    note(|notes| notes.impulses.push((seat, velocity)));
}

/// Has everyone who has a tree, chart or plan of their own ask for it again.
pub fn note_new_behaviour() {
    note(|notes| notes.has_new_behaviour = true);
}

/// Starts the ticks, if this is the first of our nodes to enter the tree.
pub fn start(node: &Gd<Node>) {
    if engine::is_editor() {
        return;
    }
    let mut tree = node.get_tree();
    let id = tree.instance_id().to_i64();
    if TREE.swap(id, Ordering::Relaxed) != id
        && let Some(root) = tree.get_root()
    {
        // The connection owns all engine-side state, which so goes with the tree.
        let runtime = Rc::new(RefCell::new(Runtime {
            network: Network::new(),
            root: root.upcast(),
            worlds: Vec::new(),
            routes: Routes::default(),
            lights: Lights::default(),
            monitors: Monitors::new(),
            ticks: 0,
            was_time_stopped: false,
            _reporter: probe::start_reporter(),
        }));
        RUNTIME.set(Rc::downgrade(&runtime));
        tree.connect(
            "physics_frame",
            &Callable::from_fn("wary_tick", move |_| {
                runtime.try_borrow_mut().into_iter().for_each(|mut runtime| runtime.tick())
            }),
        );
    }
}

struct Runtime {
    root: Gd<Node>,
    worlds: Vec<World>,
    routes: Routes,
    lights: Lights,
    network: Network,
    monitors: Monitors,
    ticks: u64,
    /// Whether the last tick had no length, as with a `time_scale` of 0.
    was_time_stopped: bool,
    _reporter: Option<Variant>,
}

impl Runtime {
    fn tick(&mut self) {
        self.monitors.begin_tick();
        self.routes.poll();
        self.lights.update(&self.root);
        self.ticks += 1;
        if self.ticks.is_multiple_of(RELOAD_EVERY) {
            documents::reload_changed_files();
        }
        self.network.review(&self.root, &self.worlds);
        self.read_notes();
        self.worlds.retain(|world| !world.is_empty());

        let (delta, rules) = (self.root.get_physics_process_delta_time(), settings::rules());
        // Such a step leaves GodotPhysics' moving platforms with a velocity of NaN until the next, and riders would take it.
        let delta = if std::mem::replace(&mut self.was_time_stopped, delta == 0.0) { 0.0 } else { delta };
        let is_paused = self.root.get_tree().is_paused();
        for index in 0..self.worlds.len() {
            if index > 0 {
                self.sync_after_signals();
            }
            let world = &mut self.worlds[index];
            // What a squad shares runs on the world's clock, which must stop with them.
            let is_still = is_paused && world.simulation.with(|simulation| simulation.is_everyone_paused());
            world.step(if is_still { 0.0 } else { delta }, &rules, &mut self.lights, &mut self.monitors.tally);
        }
        self.network.exchange(&self.root, &mut self.worlds);
        self.monitors.tally.lap(monitors::DISPATCH);
        self.monitors.end_tick();
    }

    fn read_notes(&mut self) {
        let notes = NOTES.with(std::mem::take);
        if !notes.edited.is_empty() || notes.has_new_behaviour {
            let edited: HashSet<InstanceId> = notes.edited.into_iter().collect();
            self.routes.forget(&edited);
            let users: Vec<_> =
                self.worlds.iter().flat_map(|world| world.users_of(&edited, notes.has_new_behaviour)).collect();
            users.iter().for_each(|seat| self.sync_seat(seat));
        }
        self.sync_bodies(&notes.seats, &notes.cards);
        notes.fixtures.iter().for_each(|&node| self.sync_fixture(node));
        notes.noises.into_iter().for_each(|report| report.deliver(&self.worlds, &self.root));
        for (seat, velocity) in notes.impulses {
            if let Some(body) = self.worlds.iter_mut().find_map(|world| world.body_of(&seat)) {
                body.push(velocity);
                let momentum = body.momentum().filter(|momentum| !momentum.is_settled());
                seat.momentum.with(|shared| *shared = momentum);
            }
        }
        for (seat, result) in notes.unanswered {
            seat.answer_await(result);
            self.sync_after_signals();
        }
        for load in notes.loads {
            self.load(load);
            self.sync_after_signals();
        }
    }

    /// Handlers may have disabled bodies or taken them out of the tree, in any world.
    fn sync_after_signals(&mut self) {
        let (seats, cards) = NOTES.with(|notes| (std::mem::take(&mut notes.seats), std::mem::take(&mut notes.cards)));
        self.sync_bodies(&seats, &cards);
    }

    fn sync_bodies(&mut self, seats: &[Arc<Seat>], cards: &[Arc<Card>]) {
        // Those who have left go first, so that a world whose level is replaced is empty in between.
        cards.iter().filter(|card| !card.is_in_tree()).for_each(|card| self.sync_card(card));
        seats.iter().filter(|seat| seat.is_noted()).for_each(|seat| self.sync_seat(seat));
        cards.iter().for_each(|card| self.sync_card(card));
    }

    fn world(&mut self, reference: WorldRef) -> &mut World {
        let known = self.worlds.iter().position(|world| world.reference == reference);
        let index = known.unwrap_or_else(|| {
            self.worlds.push(World::new(reference));
            self.worlds.len() - 1
        });
        &mut self.worlds[index]
    }

    /// Puts a seat's actor in the world that its nodes are in, set up as they say.
    fn sync_seat(&mut self, seat: &Arc<Seat>) {
        seat.mark_synced();
        let mut layout = Layout::of(seat);
        self.network.place(seat, layout.as_ref(), &self.root);
        layout.iter_mut().for_each(|layout| layout.refresh(seat));
        let destination = layout.as_ref().and_then(Layout::world);
        for world in self.worlds.iter_mut().filter(|world| Some(&world.reference) != destination.as_ref()) {
            world.release(seat);
        }
        if let (Some(layout), Some(destination)) = (layout, destination) {
            let route = layout.route().and_then(|path| self.routes.get(path));
            self.world(destination).admit(seat, &layout, route);
        }
    }

    fn sync_fixture(&mut self, id: InstanceId) {
        let node = engine::find::<Node>(id).filter(|node| node.is_inside_tree());
        let destination = node.as_ref().and_then(WorldRef::around);
        for world in self.worlds.iter_mut().filter(|world| Some(&world.reference) != destination.as_ref()) {
            world.set_fixture(id, None);
        }
        if let Some((node, destination)) = node.zip(destination) {
            self.world(destination).set_fixture(id, Some(nodes::read_fixture(node)));
        }
    }

    fn sync_card(&mut self, card: &Arc<Card>) {
        let found = card.subject();
        let destination = found.as_ref().map(|found| (&found.world, found.body));
        for world in &mut self.worlds {
            world.release_target(card, destination);
        }
        if let Some(found) = found {
            self.world(found.world.clone()).admit_target(card, found);
        }
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        TREE.store(0, Ordering::Relaxed);
        NOTES.with(std::mem::take);
    }
}
