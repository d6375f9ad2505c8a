//! Runs `cargo test` and counts its results.

use super::Tally;
use crate::build;
use crate::process::Watched;
use anyhow::Result;
use std::time::Duration;

/// Includes compiling from cold.
const LIMIT: Duration = Duration::from_secs(1200);

pub(super) fn run(filter: &str, tally: &mut Tally) -> Result<()> {
    let mut command = build::cargo()?;
    command.args(["test", "--no-fail-fast", "-p", "wary-core", "-p", "xtask", "--", "--color=never", filter]);
    let failed_before = tally.failed.len();
    let result = Watched::start(command, LIMIT)?.finish(|line| {
        match line.strip_prefix("test ").and_then(|rest| rest.rsplit_once(" ... ")) {
            Some((name, "ok")) => tally.pass(name, ""),
            Some((name, "FAILED")) => tally.fail(name, ""),
            _ if is_routine(line) => {}
            _ => println!("{line}"),
        }
    });
    // A failing test explains cargo's exit code; a compile error or an abort has no test to count.
    if tally.failed.len() > failed_before { Ok(()) } else { result }
}

fn is_routine(line: &str) -> bool {
    let starts = ["running ", "test result: ok", "Running ", "Finished ", "Doc-tests "];
    line.is_empty() || starts.iter().any(|start| line.trim_start().starts_with(start))
}
