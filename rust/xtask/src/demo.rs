//! `cargo xtask demo`: plays the sample.

use crate::engine::{self, Engine};
use crate::project::Project;
use crate::{build, paths, process};
use anyhow::Result;
use std::process::Command;
use std::time::Duration;

/// How long the scripted plays may take together, by the wall clock.
pub const AUTOPLAY_LIMIT: Duration = Duration::from_secs(180);

/// Opens the game, or plays it headless where there is no display.
pub fn run() -> Result<()> {
    let engine = Engine::find()?;
    build::editor_library()?;
    let project = Project::in_place(&engine, paths::SAMPLE)?.imported()?;
    if has_display() {
        return process::run(&mut project.command());
    }
    println!("There is no display, so a scripted intruder plays.");
    engine::run(autoplay(&project), AUTOPLAY_LIMIT, |line| println!("{line}"))
}

/// The command that makes the stealth, arena, top-down, side-on and party samples play themselves in turn, and quit.
pub fn autoplay(sample: &Project) -> Command {
    let mut command = sample.headless();
    command.args(["--", "--autoplay"]);
    command
}

/// Whether a window can be opened.
pub fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| paths::from_env(name).is_some())
}
