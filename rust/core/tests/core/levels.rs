//! Small levels, and ways to ask about them.

use glam::{Vec3, vec3};
use proptest::test_runner::{Config, RngSeed};
use wary_core::nav::mesh::{
    Corner, Location, MeshEdits, MeshLink, MeshScratch, MeshSource, NavMesh, Region, find_path,
};

pub const ALL: u32 = u32::MAX;

/// The same cases on every run. Set `PROPTEST_CASES` to try more.
pub fn repeatable() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 100, ..Config::default() }
}

/// A point of the ground floor.
pub fn at(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

pub fn region(polygons: &[&[Vec3]]) -> Region {
    let mut region = Region::default();
    for polygon in polygons {
        let first = region.vertices.len() as u32;
        region.vertices.extend(*polygon);
        region.polygons.push((first..region.vertices.len() as u32).collect());
    }
    region
}

pub fn with_links(source: &MeshSource, links: impl Into<Vec<MeshLink>>) -> NavMesh {
    MeshEdits { links: links.into(), ..MeshEdits::default() }.apply(&NavMesh::build(source))
}

pub fn rectangle(x0: f32, z0: f32, x1: f32, z1: f32) -> [Vec3; 4] {
    [at(x0, z0), at(x1, z0), at(x1, z1), at(x0, z1)]
}

pub fn room(x0: f32, z0: f32, x1: f32, z1: f32) -> Region {
    region(&[&rectangle(x0, z0, x1, z1)])
}

/// The cells between the lines `xs` and `zs` for which `open(column, row)` holds, as triangles.
pub fn grid(xs: &[f32], zs: &[f32], open: impl Fn(usize, usize) -> bool) -> Region {
    let mut region = Region::default();
    for (row, &z) in zs.iter().enumerate() {
        for (column, &x) in xs.iter().enumerate() {
            region.vertices.push(at(x, z));
            if row > 0 && column > 0 && open(column - 1, row - 1) {
                let last = region.vertices.len() as u32 - 1;
                let above = last - xs.len() as u32;
                region.polygons.extend([vec![above - 1, above, last], vec![above - 1, last, last - 1]]);
            }
        }
    }
    region
}

/// `0, 1, ..= count`, as lines for [`grid`].
pub fn metres(count: usize) -> Vec<f32> {
    (0..=count).map(|line| line as f32).collect()
}

/// A 10 m square with a 2 m pillar in the middle.
pub fn pillar_room() -> Region {
    let lines = [0.0, 4.0, 6.0, 10.0];
    grid(&lines, &lines, |column, row| (column, row) != (1, 1))
}

/// A floor, a ramp from its far end that turns back, and a second floor 3 m over the first.
pub fn two_storeys() -> Region {
    let up = |point: Vec3| point + Vec3::Y * 3.0;
    region(&[
        &rectangle(0.0, 0.0, 8.0, 4.0),
        &rectangle(8.0, 0.0, 10.0, 4.0),
        &rectangle(8.0, 4.0, 10.0, 6.0),
        &[up(at(2.0, 4.0)), at(8.0, 4.0), at(8.0, 6.0), up(at(2.0, 6.0))],
        &rectangle(0.0, 4.0, 2.0, 6.0).map(up),
        &rectangle(0.0, 0.0, 2.0, 4.0).map(up),
        &rectangle(2.0, 0.0, 8.0, 4.0).map(up),
    ])
}

pub fn source(regions: impl Into<Vec<Region>>) -> MeshSource {
    MeshSource { regions: regions.into(), ..MeshSource::default() }
}

pub fn mesh(regions: impl Into<Vec<Region>>) -> NavMesh {
    NavMesh::build(&source(regions))
}

pub fn on(mesh: &NavMesh, point: Vec3) -> Location {
    mesh.locate(point, ALL).unwrap()
}

/// The corners of a path, and whether it is complete.
pub fn path(mesh: &NavMesh, from: Vec3, to: Vec3, layers: u32) -> (Vec<Corner>, bool) {
    let mut corners = Vec::new();
    let info = find_path(mesh, &mut MeshScratch::default(), on(mesh, from), to, layers, &mut corners);
    (corners, info.complete)
}

pub fn points(corners: &[Corner]) -> Vec<Vec3> {
    corners.iter().map(|corner| corner.position).collect()
}

pub fn length(corners: &[Corner]) -> f32 {
    corners.windows(2).map(|leg| leg[0].position.distance(leg[1].position)).sum()
}

/// Where an agent ends up by following its path in steps of `step`. Panics if it gets stuck.
pub fn follow(mesh: &NavMesh, from: Vec3, to: Vec3, step: f32) -> Vec3 {
    let (mut location, corners) = (on(mesh, from), path(mesh, from, to, ALL).0);
    for (last, corner) in corners.iter().zip(&corners[1..]) {
        if last.link.is_some() {
            location = on(mesh, corner.position);
        }
        let to_go = |location: Location| (corner.position - location.point).with_y(0.0);
        for _ in 0..2 + (1.5 * to_go(location).length() / step) as u32 {
            let next = location.point + to_go(location).clamp_length_max(step);
            location = mesh.follow(location, next.with_y(corner.position.y), ALL);
        }
        assert!(to_go(location).length() < 0.01, "stuck at {location:?} on {corners:?}");
    }
    location.point
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(actual.distance(expected) < 0.01, "{actual} is not {expected}");
}
