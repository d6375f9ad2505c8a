//! Runs the trees that have nodes which only the engine can run, with no lock held.

mod context;
mod errors;
mod saving;
mod script;
mod subtree;
mod tasks;

use std::collections::HashMap;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};

pub use context::WaryContext;
pub use errors::{stop_counting_errors, watch};
use glam::Vec3;
use godot::prelude::*;
use wary_core::actor::{Actor, Lane, behave};
use wary_core::event::Part;
use wary_core::tree::{Call, External, Host, Status};

use super::Seat;
use crate::report;
use crate::values::{self, Carried};

/// What one external node keeps for one actor.
#[derive(Default)]
struct Instance {
    /// Its own copy of a script, or its parsed expression.
    object: Option<Gd<Object>>,
    /// How far through an array it is.
    index: usize,
    subtree: subtree::Running,
    is_entered: bool,
    /// Whether it was entered before a save, and its script has yet to hear of the load.
    must_resume: bool,
    /// Whether the game's code has had an error in it. It is then not run again, or the engine
    /// would print that error in every tick.
    is_broken: bool,
    /// Whether it is kept only for its exit.
    is_spent: bool,
}

/// The engine's side of one actor's trees.
pub(super) struct Workshop {
    context: Gd<WaryContext>,
    /// By the address of the node, which the weak reference keeps from being used again.
    instances: HashMap<usize, (Weak<External>, Option<Box<Instance>>)>,
    /// From a save, by the paths of their nodes.
    dormant: HashMap<String, saving::Dormant>,
}

impl Workshop {
    fn new(seat: &Arc<Seat>) -> Self {
        Self { context: WaryContext::new(seat), instances: HashMap::new(), dormant: HashMap::new() }
    }
}

impl Seat {
    /// Runs or aborts one of the actor's trees. Only one that is announcing may call it.
    pub(super) fn behave(self: &Arc<Self>, lane: Lane, ticks: bool) {
        let owner = self.roster(|roster| match lane {
            Lane::Runner => roster.node(Part::TreeRunner),
            Lane::Watch | Lane::State => roster.node(Part::Agent).or(roster.node(Part::StateMachine)),
        });
        self.in_workshop(owner, |run| behave(run, lane, ticks));
    }

    /// A script test's value at each place, or NaN where it fails. Only one that is announcing may call it.
    pub(super) fn run_test(self: &Arc<Self>, test: &Arc<External>, places: &[Vec3]) -> Vec<f32> {
        let owner = self.roster(|roster| roster.node(Part::Agent).or(roster.node(Part::TreeRunner)));
        let mut values = Vec::new();
        self.in_workshop(owner, |run| {
            values.extend(places.iter().map(|&place| {
                run.trial = (place, f32::NAN);
                // A script that has had an error still returns its type's default.
                if run.call(test, Call::Check) == Status::SUCCESS { run.trial.1 } else { f32::NAN }
            }));
        });
        values
    }

    fn in_workshop(self: &Arc<Self>, owner: Option<InstanceId>, work: impl FnOnce(&mut Run)) {
        let mut workshop = self.workshop.with(Option::take).unwrap_or_else(|| Box::new(Carried(Workshop::new(self))));
        self.is_behaving.store(true, Ordering::Relaxed);
        work(&mut Run { seat: self, workshop: &mut workshop.0, owner, trial: Default::default() });
        self.is_behaving.store(false, Ordering::Relaxed);
        if self.is_resetting.swap(false, Ordering::Relaxed) {
            workshop.0.instances.retain(|_, (_, instance)| {
                instance.as_mut().is_some_and(|instance| {
                    instance.is_spent = true;
                    instance.is_entered
                })
            });
        }
        self.workshop.with(|slot| *slot = Some(workshop));
    }

    /// Gives running scripts their exits now, while the nodes that they use are still there.
    /// If it is a script that asks, they follow its tick.
    pub(super) fn abort_scripts(self: &Arc<Self>, lanes: &[Lane]) {
        // A tree that has ended stays so.
        let running = lanes.iter().copied().filter(|&lane| self.read(|actor| actor.is_running(lane)));
        if self.is_behaving.load(Ordering::Relaxed) {
            running.for_each(|lane| self.edit(|actor| actor.restart(lane)));
        } else if self.workshop.with(|workshop| workshop.is_some()) {
            let was_announcing = self.is_announcing.swap(true, Ordering::Acquire);
            for lane in running {
                self.edit(|actor| actor.restart(lane));
                self.behave(lane, false);
            }
            self.is_announcing.store(was_announcing, Ordering::Release);
        }
    }

