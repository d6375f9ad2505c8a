//! The paths by which a `.ron` file names other files.

use std::sync::Arc;

use godot::classes::ResourceUid;
use godot::prelude::*;
use wary_core::assets::ron::RESOURCE_TAG;
use wary_core::document::{Data, Record, SCRIPT_FIELDS};

pub(super) fn folder_of(path: &str) -> String {
    GString::from(path).get_base_dir().to_string()
}

/// A path as written in a file in `folder`, made absolute.
pub(super) fn resolve(path: &str, folder: &str) -> String {
    let path = GString::from(path);
    if path.is_absolute_path() { path } else { GString::from(folder).path_join(&path).simplify_path() }.to_string()
}

/// Whether a record names other files, and all by relative paths.
pub(super) fn are_relative(record: &Record) -> bool {
    let mut found = Vec::new();
    map(record, &mut |written| {
        found.push(GString::from(written).is_relative_path());
        String::new()
    });
    !found.is_empty() && !found.contains(&false)
}

/// How a file in `folder` writes a path: as it did if that leads there, or else relative if it was relative.
pub(super) fn respell(path: &str, written: Option<&str>, folder: &str, is_new_relative: bool) -> String {
    let Some(written) = written.filter(|written| !written.is_empty()) else {
        return relative(path, folder).filter(|_| is_new_relative).unwrap_or(path.into());
    };
    let old = GString::from(&resolve(written, folder));
    if written == path || ResourceUid::ensure_path(&old).simplify_path() == path {
        return written.into();
    }
    relative(path, folder).filter(|_| GString::from(written).is_relative_path()).unwrap_or(path.into())
}

/// None if one is under `res://` and the other under `user://`.
fn relative(path: &str, folder: &str) -> Option<String> {
    let [path, folder] = [path, folder].map(|it| Vec::from_iter(it.split('/').filter(|part| !part.is_empty())));
    let shared = path.iter().zip(&folder).take_while(|(a, b)| a == b).count();
    (shared > 0).then(|| format!("{}{}", "../".repeat(folder.len() - shared), path[shared..].join("/")))
}

/// A record with each path that it names, of a file, a script or another resource, put through `change`.
pub(super) fn map(record: &Record, change: &mut dyn FnMut(&str) -> String) -> Record {
    let fields = record.fields.iter().map(|data| map_data(data, change)).collect();
    let mapped = Record { class: record.class, fields };
    match record.get(SCRIPT_FIELDS[0]).text() {
        "" => mapped,
        script => mapped.with(SCRIPT_FIELDS[0], change(script).as_str()),
    }
}

fn map_data(data: &Data, change: &mut dyn FnMut(&str) -> String) -> Data {
    match data {
        Data::File(path) => Data::File(change(path)),
        Data::Record(record) => Data::Record(Arc::new(map(record, change))),
        Data::List(items) => Data::List(items.iter().map(|item| map_data(item, change)).collect()),
        Data::Values(entries) => Data::Values(match &entries[..] {
            [(name, path)] if name == RESOURCE_TAG => vec![(name.clone(), change(path.text()).as_str().into())],
            _ => entries.iter().map(|(name, data)| (name.clone(), map_data(data, change))).collect(),
        }),
        Data::Value(_) => data.clone(),
    }
}

/// The absolute paths that the record of the file at `path` names.
pub(super) fn dependencies(record: &Record, path: &str) -> Vec<String> {
    let (mut found, folder) = (Vec::new(), folder_of(path));
    map(record, &mut |written| {
        found.extend((!written.is_empty()).then(|| resolve(written, &folder)));
        String::new()
    });
    found.sort_unstable();
    found.dedup();
    found
}
