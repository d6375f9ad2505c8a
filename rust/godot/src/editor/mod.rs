//! Starts the editor's tools, which are GDScript in the addon's `editor/` folder, with no plugin to enable.

mod support;

use godot::classes::{EditorPlugin, GDExtensionManager, IEditorPlugin, Script};
use godot::global::push_error;
use godot::prelude::*;

const MANIFEST: &str = "wary.gdextension";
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
        let manifests = GDExtensionManager::singleton().get_loaded_extensions();
        let manifest = manifests.as_slice().iter().find(|path| path.get_file() == MANIFEST);
        let path = manifest.map(|path| path.get_base_dir().path_join(SCRIPT));
        match path.and_then(|path| try_load::<Script>(&path).ok()) {
            Some(script) => self.base_mut().set_script(&script),
            None => {
                let problem = format!("Wary's editors need {SCRIPT} beside {MANIFEST}. Copy the whole addon again.");
                push_error(&[problem.to_variant()]);
            }
        }
    }
}
