//! Reads `.ron` files, and reads them again when they change.

use std::collections::HashSet;
use std::time::SystemTime;

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, ProjectSettings};
use godot::global::push_error;
use godot::prelude::*;
use wary_core::compile::Problem;
use wary_core::document::{Data, MOST_BYTES, MOST_LEVELS, Record, Role, SCRIPT_FIELDS, read};

use super::{build, class_of, literal};
use crate::engine;
use crate::guarded::Guarded;

/// When a file was written, and its length. None for one in an exported pack.
type Stamp = Option<(SystemTime, u64)>;

struct Watch {
    resource: InstanceId,
    path: String,
    on_disk: String,
    loaded: Stamp,
    last_seen: Stamp,
}

static WATCHES: Guarded<Vec<Watch>> = Guarded::new(Vec::new());

/// The engine's own times are whole seconds, which would miss a second save.
fn stamp(on_disk: &str) -> Stamp {
    std::fs::metadata(on_disk).and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

pub(super) fn read_record(path: &str) -> Result<Record, Problem> {
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or("the file cannot be opened.")?;
    let length = file.get_length().min(MOST_BYTES as u64 + 1);
    let bytes = file.get_buffer(length as i64);
    read(bytes.as_slice(), Role::FILES).map_err(|error| error.to_string())
}

fn folder_of(path: &str) -> String {
    GString::from(path).get_base_dir().to_string()
}

/// The files, scripts and other resources that the record of the file at `path` names.
pub(super) fn dependencies(record: &Record, path: &str) -> Vec<String> {
    let (mut found, folder) = (Vec::new(), folder_of(path));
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

/// Follows the files that the last of `chain` names, before the engine is asked to load any.
fn check_chain(record: &Record, chain: &mut Vec<String>, checked: &mut HashSet<String>) -> Result<(), Problem> {
    for file in dependencies(record, chain.last().map_or("", String::as_str)) {
        if chain.contains(&file) {
            return Err(format!("it contains itself: {} → {file}. Take one of them out.", chain.join(" → ")));
        }
        if chain.len() > MOST_LEVELS {
            return Err(format!("it is nested over {MOST_LEVELS} levels deep, counting subtrees. Flatten it."));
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

/// Reports why a file cannot be read, and what happens `meanwhile`.
pub(super) fn load(path: &str, meanwhile: &str) -> Option<Gd<Resource>> {
    let loaded = read_record(path).and_then(|record| {
        check_chain(&record, &mut vec![path.into()], &mut HashSet::new())?;
        build::resource(&record, &folder_of(path))
    });
    loaded.map_err(|problem| push_error(&[format!("{path}, {problem}{meanwhile}").to_variant()])).ok()
}

/// Keeps a resource the same as a file, from how that now is.
pub(super) fn watch(resource: InstanceId, path: &str) {
    let on_disk = ProjectSettings::singleton().globalize_path(path).to_string();
    let loaded = stamp(&on_disk);
    WATCHES.with(|watches| {
        watches.retain(|watch| watch.resource != resource && watch.resource.lookup_validity());
        watches.extend(loaded.map(|_| Watch { resource, path: path.into(), on_disk, loaded, last_seen: loaded }));
    });
}

/// Applies the files that have changed. One must look the same at two calls, or it may be half written.
pub fn reload_changed_files() {
    let changed: Vec<_> = WATCHES.with(|watches| {
        watches.retain(|watch| watch.resource.lookup_validity());
        let change = |watch: &mut Watch| {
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
            Some(class) => class.fields.iter().for_each(|field| old.set(field.name, &new.get(field.name))),
            None => {
                let (old, new) = (old.get_class(), new.get_class());
                push_error(&[
                    format!("{path}: it now holds a {new}, and is in use as a {old}. Change it back.").to_variant()
                ]);
            }
        }
    }
}
