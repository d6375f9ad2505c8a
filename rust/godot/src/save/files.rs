//! Saves in files of their own.

use godot::global::{Error, error_string};
use godot::prelude::*;
use wary_core::save::MAX_BYTES;

use crate::support::{disk, report};

/// Writes a save. The file that is there stays whole until the new one is.
pub fn write_file(path: &GString, bytes: &PackedByteArray, root: &Gd<Node>, caller: &str) -> Error {
    let Err(error) = disk::replace(path, bytes) else { return Error::OK };
    let problem = format!(
        "{caller} failed ({}), and any older save there is kept. Give a file in a folder that exists, such as user://, on a disk that has room.",
        error_string(error.ord().into())
    );
    report::error_every_time(root.instance_id(), &problem);
    error
}

/// Stops one byte past the limit, so that a huge file is refused quickly.
pub fn read_file(path: &GString) -> Result<PackedByteArray, Error> {
    disk::read(path, MAX_BYTES)
}
