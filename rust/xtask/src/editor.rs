//! `cargo xtask editor`: opens the sample in the editor.

use crate::engine::Engine;
use crate::project::Project;
use crate::{build, demo, paths, process};
use anyhow::{Result, ensure};

/// Runs the editor until it is closed.
pub fn run() -> Result<()> {
    ensure!(demo::has_display(), "the editor needs a display");
    let engine = Engine::find()?;
    build::editor_library()?;
    // The editor imports for itself, and must open even when the project is broken.
    process::run(Project::in_place(&engine, paths::SAMPLE)?.command().arg("--editor"))
}
