//! The edited scene as the game starts with it. Only the physics server is told, and only while this lasts.

use std::collections::HashSet;

use godot::prelude::*;
use wary_core::base::ObjectId;
use wary_core::nav::passages::Passage;
use wary_core::perception::{DEFAULT_FACTION, Volume, Volumes};
use wary_core::sim::Simulation;

use crate::bridge::{DoorTravel, Prop, PropNode};
use crate::engine::{Lights, PosedColliders, WorldRef};
use crate::{bridge, engine};

struct PosedDoor {
    passage: Passage,
    body: Gd<Node>,
    /// None if an animation or the game moves it. It is then nowhere while it is open.
    travel: Option<DoorTravel>,
    colliders: PosedColliders,
    position: f32,
}

pub(super) struct Scenery {
    world: WorldRef,
    /// The viewport that holds the scene.
    root: Gd<Node>,
    /// The guards' bodies, which never block sight, and the players', which will not stay where they start.
    transparent: HashSet<InstanceId>,
    player: Option<InstanceId>,
    volumes: Vec<(ObjectId, Volume)>,
    doors: Vec<PosedDoor>,
    door_moves: u32,
    lights: Option<Lights>,
}

impl Scenery {
    /// Of the scene that a node is in.
    pub fn new(node: &Gd<Node>, world: &WorldRef) -> Option<Self> {
        let root: Gd<Node> = node.get_viewport()?.upcast();
        world.flush_tiles(&root);
        engine::sync_kinematic_bodies(&root, world.dimension());
        let find = |class| world.find_nodes(&root, class);
        let is_player = |target: &Gd<Node>| target.get("faction").to_string() == DEFAULT_FACTION;
        let parents = |nodes: Vec<Gd<Node>>| nodes.into_iter().filter_map(|node| node.get_parent());
        let guards: Vec<_> = parents(find("WaryAgent")).chain(find("WaryEnemy")).collect();
        let players = parents(find("WaryTarget").into_iter().filter(is_player).collect());
        let players: Vec<_> = players.filter(|body| !guards.contains(body)).collect();
        // A node that was put straight under the level must not make all its walls transparent.
        let bodies =
            guards.iter().chain(&players).filter(|body| body.get_owner().is_some() || engine::is_physics_body(body));
        let mut scenery = Self {
            world: world.clone(),
            root: root.clone(),
            transparent: bodies.map(Gd::instance_id).collect(),
            player: players.iter().find(|body| body.get_owner().is_some()).map(Gd::instance_id),
            volumes: Vec::new(),
            doors: Vec::new(),
            door_moves: 0,
            lights: None,
        };
        for node in find("WaryVolume").into_iter().chain(find("WaryDoor")) {
            scenery.add_prop(&node);
        }
        Some(scenery)
    }

    fn add_prop(&mut self, node: &Gd<Node>) -> Option<()> {
        let id = engine::object_id(node.instance_id());
        let prop = bridge::with_trait::<dyn PropNode>(node)?.dyn_bind().as_placed()?;
        match prop {
            Prop::Volume(volume) => self.volumes.push((id, volume)),
            Prop::Door(passage, travel) => {
                let (body, position) = (node.get_parent()?, passage.state.position);
                let colliders = PosedColliders::of(&body, self.world.dimension());
                self.doors.push(PosedDoor { passage: *passage, body, travel, colliders, position: 0.0 });
                self.move_door(id, position);
            }
        }
        Some(())
    }

    pub fn add_to(&self, simulation: &mut Simulation) {
        for &(id, volume) in &self.volumes {
            simulation.set_volume(id, Some(volume));
        }
        for door in &self.doors {
            simulation.set_passage(door.passage.id, Some(door.passage.clone()));
        }
    }

    pub fn world(&self) -> &WorldRef {
        &self.world
    }

    pub fn transparent_bodies(&self) -> &HashSet<InstanceId> {
        &self.transparent
    }

    /// The first player's body. A lamp lights a place if it would light that body there.
    pub fn player(&self) -> Option<InstanceId> {
        self.player
    }

    pub fn volumes(&self) -> Volumes {
        let mut volumes = Volumes::default();
        for &(id, volume) in &self.volumes {
            volumes.set(id, Some(volume));
        }
        volumes
    }

    /// Counts the changes to what can be seen from where.
    pub fn door_moves(&self) -> u32 {
        self.door_moves
    }

    /// Puts a door's colliders and occluders at a position of its `PassageState`.
    pub fn move_door(&mut self, id: ObjectId, position: f32) {
        let Some(door) = self.doors.iter_mut().find(|door| door.passage.id == id && door.position != position) else {
            return;
        };
        door.position = position;
        door.colliders.displace(door.displacement());
        if let Some(lights) = &mut self.lights {
            lights.displace(&door.body, door.displacement());
        }
        self.door_moves += 1;
    }

    /// The scene's lamps, which are read when they are first asked for.
    pub fn lights(&mut self) -> &mut Lights {
        self.lights.get_or_insert_with(|| {
            let mut lights = Lights::of_edited_scene(&self.root, &self.world);
            for door in &self.doors {
                lights.displace(&door.body, door.displacement());
            }
            lights
        })
    }
}

impl PosedDoor {
    fn displacement(&self) -> Option<glam::Affine3A> {
        let closed = (self.position.abs() < 0.5).then_some(glam::Affine3A::IDENTITY);
        self.travel.map(|travel| travel.at(self.position)).or(closed)
    }
}
