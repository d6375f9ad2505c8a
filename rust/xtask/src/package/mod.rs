//! `cargo xtask package`: the zip that users install.

mod notices;

use crate::{build, files, paths};
use anyhow::Result;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Builds the libraries and writes the package to `dist/`.
pub fn run() -> Result<()> {
    build::both_libraries()?;
    println!("{} is ready", write(&paths::root().join("dist"))?.display());
    Ok(())
}

/// Zips the addon, with the manual and the libraries of every platform that it holds, into `folder`.
pub fn write(folder: &Path) -> Result<PathBuf> {
    let addon = paths::root().join(paths::ADDON);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &Path, contents: &[u8]| -> Result<()> {
        zip.start_file_from_path(Path::new(paths::ADDON).join(name), SimpleFileOptions::default())?;
        Ok(zip.write_all(contents)?)
    };
    for file in files::list(&addon)? {
        add(&file, &files::read(&addon.join(&file))?)?;
    }
    let manual = paths::root().join("docs");
    for file in files::list(&manual)? {
        add(&Path::new("docs").join(&file), &files::read(&manual.join(&file))?)?;
    }
    // Or Godot would import the pictures, and export them with the game.
    add("docs/.gdignore".as_ref(), b"")?;
    let readme = String::from_utf8(files::read(&paths::root().join("README.md"))?)?;
    add("README.md".as_ref(), readme.replace("(LICENSE)", "(LICENSE.txt)").as_bytes())?;
    add("CHANGELOG.md".as_ref(), &files::read(&paths::root().join("CHANGELOG.md"))?)?;
    add("LICENSE.txt".as_ref(), &files::read(&paths::root().join("LICENSE"))?)?;
    add("THIRD_PARTY.txt".as_ref(), notices::text()?.as_bytes())?;

    let path = folder.join(concat!("wary-", env!("CARGO_PKG_VERSION"), ".zip"));
    files::write(&path, &zip.finish()?.into_inner())?;
    Ok(path)
}
