mod actions;

use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use wary_core::agent::{Agent, Component};
use wary_twin::twin;

#[twin]
use super::WaryPatrolPath3D;
#[twin]
use super::WaryPerception3D;
#[twin]
use super::WaryWaypointGraph3D;
use super::alert::WaryAlert;
use super::blackboard::WaryBlackboard;
use super::memory::WaryMemory;
use super::state_machine::WaryStateMachine;
use super::{commands, config_warnings, injuries, lifecycle, link_of};
#[twin]
use crate::assets::WaryAttack3D;
#[twin]
use crate::assets::WaryStimulus3D;
use crate::assets::{WaryProfile, WaryQuery, WaryRoutine};
use crate::bridge::{ComponentLink, Possession};
#[twin]
use crate::engine::Notification3D;
use crate::engine::OptionalValue;
use crate::engine::{EngineVector, id_of, vec3, vector};
use crate::scripting::WaryQueryResult;
use crate::support::{check, report};
use crate::{debug, engine, signals};

#[twin]
/// Makes its parent a guard that patrols, notices, investigates, fights, calls friends and searches.
///
/// Add it to any `Node3D`, usually a `CharacterBody3D`, and give the player a `WaryTarget3D`. The agent uses the
/// `WaryPerception3D`, `WaryAlert`, `WaryMemory`, `WaryStateMachine` and `WaryBlackboard` that it finds on the body,
/// and supplies any that are missing. All positions are global«|, in pixels; ranges and speeds are in metres».
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct WaryAgent3D {
    /// The agent's tuning. With none, the defaults.
    #[export]
    #[var(set)]
    profile: Option<Gd<WaryProfile>>,
    /// The route to walk. With none, the agent keeps its post.
    #[export]
    #[var(get, set)]
    patrol_path: PhantomVar<Option<Gd<WaryPatrolPath3D>>>,
    /// What it does at each time of day, in place of that route and its post.
    #[export]
    #[var(set)]
    routine: Option<Gd<WaryRoutine>>,
    /// Whom it follows, at the profile's `follow_distance`, in place of any route or post. `follow()` and `stop()` set it too.
    #[export]
    #[var(get, set)]
    leader: PhantomVar<Option<Gd<Node3D>>>,
    /// The graph that it travels in place of the navigation mesh.
    #[export]
    #[var(get, set)]
    waypoint_graph: PhantomVar<Option<Gd<WaryWaypointGraph3D>>>,
    /// While false, the agent is in `Wary.STATE_DISABLED`.
    #[export]
    #[var(get, set)]
    active: PhantomVar<bool>,
    /// The post that an agent with no route keeps. `Vector3.INF`, the default, stands for where it spawns.
    #[export]
    #[var(get, set)]
    home_location: PhantomVar<Vector3>,
    /// Who moves the body, and how: a `Wary.MOVEMENT_` constant.
    #[export_group(name = "Body")]
    #[export(enum = (Physics, Navmesh, Manual, None))]
    #[var(get, set)]
    movement: PhantomVar<i64>,
    /// What turns with the agent: a `Wary.FACING_` constant.«| A body that is seen from the side flips in place of turning.»
    #[export(enum = (Turn, Flip, Upright))]
    #[var(get, set)]
    facing: PhantomVar<i64>,
    /// A node under the body that is mirrored as a whole while the agent faces left, with the sprites, weapons and areas under it.
    ///
    /// With one, the body stays upright and nothing else is flipped. With none, `Wary.FACING_FLIP` sets `flip_h` on every sprite.
    #[export]
    #[var(get, set)]
    flip_node: PhantomVar<Option<Gd<Node3D>>>,
    /// If true, the body faces along «+Z, as glTF models do, and not along -Z|-X, as art drawn facing left does, and not along +X».
    #[export]
    #[var(get, set)]
    use_model_front: PhantomVar<bool>,
    /// If above 0, a body in `Wary.MOVEMENT_PHYSICS` checks its surroundings a third as often while no hostile target is this near. It still stops at solids.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[var(get, set)]
    physics_range: PhantomVar<f32>,
    /// The body's health from 0 to 1, for a `WaryHealth` or the game to keep up to date. Below the profile's `flee_health`, the agent flees.
    #[var(get, set)]
    health_ratio: PhantomVar<f32>,
    /// The body's ammunition from 0 to 1, for the game to keep up to date. It counts toward `get_combat_readiness()`.
    #[var(get, set)]
    ammo_ratio: PhantomVar<f32>,
    #[init(val = ComponentLink::with_dimension(Component::Agent, base.to_init_gd().instance_id(), Vector3::DIMENSION))]
    link: ComponentLink,
    route: Box<[InstanceId]>,
    base: Base<Node3D>,
}
#[twin]
super::impl_linked!(WaryAgent3D: AgentNode);

