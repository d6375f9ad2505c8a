//! Blackboard plans.

use crate::base::Numbered;
use crate::behavior::CompileError;
use crate::blackboard::{Declaration, Key, ValueType};
use crate::document::Record;

/// The keys that a plan declares.
pub fn plan(record: &Record) -> Result<Vec<Declaration>, CompileError> {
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
        let Some(value) = value_type.coerce(entry.get("value").value().clone()) else {
            return refuse(&format!("the value of `{name}` is not of its type, {value_type:?}. Change one of them."));
        };
        keys.push(Declaration { key, value_type, value, is_shared: entry.get("shared").value().is_true() });
    }
    Ok(keys)
}
