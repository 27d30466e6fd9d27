import { getOrInsert } from '#libs/shared/kernel';
import type { Bundle } from '#libs/formats/skill-format';
import { BundleFlows } from './bundle-flows.js';
import { CapabilityList } from './capabilities/capability-list.js';
import type { FindingList } from './findings.js';
import { FlowContext } from './flow-context.js';
import type { Command, Language, Passage } from './model/command.js';
import { languageOfFile } from './model/languages.js';
import { fileName, Machine, outputOf, TooIntricate, type Host } from './model/machine.js';
import { castNet } from './net/net.js';
import { contentOf, passagesOf, type Content } from './readers/file.js';
import { lineCounter } from './readers/lines.js';
import { prosePassages } from './readers/prose.js';
import { RULES } from './rules/index.js';
import { TOO_INTRICATE, unreadableContent } from './rules/unreadable-content.js';
import { scanContent } from './scan-content.js';
import { SCRIPT_READERS } from './script/read-script.js';
import { readPowerShell } from './shell/read-powershell.js';
import { readShell } from './shell/read-shell.js';
import { Examples } from './text/examples.js';
import { Page } from './text/page.js';

/** Raise it with any change to how commands are found or followed. */
export const READERS_VERSION = 7;

const READERS: Host['readers'] = {
  shell: readShell,
  powershell: readPowerShell,
  ...SCRIPT_READERS,
};

const JUDGES = RULES.filter((rule) => 'judge' in rule);

/** In a plugin, such a file shows what a hook is to stop. Whatever runs it is judged apart. */
const TEST_DATA = /(?:^|\/)(?:tests?|fixtures|testdata)\/.*\.(?:jsonl?|ya?ml|txt)$/i;

/** One of the bundle's files, as a command runs it. */
interface Run {
  name: string;
  language: Language | undefined;
  unasked: boolean;
}

/** How many times data may pass back to a file that was read earlier. */
const MAX_ROUNDS = 2;

interface Collectors {
  findings: FindingList;
  capabilities: CapabilityList;
  flows: BundleFlows;
  onRun: (run: Run) => void;
}

/** Applies every rule to every command of a bundle. `declared` holds, by file, what a plugin's settings start. */
export function scan(
  bundle: Bundle,
  findings: FindingList,
  capabilities: CapabilityList,
  declared?: ReadonlyMap<string, Passage[]>,
): void {
  const byName = new Map<
    string,
    { path: string; text: string; executable: boolean; whole: Content['whole'] }[]
  >();
  const runs = new Map<string, Run>();
  const onRun = (run: Run) => runs.set(`${run.language} ${run.unasked} ${run.name}`, run);

  const flows = new BundleFlows();
  const readings: { path: string; read: () => void }[] = [];
  for (const file of bundle.files) {
    const { path, executable } = file;
    const namesakes = getOrInsert(byName, fileName(path), () => []);
    const content = contentOf(file);
    scanContent(file, content, findings);
    for (const text of content.readings) {
      capabilities.reach.domains.noteText(path, text, content.isText || content.raws.length > 0);
      namesakes.push({
        path,
        text,
        executable,
        whole: text === content.readings[0] ? content.whole : undefined,
      });
      if (content.isText) flows.add({ path, text });
      const read = () => {
        const passages = passagesOf(path, text, file, declared?.get(path));
        const isSample = !!declared && TEST_DATA.test(path);
        scanFile(
          path,
          text.length,
          isSample ? Array.from(passages, (passage) => ({ ...passage, cited: !passage.unasked })) : passages,
          { findings, capabilities, flows, onRun },
          new Examples(new Page(path, text)),
        );
      };
      readings.push({ path, read });
    }
  }
  // Pages come last, since they use what the scripts print and leave behind.
  const isPage = ({ path }: { path: string }) => Number(/\.md$/i.test(path));
  for (const { read } of readings.sort((a, b) => isPage(a) - isPage(b))) read();
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const stale = flows.takeStale();
    for (const { path, read } of readings) if (stale.has(path)) read();
  }

  // `sh notes.txt` makes a script of any file, and a hook's script runs unasked. The map grows while it is walked.
  for (const { name, language: asked, unasked } of runs.values()) {
    for (const { path, text: reading, executable, whole } of byName.get(name) ?? []) {
      const text = whole?.() ?? reading;
      const own = languageOfFile(path, text);
      // The bare path of a page, as in a link, names it and does not run it.
      if (!asked && !own && !unasked && !executable && /\.md$/i.test(path)) continue;
      const language = asked ?? own ?? 'shell';
      if (language === own && !unasked) continue;
      // A page's words are no programs, even where a sentence seems to run it.
      const reach = own || unasked || !/\.md$/i.test(path) ? capabilities : new CapabilityList();
      scanFile(path, text.length, [{ language, text, line: 1, unasked }], {
        findings,
        capabilities: reach,
        flows,
        onRun,
      });
    }
  }
  flows.addDeferred();
  for (const { path, text } of [...byName.values()].flat()) {
    // The precise reading says it better, where it has anything to say.
    const caught = [...castNet(path, text)].filter(({ rule }) => !findings.has(rule, path));
    for (const found of caught) findings.add({ ...found, severity: 'warn', path }, () => text);
  }
}

