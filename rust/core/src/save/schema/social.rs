//! Crimes, fright, escorts and following.

use super::*;

records! {
    /// What an agent knows of crimes, and what it does about other people.
    Social {
        1 crimes: KnownCrimes,
        /// A target that the game has set, and whose disguise the agent has yet to note.
        2 to_identify: Option<Object>,
        /// Whether its outfit has been taken.
        3 is_stripped: bool,
        4 civilian: Civilian,
        5 escort: Option<Escort>,
        6 follower: Option<Follower>,
        /// The move that takes it to its place beside a leader or a trespasser.
        7 station_move: u32,
        8 next_review: f64,
        /// Where the path of its move ends, if that is short of the goal.
        9 dead_end: Option<Vector>,
        /// When it tries again to get to its place, if it has no way there.
        10 retry_at: Option<f64>,
    }

    /// The crimes that an agent knows of, the oldest first.
    KnownCrimes {
        1 crimes: Vec<KnownCrime>,
    }

    /// One of those.
    KnownCrime {
        1 kind: String,
        /// None for a body that was found without its clothes.
        2 culprit: Option<Object>,
        3 disguise: String,
        4 position: Vector,
        /// Who told of it, unless the agent perceived it.
        5 informant: Option<Object>,
        6 is_violent: bool,
        7 happened_at: f64,
    }

    /// A civilian's fright, and its errand to a guard.
    Civilian {
        1 fright: Option<Fright>,
        /// The place of the trouble that it has yet to tell a guard of, and when it learnt of that.
        2 news: Option<(Vector, f64)>,
        3 wants_guard: bool,
        /// The guard that it is running to, and where that is.
        4 guard: Option<(Object, Vector)>,
        /// The guards that it could not get to on this errand.
        5 avoided_guards: Vec<Object>,
        6 wants_refuge: bool,
        7 refuge: Option<Vector>,
    }

    /// What a civilian is running from.
    Fright {
        1 place: Vector,
        2 until: f64,
        /// Whether it is violence, so that the fright spreads.
        3 is_panic: bool,
    }

    /// A guard's dealings with a trespasser.
    Escort {
        1 target: Object,
        /// Whether it walks the trespasser out, and does not only watch.
        2 is_leading: bool,
        3 warnings: u8,
        /// When the trespasser last got nearer to the way out, or was first warned.
        4 complied_at: f64,
        /// The least distance that the trespasser has had left to walk.
        5 best_distance: Option<f32>,
        /// The way out, from where the trespasser was when it was found.
        6 route: Vec<Vector>,
    }

    /// An order to follow a leader.
    Follower {
        1 leader: Object,
        /// None for the profile's.
        2 distance: Option<f32>,
        /// Where the leader has walked, the latest last.
        3 trail: Vec<Vector>,
        /// Where the leader's feet last were, and when.
        4 seen: Option<(Vector, f64)>,
        /// Whether it may start a fight.
        5 may_fire: bool,
    }

    /// A crime that has yet to be shown to its witnesses.
    Crime {
        1 culprit: Object,
        2 disguise: String,
        3 kind: (String, CrimeKind),
        4 victim: Option<Object>,
    }

    /// The kind of a crime, as it was when the crime was reported.
    CrimeKind {
        1 strength: f32,
        2 violent: bool,
        3 compromises: bool,
    }

    /// What a zone's node holds, where play has changed that.
    Zone {
        1 node: NodeId,
        2 is_enabled: bool,
        3 kind: u8,
        4 allowed_disguises: Vec<String>,
    }
}
