import { Button, Menu } from '@mantine/core';
import { Download } from 'lucide-react';
import { renderReport, type ReportFormat } from '#libs/formats/incident-report';
import type { VersionAddress } from '#libs/shared/contracts';
import { useAction } from '../api/action.js';
import { useOrgIn } from '../api/org.js';
import { saveFile } from '../ui/save-file.js';

export function IncidentMenu({ of: { key, scope, version } }: { of: VersionAddress }) {
  const { org, skills } = useOrgIn(scope);
  const { mutate, isPending } = useAction(async (format: ReportFormat) => {
    const report = await skills.incident(key, { version, scope });
    saveFile(`${org}-incident-${key}-v${version}.${format}`.replaceAll(':', '-'), [
      renderReport(report, format),
    ]);
  });
  return (
    <Menu>
      <Menu.Target>
        <Button leftSection={<Download size={14} />} loading={isPending}>
          Incident report
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item onClick={() => mutate('html')}>To read or print, as HTML</Menu.Item>
        <Menu.Item onClick={() => mutate('json')}>For a program, as JSON</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
