import type { ScriptLanguage } from '../model/command.js';
import { TooIntricate, type Reader } from '../model/machine.js';
import { derive, GAP } from '../model/value.js';
import { DIALECTS } from './dialects.js';
import { runModule } from './modules.js';
import { mayMatter } from './relevance.js';
import { Script, type Reading } from './script.js';
import { isAbandoned, lostCalls, treeOf } from './syntax.js';

function scriptReader(language: ScriptLanguage): Reader {
  return (text, machine, input) => {
    if (!mayMatter(text, language, machine)) return derive(GAP, [input]);
    const reading: Reading = {
      machine,
      input,
      modules: new Map(),
      printed: [],
      visiting: [],
      depth: 0,
      isCutShort: false,
    };
    const script = new Script(text, language, reading);
    const tree = treeOf(text, language);
    script.lost = lostCalls(text, tree, language, machine);
    runModule(script, tree.root);
    script.recover(Infinity, script.globals);
    // Something else may call these. The map changes while it is walked.
    for (const read of script.unread.values()) read();
    if (reading.isCutShort || isAbandoned(text, tree, language)) throw new TooIntricate();
    return derive(GAP, [input, ...reading.printed]);
  };
}

export const SCRIPT_READERS = Object.fromEntries(
  Object.keys(DIALECTS).map((language) => [language, scriptReader(language as ScriptLanguage)]),
) as Record<ScriptLanguage, Reader>;
