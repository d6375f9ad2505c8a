//! Writes the entries between a pair of brackets: each as it was, edited, moved here, or new.

use std::collections::HashMap;
use std::sync::Arc;

use super::comments::{comments_inside, comments_outside_records, note};
use super::layout::{Brackets, Entry};
use super::origin::{Origin, match_items};
use super::syntax::{Group, Item};
use super::text::indented;
use super::trivia::{self, Shift};
use super::write::{RESOURCE_TAG, Rewrite};
use crate::blackboard::Value;
use crate::document::{Data, SCRIPT_FIELDS, Type};

/// Fails with the name of a field that RON cannot hold.
pub(super) type Written<T = String> = Result<T, String>;

/// A value that is to be written.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    /// The field or the entry that it is in.
    pub name: &'a str,
    pub now: &'a Data,
    pub holds: Type,
    pub is_path: bool,
}

/// What was written in a slot's place.
#[derive(Clone, Copy)]
pub(super) struct Earlier<'a> {
    pub origin: &'a Origin,
    pub item: &'a Arc<Item>,
    /// What that stood for, if it is known.
    pub was: Option<&'a Data>,
}

/// An entry of a pair of brackets, before it is written.
pub(super) struct Draft<'a> {
    /// With None, the earlier text stays as it is.
    pub slot: Option<Slot<'a>>,
    /// How its name is written if it is new. Empty in a list.
    pub key: String,
    /// With its index in the brackets.
    pub earlier: Option<(usize, Earlier<'a>)>,
}

pub(super) struct Writer<'a> {
    pub rewrite: &'a Rewrite<'a>,
    /// One level of indentation.
    pub unit: &'a str,
}

