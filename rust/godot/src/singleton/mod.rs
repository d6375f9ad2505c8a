//! The `Wary` singleton, and its constants.

mod functions;
mod saves;

use godot::prelude::*;
use wary_core::agent::UpdateMode;
use wary_core::agent::smart_object::AlarmPhase;
use wary_core::behavior::chart::State;
use wary_core::behavior::tree::{Abort, Comparison};
use wary_core::blackboard::{Stance, ValueType};
use wary_core::config::Relation;
use wary_core::config::profile::AttackStyle;
use wary_core::config::variant::{Aggression, PatrolStyle};
use wary_core::knowledge::Stage;
use wary_core::locomotion::patrol::PatrolMode;
use wary_core::locomotion::{Facing, MoveResult, Movement};
use wary_core::nav::graph::LinkKind;
use wary_core::nav::passages::DoorMotion;
use wary_core::perception::{EvidenceKind, LightMode, Sense, TargetStatus, ZoneKind};
use wary_core::query::{Context, Mode, TestPurpose};
use wary_core::search::SearchRole;

use crate::scripting::status;

/// Wary's constants, noises, crimes, faction relations, paths and saves.
#[derive(GodotClass)]
#[class(init, singleton)]
pub struct Wary {
    base: Base<Object>,
}

#[godot_api]
impl Wary {
    /// Keeps its post.
    #[constant]
    const STATE_IDLE: i64 = State::Idle as i64;
    /// Walks its route.
    #[constant]
    const STATE_PATROL: i64 = State::Patrol as i64;
    /// Checks on a glimpse or a quiet noise.
    #[constant]
    const STATE_SUSPICIOUS: i64 = State::Suspicious as i64;
    /// Is sure of an intruder, and runs to where it believes them to be.
    #[constant]
    const STATE_ALERTED: i64 = State::Alerted as i64;
    /// Chases and attacks its target.
    #[constant]
    const STATE_COMBAT: i64 = State::Combat as i64;
    /// Sweeps the area of a lost target, a loud noise or an unknown attacker.
    #[constant]
    const STATE_SEARCHING: i64 = State::Searching as i64;
    /// Runs from a fight at low health.
    #[constant]
    const STATE_FLEEING: i64 = State::Fleeing as i64;
    /// Neither senses nor moves, until told.
    #[constant]
    const STATE_DISABLED: i64 = State::Disabled as i64;

    /// The meter is below every threshold.
    #[constant]
    const STAGE_NONE: i64 = Stage::None as i64;
    /// Something has been noticed.
    #[constant]
    const STAGE_SUSPICIOUS: i64 = Stage::Suspicious as i64;
    /// There is surely an intruder.
    #[constant]
    const STAGE_ALERTED: i64 = Stage::Alerted as i64;
    /// The meter is full, or a fight is on.
    #[constant]
    const STAGE_COMBAT: i64 = Stage::Combat as i64;
    /// The state is Searching.
    #[constant]
    const STAGE_SEARCH: i64 = Stage::Search as i64;
    /// The state is Fleeing.
    #[constant]
    const STAGE_FLEE: i64 = Stage::Flee as i64;

    /// Moves a character or a rigid body through the physics engine, with steps and gravity. Any other body glides.
    #[constant]
    const MOVEMENT_PHYSICS: i64 = Movement::Physics as i64;
    /// Glides along its path, feet on the floor. Only the navigation mesh keeps it out of walls.
    #[constant]
    const MOVEMENT_NAVMESH: i64 = Movement::Navmesh as i64;
    /// The game moves the body, from `get_desired_velocity()` and `get_desired_facing()`.
    #[constant]
    const MOVEMENT_MANUAL: i64 = Movement::Manual as i64;
    /// The body is never moved or turned.
    #[constant]
    const MOVEMENT_NONE: i64 = Movement::None as i64;

    /// The body turns.
    #[constant]
    const FACING_TURN: i64 = Facing::Turn as i64;
    /// The agent's node turns. The body stays upright, and while it faces left the agent's `flip_node` is mirrored, or else its sprites get `flip_h`.
    #[constant]
    const FACING_FLIP: i64 = Facing::Flip as i64;
    /// The agent's node turns, and the body and its sprites are left alone.
    #[constant]
    const FACING_UPRIGHT: i64 = Facing::Upright as i64;