#[twin]
#[godot_api]
impl INode3D for WaryAgent3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        config_warnings::of(self)
    }

    fn on_notification(&mut self, what: Notification3D) {
        lifecycle::notify_linked(self, what);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        // A copy of a running guard must not take the original's spawn point for its post.
        if property.property_name == "home_location"
            && self.link.read(|agent| agent.post().chosen().is_none())
            && commands::home(&self.link).is_some()
        {
            property.usage = PropertyUsageFlags::EDITOR;
        }
    }
}

#[twin]
#[godot_api]
impl WaryAgent3D {
    /// The state has changed. Both are `Wary.STATE_` constants.
    #[signal]
    fn state_changed(old_state: i64, new_state: i64);

    /// A state has been entered: one of the eight, such as `&"combat"`, or one that a `WaryStateChart` nests under them.
    #[signal]
    fn state_entered(state_name: StringName);

    /// The agent has become sure of an intruder, or has turned to another.
    #[signal]
    fn target_acquired(target: Option<Gd<Node3D>>);

    /// The agent no longer has a target: it has begun to search, has given up, or the target is gone.
    #[signal]
    fn target_lost();

    /// The meter has risen past one of its thresholds, to `level`.
    #[signal]
    fn alert_raised(level: f32);

    /// The agent has called its allies to `location`.
    #[signal]
    fn reinforcement_requested(location: Vector3);

    /// A `move_to()`, a `move_toward_node()` or a `follow()` has ended, with a `Wary.MOVE_` constant. Each ends exactly once.
    #[signal]
    fn move_finished(result: i64);

    /// The agent has reached the point of its route's curve that has this index.
    #[signal]
    fn patrol_stop_reached(index: i64);

    /// The agent is about to take a navigation link, a ladder, a lift, or a jump, drop or forced link of its graph, with its feet going from `start` to `end`.
    ///
    /// It crosses by itself, unless a handler calls `hold_at_link()`. `link` is the link's node, if it has one, or the
    /// waypoint that it leads to.
    #[signal]
    fn link_reached(link: Option<Gd<Node3D>>, start: Vector3, end: Vector3);

    /// This guard has noticed `evidence`, of which its side has not been told: a `WaryEvidence3D`, or the body of a dead or unconscious agent.
    /// `kind` is a `Wary.EVIDENCE_` constant.
    #[signal]
    fn evidence_found(evidence: Option<Gd<Node3D>>, kind: i64);

    /// The agent has something to say, which its squad has not just said: `heard_something`, `saw_something`,
    /// `not_fooled`, `false_alarm`, `found_evidence`, `relieved`, `missing_ally`, `not_again`, `found_body`, `spotted_target`,
    /// `raising_alarm`, `lost_target`, `fleeing`, `all_clear`, `trespass_warning`, `final_warning`, `escorted_out`, `saw_crime`
    /// or `reporting`. In a conversation, it is one of that object's `barks`.
    #[signal]
    fn barked(bark: StringName);

    /// The agent has seen a crime, or been told of it by `informant`, which is null if it perceived the crime itself.
    ///
    /// `kind` is a row of `wary/crime/kinds`, or `intrusion` for a target that it has become sure of, `refusal` for a trespasser
    /// who would not leave, or `stolen_disguise` for a body without its clothes. For the last, `target` is null.
    #[signal]
    fn crime_learned(target: Option<Gd<Node3D>>, kind: StringName, informant: Option<Gd<Node3D>>);

    /// The agent has begun to wind up an attack.
    #[signal]
    fn attack_started(target: Option<Gd<Node3D>>);

    /// The moment of a blow or a shot. Fire the weapon or deal the damage here. A blow that falls short has none.
    ///
    /// `target` is null only on a multiplayer peer that is not told who it is.
    #[signal]
    fn attack_requested(target: Option<Gd<Node3D>>, attack: Gd<WaryAttack3D>);

    /// An attack has ended, once for each `attack_started`. `completed` is false if it was cut short.
    #[signal]
    fn attack_finished(completed: bool);

