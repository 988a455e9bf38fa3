// Prints what the TypeScript compiler says that each name in some files refers to.
// The arguments are the compiler's module and the project; the files come on standard input.
const fs = require("fs");
const path = require("path");
const ts = require(process.argv[1]);
const project = process.argv[2];

// An editor's settings for a file that no tsconfig.json governs.
const inferred = {
  fileNames: [],
  options: { allowJs: true, maxNodeModuleJsDepth: 2, module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ESNext, jsx: ts.JsxEmit.Preserve },
};

const configs = new Map();
function readConfig(file) {
  if (!configs.has(file)) {
    configs.set(file, ts.getParsedCommandLineOfConfigFile(file, {}, { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} }));
  }
  return configs.get(file);
}

function configOf(file) {
  const nearest = ts.findConfigFile(path.dirname(file), ts.sys.fileExists);
  const config = nearest?.startsWith(project) && readConfig(nearest);
  if (!config) return inferred;
  const referenced = (config.projectReferences ?? []).map((r) => readConfig(ts.resolveProjectReferencePath(r)));
  return [config, ...referenced].find((c) => c?.fileNames.includes(file)) ?? (/\.[cm]?tsx?$/.test(file) ? config : inferred);
}

function placeOf(node) {
  const source = node.getSourceFile();
  if (ts.isSourceFile(node)) return { File: source.fileName };
  const start = node.getStart();
  const { line, character } = source.getLineAndCharacterOfPosition(start);
  return { File: source.fileName, Line: line + 1, Column: Buffer.byteLength(source.text.slice(start - character, start)) + 1 };
}

// A declaration with no name of its own is right anywhere on its line.
function declaredAt(declaration) {
  const name = ts.getNameOfDeclaration(declaration);
  const place = name && !ts.isExportAssignment(declaration) ? placeOf(name) : { ...placeOf(declaration), Column: 0 };
  return { ...place, File: fs.realpathSync(place.File) };
}

// symbolAt returns nothing for a declaration's name, an object's key, a JSX attribute or an intrinsic element.
function symbolAt(checker, node) {
  const parent = node.parent;
  if (ts.isStringLiteralLike(node)) {
    const isModule = parent.moduleSpecifier === node || ts.isExternalModuleReference(parent) ||
      (ts.isCallExpression(parent) && ["require", "import"].includes(parent.expression.getText()));
    return isModule ? checker.getSymbolAtLocation(node) : undefined;
  }
  if (ts.isShorthandPropertyAssignment(parent) && parent.name === node) return checker.getShorthandAssignmentValueSymbol(parent);
  if (ts.isBindingElement(parent) && (parent.propertyName ?? parent.name) === node) {
    return ts.isObjectBindingPattern(parent.parent) && !parent.dotDotDotToken ? checker.getTypeAtLocation(parent.parent).getProperty(node.text) : undefined;
  }
  if (ts.isImportSpecifier(parent) || ts.isExportSpecifier(parent)) {
    return (parent.propertyName ?? parent.name) === node ? checker.getSymbolAtLocation(parent.name) : undefined;
  }
  const isDeclared = parent.name === node && !ts.isPropertyAccessExpression(parent) && !ts.isImportClause(parent);
  const isIntrinsic = parent.tagName === node && /^[a-z]/.test(node.text);
  return isDeclared || isIntrinsic ? undefined : checker.getSymbolAtLocation(node);
}

// isExporting reports whether a name only serves to export something of this file.
function isExporting(checker, node) {
  if (ts.isExportSpecifier(node.parent)) {
    return !node.parent.parent.parent.moduleSpecifier && !(checker.getExportSpecifierLocalTargetSymbol(node.parent)?.flags & ts.SymbolFlags.Alias);
  }
  let holder = node.parent;
  if (ts.isObjectLiteralElement(holder)) holder = holder.parent.parent;
  return ts.isExportAssignment(holder) || ["module", "exports"].includes(node.text) ||
    (ts.isBinaryExpression(holder) && /^(module\.)?exports\b/.test(holder.left.getText()));
}

// The compiler stops at a CommonJS export that only passes a value on, as in
// "exports.a = require('./a')" or "module.exports = {a}". What it passes on is right too.
function passedOn(checker, declaration) {
  const assignment = ts.isBinaryExpression(declaration) ? declaration : declaration.parent;
  const source = declaration.getSourceFile();
  if (ts.isSourceFile(declaration) || !/\.[cm]?jsx?$/.test(source.fileName)) return [];
  const isAssigned = ts.isBinaryExpression(assignment) && /^(module|exports)\b/.test(assignment.left.getText());
  let value = isAssigned ? assignment.right : ts.isPropertyAssignment(declaration) ? declaration.initializer : undefined;
  while (value && ts.isBinaryExpression(value)) value = value.right;
  if (value && ts.isCallExpression(value) && value.expression.getText() === "require") value = value.arguments[0];
  let symbol = ts.isShorthandPropertyAssignment(declaration) ? checker.getShorthandAssignmentValueSymbol(declaration) : value && checker.getSymbolAtLocation(value.name ?? value);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const whole = symbol?.exports?.get("export=")?.declarations ?? [];
  const isModule = isAssigned && /^module(\.exports|\[.exports.\])$/.test(assignment.left.getText());
  return [...(symbol?.declarations ?? []), ...whole, ...(isModule ? [source] : [])];
}

function isLocal(declaration) {
  const root = ts.isBindingElement(declaration) ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration;
  return ts.isTypeParameterDeclaration(root) || (ts.isParameter(root) && !ts.isParameterPropertyDeclaration(root, root.parent)) ||
    (ts.isVariableDeclaration(root) && !!ts.findAncestor(root, (n) => ts.isFunctionLike(n) || ts.isCatchClause(n) || ts.isIterationStatement(n, false)));
}

function referencesIn(program, source, found) {
  const checker = program.getTypeChecker();
  const visit = (node) => {
    if (ts.isJsxClosingElement(node)) return;
    ts.forEachChild(node, visit);
    if (!ts.isMemberName(node) && !ts.isStringLiteralLike(node)) return;
    let symbol = isExporting(checker, node) ? undefined : symbolAt(checker, node);
    if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    const declarations = symbol?.declarations ?? [];
    const isLeftOut = (d) => isLocal(d) || ts.isIndexSignatureDeclaration(d) || ts.isMappedTypeNode(d) || ts.getNameOfDeclaration(d) === node ||
      program.isSourceFileDefaultLibrary(d.getSourceFile()) || d.getSourceFile().fileName.endsWith(".json");
    if (declarations.length === 0 || declarations.some(isLeftOut)) return;
    const accepted = new Set(declarations);
    for (const declaration of accepted) passedOn(checker, declaration).forEach((d) => accepted.add(d));
    found.push({
      Name: node.text, At: { ...placeOf(node), File: path.relative(project, source.fileName) },
      Declarations: [...accepted].map(declaredAt), Kind: ts.isStringLiteralLike(node) ? "modules in imports" : "",
    });
  };
  visit(source);
}

const groups = new Map();
for (const name of JSON.parse(fs.readFileSync(0, "utf8"))) {
  const file = path.join(project, name);
  groups.set(configOf(file), [...(groups.get(configOf(file)) ?? []), file]);
}
const found = [];
for (const [config, files] of groups) {
  const program = ts.createProgram([...new Set([...config.fileNames, ...files])], config.options);
  for (const file of files) {
    const source = program.getSourceFile(file);
    if (source) referencesIn(program, source, found);
  }
}
console.log(JSON.stringify(found));
