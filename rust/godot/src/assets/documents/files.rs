//! Reads `.ron` files, and reads them again when they change.

use std::collections::HashSet;
use std::time::SystemTime;

use godot::classes::ProjectSettings;
use godot::global::push_error;
use godot::prelude::*;
use wary_core::assets::ron::read;
use wary_core::behavior::CompileError;
use wary_core::document::{Class, MAX_BYTES, MAX_LEVELS, Record, Role};

use super::paths::{dependencies, folder_of};
use super::{class_of, from_record, origins, script_variables};
use crate::engine;
use crate::support::{Guarded, disk};

/// When a file was written, and its length. None for one in an exported pack.
type FileStamp = Option<(SystemTime, u64)>;

struct FileWatch {
    resource: InstanceId,
    path: String,
    on_disk: String,
    loaded: FileStamp,
    last_seen: FileStamp,
}

static WATCHES: Guarded<Vec<FileWatch>> = Guarded::new(Vec::new());

/// Reads the file system directly: the engine's times are whole seconds, which would miss a quick second save.
fn stamp(on_disk: &str) -> FileStamp {
    std::fs::metadata(on_disk).and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

fn read_bytes(path: &str) -> Result<PackedByteArray, CompileError> {
    disk::read(&path.into(), MAX_BYTES).map_err(|_| "the file cannot be opened.".into())
}

fn parse(bytes: &PackedByteArray) -> Result<Record, CompileError> {
    read(bytes.as_slice(), Role::FILES).map_err(|error| error.to_string())
}

pub(super) fn read_record(path: &str) -> Result<Record, CompileError> {
    parse(&read_bytes(path)?)
}

/// Whether a file is one of Wary's, though perhaps one with a mistake in it.
pub(super) fn is_ours(path: &str) -> bool {
    read_bytes(path).is_ok_and(|bytes| read(bytes.as_slice(), Role::FILES).map_or_else(|it| it.names_a_class, |_| true))
}

/// Checks the dependencies of the last file in `chain` for cycles and depth, before the engine loads any.
fn check_chain(record: &Record, chain: &mut Vec<String>, checked: &mut HashSet<String>) -> Result<(), CompileError> {
    for file in dependencies(record, chain.last().map_or("", String::as_str)) {
        if chain.contains(&file) {
            return Err(format!("it contains itself: {} → {file}. Take one of them out.", chain.join(" → ")));
        }
        if chain.len() > MAX_LEVELS {
            return Err(format!("it is nested over {MAX_LEVELS} levels deep, counting subtrees. Flatten it."));
        }
        if file.to_lowercase().ends_with(".ron")
            && checked.insert(file.clone())
            && let Ok(record) = read_record(&file)
        {
            chain.push(file);
            check_chain(&record, chain, checked)?;
            chain.pop();
        }
    }
    Ok(())
}

/// Loads a file. If that fails, it reports why, followed by `fallback_note`.
pub(super) fn load(path: &str, fallback_note: &str) -> Option<Gd<Resource>> {
    let loaded = read_bytes(path).and_then(|bytes| {
        let record = parse(&bytes)?;
        check_chain(&record, &mut vec![path.into()], &mut HashSet::new())?;
        let resource = from_record::resource(&record, &folder_of(path))?;
        origins::remember(&resource, bytes.as_slice(), path);
        Ok(resource)
    });
    loaded.map_err(|problem| push_error(&[format!("{path}, {problem}{fallback_note}").to_variant()])).ok()
}

/// Reloads a resource whenever its file changes from now on.
pub(super) fn watch(resource: InstanceId, path: &str) {
    let on_disk = ProjectSettings::singleton().globalize_path(path).to_string();
    let loaded = stamp(&on_disk);
    WATCHES.with(|watches| {
        watches.retain(|watch| watch.resource != resource && watch.resource.lookup_validity());
        watches.extend(loaded.map(|_| FileWatch { resource, path: path.into(), on_disk, loaded, last_seen: loaded }));
    });
}

/// Reloads changed files. A file must be unchanged between two calls, or it may be half written.
pub fn reload_changed_files() {
    let changed: Vec<_> = WATCHES.with(|watches| {
        watches.retain(|watch| watch.resource.lookup_validity());
        let change = |watch: &mut FileWatch| {
            let now = stamp(&watch.on_disk);
            let is_steady = std::mem::replace(&mut watch.last_seen, now) == now && now.is_some();
            (is_steady && std::mem::replace(&mut watch.loaded, now) != now)
                .then(|| (watch.resource, watch.path.clone()))
        };
        watches.iter_mut().filter_map(change).collect()
    });
    for (resource, path) in changed {
        let Some((mut old, new)) =
            engine::find::<Resource>(resource).zip(load(&path, " The last good version keeps running."))
        else {
            continue;
        };
        match class_of(&old).filter(|_| old.get_class() == new.get_class()) {
            Some(class) => copy_contents(&new, &mut old, class),
            None => {
                let old = old.get_class();
                let new = new.get_class();
                push_error(&[
                    format!("{path}: it now holds a {new}, and is in use as a {old}. Change it back.").to_variant()
                ]);
            }
        }
    }
}

fn copy_contents(from: &Gd<Resource>, to: &mut Gd<Resource>, class: &Class) {
    if to.get_script() != from.get_script() {
        to.set("script", &from.get("script"));
    }
    let exported = script_variables(from).into_iter().filter_map(|(name, is_exported)| is_exported.then_some(name));
    for name in exported.chain(class.own_fields().iter().map(|field| field.name.into())) {
        to.set(&name, &from.get(&name));
    }
    for name in from.get_meta_list().iter_shared() {
        to.set_meta(&name, &from.get_meta(&name));
    }
    to.set_name(&from.get_name());
    to.set_local_to_scene(from.is_local_to_scene());
}
