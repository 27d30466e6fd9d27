import { UnstyledButton } from '@mantine/core';
import { Visible } from '../../ui/text.js';
import styles from './library.module.css';

interface Props {
  files: { path: string; note?: string }[];
  chosen: string;
  onChoose: (path: string) => void;
}

const isMain = ({ path }: { path: string }) => Number(path === 'SKILL.md');

export function FileList({ files, chosen, onChoose }: Props) {
  return (
    <nav aria-label="Files" className={styles.files}>
      {files
        .toSorted((left, right) => isMain(right) - isMain(left))
        .map(({ path, note }) => (
          <UnstyledButton key={path} aria-current={path === chosen} onClick={() => onChoose(path)}>
            <span>
              <Visible text={path} />
            </span>
            <small>{note}</small>
          </UnstyledButton>
        ))}
    </nav>
  );
}
