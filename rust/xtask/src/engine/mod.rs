//! Finding a Godot, and judging its runs by their logs.

mod official;

use crate::process::{self, Watched};
use crate::{files, paths};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

const MINIMUM_VERSION: (u32, u32) = (4, 6);

/// A Godot editor binary that is new enough.
pub struct Engine(PathBuf);

impl Engine {
    /// `GODOT4_BIN`, else a Godot on `PATH`, else one fetched to the cache.
    pub fn find() -> Result<Self> {
        if let Some(path) = paths::from_env("GODOT4_BIN") {
            return Self::checked(path).context("GODOT4_BIN is not a usable engine");
        }
        ["godot", "godot4"]
            .into_iter()
            .find_map(|name| Self::checked(name.into()).ok())
            .map_or_else(|| Self::checked(fetch()?), Ok)
            .context("no Godot 4.6+ is on PATH and none could be fetched; set GODOT4_BIN to one")
    }

    /// A command that starts the engine.
    pub fn command(&self) -> Command {
        let mut command = command(&self.0);
        // Projects run as copies, and some tests read the manual.
        command.env("WARY_CHECKOUT", paths::root());
        command
    }

    /// The Linux template of this `kind`, "release" or "debug": from `GODOT4_TEMPLATES`, else from Debian's packages.
    pub fn template(&self, kind: &str) -> Result<PathBuf> {
        let template = match paths::from_env("GODOT4_TEMPLATES") {
            Some(folder) => folder.join(format!("linux_{kind}.{}", architecture())),
            None => self.0.with_file_name(format!("godot-template-{kind}")),
        };
        ensure!(
            template.is_file(),
            "{} is missing: set GODOT4_TEMPLATES to the folder of this engine's export templates",
            template.display()
        );
        Ok(std::path::absolute(template)?)
    }

    fn checked(path: PathBuf) -> Result<Self> {
        let engine = Self(path);
        let mut command = engine.command();
        command.args(["--headless", "--version"]);
        check_version(&process::output(command, Duration::from_secs(60))?)?;
        Ok(engine)
    }
}

/// Godot's name for this machine's processor.
pub fn architecture() -> String {
    std::env::consts::ARCH.replace("aarch64", "arm64")
}

/// A command that starts an editor or an exported game.
pub fn command(binary: &Path) -> Command {
    let mut command = Command::new(binary);
    // Containers run as root, and the warning about it would fail every run.
    command.env("GODOT_SILENCE_ROOT_WARNING", "1");
    command
}

fn check_version(output: &str) -> Result<()> {
    let version = output.lines().find_map(|line| {
        let mut numbers = line.split('.').map(str::parse::<u32>);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
    });
    let (major, minor) = MINIMUM_VERSION;
    ensure!(
        version >= Some(MINIMUM_VERSION),
        "Wary needs Godot {major}.{minor} or later, but --version printed {:?}",
        output.trim()
    );
    Ok(())
}

fn fetch() -> Result<PathBuf> {
    let folder = paths::cache()?.join("godot");
    let lock = files::lock_file(&folder)?;
    lock.lock()?;
    let system = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    if !system.lines().any(|line| line == "ID=debian") {
        return official::fetch(&folder);
    }
    let folder = folder.join("debian");
    let script = paths::root().join("rust/xtask/debian-godot.sh");
    process::run(Command::new("bash").arg(script).arg(&folder))?;
    Ok(folder.join("bin/godot"))
}

/// Whether a line of output reports a Rust panic.
pub fn is_panic(line: &str) -> bool {
    line.contains("panicked at") || line.contains("[panic")
}

/// Whether a line of output reports an error, a warning, a leak or a panic.
pub fn is_problem(line: &str) -> bool {
    // Jolt says this when a busy machine runs ticks faster than its workers tidy up. It then goes on.
    const HARMLESS: &str = "Jolt Physics job system exceeded the maximum number of jobs";
    // Xvfb has no V-Sync to set.
    const NO_VSYNC: &str = "Could not set V-Sync mode";
    // Linux release templates lose track of the engine's own connections, in any project with a container or an RPC
    // (godotengine/godot#95512). Only there has a callable no name, so a debug export is excused nothing.
    const NAMELESS: [&str; 2] = ["callable: ''.", "given callable '' in that object."];
    if NAMELESS.iter().any(|end| line.ends_with(end)) {
        return false;
    }
    let is_marked = ["ERROR:", "WARNING:", "Leaked instance"].iter().any(|mark| line.contains(mark));
    is_panic(line) || (is_marked && !line.contains(HARMLESS) && !line.contains(NO_VSYNC))
}

/// Runs the engine, handing over its output. Script errors leave its exit code at 0, so any logged
/// problem is a failure too.
pub fn run(command: Command, limit: Duration, mut on_line: impl FnMut(&str)) -> Result<()> {
    let mut problem = None;
    let mut engine = Watched::start(command, limit)?;
    let ending = loop {
        let line = match engine.next_line() {
            Ok(Some(line)) => line,
            ending => break ending,
        };
        on_line(&line);
        if problem.is_none() && is_problem(&line) {
            // A script that stopped at an error never reaches its `quit()`.
            engine.end_within(Duration::from_secs(10));
            problem = Some(line);
        }
    };
    match problem {
        Some(line) => bail!("the engine logged a problem: {line}"),
        None => ending.map(drop),
    }
}

/// Like [`run`], but the output appears only in the error.
pub fn run_quietly(command: Command, limit: Duration) -> Result<()> {
    let mut log = Log::default();
    run(command, limit, |line| log.push(line)).map_err(|error| anyhow!("{error}\n{log}"))
}

/// Output kept for a failure's report. An error on every tick would bury the first, so only both ends are kept.
#[derive(Default)]
pub struct Log {
    lines: Vec<String>,
    omitted: usize,
}

impl Log {
    const HEAD: usize = 70;
    const TAIL: usize = 30;

    /// Adds a line.
    pub fn push(&mut self, line: &str) {
        if !line.is_empty() {
            self.lines.push(line.to_owned());
        }
        if self.lines.len() > Self::HEAD + Self::TAIL {
            self.lines.remove(Self::HEAD);
            self.omitted += 1;
        }
    }
}

impl std::fmt::Display for Log {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        for (index, line) in self.lines.iter().enumerate() {
            if index == Self::HEAD && self.omitted > 0 {
                writeln!(f, "({} more lines)", self.omitted)?;
            }
            writeln!(f, "{line}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_godot_4_6_and_later_will_do() {
        for good in ["4.6.3.stable.official.abc", "a notice\n4.10.dev1", "5.0.stable"] {
            assert!(check_version(good).is_ok(), "{good}");
        }
        for bad in ["4.5.1.stable", "3.6.stable", "", "usage: other"] {
            assert!(check_version(bad).unwrap_err().to_string().contains("needs Godot 4.6"));
        }
    }
}
