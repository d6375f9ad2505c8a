//! Unzips the package into a new project outside the checkout, and runs a guard there.

use super::export;
use crate::engine::{self, Engine};
use crate::project::Project;
use crate::{build, files, package, paths};
use anyhow::{Result, ensure};
use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

const GAME: &str = "rust/xtask/new-game";
const LIMIT: Duration = Duration::from_secs(120);

pub(super) fn run(engine: &Engine) -> Result<()> {
    build::game_library()?;
    let (dist, game) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let mut zip = zip::ZipArchive::new(File::open(package::write(dist.path())?)?)?;
    ensure!(zip.file_names().all(|name| name.starts_with("addons/wary/")), "a file is outside addons/wary");
    files::mirror(&paths::root().join(GAME), game.path())?;
    zip.extract(game.path())?;
    check_contents(&game.path().join(paths::ADDON))?;

    let project = Project::opened(engine, game.path())?;
    let picture = game.path().join(paths::ADDON).join("docs/images/sample.png");
    ensure!(picture.is_file(), "the manual has no pictures");
    ensure!(!picture.with_added_extension("import").exists(), "the manual's pictures are imported into the game");
    engine::run_quietly(export::without_tools(project.headless()), LIMIT)?;
    if export::IS_POSSIBLE {
        export::play(engine, &project, "release", export::DEFAULT, &["--headless"])
    } else {
        Ok(())
    }
}

fn check_contents(addon: &Path) -> Result<()> {
    for (file, words) in [
        ("LICENSE.txt", "MIT License"),
        ("THIRD_PARTY.txt", "\ngodot-core 0."),
        ("THIRD_PARTY.txt", "For slotmap:"),
        ("README.md", "(docs/first-guard.md)"),
        ("README.md", "(LICENSE.txt)"),
        ("CHANGELOG.md", "### Upgrading"),
        ("docs/first-guard.md", "WaryAgent3D"),
    ] {
        ensure!(fs::read_to_string(addon.join(file))?.contains(words), "{file} lacks {words:?}");
    }
    for library in files::list(&addon.join("bin"))? {
        let bytes = files::read(&addon.join("bin").join(&library))?;
        ensure!(!bytes.windows(8).any(|it| it == b".symtab\0"), "{} is not stripped", library.display());
    }
    Ok(())
}
