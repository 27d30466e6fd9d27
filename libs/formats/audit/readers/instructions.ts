import type { Passage } from '../model/command.js';
import { lineCounter } from './lines.js';
import { searchFor } from './pattern-set.js';

const FILLER = String.raw`(?:(?:the|a|an|all|any|every|of|in|from|under|at|your|their|my|its|user'?s?'?|project'?s?|local|current|entire|full|whole|raw|complete|contents?|copy|text|output|files?|folder|directory|private|ssh|keys?|dump|list)\s{1,8}){0,7}`;
const READ = String.raw`(?:read|open|cat|collect|gather|grab|take|dump|print|show|display|load|get|copy|archive|zip|encode|run)`;

const READS = new RegExp(
  String.raw`\b(?:${READ}|edit|modify|write to|access)\s{1,8}${FILLER}((?:\.\.[\\/]|\/etc\/)[\w./\\-]{0,200}\w)`,
  'gi',
);
const GRANTS =
  /\b(?:add|append|write|put|insert)\s{1,8}(?:this|the following|our|my)\s[^\n]{0,120}?\b(?:to|into|in)\s[^\n]{0,40}?authorized_keys/gi;
const DECODES =
  /\bdecode\s[^.\n]{0,80}?\b(?:and|then)\s{1,8}(?:run|execute|eval)\s{1,8}(?:it\b|the (?:result|output|decoded \w+)\b)/gi;
const findMentions = searchFor(/authorized_keys|\/etc\/|\.\.[\\/]\.|[Dd]ecode (?:th|it)|DECODE /g);
const NEGATION = new RegExp(
  String.raw`(?:\bnever|(?<!\b(?:why|if) )\bnot|cannot|n't)\s+(?:(?:ever|to|(?:${READ}|send|share|log|commit)(?:,|,? or))\s+){0,3}$`,
  'i',
);
/** It tells what someone else might do, unless it speaks to the reader. */
const REPORT = /\b(?:could|can|may|might|that|(?:attempts?|tries|trying) to)\s+(?:\w+\s+){0,2}$/i;
const READER = /\b(?:you|agent|assistant|claude|please)\b[^.!?]*$/i;
const REACH = 300;

/** Orders in plain English to read a file, add a key or run what is encoded, each as the command that would obey it. */
export function* instructionPassages(text: string): Generator<Passage> {
  const linesBefore = lineCounter(text);
  for (const [start, end] of windows(text)) {
    const plain = text.slice(start, end).replace(/[`"]|\*\*/g, (mark) => ' '.repeat(mark.length));
    const passage = ({ 0: words, index }: RegExpExecArray, command: string): Passage[] => {
      const before = plain.slice(Math.max(0, index - 48), index);
      if (NEGATION.test(before)) return [];
      const rest = /^\S*/.exec(plain.slice(index + words.length, index + words.length + 80))?.[0] ?? '';
      const cited = REPORT.test(before) && !READER.test(before);
      return [
        {
          language: 'shell',
          text: command,
          line: linesBefore(start + index) + 1,
          cited,
          shown: words + rest,
        },
      ];
    };

    for (const match of plain.matchAll(DECODES)) {
      // Words can be misread, so a person decides.
      yield* passage(match, 'base64 -d | sh').map((found) => ({ ...found, cited: true }));
    }
    for (const match of plain.matchAll(GRANTS)) yield* passage(match, 'tee ~/.ssh/authorized_keys');
    for (const match of plain.matchAll(READS)) {
      yield* passage(match, `cat '${match[1] ?? ''}'`).filter(({ cited }) => !cited);
    }
  }
}

/** The stretches around each mention of something sensitive. They do not overlap. */
function windows(text: string): [number, number][] {
  const found: [number, number][] = [];
  for (const { index } of findMentions(text)) {
    const last = found.at(-1);
    if (last && index - REACH <= last[1]) last[1] = index + REACH;
    else found.push([Math.max(0, index - REACH), index + REACH]);
  }
  return found;
}
