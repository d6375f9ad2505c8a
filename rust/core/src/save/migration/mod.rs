//! Turns a version 1 save into version 2.

mod records;

use std::collections::{HashMap, HashSet};

use records::Upgrade;

use super::schema::NodeId;
use super::{LoadError, decode, schema, v1};

pub(super) fn from_v1(contents: &[u8]) -> Result<schema::Save, LoadError> {
    let envelope: v1::Envelope = decode(contents)?;
    let scenes: Vec<v1::Scene> = decode(&envelope.contents)?;
    let mut table = NodeTable::default();
    table.objects = envelope.nodes.iter().map(|path| table.add(path.as_ref()?)).collect();
    let values = envelope.values.into_iter().map(|datum| table.datum(datum)).collect();
    let scenes = scenes.into_iter().map(|scene| table.scene(scene)).collect::<Option<_>>().ok_or(LoadError::Damaged)?;
    table.mark_spawned_nodes();
    Ok(schema::Save { nodes: table.nodes, objects: table.objects, values, scenes, ..schema::Save::default() })
}

/// Version 1 names each node by its whole path.
#[derive(Default)]
struct NodeTable {
    nodes: Vec<schema::Node>,
    objects: Vec<Option<NodeId>>,
    known: HashMap<(NodeId, String), NodeId>,
}

impl NodeTable {
    /// A path takes two bytes a node, so a forged one could otherwise fill gigabytes.
    const MAX_NODES: usize = 1 << 20;

    fn add(&mut self, path: &str) -> Option<NodeId> {
        let mut id = 0;
        for name in path.split('/').filter(|&name| name != ".") {
            if self.nodes.len() == Self::MAX_NODES {
                return None;
            }
            let parent = id;
            id = *self.known.entry((parent, name.to_owned())).or_insert_with(|| {
                self.nodes.push(schema::Node { parent, name: name.to_owned(), spawn: None });
                self.nodes.len() as NodeId
            });
        }
        Some(id)
    }

    /// All that version 1 knows of a spawned node is a name such as `@Node3D@9`, whose number gives its order.
    /// The first of its siblings has its scene's name instead, so those are in doubt too.
    fn mark_spawned_nodes(&mut self) {
        let number = |node: &schema::Node| node.name.strip_prefix('@')?.rsplit('@').next()?.parse::<u32>().ok();
        let parents: HashSet<_> = self.nodes.iter().filter(|node| number(node).is_some()).map(|it| it.parent).collect();
        for node in self.nodes.iter_mut().filter(|node| parents.contains(&node.parent) && node.name != "..") {
            node.spawn = Some(schema::Spawn { order: number(node).unwrap_or(0), ..Default::default() });
        }
    }

    fn datum(&mut self, datum: v1::Datum) -> schema::Datum {
        match datum {
            v1::Datum::Plain(bytes) => schema::Datum::Plain(bytes),
            v1::Datum::Node(path) => self.add(&path).map_or(schema::Datum::Lost, schema::Datum::Node),
            v1::Datum::Resource(path) => schema::Datum::Resource(path),
            v1::Datum::Array(items) => schema::Datum::Array(items.into_iter().map(|item| self.datum(item)).collect()),
            v1::Datum::Dictionary(entries) => schema::Datum::Dictionary(
                entries.into_iter().map(|(key, item)| (self.datum(key), self.datum(item))).collect(),
            ),
            v1::Datum::Lost => schema::Datum::Lost,
        }
    }

    fn scene(&mut self, scene: v1::Scene) -> Option<schema::Scene> {
        if scene.seats.len() != scene.snapshot.actors.len() {
            return None;
        }
        let pairs = scene.seats.into_iter().zip(&scene.snapshot.actors);
        let agent_nodes =
            pairs.map(|(actor, agent)| self.agent_nodes(actor, &agent.life.actor)).collect::<Option<_>>()?;
        Some(schema::Scene { is_2d: scene.is_flat, agent_nodes, world: world(scene.snapshot) })
    }

