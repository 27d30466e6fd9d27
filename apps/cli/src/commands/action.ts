// An action's input is inferred from its command's declaration, so the two cannot drift apart.
import type { Session } from '../session.js';
import type { GROUPS } from './index.js';
import type { TypedOption } from './values.js';

type FirstWord<Text> = Text extends `${infer Word} ${string}` ? Word : Text & string;

type CamelCase<Name extends string> = Name extends `${infer Head}-${infer Tail}`
  ? `${Head}${Capitalize<CamelCase<Tail>>}`
  : Name;

/** `<key>` is required and `[key]` is not. `keys...` is a list, which may be empty. */
type Operand<Word> = Word extends `${'<' | '['}${infer Name}...${'>' | ']'}`
  ? Record<CamelCase<Name>, string[]>
  : Word extends `<${infer Name}>`
    ? Record<CamelCase<Name>, string>
    : Word extends `[${infer Name}]`
      ? Partial<Record<CamelCase<Name>, string>>
      : unknown;

type Operands<Usage> = Usage extends `${infer Word} ${infer Rest}`
  ? Operand<Word> & Operands<Rest>
  : Operand<Usage>;

/** `-t, --tag-name <tag>` gives `tagName`. */
type NameOf<Option> =
  Option extends TypedOption<`${string}--${infer Long}`, unknown> ? CamelCase<FirstWord<Long>> : never;

type ValueOf<Option> = Option extends TypedOption<string, infer Value> ? Value : never;

type Options<Command> = Command extends { options: readonly (infer Option)[] }
  ? { [Each in Option as NameOf<Each>]: ValueOf<Each> }
  : unknown;

/** Every command below a spec, with its full name. An operand that is also an option has the option's type. */
type Commands<Spec, Prefix extends string = ''> = Spec extends { usage: infer Usage }
  ? Spec extends { commands: readonly (infer Member)[] }
    ? Commands<Member, `${Prefix}${FirstWord<Usage>} `>
    : {
        name: `${Prefix}${FirstWord<Usage>}`;
        input: Omit<Operands<Usage>, keyof Options<Spec>> &
          Options<Spec> &
          (Spec extends { takesCommand: true } ? { command: string[] } : unknown);
      }
  : never;

type Inputs = {
  [Each in Commands<(typeof GROUPS)[keyof typeof GROUPS][number]> as Each['name']]: Each['input'];
};

/** A command's operands and options, under their camelCase names. */
export type InputOf<Name extends keyof Inputs> = Inputs[Name];

/** A command's body. It is exported under the command's full name in camelCase: `webhookAdd`. */
export type Action<Name extends keyof Inputs> = (session: Session, input: InputOf<Name>) => Promise<void>;
