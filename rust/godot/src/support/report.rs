//! Messages to the developer. Each names its subject, and is printed once.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use godot::global::{push_error, push_warning};
use godot::prelude::*;

use crate::support::Guarded;

/// What has been printed is forgotten at this size, so that a long game's memory stays flat.
const MAX_REMEMBERED: usize = 16_384;

static PRINTED: Guarded<BTreeSet<u64>> = Guarded::new(BTreeSet::new());

thread_local! {
    /// While there is a list, messages go on it and are not printed.
    static CAUGHT: RefCell<Option<Vec<(InstanceId, String)>>> = const { RefCell::new(None) };
}

/// Runs `check`, and returns the messages that it reports, with their subjects, in place of printing them.
pub fn catch(check: impl FnOnce()) -> Vec<(InstanceId, String)> {
    let outer = CAUGHT.replace(Some(Vec::new()));
    check();
    CAUGHT.replace(outer).unwrap_or_default()
}

fn is_caught(subject: InstanceId, problem: &str) -> bool {
    CAUGHT.with_borrow_mut(|caught| caught.as_mut().map(|caught| caught.push((subject, problem.into()))).is_some())
}

/// Reports input that cannot be used.
pub fn error(subject: InstanceId, problem: &str) {
    if let Some(message) = first_time(subject, problem) {
        push_error(&[message]);
    }
}

/// Like [`error`], but every time: for what the game does once, such as reading a text.
pub fn error_every_time(subject: InstanceId, problem: &str) {
    if !is_caught(subject, problem) {
        push_error(&[format!("{}: {problem}", describe(subject)).to_variant()]);
    }
}

/// Like [`warning`], but every time.
pub fn warning_every_time(subject: InstanceId, problem: &str) {
    push_warning(&[format!("{}: {problem}", describe(subject)).to_variant()]);
}

/// Reports something that works, but probably not as meant.
pub fn warning(subject: InstanceId, problem: &str) {
    if let Some(message) = first_time(subject, problem) {
        push_warning(&[message]);
    }
}

fn first_time(subject: InstanceId, problem: &str) -> Option<Variant> {
    if is_caught(subject, problem) {
        return None;
    }
    // Digits are left out, or a bad value that changes every frame would print every frame.
    let wording: String = problem.chars().filter(|&c| !c.is_ascii_digit() && c != '.' && c != '-').collect();
    let key = BuildHasherDefault::<DefaultHasher>::default().hash_one((subject, wording));
    let is_new = PRINTED.with(|printed| {
        if printed.len() >= MAX_REMEMBERED {
            printed.clear();
        }
        printed.insert(key)
    });
    is_new.then(|| format!("{}: {problem}", describe(subject)).to_variant())
}

/// An object's class, and its path in the scene or on disk.
pub fn describe(subject: InstanceId) -> String {
    let Ok(object) = Gd::<Object>::try_from_instance_id(subject) else { return "A freed object".into() };
    let class = object.get_class();
    let place = match object.try_cast::<Node>() {
        Ok(node) if node.is_inside_tree() => node.get_path().to_string(),
        Ok(node) => node.get_name().to_string(),
        Err(object) => {
            object.try_cast::<Resource>().map(|resource| resource.get_path().to_string()).unwrap_or_default()
        }
    };
    if place.is_empty() { class.to_string() } else { format!("{class} \"{place}\"") }
}

/// Problems as the editor shows them beside a node.
pub fn sentences(problems: Vec<String>) -> PackedStringArray {
    let sentence = |problem: String| {
        let mut letters = problem.chars();
        GString::from(&letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>())
    };
    problems.into_iter().map(sentence).collect()
}
