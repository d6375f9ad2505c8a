//! Ties each record of a file to the text that it was read from.

use std::collections::HashMap;
use std::sync::Arc;

use super::syntax::{self, Item};
use super::text::decode;
use crate::document::{Data, Record};

/// Finds a record's origin.
pub type OriginOf<'a> = &'a dyn Fn(&Record) -> Option<Origin>;

/// The text that a record was read from. A record that is written with its origin keeps its comments and its layout,
/// wherever it has been moved to.
#[derive(Clone, Debug)]
pub struct Origin {
    pub(super) item: Arc<Item>,
    /// What the text stands for. What still equals this has not been edited.
    pub(super) record: Arc<Record>,
    pub(super) file: Arc<[u8]>,
}

impl Origin {
    /// That of a whole file, which the reader has accepted, and which was loaded as `record`.
    pub fn of_file(bytes: &[u8], record: Arc<Record>) -> Option<Self> {
        Some(Self { item: Arc::new(syntax::parse(&decode(bytes).ok()?)?), record, file: bytes.into() })
    }

    /// The record that the text stands for.
    pub fn record(&self) -> &Arc<Record> {
        &self.record
    }

    /// The bytes of its file.
    pub fn file(&self) -> &[u8] {
        &self.file
    }

    /// This origin, and those of all the records inside it.
    pub fn with_parts(self) -> Vec<Self> {
        let mut all = vec![self];
        let mut visited = 0;
        while let Some(origin) = all.get(visited).cloned() {
            for field in origin.item.value.group().iter().flat_map(|group| &group.items) {
                let data = origin.record.get(&field.name);
                let listed = field.value.group().into_iter().flat_map(|list| list.items.iter().zip(data.items()));
                all.extend(listed.chain([(field, data)]).filter_map(|(item, data)| origin.part(item, data)));
            }
            visited += 1;
        }
        all
    }

    /// The origin of an item in the same file, if it is a record.
    pub(super) fn part(&self, item: &Arc<Item>, data: &Data) -> Option<Self> {
        let Data::Record(record) = data else { return None };
        Some(Self { item: item.clone(), record: record.clone(), file: self.file.clone() })
    }

    pub(super) fn is_whole_file(&self) -> bool {
        self.item.is_file
    }
}

/// For each item of a list, the index of the earlier item that it is, or that it has taken the place of.
pub(super) fn match_items(
    now: &[Data],
    was: &[Data],
    items: &[Arc<Item>],
    origin_of: Option<OriginOf>,
) -> Vec<Option<usize>> {
    let (mut places, mut free) = (vec![None; now.len()], Vec::from_iter(0..was.len()));
    let mut is_open = vec![true; now.len()];
    if let Some(origin_of) = origin_of {
        let mut by_id: HashMap<_, _> = items.iter().zip(0..).map(|(item, place)| (item.id, place)).collect();
        for (index, record) in now.iter().enumerate().filter_map(|(index, data)| Some((index, data.record()?))) {
            places[index] = origin_of(record).and_then(|origin| by_id.remove(&origin.item.id));
            is_open[index] = false;
        }
        free.retain(|&place| was[place].record().is_none());
    }
    let is_alike = |a: &Data, b: &Data| a.record().map(|it| it.class.name) == b.record().map(|it| it.class.name);
    for is_match in [Data::eq, is_alike] {
        for index in (0..now.len()).filter(|&index| is_open[index]) {
            if places[index].is_none() {
                let found = free.iter().position(|&place| is_match(&now[index], &was[place]));
                places[index] = found.map(|found| free.remove(found));
            }
        }
    }
    places
}
