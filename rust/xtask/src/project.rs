//! Godot projects made ready to run: addon installed, assets imported.

use crate::engine::{self, Engine};
use crate::{files, paths};
use anyhow::{Context, Result, ensure};
use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

const IMPORT_LIMIT: Duration = Duration::from_secs(300);

/// A project that the engine can run.
pub struct Project<'a> {
    engine: &'a Engine,
    /// The folder of its `project.godot`.
    pub folder: PathBuf,
    _lock: Option<File>,
}

impl<'a> Project<'a> {
    /// The checkout's own project `name`, with the addon in it.
    pub fn in_place(engine: &'a Engine, name: &str) -> Result<Self> {
        Ok(Self { engine, folder: install_addon(name)?, _lock: None })
    }

    /// A project that already has the addon, after its first time in the editor.
    pub fn opened(engine: &'a Engine, folder: &Path) -> Result<Self> {
        list_extension(folder)?;
        Self { engine, folder: folder.to_owned(), _lock: None }.imported()
    }

    /// A copy of project `name` that no other run uses. Copies are reused, to keep their imports.
    pub fn staged(engine: &'a Engine, name: &str) -> Result<Self> {
        let source = install_addon(name)?;
        let mut slot = 0;
        loop {
            let folder = paths::target()?.join(format!("xtask/{name}-{slot}"));
            let lock = files::lock_file(&folder)?;
            match lock.try_lock() {
                Ok(()) => {
                    files::mirror(&source, &folder)?;
                    list_extension(&folder)?;
                    let project = Self { engine, folder, _lock: Some(lock) }.imported()?;
                    project.override_settings(&[])?;
                    return Ok(project);
                }
                Err(TryLockError::WouldBlock) => slot += 1,
                Err(TryLockError::Error(error)) => return Err(error.into()),
            }
        }
    }

    /// Replaces the `name=value` settings that a staged copy has on top of its `project.godot`.
    pub fn override_settings(&self, settings: &[&str]) -> Result<()> {
        // All copies share `user://`, where two engines would rotate the same log files.
        let text = format!("debug/file_logging/enable_file_logging.pc=false\n{}\n", settings.join("\n"));
        files::write(&self.folder.join("override.cfg"), text.as_bytes())
    }

    /// The engine, pointed at this project.
    pub fn command(&self) -> Command {
        let mut command = self.engine.command();
        command.arg("--path").arg(&self.folder);
        command
    }

    /// The engine with no window, simulating 60 frames a second as fast as it can.
    pub fn headless(&self) -> Command {
        let mut command = self.command();
        command.args(["--headless", "--no-header", "--fixed-fps", "60"]);
        command
    }

    /// The editor with no window, with no memory of an earlier run and none of the user's settings.
    pub fn headless_editor(&self) -> Result<Command> {
        let (state, settings) = (self.folder.join(".godot/editor"), self.folder.join(".godot/user"));
        fs::create_dir_all(&settings)?;
        for name in ["editor_layout.cfg", "project_metadata.cfg", "script_editor_cache.cfg"] {
            files::write(&state.join(name), b"")?;
        }
        let mut command = self.headless();
        command.arg("--editor").envs(["XDG_CONFIG_HOME", "APPDATA"].map(|name| (name, &settings)));
        Ok(command)
    }

    /// Imports the project, unless nothing that an import records has changed since the last one.
    pub fn imported(self) -> Result<Self> {
        let stamp = self.folder.join(".godot/xtask_import");
        if fs::read_to_string(&stamp).ok() != Some(import_fingerprint(&self.folder)?) {
            let mut command = self.command();
            command.args(["--headless", "--import"]);
            engine::run_quietly(command, IMPORT_LIMIT)
                .with_context(|| format!("importing {}", self.folder.display()))?;
            files::write(&stamp, import_fingerprint(&self.folder)?.as_bytes())?;
        }
        Ok(self)
    }
}

fn install_addon(project: &str) -> Result<PathBuf> {
    let folder = paths::root().join(project);
    ensure!(folder.join("project.godot").exists(), "{} has no project.godot", folder.display());
    let lock = files::lock_file(&paths::target()?.join("xtask").join(project))?;
    lock.lock()?;
    files::mirror(&paths::root().join(paths::ADDON), &folder.join(paths::ADDON))?;
    list_extension(&folder)?;
    Ok(folder)
}

/// A game loads no extension that this file omits, and a first import without it aborts.
fn list_extension(project: &Path) -> Result<()> {
    let path = project.join(".godot/extension_list.cfg");
    let line = format!("res://{}/wary.gdextension\n", paths::ADDON);
    let others = fs::read_to_string(&path).unwrap_or_default().replace(&line, "");
    files::write(&path, (line + &others).as_bytes())
}

/// A digest of what an import records: assets, global class names and resource ids.
fn import_fingerprint(folder: &Path) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    for file in files::list(folder)? {
        let kind = files::extension(&file);
        if matches!(kind, "so" | "dll" | "dylib" | "cfg") {
            continue;
        }
        let bytes = files::read(&folder.join(&file))?;
        let text = String::from_utf8_lossy(&bytes);
        match kind {
            "gd" if !text.contains("class_name ") => {}
            "gd" => text
                .lines()
                .filter(|line| line.contains("class_name ") || line.starts_with("extends "))
                .for_each(|line| (&file, line).hash(&mut hasher)),
            "tscn" | "tres" => (&file, text.lines().next()).hash(&mut hasher),
            _ => (&file, &bytes).hash(&mut hasher),
        }
    }
    Ok(hasher.finish().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_new_classes_ids_and_assets_need_an_import() -> Result<()> {
        let folder = tempfile::tempdir()?;
        for (name, text, needs_import) in [
            ("plain.gd", "extends Node", false),
            ("named.gd", "class_name A\nvar a", true),
            ("named.gd", "class_name A\nvar b", false),
            ("named.gd", "class_name B\nvar b", true),
            ("level.tscn", "[gd_scene uid=\"uid://a\"]\n", true),
            ("level.tscn", "[gd_scene uid=\"uid://a\"]\n[node]", false),
            ("icon.svg", "<svg/>", true),
            ("libwary.so", "code", false),
        ] {
            let before = import_fingerprint(folder.path())?;
            files::write(&folder.path().join(name), text.as_bytes())?;
            assert_eq!(import_fingerprint(folder.path())? != before, needs_import, "{text}");
        }
        Ok(())
    }
}
