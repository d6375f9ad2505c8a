//! Reads the fields of a node that is being compiled, and says what is wrong with them.

use std::cell::Cell;
use std::sync::Arc;

use super::operand::Operand;
use super::tree::{ScriptKind, ScriptNode, resolve_key};
use crate::base::{Name, Numbered};
use crate::blackboard::{Declaration, Key, Value, ValueType};
use crate::config::profile::Setting;
use crate::document::{Data, MAX_NODES, Record, Type, unknown};

/// A parameter's key that starts with this names a setting of the profile instead.
const SETTING_PREFIX: &str = "profile/";

/// What is wrong, after the path of the node that it is wrong with.
pub type CompileError = String;

/// A node of a document, as it is being compiled.
#[derive(Clone)]
pub(crate) struct NodeSource<'a> {
    pub record: &'a Record,
    pub path: String,
    pub renames: Arc<[(Name, Key)]>,
    /// The keys declared by this tree and those above it.
    pub plan: &'a [Declaration],
    /// How many nodes of the document have been compiled.
    pub count: &'a Cell<usize>,
}

impl<'a> NodeSource<'a> {
    /// The top of a document.
    pub fn root(record: &'a Record, path: String, count: &'a Cell<usize>) -> Self {
        Self { record, path, renames: Arc::default(), plan: &[], count }
    }

    /// The node in `data`, which this node holds at `place`.
    pub fn below(&self, data: &'a Data, place: &str) -> Result<Self, CompileError> {
        let path = format!("{}/{place}", self.path).trim_start_matches('/').to_owned();
        let Some(record) = data.record() else { return Err(format!("{path} is missing. Put one there.")) };
        if self.count.replace(self.count.get() + 1) >= MAX_NODES {
            return Err(format!(
                "there are over {MAX_NODES} nodes, counting each use of a subtree. Make the tree smaller."
            ));
        }
        let node =
            Self { record, path: format!("{path}:{}", record.class.name), renames: self.renames.clone(), ..*self };
        if record.is_disabled() { Ok(node) } else { node.check_fields().map(|()| node) }
    }

    /// The node in a field.
    pub fn child(&self, field: &str) -> Result<Self, CompileError> {
        self.below(self.record.get(field), field)
    }

    pub fn number(&self, field: &str) -> f32 {
        self.record.get(field).number()
    }

    pub fn refuse<T>(&self, problem: impl std::fmt::Display) -> Result<T, CompileError> {
        Err(format!("{}: {problem}", self.path))
    }

    /// Checks what the types of a node's fields alone can tell.
    pub fn check_fields(&self) -> Result<(), CompileError> {
        for (field, data) in self.record.class.fields.iter().zip(&self.record.fields) {
            let (name, number) = (field.name, data.number());
            match field.holds {
                Type::Number(min, max, _) if !(min..=max).contains(&number) => {
                    return self.refuse(format!("{name} is {number}. Set it between {min} and {max}."));
                }
                Type::Count if number < 0.0 => return self.refuse(format!("{name} is {number}. Set it to 0 or more.")),
                Type::Choice(choices) if !(0.0..choices.len() as f32).contains(&number) => {
                    return self.refuse(format!("{name} is {number}. Set it to one of: {}.", choices.join(", ")));
                }
                Type::Key(wanted) => {
                    let found = self.optional_key(name).map_or(ValueType::Any, |key| self.type_of(key));
                    if !found.serves_as(wanted) {
                        let key = data.text();
                        return self.refuse(format!(
                            "{name} is `{key}`, whose type is {found:?}. Use a key of type {wanted:?}."
                        ));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn type_of(&self, key: Key) -> ValueType {
        let declared = || self.plan.iter().find(|declared| declared.key == key).map(|declared| declared.value_type);
        key.built_in_type().or_else(declared).unwrap_or_default()
    }

    pub fn switch(&self, field: &str) -> bool {
        self.record.get(field).value().is_true()
    }

    pub fn choice<T: Numbered + Default>(&self, field: &str) -> T {
        T::from_number(self.record.get(field).number() as i64).unwrap_or_default()
    }

    /// A string that may not be left empty.
    pub fn required(&self, field: &str) -> Result<&str, CompileError> {
        match self.record.get(field).text() {
            "" => self.refuse(format!("{field} is empty. Fill it in.")),
            text => Ok(text),
        }
    }

    pub fn optional_key(&self, field: &str) -> Option<Key> {
        Some(self.record.get(field).text()).filter(|name| !name.is_empty()).map(|name| resolve_key(&self.renames, name))
    }

    /// A key that the node reads.
    pub fn key(&self, field: &str) -> Result<Key, CompileError> {
        self.required(field).map(|name| resolve_key(&self.renames, name))
    }

    /// A key that the node writes.
    pub fn output(&self, field: &str) -> Result<Key, CompileError> {
        match self.key(field)? {
            key if key.is_read_only() => self
                .refuse(format!("{field} is `{}`, which the agent keeps itself. Use a key of your own.", key.name())),
            key => Ok(key),
        }
    }

    pub fn optional_output(&self, field: &str) -> Result<Option<Key>, CompileError> {
        self.optional_key(field).map(|_| self.output(field)).transpose()
    }

    /// A field, or what the field of that name with `_key` after it stands for.
    pub fn operand(&self, field: &str) -> Result<Operand, CompileError> {
        let key_field = format!("{field}_key");
        match self.record.get(&key_field).text().strip_prefix(SETTING_PREFIX) {
            Some(name) => match Setting::named(name) {
                Some(setting) => Ok(Operand::Setting(setting)),
                None => self.refuse(unknown("setting", name, Setting::all().iter().map(|setting| setting.name))),
            },
            None => Ok(self
                .optional_key(&key_field)
                .map_or_else(|| Operand::Constant(self.record.get(field).value().clone()), Operand::Key)),
        }
    }

    /// The `value` that is compared with a key or written to it, checked against the key's type.
    pub fn value_for(&self, key: Key, fits: fn(ValueType, ValueType) -> bool) -> Result<Operand, CompileError> {
        let operand = self.operand("value")?;
        let found = match &operand {
            Operand::Constant(value) => value.value_type(),
            Operand::Key(other) => Some(self.type_of(*other)),
            Operand::Setting(_) => None,
        };
        match (found, self.type_of(key)) {
            (Some(found), wanted) if !fits(found, wanted) => self.refuse(format!(
                "the type of `{}` is {wanted:?}, and that of the value is {found:?}. Make them the same.",
                key.name()
            )),
            _ => Ok(operand),
        }
    }

    /// The node as the engine needs it, without what lies below it.
    pub fn script(&self, kind: ScriptKind) -> Result<Arc<ScriptNode>, CompileError> {
        if kind == ScriptKind::User && !matches!(self.record.get("script").value(), Value::Foreign(_)) {
            self.required("script").or_else(|_| self.refuse("it has no script. Attach one that extends it."))?;
        }
        let record = self.record.clone().with("child", ()).with("services", ());
        Ok(Arc::new(ScriptNode {
            kind,
            record,
            path: self.path.clone(),
            renames: self.renames.clone(),
            is_reported: false.into(),
        }))
    }
}
