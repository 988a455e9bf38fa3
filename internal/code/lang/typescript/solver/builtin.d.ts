// The standard types that hand on a type of the source being read, cut down to
// the members that do so.

type Partial<T> = { [K in keyof T]?: T[K] };
type Required<T> = { [K in keyof T]-?: T[K] };
type Readonly<T> = { [K in keyof T]: T[K] };
type Pick<T, Keys extends keyof T> = { [K in Keys]: T[K] };
type Omit<T, Keys> = Pick<T, Exclude<keyof T, Keys>>;
type Record<Keys, V> = { [K in Keys]: V };
type Exclude<T, U> = T extends U ? never : T;
type Extract<T, U> = T extends U ? T : never;
type NonNullable<T> = T extends null | undefined ? never : T;
type NoInfer<T> = T;
type Awaited<T> = T extends Promise<infer V> ? Awaited<V> : T;
type Parameters<F> = F extends (...args: infer P) => any ? P : never;
type ReturnType<F> = F extends (...args: any) => infer R ? R : any;
type ConstructorParameters<F> = F extends new (...args: infer P) => any ? P : never;
type InstanceType<F> = F extends new (...args: any) => infer R ? R : any;
type PropertyKey = string | number | symbol;
type ThisType<T> = {};

type ReadonlyArray<T> = Array<T>;
type ArrayLike<T> = Array<T>;
type ReadonlySet<T> = Set<T>;
type ReadonlyMap<K, V> = Map<K, V>;
type PromiseLike<T> = Promise<T>;
type IterableIterator<T> = Iterable<T>;
type Iterator<T> = Iterable<T>;
type Generator<T> = Iterable<T>;
type ArrayIterator<T> = Iterable<T>;
type AsyncIterator<T> = Iterable<T>;
type AsyncIterable<T> = Iterable<T>;
type AsyncIterableIterator<T> = Iterable<T>;
type AsyncGenerator<T> = Iterable<T>;

interface Function {}

interface Iterable<T> {
  next(): { value: T; done: boolean };
}

declare class Array<T> {
  [index: number]: T;
  constructor(...items: T[]);
  static isArray(arg: any): arg is any[];
  static from<T>(items: Iterable<T>): T[];
  static from<T, U>(items: Iterable<T>, map: (item: T, index: number) => U): U[];
  length: number;
  at(index: number): T;
  pop(): T;
  shift(): T;
  push(...items: T[]): number;
  unshift(...items: T[]): number;
  find(test: (item: T, index: number) => any): T;
  findLast(test: (item: T, index: number) => any): T;
  findIndex(test: (item: T, index: number) => any): number;
  some(test: (item: T, index: number) => any): boolean;
  every(test: (item: T, index: number) => any): boolean;
  forEach(visit: (item: T, index: number) => any): void;
  filter<S>(test: (item: T, index: number) => item is S): S[];
  filter(test: (item: T, index: number) => any): T[];
  map<U>(map: (item: T, index: number) => U): U[];
  flatMap<U>(map: (item: T, index: number) => U[]): U[];
  reduce(add: (sum: T, item: T, index: number) => T): T;
  reduce<U>(add: (sum: U, item: T, index: number) => U, start: U): U;
  reduceRight<U>(add: (sum: U, item: T, index: number) => U, start: U): U;
  sort(compare?: (a: T, b: T) => number): T[];
  toSorted(compare?: (a: T, b: T) => number): T[];
  concat(...items: any[]): T[];
  slice(start?: number, end?: number): T[];
  splice(start: number, ...rest: any[]): T[];
  reverse(): T[];
  toReversed(): T[];
  flat(): (T extends (infer Inner)[] ? Inner : T)[];
  join(separator?: string): string;
  values(): Iterable<T>;
  entries(): Iterable<[number, T]>;
}

declare class Set<T> {
  constructor(items?: Iterable<T>);
  add(item: T): this;
  forEach(visit: (item: T) => any): void;
  keys(): Iterable<T>;
  values(): Iterable<T>;
}

declare class Map<K, V> {
  constructor(entries?: Iterable<[K, V]>);
  get(key: K): V;
  set(key: K, value: V): this;
  forEach(visit: (value: V, key: K) => any): void;
  keys(): Iterable<K>;
  values(): Iterable<V>;
  entries(): Iterable<[K, V]>;
}

declare class WeakMap<K, V> {
  get(key: K): V;
  set(key: K, value: V): this;
}

declare class WeakRef<T> {
  constructor(target: T);
  deref(): T;
}

interface ProxyHandler<T> {
  [trap: string]: (target: T, ...rest: any[]) => any;
}

declare class Proxy {
  static revocable<T>(target: T, handler: any): { proxy: T };
}

declare class Promise<T> {
  constructor(start: (resolve: (value: T) => void, reject: (reason: any) => void) => void);
  static resolve<T>(value?: T): Promise<Awaited<T>>;
  static all<A, B>(items: [A, B]): Promise<[Awaited<A>, Awaited<B>]>;
  static all<A, B, C>(items: [A, B, C]): Promise<[Awaited<A>, Awaited<B>, Awaited<C>]>;
  static all<A, B, C, D>(items: [A, B, C, D]): Promise<[Awaited<A>, Awaited<B>, Awaited<C>, Awaited<D>]>;
  static race<T>(items: T[]): Promise<Awaited<T>>;
  static all<T>(items: T[]): Promise<Awaited<T>[]>;
  then<U>(next?: (value: T) => U, fail?: (reason: any) => any): Promise<Awaited<U>>;
  catch(fail?: (reason: any) => any): Promise<T>;
  finally(done?: () => void): Promise<T>;
}

declare const Object: {
  assign<T, U>(target: T, source: U): T & U;
  assign<T, U, V>(target: T, source1: U, source2: V): T & U & V;
  assign<T, U, V, W>(target: T, source1: U, source2: V, source3: W): T & U & V & W;
  assign(target: object, ...sources: any[]): any;
  defineProperty<T>(o: T, p: PropertyKey, attributes: any): T;
  freeze<T>(o: T): T;
  seal<T>(o: T): T;
  fromEntries<T>(entries: Iterable<[any, T]>): { [key: string]: T };
  keys(o: any): string[];
  values<T>(o: T): T[keyof T][];
  entries<T>(o: T): [string, T[keyof T]][];
};

declare const Symbol: { (description?: string): symbol; for(key: string): symbol };

// These hand on nothing, but declared types often take their signatures from them.
declare function fetch(input: RequestInfo | URL, init?: RequestInit): Promise<Response>;
type ClassDecorator = <F>(target: F) => F | void;
type PropertyDecorator = (target: Object, propertyKey: string | symbol) => void;
type MethodDecorator = (target: Object, propertyKey: string | symbol, descriptor: any) => any;
