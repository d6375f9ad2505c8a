#[twin]
use godot::classes::CharacterBody3D;
#[twin]
use godot::classes::ICharacterBody3D;
use godot::prelude::*;
use wary_twin::twin;

#[twin]
use super::WaryAgent3D;
#[twin]
use super::WaryPatrolPath3D;
#[twin]
use super::WaryWaypointGraph3D;
use super::animation::{self, AnimationSetup, AnimatorInput};
use super::enemy_state::{EnemyState, SuppliedChildren, connect_child, forward_signal};
use super::health::WaryHealth;
#[twin]
use super::projectile::WaryProjectile3D;
use super::weapon::{Shot, Weapon};
use super::{config_warnings, link_of, weapon};
#[twin]
use crate::assets::WaryAttack3D;
use crate::assets::{WaryAnimationMap, WaryProfile, WaryRoutine};
use crate::bridge::{AgentLayout, ComponentLink, EnemyNode, ProjectileState};
#[twin]
use crate::engine::Notification3D;
use crate::engine::{EngineVector, vec3};
use crate::support::report;
use crate::{engine, net};

#[twin]
/// A whole enemy: a body with an agent and health, that attacks, animates and dies. Add only a model.
///
/// It uses the `WaryAgent3D`, `WaryHealth` and collision shapes among its children, and supplies what is missing.
/// It plays the animations of an `AnimationPlayer`, an `AnimationTree` or an `AnimatedSprite3D` under it, which it
/// knows by their usual names, or by its `animation_map`.
#[derive(GodotClass)]
#[class(init, tool, base = CharacterBody3D)]
pub struct WaryEnemy3D {
    /// The agent's tuning. With none, the defaults, or what a `WaryAgent3D` child has.
    #[export]
    #[var(set)]
    profile: Option<Gd<WaryProfile>>,
    /// The route to walk. With none, it keeps its post, or walks that of a `WaryAgent3D` child.
    #[export]
    #[var(get, set)]
    patrol_path: PhantomVar<Option<Gd<WaryPatrolPath3D>>>,
    /// What it does at each time of day, in place of that route and its post. With none, that of a `WaryAgent3D` child.
    #[export]
    #[var(set)]
    routine: Option<Gd<WaryRoutine>>,
    /// Whom it follows, in place of any route or post. With none, whom a `WaryAgent3D` child does.
    #[export]
    #[var(get, set)]
    leader: PhantomVar<Option<Gd<Node3D>>>,
    /// The graph that it travels in place of the navigation mesh. With none, that of a `WaryAgent3D` child, if it has one.
    #[export]
    #[var(get, set)]
    waypoint_graph: PhantomVar<Option<Gd<WaryWaypointGraph3D>>>,
    /// Whether its attacks hurt a target that has a `WaryHealth`. Turn it off to deal damage from `attack_requested`.
    #[export]
    #[init(val = true)]
    deals_damage: bool,
    /// A scene that it fires in place of a ray. Its root is a `WaryProjectile3D`; `addons/wary/projectiles` has some.
    #[export]
    #[var(set)]
    projectile: Option<Gd<PackedScene>>,
    /// How long the body lies dead before it is freed. Below 0, it stays.
    #[export(range = (-1.0, 60.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = -1.0)]
    corpse_time: f64,
    /// The node that is mirrored while it faces left, as `WaryAgent3D.flip_node` says. With none, that of a `WaryAgent3D` child.
    #[export_group(name = "Model")]
    #[export]
    #[var(get, set)]
    flip_node: PhantomVar<Option<Gd<Node3D>>>,
    /// Whether it plays its model's animations. Those of patrol stops, and the profile's `attack_animation`, always play.
    #[export]
    #[var(set)]
    #[init(val = true)]
    animates: bool,
    /// The `AnimationPlayer`, `AnimationTree` or `AnimatedSprite3D` to play. With none, the one under it whose names fit best.
    #[export]
    #[var(get, set)]
    animation_node: PhantomVar<Option<Gd<Node>>>,
    /// Which animation it plays for what. With none, it goes by usual names, and stops once the game plays one itself.
    #[export]
    #[var(set)]
    animation_map: Option<Gd<WaryAnimationMap>>,
    flipped: Option<InstanceId>,
    animated: Option<InstanceId>,
    route: Option<InstanceId>,
    /// Its `leader`, until it has an agent node to ask.
    first_leader: Option<InstanceId>,
    graph: Option<InstanceId>,
    agent_node: Option<InstanceId>,
    health: Option<InstanceId>,
    state: EnemyState,
    supplied: SuppliedChildren,
    weapon: Weapon,
    /// The collision layers that it had while alive.
    layers: u32,
    base: Base<CharacterBody3D>,
}

