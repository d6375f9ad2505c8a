//! `cargo xtask test`: the Rust tests, the engine scenarios, the sample, the package and exports.

mod discovery;
mod export;
mod package;
mod resave;
mod rust;
mod scenarios;

use crate::engine::{self, Engine};
use crate::project::Project;
use crate::{build, demo, paths};
use anyhow::Result;
use std::process::ExitCode;

type Check = fn(&Engine) -> Result<()>;

/// The tests that each run a whole project.
const PROJECT_TESTS: &[(&str, Check)] = &[
    ("saved_scenes", resave::run),
    ("sample", sample),
    ("package", package::run),
    ("exported_sample", export::sample),
    ("exported_server", export::server),
    ("exported_debug_server", export::debug_server),
];

/// Runs the tests whose names contain `filter`. Whatever goes wrong, the totals are the last line.
pub fn run(filter: &str) -> ExitCode {
    let mut tally = Tally::default();
    if !build::skipped()
        && let Err(error) = rust::run(filter, &mut tally)
    {
        tally.fail("Rust tests", &format!("{error:#}"));
    }
    if let Err(error) = run_in_engine(filter, &mut tally) {
        tally.fail("engine set-up", &format!("{error:#}"));
    }
    if tally.passed == 0 && tally.failed.is_empty() {
        tally.fail("filter", &format!("no test matches {filter:?}"));
    }
    println!();
    for name in &tally.failed {
        println!("failed: {name}");
    }
    println!("{} passed, {} failed", tally.passed, tally.failed.len());
    ExitCode::from(u8::from(!tally.failed.is_empty()))
}

fn run_in_engine(filter: &str, tally: &mut Tally) -> Result<()> {
    let cases = discovery::find(filter, tally)?;
    let is_wanted = |name: &str| name.contains(filter) && (export::IS_POSSIBLE || !name.starts_with("exported_"));
    let projects: Vec<_> = PROJECT_TESTS.iter().filter(|(name, _)| is_wanted(name)).collect();
    if cases.is_empty() && projects.is_empty() {
        return Ok(());
    }
    let engine = Engine::find()?;
    build::editor_library()?;
    if !cases.is_empty() {
        scenarios::run(&Project::staged(&engine, paths::TESTS)?, &cases, !filter.is_empty(), tally)?;
    }
    for (name, check) in projects {
        tally.judge(name, check(&engine));
    }
    Ok(())
}

fn sample(engine: &Engine) -> Result<()> {
    let sample = Project::staged(engine, paths::SAMPLE)?;
    engine::run_quietly(demo::autoplay(&sample), demo::AUTOPLAY_LIMIT)
}

/// The results so far, printed as they arrive.
#[derive(Default)]
struct Tally {
    passed: usize,
    failed: Vec<String>,
}

impl Tally {
    fn judge(&mut self, name: &str, result: Result<()>) {
        match result {
            Ok(()) => self.pass(name, ""),
            Err(error) => self.fail(name, &format!("{error:#}")),
        }
    }

    fn pass(&mut self, name: &str, details: &str) {
        self.passed += 1;
        print_result("ok  ", name, details);
    }

    fn fail(&mut self, name: &str, details: &str) {
        self.failed.push(name.to_owned());
        print_result("FAIL", name, details);
    }
}

fn print_result(verdict: &str, name: &str, details: &str) {
    println!("{verdict} {name}");
    for line in details.lines() {
        println!("       {line}");
    }
}
