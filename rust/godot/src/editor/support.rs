//! What the editor's scripts ask of the core.

use godot::prelude::*;

use crate::documents;

/// Scripts reach its functions through `ClassDB.class_call_static()`.
#[derive(GodotClass)]
#[class(init, tool, internal)]
struct WaryEditorSupport {}

macro_rules! list_classes {
    ($($(#[doc = $help:literal])+ $class:ident: $role:ident { $($fields:tt)* })+) => {
        &[$([concat!("Wary", stringify!($class)), stringify!($role), concat!($($help),+)]),+]
    };
}
const CLASSES: &[[&str; 3]] = wary_core::document_classes!(list_classes);

#[godot_api]
impl WaryEditorSupport {
    /// The name, role and help of each class that documents are made of.
    #[func]
    fn list_classes() -> Array<PackedStringArray> {
        CLASSES.iter().map(|class| class.iter().map(|text| GString::from(text.trim())).collect()).collect()
    }

    /// The first thing that keeps a tree or a chart from running, or an empty string. Nothing is logged.
    #[func]
    fn find_problem(document: Gd<Resource>) -> GString {
        GString::from(&documents::library::check(&document).err().unwrap_or_default())
    }
}
