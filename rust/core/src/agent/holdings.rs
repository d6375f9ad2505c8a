//! An agent's side of its reservations.
//!
//! A reservation lasts only while its agent says that it holds it, so that no exit or pause has to release one.

use glam::Vec3;

use crate::base::{Changed, ObjectId, Shift};
use crate::behavior::tree::Status;
use crate::save::{Persist, Reader, Writer, schema};

/// Something that a limited number of agents may use at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reservable {
    /// A turn to attack this target.
    AttackToken(ObjectId),
    /// A place that a query has chosen.
    Place(Vec3),
    /// A place at this smart object.
    Object(ObjectId),
    /// The escort of this trespasser, or the ear of this guard.
    Person(ObjectId),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Token {
    #[default]
    None,
    Wanted(ObjectId),
    Held(ObjectId),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Holdings {
    token: Token,
    /// How many running nodes need the token.
    token_users: u16,
    granted_at: Option<f64>,
    /// The place that its last query in this state reserved.
    place: Option<Vec3>,
    changed: Changed,
}

impl Holdings {
    /// The seconds since it was last given a token.
    pub fn time_since_token(&self, now: f64) -> f64 {
        self.granted_at.map_or(f64::MAX, |time| now - time)
    }

    pub(super) fn holds_token(&self, target: ObjectId) -> bool {
        self.token == Token::Held(target)
    }

    /// The target whose token is wanted or held.
    pub(super) fn token_target(&self, current_target: Option<ObjectId>) -> Option<ObjectId> {
        match self.token {
            Token::Wanted(target) => Some(target),
            Token::Held(target) => current_target.filter(|&current| current == target),
            Token::None => None,
        }
    }

    /// Counts one more node that needs the token. The first asks for it.
    pub(super) fn want_token(&mut self, target: Option<ObjectId>) {
        self.token_users += 1;
        if self.token_users == 1 {
            self.token = target.map_or(Token::None, Token::Wanted);
        }
    }

    /// None if the token is held, or else the status of a node that needs it.
    pub(super) fn token_status(&self, current_target: Option<ObjectId>) -> Option<Status> {
        match self.token {
            Token::Held(target) if current_target == Some(target) => None,
            Token::Wanted(_) => Some(Status::ASLEEP),
            _ => Some(Status::FAILURE),
        }
    }

    pub(super) fn answer_token(&mut self, is_granted: bool, current_target: Option<ObjectId>, now: f64) {
        self.token = self.token_target(current_target).filter(|_| is_granted).map_or(Token::None, Token::Held);
        if is_granted {
            self.granted_at = Some(now);
        }
        self.changed.mark();
    }

    pub(super) fn release_token(&mut self) {
        self.token_users = self.token_users.saturating_sub(1);
        if self.token_users == 0 {
            self.token = Token::None;
        }
    }

    /// For nodes that can have no exit.
    pub(super) fn abandon_token(&mut self) {
        *self = Self { place: self.place, ..Self::default() };
    }

    pub(super) fn shift(&mut self, shift: &Shift) {
        shift.apply(&mut self.place);
    }

    pub(super) fn place(&self) -> Option<Vec3> {
        self.place
    }

    pub(super) fn set_place(&mut self, place: Option<Vec3>) {
        self.place = place;
    }

    /// Whether a request for a token has been answered since the last call.
    pub(super) fn take_changed(&mut self) -> bool {
        self.changed.take()
    }
}

crate::save::persist_in_brain! {
    Holdings { token => combat.token, token_users => combat.token_users, granted_at => combat.granted_at, place => claim }
    - unsaved { changed }
}

impl Persist for Token {
    type Saved = schema::AttackToken;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        match self {
            Self::None => schema::AttackToken::None,
            Self::Wanted(target) => schema::AttackToken::Wanted(target.save(writer)),
            Self::Held(target) => schema::AttackToken::Held(target.save(writer)),
        }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        Some(match saved {
            schema::AttackToken::None => Self::None,
            schema::AttackToken::Wanted(target) => Self::Wanted(Persist::load(target, reader)?),
            schema::AttackToken::Held(target) => Self::Held(Persist::load(target, reader)?),
        })
    }
}
