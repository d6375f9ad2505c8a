use godot::prelude::*;
use wary_twin::twin;

use super::animator::Act;
use super::enemy::{Life, Supplied, health_of, listen, pass_on};
use super::health::WaryHealth;
use super::member;
use crate::engine::{self, Point, vec3};
use crate::resources::WaryProfile;
#[twin]
use {
    super::{WaryAgent3D, WaryPatrolPath3D, WaryWaypointGraph3D},
    crate::{engine::Notification3D, resources::WaryAttack3D},
    godot::classes::{CharacterBody3D, ICharacterBody3D},
};

#[twin]
/// A whole enemy: a body with an agent and health, that attacks, animates and dies. Add only a model.
///
/// It uses the `WaryAgent3D`, `WaryHealth` and collision shapes among its children, and supplies what is missing.
/// An `AnimationTree` under it is driven through its states or one-shots named `move`, `attack`, `hurt`, `heal` and
/// `death`; a blend space named `move` is given the speed, or with two axes the velocity.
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
    /// The graph that it travels in place of the navigation mesh. With none, that of a `WaryAgent3D` child, if it has one.
    #[export]
    #[var(get, set)]
    waypoint_graph: PhantomVar<Option<Gd<WaryWaypointGraph3D>>>,
    /// Whether its attacks hurt a target that has a `WaryHealth`. Turn it off to deal damage from `attack_requested`.
    #[export]
    #[init(val = true)]
    deals_damage: bool,
    /// How long the body lies dead before it is freed. Below 0, it stays.
    #[export(range = (-1.0, 60.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = -1.0)]
    corpse_time: f64,
    route: Option<InstanceId>,
    graph: Option<InstanceId>,
    agent: Option<InstanceId>,
    health: Option<InstanceId>,
    life: Life,
    pub(super) supplied: Supplied,
    /// The collision layers that it had while alive.
    layers: u32,
    base: Base<CharacterBody3D>,
}

