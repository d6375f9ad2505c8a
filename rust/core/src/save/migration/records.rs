//! Converts the version 1 records that have a direct counterpart in version 2.

use crate::save::{schema, v1};

/// The form that version 2 has for a part of version 1.
pub trait Upgrade<T> {
    fn upgrade(self) -> T;
}

/// Maps records field by field. `old => new` renames one, and those that version 1 lacks take their defaults.
macro_rules! upgrade_records {
    ($($name:ident { $($field:ident $(=> $new:ident)?),+ })+) => {$(
        impl Upgrade<schema::$name> for v1::$name {
            fn upgrade(self) -> schema::$name {
                let mut record = schema::$name::default();
                $(upgrade_records!(@field record $field $($new)?) = self.$field.upgrade();)+
                record
            }
        }
    )+};
    (@field $record:ident $field:ident) => { $record.$field };
    (@field $record:ident $field:ident $new:ident) => { $record.$new };
}

upgrade_records! {
    Brain {
        now, pose, random, vitals, perception, alert => awareness, memory, blackboard, mover => locomotion,
        machine, lanes => trees, has_finished, progress => patrol, home, concern => targeting, fighting => combat,
        inquiries => queries, last_inquiry => last_query, seeking => search, role, doubt => false_alarms, bark, claim,
        stance, stage, gaze, news => facts, sent => chart_events, out_of_reach => is_distant, calls
    }
    Pose { position, heading, settled }
    Vitals { health, ammo }
    Home { spawn }
    Targeting {
        target, chosen_at, was_hostile, contact_at, last_known, place, placed_at, opening, drift, noise,
        leashed_until, may_flee_at, may_share_at
    }
    FalseAlarms { is_lured, false_alarms => count, last_false_alarm => last_at }
    AllyCall { urgent => is_urgent, is_search, target, position, velocity }
    Combat { token, token_users, granted_at, healers, swing => attack }
    Attack { target, began_at, windup, length, has_hit, is_cancelled }
    PatrolProgress { next, last, backward, on_route, finished }
    StateMachine { state, entered_at, verdicts => polled_answers }
    TreeSlot { runner, must_restart, must_wake }
    TreeState { fingerprint, slots, wake_at, seen }
    NodeState { scratch => memory, running, held, ended }
    NodeMemory { time, step }
    QueryRequest { number, is_for_task, stage }
    QueryResult { position, score, object }
    QueryJob { random, source, settings, open, scripting, finalists }
    QueryCandidate { place, is_admitted => is_projected, passed, lot => tie_breaker }
    QueryContext { ground, eye, body }
    Perception { eye, sightings, looked_at, next_look, is_dozing => is_sleeping, looked_from, inbox }
    Eye { position, forward, up }
    Sighting {
        reason, blocker, distance, exposure, light, visibility, angle_factor, distance_factor, clarity, wariness,
        rate, seen_at, in_view, seen, looks
    }
    Stimulus { sense, source, position, velocity, strength, noise, opening }
    Noise { source, position, kind, loudness }
    NoiseKind { radius, strength, priority, loud }
    TargetMotion { position, velocity, start, time }
    Alert { unease, awareness => targets, stage, updated_at, fought_at }
    Meter { level, raised_at }
    Memory { traces => targets, threats, points }
    LastKnown { target, position, velocity, noted_at, in_sight_until }
    Threat { attacker, damage, hurt_at }
    Locomotion {
        orders, errand => move_status, errand_number => move_id, errand_speed => move_speed, errand_focus => move_focus,
        journey => follower, dead_end, crossing => link, avoider, detour, shuffle, look, focal_point,
        footing => ground_snap, desired_velocity, desired_facing
    }
    MoveOrders { last, journey => follower }
    PathFollower {
        goal, within, is_direct, roam => wander, via, plan, behind, ahead, snag => stuck, trek => graph_path
    }
    MeshPlan { goal, made_at, revision, via }
    Corner { position, link }
    GraphPath { plan, legs, tumbles => restarts, has_retried, landing }
    GraphPlan { goal, made_at, serial, ending }
    GraphLeg { to, how }
    Leap { start, end, apex, rise, gap }
    LinkTraversal { end, is_held, kind, leap, nearest }
    StuckDetector { last_feet, window_start, window_time, place, tries, slides, meant => intended }
    GroundSnap { location }
    MeshLocation { polygon, point }
    CrowdBody { position, velocity, radius, yields }
    Avoider { escape }
    Search {
        id, squad, lead, ways => graph, look_offset, seen_at, map, light, members, pursuit, trail => recent_goals,
        spread_until
    }
    SearchLead { centre, radius, velocity, age }
    Searcher { key, can_move, role, goal, set_out_from, next_look, cursor }
    SearchOrder { goal, face }
    AttackTokens { holders, next }
    TokenWaiter { key, waiting_for, asked_at }
    RecentBark { speaker, squad, bark, position, made_at, until }
    PendingNoise { key, distance, noise }
    Evidence { id, noticed_by, due }
    Schedule { due, epoch, moving, paused, blind_ticks, path_wait, coast_ticks => extrapolated_ticks, phase }
    SharedPathSearch { last, grown }
}

/// For enums whose values have kept their names.
macro_rules! upgrade_choices {
    ($($name:ident { $($value:ident $(($($field:ident),+))?),+ })+) => {$(
        impl Upgrade<schema::$name> for v1::$name {
            fn upgrade(self) -> schema::$name {
                match self {
                    $(Self::$value $(($($field),+))? => schema::$name::$value $(($($field.upgrade()),+))?,)+
                }
            }
        }
    )+};
}

