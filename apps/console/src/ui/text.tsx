import { Text, type ElementProps, type TextProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, type LinkProps } from 'react-router';
import { revealHidden } from '#libs/formats/hidden-characters';
import { formatAgo, formatTime } from './format.js';
import styles from './ui.module.css';

type ParagraphProps = TextProps & ElementProps<'p', keyof TextProps>;

const SHORT_DIGEST = 12;
const LONG_WORD = /[^\s-]{24}/;

/** A user's text, with a mark in place of each character that would be invisible or reorder the rest. */
export function Visible({ text }: { text: string }) {
  const pieces = revealHidden(text).map(({ text, label }, index) =>
    label ? (
      <mark key={index} className={styles.hidden} title="Hidden characters">
        {label}
      </mark>
    ) : (
      text
    ),
  );
  // A table or a flex row grows to its longest word. Short words must stay whole, so not all text gets this.
  return LONG_WORD.test(text) ? <span style={{ overflowWrap: 'anywhere' }}>{pieces}</span> : pieces;
}

export function Mono({ text }: { text: string }) {
  return (
    <code className={styles.mono}>
      <Visible text={text} />
    </code>
  );
}

/** For `Facts`, which then leaves an empty list out. */
export const monoList = (names: string[] = []) => names.length > 0 && <Mono text={names.join(', ')} />;

export function Digest({ digest }: { digest: string }) {
  return (
    <code className={styles.mono} title={digest}>
      {digest.slice(0, SHORT_DIGEST)}
    </code>
  );
}

/** "3 hr. ago", or with `exact` the date and time in the reader's zone, or in `zone`. */
export function Time({ at, exact, zone }: { at: string; exact?: boolean; zone?: string }) {
  return (
    <time dateTime={at} title={at} style={{ whiteSpace: zone ? 'normal' : 'nowrap' }}>
      {exact ? formatTime(at, zone) : formatAgo(at)}
    </time>
  );
}

/** The name of a row, which leads to its page. A name that a user chose is given as `text`. */
export function RowLink({ text, children, ...link }: LinkProps & { text?: string }) {
  return (
    <Link className={styles.link} {...link}>
      {text === undefined ? children : <Visible text={text} />}
    </Link>
  );
}

/** Words that matter less than the rest of their line. */
export function Muted({ children }: { children: ReactNode }) {
  return (
    <Text span inherit c="dimmed">
      {children}
    </Text>
  );
}

/** A paragraph of a user's words. */
export function UserText({ text, ...style }: ParagraphProps & { text: string }) {
  return (
    <Text {...style}>
      <Visible text={text} />
    </Text>
  );
}

/** A paragraph that explains, or matters less than what it follows. A user's words are given as `text`. */
export function Hint({ text, children, ...style }: ParagraphProps & { text?: string }) {
  return (
    <Text size="sm" c="dimmed" {...style}>
      {text === undefined ? children : <Visible text={text} />}
    </Text>
  );
}

/** Names beside values. One that is null, undefined or false is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  const given = Object.entries(facts).filter(
    ([, value]) => value !== undefined && value !== null && value !== false,
  );
  return (
    <dl className={styles.facts}>
      {given.flatMap(([name, value]) => [<dt key={`${name}:`}>{name}</dt>, <dd key={name}>{value}</dd>])}
    </dl>
  );
}
