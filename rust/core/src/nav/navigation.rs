//! The navigation that agents use: the engine's map with its links, doors and obstacles applied.

use std::sync::Arc;

use glam::Vec3;

use super::mesh::{MeshEdits, MeshLink, NavMesh};
use super::obstacles::{CLEARANCE, Obstacles};
use super::passages::{PassageKind, Passages};
use super::{BodyClass, NavData, NavLink, NavMap, Prism, Traveller};
use crate::base::{Bounds, ObjectId, fingerprint};
use crate::config::profile::Profile;

/// How far paths keep from the shaft of a lift.
const SHAFT_MARGIN: f32 = 0.45;
/// A way that opens is worth a new path if it could shorten the old one to this share.
const WORTHWHILE: f32 = 0.8;
/// A path's corners say little of its height between them.
const HEIGHT_SLACK: Vec3 = Vec3::new(0.0, 2.0, 0.0);

/// A place where a way has closed, or opened.
#[derive(Clone, Copy, Debug)]
struct Change {
    bounds: Bounds,
    has_closed: bool,
    /// False if it is nothing to those who open doors.
    concerns_all: bool,
}

/// One world's meshes, passages and obstacles.
#[derive(Debug, Default)]
pub struct Navigation {
    source: NavData,
    /// For each of the source's meshes, its copy with links and doors.
    uncut: Vec<(Arc<NavMesh>, Arc<NavMesh>)>,
    /// For each class of body, that with obstacles cut out too.
    meshes: Vec<(BodyClass, Arc<NavMesh>)>,
    /// The gates of the links that are off, sorted.
    disabled_links: Vec<ObjectId>,
    pub(crate) passages: Passages,
    pub(crate) obstacles: Obstacles,
    revision: u32,
    /// The revision in which a mesh last changed. Places on the meshes outlast any later one.
    mesh_revision: u32,
    /// What differs from the revision before.
    changes: Vec<Change>,
}

