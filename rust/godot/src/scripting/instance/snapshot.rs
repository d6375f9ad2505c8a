//! Captures a node instance for a save, and restores it after a load.

use godot::prelude::*;
use wary_core::behavior::tree::{Runner, ScriptKind, ScriptNode};
use wary_core::save::schema::Script;

use super::subtree::SubtreeInstance;
use super::{NodeInstance, script};
use crate::assets;
use crate::engine::{Sendable, values};

/// The saved state of one node instance.
#[derive(Clone)]
pub struct ScriptSnapshot {
    /// Everything but the variables.
    pub state: Script,
    /// The script's variables, by name.
    pub variables: Vec<(String, Sendable<Variant>)>,
}

impl ScriptSnapshot {
    pub(in crate::scripting) fn of(instance: &NodeInstance, node: &ScriptNode) -> Self {
        let copy = instance.object.clone().and_then(|object| object.0.try_cast::<Resource>().ok());
        let original = values::to_variant(node.record.get("script").value()).try_to::<Gd<Resource>>().ok();
        let mut variables = Vec::new();
        if let Some((copy, original)) = copy.zip(original) {
            for (name, is_exported) in assets::script_variables(&copy) {
                // An exported variable that the script has not changed is left out, so that a patch can change it.
                if !is_exported || copy.get(&name) != original.get(&name) {
                    variables.push((name.to_string(), Sendable(copy.get(&name))));
                }
            }
        }
        let state = Script {
            is_entered: instance.is_entered,
            index: instance.index as u32,
            subtree: instance.subtree.runner().to_saved(),
            variables: Vec::new(),
        };
        Self { state, variables }
    }

    pub(in crate::scripting) fn into_instance(self, node: &ScriptNode) -> Box<NodeInstance> {
        let Self { state, variables } = self;
        let mut copy = (node.kind == ScriptKind::User).then(|| script::copy_of(node)).flatten();
        if let Some(copy) = &mut copy {
            let known = assets::script_variables(copy);
            for (name, Sendable(value)) in
                variables.iter().filter(|(name, _)| known.iter().any(|(own, _)| *own == name.as_str()))
            {
                let own = copy.get(name);
                // A typed container can only be assigned one of the same type.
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
        Box::new(NodeInstance {
            object: copy.map(|copy| Sendable(copy.upcast())),
            index: state.index as usize,
            subtree: SubtreeInstance::from_loaded(Runner::from_saved(&state.subtree)),
            is_entered: state.is_entered,
            must_resume: state.is_entered,
            ..NodeInstance::default()
        })
    }
}
