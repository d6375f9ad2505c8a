//! Downloads Godot's official release and verifies it.

use crate::{files, process};
use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};
use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

const RELEASES: &str = "https://github.com/godotengine/godot/releases/download";
const VERSION: &str = "4.6.3-stable";
const SUMS: &str = "SHA512-SUMS.txt";

/// The editor for this platform, downloaded into `cache` unless it is there.
pub fn fetch(cache: &Path) -> Result<PathBuf> {
    let name = |suffix: &str| format!("Godot_v{VERSION}_{suffix}");
    let linux = |platform| (name(platform), name(platform));
    // Only the console binary writes to a pipe.
    let windows = |platform| (name(&format!("{platform}.exe")), name(&format!("{platform}_console.exe")));
    let (archive, binary) = match (OS, ARCH) {
        ("linux", "x86_64") => linux("linux.x86_64"),
        ("linux", "aarch64") => linux("linux.arm64"),
        ("windows", "x86_64") => windows("win64"),
        ("windows", "aarch64") => windows("windows_arm64"),
        ("macos", _) => (name("macos.universal"), "Godot.app/Contents/MacOS/Godot".into()),
        _ => bail!("Godot has no official release for {OS} on {ARCH}"),
    };
    let folder = cache.join(VERSION);
    install(&format!("{RELEASES}/{VERSION}"), &format!("{archive}.zip"), &folder)?;
    Ok(folder.join(binary))
}

/// Unpacks `archive` as `folder`, which appears only once it is verified and whole.
fn install(release: &str, archive: &str, folder: &Path) -> Result<()> {
    if folder.exists() {
        return Ok(());
    }
    let parent = folder.parent().context("the cache needs a folder")?;
    fs::create_dir_all(parent)?;
    let work = tempfile::tempdir_in(parent)?;

    let sums = String::from_utf8(files::read(&download(release, SUMS, work.path())?)?)?;
    let expected = sums
        .lines()
        .filter_map(|line| line.split_once(' '))
        .find_map(|(sum, name)| (name.trim_start_matches([' ', '*']) == archive).then_some(sum))
        .with_context(|| format!("{SUMS} does not list {archive}"))?;
    let zip = download(release, archive, work.path())?;
    let actual = format!("{:x}", Sha512::digest(files::read(&zip)?));
    ensure!(actual == expected, "{archive} has the wrong checksum: {actual}, not {expected}");

    let unpacked = work.path().join("unpacked");
    zip::ZipArchive::new(File::open(zip)?)?.extract(&unpacked)?;
    Ok(fs::rename(unpacked, folder)?)
}

fn download(release: &str, name: &str, folder: &Path) -> Result<PathBuf> {
    let (url, path) = (format!("{release}/{name}"), folder.join(name));
    eprintln!("Downloading {url}");
    let mut curl = Command::new("curl");
    curl.args(["--fail", "--location", "--silent", "--show-error", "--retry", "3"])
        .args(["--connect-timeout", "30", "--speed-time", "60", "--noproxy", "127.0.0.1"])
        .args([&url, "--output"])
        .arg(&path);
    process::output(curl, std::time::Duration::from_secs(3600)).with_context(|| format!("cannot download {url}"))?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{BufRead, BufReader, Cursor, Write};
    use std::net::TcpListener;

    /// Serves these files on a loopback port until the tests end, and returns the address.
    fn serve(files: Vec<(&'static str, Vec<u8>)>) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: String = lines.take_while(|line| !line.is_empty()).collect();
                let (status, body) = files
                    .iter()
                    .find(|(name, _)| request.starts_with(&format!("GET /{name} ")))
                    .map_or(("404 Not Found", &[][..]), |(_, body)| ("200 OK", body));
                write!(stream, "HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
                stream.write_all(body).unwrap();
            }
        });
        address
    }

    fn archive(contents: &[u8]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let options = zip::write::SimpleFileOptions::default().unix_permissions(0o755);
        zip.start_file("godot", options).unwrap();
        zip.write_all(contents).unwrap();
        zip.finish().unwrap().into_inner()
    }

    fn sums(zip: &[u8]) -> (&'static str, Vec<u8>) {
        (SUMS, format!("00  mono_godot.zip\n{:x}  godot.zip\n", Sha512::digest(zip)).into())
    }

    fn assert_refused(files: Vec<(&'static str, Vec<u8>)>, reason: &str) {
        let cache = tempfile::tempdir().unwrap();
        let error = install(&serve(files), "godot.zip", &cache.path().join("engine")).unwrap_err();
        assert!(error.to_string().contains(reason), "{error:#}");
        assert_eq!(fs::read_dir(&cache).unwrap().count(), 0, "nothing may be left in the cache");
    }

    #[test]
    fn a_verified_download_is_unpacked_and_not_fetched_again() -> Result<()> {
        let cache = tempfile::tempdir()?;
        let (folder, zip) = (cache.path().join("engine"), archive(b"engine"));
        install(&serve(vec![sums(&zip), ("godot.zip", zip)]), "godot.zip", &folder)?;
        install(&serve(vec![]), "godot.zip", &folder)?;
        assert_eq!(files::read(&folder.join("godot"))?, b"engine");
        #[cfg(unix)]
        assert_ne!(std::os::unix::fs::MetadataExt::mode(&folder.join("godot").metadata()?) & 0o100, 0);
        Ok(())
    }

    #[test]
    fn a_download_with_the_wrong_checksum_is_refused() {
        assert_refused(vec![sums(&archive(b"engine")), ("godot.zip", archive(b"other"))], "wrong checksum");
    }

    #[test]
    fn a_download_with_no_checksum_is_refused() {
        let zip = ("godot.zip", archive(b"engine"));
        assert_refused(vec![zip.clone()], SUMS);
        assert_refused(vec![(SUMS, vec![]), zip], "does not list");
    }

    #[test]
    fn a_missing_download_is_reported() {
        assert_refused(vec![sums(b"")], "cannot download");
    }
}
