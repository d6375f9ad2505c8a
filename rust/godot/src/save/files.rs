//! Saves in files of their own.

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess};
use godot::global::{Error, error_string};
use godot::prelude::*;
use wary_core::save::MAX_BYTES;

use crate::support::report;

/// Writes a save. The file that is there stays whole until the new one is.
pub fn write_file(path: &GString, bytes: &PackedByteArray, root: &Gd<Node>, caller: &str) -> Error {
    let temporary = GString::from(&format!("{path}.tmp"));
    let error = match write(&temporary, bytes) {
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
        report::error_every_time(root.instance_id(), &problem);
    }
    error
}

fn write(path: &GString, bytes: &PackedByteArray) -> Result<(), Error> {
    let mut file = FileAccess::open(path, ModeFlags::WRITE).ok_or_else(FileAccess::get_open_error)?;
    let is_stored = file.store_buffer(bytes);
    file.close();
    // A full disk may refuse the last bytes only as the file closes, which reports nothing.
    if is_stored && read_file(path)? == *bytes { Ok(()) } else { Err(Error::ERR_FILE_CANT_WRITE) }
}

/// Stops one byte past the limit, so that a huge file is refused quickly.
pub fn read_file(path: &GString) -> Result<PackedByteArray, Error> {
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or_else(FileAccess::get_open_error)?;
    let length = file.get_length().min(MAX_BYTES as u64 + 1);
    Ok(file.get_buffer(length as i64))
}
