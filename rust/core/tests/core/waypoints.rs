//! Searches of waypoint graphs, and their saved form.

use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wary_core::base::{BodyShape, ObjectId};
use wary_core::config::profile::Profile;
use wary_core::nav::graph::{Baked, Edits, Kind, Limits, Link, Place, Size, Stored, Traveller, WaypointGraph};

const COUNT: u32 = 40;

/// One-way walks and flights, some of them winding and some too narrow for a person.
fn graphs() -> impl Strategy<Value = Baked> {
    let points = prop::collection::vec([0.0..60.0_f32, 0.0..6.0, 0.0..60.0], COUNT as usize);
    let links = prop::collection::vec(([0..COUNT, 0..COUNT], 1.0..2.0_f32, 0.5..2.0_f32, 0..5), 40..300);
    (points, links).prop_map(|(points, links)| {
        let place = |&point: &[f32; 3]| Place { ground: Some(point.into()), air: point.into(), is_buried: false };
        let places: Vec<Place> = points.iter().map(place).collect();
        let link = |(ends, winding, width, kind): ([u32; 2], f32, f32, i32)| {
            let cost = winding * places[ends[0] as usize].air.distance(places[ends[1] as usize].air);
            Link {
                ends,
                kind: if kind == 0 { Kind::Fly } else { Kind::Walk },
                size: Size { width, height: 2.0 },
                cost,
                leap: None,
            }
        };
        Baked { links: links.into_iter().map(link).collect(), places }
    })
}

fn suits_a_person(link: &&Link) -> bool {
    link.kind == Kind::Walk && link.size.width >= 0.7
}

/// The cost from waypoint 0 to each, by the textbook.
fn dijkstra(baked: &Baked) -> Vec<f32> {
    let (mut costs, mut open) = (vec![f32::INFINITY; COUNT as usize], Vec::from_iter(0..COUNT as usize));
    costs[0] = 0.0;
    while let Some(index) = (0..open.len()).min_by(|&a, &b| costs[open[a]].total_cmp(&costs[open[b]])) {
        let nearest = open.swap_remove(index);
        for link in baked.links.iter().filter(suits_a_person).filter(|link| link.ends[0] as usize == nearest) {
            costs[link.ends[1] as usize] = costs[link.ends[1] as usize].min(costs[nearest] + link.cost);
        }
    }
    costs
}

fn network(baked: &Baked) -> WaypointGraph {
    WaypointGraph::new(ObjectId(1), Limits::default(), baked, vec![ObjectId(2); baked.places.len()], &Edits::default())
}

fn person() -> Traveller {
    Traveller::new(&BodyShape::default(), &Profile::default(), false)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn a_route_costs_what_dijkstra_says(baked in graphs()) {
        let network = network(&baked);
        for (goal, least) in (0..).zip(dijkstra(&baked)) {
            let chain = network.search([0, goal], person()).0;
            prop_assert_eq!(chain.is_some(), least.is_finite());
            let Some(chain) = chain else { continue };
            let links: Vec<_> = chain.windows(2).filter_map(|pair| network.link([pair[0], pair[1]], person())).collect();
            prop_assert!(links.len() + 1 == chain.len() && links.iter().all(suits_a_person) && chain.ends_with(&[goal]));
            prop_assert!((links.iter().map(|link| link.cost).sum::<f32>() - least).abs() < 0.02);
        }
    }

    #[test]
    fn a_damaged_bake_is_refused_or_harmless(baked in graphs(), at: prop::sample::Index, byte: u8) {
        let (limits, points): (_, Vec<Vec3>) = (Limits::default(), baked.places.iter().map(|place| place.air).collect());
        let stored = Stored::new(baked, &limits, &points, &|point| point);
        let mut bytes = stored.to_bytes();
        prop_assert_eq!(Stored::from_bytes(&bytes), Ok(stored));
        prop_assert_eq!(Stored::from_bytes(&bytes[..at.index(bytes.len())]), Err("damaged"));
        *at.get_mut(&mut bytes) = byte;
        if let Some(baked) = Stored::from_bytes(&bytes).ok().and_then(|stored| stored.placed(&limits, &points, &|point| point)) {
            baked.rift(&[]);
            network(&baked).search([0, COUNT - 1], person());
        }
    }
}
