//! What is open to one body: its mesh, its doors and links, and the obstacles in its way.

use glam::Vec3;

use super::mesh::{Filter, NavMesh};
use super::passages::Passage;
use super::{BodyClass, Navigation, Prism, Solid};
use crate::base::ObjectId;
use crate::config::profile::Profile;

/// A world's navigation, as one body finds it.
#[derive(Clone, Copy, Debug)]
pub struct Traveller<'a> {
    pub(crate) nav: &'a Navigation,
    pub(crate) profile: &'a Profile,
    pub(crate) class: BodyClass,
    /// The links that it has turned back from.
    pub(crate) avoided: &'a [ObjectId],
}

impl<'a> Traveller<'a> {
    pub(crate) fn mesh(&self) -> Option<&'a NavMesh> {
        self.nav.mesh(|| self.class)
    }

    pub(crate) fn may_use(&self, passage: &Passage) -> bool {
        passage.admits(self.profile) && !self.avoided.contains(&passage.id)
    }

    /// Sorted, for [`Self::filter`].
    pub(crate) fn closed_gates(&self) -> Vec<ObjectId> {
        let passages = self.nav.passages.iter().filter(|passage| !passage.admits(self.profile)).map(|it| it.id);
        let mut closed: Vec<_> =
            passages.chain(self.nav.disabled_links().iter().chain(self.avoided).copied()).collect();
        closed.sort_unstable();
        closed
    }

    pub(crate) fn filter<'b>(&self, closed: &'b [ObjectId]) -> Filter<'b> {
        Filter { layers: self.profile.navigation_layers, closed }
    }

    /// Where a segment first meets a door that the body may not pass.
    pub(crate) fn barred_at(&self, ends: [Vec3; 2]) -> Option<Vec3> {
        self.nav.passages.first_door_on(ends, |door| !door.admits(self.profile))
    }

    pub(crate) fn obstacles(&self) -> impl Iterator<Item = &'a Prism> + use<'a> {
        self.nav.obstacles.pieces(self.class)
    }

    pub(super) fn solids(&self) -> impl Iterator<Item = &'a Solid> {
        self.nav.obstacles.solids().iter().filter(|solid| self.class.is_stopped_like(solid.found_by))
    }
}
