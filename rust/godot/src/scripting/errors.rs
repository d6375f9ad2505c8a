//! Tells whether a script has had an error. The engine says so only in its log.

use std::cell::Cell;
use std::sync::atomic::{AtomicI64, Ordering};

use godot::classes::logger::ErrorType;
use godot::classes::{ILogger, Logger, Os, ScriptBacktrace};
use godot::prelude::*;

use crate::engine;

thread_local! {
    static ERRORS: Cell<u32> = const { Cell::new(0) };
}
/// The logger, or 0 until the first script runs.
static COUNTER: AtomicI64 = AtomicI64::new(0);

/// Counts script errors, so that a node whose script has one can fail.
#[derive(GodotClass)]
#[class(init, internal, base = Logger)]
struct WaryErrorCounter {}

#[godot_api]
impl ILogger for WaryErrorCounter {
    fn log_error(
        &mut self,
        _function: GString,
        _file: GString,
        _line: i32,
        _code: GString,
        _rationale: GString,
        _editor_notify: bool,
        error_type: i32,
        _backtraces: Array<Gd<ScriptBacktrace>>,
    ) {
        ERRORS.set(ERRORS.get().wrapping_add(u32::from(error_type == ErrorType::SCRIPT.ord())));
    }
}

/// Runs the game's code, and also returns whether a script error was logged meanwhile.
pub fn catch_script_errors<R>(run: impl FnOnce() -> R) -> (R, bool) {
    if COUNTER.load(Ordering::Relaxed) == 0 {
        // In a debug build, godot-rust panics if it first meets this class in the logger's arguments.
        ScriptBacktrace::class_id();
        let counter = WaryErrorCounter::new_gd();
        Os::singleton().add_logger(&counter);
        COUNTER.store(counter.instance_id().to_i64(), Ordering::Relaxed);
    }
    // An error counts against the innermost call alone.
    let outer = ERRORS.replace(0);
    let result = run();
    (result, ERRORS.replace(outer) > 0)
}

pub fn stop_counting_errors() {
    if let Some(counter) = InstanceId::try_from_i64(COUNTER.swap(0, Ordering::Relaxed)).and_then(engine::find::<Logger>)
    {
        Os::singleton().remove_logger(&counter);
    }
}
