use std::sync::Arc;

use godot::prelude::*;
use wary_core::perception::TargetConfig;
use wary_twin::twin;

#[twin]
use super::zone::WaryZone3D;
use super::{config_warnings, disguises, lifecycle};
use crate::bridge::{TargetHandle, TargetNode};
use crate::engine;
use crate::engine::EngineVector;
#[twin]
use crate::engine::Notification3D;
use crate::support::{Coerced, check};

#[twin]
/// Makes its parent something that guards can see and feel. Add it to the player.
///
/// Wherever Wary passes a target, it is the parent and not this node.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct WaryTarget3D {
    /// The side that the body is on. Left at `player` on an agent's body, it is the agent's faction.
    #[export]
    #[var(get, set)]
    faction: PhantomVar<StringName>,
    /// Multiplies how fast the body is detected. Lower it for crouching or camouflage; at 0 it is never seen.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[var(get, set)]
    visibility: PhantomVar<f32>,
    /// Up to 16 markers« or bone attachments|» that sight tests. With none: the head, chest and feet of the body's collision
    /// shape, or of a standing human if it has none.«| Seen from above, three points round its middle.»
    #[export]
    #[var(set)]
    sample_points: Coerced<Array<NodePath>>,
    /// How many agents may attack the body at once. The rest wait their turn. 0 is any number.
    #[export(range = (0.0, 10.0, 1.0, or_greater))]
    #[var(get, set)]
    attack_tokens: PhantomVar<i64>,
    /// The multiplayer peer whose player this is. At 0, this node's multiplayer authority.
    #[export(range = (0.0, 1.0, 1.0, or_greater, hide_slider))]
    #[var(get, set)]
    peer_id: PhantomVar<i32>,
    /// What the body wears, for zones and witnesses. Empty is its own clothes. Whoever is watching sees it change.
    #[export_group(name = "Disguise")]
    #[export]
    #[var(get, set)]
    disguise: PhantomVar<StringName>,
    /// How odd its conduct looks. Raise it while the player runs, crouches or loiters.
    ///
    /// It is the level that the meters of those within their `scrutiny_range` rise to, though they would leave the disguise alone.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(get, set)]
    suspicion: PhantomVar<f32>,
    /// Where the body's light level comes from: a `Wary.LIGHT_` constant.
    #[export_group(name = "Light")]
    #[export(enum = (Full, Manual, Scene))]
    #[var(get, set)]
    light_mode: PhantomVar<i64>,
    /// The light on the body in `Wary.LIGHT_MANUAL`. It multiplies how fast the body is detected.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(get = get_manual_light_level, set)]
    light_level: PhantomVar<f32>,
    /// Whether the body makes `walk` and `run` noises as it moves. A floor's metadata `wary_footsteps`, a number,
    /// multiplies their radius.
    #[export_group(name = "Footsteps")]
    #[export]
    #[var(get, set)]
    footsteps_enabled: PhantomVar<bool>,
    /// The least speed that makes a `walk` noise. Slower than this is silent.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(get, set)]
    walk_noise_speed: PhantomVar<f32>,
    /// The least speed that makes a `run` noise.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(get, set)]
    run_noise_speed: PhantomVar<f32>,
    #[init(val = TargetHandle::new(base.to_init_gd().instance_id(), Vector3::DIMENSION))]
    pub(super) handle: Arc<TargetHandle>,
    base: Base<Node3D>,
}

#[twin]
#[godot_api]
impl INode3D for WaryTarget3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        config_warnings::of(self)
    }

    fn on_notification(&mut self, what: Notification3D) {
        lifecycle::notify_target(&self.handle, what);
    }
}

#[twin]
#[godot_api]
impl WaryTarget3D {
    /// The status has changed. Both are `Wary.STATUS_` constants.
    #[signal]
    fn status_changed(old_status: i64, new_status: i64);

    /// `disguise` has changed, through a script, a load or the server. It comes at the end of that frame.
    #[signal]
    fn disguise_changed(disguise: StringName);

    /// How things stand for the body: the worst `Wary.STATUS_` constant that applies. It is at most a tenth of a second old.
    #[func]
    fn get_status(&self) -> i64 {
        self.handle.status(|status| status.current()) as i64
    }

    /// The zone that the body was in at the last physics tick, or null. Of several, it is the smallest.
    #[func]
    fn get_zone(&self) -> Option<Gd<WaryZone3D>> {
        self.handle.in_simulation(|simulation, body| simulation.target(body)?.zone()).flatten().and_then(engine::object)
    }

