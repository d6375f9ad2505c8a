//! Paths are cheap, and end as near as they can.

use glam::vec3;
use wary_core::navmesh::{Link, NavMesh, Region, Scratch, Source};

use crate::levels::*;

#[test]
fn a_path_bends_on_the_corners_of_an_obstacle() {
    let (from, to) = (at(1.0, 4.5), at(9.0, 4.5));
    let (corners, complete) = path(&mesh([pillar_room()]), from, to, ALL);
    assert!(complete);
    assert_eq!(points(&corners), [from, at(4.0, 4.0), at(6.0, 4.0), to]);
}

#[test]
fn the_storey_above_is_reached_by_the_ramp() {
    let mesh = mesh([two_storeys()]);
    let (from, to) = (at(5.0, 2.0), vec3(5.0, 3.0, 2.0));
    assert_eq!(points(&path(&mesh, from, to, ALL).0), [from, at(8.0, 4.0), vec3(2.0, 3.0, 4.0), to]);
    // The ramp's edge, which the path runs along, lies over the edge of the floor.
    assert_near(follow(&mesh, from, to, 0.05), to);
    assert_near(follow(&mesh, to, from, 0.05), from);
    for end in [at(1.0, 4.0), vec3(1.0, 3.0, 4.0)] {
        assert!(mesh.walkable_line(on(&mesh, at(9.0, 4.0)), end, ALL));
        assert_near(follow(&mesh, at(9.0, 4.0), end, 0.03), end);
    }
}

/// Two halls joined by a short way through `middle`, and by a long way round.
fn two_ways(middle: impl Fn(Region) -> Region) -> Source {
    let rest = grid(&[0.0, 2.0, 8.0, 10.0], &[0.0, 2.0, 8.0, 10.0], |column, row| column != 1 || row == 2);
    source([rest, middle(room(2.0, 0.0, 8.0, 2.0))])
}

#[test]
fn layers_and_costs_choose_the_way() {
    let goes_round = |source: Source| length(&path(&NavMesh::build(&source), at(1.0, 1.0), at(9.0, 1.0), 1).0) > 9.0;
    assert!(!goes_round(two_ways(|middle| middle)));
    assert!(goes_round(two_ways(|middle| Region { layers: 2, ..middle })));
    // The way round is 12.1 m longer.
    assert!(!goes_round(two_ways(|middle| Region { enter_cost: 11.0, ..middle })));
    assert!(goes_round(two_ways(|middle| Region { enter_cost: 13.0, ..middle })));
    assert!(!goes_round(two_ways(|middle| Region { travel_cost: 2.8, ..middle })));
    assert!(goes_round(two_ways(|middle| Region { travel_cost: 3.2, ..middle })));
}

#[test]
fn dear_ground_is_crossed_nearly_square_on() {
    let mud = Region { travel_cost: 10.0, ..room(4.0, 0.0, 6.0, 20.0) };
    let mesh = mesh([room(0.0, 0.0, 4.0, 20.0), mud, room(6.0, 0.0, 10.0, 20.0)]);
    let corners = points(&path(&mesh, at(1.0, 1.0), at(9.0, 19.0), ALL).0);
    let crossing = corners.windows(2).filter(|leg| (4.0..6.0).contains(&leg[0].x));
    let in_mud: f32 = crossing.map(|leg| leg[0].distance(leg[1])).sum();
    assert!((2.0..2.1).contains(&in_mud), "{corners:?}");
}

#[test]
fn a_link_behind_the_start_is_taken_if_it_is_cheaper_than_walking() {
    let takes_it = |enter_cost| {
        let link = Link { start: at(1.0, 1.0), end: at(49.0, 1.0), enter_cost, travel_cost: 0.0, ..Link::default() };
        let hall = source([grid(&metres(50), &[0.0, 2.0], |_, _| true)]);
        let mesh = NavMesh::build(&Source { links: vec![link], ..hall });
        path(&mesh, at(10.0, 1.0), at(40.0, 1.0), ALL).0.iter().any(|corner| corner.link.is_some())
    };
    assert!(takes_it(11.0));
    assert!(!takes_it(13.0));
}

#[test]
fn an_unreachable_goal_gives_the_nearest_point_without_a_flood() {
    let pillars = grid(&metres(60), &metres(60), |column, row| column % 3 != 1 || row % 3 != 1);
    let mesh = mesh([pillars, room(-5.0, 0.0, -1.0, 9.0)]);
    let mut corners = Vec::new();
    let info = mesh.find_path(&mut Scratch::default(), on(&mesh, at(6.5, 4.5)), at(-3.0, 4.5), ALL, &mut corners);
    assert!(!info.complete && info.polygons_visited < 50, "{info:?}");
    assert_near(corners.last().unwrap().position, at(0.0, 4.5));
}

#[test]
fn a_long_detour_over_a_large_mesh_arrives() {
    // One passage that winds to and fro, of more than 14,000 triangles.
    let winding = grid(&metres(120), &metres(119), |column, row| row % 2 == 0 || column == [119, 0][row / 2 % 2]);
    assert!(winding.polygons.len() > 14_000);
    let mesh = mesh([winding]);
    let (from, to) = (at(0.5, 0.5), at(0.5, 118.5));
    assert!(length(&path(&mesh, from, to, ALL).0) > 7000.0);
    assert_near(follow(&mesh, from, to, 0.2), to);
}