impl Writer<'_> {
    pub(super) fn group(
        &self,
        brackets: &Brackets,
        open: &str,
        drafts: &[Draft],
        orphans: &[&str],
        is_new_file: bool,
    ) -> Written {
        let inner = brackets.inner_indent();
        let entries = drafts.iter().map(|draft| self.entry(draft, brackets.shift, &inner));
        let mut entries = entries.collect::<Written<Vec<_>>>()?;
        let spreads = is_new_file || brackets.must_spread(&entries);
        // What has a place was written for the line on which the brackets open.
        for entry in entries.iter_mut().filter(|entry| spreads && entry.place.is_some()) {
            entry.text = indented(&entry.text, self.unit);
        }
        Ok(brackets.join(&brackets.shift.apply(open), &entries, orphans, spreads))
    }

    fn entry(&self, draft: &Draft, shift: Shift, inner: &str) -> Written<Entry> {
        let (place, earlier) = draft.earlier.unzip();
        let kept = |item: &Item, value: String| {
            let [notes, lead, tail] = [&item.notes, &item.lead, &item.tail].map(|text| shift.apply(text));
            let text = format!("{notes}{}{lead}{value}{tail}", item.key);
            Entry { text, after: item.after.clone(), place, adds_lines: false }
        };
        let Some(slot) = draft.slot else {
            return Ok(earlier.map(|it| kept(it.item, it.item.value.text(shift))).unwrap_or_default());
        };
        let indent = earlier.map_or(inner.into(), |it| shift.indent(&it.item.indent));
        let origin = slot.now.record().and_then(|record| match self.rewrite.origin_of {
            Some(origin_of) => origin_of(record),
            None => earlier.and_then(|it| it.origin.part(it.item, it.was?)),
        });
        // The comments of a record go where the record goes, and those of anything else stay in its place.
        let stays = earlier.filter(|it| match it.was.and_then(Data::record) {
            Some(_) => origin.as_ref().is_some_and(|origin| origin.item.id == it.item.id),
            None => origin.is_none(),
        });
        let value = match (slot.now.record(), stays) {
            (Some(record), _) => self.record(record, origin.as_ref(), &indent, false)?,
            (None, Some(earlier)) => self.edited_value(slot, earlier, shift, &indent)?,
            (None, None) => self.new_value(slot, &indent)?,
        };
        if let Some(earlier) = stays {
            return Ok(kept(earlier.item, value));
        }

        let key = earlier.map_or(&draft.key, |it| &it.item.key);
        let left = earlier.filter(|it| it.was.and_then(Data::record).is_none());
        let mut notes: String = left.iter().flat_map(|it| it.item.comments()).map(|it| note(it, &indent)).collect();
        let mut after = String::new();
        match origin.as_ref().map(|origin| &*origin.item) {
            Some(item) if item.is_file => notes.extend(item.comments().map(|it| note(it, &indent))),
            Some(item) => {
                notes += &Shift { from: &item.indent, to: &indent }.apply(&item.notes);
                notes.extend(
                    [&item.lead, &item.tail]
                        .into_iter()
                        .flat_map(|it| trivia::comments(it))
                        .map(|it| note(it, &indent)),
                );
                after.clone_from(&item.after);
            }
            None => {}
        }
        let adds_lines =
            notes.contains('\n') || trivia::ends_in_line_comment(&after) || place.is_none() && value.contains('\n');
        let text = format!("{notes}{key}{}{value}", if key.is_empty() { "" } else { ": " });
        Ok(Entry { text, after, place, adds_lines })
    }

    fn edited_value(&self, slot: Slot, earlier: Earlier, shift: Shift, indent: &str) -> Written {
        let Earlier { item, was, .. } = earlier;
        let brackets = |group| Brackets { group, shift, indent, unit: self.unit };
        match (slot.now, was, item.value.group()) {
            (Data::List(_), Some(Data::List(was)), Some(group))
                if group.close == ']' && was.len() == group.items.len() && !is_curve(slot.holds) =>
            {
                return self.list(slot, &brackets(group), Some(earlier));
            }
            (Data::Values(_), Some(Data::Values(_)), Some(group))
                if group.close == '}' || matches!(slot.holds, Type::Values) =>
            {
                return self.dictionary(slot, &brackets(group), Some(earlier));
            }
            _ => {}
        }
        if let Some((now, written)) = path_in(slot).zip(item.value.string()) {
            let path = (self.rewrite.path)(now, Some(&written));
            return if path == written { Ok(item.value.text(shift)) } else { quoted(&path, slot) };
        }
        if was == Some(slot.now) {
            return Ok(item.value.text(shift));
        }
        let comments = comments_inside(&item.value, was).into_iter().map(|it| note(it, indent)).collect::<String>();
        Ok(comments + &self.new_value(slot, indent)?)
    }

    pub(super) fn new_value(&self, slot: Slot, indent: &str) -> Written {
        if let Some(path) = path_in(slot) {
            return quoted(&(self.rewrite.path)(path, None), slot);
        }
        let empty = |open: &str, close| Group { open: open.into(), close, ..Group::default() };
        let shift = Shift { from: indent, to: indent };
        let brackets = |group| Brackets { group, shift, indent, unit: self.unit };
        Ok(match (slot.now, slot.holds) {
            (Data::Value(Value::Int(index)), Type::Choice(choices)) => {
                (*choices.get(*index as usize).ok_or(slot.name)?).into()
            }
            (Data::Value(Value::Float(number)), Type::Number(..)) => format!("{:?}", *number as f32),
            (Data::Value(Value::Null), _) => "None".into(),
            (Data::Value(Value::Bool(value)), _) => value.to_string(),
            (Data::Value(Value::Int(number)), _) => number.to_string(),
            (Data::Value(Value::Float(number)), _) => format!("{number:?}"),
            (Data::Value(Value::Text(text)), _) => quoted(text, slot)?,
            (Data::Value(Value::Point(point)), _) => format!("(x: {:?}, y: {:?}, z: {:?})", point.x, point.y, point.z),
            (Data::Value(Value::Pixel(point)), _) => format!("(x: {:?}, y: {:?})", point.x, point.y),
            (Data::Value(Value::Object(_) | Value::Foreign(_)) | Data::File(_) | Data::Record(_), _) => {
                return Err(slot.name.into());
            }
            (Data::List(_), _) => self.list(slot, &brackets(&empty("[", ']')), None)?,
            (Data::Values(_), _) => self.dictionary(slot, &brackets(&empty("{", '}')), None)?,
        })
    }

    fn list(&self, slot: Slot, brackets: &Brackets, earlier: Option<Earlier>) -> Written {
        let (now, items) = (slot.now.items(), &brackets.group.items);
        let was = earlier.and_then(|it| it.was).map_or(&[][..], Data::items);
        let places = match_items(now, was, items, self.rewrite.origin_of);
        let holds = if let Type::List(&item) = slot.holds { item } else { slot.holds };
        let earlier_at =
            |place: usize| Some((place, Earlier { item: &items[place], was: Some(&was[place]), ..earlier? }));
        let draft = |(now, place): (_, &Option<usize>)| Draft {
            slot: Some(Slot { now, holds, ..slot }),
            key: String::new(),
            earlier: place.and_then(earlier_at),
        };
        let drafts: Vec<_> = now.iter().zip(&places).map(draft).collect();
        let mut is_gone = vec![true; was.len()];
        for &place in places.iter().flatten() {
            is_gone[place] = false;
        }
        let gone = (0..was.len()).filter(|&place| is_gone[place]);
        let orphans: Vec<_> =
            gone.flat_map(|place| comments_outside_records(&items[place], Some(&was[place]))).collect();
        self.group(brackets, &brackets.group.open, &drafts, &orphans, false)
    }

    fn dictionary(&self, slot: Slot, brackets: &Brackets, earlier: Option<Earlier>) -> Written {
        let was = earlier.and_then(|it| it.was).map_or(&[][..], Data::entries);
        let [now, was] = [slot.now.entries(), was]
            .map(|all| HashMap::<_, _>::from_iter(all.iter().map(|(name, data)| (name.as_str(), data))));
        let entry = |name, now| Slot { name: slot.name, now, holds: Type::Literal, is_path: name == RESOURCE_TAG };
        let (mut drafts, mut orphans, mut unwritten) = (Vec::new(), Vec::new(), now.clone());
        for (earlier, (place, item)) in
            earlier.into_iter().flat_map(|it| std::iter::repeat(it).zip(brackets.group.items.iter().enumerate()))
        {
            let name = item.name.as_str();
            let earlier = Earlier { item, was: was.get(name).copied(), ..earlier };
            match unwritten.remove(name) {
                None if earlier.was.is_some() || slot.name != SCRIPT_FIELDS[1] => {
                    orphans.extend(comments_outside_records(item, None))
                }
                // The editor leaves out a script's variable that is at its default, which the file may still give.
                now => drafts.push(Draft {
                    slot: now.map(|now| entry(name, now)),
                    key: String::new(),
                    earlier: Some((place, earlier)),
                }),
            }
        }
        for (name, now) in slot.now.entries() {
            let is_implied = slot.name == SCRIPT_FIELDS[1] && was.get(name.as_str()) == Some(&now);
            if unwritten.contains_key(name.as_str()) && !is_implied {
                drafts.push(Draft { slot: Some(entry(name, now)), key: quoted(name, slot)?, earlier: None });
            }
        }
        self.group(brackets, &brackets.group.open, &drafts, &orphans, false)
    }
}

/// A curve's points are written with or without their tangents.
fn is_curve(holds: Type) -> bool {
    matches!(holds, Type::List(Type::List(_)))
}

fn path_in(slot: Slot<'_>) -> Option<&str> {
    match slot.now {
        Data::File(path) => Some(path),
        data => Some(data.text()).filter(|path| slot.is_path && !path.is_empty()),
    }
}

fn quoted(text: &str, slot: Slot) -> Written {
    ron::to_string(text).map_err(|_| slot.name.into())
}
