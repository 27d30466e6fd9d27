import { Button, Menu } from '@mantine/core';
import { Download } from 'lucide-react';
import { eachPage, type OrgClient } from '#libs/shared/client';
import type { ActivityQuery } from '#libs/shared/contracts';
import { BYTE_ORDER_MARK, csvLine } from '#libs/formats/csv';
import { useAction } from '../../api/action.js';
import { useOrg } from '../../api/org.js';
import { saveFile } from '../../ui/save-file.js';

const COLUMNS = [
  'position',
  'at',
  'type',
  'actor',
  'actorName',
  'subject',
  'scope',
  'summary',
  'reason',
] as const;

async function saveFeed(org: OrgClient, filters: ActivityQuery): Promise<void> {
  const parts = [BYTE_ORDER_MARK, csvLine([...COLUMNS])];
  for await (const { items } of eachPage((page) => org.listActivity({ ...filters, ...page }))) {
    parts.push(items.map((entry) => csvLine(COLUMNS.map((column) => entry[column]))).join(''));
  }
  saveFile(`${org.org}-activity.csv`, parts);
}

async function saveLog(org: OrgClient): Promise<void> {
  const parts: Blob[] = [];
  for await (const { items } of eachPage((page) => org.listEvents(page))) {
    parts.push(new Blob(items.map((event) => `${JSON.stringify(event)}\n`)));
  }
  saveFile(`${org.org}-events.jsonl`, parts);
}

async function saveHead(org: OrgClient): Promise<void> {
  saveFile(`${org.org}-head.json`, [`${JSON.stringify(await org.getHead())}\n`]);
}

export function ExportMenu({ filters }: { filters: ActivityQuery }) {
  const org = useOrg();
  const { mutate, isPending } = useAction((save: typeof saveFeed) => save(org, filters));
  return (
    <Menu>
      <Menu.Target>
        <Button leftSection={<Download size={14} />} loading={isPending}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item onClick={() => mutate(saveFeed)}>The filtered feed, as CSV</Menu.Item>
        <Menu.Item onClick={() => mutate(saveLog)}>The whole log, as JSON lines</Menu.Item>
        <Menu.Item onClick={() => mutate(saveHead)}>The signed head</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