    /// A link over the ground.
    #[constant]
    const LINK_WALK: i64 = LinkKind::Walk as i64;
    /// A link over a gap or a hurdle, or up to a ledge.
    #[constant]
    const LINK_JUMP: i64 = LinkKind::Jump as i64;
    /// A link off a ledge.
    #[constant]
    const LINK_DROP: i64 = LinkKind::Drop as i64;
    /// A straight link for flyers, and for bodies that are seen from above.
    #[constant]
    const LINK_FLY: i64 = LinkKind::Fly as i64;
    /// A link from a waypoint's `forced_links`, along which any body glides.
    #[constant]
    const LINK_FORCED: i64 = LinkKind::Forced as i64;
    /// Up or down a `WaryLadder3D` or a `WaryLadder2D`.
    #[constant]
    const LINK_LADDER: i64 = LinkKind::Ladder as i64;
    /// On a `WaryLift3D` or a `WaryLift2D`.
    #[constant]
    const LINK_LIFT: i64 = LinkKind::Lift as i64;

    /// A door swings about its body's origin.
    #[constant]
    const DOOR_SWING: i64 = DoorMotion::Swing as i64;
    /// A door slides.
    #[constant]
    const DOOR_SLIDE: i64 = DoorMotion::Slide as i64;
    /// A door is moved by an animation.
    #[constant]
    const DOOR_ANIMATION: i64 = DoorMotion::Animation as i64;
    /// The game moves a door, when that emits `opened` and `closed`.
    #[constant]
    const DOOR_MANUAL: i64 = DoorMotion::Manual as i64;

    /// An alarm has not been raised.
    #[constant]
    const ALARM_CALM: i64 = AlarmPhase::Calm as i64;
    /// The search is over, and guards are still wary.
    #[constant]
    const ALARM_CAUTION: i64 = AlarmPhase::Caution as i64;
    /// An intruder has just been seen.
    #[constant]
    const ALARM_ALERT: i64 = AlarmPhase::Alert as i64;
    /// Guards are looking for an intruder.
    #[constant]
    const ALARM_EVASION: i64 = AlarmPhase::Evasion as i64;

    /// A target whose disguise a zone does not allow is attacked.
    #[constant]
    const ZONE_HOSTILE: i64 = ZoneKind::Hostile as i64;
    /// Such a target is warned and escorted out, and attacked only if it refuses.
    #[constant]
    const ZONE_TRESPASSING: i64 = ZoneKind::Trespassing as i64;
    /// A zone allows everyone.
    #[constant]
    const ZONE_PUBLIC: i64 = ZoneKind::Public as i64;

    /// Nobody minds the target.
    #[constant]
    const STATUS_UNNOTICED: i64 = TargetStatus::Unnoticed as i64;
    /// It is in a zone that does not allow its disguise.
    #[constant]
    const STATUS_TRESPASSING: i64 = TargetStatus::Trespassing as i64;
    /// Someone is suspicious of it, or of its disguise.
    #[constant]
    const STATUS_SUSPICIOUS: i64 = TargetStatus::Suspicious as i64;
    /// Someone knows of a crime that it did in the disguise that it wears.
    #[constant]
    const STATUS_COMPROMISED: i64 = TargetStatus::Compromised as i64;
    /// A guard is chasing it or searching for it, and would know it on sight.
    #[constant]
    const STATUS_HUNTED: i64 = TargetStatus::Hunted as i64;

    /// The move reached its goal.
    #[constant]
    const MOVE_ARRIVED: i64 = MoveResult::Arrived as i64;
    /// There is no way to the goal. The body is as near as it can get.
    #[constant]
    const MOVE_UNREACHABLE: i64 = MoveResult::Unreachable as i64;
    /// Something held the body up, and it could not work free.
    #[constant]
    const MOVE_STUCK: i64 = MoveResult::Stuck as i64;
    /// The move was stopped or replaced, or the node that it followed is gone.
    #[constant]
    const MOVE_CANCELLED: i64 = MoveResult::Cancelled as i64;

    /// From the last stop on to the first.
    #[constant]
    const PATROL_LOOP: i64 = PatrolMode::Loop as i64;
    /// There and back.
    #[constant]
    const PATROL_PING_PONG: i64 = PatrolMode::PingPong as i64;
    /// To the last stop, which then becomes the guard's post.
    #[constant]
    const PATROL_ONCE: i64 = PatrolMode::Once as i64;
    /// To any other stop, by the shortest way.
    #[constant]
    const PATROL_RANDOM: i64 = PatrolMode::Random as i64;

