//! The engine's side of an actor's trees, as it is saved. A node takes its own up when it is next called.

use std::collections::BTreeMap;
use std::sync::Arc;

use godot::prelude::*;
use serde::{Deserialize, Serialize};
use wary_core::tree::{External, Runner};

use super::{Instance, Run, script, subtree};
use crate::documents::script_variables;
use crate::engine;
use crate::runtime::Seat;
use crate::runtime::saving::Datum;
use crate::values::{self, Carried};

#[derive(Clone, Serialize, Deserialize)]
pub struct SavedInstance {
    is_entered: bool,
    index: usize,
    subtree: Runner,
    variables: Vec<(String, Datum)>,
}

/// By the paths of the nodes in their trees.
pub type SavedScripts = BTreeMap<String, SavedInstance>;

/// A saved instance, with its variables as the engine has them.
pub(super) type Dormant = (SavedInstance, Vec<(String, Variant)>);

fn save(instance: &Instance, node: &External, root: &Gd<Node>) -> SavedInstance {
    let copy = instance.object.clone().and_then(|object| object.try_cast::<Resource>().ok());
    let original = values::to_variant(node.record.get("script").value()).try_to::<Gd<Resource>>().ok();
    let variables = copy.zip(original).into_iter().flat_map(|(copy, original)| {
        // A setting that the script has left alone stays the tree's to change.
        let is_own = |(name, is_exported): &(StringName, bool)| !is_exported || copy.get(name) != original.get(name);
        let own = script_variables(&copy).into_iter().filter(is_own);
        Vec::from_iter(own.map(|(name, _)| (name.to_string(), Datum::new(&copy.get(&name), root))))
    });
    SavedInstance {
        is_entered: instance.is_entered,
        index: instance.index,
        subtree: instance.subtree.runner.clone(),
        variables: variables.collect(),
    }
}

impl Seat {
    pub(in crate::runtime) fn save_scripts(&self, root: &Gd<Node>) -> SavedScripts {
        let Some(workshop) = self.workshop.with(Option::take) else { return SavedScripts::new() };
        let awake = workshop.0.instances.values().filter_map(|(node, instance)| {
            let node = node.upgrade()?;
            Some((node.path.clone(), save(instance.as_ref()?, &node, root)))
        });
        let saved =
            workshop.0.dormant.iter().map(|(path, (saved, _))| (path.clone(), saved.clone())).chain(awake).collect();
        self.workshop.with(|slot| *slot = Some(workshop));
        saved
    }

    pub(in crate::runtime) fn load_scripts(self: &Arc<Self>, scripts: SavedScripts, root: InstanceId) {
        let Some(root) = engine::find::<Node>(root).filter(|_| !scripts.is_empty()) else { return };
        let mut workshop = super::Workshop::new(self);
        for (path, saved) in scripts {
            let variables =
                saved.variables.iter().filter_map(|(name, datum)| Some((name.clone(), datum.value(&root)?))).collect();
            workshop.dormant.insert(path, (saved, variables));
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
        let subtree = subtree::Running::saved(saved.subtree);
        Some(Box::new(Instance {
            object: copy,
            index: saved.index,
            subtree,
            is_entered: saved.is_entered,
            must_resume: saved.is_entered,
            ..Instance::default()
        }))
    }
}
