//! How well one eye sees one target.

use glam::Vec3;

use super::target::Target;
use super::volume::{MIN_CLARITY, Volumes};
use crate::base::ObjectId;
use crate::config::profile::Profile;

/// The distance factor at the edge of sight.
const FAR_FACTOR: f32 = 0.25;
/// A target is first seen only through a gap this wide, so seams between walls give nothing away.
const MIN_GAP: f32 = 0.03;

/// Within the proximity range, it is never darker than this.
const CLOSE_LIGHT: f32 = 0.25;

/// The exposure of a target that an agent is sure of is measured at one look in this many.
const FULL_LOOK_EVERY: u8 = 8;

/// Where an agent looks from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// In the world.
    pub position: Vec3,
    /// The unit vector that it looks along.
    pub forward: Vec3,
    /// The unit vector toward the top of its view.
    pub up: Vec3,
}

impl Default for Eye {
    fn default() -> Self {
        Self { position: Vec3::ZERO, forward: Vec3::NEG_Z, up: Vec3::Y }
    }
}

/// Why a target is or is not seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SightReason {
    /// It is seen.
    Visible,
    /// It is too far away.
    OutOfRange,
    /// It is beside, behind, above or below the cone.
    OutsideCone,
    /// Something is in the way.
    Occluded,
    /// Smoke or leaves leave too little of it to see.
    Obscured,
    /// Too little light falls on it.
    TooDark,
    /// Its visibility, or the peripheral factor where it stands, is zero.
    Invisible,
    /// The agent does not look for it, because of its faction or its disguise.
    NotHostile,
    /// The agent's sight is off.
    SightDisabled,
    /// It is not a target in this world.
    #[default]
    NotATarget,
    /// It has come into view since the last look.
    NotLookedYet,
    /// It is in a hiding place.
    Hidden,
}

/// The outcome of looking at a target, with each factor of the rate.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sighting {
    /// Why it is or is not seen.
    pub reason: SightReason,
    /// Something that blocked a ray.
    pub blocker: Option<ObjectId>,
    /// From the eye to the middle of the target.
    pub distance: f32,
    /// The share of the sample points that are seen.
    pub exposure: f32,
    /// The light on the target.
    pub light: f32,
    /// The target's own visibility.
    pub visibility: f32,
    /// 1 in the inner cone, and the peripheral factor outside it.
    pub angle_factor: f32,
    /// From 1 at the eye to a quarter at the edge of sight.
    pub distance_factor: f32,
    /// The share of sight that gets through the volumes in the way.
    pub clarity: f32,
    /// Above 1 after a fight or in an alarm, and below it in sleep.
    pub wariness: f32,
    /// Below 1 while the target stands in a calm crowd.
    pub crowd_factor: f32,
    /// What the meter gains each second.
    pub rate: f32,
    /// The middle of the points that are seen.
    pub(crate) seen_at: Vec3,
    /// A bit for each sample point inside the cone.
    in_view: u16,
    /// A bit for each sample point that is seen.
    seen: u16,
    /// Counts the looks in a row that have cast rays at the target.
    looks: u8,
}

impl Sighting {
    /// The sample points of a target that are seen, as offsets from its position.
    pub(crate) fn seen_points(&self, target: &Target) -> impl Iterator<Item = Vec3> + Clone {
        target.points.iter().enumerate().filter(|(index, _)| self.seen & 1 << index != 0).map(|(_, &point)| point)
    }

    /// How many of the target's sample points are seen, and how many it has. Some must be seen.
    pub(crate) fn points(&self) -> [u32; 2] {
        [self.seen.count_ones(), (self.seen.count_ones() as f32 / self.exposure).round() as u32]
    }
}

/// An eye and a profile, made ready for one look.
pub(crate) struct View<'a> {
    eye: Eye,
    right: Vec3,
    profile: &'a Profile,
    wariness: f32,
    /// Multiplies the ranges of sight.
    acuity: f32,
    cos_width: f32,
    cos_focus: f32,
    cos_height: f32,
}