    /// Seen.
    #[constant]
    const SENSE_SIGHT: i64 = Sense::Sight as i64;
    /// Heard.
    #[constant]
    const SENSE_HEARING: i64 = Sense::Hearing as i64;
    /// Felt as damage.
    #[constant]
    const SENSE_DAMAGE: i64 = Sense::Damage as i64;
    /// Felt as a bump.
    #[constant]
    const SENSE_TOUCH: i64 = Sense::Touch as i64;
    /// Told by an ally.
    #[constant]
    const SENSE_TEAM: i64 = Sense::Team as i64;

    /// The target is always fully lit.
    #[constant]
    const LIGHT_FULL: i64 = LightMode::Full as i64;
    /// The game sets the target's `light_level`.
    #[constant]
    const LIGHT_MANUAL: i64 = LightMode::Manual as i64;
    /// The target is lit by the scene's lights, their shadows, the ambient light and any Wary volume.
    #[constant]
    const LIGHT_SCENE: i64 = LightMode::Scene as i64;

    /// A body. Its finder calls its allies to a search, and they stay warier.
    #[constant]
    const EVIDENCE_BODY: i64 = EvidenceKind::Body as i64;
    /// A door that should be shut. Its finder checks on it.
    #[constant]
    const EVIDENCE_DOOR: i64 = EvidenceKind::Door as i64;
    /// A lamp that should be lit. Its finder checks on it.
    #[constant]
    const EVIDENCE_LIGHT: i64 = EvidenceKind::Light as i64;

    /// Is in no search.
    #[constant]
    const ROLE_NONE: i64 = SearchRole::None as i64;
    /// Goes and looks.
    #[constant]
    const ROLE_SEARCHER: i64 = SearchRole::Searcher as i64;
    /// Holds a way out of the area being searched.
    #[constant]
    const ROLE_EXIT_GUARD: i64 = SearchRole::ExitGuard as i64;
    /// Stands and watches while others look.
    #[constant]
    const ROLE_WATCHER: i64 = SearchRole::Watcher as i64;

    /// In Combat, closes to `combat_range`.
    #[constant]
    const STANCE_AGGRESSIVE: i64 = Stance::Aggressive as i64;
    /// In Combat, keeps its ground for as long as it sees the target.
    #[constant]
    const STANCE_DEFENSIVE: i64 = Stance::Defensive as i64;
    /// In Combat, runs to the target's side now and then.
    #[constant]
    const STANCE_FLANKING: i64 = Stance::Flanking as i64;

    /// Single shots, from `combat_range`.
    #[constant]
    const ATTACK_RANGED: i64 = AttackStyle::Ranged as i64;
    /// Blows, from `melee_range`.
    #[constant]
    const ATTACK_MELEE: i64 = AttackStyle::Melee as i64;
    /// A few shots, and then a move to a new place with a line of sight.
    #[constant]
    const ATTACK_BURST: i64 = AttackStyle::Burst as i64;
    /// Bursts from behind cover, with reloads. A squad takes turns to fire and to advance.
    #[constant]
    const ATTACK_COVER: i64 = AttackStyle::Cover as i64;

    /// Walks its route as that is laid out.
    #[constant]
    const PATROL_STYLE_PREDICTABLE: i64 = PatrolStyle::Predictable as i64;
    /// Goes to its route's stops in any order, and waits for up to twice their times.
    #[constant]
    const PATROL_STYLE_RANDOM: i64 = PatrolStyle::Random as i64;
    /// Keeps its post, whether or not it has a route.
    #[constant]
    const PATROL_STYLE_STATIONARY: i64 = PatrolStyle::Stationary as i64;

    /// Fights as its profile says.
    #[constant]
    const AGGRESSION_BALANCED: i64 = Aggression::Balanced as i64;
    /// Fights from further off and less often, and flees sooner.
    #[constant]
    const AGGRESSION_CAUTIOUS: i64 = Aggression::Cautious as i64;
    /// Fights from nearer and more often, and never flees.
    #[constant]
    const AGGRESSION_RECKLESS: i64 = Aggression::Reckless as i64;

    /// In a query, the agent's body.
    #[constant]
    const CONTEXT_SELF: i64 = Context::Own as i64;
    /// In a query, where the target is believed to be.
    #[constant]
    const CONTEXT_TARGET: i64 = Context::Target as i64;
    /// In a query, the place being investigated.
    #[constant]
    const CONTEXT_SEARCH_CENTER: i64 = Context::SearchCenter as i64;
    /// In a query, the position or node in a key.
    #[constant]
    const CONTEXT_KEY: i64 = Context::Key as i64;

