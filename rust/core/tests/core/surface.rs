//! Locating, sliding, straight lines and random points.

use glam::{Vec3, vec3};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use wary_core::nav::mesh::{MeshScratch, Region, random_reachable_point};

use crate::levels::*;

#[test]
fn locate_finds_the_nearest_point_on_the_layers() {
    let mesh = mesh([two_storeys(), Region { layers: 2, ..room(20.0, 0.0, 24.0, 4.0) }]);
    let nearest = |point, layers| mesh.locate(point, layers).unwrap().point;
    assert_near(nearest(vec3(5.0, -0.5, 2.0), 1), at(5.0, 2.0));
    assert_near(nearest(vec3(5.0, 2.5, 2.0), 1), vec3(5.0, 3.0, 2.0));
    assert_near(nearest(vec3(5.25, 2.0, 5.0), 1), vec3(5.0, 1.5, 5.0));
    assert_near(nearest(at(500.0, 2.0), 1), at(10.0, 2.0));
    assert_near(nearest(at(5.0, 2.0), 2), at(20.0, 2.0));
    assert_eq!(mesh.locate(Vec3::ZERO, 4), None);
    assert_eq!(mesh.locate(Vec3::NAN, ALL), None);
}

#[test]
fn a_line_is_walkable_only_over_the_surface() {
    let mesh = mesh([pillar_room(), Region { layers: 2, ..room(10.0, 0.0, 14.0, 10.0) }]);
    let walkable = |from, to, layers| mesh.walkable_line(on(&mesh, from), to, layers);
    assert!(walkable(at(1.0, 4.0), at(9.0, 4.0), 1), "along a wall");
    assert!(walkable(at(1.0, 7.0), at(7.0, 1.0), 1), "through a corner");
    assert!(!walkable(at(1.0, 4.1), at(9.0, 4.1), 1));
    assert!(!walkable(at(1.0, 1.0), at(-0.1, 1.0), 1));
    assert!(!walkable(at(1.0, 1.0), at(12.0, 1.0), 1));
    assert!(walkable(at(1.0, 1.0), at(12.0, 1.0), 3));
}

#[test]
fn a_line_must_end_on_the_right_storey() {
    let mesh = mesh([two_storeys()]);
    let walkable = |from, to| mesh.walkable_line(on(&mesh, from), to, ALL);
    assert!(walkable(at(9.0, 2.0), vec3(5.0, -0.5, 2.0)));
    assert!(walkable(at(9.0, 2.0), vec3(5.0, 1.2, 2.0)));
    assert!(!walkable(at(9.0, 2.0), vec3(5.0, 2.5, 2.0)));
    assert!(walkable(at(9.0, 5.0), vec3(1.0, 2.5, 5.0)));
}

#[test]
fn slide_follows_walls_and_slopes() {
    let mesh = mesh([two_storeys(), Region { layers: 2, ..room(10.0, 0.0, 14.0, 4.0) }]);
    let slide = |from, to, layers| mesh.slide(on(&mesh, from), to, layers).point;
    assert_near(slide(at(7.9, 0.1), at(8.2, -0.2), 1), at(8.2, 0.0));
    assert_near(slide(at(8.1, 5.0), at(7.0, 5.0), 1), vec3(7.0, 0.5, 5.0));
    assert_near(slide(at(5.0, 3.9), at(5.0, 4.2), 1), at(5.0, 4.0));
    assert_near(slide(at(9.9, 2.0), at(10.2, 2.0), 1), at(10.0, 2.0));
    assert_near(slide(at(9.9, 2.0), at(10.2, 2.0), 3), at(10.2, 2.0));
    assert_near(slide(at(1.0, 1.0), Vec3::NAN, 1), at(1.0, 1.0));
}

#[test]
fn a_long_slide_over_many_polygons_arrives() {
    let mut hills = grid(&metres(30), &metres(30), |_, _| true);
    for vertex in &mut hills.vertices {
        vertex.y = 0.2 * (vertex.x * vertex.z).sin();
    }
    let mesh = mesh([hills]);
    let end = mesh.slide(on(&mesh, at(1.0, 1.0)), at(29.0, 29.0), ALL).point;
    assert_near(end, vec3(29.0, 0.2 * 841.0_f32.sin(), 29.0));
}

#[test]
fn random_points_are_spread_evenly_over_what_is_near_on_foot() {
    // A wall from z = 4 to 5 with a way round only at the far end, beyond the radius.
    let mesh =
        mesh([grid(&[-9.0, -1.0, 0.0, 20.0, 21.0], &[-9.0, 4.0, 5.0, 9.0], |column, row| row != 1 || column == 3)]);
    let (mut scratch, mut stream) = (MeshScratch::default(), Pcg32::new(1, 1));
    let mut random = || stream.next_u32() as f32 / u32::MAX as f32;
    let from = on(&mesh, at(0.0, 3.0));
    let mut west = 0;
    for _ in 0..2000 {
        let point = random_reachable_point(&mesh, &mut scratch, from, 5.0, ALL, &mut random).point;
        assert!(point.distance(from.point) <= 5.0 && point.z <= 4.0, "{point}");
        west += usize::from(point.x < 0.0);
    }
    assert!((900..1100).contains(&west), "{west}");
}
