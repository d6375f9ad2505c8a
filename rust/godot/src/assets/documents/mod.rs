//! Trees, plans, charts and queries as resources: their classes, their RON files, and their compiled forms.
//!
//! Resources and RON text meet in the core's `Record`, which is also what is compiled.

pub mod classes;
pub mod compile_cache;
mod curve;
mod files;
mod formats;
mod from_record;
mod hints;
mod literal;
mod origins;
mod paths;
mod saving;
mod text;
mod to_record;

use classes::{WaryBlackboardPlan, WaryQuery, WaryStateChart, WaryTree};
pub use files::reload_changed_files;
pub use formats::{note_file_moved, register_formats, unregister_formats};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
pub use literal::file_of;
pub use origins::share_source;
use wary_core::assets::class_named;
use wary_core::document::Class;

/// What the engine's name of a class has before the name that RON uses.
const PREFIX: &str = "Wary";

fn class_of(resource: &Gd<Resource>) -> Option<&'static Class> {
    class_named(resource.get_class().to_string().strip_prefix(PREFIX)?)
}

/// A document as the compiler sees it, if it can be read. `visit` is given each of its resources.
pub fn record_of(
    document: &Gd<Resource>,
    visit: &mut dyn FnMut(&Gd<Resource>),
) -> Option<std::sync::Arc<wary_core::document::Record>> {
    to_record::to_record(document, to_record::RecordUse::Compile, visit).ok()
}

fn engine_name(class: &Class) -> String {
    format!("{PREFIX}{}", class.name)
}

/// The variables of a resource's script, each with whether it is exported.
pub fn script_variables(resource: &Gd<Resource>) -> Vec<(StringName, bool)> {
    let variable = |property: VarDictionary| {
        let usage: PropertyUsageFlags = property.get("usage")?.try_to().ok()?;
        let name = property.get("name")?.try_to_relaxed().ok()?;
        usage.is_set(PropertyUsageFlags::SCRIPT_VARIABLE).then(|| (name, usage.is_set(PropertyUsageFlags::STORAGE)))
    };
    // In the editor, the resource's own list does not say which come from its script.
    let listed = resource.get_script().map(|script| script.get_script_property_list()).unwrap_or_default();
    listed.iter_shared().filter_map(variable).collect()
}
