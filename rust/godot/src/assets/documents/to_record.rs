//! From resources to records.

use std::collections::HashMap;
use std::sync::Arc;

use godot::classes::{Curve, Engine};
use godot::prelude::*;
use wary_core::assets::classes_with_role;
use wary_core::behavior::CompileError;
use wary_core::document::{Class, Data, MAX_LEVELS, MAX_NODES, Record, SCRIPT_FIELDS, Type};

use super::{class_of, engine_name, literal, script_variables};
use crate::engine::values;

/// What the record is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RecordUse {
    /// Other files are read in, and scripts and values are kept as they are.
    Compile,
    /// Other files and scripts are named by their paths.
    Write,
}

/// Converts a resource and its sub-resources to a record, calling `visit` for each.
pub(super) fn to_record(
    resource: &Gd<Resource>,
    purpose: RecordUse,
    visit: &mut dyn FnMut(&Gd<Resource>),
) -> Result<Arc<Record>, CompileError> {
    let class = class_of(resource).ok_or("it is not one of Wary's resources.")?;
    RecordBuilder { purpose, visit, known: HashMap::new(), size: 0 }.record(resource, class, "", 0)
}

/// A resource as it would be written now.
pub(super) struct Snapshot {
    pub record: Arc<Record>,
    /// By the address of each record in it.
    resources: HashMap<usize, InstanceId>,
}

impl Snapshot {
    /// The resource that one of its records was made from.
    pub fn resource_of(&self, record: &Record) -> Option<InstanceId> {
        self.resources.get(&std::ptr::from_ref(record).addr()).copied()
    }

    pub fn resources(&self) -> impl Iterator<Item = InstanceId> {
        self.resources.values().copied()
    }
}

pub(super) fn snapshot(resource: &Gd<Resource>) -> Result<Snapshot, CompileError> {
    let class = class_of(resource).ok_or("it is not one of Wary's resources.")?;
    let mut builder = RecordBuilder { purpose: RecordUse::Write, visit: &mut |_| (), known: HashMap::new(), size: 0 };
    let record = builder.record(resource, class, "", 0)?;
    let resources = builder.known.iter().filter_map(|(&id, known)| Some((Arc::as_ptr(&known.as_ref()?.0).addr(), id)));
    Ok(Snapshot { record, resources: resources.collect() })
}

struct RecordBuilder<'a> {
    purpose: RecordUse,
    visit: &'a mut dyn FnMut(&Gd<Resource>),
    /// Each record and its size, so that a resource used many times is read once. None while it is being read.
    known: HashMap<InstanceId, Option<(Arc<Record>, usize)>>,
    size: usize,
}

