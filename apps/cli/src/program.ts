import { Command, CommanderError, Option, type Argument } from 'commander';
import type { GroupSpec, Loader, Spec } from './commands/spec.js';
import { nonBlank } from './commands/values.js';
import type { Host } from './host.js';
import type { GlobalOptions } from './session.js';

export interface ProgramSpec {
  /** Commands under the headings that `--help` shows. */
  groups: Record<string, Spec[]>;
  version: string;
  /** What `--help` ends with, if not the whole CLI's. */
  help?: { examples: string[]; footer: string };
}

export interface Invocation {
  load: Loader | undefined;
  /** The name under which the loaded module exports the action. */
  action: string;
  input: GlobalOptions;
}

const ROOT_EXAMPLES = [
  'skill install ./skills',
  'skill review',
  'skill approve deploy',
  'skill listing',
  'skill install --help',
];

const ROOT_FOOTER = `
Commands use the local server, and start it if need be. To use another, run
"skillhive login <url>" or set SKILLHIVE_URL and SKILLHIVE_TOKEN.`;

const camelCase = (name: string) => name.replace(/[- ](\w)/g, (_, letter: string) => letter.toUpperCase());

/** Every level takes these, so they may stand anywhere while `--version` stays free for subcommands. */
function addCommonParts(command: Command, examples: string[]): void {
  const options = [
    new Option('--json', 'print the answer as JSON, alone on standard output'),
    new Option('--project <name>', "act in a project's scope").argParser(nonBlank),
    new Option('--profile <id>', "act in a profile's scope").argParser(nonBlank),
    new Option('--team <id>', 'act as this team alone').argParser(nonBlank),
  ];
  for (const option of options) command.addOption(option.helpGroup('Common options:'));
  command.addHelpOption(new Option('-h, --help', 'show this help').helpGroup('Common options:'));
  command.addHelpText('after', ['\nExamples:', ...examples.map((line) => `  skillhive ${line}`)].join('\n'));
}

/** Commander joins what follows `--` to the last operand, from which this takes it back. */
function takeCommand(command: Command): string[] {
  const words = command.parent?.args ?? [];
  const length = words.includes('--') ? words.length - words.indexOf('--') - 1 : 0;
  const operands = command.processedArgs.at(-1) as string[];
  return operands.splice(operands.length - length);
}

/** An operand and an option of one name are two ways to give the same value. */
function inputOf(command: Command, takesCommand = false): GlobalOptions {
  const input: Record<string, unknown> = { ...command.optsWithGlobals(), ...command.opts() };
  command.registeredArguments.forEach((argument, index) => {
    const name = camelCase(argument.name());
    const operand: unknown = command.processedArgs[index];
    if (operand === undefined) return;
    if (name in input) command.error(`error: <${argument.name()}> is given twice`);
    input[name] = operand;
  });
  if (takesCommand) input.command = takeCommand(command);
  return input;
}

/** So that an operand is checked and converted as its option is. */
function shareParsers(command: Command): void {
  for (const argument of command.registeredArguments) {
    const twin = command.options.find((option) => option.name() === argument.name());
    if (twin?.parseArg) argument.argParser(twin.parseArg.bind(twin));
  }
}

function operandTerm(argument: Argument): string {
  const name = argument.name() + (argument.variadic ? '...' : '');
  return argument.required ? `<${name}>` : `[${name}]`;
}

function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();
}

function register(parent: Command, spec: Spec, select: (invocation: Invocation) => void): void {
  const isDefault = !('commands' in spec) && spec.isDefault;
  const command = parent
    .command(spec.usage, { isDefault })
    .summary(spec.summary)
    .aliases(spec.aliases ?? []);
  command.description([`${spec.summary}.`, spec.details].filter(Boolean).join('\n\n'));
  command.showHelpAfterError(`See "${pathOf(command)} --help".`);
  if ('commands' in spec) {
    registerGroup(command, spec, select);
  } else {
    for (const option of spec.options ?? []) command.addOption(option);
    shareParsers(command);
    if (spec.takesCommand) command.usage(`${command.usage()} [-- command...]`);
    const action = camelCase(pathOf(command).replace('skillhive ', ''));
    command.action(() => select({ load: spec.load, action, input: inputOf(command, spec.takesCommand) }));
  }
  addCommonParts(command, spec.examples);
}

function registerGroup(command: Command, group: GroupSpec, select: (invocation: Invocation) => void): void {
  for (const spec of group.commands) {
    if (spec.heading) command.commandsGroup(`${spec.heading}:`);
    register(command, { load: group.load, ...spec }, select);
  }
  command.helpCommand(false);
}

/** A group that the command line does not name shows only its summary, so its commands need not be built. */
function pruned(spec: Spec, args: string[]): Spec {
  if (!('commands' in spec)) return spec;
  const names = [spec.usage.split(' ')[0], ...(spec.aliases ?? [])];
  return args.some((arg) => names.includes(arg)) ? spec : { ...spec, commands: [] };
}

/** Null if the command line asked only for help or the version. */
function parse({ groups, version, help }: ProgramSpec, args: string[], host: Host): Invocation | null {
  let invocation: Invocation | null = null;
  const program = new Command('skillhive')
    .description("Install, audit, approve and serve your organisation's AI-agent skills.")
    .version(version, '-V, --version', 'show the version')
    .enablePositionalOptions()
    .showHelpAfterError('See "skillhive --help".')
    .configureHelp({
      subcommandTerm: (command) =>
        [command.name(), ...command.registeredArguments.map(operandTerm)].join(' '),
    })
    .configureOutput({
      writeOut: (text) => host.stdout.write(text),
      writeErr: (text) => host.stderr.write(text),
    })
    .exitOverride();
  for (const [heading, specs] of Object.entries(groups)) {
    program.commandsGroup(`${heading}:`);
    for (const spec of specs) register(program, pruned(spec, args), (selected) => (invocation = selected));
  }
  program.helpCommand('help [command]', "Show a command's help");
  addCommonParts(program, help?.examples ?? ROOT_EXAMPLES);
  program.addHelpText('after', help?.footer ?? ROOT_FOOTER);

  try {
    program.parse(args.length > 0 ? args : ['--help'], { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError) || error.exitCode !== 0) throw error;
  }
  return invocation;
}

/** Runs a command line and gives its exit code. Nothing but commander is loaded until one is chosen. */
export async function run(program: ProgramSpec, args: string[], host: Host): Promise<number> {
  let invocation;
  try {
    invocation = parse(program, args, host);
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (args.includes('--json')) {
      const { reportUsageAsJson } = await import('./execute.js');
      const isBareGroup = error.code === 'commander.help';
      reportUsageAsJson(host, isBareGroup ? 'Name a command.' : error.message.replace(/^error: /, ''));
    }
    return 2;
  }
  if (!invocation) return 0;
  const { execute } = await import('./execute.js');
  return execute(invocation, host);
}
