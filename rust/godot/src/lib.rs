//! Wary for Godot: the classes that users see, and what connects them to the core.
//!
//! Each module uses only those before it: `support`, `engine`, `assets`, `bridge`, `debug`, `scripting`, `signals`,
//! `save`, `net`, `tick`, `nodes`, `singleton`, `editor`. Modules below `nodes` reach a node by its instance id and
//! one of the traits in `bridge::node_traits`.

// Some functions are called only by the editor's tools.
#![cfg_attr(not(feature = "editor"), allow(dead_code, unused_imports))]

mod assets;
mod bridge;
mod debug;
#[cfg(feature = "editor")]
mod editor;
mod engine;
mod net;
mod nodes;
mod save;
mod scripting;
mod signals;
mod singleton;
mod support;
mod tick;

use godot::init::InitStage;
use godot::prelude::*;

struct WaryExtension;

// SAFETY: the extension follows godot-rust's rules for threads and object lifetimes.
#[gdextension]
unsafe impl ExtensionLibrary for WaryExtension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            support::settings::register();
            assets::register_formats();
            scripting::set_context_factory(nodes::new_script_context);
        } else if stage == InitStage::MainLoop {
            net::create_main_hub();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        match stage {
            InitStage::MainLoop => scripting::stop_counting_errors(),
            InitStage::Scene => assets::unregister_formats(),
            _ => {}
        }
    }
}
