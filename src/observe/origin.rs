//! What `kube-system` shows: which cluster this is, by its UID, and whether kube-gc is paused.

use crate::cluster::{Cluster, Shape};
use crate::object::wire::Envelope;
use crate::object::{Kind, Origin, Pause, PauseMark, Resource, Time, known};
use crate::snapshot::Snapshot;

/// A snapshot that has `kube-system` saves a read.
pub(crate) async fn origin(cluster: &Cluster, snapshot: Option<&Snapshot>) -> Origin {
    let seen = match snapshot.and_then(origin_in) {
        Some(seen) => seen,
        None => read(cluster, snapshot.map(|snapshot| snapshot.now)).await,
    };
    Origin { context: cluster.context().map(str::to_owned), server: Some(cluster.server().to_owned()), ..seen }
}

/// `None` unless the snapshot has `kube-system`.
pub fn origin_in(snapshot: &Snapshot) -> Option<Origin> {
    let entry = snapshot.entry(snapshot.find(&Kind::of(known::NAMESPACE), None, PauseMark::HOME)?);
    let pause = pause_by(entry.object.marks().pause.as_deref(), snapshot.now);
    (!entry.is_malformed()).then(|| Origin { id: snapshot.cluster_id(), pause, ..Origin::default() })
}

pub(crate) async fn pause(cluster: &Cluster) -> Pause {
    read(cluster, None).await.pause
}

async fn read(cluster: &Cluster, as_of: Option<Time>) -> Origin {
    let unseen = |pause| Origin { pause, ..Origin::default() };
    let body = match cluster
        .get(&Resource::assumed(&Kind::of(known::NAMESPACE)), None, PauseMark::HOME, Shape::Metadata)
        .await
    {
        Ok(Some(body)) => body,
        Ok(None) => return Origin::default(),
        Err(error) if error.is_forbidden() => return unseen(Pause::Hidden),
        Err(error) => return unseen(Pause::Unknown(error.to_string())),
    };
    let Ok(Envelope { metadata, .. }) = serde_json::from_slice(&body) else {
        return unseen(Pause::Unknown("it is malformed".into()));
    };
    let pause = pause_by(PauseMark::read(&metadata).as_ref(), as_of.unwrap_or(cluster.now()));
    Origin { id: Some(metadata.uid.to_string()), pause, ..Origin::default() }
}

fn pause_by(mark: Option<&PauseMark>, now: Time) -> Pause {
    mark.and_then(|mark| mark.holding_at(now)).map_or(Pause::None, Pause::Holds)
}
