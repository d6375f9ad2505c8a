//! The meter: how sure an agent is that something is wrong.

#[cfg(test)]
mod tests;

use crate::base::ObjectId;
use crate::config::profile::Profile;
use crate::save::numbered;

numbered! {
    /// The meter in steps, as a game shows it to the player.
    Stage {
        /// Calm.
        None,
        /// Noticed something.
        Suspicious,
        /// Sure of an intruder.
        Alerted,
        /// Ready to attack.
        Combat,
        /// Searching.
        Search,
        /// Fleeing.
        Flee,
    }
}

/// A stage lasts until the meter falls below this share of its threshold.
const HYSTERESIS: f32 = 0.8;

#[derive(Clone, Copy, Debug, Default)]
struct Meter {
    level: f32,
    raised_at: f64,
}

impl Meter {
    fn decay(&mut self, since: f64, now: f64, profile: &Profile) {
        let falling_since = since.max(self.raised_at + f64::from(profile.alert_hold_time));
        let fall = (now - falling_since).max(0.0) as f32 * profile.alert_decay;
        self.level = (self.level - fall).max(0.0);
    }
}

/// A meter for each target, and one for unease with no known cause.
#[derive(Clone, Debug, Default)]
pub struct Awareness {
    unease: Meter,
    targets: Vec<(ObjectId, Meter)>,
    stage: Stage,
    updated_at: f64,
    fought_at: Option<f64>,
}

impl Awareness {
    /// The highest of the meters, from 0 to 1.
    pub fn level(&self) -> f32 {
        self.targets.iter().fold(self.unease.level, |level, (_, meter)| level.max(meter.level))
    }

    /// The meter for one target, from 0 to 1.
    pub fn awareness_of(&self, target: ObjectId) -> f32 {
        let found = self.targets.iter().find(|(id, _)| *id == target);
        found.map_or(0.0, |(_, meter)| meter.level)
    }

    /// Adds to a meter, which ends no lower than `min` and is not pushed past `max`.
    ///
    /// Awareness starts from the unease: a guard who has heard something recognises an intruder sooner.
    pub(crate) fn raise(&mut self, about: Option<ObjectId>, amount: f32, [min, max]: [f32; 2], now: f64) {
        let unease = self.unease.level;
        let meter = match about {
            None => &mut self.unease,
            Some(target) => {
                let known = self.targets.iter().position(|(id, _)| *id == target);
                let index = known.unwrap_or_else(|| {
                    self.targets.push((target, Meter::default()));
                    self.targets.len() - 1
                });
                &mut self.targets[index].1
            }
        };
        let before = meter.level.max(unease);
        *meter = Meter { level: (before + amount).min(max).max(min).max(before), raised_at: now };
    }

    /// Brings a target's meter down to a level.
    pub(crate) fn limit(&mut self, target: ObjectId, level: f32) {
        if let Some((_, meter)) = self.targets.iter_mut().find(|(id, _)| *id == target) {
            meter.level = meter.level.min(level);
        }
    }

    /// Keeps a target's meter from falling, and leaves the agent warier afterwards.
    pub(crate) fn note_fight(&mut self, target: Option<ObjectId>, now: f64) {
        self.raise(target, 0.0, [0.0, 1.0], now);
        self.grow_wary(now);
    }

    pub(crate) fn grow_wary(&mut self, now: f64) {
        self.fought_at = Some(now);
    }

    /// What multiplies the speed of detection because of a recent fight.
    pub(crate) fn wariness(&self, profile: &Profile, now: f64) -> f32 {
        let recent = self.fought_at.is_some_and(|at| now - at < f64::from(profile.wary_time));
        if recent { profile.wary_factor } else { 1.0 }
    }

    pub(crate) fn forget(&mut self, target: ObjectId) {
        self.targets.retain(|(id, _)| *id != target);
    }

    /// Takes the level that a proxy's authority has, and its awareness of one target.
    pub(crate) fn show(&mut self, [level, awareness]: [f32; 2], target: Option<ObjectId>) {
        self.unease.level = level;
        self.targets.clear();
        self.targets.extend(
            target.filter(|_| awareness > 0.0).map(|target| (target, Meter { level: awareness, raised_at: 0.0 })),
        );
    }

    pub(crate) fn clear(&mut self) {
        self.unease.level = 0.0;
        self.targets.clear();
    }

    pub(crate) fn decay(&mut self, profile: &Profile, now: f64) {
        let since = std::mem::replace(&mut self.updated_at, now);
        self.unease.decay(since, now, profile);
        self.targets.retain_mut(|(_, meter)| {
            meter.decay(since, now, profile);
            meter.level > 0.0
        });
    }

    /// Brings the stage in line with the meter. Returns it, and whether it rose.
    pub(crate) fn update_stage(&mut self, profile: &Profile) -> (Stage, bool) {
        let (level, before) = (self.level(), self.stage);
        let thresholds = [
            (Stage::Combat, profile.combat_threshold),
            (Stage::Alerted, profile.alerted_threshold),
            (Stage::Suspicious, profile.suspicious_threshold),
        ];
        let reached = thresholds
            .into_iter()
            .find(|&(stage, threshold)| level >= if before >= stage { threshold * HYSTERESIS } else { threshold });
        self.stage = reached.map_or(Stage::None, |(stage, _)| stage);
        (self.stage, self.stage > before)
    }
}

crate::save::persist! {
    Awareness as Alert { unease, targets, stage, updated_at, fought_at }
    Meter as Meter { level, raised_at }
}
