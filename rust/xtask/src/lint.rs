//! `cargo xtask lint` and `cargo xtask format`: formatters, linters, module structure and static types.

use crate::engine::{self, Engine};
use crate::project::Project;
use crate::{build, files, paths, process, structure};
use anyhow::{Context, Result, ensure};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

const GDTOOLKIT_VERSION: &str = "4.5.0";
/// The source folders of the crates whose structure is checked.
const LAYERED_CRATES: &[&str] = &["rust/core/src", "rust/godot/src"];
const LIMIT: Duration = Duration::from_secs(120);

/// Runs every check, even after one has failed.
pub fn run() -> Result<()> {
    let mut failed = Vec::new();
    let mut check = |name, job: &dyn Fn() -> Result<()>| {
        println!("Checking {name}");
        if let Err(error) = job() {
            eprintln!("{error:#}");
            failed.push(name);
        }
    };
    if !build::skipped() {
        let cargo = |arguments: &str| process::run(build::cargo()?.args(arguments.split(' ')));
        check("rustfmt", &|| rustfmt(&["--check"]));
        check("clippy", &|| {
            cargo("clippy --workspace --all-targets --no-default-features --features wary/editor -- -D warnings")
        });
    }
    check("structure", &|| LAYERED_CRATES.iter().try_for_each(|folder| structure::check(&paths::root().join(folder))));
    check("gdformat", &|| gdtoolkit("gdformat", &["--check"]));
    check("gdlint", &|| gdtoolkit("gdlint", &[]));
    check("static types", &static_types);
    ensure!(failed.is_empty(), "these checks failed: {}", failed.join(", "));
    Ok(())
}

/// Formats every Rust file and script.
pub fn format() -> Result<()> {
    rustfmt(&[])?;
    gdtoolkit("gdformat", &[])
}

/// The files that match a pattern and that git does not ignore, relative to the checkout.
fn source_files(pattern: &str) -> Result<Vec<String>> {
    let root = paths::root();
    let mut git = Command::new("git");
    git.current_dir(&root).args(["ls-files", "-z", "--cached", "--others", "--exclude-standard", pattern]);
    let listed = process::output(git, LIMIT)?;
    // Git still lists a file whose deletion is not staged.
    Ok(listed.split('\0').filter(|file| root.join(file).is_file()).map(String::from).collect())
}

/// Names every file, because `cargo fmt` does not follow a module that is declared inside a macro.
fn rustfmt(arguments: &[&str]) -> Result<()> {
    let files = source_files("*.rs")?;
    process::run(
        Command::new("rustfmt").current_dir(paths::root()).args(["--edition", "2024"]).args(arguments).args(files),
    )
}

fn gdtoolkit(tool: &str, arguments: &[&str]) -> Result<()> {
    let scripts = source_files("*.gd")?;
    let program = find_tool(tool).context("gdtoolkit is not on PATH and could not be installed")?;
    process::run(Command::new(program).current_dir(paths::root()).args(arguments).args(scripts))
}

/// A gdtoolkit program on `PATH`, else in a virtual environment in the cache.
fn find_tool(tool: &str) -> Result<PathBuf> {
    let works =
        |program: &PathBuf| Command::new(program).arg("--version").output().is_ok_and(|output| output.status.success());
    if works(&tool.into()) {
        return Ok(tool.into());
    }
    let (python, bin) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let venv = paths::cache()?.join(format!("gdtoolkit-{GDTOOLKIT_VERSION}"));
    let lock = files::lock_file(&venv)?;
    lock.lock()?;
    let program = venv.join(bin).join(tool);
    if !works(&program) {
        process::run(Command::new(python).args(["-m", "venv", "--clear"]).arg(&venv))?;
        let package = format!("gdtoolkit=={GDTOOLKIT_VERSION}");
        process::run(Command::new(venv.join(bin).join("pip")).args(["install", "--quiet", &package]))?;
    }
    Ok(program)
}

/// Compiles the sample's and the addon's scripts with untyped declarations as errors.
fn static_types() -> Result<()> {
    let engine = Engine::find()?;
    build::editor_library()?;
    let project = Project::staged(&engine, paths::SAMPLE)?;
    project.override_settings(&[
        "debug/gdscript/warnings/enable=true",
        "debug/gdscript/warnings/untyped_declaration=2",
        // Godot spares addons by default.
        r#"debug/gdscript/warnings/directory_rules={"res://addons": 1}"#,
    ])?;
    let mut command = project.headless();
    command.arg("--script").arg(paths::root().join("rust/xtask/load_scripts.gd")).arg("--");
    // Scenes are loaded for the scripts built into them.
    let mut files = files::list(&project.folder)?;
    // A template is no script until the editor has filled in its base class.
    files.retain(|file| !file.iter().any(|folder| folder == "script_templates"));
    command.args(files.iter().filter(|file| matches!(files::extension(file), "gd" | "tscn")));
    // Depending on the order of loading, the engine keeps some scripts past its exit. If that is the
    // first problem, they have all compiled.
    let is_at_exit = |error: &anyhow::Error| {
        error.to_string().lines().next().is_some_and(|line| line.contains("ObjectDB instances leaked at exit"))
    };
    engine::run_quietly(command, LIMIT).or_else(|error| if is_at_exit(&error) { Ok(()) } else { Err(error) })
}
