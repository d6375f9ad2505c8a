//! An agent's own state.

use super::*;

records! {
    /// What an agent knows and is doing. Its times are on its own clock, `now`.
    Brain {
        /// Seconds that this agent has been simulated. It stands still while the agent is paused.
        1 now: f64,
        2 pose: Pose,
        3 random: RandomStream,
        /// Its health and ammunition.
        4 vitals: Vitals,
        /// Its senses.
        5 perception: Perception,
        /// Its awareness meters.
        6 awareness: Alert,
        /// What it remembers of targets.
        7 memory: Memory,
        /// Its keys.
        8 blackboard: Blackboard,
        /// Its movement.
        9 locomotion: Locomotion,
        10 machine: StateMachine,
        11 trees: [TreeSlot; 3],
        /// Whether a tree runner's tree has ended for good.
        12 has_finished: bool,
        13 patrol: PatrolProgress,
        14 home: Home,
        15 targeting: Targeting,
        16 combat: Combat,
        17 queries: Vec<QueryRequest>,
        18 last_query: u32,
        19 search: SearchState,
        20 role: u8,
        21 false_alarms: FalseAlarms,
        /// The bark that it is waiting to make.
        22 bark: Option<u8>,
        /// The place that its last query in this state gave it.
        23 claim: Option<Vector>,
        24 stance: u8,
        25 stage: u8,
        /// The heading that looking round swings about.
        26 gaze: Vector,
        /// What has happened since the last decision, by the names that a chart uses.
        27 facts: Vec<String>,
        /// The game's own events since the last decision.
        28 chart_events: Vec<String>,
        /// Whether no hostile target is within its `physics_range`.
        29 is_distant: bool,
        /// When its stun ends, if it has one.
        30 stunned_until: Option<f64>,
        31 calls: Vec<AllyCall>,
        /// The calls that it is in the middle of, each with the time at which it began.
        32 pending_calls: Vec<(f64, AllyCall)>,
        33 posture: Posture,
        34 engagement: Option<Engagement>,
        35 interaction: Interaction,
        36 chores: Chores,
        37 duty: Duty,
        /// The tree of the smart object that it is using.
        38 object_tree: TreeSlot,
        39 social: Option<Social>,
        /// The clock of a tree runner that is not updated by the physics tick.
        40 runner_clock: f64,
    }

    /// Where a body was when it was last read.
    Pose {
        /// Its origin. If its collision shapes are well to one side, their centre at the height of the origin.
        1 position: Vector,
        /// The level unit vector that it faces along.
        2 heading: Vector,
        /// False while it is falling or being thrown.
        3 settled: bool = true,
    }

    /// Health and ammunition, each from 0 to 1.
    Vitals {
        /// Its health.
        1 health: f32 = 1.0,
        /// Its ammunition.
        2 ammo: f32 = 1.0,
    }

    /// The agent's post.
    Home {
        /// Where the body stood at its first tick.
        1 spawn: Option<Pose>,
    }

    /// The target, and the place to investigate.
    Targeting {
        1 target: Option<Object>,
        2 chosen_at: f64,
        /// Whether the target has been of a hostile faction since it was chosen.
        3 was_hostile: bool,
        /// When the target was last seen or felt.
        4 contact_at: f64,
        5 last_known: Option<Vector>,
        /// Where to investigate. It moves in steps, so that a search is not restarted for every inch.
        6 place: Option<Vector>,
        /// When the disturbance was last known to be there.
        7 placed_at: f64,
        /// The corner that a noise from there came round.
        8 opening: Option<Vector>,
        /// Which way the target was going, until a search has looked there.
        9 drift: Vector,
        /// The priority of the last noise followed, and when it was heard.
        10 noise: Option<(i32, f64)>,
        /// Until when disturbances beyond the leash are ignored.
        11 leashed_until: f64,
        12 may_flee_at: f64,
        13 may_share_at: f64,
    }

    /// Disturbances that turned out to be nothing.
    FalseAlarms {
        /// Whether only a noise or evidence has made it suspicious.
        1 is_lured: bool,
        2 count: u32,
        3 last_at: f64,
    }

    /// A message that has yet to reach the agent's allies.
    AllyCall {
        /// A call for reinforcements, rather than a shared detection.
        1 is_urgent: bool,
        /// Whether those reinforcements are to search, since no intruder is known.
        2 is_search: bool,
        3 target: Option<Object>,
        4 position: Vector,
        5 velocity: Vector,
        /// The evidence that it reports.
        6 evidence: Option<Object>,
        /// The seconds that it took to make.
        7 age: f32,
    }

    /// The attack token and the attack.
    Combat {
        1 token: AttackToken,
        /// How many running nodes need the token.
        2 token_users: u16,
        3 granted_at: Option<f64>,
        4 healers: u16,
        5 attack: Option<Attack>,
        /// Since it last reloaded.
        6 shots_fired: u32,
        7 is_reloading: bool,
    }

    /// Whether the agent crouches or lies unconscious.
    Posture {
        1 is_crouching: bool,
        /// When it wakes, if it is unconscious.
        2 wakes_at: Option<f64>,
    }

    /// What the agent has learnt in the fight with one target.
    Engagement {
        1 target: Object,
        2 extent: Option<Extent>,
        /// From the target's position to the point to aim at.
        3 aim: Vector,
        /// The arc that hits that point, unless the line of fire is blocked.
        4 trajectory: Option<u8>,
        5 dead_end: Option<DeadEnd>,
        6 cover: Option<Cover>,
        /// The shots in a row that it has fired at a sliver of the target, and when the last was.
        7 poor_shots: (u8, f64),
    }

    /// How far a target's surface is from its position, on the side that faces the agent.
    Extent {
        1 radius: f32,
        /// Its lowest and highest points.
        2 heights: [f32; 2],
    }

    /// A place of the target's that the agent could not get to.
    DeadEnd {
        1 place: Vector,
        2 found_at: f64,
        /// Whether there is a way, which only takes too long.
        3 is_only_far: bool,
    }

    /// A place that hides the agent from its target.
    Cover {
        1 place: Vector,
        /// Where the target was when the place was chosen.
        2 threat: Vector,
        /// When the agent last set out for it.
        3 taken_at: f64,
        /// When it got there, unless it has since stood up or stepped out.
        4 hidden_at: Option<f64>,
        /// Whether it was seen or hurt there.
        5 is_blown: bool,
        6 has_fired: bool,
        7 is_advancing: bool,
    }

    /// An attack that is under way.
    Attack {
        1 target: Object,
        2 began_at: f64,
        3 windup: f32,
        4 length: f32,
        /// Once the moment of the blow has passed, whether it was dealt.
        5 has_hit: Option<bool>,
        6 is_cancelled: bool,
    }

    /// The agent's place on its route.
    PatrolProgress {
        1 next: u32,
        /// The last stop reached or skipped.
        2 last: Option<u32>,
        3 backward: bool,
        /// False when something has drawn the guard away since that stop.
        4 on_route: bool,
        5 finished: bool,
    }
}

/// Whose attack token an agent wants or has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AttackToken {
    #[default]
    None,
    Wanted(Object),
    Held(Object),
}
