//! Copying and locking that is safe beside a running engine or a second xtask.

use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

/// The files under `folder`, relative to it and sorted. Hidden files and folders are left out, but for `.gdignore`.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))? {
        let entry = entry?;
        let name = PathBuf::from(entry.file_name());
        if name.to_string_lossy().starts_with('.') && name != Path::new(".gdignore") {
            continue;
        }
        if entry.path().is_dir() {
            files.extend(list(&entry.path())?.iter().map(|file| name.join(file)));
        } else {
            files.push(name);
        }
    }
    files.sort();
    Ok(files)
}

/// Reads a file, naming it in the error.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Gives `path` these contents by renaming a new file over it, unless it has them already.
///
/// Writing in place would crash an engine that has the file mapped as a library.
pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    let folder = path.parent().context("a file needs a folder")?;
    fs::create_dir_all(folder)?;
    // `File::create` gives the usual permissions, where a temporary file's are private.
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    new.write_all(contents)?;
    if cfg!(windows) && path.exists() && fs::remove_file(path).is_err() {
        // Windows cannot replace a loaded library, but can move it aside.
        fs::rename(path, new.path().with_extension("old"))?;
    }
    new.persist(path).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(())
}

/// Makes `to` a copy of `from`, keeping what Godot generated beside the files that remain.
pub fn mirror(from: &Path, to: &Path) -> Result<()> {
    let wanted = list(from)?;
    fs::create_dir_all(to)?;
    for file in &wanted {
        write(&to.join(file), &read(&from.join(file))?)?;
    }
    for file in list(to)? {
        let generated = matches!(extension(&file), "uid" | "import");
        let owner = if generated { file.with_extension("") } else { file.clone() };
        if !wanted.contains(&file) && !wanted.contains(&owner) {
            fs::remove_file(to.join(file))?;
        }
    }
    Ok(())
}

/// A path's extension, or nothing.
pub fn extension(path: &Path) -> &str {
    path.extension().and_then(|text| text.to_str()).unwrap_or_default()
}

/// Opens the file beside `folder` on which processes lock it.
pub fn lock_file(folder: &Path) -> Result<File> {
    fs::create_dir_all(folder.parent().context("cannot lock the root")?)?;
    let path = folder.with_added_extension("lock");
    File::create(&path).with_context(|| format!("cannot create {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirror_drops_stale_files_and_keeps_generated_ones() -> Result<()> {
        let (from, to) = (tempfile::tempdir()?, tempfile::tempdir()?);
        write(&from.path().join("a/kept.gd"), b"new")?;
        for name in ["a/kept.gd", "a/kept.gd.uid", "gone.gd", "gone.gd.uid", ".godot/cache"] {
            write(&to.path().join(name), b"old")?;
        }
        mirror(from.path(), to.path())?;
        assert_eq!(list(to.path())?, ["a/kept.gd", "a/kept.gd.uid"].map(PathBuf::from));
        assert_eq!(read(&to.path().join("a/kept.gd"))?, b"new");
        assert!(to.path().join(".godot/cache").exists());
        Ok(())
    }

    #[test]
    fn an_open_file_keeps_its_contents_when_replaced() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("library");
        write(&path, b"old")?;
        let open = File::open(&path)?;
        write(&path, b"new")?;
        assert_eq!(std::io::read_to_string(open)?, "old");
        assert_eq!(read(&path)?, b"new");
        Ok(())
    }
}
