//! What holds on any level.

use glam::{Quat, Vec3, Vec3Swizzles};
use proptest::prelude::*;
use wary_core::nav::mesh::{
    LinkReach, Location, MeshLink, MeshScratch, MeshSettings, MeshSource, NavMesh, Region, find_path,
    random_reachable_point,
};

use crate::levels::*;

const SIZE: usize = 8;

/// A grid with holes, uneven lines and, if `relief` is not 0, hills.
fn tile(relief: f32) -> impl Strategy<Value = Region> {
    let lines = || {
        prop::collection::vec(prop_oneof![Just(0.0), -0.45..0.45_f32], SIZE - 1).prop_map(|shifts| {
            let mut lines = metres(SIZE);
            lines[1..].iter_mut().zip(shifts).for_each(|(line, shift)| *line += shift);
            lines
        })
    };
    let cells = prop::collection::vec(prop::bool::weighted(0.75), SIZE * SIZE);
    (lines(), lines(), cells, any::<bool>()).prop_map(move |(xs, zs, cells, reversed)| {
        let mut region = grid(&xs, &zs, |column, row| cells[row * SIZE + column]);
        for vertex in &mut region.vertices {
            vertex.y = relief * (vertex.x * 0.8).sin() * (vertex.z * 0.4).sin();
        }
        if reversed {
            region.polygons.iter_mut().for_each(|polygon| polygon.reverse());
        }
        region
    })
}

/// Two tiles that meet exactly, across a gap, with an overlap or askew, somewhere in the world.
fn level() -> impl Strategy<Value = (MeshSource, Vec3, Vec3)> {
    let or_zero = |limit: f32| prop_oneof![Just(0.0), -limit..limit];
    let tiles = prop_oneof![Just(0.0_f32), Just(0.5)].prop_flat_map(|relief| [tile(relief), tile(relief)]);
    let seam = (or_zero(0.25), or_zero(1.0), or_zero(0.05), prop_oneof![Just(1.0), 0.5..4.0_f32]);
    let ends = prop::array::uniform2((-1.0..17.0_f32, -1.0..9.0_f32));
    (tiles, seam, or_zero(3.0), or_zero(500.0), ends).prop_map(|(mut tiles, seam, turn, offset, ends)| {
        let (gap, shift, skew, cost) = seam;
        tiles[1].travel_cost = cost;
        for vertex in &mut tiles[1].vertices {
            *vertex = Quat::from_rotation_y(skew) * *vertex + at(SIZE as f32 + gap, shift);
        }
        let place = |point| Quat::from_rotation_y(turn) * point + Vec3::splat(offset);
        for vertex in tiles.iter_mut().flat_map(|tile| &mut tile.vertices) {
            *vertex = place(*vertex);
        }
        let [from, to] = ends.map(|(x, z)| place(at(x, z)));
        (source(tiles), from, to)
    })
}

/// The length of the shortest way over a flat region, from a graph of which vertices see which.
fn shortest(mesh: &NavMesh, region: &Region, from: Vec3, to: Vec3) -> f32 {
    let is_floor = |point: Vec3| on(mesh, point).point.distance(point) < 1e-3;
    let round = [at(0.02, 0.02), at(-0.02, 0.02), at(0.02, -0.02), at(-0.02, -0.02)];
    let juts = |&&vertex: &&Vec3| round.iter().filter(|&&step| is_floor(vertex + step)).count() == 3;
    let mut open: Vec<_> = region.vertices.iter().filter(juts).map(|&vertex| (f32::INFINITY, vertex)).collect();
    open.extend([(0.0, from), (f32::INFINITY, to)]);
    loop {
        open.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (distance, point) = open.pop().unwrap();
        if point == to {
            return distance;
        }
        let location = on(mesh, point);
        for other in &mut open {
            if mesh.walkable_line(location, other.1, ALL) {
                other.0 = other.0.min(distance + point.distance(other.1));
            }
        }
    }
}

fn any_number() -> impl Strategy<Value = f32> {
    let odd = prop::sample::select(vec![f32::NAN, f32::INFINITY, -1e30, 9e7, 1e-30, -1.0]);
    prop_oneof![30 => (0..4).prop_map(|whole| whole as f32), 8 => 0.0..3.0_f32, 1 => odd]
}

