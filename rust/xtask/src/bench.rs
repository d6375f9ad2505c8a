//! `cargo xtask bench`: runs the workloads of `tests/bench/`.

use crate::engine::{self, Engine};
use crate::project::Project;
use crate::{build, files, paths};
use anyhow::{Result, ensure};
use std::time::Duration;

const LIMIT: Duration = Duration::from_secs(900);

/// Runs each workload whose name contains `filter`, in an engine of its own.
pub fn run(filter: &str) -> Result<()> {
    let names: Vec<String> = files::list(&paths::root().join(paths::TESTS).join("bench/workloads"))?
        .iter()
        .filter_map(|file| Some(file.to_str()?.strip_suffix(".gd")?.to_owned()))
        .filter(|name| name.contains(filter))
        .collect();
    ensure!(!names.is_empty(), "no workload matches {filter:?}");

    let engine = Engine::find()?;
    build::editor_library()?;
    let project = Project::staged(&engine, paths::TESTS)?;
    let mut failed = Vec::new();
    for name in names {
        let mut command = project.headless();
        command.args(["--script", "res://bench/bench.gd", "--", &name]);
        if let Err(error) = engine::run(command, LIMIT, |line| println!("{line}")) {
            failed.push(format!("{name}: {error:#}"));
        }
    }
    ensure!(failed.is_empty(), failed.join("\n"));
    Ok(())
}
