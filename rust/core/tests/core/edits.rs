//! Obstacles, doors and links that are added to a mesh.

use std::collections::HashSet;

use glam::{IVec2, Quat, Vec2, Vec3, Vec3Swizzles};
use proptest::prelude::*;
use wary_core::base::ObjectId;
use wary_core::nav::Prism;
use wary_core::nav::mesh::{Corner, Doorway, Filter, MeshEdits, MeshLink, MeshScratch, NavMesh, Region, find_path};

use crate::levels::*;

const GATE: ObjectId = ObjectId(7);
const CELL: f32 = 0.1;

/// A rectangle on the ground.
#[derive(Clone, Copy, Debug)]
struct Crate {
    centre: Vec2,
    half: Vec2,
    turn: Vec2,
}

impl Crate {
    fn prism(&self, heights: [f32; 2]) -> Prism {
        Prism::rectangle(self.centre, [self.turn * self.half.x, self.turn.perp() * self.half.y], heights)
    }

    fn contains(&self, point: Vec2, margin: f32) -> bool {
        let offset = point - self.centre;
        Vec2::new(offset.dot(self.turn), offset.dot(self.turn.perp())).abs().cmplt(self.half + margin).all()
    }
}

fn crates() -> impl Strategy<Value = Vec<Crate>> {
    let turn = prop_oneof![Just(0.0), 0.0..3.2_f32].prop_map(Vec2::from_angle);
    // Whole metres put a crate's sides on the mesh's own edges.
    let pair = |low: f32, high: f32| {
        (prop::array::uniform2(low..high), any::<bool>())
            .prop_map(|(pair, is_whole)| if is_whole { Vec2::from(pair).ceil() } else { pair.into() })
    };
    let one = (pair(0.0, 10.0), pair(0.1, 2.0), turn).prop_map(|(centre, half, turn)| Crate { centre, half, turn });
    prop::collection::vec(one, 1..7)
}

/// Whether a flood over a fine grid gets between two points of a 10 m square, keeping well clear of the crates.
fn floods(crates: &[Crate], ends: [Vec2; 2]) -> bool {
    let [from, to] = ends.map(|end| (end / CELL).round().as_ivec2());
    let is_free = |cell: IVec2| {
        cell.cmpgt(IVec2::ZERO).all()
            && cell.cmplt(IVec2::splat(100)).all()
            && !crates.iter().any(|it| it.contains(cell.as_vec2() * CELL, CELL))
    };
    let (mut seen, mut open) = (HashSet::new(), vec![from]);
    while let Some(cell) = open.pop() {
        if is_free(cell) && seen.insert(cell) {
            open.extend(IVec2::AXES.iter().flat_map(|&step| [cell + step, cell - step]));
        }
    }
    seen.contains(&to)
}

fn is_complete(mesh: &NavMesh, [from, to]: [Vec3; 2], closed: &[ObjectId]) -> Option<Vec<Corner>> {
    let mut corners = Vec::new();
    find_path(mesh, &mut MeshScratch::default(), on(mesh, from), to, Filter { layers: ALL, closed }, &mut corners);
    corners.last().is_some_and(|end| end.position.distance(to) < 0.01).then_some(corners)
}

proptest! {
    #![proptest_config(repeatable())]

    #[test]
    fn a_path_keeps_out_of_holes_and_finds_any_way_between_them(
        crates in crates(),
        ends in prop::array::uniform2(prop::array::uniform2(0.2..9.8_f32)),
        is_one_polygon in any::<bool>(),
    ) {
        let floor = if is_one_polygon { room(0.0, 0.0, 10.0, 10.0) } else { grid(&metres(10), &metres(10), |_, _| true) };
        let prisms: Vec<_> = crates.iter().map(|it| it.prism([-1.0, 1.0])).collect();
        let holes = prisms.iter().map(|prism| (prism, 0.0)).collect();
        let mesh = MeshEdits { holes, ..MeshEdits::default() }.apply(&mesh([floor]));
        let [from, to] = ends.map(|[x, z]| at(x, z));
        prop_assume!(mesh.locate(from, ALL).is_some());
        for leg in path(&mesh, from, to, ALL).0.windows(2) {
            for point in (0..=50).map(|step| leg[0].position.lerp(leg[1].position, step as f32 / 50.0)) {
                prop_assert!(!crates.iter().any(|it| it.contains(point.xz(), -0.02)), "{point} is in a hole");
            }
        }
        if floods(&crates, ends.map(Vec2::from)) {
            assert_near(follow(&mesh, from, to, 0.1), to);
        }
    }
}

#[test]
fn a_hole_is_only_in_its_own_storey() {
    let prism = Crate { centre: Vec2::new(5.0, 2.0), half: Vec2::new(0.5, 3.0), turn: Vec2::X }.prism([2.5, 4.0]);
    let mesh = MeshEdits { holes: vec![(&prism, 0.0)], ..MeshEdits::default() }.apply(&mesh([two_storeys()]));
    let across = |height: f32| [at(3.0, 2.0), at(7.0, 2.0)].map(|end| end + Vec3::Y * height);
    assert!(is_complete(&mesh, across(0.0), &[]).is_some());
    assert!(is_complete(&mesh, across(3.0), &[]).is_none());
}

#[test]
fn a_door_is_a_gate_whether_or_not_it_was_baked_in() {
    for (is_baked_in, angle) in [(false, 0.0), (true, 0.0), (false, 0.7), (true, 2.1)] {
        let place = |point: Vec3| Quat::from_rotation_y(angle) * point;
        let is_open = |column, row| row != 1 || (column == 1 && !is_baked_in);
        let mut floor = grid(&[-5.0, -0.25, 0.25, 5.0], &[-5.0, -0.65, 0.65, 5.0], is_open);
        floor.vertices.iter_mut().for_each(|vertex| *vertex = place(*vertex));
        let doorway = Doorway { gate: GATE, ends: [at(-0.75, 0.0), at(0.75, 0.0)].map(place), thickness: 0.1 };
        let mesh = MeshEdits { doorways: vec![doorway], ..MeshEdits::default() }.apply(&mesh([floor]));
        let [from, to, beside] = [at(-4.0, 3.0), at(3.0, -4.0), at(4.0, 0.8)].map(place);
        assert_near(follow(&mesh, from, to, 0.1), to);
        assert!(is_complete(&mesh, [from, to], &[GATE]).is_none());
        assert!(is_complete(&mesh, [from, beside], &[GATE]).is_some(), "a closed door shuts only its doorway");
    }
}

#[test]
fn a_link_joins_only_the_regions_on_its_layers() {
    let on_layers = |layers, region| Region { layers, ..region };
    let regions = [1, 2].map(|layers| [0.0, 6.0].map(|x| on_layers(layers, room(x, 0.0, x + 4.0, 4.0)))).concat();
    for layers in [1, 2, 3] {
        let link = MeshLink { start: at(3.5, 2.0), end: at(6.5, 2.0), layers, ..MeshLink::default() };
        let mesh = with_links(&source(regions.clone()), [link]);
        for walker in [1, 2] {
            let mut corners = Vec::new();
            let from = mesh.locate(at(1.0, 1.0), walker).unwrap();
            let info = find_path(&mesh, &mut MeshScratch::default(), from, at(9.0, 1.0), walker, &mut corners);
            assert_eq!(info.complete, layers & walker != 0, "a walker on {walker} and a link on {layers}");
        }
    }
}
