//! Compiles each tree and chart once, however many use it, and again when any part of it changes.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use godot::prelude::*;
use wary_core::agent::Agent;
use wary_core::assets::compile::{self};
use wary_core::assets::stock_chart;
use wary_core::behavior::CompileError;
use wary_core::behavior::chart::Chart;
use wary_core::behavior::tree::{ScriptNode, Tree};
use wary_core::blackboard::Declaration;
use wary_core::config::profile::StockBehavior;
use wary_core::document::Record;
use wary_core::query::Query;

use super::to_record::{RecordUse, to_record};
use crate::assets::edits;
use crate::engine;
use crate::support::{Guarded, report};

/// A profile's chart, and then its tree for each state.
pub type ChartSources = [Option<InstanceId>; 8];

/// What something is compiled from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CacheKey {
    Chart(ChartSources, StockBehavior),
    Query(InstanceId),
    Tree(InstanceId),
    /// The address of a `Subtree` node, and the tree in its key.
    Subtree(usize, Option<InstanceId>),
}

struct CacheEntry {
    /// The last version that compiled. The agents that use it keep it alive.
    good: Option<Weak<dyn Any + Send + Sync>>,
    /// Why the present version does not compile.
    problem: Option<CompileError>,
    is_stale: bool,
    parts: BTreeSet<InstanceId>,
    /// Keeps the address in a subtree's cache key from being reused.
    node: Option<Weak<ScriptNode>>,
}

struct CompileCache {
    entries: BTreeMap<CacheKey, CacheEntry>,
    /// The resources whose `changed` signal is connected.
    watched: BTreeSet<InstanceId>,
    prune_at: usize,
}

static CACHE: Guarded<CompileCache> =
    Guarded::new(CompileCache { entries: BTreeMap::new(), watched: BTreeSet::new(), prune_at: 0 });

/// The compiled chart. If it has errors, the last good version, or else the stock chart.
pub fn chart(sources: ChartSources, behavior: StockBehavior) -> Arc<Chart<Agent>> {
    let build = |reader: &mut WatchingReader| {
        let records = sources.iter().map(|id| id.map(|id| reader.record(id)).transpose());
        let records = records.collect::<Result<Vec<_>, _>>()?;
        // A tree is tried alone first, so that a message names its own file.
        for (id, tree) in sources.iter().zip(&records).skip(1) {
            reader.subject = id.or(reader.subject);
            tree.as_deref().map(compile::tree).transpose()?;
        }
        reader.subject = sources[0].or(reader.subject);
        let records: Vec<_> = records.iter().map(Option::as_deref).collect();
        compile::chart(records[0], &records[1..], behavior)
    };
    let own = (sources != [None; 8]).then(|| compiled(CacheKey::Chart(sources, behavior), None, build));
    own.flatten().unwrap_or_else(|| stock_chart(behavior))
}

/// The compiled tree, or its last good version.
pub fn tree(id: InstanceId) -> Option<Arc<Tree<Agent>>> {
    compiled(CacheKey::Tree(id), None, |reader| compile::tree(&*reader.record(id)?))
}

/// The compiled query, or its last good version.
pub fn query(id: InstanceId) -> Option<Arc<Query>> {
    compiled(CacheKey::Query(id), None, |reader| compile::query(&*reader.record(id)?))
}

/// The compiled tree of a `Subtree` node: the one with this `id`, or else the node's own.
pub fn subtree(node: &Arc<ScriptNode>, id: Option<InstanceId>) -> Option<Arc<Tree<Agent>>> {
    let own = node.record.get("tree").record();
    id.map(drop).or(own.map(drop))?;
    compiled(CacheKey::Subtree(Arc::as_ptr(node).addr(), id), Some(Arc::downgrade(node)), |reader| {
        let given = id.map(|id| reader.record(id)).transpose()?;
        compile::subtree(node, given.as_deref().or(own).unwrap_or(&node.record))
    })
}

