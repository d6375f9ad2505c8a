//! What the debugger and the overlay read from a running game.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, Ordering};

use godot::classes::{Engine, EngineDebugger};
use godot::prelude::*;
use wary_core::ObjectId;
use wary_core::actor::{Actor, Change, Lane};
use wary_core::event::Part;
use wary_core::perception::Noise;
use wary_core::query::Ballot;

use super::{Seat, member};
use crate::engine::{self, Dimension, WorldRef};
use crate::guarded::Guarded;
use crate::values::{self, Carried};
use crate::{addon, nodes};

const REPORTER: &str = "debug/reporter.gd";
const MOST_ENTRIES: usize = 4096;

static WATCHERS: AtomicU32 = AtomicU32::new(0);
/// How many entries there have been, and the last of them.
static LOG: Guarded<(i64, VecDeque<Carried<VarDictionary>>)> = Guarded::new((0, VecDeque::new()));

pub(super) fn is_recording() -> bool {
    WATCHERS.load(Ordering::Relaxed) > 0
}

/// The script that answers the editor's debugger, if the game was started from there.
pub(super) fn start_reporter() -> Option<Variant> {
    EngineDebugger::singleton().is_active().then(|| Some(addon::script(REPORTER)?.call("new", &[])))?
}

fn log(mut entry: VarDictionary) {
    entry.set("tick", Engine::singleton().get_physics_frames() as i64);
    entry.set("number", LOG.with(|(count, _)| *count + 1));
    let entry = Carried(entry);
    LOG.with(move |(count, entries)| {
        *count += 1;
        entries.drain(..entries.len().saturating_sub(MOST_ENTRIES - 1));
        entries.push_back(entry);
    });
}

fn name_of(id: Option<ObjectId>) -> String {
    id.and_then(engine::object::<Node>).map_or("someone".into(), |node| node.get_name().to_string())
}

pub(super) fn note_change(seat: &Seat, Change { states: [from, to], reason, subject }: &Change) {
    if let Some(agent) = seat.roster(|roster| roster.node(Part::Agent)).filter(|_| is_recording()) {
        let reason = reason.replace("{}", &name_of(*subject));
        log(
            vdict! { "type" => "change", "agent" => agent.to_i64(), "from" => &**from, "to" => &**to, "reason" => reason },
        );
    }
}

pub(super) fn note_noise(noise: &Noise, world: &WorldRef) {
    let (position, kind) = (world.dimension().variant(noise.position), &*noise.kind.0);
    log(
        vdict! { "type" => "noise", "world" => world.id().to_i64(), "position" => &position, "kind" => kind, "radius" => noise.radius() },
    );
}

pub(super) fn ballot_entry(ballot: &Ballot, dimension: Dimension) -> VarDictionary {
    let (passed, scores): (Vec<_>, Vec<f32>) = ballot.passed.iter().copied().unzip();
    vdict! {
        "passed" => &dimension.line(&passed),
        "scores" => &PackedFloat32Array::from(scores),
        "failed" => &dimension.line(&ballot.failed),
        "skipped" => &dimension.line(&ballot.skipped),
    }
}

/// Scripts reach its functions through `ClassDB.class_call_static()`. Positions are global, and lengths are in metres.
#[derive(GodotClass)]
#[class(init, internal)]
struct WaryProbe {}

#[godot_api]
impl WaryProbe {
    /// Starts or ends one watcher's interest. Reasons, noises, rays and queries' places are kept only while there is any.
    #[func]
    fn watch(is_watching: bool) {
        let change = |count: u32| Some(count.saturating_add_signed(if is_watching { 1 } else { -1 }));
        WATCHERS.fetch_update(Ordering::Relaxed, Ordering::Relaxed, change).ok();
        if !is_recording() {
            LOG.with(|(_, entries)| entries.clear());
        }
    }

    /// Whether anyone is watching.
    #[func]
    fn is_recording() -> bool {
        is_recording()
    }

    /// Every agent in the tree.
    #[func]
    fn list_agents() -> Array<Gd<Node>> {
        member::agents().into_iter().filter_map(engine::find::<Node>).filter(|agent| agent.is_inside_tree()).collect()
    }