fn any_point() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(any_number()).prop_map(Vec3::from)
}

fn any_source() -> impl Strategy<Value = (MeshSource, Vec<MeshLink>)> {
    use prop::collection::vec;
    let terms = || (0..4_u32, any_number(), any_number(), any::<bool>());
    let region = (vec(any_point(), 7), vec(vec(0..8_u32, 0..6), 0..24), terms()).prop_map(
        |(vertices, polygons, (layers, enter_cost, travel_cost, use_edge_connections))| Region {
            vertices,
            polygons,
            layers,
            enter_cost,
            travel_cost,
            use_edge_connections,
            is_exact: false,
        },
    );
    let link = (any_point(), any_point(), any_number(), terms()).prop_map(
        |(start, end, distance, (layers, enter_cost, travel_cost, bidirectional))| MeshLink {
            reach: LinkReach { distance, height: distance },
            start,
            end,
            bidirectional,
            layers,
            enter_cost,
            travel_cost,
            ..MeshLink::default()
        },
    );
    let settings = prop::array::uniform3(any_number()).prop_map(|numbers| MeshSettings {
        cell_size: numbers[0],
        cell_height: numbers[1],
        edge_connection_margin: numbers[2],
        ..MeshSettings::default()
    });
    (vec(region, 0..4), vec(link, 0..4), settings)
        .prop_map(|(regions, links, settings)| (MeshSource { regions, settings }, links))
}

proptest! {
    #![proptest_config(repeatable())]

    #[test]
    fn following_a_path_always_gets_to_its_end((source, from, to) in level(), step in 0.01..0.4_f32) {
        let mesh = NavMesh::build(&source);
        let end = path(&mesh, from, to, ALL).0.last().unwrap().position;
        let miss = follow(&mesh, from, to, step) - end;
        // Where tiles overlap there are two surfaces, a margin apart.
        prop_assert!(miss.xz().length() < 0.01 && miss.y.abs() < 0.5, "missed by {miss}");
    }

    #[test]
    fn paths_are_the_shortest_there_are(region in tile(0.0), ends in prop::array::uniform4(0.0..8.0_f32)) {
        let mesh = mesh([region.clone()]);
        let (corners, _) = path(&mesh, at(ends[0], ends[1]), at(ends[2], ends[3]), ALL);
        let (from, to) = (corners[0].position, corners[corners.len() - 1].position);
        for leg in corners.windows(2) {
            prop_assert!(mesh.walkable_line(on(&mesh, leg[0].position), leg[1].position, ALL));
        }
        let best = shortest(&mesh, &region, from, to);
        prop_assert!(length(&corners) <= best * 1.05 + 0.01, "{corners:?} against {best}");
    }

    #[test]
    fn sliding_never_leaves_the_mesh_or_jumps(
        region in tile(0.5),
        steps in prop::collection::vec((-0.4..0.4_f32, -0.4..0.4_f32), 200),
    ) {
        let mesh = mesh([region]);
        let mut location = on(&mesh, at(4.0, 4.0));
        for (x, z) in steps {
            let next = mesh.slide(location, location.point + at(x, z), ALL);
            prop_assert!(on(&mesh, next.point).point.distance(next.point) < 0.01);
            prop_assert!((next.point - location.point).xz().length() <= 2.0 * at(x, z).length() + 1e-3);
            location = next;
        }
    }

    #[test]
    fn any_input_gives_finite_answers(
        (source, links) in any_source(),
        [from, to] in prop::array::uniform2(any_point()),
        (polygon, layers, radius) in (0..40_u32, 0..4_u32, any_number()),
    ) {
        let mesh = with_links(&source, links);
        let (mut scratch, mut corners) = (MeshScratch::default(), Vec::new());
        let stale = Location { polygon, point: from };
        for start in mesh.locate(from, layers).into_iter().chain([stale]) {
            mesh.walkable_line(start, to, layers);
            find_path(&mesh, &mut scratch, start, to, layers, &mut corners);
            let mut answers = points(&corners);
            answers.push(mesh.slide(start, to, layers).point);
            answers.push(random_reachable_point(&mesh, &mut scratch, start, radius, layers, &mut || 0.3).point);
            prop_assert!(!from.is_finite() || answers.iter().all(|point| point.is_finite()), "{answers:?}");
        }
    }
}
