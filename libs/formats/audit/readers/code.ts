import type { Language, Passage } from '../model/command.js';
import { commentIn } from './citations.js';
import { linesThatMayAct } from './lines.js';
import { after, opensCommand } from './phrases.js';
import { commandPassages, prosePassages, scriptPassages, type Setting } from './prose.js';

/** Variables, and keywords of other languages that are programs too. */
const OWN_WORD = /^(?:\$|(?:export|declare|type)$)/;

/** A script or a fence. Its label may lie and its strings may be read as orders, so each line is looked at too. */
export function* codePassages(
  text: string,
  line: number,
  language: Language | undefined,
  setting: Setting = 'code',
): Generator<Passage> {
  if (language === undefined) {
    yield* scriptPassages({ text, line, guessed: true });
    yield* prosePassages(text, line, setting);
    return;
  }
  if (language === 'shell') yield* commandPassages({ text, line });
  else yield { text, line, language };

  for (const { text: content, index } of linesThatMayAct(text)) {
    const comment = commentIn(content, language);
    const code = content.trimStart();
    const isCommand = looksLikeCommand(code);
    if (comment) yield* prosePassages(comment.text, line + index, comment.isRemark ? 'comment' : 'code');
    if (isCommand) {
      yield* commandPassages({ text: code, line: line + index, guessed: true, spare: language === 'shell' });
    }
  }
}

function looksLikeCommand(code: string): boolean {
  const word = /^[^\s=(]+/.exec(code)?.[0] ?? '';
  const rest = after(code, word.length);
  return rest.startsWith(' ') && !OWN_WORD.test(word) && opensCommand(word, rest);
}