#[twin]
#[godot_api]
impl ICharacterBody3D for WaryEnemy3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = config_warnings::of(self);
        if self.animates && self.base().is_inside_tree() {
            let problems = report::catch(|| self.animation_setup().check());
            warnings.extend_array(&report::sentences(problems.into_iter().map(|(_, problem)| problem).collect()));
        }
        warnings
    }

    fn on_notification(&mut self, what: Notification3D) {
        match what {
            Notification3D::ENTER_TREE => self.supply_children(),
            Notification3D::READY if !engine::is_editor() => {
                self.state.is_model_stale = true;
                self.sync_death();
            }
            Notification3D::CHILD_ORDER_CHANGED => self.review_model(),
            Notification3D::INTERNAL_PHYSICS_PROCESS => self.tick(),
            _ => {}
        }
    }
}

#[twin]
#[godot_api]
impl WaryEnemy3D {
    /// The moment of a blow or a shot, as the agent's own signal gives it. Show the tracer here.
    #[signal]
    fn attack_requested(target: Option<Gd<Node3D>>, attack: Gd<WaryAttack3D>);

    /// The enemy has fired its `projectile`, or a load has put one back in the air.
    #[signal]
    fn projectile_fired(projectile: Gd<WaryProjectile3D>);

    /// The enemy has been hurt. `instigator` may be null.
    #[signal]
    fn damaged(amount: f64, instigator: Option<Gd<Node>>);

    /// The enemy has died. Its agent is disabled, and nothing collides with it any more.
    #[signal]
    fn died();

    /// The enemy's agent. For settings other than its profile, route and graph, add a `WaryAgent3D` child.
    #[func]
    fn get_agent(&mut self) -> Option<Gd<WaryAgent3D>> {
        self.supply_children();
        self.agent_node.and_then(engine::find)
    }

    /// The enemy's health. For another `max_health` than 100, add a `WaryHealth` child.
    #[func]
    fn get_health(&mut self) -> Option<Gd<WaryHealth>> {
        self.supply_children();
        self.health.and_then(engine::find)
    }

    /// Hurts the enemy, as `WaryHealth.apply_damage()` does.
    #[func(gd_self)]
    fn apply_damage(mut this: Gd<Self>, amount: f64, instigator: Option<Gd<Node>>) {
        let health = this.bind_mut().get_health();
        if let Some(health) = health {
            WaryHealth::apply_damage(health, amount, instigator);
        }
    }

    /// How fast the body goes to its own right, in `x`, and ahead, in `y`, in metres a second. For blending animations.
    #[func]
    fn get_local_velocity(&self) -> Vector2 {
        let Some(agent_node) = self.agent_node.and_then(engine::find::<WaryAgent3D>) else { return Vector2::ZERO };
        let velocity = vec3(self.base().get_velocity());
        let ahead = link_of(&agent_node).read(|agent| agent.pose().heading);
        animation::local_velocity(velocity, ahead)
    }

    /// The names that the slots of its `animation_map` may have: its model's animations, or the nodes of its tree.
    #[func]
    fn get_animation_names(&self) -> PackedStringArray {
        self.animation_setup().names()
    }