impl<'a> View<'a> {
    pub fn new(eye: Eye, profile: &'a Profile, wariness: f32) -> Self {
        // A little slack keeps the edge itself, and so all of a 360° cone, inside.
        let half_cos = |degrees: f32| (degrees / 2.0).to_radians().cos() - 1e-5;
        Self {
            eye,
            right: eye.forward.cross(eye.up),
            profile,
            wariness,
            acuity: 1.0,
            cos_width: half_cos(profile.field_of_view),
            cos_focus: half_cos(profile.focus_angle),
            cos_height: half_cos(profile.vertical_field_of_view),
        }
    }

    /// The view of a sleeper, which is this share as long and as quick.
    pub fn dulled(self, acuity: f32) -> Self {
        Self { acuity, wariness: self.wariness * acuity, ..self }
    }

    fn is_inside(&self, point: Vec3, cos_width: f32, cos_height: f32) -> bool {
        let offset = point - self.eye.position;
        let (ahead, aside) = (offset.dot(self.eye.forward), offset.dot(self.right));
        let level = (ahead * ahead + aside * aside).sqrt();
        ahead >= cos_width * level && level >= cos_height * offset.length()
    }

    /// How fast a plain target at a point, with this light on it and nothing in the way, would be detected.
    pub fn detection_factor(&self, point: Vec3, light: f32) -> f32 {
        let distance = point.distance(self.eye.position);
        let close = distance <= self.profile.proximity_range;
        if !close
            && (distance > self.profile.sight_range * self.acuity
                || !self.is_inside(point, self.cos_width, self.cos_height))
        {
            return 0.0;
        }
        self.usable_light(light, close) * self.angle_factor(point) * self.distance_factor(distance)
    }

    /// Whether something that draws the eye would be seen at a point, with nothing solid in the way.
    pub fn notices(&self, point: Vec3, light: f32, clarity: impl FnOnce() -> f32) -> bool {
        self.detection_factor(point, light) > 0.0 && clarity() >= MIN_CLARITY
    }

    fn usable_light(&self, light: f32, close: bool) -> f32 {
        match () {
            () if close && light > 0.0 => light.max(CLOSE_LIGHT),
            () if light < self.profile.darkness_threshold => 0.0,
            () => light,
        }
    }

    fn angle_factor(&self, point: Vec3) -> f32 {
        if self.is_inside(point, self.cos_focus, -1.0) { 1.0 } else { self.profile.peripheral_factor }
    }

    fn distance_factor(&self, distance: f32) -> f32 {
        1.0 - (1.0 - FAR_FACTOR) * (distance / self.profile.sight_range).min(1.0)
    }

    /// All that can be told without rays. [`SightReason::NotLookedYet`] means that rays must decide.
    pub fn appraise(&self, target: &Target, already_seen: bool, volumes: &Volumes) -> Sighting {
        let profile = self.profile;
        let centre = target.centre();
        let distance = centre.distance(self.eye.position);
        let points = || target.points.iter().map(|&offset| target.position() + offset);
        let close = points().any(|point| point.distance(self.eye.position) <= profile.proximity_range);
        let in_view = points().enumerate().fold(0, |bits, (index, point)| {
            bits | u16::from(close || self.is_inside(point, self.cos_width, self.cos_height)) << index
        });
        let angle_factor = self.angle_factor(centre);
        let (light, visibility) = (self.usable_light(target.config.light(), close), target.config.visibility);
        let clarity = if in_view == 0 { 1.0 } else { volumes.clarity(self.eye.position, centre) };
        let range = self.acuity * if already_seen { profile.lose_sight_range } else { profile.sight_range };
        let reason = match () {
            () if target.is_hidden() => SightReason::Hidden,
            () if distance > range && !close => SightReason::OutOfRange,
            () if in_view == 0 => SightReason::OutsideCone,
            () if light <= 0.0 => SightReason::TooDark,
            () if clarity < MIN_CLARITY => SightReason::Obscured,
            () if visibility * angle_factor * self.acuity <= 0.0 => SightReason::Invisible,
            () => SightReason::NotLookedYet,
        };
        Sighting {
            reason,
            distance,
            light,
            visibility,
            angle_factor,
            distance_factor: self.distance_factor(distance),
            clarity,
            wariness: self.wariness,
            crowd_factor: target.crowd_factor(),
            in_view,
            ..Sighting::default()
        }
    }

