//! Pages through one list. The server makes each page while the one before it is still on its way.

use std::time::Duration;

use http_body_util::BodyExt;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::page_reader::{PageError, PageMetadata, PageReader};
use super::request::{Request, escape, lost};
use super::{ApiError, Cluster};
use crate::object::Version;
use crate::object::wire::Item;

/// What kubectl asks for. It is about 2.5 MB of pods.
pub const MOST_ITEMS: usize = 500;
/// The server holds a whole page in memory, and it must arrive within the time-out. So large objects come in fewer.
const PAGE_BYTES: usize = 16_000_000;
const FEWEST_ITEMS: usize = 10;
const MOST_BYTES_OF_A_SHORT_LIST: usize = 256_000;
/// A page is handed over in chunks of this size. One waits to be parsed, and the rest waits in the socket, still zipped.
const CHUNK: usize = 64 * 1024;

/// Adds what the caller keeps of an item, which may be nothing. An error makes the whole read unsound.
pub trait Reduce<T>: FnMut(&Item, &mut Vec<T>) -> Result<(), String> {}
impl<T, F: FnMut(&Item, &mut Vec<T>) -> Result<(), String>> Reduce<T> for F {}

/// What one read found.
pub struct Listing<T> {
    pub items: Vec<T>,
    /// The list's resourceVersion. It is missing for a read by name.
    pub version: Version,
    /// It took several pages, or many bytes. It is then cheaper to watch than to read again.
    pub is_long: bool,
    /// For [`crate::object::Filter::First`]: how many objects the whole list has, if the server says.
    pub in_all: Option<usize>,
}

pub(super) struct List {
    pub path: String,
    /// Empty, or query parameters that each start with `&`.
    pub selectors: String,
    pub accept: &'static str,
    pub first_limit: usize,
}

/// A page that has been asked for. Dropping it ends the request.
struct Coming {
    token: String,
    chunks: mpsc::Receiver<Vec<u8>>,
    ending: JoinSet<Result<(), ApiError>>,
}

/// The progress through one list.
struct Paging<'a> {
    cluster: &'a Cluster,
    list: &'a List,
    limit: usize,
    /// Of the pages so far.
    items: usize,
    bytes: usize,
    /// The page after the one in hand. Only the whole of that one confirms its token.
    ahead: Option<Coming>,
}

impl<T> Listing<T> {
    pub fn unversioned(items: Vec<T>) -> Self {
        Self { items, version: "".into(), is_long: false, in_all: None }
    }
}

impl Cluster {
    pub(super) async fn pages<T>(&self, list: &List, reduce: &mut impl Reduce<T>) -> Result<Listing<T>, ApiError> {
        let mut paging = Paging { cluster: self, list, limit: list.first_limit, items: 0, bytes: 0, ahead: None };
        let mut items = Vec::new();
        let mut backoff = self.backoff();
        let mut page = paging.ask("", Duration::ZERO);
        loop {
            let token = page.token.clone();
            let kept_before = items.len();
            page = match paging.take_in(page, |item| reduce(item, &mut items)).await {
                // Every page of a list has the same version.
                Ok(last) if last.next.is_empty() => {
                    let is_long = paging.items > MOST_ITEMS || paging.bytes > MOST_BYTES_OF_A_SHORT_LIST;
                    return Ok(Listing { items, version: last.version.as_str().into(), is_long, in_all: None });
                }
                Ok(metadata) if metadata.next == token => return Err(ApiError::Garbled("it repeats a page".into())),
                Ok(metadata) => {
                    backoff = self.backoff();
                    paging.ahead.take().unwrap_or_else(|| paging.ask(&metadata.next, Duration::ZERO))
                }
                Err(PageError::Item(cause)) => return Err(ApiError::Garbled(cause)),
                Err(PageError::Reply(error)) => {
                    let Some(pause) = backoff.after(&error) else { return Err(error) };
                    tracing::debug!(path = list.path, ?error, ?pause, "retrying");
                    // A first page that is read again belongs to another version of the list.
                    paging.ahead = None;
                    items.truncate(kept_before);
                    if let ApiError::Lost(_) = error {
                        // It may have been too large to arrive in time.
                        paging.limit = (paging.limit / 2).max(FEWEST_ITEMS);
                    }
                    paging.ask(&token, pause)
                }
            };
        }
    }

    /// One attempt. The first bytes are handed over at once, as they may have the token for the next page.
    async fn receive(&self, request: &Request, chunks: &mpsc::Sender<Vec<u8>>) -> Result<(), ApiError> {
        let mut body = self.open(request).await?.into_body();
        let mut chunk = Vec::new();
        let mut is_first = true;
        while let Some(frame) = body.frame().await {
            let data = frame.map_err(lost)?.into_data().unwrap_or_default();
            if !chunk.is_empty() && chunk.len() + data.len() > CHUNK {
                chunks.send(std::mem::take(&mut chunk)).await.map_err(|_| ApiError::Stopped)?;
                chunk.reserve_exact(CHUNK);
            }
            chunk.extend_from_slice(&data);
            if is_first && !chunk.is_empty() {
                chunks.send(std::mem::take(&mut chunk)).await.map_err(|_| ApiError::Stopped)?;
                is_first = false;
            }
        }
        chunks.send(chunk).await.map_err(|_| ApiError::Stopped)
    }
}

impl Paging<'_> {
    /// An empty token asks for the first page.
    fn ask(&self, token: &str, pause: Duration) -> Coming {
        let List { path, selectors, accept, .. } = self.list;
        let from = if token.is_empty() { String::new() } else { format!("&continue={}", escape(token)) };
        // No resourceVersion: "0" may be stale, and ignores the limit.
        let request = Request::get(format!("{path}?limit={}{selectors}{from}", self.limit), accept);
        let cluster = self.cluster.clone();
        let (sender, chunks) = mpsc::channel(1);
        let mut ending = JoinSet::new();
        ending.spawn(async move {
            let attempt = async {
                if !pause.is_zero() {
                    tokio::time::sleep(pause).await;
                }
                cluster.in_turn(cluster.in_time(cluster.receive(&request, &sender))).await
            };
            cluster.unless_stopped(attempt).await
        });
        Coming { token: token.to_owned(), chunks, ending }
    }

    async fn take_in(
        &mut self,
        mut page: Coming,
        mut reduce: impl FnMut(&Item) -> Result<(), String>,
    ) -> Result<PageMetadata, PageError> {
        let mut reader = PageReader::default();
        let mut count = 0;
        let mut bytes = 0;
        let mut each = |item: &Item| {
            count += 1;
            reduce(item)
        };
        while let Some(chunk) = page.chunks.recv().await {
            bytes += chunk.len();
            reader.push(&chunk, &mut each)?;
            let is_first_chunk = bytes == chunk.len();
            let next = reader.metadata.as_ref().map(|metadata| &*metadata.next).filter(|_| is_first_chunk);
            if let Some(token) = next.filter(|token| !token.is_empty() && *token != page.token) {
                self.ahead = Some(self.ask(token, Duration::ZERO));
            }
        }
        let ending = page.ending.join_next().await.ok_or(ApiError::Stopped).and_then(|ended| ended.map_err(lost)?);
        ending.map_err(PageError::Reply)?;
        let metadata = reader.finish(&mut each)?;
        self.items += count;
        self.bytes += bytes;
        if let Some(bytes_each) = bytes.checked_div(count) {
            self.limit = (PAGE_BYTES / bytes_each.max(1)).clamp(FEWEST_ITEMS, MOST_ITEMS);
        }
        Ok(metadata)
    }
}
