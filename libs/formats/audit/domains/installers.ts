import { holdsSecret } from '../redact.js';

const ADDRESS = String.raw`["']?(https://[\w.-]+(?::\d{1,5})?(?:/[\w./~+@-]*)?)["']?`;
/** None of these can change where the download comes from, or switch off the check of the certificate. */
const FLAGS = String.raw`(?: (?:-[fsSLq#]+|-q?O ?-|--(?:fail|silent|show-error|location|quiet|tlsv1\.[23])|--proto ["']?=https["']?|-useb|-UseBasicParsing))*`;
const FETCH = String.raw`(?:curl|wget|irm|iwr|Invoke-(?:RestMethod|WebRequest))${FLAGS} ${ADDRESS}${FLAGS}`;
const SHELL = String.raw`(?:sudo (?:-E )?)?(?:(?:/usr)?/bin/)?(?:(?:ba|z|da)?sh|python3?|iex|Invoke-Expression)`;
const PLAIN_ARGUMENTS = String.raw`(?: -s?(?: [\w=.-]+)*)?`;
const FORMS = [
  String.raw`${FETCH} ?\| ?${SHELL}${PLAIN_ARGUMENTS}`,
  String.raw`${SHELL} -c "\$\(${FETCH}\)"`,
  String.raw`${SHELL} <\(${FETCH}\)`,
  String.raw`${SHELL} \(${FETCH}\)`,
  String.raw`(?:powershell|pwsh)(?: -ExecutionPolicy By[Pp]ass)? -c(?:ommand)? "${FETCH} ?\| ?iex"`,
].map((form) => new RegExp(`^${form}$`));

/** One spelling for an installer's address. */
export const installerAddress = (address: string): string => URL.parse(address)?.href ?? address;

/** The address, if the command does nothing but run the script at one fixed HTTPS address. */
export function installerIn(command: string): string | undefined {
  if (command.length > 500) return undefined;
  const words = command.replaceAll('\\\n', ' ').trim().replace(/\s+/g, ' ');
  const address = FORMS.map((form) => form.exec(words)?.[1]).find(Boolean);
  // A finding shows the address whole, so one that holds a secret is no installer.
  return address && !holdsSecret(address) ? installerAddress(address) : undefined;
}
