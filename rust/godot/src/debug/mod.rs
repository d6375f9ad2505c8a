//! What the debugger, the overlay and Godot's performance monitors read from a running game.

mod event_log;
mod inspect;
mod monitors;
mod navigation;
mod probe;
mod smart_objects;
mod social;

pub use event_log::{breakpoints, is_recording, log_breakpoint, log_noise, log_state_change};
pub use inspect::describe_query;
pub use monitors::Monitors;
pub use probe::start_reporter;
pub use social::{Opinion, describe_crimes};
