//! Turns an agent's events into signals, script calls, animations and warnings, with no lock held and no node borrowed.

mod animation;
mod diagnostics;
mod dispatch;
mod emit;
mod moves;
mod objects;
mod recording;

pub use animation::{attack_times, end_animation, is_attack_timed, playing_animation};
pub use diagnostics::{REACH_ADVICE, unknown_tag_warning, warn_no_reachable_waypoint};
pub use dispatch::{command, dispatch_events, edit_and_dispatch};
pub use moves::{REACHED_BY, move_to, reject_move, take_rejected_moves};
pub use objects::{hold_doors, show_object};
pub use recording::{RecordedEvents, take_recorded_events};
