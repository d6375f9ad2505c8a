//! Keys that are bound to an object's property. A tree cannot call the engine, so the two are compared before and
//! after it runs, and whichever has changed is copied to the other.

use std::collections::BTreeMap;
use std::sync::Arc;

use godot::prelude::*;
use wary_core::blackboard::{Key, Value};

use super::{ComponentLink, keys};
use crate::engine;
use crate::engine::values;
use crate::support::{Guarded, report};

struct Binding {
    object: InstanceId,
    /// As `get_indexed()` takes it.
    property: Arc<str>,
    /// Copies of what the property and the key held when they were last made to agree. They differ if the key converts.
    last: Option<[Value; 2]>,
}

/// By blackboard node.
static BINDINGS: Guarded<BTreeMap<InstanceId, Vec<(Key, Binding)>>> = Guarded::new(BTreeMap::new());

/// Binds a key, which takes the property's value. Fails with what is wrong.
pub fn bind(link: &ComponentLink, key: Key, object: &Gd<Object>, property: &NodePath) -> Result<(), String> {
    let property = property.get_as_property_path();
    let name = property.get_concatenated_subnames();
    let is_listed = |it: VarDictionary| it.get("name").is_some_and(|listed| listed.to_string() == name.to_string());
    let value = object.get_indexed(&property);
    if value.is_nil() && !object.get_property_list().iter_shared().any(is_listed) {
        return Err(format!("{} has no property \"{name}\". Correct its name", report::describe(object.instance_id())));
    }
    keys::set(&link.handle(), key, &value).map_err(|advice| format!("\"{name}\" holds {value}. {advice}"))?;
    unbind(link.id(), key);
    let last = Some([values::to_core(&value).fresh_copy(), keys::get(&link.handle(), key).fresh_copy()]);
    let binding = Binding { object: object.instance_id(), property: name.to_string().into(), last };
    BINDINGS.with(|all| all.entry(link.id()).or_default().push((key, binding)));
    Ok(())
}

/// Ends a key's binding, if it has one. The key keeps its value.
pub fn unbind(blackboard: InstanceId, key: Key) {
    BINDINGS.with(|all| all.get_mut(&blackboard).map(|own| own.retain(|(bound, _)| *bound != key)));
}

/// Ends all the bindings of a blackboard that is being freed.
pub fn unbind_all(blackboard: InstanceId) {
    BINDINGS.with(|all| all.remove(&blackboard));
}

/// Has each of a blackboard's keys take its property's value at the next comparison, whatever the key holds.
pub fn reload(blackboard: InstanceId) {
    BINDINGS.with(|all| {
        for (_, binding) in all.get_mut(&blackboard).into_iter().flatten() {
            binding.last = None;
        }
    });
}

/// Makes every bound key and its property agree.
pub fn sync_all() {
    for blackboard in BINDINGS.with(|all| Vec::from_iter(all.keys().copied())) {
        if let Some(link) = engine::find(blackboard).as_ref().and_then(super::any_link) {
            sync(&link);
        }
    }
}

/// The same for one blackboard. It runs the game's getters and setters, so no node may be borrowed.
pub fn sync(link: &ComponentLink) {
    // They are out meanwhile, so that a getter or a setter which uses the blackboard does not come back here.
    let Some(mut own) = BINDINGS.with(|all| all.remove(&link.id())) else { return };
    own.retain_mut(|(key, binding)| sync_one(link, *key, binding).is_some());
    BINDINGS.with(|all| {
        let newer = all.remove(&link.id()).unwrap_or_default();
        own.retain(|(key, _)| newer.iter().all(|(other, _)| other != key));
        own.extend(newer);
        if !own.is_empty() && link.id().lookup_validity() {
            all.insert(link.id(), own);
        }
    });
}

/// None if the object has been freed. Where both have changed, the property wins.
fn sync_one(link: &ComponentLink, key: Key, binding: &mut Binding) -> Option<()> {
    let (handle, path) = (link.handle(), NodePath::from(&*binding.property));
    let read = || Some(engine::find::<Object>(binding.object)?.get_indexed(&path));
    let (mut property, held) = (read()?, keys::get(&handle, key));
    if let Some([last_property, last_held]) = &binding.last
        && is_equal(last_property, &values::to_core(&property))
    {
        if is_equal(last_held, &held) {
            return Some(());
        }
        // A proxy's keys are not the true ones, and the game replicates its own properties.
        if !handle.is_proxy() {
            engine::find::<Object>(binding.object)?.set_indexed(&path, &values::to_variant(&held));
            property = read()?;
        }
    }
    if let Err(advice) = keys::set(&handle, key, &property) {
        report::error(link.id(), &format!("\"{}\" cannot take the value of \"{path}\". {advice}.", key.name()));
    }
    binding.last = Some([values::to_core(&property).fresh_copy(), keys::get(&handle, key).fresh_copy()]);
    Some(())
}

/// Containers are equal by what they hold.
fn is_equal(a: &Value, b: &Value) -> bool {
    a == b || matches!((a, b), (Value::Foreign(_), Value::Foreign(_))) && values::to_variant(a) == values::to_variant(b)
}
