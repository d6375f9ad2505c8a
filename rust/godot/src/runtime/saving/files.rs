//! Saves in files of their own.

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess};
use godot::global::{Error, error_string};
use godot::prelude::*;
use wary_core::save::MAX_BYTES;

use super::{load_state, save_state};
use crate::report;

/// The root must be in the tree. The file that is there stays whole until the new one is.
pub fn save_to_file(root: &Gd<Node>, path: &GString) -> Error {
    let caller = format!("save_to_file(\"{path}\")");
    let bytes = match save_state(root, &caller) {
        Ok(bytes) => PackedByteArray::from(bytes),
        Err(error) => return error,
    };
    let temporary = GString::from(&format!("{path}.tmp"));
    let error = match write(&temporary, &bytes) {
        Ok(()) if path.is_empty() => Error::ERR_FILE_BAD_PATH,
        Ok(()) => DirAccess::rename_absolute(&temporary, path),
        Err(error) => error,
    };
    if error != Error::OK {
        if FileAccess::file_exists(&temporary) {
            DirAccess::remove_absolute(&temporary);
        }
        let problem = format!(
            "{caller} failed ({}), and any older save there is kept. Give a file in a folder that exists, such as user://, on a disk that has room.",
            error_string(error.ord().into())
        );
        report::each_error(root.instance_id(), &problem);
    }
    error
}

fn write(path: &GString, bytes: &PackedByteArray) -> Result<(), Error> {
    let mut file = FileAccess::open(path, ModeFlags::WRITE).ok_or_else(FileAccess::get_open_error)?;
    let is_stored = file.store_buffer(bytes);
    file.close();
    // A full disk may refuse the last bytes only as the file closes, which reports nothing.
    if is_stored && read(path)? == *bytes { Ok(()) } else { Err(Error::ERR_FILE_CANT_WRITE) }
}

/// Stops one byte past the limit, so that a huge file is refused quickly.
fn read(path: &GString) -> Result<PackedByteArray, Error> {
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or_else(FileAccess::get_open_error)?;
    let length = file.get_length().min(MAX_BYTES as u64 + 1);
    Ok(file.get_buffer(length as i64))
}

/// The root must be in the tree.
pub fn load_from_file(root: &Gd<Node>, path: &GString) -> Error {
    let caller = format!("load_from_file(\"{path}\")");
    match read(path) {
        Ok(bytes) => load_state(root, bytes.as_slice(), &caller),
        // Every game's first run has no save.
        Err(Error::ERR_FILE_NOT_FOUND) => Error::ERR_FILE_NOT_FOUND,
        Err(error) => {
            let cause = error_string(error.ord().into());
            let problem = format!("{caller} changes nothing ({cause}). Give a file that can be read.");
            report::each_error(root.instance_id(), &problem);
            error
        }
    }
}
