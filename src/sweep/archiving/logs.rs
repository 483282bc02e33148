//! Copies a container's log into the archive, whole or not at all.
//!
//! When a kubelet's stream breaks, the API server ends its own as if all were well, and no request gives a log's size.
//! So the size is measured first, and each step checks the next:
//!
//! 1. The last entries, with timestamps, say at which moment the log ends.
//! 2. The whole log, with timestamps, must reach that moment. It tells how many lines there are.
//! 3. The whole log, without them, must have those lines. This is what is stored, as the stamps cannot be taken out
//!    of the other for certain.
//!
//! A later reply may always go further, so the same steps serve for a container that is still writing.

use futures::stream;

use super::kubelets::Kubelets;
use super::timestamps::{Extent, Moment, StampReader, Summary};
use super::trouble::Trouble;
use crate::archive::{Draft, LogRecord};
use crate::cluster::{ApiError, LogRequest, LogStream, Logs};
use crate::object::{ContainerLog, Object};
use crate::sweep::slots::Slot;

/// The fewest entries that can show where the last time begins. With containerd, they nearly always do.
const SHORTEST_TAIL: usize = 2;
/// CRI-O gives one time to all that it reads at once, which can be thousands of lines.
const TAIL_GROWTH: usize = 4;

/// A log whose size is known, or that is known to be missing.
pub struct MeasuredLog<'a> {
    request: LogRequest<'a>,
    pub content: Content,
}

/// Equal for two readings of a log to which nothing has happened.
#[derive(Hash)]
pub enum Content {
    Present { extent: Extent, end: Moment },
    Missing { why: &'static str },
}

impl<'a> MeasuredLog<'a> {
    /// The slots are given up if the node is slow to answer.
    pub async fn measure(
        kubelets: &Kubelets<'_>,
        pod: &'a Object,
        node: Option<&'a str>,
        log: ContainerLog<'a>,
        slots: &[&Slot],
    ) -> Result<Self, Trouble> {
        let ContainerLog { container, previous, .. } = log;
        let namespace = pod.namespace().unwrap_or_default();
        let request =
            LogRequest { namespace, pod: &pod.name, node, container, previous, tail: None, timestamps: false };
        let content = match log.may_have_started {
            true => content(kubelets, &request, slots).await.map_err(|error| trouble(&request, error))?,
            false => Content::Missing { why: "the container never started" },
        };
        Ok(Self { request, content })
    }

    pub async fn copy(&self, kubelets: &Kubelets<'_>, draft: &mut Draft<'_>) -> Result<LogRecord, Trouble> {
        let LogRequest { container, previous, .. } = self.request;
        let record = LogRecord { container: container.to_owned(), previous, file: None, missing: None };
        let measured = match self.content {
            Content::Present { extent, .. } => extent,
            Content::Missing { why } => return Ok(LogRecord { missing: Some(why.to_owned()), ..record }),
        };
        let trouble = |error| trouble(&self.request, error);
        let log = kubelets.reopen(&self.request).await.map_err(trouble)?;
        let chunks = stream::try_unfold(
            (log, Extent::default()),
            async |(mut log, mut received): (LogStream, Extent)| match log.next().await.map_err(trouble)? {
                Some(chunk) => {
                    received.advance(&chunk);
                    Ok(Some((chunk, (log, received))))
                }
                None if received < measured => Err(trouble(cut_short())),
                None => Ok(None),
            },
        );
        Ok(LogRecord { file: Some(draft.put_log(container, previous, chunks).await?), ..record })
    }
}

async fn content(kubelets: &Kubelets<'_>, plain: &LogRequest<'_>, slots: &[&Slot]) -> Result<Content, ApiError> {
    let stamped = LogRequest { timestamps: true, ..*plain };
    let shortest_tail = match kubelets.open(&LogRequest { tail: Some(SHORTEST_TAIL), ..stamped }, slots).await? {
        Logs::Stream(stream) => summarize(stream, StampReader::default()).await?,
        Logs::Never(why) => return Ok(Content::Missing { why }),
        Logs::Unfound => return Ok(Content::Missing { why: Logs::DROPPED }),
    };
    let end = find_the_end(kubelets, &stamped, shortest_tail).await?;
    let has_no_entry = end == Moment::default();
    let whole = summarize(kubelets.reopen(&stamped).await?, StampReader::with_goal(end)).await?;
    if whole.has_reached_goal || (has_no_entry && whole.bytes == 0) {
        Ok(Content::Present { extent: whole.extent, end: whole.end })
    } else {
        Err(cut_short())
    }
}

/// Lines with one time cannot be told apart, so the tail must hold all that have the last time. It is made longer
/// until it starts with another time, or stops growing because it is the whole log.
async fn find_the_end(
    kubelets: &Kubelets<'_>,
    stamped: &LogRequest<'_>,
    mut tail: Summary,
) -> Result<Moment, ApiError> {
    let mut entries = SHORTEST_TAIL;
    while tail.bytes > 0
        && tail.end.bytes == tail.bytes
        && let Some(more) = entries.checked_mul(TAIL_GROWTH)
    {
        let longer = kubelets.reopen(&LogRequest { tail: Some(more), ..*stamped }).await?;
        let longer = summarize(longer, StampReader::default()).await?;
        if ends_before(&longer, &tail) {
            return Err(cut_short());
        }
        if longer.bytes == tail.bytes {
            break;
        }
        entries = more;
        tail = longer;
    }
    Ok(tail.end)
}

fn ends_before(longer: &Summary, shorter: &Summary) -> bool {
    // A tail that starts within the last line is stamped with the time of that piece, which is later than the line's.
    let may_be_part_of_the_last_line = shorter.lines == 1 && shorter.bytes < longer.end.bytes;
    longer.bytes < shorter.bytes || (longer.end.stamp < shorter.end.stamp && !may_be_part_of_the_last_line)
}

async fn summarize(mut stream: LogStream, mut reader: StampReader) -> Result<Summary, ApiError> {
    while let Some(chunk) = stream.next().await? {
        reader.read(&chunk);
    }
    Ok(reader.finish())
}

fn cut_short() -> ApiError {
    ApiError::Lost("it was cut short on its way from the kubelet, or was rotated while it was being read".into())
}

fn trouble(request: &LogRequest, error: ApiError) -> Trouble {
    Trouble::Cluster(format!("the log of container {}", request.container), error)
}
