//! The methods of the `Wary` singleton.

use godot::global::Error;
use godot::prelude::*;
use wary_core::config::{CrimeKind, NoiseKind};
use wary_twin::twin;

use super::{Wary, saves};
use crate::engine::{EngineVector, vec3, vector};
use crate::support::{check, report, settings};
use crate::{bridge, save};

#[godot_api(secondary)]
impl Wary {
    /// Adds a kind of noise, or changes one, for the rest of the game.
    ///
    /// `strength` is what it adds to the meter of a listener beside it. Of two noises within a second, the one of
    /// higher `priority` is followed. A `loud` noise starts a search, and a quiet one makes a guard suspicious.
    #[func]
    fn set_noise_kind(&self, kind: StringName, radius: f32, strength: f32, priority: i32, loud: bool) {
        let radius = check::amount(self.id(), "set_noise_kind()'s radius", radius);
        let strength = check::amount(self.id(), "set_noise_kind()'s strength", strength);
        if let (Some(radius), Some(strength)) = (radius, strength) {
            settings::edit_rules(|rules| {
                rules.set_noise(&kind.to_string(), NoiseKind { radius, strength, priority, loud })
            });
        }
    }

    /// Shows a crime to every agent that can see `target`, a body with a target node. They take it in at the next physics tick.
    ///
    /// `kind` is a row of the project setting `wary/crime/kinds`: `assault`, `weapon`, `theft`, `tampering` or one of your own.
    /// A witness knows the target by the disguise that it wears at this call. Damage reports an `assault` by itself.
    #[func]
    fn report_crime(&self, target: Option<Gd<Node>>, kind: StringName) {
        bridge::report_crime(self.id(), target, &kind.to_string());
    }

    /// Adds a kind of crime, or changes one, for the rest of the game.
    ///
    /// A witness's meter rises to `strength`, from 0 to 1. Civilians panic at one that is `violent`. One that
    /// `compromises` is remembered and passed on, and any other only draws attention.
    #[func]
    fn set_crime_kind(&self, kind: StringName, strength: f32, violent: bool, compromises: bool) {
        if let Some(strength) = check::fraction(self.id(), "set_crime_kind()'s strength", strength) {
            settings::edit_rules(|rules| {
                rules.set_crime(&kind.to_string(), CrimeKind { strength, violent, compromises })
            });
        }
    }

    /// Sets how two factions treat each other, both ways, to a `RELATION_` constant.
    #[func]
    fn set_relation(&self, a: StringName, b: StringName, relation: i64) {
        if let Some(relation) = check::constant(self.id(), "set_relation()'s relation", "RELATION", relation) {
            settings::edit_rules(|rules| rules.set_relation(&a.to_string(), &b.to_string(), relation));
        }
    }

    /// How two factions treat each other. Unless set, a faction is friendly to itself and hostile to all others.
    #[func]
    fn get_relation(&self, a: StringName, b: StringName) -> i64 {
        settings::rules().relation(&a.to_string(), &b.to_string()) as i64
    }

    /// Everything about the agents and components under `root`, down to the running nodes of their trees. Empty if no save can be made.
    #[func]
    fn save_state(&self, root: Option<Gd<Node>>) -> PackedByteArray {
        self.in_tree("save_state()'s root", root)
            .and_then(|root| saves::save_state(&root, "save_state()").ok())
            .unwrap_or_default()
            .into()
    }

    /// Has the agents under `root` carry on from what `save_state()` gave. A save that is refused changes nothing.
    ///
    /// The errors are `ERR_FILE_CORRUPT`, `ERR_FILE_UNRECOGNIZED`, `ERR_OUT_OF_MEMORY` for one over 64 MiB,
    /// `ERR_UNAVAILABLE` for one from a newer Wary, `ERR_DOES_NOT_EXIST` if none of its agents is under `root`, and
    /// `ERR_CANT_RESOLVE` if spawned enemies cannot be told apart. From one of Wary's signals or tasks, it takes effect in the next tick.
    #[func]
    fn load_state(&self, root: Option<Gd<Node>>, bytes: PackedByteArray) -> Error {
        self.in_tree("load_state()'s root", root)
            .map_or(Error::ERR_INVALID_PARAMETER, |root| saves::load_state(&root, bytes.as_slice(), "load_state()"))
    }

    /// Writes what `save_state()` gives to a file. It writes `path + ".tmp"` and renames that, so a failure keeps the old save.
    #[func]
    fn save_to_file(&self, root: Option<Gd<Node>>, path: GString) -> Error {
        self.in_tree("save_to_file()'s root", root)
            .map_or(Error::ERR_INVALID_PARAMETER, |root| saves::save_to_file(&root, &path))
    }

    /// As `load_state()`, from a file that `save_to_file()` wrote. With no such file it returns `ERR_FILE_NOT_FOUND`, and prints nothing.
    #[func]
    fn load_from_file(&self, root: Option<Gd<Node>>, path: GString) -> Error {
        self.in_tree("load_from_file()'s root", root)
            .map_or(Error::ERR_INVALID_PARAMETER, |root| saves::load_from_file(&root, &path))
    }

    /// The error that `load_state()` would give for a save's size, version or checksum, or `OK`. It prints nothing.
    #[func]
    fn check_save(&self, bytes: PackedByteArray) -> Error {
        save::check_save(bytes.as_slice())
    }

    fn in_tree(&self, what: &str, node: Option<Gd<Node>>) -> Option<Gd<Node>> {
        let node = node.filter(|node| node.is_instance_valid() && node.is_inside_tree());
        if node.is_none() {
            report::error(
                self.id(),
                &format!("{what} is null, freed or outside the scene tree. Give a node that is in the scene."),
            );
        }
        node
    }

    fn id(&self) -> InstanceId {
        self.base().instance_id()
    }
}

#[twin]
#[godot_api(secondary)]
impl Wary {
    /// Makes a noise at a global position, which agents hear in the next physics tick.
    ///
    /// `kind` is a row of the project setting `wary/noise/kinds`, and `loudness` multiplies its radius. `source` is
    /// who made it: agents ignore their friends' quiet noises, and only those in its world hear it. With a null
    /// source, the noise is in the main viewport's world.
    #[func]
    fn report_noise_3d(
        &self,
        source: Option<Gd<Node>>,
        position: Vector3,
        kind: StringName,
        #[opt(default = 1.0)] loudness: f32,
    ) {
        bridge::report_noise(self.id(), Vector3::DIMENSION, source, vec3(position), &kind.to_string(), loudness);
    }

    /// The corners of the path that an agent in `node`'s world would take, as near to `to` as it can get.
    ///
    /// In a world that has agents it is found on Wary's copy of the navigation mesh, and otherwise by the much slower
    /// `NavigationServer3D`. It is empty until the mesh is ready.
    #[func]
    fn find_path_3d(
        &self,
        node: Option<Gd<Node>>,
        from: Vector3,
        to: Vector3,
        #[opt(default = 1)] navigation_layers: u32,
    ) -> PackedVector3Array {
        let Some(node) = self.in_tree("find_path_3d()'s node", node) else { return PackedVector3Array::new() };
        let ends = check::point(self.id(), "find_path_3d()'s from", vec3(from)).zip(check::point(
            self.id(),
            "find_path_3d()'s to",
            vec3(to),
        ));
        let corners = ends
            .map(|(from, to)| bridge::find_path(&node, Vector3::DIMENSION, from, to, navigation_layers))
            .unwrap_or_default();
        corners.iter().map(|corner| vector::<Vector3>(corner.position)).collect()
    }
}
