//! The one callback on `physics_frame`, which applies queued changes and steps every world.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use godot::prelude::*;
use wary_core::config::Rules;

use crate::assets::AssetEdits;
use crate::bridge::{AgentHandle, AgentLayout, DirtyHandles, PendingChanges, Registry, TickStats, World};
use crate::debug::Monitors;
use crate::engine::Lights;
use crate::net::NetSessions;
use crate::save::PendingLoad;
use crate::support::{TickQueue, settings};
use crate::{assets, bridge, debug, engine, signals, support};

/// The ticks between checks of the `.ron` files in use.
const RELOAD_EVERY: u64 = 10;

/// The instance id of the scene tree that drives the ticks, or 0.
static TREE: AtomicI64 = AtomicI64::new(0);
static LOADS: TickQueue<PendingLoad> = TickQueue::new();

thread_local! {
    static RUNTIME: RefCell<Weak<RefCell<Runtime>>> = const { RefCell::new(Weak::new()) };
}

/// Starts the ticks, if this is the first Wary node to enter the tree.
pub fn start(node: &Gd<Node>) {
    if engine::is_editor() {
        return;
    }
    let mut tree = node.get_tree();
    let id = tree.instance_id().to_i64();
    support::set_ticking(true);
    if TREE.swap(id, Ordering::Relaxed) != id
        && let Some(root) = tree.get_root()
    {
        // The connection owns the runtime, so that it is dropped with the tree.
        let runtime = Rc::new(RefCell::new(Runtime::new(root.upcast())));
        RUNTIME.set(Rc::downgrade(&runtime));
        let tick = move |_: &[&Variant]| {
            if let Ok(mut runtime) = runtime.try_borrow_mut() {
                runtime.tick();
            }
        };
        tree.connect("physics_frame", &Callable::from_fn("wary_tick", tick));
    }
}

/// Adds the nodes that have entered the tree since the last tick, which a save or a load must not miss.
pub fn catch_up() {
    between_ticks(|runtime| {
        runtime.apply_pending_changes();
        runtime.registry.record_start_states();
    });
}

/// Applies a load now. From a signal handler or a tree's script, it waits for the start of the next tick.
pub fn apply_load(load: PendingLoad) {
    LOADS.push(load);
    between_ticks(Runtime::apply_pending_changes);
}

/// Does nothing in the middle of a tick, or on another thread.
fn between_ticks(work: impl FnOnce(&mut Runtime)) {
    if let Some(runtime) = RUNTIME.with_borrow(Weak::upgrade)
        && let Ok(mut runtime) = runtime.try_borrow_mut()
    {
        work(&mut runtime);
    }
}

/// All the state that lasts as long as the scene tree.
struct Runtime {
    root: Gd<Node>,
    registry: Registry,
    lights: Lights,
    net: NetSessions,
    monitors: Monitors,
    ticks: u64,
    /// Whether the last tick had a delta of 0, as with a `time_scale` of 0.
    was_time_stopped: bool,
    _reporter: Option<Variant>,
}

impl Runtime {
    fn new(root: Gd<Node>) -> Self {
        Self {
            root,
            registry: Registry::default(),
            lights: Lights::default(),
            net: NetSessions::new(),
            monitors: Monitors::new(),
            ticks: 0,
            was_time_stopped: false,
            _reporter: debug::start_reporter(),
        }
    }

    fn tick(&mut self) {
        self.monitors.stats().begin_tick();
        self.poll_for_changes();
        self.apply_pending_changes();
        self.registry.drop_empty_worlds();
        bridge::bound_keys::sync_all();
        self.step_worlds();
        bridge::bound_keys::sync_all();
        self.net.replicate(&self.root, self.registry.worlds_mut());
        self.monitors.end_tick();
    }

    /// Looks for the changes that the engine sends no notification for.
    fn poll_for_changes(&mut self) {
        self.registry.poll_routes();
        self.lights.update(&self.root);
        self.ticks += 1;
        if self.ticks.is_multiple_of(RELOAD_EVERY) {
            assets::reload_changed_files();
        }
        self.net.poll(&self.root, self.registry.worlds());
    }

