//! Writes RON that reads back the same.

use crate::blackboard::Value;
use crate::document::{Data, Field, Record, Role, Type, VERSION};

const WIDTH: usize = 100;

/// A file's text, with defaults left out. Fails with the name of a field that RON cannot hold.
pub fn write(record: &Record) -> Result<String, &'static str> {
    let mut fields = fields(record, 0)?;
    // The reader tells a file's class by its first field.
    if let Some(first) = record.class.own_fields().first()
        && record.class.role != Role::Profile
        && record.class.own_fields().iter().all(|field| field.default == *record.get(field.name))
    {
        fields.push(field(first, &first.default, 0)?);
    }
    fields.insert(0, format!("version: {VERSION}"));
    Ok(format!("{}\n", spread(["(", ")"], &fields, 0)))
}

/// A record's plain fields and tags that are not at their defaults, on one line. Saves have a checksum of it.
pub fn summary(record: &Record) -> String {
    let is_plain = |given: &Data| matches!(given, Data::Value(value) if !matches!(value, Value::Foreign(_)));
    let settings = record.class.own_fields().iter().filter(|own| own.name != "node_comment");
    let changed = settings
        .map(|own| (own, record.get(own.name)))
        .filter(|(own, given)| own.default != **given && (is_plain(given) || own.name == "tags"));
    changed.filter_map(|(own, given)| field(own, given, 0).ok()).collect::<Vec<_>>().join(", ")
}

fn fields(record: &Record, depth: usize) -> Result<Vec<String>, &'static str> {
    let given = record.class.fields.iter().zip(&record.fields).filter(|(field, value)| field.default != **value);
    given.map(|(known, value)| field(known, value, depth)).collect()
}

fn field(field: &Field, value: &Data, depth: usize) -> Result<String, &'static str> {
    Ok(format!("{}: {}", field.name, data(value, field.holds, field.name, depth + 1)?))
}

fn data(given: &Data, holds: Type, name: &'static str, depth: usize) -> Result<String, &'static str> {
    let quoted = |text: &str| ron::to_string(text).or(Err(name));
    Ok(match (given, holds) {
        (Data::Value(Value::Int(index)), Type::Choice(choices)) => (*choices.get(*index as usize).ok_or(name)?).into(),
        (Data::Value(Value::Float(number)), Type::Number(..)) => format!("{:?}", *number as f32),
        (Data::Value(Value::Null), _) => "None".into(),
        (Data::Value(Value::Bool(value)), _) => value.to_string(),
        (Data::Value(Value::Int(number)), _) => number.to_string(),
        (Data::Value(Value::Float(number)), _) => format!("{number:?}"),
        (Data::Value(Value::Text(text)), _) => quoted(text)?,
        (Data::Value(Value::Point(point)), _) => format!("(x: {:?}, y: {:?}, z: {:?})", point.x, point.y, point.z),
        (Data::Value(Value::Pixel(point)), _) => format!("(x: {:?}, y: {:?})", point.x, point.y),
        (Data::Value(Value::Object(_) | Value::Foreign(_)), _) => return Err(name),
        (Data::File(path), _) => quoted(path)?,
        (Data::List(items), _) => {
            let holds = if let Type::List(&item) = holds { item } else { holds };
            let items: Result<Vec<_>, _> = items.iter().map(|item| data(item, holds, name, depth + 1)).collect();
            bracket(["[", "]"], &items?, depth)
        }
        (Data::Values(entries), _) => {
            let entry = |(key, value): &(String, Data)| {
                Ok(format!("{}: {}", quoted(key)?, data(value, Type::Literal, name, depth + 1)?))
            };
            bracket(["{", "}"], &entries.iter().map(entry).collect::<Result<Vec<_>, &str>>()?, depth)
        }
        (Data::Record(record), _) => {
            let class = if record.class.role.is_named() { record.class.name } else { "" };
            format!("{class}{}", bracket(["(", ")"], &fields(record, depth)?, depth))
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
