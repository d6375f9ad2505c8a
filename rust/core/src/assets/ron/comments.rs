//! Finds the comments of text that is being replaced, so that they can be written elsewhere.

use super::syntax::{Group, Item, Syntax};
use super::trivia;
use crate::document::Data;

/// A comment that something will follow.
pub(super) fn note(comment: &str, indent: &str) -> String {
    if comment.starts_with("//") { format!("{comment}\n{indent}") } else { format!("{comment} ") }
}

/// The comments of an item that stood for `was`, other than those that belong to records.
pub(super) fn comments_outside_records<'a>(item: &'a Item, was: Option<&Data>) -> Vec<&'a str> {
    if was.and_then(Data::record).is_some() {
        return Vec::new();
    }
    item.comments().chain(comments_inside(&item.value, was)).collect()
}

pub(super) fn comments_inside<'a>(value: &'a Syntax, was: Option<&Data>) -> Vec<&'a str> {
    let Some(Group { open, items, rest, .. }) = value.group() else { return Vec::new() };
    let was = was.map_or(&[][..], Data::items);
    let inner = items.iter().enumerate().flat_map(|(index, item)| comments_outside_records(item, was.get(index)));
    trivia::comments(open).chain(inner).chain(trivia::comments(rest)).collect()
}
