//! Makes sure that each `move_to()` ends with exactly one `move_finished`, and that a script awaits the right one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use wary_core::agent::{Agent, AgentSignal, Component};
use wary_core::base::ObjectId;
use wary_core::locomotion::{Destination, MoveResult, OrderStatus};

use super::{dispatch, emit};
use crate::bridge::AgentHandle;
use crate::support::{TickQueue, report};
use crate::{engine, scripting};

/// At most this many `move_finished` signals are emitted inside another handler.
const MAX_NESTED_SIGNALS: usize = 4;

/// The method with which a goal node says that it has been reached.
pub const REACHED_BY: &str = "_reached_by";

static REJECTED: TickQueue<RejectedMove> = TickQueue::new();

/// Whether an agent's `move_finished` is being emitted inside another of its handlers.
#[derive(Default)]
struct NestedEmitFlag(AtomicBool);

/// An order that never started, and so gets no `move_finished` from the core.
pub struct RejectedMove {
    handle: Arc<AgentHandle>,
    result: MoveResult,
}

impl RejectedMove {
    /// Emits `move_finished` if a script is awaiting it, and no other move is under way.
    pub fn finish(self) {
        let Some(node) = self.handle.node(Component::Agent).and_then(engine::find::<Node>) else { return };
        // An await is a one-shot connection.
        let is_await = |connection: VarDictionary| {
            let flags = connection.get("flags").and_then(|flags| flags.try_to::<u32>().ok());
            flags.is_some_and(|flags| u64::from(flags) & ConnectFlags::ONE_SHOT.ord() != 0)
        };
        if !self.handle.read(|agent| agent.locomotion().has_order())
            && node.get_signal_connection_list("move_finished").iter_shared().any(is_await)
        {
            emit::emit_signal(&self.handle, &AgentSignal::MoveFinished(self.result));
        }
    }
}

/// Rejects an order. A script that awaits it gets `result` in the next tick.
pub fn reject_move(handle: &Arc<AgentHandle>, result: MoveResult) {
    REJECTED.push(RejectedMove { handle: handle.clone(), result });
}

/// Removes and returns the orders rejected since the last call.
pub fn take_rejected_moves() -> Vec<RejectedMove> {
    REJECTED.take()
}

/// Orders a move.
///
/// Earlier orders finish before it returns, even inside a handler, or an `await move_finished` that follows would get
/// their result. That nests only one level deep, since a handler may answer each `move_finished` with a new order.
pub fn move_to(handle: &Arc<AgentHandle>, destination: Destination) {
    if let OrderStatus::Ended(result) = dispatch::edit_and_dispatch(handle, |agent| agent.move_to(destination)) {
        reject_move(handle, result);
    }
    let is_in_handler = handle.is_dispatching() && !scripting::is_running_tree(handle);
    if !is_in_handler {
        return;
    }
    let NestedEmitFlag(is_nested) = handle.extensions().get_or_default();
    if !is_nested.swap(true, Ordering::Acquire) {
        for signal in std::iter::from_fn(|| handle.edit(Agent::take_move_end)).take(MAX_NESTED_SIGNALS) {
            emit::emit_signal(handle, &signal);
        }
        is_nested.store(false, Ordering::Release);
    }
}

/// Calls a goal node's `_reached_by()`, and passes the answer to the agent.
pub(super) fn ask_if_reached(handle: &AgentHandle, id: ObjectId) {
    let (Some(mut goal), Some(body)) = (engine::object::<Node>(id), handle.body().and_then(engine::find::<Node>))
    else {
        return;
    };
    let goal_id = goal.instance_id();
    let (answer, has_error) = scripting::catch_script_errors(|| goal.try_call(REACHED_BY, &[body.to_variant()]));
    let is_reached = answer.ok().filter(|_| !has_error).and_then(|answer| answer.try_to().ok());
    if is_reached.is_none() {
        report::error(
            goal_id,
            "its _reached_by() gave no answer, so distance decides. Have it take the body, and return true or false.",
        );
    }
    handle.edit(|agent| agent.take_goal_answer(id, is_reached));
}
