//! Searches the text of the project's scripts and scenes, for what the game may do once it runs.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use godot::classes::{DirAccess, Engine, FileAccess};
use godot::prelude::*;

use crate::engine;
use crate::support::addon;

const SCRIPTS: [&str; 2] = [".gd", ".cs"];
/// Folders deeper than this are left out, in case a link leads back up.
const MAX_DEPTH: usize = 16;
/// The start of a name that a script builds counts only if it is this long.
const MIN_PREFIX: usize = 3;
const TARGET_CLASSES: [&str; 2] = ["WaryTarget3D", "WaryTarget2D"];

/// What one file has in it.
#[derive(Default)]
struct Mentions {
    /// The file's time and size when it was read.
    stamp: (u64, i64),
    /// A script's strings that could be a key's name, and those that could be the start of one.
    names: BTreeSet<String>,
    prefixes: BTreeSet<String>,
    classes: Vec<&'static str>,
}

/// The files that have some extensions, by path.
#[derive(Default)]
struct Index {
    /// The frame in which they were last listed.
    frame: Option<u64>,
    files: BTreeMap<String, Mentions>,
}

thread_local! {
    static SCRIPT_INDEX: RefCell<Index> = RefCell::default();
    static SCENE_INDEX: RefCell<Index> = RefCell::default();
}

/// Whether any script has a string that may be this key's name, other than where it builds a tree.
pub(super) fn mentions_key(name: &str) -> bool {
    let has_it = |it: &Mentions| it.names.contains(name) || it.prefixes.iter().any(|prefix| name.starts_with(prefix));
    SCRIPT_INDEX.with_borrow_mut(|index| index.any(&SCRIPTS, has_it))
}

/// Whether any script or text scene names `WaryTarget3D` or `WaryTarget2D`, whichever this is.
pub(super) fn mentions_class(class: &str) -> bool {
    let has_it = |it: &Mentions| it.classes.contains(&class);
    SCRIPT_INDEX.with_borrow_mut(|index| index.any(&SCRIPTS, has_it))
        || SCENE_INDEX.with_borrow_mut(|index| index.any(&[".tscn"], has_it))
}

impl Index {
    /// The editor looks for changed files once a frame. A game reads them once.
    fn any(&mut self, extensions: &[&str], test: impl FnMut(&Mentions) -> bool) -> bool {
        let frame = if engine::is_editor() { Engine::singleton().get_process_frames() } else { 0 };
        if self.frame.replace(frame) != Some(frame) {
            let mut old = std::mem::take(&mut self.files);
            for path in list_files(extensions) {
                let stamp = (FileAccess::get_modified_time(&path), FileAccess::get_size(&path));
                let known = old.remove(&path).filter(|it| it.stamp == stamp);
                let mentions = known.unwrap_or_else(|| Mentions { stamp, ..Mentions::read(&path) });
                self.files.insert(path, mentions);
            }
        }
        self.files.values().any(test)
    }
}

/// Leaves out the addon, and the folders that the editor ignores.
fn list_files(extensions: &[&str]) -> Vec<String> {
    let (mut files, mut folders) = (Vec::new(), vec![(GString::from("res://"), 0)]);
    while let Some((path, depth)) = folders.pop() {
        let Some(mut folder) = DirAccess::open(&path) else { continue };
        if depth > 0 && (folder.file_exists(".gdignore") || folder.file_exists(addon::MANIFEST)) {
            continue;
        }
        let own = folder.get_files().to_vec().into_iter().map(|file| path.path_join(&file).to_string());
        files.extend(own.filter(|file| extensions.iter().any(|it| file.ends_with(it))));
        let below = folder.get_directories().to_vec().into_iter().filter(|name| !name.begins_with("."));
        folders.extend(below.filter(|_| depth < MAX_DEPTH).map(|name| (path.path_join(&name), depth + 1)));
    }
    files
}

impl Mentions {
    fn read(path: &str) -> Self {
        let bytes = FileAccess::get_file_as_bytes(path);
        let text = String::from_utf8_lossy(bytes.as_slice());
        let classes = TARGET_CLASSES.into_iter().filter(|class| text.contains(class)).collect();
        let mut mentions = Self { classes, ..Self::default() };
        if SCRIPTS.iter().any(|it| path.ends_with(it)) {
            mentions.add_strings(&text);
        }
        mentions
    }

    /// Any quote may open a string, so that those inside other strings are found too.
    fn add_strings(&mut self, text: &str) {
        for (at, quote) in text.match_indices(['"', '\'']).filter(|&(at, _)| !names_a_read(&text[..at])) {
            let rest = &text[at + 1..];
            let (name, after) = rest.split_at(rest.find(['"', '\'', '\n', '\\', '%', '{']).unwrap_or(rest.len()));
            let after_string = after.strip_prefix(quote);
            if after_string.is_some() {
                self.names.insert(name.into());
            }
            let is_joined = after_string.is_some_and(|it| it.trim_start().starts_with('+'));
            if (is_joined || after.starts_with(['%', '{'])) && name.len() >= MIN_PREFIX {
                self.prefixes.insert(name.into());
            }
        }
    }
}

/// Whether the string after this text is a node's key field: `key: "…"` in RON, or `node.key = &"…"`.
fn names_a_read(before: &str) -> bool {
    let before = before.trim_end_matches(['&', '\\', ' ']);
    let Some(field) = before.strip_suffix([':', '=']).map(str::trim_end).filter(|it| it.ends_with("key")) else {
        return false;
    };
    before.ends_with(':') || field.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_').ends_with('.')
}