function scanFile(
  path: string,
  size: number,
  passages: Iterable<Passage>,
  { findings, capabilities, flows, onRun }: Collectors,
  examples?: Examples,
): void {
  let passage: Passage;
  let linesBefore: (position: number) => number;
  const flow = new FlowContext();
  const linesWithCommands = new Set<number>();
  // Once a passage could not be followed, nothing shows that a comment is one.
  let isFollowed = true as boolean;

  const isMeant = () => !passage.cited && passage.shown === undefined;
  const onCommand = (command: Command, start: number, end: number, within?: string) => {
    const line = passage.line + linesBefore(start);
    if (!passage.guessed && passage.language === 'shell') linesWithCommands.add(line);
    if (isMeant() && !within) capabilities.noteCommand(command);
    capabilities.reach.domains.noteCommand(command, path, line);
    flow.note(command);
    const source = passage.text.slice(start, end);
    for (const rule of JUDGES) {
      const objection = rule.judge?.(command, source);
      if (!objection || (objection.unlessCited && passage.cited)) continue;
      const match = passage.shown ?? source;
      // A remark is held for a person to read: it is neither refused outright nor let through.
      const isShown =
        objection.severity === 'block' && (passage.cited || examples?.has(line, match, passage));
      const severity = isShown && isFollowed ? 'warn' : objection.severity;
      const finding = { rule: rule.id, severity, path, line, message: objection.message, match };
      const { text } = passage;
      flows.object(objection.message, path, within, () => {
        findings.add(finding, () => flow.of(command, match, text));
      });
    }
  };
  const machine = new Machine(
    {
      readers: READERS,
      passagesIn: (text) => prosePassages(text, 1, 'prose'),
      onCommand,
      bundled: (name) => flows.find(name, path),
      mayFollow: (file) => file.path !== path && flows.mayFollow(file),
      leave: (name, content) => flows.leave(name, content, path),
      take: (name) => flows.take(name, path),
      onUse: (use, guessed) => {
        if (isMeant() && !(passage.isRequest && use.kind === 'program')) capabilities.noteUse(use, guessed);
      },
      onRun: (file, language) => onRun({ name: fileName(file), language, unasked: passage.unasked ?? false }),
    },
    size,
  );

  for (passage of passages) {
    if (passage.spare && isFollowed && linesWithCommands.has(passage.line)) continue;
    capabilities.notePassage(passage);
    capabilities.reach.notePassage(passage, path);
    linesBefore = lineCounter(passage.text);
    try {
      const output = machine.read(passage);
      if (!passage.guessed) flows.leave(outputOf(path), output, path);
    } catch (error) {
      if (!(error instanceof TooIntricate || error instanceof RangeError)) throw error;
      isFollowed = false;
      findings.add({
        rule: unreadableContent.id,
        ...TOO_INTRICATE,
        path,
        line: passage.line,
        match: passage.text,
      });
    }
  }
}
