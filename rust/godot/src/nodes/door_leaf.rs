//! The geometry of a door's body: which way it faces, and how it swings.

use std::collections::HashSet;

use glam::{Affine3A, Vec3, Vec3Swizzles};
use godot::prelude::*;
use wary_core::nav::graph::StaticColliders;
use wary_core::nav::passages::Swing;

use super::passage_parts::{parent_of, upright_first};
use crate::engine::{self, MapWatcher, MovingPart, Space, StaticGeometry, WorldRef};

/// A door that the game turns by less than this many radians is taken not to swing.
const MIN_SWING: f32 = 0.5;
/// A leaf whose thickness is over this share of its width may face either way.
const SQUARE: f32 = 0.7;
/// A wall this near to a leaf is its jamb.
const JAMB_GAP: f32 = 0.3;
/// A guard fits past a leaf of this width that turns about its middle.
const REVOLVING_WIDTH: f32 = 2.2;

/// The ends of the foot of a door's leaf at rest, its thickness and its height. `slide` is how the game says that
/// it slides, in its own space. `mesh_verdict` keeps what the mesh has said of a square leaf, which is dear to ask.
pub(super) fn measure_leaf(part: &MovingPart, slide: Vec3, mesh_verdict: &mut Option<bool>) -> ([Vec3; 2], f32, f32) {
    let (low, high) =
        part.boxes().iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(it[0]), high.max(it[1])));
    let rest = part.rest();
    let [height, mut along, mut across] = upright_first(&rest, [low, high]);
    if along.length() < across.length() {
        std::mem::swap(&mut along, &mut across);
    }
    let middle = rest.transform_point3(low.midpoint(high));
    // The sides of a block that fills a tile do not say which way it faces.
    if across.length() > SQUARE * along.length() {
        let slides_along = |side: Vec3| rest.transform_vector3(slide).dot(side.normalize_or_zero()).abs();
        let [one, other] = [along, across].map(|side| (count_jambs(part, middle, side), slides_along(side)));
        if one == other && mesh_verdict.is_none() {
            *mesh_verdict = count_ways_out(part, middle, [along, across]).map(|[one, other]| other < one);
        }
        if other > one || (one == other && *mesh_verdict == Some(true)) {
            std::mem::swap(&mut along, &mut across);
        }
    }
    let (height, along) = (height.y.abs(), along.with_y(0.0) / 2.0);
    let foot = middle - Vec3::Y * height / 2.0;
    ([foot - along, foot + along], across.length(), height)
}

/// How many of the two ends of a leaf's side have a wall against them.
fn count_jambs(part: &MovingPart, middle: Vec3, side: Vec3) -> usize {
    let world = engine::find(part.body()).as_ref().and_then(WorldRef::around).filter(WorldRef::can_be_queried);
    let Some(mut space) = world.map(Space::new) else { return 0 };
    let (reach, own) = (side / 2.0 + side.normalize_or_zero() * JAMB_GAP, HashSet::from([part.body()]));
    let mut geometry = StaticGeometry(&mut space, &own);
    [reach, -reach].into_iter().filter(|&way| geometry.ray([middle, middle + way], u32::MAX).is_some()).count()
}

/// For each of a block's sides, at how many of its two ends the next tile has a navigation mesh. None with no mesh.
fn count_ways_out(part: &MovingPart, middle: Vec3, sides: [Vec3; 2]) -> Option<[usize; 2]> {
    let nav = MapWatcher::read_cached(&WorldRef::around(&engine::find(part.body())?)?);
    let mesh = nav.mesh()?;
    let has_mesh = |&point: &Vec3| mesh.surface_near(point, JAMB_GAP, u32::MAX).is_some();
    Some(sides.map(|side| [middle + side, middle - side].into_iter().filter(has_mesh).count()))
}

/// Whether a door's body turns about the middle of a leaf that is too narrow for a revolving door.
pub(super) fn is_hinged_in_the_middle(node: InstanceId) -> bool {
    parent_of(node).and_then(|body| MovingPart::at_rest(&body, false)).is_some_and(|part| {
        let ([a, b], ..) = measure_leaf(&part, Vec3::ZERO, &mut Some(false));
        let from_middle = part.rest().translation.xz().distance(a.midpoint(b).xz());
        a.distance(b) < REVOLVING_WIDTH && from_middle < a.distance(b) / 6.0
    })
}

/// The swing that a displacement is, if it turns enough about a vertical axis.
pub(super) fn swing_of(displacement: Affine3A, near: Vec3) -> Option<Swing> {
    let turned = displacement.transform_vector3(Vec3::X);
    let radians = (-turned.z).atan2(turned.x);
    let moved = displacement.transform_point3(near);
    // The axis is on the perpendicular bisector of any point's move.
    let hinge = near.midpoint(moved) + Vec3::Y.cross(moved - near) / (2.0 * (radians / 2.0).tan());
    (radians.abs() > MIN_SWING && hinge.is_finite()).then_some(Swing { hinge, radians, is_two_way: false })
}
