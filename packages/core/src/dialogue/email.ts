import type { Document } from '../document/types.js';
import { toWordSpan } from '../text/char-spans.js';
import type { Speaker, Turn } from './types.js';

const LINE = /^([ \t>]*)(.*)$/gm;
const FROM_HEADER = /^\**(?:From|De|Von|Van|Da|Fra) ?:\** *(.{1,200})$/;
const TO_HEADER = /^\**(?:To|Para|An|Aan|À|A|Til) ?:\** *(.{1,200})$/;
const OTHER_HEADER = /^\**(?:Subject|Sent|Date|Asunto|Enviado|Betreff|Gesendet|Onderwerp|Verzonden|Objet|Oggetto) ?:/;
/** The line with which a mail client introduces a quoted message. */
const REPLY_LINE =
  /^(?:(?:On|El|Le|Il|Em) (.{1,200}) (?:wrote|escribió|a écrit|ha scritto|escreveu)|(?:Op|Am) .{1,100} (?:schreef|schrieb) (.{1,100}?)) ?:$/;
const ADDRESS = /[\w.+-]{1,64}@[\w.-]{1,100}\w/;
const TRAILING_NAME =
  /(?<!\S)(?:(?![AP]M\b)\p{Lu}[\p{L}\p{M}.'’-]* (?:(?:van|von|de|del|der) )*)*\p{Lu}[\p{L}\p{M}.'’-]*$/u;
/** The number of lines after `From:` in which the other headers are expected. */
const HEADER_LINE_COUNT = 5;

/** Creates a function that returns the same speaker for mailboxes with the same name or address. */
function createMailboxParser(): (mailbox: string) => Speaker {
  const speakersByKey = new Map<string, Speaker>();
  return (mailbox) => {
    const address = ADDRESS.exec(mailbox)?.[0];
    const displayName = mailbox
      .replace(/[<[(].*|"/g, '')
      .replace(ADDRESS, '')
      .replace(/^([^,\s]+), ([^,]+?) *$/, '$2 $1')
      .trim();
    const [nameKey, addressKey] = [displayName.toLowerCase(), address?.toLowerCase() ?? ''];
    const speaker = speakersByKey.get(addressKey) ?? speakersByKey.get(nameKey) ?? { name: displayName || address };
    for (const key of [nameKey, addressKey]) if (key) speakersByKey.set(key, speaker);
    return speaker;
  };
}

/** Whether a `To:` header has several mailboxes. "Chen, Sarah <s@example.com>" is one. */
function hasSeveralRecipients(header: string): boolean {
  const addressCount = header.split('@').length - 1;
  return (
    addressCount > 1 || header.includes(';') || (header.includes(',') && !/^"?[^,\s@]+, [^,\s]+(?: <.*)?$/.test(header))
  );
}

/** Finds the messages of an email thread from its headers, its reply lines and its levels of `>` quoting. */
export function findEmailTurns(document: Document): Turn[] {
  const lines = Array.from(document.text.matchAll(LINE), ({ 0: line, 1: prefix, 2: content, index }) => ({
    range: { start: index, end: index + line.length },
    depth: prefix.split('>').length - 1,
    content: content.trim(),
  })).filter(({ content }) => content);

  const parseMailbox = createMailboxParser();
  const messagesByDepth = new Map<number, Pick<Turn, 'speaker' | 'addressee'>>();
  let hasSender = false;
  const messages = lines.map(({ depth, content }, index) => {
    const sender = FROM_HEADER.exec(content)?.[1];
    const reply = REPLY_LINE.exec(content);
    if (sender) {
      const headers = lines.slice(index + 1, index + 1 + HEADER_LINE_COUNT).map((line) => line.content);
      const recipients = headers.map((header) => TO_HEADER.exec(header)?.[1]).find(Boolean);
      if (recipients || ADDRESS.test(sender) || headers.some((header) => OTHER_HEADER.test(header))) {
        const addressee = recipients && !hasSeveralRecipients(recipients) ? parseMailbox(recipients) : undefined;
        messagesByDepth.set(depth, { speaker: parseMailbox(sender), addressee });
        hasSender = true;
      }
    } else if (reply && /\d/.test(content)) {
      const author = reply[1] ?? reply[2];
      const name = TRAILING_NAME.exec(author.replace(/ ?[<(].*/, ''))?.[0] ?? '';
      const speaker = parseMailbox(`${name} <${ADDRESS.exec(author)?.[0] ?? ''}>`);
      messagesByDepth.set(Math.max(depth, lines[index + 1]?.depth ?? 0), { speaker });
      hasSender = true;
    }
    const message = messagesByDepth.get(depth) ?? { speaker: {} };
    messagesByDepth.set(depth, message);
    return message;
  });
  return hasSender ? lines.map(({ range }, index) => ({ ...toWordSpan(document, range), ...messages[index] })) : [];
}
