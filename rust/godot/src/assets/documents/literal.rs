//! Any value of the engine's as RON data, and back.
//!
//! What RON has no form for is a map of one entry: `{"@resource": "res://bell.ogg"}`, or
//! `{"@variant": "Color(1, 0, 0, 1)"}` with the text that `var_to_str()` gives.

use godot::classes::ResourceLoader;
use godot::global::{str_to_var, var_to_str};
use godot::prelude::*;
use wary_core::assets::ron::RESOURCE_TAG;
use wary_core::behavior::CompileError;
use wary_core::blackboard::Value;
use wary_core::document::{Data, MAX_LEVELS};

use crate::engine::values;

const VARIANT_TAG: &str = "@variant";

/// The file that holds this resource alone, if one does.
pub fn file_of(resource: &Gd<Resource>) -> Option<String> {
    Some(resource.get_path().to_string()).filter(|path| !path.is_empty() && !path.contains("::"))
}

pub(super) fn load(path: &str, folder: &str) -> Result<Gd<Resource>, CompileError> {
    let path = super::paths::resolve(path, folder);
    let mut loader = ResourceLoader::singleton();
    if !loader.exists(&path) {
        return Err(format!("there is no file \"{path}\". Correct the path."));
    }
    loader.load(&path).ok_or_else(|| format!("\"{path}\" could not be loaded. Fix that file first."))
}

fn tagged<'a>(data: &'a Data, tag: &str) -> Option<&'a str> {
    match data.entries() {
        [(name, text)] if name == tag => Some(text.text()),
        _ => None,
    }
}

/// Whether the engine would make an object, and so perhaps run a script, to read this text.
fn makes_objects(text: &str) -> bool {
    let mut outside_strings = String::new();
    let mut characters = text.chars();
    let mut is_in_string = false;
    while let Some(character) = characters.next() {
        match character {
            '"' => is_in_string = !is_in_string,
            '\\' if is_in_string => drop(characters.next()),
            _ if !is_in_string => outside_strings.push(character),
            _ => {}
        }
    }
    // A comment could hide a quotation mark from the loop above.
    ["Object", "Resource", ";"].iter().any(|word| outside_strings.contains(word))
}

pub(super) fn write(value: &Variant) -> Result<Data, CompileError> {
    write_nested(value, 0)
}

fn write_nested(value: &Variant, depth: usize) -> Result<Data, CompileError> {
    let tag = |tag: &str, text: &str| Data::Values(vec![(tag.into(), text.into())]);
    if depth > MAX_LEVELS / 2 {
        return Err("is nested too deeply, or contains itself. Flatten it.".into());
    }
    if let Ok(items) = value.try_to::<AnyArray>() {
        return items
            .iter_shared()
            .map(|item| write_nested(&item, depth + 1))
            .collect::<Result<_, _>>()
            .map(Data::List);
    }
    if let Ok(entries) = value.try_to::<AnyDictionary>() {
        let name = |key| if let Value::Text(name) = values::to_core(&key) { Some(name.to_string()) } else { None };
        let names: Option<Vec<String>> = entries.keys_shared().map(name).collect();
        let reads_as_a_map = |names: &Vec<String>| {
            *names != ["x", "y", "z"] && *names != ["x", "y"] && *names != [RESOURCE_TAG] && *names != [VARIANT_TAG]
        };
        if let Some(names) = names.filter(reads_as_a_map) {
            let data = entries.values_shared().map(|item| write_nested(&item, depth + 1));
            return Ok(Data::Values(names.into_iter().zip(data.collect::<Result<Vec<_>, _>>()?).collect()));
        }
    }
    if let Some(file) = value.try_to().ok().as_ref().and_then(file_of) {
        return Ok(tag(RESOURCE_TAG, &file));
    }
    match values::to_core(value) {
        Value::Object(_) | Value::Foreign(_) => Some(var_to_str(value).to_string())
            .filter(|text| {
                !makes_objects(text) && !matches!(value.get_type(), VariantType::CALLABLE | VariantType::SIGNAL)
            })
            .map(|text| tag(VARIANT_TAG, &text))
            .ok_or_else(|| "holds an object that has no file of its own. Save it as one, or clear it.".into()),
        plain => Ok(plain.into()),
    }
}

pub(super) fn read(data: &Data, folder: &str) -> Result<Variant, CompileError> {
    if let Some(path) = tagged(data, RESOURCE_TAG) {
        return load(path, folder).map(|resource| resource.to_variant());
    }
    if let Some(text) = tagged(data, VARIANT_TAG) {
        let value = (!makes_objects(text)).then(|| str_to_var(text)).filter(|value| !value.is_nil());
        return value.ok_or_else(|| format!("`{text}` is not a plain value. Write it as var_to_str() would."));
    }
    Ok(match data {
        Data::List(items) => items.iter().map(|item| read(item, folder)).collect::<Result<VarArray, _>>()?.to_variant(),
        Data::Values(entries) => {
            let entry = |(name, data): &(String, Data)| Ok((name.to_variant(), read(data, folder)?));
            entries.iter().map(entry).collect::<Result<VarDictionary, CompileError>>()?.to_variant()
        }
        _ => values::to_variant(data.value()),
    })
}
