//! Finds the scenarios by reading their source, so that one that does not compile still has tests to fail.

use super::Tally;
use crate::{files, paths};
use anyhow::{Context, Result, ensure};

const GODOT_PHYSICS: &str = r#"physics/3d/physics_engine="GodotPhysics3D""#;
const THREADED: &str = "physics/3d/run_on_separate_thread=true\nphysics/2d/run_on_separate_thread=true";

/// What a scenario may ask for. The first is the default.
pub const CONFIGURATIONS: &[Configuration] = &[
    Configuration { name: "jolt", settings: &[] },
    Configuration { name: "godot_physics", settings: &[GODOT_PHYSICS] },
    Configuration { name: "jolt_threaded", settings: &[THREADED] },
    Configuration { name: "godot_physics_threaded", settings: &[GODOT_PHYSICS, THREADED] },
    Configuration {
        name: "async_navigation",
        settings: &[
            "navigation/world/map_use_async_iterations=true",
            "navigation/world/region_use_async_iterations=true",
        ],
    },
    Configuration { name: "small_pixels", settings: &["wary/2d/pixels_per_meter=16.0"] },
    Configuration { name: "thin_walls", settings: &["wary/noise/wall_loss=0.25", "wary/noise/wall_mask=4"] },
];

/// What the tests in `tests/editor/` run under. Their names start with its own.
pub const EDITOR: &Configuration = &Configuration { name: "editor", settings: &[] };

/// Settings that the engine reads only when it starts.
#[derive(PartialEq)]
pub struct Configuration {
    /// What scenarios call it.
    pub name: &'static str,
    /// How it differs from `tests/project.godot`.
    pub settings: &'static [&'static str],
}

/// One test in one configuration.
pub struct Case {
    /// `<topic>::<method>`.
    pub test: String,
    /// The settings to run it under.
    pub configuration: &'static Configuration,
}

impl Case {
    /// The name that is printed and filtered on.
    pub fn name(&self) -> String {
        if [&CONFIGURATIONS[0], EDITOR].contains(&self.configuration) {
            return self.test.clone();
        }
        format!("{} [{}]", self.test, self.configuration.name)
    }
}

/// The cases that match `filter`. A matching file that yields none is a failure.
pub(super) fn find(filter: &str, tally: &mut Tally) -> Result<Vec<Case>> {
    let folder = paths::root().join(paths::TESTS);
    let mut cases = Vec::new();
    for file in files::list(&folder)? {
        let name = file.to_string_lossy().replace('\\', "/");
        let test = name.strip_prefix("scenarios/").or(is_in_editor(&name).then_some(&name));
        let Some(topic) = test.and_then(|test| test.strip_suffix("_test.gd")) else {
            continue;
        };
        let source = String::from_utf8(files::read(&folder.join(&file))?)?;
        match parse(topic, &source) {
            Ok(found) => cases.extend(found.into_iter().filter(|case| case.name().contains(filter))),
            Err(error) if topic.contains(filter) || filter.starts_with(&format!("{topic}::")) => {
                tally.fail(topic, &error.to_string());
            }
            Err(_) => {}
        }
    }
    Ok(cases)
}

fn is_in_editor(topic: &str) -> bool {
    topic.split_once('/').is_some_and(|(folder, _)| folder == EDITOR.name)
}

fn parse(topic: &str, source: &str) -> Result<Vec<Case>> {
    let configurations = if is_in_editor(topic) { vec![EDITOR] } else { configurations(source)? };
    let cases: Vec<Case> = source
        .lines()
        .filter_map(|line| Some(line.strip_prefix("func test_")?.split_once('(')?.0))
        .flat_map(|name| {
            let test = format!("{topic}::test_{}", name.trim());
            configurations.iter().map(move |&configuration| Case { test: test.clone(), configuration })
        })
        .collect();
    ensure!(!cases.is_empty(), "the file has no test_ method");
    Ok(cases)
}

fn configurations(source: &str) -> Result<Vec<&'static Configuration>> {
    let Some((_, declaration)) = source.split_once("\nconst CONFIGURATIONS") else {
        return Ok(vec![&CONFIGURATIONS[0]]);
    };
    let list = declaration
        .split_once('=')
        .and_then(|(_, value)| value.trim_start().strip_prefix('[')?.split_once(']'))
        .map_or("", |(list, _)| list);
    let names: Vec<&str> = list.split('"').skip(1).step_by(2).collect();
    ensure!(!names.is_empty(), "CONFIGURATIONS must be a literal list of one or more names");
    let known = |name| CONFIGURATIONS.iter().find(|configuration| configuration.name == name);
    names.into_iter().map(|name| known(name).with_context(|| format!("unknown configuration {name:?}"))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(source: &str) -> Result<Vec<String>> {
        Ok(parse("sight", source)?.iter().map(Case::name).collect())
    }

    #[test]
    fn each_test_runs_once_in_each_configuration() -> Result<()> {
        let tests = "\nfunc test_a():\n\tpass\n# func test_b():\nfunc helper():\n";
        assert_eq!(names(tests)?, ["sight::test_a"]);
        let list = "\nconst CONFIGURATIONS: Array[String] = [\n\t\"jolt\",\n\t\"godot_physics\"\n]";
        assert_eq!(names(&format!("{list}{tests}"))?, ["sight::test_a", "sight::test_a [godot_physics]"]);
        Ok(())
    }

    #[test]
    fn a_file_that_would_run_nothing_is_an_error() {
        for (source, reason) in [
            ("func helper():", "no test_"),
            ("\nconst CONFIGURATIONS := []\nfunc test_a():", "one or more"),
            ("\nconst CONFIGURATIONS := [\"bullet\"]\nfunc test_a():", "\"bullet\""),
        ] {
            assert!(names(source).unwrap_err().to_string().contains(reason), "{source}");
        }
    }
}
