//! The agent node's methods for what its body does: moves, paths and links, attacks and knock-outs.

use godot::prelude::*;
use wary_core::agent::Agent;
use wary_twin::twin;

#[twin]
use super::WaryAgent3D;
use crate::engine::{direction, id_of, vec3, vector};
#[twin]
use crate::nodes::WaryWaypoint3D;
use crate::nodes::{commands, injuries, link_of, reachability};
use crate::{engine, signals};

#[twin]
#[godot_api(secondary)]
impl WaryAgent3D {
    /// Keeps the body facing a place, even as it walks, until `clear_focal_point()`.
    #[func(gd_self)]
    fn set_focal_point(this: Gd<Self>, location: Vector3) {
        commands::command_at(&link_of(&this), "set_focal_point()'s location", vec3(location), |agent, point| {
            agent.set_focal_point(Some(point))
        });
    }

    /// Lets the body face as its behaviour wants again.
    #[func(gd_self)]
    fn clear_focal_point(this: Gd<Self>) {
        signals::command(&link_of(&this), |agent| agent.set_focal_point(None));
    }

    /// Walks to a place at the current state's speed, in place of the behaviour's own moves, until `move_finished`.
    ///
    /// Giving the same order again while it is under way changes nothing, and giving another cancels this one.
    #[func(gd_self)]
    fn move_to(this: Gd<Self>, location: Vector3) {
        commands::move_to(&link_of(&this), vec3(location));
    }

    /// As `move_to()`, but follows a node, seen or not, until it is within arm's length.
    ///
    /// If the node has a method `_reached_by(body) -> bool`, that is asked in each tick, and the move arrives when it says so.
    #[func(gd_self)]
    fn move_toward_node(this: Gd<Self>, node: Option<Gd<Node3D>>) {
        commands::move_toward_node(&link_of(&this), id_of(node));
    }

    /// Keeps near `node` at its pace, `distance` metres behind, until `stop()` or another order. At 0, that is the profile's `follow_distance`.
    ///
    /// The agent steps out of its leader's way, fights its leader's enemies, and comes back. Several followers keep a formation.
    /// The order ends with `move_finished`, as `Wary.MOVE_CANCELLED`, and so it does if the leader is freed or the agent dies.
    #[func(gd_self)]
    fn follow(this: Gd<Self>, node: Option<Gd<Node3D>>, #[opt(default = 0.0)] distance: f32) {
        commands::follow(&link_of(&this), id_of(node), distance);
    }

    /// Cancels the move or the `follow()` that a script ordered, or else the behaviour's current move. The behaviour then goes on.
    #[func(gd_self)]
    fn stop(this: Gd<Self>) {
        signals::command(&link_of(&this), Agent::stop);
    }

    /// Adds `velocity`«| in pixels a second» to the body's, whatever its mass, as for a blast or a shove. A corpse is thrown too.
    ///
    /// The agent cannot steer until the body has landed and slowed down, and then it carries on.
    #[func(gd_self)]
    fn apply_impulse(this: Gd<Self>, velocity: Vector3) {
        commands::apply_impulse(&link_of(&this), vec3(velocity));
    }

    /// Keeps the agent from steering, turning and attacking for `seconds`, and cuts short any attack. It still sees and hears.
    ///
    /// Its move goes on afterwards. A shorter stun does not end a longer one.
    #[func(gd_self)]
    fn stun(this: Gd<Self>, seconds: f32) {
        commands::stun(&link_of(&this), seconds);
    }

    /// Whether a `stun()` has yet to wear off.
    #[func]
    fn is_stunned(&self) -> bool {
        self.link.read(Agent::activity).is_stunned
    }

    /// Finds the waypoints from the agent's anchor toward a place, for `get_route()`. Returns whether the place can be reached.
    ///
    /// It does not move the body. The route ends as near as it can, and may be empty if the way is straight.
    #[func(gd_self)]
    fn find_path_toward(mut this: Gd<Self>, location: Vector3) -> bool {
        let (route, is_complete) = reachability::find_path_toward(&link_of(&this), vec3(location));
        this.bind_mut().route = route;
        is_complete
    }

    /// The waypoints that the last `find_path_toward()` found, in order.
    #[func]
    fn get_route(&self) -> Array<Gd<WaryWaypoint3D>> {
        self.route.iter().copied().filter_map(engine::find).collect()
    }

    /// The nearest waypoint of `waypoint_graph` that the body can go straight to, or null.
    #[func(gd_self)]
    fn get_anchor(this: Gd<Self>) -> Option<Gd<WaryWaypoint3D>> {
        reachability::anchor(&link_of(&this)).and_then(engine::object)
    }

