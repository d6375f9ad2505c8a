//! Reads RON, guided by the schema.
//!
//! The brackets are parsed here, because serde hides a struct's name, the kind of bracket and its position.

use std::collections::HashSet;
use std::fmt;

use glam::{Vec2, Vec3};

use super::text::{BAD_ENCODING, Cursor, SyntaxError, decode};
use crate::assets::classes::{class_named, classes_with_role};
use crate::blackboard::Value;
use crate::document::{Class, Data, MAX_BYTES, MAX_LEVELS, MAX_NODES, Record, Role, Type, VERSION, unknown};

/// Why a file was refused, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// What is wrong, and how to fix it.
    pub cause: String,
    /// Whether one of Wary's classes was named before the error, which a file of another kind would hardly do.
    pub names_a_class: bool,
}

impl ReadError {
    fn after(text: &str, cause: impl Into<String>) -> Self {
        let last_line = text.rsplit('\n').next().unwrap_or_default();
        Self {
            line: text.matches('\n').count() + 1,
            column: last_line.chars().count() + 1,
            cause: cause.into(),
            names_a_class: false,
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.cause)
    }
}

/// Reads a file that holds a class with one of these roles. Its name, or else its first field, tells which.
pub fn read(bytes: &[u8], roles: &'static [Role]) -> Result<Record, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(ReadError::after("", "the file is over 4 MiB. Split it into subtrees."));
    }
    let text = decode(bytes).map_err(|good| ReadError::after(&good, BAD_ENCODING))?;
    let mut parser = Parser { at: Cursor(&text), records: 0, levels: 0, nesting: 0, names_a_class: false };
    parser.file(roles).map_err(|SyntaxError { left, cause }| ReadError {
        names_a_class: parser.names_a_class,
        ..ReadError::after(&text[..text.len() - left], cause)
    })
}

struct Parser<'a> {
    at: Cursor<'a>,
    records: usize,
    /// How many tree nodes are open; `nesting` counts all open brackets.
    levels: usize,
    nesting: usize,
    names_a_class: bool,
}

