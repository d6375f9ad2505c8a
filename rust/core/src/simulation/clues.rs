//! The pass in which evidence is noticed.

use glam::Vec3;

use super::{Output, Simulation, Surroundings};
use crate::evidence::{Evidence, EvidenceKind};
use crate::rules::{Relation, Rules};
use crate::save::{Persist, Reader, Writer, schema};
use crate::{Name, ObjectId, is_due};

/// How often each piece of evidence gives those near it a chance to notice.
const INTERVAL: f64 = 0.25;
/// Evidence is noticed where a target would be detected at least this fast.
const LEAST_KEENNESS: f32 = 0.12;
/// The last of the way to evidence is tested backward, since a ray does not meet a lantern that it starts in.
const SHORT: f32 = 0.3;
/// How far evidence is lifted off the floor and off a wall for that.
const CLEARANCE: f32 = 0.02;
const MOST_RAYS: u32 = 128;

#[derive(Clone, Debug)]
pub(super) struct Clue {
    pub id: ObjectId,
    evidence: Evidence,
    noticed_by: Vec<Name>,
    pub due: f64,
}

impl Clue {
    /// Whether it is there, and where, is the game's to save.
    pub fn save(&self, writer: &mut Writer) -> schema::Evidence {
        schema::Evidence { id: self.id.save(writer), noticed_by: self.noticed_by.save(writer), due: self.due }
    }

    pub fn restore(&mut self, saved: &schema::Evidence, reader: &Reader) {
        self.noticed_by = Persist::load(&saved.noticed_by, reader).unwrap_or_default();
        self.due = saved.due + reader.time_offset;
    }
}

impl Simulation {
    /// Adds evidence or changes it. With none it is removed, and can then be noticed afresh.
    pub fn set_evidence(&mut self, id: ObjectId, evidence: Option<Evidence>) {
        match (self.clues.iter().position(|clue| clue.id == id), evidence) {
            (Some(index), Some(evidence)) => self.clues[index].evidence = evidence,
            (Some(index), None) => drop(self.clues.remove(index)),
            (None, evidence) => {
                self.clues.extend(evidence.map(|evidence| Clue { id, evidence, noticed_by: Vec::new(), due: self.now }))
            }
        }
    }

    pub(super) fn show_evidence(&mut self, rules: &Rules, world: &mut dyn Surroundings, output: &mut Output) {
        let (mut clues, mut near) = (std::mem::take(&mut self.clues), std::mem::take(&mut self.scratch.queue));
        let most_rays = output.rays + MOST_RAYS;
        let now = self.now;
        for clue in clues.iter_mut().filter(|clue| is_due(clue.due, now)) {
            if output.rays >= most_rays {
                break;
            }
            clue.due = self.now + INTERVAL;
            let Evidence { kind, holder, ref side, ref mut position } = clue.evidence;
            if side.is_some() {
                *position = world.locate(clue.id).unwrap_or(*position);
            }
            let (position, is_body) = (*position, kind == EvidenceKind::Body);
            if is_body && !world.is_shown(clue.id) {
                continue;
            }
            let point = position + Vec3::Y * if is_body { 0.3 } else { CLEARANCE };
            near.clear();
            self.crowd.index();
            self.crowd.within(position, self.longest_sight, |key, _, squared| near.push((-squared, key)));
            super::sensing::most_urgent_first(&mut near);
            let mut light = (!is_body || !self.uses_scene_light).then_some(1.0);
            for &(_, key) in &near {
                let actor = &self.actors[key];
                let profile = &actor.setup().profile;
                let is_friend = |other: &Name| rules.relation(&profile.faction, other) == Relation::Friendly;
                let cares = profile.evidence_enabled
                    && !clue.noticed_by.iter().any(is_friend)
                    && side.as_ref().is_none_or(is_friend);
                let Some(view) = actor
                    .open_view()
                    .filter(|view| cares && !self.schedules[key].paused && view.keenness(point, 1.0) > 0.0)
                else {
                    continue;
                };
                light = light.or_else(|| self.light_at(Some(holder), point, world, &mut output.rays));
                let eye = actor.perception.eye.position;
                if view.keenness(point, light.unwrap_or(0.0)) * self.volumes.clarity(eye, point) < LEAST_KEENNESS {
                    continue;
                }
                let mut is_clear = |from| {
                    output.rays += 1;
                    world.obstacle(key, holder, from, point.move_towards(eye, SHORT), profile.occlusion_mask).is_none()
                };
                if is_clear(eye) && is_clear(point.move_towards(eye, CLEARANCE)) {
                    clue.noticed_by.push(profile.faction.clone());
                    self.schedules[key].stir(&mut self.actors[key], self.now);
                    self.actors[key].find_evidence(clue.id, kind, position);
                    self.send_one_to_check(key);
                }
            }
        }
        (self.clues, self.scratch.queue) = (clues, near);
    }
}
