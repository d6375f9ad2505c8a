//! What the nodes of doors, ladders and lifts have in common.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use godot::classes::Engine;
use godot::prelude::*;
use wary_core::base::ObjectId;
use wary_core::nav::passages::PassageState;

use crate::bridge;
use crate::engine::{self, Dimension, MovingPart, Spatial};
use crate::support::report;

/// A body that has not been moved for this many seconds is at rest, wherever the game then puts it.
const REST_TIME: f32 = 2.0;

/// The body that a door's or a lift's node is the child of.
#[derive(Default)]
pub(super) struct ParentBody {
    part: Option<MovingPart>,
    /// The physics frame in which it was last known to move.
    moved_at: Option<u64>,
}

impl ParentBody {
    /// Measures the body if it never has been, or if it `is_home` and has been for a while.
    pub fn measure(&mut self, node: InstanceId, is_home: bool, is_moved_by_game: bool) -> Option<&MovingPart> {
        let engine = Engine::singleton();
        let rest_frames = (REST_TIME * engine.get_physics_ticks_per_second() as f32) as u64;
        let is_at_rest = is_home && self.moved_at.is_none_or(|frame| engine.get_physics_frames() > frame + rest_frames);
        let body = parent_of(node);
        if is_at_rest || self.part.as_ref().map(MovingPart::body) != body.as_ref().map(Spatial::id) {
            self.part = body.and_then(|body| MovingPart::at_rest(&body, is_moved_by_game));
        }
        self.part.as_ref()
    }

    pub fn part(&self) -> Option<&MovingPart> {
        self.part.as_ref()
    }

    pub fn note_motion(&mut self) {
        self.moved_at = Some(Engine::singleton().get_physics_frames());
    }
}

pub(super) fn parent_of(node: InstanceId) -> Option<Spatial> {
    let own = Spatial::find(node)?;
    Spatial::new(own.node().get_parent()?).filter(|parent| parent.dimension() == own.dimension())
}

/// The warning for a door or a lift that is not the child of a body, if it is not.
pub(super) fn missing_body(node: InstanceId, what: &str) -> Option<String> {
    let suffix = Spatial::find(node)?.dimension().suffix();
    parent_of(node).and_then(|body| MovingPart::at_rest(&body, false)).is_none().then(|| format!(
        "its parent is not a body with a collision shape, so guards do not know of the {what}. Make it the child of an AnimatableBody{suffix} or a StaticBody{suffix} that has a CollisionShape{suffix}."
    ))
}

/// Prints a node's configuration warnings in the game.
pub(super) fn warn_of(node: InstanceId, problems: Vec<String>) {
    for problem in problems {
        report::warning(node, &problem);
    }
}

/// The middle of a lift's deck at rest, and the vectors from there to the middles of two of its sides.
///
/// The deck is the widest of its shapes, and of several such the lowest, since a cabin has walls and a roof.
pub(super) fn measure_deck(part: &MovingPart, is_solid_in_2d: bool) -> (Vec3, [glam::Vec2; 2]) {
    let rest = part.rest();
    let decks = part.boxes().iter().map(|&[low, high]| {
        let ([height, a, b], centre) = (upright_first(&rest, [low, high]), rest.transform_point3(low.midpoint(high)));
        let [long, short] = if a.length() < b.length() { [b, a] } else { [a, b] };
        // A thin solid bar is a platform that is seen from the side.
        if is_solid_in_2d && short.length() <= (long.length() / 2.0).min(1.0) && long.x.abs() > long.z.abs() {
            return (long.length(), centre - Vec3::Z * short.length() / 2.0, [long.xz() / 2.0, glam::Vec2::ZERO]);
        }
        (a.length() * b.length(), centre + Vec3::Y * height.y.abs() / 2.0, [a, b].map(|side| side.xz() / 2.0))
    });
    let widest = decks.clone().map(|(area, ..)| area).fold(0.0, f32::max);
    let lowest =
        decks.filter(|&(area, ..)| area >= 0.7 * widest).min_by(|a, b| (a.1.y - a.1.z).total_cmp(&(b.1.y - b.1.z)));
    lowest.map(|(_, centre, sides)| (centre, sides)).unwrap_or_default()
}

/// The three sides of a box in the world, the most nearly upright first.
pub(super) fn upright_first(transform: &Affine3A, [low, high]: [Vec3; 2]) -> [Vec3; 3] {
    let mut axes = [Vec3::Y, Vec3::X, Vec3::Z];
    let steepness = |axis: &Vec3| transform.transform_vector3(*axis).normalize_or_zero().y.abs();
    axes.sort_by(|a, b| steepness(b).total_cmp(&steepness(a)));
    axes.map(|axis| transform.transform_vector3(axis * (high - low)))
}

/// The riders that one state has and another has not, each as a body and whether it goes to the second end.
pub(super) fn riders_only_in<'a>(
    state: &'a PassageState,
    other: &'a PassageState,
) -> impl Iterator<Item = (Variant, bool)> {
    let is_in_other = |body: ObjectId| other.riders.iter().any(|&(it, _)| it == body);
    state
        .riders
        .iter()
        .filter(move |(body, _)| !is_in_other(*body))
        .map(|&(body, is_forward)| (node_variant(Some(body)), is_forward))
}

/// Null if there is none, or it has been freed.
pub(super) fn node_variant(id: Option<ObjectId>) -> Variant {
    id.and_then(engine::object::<Node>).to_variant()
}

/// The start of the warning for an end that guards cannot get to.
pub(super) fn no_landing(end: &str, dimension: Dimension) -> String {
    let reach =
        dimension.pixels_per_meter().map_or("1.75 m".into(), |scale| format!("{} pixels", (1.75 * scale).round()));
    format!(
        "there is no navigation mesh or waypoint graph within {reach} of {end} and level with it, so guards do not use it."
    )
}

/// Whether a ladder or a lift in a node's viewport has an end within a distance of any of some points.
pub(super) fn is_any_near(node: &Gd<Node>, points: &[Vec3], distance: f32) -> bool {
    let all = node.get_viewport().map(|viewport| engine::find_descendants::<Node>(&viewport.upcast()));
    let ends = all.into_iter().flatten().filter_map(|it| bridge::passage_node(it.instance_id())?.dyn_bind().ends());
    ends.flatten().any(|end| points.iter().any(|point| point.distance(end) < distance))
}
