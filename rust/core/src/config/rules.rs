//! The tables that hold for a whole game: who is whose enemy, and what each noise and each crime is like.

use serde::{Deserialize, Serialize};

use crate::base::Name;
use crate::save::numbered;

numbered! {
    /// How two factions treat each other.
    Relation {
        /// They look for each other and fight.
        Hostile,
        /// They ignore each other until one hurts the other.
        Neutral,
        /// They share detections and answer each other's calls.
        Friendly,
    }
}

/// One row of the table of noises.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NoiseKind {
    /// How far it carries.
    pub radius: f32,
    /// What it adds to the meter of a listener right beside it.
    pub strength: f32,
    /// Of two noises close in time, the higher is followed.
    pub priority: i32,
    /// A loud noise starts a search; a quiet one only makes a guard suspicious.
    pub loud: bool,
}

/// One row of the table of crimes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CrimeKind {
    /// The level that it raises a witness's meter to.
    pub strength: f32,
    /// Whether civilians panic at it.
    pub violent: bool,
    /// Whether a witness remembers it, and knows the culprit by that disguise from then on.
    pub compromises: bool,
}

/// The kind of crime that damage reports.
pub const ASSAULT: &str = "assault";

/// The game's tables.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rules {
    relations: Vec<(Name, Name, Relation)>,
    noises: Vec<(Name, NoiseKind)>,
    crimes: Vec<(Name, CrimeKind)>,
    /// The share of a noise's radius that a wall or a shut door takes.
    pub wall_loss: f32,
    /// The physics layers that muffle noise.
    pub wall_mask: u32,
}

impl Default for Rules {
    fn default() -> Self {
        let noises = [
            ("gunshot", 30.0, 0.6, 4, true),
            ("run", 12.0, 0.3, 2, false),
            ("suppressed", 8.0, 0.4, 3, false),
            ("walk", 5.0, 0.15, 1, false),
            ("door", 4.0, 0.25, 1, false),
            ("hurt", 6.0, 0.5, 3, true),
        ]
        .map(|(name, radius, strength, priority, loud)| (name.into(), NoiseKind { radius, strength, priority, loud }));
        let crimes = [(ASSAULT, 1.0, true), ("weapon", 0.8, true), ("theft", 0.6, false), ("tampering", 0.4, false)]
            .map(|(name, strength, violent)| (name.into(), CrimeKind { strength, violent, compromises: true }));
        Self { relations: Vec::new(), noises: noises.into(), crimes: crimes.into(), wall_loss: 0.7, wall_mask: 1 }
    }
}

impl Rules {
    /// How two factions treat each other. The order does not matter.
    pub fn relation(&self, a: &str, b: &str) -> Relation {
        match self.relation_row(a, b) {
            Some(row) => self.relations[row].2,
            None if a == b => Relation::Friendly,
            None => Relation::Hostile,
        }
    }

    /// Sets how two factions treat each other, or how one treats its own.
    pub fn set_relation(&mut self, a: &str, b: &str, relation: Relation) {
        match self.relation_row(a, b) {
            Some(row) => self.relations[row].2 = relation,
            None => self.relations.push((a.into(), b.into(), relation)),
        }
    }

    fn relation_row(&self, a: &str, b: &str) -> Option<usize> {
        self.relations.iter().position(|(x, y, _)| (&**x, &**y) == (a, b) || (&**x, &**y) == (b, a))
    }

    /// The kind of noise with this name.
    pub fn noise(&self, name: &str) -> Option<&(Name, NoiseKind)> {
        self.noises.iter().find(|(known, _)| **known == *name)
    }

    /// Every kind of noise.
    pub fn noises(&self) -> &[(Name, NoiseKind)] {
        &self.noises
    }

    /// Adds a kind of noise, or replaces the one with that name.
    pub fn set_noise(&mut self, name: &str, kind: NoiseKind) {
        self.noises.retain(|(known, _)| **known != *name);
        self.noises.push((name.into(), kind));
    }

    /// The kind of crime with this name.
    pub fn crime(&self, name: &str) -> Option<&(Name, CrimeKind)> {
        self.crimes.iter().find(|(known, _)| **known == *name)
    }

    /// Every kind of crime.
    pub fn crimes(&self) -> &[(Name, CrimeKind)] {
        &self.crimes
    }

    /// Adds a kind of crime, or replaces the one with that name.
    pub fn set_crime(&mut self, name: &str, kind: CrimeKind) {
        self.crimes.retain(|(known, _)| **known != *name);
        self.crimes.push((name.into(), kind));
    }
}

crate::save::persist! {
    NoiseKind as NoiseKind { radius, strength, priority, loud }
    CrimeKind as CrimeKind { strength, violent, compromises }
}
