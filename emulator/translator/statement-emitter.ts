import { slotsOf, type Value } from "./expressions.js";
import type { Host } from "./host.js";
import type { Branch, Statement, Transfer } from "./statements.js";
import { countUse, ValueEmitter } from "./values.js";
import { Code, type HostFunction, LOADS, STORES, Wasm } from "./wasm.js";

/** Emits loads, stores and branches. How control goes on from them is a subclass's business. */
export abstract class StatementEmitter<Label> {
  readonly code: Code = new Code();
  readonly imports: HostFunction[] = [];
  protected readonly values: ValueEmitter = new ValueEmitter(this.code);
  /** What a branch can name, from the outermost in. */
  protected readonly labels: (Label | "other")[] = [];
  protected readSlots = 0;

  constructor(protected readonly host: Host) {}

  get locals(): number {
    return this.values.locals;
  }

  protected abstract surveyTransfer(statement: Transfer): void;

  protected abstract emitTransfer(statement: Transfer): void;

  protected use(value: Value): void {
    countUse(value);
    this.readSlots |= slotsOf(value);
  }

  /** Counts each value's uses, before any is emitted. */
  protected survey(statements: readonly Statement[]): void {
    for (const statement of statements) {
      if (statement.kind === "branch") {
        this.use(statement.condition);
        this.survey(statement.body);
      } else if ("address" in statement) {
        this.use(statement.address);
        if (statement.kind === "store") this.use(statement.value);
      } else this.surveyTransfer(statement);
    }
  }

  protected open(opcode: Wasm.Block | Wasm.Loop | Wasm.If, label: Label | "other"): void {
    this.code.open(opcode);
    this.labels.push(label);
  }

  protected close(): void {
    this.code.op(Wasm.End);
    this.labels.pop();
  }

  protected depthOf(label: Label): number {
    return this.labels.length - 1 - this.labels.lastIndexOf(label);
  }

  protected call(host: HostFunction): void {
    if (!this.imports.includes(host)) this.imports.push(host);
    this.code.indexed(Wasm.Call, this.imports.indexOf(host));
  }

  protected emitStatements(statements: readonly Statement[]): void {
    const { code, values, host } = this;
    for (const statement of statements) {
      switch (statement.kind) {
        case "load":
          if (statement.isThroughHost) code.constant(statement.width);
          values.push(statement.address);
          if (statement.isThroughHost) this.call(host.read);
          else code.access(LOADS[statement.width], 0);
          code.set(values.keep(statement.result));
          break;
        case "store":
          if (statement.isThroughHost) code.constant(statement.width);
          values.push(statement.address);
          values.push(statement.value);
          if (statement.isThroughHost) {
            this.call(host.write);
            code.op(Wasm.Drop);
          } else code.access(STORES[statement.width], 0);
          break;
        case "branch":
          this.emitBranch(statement);
          break;
        default:
          this.emitTransfer(statement);
      }
    }
  }

  protected emitBranch({ condition, body }: Branch): void {
    this.values.push(condition);
    this.open(Wasm.If, "other");
    this.values.scoped(() => this.emitStatements(body));
    this.close();
  }
}
