//! Adjusts the eye that the body gives: lower in a crouch, and tilted toward what the agent attends to.

use glam::Vec3;

use super::Agent;
use crate::perception::Eye;

/// A place is the origin of a body, which reaches about this far below and above it.
const BODY_SPAN: [f32; 2] = [0.0, 1.8];
/// Something this near on the level is looked at whichever way the body faces.
const OVERHEAD: f32 = 1.0;

#[inline]
pub(super) fn adjust(agent: &Agent, eye: Eye) -> Eye {
    if agent.state().is_calm() && !agent.posture.is_crouching() { eye } else { lower_and_tilt(agent, eye) }
}

fn lower_and_tilt(agent: &Agent, mut eye: Eye) -> Eye {
    let (shape, up) = (&agent.config.shape, agent.config.shape.up());
    if let Some(height) = super::posture::crouch_height(agent).filter(|_| agent.posture.is_crouching()) {
        let excess = (eye.position - agent.feet()).dot(up) - 0.9 * height;
        eye.position -= up * excess.max(0.0);
    }

    // The game aims a body that cannot move, and a view from above has no up.
    let place = agent.targeting.target_location().or(agent.targeting.look_location());
    let Some(place) = place.filter(|_| shape.height > 0.0 && agent.can_move() && !agent.state().is_calm()) else {
        return eye;
    };
    let offset = place - eye.position;
    let (rise, level) = (offset.dot(up), offset.reject_from_normalized(up));
    let Some(ahead) = eye.forward.reject_from_normalized(up).try_normalize() else { return eye };
    let is_at_eye_level = (rise + BODY_SPAN[0]..=rise + BODY_SPAN[1]).contains(&0.0);
    if is_at_eye_level || (level.length() > OVERHEAD && level.dot(ahead) <= 0.0) {
        return eye;
    }

    let pitch = (rise + BODY_SPAN[0].midpoint(BODY_SPAN[1])).atan2(level.length().max(0.1));
    let (sin, cos) = pitch.sin_cos();
    let top = if shape.is_side_on { Vec3::Y } else { up * cos - ahead * sin };
    Eye { position: eye.position, forward: ahead * cos + up * sin, up: top }
}
