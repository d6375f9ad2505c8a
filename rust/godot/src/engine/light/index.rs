//! A spatial index of the lamps of both dimensions.

use std::collections::{BTreeMap, HashMap};

use glam::{IVec3, Vec3};
use godot::classes::{Light2D, Light3D};
use godot::prelude::*;

use super::cache::Turns;
use super::canvas_light::{self, CanvasLight};
use super::lamps::{self, SceneLamp};
use super::watch::{self, Change};
use crate::engine::{WorldRef, find};

/// The cell size, and the range above which a lamp is not put in cells.
const CELL: f32 = 16.0;
const MAX_INDEXED_RANGE: f32 = 4.0 * CELL;

/// A node's current contribution to the light.
pub(super) enum LightSource {
    Lamp(SceneLamp),
    CanvasLight(CanvasLight),
}

impl LightSource {
    /// None for one that is off or gone.
    fn read(node: &Gd<Node>) -> Option<Self> {
        if !node.is_instance_valid() {
            return None;
        }
        match_class! { node.clone(),
            lamp @ Light3D => SceneLamp::read(&lamp).map(Self::Lamp),
            light @ Light2D => CanvasLight::read(&light).map(Self::CanvasLight),
            _ => None,
        }
    }
}

/// The area that a lamp lights.
pub(super) struct Reach {
    /// Its world, or in 2D its canvas's [frame](super::canvas::Canvas::frame).
    pub frame: InstanceId,
    /// A centre and a range. None for a directional light, whose frame is always its world.
    pub sphere: Option<(Vec3, f32)>,
}

/// A frame, and the first and last cells that a lamp reaches there. No cells if its range is too long.
type Place = (InstanceId, Option<[IVec3; 2]>);

struct IndexedLight {
    node: Gd<Node>,
    place: Option<Place>,
    /// Higher for a lamp that entered the tree later.
    order: u64,
    /// The tick in which it was last read, and the result.
    cached: (u64, Option<LightSource>),
}

#[derive(Default)]
pub(super) struct LightIndex {
    entries: BTreeMap<InstanceId, IndexedLight>,
    /// By frame and cell. Long-range lamps are under the cell `None`.
    cells: HashMap<(InstanceId, Option<IVec3>), Vec<InstanceId>>,
    turns: Turns,
    entered: u64,
}

fn cell_of(point: Vec3) -> IVec3 {
    (point / CELL).floor().as_ivec3()
}

fn keys_of(place: Option<Place>) -> Vec<(InstanceId, Option<IVec3>)> {
    let Some((frame, span)) = place else { return Vec::new() };
    let Some([low, high]) = span else { return vec![(frame, None)] };
    let columns = (low.x..=high.x).flat_map(|x| (low.z..=high.z).map(move |z| (x, z)));
    columns.flat_map(|(x, z)| (low.y..=high.y).map(move |y| (frame, Some(IVec3::new(x, y, z))))).collect()
}

fn place_of(node: &Gd<Node>) -> Option<Place> {
    let world = node.is_inside_tree().then(|| WorldRef::around(node))??;
    let reach = match_class! { node.clone(),
        lamp @ Light3D => Reach { frame: world.id(), sphere: lamps::reach(&lamp) },
        light @ Light2D => canvas_light::reach(&light, &world)?,
        _ => return None,
    };
    let sphere = reach.sphere.filter(|&(_, range)| range <= MAX_INDEXED_RANGE);
    Some((reach.frame, sphere.map(|(centre, range)| [cell_of(centre - range), cell_of(centre + range)])))
}

impl LightIndex {
    /// Checks a few lamps for a new range, which sends no notification.
    pub fn poll(&mut self) {
        for id in self.turns.next(&self.entries) {
            self.reindex(id);
        }
    }

    /// Files a lamp where it is now. It may run the game's code.
    pub fn reindex(&mut self, id: InstanceId) {
        let node = find::<Node>(id);
        let place = node.as_ref().and_then(place_of);
        let old = match node {
            Some(node) => {
                let entry = self.entries.entry(id).or_insert_with(|| {
                    watch::watch(&node, Change::Lamp);
                    IndexedLight { node, place: None, order: 0, cached: (0, None) }
                });
                if entry.place.is_none() {
                    self.entered += 1;
                    entry.order = self.entered;
                }
                std::mem::replace(&mut entry.place, place)
            }
            None => self.entries.remove(&id).and_then(|entry| entry.place),
        };
        if old == place {
            return;
        }
        for key in keys_of(old) {
            self.cells.entry(key).or_default().retain(|&other| other != id);
            if self.cells[&key].is_empty() {
                self.cells.remove(&key);
            }
        }
        for key in keys_of(place) {
            self.cells.entry(key).or_default().push(id);
        }
    }

    /// The lamps that are on and may reach a point in one of a world's frames, each with its order.
    pub fn near(
        &mut self,
        world: InstanceId,
        frame: InstanceId,
        point: Vec3,
        tick: u64,
    ) -> impl Iterator<Item = (u64, &LightSource)> {
        let keys =
            [Some((frame, None)), Some((frame, Some(cell_of(point)))), (frame != world).then_some((world, None))];
        let lists = keys.map(|key| self.cells.get(&key?));
        for id in lists.into_iter().flatten().flatten() {
            if let Some(entry) = self.entries.get_mut(id).filter(|entry| entry.cached.0 != tick) {
                entry.cached = (tick, LightSource::read(&entry.node));
            }
        }
        let entries = lists.into_iter().flatten().flatten().filter_map(|id| self.entries.get(id));
        entries.filter_map(|entry| Some((entry.order, entry.cached.1.as_ref()?)))
    }
}
