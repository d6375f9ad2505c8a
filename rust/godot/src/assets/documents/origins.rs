//! Remembers the text that each resource of a `.ron` file was read from, for when it is saved.

use std::collections::BTreeMap;

use godot::prelude::*;
use wary_core::assets::ron::Origin;

use super::to_record::snapshot;
use crate::support::Guarded;

/// A resource's text, and the file that it stood in.
#[derive(Clone)]
pub(super) struct Source {
    pub origin: Origin,
    pub path: String,
}

/// With the size at which those of freed resources are next removed.
static SOURCES: Guarded<(BTreeMap<InstanceId, Source>, usize)> = Guarded::new((BTreeMap::new(), 0));

pub(super) fn source_of(resource: InstanceId) -> Option<Source> {
    SOURCES.with(|(sources, _)| sources.get(&resource).cloned())
}

/// Notes that a resource, as it is now, is what these bytes stand for.
pub(super) fn remember(resource: &Gd<Resource>, bytes: &[u8], path: &str) {
    let Ok(snapshot) = snapshot(resource) else { return };
    let origins = Origin::of_file(bytes, snapshot.record.clone()).map(Origin::with_parts).unwrap_or_default();
    let source = |origin: Origin| Some((snapshot.resource_of(origin.record())?, Source { origin, path: path.into() }));
    insert(origins.into_iter().filter_map(source).collect());
}

/// Gives a copy of a resource the comments and the layout of the original.
pub fn share_source(original: &Gd<Resource>, copy: &Gd<Resource>) {
    let source = source_of(original.instance_id());
    insert(Vec::from_iter(source.map(|source| (copy.instance_id(), Source { path: String::new(), ..source }))));
}

fn insert(new: Vec<(InstanceId, Source)>) {
    SOURCES.with(|(sources, prune_at)| {
        if sources.len() > *prune_at {
            sources.retain(|resource, _| resource.lookup_validity());
            *prune_at = 2 * sources.len() + 64;
        }
        sources.extend(new);
    });
}
