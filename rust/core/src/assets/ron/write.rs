//! Writes RON that reads back the same. What has an origin, and has not been edited, is written as it was.

use super::comments::comments_outside_records;
use super::layout::Brackets;
use super::origin::{Origin, OriginOf};
use super::read::read;
use super::syntax::{Group, Syntax};
use super::text::encode_like;
use super::trivia::{self, Shift};
use super::values::{Draft, Earlier, Slot, Writer, Written};
use crate::blackboard::Value;
use crate::document::{Data, Record, Role, SCRIPT_FIELDS, Type, VERSION};

/// The name of a dictionary's one entry when the dictionary stands for a resource, whose path that holds.
pub const RESOURCE_TAG: &str = "@resource";

const UNIT: &str = "    ";

/// A new file's text, with defaults left out. Fails with what is wrong.
pub fn write(record: &Record) -> Result<String, String> {
    Writer { rewrite: &Rewrite::NEW, unit: UNIT }.file(record)
}

/// A record's plain fields and tags that are not at their defaults, on one line. Saves have a checksum of it.
pub fn summary(record: &Record) -> String {
    let writer = Writer { rewrite: &Rewrite::NEW, unit: UNIT };
    let is_plain = |given: &Data| matches!(given, Data::Value(value) if !matches!(value, Value::Foreign(_)));
    let settings = record.class.own_fields().iter().filter(|own| !matches!(own.name, "node_comment" | "node_disabled"));
    let changed = settings
        .map(|own| Slot { name: own.name, now: record.get(own.name), holds: own.holds, is_path: false })
        .filter(|slot| record.differs_from_default(slot.name) && (is_plain(slot.now) || slot.name == "tags"));
    let field = |slot: Slot| Some(format!("{}: {}", slot.name, writer.new_value(slot, UNIT).ok()?));
    changed.filter_map(field).collect::<Vec<_>>().join(", ")
}

/// How a file is written over an earlier text.
pub struct Rewrite<'a> {
    /// The origin of the file's own record.
    pub file: Option<&'a Origin>,
    /// The origin of a record inside it. With None, each takes that of the likeliest record in the same field.
    pub origin_of: Option<OriginOf<'a>>,
    /// How to write a path, given any path that was written in its place.
    pub path: &'a dyn Fn(&str, Option<&str>) -> String,
}

impl Rewrite<'_> {
    const NEW: Self = Self { file: None, origin_of: None, path: &|path, _| path.into() };

    /// The file's bytes, in the encoding that it had. Fails with what is wrong.
    pub fn write(&self, record: &Record) -> Result<Vec<u8>, String> {
        let items = self.file.filter(|it| it.is_whole_file()).and_then(|it| it.item.value.group()).map(|it| &it.items);
        let unit = items.into_iter().flatten().map(|item| item.indent.as_str()).find(|indent| !indent.is_empty());
        let text = Writer { rewrite: self, unit: unit.unwrap_or(UNIT) }.file(record)?;
        Ok(encode_like(&text, self.file.map_or(&[], Origin::file)))
    }
}

