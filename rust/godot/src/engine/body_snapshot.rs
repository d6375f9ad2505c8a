//! A body's transform and velocity, for a save.

use glam::Vec3;
use godot::prelude::*;
use wary_core::save::schema::{
    Vector, {self},
};

use super::{Character, Momentum, Rigid, Spatial, vec3, vector};
use crate::support::check;

/// The columns of a global transform, as the core has them.
type Columns = [Vec3; 4];

#[derive(Clone, Copy)]
pub struct BodySnapshot {
    body: Columns,
    /// The agent node's transform, if that has turned in place of the body.
    swivel: Option<Columns>,
    velocity: Vec3,
    /// Only for a body that is falling or being thrown.
    momentum: Option<Momentum>,
}

fn columns(Transform3D { basis, origin }: Transform3D) -> Columns {
    [basis.col_a(), basis.col_b(), basis.col_c(), origin].map(vec3)
}

fn transform(columns: Columns) -> Transform3D {
    let [a, b, c, origin] = columns.map(vector);
    Transform3D::from_cols(a, b, c, origin)
}

impl BodySnapshot {
    pub fn read(body: InstanceId, agent: InstanceId, momentum: Option<Momentum>) -> Option<Self> {
        let body = Spatial::find(body)?;
        let agent = Spatial::find(agent);
        let swivel =
            agent.filter(|agent| agent.local_transform().basis != Basis::IDENTITY).and_then(|agent| agent.transform());
        let velocity = Character::new(body.node()).and_then(|body| body.velocity());
        let velocity = velocity.or_else(|| Rigid::new(body.node()).map(|body| body.velocity())).unwrap_or_default();
        Some(Self { body: columns(body.transform()?), swivel: swivel.map(columns), velocity, momentum })
            .filter(Self::is_valid)
    }

    /// For a body that is at rest with this transform.
    pub fn standing(transform: Transform3D) -> Self {
        Self { body: columns(transform), swivel: None, velocity: Vec3::ZERO, momentum: None }
    }

    pub fn to_saved(self) -> schema::Body {
        let save = |vector: Vec3| Vector(vector.into());
        schema::Body {
            transform: self.body.map(save),
            swivel: self.swivel.map(|swivel| swivel.map(save)),
            velocity: save(self.velocity),
            momentum: self.momentum.map(Momentum::to_saved),
        }
    }

    pub fn from_saved(saved: &schema::Body) -> Self {
        let load = |vector: Vector| Vec3::from(vector.0);
        Self {
            body: saved.transform.map(load),
            swivel: saved.swivel.map(|swivel| swivel.map(load)),
            velocity: load(saved.velocity),
            momentum: saved.momentum.as_ref().map(Momentum::from_saved),
        }
    }

    /// To within a centimetre, and about half a degree.
    pub fn has_transform(&self, transform: Transform3D) -> bool {
        self.body.into_iter().zip(columns(transform)).all(|(a, b)| a.abs_diff_eq(b, 0.01))
    }

    /// A copy with each axis scaled by a factor, unless the result would be invalid.
    pub fn scaled(self, factors: Vec3) -> Self {
        let scale = |[a, b, c, origin]: Columns| [a * factors.x, b * factors.y, c * factors.z, origin];
        let scaled = Self { body: scale(self.body), swivel: self.swivel.map(scale), ..self };
        if scaled.is_valid() { scaled } else { self }
    }

    pub fn is_valid(&self) -> bool {
        let is_frame = |columns: Columns| {
            columns.into_iter().all(check::is_usable) && transform(columns).basis.determinant().abs() > 1e-12
        };
        is_frame(self.body)
            && self.swivel.is_none_or(is_frame)
            && check::is_usable(self.velocity)
            && check::is_usable(self.momentum().velocity)
    }

    /// What the body's motor starts from.
    pub fn momentum(&self) -> Momentum {
        self.momentum.unwrap_or(Momentum::steady(self.velocity))
    }

    /// It may run the game's code.
    pub fn write(self, body: InstanceId, agent: InstanceId) {
        let Some(body) = Spatial::find(body) else { return };
        if let Some(character) = Character::new(body.node()) {
            character.set_velocity(self.velocity);
        } else if let Some(mut rigid) = Rigid::new(body.node()) {
            rigid.set_velocity(self.velocity);
        }
        body.set_transform(transform(self.body));
        if let Some((agent, own)) =
            Spatial::find(agent).and_then(|agent| Some((agent.transform()?, agent))).map(|(own, agent)| (agent, own))
        {
            match self.swivel {
                Some(swivel) => agent.set_transform(transform(swivel)),
                None if agent.local_transform().basis == Basis::IDENTITY => {}
                None => agent.set_transform(Transform3D { basis: transform(self.body).basis, ..own }),
            }
        }
        body.reset_interpolation();
    }
}
