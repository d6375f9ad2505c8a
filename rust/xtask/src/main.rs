//! Builds, tests and runs Wary.

mod bench;
mod build;
mod demo;
mod editor;
mod engine;
mod files;
mod fuzz;
mod levels;
mod light;
mod lint;
mod package;
mod paths;
mod process;
mod project;
mod soak;
mod structure;
mod test;
mod trace;

use std::process::ExitCode;

const USAGE: &str = "\
usage: cargo xtask COMMAND

  demo            play the sample; with no display, watch a scripted intruder
  test [FILTER]   run the Rust tests and the engine scenarios
  build           complete addons/wary, for the editor and for exported games
  package         build, and zip the addon as dist/wary-VERSION.zip
  editor          open the sample in the editor
  lint            check formatting, lints, module structure and static types
  format          format the Rust and the GDScript
  light           compare light levels with a rendered picture; needs a display
  soak [SEED]     play an hour of random misuse with 200 agents
  levels [COUNT]  run errands in COUNT generated levels of each kind; in place of
                  COUNT, SUITE SEED [ERRAND [trace]] replays a level or an errand
  trace record FOLDER, trace compare FOLDER
                  record seeded runs, or check that they still play the same
  fuzz [READER]   fuzz the ron, save and packet readers for ten minutes each
  bench [FILTER]  time Wary against hand-written GDScript; add --limboai FOLDER
                  for LimboAI too, given its addons/limboai folder";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let filter = arguments.get(1).copied().unwrap_or_default();
    let result = match arguments[..] {
        ["test"] | ["test", _] => return test::run(filter),
        ["bench"] | ["bench", _] => bench::run(filter, None),
        ["bench", "--limboai", folder] => bench::run("", Some(folder.as_ref())),
        ["bench", _, "--limboai", folder] => bench::run(filter, Some(folder.as_ref())),
        ["fuzz"] | ["fuzz", _] => fuzz::run(filter),
        ["soak"] => soak::run("1"),
        ["soak", seed] => soak::run(seed),
        ["levels"] => levels::run("100"),
        ["levels", count] => levels::run(count),
        ["levels", suite, ref rest @ ..] => levels::replay(suite, rest),
        ["trace", "record", folder] => trace::record(folder.as_ref()),
        ["trace", "compare", folder] => trace::compare(folder.as_ref()),
        ["demo"] => demo::run(),
        ["build"] => build::run(),
        ["package"] => package::run(),
        ["editor"] => editor::run(),
        ["light"] => light::run(),
        ["lint"] => lint::run(),
        ["format"] => lint::format(),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => Err(anyhow::anyhow!("unknown arguments\n{USAGE}")),
    };
    if let Err(error) = result {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