#[twin]
#[godot_api]
impl ICharacterBody3D for WaryEnemy3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::warnings::of(self)
    }

    fn on_notification(&mut self, what: Notification3D) {
        match what {
            Notification3D::ENTER_TREE => self.assemble(),
            Notification3D::READY if !engine::is_editor() => {
                let body = self.to_gd().upcast();
                self.life.find_animator(&body);
                self.review_death();
            }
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

    /// The enemy has been hurt. `instigator` may be null.
    #[signal]
    fn damaged(amount: f64, instigator: Option<Gd<Node>>);

    /// The enemy has died. Its agent is disabled, and nothing collides with it any more.
    #[signal]
    fn died();

    /// The enemy's agent. For settings other than its profile, route and graph, add a `WaryAgent3D` child.
    #[func]
    fn get_agent(&mut self) -> Option<Gd<WaryAgent3D>> {
        self.assemble();
        self.agent.and_then(engine::find)
    }

    /// The enemy's health. For another `max_health` than 100, add a `WaryHealth` child.
    #[func]
    fn get_health(&mut self) -> Option<Gd<WaryHealth>> {
        self.assemble();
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
        let Some(agent) = self.agent.and_then(engine::find::<WaryAgent3D>) else { return Vector2::ZERO };
        let (velocity, ahead) = (vec3(self.base().get_velocity()), member(&agent).read(|actor| actor.pose().heading));
        Vector2::new(velocity.dot(ahead.cross(glam::Vec3::Y)), velocity.dot(ahead))
    }

    #[func]
    fn set_profile(&mut self, profile: Option<Gd<WaryProfile>>) {
        self.profile = profile;
        self.tell_agent("profile", &self.profile.to_variant());
    }

    #[func]
    fn get_patrol_path(&self) -> Option<Gd<WaryPatrolPath3D>> {
        self.route.and_then(engine::find)
    }

    #[func]
    fn set_patrol_path(&mut self, path: Option<Gd<WaryPatrolPath3D>>) {
        self.route = engine::id_of(path);
        self.tell_agent("patrol_path", &self.get_patrol_path().to_variant());
    }

    #[func]
    fn get_waypoint_graph(&self) -> Option<Gd<WaryWaypointGraph3D>> {
        self.graph.and_then(engine::find)
    }

    #[func]
    fn set_waypoint_graph(&mut self, graph: Option<Gd<WaryWaypointGraph3D>>) {
        self.graph = engine::id_of(graph);
        self.tell_agent("waypoint_graph", &self.get_waypoint_graph().to_variant());
    }

    fn tell_agent(&self, property: &str, value: &Variant) {
        self.agent.and_then(engine::find::<Node>).into_iter().for_each(|mut agent| agent.set(property, value));
    }

    fn assemble(&mut self) {
        if self.agent.is_some() || engine::is_editor() {
            return;
        }
        let (id, mut body) = (self.base().instance_id(), self.to_gd().upcast::<Node>());
        let mut supplied = Supplied::default();
        let (agent, health) = {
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
        (self.agent, self.health) = (Some(agent.instance_id()), Some(health.instance_id()));
        for (property, value) in [
            ("profile", self.profile.to_variant()),
            ("patrol_path", self.get_patrol_path().to_variant()),
            ("waypoint_graph", self.get_waypoint_graph().to_variant()),
        ] {
            if value.booleanize() {
                self.tell_agent(property, &value);
            }
        }
        listen::<Self>(&agent, "attack_started", id, |mut this, _| this.bind_mut().life.begin(Act::Attack));
        listen(&agent, "attack_requested", id, Self::attack);
        listen::<Self>(&health, "damaged", id, |mut this, arguments| {
            this.bind_mut().life.begin(Act::Hurt);
            pass_on(this.instance_id(), "damaged", arguments);
        });
        listen::<Self>(&health, "died", id, |mut this, _| {
            this.bind_mut().set_dead(true);
            pass_on(this.instance_id(), "died", &[]);
        });
    }

    fn attack(this: Gd<Self>, arguments: &[&Variant]) {
        let (id, deals_damage) = (
            this.instance_id(),
            this.bind().deals_damage && crate::runtime::is_authority(&this.clone().upcast::<Node>()),
        );
        let target = arguments.first().and_then(|target| target.try_to::<Gd<Node>>().ok()).map(|it| it.instance_id());
        let attack = arguments.get(1).and_then(|attack| attack.try_to::<Gd<WaryAttack3D>>().ok());
        pass_on(id, "attack_requested", arguments);
        // A handler may have changed the attack, or freed anyone.
        let (Some(body), Some(target), Some(attack)) = (engine::find::<Node>(id), target, attack) else { return };
        let Some(health) = health_of(target).filter(|_| deals_damage) else { return };
        let WaryAttack3D { origin, direction, aim_point, damage, is_melee } = *attack.bind();
        let end = vec3(origin + direction * (2.0 * origin.distance_to(aim_point) + 1.0));
        if is_melee || engine::shot_hits(&body, vec3(origin), end, target) {
            WaryHealth::apply_damage(health, damage.into(), Some(body));
        }
    }

    pub(super) fn review_death(&mut self) {
        self.set_dead(self.health.and_then(engine::find::<WaryHealth>).is_some_and(|health| health.bind().is_dead()));
    }

    pub(super) fn show_ways(&mut self, route: Option<InstanceId>, graph: Option<InstanceId>) {
        self.route = route;
        self.graph = graph;
    }

    fn set_dead(&mut self, is_dead: bool) {
        if is_dead != self.life.dead_for.is_some() {
            self.life.dead_for = is_dead.then_some(0.0);
            let layers = if is_dead { 0 } else { self.layers };
            self.layers = self.base().get_collision_layer();
            self.base_mut().set_collision_layer(layers);
        }
        let needs_ticks = self.life.needs_ticks();
        self.base_mut().set_physics_process_internal(needs_ticks);
    }

    fn tick(&mut self) {
        let Some(agent) = self.agent.and_then(engine::find::<WaryAgent3D>) else { return };
        if self.life.dead_for.is_some() {
            self.review_death();
        }
        let (velocity, delta) = (self.get_local_velocity(), self.base().get_physics_process_delta_time());
        self.life.tick(&member(&agent), velocity, delta);
        if self.corpse_time >= 0.0 && self.life.dead_for.is_some_and(|time| time >= self.corpse_time) {
            self.base_mut().queue_free();
        }
    }
}
