import type { Session } from '../session.js';
import type { Style } from '../terminal/style.js';
import { table } from '../terminal/table.js';
import { findSetting, fullName, listSettings, patchOf, splitChanges, type Setting } from './setting-names.js';

const shown = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

function settingsView(settings: Setting[], style: Style): string[] {
  return table(
    settings,
    [
      { title: 'setting', cell: fullName },
      { title: 'value', cell: ({ value }) => shown(value) },
      { title: 'server override', cell: ({ override }) => shown(override), paint: () => style.yellow },
    ],
    style,
  );
}

export async function get(session: Session, { name }: { name?: string }): Promise<void> {
  const answer = await (await session.org()).getSettings();
  const settings = listSettings(answer);
  const one = name === undefined ? undefined : findSetting(settings, name);
  session.terminal.json(answer);
  if (one) session.terminal.show(one, ({ value, override }) => [shown(override ?? value)]);
  else session.terminal.show(settings, settingsView);
}

export async function set(session: Session, input: { changes: string[] }): Promise<void> {
  const changes = splitChanges(input.changes);
  const org = await session.org();
  const receipt = await org.updateSettings(patchOf(listSettings(await org.getSettings()), changes));
  const settings = listSettings(receipt);
  session.terminal.json(receipt);
  session.terminal.show([...new Set(changes.map(([name]) => findSetting(settings, name)))], settingsView);
}
