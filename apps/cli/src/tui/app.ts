import { Box, render, Text, useApp, useCursor, useInput } from 'ink';
import { createElement, useEffect, useSyncExternalStore } from 'react';
import type { Style } from '../terminal/style.js';
import { eventsOf } from './keys.js';
import { screenOf } from './screen.js';
import type { Store } from './store.js';

interface Props {
  store: Store;
  style: Style;
}

function App({ store, style }: Props) {
  const state = useSyncExternalStore(store.subscribe, () => store.state);
  const { exit } = useApp();
  const { lines, cursor } = screenOf(state, style);
  useCursor().setCursorPosition(cursor);
  useInput((input, key) => eventsOf(input, key).forEach(store.dispatch));
  useEffect(() => {
    if (state.isDone) exit();
  }, [state.isDone, exit]);
  return createElement(
    Box,
    { flexDirection: 'column', width: state.size.columns },
    ...lines.map((line) => createElement(Text, { wrap: 'truncate-end' }, line || ' ')),
  );
}

const ENTER_ALTERNATE_SCREEN = '\x1b[?1049h\x1b[H';
const LEAVE_ALTERNATE_SCREEN = '\x1b[?1049l';

/** Draws until the user leaves, and then gives the terminal back as it was. */
export async function runApp(props: Props): Promise<void> {
  const { stdout } = process;
  stdout.write(ENTER_ALTERNATE_SCREEN);
  const app = render(createElement(App, props), { exitOnCtrlC: false, patchConsole: false });
  const resize = () => {
    // The terminal has rewrapped the old frame, so Ink no longer knows where that lies.
    app.clear();
    stdout.write('\x1b[2J\x1b[H');
    props.store.dispatch({ type: 'resized', size: { columns: stdout.columns, rows: stdout.rows } });
  };
  const leave = () => app.unmount();
  stdout.on('resize', resize);
  process.on('SIGTERM', leave).on('SIGINT', leave);
  try {
    await app.waitUntilExit();
  } finally {
    stdout.off('resize', resize).write(LEAVE_ALTERNATE_SCREEN);
    process.off('SIGTERM', leave).off('SIGINT', leave);
  }
}
