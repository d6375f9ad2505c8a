//! An agent's part in its squad's search, and in checking on a noise.

use super::outbox::{Outbox, Request};
use crate::base::{Changed, Shift, is_due};
use crate::save::{Persist, Reader, Writer, schema};
use crate::search::{SearchLead, SearchOrder, SearchRole};

/// For how many seconds a searcher looks about at its goal.
const PAUSE: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum SearchStatus {
    #[default]
    None,
    /// Its request to join is in the outbox.
    New(SearchLead),
    /// It waits for the simulation to put it in a search.
    Applying(SearchLead),
    Joined(Assignment),
}

/// An agent's place in the search that it has joined.
#[derive(Clone, Copy, Debug)]
pub(super) struct Assignment {
    search: u32,
    pub order: Option<SearchOrder>,
    /// Whether it has set out on that order.
    pub is_begun: bool,
    /// When it got to its goal.
    pub arrived_at: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SearchProgress {
    status: SearchStatus,
    role: SearchRole,
    changed: Changed,
}

impl SearchProgress {
    pub fn role(&self) -> SearchRole {
        self.role
    }

    /// The number of the search that it is in.
    pub fn id(&self) -> Option<u32> {
        if let SearchStatus::Joined(assignment) = self.status { Some(assignment.search) } else { None }
    }

    /// Whether it has a lead that the simulation has not heard of.
    pub fn is_new(&self) -> bool {
        matches!(self.status, SearchStatus::New(_))
    }

    /// What it wants searched, while it waits to be put in a search.
    pub fn application(&self) -> Option<SearchLead> {
        if let SearchStatus::Applying(lead) = self.status { Some(lead) } else { None }
    }

    pub fn has_done_order(&self, now: f64) -> bool {
        matches!(self.status, SearchStatus::Joined(Assignment { arrived_at: Some(at), .. }) if is_due(at + PAUSE, now))
    }

    pub(super) fn status(&self) -> SearchStatus {
        self.status
    }

    pub(super) fn is_involved(&self) -> bool {
        !matches!(self.status, SearchStatus::None)
    }

    /// Asks to join a search, if there is a lead.
    pub(super) fn begin(&mut self, lead: Option<SearchLead>, outbox: &mut Outbox) {
        self.status = lead.map_or(SearchStatus::None, SearchStatus::New);
        if lead.is_some() {
            outbox.request(Request::JoinSearch);
        }
    }

    pub(super) fn note_application(&mut self) {
        if let SearchStatus::New(lead) = self.status {
            self.status = SearchStatus::Applying(lead);
        }
    }

    /// With none, there is no search to join.
    pub(super) fn join(&mut self, search: Option<u32>) {
        let assignment = search.map(|search| Assignment { search, order: None, is_begun: false, arrived_at: None });
        self.status = assignment.map_or(SearchStatus::None, SearchStatus::Joined);
        self.changed.mark();
    }

    pub(super) fn take_order(&mut self, role: SearchRole, order: SearchOrder) {
        if let Some(search) = self.id() {
            self.status =
                SearchStatus::Joined(Assignment { search, order: Some(order), is_begun: false, arrived_at: None });
            self.set_role(role);
        }
    }

    /// Notes that it has set out on its order, and when it arrived, if it has.
    pub(super) fn note_progress(&mut self, arrived_at: Option<f64>) {
        if let SearchStatus::Joined(assignment) = &mut self.status {
            assignment.is_begun = true;
            assignment.arrived_at = arrived_at;
        }
    }

    pub(super) fn shift(&mut self, shift: &Shift) {
        match &mut self.status {
            SearchStatus::New(lead) | SearchStatus::Applying(lead) => shift.apply([&mut lead.centre]),
            SearchStatus::Joined(Assignment { order: Some(order), .. }) => {
                shift.apply(order.goal.iter_mut().chain(&mut order.face))
            }
            _ => {}
        }
    }

    pub(super) fn leave(&mut self) {
        self.status = SearchStatus::None;
    }

    pub(super) fn set_role(&mut self, role: SearchRole) {
        self.role = role;
        self.changed.mark();
    }

    pub(super) fn clear_role(&mut self) {
        self.role = SearchRole::None;
    }

    /// Whether it has been given a search, an order or a role since the last call.
    pub(super) fn take_changed(&mut self) -> bool {
        self.changed.take()
    }
}

crate::save::persist_in_brain! {
    SearchProgress { status => search, role => role } - unsaved { changed }
}

impl Persist for SearchStatus {
    type Saved = schema::SearchState;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        match *self {
            Self::None => schema::SearchState::None,
            Self::New(lead) => schema::SearchState::New(lead.save(writer)),
            Self::Applying(lead) => schema::SearchState::Applying(lead.save(writer)),
            Self::Joined(Assignment { search, order, is_begun, arrived_at }) => {
                schema::SearchState::Joined(schema::SearchTask {
                    search,
                    order: order.save(writer),
                    is_begun,
                    arrived_at,
                })
            }
        }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        Some(match saved {
            schema::SearchState::None => Self::None,
            schema::SearchState::New(lead) => Self::New(Persist::load(lead, reader)?),
            schema::SearchState::Applying(lead) => Self::Applying(Persist::load(lead, reader)?),
            schema::SearchState::Joined(task) => Self::Joined(Assignment {
                search: task.search.wrapping_add(reader.search_offset),
                order: Persist::load(&task.order, reader)?,
                is_begun: task.is_begun,
                arrived_at: task.arrived_at,
            }),
        })
    }
}
