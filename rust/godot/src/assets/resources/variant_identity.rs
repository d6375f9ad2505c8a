//! Recognizes a variant in another build of the game, where its index in a list may differ.

use godot::classes::ResourceUid;
use godot::prelude::*;
use wary_core::base::fingerprint;

use super::WaryVariant;

/// The names that a variant goes by, the most reliable first. There is always at least one.
pub fn variant_identity(variant: &Gd<WaryVariant>) -> Vec<String> {
    let path = variant.get_path().to_string();
    let mut names = match path.split_once("::") {
        // A built-in resource keeps its ID when its scene is saved or moved.
        Some((_, id)) => vec![id.to_owned()],
        None if path.is_empty() => Vec::new(),
        None => vec![ResourceUid::path_to_uid(&path).to_string(), path],
    };
    names.dedup();
    names.extend(Some(variant.get_name().to_string()).filter(|name| !name.is_empty()));
    if names.is_empty() {
        names.push(format!("unnamed variant {:08x}", fingerprint(&variant.bind().settings_text())));
    }
    names
}

/// The index of the variant that has this identity. `old_index` decides between variants that are alike.
pub fn find_variant(
    variants: &Array<Option<Gd<WaryVariant>>>,
    identity: &[String],
    old_index: Option<u32>,
) -> Option<usize> {
    let known: Vec<_> =
        variants.iter_shared().map(|it| it.as_ref().map(variant_identity).unwrap_or_default()).collect();
    let same_slot =
        old_index.map(|index| index as usize).filter(|&index| known.get(index).is_some_and(|it| it == identity));
    same_slot.or_else(|| identity.iter().find_map(|name| known.iter().position(|names| names.contains(name))))
}