    /// The name that a slot of `WaryAnimationMap`, such as `&"run"`, is set to or is filled with. Empty if there is none.
    #[func]
    fn get_animation_for(&self, slot: StringName) -> StringName {
        self.animation_setup().name_for(&slot)
    }

    #[func]
    fn get_flip_node(&self) -> Option<Gd<Node3D>> {
        self.flipped.and_then(engine::find)
    }

    #[func]
    fn set_flip_node(&mut self, node: Option<Gd<Node3D>>) {
        self.flipped = engine::id_of(node);
        self.set_agent_property("flip_node", &self.get_flip_node().to_variant());
    }

    #[func]
    fn set_animates(&mut self, animates: bool) {
        self.animates = animates;
        self.review_model();
    }

    #[func]
    fn get_animation_node(&self) -> Option<Gd<Node>> {
        self.animated.and_then(engine::find)
    }

    #[func]
    fn set_animation_node(&mut self, node: Option<Gd<Node>>) {
        self.animated = engine::id_of(node);
        self.review_model();
    }

    #[func]
    fn set_animation_map(&mut self, map: Option<Gd<WaryAnimationMap>>) {
        self.animation_map = map;
        self.review_model();
    }

    #[func]
    fn set_profile(&mut self, profile: Option<Gd<WaryProfile>>) {
        self.profile = profile;
        self.set_agent_property("profile", &self.profile.to_variant());
    }

    #[func]
    fn set_projectile(&mut self, scene: Option<Gd<PackedScene>>) {
        self.projectile = scene;
        self.load_projectile();
    }

    #[func]
    fn get_patrol_path(&self) -> Option<Gd<WaryPatrolPath3D>> {
        self.route.and_then(engine::find)
    }

    #[func]
    fn set_patrol_path(&mut self, path: Option<Gd<WaryPatrolPath3D>>) {
        self.route = engine::id_of(path);
        self.set_agent_property("patrol_path", &self.get_patrol_path().to_variant());
    }

    #[func]
    fn set_routine(&mut self, routine: Option<Gd<WaryRoutine>>) {
        self.routine = routine;
        self.set_agent_property("routine", &self.routine.to_variant());
    }

    #[func]
    fn get_leader(&self) -> Option<Gd<Node3D>> {
        match self.agent_link() {
            Some(link) => link.read(|agent| agent.social().leader()).and_then(engine::object),
            None => self.first_leader.and_then(engine::find),
        }
    }

    #[func]
    fn set_leader(&mut self, leader: Option<Gd<Node3D>>) {
        self.set_agent_property("leader", &leader.to_variant());
        self.first_leader = engine::id_of(leader);
    }

    #[func]
    fn get_waypoint_graph(&self) -> Option<Gd<WaryWaypointGraph3D>> {
        self.graph.and_then(engine::find)
    }

    #[func]
    fn set_waypoint_graph(&mut self, graph: Option<Gd<WaryWaypointGraph3D>>) {
        self.graph = engine::id_of(graph);
        self.set_agent_property("waypoint_graph", &self.get_waypoint_graph().to_variant());
    }

    fn set_agent_property(&self, property: &str, value: &Variant) {
        if let Some(mut agent_node) = self.agent_node.and_then(engine::find::<Node>) {
            agent_node.set(property, value);
        }
    }

