//! The steps of a save and of a load. Each root must be in the tree, and `caller` names the public method for messages.

use godot::global::{Error, error_string};
use godot::prelude::*;

use crate::save::PendingLoad;
use crate::support::report;
use crate::{save, tick};

pub(super) fn save_state(root: &Gd<Node>, caller: &str) -> Result<Vec<u8>, Error> {
    tick::catch_up();
    save::capture(root, caller)
}

pub(super) fn load_state(root: &Gd<Node>, bytes: &[u8], caller: &str) -> Error {
    let root = root.instance_id();
    let load = save::decode(bytes).and_then(|decoded| {
        tick::catch_up();
        PendingLoad::new(decoded, root)
    });
    match load {
        Ok(load) => {
            tick::apply_load(load);
            Error::OK
        }
        Err((error, cause)) => {
            report::error_every_time(root, &format!("{caller} changes nothing, because the save {cause}."));
            error
        }
    }
}

pub(super) fn save_to_file(root: &Gd<Node>, path: &GString) -> Error {
    let caller = format!("save_to_file(\"{path}\")");
    match save_state(root, &caller) {
        Ok(bytes) => save::write_file(path, &bytes.into(), root, &caller),
        Err(error) => error,
    }
}

pub(super) fn load_from_file(root: &Gd<Node>, path: &GString) -> Error {
    let caller = format!("load_from_file(\"{path}\")");
    match save::read_file(path) {
        Ok(bytes) => load_state(root, bytes.as_slice(), &caller),
        // Every game's first run has no save.
        Err(Error::ERR_FILE_NOT_FOUND) => Error::ERR_FILE_NOT_FOUND,
        Err(error) => {
            let cause = error_string(error.ord().into());
            let problem = format!("{caller} changes nothing ({cause}). Give a file that can be read.");
            report::error_every_time(root.instance_id(), &problem);
            error
        }
    }
}
