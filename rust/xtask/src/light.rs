//! `cargo xtask light`: compares Wary's light levels with what the engine draws.

use crate::engine::{self, Engine};
use crate::project::Project;
use crate::{build, demo, paths};
use anyhow::{Result, ensure};
use std::time::Duration;

const LIMIT: Duration = Duration::from_secs(180);

/// Runs `tests/light/compare.gd`, which prints the rank correlation in 3D and in 2D, and fails if either is too low.
pub fn run() -> Result<()> {
    ensure!(demo::has_display(), "this needs a display; without one, run `xvfb-run -a cargo xtask light`");
    let engine = Engine::find()?;
    build::editor_library()?;
    let project = Project::staged(&engine, paths::TESTS)?;
    let mut command = project.command();
    command.args(["--no-header", "--audio-driver", "Dummy", "--fixed-fps", "60", "--resolution", "320x240"]);
    command.args(["--script", "res://light/compare.gd"]);
    engine::run(command, LIMIT, |line| println!("{line}"))
}
