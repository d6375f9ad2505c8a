//! The evidence of one world, and who has noticed each piece.

use glam::Vec3;

use super::agents::Agents;
use crate::agent::{Agent, Component};
use crate::base::{Name, ObjectId, is_due};
use crate::behavior::chart::State;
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
    /// The factions that know of it for good.
    noticed_by: Vec<Name>,
    /// The bodies of the agents that have found it, with their factions.
    finders: Vec<(ObjectId, Name)>,
    /// The bodies of the civilians that have noticed it, in order. Their side knows nothing until they tell it.
    onlookers: Vec<ObjectId>,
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

    /// Lists the factions that need not notice it, because they know or because a finder is dealing with it.
    ///
    /// A body is known once an ally has been told, and anything else once its finder has checked it and calmed down.
    pub fn list_informed(&mut self, agents: &Agents, informed: &mut Vec<Name>) {
        informed.clear();
        for (finder, faction) in &self.finders {
            let Some(agent) = agents.of_body(*finder).filter(|agent| agent.state() != State::Disabled) else {
                continue;
            };
            match self.evidence.kind {
                EvidenceKind::Body if agent.target().is_none() && !agent.is_calling_about(self.id) => {}
                EvidenceKind::Door | EvidenceKind::Light if agent.state().is_calm() => {
                    if !self.noticed_by.contains(faction) {
                        self.noticed_by.push(faction.clone());
                    }
                }
                _ => informed.push(faction.clone()),
            }
        }
        informed.extend_from_slice(&self.noticed_by);
    }

    /// Whether it concerns an agent, who has not found it before and has no friend among the `informed`.
    pub fn is_news_to(&self, agent: &Agent, informed: &[Name], rules: &Rules) -> bool {
        let relation = |other: &Name| rules.relation(&agent.profile().faction, other);
        if agent.profile().is_civilian {
            return agent.config().body.is_some_and(|body| self.onlookers.binary_search(&body).is_err());
        }
        !informed.iter().any(|other| relation(other) == Relation::Friendly)
            && self.evidence.side.as_ref().is_none_or(|side| relation(side) != Relation::Hostile)
            && !self.finders.iter().any(|&(finder, _)| agent.config().body == Some(finder))
    }

    /// Whether anyone has found it.
    pub fn is_found(&self) -> bool {
        !self.finders.is_empty() || !self.noticed_by.is_empty()
    }

    /// A finder with no agent node can tell nobody but the game, so its signal is the report.
    pub fn mark_found(&mut self, finder: &Agent) {
        let (config, faction) = (finder.config(), finder.profile().faction.clone());
        match config.body.filter(|_| config.components.has(Component::Agent)) {
            _ if config.profile.is_civilian => {
                self.onlookers.extend(config.body.filter(|body| self.onlookers.binary_search(body).is_err()));
                self.onlookers.sort_unstable();
            }
            Some(body) if self.finders.iter().any(|&(known, _)| known == body) => {}
            Some(body) => self.finders.push((body, faction)),
            None => self.noticed_by.push(faction),
        }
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
            // A body that has lost its clothes since it was found is news again.
            (Some(index), Some(evidence))
                if self.pieces[index].evidence.missing_disguise < evidence.missing_disguise =>
            {
                self.pieces.remove(index);
                self.set(id, Some(evidence), now);
            }
            (Some(index), Some(evidence)) => self.pieces[index].evidence = evidence,
            (Some(index), None) => drop(self.pieces.remove(index)),
            (None, Some(evidence)) => {
                let (noticed_by, finders, onlookers) = Default::default();
                self.pieces.push(EvidenceState { id, evidence, noticed_by, finders, onlookers, due: now })
            }
            (None, None) => {}
        }
    }

    /// Makes an agent's body evidence while it is dead or unconscious.
    pub fn update_body(&mut self, agent: &Agent, now: f64) {
        let config = agent.config();
        let Some(body) = config.body.filter(|_| config.components.has(Component::Agent)) else { return };
        let side = Some(config.profile.faction.clone());
        let missing_disguise = agent.social().is_stripped().then(|| config.profile.outfit.clone());
        let evidence = Evidence {
            kind: EvidenceKind::Body,
            position: agent.pose().position,
            holder: body,
            side,
            missing_disguise,
        };
        self.set(body, agent.is_down().then_some(evidence), now);
    }

    /// Lists the indexes of the pieces whose turn it is. Whichever has waited longest comes first.
    pub fn list_due(&self, now: f64, due: &mut Vec<usize>) {
        due.clear();
        due.extend((0..self.pieces.len()).filter(|&index| is_due(self.pieces[index].due, now)));
        due.sort_unstable_by(|&a, &b| self.pieces[a].due.total_cmp(&self.pieces[b].due).then(a.cmp(&b)));
    }

    pub fn contains(&self, id: ObjectId) -> bool {
        self.pieces.iter().any(|piece| piece.id == id)
    }

    /// Has an agent find a piece without seeing it from afar. Returns the piece, if it is news.
    pub fn show(&mut self, id: ObjectId, agent: &Agent, agents: &Agents, rules: &Rules) -> Option<Evidence> {
        let (piece, mut informed) = (self.pieces.iter_mut().find(|piece| piece.id == id)?, Vec::new());
        piece.list_informed(agents, &mut informed);
        (agent.profile().evidence_enabled && piece.is_news_to(agent, &informed, rules)).then(|| {
            piece.mark_found(agent);
            piece.evidence.clone()
        })
    }

    pub fn piece_mut(&mut self, index: usize) -> &mut EvidenceState {
        &mut self.pieces[index]
    }

    /// Notes that a faction has been told of a piece.
    pub fn mark_reported(&mut self, id: ObjectId, faction: &Name) {
        if let Some(piece) = self.pieces.iter_mut().find(|piece| piece.id == id && !piece.noticed_by.contains(faction))
        {
            piece.noticed_by.push(faction.clone());
        }
    }

    /// Makes a double door one piece of evidence, once an agent has found the leaf at a position.
    pub fn mark_other_leaves(&mut self, position: Vec3, finder: &Agent, now: f64) {
        for piece in &mut self.pieces {
            let Evidence { kind, position: other, .. } = piece.evidence;
            if kind == EvidenceKind::Door && other.distance(position) < DOUBLE_DOOR {
                piece.mark_found(finder);
                // The finder is calm until it next thinks, which would count as having checked.
                piece.due = now + INTERVAL;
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
        for EvidenceState { id, noticed_by, finders, onlookers, due, evidence: _ } in &self.pieces {
            saved.evidence.push(schema::Evidence {
                id: id.save(writer),
                noticed_by: noticed_by.save(writer),
                finders: finders.save(writer),
                onlookers: onlookers.save(writer),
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
                piece.finders = Persist::load(&record.finders, reader).unwrap_or_default();
                piece.onlookers = Persist::load(&record.onlookers, reader).unwrap_or_default();
                piece.onlookers.sort_unstable();
                piece.due = record.due + reader.time_offset;
            }
        }
    }
}
