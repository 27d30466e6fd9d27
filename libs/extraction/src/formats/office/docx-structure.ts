const CODE_STYLE = /\b(?:code|preformatted|verbatim|plain text|macro text)\b/i;
const FIXED_FONT = /\bmono\b|courier|consolas|menlo|monaco|lucida console|\bcode\b/i;

/** What is used here of Mammoth's model of a document. */
export interface DocxNode {
  type: string;
  children?: DocxNode[];
  styleName?: string | null;
  font?: string | null;
  numbering?: object | null;
}

export const STYLE_MAP = [
  "p[style-name='Title'] => h1:fresh",
  "p[style-name='Code'] => pre:separator('\\n')",
  "p[style-name='Quote'] => blockquote > p:fresh",
  "r[style-name='Code'] => code",
];

const isCode = ({ styleName, font }: DocxNode) =>
  CODE_STYLE.test(styleName ?? '') || FIXED_FONT.test(font ?? '');

/** Word has no code blocks: people use a style of their own, or a fixed-width font. */
export function markStructure(node: DocxNode): DocxNode {
  const { type, children } = node;
  if (!children) return node;
  if (type === 'paragraph' && !node.numbering) {
    const runs = children.filter((child) => child.type === 'run' && child.children?.length);
    const isHeading = /^(?:heading|title)/i.test(node.styleName ?? '');
    if (!isHeading && (isCode(node) || (runs.length > 0 && runs.every(isCode)))) {
      return { ...node, styleName: 'Code' };
    }
  }
  if (type === 'run' && isCode(node)) return { ...node, styleName: 'Code' };
  return { ...node, children: children.map(markStructure) };
}
