import { getOrInsert, groupBy } from '#libs/shared/kernel';
import { landmarksOf, likenessOf, SAME_TASK, type Signature } from './likeness.js';

/** These bound the comparisons for each run, so the cost is linear in the runs. */
const NEIGHBOURS_PER_LANDMARK = 12;
const SAMPLE = 8;
/** Two groups join only if their runs are this alike on average, so one run that did both tasks joins no two. */
const SAME_GROUP = 0.4;

/** A new run, or a draft with the runs that it has. */
export interface Member {
  signatures: Signature[];
  isNew: boolean;
}

interface Node<Item> {
  item: Item;
  signature: Signature;
}

function averageLikeness(left: Signature[], right: Signature[]): number {
  const all = left.flatMap((one) => right.map((other) => likenessOf(one, other)));
  return all.reduce((sum, each) => sum + each, 0) / all.length;
}

/** The pairs that did one task, most alike first. Each has a new run. */
function linksOf<Item extends Member>(items: Item[]): [Item, Item][] {
  const byLandmark = new Map<string, Node<Item>[]>();
  const links: { pair: [Item, Item]; likeness: number }[] = [];
  for (const item of items.toSorted((left, right) => Number(left.isNew) - Number(right.isNew))) {
    for (const signature of item.signatures.slice(0, SAMPLE)) {
      const lists = landmarksOf(signature).map((landmark) => getOrInsert(byLandmark, landmark, () => []));
      const near = item.isNew ? lists.flatMap((list) => list.slice(-NEIGHBOURS_PER_LANDMARK)) : [];
      for (const other of new Set(near)) {
        const likeness = likenessOf(signature, other.signature);
        if (likeness >= SAME_TASK) links.push({ pair: [other.item, item], likeness });
      }
      const node = { item, signature };
      for (const list of lists) list.push(node);
    }
  }
  return links.sort((left, right) => right.likeness - left.likeness).map(({ pair }) => pair);
}

/** The groups that have a new run, each in the order of `items`. A new run may join two drafts of one task. */
export function groupsOf<Item extends Member>(items: Item[]): Item[][] {
  const parents = new Map<Item, Item>();
  const samples = new Map<Item, Signature[]>();
  const rootOf = (item: Item): Item => {
    const parent = parents.get(item);
    if (!parent) return item;
    const root = rootOf(parent);
    parents.set(item, root);
    return root;
  };
  const sampleOf = (root: Item) => getOrInsert(samples, root, () => root.signatures.slice(0, SAMPLE));

  for (const pair of linksOf(items)) {
    const [left, right] = [rootOf(pair[0]), rootOf(pair[1])];
    if (left === right || averageLikeness(sampleOf(left), sampleOf(right)) < SAME_GROUP) continue;
    parents.set(right, left);
    samples.set(left, [...sampleOf(left), ...sampleOf(right)].slice(0, SAMPLE));
  }
  return [...groupBy(items, rootOf).values()].filter((group) => group.some(({ isNew }) => isNew));
}
