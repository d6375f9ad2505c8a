//! Meshes that are recovered from nearest-point queries, against the originals.

use glam::{Affine3A, Quat, Vec3, vec3};
use wary_core::base::Bounds;
use wary_core::nav::mesh::{MeshScratch, MeshSource, NavMesh, Region, Survey, find_path};

use crate::levels::{ALL, at, grid, rectangle, region, room};

fn build(regions: Vec<Region>) -> NavMesh {
    NavMesh::build(&MeshSource { regions, ..MeshSource::default() })
}

fn surveyed(original: &Region) -> Region {
    let mesh = build(vec![original.clone()]);
    let mut survey = Survey::new(Bounds::around(&original.vertices, 0.0));
    while survey.advance(&mut |point| mesh.locate(point, ALL).unwrap().point) {}
    survey.finish()
}

fn middles(region: &Region) -> impl Iterator<Item = Vec3> {
    let middle = |polygon: &Vec<u32>| {
        polygon.iter().map(|&it| region.vertices[it as usize]).sum::<Vec3>() / polygon.len() as f32
    };
    region.polygons.iter().map(middle)
}

/// The length of the path between two points, if it arrives.
fn distance(mesh: &NavMesh, from: Vec3, to: Vec3) -> Option<f32> {
    let mut path = Vec::new();
    find_path(mesh, &mut MeshScratch::default(), mesh.locate(from, ALL)?, to, ALL, &mut path);
    let length = path.windows(2).map(|pair| pair[0].position.distance(pair[1].position)).sum();
    (path.last()?.position.distance(to) < 0.3).then_some(length)
}

/// Each has the other's ground, and the same places are joined. The level is tried at many angles to the survey's grid.
fn check(level: &[Region]) {
    for step in 0..24 {
        let offset = vec3(0.137, 0.0, 0.291) * step as f32;
        let turn = Affine3A::from_rotation_translation(Quat::from_rotation_y(0.19 * (step / 2) as f32), offset);
        let turned = |it: &Region| Region {
            vertices: it.vertices.iter().map(|&it| turn.transform_point3(it)).collect(),
            ..it.clone()
        };
        let originals: Vec<_> = level.iter().map(turned).collect();
        let copies: Vec<_> = originals.iter().map(surveyed).collect();
        let [original, copy] = [&originals, &copies].map(|regions| build(regions.clone()));
        for point in copies.iter().flat_map(middles) {
            assert!(
                original.surface_near(point, 0.03, ALL).is_some_and(|at| (at.point.y - point.y).abs() < 0.25),
                "step {step}: {point} is no ground"
            );
        }
        let places: Vec<_> = originals.iter().flat_map(middles).collect();
        for &place in &places {
            let [expected, found] = [&original, &copy].map(|mesh| distance(mesh, places[0], place));
            assert!(copy.locate(place, ALL).unwrap().point.distance(place) < 0.15, "step {step}: {place} is missing");
            let is_alike = expected.zip(found).is_none_or(|(expected, found)| found < 1.1 * expected + 0.5);
            assert!(
                expected.is_some() == found.is_some() && is_alike,
                "step {step}: to {place}, {found:?} for {expected:?}"
            );
        }
    }
}

#[test]
fn a_narrow_door_is_open_and_a_thin_wall_is_shut() {
    for door in [1.0, 0.5, 0.25, 0.1] {
        let xs = [0.0, 5.0, 6.2, 11.0, 11.65, 15.0];
        check(&[grid(&xs, &[0.0, 3.0, 3.0 + door, 8.0], |x, z| x % 2 == 0 || (x, z) == (1, 1))]);
    }
}

#[test]
fn a_long_and_narrow_passage_is_open() {
    for width in [0.5, 0.2, 0.1] {
        let lines = [0.0, 3.0, 9.0, 9.0 + width, 12.0];
        let rows = [0.0, 1.0, 1.0 + width, 7.0, 10.0];
        check(&[grid(&lines, &rows, |x, z| {
            (x == 0 && z < 3) || (z == 1 && x < 3) || (x == 2 && z > 0) || (z == 3 && x > 1)
        })]);
    }
}

#[test]
fn a_ramp_joins_two_storeys() {
    for run in [8.0, 3.0] {
        let up = |points: [Vec3; 4]| points.map(|it| it + Vec3::Y * 3.0);
        let end = 4.0 + run;
        let ramp = [at(4.0, 0.0), vec3(end, 3.0, 0.0), vec3(end, 3.0, 2.0), at(4.0, 2.0)];
        let lower = [
            rectangle(0.0, 0.0, 4.0, 2.0),
            rectangle(0.0, 2.0, 4.0, 3.0),
            rectangle(0.0, 3.0, 4.0, 9.0),
            rectangle(4.0, 3.0, 16.0, 9.0),
        ];
        let upper = [rectangle(end, 0.0, 16.0, 2.0), rectangle(end, 2.0, 16.0, 9.0)].map(up);
        let polygons: Vec<&[Vec3]> = lower.iter().chain(&upper).chain([&ramp]).map(|it| &it[..]).collect();
        check(&[region(&polygons)]);
    }
}

#[test]
fn islands_and_ledges_are_found_and_stay_apart() {
    let raised = |points: [Vec3; 4], by: f32| points.map(|it| it + Vec3::Y * by);
    let ledge = raised(rectangle(7.0, 0.0, 9.0, 2.0), 0.75);
    let roof = raised(rectangle(2.0, 2.0, 3.0, 3.0), 2.2);
    check(&[region(&[&rectangle(0.0, 0.0, 6.0, 6.0), &ledge, &roof, &rectangle(30.0, 17.0, 30.5, 17.5)])]);
}

#[test]
fn regions_that_meet_are_still_joined() {
    check(&[room(0.0, 0.0, 7.3, 6.0), room(7.3, 0.0, 13.0, 6.0), room(13.0, 2.0, 20.0, 3.0)]);
}
