//! Exports a small game with the default preset, and plays the pack.

use crate::engine::{self, Engine};
use crate::project::Project;
use crate::{files, paths};
use anyhow::Result;
use std::time::Duration;

const GAME: &str = "rust/xtask/exported-game";
const LIMIT: Duration = Duration::from_secs(120);

/// The editor stands in for an export template, whose library takes minutes to build.
pub(super) fn run(engine: &Engine) -> Result<()> {
    let (game, elsewhere) = (Project::staged(engine, GAME)?, tempfile::tempdir()?);
    let pack = elsewhere.path().join("game.pck");
    let mut export = game.command();
    export.args(["--headless", "--export-pack", "Default"]).arg(&pack);
    engine::run_quietly(export, LIMIT)?;

    // No pack holds libraries.
    let libraries = format!("{}/bin", paths::ADDON);
    files::mirror(&game.folder.join(&libraries), &elsewhere.path().join(&libraries))?;
    let mut play = engine.command();
    play.current_dir(elsewhere.path()).args(["--headless", "--fixed-fps", "60", "--main-pack"]).arg(&pack);
    engine::run_quietly(play, LIMIT)
}
