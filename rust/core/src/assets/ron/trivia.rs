//! The spaces and comments between tokens. These functions take text with no string in it.

use std::iter::from_fn;

/// The text in pieces, each with whether it is a comment. A line comment does not include its newline.
fn pieces(mut text: &str) -> impl Iterator<Item = (&str, bool)> {
    from_fn(move || {
        let comment = comment_length(text);
        let next_comment = || text.char_indices().map(|it| it.0).find(|&at| comment_starts(&text[at..]));
        let (piece, rest) = text.split_at(comment.or_else(next_comment).unwrap_or(text.len()));
        text = rest;
        (!piece.is_empty()).then_some((piece, comment.is_some()))
    })
}

fn comment_starts(text: &str) -> bool {
    text.starts_with("//") || text.starts_with("/*")
}

fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    let (mut at, mut depth) = (0, 0);
    while comment_starts(text) && at < text.len() {
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            [b'*', b'/', ..] if depth == 1 => return Some(at + 2),
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    comment_starts(text).then_some(text.len())
}

pub(super) fn comments(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).filter_map(|(piece, is_comment)| is_comment.then_some(piece))
}

/// Whether anything that followed on the same line would be commented out.
pub(super) fn ends_in_line_comment(text: &str) -> bool {
    pieces(text).last().is_some_and(|(piece, is_comment)| is_comment && piece.starts_with("//"))
}

/// Splits off the comments that end the line on which the text starts. With no newline, there are none.
pub(super) fn split_line_end(text: &str) -> (&str, &str) {
    let (mut at, mut end) = (0, 0);
    for (piece, is_comment) in pieces(text) {
        at += piece.len();
        if is_comment {
            end = at;
        } else if piece.contains('\n') {
            return text.split_at(end);
        }
    }
    ("", text)
}

/// Moves lines from one indentation to another.
#[derive(Clone, Copy)]
pub(super) struct Shift<'a> {
    pub from: &'a str,
    pub to: &'a str,
}

impl Shift<'_> {
    /// Leaves blank lines, and the insides of comments, as they are.
    pub fn apply(self, text: &str) -> String {
        if self.from == self.to {
            return text.into();
        }
        let shift = |(piece, is_comment): (&str, bool)| match piece.rsplit_once('\n') {
            Some((lines, last)) if !is_comment => format!("{lines}\n{}", self.indent(last)),
            _ => piece.into(),
        };
        pieces(text).map(shift).collect()
    }

    pub fn indent(self, old: &str) -> String {
        old.strip_prefix(self.from).map_or(old.into(), |rest| format!("{}{rest}", self.to))
    }
}
