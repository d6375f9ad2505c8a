//! Reads `.ron` files, and reads them again when they change.

use std::collections::HashSet;
use std::time::SystemTime;

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, ProjectSettings};
use godot::global::push_error;
use godot::prelude::*;
use wary_core::assets::ron::read;
use wary_core::behavior::CompileError;
use wary_core::document::{Data, MAX_BYTES, MAX_LEVELS, Record, Role, SCRIPT_FIELDS};

use super::{class_of, from_record, literal};
use crate::engine;
use crate::support::Guarded;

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

pub(super) fn read_record(path: &str) -> Result<Record, CompileError> {
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or("the file cannot be opened.")?;
    let length = file.get_length().min(MAX_BYTES as u64 + 1);
    let bytes = file.get_buffer(length as i64);
    read(bytes.as_slice(), Role::FILES).map_err(|error| error.to_string())
}

fn folder_of(path: &str) -> String {
    GString::from(path).get_base_dir().to_string()
}

/// The files, scripts and other resources that the record of the file at `path` names.
pub(super) fn dependencies(record: &Record, path: &str) -> Vec<String> {
    let mut found = Vec::new();
    let folder = folder_of(path);
    let mut unvisited: Vec<&Data> = record.fields.iter().collect();
    while let Some(data) = unvisited.pop() {
        match data {
            Data::File(file) => found.push(file.as_str()),
            Data::Record(record) => {
                found.push(record.get(SCRIPT_FIELDS[0]).text());
                unvisited.extend(&record.fields);
            }
            _ => {
                found.extend(literal::resource_path(data));
                unvisited.extend(data.items().iter().chain(data.entries().iter().map(|(_, data)| data)));
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    found.iter().filter(|file| !file.is_empty()).map(|file| literal::resolve(file, &folder).to_string()).collect()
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
    let loaded = read_record(path).and_then(|record| {
        check_chain(&record, &mut vec![path.into()], &mut HashSet::new())?;
        from_record::resource(&record, &folder_of(path))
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
            Some(class) => {
                for field in class.own_fields() {
                    old.set(field.name, &new.get(field.name));
                }
            }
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
