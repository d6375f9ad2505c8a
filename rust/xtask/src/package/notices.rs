//! The licences of the crates that are compiled into the libraries.

use crate::{build, files};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::PathBuf;
use std::process::Stdio;

const PREFACE: &str = "\
Wary's libraries contain the Rust crates below, unchanged, and Rust's standard library (MIT OR Apache-2.0,
https://www.rust-lang.org/policies/licenses). Each crate's source is at the address beside it. The terms of those
under MPL-2.0 are at https://mozilla.org/MPL/2.0/; they cover that crate's own files, and not your game.
Ship this file and LICENSE.txt with your game, or put their text in its credits.
";

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Crate>,
}

#[derive(Deserialize)]
struct Crate {
    name: String,
    version: String,
    license: Option<String>,
    repository: Option<String>,
    /// None for Wary's own crates.
    source: Option<String>,
    manifest_path: PathBuf,
}

/// A list of the crates, and then each distinct licence text that they come with.
pub(super) fn text() -> Result<String> {
    let mut text = format!("{PREFACE}\n");
    let mut holders = BTreeMap::<String, BTreeSet<String>>::new();
    for linked in linked_crates()? {
        let Crate { name, version, .. } = &linked;
        let license = linked.license.as_ref().with_context(|| format!("{name} names no licence"))?;
        let repository = linked.repository.as_ref().with_context(|| format!("{name} names no repository"))?;
        writeln!(text, "{name} {version}, {license}, {repository}")?;
        let terms = linked.terms()?;
        ensure!(
            !terms.is_empty() || license == "MPL-2.0" || license.contains("Apache-2.0"),
            "{name} has no licence file"
        );
        for terms in terms {
            holders.entry(terms).or_default().insert(name.clone());
        }
    }
    for (terms, names) in holders {
        write!(text, "\n{}\nFor {}:\n\n{terms}\n", "=".repeat(80), Vec::from_iter(names).join(", "))?;
    }
    Ok(text)
}

fn linked_crates() -> Result<Vec<Crate>> {
    // The metadata alone cannot tell the crates that only run while compiling.
    let tree = cargo("tree --package wary --all-features --target all --edges normal,no-proc-macro --prefix none")?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.split(' ').take(2).collect::<Vec<_>>().join(" ")).collect();
    let Metadata { mut packages } = serde_json::from_str(&cargo("metadata --format-version 1 --all-features")?)?;
    packages.retain(|it| it.source.is_some() && linked.contains(&format!("{} v{}", it.name, it.version)));
    Ok(packages)
}

fn cargo(arguments: &str) -> Result<String> {
    let output = build::cargo()?.args(arguments.split(' ')).arg("--quiet").stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "cargo {arguments} failed");
    Ok(String::from_utf8(output.stdout)?)
}

impl Crate {
    fn terms(&self) -> Result<Vec<String>> {
        let folder = self.manifest_path.parent().context("a manifest needs a folder")?;
        let mut found = files::list(folder)?;
        found.retain(|file| {
            let name = file.to_string_lossy().to_uppercase();
            ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| name.starts_with(start))
        });
        let read = |file| Ok(String::from_utf8_lossy(&files::read(&folder.join(file))?).trim_end().replace('\r', ""));
        found.iter().map(read).collect()
    }
}
