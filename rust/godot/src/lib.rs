//! Wary for Godot.
//!
//! `nodes` and `resources` are the classes that users see, and hold no logic. `runtime` ties them
//! to one simulation per world, and `engine` makes every physics and navigation call.

mod check;
mod engine;
mod guarded;
mod nodes;
mod report;
mod resources;
mod runtime;
mod settings;
mod singleton;

use godot::init::InitStage;
use godot::prelude::*;

struct WaryExtension;

// SAFETY: the extension follows the binding's rules for threads and object lifetimes.
#[gdextension]
unsafe impl ExtensionLibrary for WaryExtension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            settings::register();
        }
    }
}
