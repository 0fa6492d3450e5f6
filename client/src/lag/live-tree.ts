// A tree that is described anew after each refresh, and tells VS Code only of the rows that differ. Rows that it
// is not told of keep their tooltips open, and it shows no progress bar unless a changed row is expanded.
import {
  type Command,
  Disposable,
  EventEmitter,
  MarkdownString,
  ThemeColor,
  ThemeIcon,
  type TreeDataProvider,
  TreeItem,
  TreeItemCollapsibleState,
  type TreeView,
  window,
} from 'vscode';
import { joined, spoken } from './wording';

export type Icon = [name: string, colour?: string];

export interface Row {
  /** Unique among its siblings, and the same after each refresh. */
  key: string;
  label: string;
  description?: string;
  icon?: Icon;
  context?: string;
  command?: Command;
  /** Markdown, made when it is wanted. */
  tooltip?: () => string;
  /** What the tooltip tells of: VS Code keeps one until its row changes. */
  data?: unknown;
  /** What Copy as JSON gives, where that is more than `data`. */
  copy?: () => unknown;
  children?: () => Row[] | Promise<Row[]>;
  isExpanded?: boolean;
  /** For the commands of its menu. Those below it inherit them. */
  cluster?: string;
  groupId?: string;
}

/** A row's lasting identity. Menus pass it to their commands. */
export class Node {
  readonly id: string;
  readonly cluster: string | undefined;
  readonly groupId: string | undefined;
  isOpen: boolean;
  /** As VS Code last got them. */
  children: Node[] | undefined;
  drawn: string | undefined;

  constructor(
    public row: Row,
    readonly parent?: Node,
  ) {
    this.id = `${parent?.id ?? ''}/${JSON.stringify(row.key)}`;
    this.cluster = row.cluster ?? parent?.cluster;
    this.groupId = row.groupId ?? parent?.groupId;
    this.isOpen = row.isExpanded ?? false;
  }
}

const signature = (row: Row): string => JSON.stringify([row, row.children !== undefined]);

export class LiveTree implements TreeDataProvider<Node>, Disposable {
  readonly #changed = new EventEmitter<Node[] | undefined>();
  readonly onDidChangeTreeData = this.#changed.event;
  readonly view: TreeView<Node>;
  readonly #root: Node;
  readonly #listeners: Disposable;

  constructor(id: string, roots: () => Row[]) {
    this.#root = new Node({ key: '', label: '', children: roots, isExpanded: true });
    this.view = window.createTreeView(id, { treeDataProvider: this });
    this.#listeners = Disposable.from(
      this.view,
      this.view.onDidChangeVisibility(() => void this.update()),
      this.view.onDidCollapseElement(({ element }) => (element.isOpen = false)),
      this.view.onDidExpandElement(({ element }) => {
        element.isOpen = true;
        void this.update();
      }),
    );
  }

  async update(): Promise<void> {
    if (!this.view.visible) return;
    const changed = await this.#changesBelow(this.#root);
    if (changed.length > 0) this.#changed.fire(changed.includes(this.#root) ? undefined : changed);
  }

  /** Drops what VS Code has cached, which is out of date where it is hidden or collapsed. */
  redraw(): void {
    this.#changed.fire(undefined);
  }

  /** Selects and expands the row at the end of a path of keys. */
  async reveal(keys: string[], { focus }: { focus: boolean }): Promise<void> {
    let node: Node | undefined = this.#root;
    for (const key of keys) node &&= (await this.#childrenNow(node)).find(({ row }) => row.key === key);
    if (node) await this.view.reveal(node, { expand: true, focus });
  }

  async getChildren(node = this.#root): Promise<Node[]> {
    return (node.children = await this.#childrenNow(node));
  }

  getParent({ parent }: Node): Node | undefined {
    return parent === this.#root ? undefined : parent;
  }

  getTreeItem(node: Node): TreeItem {
    const { label, description, icon, context, command, children, isExpanded } = node.row;
    node.drawn = signature(node.row);
    const state = isExpanded ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed;
    return Object.assign(new TreeItem(label, children ? state : TreeItemCollapsibleState.None), {
      id: node.id,
      description,
      iconPath: icon && new ThemeIcon(icon[0], icon[1] === undefined ? undefined : new ThemeColor(icon[1])),
      contextValue: context,
      command,
      accessibilityInformation: { label: spoken(joined(label, description)) },
    });
  }

  resolveTreeItem(item: TreeItem, { row }: Node): TreeItem {
    item.tooltip = row.tooltip ? new MarkdownString(row.tooltip()) : joined(row.label, row.description);
    return item;
  }

  dispose(): void {
    this.#listeners.dispose();
  }

  async #childrenNow(parent: Node): Promise<Node[]> {
    const rows = (await parent.row.children?.()) ?? [];
    const known = new Map(parent.children?.map((node) => [node.row.key, node]));
    return rows.map((row) => Object.assign(known.get(row.key) ?? new Node(row, parent), { row }));
  }

  async #changesBelow(node: Node): Promise<Node[]> {
    if (node.drawn !== undefined && node.drawn !== signature(node.row)) return [node];
    if (!node.isOpen || !node.children) return [];
    const now = await this.#childrenNow(node);
    const before = node.children;
    if (now.length !== before.length || now.some((child, index) => child !== before[index])) return [node];
    return (await Promise.all(now.map((child) => this.#changesBelow(child)))).flat();
  }
}
