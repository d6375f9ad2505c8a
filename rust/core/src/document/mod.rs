//! Profiles, plans, trees and charts as plain data: what RON files and the engine's resources both hold.

mod curve;
mod schema;
mod spelling;

use std::sync::Arc;

pub use curve::Curve;
pub use schema::{Class, Field, Role, SCRIPT_FIELDS, TREE_FIELDS, Type};
pub(crate) use schema::{classes, types};
pub use spelling::unknown;

use crate::blackboard::Value;

/// The newest format of RON files. A file that names none is version 1.
pub const VERSION: i64 = 1;
/// The longest file.
pub const MAX_BYTES: usize = 4 << 20;
/// The deepest that a tree may nest, with its subtrees.
pub const MAX_LEVELS: usize = 128;
/// The most nodes that a tree may have, with its subtrees.
pub const MAX_NODES: usize = 20_000;

/// What a field holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// A plain value. Null also stands for no record.
    Value(Value),
    /// A list.
    List(Vec<Data>),
    /// Data by name.
    Values(Vec<(String, Data)>),
    /// A record.
    Record(Arc<Record>),
    /// A record in the file at this path.
    File(String),
}

impl<T: Into<Value>> From<T> for Data {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

impl From<Record> for Data {
    fn from(record: Record) -> Self {
        Self::Record(Arc::new(record))
    }
}

impl Data {
    /// The record, if this is one.
    pub fn record(&self) -> Option<&Record> {
        if let Self::Record(record) = self { Some(record) } else { None }
    }

    /// The plain value, or null.
    pub fn value(&self) -> &Value {
        if let Self::Value(value) = self { value } else { &Value::Null }
    }

    /// The string, or an empty one.
    pub fn text(&self) -> &str {
        if let Value::Text(text) = self.value() { text } else { "" }
    }

    /// The number, or 0.
    pub fn number(&self) -> f32 {
        self.value().number().unwrap_or(0.0) as f32
    }

    /// The items, or none.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// The named data, or none.
    pub fn entries(&self) -> &[(String, Self)] {
        if let Self::Values(entries) = self { entries } else { &[] }
    }
}

/// An instance of a class.
#[derive(Clone, Debug)]
pub struct Record {
    /// Its class.
    pub class: &'static Class,
    /// One for each field of the class.
    pub fields: Vec<Data>,
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.class, other.class) && self.fields == other.fields
    }
}

impl Record {
    /// A record with every field at its default.
    pub fn new(class: &'static Class) -> Self {
        Self { class, fields: class.fields.iter().map(|field| field.default.clone()).collect() }
    }

    /// A field's data; null if the class has no such field.
    pub fn get(&self, field: &str) -> &Data {
        self.class.index_of(field).map_or(&Data::Value(Value::Null), |index| &self.fields[index])
    }

    /// Whether the class has a field, and this record has another value there than its default.
    pub fn differs_from_default(&self, field: &str) -> bool {
        self.class.index_of(field).is_some_and(|index| self.class.fields[index].default != self.fields[index])
    }

    /// Whether it is a node or a service that its author has switched off.
    pub fn is_disabled(&self) -> bool {
        self.get("node_disabled").value().is_true()
    }

    /// This record with one field changed, if the class has it.
    #[must_use]
    pub fn with(mut self, field: &str, data: impl Into<Data>) -> Self {
        if let Some(index) = self.class.index_of(field) {
            self.fields[index] = data.into();
        }
        self
    }
}
