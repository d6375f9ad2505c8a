//! `cargo xtask bench`: runs the workloads of `tests/bench/`.

use crate::engine::{self, Engine};
use crate::project::Project;
use crate::{build, files, paths};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::time::Duration;

const LIMIT: Duration = Duration::from_secs(900);
const LIMBOAI_ADDON: &str = "addons/limboai";
const LIMBOAI_MANIFEST: &str = "bin/limboai.gdextension";

/// Runs each workload whose name contains `filter`, in an engine of its own.
///
/// `limboai` is an installed `addons/limboai` folder, to race against as well.
pub fn run(filter: &str, limboai: Option<&Path>) -> Result<()> {
    let names: Vec<String> = files::list(&paths::root().join(paths::TESTS).join("bench/workloads"))?
        .iter()
        .filter_map(|file| Some(file.to_str()?.strip_suffix(".gd")?.to_owned()))
        .filter(|name| name.contains(filter))
        .collect();
    ensure!(!names.is_empty(), "no workload matches {filter:?}");
    if let Some(folder) = limboai {
        ensure!(
            folder.join(LIMBOAI_MANIFEST).is_file(),
            "{} has no {LIMBOAI_MANIFEST}: give the addons/limboai folder of LimboAI's GDExtension",
            folder.display()
        );
    }

    let engine = Engine::find()?;
    build::editor_library()?;
    let mut project = Project::staged(&engine, paths::TESTS)?;
    if let Some(folder) = limboai {
        project.folder = copy_with_limboai(&project.folder, folder)?;
    }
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

/// Copies a staged project and adds LimboAI. The original is reused by tests, which must not load it.
fn copy_with_limboai(staged: &Path, limboai: &Path) -> Result<PathBuf> {
    const EXTENSIONS: &str = ".godot/extension_list.cfg";
    let copy = staged.with_added_extension("limboai");
    files::mirror(staged, &copy)?;
    files::mirror(limboai, &copy.join(LIMBOAI_ADDON))?;
    let mut extensions = files::read(&staged.join(EXTENSIONS))?;
    extensions.extend(format!("res://{LIMBOAI_ADDON}/{LIMBOAI_MANIFEST}\n").bytes());
    files::write(&copy.join(EXTENSIONS), &extensions)?;
    Ok(copy)
}
