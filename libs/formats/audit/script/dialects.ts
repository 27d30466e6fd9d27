import type { ScriptLanguage } from '../model/command.js';
import type { Grammar, Role } from './tree.js';

/** What sets one language apart from the others. */
export interface Dialect {
  grammar: Grammar;
  /** Node types that mean something else in this grammar. */
  roles?: Record<string, Role | 'sequence'>;
  /** An assignment in a function makes a variable of that function. */
  assignsLocally?: boolean;
  /** A method names the members of its class without `this`. */
  seesMembers?: boolean;
  /** A function returns its last value. */
  returnsLast?: boolean;
  /** The extensions of its modules. */
  extensions?: string[];
  /** A variable inside a string, where the grammar does not mark one. Its group is `name`, or `variable` for one of the environment. */
  placeholder?: RegExp;
  /** Changes that let the grammar read it. Each is padded to the length of what it replaces, so positions hold. */
  respellings?: [RegExp, string][];
}

const JAVASCRIPT = { extensions: ['js', 'mjs', 'cjs', 'ts', 'mts', 'tsx', 'jsx'] };
const RUBY: Dialect = {
  grammar: 'ruby',
  roles: { block: 'function', lambda: 'sequence', module: 'class' },
  returnsLast: true,
  seesMembers: true,
};
const SLASH_COMMENTS: [RegExp, string][] = [
  [/^[ \t]{0,64}\/\*(?:[^*]|\*(?!\/)){0,2000}\*\//gm, ''],
  [/(?<!\S)\/\//g, '#'],
];

/**
 * Skills seldom ship the last five, which have no grammar here. Ruby's reads their calls, strings and
 * assignments, since it takes sigils, labelled arguments, trailing blocks and calls without brackets.
 */
export const DIALECTS: Record<ScriptLanguage, Dialect> = {
  python: { grammar: 'python', roles: { block: 'sequence' }, assignsLocally: true, extensions: ['py'] },
  javascript: { grammar: 'tsx', ...JAVASCRIPT },
  typescript: { grammar: 'typescript', ...JAVASCRIPT },
  ruby: { ...RUBY, extensions: ['rb'] },
  go: { grammar: 'go' },
  php: { grammar: 'php', assignsLocally: true, extensions: ['php'] },
  rust: { grammar: 'rust', returnsLast: true, placeholder: /\{(?<name>[a-z_]\w*)\}/gi },
  java: { grammar: 'java', seesMembers: true },
  csharp: { grammar: 'c-sharp', roles: { global_statement: 'sequence' }, seesMembers: true },
  perl: {
    ...RUBY,
    placeholder: /\$ENV\{(?<variable>\w+)\}|(?<name>\$[a-z_]\w*)/gi,
    respellings: [
      [/\b(?:my|our|local)(?= *[$@%(])|^use .*/gm, ''],

      [/(\$\w+)\{(['"$]?\w+['"]?)\}/g, '$1[$2]'],
      [/\\(?=%ENV\b)/g, ''],
      [/%(?=ENV\b)/g, '$'],
      [/\$#/g, '$_'],
      [/<(\$\w+)>/g, ' $1'],
      [/->(?=\w)/g, '.'],
      [/(?<= )\.(?==? )/g, '+'],
      [/\b(?:if|unless|elsif|while|until|foreach|for)(?= *\()|\bsub\b/g, ';f'],
    ],
  },
  lua: {
    ...RUBY,
    respellings: [
      [/(?<!\S)--(?= )/g, '#'],
      [/\blocal\b/g, ''],
      [/\bfunction(?= \w)/g, 'def'],
      [/\.\.(?!\.)/g, '+'],
      [/(?<=[\w)]):(?=\w+\()/g, '.'],
    ],
  },
  r: { ...RUBY, respellings: [[/<<?-/g, '=']] },
  swift: {
    ...RUBY,
    placeholder: /\\\((?<name>\w+)\)/g,
    respellings: [...SLASH_COMMENTS, [/\b(?:let|var|await|try[!?]?)(?= )|(?<=\))!/g, '']],
  },
  groovy: {
    ...RUBY,
    placeholder: /\$\{?(?:(?:System\.)?env\.(?<variable>\w+)|(?<name>\w+))\}?/g,
    respellings: [...SLASH_COMMENTS, [/\b(?:def|val|var|new|fun)(?= )/g, '']],
  },
};
