//! The points of a path, whether it crosses a mesh or a waypoint graph.

use glam::Vec3;

use super::graph;
use super::graph::Leap;
use super::mesh::Corner;
use crate::base::{ObjectId, Shift};
use crate::save::{Persist, Reader, Writer, schema};

/// A point at which a path bends or ends.
#[derive(Clone, Debug)]
pub(crate) struct PathPoint {
    pub position: Vec3,
    pub link: Option<PathLink>,
}

/// A part of a path that is not walked.
#[derive(Clone, Debug)]
pub(crate) enum PathLink {
    /// The navigation link with this id leads from the point to the next.
    Mesh(u64),
    /// A jump, a drop or a forced link leads to the point.
    Graph(Box<GraphLink>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct GraphLink {
    pub kind: graph::LinkKind,
    pub leap: Option<Leap>,
    /// The waypoint that it leads to.
    pub waypoint: ObjectId,
}

impl PathPoint {
    /// A point that is reached in a straight line.
    pub fn at(position: Vec3) -> Self {
        Self { position, link: None }
    }

    pub fn shift(&mut self, shift: &Shift) {
        shift.apply([&mut self.position]);
        if let Some(PathLink::Graph(link)) = &mut self.link {
            shift.apply(link.leap.iter_mut().flat_map(|leap| [&mut leap.start, &mut leap.end]));
        }
    }

    /// The leap that leads to it, and its kind, if that has an end on a moving platform.
    pub fn platform_leap(&self) -> Option<(Leap, graph::LinkKind)> {
        let Some(PathLink::Graph(link)) = &self.link else { return None };
        link.leap.filter(Leap::is_carried).map(|leap| (leap, link.kind))
    }

    /// Its form in a saved mesh path. A mesh knows a link's object only as a number.
    pub fn save_as_corner(&self, writer: &mut Writer) -> schema::Corner {
        let link = if let Some(PathLink::Mesh(id)) = self.link { Some(ObjectId(id as i64)) } else { None };
        schema::Corner { position: self.position.save(writer), link: link.save(writer) }
    }

    pub fn load_corner(saved: &schema::Corner, reader: &Reader) -> Option<Self> {
        let link: Option<ObjectId> = Persist::load(&saved.link, reader)?;
        let link = link.map(|object| PathLink::Mesh(object.0 as u64));
        Some(Self { position: Persist::load(&saved.position, reader)?, link })
    }

    /// Its form in a saved graph path.
    pub fn save_as_leg(&self, writer: &mut Writer) -> schema::GraphLeg {
        let how = match &self.link {
            Some(PathLink::Graph(link)) => {
                schema::Travel::Link(link.kind.save(writer), link.leap.save(writer), link.waypoint.save(writer))
            }
            _ => schema::Travel::Straight,
        };
        schema::GraphLeg { to: self.position.save(writer), how }
    }

    pub fn load_leg(saved: &schema::GraphLeg, reader: &Reader) -> Option<Self> {
        let link = match &saved.how {
            schema::Travel::Straight => None,
            schema::Travel::Link(kind, leap, waypoint) => Some(PathLink::Graph(Box::new(GraphLink {
                kind: Persist::load(kind, reader)?,
                leap: Persist::load(leap, reader)?,
                waypoint: Persist::load(waypoint, reader)?,
            }))),
        };
        Some(Self { position: Persist::load(&saved.to, reader)?, link })
    }
}

impl From<&Corner> for PathPoint {
    fn from(corner: &Corner) -> Self {
        Self { position: corner.position, link: corner.link.map(PathLink::Mesh) }
    }
}
