//! Follows the links of a world's navigation maps.

use std::sync::Arc;

use godot::classes::{NavigationLink2D, NavigationLink3D};
use godot::prelude::*;
use wary_core::base::ObjectId;
use wary_core::nav::NavLink;
use wary_core::nav::mesh::{LinkReach, MeshLink};

use crate::engine::dimension::{either, in_dimension};
use crate::engine::{ByDimension, Dimension, EngineVector, direct, find, object_id, vec3};

/// Every link's switch is read in every tick, and all else about this many of them.
const READS_PER_TICK: usize = 4;
/// Sets a gate that is made from an RID apart from every instance id.
const RID_GATE: i64 = 1 << 62;
/// A save looks gates up as objects, and the engine prints an error unless these low bits name a slot that it has.
const SLOT_BITS: u32 = 24;

/// A link is read from its node if it has one, because the server hears of a change a tick later.
enum LinkSource {
    Node(ByDimension<Gd<NavigationLink3D>, Gd<NavigationLink2D>>),
    Server(Rid),
}

/// The links of one world.
#[derive(Default)]
pub(super) struct LinkWatcher {
    listed: Vec<Array<Rid>>,
    /// Each with its map.
    sources: Vec<(Rid, LinkSource)>,
    /// For each source, its link, unless its node has left the tree.
    links: Vec<Option<NavLink>>,
    next: usize,
}

impl LinkWatcher {
    /// Returns all the links if any has changed. `margin` is how far the copies have been shrunk, in metres.
    pub fn poll(
        &mut self,
        dimension: Dimension,
        maps: &[Rid],
        margin: f32,
        is_thorough: bool,
    ) -> Option<Arc<[NavLink]>> {
        let list = |&map: &Rid| in_dimension!(dimension, NavigationServer::singleton().map_get_links(map));
        let listed: Vec<_> = maps.iter().map(list).collect();
        let is_thorough = is_thorough || listed != self.listed;
        let mut has_changed = false;
        if is_thorough {
            let links = maps.iter().zip(&listed).flat_map(|(&map, links)| links.iter_shared().map(move |it| (map, it)));
            self.sources = links.map(|(map, link)| (map, LinkSource::of(dimension, link))).collect();
            has_changed = self.links.len() != self.sources.len();
            self.links.resize(self.sources.len(), None);
            self.listed = listed;
        }
        let count = self.sources.len();
        self.next = (self.next + READS_PER_TICK) % count.max(1);
        for (index, ((map, source), link)) in self.sources.iter().zip(&mut self.links).enumerate() {
            let has_turn = (index + count - self.next) % count < READS_PER_TICK;
            if is_thorough || has_turn || source.is_enabled(dimension) != link.as_ref().map(|link| link.is_enabled) {
                let read = source.read(dimension, *map, margin);
                has_changed |= read != *link;
                *link = read;
            }
        }
        has_changed.then(|| self.links.iter().flatten().cloned().collect())
    }
}

impl LinkSource {
    fn of(dimension: Dimension, link: Rid) -> Self {
        let owner = in_dimension!(dimension, NavigationServer::singleton().link_get_owner_id(link));
        let node =
            InstanceId::try_from_i64(owner as i64).and_then(|id| in_dimension!(dimension, find(id).map(ThisDimension)));
        let node: Option<ByDimension<Gd<NavigationLink3D>, Gd<NavigationLink2D>>> = node;
        node.filter(|node| either!(node, node => node.get_rid() == link)).map_or(Self::Server(link), Self::Node)
    }

    /// None if its node has left the tree.
    fn is_enabled(&self, dimension: Dimension) -> Option<bool> {
        match self {
            Self::Node(node) => {
                either!(node, node => direct::is_inside_tree(node).then(|| node.is_enabled()))
            }
            Self::Server(link) => Some(in_dimension!(dimension, NavigationServer::singleton().link_get_enabled(*link))),
        }
    }

    fn read(&self, dimension: Dimension, map: Rid, margin: f32) -> Option<NavLink> {
        let is_enabled = self.is_enabled(dimension)?;
        let radius = in_dimension!(
            dimension,
            NavigationServer::singleton().map_get_link_connection_radius(map) / Vector::units()
        );
        // The corner of a shrunk mesh is furthest from where it was.
        let reach = LinkReach { distance: radius + margin * std::f32::consts::SQRT_2, height: radius };
        let link = match self {
            Self::Node(node) => either!(node, node => MeshLink {
                id: node.instance_id().to_i64() as u64,
                gate: object_id(node.instance_id()),
                start: vec3(node.get_global_start_position()),
                end: vec3(node.get_global_end_position()),
                reach,
                bidirectional: node.is_bidirectional(),
                layers: node.get_navigation_layers(),
                enter_cost: node.get_enter_cost() / Vector::units(),
                travel_cost: node.get_travel_cost(),
            }),
            &Self::Server(link) => in_dimension!(dimension, {
                let server = NavigationServer::singleton();
                MeshLink {
                    id: server.link_get_owner_id(link),
                    gate: ObjectId(i64::from(link.to_u64() as u32) << SLOT_BITS | RID_GATE),
                    start: vec3(server.link_get_start_position(link)),
                    end: vec3(server.link_get_end_position(link)),
                    reach,
                    bidirectional: server.link_is_bidirectional(link),
                    layers: server.link_get_navigation_layers(link),
                    enter_cost: server.link_get_enter_cost(link) / Vector::units(),
                    travel_cost: server.link_get_travel_cost(link),
                }
            }),
        };
        (link.start.is_finite() && link.end.is_finite()).then_some(NavLink { link, is_enabled })
    }
}
