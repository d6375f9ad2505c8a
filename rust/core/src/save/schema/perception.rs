//! Senses, awareness and memory.

use super::*;

records! {
    /// The state of an agent's senses.
    Perception {
        1 eye: Eye,
        /// The targets that the last look cast rays at.
        2 sightings: Vec<(Object, Sighting)>,
        3 looked_at: f64,
        4 next_look: f64,
        /// Whether `next_look` has been put off because nobody is near.
        5 is_sleeping: bool,
        /// Where the eye was at the last look.
        6 looked_from: Vector,
        /// Stimuli on their way, and when each arrives.
        7 inbox: Vec<(f64, Stimulus)>,
    }

    /// Where an agent looks from.
    Eye {
        /// In the world.
        1 position: Vector,
        /// The unit vector that it looks along.
        2 forward: Vector,
        /// The unit vector toward the top of its view.
        3 up: Vector,
    }

    /// The result of the last look at a target.
    Sighting {
        /// Why it is or is not seen.
        1 reason: u8,
        /// Something that blocked a ray.
        2 blocker: Option<Object>,
        /// From the eye to the middle of the target.
        3 distance: f32,
        /// The share of the sample points that are seen.
        4 exposure: f32,
        /// The light on the target.
        5 light: f32,
        /// The target's own visibility.
        6 visibility: f32,
        /// 1 in the inner cone, and the peripheral factor outside it.
        7 angle_factor: f32,
        /// From 1 at the eye to a quarter at the edge of sight.
        8 distance_factor: f32,
        /// The share of sight that gets through the volumes in the way.
        9 clarity: f32,
        /// Above 1 after a fight.
        10 wariness: f32,
        /// What the meter gains each second.
        11 rate: f32,
        /// The middle of the points that are seen.
        12 seen_at: Vector,
        /// A bit for each sample point inside the cone.
        13 in_view: u16,
        /// A bit for each sample point that is seen.
        14 seen: u16,
        /// Counts the looks in a row that have cast rays at the target.
        15 looks: u8,
        /// Below 1 in a calm crowd.
        16 crowd_factor: f32 = 1.0,
    }

    /// Something that a sense has picked up.
    Stimulus {
        /// How it was noticed.
        1 sense: u8,
        /// Whom it is about, if that is known.
        2 source: Option<Object>,
        /// Where it seemed to be.
        3 position: Vector,
        /// How it seemed to move.
        4 velocity: Vector,
        /// What it adds to the meter; for damage, the amount.
        5 strength: f32,
        /// For hearing, the kind of noise.
        6 noise: Option<(String, NoiseKind)>,
        /// For a noise that came round a corner, that corner.
        7 opening: Option<Vector>,
    }

    /// A sound that has yet to be heard.
    Noise {
        /// Who made it.
        1 source: Option<Object>,
        /// Where it was made.
        2 position: Vector,
        /// Its row in the table.
        3 kind: (String, NoiseKind),
        /// Multiplies the kind's radius.
        4 loudness: f32,
    }

    /// The kind of a noise, as it was when the noise was made.
    NoiseKind {
        /// How far it carries.
        1 radius: f32,
        /// What it adds to the meter of a listener right beside it.
        2 strength: f32,
        /// Of two noises close in time, the higher is followed.
        3 priority: i32,
        /// A loud noise starts a search; a quiet one only makes a guard suspicious.
        4 loud: bool,
    }

    /// A target's measured velocity.
    TargetMotion {
        1 position: Vector,
        2 velocity: Vector,
        3 start: Vector,
        4 time: f32,
    }

    /// An awareness meter for each target, and one with no known cause.
    Alert {
        1 unease: Meter,
        2 targets: Vec<(Object, Meter)>,
        3 stage: u8,
        4 updated_at: f64,
        5 fought_at: Option<f64>,
    }

    /// An awareness level from 0 to 1.
    Meter {
        1 level: f32,
        2 raised_at: f64,
    }

    /// Last known locations, attackers, and places to check.
    Memory {
        1 targets: Vec<LastKnown>,
        2 threats: Vec<Threat>,
        3 points: Vec<(Vector, f64)>,
    }

    /// Where a target was last known to be.
    LastKnown {
        /// Whom it is about.
        1 target: Object,
        /// Where the target was.
        2 position: Vector,
        /// How it was moving.
        3 velocity: Vector,
        4 noted_at: f64,
        5 in_sight_until: f64,
    }

    /// The damage that one attacker has dealt.
    Threat {
        1 attacker: Object,
        2 damage: f32,
        3 hurt_at: f64,
    }
}
