//! What the agents of a world share.

use super::*;

records! {
    /// A squad's search.
    Search {
        1 id: u32,
        2 squad: Squad,
        3 lead: SearchLead,
        /// The waypoint graph that the map was built on, if any, and whether it was built for a flyer.
        4 graph: Option<(Option<Object>, bool)>,
        /// The offset from a cell to the point that guards look at.
        5 look_offset: Vector,
        /// When the target was at the centre.
        6 seen_at: f64,
        7 map: SearchMap,
        /// The scene's light in each cell, once a member has looked that way.
        8 light: Vec<Option<f32>>,
        9 members: Vec<Searcher>,
        /// The cell along the target's heading, while that is the first goal.
        10 pursuit: Option<u32>,
        11 recent_goals: Vec<u32>,
        12 spread_until: f64,
    }

    /// What was known when a search began.
    SearchLead {
        1 centre: Vector,
        2 radius: f32,
        3 velocity: Vector,
        /// How long ago the target was there.
        4 age: f64,
    }

    /// One agent's part in a search.
    Searcher {
        1 key: AgentId,
        2 can_move: bool,
        3 role: u8,
        /// The goal cell, and the local probability below which the goal is abandoned.
        4 goal: Option<(u32, f32)>,
        /// Where it was when it was given that goal.
        5 set_out_from: Vector,
        6 next_look: f64,
        /// The cell that its next look starts from.
        7 cursor: u32,
        /// The hiding place that it has been sent to open.
        8 hideout: Option<Object>,
    }

    /// What a search has told a member to do.
    SearchOrder {
        /// Where to go. None means stay.
        1 goal: Option<Vector>,
        /// What to look toward once there.
        2 face: Option<Vector>,
        /// The hiding place to open there.
        3 hideout: Option<Object>,
        /// Whether the search had hiding places left to open.
        4 has_hideouts_left: bool,
    }

    /// Who holds one target's attack tokens.
    AttackTokens {
        /// Those who have been given one, and may still hold it.
        1 holders: Vec<AgentId>,
        /// Of those who have been refused, the one who has gone longest without.
        2 next: Option<TokenWaiter>,
        /// The rest of the line, in order.
        3 after_next: Vec<TokenWaiter>,
    }

    /// The next in line for an attack token or a smart object.
    TokenWaiter {
        1 key: AgentId,
        2 waiting_for: f64,
        3 asked_at: f64,
    }

    /// A bark that its squad will not repeat yet.
    RecentBark {
        1 speaker: AgentId,
        2 squad: Squad,
        3 bark: u8,
        4 position: Vector,
        5 made_at: f64,
        /// Until when it is not made again.
        6 until: f64,
    }

    /// A noise that an agent is in range of, and has yet to be tested for.
    PendingNoise {
        1 key: AgentId,
        2 distance: f32,
        3 noise: Noise,
        /// How many noises it stands for.
        4 count: u32 = 1,
    }

    /// The injuries that agents have yet to be shown.
    Injuries {
        1 queue: Vec<Injury>,
    }

    /// Someone being hurt, killed or knocked out.
    Injury {
        1 victim: Object,
        2 faction: String,
        3 position: Vector,
        /// From there to its chest.
        4 chest: Vector,
        /// Multiplies the radius of its noise.
        5 loudness: f32,
    }

    /// Which factions have noticed a piece of evidence.
    Evidence {
        1 id: Object,
        2 noticed_by: Vec<String>,
        3 due: f64,
        /// The bodies and factions of the agents that have found it, which may not have told anyone.
        4 finders: Vec<(Object, String)>,
        /// The bodies of the civilians that have noticed it.
        5 onlookers: Vec<Object>,
    }

    /// When an agent is next updated, on the world's clock.
    Schedule {
        /// When it must next think, on the simulation's clock.
        1 due: f64,
        /// The simulation's time at which the agent's own clock read zero.
        2 epoch: f64,
        3 moving: bool,
        4 paused: bool,
        /// Ticks until its first look.
        5 blind_ticks: u8,
        /// Ticks for which it has been waiting for a path.
        6 path_wait: u16,
        /// Ticks for which its motion is extrapolated, without updating the agent.
        7 extrapolated_ticks: u8,
        /// The speed up to which it can touch nobody before its next turn to steer.
        8 clear_speed: f32,
        /// Spreads the turns that bodies take over the ticks.
        9 phase: u32,
    }

    /// Enough to repeat the path search that agents with one goal share. Its paths differ a little from others.
    SharedPathSearch {
        1 last: Option<(Vector, u32)>,
        /// The origin, the layers, how many nodes have been expanded, and whether the search is exhausted.
        2 grown: Option<(MeshLocation, u32, u32, bool)>,
        /// The doors and links that were closed to it.
        3 closed: Vec<Object>,
    }

    /// Where the target of a search may be.
    SearchMap {
        /// The first is where the target was.
        1 cells: Vec<SearchCell>,
        /// The way that it was going, or zero.
        2 heading: Vector,
        3 hideouts: Vec<Hideout>,
    }

    /// One square of a search's map.
    SearchCell {
        1 position: Vector,
        2 neighbours: Vec<u32>,
        /// Whether walkable ground goes on from it beyond the search's radius.
        3 is_on_rim: bool,
        /// The probability that the target is running through it.
        4 running: f32,
        /// The probability that the target has stopped in it.
        5 hiding: f32,
    }

    /// An agent's place in the search that it has joined.
    SearchTask {
        1 search: u32,
        2 order: Option<SearchOrder>,
        3 is_begun: bool,
        4 arrived_at: Option<f64>,
    }
}

/// How far an agent is with a search.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SearchState {
    #[default]
    None,
    New(SearchLead),
    Applying(SearchLead),
    Joined(SearchTask),
}
