//! `cargo xtask soak`: an hour of random play and misuse.

use crate::engine::Engine;
use crate::process::Watched;
use crate::project::Project;
use crate::{build, paths};
use anyhow::{Context, Result};
use std::time::Duration;

const LIMIT: Duration = Duration::from_secs(3 * 3600);

/// Plays the soak of this seed. It causes errors on purpose, so it judges its own log.
pub fn run(seed: &str) -> Result<()> {
    seed.parse::<u32>().with_context(|| format!("the seed must be a whole number, not {seed:?}"))?;
    let engine = Engine::find()?;
    build::editor_library()?;
    let project = Project::staged(&engine, paths::TESTS)?;
    let mut command = project.headless();
    command.args(["--script", "res://soak/soak.gd", "--", seed]);
    Watched::start(command, LIMIT)?.finish(|line| println!("{line}"))
}
