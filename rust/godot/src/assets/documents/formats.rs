//! Makes `load()`, `ResourceSaver`, the editor and exports treat `.ron` files as resources.

use godot::classes::{
    EditorInterface, Engine, IResourceFormatLoader, IResourceFormatSaver, ResourceFormatLoader, ResourceFormatSaver,
    ResourceLoader, ResourceSaver,
};
use godot::global::Error;
use godot::prelude::*;
use wary_core::assets::classes_with_role;
use wary_core::document::Role;

use super::to_record::{RecordUse, to_record};
use super::{class_of, engine_name, files, literal, paths, saving};
use crate::engine;
use crate::support::Guarded;

static FORMATS: Guarded<Option<[InstanceId; 2]>> = Guarded::new(None);

/// Adds the `.ron` loader and saver to the engine.
pub fn register_formats() {
    let loader = WaryRonLoader::new_gd();
    let saver = WaryRonSaver::new_gd();
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    ResourceSaver::singleton().add_resource_format_saver(&saver);
    let ids = [loader.instance_id(), saver.instance_id()];
    FORMATS.with(|formats| *formats = Some(ids));
}

/// Undoes [`register_formats`].
pub fn unregister_formats() {
    let Some([loader, saver]) = FORMATS.with(Option::take) else { return };
    if let Some(loader) = engine::find::<ResourceFormatLoader>(loader) {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
    if let Some(saver) = engine::find::<ResourceFormatSaver>(saver) {
        ResourceSaver::singleton().remove_resource_format_saver(&saver);
    }
}

/// Loads Wary's `.ron` files.
#[derive(GodotClass)]
#[class(init, tool, internal, base = ResourceFormatLoader)]
struct WaryRonLoader {}

#[godot_api]
impl IResourceFormatLoader for WaryRonLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        PackedStringArray::from([GString::from("ron")])
    }

    fn handles_type(&self, name: StringName) -> bool {
        name == "Resource" || classes_with_role(Role::FILES).any(|class| name == engine_name(class).as_str())
    }

    fn recognize_path(&self, path: GString, type_hint: StringName) -> bool {
        (type_hint.is_empty() || self.handles_type(type_hint)) && is_for_us(&path)
    }

    fn rename_dependencies(&self, path: GString, renames: VarDictionary) -> Error {
        let path = path.to_string();
        saving::change_paths(&path, &paths::folder_of(&path), |old| {
            renames.get(old.as_str()).map_or(old, |new| new.to_string())
        })
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if !is_for_us(&path) {
            return GString::new();
        }
        // A bad file still needs a type, or the editor would hide it and an export would leave it out.
        GString::from(&files::read_record(&path.to_string()).map_or("Resource".into(), |it| engine_name(it.class)))
    }

    fn get_dependencies(&self, path: GString, _add_types: bool) -> PackedStringArray {
        let path = path.to_string();
        let found = files::read_record(&path).map(|record| paths::dependencies(&record, &path)).unwrap_or_default();
        found.iter().map(GString::from).collect()
    }

    fn load(&self, path: GString, _original_path: GString, _use_sub_threads: bool, _cache_mode: i32) -> Variant {
        let path = path.to_string();
        let Some(resource) = files::load(&path, "") else { return Error::ERR_PARSE_ERROR.to_variant() };
        files::watch(resource.instance_id(), &path);
        if Engine::singleton().is_editor_hint() {
            mark_parts(&resource, &path);
        }
        resource.to_variant()
    }
}

/// If the game has no loader of its own for `.ron` files, any is taken, so that a bad one gets a clear error.
fn is_for_us(path: &GString) -> bool {
    let has_other_loader = || {
        let extensions = ResourceLoader::singleton().get_recognized_extensions_for_type("");
        extensions.as_slice().iter().filter(|extension| **extension == "ron").count() > 1
    };
    path.get_extension().to_lower() == "ron" && (!has_other_loader() || files::is_ours(&path.to_string()))
}

/// Keeps the relative paths in a file that has been moved leading where they did.
pub fn note_file_moved(old_path: &str, new_path: &str) {
    saving::change_paths(new_path, &paths::folder_of(old_path), |path| path);
}

/// The editor saves an edited part of a file only if the part's path names the file.
fn mark_parts(resource: &Gd<Resource>, path: &str) {
    let mut number = 0;
    let mut mark = |part: &Gd<Resource>| {
        if part != resource && literal::file_of(part).is_none() {
            number += 1;
            part.clone().take_over_path(&format!("{path}::{number}"));
            // Building it counted as an edit.
            EditorInterface::singleton().set_object_edited(part, false);
        }
    };
    to_record(resource, RecordUse::Write, &mut mark).ok();
}

/// Saves Wary's `.ron` files.
#[derive(GodotClass)]
#[class(init, tool, internal, base = ResourceFormatSaver)]
struct WaryRonSaver {}

#[godot_api]
impl IResourceFormatSaver for WaryRonSaver {
    fn recognize(&self, resource: Option<Gd<Resource>>) -> bool {
        resource.as_ref().and_then(class_of).is_some_and(|class| Role::FILES.contains(&class.role))
    }

    fn get_recognized_extensions(&self, resource: Option<Gd<Resource>>) -> PackedStringArray {
        self.recognize(resource).then(|| GString::from("ron")).into_iter().collect()
    }

    fn save(&mut self, resource: Option<Gd<Resource>>, path: GString, _flags: u32) -> Error {
        let Some(resource) = resource else { return Error::ERR_INVALID_DATA };
        let error = saving::save(&resource, &path.to_string());
        if error == Error::OK && resource.get_path() == path {
            files::watch(resource.instance_id(), &path.to_string());
            if Engine::singleton().is_editor_hint() {
                mark_parts(&resource, &path.to_string());
            }
        }
        error
    }
}
