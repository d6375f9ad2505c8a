//! The tokens of a RON file.

use serde::Deserialize;

use super::trivia::Shift;
use crate::blackboard::Value;

pub(super) const BAD_ENCODING: &str = "this is not UTF-8, or UTF-16 with a byte-order mark. Save the file as UTF-8.";

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark. If it is in neither, the text before the first
/// bad byte.
pub(super) fn decode(bytes: &[u8]) -> Result<String, String> {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if has_errors {
        return Err(text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().into());
    }
    Ok(text)
}

/// Text in the encoding and with the line ends of an earlier version of its file.
pub(super) fn encode_like(text: &str, earlier: &[u8]) -> Vec<u8> {
    if decode(earlier).is_ok_and(|old| old == text) {
        return earlier.to_vec();
    }
    let (old, encoding, _) = encoding_rs::UTF_8.decode(earlier);
    let line_end =
        old.find(['\r', '\n']).and_then(|at| ["\r\n", "\r"].into_iter().find(|end| old[at..].starts_with(end)));
    let mark = encoding_rs::Encoding::for_bom(earlier).map_or("", |_| "\u{feff}");
    let text = format!("{mark}{}", text.replace('\n', line_end.unwrap_or("\n")));
    // encoding_rs decodes UTF-16, but does not encode it.
    match encoding.name() {
        "UTF-16LE" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "UTF-16BE" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    }
}

/// Tokens with each line but the first indented further. Strings, comments and blank lines stay as they are.
pub(super) fn indented(text: &str, unit: &str) -> String {
    let (mut rest, mut result) = (text, String::new());
    while let Some(first) = rest.chars().next() {
        let mut cursor = Cursor(rest);
        let length = match cursor.skip().map(|()| rest.len() - cursor.0.len()) {
            Ok(length @ 1..) => {
                result += &Shift { from: "", to: unit }.apply(&rest[..length]);
                length
            }
            _ => {
                let length = Cursor(rest).token_length().unwrap_or(0).max(first.len_utf8());
                result += &rest[..length];
                length
            }
        };
        rest = &rest[length..];
    }
    result
}

/// What is wrong, and how many bytes before the end of the text.
pub(super) struct SyntaxError {
    pub left: usize,
    pub cause: String,
}

/// The text that is left to read, from the start of a token.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(pub &'a str);

impl<'a> Cursor<'a> {
    pub fn refuse<T>(self, cause: impl Into<String>) -> Result<T, SyntaxError> {
        Err(SyntaxError { left: self.0.len(), cause: cause.into() })
    }

    pub fn expected<T>(self, wanted: &str) -> Result<T, SyntaxError> {
        let ends = |letter: &char| letter.is_whitespace() || ",:()[]{}".contains(*letter);
        let length = self.0.chars().take(40).take_while(|letter| !ends(letter)).count();
        match self.0.chars().take(length.max(1)).collect::<String>().as_str() {
            "" => self.refuse(format!("expected {wanted}, but the file ends.")),
            found if found.contains('\0') => self.refuse(BAD_ENCODING),
            found => self.refuse(format!("expected {wanted}, but found `{found}`.")),
        }
    }

    /// Passes spaces, comments and `#![enable(...)]`. Text pasted from a web page has no-break and zero-width spaces.
    pub fn skip(&mut self) -> Result<(), SyntaxError> {
        loop {
            self.0 = self.0.trim_start_matches(|it: char| it.is_whitespace() || matches!(it, '\u{feff}' | '\u{200b}'));
            if !["//", "/*", "#!"].iter().any(|start| self.0.starts_with(start)) {
                return Ok(());
            }
            match ron::Deserializer::from_str(self.0).map(|lexer| lexer.remainder()) {
                Ok(rest) if rest.len() < self.0.len() => self.0 = rest,
                Ok(_) => return Ok(()),
                Err(error) => return self.refuse(format!("{}.", error.code)),
            }
        }
    }

    pub fn advance(&mut self, bytes: usize) -> Result<(), SyntaxError> {
        self.0 = &self.0[bytes..];
        self.skip()
    }

    /// Passes this mark if it is next.
    pub fn take(&mut self, mark: char) -> Result<bool, SyntaxError> {
        if self.0.starts_with(mark) { self.advance(1).map(|()| true) } else { Ok(false) }
    }

    pub fn colon(&mut self) -> Result<(), SyntaxError> {
        if self.take(':')? { Ok(()) } else { self.expected("`:`") }
    }

    fn is_at_string(self) -> bool {
        ["\"", "r\"", "r#\"", "r##"].iter().any(|start| self.0.starts_with(start))
    }

    /// The bare name that is next, without passing it.
    pub fn word(self) -> Option<&'a str> {
        let word = self.0.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()?;
        Some(word).filter(|word| word.starts_with(|first: char| !first.is_numeric()) && !self.is_at_string())
    }

    /// The length of the name, number or string that is next, or 0.
    pub fn token_length(self) -> Result<usize, SyntaxError> {
        if !self.is_at_string() {
            let is_end = |letter: char| !letter.is_alphanumeric() && !"_+-.".contains(letter);
            return Ok(self.0.find(is_end).unwrap_or(self.0.len()));
        }
        let rest = ron::Deserializer::from_str(self.0)
            .ok()
            .and_then(|mut lexer| String::deserialize(&mut lexer).ok().map(|_| lexer.remainder()));
        rest.map_or_else(|| self.expected("a string"), |rest| Ok(self.0.len() - rest.len()))
    }

    /// Reads a name, bare or in quotes.
    pub fn name(&mut self) -> Result<Option<String>, SyntaxError> {
        if let Some(word) = self.word() {
            return self.advance(word.len()).map(|()| Some(word.into()));
        }
        Ok(if let Some(Value::Text(name)) = self.scalar()? { Some(name.to_string()) } else { None })
    }

    /// Reads a switch, a number or a string.
    pub fn scalar(&mut self) -> Result<Option<Value>, SyntaxError> {
        let is_number = self.0.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first));
        if !is_number && !self.is_at_string() && !matches!(self.word(), Some("true" | "false" | "inf" | "NaN")) {
            return Ok(None);
        }
        let token = ron::Deserializer::from_str(self.0)
            .map_err(|error| error.code)
            .and_then(|mut lexer| Ok((ron::Value::deserialize(&mut lexer)?, lexer.remainder())));
        let (token, rest) = match token {
            Ok(token) => token,
            Err(_) if is_number => return Ok(None),
            Err(ron::Error::ExpectedStringEnd) => return self.refuse("this string is never closed. Add a `\"`."),
            Err(error) => return self.refuse(format!("{error} in this string. Write a backslash as `\\\\`.")),
        };
        let value = match token {
            ron::Value::Bool(value) => value.into(),
            ron::Value::String(text) => text.as_str().into(),
            ron::Value::Number(number) => token.into_rust().map_or(Value::Float(number.into_f64()), Value::Int),
            _ => return Ok(None),
        };
        self.advance(self.0.len() - rest.len()).map(|()| Some(value))
    }
}
