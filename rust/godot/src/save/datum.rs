//! Converts any `Variant` to save data that names no class and no script, and back.

use godot::classes::ResourceLoader;
use godot::global::{bytes_to_var, var_to_bytes};
use godot::prelude::*;
use wary_core::save::schema::Datum;

use super::matching::ResolvedNodes;
use super::node_table::NodeTableBuilder;

/// What is nested deeper than this, or contains itself, is lost from there.
const MAX_DEPTH: usize = 16;

fn plain(value: &Variant) -> Datum {
    Datum::Plain(var_to_bytes(value).to_vec())
}

pub fn to_datum(value: &Variant, table: &mut NodeTableBuilder) -> Datum {
    nested(value, table, 0).unwrap_or_else(|| plain(value))
}

/// None for a value that is plain throughout.
fn nested(value: &Variant, table: &mut NodeTableBuilder, depth: usize) -> Option<Datum> {
    let mut each = |items: Vec<Variant>, is_of_objects: bool| {
        let data: Vec<_> = items.iter().map(|item| nested(item, table, depth + 1)).collect();
        (is_of_objects || data.iter().any(Option::is_some)).then(|| {
            data.into_iter().zip(&items).map(|(datum, item)| datum.unwrap_or_else(|| plain(item))).collect::<Vec<_>>()
        })
    };
    let is_typed = |method| value.call(method, &[]).try_to().ok() == Some(VariantType::OBJECT.ord());
    match value.get_type() {
        VariantType::ARRAY | VariantType::DICTIONARY if depth == MAX_DEPTH => Some(Datum::Lost),
        VariantType::ARRAY => {
            each(value.try_to::<AnyArray>().ok()?.iter_shared().collect(), is_typed("get_typed_builtin"))
                .map(Datum::Array)
        }
        VariantType::DICTIONARY => {
            let items = value.try_to::<AnyDictionary>().ok()?.iter_shared().flat_map(<[Variant; 2]>::from).collect();
            let data = each(items, is_typed("get_typed_key_builtin") || is_typed("get_typed_value_builtin"))?;
            Some(Datum::Dictionary(data.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect()))
        }
        VariantType::OBJECT => Some(match value.try_to::<Gd<Object>>() {
            Err(_) => plain(&Variant::nil()),
            Ok(object) => match_class! { object,
                node @ Node => table.add(node.instance_id()).map_or(Datum::Lost, Datum::Node),
                resource @ Resource => Some(resource.get_path().to_string()).filter(|path| !path.is_empty()).map_or(Datum::Lost, Datum::Resource),
                _ => Datum::Lost,
            },
        }),
        VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => Some(Datum::Lost),
        _ => None,
    }
}

/// None for a value that could not be saved. A node that no longer exists becomes null.
pub fn from_datum(datum: &Datum, nodes: &ResolvedNodes) -> Option<Variant> {
    let or_null = |datum: &Datum| from_datum(datum, nodes).unwrap_or_default();
    Some(match datum {
        Datum::Plain(bytes) => {
            Some(bytes_to_var(&PackedByteArray::from(&bytes[..]))).filter(|it| it.get_type() != VariantType::OBJECT)?
        }
        Datum::Node(id) => nodes.get(*id).to_variant(),
        Datum::Resource(path) => ResourceLoader::singleton().get_cached_ref(path)?.to_variant(),
        Datum::Array(items) => items.iter().map(or_null).collect::<VarArray>().to_variant(),
        Datum::Dictionary(entries) => {
            entries.iter().map(|(key, item)| (or_null(key), or_null(item))).collect::<VarDictionary>().to_variant()
        }
        Datum::Lost => return None,
    })
}
