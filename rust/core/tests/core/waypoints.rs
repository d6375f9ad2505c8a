//! Searches of waypoint graphs, and their saved form.

use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wary_core::base::{BodyShape, ObjectId};
use wary_core::config::profile::Profile;
use wary_core::nav::graph::{
    BakedGraph, BakedWaypoint, BodyAbilities, BodySize, GraphLimits, GraphQuery, LinkKind, LinkOverrides, StoredBake,
    WaypointGraph, WaypointLink,
};

use crate::yard::Ground;

const COUNT: u32 = 40;

/// One-way walks and flights, some of them winding and some too narrow for a person.
fn graphs() -> impl Strategy<Value = BakedGraph> {
    let points = prop::collection::vec([0.0..60.0_f32, 0.0..6.0, 0.0..60.0], COUNT as usize);
    let links = prop::collection::vec(([0..COUNT, 0..COUNT], 1.0..2.0_f32, 0.5..2.0_f32, 0..5), 40..300);
    (points, links).prop_map(|(points, links)| {
        let place =
            |&point: &[f32; 3]| BakedWaypoint { ground: Some(point.into()), air: point.into(), is_buried: false };
        let places: Vec<BakedWaypoint> = points.iter().map(place).collect();
        let link = |(ends, winding, width, kind): ([u32; 2], f32, f32, i32)| {
            let cost = winding * places[ends[0] as usize].air.distance(places[ends[1] as usize].air);
            WaypointLink {
                ends,
                kind: if kind == 0 { LinkKind::Fly } else { LinkKind::Walk },
                size: BodySize { width, height: 2.0 },
                cost,
                leap: None,
            }
        };
        BakedGraph { links: links.into_iter().map(link).collect(), places }
    })
}

fn suits_a_person(link: &WaypointLink) -> bool {
    link.kind == LinkKind::Walk && link.size.width >= 0.7
}

/// The cost from waypoint 0 to each, by the textbook.
fn dijkstra(baked: &BakedGraph) -> Vec<f32> {
    let (mut costs, mut open) = (vec![f32::INFINITY; COUNT as usize], Vec::from_iter(0..COUNT as usize));
    costs[0] = 0.0;
    while let Some(index) = (0..open.len()).min_by(|&a, &b| costs[open[a]].total_cmp(&costs[open[b]])) {
        let nearest = open.swap_remove(index);
        for link in
            baked.links.iter().filter(|link| suits_a_person(link)).filter(|link| link.ends[0] as usize == nearest)
        {
            costs[link.ends[1] as usize] = costs[link.ends[1] as usize].min(costs[nearest] + link.cost);
        }
    }
    costs
}

fn graph_of(baked: &BakedGraph) -> WaypointGraph {
    WaypointGraph::new(
        ObjectId(1),
        GraphLimits::default(),
        baked,
        vec![ObjectId(2); baked.places.len()],
        &LinkOverrides::default(),
    )
}

fn person() -> BodyAbilities {
    BodyAbilities::new(&BodyShape::default(), &Profile::default(), false)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn a_route_costs_what_dijkstra_says(baked in graphs()) {
        let graph = graph_of(&baked);
        for (goal, lowest) in (0..).zip(dijkstra(&baked)) {
            let mut ground = Ground::default();
            let query = GraphQuery::new(&graph, person(), &mut ground);
            let chain = query.search([0, goal]);
            prop_assert_eq!(chain.is_some(), lowest.is_finite());
            let Some(chain) = chain else { continue };
            let links: Vec<_> = chain.windows(2).filter_map(|pair| query.link([pair[0], pair[1]])).collect();
            prop_assert!(links.len() + 1 == chain.len() && links.iter().all(suits_a_person) && chain.ends_with(&[goal]));
            prop_assert!((links.iter().map(|link| link.cost).sum::<f32>() - lowest).abs() < 0.02);
        }
    }

    #[test]
    fn a_damaged_bake_is_refused_or_harmless(baked in graphs(), at: prop::sample::Index, byte: u8) {
        let limits = GraphLimits::default();
        let points: Vec<Vec3> = baked.places.iter().map(|place| place.air).collect();
        let stored = StoredBake::new(baked, &limits, &points, &|point| point);
        let mut bytes = stored.to_bytes();
        prop_assert_eq!(StoredBake::from_bytes(&bytes), Ok(stored));
        prop_assert_eq!(StoredBake::from_bytes(&bytes[..at.index(bytes.len())]), Err("damaged"));
        *at.get_mut(&mut bytes) = byte;
        let read = StoredBake::from_bytes(&bytes).ok();
        if let Some(baked) = read.and_then(|stored| stored.to_world(&limits, &points, &|point| point)) {
            baked.disconnected_pair(&[]);
            GraphQuery::new(&graph_of(&baked), person(), &mut Ground::default()).search([0, COUNT - 1]);
        }
    }
}
