//! A digest as the body that each service's webhook takes, within that service's limits.

use serde_json::{Value as Json, json};

use super::chat::Chat;
use super::digest::Digest;
use crate::policy::MessageFormat;

/// Nobody reads more than this in a chat.
const MOST_LISTED: usize = 30;
/// The characters in the text of a section block.
const SLACK_SECTION: usize = 3_000;
/// Teams takes 28 kB, counted in UTF-16 and with its own envelope around the card.
const TEAMS_BYTES: usize = 13_000;
const DISCORD_CONTENT: usize = 2_000;
const DISCORD_SUPPRESS_EMBEDS: u32 = 1 << 2;

/// It lists as many objects as fit.
pub fn body(format: MessageFormat, digest: &Digest) -> Json {
    let render = match format {
        MessageFormat::Json => return json!(digest),
        MessageFormat::Slack => slack,
        MessageFormat::Teams => teams,
        MessageFormat::Discord => discord,
    };
    let fitting = (1..=MOST_LISTED).rev().map(|most| render(&Chat::of(digest, most))).find(|message| message.fits);
    fitting.unwrap_or_else(|| render(&Chat::of(digest, 0))).body
}

struct Message {
    body: Json,
    fits: bool,
}

/// Slack reads no markup, mention or link in `plain_text`. The top-level `text` is what a push notification shows.
fn slack(chat: &Chat) -> Message {
    let texts: Vec<_> =
        [chat.title.clone()].into_iter().chain(chat.paragraphs.iter().map(|it| it.join("\n"))).collect();
    let section = |text| json!({"type": "section", "text": {"type": "plain_text", "text": text, "emoji": false}});
    let blocks: Vec<_> = texts.iter().map(section).collect();
    Message {
        body: json!({"text": chat.title, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false, "blocks": blocks}),
        fits: texts.iter().all(|text| length(text) <= SLACK_SECTION),
    }
}

/// An Adaptive Card. A TextRun, unlike a TextBlock, is never read as Markdown.
fn teams(chat: &Chat) -> Message {
    let block = |text: &String, weight, spacing| {
        let run = json!({"type": "TextRun", "text": text, "weight": weight});
        json!({"type": "RichTextBlock", "spacing": spacing, "inlines": [run]})
    };
    let lines = chat.paragraphs.iter().flat_map(|lines| lines.iter().enumerate());
    let lines = lines.map(|(index, line)| block(line, "Default", if index == 0 { "Medium" } else { "None" }));
    let blocks: Vec<_> = [block(&chat.title, "Bolder", "None")].into_iter().chain(lines).collect();
    let card = json!({"type": "AdaptiveCard", "version": "1.2", "msteams": {"width": "Full"}, "body": blocks});
    let attachment = json!({"contentType": "application/vnd.microsoft.card.adaptive", "content": card});
    let body = json!({"type": "message", "attachments": [attachment]});
    Message { fits: body.to_string().len() <= TEAMS_BYTES, body }
}

/// Discord has no plain text, so all is in one code block.
fn discord(chat: &Chat) -> Message {
    let paragraphs: Vec<_> = chat.paragraphs.iter().map(|lines| lines.join("\n")).collect();
    let content = format!("```text\n{}\n\n{}\n```", chat.title, paragraphs.join("\n\n"));
    Message {
        fits: length(&content) <= DISCORD_CONTENT,
        body: json!({"content": content, "allowed_mentions": {"parse": []}, "flags": DISCORD_SUPPRESS_EMBEDS}),
    }
}

/// In UTF-16 units, which is the most that a service can mean by "characters".
fn length(text: &str) -> usize {
    text.encode_utf16().count()
}