    /// Has the actor's scripts start from fresh copies.
    pub fn reset_scripts(self: &Arc<Self>) {
        self.abort_scripts(&Lane::ALL);
        if self.is_behaving.load(Ordering::Relaxed) {
            self.is_resetting.store(true, Ordering::Relaxed);
        } else {
            self.workshop.with(Option::take);
        }
    }
}

/// One tick of one tree.
struct Run<'a> {
    seat: &'a Arc<Seat>,
    workshop: &'a mut Workshop,
    /// The node that the tree runs for.
    owner: Option<InstanceId>,
    /// The place that a query's script test is asked about, and its answer.
    trial: (Vec3, f32),
}

impl Host for Run<'_> {
    fn actor<R>(&mut self, use_it: impl FnOnce(&mut Actor) -> R + Send) -> R {
        self.seat.edit(use_it)
    }

    fn call(&mut self, node: &Arc<External>, call: Call) -> Status {
        // Once a script has freed the owner, the tree only waits for its exits.
        if !matches!(call, Call::Exit(_)) && !self.owner.is_some_and(InstanceId::lookup_validity) {
            return Status::ASLEEP;
        }
        let (address, instances) = (Arc::as_ptr(node).addr(), &mut self.workshop.instances);
        if instances.len() == instances.capacity() {
            instances.retain(|_, (node, _)| node.strong_count() > 0);
        }
        let kept = instances.entry(address).or_insert_with(|| (Arc::downgrade(node), None));
        let mut instance = kept.1.take().or_else(|| self.wake(node)).unwrap_or_default();
        let status = self.call_instance(node, &mut instance, call);
        let instance = Some(instance).filter(|instance| instance.is_entered || !instance.is_spent);
        self.workshop.instances.entry(address).and_modify(|kept| kept.1 = instance);
        status
    }
}

impl Run<'_> {
    fn call_instance(&mut self, node: &Arc<External>, instance: &mut Instance, call: Call) -> Status {
        // Neither answer, so that a negated condition fails too.
        let failure = if call == Call::Check { Status::BUSY } else { Status::FAILURE };
        match call {
            Call::Exit(_) if !std::mem::take(&mut instance.is_entered) => return failure,
            Call::Exit(_) => {}
            _ if instance.is_broken => return failure,
            _ => instance.is_entered |= call == Call::Enter,
        }
        if node.record.class.name == "Subtree" {
            return self.run_subtree(node, &mut instance.subtree, call);
        }
        let has_scope = !node.renames.is_empty();
        if has_scope {
            self.seat.scope.with(|scope| *scope = Some(node.clone()));
        }
        let (result, has_erred) = watch(|| {
            if node.record.class.is_scripted() {
                self.run_script(node, instance, call)
            } else {
                self.run_task(node, instance, call)
            }
        });
        if has_scope {
            self.seat.scope.with(Option::take);
        }
        instance.is_broken |= has_erred;
        let problem = match result {
            _ if has_erred => "its script had an error, so it fails from now on. Mend the error above.".into(),
            Ok(status) => return status,
            Err(problem) => problem,
        };
        self.complain(node, &problem);
        failure
    }

    /// Says what is wrong with a node, once for all the actors that share it.
    fn complain(&self, node: &External, problem: &str) {
        let script = values::to_variant(node.record.get("script").value()).try_to::<Gd<Object>>().ok();
        let file = script.and_then(|copy| copy.get_script()).map(|script| script.get_path()).unwrap_or_default();
        let place = if file.is_empty() { node.path.clone() } else { format!("{} ({file})", node.path) };
        if let Some(owner) = self.owner.filter(|_| !node.is_reported.swap(true, Ordering::Relaxed)) {
            report::each_error(owner, &format!("{place}: {problem}"));
        }
    }

    /// The value of the key that a name stands for at a node.
    fn value(&self, node: &External, name: &str) -> Variant {
        values::to_variant(&self.seat.value(node.key(name)))
    }
}