    /// The agent has finished reloading. Refill `ammo_ratio` here, if the game keeps it.
    #[signal]
    fn reloaded();

    /// The agent has been knocked out. It is in `Wary.STATE_DISABLED` until it wakes.
    #[signal]
    fn knocked_out();

    /// The agent has come round from a knock-out. One that dies meanwhile never does.
    #[signal]
    fn woke_up();

    /// The agent should regain `ratio` of its full health. A `WaryHealth` on the body has done so already.
    #[signal]
    fn heal_requested(ratio: f32);

    /// Controls `body` in place of the parent. Its position becomes the spawn point.
    #[func(gd_self)]
    fn possess(this: Gd<Self>, body: Option<Gd<Node3D>>) {
        match id_of(body) {
            Some(body) => commands::possess(&link_of(&this), Possession::Body(body)),
            None => report::error(
                this.instance_id(),
                "possess()'s body is null or freed, and is ignored. Give a Node3D, or call unpossess().",
            ),
        }
    }

    /// Lets go of the body, and is disabled until it possesses one.
    #[func(gd_self)]
    fn unpossess(this: Gd<Self>) {
        commands::possess(&link_of(&this), Possession::Nothing);
    }

    /// Starts afresh with `profile`, as if just spawned where the body stands at the next physics tick.
    ///
    /// The meter, memory, target, moves, health and blackboard are reset. Its properties, such as `active`,
    /// are kept. Use it on a guard taken from a pool.
    #[func(gd_self)]
    fn initialize(mut this: Gd<Self>, profile: Option<Gd<WaryProfile>>) {
        this.bind_mut().set_profile(profile);
        commands::initialize(&link_of(&this));
    }

    /// The current `Wary.STATE_` constant.
    #[func]
    fn get_state(&self) -> i64 {
        self.link.read(Agent::state) as i64
    }

    /// Changes to a `Wary.STATE_` constant now. The usual rules then go on from there.
    #[func(gd_self)]
    fn set_state(this: Gd<Self>, state: i64) {
        commands::set_state(&link_of(&this), state);
    }

    /// The name of the current state, which may be one that a `WaryStateChart` nests under the eight.
    #[func]
    fn get_state_name(&self) -> StringName {
        StringName::from(&*self.link.read(Agent::state_name))
    }

    /// Changes to the state with this name now, whatever the chart's transitions say.
    #[func(gd_self)]
    fn enter_state(this: Gd<Self>, state_name: StringName) {
        commands::enter_state(&link_of(&this), &state_name.to_string());
    }

    /// Takes the first of the chart's transitions that waits for this event and applies now. With none, it is dropped.
    /// `data` goes to the key that the transition names in its `data_key`.
    #[func(gd_self)]
    fn send_event(this: Gd<Self>, event: StringName, #[opt(default = OptionalValue::default())] data: OptionalValue) {
        commands::send_event(&link_of(&this), &event, &data.0);
    }

