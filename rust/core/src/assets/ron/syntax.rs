//! A file's text as nested brackets, with every space and comment, so that it can be written back as it was.
//!
//! The text has been through the reader, so nothing is checked here. The crates that keep comments refuse forms that
//! version 1 allows, such as a field's name in quotes.

use std::sync::Arc;

use super::text::{Cursor, SyntaxError};
use super::trivia::{self, Shift};

#[derive(Debug)]
pub(super) enum Syntax {
    /// A number, a string or a bare name.
    Atom(String),
    Group(Group),
}

#[derive(Debug, Default)]
pub(super) struct Group {
    /// Any class's name, the bracket, and the comments that end its line.
    pub open: String,
    pub items: Vec<Arc<Item>>,
    /// What stands between the last item and the closing bracket.
    pub rest: String,
    pub close: char,
}

/// A field, an entry of a list or a dictionary, or a whole file. Its text is its strings in this order.
#[derive(Debug)]
pub(super) struct Item {
    pub space: String,
    /// The comments above it or before it, with the space after them.
    pub notes: String,
    /// Its name as written, if it has one.
    pub key: String,
    /// The colon, and any `Some(`.
    pub lead: String,
    pub value: Syntax,
    /// The end of any `Some(`, and what stands before the comma.
    pub tail: String,
    pub has_comma: bool,
    /// The comments that end its line.
    pub after: String,
    /// What `key` says.
    pub name: String,
    /// That of the line on which it starts.
    pub indent: String,
    /// A checksum of its file, and its place there.
    pub id: (u32, usize),
    pub is_file: bool,
}

impl Item {
    /// Its own comments, without those inside its value.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        [&self.notes, &self.lead, &self.tail, &self.after].into_iter().flat_map(|text| trivia::comments(text))
    }
}

impl Syntax {
    pub fn group(&self) -> Option<&Group> {
        if let Self::Group(group) = self { Some(group) } else { None }
    }

    /// What it says, if it is a string.
    pub fn string(&self) -> Option<String> {
        let Self::Atom(text) = self else { return None };
        Some(Cursor(text)).filter(|it| it.word().is_none())?.name().ok()?
    }

    /// Its text, moved to another indentation.
    pub fn text(&self, shift: Shift) -> String {
        match self {
            Self::Atom(text) => text.clone(),
            Self::Group(Group { open, items, rest, close }) => {
                let item = |item: &Arc<Item>| {
                    let [space, notes, lead, tail] =
                        [&item.space, &item.notes, &item.lead, &item.tail].map(|it| shift.apply(it));
                    let (value, comma) = (item.value.text(shift), if item.has_comma { "," } else { "" });
                    format!("{space}{notes}{}{lead}{value}{tail}{comma}{}", item.key, item.after)
                };
                format!(
                    "{}{}{}{close}",
                    shift.apply(open),
                    items.iter().map(item).collect::<String>(),
                    shift.apply(rest)
                )
            }
        }
    }
}

/// The whole of a file that the reader has accepted.
pub(super) fn parse(text: &str) -> Option<Item> {
    let mut parser = Parser { text, at: 0, checksum: crc32fast::hash(text.as_bytes()) };
    let notes = parser.trivia().ok()?.into();
    let item = parser.item("", "").ok()?;
    Some(Item { notes, after: text[parser.at..].into(), is_file: true, ..item })
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    checksum: u32,
}

impl<'a> Parser<'a> {
    fn cursor(&self) -> Cursor<'a> {
        Cursor(&self.text[self.at..])
    }

    fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    /// The length of the spaces and comments that are next, and the character after them.
    fn peek(&self) -> Result<(usize, Option<char>), SyntaxError> {
        let mut cursor = self.cursor();
        cursor.skip()?;
        Ok((self.cursor().0.len() - cursor.0.len(), cursor.0.chars().next()))
    }

    fn trivia(&mut self) -> Result<&'a str, SyntaxError> {
        Ok(self.take(self.peek()?.0))
    }

    /// Passes a mark if it is the next token.
    fn mark(&mut self, mark: char) -> Result<bool, SyntaxError> {
        let (length, next) = self.peek()?;
        self.at += if next == Some(mark) { length + 1 } else { 0 };
        Ok(next == Some(mark))
    }

    /// Passes a name, a number or a string, if one is next.
    fn atom(&mut self) -> Result<&'a str, SyntaxError> {
        Ok(self.take(self.cursor().token_length()?))
    }

    fn item(&mut self, before: &str, line_indent: &str) -> Result<Item, SyntaxError> {
        let (space, notes) = before.split_at(before.len() - before.trim_start().len());
        let indent = match before.rsplit_once('\n') {
            Some((_, line)) => &line[..line.len() - line.trim_start().len()],
            None => line_indent,
        };
        let id = (self.checksum, self.at);
        let (mut key, key_end) = (self.atom()?, self.at);
        let lead_start = if !key.is_empty() && self.mark(':')? { key_end } else { id.1 };
        if lead_start == id.1 {
            (key, self.at) = ("", id.1);
        }
        self.trivia()?;
        let mut wrappers = 0;
        while self.cursor().word() == Some("Some") {
            self.atom()?;
            wrappers += usize::from(self.mark('(')?);
            self.trivia()?;
        }
        let lead = &self.text[lead_start..self.at];
        let (value, value_end) = (self.value(indent)?, self.at);
        for _ in 0..wrappers {
            self.mark(',')?;
            self.mark(')')?;
        }
        let has_comma = self.mark(',')?;
        Ok(Item {
            space: space.into(),
            notes: notes.into(),
            key: key.into(),
            lead: lead.into(),
            value,
            tail: self.text[value_end..self.at - usize::from(has_comma)].into(),
            has_comma,
            after: String::new(),
            name: Cursor(key).name()?.unwrap_or_default(),
            indent: indent.into(),
            id,
            is_file: false,
        })
    }

    fn value(&mut self, indent: &str) -> Result<Syntax, SyntaxError> {
        let start = self.at;
        let atom = self.atom()?;
        let (length, close) = match self.peek()? {
            (length, Some('(')) => (length, ')'),
            (0, Some('[')) if atom.is_empty() => (0, ']'),
            (0, Some('{')) if atom.is_empty() => (0, '}'),
            _ if atom.is_empty() => return self.cursor().expected("a value"),
            _ => return Ok(Syntax::Atom(atom.into())),
        };
        self.at += length + 1;
        let bracket = &self.text[start..self.at];
        let (line_end, mut before) = trivia::split_line_end(self.trivia()?);
        let mut group = Group { open: format!("{bracket}{line_end}"), close, ..Group::default() };
        while !self.mark(close)? {
            let item = self.item(before, group.items.last().map_or(indent, |last| &last.indent))?;
            let between = self.trivia()?;
            let is_on_closing_line = !between.contains('\n') && self.cursor().0.starts_with(close);
            let (after, rest) = if is_on_closing_line {
                between.split_at(between.trim_end().len())
            } else {
                trivia::split_line_end(between)
            };
            group.items.push(Arc::new(Item { after: after.into(), ..item }));
            before = rest;
        }
        group.rest = before.into();
        Ok(Syntax::Group(group))
    }
}
