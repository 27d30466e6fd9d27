import { setOf } from '#libs/shared/kernel';
import type { Use } from '../model/command.js';
import { isKnownProgram } from '../programs/invoke.js';

const BUILT_INS = setOf(
  `alias bg bind break builtin caller case cd command compgen complete continue declare dirs disown do done echo elif
  else enable esac eval exec exit export false fc fg fi for function getopts hash help history if jobs kill let local
  logout mapfile popd printf pushd pwd read readarray readonly return set shift shopt source test then time times trap
  true type typeset ulimit umask unalias unset until wait while
  begin call catch elseif end endlocal finally foreach goto param pause process rem setlocal switch throw try`,
);
const CMDLET =
  /^(?:add|clear|compare|compress|convert(?:from|to)?|copy|expand|export|foreach|format|get|group|import|invoke|join|measure|move|new|out|pop|push|read|register|remove|rename|resolve|select|set|sort|split|start|stop|test|where|write)-[a-z]+$|^(?:iex|iwr|irm|gci|gc|ni|ri)$/;
const EVERYDAY_WORDS = setOf(
  `open more less install copy find head tail sort cut watch format http https mail touch dir erase node python ruby
  perl php strings env zip nice timeout bash powershell ssh ftp which cat parted shred claude codex gemini`,
);
/** The shell or the agent gives these their values. */
const PROVIDED =
  /^(?:BASH\w*|ARGUMENTS|RANDOM|SECONDS|LINENO|FUNCNAME|PIPESTATUS|OPT(?:ARG|IND)|REPLY|(?:OLD)?PWD|PPID|E?UID|IFS|OSTYPE)$/;

/** Where nothing says that text is code, only a known program that is used like one counts. */
export function isProgram({ name, args = [] }: Use, guessed: boolean): boolean {
  if (!/^[a-z\d_][\w.+-]{0,63}$/.test(name) || !/[a-z]/.test(name)) return false;
  if (BUILT_INS.has(name) || CMDLET.test(name)) return false;
  if (!guessed) return true;
  if (!isKnownProgram(name)) return false;
  const looksTyped = EVERYDAY_WORDS.has(name) ? /^--?[a-z]|\.(?:py|[cm]?js|sh|rb)$/i : /^--?[a-z]|[/~|]/i;
  return args.some(({ text }) => looksTyped.test(text));
}

export function isVariable(name: string): boolean {
  return /^[A-Za-z_]\w{0,127}$/.test(name) && name !== '_' && !PROVIDED.test(name);
}
