const MAX_LENGTH = 400;
const MAX_HISTORY = 100;

export interface Prompt {
  text: string;
  cursor: number;
  /** Newest first. */
  history: string[];
  /** The entry of the history that is shown, and what was typed before it. */
  recalled?: { index: number; draft: string };
}

export const EMPTY_PROMPT: Prompt = { text: '', cursor: 0, history: [] };

export const withText = ({ history }: Prompt, text: string): Prompt => ({
  history,
  text,
  cursor: text.length,
});

/** No command holds anything but ASCII, so one character is one column. */
export function insert(prompt: Prompt, typed: string): Prompt {
  const { text, cursor, history } = prompt;
  const added = typed.replace(/[^ -~]/gu, '?').slice(0, MAX_LENGTH - text.length);
  return { history, text: text.slice(0, cursor) + added + text.slice(cursor), cursor: cursor + added.length };
}

export function eraseBack({ text, cursor, history }: Prompt, what: RegExp): Prompt {
  const kept = text.slice(0, cursor).replace(what, '');
  return { history, text: kept + text.slice(cursor), cursor: kept.length };
}

export const moveTo = (prompt: Prompt, cursor: number): Prompt => ({
  ...prompt,
  cursor: Math.max(0, Math.min(cursor, prompt.text.length)),
});

export function recall(prompt: Prompt, step: 1 | -1): Prompt {
  const { index: shown = -1, draft = prompt.text } = prompt.recalled ?? {};
  const index = shown + step;
  if (index === -1) return withText(prompt, draft);
  const entry = prompt.history[index];
  return entry === undefined ? prompt : { ...withText(prompt, entry), recalled: { index, draft } };
}

export function submitted({ text, history }: Prompt): Prompt {
  return {
    ...EMPTY_PROMPT,
    history: [text, ...history.filter((entry) => entry !== text)].slice(0, MAX_HISTORY),
  };
}
