//! The simulation of one world.

use super::*;

records! {
    /// Some agents of one world, and what they share.
    World {
        /// The world's clock.
        1 now: f64,
        2 tick: u64,
        /// Until when no agent may put off its next look.
        3 no_sleep_until: f64,
        /// In the order in which they take their turns.
        4 agents: Vec<Agent>,
        5 targets: Vec<(Object, TargetMotion)>,
        6 shared_keys: Vec<SharedKey>,
        /// By target.
        7 tokens: Vec<(Object, AttackTokens)>,
        /// The places that queries have reserved.
        8 claims: Vec<(AgentId, Vector)>,
        9 noises: Vec<Noise>,
        10 listeners: Vec<PendingNoise>,
        11 evidence: Vec<Evidence>,
        12 searches: Vec<Search>,
        /// The highest number that a search has had.
        13 last_search: u32,
        /// The agents that are waiting to join a search, and when each next asks.
        14 applicants: Vec<(AgentId, f64)>,
        /// The agents that have gone to check on a noise.
        15 checkers: Vec<AgentId>,
        16 barks: Vec<RecentBark>,
        /// The queue of queries: who asked, the request's number, and the work done so far.
        17 jobs: Vec<(AgentId, u32, Option<QueryJob>)>,
        /// The shared path searches for moves and for queries.
        18 path_searches: [SharedPathSearch; 2],
        /// The length of the last tick, if bodies may go on as they were without steering.
        19 tick_length: Option<f32>,
        20 solids: Vec<Solid>,
        21 injuries: Injuries,
        /// The smart objects that have been used.
        22 objects: Vec<ObjectHistory>,
        /// Who is next in line for each smart object.
        23 object_waiters: Vec<(Object, TokenWaiter)>,
        /// The agents that wait for the answer to a claim, in order.
        24 claimants: Vec<AgentId>,
        25 crimes: Vec<Crime>,
        /// What each alarm that is on has been told of culprits. Its times are on the world's clock.
        26 alarm_crimes: Vec<(Object, Vec<KnownCrime>)>,
    }

    /// A solid that has blocked a path, and that paths now go round.
    Solid {
        1 pieces: Vec<Prism>,
        2 found_by: BodyClass,
        /// Centres of cells that it filled.
        3 samples: Vec<Vector>,
        /// The height of those cells, or 0 in a flat world.
        4 cell_height: f32,
        /// Whether it has gone, though nobody has seen that.
        5 is_gone: bool,
        /// The door whose open leaf it is.
        6 leaf_of: Option<Object>,
    }

    /// All that is within a radius of a convex outline in `(x, z)`, between two heights.
    Prism {
        1 points: Vec<[f32; 2]>,
        2 radius: f32,
        3 heights: [f32; 2],
    }

    /// The size of a body, and what stops it.
    BodyClass {
        /// In 64ths of a metre.
        1 radius: u16,
        /// In quarters of a metre.
        2 height: u16,
        3 solid_mask: u32,
        4 is_on_graph: bool,
    }

    /// One agent, or the components of a body that has none.
    Agent {
        1 id: AgentId,
        2 brain: Brain,
        /// The name of the current state, which may be a nested one.
        3 state_name: String,
        /// A checksum of its route, or 0 for none.
        4 route: u32,
        /// The bends of its route that follow the `via` of its task's move.
        5 bends: Option<RouteBends>,
        /// Built-in keys whose values do not follow from the rest, by their numbers.
        6 built_in_keys: Vec<(u32, Value)>,
        /// Whether its stance is not its variant's.
        7 has_own_stance: bool,
        8 schedule: Schedule,
        9 crowd_body: CrowdBody,
        10 navigation: Navigation,
    }

    /// The last bends of the curve after one stop of a route, as a guard meets them.
    RouteBends {
        1 stop: u32,
        2 is_backward: bool,
        3 count: u32,
    }

    /// What an agent's paths were planned on.
    Navigation {
        /// A checksum of the navigation mesh, or 0 for none.
        1 mesh: u32,
        /// The revision that paths on that mesh have.
        2 revision: u32,
        /// A checksum of its waypoint graph, or 0 for none.
        3 graph: u32,
        /// Whether it stood off that mesh, and so may stay off another.
        4 is_off_mesh: bool,
        /// How many revisions ago the mesh last changed. Those since have only opened or closed ways.
        5 toggles: u32,
    }

    /// A key that a squad shares.
    SharedKey {
        1 squad: Option<String>,
        2 name: String,
        3 value: Value,
        /// When it was last written, in microseconds since 1970, which tells the later of two values.
        4 written_at: u64,
    }
}
