import type { Parents, Root } from 'hast';
import { Component, memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { revealHidden } from '#libs/formats/hidden-characters';
import { Hint, Visible } from '../ui/text.js';
import { isCheapToParse } from './markdown-cost.js';
import { showEverything } from './markdown-tree.js';
import styles from './markdown.module.css';

/** Wraps each text that hides something in a `mark`, which Markdown itself never makes. */
function markHidden(parent: Parents): void {
  parent.children.forEach((node, index) => {
    if (node.type === 'element') markHidden(node);
    if (node.type === 'text' && revealHidden(node.value).some(({ label }) => label))
      parent.children[index] = { type: 'element', tagName: 'mark', properties: {}, children: [node] };
  });
}

const REMARK_PLUGINS = [remarkGfm, showEverything];
const REHYPE_PLUGINS = [() => (root: Root) => markHidden(root)];

const COMPONENTS: Components = {
  mark: ({ children }) => <Visible text={children as string} />,
  a: ({ href, children }) => (
    <a href={href} title={href} target="_blank" rel="noreferrer noopener">
      {children}
    </a>
  ),
  input: ({ checked }) => (checked ? '☑' : '☐'),
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
};

function Plain({ text }: { text: string }) {
  return (
    <>
      <Hint>This text is too long or too intricate to format, so it is shown as it was written.</Hint>
      <pre>
        <Visible text={text} />
      </pre>
    </>
  );
}

class PlainOnFailure extends Component<{ text: string; children: ReactNode }> {
  override state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override render() {
    return this.state.failed ? <Plain text={this.props.text} /> : this.props.children;
  }
}

/** A user's Markdown. It loads nothing and runs nothing, and its headings begin at level 2. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className={styles.prose}>
      {isCheapToParse(text) ? (
        <PlainOnFailure key={text} text={text}>
          <ReactMarkdown
            remarkPlugins={REMARK_PLUGINS}
            rehypePlugins={REHYPE_PLUGINS}
            components={COMPONENTS}
          >
            {text}
          </ReactMarkdown>
        </PlainOnFailure>
      ) : (
        <Plain text={text} />
      )}
    </div>
  );
});
