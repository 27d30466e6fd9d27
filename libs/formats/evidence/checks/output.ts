// What a checker's output says, for where its exit code is hidden or is not the whole truth.
import { anyOf } from '../pattern.js';

/** A count of failures, or a runner's own last word. These put an exit code of 0 in doubt. */
const SUMMED_UP_FAILURE = anyOf(
  [
    /(?<![\w.#/-])[1-9]\d* (?:(?:tests?|specs?|examples?|checks?) )?(?:failed|failing|failures?|fail)\b(?! (?:to|login|attempt|request|job))/,
    /\b(?:Failures|Errors|ERROR|Failed|failures|errors|failed)[:=] ?\s{0,6}[1-9]\d*(?![\d.:])|\[ FAIL [1-9]/,
    /^[#ℹ] fail [1-9]/,
    /^(?:--- )?FAIL(?:ED|URES!)?\b/,
    /\b(?:BUILD|Build|TEST|Test Run) (?:FAILED|FAILURE|Failed)|test result: FAILED|Some tests failed/,
  ],
  'm',
);

const FAILED_TESTS =
  /(?<![\w.])[1-9]\d* failed[,| ]+\d+ (?:passed|total)|\d passed[,;] [1-9]\d* failed|\[ FAIL [1-9]|\d (?:examples|tests), [1-9]\d* failures?\b/;

const FAILURE = anyOf(
  [
    SUMMED_UP_FAILURE,
    /(?<![\w.])[1-9]\d* (?:errors?|Error\(s\)|offenses?|issues? found|issues:)/,
    /\berror(?: [A-Z]{2,}\d+|\[\w+\])?:|^\s*\d+:\d+\s+error\s|^(?:│ )?(?:\w*Error|ERROR):|^\[(?:ERROR|error)\]|^e: |^E {3}/,
    /^\S+\.(?:go|py):\d+:\d+: (?!warning|note)|^not ok \d|^panic:|^Traceback \(most|^\*\* \(\w+Error\)|^\s*[✕✗×✘●] \S/,
    /make(?:\[\d+\])?: \*\*\*|ELIFECYCLE|npm (?:ERR!|error) |Failed to compile|[Bb]uild failed|Compilation failed|could not compile/,
    /did NOT complete|fails? locally|Code style issues|would (?:be )?reformat|Segmentation fault|\.{3}Failed$|^(?:Failure|Error) (?:\(|in )|^\S+\.\w+:\d+:\d+ - error|^Found [1-9]|\bFAILED\b/,
  ],
  'm',
);

const SUCCESS = anyOf(
  [
    /(?<![\w.])[1-9]\d* (?:(?:tests?|specs?|examples?) )?(?:passed|passing|pass)\b/,
    /(?<![\w.])0 (?:tests? )?(?:failed|failures|errors|Error\(s\)|issues)\b|\b(?:Failures|Failed|failed):? +0\b|^[#ℹ] fail 0|\[ FAIL 0 |\bERROR=0|^DONE \d+ tests|\d+ SUCCESS|100% tests passed/,
    /^(?:ok\s+\S|OK\b|PASS(?:ED)?\b|Passed!|Success[:!]|\[success\])|test result: ok|\[OK\]|\[ {2}PASSED {2}\]/,
    /BUILD SUCCE|TEST SUCCEEDED|Test Run Successful|Build (?:succeeded|complete)|[Cc]ompiled successfully|\bbuilt in \d|Built target/,
    /All (?:\d+ )?(?:tests|checks) passed|[Nn]o (?:issues|offenses|problems|errors|ESLint warnings)\b|^\s*Finished .*(?:target|profile)/,
    /\d tests? pass(?:es)?\.|All matched files use|rated at 10\.00|congratulations :\)|No fixes applied|Test run with .* passed/,
  ],
  'm',
);

/** The check could not do its work, for a reason that lies in the machine. */
const FAULT = anyOf(
  [
    /command not found|^\S*sh: .*not found$|is not recognized as|executable file not found|^\S*sh: .*(?:No such file|Permission denied)/,
    /[Mm]issing script|No rule to make target|No module named '?(?:pytest|mypy|ruff|tox|flake8)|could not determine executable|Failed to spawn/,
    /Cannot connect to the Docker|is the docker daemon|service "\S+" is not running|No such container|valid Docker environment/,
    /ENOSPC|No space left|out of memory|^Killed|EADDRINUSE|[Aa]ddress already in use|EACCES|EPERM|Operation not permitted|Read-only file system/,
    /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|[Cc]onnection refused|could not connect to server|[Cc]ould(?: not|n't) resolve host|failure in name resolution/,
    /[Nn]etwork is unreachable|no such host|Could not transfer artifact|failed to download|Unable to load the service index|UnknownHost/,
    /Command timed out|command timed out|JAVA_HOME|Executable doesn't exist|[Nn]o valid credential|Bundler::GemNotFound|terraform init/,
    /unrecognized (?:arguments|option)|[Uu]nknown (?:option|flag)|couldn't find (?:a|an ESLint) config|No configuration file|Could not read package\.json/,
  ],
  'm',
);

const NO_TESTS =
  /No tests? (?:files? )?(?:were |was )?(?:found|ran|executed|to run|matches|is available)|collected 0 items(?! \/ \d+ error)|Ran 0 tests|no test (?:files|specified)|running 0 tests|(?<![\w.])0 (?:passing|examples|tests(?! failed)|runs|passed)\b|^[#ℹ] tests 0|Tests run: 0,|Tests:\s+\d+ skipped, \d+ total|= \d+ (?:skipped|deselected) in/im;
const SOME_TESTS =
  /(?<![\w.])[1-9]\d* (?:passed|passing|failed|failing)|% tests passed|^ok\s(?!.*no tests to run)|^(?:--- )?FAIL|Tests run: [1-9]/m;

const COLOURS = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]*[A-Za-z]`, 'g');
const MAX_LINE_CHARACTERS = 400;

export interface Reading {
  isFault: boolean;
  ranNoTests: boolean;
  countsFailedTests: boolean;
  sumsUpFailure: boolean;
  showsFailure: boolean;
  showsSuccess: boolean;
}

export function readOutput(output: string): Reading {
  const text = output
    .replace(COLOURS, '')
    .split(/[\r\n]+/)
    .map((line) => line.slice(0, MAX_LINE_CHARACTERS))
    // The name of a test that passed may hold any words.
    .filter(
      (line) => line.trim() && !/^\s*(?:[✓✔√] (?!built|Compiled|No )|--- PASS|=== RUN|ok \d+ )/.test(line),
    )
    .join('\n');
  return {
    isFault: FAULT.test(text),
    ranNoTests: NO_TESTS.test(text) && !SOME_TESTS.test(text),
    countsFailedTests: FAILED_TESTS.test(text),
    sumsUpFailure: SUMMED_UP_FAILURE.test(text),
    showsFailure: FAILURE.test(text),
    showsSuccess: SUCCESS.test(text),
  };
}