upgrade_choices! {
    AttackToken { None, Wanted(target), Held(target) }
    MoveStatus { None, UnderWay, Ended(result) }
    Destination { Point(place), Object(object, place), Judge(object, place) }
    Travel { Straight, Link(kind, leap, waypoint) }
    QueryStage { New, Running, Done(results) }
}

macro_rules! upgrade_to_number {
    ($($name:ident),+) => {$(
        impl Upgrade<u8> for v1::$name {
            fn upgrade(self) -> u8 {
                self as u8
            }
        }
    )+};
}
upgrade_to_number!(Bark, Ending, Kind, MoveResult, Outcome, Reason, Role, Sense, Stage, Stance, State, ValueType);

macro_rules! keep {
    ($($type:ty),+) => {$(
        impl Upgrade<Self> for $type {
            fn upgrade(self) -> Self {
                self
            }
        }
    )+};
}
keep!(bool, u8, u16, u32, u64, i32, f32, f64, String);

impl Upgrade<schema::Vector> for v1::Vector {
    fn upgrade(self) -> schema::Vector {
        schema::Vector(self)
    }
}

impl Upgrade<schema::AgentId> for v1::AgentId {
    fn upgrade(self) -> schema::AgentId {
        u64::from(self.version) << 32 | u64::from(self.idx)
    }
}

impl Upgrade<schema::RandomStream> for v1::RandomStream {
    fn upgrade(self) -> schema::RandomStream {
        (self.state, self.increment)
    }
}

impl Upgrade<Vec<String>> for v1::Facts {
    fn upgrade(self) -> Vec<String> {
        let names =
            ["disturbed", "alarmed", "told", "called", "attacked", "behavior_done", "target_gone", "route_changed"];
        let set = names.into_iter().enumerate().filter(|(bit, _)| self.0 & 1 << bit != 0);
        set.map(|(_, name)| name.to_owned()).collect()
    }
}

impl Upgrade<schema::Value> for v1::Value {
    fn upgrade(self) -> schema::Value {
        match self {
            Self::Null => schema::Value::Null,
            Self::Bool(value) => schema::Value::Bool(value),
            Self::Int(number) => schema::Value::Int(number),
            Self::Float(bits) => schema::Value::Float(bits),
            Self::Text(text) => schema::Value::Text(text),
            Self::Point(place) => schema::Value::Point(place.upgrade()),
            Self::Pixel(place) => schema::Value::Pixel(place),
            Self::Object(object) => schema::Value::Object(object),
            Self::Foreign(index) => schema::Value::Engine(index),
        }
    }
}

impl Upgrade<schema::Blackboard> for v1::Blackboard {
    fn upgrade(self) -> schema::Blackboard {
        let Self { clock, stamps, added, outgoing, .. } = self;
        schema::Blackboard { clock, stamps: stamps.into(), keys: added.upgrade(), outgoing }
    }
}

impl Upgrade<schema::Key> for v1::Key {
    fn upgrade(self) -> schema::Key {
        let v1::KeyDeclaration { key, value_type, value, is_shared } = self.declared;
        let declaration =
            schema::KeyDeclaration { value_type: value_type.upgrade(), value: value.upgrade(), is_shared };
        schema::Key {
            name: key,
            value: self.value.upgrade(),
            stamp: self.stamp,
            place: self.place.upgrade(),
            declaration: self.is_planned.then_some(declaration),
        }
    }
}

impl Upgrade<schema::SearchState> for v1::SearchState {
    fn upgrade(self) -> schema::SearchState {
        match self {
            Self::No => schema::SearchState::None,
            Self::New(lead) => schema::SearchState::New(lead.upgrade()),
            Self::Applying(lead) => schema::SearchState::Applying(lead.upgrade()),
            Self::In { search, order, is_begun, arrived_at } => {
                schema::SearchState::Joined(schema::SearchTask { search, order: order.upgrade(), is_begun, arrived_at })
            }
        }
    }
}

impl Upgrade<schema::SearchMap> for v1::SearchMap {
    fn upgrade(self) -> schema::SearchMap {
        let cells = self.cells.into_iter().zip(self.chances).map(|(cell, chance)| schema::SearchCell {
            position: cell.position.upgrade(),
            neighbours: cell.neighbours,
            is_on_rim: cell.is_on_rim,
            running: chance.running,
            hiding: chance.hiding,
        });
        schema::SearchMap { cells: cells.collect(), heading: self.heading.upgrade(), hideouts: Vec::new() }
    }
}

impl<T: Upgrade<U>, U> Upgrade<Option<U>> for Option<T> {
    fn upgrade(self) -> Option<U> {
        self.map(T::upgrade)
    }
}

impl<T: Upgrade<U>, U> Upgrade<Vec<U>> for Vec<T> {
    fn upgrade(self) -> Vec<U> {
        self.into_iter().map(T::upgrade).collect()
    }
}

impl<T: Upgrade<U>, U, const N: usize> Upgrade<[U; N]> for [T; N] {
    fn upgrade(self) -> [U; N] {
        self.map(T::upgrade)
    }
}

macro_rules! upgrade_tuples {
    ($(($($index:tt $old:ident $new:ident),+))+) => {$(
        impl<$($old: Upgrade<$new>, $new),+> Upgrade<($($new),+)> for ($($old),+) {
            fn upgrade(self) -> ($($new),+) {
                ($(self.$index.upgrade()),+)
            }
        }
    )+};
}
upgrade_tuples!((0 A T, 1 B U) (0 A T, 1 B U, 2 C V) (0 A T, 1 B U, 2 C V, 3 D W));