    /// A query gives the place with the highest score.
    #[constant]
    const QUERY_BEST: i64 = Mode::Best as i64;
    /// A query gives every place that passes, best first.
    #[constant]
    const QUERY_ALL: i64 = Mode::All as i64;
    /// A query gives one of up to eight near-best places, at random.
    #[constant]
    const QUERY_NEAR_BEST: i64 = Mode::NearBest as i64;

    /// A query's test rules places out, and scores the rest.
    #[constant]
    const TEST_FILTER_AND_SCORE: i64 = TestPurpose::FilterAndScore as i64;
    /// A query's test only rules places out.
    #[constant]
    const TEST_FILTER: i64 = TestPurpose::Filter as i64;
    /// A query's test only scores places.
    #[constant]
    const TEST_SCORE: i64 = TestPurpose::Score as i64;

    /// The factions look for each other and fight.
    #[constant]
    const RELATION_HOSTILE: i64 = Relation::Hostile as i64;
    /// The factions ignore each other until one hurts the other.
    #[constant]
    const RELATION_NEUTRAL: i64 = Relation::Neutral as i64;
    /// The factions share detections and answer each other's calls.
    #[constant]
    const RELATION_FRIENDLY: i64 = Relation::Friendly as i64;

    /// A node of a tree did what it set out to.
    #[constant]
    const SUCCESS: i64 = status::SUCCESS;
    /// A node of a tree could not.
    #[constant]
    const FAILURE: i64 = status::FAILURE;
    /// A node of a tree goes on in the next tick.
    #[constant]
    const RUNNING: i64 = status::RUNNING;
    /// A node of a tree was cut short. Only `_exit()` is given this.
    #[constant]
    const ABORTED: i64 = status::ABORTED;

    /// A condition is asked only on the way in.
    #[constant]
    const ABORT_NONE: i64 = Abort::None as i64;
    /// A condition ends its own branch when it turns false.
    #[constant]
    const ABORT_SELF: i64 = Abort::Own as i64;
    /// A condition ends a later branch of its selector when it turns true.
    #[constant]
    const ABORT_LOWER_PRIORITY: i64 = Abort::LowerPriority as i64;
    /// A condition does both.
    #[constant]
    const ABORT_BOTH: i64 = Abort::Both as i64;

    /// A `WaryTreeRunner` ticks its tree in the physics tick.
    #[constant]
    const UPDATE_PHYSICS: i64 = UpdateMode::Physics as i64;
    /// A `WaryTreeRunner` ticks its tree in each frame, as `_process()` is called.
    #[constant]
    const UPDATE_IDLE: i64 = UpdateMode::Idle as i64;
    /// A `WaryTreeRunner` ticks its tree when its `update()` is called.
    #[constant]
    const UPDATE_MANUAL: i64 = UpdateMode::Manual as i64;

    /// The key is not null, false, 0 or an empty string.
    #[constant]
    const COMPARE_IS_TRUE: i64 = Comparison::IsTrue as i64;
    /// The key is not null.
    #[constant]
    const COMPARE_IS_SET: i64 = Comparison::IsSet as i64;
    /// The key equals the value.
    #[constant]
    const COMPARE_EQUAL: i64 = Comparison::Equal as i64;
    /// The key does not equal the value.
    #[constant]
    const COMPARE_NOT_EQUAL: i64 = Comparison::NotEqual as i64;
    /// The key is below the value.
    #[constant]
    const COMPARE_LESS: i64 = Comparison::Less as i64;
    /// The key is at or below the value.
    #[constant]
    const COMPARE_LESS_OR_EQUAL: i64 = Comparison::LessOrEqual as i64;
    /// The key is above the value.
    #[constant]
    const COMPARE_GREATER: i64 = Comparison::Greater as i64;
    /// The key is at or above the value.
    #[constant]
    const COMPARE_GREATER_OR_EQUAL: i64 = Comparison::GreaterOrEqual as i64;

    /// A key may hold anything.
    #[constant]
    const VALUE_ANY: i64 = ValueType::Any as i64;
    /// A key holds true or false.
    #[constant]
    const VALUE_BOOL: i64 = ValueType::Bool as i64;
    /// A key holds a whole number.
    #[constant]
    const VALUE_INT: i64 = ValueType::Int as i64;
    /// A key holds a number.
    #[constant]
    const VALUE_FLOAT: i64 = ValueType::Float as i64;
    /// A key holds a string.
    #[constant]
    const VALUE_STRING: i64 = ValueType::String as i64;
    /// A key holds a global position.
    #[constant]
    const VALUE_POSITION: i64 = ValueType::Position as i64;
    /// A key holds a node or another object.
    #[constant]
    const VALUE_OBJECT: i64 = ValueType::Object as i64;
}