impl Parser<'_> {
    fn file(&mut self, roles: &[Role]) -> Result<Record, SyntaxError> {
        self.at.skip()?;
        if !self.at.0.starts_with('(') && self.at.word().is_none() {
            return self.at.expected("fields in round brackets, such as (sight_range: 12.0)");
        }
        let record = self.record(roles)?;
        if self.at.0.is_empty() { Ok(record) } else { self.at.expected("nothing after the last bracket") }
    }

    /// Reads items with commas between them, from the opening bracket to the closing one.
    fn each(
        &mut self,
        close: char,
        mut item: impl FnMut(&mut Self) -> Result<(), SyntaxError>,
    ) -> Result<(), SyntaxError> {
        let open = self.at;
        self.nesting += 1;
        if self.levels > MAX_LEVELS || self.nesting > 4 * MAX_LEVELS {
            return open.refuse(format!("this is nested over {MAX_LEVELS} levels deep. Flatten it."));
        }
        self.at.advance(1)?;
        while !self.at.take(close)? {
            if self.at.0.is_empty() {
                return open.refuse(format!("this bracket is never closed. Add a `{close}`."));
            }
            item(self)?;
            if !self.at.take(',')? && !self.at.0.starts_with(close) && !self.at.0.is_empty() {
                return self.at.expected(&format!("`,` or `{close}`"));
            }
        }
        self.nesting -= 1;
        Ok(())
    }

    fn data(&mut self, holds: Type, name: &str) -> Result<Data, SyntaxError> {
        let start = self.at;
        match (holds, start.word(), start.0.chars().next()) {
            (_, Some("Some"), _) => self.some(holds, name),
            (Type::Choice(choices), ..) => self.choice(choices, name),
            (Type::One(_) | Type::Literal, Some("None"), _) => self.at.advance("None".len()).map(Data::from),
            (Type::One(roles), Some(_), _) | (Type::One(roles), _, Some('(')) => self.record(roles).map(Data::from),
            (Type::Literal, Some("Vector3" | "Vec3" | "Vector2" | "Vec2"), _) | (Type::Literal, _, Some('(')) => {
                self.position()
            }
            (Type::List(&item), _, Some('[')) | (item @ Type::Literal, _, Some('[')) => {
                let mut items = Vec::new();
                self.each(']', |parser| parser.data(item, name).map(|data| items.push(data)))?;
                Ok(Data::List(items))
            }
            (Type::Values | Type::Literal, _, Some('{')) => self.entries('}'),
            (Type::Values, _, Some('(')) => self.entries(')'),
            _ => self.plain(holds, name),
        }
    }

    /// No field needs `Some(...)`, but Rust's habit is to write it.
    fn some(&mut self, holds: Type, name: &str) -> Result<Data, SyntaxError> {
        let (start, mut items) = (self.at, Vec::new());
        self.at.advance("Some".len())?;
        if self.at.0.starts_with('(') {
            self.each(')', |parser| parser.data(holds, name).map(|data| items.push(data)))?;
        }
        items.pop().filter(|_| items.is_empty()).map_or_else(|| start.refuse("`Some(...)` takes one value."), Ok)
    }

    fn choice(&mut self, choices: &[&str], name: &str) -> Result<Data, SyntaxError> {
        let start = self.at;
        let Some(given) = self.at.name()? else {
            return start.expected(&format!("one of {} for `{name}`", choices.join(", ")));
        };
        match choices.iter().position(|choice| *choice == given) {
            Some(index) => Ok((index as i64).into()),
            None => start.refuse(unknown(name, &given, choices.iter().copied())),
        }
    }

    fn plain(&mut self, holds: Type, name: &str) -> Result<Data, SyntaxError> {
        let start = self.at;
        let value = self.at.scalar()?;
        let is_count = |number: f64| number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&number);
        match (holds, value.as_ref().and_then(Value::number), value) {
            (Type::Number(min, max, _), Some(number), _) => match number as f32 {
                number if (min..=max).contains(&number) => Ok(number.into()),
                _ => start.refuse(format!("`{name}` must be between {min} and {max}.")),
            },
            (Type::Count, Some(number), _) if is_count(number) => Ok((number as i64).into()),
            (Type::One(roles), _, Some(Value::Text(path))) if Role::FILES.contains(&roles[0]) || path.contains('.') => {
                Ok(Data::File(path.to_string()))
            }
            (Type::Switch, _, Some(value @ Value::Bool(_)))
            | (Type::Text | Type::Key(_), _, Some(value @ Value::Text(_)))
            | (Type::Literal, _, Some(value)) => Ok(value.into()),
            _ => start.expected(&format!("{} for `{name}`", wanted(holds))),
        }
    }

    /// `(1, 2, 3)` or `(x: 1, y: 2, z: 3)`, with or without a type's name or the last axis.
    fn position(&mut self) -> Result<Data, SyntaxError> {
        let (start, mut axes) = (self.at, [None; 3]);
        let refusal = || start.refuse("a position is three numbers, such as (x: 1.0, y: 2.0, z: 3.0), or in 2D two.");
        self.at.advance(start.word().map_or(0, str::len))?;
        if self.at.0.starts_with('(') {
            self.each(')', |parser| {
                let axis = match ["x", "y", "z"].iter().position(|&axis| parser.at.word() == Some(axis)) {
                    Some(axis) => parser.at.advance(1).and_then(|()| parser.at.colon()).map(|()| Some(axis))?,
                    None => axes.iter().position(Option::is_none),
                };
                let number = parser.at.scalar()?.and_then(|value| value.number());
                let Some((axis, number)) = axis.filter(|&axis| axes[axis].is_none()).zip(number) else {
                    return refusal().map(drop);
                };
                axes[axis] = Some(number as f32);
                Ok(())
            })?;
        }
        match (axes, start.word().is_some_and(|name| name.ends_with('2')), start.word().is_some()) {
            ([Some(x), Some(y), Some(z)], false, _) => Ok(Value::Point(Vec3::new(x, y, z)).into()),
            ([Some(x), Some(y), None], true, _) | ([Some(x), Some(y), None], _, false) => {
                Ok(Value::Pixel(Vec2::new(x, y)).into())
            }
            _ => refusal(),
        }
    }

    fn entries(&mut self, close: char) -> Result<Data, SyntaxError> {
        let (mut entries, mut names) = (Vec::new(), HashSet::new());
        self.each(close, |parser| {
            let start = parser.at;
            let Some(name) = parser.at.name()? else { return start.expected("a name in double quotes") };
            if !names.insert(name.clone()) {
                return start.refuse(format!("`{name}` is given twice. Remove one."));
            }
            parser.at.colon()?;
            parser.data(Type::Literal, &name).map(|data| entries.push((name, data)))
        })?;
        Ok(Data::Values(entries))
    }

    /// Reads a class's name if there is one, and gives the classes that may be meant.
    fn classes(&mut self, roles: &[Role]) -> Result<Vec<&'static Class>, SyntaxError> {
        let start = self.at;
        let classes = roles.iter().flat_map(|role| classes_with_role(std::slice::from_ref(role)));
        let what = match roles {
            [role] => format!("{role:?}").to_lowercase(),
            _ => if roles[0].is_named() { "node" } else { "kind of file" }.into(),
        };
        let Some(word) = start.word() else {
            let unnamed = || start.refuse(format!("this {what} has no class. Put its name before the bracket."));
            return if roles[0].is_named() { unnamed() } else { Ok(classes.collect()) };
        };
        self.at.advance(word.len())?;
        let name = word.strip_prefix("Wary").unwrap_or(word);
        match (classes.clone().find(|class| class.name == name), class_named(name)) {
            _ if self.at.0.starts_with([':', '=']) => {
                start.refuse("fields go in round brackets. Add a `(` before this.")
            }
            (Some(class), _) => {
                self.names_a_class |= class.role.is_named() || name != word;
                Ok(vec![class])
            }
            (None, Some(class)) if roles.contains(&Role::Tree) && Role::NODES.contains(&class.role) => {
                start.refuse(format!("a tree names its first node `root`. Write (root: {name}(...))."))
            }
            (None, Some(class)) => {
                let role = format!("{:?}", class.role).to_lowercase();
                start.refuse(format!("`{word}` is a {role}, and a {what} belongs here."))
            }
            (None, None) => start.refuse(unknown(&what, word, classes.map(|class| class.name))),
        }
    }

    fn record(&mut self, roles: &[Role]) -> Result<Record, SyntaxError> {
        if self.records > MAX_NODES {
            return self.at.refuse(format!("there are over {MAX_NODES} nodes. Make the tree smaller."));
        }
        let (mut classes, mut given) = (self.classes(roles)?, Vec::new());
        let level = usize::from(roles == Role::NODES);
        (self.records, self.levels) = (self.records + 1, self.levels + level);
        if self.at.0.starts_with('(') {
            self.each(')', |parser| parser.field(&mut classes, &mut given))?;
        }
        self.levels -= level;
        Ok(given.into_iter().fold(Record::new(classes[0]), |record, (name, data)| record.with(name, data)))
    }

    /// Reads one field, and keeps only the classes that have it.
    fn field(
        &mut self,
        classes: &mut Vec<&'static Class>,
        given: &mut Vec<(&'static str, Data)>,
    ) -> Result<(), SyntaxError> {
        let start = self.at;
        let Some(word) = self.at.name()? else { return start.expected("a field's name") };
        let version = Role::FILES.contains(&classes[0].role).then_some(("version", Type::Count));
        let fields =
            classes.iter().flat_map(|class| &class.fields).map(|field| (field.name, field.holds)).chain(version);
        let Some((name, holds)) = fields.clone().find(|(name, _)| *name == word) else {
            let usual = classes.iter().flat_map(|class| class.usual_fields()).chain(version.map(|(name, _)| name));
            return start.refuse(unknown("field", &word, usual));
        };
        if given.iter().any(|(earlier, _)| *earlier == name) {
            return start.refuse(format!("`{name}` is given twice. Remove one."));
        }
        self.at.colon()?;
        let (value, data) = (self.at, self.data(holds, name)?);
        match (name, data.value()) {
            ("version", Value::Int(1..=VERSION)) => {}
            ("version", Value::Int(0)) => return value.refuse("versions start at 1. Write `version: 1`."),
            ("version", _) => {
                return value.refuse(format!("this Wary reads no version newer than {VERSION}. Update Wary."));
            }
            _ => classes.retain(|class| class.index_of(name).is_some()),
        }
        given.push((name, data));
        Ok(())
    }
}

fn wanted(holds: Type) -> &'static str {
    match holds {
        Type::Switch => "true or false",
        Type::Number(..) => "a number",
        Type::Count => "a whole number, 0 or more,",
        Type::Text | Type::Key(_) | Type::Choice(_) => "a string in double quotes",
        Type::Literal => "a number, a string in double quotes, true, false, None, a position, a list or a dictionary",
        Type::One(roles) if roles[0].is_named() => "a class's name and its fields in round brackets",
        Type::One(roles) if Role::FILES.contains(&roles[0]) => "a path in double quotes, or fields in round brackets,",
        Type::One(_) => "fields in round brackets",
        Type::List(_) => "a list in square brackets",
        Type::Values => "\"names\": values in braces",
    }
}
