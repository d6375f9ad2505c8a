//! Polygons connect where the `NavigationServer` connects them.

use glam::Vec3;
use wary_core::nav::mesh::{MeshLink, MeshSource, NavMesh, Region};

use crate::levels::*;

fn connects(source: &MeshSource) -> bool {
    path(&NavMesh::build(source), at(1.0, 1.0), at(7.0, 3.0), ALL).1
}

fn rooms_apart(gap: f32) -> MeshSource {
    source([room(0.0, 0.0, 4.0, 4.0), room(4.0 + gap, 0.0, 8.0, 4.0)])
}

#[test]
fn edges_merge_when_their_ends_share_cells() {
    for (gap, scale, expected) in [(0.0, 0.1, true), (0.02, 0.1, true), (0.03, 0.1, false), (0.2, 1.0, true)] {
        let one_region = region(&[&rectangle(0.0, 0.0, 4.0, 4.0), &rectangle(4.0 + gap, 0.0, 8.0, 4.0)]);
        for mut source in [source([one_region]), rooms_apart(gap)] {
            source.settings.use_edge_connections = false;
            source.settings.merge_rasterizer_cell_scale = scale;
            assert_eq!(connects(&source), expected, "gap {gap}, scale {scale}");
        }
    }
}

#[test]
fn regions_connect_within_the_margin() {
    for (gap, expected) in [(0.24, true), (-0.24, true), (0.26, false), (-0.26, false)] {
        assert_eq!(connects(&rooms_apart(gap)), expected, "gap {gap}");
    }
}

#[test]
fn the_margin_needs_two_regions_that_both_allow_it() {
    for index in 0..2 {
        let mut source = rooms_apart(0.1);
        source.regions[index].use_edge_connections = false;
        assert!(!connects(&source));
    }
    let one_region = region(&[&rectangle(0.0, 0.0, 4.0, 4.0), &rectangle(4.1, 0.0, 8.0, 4.0)]);
    assert!(!connects(&source([one_region])));
}

#[test]
fn a_third_polygon_on_an_edge_is_not_connected() {
    let flap = [at(4.0, 0.0), at(4.0, 4.0), Vec3::new(5.0, 3.0, 2.0)];
    let (left, right) = (rectangle(0.0, 0.0, 4.0, 4.0), rectangle(4.0, 0.0, 8.0, 4.0));
    assert!(connects(&source([region(&[&left, &right, &flap])])));
    assert!(!connects(&source([region(&[&left, &flap, &right])])));
}

#[test]
fn regions_that_meet_only_at_a_corner_can_be_crossed() {
    let mesh = mesh([room(0.0, 0.0, 4.0, 4.0), room(4.1, 4.0, 8.0, 8.0)]);
    assert_near(follow(&mesh, at(3.0, 1.0), at(7.0, 5.0), 0.03), at(7.0, 5.0));
}

#[test]
fn a_slanted_line_crosses_a_gap_where_two_edges_meet() {
    let near = grid(&[0.0, 4.0], &[0.0, 2.0, 4.0], |_, _| true);
    let mesh = mesh([near, room(4.2, 0.0, 8.0, 4.0)]);
    assert!(mesh.walkable_line(on(&mesh, at(3.1, 1.0)), at(5.1, 3.0), ALL));
}

#[test]
fn links_attach_within_their_radius_and_keep_their_direction_and_layers() {
    let linked = |link| with_links(&rooms_apart(1.0), [link]);
    let (start, end) = (at(3.0, 2.0), at(6.0, 2.0));
    let link =
        MeshLink { id: 7, start: start + Vec3::Y * 0.9, end, bidirectional: false, layers: 2, ..MeshLink::default() };
    let (a, b) = (at(1.0, 1.0), at(7.0, 3.0));

    let (corners, _) = path(&linked(link), a, b, ALL);
    assert_eq!(points(&corners), [a, start, end, b]);
    assert_eq!(corners.iter().map(|corner| corner.link).collect::<Vec<_>>(), [None, Some(7), None, None]);
    assert_near(follow(&linked(link), start, b, 0.1), b);
    assert!(!linked(link).walkable_line(on(&linked(link), start), end, ALL));

    assert!(!path(&linked(link), b, a, ALL).1);
    assert!(path(&linked(MeshLink { bidirectional: true, ..link }), b, a, ALL).1);
    assert!(!path(&linked(link), a, b, 1).1);
    assert!(!path(&linked(MeshLink { start: start + Vec3::Y * 1.1, ..link }), a, b, ALL).1);
}

#[test]
fn malformed_polygons_are_left_out() {
    let mut region: Region = room(0.0, 0.0, 4.0, 4.0);
    region.vertices.push(Vec3::NAN);
    region.polygons.extend([vec![], vec![0, 1], vec![0, 1, 2, 4], vec![0, 1, 2, 99]]);
    assert_eq!(mesh([region]).polygon_count(), 1);
    assert_eq!(mesh([]).locate(Vec3::ZERO, ALL), None);
}
