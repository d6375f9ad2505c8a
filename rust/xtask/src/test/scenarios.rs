//! Drives the runners in `tests/runner/` and reads their marks.

use super::Tally;
use super::discovery::{CONFIGURATIONS, Case, EDITOR};
use crate::engine::{self, Log};
use crate::files;
use crate::process::Watched;
use crate::project::Project;
use anyhow::Result;
use std::time::Duration;

/// For each test, by the wall clock.
const LIMIT: Duration = Duration::from_secs(60);
/// A file, because a command line on Windows is too short for every test's name.
const PLAN: &str = ".plan";

/// Runs the cases, in one engine for each configuration and another after each crash or hang.
pub(super) fn run(project: &Project, cases: &[Case], verbose: bool, tally: &mut Tally) -> Result<()> {
    for configuration in CONFIGURATIONS.iter().chain([EDITOR]) {
        let cases: Vec<&Case> = cases.iter().filter(|case| case.configuration == configuration).collect();
        project.override_settings(configuration.settings)?;
        let mut left = &cases[..];
        while !left.is_empty() {
            left = &left[run_engine(project, left, verbose, tally)?..];
        }
    }
    Ok(())
}

/// Runs cases until the engine ends, and returns how many it dealt with.
fn run_engine(project: &Project, cases: &[&Case], verbose: bool, tally: &mut Tally) -> Result<usize> {
    let plan: Vec<&str> = cases.iter().map(|case| case.test.as_str()).collect();
    files::write(&project.folder.join(PLAN), plan.join("\n").as_bytes())?;
    let is_editor = cases[0].configuration == EDITOR;
    let mut command = if is_editor { project.headless_editor()? } else { project.headless() };
    // In the editor, a plugin of the test project starts the runner.
    if !is_editor {
        command.args(["--script", "res://runner/runner.gd"]);
    }
    command.args(["--", PLAN]);
    let mut engine = Watched::start(command, LIMIT)?;

    let mut done = 0;
    let mut running: Option<Output> = None;
    let mut outside = Output::default();
    let ending = loop {
        let line = match engine.next_line() {
            Ok(Some(line)) => line,
            Ok(None) => break None,
            Err(error) => break Some(error.to_string()),
        };
        match (line.strip_prefix("@runner "), &mut running) {
            (Some("start"), _) => {
                running = Some(Output::default());
                engine.restart_clock();
            }
            (Some("end"), Some(output)) => {
                output.report(&cases[done].name(), verbose, tally);
                done += 1;
                running = None;
                engine.restart_clock();
            }
            (Some(failure), Some(output)) => output.failures.push(failure.to_owned()),
            // Within a test the runner judges logged messages, since some are expected.
            (_, Some(output)) => output.add(&line, engine::is_panic(&line)),
            (_, None) => outside.add(&line, engine::is_problem(&line)),
        }
    };

    let ending = ending.or_else(|| (done < cases.len()).then(|| "the engine quit early".to_owned()));
    if let Some(mut output) = running {
        output.failures.extend(ending);
        output.report(&cases[done].name(), verbose, tally);
        done += 1;
    } else {
        outside.failures.extend(ending);
    }
    if !outside.failures.is_empty() {
        let name = format!("engine start and exit [{}]", cases[0].configuration.name);
        outside.report(&name, verbose, tally);
    }
    if done == 0 {
        // An engine that reaches no test would do no better a second time.
        cases.iter().for_each(|case| tally.fail(&case.name(), "not run"));
        return Ok(cases.len());
    }
    Ok(done)
}

/// What the engine printed during one test, or outside all of them.
#[derive(Default)]
struct Output {
    failures: Vec<String>,
    log: Log,
}

impl Output {
    fn add(&mut self, line: &str, is_failure: bool) {
        self.log.push(line);
        if is_failure && self.failures.is_empty() {
            self.failures.push(line.to_owned());
        }
    }

    fn report(&self, name: &str, verbose: bool, tally: &mut Tally) {
        let log: String = self.log.to_string().lines().map(|line| format!("| {line}\n")).collect();
        if self.failures.is_empty() {
            tally.pass(name, if verbose { &log } else { "" });
        } else {
            tally.fail(name, &format!("{}\n{log}", self.failures.join("\n")));
        }
    }
}
