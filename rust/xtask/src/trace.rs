//! `cargo xtask trace`: records seeded runs, to show that a change leaves behaviour as it was.

use crate::engine::Engine;
use crate::process::Watched;
use crate::project::Project;
use crate::{build, files, paths};
use anyhow::{Result, ensure};
use std::path::Path;
use std::time::Duration;

const LIMIT: Duration = Duration::from_secs(600);

/// Each run's name, its project and the engine's arguments.
const RUNS: &[(&str, &str, &[&str])] = &[
    ("stealth", paths::SAMPLE, &["res://stealth/level.tscn", "--", "--autoplay"]),
    ("arena", paths::SAMPLE, &["res://arena/arena.tscn", "--", "--autoplay"]),
    ("top_down", paths::SAMPLE, &["res://top_down/autoplay/autoplay.tscn", "--", "--autoplay"]),
    ("side_on", paths::SAMPLE, &["res://side_on/autoplay/autoplay.tscn", "--", "--autoplay"]),
    ("party", paths::SAMPLE, &["res://party/autoplay/autoplay.tscn", "--", "--autoplay"]),
    ("crowd", paths::SAMPLE, &["res://crowd/crowd.tscn", "--quit-after", "600"]),
    ("soak", paths::TESTS, &["--script", "res://soak/player.gd", "--", "1", "1.5"]),
    ("levels_3d", paths::TESTS, &["--script", "res://untidy/run.gd", "--", "3d", "1-3"]),
    ("levels_top_down", paths::TESTS, &["--script", "res://untidy/run.gd", "--", "top_down", "1-3"]),
    ("levels_side_on", paths::TESTS, &["--script", "res://untidy/run.gd", "--", "side_on", "1-3"]),
];

/// Writes a trace of each run to `folder`.
pub fn record(folder: &Path) -> Result<()> {
    let engine = Engine::find()?;
    build::editor_library()?;
    std::thread::scope(|scope| {
        let sample = scope.spawn(|| record_project(&engine, paths::SAMPLE, folder));
        record_project(&engine, paths::TESTS, folder).and(sample.join().expect("recording does not panic"))
    })
}

fn record_project(engine: &Engine, project_name: &str, folder: &Path) -> Result<()> {
    let project = Project::staged(engine, project_name)?;
    project.override_settings(&[
        &format!("autoload/TraceRecorder={:?}", paths::root().join("rust/xtask/trace_recorder.gd")),
        // A map that is built on another thread arrives in a different tick each time.
        "navigation/world/map_use_async_iterations=false",
        "navigation/world/region_use_async_iterations=false",
    ])?;
    for (name, _, arguments) in RUNS.iter().filter(|run| run.1 == project_name) {
        let trace = std::path::absolute(folder.join(name))?;
        files::write(&trace, b"")?;
        let mut command = project.headless();
        command.env("WARY_TRACE", &trace).args(*arguments);
        Watched::start(command, LIMIT)?.finish(|_| {})?;
        ensure!(trace.metadata()?.len() > 0, "{name}: nothing was recorded");
    }
    Ok(())
}

/// Records the runs again, and fails at the first line of each that differs from the trace in `folder`.
pub fn compare(folder: &Path) -> Result<()> {
    let old_traces = RUNS.iter().map(|(name, ..)| files::read(&folder.join(name))).collect::<Result<Vec<_>>>()?;
    let new_folder = paths::target()?.join("xtask/traces");
    record(&new_folder)?;
    let mut differences = Vec::new();
    for ((name, ..), old) in RUNS.iter().zip(old_traces) {
        let (old, new) = (String::from_utf8(old)?, String::from_utf8(files::read(&new_folder.join(name))?)?);
        match first_difference(&old, &new) {
            Some((old, new)) => differences.push(format!("{name}\n  was: {old}\n  now: {new}")),
            None => println!("{name}: {} lines match", new.lines().count()),
        }
    }
    ensure!(differences.is_empty(), "the traces in {} differ\n{}", new_folder.display(), differences.join("\n"));
    Ok(())
}

fn first_difference<'a>(old: &'a str, new: &'a str) -> Option<(&'a str, &'a str)> {
    let lines = |trace: &'a str| trace.lines().chain(["(the end)"]);
    lines(old).zip(lines(new)).find(|(old, new)| old != new)
}

#[cfg(test)]
mod tests {
    use super::first_difference;

    #[test]
    fn a_changed_or_missing_line_is_a_difference() {
        assert_eq!(first_difference("a\nb\n", "a\nb\n"), None);
        assert_eq!(first_difference("a\nb\n", "a\nc\n"), Some(("b", "c")));
        assert_eq!(first_difference("a\nb\n", "a\n"), Some(("b", "(the end)")));
    }
}
