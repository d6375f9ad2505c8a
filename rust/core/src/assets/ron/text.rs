//! The tokens of a RON file.

use serde::Deserialize;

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