impl RecordBuilder<'_> {
    fn record(
        &mut self,
        resource: &Gd<Resource>,
        class: &'static Class,
        path: &str,
        depth: usize,
    ) -> Result<Arc<Record>, CompileError> {
        let id = resource.instance_id();
        let size_before = self.size;
        match self.known.get(&id) {
            Some(Some((record, size))) => {
                self.size = self.size.saturating_add(*size);
                return Ok(record.clone());
            }
            Some(None) => return Err(format!("{path}: it contains itself. Take it out of its own branch.")),
            // A subtree is two records for one level.
            None if depth > 2 * MAX_LEVELS + 4 => {
                return Err(format!("it is nested over {MAX_LEVELS} levels deep, counting subtrees. Flatten it."));
            }
            None => self.known.insert(id, None),
        };
        (self.visit)(resource);
        self.size = self.size.saturating_add(1);
        let mut record = Record::new(class).with("resource_name", resource.get_name().to_string().as_str());
        for field in class.own_fields() {
            let data = self.data(&resource.get(field.name), field.holds, &below(path, field.name), depth)?;
            record = record.with(field.name, data);
        }
        if self.purpose == RecordUse::Write {
            let here = if path.is_empty() { class.name } else { path };
            record = with_extras(record, resource).map_err(|problem| format!("{here}: {problem}"))?;
        } else if let Some(script) = resource.get_script().filter(|_| class.is_scripted()) {
            // The debugger would otherwise call every script node by its class.
            if resource.get_name().is_empty() && !script.is_built_in() {
                let file = script.get_path().get_file().get_basename();
                record = record.with("resource_name", file.capitalize().to_string().as_str());
            }
            record = record.with(SCRIPT_FIELDS[0], values::to_core(&resource.to_variant()));
        }
        if self.purpose == RecordUse::Write && self.size > MAX_NODES + 1 {
            return Err(format!("there are over {MAX_NODES} nodes. Make the tree smaller."));
        }
        let record = Arc::new(record);
        self.known.insert(id, Some((record.clone(), self.size - size_before)));
        Ok(record)
    }

    fn data(&mut self, value: &Variant, holds: Type, path: &str, depth: usize) -> Result<Data, CompileError> {
        let refuse = |wanted: &str| format!("{path} is {value}. Make it {wanted}.");
        Ok(match holds {
            Type::Number(..) => match values::to_core(value).number() {
                Some(number) => (number as f32).into(),
                None => return Err(refuse("a number")),
            },
            Type::Text | Type::Key(_) => match value.try_to_relaxed::<GString>() {
                Ok(text) => text.to_string().as_str().into(),
                Err(_) => return Err(refuse("a string")),
            },
            Type::Literal if self.purpose == RecordUse::Write => {
                literal::write(value).map_err(|problem| format!("{path} {problem}"))?
            }
            Type::Switch | Type::Count | Type::Choice(_) | Type::Literal => values::to_core(value).into(),
            Type::List(Type::List(_)) => {
                let curve = value.try_to::<Gd<Curve>>().ok();
                if let Some(curve) = &curve {
                    (self.visit)(&curve.clone().upcast());
                }
                super::curve::to_data(curve.as_ref())
            }
            Type::List(&holds) => {
                let items = value.try_to_relaxed::<AnyArray>().map_err(|_| refuse("an array"))?;
                let place = |index| match path.strip_suffix("children") {
                    Some(parent) => format!("{parent}{index}"),
                    None => format!("{path}[{index}]"),
                };
                let items = items.iter_shared().enumerate();
                Data::List(items.map(|(i, item)| self.data(&item, holds, &place(i), depth)).collect::<Result<_, _>>()?)
            }
            Type::Values => {
                let entries = value.try_to::<AnyDictionary>().map_err(|_| refuse("a dictionary"))?;
                let entry = |(name, value): (Variant, Variant)| {
                    Ok((name.to_string(), self.data(&value, Type::Literal, &format!("{path}[{name}]"), depth)?))
                };
                Data::Values(entries.iter_shared().map(entry).collect::<Result<_, CompileError>>()?)
            }
            Type::One(_) if value.is_nil() || value.try_to::<Option<Gd<Object>>>().is_ok_and(|it| it.is_none()) => {
                ().into()
            }
            Type::One(roles) => {
                let resource = value.try_to::<Gd<Resource>>().ok();
                let class = resource.as_ref().and_then(class_of).filter(|class| roles.contains(&class.role));
                let Some((resource, class)) = resource.zip(class) else {
                    let example = classes_with_role(roles).next().map(engine_name).unwrap_or_default();
                    return Err(refuse(&format!("a resource that fits there, such as a {example}")));
                };
                match literal::file_of(&resource) {
                    Some(file) if self.purpose == RecordUse::Write => Data::File(file),
                    _ => Data::Record(self.record(&resource, class, &format!("{path}:{}", class.name), depth + 1)?),
                }
            }
        })
    }
}

/// Adds what any resource can hold: its metadata, and its script with that script's exported values.
fn with_extras(record: Record, resource: &Gd<Resource>) -> Result<Record, CompileError> {
    let entry = |name: StringName, value: Variant| match literal::write(&value) {
        Ok(data) => Ok((name.to_string(), data)),
        Err(problem) => Err(format!("{name} {problem}")),
    };
    let metadata = resource.get_meta_list();
    let metadata = metadata.iter_shared().map(|name| entry(name.clone(), resource.get_meta(&name)));
    let metadata = metadata.collect::<Result<_, _>>().map_err(|problem| format!("the metadata {problem}"))?;
    let record =
        record.with("metadata", Data::Values(metadata)).with("resource_local_to_scene", resource.is_local_to_scene());
    let ([script_field, properties_field], Some(script)) = (SCRIPT_FIELDS, resource.get_script()) else {
        return Ok(record);
    };
    let file = literal::file_of(&script.clone().upcast());
    let file = file.ok_or("its script has no file of its own. Save the script as one.")?;
    let mut properties = Vec::new();
    for (name, _) in script_variables(resource).into_iter().filter(|(_, is_exported)| *is_exported) {
        let value = resource.get(&name);
        // Only the editor knows a script's defaults. For one that is not a constant, it has null.
        let default = Engine::singleton().is_editor_hint().then(|| script.get_property_default_value(&name));
        if default.is_none_or(|default| default != value) {
            properties.push(entry(name, value)?);
        }
    }
    Ok(record.with(script_field, file.as_str()).with(properties_field, Data::Values(properties)))
}

fn below(path: &str, field: &str) -> String {
    if path.is_empty() { field.into() } else { format!("{path}/{field}") }
}