    /// Whether the body has the room, and unless it flies the ground, to go straight to a place. It needs no graph.
    #[func(gd_self)]
    fn is_directly_reachable(this: Gd<Self>, location: Vector3) -> bool {
        reachability::is_directly_reachable(&link_of(&this), vec3(location))
    }

    /// `Wary.LINK_JUMP`, `Wary.LINK_DROP` or `Wary.LINK_FORCED` while the body is on such a link of its graph, or else 0.
    ///
    /// It is `Wary.LINK_WALK` during a step on or off a moving platform.
    #[func]
    fn get_link_kind(&self) -> i64 {
        self.link.read(Agent::activity).link_kind.map_or(0, |kind| kind as i64)
    }

    /// Leaves the body to the game until `resume_link()`, to open a door or play a jump. Call it from `link_reached`.
    #[func]
    fn hold_at_link(&self) {
        commands::hold_at_link(&self.link);
    }

    /// Takes the body back, and crosses whatever is left of the link from where the body then is.
    #[func]
    fn resume_link(&self) {
        self.link.handle().edit(|agent| agent.hold_at_link(false));
    }

    /// Backs out of the link that the agent is on, or is in the queue for, and looks for another way. With none, the
    /// move ends as `Wary.MOVE_UNREACHABLE`. Returns false if there is no link, or the body is in the air or under way on a lift.
    #[func]
    fn cancel_link(&self) -> bool {
        self.link.handle().edit(Agent::cancel_link)
    }

    /// The velocity that the agent wants in this physics tick. Apply it yourself in `Wary.MOVEMENT_MANUAL`.
    #[func]
    fn get_desired_velocity(&self) -> Vector3 {
        vector(self.link.read(|agent| agent.locomotion().desired_velocity()))
    }

    /// The level unit vector that the agent wants to face along. With no wish, the body's heading.
    #[func]
    fn get_desired_facing(&self) -> Vector3 {
        direction(self.link.read(|agent| agent.locomotion().desired_facing().unwrap_or(agent.pose().heading)))
    }

    /// Whether an attack is under way, from `attack_started` to `attack_finished`.
    #[func]
    fn is_attacking(&self) -> bool {
        self.link.read(Agent::activity).is_attacking
    }

    /// Whether a `WaryHeal` task is running.
    #[func]
    fn is_healing(&self) -> bool {
        self.link.read(Agent::activity).is_healing
    }

    /// Cuts short the attack that is under way, as for a parry or a stagger. If its blow has not fallen, it never does.
    #[func(gd_self)]
    fn cancel_attack(this: Gd<Self>) {
        signals::command(&link_of(&this), |agent| agent.combat_mut().cancel_attack());
    }

    /// Whether the agent is crouching behind cover, or cowering. Its collision shapes are lowered to the profile's `crouch_height` meanwhile.
    #[func]
    fn is_crouching(&self) -> bool {
        self.link.read(Agent::activity).is_crouching
    }

    /// Whether a `WaryReload` task is reloading.
    #[func]
    fn is_reloading(&self) -> bool {
        self.link.read(Agent::activity).is_reloading
    }

    /// Leaves the agent unconscious for `seconds`, which may be `INF`, or until a friend finds it. It then searches where it lies.
    ///
    /// Its body is evidence meanwhile, and may be carried as the child of another character. It does not wake until it is put down.
    #[func(gd_self)]
    fn knock_out(this: Gd<Self>, seconds: f32) {
        injuries::knock_out(&link_of(&this), seconds);
    }

    /// Ends a `knock_out()` now, or as soon as the agent is neither carried nor inactive.
    #[func(gd_self)]
    fn wake_up(this: Gd<Self>) {
        signals::command(&link_of(&this), Agent::wake_up);
    }

    /// Whether the agent has been knocked out, and has yet to wake.
    #[func]
    fn is_unconscious(&self) -> bool {
        self.link.read(Agent::is_unconscious)
    }

    /// Whether its routine has it asleep. Anything that makes it suspicious wakes it.
    #[func]
    fn is_asleep(&self) -> bool {
        self.link.read(Agent::activity).is_asleep
    }

    /// Whether it is a civilian who is running or cowering from violence.
    #[func]
    fn is_panicking(&self) -> bool {
        self.link.read(Agent::activity).is_panicking
    }

    /// Whether a target has taken its profile's `outfit`, with `take_disguise()`.
    #[func]
    fn is_stripped(&self) -> bool {
        self.link.read(Agent::activity).is_stripped
    }

    /// The smart object, hiding place or alarm that it is using or on its way to, or null. It is null on a proxy.
    #[func]
    fn get_smart_object(&self) -> Option<Gd<Node3D>> {
        self.link.read(|agent| agent.interaction().object()).and_then(crate::engine::object)
    }
}
