//! Utilities that know nothing of agents or worlds: messages, argument checks, settings and locking.

pub mod addon;
pub mod check;
mod coerced;
pub mod disk;
mod extensions;
mod guarded;
pub mod report;
mod seed;
pub mod settings;
mod tick_queue;

pub use coerced::Coerced;
pub use extensions::Extensions;
pub use guarded::{Guarded, drop_unlocked};
pub use seed::seed_from_path;
pub use tick_queue::{TickQueue, set_ticking};
