//! Compiles each tree and chart once, however many use it, and again when any part of it changes.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use godot::prelude::*;
use wary_core::actor::SharedChart;
use wary_core::blackboard::Declaration;
use wary_core::compile::{self, Problem};
use wary_core::document::Record;
use wary_core::profile::AttackStyle;
use wary_core::query::Query;
use wary_core::tree::{External, Tree};

use super::gather::{Purpose, gather};
use crate::guarded::Guarded;
use crate::{engine, report, runtime};

/// A profile's chart, and then its tree for each state.
pub type ChartSources = [Option<InstanceId>; 8];

/// What something is compiled from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Chart(ChartSources, AttackStyle),
    Query(InstanceId),
    Tree(InstanceId),
    /// The address of a `Subtree` node, and the tree in its key.
    Subtree(usize, Option<InstanceId>),
}

struct Entry {
    /// The last version that compiled. Its users keep it alive.
    good: Option<Weak<dyn Any + Send + Sync>>,
    has_failed: bool,
    is_stale: bool,
    parts: BTreeSet<InstanceId>,
    /// Keeps the address in a subtree's source from being used again.
    node: Option<Weak<External>>,
}

struct Library {
    entries: BTreeMap<Source, Entry>,
    /// The resources whose `changed` signal is connected.
    watched: BTreeSet<InstanceId>,
    tidy_at: usize,
}

static LIBRARY: Guarded<Library> =
    Guarded::new(Library { entries: BTreeMap::new(), watched: BTreeSet::new(), tidy_at: 0 });

/// The chart for these, or the last that was good, or else the stock one.
pub fn chart(sources: ChartSources, style: AttackStyle) -> SharedChart {
    let build = |reader: &mut Reader| {
        let records = sources.iter().map(|id| id.map(|id| reader.record(id)).transpose());
        let records = records.collect::<Result<Vec<_>, _>>()?;
        // A tree is tried alone first, so that a message names its own file.
        for (id, tree) in sources.iter().zip(&records).skip(1) {
            reader.subject = id.or(reader.subject);
            tree.as_deref().map(compile::tree).transpose()?;
        }
        reader.subject = sources[0].or(reader.subject);
        let records: Vec<_> = records.iter().map(Option::as_deref).collect();
        compile::chart(records[0], &records[1..], style)
    };
    let own = (sources != [None; 8]).then(|| compiled(Source::Chart(sources, style), None, build));
    SharedChart(own.flatten().unwrap_or_else(|| compile::stock_chart(style)))
}

/// A tree as it runs, or its last good version.
pub fn tree(id: InstanceId) -> Option<Arc<Tree>> {
    compiled(Source::Tree(id), None, |reader| compile::tree(&*reader.record(id)?))
}

/// A query as it runs, or its last good version.
pub fn query(id: InstanceId) -> Option<Arc<Query>> {
    compiled(Source::Query(id), None, |reader| compile::query(&*reader.record(id)?))
}

/// The tree that a `Subtree` node has found in its key, or with none its own.
pub fn subtree(node: &Arc<External>, id: Option<InstanceId>) -> Option<Arc<Tree>> {
    let own = node.record.get("tree").record();
    id.map(drop).or(own.map(drop))?;
    compiled(Source::Subtree(Arc::as_ptr(node).addr(), id), Some(Arc::downgrade(node)), |reader| {
        let given = id.map(|id| reader.record(id)).transpose()?;
        compile::subtree(node, given.as_deref().or(own).unwrap_or(&node.record))
    })
}

/// The keys that a plan declares; none if it is bad.
pub fn plan(id: InstanceId) -> Vec<Declaration> {
    let keys = Reader::default().record(id).and_then(|record| compile::plan(&record));
    keys.map_err(|problem| report::error(id, &problem)).unwrap_or_default()
}

/// Whether a tree, a chart or a plan would compile. Nothing is kept, watched or reported.
pub fn check(document: &Gd<Resource>) -> Result<(), Problem> {
    let record = gather(document, Purpose::Compile, &mut |_| ())?;
    match record.class.role {
        wary_core::document::Role::Chart => compile::chart(Some(&record), &[], AttackStyle::Ranged).map(drop),
        wary_core::document::Role::Plan => compile::plan(&record).map(drop),
        _ => compile::tree(&record).map(drop),
    }
}

fn compiled<T: Any + Send + Sync>(
    source: Source,
    node: Option<Weak<External>>,
    build: impl FnOnce(&mut Reader) -> Result<Arc<T>, Problem>,
) -> Option<Arc<T>> {
    let (last, is_current) = LIBRARY.with(|library| {
        let Some(entry) = library.entries.get(&source) else { return (None, false) };
        let last = entry.good.as_ref().and_then(|good| good.upgrade()?.downcast::<T>().ok());
        let is_current = !entry.is_stale && (last.is_some() || entry.has_failed);
        (last, is_current)
    });
    // The editor watches nothing, since the binding warns of a connection that lasts until it quits.
    if is_current && !engine::is_editor() {
        return last;
    }
    let mut reader = Reader::default();
    let built = build(&mut reader);
    let (has_failed, subject) = (built.is_err(), reader.subject);
    let complain = |problem| {
        let meanwhile = if last.is_some() { " The last good version keeps running." } else { "" };
        subject.into_iter().for_each(|subject| report::each_error(subject, &format!("{problem}{meanwhile}")));
    };
    let current = built.map_err(complain).ok().or(last);
    let good = current.as_ref().map(|good| Arc::downgrade(good) as Weak<dyn Any + Send + Sync>);
    LIBRARY.with(|library| {
        library.tidy();
        library.entries.insert(source, Entry { good, has_failed, is_stale: false, parts: reader.parts, node });
    });
    current
}

impl Library {
    fn tidy(&mut self) {
        if self.entries.len() + self.watched.len() > self.tidy_at {
            self.watched.retain(|id| id.lookup_validity());
            self.entries.retain(|_, entry| {
                let is_used = entry.good.as_ref().is_some_and(|good| good.strong_count() > 0);
                let is_wanted = entry.has_failed && entry.parts.iter().any(|id| self.watched.contains(id));
                (is_used || is_wanted) && entry.node.as_ref().is_none_or(|node| node.strong_count() > 0)
            });
            self.tidy_at = 2 * (self.entries.len() + self.watched.len()) + 64;
        }
    }
}

/// Reads resources, and watches them from then on.
#[derive(Default)]
struct Reader {
    parts: BTreeSet<InstanceId>,
    /// What a problem would be with.
    subject: Option<InstanceId>,
}

impl Reader {
    fn record(&mut self, id: InstanceId) -> Result<Arc<Record>, Problem> {
        self.subject = Some(id);
        gather(&engine::find(id).ok_or("it has been freed.")?, Purpose::Compile, &mut |part| {
            let id = part.instance_id();
            self.parts.insert(id);
            if !engine::is_editor() && LIBRARY.with(|library| library.watched.insert(id)) {
                part.clone().connect("changed", &Callable::from_sync_fn("wary_changed", move |_| note_change(id)));
            }
        })
    }
}

fn note_change(part: InstanceId) {
    LIBRARY
        .with(|library| library.entries.values_mut().for_each(|entry| entry.is_stale |= entry.parts.contains(&part)));
    runtime::note_new_behaviour();
}