    fn supply_children(&mut self) {
        if self.agent_node.is_some() || engine::is_editor() {
            return;
        }
        let id = self.base().instance_id();
        let mut body = self.to_gd().upcast::<Node>();
        let mut supplied = SuppliedChildren::default();
        let (agent_node, health) = {
            let this = self.base_mut();
            if this.get_shape_owners().is_empty() {
                supplied.add(&mut body, engine::default_collider(Vector3::DIMENSION), "Shape");
            }
            (
                supplied.child_or_new::<WaryAgent3D>(&mut body, "Agent"),
                supplied.child_or_new::<WaryHealth>(&mut body, "Health"),
            )
        };
        self.supplied = supplied;
        self.agent_node = Some(agent_node.instance_id());
        self.health = Some(health.instance_id());
        for (property, value) in [
            ("profile", self.profile.to_variant()),
            ("patrol_path", self.get_patrol_path().to_variant()),
            ("leader", self.first_leader.and_then(engine::find::<Node>).to_variant()),
            ("routine", self.routine.to_variant()),
            ("waypoint_graph", self.get_waypoint_graph().to_variant()),
            ("flip_node", self.get_flip_node().to_variant()),
        ] {
            if value.booleanize() {
                self.set_agent_property(property, &value);
            }
        }
        if self.projectile.is_some() {
            self.load_projectile();
        }
        connect_child::<Self>(&agent_node, "attack_started", id, |mut this, _| {
            this.bind_mut().state.happenings.has_attacked = true
        });
        connect_child(&agent_node, "attack_requested", id, Self::attack);
        connect_child::<Self>(&health, "damaged", id, |mut this, arguments| {
            this.bind_mut().state.happenings.was_hurt = true;
            forward_signal(this.instance_id(), "damaged", arguments);
        });
        connect_child::<Self>(&health, "died", id, |mut this, _| {
            this.bind_mut().state.happenings.has_died = true;
            this.bind_mut().set_dead(true);
            forward_signal(this.instance_id(), "died", &[]);
        });
    }

    fn attack(this: Gd<Self>, arguments: &[&Variant]) {
        let id = this.instance_id();
        let target = arguments.first().and_then(|target| target.try_to::<Gd<Node>>().ok()).map(|it| it.instance_id());
        let attack = arguments.get(1).and_then(|attack| attack.try_to::<Gd<WaryAttack3D>>().ok());
        forward_signal(id, "attack_requested", arguments);
        // A handler may have changed the attack, or freed anyone.
        let (Some(this), Some(attack)) = (engine::find::<Self>(id), attack) else { return };
        let Some(link) = this.bind().agent_link() else { return };
        let WaryAttack3D { origin, direction, aim_point, damage, is_melee } = *attack.bind();
        let shot = Shot {
            target,
            origin: vec3(origin),
            direction: direction.to_axes(),
            aim: vec3(aim_point),
            damage,
            is_melee,
        };
        let (is_thrown, deals_damage) =
            (!is_melee && this.bind().weapon.scene().is_some(), this.bind().deals_damage_here());
        if let Some(state) = weapon::muzzle_state(&link, &shot).filter(|_| is_thrown) {
            Self::launch(id, state);
        } else if deals_damage {
            weapon::strike(&this.upcast(), &link, &shot);
        }
    }

    /// It runs the game's code.
    fn launch(id: InstanceId, state: ProjectileState) -> Option<()> {
        let this = engine::find::<Self>(id)?;
        let (scene, link, deals_damage) =
            (this.bind().weapon.scene()?, this.bind().agent_link()?, this.bind().deals_damage_here());
        let projectile = weapon::launch(&scene, &this.upcast(), &link, state, deals_damage)?;
        engine::find::<Self>(id)?.bind_mut().weapon.note_fired(projectile);
        engine::emit_signal(id, "projectile_fired", &[engine::find::<Node>(projectile)?.to_variant()]);
        Some(())
    }

    fn deals_damage_here(&self) -> bool {
        self.deals_damage && net::is_authority(&self.to_gd().upcast::<Node>())
    }

    fn agent_link(&self) -> Option<ComponentLink> {
        Some(link_of(&engine::find::<WaryAgent3D>(self.agent_node?)?))
    }

