import {
  AliasNode,
  type BinaryOperationNode,
  type ColumnDefinitionNode,
  ColumnNode,
  DataTypeNode,
  IdentifierNode,
  type OperationNode,
  OperatorNode,
  type OrderByItemNode,
  PostgresQueryCompiler,
  PrimitiveValueListNode,
  RawNode,
  ReferenceNode,
  SelectQueryNode,
  TableNode,
  ValueListNode,
  ValueNode,
} from 'kysely';
import { postgresFormOf } from '../dialect.ts';

/** Text compares by its bytes, and `lower` changes only ASCII, whatever the database's locale. */
const BYTEWISE = ' collate "C"';
/** PostgreSQL would cut a longer name short without a word. */
const MAX_NAME_BYTES = 63;

const NULL_SAFE: Record<string, string> = {
  is: ' is not distinct from ',
  'is not': ' is distinct from ',
};

const WHEN_EMPTY: Record<string, string> = { in: 'false', 'not in': 'true' };

/** Makes PostgreSQL read our SQL as SQLite does, so that a query is written once. */
export class Compiler extends PostgresQueryCompiler {
  /** `required` holds `table.column` for each column that cannot be null. */
  constructor(private readonly required: ReadonlySet<string>) {
    super();
  }

  /** No foreign keys, because a centre's copies arrive in any order. SQLite's integers have 64 bits. */
  protected override visitColumnDefinition(node: ColumnDefinitionNode) {
    const type = DataTypeNode.is(node.dataType) && node.dataType.dataType;
    const own = type === 'text' ? `text${BYTEWISE}` : type === 'integer' && 'bigint';
    const dataType = own ? RawNode.createWithSql(own) : node.dataType;
    super.visitColumnDefinition({ ...node, dataType, references: undefined });
  }

  protected override visitIdentifier(node: IdentifierNode) {
    if (Buffer.byteLength(node.name) > MAX_NAME_BYTES)
      throw new Error(`the name ${node.name} is too long for PostgreSQL`);
    super.visitIdentifier(node);
  }

  protected override visitRaw(node: RawNode) {
    super.visitRaw(postgresFormOf(node));
  }

  /** PostgreSQL's `is` takes only a literal null, and its `in` no empty list. */
  protected override visitBinaryOperation(node: BinaryOperationNode) {
    const { leftOperand, operator, rightOperand } = node;
    const name = OperatorNode.is(operator) ? operator.operator : '';
    const constant = isEmptyList(rightOperand) && WHEN_EMPTY[name];
    if (constant) return this.append(constant);
    const words = NULL_SAFE[name];
    if (!words || (ValueNode.is(rightOperand) && rightOperand.immediate))
      return super.visitBinaryOperation(node);
    this.visitNode(leftOperand);
    this.append(words);
    this.visitNode(rightOperand);
  }

  /** Null is the least value. That is said only where it can matter, as it keeps an index from being used. */
  protected override visitOrderByItem(node: OrderByItemNode) {
    super.visitOrderByItem(node);
    if (node.nulls || this.isNeverNull(node.orderBy)) return;
    const { direction } = node;
    const isDescending = direction && RawNode.is(direction) && direction.sqlFragments[0] === 'desc';
    this.append(isDescending ? ' nulls last' : ' nulls first');
  }

  /** A bare parameter takes the type of its neighbour, which may be too narrow, or else is text. */
  protected override appendValue(value: unknown) {
    super.appendValue(value);
    if (typeof value === 'number')
      this.append(Number.isSafeInteger(value) ? '::bigint' : '::double precision');
    // PostgreSQL drops the collation of a `prepared` slot that turns out not to be text.
    else if (value !== null && this.isInRawSql()) this.append(BYTEWISE);
  }

  protected override appendImmediateValue(value: unknown) {
    super.appendImmediateValue(value);
    if (typeof value === 'string' && this.isInRawSql()) this.append(BYTEWISE);
  }

  private isInRawSql() {
    return this.parentNode !== undefined && RawNode.is(this.parentNode);
  }

  /** True for a required column of the table that the query is from. A join can make any other null. */
  private isNeverNull(sortKey: OperationNode): boolean {
    const reference = unwrapped(sortKey);
    const query = this.nodeStack.findLast(SelectQueryNode.is);
    const from = query?.from?.froms[0];
    if (!from || !ReferenceNode.is(reference) || !ColumnNode.is(reference.column)) return false;
    const source = AliasNode.is(from) ? from.node : from;
    if (!TableNode.is(source)) return false;
    const table = source.table.identifier.name;
    const column = reference.column.column.name;
    const isOwn = reference.table
      ? reference.table.table.identifier.name === (aliasOf(from) ?? table)
      : !query.selections?.some(({ selection }) => aliasOf(selection) === column);
    return isOwn && this.required.has(`${table}.${column}`);
  }
}

const isEmptyList = (node: OperationNode) =>
  (PrimitiveValueListNode.is(node) || ValueListNode.is(node)) && node.values.length === 0;

const aliasOf = (node: OperationNode) =>
  AliasNode.is(node) && IdentifierNode.is(node.alias) ? node.alias.name : undefined;

/** What a template such as `sql.ref` holds, if it adds nothing to it. */
function unwrapped(node: OperationNode): OperationNode {
  if (!RawNode.is(node) || node.sqlFragments.some(Boolean)) return node;
  const [only, another] = node.parameters;
  return only && !another ? unwrapped(only) : node;
}