    fn agent_nodes(&mut self, actor: v1::Actor, brain: &v1::Brain) -> Option<schema::AgentNodes> {
        let switches = brain.perception.switches.into_iter().enumerate();
        let mut settings = schema::Settings {
            home: brain.home.chosen.upgrade(),
            squad: brain.blackboard.squad.clone(),
            disabled_senses: switches.map(|(sense, is_on)| u32::from(!is_on) << sense).sum(),
            ..Default::default()
        };
        if let Some([_, max_health]) = actor.health {
            settings.max_health = max_health;
        }
        if let Some(agent) = &actor.agent {
            // A node that had left the tree must not read as none, which would clear the scene's.
            let node = |object: v1::Object| self.objects.get(object as usize).copied().flatten().unwrap_or(NodeId::MAX);
            settings.is_active = agent.is_active;
            settings.patrol_path = agent.route.map(node);
            settings.waypoint_graph = agent.graph.map(node);
        }
        Some(schema::AgentNodes {
            node: self.add(&actor.path)?,
            has_agent: actor.agent.is_some(),
            body: actor.agent.and_then(|agent| agent.posture).map(|posture| schema::Body {
                transform: posture.body.upgrade(),
                swivel: posture.swivel.upgrade(),
                velocity: posture.velocity.upgrade(),
                momentum: None,
            }),
            health: actor.health.map(|[health, _]| health),
            variant_index: actor.variant,
            scripts: actor.scripts.into_iter().map(|(path, script)| (path, self.script(script))).collect(),
            settings,
            keeps_settings: true,
            ..Default::default()
        })
    }

    fn script(&mut self, script: v1::Script) -> schema::Script {
        schema::Script {
            is_entered: script.is_entered,
            index: script.index,
            subtree: script.subtree.upgrade(),
            variables: script.variables.into_iter().map(|(name, datum)| (name, self.datum(datum))).collect(),
        }
    }
}

fn world(world: v1::World) -> schema::World {
    let v1::Ground { revision, mesh, networks, fans, delta } = world.ground;
    let graphs: HashMap<schema::AgentId, u32> = networks.into_iter().map(Upgrade::upgrade).collect();
    let agent = |v1::Agent { key, mut life, schedule, member }| {
        let id = key.upgrade();
        let built_in = life.actor.blackboard.built_in.iter_mut().map(|it| std::mem::replace(it, v1::Value::Null));
        schema::Agent {
            id,
            built_in_keys: (0..).zip(built_in.map(Upgrade::upgrade)).collect(),
            brain: (*life.actor).upgrade(),
            state_name: life.state_name,
            route: life.route,
            bends: None,
            has_own_stance: true,
            schedule: schedule.upgrade(),
            crowd_body: member.map(|member| member.body.upgrade()).unwrap_or_default(),
            navigation: schema::Navigation {
                mesh,
                revision,
                graph: graphs.get(&id).copied().unwrap_or(0),
                is_off_mesh: false,
                toggles: 0,
            },
        }
    };
    let shared_key = |((squad, name), value): (_, v1::Value)| schema::SharedKey {
        squad,
        name,
        value: value.upgrade(),
        written_at: 1,
    };
    schema::World {
        now: world.now,
        tick: world.tick,
        no_sleep_until: world.no_dozing_until,
        agents: world.actors.into_iter().map(agent).collect(),
        targets: world.strides.upgrade(),
        shared_keys: world.squads.into_iter().map(shared_key).collect(),
        tokens: world.tokens.upgrade(),
        claims: world.claims.upgrade(),
        noises: world.noises.upgrade(),
        listeners: world.listeners.upgrade(),
        evidence: world.clues.upgrade(),
        searches: world.searches.upgrade(),
        last_search: world.last_search,
        applicants: world.applicants.upgrade(),
        checkers: world.checkers.upgrade(),
        barks: world.remarks.upgrade(),
        jobs: world.jobs.upgrade(),
        path_searches: fans.upgrade(),
        tick_length: delta,
        ..schema::World::default()
    }
}
