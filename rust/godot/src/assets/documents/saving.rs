//! Writes `.ron` files, changing only what has been edited or moved.

use std::sync::Arc;

use godot::classes::FileAccess;
use godot::global::{Error, error_string, push_error};
use godot::prelude::*;
use wary_core::assets::ron::{Origin, OriginOf, Rewrite, read};
use wary_core::document::{MAX_BYTES, Record, Role};

use super::to_record::snapshot;
use super::{from_record, origins, paths};
use crate::support::disk;

/// The error for the caller, and what to tell the developer.
type SaveError = (Error, String);

/// Saves a resource. If that fails, it reports why, and the file is as it was.
pub(super) fn save(resource: &Gd<Resource>, path: &str) -> Error {
    report(path, try_save(resource, path))
}

/// Changes the paths in a file. Its relative paths start from `old_folder` until then.
pub(super) fn change_paths(path: &str, old_folder: &str, change: impl Fn(String) -> String) -> Error {
    // A file that cannot be read may be one of the game's own.
    let Ok(Some(file @ (bytes, old))) = &read_old(path) else { return Error::OK };
    let new = paths::map(old, &mut |written| change(paths::resolve(written, old_folder)));
    let origin = Origin::of_file(bytes, Arc::new(new.clone()));
    report(path, write(&new, origin.as_ref(), None, path, Some(file)).map(drop))
}

fn report(path: &str, result: Result<(), SaveError>) -> Error {
    let Err((error, problem)) = result else { return Error::OK };
    push_error(&[format!("{path} was not saved: {problem}").to_variant()]);
    error
}

fn try_save(resource: &Gd<Resource>, path: &str) -> Result<(), SaveError> {
    let snapshot = snapshot(resource).map_err(cannot_be_ron)?;
    let old = read_old(path)?;
    let own = origins::source_of(resource.instance_id());
    let on_disk = old.as_ref().filter(|(bytes, record)| {
        let is_newer = own.as_ref().is_none_or(|own| own.path == path && own.origin.file() != bytes);
        is_newer && std::ptr::eq(record.class, snapshot.record.class)
    });
    let origin = match on_disk {
        Some((bytes, record)) => Origin::of_file(bytes, as_loaded(record, path)),
        None => own.as_ref().map(|own| own.origin.clone()),
    };
    let origin_of = |record: &Record| Some(origins::source_of(snapshot.resource_of(record)?)?.origin);
    // A resource that was made afresh has no text of its own to set against the file's.
    let is_afresh = on_disk.is_some() && snapshot.resources().all(|part| origins::source_of(part).is_none());
    let origin_of = (!is_afresh).then_some(&origin_of as OriginOf);
    let bytes = write(&snapshot.record, origin.as_ref(), origin_of, path, old.as_ref())?;
    // A copy under another name says nothing about the resource's own file.
    if own.is_none_or(|own| own.path == path || own.path.is_empty()) || resource.get_path() == path {
        origins::remember(resource, &bytes, path);
    }
    Ok(())
}

fn cannot_be_ron(problem: String) -> SaveError {
    (Error::ERR_INVALID_DATA, format!("it cannot be RON: {problem}"))
}

/// What a file holds now, unless that is nothing. Fails if writing over it would lose something.
fn read_old(path: &str) -> Result<Option<(Vec<u8>, Record)>, SaveError> {
    if !FileAccess::file_exists(path) {
        return Ok(None);
    }
    let bytes = disk::read(&path.into(), MAX_BYTES).map_err(unwritable)?.to_vec();
    match read(&bytes, Role::FILES) {
        Ok(record) => Ok(Some((bytes, record))),
        Err(_) if bytes.trim_ascii().is_empty() => Ok(None),
        Err(error) => Err((
            Error::ERR_FILE_CORRUPT,
            format!(
                "Wary cannot read the file that is there, and would lose it. Fix or delete it, or save under another name. At {error}"
            ),
        )),
    }
}

fn unwritable(error: Error) -> SaveError {
    (error, format!("{}. Give a file that can be written, in a folder that exists.", error_string(error.ord().into())))
}

/// A file's record after the engine has converted its values, and its scripts have added theirs.
fn as_loaded(record: &Record, path: &str) -> Arc<Record> {
    let loaded = from_record::resource(record, &paths::folder_of(path)).and_then(|resource| snapshot(&resource));
    loaded.map_or_else(|_| Arc::new(record.clone()), |snapshot| snapshot.record)
}

fn write(
    record: &Record,
    file: Option<&Origin>,
    origin_of: Option<OriginOf>,
    path: &str,
    old: Option<&(Vec<u8>, Record)>,
) -> Result<Vec<u8>, SaveError> {
    let folder = paths::folder_of(path);
    let is_relative = old.is_some_and(|(_, record)| paths::are_relative(record));
    let respell = |path: &str, written: Option<&str>| paths::respell(path, written, &folder, is_relative);
    let bytes = Rewrite { file, origin_of, path: &respell }.write(record).map_err(cannot_be_ron)?;
    if old.is_none_or(|(old, _)| *old != bytes) {
        disk::replace(&path.into(), &bytes[..].into()).map_err(unwritable)?;
    }
    Ok(bytes)
}
