import {
  holdsNarrowText,
  isBinary,
  parseSkillDocument,
  parseSkillText,
  textOf,
  wideMarkOf,
  withLineFeeds,
} from '#libs/formats/skill-format';
import { oncePerAudit } from './once.js';

/** The text of a file, unless it is data that happens to decode, or holds plain bytes behind a UTF-16 mark. */
export const auditedText = oncePerAudit((file) => {
  const text = textOf(file);
  if (text === undefined) return undefined;
  const isSound =
    file.encoding ?? !(isBinary(file.bytes, text) || (wideMarkOf(file.bytes) && holdsNarrowText(file.bytes)));
  return isSound ? withLineFeeds(text) : undefined;
});

/** As `parseSkillDocument`. */
export const documentOf = oncePerAudit((file) => {
  const text = auditedText(file);
  return text === undefined ? parseSkillDocument(file) : parseSkillText(text);
});