    /// The entries whose `number` is above this, each with its physics `tick`. One whose `type` is `"change"` has `agent`,
    /// an instance id, and `from`, `to` and `reason`. A `"noise"` has `world`, an instance id, and `position`, `kind` and `radius`.
    #[func]
    fn read_log(after: i64) -> Array<VarDictionary> {
        let copy = |entry: &Carried<VarDictionary>| Carried(entry.0.clone());
        let fresh: Vec<_> = LOG.with(|(count, entries)| {
            entries
                .iter()
                .skip(entries.len().saturating_sub(count.saturating_sub(after).max(0) as usize))
                .map(copy)
                .collect()
        });
        fresh.into_iter().map(|entry| entry.0).collect()
    }

    /// All about an agent, with no node added to it. It is empty for any other node.
    #[func]
    fn inspect(agent: Gd<Node>) -> VarDictionary {
        let Some(seat) = nodes::agent_member(&agent).map(|member| member.seat()) else { return VarDictionary::new() };
        describe(&seat.read(Clone::clone), seat.dimension())
    }
}

fn describe(actor: &Actor, dimension: Dimension) -> VarDictionary {
    let (profile, now) = (&actor.setup().profile, actor.now());
    let node = |id: Option<ObjectId>| id.and_then(engine::object::<Node>).to_variant();
    let memories = actor.memory.traces().iter().map(|trace| {
        vdict! {
            "target" => &node(Some(trace.target)),
            "position" => &dimension.variant(trace.position),
            "in_sight" => trace.in_sight(now),
            "awareness" => actor.alert.awareness_of(trace.target),
            "confidence" => actor.memory.confidence(trace.target, profile, now),
            "threat" => actor.memory.threat(trace.target, profile, now),
        }
    });
    let outline = |lane| -> Array<VarDictionary> {
        let rows = actor.outline(lane);
        rows.map(|(label, is_running)| vdict! { "path" => &*label.path, "settings" => &*label.settings, "running" => is_running }).collect()
    };
    let rays = actor.journal().into_iter().flat_map(|journal| &journal.rays);
    let rays = rays.map(|ray| vdict! { "ends" => &dimension.line(&ray.ends), "blocker" => &node(ray.blocker) });
    let query = actor.journal().and_then(|journal| journal.ballots.last()).map(|(_, answered_at, ballot)| {
        let mut entry = ballot_entry(ballot, dimension);
        entry.set("age", now - answered_at);
        entry
    });
    let keys: VarDictionary =
        actor.keys().map(|(name, value)| ((&*name).to_variant(), values::to_variant(value))).collect();
    let thresholds = [profile.suspicious_threshold, profile.alerted_threshold, profile.combat_threshold];
    vdict! {
        "body" => &node(actor.setup().body),
        "state" => actor.state() as i64,
        "state_name" => &*actor.state_name(),
        "time_in_state" => actor.time_in_state(),
        "level" => actor.alert.level(),
        "thresholds" => &PackedFloat32Array::from(thresholds),
        "health" => actor.vitals.health,
        "stun" => actor.stun_left(),
        "is_thrown" => !actor.pose().settled,
        "role" => actor.role() as i64,
        "target" => &node(actor.target()),
        "memories" => &memories.collect::<Array<_>>(),
        "points" => &dimension.line(&Vec::from_iter(actor.memory.points())),
        "keys" => &keys,
        "tree" => &outline(Lane::State),
        "runner_tree" => &outline(Lane::Runner),
        "eye" => &dimension.frame(engine::eye_transform(actor.eye())),
        "sees" => actor.senses(wary_core::perception::Sense::Sight),
        "sight_range" => profile.sight_range,
        "field_of_view" => profile.field_of_view,
        "focus_angle" => profile.focus_angle,
        "occlusion_mask" => profile.occlusion_mask,
        "rays" => &rays.collect::<Array<_>>(),
        "path" => &dimension.line(&actor.mover.corners()),
        "query" => &query.unwrap_or_default(),
    }
}
