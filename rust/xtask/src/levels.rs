//! `cargo xtask levels`: errands in generated, untidy levels.

use crate::engine::{self, Engine};
use crate::process::Watched;
use crate::project::Project;
use crate::{build, paths};
use anyhow::{Context, Result, ensure};
use std::num::NonZeroU32;
use std::time::Duration;

const LIMIT_FOR_A_SEED: Duration = Duration::from_secs(120);

/// A kind of level, under one physics engine.
struct Suite {
    name: &'static str,
    site: &'static str,
    settings: &'static [&'static str],
}

const SUITES: [Suite; 4] = [
    Suite { name: "jolt", site: "3d", settings: &[] },
    Suite { name: "godot_physics", site: "3d", settings: &[r#"physics/3d/physics_engine="GodotPhysics3D""#] },
    Suite { name: "top_down", site: "top_down", settings: &[] },
    Suite { name: "side_on", site: "side_on", settings: &[] },
];

/// Runs the seeds from 1 to `count` in every suite.
pub fn run(count: &str) -> Result<()> {
    let count: NonZeroU32 =
        count.parse().with_context(|| format!("the count must be a whole number above 0, not {count:?}"))?;
    play(&SUITES, &[&format!("1-{count}")], LIMIT_FOR_A_SEED * count.get())
}

/// Runs one suite, given `FIRST-LAST` or `SEED [ERRAND [trace]]`.
pub fn replay(name: &str, arguments: &[&str]) -> Result<()> {
    let suite = SUITES.iter().find(|suite| suite.name == name).with_context(|| {
        format!("the suite must be one of {}, not {name:?}", SUITES.map(|suite| suite.name).join(", "))
    })?;
    play(std::slice::from_ref(suite), arguments, LIMIT_FOR_A_SEED * 100)
}

fn play(suites: &[Suite], arguments: &[&str], limit: Duration) -> Result<()> {
    let engine = Engine::find()?;
    build::editor_library()?;
    let project = Project::staged(&engine, paths::TESTS)?;
    let (mut totals, mut failed) = (Vec::new(), Vec::new());
    for suite in suites {
        println!("== {}", suite.name);
        project.override_settings(suite.settings)?;
        let mut command = project.headless();
        command.args(["--script", "res://untidy/run.gd", "--", suite.site]).args(arguments);
        let mut is_broken = false;
        let result = Watched::start(command, limit)?.finish(|line| {
            is_broken |= engine::is_panic(line) || line.contains("ERROR:");
            match line.strip_prefix("Total, ") {
                Some(total) => totals.push(format!("{}, {total}", suite.name)),
                None => println!("{line}"),
            }
        });
        match result {
            Err(error) => failed.push(format!("{}: {error}", suite.name)),
            Ok(()) if is_broken => failed.push(format!("{}: a panic or an error", suite.name)),
            Ok(()) => {}
        }
    }
    println!("\n{}", totals.join("\n"));
    ensure!(failed.is_empty(), "99 % must arrive, and no body may be inside a solid\n{}", failed.join("\n"));
    Ok(())
}
