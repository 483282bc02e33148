//! A digest as the bodies that each service's webhook takes, within that service's limits.

use bytes::Bytes;
use serde_json::{Value as Json, json};

use super::chat::{Chat, Line};
use super::digest::Digest;
use crate::policy::MessageFormat;

/// Nobody reads more than this in a chat.
const MOST_LISTED: usize = 30;
/// The characters in the text of a section block.
const SLACK_SECTION: usize = 3_000;
const DISCORD_SUPPRESS_EMBEDS: u32 = 1 << 2;

pub struct Message {
    pub body: Bytes,
    /// How many of the digest's notices it tells of. They follow those of the messages before it.
    pub notices: usize,
}

struct Service {
    /// For the title and the lines of one message, in the unit of `size`.
    room: usize,
    size: fn(&str) -> usize,
    render: fn(&str, &[Line]) -> Json,
}

const SLACK: Service = Service { room: 12_000, size: characters, render: slack };
/// Teams takes 28 kB, counted in UTF-16 and with its own envelope around the card.
const TEAMS: Service =
    Service { room: 12_500, size: |text| teams_block(text, "Default", "Medium").to_string().len() + 1, render: teams };
/// Discord takes 2,000 characters, with the fences of the code block.
const DISCORD: Service = Service { room: 1_980, size: characters, render: discord };

/// One that lists as many objects as fit, or several if those that hold data do not.
pub fn messages(format: MessageFormat, digest: &Digest) -> Vec<Message> {
    let service = match format {
        MessageFormat::Json => {
            return vec![Message {
                body: serde_json::to_vec(digest).unwrap_or_default().into(),
                notices: digest.notice.total,
            }];
        }
        MessageFormat::Slack => SLACK,
        MessageFormat::Teams => TEAMS,
        MessageFormat::Discord => DISCORD,
    };
    let fits = |chat: &Chat| service.fitting(&chat.title, &chat.lines) == chat.lines.len();
    let shortest = Chat::of(digest, 0);
    let fullest = fits(&shortest).then(|| (1..=MOST_LISTED).rev().map(|most| Chat::of(digest, most)).find(fits));
    service.pages(fullest.flatten().unwrap_or(shortest))
}

impl Service {
    /// How many of the first lines fit in one message.
    fn fitting(&self, title: &str, lines: &[Line]) -> usize {
        let totals = lines.iter().scan((self.size)(title), |total, line| {
            *total += (self.size)(&line.text);
            Some(*total)
        });
        totals.take_while(|total| *total <= self.room).count()
    }

    fn pages(&self, chat: Chat) -> Vec<Message> {
        let continued = format!("{} (continued)", chat.title);
        let mut messages = Vec::new();
        let mut left = &chat.lines[..];
        while !left.is_empty() {
            let title = if messages.is_empty() { &chat.title } else { &continued };
            let (page, rest) = left.split_at(self.fitting(title, left).max(1));
            let body = (self.render)(title, page).to_string().into();
            messages.push(Message { body, notices: page.iter().map(|line| line.notices).sum() });
            left = rest;
        }
        messages
    }
}

/// Slack reads no markup, mention or link in `plain_text`. The top-level `text` is what a push notification shows.
fn slack(title: &str, lines: &[Line]) -> Json {
    let mut texts = vec![title.to_owned()];
    for line in lines {
        let has_room = |text: &&mut String| characters(text) + characters(&line.text) <= SLACK_SECTION;
        match texts[1..].last_mut().filter(has_room).filter(|_| !line.begins_a_paragraph) {
            Some(text) => *text += &format!("\n{}", line.text),
            None => texts.push(line.text.clone()),
        }
    }
    let section = |text| json!({"type": "section", "text": {"type": "plain_text", "text": text, "emoji": false}});
    let blocks: Vec<_> = texts.iter().map(section).collect();
    json!({"text": title, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false, "blocks": blocks})
}

/// An Adaptive Card.
fn teams(title: &str, lines: &[Line]) -> Json {
    let lines = lines
        .iter()
        .map(|line| teams_block(&line.text, "Default", if line.begins_a_paragraph { "Medium" } else { "None" }));
    let blocks: Vec<_> = [teams_block(title, "Bolder", "None")].into_iter().chain(lines).collect();
    let card = json!({"type": "AdaptiveCard", "version": "1.2", "msteams": {"width": "Full"}, "body": blocks});
    let attachment = json!({"contentType": "application/vnd.microsoft.card.adaptive", "content": card});
    json!({"type": "message", "attachments": [attachment]})
}

/// A TextRun, unlike a TextBlock, is never read as Markdown.
fn teams_block(text: &str, weight: &str, spacing: &str) -> Json {
    json!({"type": "RichTextBlock", "spacing": spacing, "inlines": [{"type": "TextRun", "text": text, "weight": weight}]})
}

/// Discord has no plain text, so all is in one code block.
fn discord(title: &str, lines: &[Line]) -> Json {
    let text: String = lines
        .iter()
        .map(|line| format!("{}\n{}", if line.begins_a_paragraph { "\n" } else { "" }, line.text))
        .collect();
    json!({"content": format!("```text\n{title}{text}\n```"), "allowed_mentions": {"parse": []}, "flags": DISCORD_SUPPRESS_EMBEDS})
}

/// In UTF-16 units, which is the most that a service can mean by "characters", and with the line breaks before it.
fn characters(text: &str) -> usize {
    text.encode_utf16().count() + 2
}
