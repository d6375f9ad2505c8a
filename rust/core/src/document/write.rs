//! Writes RON that reads back the same.

use super::{Data, Record, Role, Type, VERSION};
use crate::blackboard::Value;

const WIDTH: usize = 100;

/// A file's text, with defaults left out. Fails with the name of a field that RON cannot hold.
pub fn write(record: &Record) -> Result<String, &'static str> {
    let mut fields = fields(record, 0)?;
    // The reader tells a file's class by its first field.
    if fields.is_empty() && record.class.role != Role::Profile {
        let first = record.class.fields.iter().find(|field| !matches!(field.holds, Type::One(Role::NODES)));
        fields.extend(
            first
                .map(|field| {
                    Ok::<_, &str>(format!(
                        "{}: {}",
                        field.name,
                        data(&field.default, field.holds, 0).ok_or(field.name)?
                    ))
                })
                .transpose()?,
        );
    }
    fields.insert(0, format!("version: {VERSION}"));
    Ok(format!("{}\n", spread(["(", ")"], &fields, 0)))
}

fn fields(record: &Record, depth: usize) -> Result<Vec<String>, &'static str> {
    let given = record.class.fields.iter().zip(&record.fields).filter(|(field, value)| field.default != **value);
    given
        .map(|(field, value)| Ok(format!("{}: {}", field.name, data(value, field.holds, depth + 1).ok_or(field.name)?)))
        .collect()
}

fn data(given: &Data, holds: Type, depth: usize) -> Option<String> {
    let quoted = |text: &str| ron::to_string(text).ok();
    Some(match (given, holds) {
        (Data::Value(Value::Int(index)), Type::Choice(choices)) => (*choices.get(*index as usize)?).into(),
        (Data::Value(Value::Float(number)), Type::Number(..)) => ron::to_string(&(*number as f32)).ok()?,
        (Data::Value(Value::Null), Type::One(roles)) if roles[0].is_named() => return None,
        (Data::Value(Value::Null), _) => "None".into(),
        (Data::Value(Value::Bool(value)), _) => value.to_string(),
        (Data::Value(Value::Int(number)), _) => number.to_string(),
        (Data::Value(Value::Float(number)), _) => ron::to_string(number).ok()?,
        (Data::Value(Value::Text(text)), _) => quoted(text)?,
        (Data::Value(Value::Point(point)), _) => format!("(x: {:?}, y: {:?}, z: {:?})", point.x, point.y, point.z),
        (Data::Value(Value::Object(_) | Value::Foreign(_)), _) => return None,
        (Data::File(path), _) => quoted(path)?,
        (Data::List(items), _) => {
            let holds = if let Type::List(&item) = holds { item } else { holds };
            let items: Option<Vec<_>> = items.iter().map(|item| data(item, holds, depth + 1)).collect();
            bracket(["[", "]"], &items?, depth)
        }
        (Data::Values(entries), _) => {
            let entry = |(name, value): &(String, Data)| {
                Some(format!("{}: {}", quoted(name)?, data(value, Type::Literal, depth + 1)?))
            };
            bracket(["{", "}"], &entries.iter().map(entry).collect::<Option<Vec<_>>>()?, depth)
        }
        (Data::Record(record), _) => {
            let name = if record.class.role.is_named() { record.class.name } else { "" };
            format!("{name}{}", bracket(["(", ")"], &fields(record, depth).ok()?, depth))
        }
    })
}

/// On one line if that is short.
fn bracket([open, close]: [&str; 2], items: &[String], depth: usize) -> String {
    let is_short = items.iter().map(|item| item.len() + 2).sum::<usize>() + 4 * depth < WIDTH;
    if items.is_empty() || (is_short && !items.iter().any(|item| item.contains('\n'))) {
        return format!("{open}{}{close}", items.join(", "));
    }
    spread([open, close], items, depth)
}

fn spread([open, close]: [&str; 2], items: &[String], depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let lines: Vec<_> = items.iter().map(|item| format!("{indent}    {item},\n")).collect();
    format!("{open}\n{}{indent}{close}", lines.concat())
}
