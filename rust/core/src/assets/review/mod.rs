//! Finds the mistakes in documents that compile, and then do nothing or the wrong thing.

mod aborts;
mod keys;
mod units;

pub use aborts::useless_aborts;
pub use keys::{KeyRead, KeyUses};
pub use units::{PixelScale, pixel_fields, pixel_settings};

use crate::document::{Data, MAX_NODES, Record};

/// Something that is probably not meant.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The node, as in the compiler's messages.
    pub path: String,
    /// What is wrong with it, and the remedy.
    pub problem: String,
}

/// A record of a document, and where it is.
struct Part<'a> {
    record: &'a Record,
    /// The field of its parent that holds it.
    field: &'static str,
    path: String,
}

impl<'a> Part<'a> {
    /// None for a document that is too large to compile. Shared parts can make a small one take for ever to walk.
    fn top(record: &'a Record) -> Option<Self> {
        fn fits(record: &Record, room: &mut usize) -> bool {
            let mut held = record.fields.iter().flat_map(entries).filter_map(Data::record);
            room.checked_sub(1).map(|left| *room = left).is_some() && held.all(|below| fits(below, room))
        }
        fits(record, &mut (4 * MAX_NODES)).then(|| Self { record, field: "", path: String::new() })
    }

    /// The records that it holds, but for disabled ones.
    fn below(&self) -> Vec<Self> {
        let mut parts = Vec::new();
        for (field, data) in self.record.class.fields.iter().zip(&self.record.fields) {
            for (index, entry) in entries(data).iter().enumerate() {
                let Some(record) = entry.record().filter(|it| !it.is_disabled()) else {
                    continue;
                };
                let step = match data {
                    _ if field.name == "children" => index.to_string(),
                    Data::List(_) => format!("{}[{index}]", field.name),
                    _ => field.name.into(),
                };
                let path = format!("{}/{step}:{}", self.path, record.class.name).trim_start_matches('/').into();
                parts.push(Self { record, field: field.name, path });
            }
        }
        parts
    }

    fn finding(&self, problem: impl Into<String>) -> Finding {
        Finding { path: self.path.clone(), problem: problem.into() }
    }
}

fn entries(data: &Data) -> &[Data] {
    if let Data::List(items) = data { items } else { std::slice::from_ref(data) }
}

#[cfg(test)]
mod tests;
