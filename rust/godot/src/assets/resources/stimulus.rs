use godot::prelude::*;
use wary_core::perception::Stimulus;
use wary_twin::twin;

use crate::engine::{
    Dimension, vec3, vector, {self},
};
use crate::support::{check, report, settings};

#[twin]
/// One thing noticed: what `WaryPerception3D` emits, and `WaryAgent3D.update_perception()` takes.
#[derive(GodotClass)]
#[class(init)]
pub struct WaryStimulus3D {
    /// How it was noticed: a `Wary.SENSE_` constant.
    #[var]
    sense: i64,
    /// The body that it is about, or null if that is unknown or freed.
    #[var(get, set)]
    source: PhantomVar<Option<Gd<Node>>>,
    /// The global position where it seemed to be.
    #[var]
    position: Vector3,
    /// What it adds to the meter. For damage, the amount.
    #[var]
    strength: f32,
    /// For hearing, the kind of noise. With none, it is a quiet noise.
    #[var]
    kind: StringName,
    /// For a noise that came round a corner or through a doorway, that place. Otherwise `Vector3.INF`.
    #[var]
    #[init(val = Vector3::INF)]
    opening: Vector3,
    source_id: Option<InstanceId>,
}

#[twin]
#[godot_api]
impl WaryStimulus3D {
    #[func]
    fn get_source(&self) -> Option<Gd<Node>> {
        self.source_id.and_then(engine::find)
    }

    #[func]
    fn set_source(&mut self, source: Option<Gd<Node>>) {
        self.source_id = engine::id_of(source);
    }

    fn from_core(stimulus: &Stimulus) -> Gd<Self> {
        Gd::from_object(Self {
            sense: stimulus.sense as i64,
            source: PhantomVar::default(),
            position: vector(stimulus.position),
            strength: stimulus.strength,
            opening: stimulus.opening.map_or(Vector3::INF, vector),
            kind: stimulus.noise.as_ref().map(|(name, _)| StringName::from(&**name)).unwrap_or_default(),
            source_id: stimulus.source.and_then(|id| InstanceId::try_from_i64(id.0)),
        })
    }

    /// None, with a message about `receiver`, if a field cannot be used.
    pub fn to_core(&self, receiver: InstanceId) -> Option<Stimulus> {
        let noise = settings::rules().noise(&self.kind.to_string()).cloned();
        if noise.is_none() && !self.kind.is_empty() {
            let problem = format!(
                "a stimulus's kind is \"{}\", so it is ignored. Use a kind in the project setting wary/noise/kinds, or none.",
                self.kind
            );
            report::error(receiver, &problem);
            return None;
        }
        Some(Stimulus {
            sense: check::constant(receiver, "a stimulus's sense", "SENSE", self.sense)?,
            source: engine::id_of(self.get_source()).map(engine::object_id),
            position: check::point(receiver, "a stimulus's position", vec3(self.position))?,
            strength: check::amount(receiver, "a stimulus's strength", self.strength)?,
            noise,
            opening: Some(vec3(self.opening)).filter(|&opening| check::is_usable(opening)),
            ..Stimulus::default()
        })
    }
}

/// A stimulus of either dimension.
pub fn new_stimulus(dimension: Dimension, stimulus: &Stimulus) -> Variant {
    match dimension {
        Dimension::Three => WaryStimulus3D::from_core(stimulus).to_variant(),
        Dimension::Two => WaryStimulus2D::from_core(stimulus).to_variant(),
    }
}