    /// The body that the agent is after, or null. A glimpse or a noise gives no target.
    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        self.link.read(Agent::target).and_then(engine::object)
    }

    /// Makes the agent sure of `node` and of where it is now, so that it runs there and fights on sight.
    #[func(gd_self)]
    fn set_target(this: Gd<Self>, node: Option<Gd<Node3D>>) {
        commands::set_target(&link_of(&this), node.map(Gd::upcast));
    }

    /// Forgets the target. An agent that was after it starts to search.
    #[func(gd_self)]
    fn clear_target(this: Gd<Self>) {
        commands::clear_target(&link_of(&this));
    }

    /// Where the latest target was last known to be, or `Vector3.INF` if there has been none.
    #[func]
    fn get_last_known_location(&self) -> Vector3 {
        self.link.read(Agent::last_known_location).map_or(Vector3::INF, vector)
    }

    /// Whether the target is in sight.
    #[func]
    fn can_see_target(&self) -> bool {
        self.link.read(Agent::activity).sees_target
    }

    /// Tells the agent that its target is out of sight, until it is next seen. For senses of your own.
    #[func(gd_self)]
    fn lost_sight_of_target(this: Gd<Self>) {
        signals::command(&link_of(&this), Agent::lose_sight_of_target);
    }

    /// Takes a stimulus as if the agent's own senses had made it. A sighting counts as seeing for half a second.
    #[func(gd_self)]
    fn update_perception(this: Gd<Self>, stimulus: Option<Gd<WaryStimulus3D>>) {
        let Some(stimulus) = stimulus else {
            return report::error(
                this.instance_id(),
                "update_perception()'s stimulus is null, and is ignored. Give a WaryStimulus3D.",
            );
        };
        let stimulus = stimulus.bind().to_core(this.instance_id());
        if let Some(stimulus) = stimulus {
            signals::command(&link_of(&this), |agent| agent.update_perception(stimulus));
        }
    }

    /// Tells the agent that it was hurt. It fights `instigator` at once, unless that is a friend; with null, it searches.
    ///
    /// This changes no health: set `health_ratio` for that, or use a `WaryHealth`.
    #[func(gd_self)]
    fn report_damage(this: Gd<Self>, amount: f32, instigator: Option<Gd<Node>>) {
        injuries::report_damage(&link_of(&this), amount, instigator);
    }

    /// Sends the agent to check a place, as a quiet noise there would. An agent that has a target ignores it.
    #[func(gd_self)]
    fn start_investigation(this: Gd<Self>, location: Vector3) {
        commands::command_at(&link_of(&this), "start_investigation()'s location", vec3(location), Agent::investigate);
    }

    /// Calls the allies within `reinforcement_range` at once, with no `call_delay`: to the target, or to the trouble, or to the agent itself.
    #[func(gd_self)]
    fn request_reinforcements(this: Gd<Self>) {
        signals::command(&link_of(&this), Agent::request_reinforcements);
    }

    /// Empties the meter, cancels any move, and goes back to the route or the post.
    #[func(gd_self)]
    fn return_to_patrol(this: Gd<Self>) {
        commands::return_to_patrol(&link_of(&this));
    }

    /// From 0 to 1: `health_ratio`, halved with no ammunition, and halved again with an empty meter.
    #[func]
    fn get_combat_readiness(&self) -> f32 {
        self.link.read(Agent::combat_readiness)
    }

    /// The agent's part in a search, or in checking on a noise: a `Wary.ROLE_` constant.
    #[func]
    fn get_search_role(&self) -> i64 {
        self.link.read(Agent::activity).role as i64
    }

    /// Where its squad thinks that the target could be: a Dictionary from global positions to chances. Empty outside a search.
    #[func]
    fn get_search_map(&self) -> VarDictionary {
        commands::search_map(&self.link)
    }

    /// The crimes that the agent knows of, the oldest first. Each has the `kind`, `target` and `informant` that `crime_learned`
    /// gave, the `disguise` that it gives away, its `location`, and its `age` in seconds. `was_told` stays
    /// true when an informant has been freed.
    #[func]
    fn get_known_crimes(&self) -> Array<VarDictionary> {
        let (crimes, now) = self.link.read(|agent| (agent.social().known_crimes().to_vec(), agent.now()));
        debug::describe_crimes(&crimes, now, Vector3::DIMENSION)
    }

    /// Starts a query for this agent. Await the result's `finished`, which comes in a later physics tick.
    #[func(gd_self)]
    fn run_query(this: Gd<Self>, query: Option<Gd<WaryQuery>>) -> Gd<WaryQueryResult> {
        commands::run_query(&link_of(&this), id_of(query))
    }

    /// The agent's keys.
    #[func(gd_self)]
    fn get_blackboard(this: Gd<Self>) -> Gd<WaryBlackboard> {
        commands::component(&link_of(&this), Component::Blackboard)
    }

    /// The agent's eyes and ears.
    #[func(gd_self)]
    fn get_perception(this: Gd<Self>) -> Gd<WaryPerception3D> {
        commands::component(&link_of(&this), Component::Perception)
    }

    /// The agent's meter.
    #[func(gd_self)]
    fn get_alert(this: Gd<Self>) -> Gd<WaryAlert> {
        commands::component(&link_of(&this), Component::Alert)
    }

    /// What the agent believes.
    #[func(gd_self)]
    fn get_memory(this: Gd<Self>) -> Gd<WaryMemory> {
        commands::component(&link_of(&this), Component::Memory)
    }

    /// The agent's states.
    #[func(gd_self)]
    fn get_state_machine(this: Gd<Self>) -> Gd<WaryStateMachine> {
        commands::component(&link_of(&this), Component::StateMachine)
    }

    #[func]
    fn set_profile(&mut self, profile: Option<Gd<WaryProfile>>) {
        self.link.set_profile(&mut self.profile, profile);
    }

    #[func]
    fn get_patrol_path(&self) -> Option<Gd<WaryPatrolPath3D>> {
        self.link.handle().properties().route.and_then(engine::find)
    }

    #[func]
    fn set_patrol_path(&mut self, path: Option<Gd<WaryPatrolPath3D>>) {
        let path = id_of(path);
        self.link.handle().edit_properties(|properties| properties.route = path);
    }

    #[func]
    fn set_routine(&mut self, routine: Option<Gd<WaryRoutine>>) {
        let id = id_of(routine.clone());
        self.routine = routine;
        self.link.handle().edit_properties(|properties| properties.routine = id);
    }

    #[func]
    fn get_leader(&self) -> Option<Gd<Node3D>> {
        self.link.read(|agent| agent.social().leader()).and_then(engine::object)
    }

    #[func]
    fn set_leader(&mut self, leader: Option<Gd<Node3D>>) {
        commands::set_leader(&self.link, id_of(leader));
    }

    #[func]
    fn get_waypoint_graph(&self) -> Option<Gd<WaryWaypointGraph3D>> {
        self.link.handle().properties().graph.and_then(engine::find)
    }

    #[func]
    fn set_waypoint_graph(&mut self, graph: Option<Gd<WaryWaypointGraph3D>>) {
        let graph = id_of(graph);
        self.link.handle().edit_properties(|properties| properties.graph = graph);
    }

    #[func]
    fn get_facing(&self) -> i64 {
        self.link.handle().properties().facing as i64
    }

    #[func]
    fn set_facing(&mut self, facing: i64) {
        if let Some(facing) = check::constant(self.link.id(), "facing", "FACING", facing) {
            self.link.handle().edit_properties(|properties| properties.facing = facing);
        }
    }

    #[func]
    fn get_flip_node(&self) -> Option<Gd<Node3D>> {
        self.link.handle().properties().flip_node.and_then(engine::find)
    }

    #[func]
    fn set_flip_node(&mut self, node: Option<Gd<Node3D>>) {
        let node = id_of(node);
        self.link.handle().edit_properties(|properties| properties.flip_node = node);
    }

    #[func]
    fn get_active(&self) -> bool {
        self.link.handle().properties().active
    }

    #[func]
    fn set_active(&mut self, active: bool) {
        self.link.handle().edit_properties(|properties| properties.active = active);
    }

    #[func]
    fn get_home_location(&self) -> Vector3 {
        commands::home(&self.link).map_or(Vector3::INF, vector)
    }

    #[func]
    fn set_home_location(&mut self, location: Vector3) {
        commands::set_home(&self.link, Some(vec3(location)).filter(|_| location != Vector3::INF));
    }

    #[func]
    fn get_movement(&self) -> i64 {
        self.link.handle().properties().movement as i64
    }

    #[func]
    fn set_movement(&mut self, movement: i64) {
        if let Some(movement) = check::constant(self.link.id(), "movement", "MOVEMENT", movement) {
            self.link.handle().edit_properties(|properties| properties.movement = movement);
        }
    }

    #[func]
    fn get_use_model_front(&self) -> bool {
        self.link.handle().properties().use_model_front
    }

    #[func]
    fn set_use_model_front(&mut self, enabled: bool) {
        self.link.handle().edit_properties(|properties| properties.use_model_front = enabled);
    }

    #[func]
    fn get_physics_range(&self) -> f32 {
        self.link.handle().properties().physics_range
    }

    #[func]
    fn set_physics_range(&mut self, range: f32) {
        if let Some(range) = check::amount(self.link.id(), "physics_range", range) {
            self.link.handle().edit_properties(|properties| properties.physics_range = range);
        }
    }

    #[func]
    fn get_health_ratio(&self) -> f32 {
        self.link.read(|agent| agent.vitals().health)
    }

    #[func]
    fn set_health_ratio(&mut self, ratio: f32) {
        commands::set_vital(&self.link, "health_ratio", |vitals| &mut vitals.health, ratio);
    }

    #[func]
    fn get_ammo_ratio(&self) -> f32 {
        self.link.read(|agent| agent.vitals().ammo)
    }

    #[func]
    fn set_ammo_ratio(&mut self, ratio: f32) {
        commands::set_vital(&self.link, "ammo_ratio", |vitals| &mut vitals.ammo, ratio);
    }
}
