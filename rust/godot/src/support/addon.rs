//! The addon's own files, wherever the user has put its folder.

use godot::classes::{GDExtensionManager, Script};
use godot::prelude::*;

pub const MANIFEST: &str = "wary.gdextension";

/// A script, by its path from the manifest.
pub fn script(path: &str) -> Option<Gd<Script>> {
    let manifests = GDExtensionManager::singleton().get_loaded_extensions();
    let manifest = manifests.as_slice().iter().find(|path| path.get_file() == MANIFEST)?;
    try_load(&manifest.get_base_dir().path_join(path)).ok()
}
