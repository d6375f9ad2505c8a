//! The engine's side of an actor's trees, as it is saved. A node takes its own up when it is next called.

use std::collections::BTreeMap;
use std::sync::Arc;

use godot::prelude::*;
use wary_core::save::schema::Script;
use wary_core::tree::{External, Runner};

use super::{Instance, Run, script, subtree};
use crate::documents::script_variables;
use crate::runtime::Seat;
use crate::runtime::saving::{FoundNodes, NodeTable, from_datum, to_datum};
use crate::values::{self, Carried};

/// A saved instance, with its variables as the engine has them.
pub(super) type Dormant = (Script, Vec<(String, Variant)>);

fn capture(instance: &Instance, node: &External) -> Dormant {
    let copy = instance.object.clone().and_then(|object| object.try_cast::<Resource>().ok());
    let original = values::to_variant(node.record.get("script").value()).try_to::<Gd<Resource>>().ok();
    let variables = copy.zip(original).into_iter().flat_map(|(copy, original)| {
        // A setting that the script has left alone stays the tree's to change.
        let is_own = |(name, is_exported): &(StringName, bool)| !is_exported || copy.get(name) != original.get(name);
        let own = script_variables(&copy).into_iter().filter(is_own);
        Vec::from_iter(own.map(|(name, _)| (name.to_string(), copy.get(&name))))
    });
    let script = Script {
        is_entered: instance.is_entered,
        index: instance.index as u32,
        subtree: instance.subtree.runner.to_saved(),
        variables: Vec::new(),
    };
    (script, variables.collect())
}

impl Seat {
    /// By the paths of the nodes in their trees.
    pub(in crate::runtime) fn save_scripts(&self, table: &mut NodeTable) -> Vec<(String, Script)> {
        let Some(workshop) = self.workshop.with(Option::take) else { return Vec::new() };
        let awake = workshop.0.instances.values().filter_map(|(node, instance)| {
            let node = node.upgrade()?;
            Some((node.path.clone(), capture(instance.as_ref()?, &node)))
        });
        let all: BTreeMap<_, _> = workshop.0.dormant.clone().into_iter().chain(awake).collect();
        self.workshop.with(|slot| *slot = Some(workshop));
        let saved = all.into_iter().map(|(path, (script, variables))| {
            let variables = variables.into_iter().map(|(name, value)| (name, to_datum(&value, table))).collect();
            (path, Script { variables, ..script })
        });
        saved.collect()
    }

    pub(in crate::runtime) fn load_scripts(self: &Arc<Self>, scripts: &[(String, Script)], nodes: &FoundNodes) {
        if scripts.is_empty() {
            return;
        }
        let mut workshop = super::Workshop::new(self);
        for (path, script) in scripts {
            let variables =
                script.variables.iter().filter_map(|(name, datum)| Some((name.clone(), from_datum(datum, nodes)?)));
            workshop.dormant.insert(path.clone(), (script.clone(), variables.collect()));
        }
        let workshop = Box::new(Carried(workshop));
        self.workshop.with(|slot| slot.replace(workshop));
    }
}

impl Run<'_> {
    /// A node's instance as it was saved, if it was.
    pub(super) fn wake(&mut self, node: &External) -> Option<Box<Instance>> {
        let (saved, variables) = self.workshop.dormant.remove(&node.path)?;
        let copy = node.record.class.is_scripted().then(|| script::copy_of(node)).flatten();
        if let Some(mut copy) = copy.clone().and_then(|copy| copy.try_cast::<Resource>().ok()) {
            let known = script_variables(&copy);
            for (name, value) in variables.iter().filter(|(name, _)| known.iter().any(|(own, _)| *own == name.as_str()))
            {
                let own = copy.get(name);
                // A typed container takes only one of its own type.
                if own.get_type() == value.get_type()
                    && matches!(own.get_type(), VariantType::ARRAY | VariantType::DICTIONARY)
                {
                    let typed = own.call("duplicate", &[]);
                    typed.call("assign", std::slice::from_ref(value));
                    copy.set(name, &typed);
                } else {
                    copy.set(name, value);
                }
            }
        }
        let subtree = subtree::Running::saved(Runner::from_saved(&saved.subtree));
        Some(Box::new(Instance {
            object: copy,
            index: saved.index as usize,
            subtree,
            is_entered: saved.is_entered,
            must_resume: saved.is_entered,
            ..Instance::default()
        }))
    }
}