    /// Tells the agent how its shots fly, so that it can aim them.
    fn load_projectile(&mut self) {
        if let Some(link) = self.agent_link() {
            let id = self.base().instance_id();
            let settings = self.weapon.load(self.projectile.as_ref(), id, Vector3::DIMENSION);
            link.handle().edit_properties(|properties| properties.projectile = settings);
        }
    }

    fn set_dead(&mut self, is_dead: bool) {
        if is_dead != self.state.dead_for().is_some() {
            self.state.set_dead(is_dead);
            let layers = if is_dead { 0 } else { self.layers };
            self.layers = self.base().get_collision_layer();
            self.base_mut().set_collision_layer(layers);
        }
        let needs_ticks = self.state.needs_ticks();
        self.base_mut().set_physics_process_internal(needs_ticks);
    }

    fn tick(&mut self) {
        let Some(agent_node) = self.agent_node.and_then(engine::find::<WaryAgent3D>) else { return };
        if self.state.dead_for().is_some() {
            self.sync_death();
        }
        let delta = self.base().get_physics_process_delta_time();
        self.state.tick(delta);
        self.animate(&agent_node, delta);
        if self.corpse_time >= 0.0 && self.state.dead_for().is_some_and(|time| time >= self.corpse_time) {
            self.base_mut().queue_free();
        }
    }

    fn animation_setup(&self) -> AnimationSetup {
        let body = self.base().clone().upcast();
        let is_melee = match self.agent_node.and_then(engine::find::<WaryAgent3D>) {
            Some(agent_node) => link_of(&agent_node).read(|agent| animation::is_melee(agent.profile())),
            None => AgentLayout::before_start(&body).is_some_and(|layout| animation::is_melee(&layout.tuning())),
        };
        AnimationSetup { body, node: self.animated, map: self.animation_map.clone(), is_melee }
    }

    /// Has the next tick look for the model again.
    fn review_model(&mut self) {
        if self.agent_node.is_some() {
            // What happened while it had no ticks is over.
            if !self.state.needs_ticks() {
                self.state.happenings = Default::default();
            }
            self.state.is_model_stale = true;
            self.base_mut().set_physics_process_internal(true);
        }
    }

    fn animate(&mut self, agent_node: &Gd<WaryAgent3D>, delta: f64) {
        let handle = link_of(agent_node).handle();
        let input = AnimatorInput {
            setup: self.animation_setup(),
            is_stale: std::mem::take(&mut self.state.is_model_stale),
            may_choose_facing: self.supplied.contains(agent_node.instance_id()),
            happenings: std::mem::take(&mut self.state.happenings),
            is_dead: self.state.dead_for().is_some(),
            velocity: vec3(self.base().get_velocity()),
            delta,
        };
        let animates = self.animates;
        let mut animator = std::mem::take(&mut self.state.animator);
        {
            let _reentrant = self.base_mut();
            if animates { animator.tick(&handle, &input) } else { animator.stop(&handle) }
        }
        self.state.animator = animator;
        if !self.state.needs_ticks() {
            self.base_mut().set_physics_process_internal(false);
        }
    }
}

#[twin]
#[godot_dyn]
impl EnemyNode for WaryEnemy3D {
    fn sync_death(&mut self) {
        self.set_dead(self.health.and_then(engine::find::<WaryHealth>).is_some_and(|health| health.bind().is_dead()));
    }

    fn set_navigation_nodes(&mut self, route: Option<InstanceId>, graph: Option<InstanceId>) {
        self.route = route;
        self.graph = graph;
    }

    fn projectiles(&self) -> Vec<ProjectileState> {
        self.weapon.in_flight()
    }

    fn set_projectiles(&mut self, projectiles: Vec<ProjectileState>) {
        self.weapon.recall();
        let id = self.base().instance_id();
        for state in projectiles {
            Callable::from_sync_fn("wary_launch", move |_| Self::launch(id, state).is_some()).call_deferred(&[]);
        }
    }

    fn sync_authority(&self) {
        self.supplied.sync_authority(&self.base().clone().upcast());
    }
}
