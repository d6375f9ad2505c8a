//! Whole files as bytes.

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess};
use godot::global::Error;
use godot::prelude::*;

/// Stops one byte past the limit, so that a huge file is refused quickly.
pub fn read(path: &GString, limit: usize) -> Result<PackedByteArray, Error> {
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or_else(FileAccess::get_open_error)?;
    let length = file.get_length().min(limit as u64 + 1);
    Ok(file.get_buffer(length as i64))
}

/// Writes a file. The one that is there stays whole until the new one is.
pub fn replace(path: &GString, bytes: &PackedByteArray) -> Result<(), Error> {
    let temporary = GString::from(&format!("{path}.tmp"));
    let error = match write(&temporary, bytes) {
        Ok(()) if path.is_empty() => Error::ERR_FILE_BAD_PATH,
        Ok(()) => DirAccess::rename_absolute(&temporary, path),
        Err(error) => error,
    };
    if error == Error::OK {
        return Ok(());
    }
    if FileAccess::file_exists(&temporary) {
        DirAccess::remove_absolute(&temporary);
    }
    Err(error)
}

fn write(path: &GString, bytes: &PackedByteArray) -> Result<(), Error> {
    let mut file = FileAccess::open(path, ModeFlags::WRITE).ok_or_else(FileAccess::get_open_error)?;
    let is_stored = file.store_buffer(bytes);
    file.close();
    // A full disk may refuse the last bytes only as the file closes, which reports nothing.
    if is_stored && read(path, bytes.len())? == *bytes { Ok(()) } else { Err(Error::ERR_FILE_CANT_WRITE) }
}
