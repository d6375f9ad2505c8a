//! Plans, and the keys and parameters of nodes.

use std::sync::Arc;

use super::Problem;
use crate::blackboard::{Declaration, Key, Value, ValueType};
use crate::document::{Record, Type, unknown};
use crate::profile::Field;
use crate::tree::{External, Operand, resolve};
use crate::{Name, Numbered};

/// A parameter's key that starts with this names a setting of the profile instead.
const SETTING_PREFIX: &str = "profile/";

/// The keys that a plan declares.
pub fn plan(record: &Record) -> Result<Vec<Declaration>, Problem> {
    let mut keys: Vec<Declaration> = Vec::new();
    for (index, entry) in record.get("keys").items().iter().enumerate() {
        let name = entry.record().map_or("", |entry| entry.get("name").text());
        let refuse = |problem: &str| Err(format!("keys[{index}]: {problem}"));
        let Some(entry) = entry.record().filter(|_| !name.is_empty()) else {
            return refuse("it has no name. Name it, or remove it.");
        };
        let key = Key::named(name);
        if key.built_in_type().is_some() || keys.iter().any(|other| other.key == key) {
            return refuse(&format!("`{name}` is built in, or declared twice. Use another name."));
        }
        let Some(value_type) = ValueType::from_number(entry.get("value_type").number() as i64) else {
            return refuse(&format!(
                "the value_type of `{name}` is not known. Give one of the Wary.VALUE_… constants."
            ));
        };
        let Some(value) = value_type.admit(entry.get("value").value().clone()) else {
            return refuse(&format!("the value of `{name}` is not of its type, {value_type:?}. Change one of them."));
        };
        keys.push(Declaration { key, value_type, value, is_shared: entry.get("shared").value().is_true() });
    }
    Ok(keys)
}

/// One node being compiled.
#[derive(Clone)]
pub(super) struct Site<'a> {
    pub record: &'a Record,
    pub path: String,
    pub renames: Arc<[(Name, Key)]>,
    /// The keys declared by this tree and those above it.
    pub plan: &'a [Declaration],
}

impl Site<'_> {
    pub fn refuse<T>(&self, problem: impl std::fmt::Display) -> Result<T, Problem> {
        Err(format!("{}: {problem}", self.path))
    }

    /// Checks what the types of a node's fields alone can tell.
    pub fn check_fields(&self) -> Result<(), Problem> {
        for (field, data) in self.record.class.fields.iter().zip(&self.record.fields) {
            let (name, number) = (field.name, data.number());
            match field.holds {
                Type::Number(least, most, _) if !(least..=most).contains(&number) => {
                    return self.refuse(format!("{name} is {number}. Set it between {least} and {most}."));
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
    pub fn required(&self, field: &str) -> Result<&str, Problem> {
        match self.record.get(field).text() {
            "" => self.refuse(format!("{field} is empty. Fill it in.")),
            text => Ok(text),
        }
    }

    pub fn optional_key(&self, field: &str) -> Option<Key> {
        Some(self.record.get(field).text()).filter(|name| !name.is_empty()).map(|name| resolve(&self.renames, name))
    }

    pub fn key(&self, field: &str) -> Result<Key, Problem> {
        self.required(field).map(|name| resolve(&self.renames, name))
    }

    /// A key that the node writes.
    pub fn output(&self, field: &str) -> Result<Key, Problem> {
        match self.key(field)? {
            key if key.is_read_only() => self
                .refuse(format!("{field} is `{}`, which the agent keeps itself. Use a key of your own.", key.name())),
            key => Ok(key),
        }
    }

    pub fn optional_output(&self, field: &str) -> Result<Option<Key>, Problem> {
        self.optional_key(field).map(|_| self.output(field)).transpose()
    }

    /// A field, or what the field of that name with `_key` after it stands for.
    pub fn operand(&self, field: &str) -> Result<Operand, Problem> {
        let key_field = format!("{field}_key");
        match self.record.get(&key_field).text().strip_prefix(SETTING_PREFIX) {
            Some(name) => match Field::named(name) {
                Some(setting) => Ok(Operand::Setting(setting)),
                None => self.refuse(unknown("setting", name, Field::all().iter().map(|setting| setting.name))),
            },
            None => Ok(self
                .optional_key(&key_field)
                .map_or_else(|| Operand::Constant(self.record.get(field).value().clone()), Operand::Key)),
        }
    }

    /// The `value` that is compared with a key or written to it, checked against the key's type.
    pub fn value_for(&self, key: Key, fits: fn(ValueType, ValueType) -> bool) -> Result<Operand, Problem> {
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
    pub fn external(&self) -> Result<Arc<External>, Problem> {
        if self.record.class.is_scripted() && !matches!(self.record.get("script").value(), Value::Foreign(_)) {
            self.required("script").or_else(|_| self.refuse("it has no script. Attach one that extends it."))?;
        }
        let record = self.record.clone().with("child", ()).with("services", ());
        Ok(Arc::new(External {
            record,
            path: self.path.clone(),
            renames: self.renames.clone(),
            is_reported: false.into(),
        }))
    }
}