    /// Puts on the `outfit` of a dead or unconscious agent's body. Returns false if that has none left, or is up.
    ///
    /// Whoever finds the body suspects that disguise from then on, and so does the agent if it comes round.
    #[func(gd_self)]
    fn take_disguise(this: Gd<Self>, body: Option<Gd<Node3D>>) -> bool {
        let handle = this.bind().handle.clone();
        disguises::take(&handle, body.map(Gd::upcast))
    }

    /// Has every agent and alarm forget the body and its crimes, as after a respawn or a bribe.
    #[func]
    fn pardon(&self) {
        self.handle.in_simulation(|simulation, body| simulation.pardon(body));
    }

    #[func]
    fn get_disguise(&self) -> StringName {
        StringName::from(&*self.handle.disguise())
    }

    #[func]
    fn set_disguise(&mut self, value: StringName) {
        self.handle.set_disguise(value.to_string().into());
    }

    #[func]
    fn get_suspicion(&self) -> f32 {
        self.handle.read(|config| config.suspicion)
    }

    #[func]
    fn set_suspicion(&mut self, value: f32) {
        self.handle.set(|config| &mut config.suspicion, check::fraction(self.handle.node(), "suspicion", value));
    }

    /// The light on the body as guards see it, from 0 to 1. Drive a light gem with it.
    #[func]
    fn get_light_level(&self) -> f32 {
        self.handle.read(TargetConfig::light)
    }

    /// The guards that are aware of the body: a Dictionary from each one's body to its meter, above 0 and up to 1.
    #[func]
    fn get_observers(&self) -> VarDictionary {
        self.handle.observers()
    }

    #[func]
    fn set_sample_points(&mut self, paths: Coerced<Array<NodePath>>) {
        self.sample_points = paths;
        self.handle.mark_dirty();
    }

    #[func]
    fn get_peer_id(&self) -> i32 {
        self.handle.peer_id()
    }

    #[func]
    fn set_peer_id(&mut self, id: i32) {
        self.handle.set_peer_id(id);
    }

    #[func]
    fn get_faction(&self) -> StringName {
        StringName::from(&*self.handle.read(|config| config.faction.clone()))
    }

    #[func]
    fn set_faction(&mut self, value: StringName) {
        self.handle.set(|config| &mut config.faction, Some(value.to_string().into()));
    }

    #[func]
    fn get_visibility(&self) -> f32 {
        self.handle.read(|config| config.visibility)
    }

    #[func]
    fn set_visibility(&mut self, value: f32) {
        self.handle.set(|config| &mut config.visibility, check::amount(self.handle.node(), "visibility", value));
    }

    #[func]
    fn get_attack_tokens(&self) -> i64 {
        self.handle.read(|config| config.attack_tokens).into()
    }

    #[func]
    fn set_attack_tokens(&mut self, value: i64) {
        let count = check::amount(self.handle.node(), "attack_tokens", value as f32);
        self.handle.set(|config| &mut config.attack_tokens, count.map(|count| count as u32));
    }

    #[func]
    fn get_light_mode(&self) -> i64 {
        self.handle.read(|config| config.light_mode) as i64
    }

    #[func]
    fn set_light_mode(&mut self, value: i64) {
        self.handle
            .set(|config| &mut config.light_mode, check::constant(self.handle.node(), "light_mode", "LIGHT", value));
    }

    #[func]
    fn get_manual_light_level(&self) -> f32 {
        self.handle.read(|config| config.light_level)
    }

    #[func]
    fn set_light_level(&mut self, value: f32) {
        self.handle.set(|config| &mut config.light_level, check::fraction(self.handle.node(), "light_level", value));
    }

    #[func]
    fn get_footsteps_enabled(&self) -> bool {
        self.handle.read(|config| config.footsteps_enabled)
    }

    #[func]
    fn set_footsteps_enabled(&mut self, value: bool) {
        self.handle.set(|config| &mut config.footsteps_enabled, Some(value));
    }

    #[func]
    fn get_walk_noise_speed(&self) -> f32 {
        self.handle.read(|config| config.walk_noise_speed)
    }

    #[func]
    fn set_walk_noise_speed(&mut self, value: f32) {
        self.handle
            .set(|config| &mut config.walk_noise_speed, check::amount(self.handle.node(), "walk_noise_speed", value));
    }

    #[func]
    fn get_run_noise_speed(&self) -> f32 {
        self.handle.read(|config| config.run_noise_speed)
    }

    #[func]
    fn set_run_noise_speed(&mut self, value: f32) {
        self.handle
            .set(|config| &mut config.run_noise_speed, check::amount(self.handle.node(), "run_noise_speed", value));
    }
}

#[twin]
#[godot_dyn]
impl TargetNode for WaryTarget3D {
    fn handle(&self) -> Arc<TargetHandle> {
        self.handle.clone()
    }
}