impl Navigation {
    /// It goes up by one whenever a mesh changes, or a way opens or closes.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    pub(crate) fn mesh_revision(&self) -> u32 {
        self.mesh_revision
    }

    /// The doors, ladders and lifts.
    pub fn passages(&self) -> &Passages {
        &self.passages
    }

    /// The parts of every obstacle, each with whether a body has met it. The others are marked by the game.
    pub fn obstacle_pieces(&self) -> impl Iterator<Item = (&Prism, bool)> {
        let met = self.obstacles.solids().iter().flat_map(|solid| &solid.pieces);
        self.obstacles.marked().iter().map(|prism| (prism, false)).chain(met.map(|prism| (prism, true)))
    }

    /// The mesh and the closed gates for a path that is no agent's: the narrowest body's, with the default profile.
    pub fn public_mesh(&self) -> Option<(Arc<NavMesh>, Vec<ObjectId>)> {
        let mesh = self.meshes.first().map(|(_, mesh)| mesh).or(self.uncut.first().map(|(_, mesh)| mesh))?;
        Some((mesh.clone(), self.traveller(&Profile::default(), BodyClass::default()).closed_gates()))
    }

    /// The navigation as one body finds it.
    pub fn traveller<'a>(&'a self, profile: &'a Profile, class: BodyClass) -> Traveller<'a> {
        let class = self.entry(class).filter(|_| !class.is_on_graph()).map_or(class, |&(listed, _)| listed);
        Traveller { nav: self, profile, class, avoided: &[] }
    }

    pub(crate) fn source(&self) -> &NavData {
        &self.source
    }

    pub(crate) fn map(&self) -> &NavMap {
        &self.source.map
    }

    /// Whether there will be a copy of the mesh, and there is none yet.
    pub(crate) fn awaits_mesh(&self) -> bool {
        matches!(self.source.map, NavMap::Pending) || self.is_surveying()
    }

    /// Whether a mesh that only the engine has is being copied.
    pub(crate) fn is_surveying(&self) -> bool {
        matches!(self.source.map, NavMap::Foreign) && self.source.is_outdated
    }

    /// The mesh that a class of body walks on.
    #[inline]
    pub(crate) fn mesh(&self, class: impl FnOnce() -> BodyClass) -> Option<&NavMesh> {
        match &self.meshes[..] {
            [] => self.uncut_mesh(),
            [(_, only)] => Some(only),
            _ => self.entry(class()).map(|(_, mesh)| &**mesh),
        }
    }

    /// The mesh of the narrowest class, which in most worlds is everybody's.
    pub(crate) fn first_mesh(&self) -> Option<&NavMesh> {
        self.meshes.first().map(|(_, mesh)| &**mesh).or(self.uncut_mesh())
    }

    /// The mesh with no obstacles cut out of it.
    pub(crate) fn uncut_mesh(&self) -> Option<&NavMesh> {
        self.uncut.first().map(|(_, mesh)| &**mesh)
    }

    pub(crate) fn disabled_links(&self) -> &[ObjectId] {
        &self.disabled_links
    }

    /// The gate of the link that a path names, and that starts at a point.
    pub(crate) fn gate_of(&self, id: u64, start: Vec3) -> ObjectId {
        let links = self.source.links.iter().map(|it| &it.link).filter(|link| link.id == id);
        let distance = |link: &MeshLink| link.start.distance(start).min(link.end.distance(start));
        links.min_by(|a, b| distance(a).total_cmp(&distance(b))).map_or(ObjectId(id as i64), |link| link.gate)
    }

    /// A checksum of the regions and of the links that are on, which is the same in any run. 0 if there is no mesh.
    pub(crate) fn fingerprint(&self) -> u32 {
        let links = self.source.links.iter().filter(|it| it.is_enabled).map(|NavLink { link: it, .. }| {
            fingerprint(&(it.start, it.end, it.bidirectional, it.layers, it.enter_cost, it.travel_cost))
        });
        self.source.mesh().map_or(0, |mesh| links.fold(mesh.fingerprint(), u32::wrapping_add).max(1))
    }

    /// Whether the latest change calls for a new path in place of one through these points.
    pub(crate) fn has_outdated(
        &self,
        points: impl Iterator<Item = Vec3> + Clone,
        falls_short: bool,
        opens_doors: bool,
    ) -> bool {
        let changes = self.changes.iter().filter(|change| change.concerns_all || !opens_doors);
        if changes.clone().next().is_none() {
            return false;
        }
        let legs = points.clone().zip(points.clone().skip(1));
        let (Some(start), Some(end)) = (points.clone().next(), points.last()) else { return true };
        let length: f32 = legs.clone().map(|(from, to)| from.distance(to)).sum();
        changes.copied().any(|Change { bounds, has_closed, .. }| match has_closed {
            true => legs.clone().any(|(from, to)| bounds.meets([from, to])),
            false => {
                let [there, onward] = [start, end].map(|point| bounds.distance_squared(point.into()).sqrt());
                falls_short || there + onward < WORTHWHILE * length
            }
        })
    }

    /// Takes the engine's map, and applies what has changed since the last call. If the regions have changed, it
    /// returns the bounds of those that are no longer as they were.
    pub(crate) fn update(
        &mut self,
        source: &NavData,
        classes: &[BodyClass],
        is_on_a_body: impl Fn(&Prism) -> bool,
        now: f64,
    ) -> Option<Vec<Bounds>> {
        let mut changes = Vec::new();
        let lost = (!source.has_same_meshes(&self.source)).then(|| self.compare_meshes(source, classes, &mut changes));
        let mut must_edit = lost.is_some();
        if !Arc::ptr_eq(&source.links, &self.source.links) {
            must_edit |= self.compare_links(&source.links, &mut changes);
        }
        let (have_passages_moved, passages) = self.passages.take_changes();
        changes.extend(
            passages.flat_map(|(bounds, concerns_all)| both_ways(bounds).map(|it| Change { concerns_all, ..it })),
        );
        must_edit |= have_passages_moved;

        self.obstacles.mark(&source.obstacles, is_on_a_body, source.mesh().map_or(0, |it| it.polygon_count()), now);
        let (count, widest) = (changes.len(), classes.last().map_or(0.5, |class| class.radius()));
        let obstacles = self.obstacles.take_changes(widest + CLEARANCE);
        changes.extend(obstacles.map(|(bounds, has_closed)| Change { bounds, has_closed, concerns_all: true }));
        let has_new_classes = source.mesh().is_some() && !self.meshes.iter().map(|(class, _)| class).eq(classes);
        let must_cut = must_edit || has_new_classes || changes.len() > count;

        if must_cut || !changes.is_empty() || !Arc::ptr_eq(&source.links, &self.source.links) {
            self.source = source.clone();
        }
        self.source.is_outdated = source.is_outdated;
        if must_edit {
            self.uncut.clear();
        }
        let has_changed = must_cut && self.build_meshes(classes);
        if has_changed || must_edit || !changes.is_empty() {
            self.revision = self.revision.wrapping_add(1);
            self.changes =
                changes.into_iter().map(|it| Change { bounds: it.bounds.grown(HEIGHT_SLACK), ..it }).collect();
        }
        if has_changed || must_edit {
            self.mesh_revision = self.revision;
        }
        lost
    }

    fn entry(&self, class: BodyClass) -> Option<&(BodyClass, Arc<NavMesh>)> {
        self.meshes.iter().min_by_key(|(listed, _)| listed.misfit(class))
    }

    fn compare_meshes(&self, source: &NavData, classes: &[BodyClass], changes: &mut Vec<Change>) -> Vec<Bounds> {
        let (Some(old), Some(new)) = (self.source.mesh(), source.mesh()) else {
            changes.extend(both_ways(Bounds::EVERYTHING));
            let old = self.source.mesh().filter(|_| matches!(source.map, NavMap::Absent));
            return old.map_or_else(Vec::new, |old| old.regions_missing_from(&NavMesh::default()).collect());
        };
        let sized = classes.iter().filter_map(|&class| self.source.mesh_for(class).zip(source.mesh_for(class)));
        for (old, new) in sized.filter(|(a, b)| !Arc::ptr_eq(a, old) || !Arc::ptr_eq(b, new)).chain([(old, new)]) {
            let regions = old.regions_missing_from(new).chain(new.regions_missing_from(old));
            changes.extend(regions.flat_map(|bounds| both_ways(bounds.grown(Vec3::splat(0.01)))));
        }
        old.regions_missing_from(new).collect()
    }

    /// Returns whether any link has changed in more than being on or off.
    fn compare_links(&mut self, new: &[NavLink], changes: &mut Vec<Change>) -> bool {
        let old = &self.source.links;
        for (list, other, has_closed) in [(&**old, new, true), (new, &**old, false)] {
            let differing = list
                .iter()
                .enumerate()
                .filter(|&(index, it)| it.is_enabled && other.get(index) != Some(it) && !other.contains(it));
            changes.extend(differing.map(|(_, NavLink { link, .. })| Change {
                bounds: Bounds::around(&[link.start, link.end], link.reach.distance),
                has_closed,
                concerns_all: true,
            }));
        }
        self.disabled_links = new.iter().filter(|it| !it.is_enabled).map(|it| it.link.gate).collect();
        self.disabled_links.sort_unstable();
        !old.iter().map(|it| it.link).eq(new.iter().map(|it| it.link))
    }

    /// Returns whether any class that had a mesh now has another.
    fn build_meshes(&mut self, classes: &[BodyClass]) -> bool {
        let old = std::mem::take(&mut self.meshes);
        let Some(default) = self.source.mesh() else { return false };
        let mut edits =
            MeshEdits { links: self.source.links.iter().map(|it| it.link).collect(), ..MeshEdits::default() };
        for passage in self.passages.iter() {
            edits.links.extend(passage.link());
            if let PassageKind::Door(door) = &passage.kind {
                edits.doorways.push(door.doorway);
            }
        }
        edits.holes.extend(self.passages.shafts().iter().map(|shaft| (shaft, SHAFT_MARGIN)));

        let mut uncut_copy = |base: &Arc<NavMesh>| {
            let known = self.uncut.iter().position(|(other, _)| Arc::ptr_eq(other, base));
            let index = known.unwrap_or_else(|| {
                self.uncut
                    .push((base.clone(), if edits.is_empty() { base.clone() } else { Arc::new(edits.apply(base)) }));
                self.uncut.len() - 1
            });
            self.uncut[index].1.clone()
        };
        let uncut = uncut_copy(default);
        for &class in classes {
            let base = self.source.mesh_for(class).unwrap_or(default);
            let mut own = edits.clone();
            own.holes.extend(self.obstacles.pieces(class).map(|piece| (piece, class.radius() + CLEARANCE)));
            let mesh = if own.holes.len() == edits.holes.len() { uncut_copy(base) } else { Arc::new(own.apply(base)) };
            self.meshes.push((class, mesh));
        }
        old.iter().chain(&self.meshes).any(|(_, mesh)| !Arc::ptr_eq(mesh, &uncut))
    }
}

fn both_ways(bounds: Bounds) -> [Change; 2] {
    [true, false].map(|has_closed| Change { bounds, has_closed, concerns_all: true })
}
