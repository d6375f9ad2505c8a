//! From records to resources.

use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use wary_core::assets::classes_with_role;
use wary_core::behavior::CompileError;
use wary_core::document::{Data, Record, SCRIPT_FIELDS, Type, unknown};

use super::{class_of, engine_name, literal, script_variables};
use crate::engine;

/// Makes the resource that a record describes. Its paths are relative to `folder`.
pub(super) fn resource(record: &Record, folder: &str) -> Result<Gd<Resource>, CompileError> {
    let class = record.class;
    let made = ClassDb::singleton().instantiate(&engine_name(class));
    let mut resource: Gd<Resource> = made.try_to().map_err(|error| error.to_string())?;
    let in_class = |problem| format!("{}: {problem}", class.name);
    attach_script(&mut resource, record, folder).map_err(in_class)?;
    set_extras(&mut resource, record, folder).map_err(in_class)?;
    for field in class.own_fields() {
        let data = record.get(field.name);
        if *data != field.default {
            let value = variant(data, field.holds, folder).map_err(|problem| format!("{}/{problem}", field.name))?;
            resource.set(field.name, &value);
        }
    }
    Ok(resource)
}

fn set_extras(resource: &mut Gd<Resource>, record: &Record, folder: &str) -> Result<(), CompileError> {
    let name = record.get("resource_name").text();
    if !name.is_empty() {
        resource.set_name(name);
    }
    if record.get("resource_local_to_scene").value().is_true() {
        resource.set_local_to_scene(true);
    }
    for (name, data) in record.get("metadata").entries() {
        // As a `.tres` file sets it, which takes any name that the resource can have been given.
        resource.set(&format!("metadata/{name}"), &literal::read(data, folder)?);
    }
    Ok(())
}

fn variant(data: &Data, holds: Type, folder: &str) -> Result<Variant, CompileError> {
    match (data, holds) {
        (Data::Record(record), _) => resource(record, folder).map(|resource| resource.to_variant()),
        (Data::File(path), Type::One(roles)) => {
            let loaded = literal::load(path, folder).map_err(|problem| format!("\"{path}\": {problem}"))?;
            if class_of(&loaded).is_some_and(|class| roles.contains(&class.role)) {
                return Ok(loaded.to_variant());
            }
            let wanted = classes_with_role(roles).next().map(engine_name).unwrap_or_default();
            Err(format!("\"{path}\": it holds a {}. Name a file that holds a {wanted}.", loaded.get_class()))
        }
        (_, Type::List(Type::List(_))) => super::curve::from_data(data),
        (Data::List(items), Type::List(&holds)) => {
            let item = |(index, item)| variant(item, holds, folder).map_err(|problem| format!("{index}/{problem}"));
            items.iter().enumerate().map(item).collect::<Result<VarArray, _>>().map(|items| items.to_variant())
        }
        _ => literal::read(data, folder).map_err(|problem| format!("value: {problem}")),
    }
}

fn attach_script(resource: &mut Gd<Resource>, record: &Record, folder: &str) -> Result<(), CompileError> {
    let [script, properties] = SCRIPT_FIELDS.map(|field| record.get(field));
    let path = script.text();
    let base = engine_name(record.class);
    if path.is_empty() && properties.entries().is_empty() {
        return Ok(());
    }
    let script = literal::load(path, folder)?.try_cast::<Script>().ok();
    let found = script.as_ref().map(|script| script.get_instance_base_type().to_string()).unwrap_or_default();
    match (script, found.strip_prefix(super::PREFIX)) {
        (Some(script), _) if found == base => resource.set_script(&script),
        (_, Some(class)) => {
            return Err(format!("\"{path}\" extends {found}. Write {class}(...), or make it extend {base}."));
        }
        _ => {
            return Err(format!(
                "\"{path}\" has errors, or is no script that extends {base}. Fix it, or name another script."
            ));
        }
    }

    let exported = script_variables(resource).into_iter().filter(|(_, is_exported)| *is_exported);
    let exported: Vec<_> = exported.map(|(name, _)| name.to_string()).collect();
    for (name, data) in properties.entries() {
        if !exported.contains(name) {
            return Err(unknown("exported variable", name, exported.iter().map(String::as_str)));
        }
        let old = resource.get(name);
        let mut value = literal::read(data, folder)?;
        let wanted = old.get_type();
        let given = value.get_type();
        if wanted == given && matches!(wanted, VariantType::ARRAY | VariantType::DICTIONARY) {
            // A typed variable takes only a container of its own type.
            let typed = old.call("duplicate", &[]);
            typed.call("clear", &[]);
            typed.call("assign", std::slice::from_ref(&value));
            if typed.call("size", &[]) != value.call("size", &[]) {
                return Err(format!("`{name}` cannot be {value}. Give items of its own type."));
            }
            value = typed;
        }
        // The engine silently turns a value that it cannot convert into zero.
        let is_wrong_type = !engine::converts(&value, wanted) && engine::is_typed(resource.upcast_ref(), name);
        resource.set(name, &value);
        if is_wrong_type || (wanted != given && resource.get(name) == old && !is_alike(&old, &value)) {
            return Err(format!("`{name}` cannot be {value}. Give a value of its own type, such as {old}."));
        }
    }
    Ok(())
}

/// Whether values of different types are equivalent, as 12 and 12.0 are.
fn is_alike(a: &Variant, b: &Variant) -> bool {
    a == b || a.to_string() == b.to_string()
}
