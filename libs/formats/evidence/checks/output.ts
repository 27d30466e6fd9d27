// What a checker's output says, for where its exit code is hidden or is not the whole truth.
import { anyOf } from '../pattern.js';

const SOME = String.raw`(?<![\w.#/:-])[1-9]\d*`;

/** A count of failures, or a runner's own last word. These put an exit code of 0 in doubt. */
const SUMMED_UP_FAILURE = anyOf(
  [
    String.raw`${SOME}(?:/\d+)? (?:(?:test|spec|example|check|suite|scenario|assertion|case|file)s? )?(?:failed|failing|failures?|fail)\b(?! (?:to|login|attempt|request|job))`,
    /(?<!xpected )\b(?:[Ff]ail(?:ures|ed|ing)?|FAIL(?:ED)?|[Ee]rrors|ERROR)(?: (?:[Tt]ests?|checks))?(?:[:=] {0,8}| {2,12})[1-9]\d*(?![\d.:])|\bfailed [1-9]\d*,|\[ FAIL [1-9]/,
    /^[#ℹ] fail [1-9]|^\s*(?:--- )?FAIL(?:ED|URES?)?\b(?!:? +0\b)|: FAIL\b|\[ *FAIL(?:ED)? *\]|^Failed: +[a-z@]/,
    /\b(?:BUILD|Build|TESTS?|Tests?|Test Run|RUN) (?:FAILED|FAILURE|[Ff]ailed)(?! ?[:=]? *0)|test result: FAILED|Some tests failed/,
  ],
  'm',
);

/** Only a runner of tests sums up like this, whatever it is called. */
const TEST_SUMMARY = anyOf(
  [
    /\d (?:tests?|specs?|examples?|scenarios?|assertions?)(?:,| \(| \|)? ?(?:\d+ )?(?:passed|failed|failures?)\b|\d passing \(|\d passed(?:, \d+ \w+)* in \d/,
    /^\W{0,12}(?:Tests?(?: run| Passed| Files)?|test cases|Specs?):? +\d|^test result: |^Ran \d+ tests?|All (?:\d+ )?tests passed|\d% tests passed/,
    /^\[ +(?:PASSED|FAILED) +\]|^(?:Passing|Failing) Tests +\d|^[#ℹ] (?:pass|fail) \d|\[ FAIL \d/,
  ],
  'm',
);

const FAILURE = anyOf(
  [
    SUMMED_UP_FAILURE,
    String.raw`${SOME} (?:errors?|Error\(s\)|offenses?|violations?|issues? found|issues:)|(?:[Ff]ound|identified) [1-9]\d* (?:issue|problem)|Error Count: [1-9]`,
    /\berror(?: [A-Z]{2,}\d+|\[\w+\]):|:\d+\)?: (?:fatal |syntax )?error|^\s*\d+:\d+\s+error\s|^\S+\.\w+:\d+:\d+ - error|^e: |^[EF]\d{3,4} /,
    /^\S+\.(?:go|py):\d+:\d+: (?!warning|note)|^not ok \d|^panic:|^\*\* \(\w+Error\)|^\s*[✕✗×✘❌] \S|^! [A-Z]|undefined reference/,
    /make(?:\[\d+\])?: \*\*\*|ELIFECYCLE|npm (?:ERR!|error) |Failed to compile|could not compile|exit(?:ed with)? (?:code|status):? [1-9]/,
    /\b(?:[Bb]uild|[Cc]ompilation|[Vv]alidation|[Cc]hecks?|tests?|command|subcommand|[Tt]ask|[Ll]int\w*) failed(?!:? +0)|(?:with|because of) errors|^failed [A-Z]|Detected problems/,
    /did NOT complete|fails? locally|Code style issues|would (?:be )?reformat|Segmentation fault|\.{3}Failed$|^(?:Failure|Error) (?:\(|in )|\bFAILED\b(?!:? +0)|ERROR: \w+Sanitizer|DATA RACE|threshold.{0,60}not met/,
  ],
  'm',
);

/** Code whose tests pass may log these too. */
const ERROR_LINE =
  /\berror:|^\s*(?:│ |\d+\. +)?(?:[\w.]*Error\b|ERROR?[:![]|● \S)|Exception:|\[(?:ERROR|error)\]|^E {3}|^Traceback \(most/m;
/** Anything that could be a complaint. */
const TROUBLE =
  /error|fail|fatal|cannot|could not|unable|invalid|missing|not found|undefined|abort|warn|problem|\.\w+[:(]\d+/i;

const SUCCESS = anyOf(
  [
    /(?<![\w.])[1-9]\d* (?:[a-z]+ )?(?:passed|passing|pass)\b/,
    /(?<![\w.])0 (?:tests? )?(?:failed|failures|errors|Error(?=\(s\))|issues|remaining)\b|\b(?:Failures|Failed|failed):? +0\b|^[#ℹ] fail 0|\[ FAIL 0 |\bERROR=0|^DONE \d+ tests|\d+ SUCCESS|100% tests passed/,
    /^(?:ok\s+\S|OK\b|PASS(?:ED)?\b|Passed!|Success[:!]|\[success\])|test result: ok|\[OK\]|\[ {2}PASSED {2}\]/,
    /BUILD SUCCE|TEST SUCCEEDED|Test Run Successful|Build (?:succeeded|complete)|[Cc]ompiled successfully|\bbuilt in \d|Built target/,
    /All (?:\d+ )?(?:tests|checks) passed|[Nn]o (?:issues|offenses|problems|errors|violations|results with|ESLint warnings)\b|^\s*Finished .*(?:target|profile)/,
    /\b(?:[Pp]ass(?:ed)?|PASS(?:ED)?|Ok)(?: \w+:|:)? +[1-9]|: PASS\b|\bSUCCESS\b|\b[Ss]uccessful(?:ly)?\b(?! (?:installed|downloaded))|\bis valid\b|\bpassed in \d|^All .{0,40}\b(?:OK|ok|passed|valid)\b|_succeeded\W+100|assertions\W+\d+\W+0\b/,
    /prerendered as static|^Plan: \d+ to add|^No changes\.|Nothing to be done for|no work to do|^\[\d+\/\d+\] Linking/,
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
    /(?:[Cc]an(?:'t|not)|[Cc]ould(?: not|n't)|[Uu]nable to|[Ff]ailed to) (?:reach|connect to|establish)|ServerSelection|ConnectionRefused|ETIMEDOUT|EHOSTUNREACH|i\/o timeout|No route to host|UNREACHABLE!/,
    /authentication failed for|Access denied for user|FATAL: +(?:database|role) .* does not exist|ExpiredToken|(?:token|credentials?|session)\b.{0,40}\b(?:is|has|have) expired|locate credentials|NoCredential|code E40[13]|CERTIFICATE_VERIFY|local issuer cert|rate limit exceeded|toomanyrequests/,
    /SDK (?:location )?(?:was )?not found|find a destination|No (?:connected )?devices|requires (?:go|rustc|[Pp]ython|[Nn]ode\S*|a PHP version) |Your Ruby version|Unsupported (?:engine|class file)|EBADENGINE|NODE_MODULE_VERSION|NETSDK1045|linker \S+ not found|no such command|is not installed|node_modules missing/,
    /EMFILE|ENOMEM|[Tt]oo many open files|Cannot allocate memory|quota exceeded|X server|open display|no NVIDIA driver|No CUDA GPUs|(?:acquiring|waiting) .{0,20}\block\b|environment variable.{0,60}(?:not set|not found|missing)|Environment variable not found|[Ss]andbox.{0,20}(?:denied|blocked)/,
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
  /** The tool's own sum has a failure, beside what passed. */
  countsFailedTests: boolean;
  isFault: boolean;
  ranNoTests: boolean;
  sumsUpTests: boolean;
  sumsUpFailure: boolean;
  showsFailure: boolean;
  showsError: boolean;
  showsSuccess: boolean;
  isUntroubled: boolean;
}

export function readOutput(output: string): Reading {
  const text = output
    .replace(COLOURS, '')
    .split(/[\r\n]+/)
    .map((line) =>
      line.slice(0, MAX_LINE_CHARACTERS).replace(/^(ok \d+) .*|^Found \d+ errors? \(\d+ fixed, (?=0)/, '$1'),
    )
    // The name of a test that passed may hold any words.
    .filter(
      (line) =>
        line.trim() &&
        !/^\s*(?:[✓✔√] (?!built|Compiled|No )|--- PASS|=== RUN|test \S+ \.{3} ok|std(?:out|err) \| )/.test(
          line,
        ),
    )
    .join('\n');
  return {
    countsFailedTests: text
      .split('\n')
      .some(
        (line) => SUMMED_UP_FAILURE.test(line) && (TEST_SUMMARY.test(line) || /passed|total/i.test(line)),
      ),
    // A test may expect such a message.
    isFault: FAULT.test(text.replace(/^.*(?:[●✕×›]|\bassert|Assertion|\b[Ee]xpected\b).*$/gm, '')),
    ranNoTests: NO_TESTS.test(text) && !SOME_TESTS.test(text),
    sumsUpTests: TEST_SUMMARY.test(text),
    sumsUpFailure: SUMMED_UP_FAILURE.test(text),
    showsFailure: FAILURE.test(text),
    showsError: ERROR_LINE.test(text),
    showsSuccess: SUCCESS.test(text),
    isUntroubled: !TROUBLE.test(text),
  };
}
