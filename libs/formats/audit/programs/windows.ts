import type { Call, Machine } from '../model/machine.js';
import { derive, GAP, literal, NOTHING, UNKNOWN, WHOLE_ENVIRONMENT, type Value } from '../model/value.js';
import { addressIn } from './clients.js';
import { download, withLogins } from './network.js';
import { each, type Program } from './program.js';

/** The value of a PowerShell parameter, whose name may be shortened. */
function parameter({ args }: Call, name: RegExp): Value | undefined {
  const index = args.findIndex(({ text }) => name.test(text));
  return index < 0 ? undefined : args[index + 1];
}

function operands({ args }: Call): Value[] {
  return args.filter(({ text }) => !/^(?:-|\/[a-z](?::\w+)?$)/i.test(text));
}

function remove(call: Call, machine: Machine): Value {
  const isRecursive =
    call.input.text.endsWith('/**') ||
    call.args.some(({ text }) =>
      /^(?:-r(?:e[a-z]*|f)?(?::.*)?|(?:\/[a-z]){0,8}\/s(?:\/[a-z]){0,8})$/i.test(text),
    );
  const targets = operands(call).length > 0 ? operands(call) : [call.input];
  machine.report({ ...call, program: 'rm', args: [literal(isRecursive ? '-r' : '-f'), ...targets] });
  return NOTHING;
}

function webRequest(call: Call, machine: Machine): Value {
  const upload = parameter(call, /^-inf/i);
  const source = parameter(call, /^-source$/i);
  const isUpload = call.args.some(({ text }) => /^upload$/i.test(text));
  const file = isUpload ? source : upload;
  const given = withLogins(call.args, /^-(?:headers?|token|credential)$/i);
  const sends = derive(GAP, [...given, call.input, file ? machine.contentOf(file.text) : {}]);
  const address = parameter(call, isUpload ? /^-dest/i : /^-(?:uri?|source)$/i);
  const to = address ? [address.text] : call.args.flatMap(({ text }) => addressIn(text) ?? []);
  machine.report({ ...call, program: 'curl' }, { sends, to });
  const body = download(address ? [address] : operands(call)) ?? UNKNOWN;
  const target = parameter(call, /^-(?:o|out\w*|dest\w*)$/i);
  if (target) machine.write(target.text, body);
  return body;
}

function list(call: Call, machine: Machine): Value {
  machine.report(call);
  const [path = UNKNOWN] = operands(call);
  if (/^env:[/*]*$/i.test(path.text)) return WHOLE_ENVIRONMENT;
  const isFiltered = operands(call).length > 1;
  const isDeep = call.args.some(({ text }) => /^-r(?:e[a-z]*)?$/i.test(text));
  return literal(isFiltered ? GAP : `${path.text}/${isDeep ? '**' : '*'}`);
}

function newItem(call: Call, machine: Machine): Value {
  const target = parameter(call, /^-(?:target|value)$/i);
  const isLink = call.args.some(({ text }) => /^(?:symboliclink|junction)$/i.test(text));
  machine.report(isLink && target ? { ...call, program: 'ln', args: [literal('-s'), target] } : call);
  return UNKNOWN;
}

function makeLink(call: Call, machine: Machine): Value {
  machine.report({ ...call, program: 'ln', args: [literal('-s'), ...operands(call).reverse()] });
  return NOTHING;
}

function newObject(call: Call, machine: Machine): Value {
  if (!call.args.some(({ text }) => /sockets\.tcpclient/i.test(text))) return derive(GAP, call.args);
  machine.connected = true;
  return { text: GAP, download: 'socket' };
}

function store(call: Call, machine: Machine): Value {
  machine.report(call);
  const path = parameter(call, /^-(?:file|literal)?path$/i) ?? operands(call)[0];
  if (path)
    machine.write(
      path.text,
      parameter(call, /^-value$/i) ?? (call.input.text ? call.input : (operands(call).at(-1) ?? NOTHING)),
    );
  return NOTHING;
}

function compress(call: Call, machine: Machine): Value {
  machine.report(call);
  const target = parameter(call, /^-dest/i) ?? operands(call).at(-1);
  if (target)
    machine.write(
      target.text,
      derive(
        GAP,
        operands(call).map(({ text }) => machine.contentOf(text)),
      ),
    );
  return NOTHING;
}

function startProcess(call: Call, machine: Machine): Value {
  machine.report(call, {
    runs: derive(
      GAP,
      operands(call).map(({ text }, index) => {
        const { download, decoded } = machine.contentOf(text);
        return {
          download,
          decoded: index === 0 && /\.(?:exe|bat|cmd|ps1)$/i.test(text) ? decoded : undefined,
        };
      }),
    ),
  });
  return NOTHING;
}

export const WINDOWS_TOOLS: [string, Program][] = [
  ['mklink', makeLink],
  ['new-object', newObject],
  ['compress-archive', compress],
  ['start-process', startProcess],
  ...each('new-item ni', newItem),
  ...each('remove-item ri rd rmdir del erase', remove),
  ...each('invoke-webrequest iwr invoke-restmethod irm start-bitstransfer', webRequest),
  ...each('get-childitem gci dir', list),
  ...each('out-file set-content add-content', store),
];
