//! Puts the entries of one pair of brackets in place, in the layout that those brackets already have.

use super::syntax::{Group, Item};
use super::trivia::{self, Shift};

const WIDTH: usize = 100;

/// An entry with its comments, but without the space before it and the comma after it.
#[derive(Default)]
pub(super) struct Entry {
    pub text: String,
    /// The comments that end its line.
    pub after: String,
    /// The index of the item whose place in the brackets it takes.
    pub place: Option<usize>,
    /// Whether it brings lines that the brackets did not have.
    pub adds_lines: bool,
}

/// Brackets that are being written again.
pub(super) struct Brackets<'a> {
    pub group: &'a Group,
    pub shift: Shift<'a>,
    /// That of the line on which they open.
    pub indent: &'a str,
    /// One level of indentation.
    pub unit: &'a str,
}

impl Brackets<'_> {
    fn first_on_own_line(&self) -> Option<&Item> {
        self.group.items.iter().map(|item| &**item).find(|item| item.space.contains('\n'))
    }

    /// The indentation of an entry that is added on a line of its own.
    pub fn inner_indent(&self) -> String {
        self.first_on_own_line()
            .map_or_else(|| format!("{}{}", self.indent, self.unit), |it| self.shift.indent(&it.indent))
    }

    /// Whether entries on one line must be given a line each.
    pub fn must_spread(&self, entries: &[Entry]) -> bool {
        let is_long = || entries.iter().map(|entry| entry.text.len() + 2).sum::<usize>() + self.indent.len() >= WIDTH;
        let was_empty = self.group.items.is_empty() && !entries.is_empty();
        self.first_on_own_line().is_none()
            && (entries.iter().any(|entry| entry.adds_lines)
                || was_empty && (self.group.rest.contains('\n') || is_long()))
    }

    /// `orphans` are the comments of entries that are gone, which stay at the end.
    pub fn join(&self, open: &str, entries: &[Entry], orphans: &[&str], spreads: bool) -> String {
        let (items, new_line) = (&self.group.items, format!("\n{}", self.inner_indent()));
        let is_in_lines = spreads || self.first_on_own_line().is_some();
        let has_last_comma = spreads || items.last().is_some_and(|last| last.has_comma);
        let (mut text, mut line_end) = (open.to_owned(), open);
        for (index, entry) in entries.iter().enumerate() {
            let own = entry.place.filter(|&place| (place == 0) == (index == 0)).or((index == 0).then_some(0));
            let space = match own.and_then(|place| items.get(place)) {
                Some(item) if !spreads => self.shift.apply(&item.space),
                _ if is_in_lines => new_line.clone(),
                _ => if index == 0 { "" } else { " " }.into(),
            };
            text += if trivia::ends_in_line_comment(line_end) && !space.contains('\n') { &new_line } else { &space };
            text += &entry.text;
            text += if index + 1 < entries.len() || has_last_comma { "," } else { "" };
            text += &entry.after;
            line_end = &entry.after;
        }
        let mut rest = self.shift.apply(&self.group.rest);
        if entries.is_empty() && !items.is_empty() && rest.trim().is_empty() {
            rest.clear();
        }
        for orphan in orphans {
            text += &new_line;
            text += orphan;
            line_end = orphan;
        }
        let starts_line = rest[..rest.len() - rest.trim_start().len()].contains('\n');
        if !starts_line && (spreads || !orphans.is_empty() || trivia::ends_in_line_comment(line_end)) {
            rest = format!("\n{}{}", self.indent, rest.trim_start());
        }
        format!("{text}{rest}{}", self.group.close)
    }
}