    /// Completes an appraisal with rays. `cast` returns what lies between two points.
    ///
    /// Most targets cost a single ray. One that was hidden at the `last` look gets it at each of its
    /// points in turn, until one gets through. For one that the agent `is_sure` of, it only confirms
    /// the last look, since no more exposure could raise the meter.
    pub fn cast_rays(
        &self,
        sighting: &mut Sighting,
        target: &Target,
        last: Option<&Sighting>,
        is_sure: bool,
        mut cast: impl FnMut(Vec3, Vec3) -> Option<ObjectId>,
    ) {
        let last_reason = last.map(|last| last.reason);
        let beside = (self.right + self.eye.up) * MIN_GAP;
        let (mut blocker, mut needs_gap) = (None, last_reason != Some(SightReason::Visible));
        let mut is_clear = |offset: Vec3| {
            let (from, to) = (self.eye.position, target.position() + offset);
            let hit = cast(from, to).or_else(|| needs_gap.then(|| cast(from + beside, to + beside))?);
            blocker = blocker.or(hit);
            needs_gap &= hit.is_some();
            hit.is_none()
        };
        let points = |bits: u16| target.points.iter().enumerate().filter(move |(index, _)| bits & 1 << index != 0);
        let (in_view, looks) = (sighting.in_view, last.map_or(0, |last| last.looks.wrapping_add(1)));
        let mut try_one = |bits: u16| {
            let turn = usize::from(looks) % bits.count_ones().max(1) as usize;
            points(bits).nth(turn).is_some_and(|(_, &offset)| is_clear(offset))
        };
        let bits = match last {
            Some(last) if last.seen == 0 && !try_one(in_view) => 0,
            Some(last) if is_sure && !looks.is_multiple_of(FULL_LOOK_EVERY) && try_one(last.seen & in_view) => {
                last.seen & in_view
            }
            _ => points(in_view).fold(0, |bits, (index, &offset)| bits | u16::from(is_clear(offset)) << index),
        };
        let (seen, sum) = points(bits).fold((0, Vec3::ZERO), |(count, sum), (_, &offset)| (count + 1, sum + offset));

        sighting.seen = bits;
        sighting.looks = looks;
        sighting.blocker = blocker;
        sighting.seen_at = if seen > 0 { target.position() + sum / seen as f32 } else { Vec3::ZERO };
        sighting.reason = if seen > 0 { SightReason::Visible } else { SightReason::Occluded };
        sighting.exposure = seen as f32 / target.points.len() as f32;
        let Sighting { exposure, light, visibility, angle_factor, distance_factor, clarity, wariness, .. } = *sighting;
        sighting.rate =
            exposure * light * visibility * angle_factor * distance_factor * clarity * wariness * sighting.crowd_factor
                / self.profile.detection_time;
    }
}

crate::save::persist! {
    Eye as Eye { position, forward, up }
    Sighting as Sighting {
        reason, blocker, distance, exposure, light, visibility, angle_factor, distance_factor, clarity, wariness,
        crowd_factor, rate, seen_at, in_view, seen, looks,
    }
}

crate::save::persist_enum!(SightReason {
    0 Visible,
    1 OutOfRange,
    2 OutsideCone,
    3 Occluded,
    4 Obscured,
    5 TooDark,
    6 Invisible,
    7 NotHostile,
    8 SightDisabled,
    9 NotATarget,
    10 NotLookedYet,
    11 Hidden,
});
