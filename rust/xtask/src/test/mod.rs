//! `cargo xtask test`: the Rust tests, the engine scenarios, an export and the sample.

mod discovery;
mod export;
mod resave;
mod rust;
mod scenarios;

use crate::engine::{self, Engine};
use crate::project::Project;
use crate::{build, demo, paths};
use anyhow::Result;
use std::process::ExitCode;

const EXPORT_TEST: &str = "exported_game";
const RESAVE_TEST: &str = "saved_scenes";
const SAMPLE_TEST: &str = "sample";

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
    let [with_export, with_resave, with_sample] = [EXPORT_TEST, RESAVE_TEST, SAMPLE_TEST].map(|it| it.contains(filter));
    if cases.is_empty() && !with_export && !with_resave && !with_sample {
        return Ok(());
    }
    let engine = Engine::find()?;
    build::editor_library()?;
    if !cases.is_empty() {
        scenarios::run(&Project::staged(&engine, paths::TESTS)?, &cases, !filter.is_empty(), tally)?;
    }
    if with_export {
        tally.judge(EXPORT_TEST, export::run(&engine));
    }
    if with_resave {
        tally.judge(RESAVE_TEST, resave::run(&engine));
    }
    if with_sample {
        let played = Project::staged(&engine, paths::SAMPLE)
            .and_then(|sample| engine::run_quietly(demo::autoplay(&sample), demo::AUTOPLAY_LIMIT));
        tally.judge(SAMPLE_TEST, played);
    }
    Ok(())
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
