//! The evidence of one world, and who has noticed each piece.

use glam::Vec3;

use crate::base::{Name, ObjectId, is_due};
use crate::config::{Relation, Rules};
use crate::perception::{Evidence, EvidenceKind};
use crate::save::{Persist, Reader, Writer, schema};
use crate::world_queries::WorldQueries;

/// How often each piece of evidence gives those near it a chance to notice.
const INTERVAL: f64 = 0.25;
/// Two leaves whose middles are this near are one door.
const DOUBLE_DOOR: f32 = 1.6;

#[derive(Clone, Debug)]
pub(crate) struct EvidenceState {
    id: ObjectId,
    evidence: Evidence,
    /// The factions that have noticed it.
    noticed_by: Vec<Name>,
    due: f64,
}

impl EvidenceState {
    pub fn id(&self) -> ObjectId {
        self.id
    }

    pub fn evidence(&self) -> &Evidence {
        &self.evidence
    }

    /// Starts its turn to be noticed. A dead agent's body may have moved since the last.
    pub fn begin_turn(&mut self, now: f64, world: &mut dyn WorldQueries) {
        self.due = now + INTERVAL;
        if self.evidence.side.is_some() {
            self.evidence.position = world.locate(self.id).unwrap_or(self.evidence.position);
        }
    }

    /// Whether it concerns a faction, and no friend of that has noticed it yet.
    pub fn is_news_to(&self, faction: &str, rules: &Rules) -> bool {
        let is_friend = |other: &Name| rules.relation(faction, other) == Relation::Friendly;
        !self.noticed_by.iter().any(is_friend) && self.evidence.side.as_ref().is_none_or(is_friend)
    }

    pub fn mark_noticed(&mut self, faction: Name) {
        self.noticed_by.push(faction);
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct EvidenceSet {
    pieces: Vec<EvidenceState>,
}

impl EvidenceSet {
    /// Adds evidence or changes it. With none it is removed, and can then be noticed afresh.
    pub fn set(&mut self, id: ObjectId, evidence: Option<Evidence>, now: f64) {
        match (self.pieces.iter().position(|piece| piece.id == id), evidence) {
            (Some(index), Some(evidence)) => self.pieces[index].evidence = evidence,
            (Some(index), None) => drop(self.pieces.remove(index)),
            (None, Some(evidence)) => {
                self.pieces.push(EvidenceState { id, evidence, noticed_by: Vec::new(), due: now })
            }
            (None, None) => {}
        }
    }

    /// The pieces whose turn it is.
    pub fn due(&mut self, now: f64) -> impl Iterator<Item = &mut EvidenceState> {
        self.pieces.iter_mut().filter(move |piece| is_due(piece.due, now))
    }

    /// Makes a double door one piece of evidence, once a faction has noticed the leaf at a position.
    pub fn mark_other_leaves(&mut self, position: Vec3, faction: &Name) {
        for piece in &mut self.pieces {
            let Evidence { kind, position: other, .. } = piece.evidence;
            if kind == EvidenceKind::Door
                && other.distance(position) < DOUBLE_DOOR
                && !piece.noticed_by.contains(faction)
            {
                piece.mark_noticed(faction.clone());
            }
        }
    }

    pub fn postpone(&mut self, seconds: f64) {
        for piece in &mut self.pieces {
            piece.due += seconds;
        }
    }

    /// Whether each piece is there, and where, is the game's to save.
    pub fn save_into(&self, saved: &mut schema::World, writer: &mut Writer) {
        for EvidenceState { id, noticed_by, due, evidence: _ } in &self.pieces {
            saved.evidence.push(schema::Evidence {
                id: id.save(writer),
                noticed_by: noticed_by.save(writer),
                due: *due,
            });
        }
    }

    /// Restores the pieces that are still there, and that the load `covers`.
    pub fn restore(&mut self, saved: &schema::World, covers: impl Fn(ObjectId) -> bool, reader: &Reader) {
        for record in &saved.evidence {
            let id = ObjectId::load(&record.id, reader).filter(|&id| covers(id));
            if let Some(piece) = self.pieces.iter_mut().find(|piece| Some(piece.id) == id) {
                piece.noticed_by = Persist::load(&record.noticed_by, reader).unwrap_or_default();
                piece.due = record.due + reader.time_offset;
            }
        }
    }
}