/// The keys that a plan declares; none if it is bad.
pub fn plan(id: InstanceId) -> Vec<Declaration> {
    let keys = WatchingReader::default().record(id).and_then(|record| compile::plan(&record));
    keys.map_err(|problem| report::error(id, &problem)).unwrap_or_default()
}

/// Whether a tree, a chart or a plan would compile. Nothing is kept, watched or reported.
pub fn check(document: &Gd<Resource>) -> Result<(), CompileError> {
    let record = to_record(document, RecordUse::Compile, &mut |_| ())?;
    match record.class.role {
        wary_core::document::Role::Chart => compile::chart(Some(&record), &[], StockBehavior::default()).map(drop),
        wary_core::document::Role::Plan => compile::plan(&record).map(drop),
        _ => compile::tree(&record).map(drop),
    }
}

fn compiled<T: Any + Send + Sync>(
    key: CacheKey,
    node: Option<Weak<ScriptNode>>,
    build: impl FnOnce(&mut WatchingReader) -> Result<Arc<T>, CompileError>,
) -> Option<Arc<T>> {
    let (last, is_current, last_problem) = CACHE.with(|cache| {
        let Some(entry) = cache.entries.get(&key) else { return (None, false, None) };
        let last = entry.good.as_ref().and_then(|good| good.upgrade()?.downcast::<T>().ok());
        let is_current = !entry.is_stale && (last.is_some() || entry.problem.is_some());
        (last, is_current, entry.problem.clone())
    });
    // The editor caches nothing, since godot-rust warns of a signal connection that lasts until it quits.
    if is_current && !engine::is_editor() {
        return last;
    }
    let mut reader = WatchingReader::default();
    let built = build(&mut reader);
    let problem = built.as_ref().err().cloned();
    // A game may edit a broken tree in every tick.
    let subject = reader.subject.filter(|_| problem != last_problem || engine::is_editor());
    let report_problem = |problem| {
        let fallback_note = if last.is_some() { " The last good version keeps running." } else { "" };
        if let Some(subject) = subject {
            report::error_every_time(subject, &format!("{problem}{fallback_note}"));
        }
    };
    let current = built.map_err(report_problem).ok().or(last);
    let good = current.as_ref().map(|good| Arc::downgrade(good) as Weak<dyn Any + Send + Sync>);
    CACHE.with(|cache| {
        cache.prune();
        cache.entries.insert(key, CacheEntry { good, problem, is_stale: false, parts: reader.parts, node });
    });
    current
}

impl CompileCache {
    fn prune(&mut self) {
        if self.entries.len() + self.watched.len() > self.prune_at {
            self.watched.retain(|id| id.lookup_validity());
            self.entries.retain(|_, entry| {
                let is_used = entry.good.as_ref().is_some_and(|good| good.strong_count() > 0);
                let is_wanted = entry.problem.is_some() && entry.parts.iter().any(|id| self.watched.contains(id));
                (is_used || is_wanted) && entry.node.as_ref().is_none_or(|node| node.strong_count() > 0)
            });
            self.prune_at = 2 * (self.entries.len() + self.watched.len()) + 64;
        }
    }
}

/// Reads resources, and watches them from then on.
#[derive(Default)]
struct WatchingReader {
    parts: BTreeSet<InstanceId>,
    /// The resource that an error is reported against.
    subject: Option<InstanceId>,
}

impl WatchingReader {
    fn record(&mut self, id: InstanceId) -> Result<Arc<Record>, CompileError> {
        self.subject = Some(id);
        to_record(&engine::find(id).ok_or("it has been freed.")?, RecordUse::Compile, &mut |part| {
            let id = part.instance_id();
            self.parts.insert(id);
            if !engine::is_editor() && CACHE.with(|cache| cache.watched.insert(id)) {
                part.clone().connect("changed", &Callable::from_sync_fn("wary_changed", move |_| on_part_changed(id)));
            }
        })
    }
}

fn on_part_changed(part: InstanceId) {
    CACHE.with(|cache| {
        for entry in cache.entries.values_mut() {
            entry.is_stale |= entry.parts.contains(&part);
        }
    });
    edits::mark_behavior_edited();
}
