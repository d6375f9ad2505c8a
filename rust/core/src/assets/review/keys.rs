//! Finds the keys that documents read and that none of them writes.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::{Finding, Part, entries};
use crate::assets::stock::{CHART, CIVILIAN_CHART, FIGHTS};
use crate::blackboard::Key;
use crate::document::{Record, Role, Type};

/// Names that are at least this alike are taken for one that is misspelt.
const MISSPELT: f64 = 0.75;
/// A name that is less alike is not suggested.
const SUGGESTED: f64 = 0.5;

/// The keys that the stock trees write, which any tree on the same agent may read.
static STOCK: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let mut uses = KeyUses::default();
    for record in FIGHTS.iter().chain([&*CHART, &*CIVILIAN_CHART]) {
        uses.add(record);
    }
    uses.written.into_iter().chain(Key::built_in().map(|key| key.name().to_string())).collect()
});

/// A field that reads a key.
#[derive(Clone, Debug)]
pub struct KeyRead {
    /// The key's name outside any subtree.
    pub name: String,
    field: &'static str,
    path: String,
}

/// What is known to write the keys of one blackboard.
#[derive(Debug, Default)]
pub struct KeyUses {
    written: BTreeSet<String>,
    /// Whether trees that are not known may write others.
    is_partial: bool,
}

/// For the names in a subtree, those that they stand for outside it. None for a parameter, which is always set.
type Scope = Vec<(String, Option<String>)>;

impl KeyUses {
    /// For a tree alone, without the others that share its blackboard. Only misspellings are then found.
    pub fn partial() -> Self {
        Self { is_partial: true, ..Self::default() }
    }

    /// Notes the keys that a document writes or declares, and returns those that it reads.
    pub fn add(&mut self, document: &Record) -> Vec<KeyRead> {
        let mut reads = Vec::new();
        match Part::top(document) {
            Some(top) => self.visit(&top, &Scope::new(), &mut reads),
            None => self.is_partial = true,
        }
        reads
    }

    /// Notes a key that something other than a document writes.
    pub fn add_written(&mut self, name: String) {
        self.written.insert(name);
    }

    /// What is wrong with a read, if nothing that has been added writes its key.
    pub fn check(&self, read: &KeyRead) -> Option<Finding> {
        let KeyRead { name, field, path } = read;
        if self.written.contains(name) || STOCK.contains(name) {
            return None;
        }
        let likeness =
            |known: &str| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &known.to_lowercase());
        let known = STOCK.iter().chain(&self.written).map(|known| (likeness(known), known));
        let (likeness, nearest) = known.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let remedy = match likeness >= SUGGESTED {
            true => format!("Did you mean `{nearest}`? If the game writes it, declare it in a plan."),
            false => "Write it with a node or a script, or if the game does, declare it in a plan.".into(),
        };
        let problem = format!("{field} reads `{name}`, which nothing writes. {remedy}");
        (!self.is_partial || likeness >= MISSPELT).then(|| Finding { path: path.clone(), problem })
    }

    fn visit(&mut self, part: &Part, scope: &Scope, reads: &mut Vec<KeyRead>) {
        let record = part.record;
        if record.class.role == Role::Key {
            self.written.extend(resolve(scope, record.get("name").text()));
        }
        for (field, data) in record.class.fields.iter().zip(&record.fields) {
            let is_list = matches!((record.class.name, field.name), ("Expression", "keys") | (_, "argument_keys"));
            if !is_list && !matches!(field.holds, Type::Key(_)) {
                continue;
            }
            let names =
                entries(data).iter().map(|it| it.text()).filter(|it| !it.is_empty() && !it.starts_with("profile/"));
            for name in names.filter_map(|name| resolve(scope, name)) {
                if is_output(record.class.name, field.name) {
                    self.written.insert(name);
                } else {
                    reads.push(KeyRead { name, field: field.name, path: part.path.clone() });
                }
            }
        }
        self.is_partial |= !record.get("tree_key").text().is_empty();
        for below in part.below() {
            if record.class.name == "Subtree" && below.field == "tree" {
                self.visit(&below, &scope_within(record, scope), reads);
            } else {
                self.visit(&below, scope, reads);
            }
        }
    }
}

fn is_output(class: &str, field: &str) -> bool {
    matches!(
        (class, field),
        (_, "result_key" | "item_key" | "in_sight_key")
            | ("SetKey" | "AttackRange" | "LowHealth", "key")
            | ("RunQuery", "node_key")
            | ("TrackTarget", "distance_key")
            | ("Transition", "data_key")
    )
}

fn resolve(scope: &Scope, name: &str) -> Option<String> {
    scope.iter().find(|(inner, _)| inner == name).map_or(Some(name.into()), |(_, outer)| outer.clone())
}

fn scope_within(subtree: &Record, outer: &Scope) -> Scope {
    let parameters = subtree.get("parameters").entries().iter().map(|(name, _)| (name.clone(), None));
    let bindings =
        subtree.get("bindings").entries().iter().map(|(name, key)| (name.clone(), resolve(outer, key.text())));
    parameters.chain(bindings).chain(outer.iter().cloned()).collect()
}
