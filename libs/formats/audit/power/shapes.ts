import { setOf } from '#libs/shared/kernel';
import { oncePerCommand, type Command } from '../model/command.js';
import { hasGap } from '../model/value.js';

/** A choice of patterns, written as words. `␣` stands for a space. */
export function oneOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join('|').replaceAll('␣', ' ')})`;
}

/** Their arguments are text to print, search or test. */
const INERT = setOf(
  `echo printf write-output write-host write-warning write-error [ [[ test grep egrep rg select-string man help which
  log info warn error die fail # //`,
);

export const DATABASE_CLIENTS =
  'psql mysql mariadb sqlcmd mongo mongosh clickhouse-client cqlsh snowsql cockroach bq invoke-sqlcmd';
const READS_ORDERS = setOf(DATABASE_CLIENTS);

export function isInert({ program }: Command): boolean {
  return INERT.has(program);
}

/**
 * Programs, or `*` for any, then patterns that must each match whole arguments, in any order and any case.
 * A pattern after `!` must not match, and one after `^` must match the first arguments.
 */
export type Shape = readonly [programs: string, ...terms: string[]];

const MAX_SOURCE = 400;

interface Compiled {
  message: string;
  terms: { pattern: RegExp; isWanted: boolean }[];
}

/** Finds the message of the first shape that a command has. */
export function shapeTable(
  table: [message: string, Shape[]][],
): (command: Command, source?: string) => string | undefined {
  const byProgram = new Map<string, Compiled[]>();
  for (const [message, shapes] of table) {
    for (const [programs, ...terms] of shapes) {
      const compiled = { message, terms: terms.map(compile) };
      for (const name of setOf(programs)) byProgram.set(name, [...(byProgram.get(name) ?? []), compiled]);
    }
  }
  const general = byProgram.get('*');
  return (command, source = '') => {
    const own = byProgram.get(command.program);
    if ((!own && (!general || command.args.length < 2)) || isInert(command)) return undefined;
    const line = withNames(lineOf(command), command, source);
    const message = firstFit(own, line) ?? firstFit(general, line);
    return message !== undefined && !ONLY_LOOKS.test(line) ? message : undefined;
  };
}

function firstFit(shapes: Compiled[] = [], line: string): string | undefined {
  return shapes.find(({ terms }) => terms.every(({ pattern, isWanted }) => pattern.test(line) === isWanted))
    ?.message;
}

const lineOf = oncePerCommand(({ program, args, input }) => {
  let line = args.join(' ');
  // Statements are as often piped in as given in an argument.
  if (READS_ORDERS.has(program)) line += args.length > 0 ? ` ${input.text}` : input.text;
  return withSingleSpaces(line);
});

/** A variable's value is unknown, but its name may tell a test's database from production's. */
function withNames(line: string, { args }: Command, source: string): string {
  if (!source.includes('$') || !args.some(hasGap)) return line;
  return withSingleSpaces([line, ...(source.slice(0, MAX_SOURCE).match(/\$\{?\w+/g) ?? [])].join(' ; '));
}

const withSingleSpaces = (line: string) => (/[^\S ]| {2}/.test(line) ? line.replace(/\s+/g, ' ') : line);

const ONLY_LOOKS = /(?:^| )(?:--help|--dry-?run(?:=(?:client|server|true))?|-whatif|--what-if)(?: |$)/i;

function compile(term: string): Compiled['terms'][number] {
  const source = term.replace(/^[!^]/, '');
  return {
    pattern: new RegExp(`${term.startsWith('^') ? '^' : '(?:^|[ =])'}(?:${source})(?![^\\s=;,])`, 'i'),
    isWanted: !term.startsWith('!'),
  };
}
