//! Smart objects, and an agent's use of them.

use super::*;

records! {
    /// An agent's use of a smart object.
    Interaction {
        1 purpose: u8,
        2 stage: u8,
        /// The object that it has asked for by name.
        3 wanted: Option<Object>,
        4 claim: Option<Claim>,
        /// Whether it sets off as soon as it has the claim.
        5 goes: bool,
        6 speed: Option<f32>,
        7 move_id: u32,
        /// When the stage began, and when it must end.
        8 since: f64,
        9 deadline: f64,
        /// How many of a conversation's barks are past.
        10 barks_past: u32,
        11 has_tree_ended: bool,
    }

    /// A place at an object.
    Claim {
        1 object: Object,
        2 slot: u32,
        3 place: Vector,
        4 facing: Option<Vector>,
        /// How far that place was from the slot or the object.
        5 gap: f32,
        /// Where the partner of a conversation should be coming from.
        6 partner_from: Option<Vector>,
    }

    /// What an agent means to do with smart objects of its own accord.
    Chores {
        1 to_restore: Vec<Object>,
        2 seen_hiding: Option<SeenHiding>,
        3 report: Option<Report>,
        /// The objects that it has lately used or failed to reach, and when it may claim each again.
        4 recent: Vec<(Object, f64)>,
        5 idle_since: f64,
        6 patrols_until: f64,
        7 next_ask: f64,
        8 next_report: f64,
        /// The conversation at which someone expects it.
        9 invitation: Option<Object>,
    }

    /// Someone who was seen to get into a hiding place.
    SeenHiding {
        1 place: Object,
        2 body: Object,
        3 position: Vector,
    }

    /// What an agent would raise the alarm about.
    Report {
        1 intruder: Option<Object>,
        2 position: Vector,
    }

    /// What an agent's routine and an alarm ask of it.
    Duty {
        /// The index of its routine's entry.
        1 entry: Option<u32>,
        2 relief: Option<Relief>,
        3 waits_until: Option<f64>,
        4 next_check: f64,
        5 orders: Option<AlarmOrders>,
        /// When it steps up to a post that it has taken over.
        6 steps_up_at: Option<f64>,
    }

    /// The next to keep an agent's post, and where it comes from.
    Relief {
        1 body: Object,
        2 from: Vector,
    }

    /// What an alarm that has been raised asks of an agent.
    AlarmOrders {
        1 alarm: Object,
        2 phase: u8,
        3 wariness: f32,
        4 route_id: Option<Object>,
    }

    /// How a smart object has been used, on the world's clock.
    ObjectHistory {
        1 id: Object,
        /// When its cooldown ends.
        2 ready_at: f64,
        /// When a use was last completed.
        3 used_at: Option<f64>,
        /// How many uses in a row have put its evidence right.
        4 restorations: u32,
    }

    /// A hiding place that a search has yet to open.
    Hideout {
        1 object: Object,
        2 cell: u32,
        /// The probability that the target is in it.
        3 chance: f32,
    }

    /// What the node of a smart object, a hiding place or an alarm holds. Its users are in their agents' records.
    SmartObject {
        1 node: NodeId,
        /// If that is not as the scene made it.
        2 is_enabled: Option<bool>,
        3 occupants: Vec<NodeId>,
        4 phase: u8,
        5 time_left: f32,
        /// Where the trouble was last reported to an alarm, and who was there.
        6 location: Vector,
        7 intruder: Option<NodeId>,
        8 raised_by: Option<NodeId>,
        /// The doors that an alarm has locked, and will unlock.
        9 locked_doors: Vec<NodeId>,
    }
}
