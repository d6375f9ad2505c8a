//! Wary for Godot.
//!
//! `nodes` and `resources` are the classes that users see, and hold no logic. `documents` has the
//! resources that behaviour is made of. `runtime` ties them all to one simulation per world, and
//! `engine` makes every physics and navigation call.

// What only the editor's tools call.
#![cfg_attr(not(feature = "editor"), allow(dead_code))]

mod addon;
mod check;
mod documents;
#[cfg(feature = "editor")]
mod editor;
mod engine;
mod guarded;
mod loose;
mod nodes;
mod report;
mod resources;
mod runtime;
mod settings;
mod singleton;
mod values;

use godot::init::InitStage;
use godot::prelude::*;

struct WaryExtension;

// SAFETY: the extension follows the binding's rules for threads and object lifetimes.
#[gdextension]
unsafe impl ExtensionLibrary for WaryExtension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            settings::register();
            documents::register_formats();
        } else if stage == InitStage::MainLoop {
            runtime::open_hub();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        match stage {
            InitStage::MainLoop => runtime::stop_counting_errors(),
            InitStage::Scene => documents::unregister_formats(),
            _ => {}
        }
    }
}
