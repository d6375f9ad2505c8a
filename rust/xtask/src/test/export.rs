//! Exports games as a user would, and plays them.

use crate::engine::{self, Engine};
use crate::project::Project;
use crate::{build, demo, files, paths};
use anyhow::Result;
use std::path::Path;
use std::process::Command;

/// The presets here are for Linux.
pub(super) const IS_POSSIBLE: bool = cfg!(target_os = "linux");
/// What the export dialog writes for a new preset.
pub(super) const DEFAULT: &str = "export_filter=\"all_resources\"";
/// What it writes for "Export as dedicated server", keeping the 2D lamp and its texture as the manual advises.
const SERVER: &str = r#"dedicated_server=true
export_filter="customized"
customized_files={"res://": "strip", "res://common_2d/glow.tres": "keep", "res://top_down/lamp.tscn": "keep"}"#;

/// The sample plays itself, exported with the default preset.
pub(super) fn sample(engine: &Engine) -> Result<()> {
    play_sample(engine, "release", DEFAULT, &["--headless", "--", "--autoplay"])
}

/// So it does as a dedicated server, which has no textures or materials, and opens no window.
pub(super) fn server(engine: &Engine) -> Result<()> {
    play_sample(engine, "release", SERVER, &["--", "--autoplay"])
}

/// Only the debug template reports a script's errors.
pub(super) fn debug_server(engine: &Engine) -> Result<()> {
    play_sample(engine, "debug", SERVER, &["--", "--autoplay"])
}

fn play_sample(engine: &Engine, kind: &str, mode: &str, arguments: &[&str]) -> Result<()> {
    build::game_library()?;
    play(engine, &Project::staged(engine, paths::SAMPLE)?, kind, mode, arguments)
}

/// Exports `project` to an empty folder with this `kind` of template, and plays it there. Neither may log a problem.
pub(super) fn play(engine: &Engine, project: &Project, kind: &str, mode: &str, arguments: &[&str]) -> Result<()> {
    let (elsewhere, preset) = (tempfile::tempdir()?, preset(kind, mode, &engine.template(kind)?));
    files::write(&project.folder.join("export_presets.cfg"), preset.as_bytes())?;
    let game = elsewhere.path().join("game");
    let mut export = project.command();
    export.args(["--headless", &format!("--export-{kind}"), "Test"]).arg(&game);
    engine::run_quietly(export, demo::AUTOPLAY_LIMIT)?;

    let mut play = engine::command(&game);
    play.current_dir(elsewhere.path()).args(["--fixed-fps", "60"]).args(arguments);
    engine::run_quietly(without_tools(play), demo::AUTOPLAY_LIMIT)
}

/// A player's machine has no Rust, nor anything else to be found on its `PATH`.
pub(super) fn without_tools(mut command: Command) -> Command {
    command.env("PATH", "").env_remove("LD_LIBRARY_PATH");
    command
}

fn preset(kind: &str, mode: &str, template: &Path) -> String {
    let architecture = engine::architecture();
    format!(
        "[preset.0]\nname=\"Test\"\nplatform=\"Linux\"\nrunnable=true\n{mode}\ninclude_filter=\"\"\nexclude_filter=\"\"\n\
         [preset.0.options]\ncustom_template/{kind}={template:?}\nbinary_format/architecture=\"{architecture}\"\n"
    )
}
