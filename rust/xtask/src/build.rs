//! `cargo xtask build`: the extension's libraries.

use crate::{files, paths, process};
use anyhow::{Result, ensure};
use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::process::Command;

/// Completes the addon.
pub fn run() -> Result<()> {
    both_libraries()?;
    println!("{} is ready to copy into a project", paths::root().join(paths::ADDON).display());
    Ok(())
}

/// Builds all that this platform needs.
pub fn both_libraries() -> Result<()> {
    game_library()?;
    editor_library()
}

/// Builds the library that exported games load.
pub fn game_library() -> Result<()> {
    library("wary", &[])
}

/// Builds the library that the editor's binary loads, whether it is editing or playing.
pub fn editor_library() -> Result<()> {
    library("wary_editor", &["--features", "editor"])
}

/// Whether `WARY_SKIP_BUILD` forbids compiling.
pub fn skipped() -> bool {
    std::env::var("WARY_SKIP_BUILD").is_ok_and(|value| value == "1")
}

/// The cargo that started us, in the checkout.
pub fn cargo() -> Result<Command> {
    let mut command = Command::new(paths::from_env("CARGO").unwrap_or("cargo".into()));
    command.current_dir(paths::root()).env("CARGO_TARGET_DIR", paths::target()?);
    Ok(command)
}

fn library(name: &str, features: &[&str]) -> Result<()> {
    let installed = paths::root().join(paths::ADDON).join(path_in_addon(name));
    if skipped() {
        ensure!(installed.exists(), "WARY_SKIP_BUILD is set, but {} is missing", installed.display());
        return Ok(());
    }
    process::run(cargo()?.args(["build", "--release", "-p", "wary"]).args(features))?;
    let built = paths::target()?.join(format!("release/{DLL_PREFIX}wary{DLL_SUFFIX}"));
    files::write(&installed, &files::read(&built)?)
}

fn path_in_addon(name: &str) -> String {
    format!("bin/{OS}-{ARCH}/{DLL_PREFIX}{name}{DLL_SUFFIX}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_addon_names_both_libraries_of_this_platform() {
        let manifest = include_str!("../../../addons/wary/wary.gdextension");
        for (tag, name) in [(".editor.", "wary_editor"), (".template.", "wary")] {
            let path = format!("\"{}\"", super::path_in_addon(name));
            assert!(manifest.lines().any(|line| line.contains(tag) && line.ends_with(&path)), "{path}");
        }
    }
}
