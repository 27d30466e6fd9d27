// The English of requests and of command lines.
import { eng } from 'stopword';
import { setOf } from '#libs/shared/kernel';
import { termsOf } from '#libs/formats/search';

const SAME_STEM: Record<string, string> = {
  cert: 'certificate',
  certs: 'certificate',
  db: 'database',
  dep: 'dependency',
  deps: 'dependency',
  env: 'environment',
  prod: 'production',
  repo: 'repository',
  creds: 'credential',
  config: 'configuration',
  gen: 'generate',
  regen: 'regenerate',
  rolled: 'roll',
  built: 'build',
  rebuilt: 'rebuild',
  added: 'add',
  adding: 'add',
  wrote: 'write',
  took: 'take',
};

/** "certificate" for "cert". */
export const spelledOut = (word: string): string =>
  Object.hasOwn(SAME_STEM, word) ? (SAME_STEM[word] ?? word) : word;

export const stemOf = (word: string): string => {
  const plain = word.toLowerCase();
  return termsOf(spelledOut(plain)).at(-1) ?? plain;
};

const VERBS = new Map(
  [
    ...setOf(`
      add analyze apply archive audit backfill backport backup benchmark bisect bootstrap build bump clean cleanup clear clone
      compile configure convert copy create cut debug decommission delete deploy deprecate destroy diagnose disable downgrade
      drain drop dump enable expose export extend extract fetch fix flush format generate grant import increase init install
      investigate invalidate list merge migrate move offboard onboard optimize patch pin profile promote provision prune
      publish pull purge push quarantine raise rebase rebuild record recover redeploy redrive refactor refresh regenerate
      register reindex reissue release reload remove rename renew repair replace replay requeue rerun reset resize resolve
      restart restore retire retry revert revoke rollback rotate scaffold scale seed setup ship sign split start stop swap
      switch sync tag translate triage undo uninstall unlock update upgrade upload validate verify write populate fill port
    `),
  ].map((verb) => [stemOf(verb), verb]),
);

/** The plain form of a verb that names work, for any of its forms. A noun such as "migration" has none. */
export const verbOf = (word: string): string | undefined =>
  /(?:ions?|ments?|ers?|ors?|als?|ives?)$/i.test(word) &&
  !/^(?:register|recover|archive|redrive)$/i.test(word)
    ? undefined
    : VERBS.get(stemOf(word));

/** Verbs for one kind of work, the most usual first. */
const SYNONYMS = [
  'add create provision scaffold register',
  'remove delete drop retire decommission',
  'deploy ship promote redeploy',
  'rollback revert undo',
  'rotate renew reissue swap replace',
  'regenerate refresh generate',
  'publish release cut',
  'upgrade bump update',
  'backport port',
  'backfill populate fill',
  'restore recover',
  'fix repair resolve',
  'debug diagnose investigate triage',
  'replay redrive requeue retry',
].map((verbs) => verbs.split(' '));

export const synonymsOf = (verb: string): string[] =>
  SYNONYMS.find((verbs) => verbs.includes(verb)) ?? [verb];

const UNDOING = setOf(
  'remove delete drop retire revoke disable uninstall decommission offboard deprecate destroy rollback revert undo downgrade',
);
const MAKING = setOf('add create grant enable install onboard provision scaffold register deploy upgrade');

/** 1 for a verb that makes something, -1 for one that undoes it. The two often take the same commands. */
export const directionOf = (verb = ''): number => Number(MAKING.has(verb)) - Number(UNDOING.has(verb));

const THINGS = new Set(
  [
    ...setOf(`
      account alert app backup bucket cache certificate chart client cluster column component crate credential cron dashboard
      database dependency dns docs domain endpoint fixture flag function image index job key lambda library locale message
      migration model module node package password permission pipeline plugin policy queue record release report role route
      schema sdk secret server service snapshot string table tenant token topic translation user version volume
      vulnerability webhook worker
    `),
  ].map(stemOf),
);

/** Whether a noun is one of the things that developers' tasks act on. */
export const isThing = (word: string): boolean => THINGS.has(stemOf(word));

const FILLERS = new Set([
  ...eng,
  ...setOf(`
    hey hi hello yo morning afternoon thanks thank thx ty cheers please pls plz kindly sorry ok okay sure great good quick
    quickly just again already also still now today tomorrow tonight yesterday week asap soon need needs needed want wants
    wanted let lets us its im ive id don doesn didn isn won cant dont not no yes so when why will shall may going go goes
    gonna get gets getting got make makes made sure look looks looking think seems thing things stuff something someone
    anyone everything anything one two new old help know tell say says said ask asks asked use used using run runs ran
    running work works worked working done finished ready passes pass passed passing green fine everywhere usual way time
    ahead able around down off per via once first last next then there here really actually probably maybe bit few any
    every each without until keep keeps kept put set try tried see shows show back out up over can could would should
    does did do doing had has have having teammate folks team guys mind lol btw fyi etc else whole right properly
    behind since against across inside within while where whether whatever nothing nobody anymore latest previous
    pending local several went stays current existing missing exists longer later earlier another own proper already instead either yet ago
    successfully confirmed confirm check checked checks change changed changes
  `),
]);

/** Whether a word says nothing about which task is meant. */
export const isFiller = (word: string): boolean =>
  word.length < 2 || FILLERS.has(word.toLowerCase()) || !/^\p{L}/u.test(word);

export const ENVIRONMENT =
  /^(?:prod|production|staging|stage|dev|development|qa|uat|sandbox|preview|preprod)$/;

/** The commonest item. A tie goes to the one that came first. */
export function commonest<Item>(items: Iterable<Item>): [Item, number] | undefined {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((left, right) => right[1] - left[1])[0];
}

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