impl Writer<'_> {
    fn file(&self, record: &Record) -> Result<String, String> {
        let origin = self.rewrite.file;
        let body = self.record(record, origin, "", true);
        let body = body.map_err(|field| format!("{field} holds a value that does not belong there. Correct it."))?;
        let text = match origin.map(|origin| &*origin.item) {
            Some(item) if item.is_file => format!("{}{body}{}", item.notes, item.after),
            Some(item) => format!("{}{body}\n", item.comments().map(|it| format!("{it}\n")).collect::<String>()),
            None => format!("{body}\n"),
        };
        // The engine lets a script set values that are out of range.
        read(text.as_bytes(), Role::FILES).map_err(|error| error.cause)?;
        Ok(text)
    }

    pub(super) fn record(&self, record: &Record, origin: Option<&Origin>, indent: &str, is_file: bool) -> Written {
        let class = record.class;
        let name = if class.role.is_named() { class.name } else { "" };
        let is_same_class = origin.is_some_and(|it| std::ptr::eq(it.record.class, class));
        let new = Group { open: format!("{name}("), close: ')', ..Group::default() };
        let group = origin.and_then(|it| it.item.value.group()).unwrap_or(&new);
        let script = SCRIPT_FIELDS[0];
        let was = |field: &str| {
            let is_known = field != SCRIPT_FIELDS[1] || origin?.record.get(script) == record.get(script);
            Some(origin?.record.get(field)).filter(|_| is_known)
        };
        let slot = |field: &str| {
            let field = &class.fields[class.index_of(field)?];
            let now = record.get(field.name);
            Some(Slot {
                name: field.name,
                now,
                holds: field.holds,
                is_path: field.name == script && !now.text().is_empty(),
            })
        };

        let (mut drafts, mut orphans) = (Vec::new(), Vec::new());
        for (origin, (place, item)) in
            origin.into_iter().flat_map(|it| std::iter::repeat(it).zip(group.items.iter().enumerate()))
        {
            let (slot, earlier) = (slot(&item.name), Earlier { origin, item, was: was(&item.name) });
            let comments = comments_outside_records(item, Some(origin.record.get(&item.name)));
            let is_cleared = |slot: Slot| !record.differs_from_default(slot.name) && earlier.was != Some(slot.now);
            match slot {
                Some(slot) if is_cleared(slot) && comments.is_empty() && !is_file => {}
                None if item.name != "version" => orphans.extend(comments),
                _ => drafts.push(Draft { slot, key: String::new(), earlier: Some((place, earlier)) }),
            }
        }
        let is_written = |field: &str| group.items.iter().any(|item| item.name == field);
        // A script may give a field its value, or add variables, without the file saying so.
        let is_implied =
            |field: &str| is_same_class && was(SCRIPT_FIELDS[1]).is_some() && was(field) == Some(record.get(field));
        let mut added: Vec<_> = class.fields.iter().map(|field| field.name).collect();
        added.retain(|field| !is_written(field) && record.differs_from_default(field) && !is_implied(field));
        // The reader tells a file's class by its name, or else by a field of its own.
        let is_told = class.own_fields().iter().any(|field| is_written(field.name) || added.contains(&field.name));
        let is_named = origin.is_some_and(|it| it.item.value.group().is_none_or(|it| !it.open.starts_with('(')));
        if is_file && class.role != Role::Profile && !is_told && !is_named {
            added.push(class.own_fields()[0].name);
        }
        let version = Data::from(VERSION);
        if is_file && !origin.is_some_and(Origin::is_whole_file) && !is_written("version") {
            let slot = Slot { name: "version", now: &version, holds: Type::Count, is_path: false };
            drafts.insert(0, Draft { slot: Some(slot), key: "version".into(), earlier: None });
        }
        // New settings go before the nodes below, which may be pages long.
        let holds_nodes =
            |draft: &Draft| draft.slot.is_some_and(|slot| matches!(slot.name, "child" | "children" | "root"));
        for field in added {
            let place = drafts.iter().position(holds_nodes).filter(|_| class.role != Role::Tree || field != "plan");
            drafts.insert(place.unwrap_or(drafts.len()), Draft { slot: slot(field), key: field.into(), earlier: None });
        }

        if let Some(Syntax::Atom(bare)) = origin.map(|it| &it.item.value)
            && is_same_class
            && drafts.is_empty()
        {
            return Ok(bare.clone());
        }
        let shift = Shift { from: origin.map_or(indent, |it| &it.item.indent), to: indent };
        let open = if is_same_class { &group.open } else { &new.open };
        orphans.extend(trivia::comments(&group.open).filter(|_| !is_same_class));
        let brackets = Brackets { group, shift, indent, unit: self.unit };
        self.group(&brackets, open, &drafts, &orphans, is_file && origin.is_none())
    }
}