    fn apply_pending_changes(&mut self) {
        // All queues are emptied first, so that whatever the game queues meanwhile waits for the next call.
        let edits = AssetEdits::take();
        let changes = PendingChanges::take();
        let rejected_moves = signals::take_rejected_moves();
        let loads = LOADS.take();

        if !edits.is_empty() {
            for handle in self.registry.invalidate(&edits) {
                sync_agent(&handle, &mut self.registry, &mut self.net, &self.root);
            }
        }
        self.sync_handles(&changes.dirty);
        for node in changes.world_objects {
            self.net.sync_world_object(node, &self.root);
            self.registry.sync_world_object(node);
        }
        for noise in changes.noises {
            noise.deliver(self.registry.worlds(), &self.root);
        }
        for crime in changes.crimes {
            crime.deliver();
        }
        for (handle, velocity) in changes.impulses {
            self.registry.apply_impulse(&handle, velocity);
        }
        for rejected in rejected_moves {
            rejected.finish();
            self.sync_after_signals();
        }
        for load in loads {
            load.apply(&mut self.registry, |registry, handle| sync_agent(handle, registry, &mut self.net, &self.root));
            self.sync_after_signals();
        }
    }

    /// Signal handlers may have disabled bodies or removed them from the tree, in any world.
    fn sync_after_signals(&mut self) {
        self.sync_handles(&DirtyHandles::take());
    }

    fn sync_handles(&mut self, dirty: &DirtyHandles) {
        // Targets that have left go first, so that a world whose level is replaced is empty in between.
        for target in dirty.targets.iter().filter(|target| !target.is_in_tree()) {
            self.registry.sync_target(target);
        }
        for handle in dirty.agents.iter().filter(|handle| handle.is_dirty()) {
            sync_agent(handle, &mut self.registry, &mut self.net, &self.root);
        }
        for target in &dirty.targets {
            self.registry.sync_target(target);
        }
    }

    fn step_worlds(&mut self) {
        let delta = self.root.get_physics_process_delta_time();
        let rules = settings::rules();
        // After a step of 0, GodotPhysics' moving platforms have a velocity of NaN for one tick, which riders would inherit.
        let delta = if std::mem::replace(&mut self.was_time_stopped, delta == 0.0) { 0.0 } else { delta };
        let is_paused = self.root.get_tree().is_paused();
        for index in 0..self.registry.worlds().len() {
            if index > 0 {
                self.sync_after_signals();
            }
            let world = &mut self.registry.worlds_mut()[index];
            // Shared state, such as a squad's search, runs on the world's clock, which must stop when every agent does.
            let is_stopped = is_paused && world.simulation().with(|simulation| simulation.is_everyone_paused());
            step_world(world, if is_stopped { 0.0 } else { delta }, &rules, &mut self.lights, self.monitors.stats());
        }
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        TREE.store(0, Ordering::Relaxed);
        support::set_ticking(false);
        drop((AssetEdits::take(), PendingChanges::take(), signals::take_rejected_moves(), LOADS.take()));
    }
}

/// Reads an agent's nodes again, and updates its multiplayer role and its world.
fn sync_agent(handle: &Arc<AgentHandle>, registry: &mut Registry, net: &mut NetSessions, root: &Gd<Node>) {
    handle.mark_clean();
    let layout = AgentLayout::of(handle);
    net.sync_agent(handle, layout.as_ref(), root);
    registry.sync_agent(handle, layout);
}

fn step_world(world: &mut World, delta: f64, rules: &Rules, lights: &mut Lights, stats: &mut TickStats) {
    world.begin_tick(stats);
    if !world.resume_loaded_agents(delta, lights, stats) {
        return;
    }
    if debug::is_recording() {
        let breakpoints = debug::breakpoints();
        world.simulation().with(|simulation| simulation.set_breakpoints(&breakpoints));
    }
    world.simulate(delta, rules, debug::is_recording(), lights, stats);
    for noise in world.noises() {
        debug::log_noise(noise, world.reference());
    }
    world.apply_output(delta);
    for &object in world.shown_objects() {
        signals::show_object(object);
    }
    for handle in world.agents_with_events() {
        signals::dispatch_events(handle);
    }
    world.show_statuses();
    world.end_tick(stats);
}
