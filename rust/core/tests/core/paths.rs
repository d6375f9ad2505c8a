//! Paths are cheap, and end as near as they can.

use glam::vec3;
use wary_core::nav::mesh::{Corner, MeshLink, MeshScratch, MeshSource, NavMesh, Region, find_path};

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
fn two_ways(middle: impl Fn(Region) -> Region) -> MeshSource {
    let rest = grid(&[0.0, 2.0, 8.0, 10.0], &[0.0, 2.0, 8.0, 10.0], |column, row| column != 1 || row == 2);
    source([rest, middle(room(2.0, 0.0, 8.0, 2.0))])
}

#[test]
fn layers_and_costs_choose_the_way() {
    let goes_round =
        |source: MeshSource| length(&path(&NavMesh::build(&source), at(1.0, 1.0), at(9.0, 1.0), 1).0) > 9.0;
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
        let link =
            MeshLink { start: at(1.0, 1.0), end: at(49.0, 1.0), enter_cost, travel_cost: 0.0, ..MeshLink::default() };
        let hall = source([grid(&metres(50), &[0.0, 2.0], |_, _| true)]);
        let mesh = with_links(&hall, [link]);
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
    let info = find_path(&mesh, &mut MeshScratch::default(), on(&mesh, at(6.5, 4.5)), at(-3.0, 4.5), ALL, &mut corners);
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

#[test]
fn many_who_go_to_one_place_share_the_search_and_get_paths_as_short() {
    let pillars = grid(&metres(60), &metres(60), |column, row| (column * 7 + row * 13) % 5 != 0 || row % 3 == 0);
    let link = MeshLink { id: 7, start: at(10.5, 9.5), end: at(28.5, 30.5), travel_cost: 0.1, ..MeshLink::default() };
    let mesh = with_links(&source([pillars]), [link]);
    let (goal, mut scratch, mut shared) = (at(30.5, 30.5), MeshScratch::default(), Vec::new());
    let (mut work_shared, mut work_alone, mut links_taken, mut ratios) = (0, 0, 0, Vec::new());
    for index in 0..3000 {
        let from = on(&mesh, at((index * 37 % 593) as f32 / 10.0, (index * 91 % 587) as f32 / 10.0));
        let mut alone = Vec::new();
        work_alone += find_path(&mesh, &mut MeshScratch::default(), from, goal, ALL, &mut alone).polygons_visited;
        work_shared += find_path(&mesh, &mut scratch, from, goal, ALL, &mut shared).polygons_visited;
        assert_eq!([shared[0].position, shared[shared.len() - 1].position], [from.point, goal]);
        let walked = |path: &[Corner]| length(path) - if path.iter().any(|it| it.link.is_some()) { 25.0 } else { 0.0 };
        ratios.push(walked(&shared) / walked(&alone));
        for leg in shared.windows(2) {
            links_taken += u32::from(leg[0].link.is_some());
            match leg[0].link {
                Some(_) => assert_eq!(points(leg), [at(10.5, 9.5), at(28.5, 30.5)]),
                None => assert!(mesh.walkable_line(on(&mesh, leg[0].position), leg[1].position, ALL), "{leg:?}"),
            }
        }
    }
    ratios.sort_by(f32::total_cmp);
    let (mean, p99) = (ratios.iter().sum::<f32>() / ratios.len() as f32, ratios[ratios.len() * 99 / 100]);
    assert!(mean < 1.01 && p99 < 1.1, "{mean}, {p99}");
    assert!(links_taken > 100 && 2 * work_shared < work_alone, "{links_taken}, {work_shared}, {work_alone}");
}
