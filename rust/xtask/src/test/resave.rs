//! Opens and saves each of the sample's scenes in the editor, which must change no file.

use crate::engine::{self, Engine};
use crate::project::Project;
use crate::{files, paths};
use anyhow::{Result, ensure};
use std::path::PathBuf;
use std::time::Duration;

const PLUGIN: &str = "rust/xtask/resave";
const ENABLED: &str = "\n[editor_plugins]\nenabled=PackedStringArray(\"res://addons/resave/plugin.cfg\")\n";
const LIMIT: Duration = Duration::from_secs(300);

pub(super) fn run(engine: &Engine) -> Result<()> {
    let (sample, original) = (Project::staged(engine, paths::SAMPLE)?, paths::root().join(paths::SAMPLE));
    let mut saved = files::list(&original)?;
    saved.retain(|file| matches!(files::extension(file), "tscn" | "tres" | "ron"));

    // The editor ignores `override.cfg`. Staging the copy again undoes both of these.
    files::mirror(&paths::root().join(PLUGIN), &sample.folder.join("addons/resave"))?;
    let settings = sample.folder.join("project.godot");
    files::write(&settings, &[files::read(&settings)?, ENABLED.into()].concat())?;

    let scenes = saved.iter().filter(|file| files::extension(file) == "tscn");
    let mut editor = sample.headless_editor()?;
    editor.arg("--").args(scenes.map(|file| format!("res://{}", file.to_string_lossy().replace('\\', "/"))));
    engine::run_quietly(editor, LIMIT)?;

    let is_same =
        |file: &PathBuf| files::read(&original.join(file)).ok() == files::read(&sample.folder.join(file)).ok();
    saved.retain(|file| !is_same(file));
    ensure!(saved.is_empty(), "saving changed {saved:?}. The new files are in {}", sample.folder.display());
    Ok(())
}
