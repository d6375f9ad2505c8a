//! Where things are.

use anyhow::{Context, Result};
use std::env;
use std::path::{Path, PathBuf};

/// The addon's folder, relative to the checkout and to every Godot project.
pub const ADDON: &str = "addons/wary";
/// The sample game's project, relative to the checkout.
pub const SAMPLE: &str = "godot-project";
/// The project of scenarios and benchmarks, relative to the checkout.
pub const TESTS: &str = "tests";

/// The path in an environment variable, unless it is unset or empty.
pub fn from_env(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// The top of the checkout.
pub fn root() -> PathBuf {
    // Checkouts that share a target folder share this binary, so the run-time value comes first.
    let manifest = from_env("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    manifest.ancestors().nth(2).expect("xtask is in rust/xtask").to_owned()
}

/// Cargo's output folder.
pub fn target() -> Result<PathBuf> {
    let folder = from_env("CARGO_TARGET_DIR").unwrap_or_else(|| root().join("target"));
    Ok(std::path::absolute(folder)?)
}

/// The user's cache of fetched tools, which outlives `cargo clean`.
pub fn cache() -> Result<PathBuf> {
    let in_home = |folder| env::home_dir().map(|home| home.join(Path::new(folder)));
    let base = from_env("XDG_CACHE_HOME").or_else(|| match env::consts::OS {
        "windows" => from_env("LOCALAPPDATA"),
        "macos" => in_home("Library/Caches"),
        _ => in_home(".cache"),
    });
    Ok(base.context("no cache folder: set XDG_CACHE_HOME")?.join("wary"))
}
