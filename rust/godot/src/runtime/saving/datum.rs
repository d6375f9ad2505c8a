//! Any value of the engine's as data that names no class and no script.

use godot::classes::ResourceLoader;
use godot::global::{bytes_to_var, var_to_bytes};
use godot::prelude::*;
use serde::{Deserialize, Serialize};

/// What is nested deeper than this, or contains itself, is lost from there.
const MOST_DEPTH: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Datum {
    /// As `var_to_bytes()` writes a value with no object in it.
    Plain(#[serde(with = "serde_bytes")] Vec<u8>),
    /// By its path from the root.
    Node(String),
    /// By its file. It is found again only if the game has it loaded.
    Resource(String),
    Array(Vec<Datum>),
    Dictionary(Vec<(Datum, Datum)>),
    /// Any other object, a callable or a signal.
    Lost,
}

/// The path from the root to a node in the same tree.
pub fn path_to(root: &Gd<Node>, node: &Gd<Node>) -> Option<String> {
    node.is_inside_tree().then(|| root.get_path_to(node).to_string())
}

pub fn node_at(root: &Gd<Node>, path: &str) -> Option<Gd<Node>> {
    (!path.is_empty() && !path.contains(':')).then(|| root.get_node_or_null(path))?
}

impl Datum {
    pub fn new(value: &Variant, root: &Gd<Node>) -> Self {
        Self::nested(value, root, 0).unwrap_or_else(|| Self::Plain(var_to_bytes(value).to_vec()))
    }

    /// None for a value that is plain throughout.
    fn nested(value: &Variant, root: &Gd<Node>, depth: usize) -> Option<Self> {
        let each = |items: Vec<Variant>, is_of_objects: bool| {
            let data: Vec<_> = items.iter().map(|item| Self::nested(item, root, depth + 1)).collect();
            let plain = |item| Self::Plain(var_to_bytes(item).to_vec());
            (is_of_objects || data.iter().any(Option::is_some)).then(|| {
                data.into_iter()
                    .zip(&items)
                    .map(|(datum, item)| datum.unwrap_or_else(|| plain(item)))
                    .collect::<Vec<_>>()
            })
        };
        let is_typed = |method| value.call(method, &[]).try_to().ok() == Some(VariantType::OBJECT.ord());
        match value.get_type() {
            VariantType::ARRAY | VariantType::DICTIONARY if depth == MOST_DEPTH => Some(Self::Lost),
            VariantType::ARRAY => {
                each(value.try_to::<AnyArray>().ok()?.iter_shared().collect(), is_typed("get_typed_builtin"))
                    .map(Self::Array)
            }
            VariantType::DICTIONARY => {
                let items =
                    value.try_to::<AnyDictionary>().ok()?.iter_shared().flat_map(<[Variant; 2]>::from).collect();
                let data = each(items, is_typed("get_typed_key_builtin") || is_typed("get_typed_value_builtin"))?;
                Some(Self::Dictionary(data.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect()))
            }
            VariantType::OBJECT => Some(match value.try_to::<Gd<Object>>() {
                Err(_) => Self::Plain(var_to_bytes(&Variant::nil()).to_vec()),
                Ok(object) => match_class! { object,
                    node @ Node => path_to(root, &node).map_or(Self::Lost, Self::Node),
                    resource @ Resource => Some(resource.get_path().to_string()).filter(|path| !path.is_empty()).map_or(Self::Lost, Self::Resource),
                    _ => Self::Lost,
                },
            }),
            VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => Some(Self::Lost),
            _ => None,
        }
    }

    /// None for what is lost. A node that is gone is null.
    pub fn value(&self, root: &Gd<Node>) -> Option<Variant> {
        let or_null = |datum: &Self| datum.value(root).unwrap_or_default();
        Some(match self {
            Self::Plain(bytes) => Some(bytes_to_var(&PackedByteArray::from(&bytes[..])))
                .filter(|it| it.get_type() != VariantType::OBJECT)?,
            Self::Node(path) => node_at(root, path).to_variant(),
            Self::Resource(path) => ResourceLoader::singleton().get_cached_ref(path)?.to_variant(),
            Self::Array(items) => items.iter().map(or_null).collect::<VarArray>().to_variant(),
            Self::Dictionary(entries) => {
                entries.iter().map(|(key, item)| (or_null(key), or_null(item))).collect::<VarDictionary>().to_variant()
            }
            Self::Lost => return None,
        })
    }
}
