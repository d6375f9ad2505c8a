//! Starts the editor's tools, which are GDScript in the addon's `editor/` folder, with no plugin to enable.

mod preview;
mod support;

use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::global::push_error;
use godot::prelude::*;

use crate::support::addon;
use crate::support::addon::MANIFEST;

const SCRIPT: &str = "editor/plugin.gd";

/// The editor makes one of these by itself. Its script's methods then take the place of these.
#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct WaryEditorPlugin {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for WaryEditorPlugin {
    fn enter_tree(&mut self) {
        match addon::script(SCRIPT) {
            Some(script) => self.base_mut().set_script(&script),
            None => {
                let problem = format!("Wary's editors need {SCRIPT} beside {MANIFEST}. Copy the whole addon again.");
                push_error(&[problem.to_variant()]);
            }
        }
    }
}
