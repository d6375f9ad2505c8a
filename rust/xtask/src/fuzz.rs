//! `cargo xtask fuzz`: libFuzzer, on stable Rust.

use crate::{build, files, paths, process};
use anyhow::{Result, ensure};
use std::fs;

const READERS: [&str; 4] = ["ron", "save", "migration", "packet"];
const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";
const LIMITS: [&str; 4] = ["-max_total_time=600", "-timeout=20", "-rss_limit_mb=1024", "-print_final_stats=1"];

/// Fuzzes the reader of this name, or all of them. It stops at the first fault, and leaves the input in `target/fuzzing`.
pub fn run(wanted: &str) -> Result<()> {
    ensure!(wanted.is_empty() || READERS.contains(&wanted), "the readers are {}", READERS.join(", "));
    for reader in READERS.into_iter().filter(|reader| reader.contains(wanted)) {
        let corpus = paths::target()?.join("fuzzing").join(reader);
        fs::create_dir_all(&corpus)?;
        if reader == "ron" {
            for folder in [paths::ADDON, paths::SAMPLE, "rust/core/tests/fixtures"].map(|it| paths::root().join(it)) {
                for file in files::list(&folder)?.iter().filter(|file| files::extension(file) == "ron") {
                    fs::copy(folder.join(file), corpus.join(file.file_name().unwrap_or_default()))?;
                }
            }
        }
        let mut cargo = build::cargo()?;
        // Naming the target keeps the flags from build scripts.
        cargo.args(["run", "--package", "wary-fuzz", "--profile", "fuzz", "--target", "host-tuple", "--"]);
        cargo.arg(&corpus).arg(format!("-artifact_prefix={}-", corpus.display())).args(LIMITS);
        process::run(cargo.env("RUSTFLAGS", COVERAGE).env("WARY_READER", reader))?;
    }
    Ok(())
}
